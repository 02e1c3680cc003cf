#pragma once

#include "core/base/geometry.h"
#include "core/base/ids.h"
#include "core/base/tables.h"
#include "core/base/time.h"
#include "core/base/value.h"
#include "core/scenario/goods.h"
#include "core/scenario/terrain.h"
#include "core/scenario/work_rules.h"

#include <array>
#include <memory>
#include <optional>

namespace reeve {

class Action;
class Guard;
struct ActionKind;
struct PlanRules;
struct Registry;

/// A need or health, in 600,000ths of a point: a rate in thousandths of a point an hour is then whole levels a tick.
using Level = std::int32_t;
inline constexpr Level levelsPerPoint = 600'000;
inline constexpr Level fullNeed = 100 * levelsPerPoint;
Level levelOf(double points);
Level rateOf(double pointsPerHour, Tick hour);
/// Rounded to thousandths.
double pointsOf(Level level);
/// Where an action takes a need, this stands for health.
inline constexpr NeedId healthGauge{NeedId::none - 1};

enum class Priority : std::uint8_t {
    Lowest,
    WantNormal,
    WantUrgent,
    JobNormal,
    JobUrgent,
    NeedNormal,
    NeedUrgent,
    Highest
};
/// In rising order.
const std::vector<std::string>& priorityNames();
const std::string& nameOf(Priority priority);
std::optional<Priority> priorityNamed(std::string_view name);

/// As rules write the kinds of ground, in the order of `Terrain`.
const std::vector<std::string>& terrainKeys();
std::optional<Terrain> terrainNamed(std::string_view name);

/// The categories that the mechanism itself gives a meaning.
namespace category {
inline constexpr CategoryId any{0};
inline constexpr CategoryId scared{1};
inline constexpr CategoryId work{2};
} // namespace category

using CategorySet = std::uint32_t;
constexpr CategorySet setOf(CategoryId id) {
    return CategorySet{1} << id.index;
}

/// One bit for each of `Rules::activities`.
using ActivitySet = std::uint32_t;

struct Rank {
    Priority priority = Priority::Lowest;
    CategoryId category = category::any;

    bool operator==(const Rank&) const = default;
};

struct Duration {
    Tick least = 1;
    Tick most = 1;
};

/// Goods as a rule names them. `SimView::goodsOf` turns it into a set.
struct GoodsChoice {
    enum class Source : std::uint8_t { None, Listed, Job, Missing };
    Source source = Source::None;
    GoodSetId listed;
    /// For `Missing`: which of the building's recipes lacks them. Negative for any that is wanted.
    std::int8_t recipe = -1;

    explicit operator bool() const { return source != Source::None; }
};

struct TypesChoice {
    enum class Source : std::uint8_t { None, Listed, Job, Enemies };
    Source source = Source::None;
    TypeSetId listed;

    explicit operator bool() const { return source != Source::None; }
};

struct TypeSet {
    /// As written, for sentences. Empty for the two sets below.
    std::vector<std::string> names;
    std::vector<TypeId> types;
};

inline constexpr GoodSetId allGoods{0};
/// Every type that offers goods.
inline constexpr TypeSetId offeringTypes{0};
inline constexpr TypeSetId noTypes{1};

namespace slot {
inline constexpr SlotId target{0};
/// `it`: the candidate that a guard or an expression is asked about.
inline constexpr SlotId candidate{252};
/// The target of the queue entry that runs: a job's building.
inline constexpr SlotId job{253};
inline constexpr SlotId self{254};
} // namespace slot

struct Named {
    std::string name;
};

struct GoodDef {
    std::string name;
    std::vector<std::string> tags;
    std::string icon;
    /// The age at which it spoils, or 0, and what is then left of it, if anything.
    Tick spoilsAfter = 0;
    GoodId spoilsInto;
};

struct ReasonDef {
    /// What it means to be idle for this reason.
    enum class Weight : std::uint8_t {
        /// Lost work, and a problem once it lasts.
        Problem,
        /// Lost work, but part of the game, such as a fright.
        Delay,
        /// The agent has no job, in a game where that is normal.
        Free,
        /// No loss at all.
        TimeOff
    };

    std::string name;
    /// A clause for a sentence, such as "its target is gone".
    std::string phrase;
    /// A few words for a table, where the name will not do.
    std::string label;
    Weight weight = Weight::Problem;
};

/// One bit for each of the engine's own reasons.
using ReasonSet = std::uint64_t;
constexpr ReasonSet setOf(ReasonId id) {
    return id.index < std::numeric_limits<ReasonSet>::digits ? ReasonSet{1} << id.index : 0;
}
/// The reasons for which a type or a state can `accept` a wait.
const std::vector<std::string>& acceptableReasons();

struct JobDef {
    StateId state;
    TypeSetId from;
    /// The goods that the job handles. A worker drops anything else.
    GoodSetId goods;
    bool reserves = false;
    /// Whether its state looks for goods to bring to the building.
    bool fetches = false;
    /// Which sources count, and which is best. Either may be null.
    std::shared_ptr<const Guard> condition;
    std::shared_ptr<const Guard> rank;
};

struct Recipe {
    struct Input {
        /// A good or a tag, as written.
        std::string name;
        GoodSet goods;
        int count = 0;
    };

    /// Its key under `recipes`. Empty for a type's `recipe`.
    std::string name;
    std::vector<Input> inputs;
    Goods outputs;
    Duration ticks;
    /// Whether it needs a worker. If not, it runs by itself whenever it has inputs and room.
    bool worked = true;
    /// For how many rounds inputs are fetched at once.
    int batch = 1;
    /// It is wanted only while less than this of its first output is stored. 0 for always.
    int until = 0;
    GoodId counted;
    TypeId becomes;
    std::optional<Terrain> becomesTile;
    bool stepsOut = false;

    /// Whether the object is something else after one round.
    bool isFinal() const { return becomes || becomesTile; }
};

struct DangerDef {
    /// Health lost an hour.
    int harm = 0;
};

struct Trigger {
    std::string name;
    std::shared_ptr<const Guard> when;
    StateId state;
    Rank rank;
    bool interrupts = false;
    /// Ticks between tests of the guard. 0 when the engine announces each change of its value.
    Tick every = 0;
    /// Whether it is tested regularly, and its guard has a test that is the same for every agent.
    bool isShared = false;

    bool isDue(Tick now) const { return every == 0 || (now - 1) % every == 0; }
    Tick nextAfter(Tick now) const { return every == 0 ? never : now + every - (now + every - 1) % every; }
};

struct TypeDef {
    enum class WhenEmpty : std::uint8_t { Stay, Stump, Vanish };

    std::string name;
    bool isAgent = false;
    TypeId parent;
    std::vector<std::string> tags;
    std::string icon;
    /// The reach of its job and of its danger, in tiles. Negative for none.
    int radius = -1;
    std::optional<DangerDef> danger;

    // Objects.
    char glyph = 0;
    Pos size{1, 1};
    bool blocks = true;
    /// How many agents can use it at once. 0 for any number.
    int users = 0;
    /// Negative for none.
    int capacity = -1;
    Goods stock;
    WhenEmpty whenEmpty = WhenEmpty::Stay;
    Tick ticksPerUnit = 1;
    GoodSet offers;
    std::optional<JobDef> job;
    /// The kind of work that its job is, if any.
    WorkId work;
    /// In the order of preference. They agree in `worked`, and only a type with a single one can become another.
    std::vector<Recipe> recipes;
    StoreRules store;
    bool locked = false;
    TypeSetId openTo = noTypes;
    /// The reasons for which its workers may wait without that being a problem.
    ReasonSet accepts = 0;

    // Agents.
    /// Ticks for a straight and a diagonal step on floor, at the type's speed.
    std::array<Tick, 2> stepTicks{};
    int load = 0;
    Level health = 0;
    Level recovery = 0;
    std::vector<NeedId> needs;
    Level jitter = 0;
    ScheduleId schedule;
    std::vector<Trigger> triggers;
    bool fearless = false;
    TypeSetId enemies = noTypes;
    int sight = 0;
    int range = 1;
    Level damage = 0;
    Skills skills;
    WorkPriorities priorities;

    /// Null if it has none.
    const Recipe* firstRecipe() const { return recipes.empty() ? nullptr : recipes.data(); }
    /// The first that makes one of these goods, or else the first of all.
    const Recipe* recipeFor(const GoodSet& goods) const;
    /// All that its recipes use, and all that they make.
    GoodSet inputs() const;
    GoodSet outputs() const;
    /// Whether one of its recipes is made only until there is enough.
    bool hasStandingOrder() const;
    Tick ticksToStep(Pos step, bool isRough) const {
        return stepTicks[step.x != 0 && step.y != 0 ? 1 : 0] * (isRough ? 2 : 1);
    }
    /// Whether what it holds counts for `stored` and for standing orders.
    bool countsAsStored() const { return !isAgent && glyph == 0 && whenEmpty != WhenEmpty::Stump; }
    /// A resource is where goods come from. Any other object is a store, also one that starts with goods and is
    /// supplied.
    bool isResource() const {
        return whenEmpty == WhenEmpty::Stump ||
               (!stock.empty() && !(job && job->fetches) && (recipes.empty() || inputs().none()));
    }
};

struct NeedDef {
    struct Threshold {
        Level level = 0;
        Rank rank;
    };
    struct During {
        ActivitySet activity = 0;
        Level rate = 0;
    };
    /// From below `begins` until it is back at `ends`, `with` is allowed in place of `replaces`.
    struct Low {
        Level begins = 0;
        Level ends = 0;
        CategoryId replaces;
        CategoryId with;
        ReasonId reason;
    };

    std::string name;
    /// The change each tick; negative when it falls.
    Level rate = 0;
    /// Rates during activities. The first that applies counts.
    std::vector<During> during;
    StateId queues;
    /// From the highest level down.
    std::vector<Threshold> thresholds;
    /// Health lost a tick while the need is at 0.
    Level harm = 0;
    bool accident = false;
    std::optional<Low> low;
};

struct Schedule {
    struct Block {
        Tick from = 0;
        Tick to = 0;
        CategorySet allow = 0;
    };
    /// What is allowed from a time of day until the next span.
    struct Span {
        Tick from = 0;
        CategorySet allowed = 0;
    };

    std::string name;
    std::vector<Block> blocks;
    /// The first is from midnight, and neighbours differ.
    std::vector<Span> spans;
    /// Whether it stands under the scenario's `schedules`, rather than among the rules.
    bool isScenarios = false;

    CategorySet allowedAt(Tick timeOfDay) const;
    /// Ticks until the next span begins.
    Tick untilChange(const Clock& clock, Tick now) const;
    /// Ticks until the category is allowed: 0 if it is now, nothing if it never is.
    std::optional<Tick> untilAllowed(CategoryId category, const Clock& clock, Tick now) const;
};

struct Assignment {
    SlotId slot;
    /// The slot to copy, or else `number` to set or add.
    SlotId copy;
    std::int32_t number = 0;
    bool adds = false;
};

struct Edge {
    std::shared_ptr<const Guard> guard;
    /// With no node to go to, the edge ends the state.
    NodeId to;
    /// The result that the state then ends with, if not the node's own.
    std::optional<bool> succeeds;
    std::string label;
    std::vector<Assignment> assignments;
};

struct Node {
    enum class Pause : std::uint8_t { Never, After, Always };

    std::string name;
    std::string label;
    StateId owner;
    /// A node does either an action or a nested state, to which it passes `argument` as its target.
    std::shared_ptr<const Action> action;
    const ActionKind* kind = nullptr;
    StateId nested;
    /// The slot that the node acts on, if any.
    SlotId argument;
    std::vector<Edge> onSuccess;
    std::vector<Edge> onFailure;
    Pause pause = Pause::Never;
    NodeId onYield;
    ActivitySet activity = 0;
    std::optional<std::array<double, 2>> position;
    Value written;

    /// Whether it chooses one of many candidates.
    bool isFind() const;
};

struct StateDef {
    std::string name;
    /// The edges into the state. The last has no guard, and all lead to nodes.
    std::vector<Edge> start;
    std::vector<NodeId> nodes;
    /// Its variables. The first is `target`.
    std::vector<std::string> variables;
    std::vector<Assignment> initial;
    ActivitySet activity = 0;
    bool crossesDanger = false;
    /// Whether it is meant to go round for ever, and so is no livelock.
    bool loops = false;
    /// The reasons for which it may be blocked without that being a problem.
    ReasonSet accepts = 0;
    /// Whether it needs its queue entry to have a target.
    bool needsTarget = false;
    /// Whether it uses the `target` that it is given, rather than finding one itself.
    bool readsTarget = false;
    /// Whether its progress is reported. A game's recording may leave that out, and then silence proves nothing.
    bool showsProgress = true;
};

struct Settings {
    Tick straightStep = 0;
    Tick diagonalStep = 0;
    int airlessHarm = 0;
    Tick scaredFor = 0;
    Tick stuckAfter = 0;
    /// How long and how often something must go on to be a problem.
    Tick problemAfter = 0;
    Tick starvedAfter = 0;
    int livelockRounds = 0;
    int thrashingStarts = 0;
    Tick firstRetry = 0;
    Tick longestRetry = 0;
    /// What a dropped load becomes.
    TypeId dropped;
    /// Whether any state shows its progress.
    bool showsProgress = true;
    /// Ticks in a minute of the day.
    Tick perMinute = ticksPerMinute;
    bool bodiesBlock = false;
    bool squeezePast = true;
    Tick jamAfter = 0;

    Tick hour() const { return 60 * perMinute; }
};

/// The built-in rules with a scenario's own laid over them. Shared, and never changed once loaded. A recording has one
/// too, which holds little more than the names that its lines use.
struct Rules {
    std::shared_ptr<const Registry> registry;
    Settings settings;
    NamedTable<GoodId, GoodDef> goods;
    NamedTable<TypeId, TypeDef> types;
    NamedTable<NeedId, NeedDef> needs;
    NamedTable<StateId, StateDef> states;
    NamedTable<SkillId, SkillDef> skills;
    NamedTable<WorkId, WorkDef> works;
    NamedTable<ZoneId, Zone> zones;
    NamedTable<CategoryId, Named> categories;
    NamedTable<Id<struct ActivityTag>, Named> activities;
    /// The scenario's own `schedules` too.
    NamedTable<ScheduleId, Schedule> schedules;
    NamedTable<ReasonId, ReasonDef> reasons;
    /// Only recordings have teams.
    NamedTable<TeamId, Named> teams;
    std::vector<Node> nodes;
    /// Begins with `allGoods`.
    std::vector<GoodSet> goodSets;
    /// Begins with `offeringTypes` and `noTypes`.
    std::vector<TypeSet> typeSets;
    /// For the Building Agent and the brain; see plans.h.
    std::shared_ptr<const PlanRules> plans;
    /// How many places in the rules make random rolls.
    std::uint32_t throws = 0;
    /// The reasons that some type or state accepts.
    ReasonSet accepted = 0;
    /// Whether some type has rules for its goods.
    bool hasStores = false;
    /// All layers merged, in the form of `format::rules()`. Types are as written, without what they inherit.
    Value written;

    const Node& operator[](NodeId id) const { return nodes[id.index]; }
    const GoodSet& operator[](GoodSetId id) const { return goodSets[id.index]; }
    const TypeSet& operator[](TypeSetId id) const { return typeSets[id.index]; }

    /// `health` too.
    std::string nameOf(NeedId need) const { return need == healthGauge ? "health" : needs.nameOf(need); }
    /// Idling for no known reason is a problem.
    ReasonDef::Weight weightOf(ReasonId reason) const {
        return reason ? reasons[reason].weight : ReasonDef::Weight::Problem;
    }
    /// The set that an `accept` list names. It is added to `accepted`.
    ReasonSet accept(const Value& names);
    NodeId findNode(StateId state, std::string_view name) const;
    /// The type that a map glyph stands for, if it is not plain terrain.
    TypeId typeOfGlyph(char glyph) const;
    /// The good of that name and all with that tag.
    GoodSet goodsNamed(std::string_view name) const;
    /// The type of that name, those with that tag, and all that extend them.
    std::vector<TypeId> typesNamed(std::string_view name) const;
};

} // namespace reeve
