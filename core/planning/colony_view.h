#pragma once

#include "core/behavior/sim_view.h"
#include "core/scenario/plans.h"

namespace reeve {

/// What both planners ask about the colony at one moment. Lists are in the order of ids, never of a cache.
class ColonyView {
public:
    /// What a gathering building has left within its radius.
    struct Supply {
        std::int64_t all = 0;
        std::int64_t reachable = 0;
        std::int64_t safe = 0;
        /// Ticks of work for a load of what is reachable, on average and roughly.
        Tick tripTicks = 0;
    };

    /// With `only`, the colony is that one agent.
    explicit ColonyView(const SimView& sim, AgentId only = {});

    const SimView& sim() const { return sim_; }
    const PlanRules& plans() const { return *sim_.rules.plans; }
    /// The living agents that the brain may command, and those of them that have no enemies.
    const std::vector<AgentId>& agents() const { return agents_; }
    const std::vector<AgentId>& workers() const { return workers_; }
    /// The type that estimates of work are made for.
    const TypeDef* workerType() const;

    /// Whether any agent can walk there. True if there are no agents, so that sites can be scored on a bare map.
    bool reaches(Ref ref, Passage passage) const;
    std::vector<ObjectId> objectsOf(const std::vector<TypeId>& types, std::optional<Rect> touching = {}) const;

    /// The sources of a gathering type within a radius, which may be negative for any distance.
    std::vector<ObjectId> sourcesAround(TypeId type, Rect area, int radius) const;
    /// A source's stock of these goods, plus what it will grow in a day.
    std::int64_t unitsIn(ObjectId source, const GoodSet& goods) const;
    Supply supplyOf(ObjectId building, const GoodSet& goods) const;

private:
    const SimView& sim_;
    std::vector<AgentId> agents_;
    std::vector<AgentId> workers_;
    /// One agent's tile in each connected region that has agents, indexed by `Passage`.
    std::array<std::vector<Pos>, 2> regionTiles_;
};

/// "a bed", "an oven".
std::string oneOf(std::string_view name);
/// "wood or stone".
std::string namesOf(const GoodSet& goods, const Rules& rules);

} // namespace reeve
