#pragma once

#include "core/run/listener.h"

#include <map>
#include <set>

namespace reeve::repair {

/// What ran in a simulation, and who ran it. An edit to anything else cannot change that run.
class Coverage : public Listener {
public:
    /// The exits of a node that one ending has.
    struct Exits {
        int count = 0;
        /// By their place in the list of edges. Any other number stands for leaving by none.
        std::set<int> taken;
    };
    struct NodeUse {
        int entered = 0;
        Exits success;
        Exits failure;
        ReasonSet failedFor = 0;
    };
    /// A search that found nothing free, or no way there.
    struct Shortage {
        AgentId agent;
        TypeId type;
        int times = 0;
    };

    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;
    /// Call it where the listening ends.
    void finish(const RunView& view);

    /// By node.
    std::vector<NodeUse> nodes;
    /// By state: the tick at which one of its nodes was first entered.
    std::map<StateId, Tick> firstRun;
    /// By agent's id: the ticks that it spent in each state.
    std::map<std::string, std::map<StateId, Tick>> timeIn;
    /// The agents and objects that ever were, by id. Those that only the map's glyphs made are in `types` alone.
    std::map<std::string, TypeId> things;
    std::set<TypeId> types;
    std::set<ScheduleId> schedules;
    /// The kinds of seat that were all taken, or that there were none of.
    std::vector<Shortage> seats;
    /// Each is the tiles that stood between an agent and what it looked for.
    std::set<std::vector<Pos>> barriers;

private:
    void noteFailure(const Event& event, const RunView& view);
    void noteBarriers(const SimView& sim, Pos from, const std::vector<Ref>& goals);

    std::map<AgentId, Event> running_;
    std::set<std::tuple<NodeId, ReasonId, AgentId>> lookedInto_;
    std::set<Pos> jams_;
};

} // namespace reeve::repair
