#pragma once

#include "core/replay/history.h"

namespace reeve {

/// Counts each agent's visits to each node. Its counts are saved and restored with the keyframes.
class Tally : public Listener {
public:
    struct Cell {
        std::uint32_t visits : 22 = 0;
        std::uint32_t ended : 1 = 0;
        std::uint32_t failed : 1 = 0;
        std::uint32_t reason : 8 = 0;
    };
    using Counts = std::vector<Cell>;

    explicit Tally(const Rules& rules);

    EventKinds wanted() const override { return eventKinds(EventKind::Enter, EventKind::Leave); }
    void on(const Event& event, const SimView& sim) override;

    const Counts& counts();
    void restore(const Counts& counts);
    std::vector<NodeTally> of(AgentId agent);
    std::size_t bytes() const;

private:
    struct Place {
        std::uint32_t state = 0;
        std::uint32_t ordinal = 0;
        std::uint32_t nodesOfState = 0;
    };

    /// A node entered or left.
    struct Note {
        AgentId agent;
        NodeId node;
        bool ended = false;
        bool failed = false;
        ReasonId reason;
    };

    void catchUp();

    std::size_t states_;
    /// By node.
    std::vector<Place> places_;
    /// By agent and state: where its cells begin, once it has run that state. These are never taken back, so counts
    /// saved at any time fit them.
    std::vector<std::uint32_t> blocks_;
    Counts counts_;
    /// Each count is a cache miss, and in a batch the processor waits for many at once.
    std::vector<Note> notes_;
};

} // namespace reeve
