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
    bool reaches(Ref ref, Passage passage) const { return reaches(sim_.placeOf(ref), passage); }
    std::vector<ObjectId> objectsOf(const std::vector<TypeId>& types, std::optional<Rect> touching = {}) const;

    /// The sources of a gathering type within a radius, which may be negative for any distance.
    std::vector<ObjectId> sourcesAround(TypeId type, Rect area, int radius) const;
    /// A source's stock of these goods, plus what it will grow in a day.
    std::int64_t unitsIn(ObjectId source, const GoodSet& goods) const;
    /// The same for all sources of these types. It stops counting at `enough`.
    std::int64_t unitsLeft(const std::vector<TypeId>& sources, const GoodSet& goods, std::int64_t enough) const;
    Supply supplyOf(ObjectId building, const GoodSet& goods) const;

private:
    /// The connected regions that have agents. Most questions are settled by the first, so agents are read on demand.
    struct Regions {
        std::size_t agentsRead = 0;
        std::vector<std::uint32_t> labels;
        std::vector<Pos> tiles;
    };

    bool reaches(Place place, Passage passage) const;
    /// Visits those that may hold something, in no order.
    template <class Visit>
    void forEachSource(TypeId type, Rect touching, const Visit& visit) const;

    const SimView& sim_;
    std::vector<AgentId> agents_;
    std::vector<AgentId> workers_;
    /// Indexed by `Passage`.
    mutable std::array<Regions, 2> regions_;
};

/// "a bed", "an oven".
std::string oneOf(std::string_view name);
/// "wood or stone".
std::string namesOf(const GoodSet& goods, const Rules& rules);

} // namespace reeve
