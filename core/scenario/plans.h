#pragma once

#include "core/base/diagnostics.h"
#include "core/scenario/param.h"
#include "core/scenario/rules.h"

/// The rules and goals of the two planners: the Building Agent, which scores sites, and the brain, which gives orders.
namespace reeve {

struct Scenario;

/// Where a type of building may stand, and how its sites are scored. Weights are in thousandths of a point.
struct SiteRules {
    struct Neighbour {
        /// A type or a tag, as written.
        std::string name;
        std::vector<TypeId> types;
        /// The hard limit in tiles, or negative for none.
        int limit = -1;
        /// The distance beyond which the score stops rising.
        int upTo = 0;
        std::int64_t weight = 0;
    };

    int margin = 0;
    bool reachable = true;
    bool safe = true;
    bool keepsRoutes = true;
    int detour = 0;
    std::int64_t travelWeight = 0;
    int leastYield = 0;
    Tick labour = 0;
    std::int64_t yieldWeight = 0;
    std::int64_t haulWeight = 0;
    std::vector<Neighbour> nearTo;
    std::vector<Neighbour> farFrom;
};

struct TypePlan {
    SiteRules site;
    /// The type whose recipe turns into this one, if any.
    TypeId builtFrom;
    /// Whether its goods have yet to be gathered, and so do not count as the colony's.
    bool isSource = false;
    /// The sources that its job draws on, and the goods that it gets from them.
    std::vector<TypeId> sources;
    GoodSet gathers;
    /// Whether the brain gives its agents orders: jobs, or fights if they have enemies.
    bool commanded = false;
};

struct PlanRules {
    std::vector<TypePlan> types;
    Tick thinksEvery = 0;
    Tick patience = 0;
    Tick leastStay = 0;
    int alertRadius = 0;
    StateId sortie;

    const TypePlan& operator[](TypeId type) const { return types[type.index]; }
};

struct Goal {
    /// Whether the amount must be kept up. If not, the goal ends once it is met.
    bool keeps = false;
    int amount = 0;
    /// The good, type or tag, as written.
    std::string name;
    /// What is counted: goods, or objects of these types. The other is empty.
    GoodSet goods;
    std::vector<TypeId> types;
    Tick by = never;
    int priority = 0;
};

namespace format {
const Params& build();
const Params& site();
const Params& brain();
const Params& goal();
} // namespace format

/// Adds the type `NAME_site` to merged rules for each type that has `build`.
void addBuildingSites(Value& mergedRules);
/// Call this after the types have been read.
std::shared_ptr<const PlanRules> readPlanRules(const Rules& rules, Sources& sources);
/// Null if there are none.
std::shared_ptr<const std::vector<Goal>> readGoals(const Value& written, const Scenario& scenario, Sources& sources);

/// "Have 500 wood by day 2, 08:00", "Keep 4 beds".
std::string describe(const Goal& goal, const Clock& clock);

} // namespace reeve
