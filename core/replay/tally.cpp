#include "core/replay/tally.h"

namespace reeve {

namespace {

constexpr std::uint32_t mostVisits = (1U << 22) - 1;

} // namespace

Tally::Tally(const Rules& rules) : states_(rules.states.size()), places_(rules.nodes.size()) {
    for (const StateDef& state : rules.states)
        for (std::uint32_t at = 0; at < state.nodes.size(); ++at)
            places_[state.nodes[at].index] = {rules.states.idOf(state).index, at};
}

void Tally::on(const Event& event, const Stage& stage) {
    const Place place = places_[event.node.index];
    const std::size_t row = event.agent.index * states_ + place.state;
    if (row >= blocks_.size())
        blocks_.resize(stage.agentCount() * states_, noIndex);
    if (blocks_[row] == noIndex) {
        blocks_[row] = static_cast<std::uint32_t>(counts_.size());
        counts_.resize(counts_.size() + stage.rules.states[StateId(place.state)].nodes.size());
    }

    Cell& cell = counts_[blocks_[row] + place.ordinal];
    if (event.kind == EventKind::Enter) {
        cell = {std::min<std::uint32_t>(cell.visits + 1, mostVisits), 0, 0, 0};
    } else if (event.ending == Ending::Fail) {
        const CompactVector<Failure>& failures = stage.mind(event.agent).failures;
        cell = {cell.visits, 1, 1, (failures.empty() ? ReasonId() : failures.back().reason).index};
    } else {
        cell.ended = 1;
    }
}

void Tally::restore(const Counts& counts) {
    std::fill(std::ranges::copy(counts, counts_.begin()).out, counts_.end(), Cell());
}

std::vector<NodeTally> Tally::of(AgentId agent) const {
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
