#pragma once

#include "core/base/compact_vector.h"
#include "core/run/listener.h"

namespace reeve {

/// What an agent has done at a node, up to the cursor.
struct NodeVisit {
    NodeId node;
    int visits = 0;
    /// Whether its last visit failed, and why. `ended` is false while that visit lasts, or if it was cut short.
    bool ended = false;
    bool failed = false;
    ReasonId reason;
};

/// Counts each agent's visits to each node. Its counts are saved and restored with the keyframes.
class NodeVisits : public Listener {
public:
    struct Cell {
        std::uint32_t visits : 20 = 0;
        std::uint32_t ended : 1 = 0;
        std::uint32_t failed : 1 = 0;
        /// 1 more than its index, or 0 for none.
        std::uint32_t reason : 10 = 0;
    };
    using Counts = std::vector<Cell>;

    EventKinds wanted() const override { return eventKinds(EventKind::Enter, EventKind::Leave); }
    void on(const Event& event, const RunView& view) override;

    const Counts& counts();
    void restore(const Counts& counts);
    /// Only the nodes that it has entered.
    std::vector<NodeVisit> of(AgentId agent);
    std::size_t bytes() const {
        return counts_.capacity() * 2 * sizeof(Cell) + blocks_.capacity() * sizeof(blocks_[0]);
    }

private:
    /// The cells of one agent for some nodes with neighbouring ids, which mostly belong to one state.
    struct Block {
        std::uint32_t firstNode = 0;
        std::uint32_t firstCell = 0;
    };
    /// A node entered or left.
    struct Update {
        AgentId agent;
        NodeId node;
        bool enters = false;
        bool failed = false;
        ReasonId reason;
    };

    void flush();

    /// By agent. Blocks are never taken back, so counts saved at any time fit them.
    std::vector<CompactVector<Block>> blocks_;
    Counts counts_;
    /// Each count is a cache miss, and in a batch the processor waits for many at once.
    std::vector<Update> updates_;
};

} // namespace reeve
