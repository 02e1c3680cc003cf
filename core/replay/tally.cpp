#include "core/replay/tally.h"

#include "core/base/prefetch.h"

namespace reeve {

namespace {

constexpr std::uint32_t mostVisits = (1U << 22) - 1;
constexpr std::size_t tallyBatch = 512;

} // namespace

Tally::Tally(const Rules& rules) : states_(rules.states.size()), places_(rules.nodes.size()) {
    for (const StateDef& state : rules.states)
        for (std::uint32_t at = 0; at < state.nodes.size(); ++at)
            places_[state.nodes[at].index] = {rules.states.idOf(state).index, at,
                                              static_cast<std::uint32_t>(state.nodes.size())};
}

void Tally::on(const Event& event, const SimView& sim) {
    Note& note = notes_.emplace_back();
    note.agent = event.agent;
    note.node = event.node;
    note.ended = event.kind == EventKind::Leave;
    note.failed = event.ending == Ending::Fail;
    if (note.failed && !sim.mind(event.agent).failures.empty())
        note.reason = sim.mind(event.agent).failures.back().reason;
    if (notes_.size() == tallyBatch)
        catchUp();
}

void Tally::catchUp() {
    for (const Note& note : notes_)
        if (const std::size_t row = note.agent.index * states_ + places_[note.node.index].state;
            row < blocks_.size() && blocks_[row] != noIndex)
            prefetchBytes(&counts_[blocks_[row] + places_[note.node.index].ordinal], 1);
    for (const Note& note : notes_) {
        const Place place = places_[note.node.index];
        const std::size_t row = note.agent.index * states_ + place.state;
        if (row >= blocks_.size())
            blocks_.resize((note.agent.index + 1) * states_, noIndex);
        if (blocks_[row] == noIndex) {
            blocks_[row] = static_cast<std::uint32_t>(counts_.size());
            counts_.resize(counts_.size() + place.nodesOfState);
        }
        Cell& cell = counts_[blocks_[row] + place.ordinal];
        cell = {std::min<std::uint32_t>(cell.visits + (note.ended ? 0 : 1), mostVisits), note.ended, note.failed,
                note.reason.index};
    }
    notes_.clear();
}

const Tally::Counts& Tally::counts() {
    catchUp();
    return counts_;
}

void Tally::restore(const Counts& counts) {
    notes_.clear();
    std::fill(std::ranges::copy(counts, counts_.begin()).out, counts_.end(), Cell());
}

std::vector<NodeTally> Tally::of(AgentId agent) {
    catchUp();
    std::vector<NodeTally> tallies;
    for (std::size_t node = 0; node < places_.size(); ++node) {
        const std::size_t row = agent.index * states_ + places_[node].state;
        if (row >= blocks_.size() || blocks_[row] == noIndex)
            continue;
        const Cell cell = counts_[blocks_[row] + places_[node].ordinal];
        if (cell.visits > 0)
            tallies.push_back({NodeId(node), static_cast<int>(cell.visits), cell.ended != 0, cell.failed != 0,
                               cell.failed != 0 ? ReasonId(cell.reason) : ReasonId()});
    }
    return tallies;
}

std::size_t Tally::bytes() const {
    return blocks_.capacity() * sizeof(blocks_[0]) + counts_.capacity() * sizeof(Cell);
}

} // namespace reeve
