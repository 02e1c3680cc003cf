#include "core/behavior/danger.h"
#include "core/behavior/edits.h"
#include "core/behavior/recipes.h"
#include "core/behavior/stores.h"
#include "core/behavior/tasks.h"
#include "core/behavior/vitals.h"
#include "core/scenario/format.h"
#include "core/sim/orders/orders.h"
#include "core/world/news.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using What = Change::What;

void setSkillsAndWork(SimEditor& sim, const Fields& order, AgentId agent) {
    const auto change = [&](What what, auto& levels, const auto& wanted) {
        for (std::size_t index = 0; index < wanted.size(); ++index)
            if (const int before = std::exchange(levels[index], wanted[index]); before != wanted[index])
                record(sim, {.what = what,
                             .detail = static_cast<std::uint16_t>(index),
                             .subject = agent,
                             .before = before,
                             .after = wanted[index]});
    };
    auto& skills = sim.editBody(agent).skills;
    change(What::Skill, skills, order.skills({skills.begin(), skills.end()}));
    auto& priorities = sim.editMind(agent).priorities;
    change(What::Work, priorities, order.priorities({priorities.begin(), priorities.end()}));
    updateTasks(sim, agent);
}

Applied setAgent(SimEditor& sim, const Fields& order, AgentId agent) {
    auto levels = order.needLevels("needs");
    if (order.has("health"))
        levels.emplace_back(healthGauge, order.level("health"));
    for (const auto& [need, level] : levels)
        if (!sim.world().gaugeOf(agent, need, sim.rules))
            return tl::unexpected(
                fmt::format("{} has no need {}", sim.nameOf(agent), spoken(sim.rules.needs[need].name)));

    for (const auto& [need, level] : levels) {
        const Level before = *sim.world().levelOf(agent, need, sim.rules);
        setLevel(sim, agent, need, level);
        record(sim, {.what = What::Need, .detail = need.index, .subject = agent, .before = before, .after = level});
    }
    if (order.record().has("schedule")) {
        const auto number = [](ScheduleId id) { return id ? static_cast<int>(id.index) : -1; };
        const ScheduleId after = order.schedule("schedule");
        const ScheduleId before = std::exchange(sim.editMind(agent).schedule, after);
        record(sim, {.what = What::Schedule, .subject = agent, .before = number(before), .after = number(after)});
    }
    setSkillsAndWork(sim, order, agent);
    wake(sim, agent);
    return {};
}

Applied setObject(SimEditor& sim, const Fields& order, ObjectId id) {
    const Object before = sim.object(id);
    const int radius = order["radius"].integer(before.radius);
    const int capacity = order.record().has("capacity") ? order["capacity"].integer(-1) : before.capacity;
    const std::vector<GoodCount> counts = order.goodCounts("stock");
    std::int64_t growth = 0;
    for (const GoodCount& each : counts)
        growth += each.count - before.stock.count(each.good);
    if (const int most = capacity < 0 ? limits::stock : capacity; growth > 0 && before.stock.total() + growth > most)
        return tl::unexpected(fmt::format("{} holds at most {}", sim.nameOf(id), most));
    if (sim.typeOf(id).danger && radius > limits::sight)
        return tl::unexpected(fmt::format("the radius of a danger is at most {}", limits::sight));

    const Found<AgentId> owner = order.has("owner") ? livingAgentOf(sim, order, "owner") : AgentId();
    if (!owner)
        return tl::unexpected(owner.error());
    if (order["locked"].flag() && sim.typeOf(id).blocks)
        return tl::unexpected(fmt::format("{} blocks, so nobody can pass it, locked or not", sim.nameOf(id)));
    if (order.record().has("owner"))
        setOwner(sim, id, *owner);
    if (order.has("locked"))
        setLocked(sim, id, order["locked"].flag());
    if (const StoreRules rules = order.store(sim.storeRules(id)); rules != sim.storeRules(id)) {
        setStoreRules(sim, id, rules);
        record(sim, {.what = What::Store,
                     .subject = id,
                     .before = static_cast<std::int32_t>(before.store),
                     .after = static_cast<std::int32_t>(sim.object(id).store)});
    }
    if (radius != before.radius) {
        markDanger(sim, id);
        sim.editObject(id).radius = radius;
        markDanger(sim, id);
        record(sim, {.what = What::Radius, .subject = id, .before = before.radius, .after = radius});
    }
    if (capacity != before.capacity) {
        sim.editObject(id).capacity = capacity;
        record(sim, {.what = What::Capacity, .subject = id, .before = before.capacity, .after = capacity});
    }
    for (const GoodCount& each : counts) {
        const int had = before.stock.count(each.good);
        addStock(sim, id, each.good, each.count - had, StockCause::Given);
        book(sim, each.good, each.count - had, id);
        if (each.count != had)
            record(sim,
                   {.what = What::Stock, .detail = each.good.index, .subject = id, .before = had, .after = each.count});
    }
    updateRecipe(sim, id);
    if (!counts.empty())
        vanishIfEmpty(sim, id);
    sim.editWorld().news |= news::rearranged;
    return {};
}

Applied set(SimEditor& sim, const Fields& order) {
    if (order.has("agent"))
        return livingAgentOf(sim, order, "agent").and_then([&](AgentId agent) { return setAgent(sim, order, agent); });
    return objectOf(sim, order, "object").and_then([&](ObjectId id) { return setObject(sim, order, id); });
}

Applied check(const Fields& order) {
    const Value& keys = order.record();
    const bool forAgent =
        keys.has("needs") || keys.has("health") || keys.has("schedule") || keys.has("skills") || keys.has("work");
    const bool forObject = keys.has("stock") || keys.has("radius") || keys.has("capacity") || keys.has("store") ||
                           keys.has("owner") || keys.has("locked");
    if (forAgent == forObject || forAgent != keys.has("agent") || forObject != keys.has("object"))
        return tl::unexpected<std::string>(
            R"("set" takes "agent" with "needs", "health", "schedule", "skills" or "work"; or "object" with "stock", )"
            R"("radius", "capacity", "store", "owner" or "locked")");
    return {};
}

} // namespace

OrderKind setOrder() {
    using K = ParamKind;
    return {"set",
            "Changes an agent or an object. Needs and goods that it does not name stay as they are.",
            {Param("agent", K::Agent, "The agent to change."),
             Param("needs", K::Number, "Its new levels.").range(0, 100).table(K::Need).neverRepaired(),
             Param("health", K::Number, "Its new health.").range(0, limits::health).neverRepaired(),
             Param("schedule", K::Schedule, "Its new schedule; null for none.").nullable().kept(),
             format::skillLevels("Its new levels."), format::workPriorities("Its new priorities."),
             Param("object", K::Object, "Or the object to change."),
             Param("stock", K::Integer, "Its new amounts.").table(K::Good).neverRepaired(),
             Param("radius", K::Integer, "Its new radius.").range(0, limits::radius),
             Param("capacity", K::Integer, "Its new capacity; null for none.").nullable(),
             format::storeRules("Overrides the rules that it has."),
             Param("owner", K::Agent, "Its new owner; null for none.").nullable().optIn(),
             Param("locked", K::Flag, "Locks or unlocks it.").optIn()},
            set,
            check};
}

} // namespace reeve
