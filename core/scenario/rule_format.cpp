#include "core/base/limits.h"
#include "core/scenario/format.h"
#include "core/scenario/plans.h"

namespace reeve::format {
namespace {

using K = ParamKind;

constexpr double fastestRate = 100'000;
constexpr double mostSkill = 1e6;

Param ticks(std::string name, std::string help) {
    return Param(std::move(name), K::Integer, std::move(help)).range(1, 1'000'000).inTicks();
}

Param needLevel(std::string name, std::string help) {
    return Param(std::move(name), K::Number, std::move(help)).range(0, 100).required();
}

Param edges(std::string name, std::string help) {
    return Param(std::move(name), K::Edge, std::move(help)).with(edge()).list();
}

const Params& atZero() {
    static const Params params{
        Param("harm", K::Number, "Health lost an hour.").range(0, limits::harm),
        Param("death", K::Text, "What one dies of, for sentences. By default the need's name."),
        Param("accident", K::Flag, "The need goes back to 100, and what the agent has retained is lost."),
    };
    return params;
}

const Params& low() {
    static const Params params{
        needLevel("below", "The need is low from below this level."),
        needLevel("until", "It stays low until it is back at this level."),
        Param("replaces", K::Category, "What is not allowed meanwhile.").required(),
        Param("with", K::Category, "What is allowed in its place.").required(),
    };
    return params;
}

const Params& spoils() {
    static const Params params{
        Param("after", K::Integer, "The age at which it spoils. A stock has the mean age of its units.")
            .range(1, 1e8)
            .inTicks()
            .required()
            .eases(),
        Param("into", K::Good, "What it turns into. By default it is gone.").kept(),
    };
    return params;
}

} // namespace

const Params& rules() {
    static const Params params{
        Param("reeve", K::Integer, "The format version, in a rule file.").range(1, version),
        Param("settings", K::Record, "The simulation's own settings.").with(settings()),
        Param("brain", K::Record, "Whom the brain commands, and how it behaves.").with(brain()).neverRepaired(),
        Param("categories", K::NewName, "More categories of queue entry.").list().neverRepaired(),
        Param("goods", K::Record, "What can be carried and stocked.").with(good()).table(),
        Param("schedules", K::Records, "Schedules that types can name.").with(scheduleBlock()).table(),
        Param("types", K::Record, "Kinds of object and agent.").with(type()).table(),
        Param("needs", K::Record, "Levels that fall, and queue states.").with(need()).table(),
        Param("skills", K::Record, "Numbers that every agent has, and that formulas read.")
            .with(skill())
            .table()
            .neverRepaired(),
        Param("work", K::Record, "Kinds of work, for which agents have priorities. An earlier one wins a tie.")
            .with(work())
            .table(),
        Param("zones", K::Records, "Named parts of the map, for `in_zone`.").with(zoneArea()).table().neverRepaired(),
        Param("states", K::Record, "Graphs of actions.").with(state()).table(),
    };
    return params;
}

const Params& settings() {
    static const Params params{
        Param("day_length", K::Integer, "The ticks in a day, a multiple of 1440. Hours and minutes stretch with it.")
            .range(minutesPerDay, 100 * minutesPerDay)
            .orElse(ticksPerDay)
            .neverRepaired(),
        Param("bodies_block", K::Flag, "A door, or a corridor one tile wide, holds one agent on each tile.")
            .orElse(false)
            .neverRepaired(),
        Param("squeeze_past", K::Flag, "Where bodies block, a walker squeezes past one who cannot make way.")
            .orElse(true)
            .optIn(),
        ticks("jam_after", "The time for which a walker waits its turn before it is jammed.")
            .orElse(10)
            .neverRepaired(),
        ticks("straight_step", "The time for a straight step on floor.").eases(),
        ticks("diagonal_step", "The time for a diagonal step on floor.").eases(),
        Param("airless_harm", K::Integer, "Health lost an hour without air.").range(0, limits::harm).neverRepaired(),
        ticks("scared_for", "The time in safety after which an agent is no longer scared."),
        ticks("stuck_after", "The time without progress after which an agent is stuck.").neverRepaired(),
        ticks("first_retry", "The time before a failed entry is tried again. It doubles each time."),
        ticks("longest_retry", "The longest such wait."),
        ticks("problem_after",
              "The time after which a blocked entry, a livelock, a deadlock or a waiting urgent need is a problem.")
            .orElse("1 h")
            .neverRepaired(),
        ticks("starved_after", "The time after which any other entry that waits its turn is a problem.")
            .orElse("24 h")
            .neverRepaired(),
        Param("livelock_rounds", K::Integer, "Fruitless rounds that make a livelock.")
            .range(1, 1000)
            .orElse(3)
            .neverRepaired(),
        Param("thrashing_starts", K::Integer, "Fruitless starts within `problem_after` that are thrashing.")
            .range(2, 1000)
            .orElse(5)
            .neverRepaired(),
        Param("dropped", K::ObjectType, "What a dropped load becomes. It must not block.").neverRepaired(),
    };
    return params;
}

const Params& good() {
    static const Params params{
        Param("tags", K::NewName, "Other names that it counts as.").list(),
        Param("icon", K::Text,
              "A built-in picture, or a picture file relative to this one. By default the picture with its name."),
        Param("spoils", K::Record, "When it goes bad. It does not age in a resource.")
            .with(spoils())
            .nullable()
            .eases(),
    };
    return params;
}

const Params& anyType() {
    static const Params params{
        Param("extends", K::Type, "It inherits every key but the glyph, and counts as that type.").neverRepaired(),
        Param("kind", K::Choice, "By default that of the type it extends, or object.")
            .oneOf({"object", "agent"})
            .neverRepaired(),
        Param("tags", K::NewName, "Other names that it counts as.").list(),
        Param("icon", K::Text,
              "A built-in picture, or a picture file relative to this one. By default that of the type it extends, or "
              "the picture with its name."),
        Param("radius", K::Integer, "How far its job or its danger reaches.").range(0, limits::radius).nullable(),
        Param("danger", K::Record, "Tiles within its radius and its sight are dangerous.")
            .with(danger())
            .nullable()
            .neverRepaired(),
    };
    return params;
}

const Params& objectType() {
    static const Params params{
        Param("glyph", K::Text, "One character that stands for it in the map's rows.").nullable(),
        Param("size", K::Pair, "Width and height in tiles.").range(1, 64).orElse(Pos(1, 1)),
        Param("blocks", K::Flag, "Whether it blocks its tiles.").orElse(true).neverRepaired(),
        Param("users", K::Integer, "How many can claim it at once. Any number by default.")
            .range(1, 1e6)
            .nullable()
            .eases(),
        Param("capacity", K::Integer, "How much it holds, of all goods together.").nullable(),
        Param("stock", K::Integer, "What it starts with.").table(K::Good).neverRepaired(),
        Param("when_empty", K::Choice, "A stump does not block.")
            .oneOf({"stay", "stump", "vanish"})
            .orElse("stay")
            .eases(),
        ticks("ticks_per_unit", "The time to take one unit from it, one by one.").orElse(10),
        Param("offers", K::Goods, "What others may fetch from it. By default its recipe's outputs.").list(),
        Param("job", K::Record, "What an agent assigned to it does.").with(job()).nullable(),
        Param("accept", K::Choice, "Its workers may wait for these reasons, and that is no problem.")
            .oneOf(acceptableReasons())
            .list()
            .neverRepaired(),
        Param("recipe", K::Record, "What it makes.").with(recipe()).nullable(),
        Param("recipes", K::Record, "Several things that it makes, by name, the most wanted first.")
            .with(recipe())
            .table(),
        storeRules("What it does with each good."),
        Param("locked", K::Flag, "Only its owner and those in `open_to` can walk onto it. It must not block.").optIn(),
        Param("open_to", K::Types, "Who can pass while it is locked.").list().optIn(),
        Param("build", K::Record,
              "How one is built. It adds the type `NAME_site`, which a worker supplies and finishes.")
            .with(build())
            .nullable(),
        Param("site", K::Record, "Where one may be built, and which spots are best.")
            .with(site())
            .nullable()
            .neverRepaired(),
    };
    return params;
}

const Params& agentType() {
    static const Params params{
        Param("speed", K::Number, "2 walks twice as fast.").range(0.01, 100).orElse(1).eases(),
        Param("load", K::Integer, "How many units it carries.").range(1, 1e6).orElse(10).eases(),
        Param("health", K::Number, "Its full health.").range(1, limits::health).orElse(100).eases(),
        Param("recovery", K::Number, "Health regained an hour while unharmed.").range(0, fastestRate).orElse(2).eases(),
        Param("needs", K::Need, "Its needs.").list().neverRepaired(),
        Param("jitter", K::Number, "A need that is not given starts up to this far below 100.")
            .range(0, 100)
            .neverRepaired(),
        Param("schedule", K::Schedule, "The schedule that its agents have by default.").nullable().kept(),
        Param("triggers", K::Record, "Its reflexes. An earlier one wins a tie.").with(trigger()).table().nullable(),
        skillLevels("The skills that its agents start with."),
        workPriorities("The kinds of work that its agents take by default."),
        Param("fearless", K::Flag, "It is never scared, and walks through danger.").eases(),
        Param("enemies", K::Types, "What `$enemies` means to it.").list().kept(),
        Param("sight", K::Integer, "How far it sees.").range(0, limits::sight).orElse(6),
        Param("range", K::Integer, "How far it can attack.").range(1, limits::sight).orElse(1),
        Param("damage", K::Number, "Health that one of its blows takes.").range(0, limits::health).orElse(10).eases(),
    };
    return params;
}

const Params& type() {
    static const Params params = [] {
        Params all = anyType();
        for (const Params* more : {&objectType(), &agentType()})
            all.insert(all.end(), more->begin(), more->end());
        return all;
    }();
    return params;
}

const Params& job() {
    static const Params params{
        Param("state", K::State, "The state that the worker runs, with the building as its target.").required(),
        Param("from", K::Types, "Where its goods come from. By default wherever they are offered.").list(),
        Param("goods", K::Goods, "What it handles. By default its recipe's inputs, or anything.").list(),
        Param("reserve", K::Flag, "A worker reserves the stock that it sets out for."),
        Param("if", K::Guard, "A source, `it`, counts only if this holds.").aboutIt(),
        Param("rank", K::Expression, "The source, `it`, for which this is highest goes before nearer ones.").aboutIt(),
    };
    return params;
}

const Params& recipe() {
    static const Params params{
        Param("inputs", K::Integer, "What one round uses, by good or tag.").range(1, 1e6).table(K::Goods).eases(),
        Param("outputs", K::Integer, "What one round makes.").range(1, 1e6).table(K::Good).eases(),
        Param("ticks", K::Duration, "How long a round takes.").required(),
        Param("worked", K::Flag, "False: it runs by itself whenever it has inputs and room.").orElse(true).eases(),
        Param("batch", K::Integer, "For how many rounds a worker fetches an input.").range(1, 1000).orElse(1),
        Param("becomes", K::ObjectType, "What the object turns into after a round. It has the same size.").kept(),
        Param("becomes_tile", K::Choice,
              "Or the ground that it leaves. Such an object may stand on a wall or on water.")
            .oneOf(terrainKeys())
            .neverRepaired(),
        Param("steps_out", K::Flag, "If it then blocks the way, its worker ends up on the side with more room.")
            .optIn(),
        Param("until", K::Integer,
              "A standing order: it is made only while less than this of its first output is stored.")
            .range(1, 1e9),
    };
    return params;
}

const Params& store() {
    static const Params params{
        Param("accept", K::Flag, "Whether it takes the good in.").orElse(true),
        Param("up_to", K::Integer, "The most of it that it takes in."),
        Param("keep", K::Integer, "A reserve that jobs leave in it. Needs may use it."),
        Param("priority", K::Integer, "Haulers take it from here only to a store where this is higher.").range(0, 100),
        Param("keeps_fresh", K::Flag, "It does not age here.").neverRepaired(),
    };
    return params;
}

Param storeRules(std::string help) {
    return Param("store", K::Record, std::move(help) + " Later rules override earlier ones, key by key.")
        .with(store())
        .table(K::Goods);
}

const Params& skill() {
    static const Params params{
        Param("start", K::Number, "The level of an agent that is given none.").range(0, mostSkill).orElse(0),
        Param("most", K::Number, "Training ends here.").range(0, mostSkill).orElse(20),
    };
    return params;
}

Param skillLevels(std::string help) {
    return Param("skills", K::Number, std::move(help)).range(0, mostSkill).table(K::Skill).neverRepaired();
}

const Params& work() {
    static const Params params{
        Param("at", K::Types, "The buildings whose jobs are its tasks.").list().required(),
        Param("if", K::Guard, "An agent takes the task of a building, `it`, only if this holds.").aboutIt(),
        Param("rank", K::Expression, "The building, `it`, for which this is highest goes before nearer ones.")
            .aboutIt(),
        Param("crew", K::Integer, "How many take one task at once. By default 1 at a recipe, and any number elsewhere.")
            .range(1, 1e6),
        Param("rises_after", K::Integer, "A task that nobody does goes up one priority in this time.")
            .range(1, 1e8)
            .inTicks(),
        Param("speed", K::Expression, "2 makes a round, or gathers a unit, in half the time.")
            .aboutIt()
            .neverRepaired(),
        Param("yield", K::Expression, "2 gets twice as much from the same inputs, or from the same resource.")
            .aboutIt()
            .neverRepaired(),
        Param("trains", K::Number, "What each round, or each unit gathered, adds to a skill.")
            .range(0, mostSkill)
            .table(K::Skill)
            .neverRepaired(),
    };
    return params;
}

Param workPriorities(std::string help) {
    return Param("work", K::Integer, std::move(help) + " 1 is the first priority, and 0 is never.")
        .range(0, limits::workPriority)
        .table(K::Work);
}

const Params& zoneArea() {
    static const Params params{
        Param("at", K::Position, "A tile.").required(),
        Param("to", K::Position, "The far corner of a rectangle."),
    };
    return params;
}

const Params& danger() {
    static const Params params{
        Param("harm", K::Integer, "Health lost an hour on those tiles.").range(0, limits::harm).orElse(0),
    };
    return params;
}

const Params& trigger() {
    static const Params params{
        Param("when", K::Guard, "The condition.").required(),
        Param("start", K::State, "A state that interrupts anything of no higher priority."),
        Param("queue", K::State, "Or a state to queue."),
        Param("priority", K::Priority, "The entry's priority.").orElse("highest"),
        Param("category", K::Category, "The entry's category.").orElse("any"),
        ticks("every", "The time between tests. By default 1 min, or at once for `in_danger`."),
    };
    return params;
}

const Params& need() {
    static const Params params{
        Param("rate", K::Number, "Change an hour; negative falls.").range(-fastestRate, fastestRate).required().eases(),
        Param("during", K::Number, "Other rates during activities. The first that applies counts.")
            .range(-fastestRate, fastestRate)
            .table(K::Activity),
        Param("queues", K::State, "The state that restores it."),
        Param("thresholds", K::Records, "How urgent that state is at each level.").with(threshold()),
        Param("at_zero", K::Record, "What happens at 0.").with(atZero()).nullable().neverRepaired(),
        Param("low", K::Record, "While the need is low, one category replaces another in the schedule.")
            .with(low())
            .nullable()
            .eases(),
    };
    return params;
}

const Params& threshold() {
    static const Params params{
        needLevel("at", "It applies at or below this level."),
        Param("priority", K::Priority, "The entry's priority.").required(),
        Param("category", K::Category, "The entry's category.").orElse("any"),
    };
    return params;
}

const Params& state() {
    static const Params params{
        Param("extends", K::State, "It starts as a copy of that state, and changes the nodes that it names.")
            .neverRepaired(),
        Param("activity", K::NewName, "What the agent counts as doing, for needs' rates."),
        Param("crosses_danger", K::Flag, "It may walk onto dangerous tiles.").eases(),
        Param("loops", K::Flag, "Going round for ever is its purpose, and no livelock.").neverRepaired(),
        Param("accept", K::Choice, "It may be blocked for these reasons, and that is no problem.")
            .oneOf(acceptableReasons())
            .list()
            .neverRepaired(),
        Param("variables", K::SlotValue, "Its variables, with their first values.").range(-1e6, 1e6).table(K::NewSlot),
        edges("start", "The first node. With a list, the first whose guard holds."),
        Param("nodes", K::NodeRecord, "Its nodes.").with(node()).table().nullable(),
    };
    return params;
}

const Params& node() {
    static const Params params{
        Param("do", K::Doing, "An action, or a state to nest.").required(),
        edges("success", "Where to go on success. With nowhere, the state succeeds."),
        edges("fail", "Where to go on failure. With nowhere, the state fails."),
        Param("pause", K::Choice, "The state may yield after this node, or always while in it.")
            .oneOf({"never", "after", "always"})
            .orElse("never"),
        Param("on_yield", K::Node, "The node to go on with when the state yields here."),
        Param("activity", K::NewName, "What the agent counts as doing, for needs' rates."),
        Param("label", K::Text, "What the graph calls it."),
        Param("position", K::Pair, "Where the graph shows it.").range(-1e6, 1e6).neverRepaired(),
    };
    return params;
}

const Params& nestedState() {
    static const Params params{Param("target", K::Slot, "What the nested state gets as its target.").orElse("target")};
    return params;
}

const Params& edge() {
    static const Params params{
        Param("if", K::Guard, "The edge is taken only if this holds."),
        Param("to", K::Node, "The next node. Without it the edge ends the state."),
        Param("end", K::Choice, "The result that the state ends with.").oneOf({"success", "fail"}),
        Param("set", K::SlotValue, "Variables to set.").range(-1e6, 1e6).table(K::Slot),
        Param("add", K::Integer, "Variables to add to.").range(-1e6, 1e6).table(K::Slot),
        Param("label", K::Text, "What the graph calls it."),
    };
    return params;
}

} // namespace reeve::format
