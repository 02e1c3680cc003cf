#include "core/replay/node_visits.h"

#include "core/base/prefetch.h"

namespace reeve {
namespace {

constexpr std::uint32_t mostVisits = (1U << 20) - 1;
constexpr std::uint32_t mostReasons = (1U << 10) - 1;
constexpr std::uint32_t nodesInBlock = 8;
constexpr std::size_t visitBatch = 512;

} // namespace

void NodeVisits::on(const Event& event, const RunView& /*view*/) {
    const bool enters = event.kind == EventKind::Enter;
    if (!enters && event.ending != Ending::Success && event.ending != Ending::Fail)
        return;
    // Filled in place, as copying a struct that was just written field by field stalls the processor.
    Update& update = updates_.emplace_back();
    update.agent = event.agent;
    update.node = event.node;
    update.enters = enters;
    update.failed = event.ending == Ending::Fail;
    update.reason = event.reason;
    if (updates_.size() == visitBatch)
        flush();
}

void NodeVisits::flush() {
    for (const Update& update : updates_)
        if (const CompactVector<Block>& blocks = itemFor(blocks_, update.agent); !blocks.empty())
            prefetchBytes(blocks.data(), blocks.size() * sizeof(Block));
    std::array<std::uint32_t, visitBatch> cells;
    for (std::size_t i = 0; i < updates_.size(); ++i) {
        const std::uint32_t node = updates_[i].node.index;
        CompactVector<Block>& blocks = blocks_[updates_[i].agent.index];
        auto block = std::ranges::find(blocks, node - node % nodesInBlock, &Block::firstNode);
        if (block == blocks.end()) {
            block = blocks.insert(block, {node - node % nodesInBlock, static_cast<std::uint32_t>(counts_.size())});
            counts_.resize(counts_.size() + nodesInBlock);
        }
        cells[i] = block->firstCell + node % nodesInBlock;
        prefetchBytes(&counts_[cells[i]], 1);
    }
    for (std::size_t i = 0; i < updates_.size(); ++i) {
        const Update& update = updates_[i];
        counts_[cells[i]] = {std::min<std::uint32_t>(counts_[cells[i]].visits + (update.enters ? 1U : 0U), mostVisits),
                             !update.enters, update.failed,
                             update.reason.index < mostReasons ? update.reason.index + 1U : 0};
    }
    updates_.clear();
}

const NodeVisits::Counts& NodeVisits::counts() {
    flush();
    return counts_;
}

void NodeVisits::restore(const Counts& counts) {
    updates_.clear();
    std::fill(std::ranges::copy(counts, counts_.begin()).out, counts_.end(), Cell());
}

std::vector<NodeVisit> NodeVisits::of(AgentId agent) {
    flush();
    std::vector<NodeVisit> visits;
    for (const Block& block : itemFor(blocks_, agent))
        for (std::uint32_t at = 0; at < nodesInBlock; ++at)
            if (const Cell cell = counts_[block.firstCell + at]; cell.visits > 0)
                visits.push_back({NodeId(block.firstNode + at), static_cast<int>(cell.visits), cell.ended != 0,
                                  cell.failed != 0, cell.reason != 0 ? ReasonId(cell.reason - 1) : ReasonId()});
    std::ranges::sort(visits, {}, &NodeVisit::node);
    return visits;
}

} // namespace reeve
