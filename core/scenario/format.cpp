#include "core/scenario/format.h"

#include "core/base/limits.h"
#include "core/scenario/expectation.h"
#include "core/scenario/plans.h"

namespace reeve::format {
namespace {

using K = ParamKind;

const Params& clock() {
    static const Params params{Param("start", K::TimeOfDay, "The time of day at tick 0.").orElse("08:00")};
    return params;
}

const Params& map() {
    static const Params params{
        Param("ground", K::Choice, "How the ground outside the rooms is drawn. It changes nothing in a run.")
            .oneOf({"grass", "sand", "snow", "rock", "deck", "space"})
            .orElse("grass")
            .neverRepaired(),
        Param("rows", K::Text, "One glyph a tile, from the top.").list().required(),
    };
    return params;
}

} // namespace

const Params& scenario() {
    static const Params params{
        Param("$schema", K::Text, "For text editors; Reeve ignores it."),
        Param("reeve", K::Integer, "The format version.").range(1, version).required().neverRepaired(),
        Param("name", K::Text, "A title."),
        Param("seed", K::Integer, "All chance comes from it.").range(0, 9e15).orElse(1).neverRepaired(),
        Param("clock", K::Record, "When the run begins.").with(clock()).neverRepaired(),
        Param("include", K::Text, "Rule files, relative to this one.").list(),
        Param("rules", K::Record, "Adds to the built-in and included rules, and overrides them.").with(rules()),
        Param("map", K::Record, "The terrain and the resources on it.").with(map()).required(),
        Param("objects", K::Records, "Buildings, furniture and other things.").with(object()),
        Param("schedules", K::Records, "When agents may do what.").with(scheduleBlock()).table(),
        Param("agents", K::Records, "They act in this order.").with(agent()),
        Param("goals", K::Records, "What the brain works towards. Without any there is no brain.")
            .with(goal())
            .neverRepaired(),
        Param("orders", K::OrderRecord, "Changes from outside.").with(order()).list(),
        Param("expect", K::Records, "What must hold of the run, for `reeve test`.").with(expectation()).neverRepaired(),
    };
    return params;
}

const Params& object() {
    static const Params params{
        Param("id", K::NewName, "Its name, unique among agents and objects.").required().neverRepaired(),
        Param("type", K::ObjectType, "What it is.").required().eases(),
        Param("at", K::Position, "Its top left tile.").required(),
        Param("radius", K::Integer, "How far its job or its danger reaches.").range(0, limits::radius),
        Param("capacity", K::Integer, "How much it holds, of all goods together.").nullable(),
        Param("stock", K::Integer, "Its goods, in place of its type's.").table(K::Good).neverRepaired(),
        Param("route", K::Position, "The waypoints of its patrol.").list(),
        Param("owner", K::Agent, "The only agent who uses it, takes its task, or has its key.").optIn(),
        Param("locked", K::Flag, "Whether it is locked, in place of its type's.").optIn(),
        storeRules("Overrides its type's."),
    };
    return params;
}

const Params& agent() {
    static const Params params{
        Param("id", K::NewName, "Its name, unique among agents and objects.").required().neverRepaired(),
        Param("type", K::AgentType, "What it is.").required().eases(),
        Param("at", K::Position, "Where it stands.").required(),
        Param("schedule", K::Schedule, "In place of its type's; null for none.").nullable().kept(),
        Param("needs", K::Number, "Starting levels.").range(0, 100).table(K::Need).neverRepaired(),
        Param("health", K::Number, "Starting health.").range(0, limits::health).neverRepaired(),
        Param("carrying", K::Integer, "Its load, of one good.").table(K::Good).neverRepaired(),
        Param("tool", K::Good, "One unit that it carries beside its load.").neverRepaired(),
        skillLevels("Overrides its type's."),
        workPriorities("Overrides its type's."),
    };
    return params;
}

const Params& scheduleBlock() {
    static const Params params{
        Param("from", K::TimeOfDay, "When the block begins.").required(),
        Param("to", K::TimeOfDay, "When it ends. It may wrap midnight; equal times mean all day.").required(),
        Param("allow", K::Category, "What it allows.").list().required(),
    };
    return params;
}

const Params& order() {
    static const Params params{
        Param("tick", K::Integer, "The tick after whose step it applies.").range(0, limits::ticks),
        Param("time", K::When, "The same, as a time or a day and a time."),
        Param("do", K::Text, "The kind of order.").required(),
    };
    return params;
}

} // namespace reeve::format
