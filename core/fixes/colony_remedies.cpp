#include "core/fixes/colony_remedies.h"

#include "core/answers/evidence.h"
#include "core/behavior/stores.h"
#include "core/causes/colony_causes.h"
#include "core/scenario/registry.h"
#include "core/wording/colony.h"
#include "core/wording/common.h"
#include "core/wording/fixes.h"

namespace reeve::explain {
namespace {

Value setting(const SimView& sim, Ref subject, std::string key, Value value) {
    return Value::object({{"do", "set"},
                          {subject.agent() ? "agent" : "object", sim.nameOf(subject)},
                          {std::move(key), std::move(value)}});
}

Remedy changingStore(const SimView& sim, ObjectId store, GoodId good, Fact change, std::string key, Value value) {
    return {
        "store",
        std::move(change),
        {setting(sim, store, "store",
                 Value::object({{sim.rules.goods[good].name, Value::object({{std::move(key), std::move(value)}})}}))}};
}

Remedy takingIn(const SimView& sim, ObjectId store, GoodId good) {
    const bool refuses = sim.storeRule(store, good).upTo == 0;
    return changingStore(sim, store, good, say::letTake(thing(sim, store), sim.rules.goods[good].name),
                         refuses ? "accept" : "up_to", refuses ? Value(true) : Value(limits::stock));
}

Remedy owning(const SimView& sim, ObjectId id, AgentId owner) {
    return {"owner",
            owner ? say::giveTo(thing(sim, id), thing(sim, owner)) : say::shareOut(thing(sim, id)),
            {setting(sim, id, "owner", owner ? Value(sim.nameOf(owner)) : Value())}};
}

std::vector<Remedy> releasingGoods(const SimView& sim, AgentId agent, const Search& search, ObjectId source) {
    const GoodSet wanted = wantedGoods(sim, agent, search, sim.object(source).type);
    for (const auto& [good, units] : sim.object(source).stock) {
        const std::string& name = sim.rules.goods[good].name;
        const int above = sim.storeRule(source, good).priority + 1;
        switch (wanted[good.index] ? withheld(sim, search, source, good) : Withheld::No) {
        case Withheld::NotTaken:
            return {takingIn(sim, search.job, good)};
        case Withheld::Reserve:
            return {changingStore(sim, source, good, say::dropReserve(thing(sim, source), name), "keep", 0)};
        case Withheld::Priority:
            return {changingStore(sim, search.job, good, say::setStorePriority(name, thing(sim, search.job), above),
                                  "priority", above)};
        case Withheld::No:
            break;
        }
    }
    return {};
}

} // namespace

std::vector<Remedy> liftingRules(const SimView& sim, const Obstacle& obstacle, Ref refused) {
    const Search& search = *obstacle.search();
    const ObjectId id = refused.object();
    if (obstacle.reason == reason::keptBack)
        return releasingGoods(sim, obstacle.agent, search, id);
    if (obstacle.reason == reason::owned)
        return {owning(sim, id, {})};
    std::vector<Remedy> remedies;
    if (obstacle.reason == reason::notAccepted) {
        const GoodSet goods = refusedGoods(sim, search, id);
        for (const GoodId good : sim.rules.goods.ids())
            if (goods[good.index] && (goods.count() == 1 || sim.storeRule(id, good).upTo > 0))
                remedies.push_back(takingIn(sim, id, good));
    } else if (obstacle.reason == reason::locked) {
        Remedy unlocking{"unlock"};
        Facts changes;
        for (const ObjectId lock : locksBefore(sim, obstacle.agent, refused)) {
            changes.push_back(say::unlock(thing(sim, lock)));
            unlocking.orders.push_back(setting(sim, lock, "locked", false));
        }
        unlocking.change = say::fewOf(changes);
        if (!changes.empty())
            remedies.push_back(std::move(unlocking));
    }
    return remedies;
}

Remedy givingWork(const SimView& sim, AgentId agent, WorkId kind, int priority) {
    const std::string& name = sim.rules.works[kind].name;
    return {"work",
            say::letDo(thing(sim, agent), name, priority),
            {setting(sim, agent, "work", Value::object({{name, priority}}))}};
}

std::optional<Remedy> revertingRule(const SimView& sim, const Change& change) {
    using enum Change::What;
    const Thing it = thing(sim, change.subject);
    const ObjectId id = change.subject.object();
    if (change.what == Owner)
        return owning(sim, id, change.before < 0 ? AgentId() : AgentId(change.before));
    if (change.what == Lock)
        return Remedy{"unlock",
                      (change.before == 1 ? say::lock : say::unlock)(it),
                      {setting(sim, id, "locked", change.before == 1)}};
    if (change.what == Work)
        return givingWork(sim, change.subject.agent(), WorkId(change.detail), change.before);
    if (change.what == Skill) {
        const std::string& name = sim.rules.skills[SkillId(change.detail)].name;
        const double level = 1.0 * change.before / termUnit;
        return Remedy{"skill",
                      say::setBack(it, name, level),
                      {setting(sim, change.subject, "skills", Value::object({{name, level}}))}};
    }
    if (change.what != Store)
        return std::nullopt;
    const StoreRules& before = change.before < 0 ? sim.typeOf(id).store : sim.world().stores[change.before];
    Value table = Value::object();
    for (const GoodId good : sim.rules.goods.ids())
        if (const StoreRule old = before.empty() ? StoreRule() : before[good.index];
            old != sim.world().stores[change.after][good.index])
            table.set(sim.rules.goods[good].name, Value::object({{"up_to", old.upTo},
                                                                 {"keep", old.keep},
                                                                 {"priority", old.priority},
                                                                 {"keeps_fresh", old.keepsFresh}}));
    return Remedy{"store", say::restoreStore(it), {setting(sim, id, "store", table)}};
}

} // namespace reeve::explain
