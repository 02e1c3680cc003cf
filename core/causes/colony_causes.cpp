#include "core/causes/colony_causes.h"

#include "core/answers/evidence.h"
#include "core/behavior/action.h"
#include "core/behavior/stores.h"
#include "core/behavior/tasks.h"
#include "core/behavior/traffic.h"
#include "core/causes/journal.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/guard.h"
#include "core/scenario/where.h"
#include "core/wording/colony.h"

#include <algorithm>
#include <set>

namespace reeve::explain {
namespace {

/// A store's rule, and the order that made it so if one did.
Cause storeCause(const SimView& sim, ObjectId store, GoodId good, const Fact& rule) {
    const auto changedIt = [&](const Change& change) {
        const StoreRules& old = change.before < 0 ? sim.typeOf(store).store : sim.world().stores[change.before];
        return (old.empty() ? StoreRule() : old[good.index]) != sim.world().stores[change.after][good.index];
    };
    if (const Change* order = lastChange(sim.world(), Change::What::Store, store, changedIt)) {
        Cause cause = causeOf(sim, *order);
        cause.note = rule;
        return cause;
    }
    return ruleCause(sim, store, rule,
                     where::objectKey(sim.scenario, sim.nameOf(store), sim.object(store).type, "store",
                                      [](const ObjectSpec& spec) { return !spec.store.empty(); }));
}

Cause notTakingCause(const SimView& sim, ObjectId store, GoodId good) {
    const int most = sim.storeRule(store, good).upTo;
    const std::string& name = sim.rules.goods[good].name;
    return storeCause(sim, store, good,
                      most == 0 ? say::refusesGood(thing(sim, store), name)
                                : say::takesUpTo(thing(sim, store), most, name));
}

std::vector<Cause> withholdingCauses(const SimView& sim, AgentId agent, const Search& search, ObjectId source) {
    std::vector<Cause> causes;
    const GoodSet wanted = wantedGoods(sim, agent, search, sim.object(source).type);
    for (const auto& [good, units] : sim.object(source).stock) {
        const Withheld why = wanted[good.index] ? withheld(sim, search, source, good) : Withheld::No;
        const StoreRule rule = sim.storeRule(source, good);
        const std::string& name = sim.rules.goods[good].name;
        if (why == Withheld::NotTaken)
            causes.push_back(notTakingCause(sim, search.job, good));
        else if (why == Withheld::Reserve)
            causes.push_back(storeCause(sim, source, good, say::keepsReserve(thing(sim, source), rule.keep, name)));
        else if (why == Withheld::Priority)
            causes.push_back(
                storeCause(sim, source, good,
                           say::onlyUpwards(name, thing(sim, source), rule.priority, thing(sim, search.job),
                                            sim.storeRule(search.job, good).priority)));
    }
    return causes;
}

std::string placeOfGuard(const SimView& sim, const Search& search) {
    const Rules& rules = sim.rules;
    for (NodeId node(0); node.index < rules.nodes.size(); ++node.index)
        if (rules[node].action && rules[node].action->condition() == search.condition)
            return where::node(rules, node, "if");
    const TypeId building = sim.object(search.job).type;
    return search.joinsCrew ? where::work(rules, rules.types[building].work, "if")
                            : where::type(rules, building, "job") + "/if";
}

Cause ownerCause(const SimView& sim, ObjectId id) {
    if (const Change* given = lastChange(sim.world(), Change::What::Owner, id))
        return causeOf(sim, *given);
    Cause cause = setupCause(sim, id, say::hasBelongedTo(thing(sim, id), thing(sim, sim.ownerOf(id))));
    cause.where = where::objectKey(sim.scenario, sim.nameOf(id), sim.object(id).type, "owner",
                                   [](const ObjectSpec&) { return true; });
    return cause;
}

Cause lockCause(const SimView& sim, AgentId agent, ObjectId lock) {
    using enum Change::What;
    const World& world = sim.world();
    for (std::size_t index = world.journal.size(); index-- > 0;)
        if (const Change& change = world.journal[index];
            change.subject == Ref(lock) &&
            (change.what == Lock || change.what == Placed || change.what == Moved || change.what == Transformed ||
             (change.what == Owner && change.before == static_cast<int>(agent.index))))
            return causeOf(sim, change, say::barsTheWay());
    Cause cause = setupCause(sim, lock, say::hasBeenLocked(thing(sim, lock), thing(sim, agent)));
    cause.where = where::objectKey(sim.scenario, sim.nameOf(lock), sim.object(lock).type, "locked",
                                   [](const ObjectSpec& spec) { return spec.locked.has_value(); });
    return cause;
}

std::vector<Cause> crewCauses(const SimView& sim, AgentId agent, ObjectId building) {
    std::vector<Cause> causes;
    for (const AgentId worker : sim.object(building).crew) {
        if (worker == agent)
            continue;
        Cause& cause =
            causes.emplace_back(ruleCause(sim, worker, say::isAtTask(thing(sim, worker), thing(sim, building)), {}));
        cause.kind = Cause::Kind::Claimed;
    }
    const WorkId kind = sim.typeOf(building).work;
    causes.push_back(ruleCause(sim, building,
                               say::crewOf(sim.rules.works[kind].name, {crewSizeOf(sim, building), "worker"}),
                               where::work(sim.rules, kind, "crew")));
    return causes;
}

/// The narrow tiles that are joined to this one.
std::vector<Pos> corridorOf(const World& world, Pos first) {
    constexpr std::size_t longest = 64;
    std::vector<Pos> tiles{first};
    for (std::size_t next = 0; next < tiles.size() && tiles.size() < longest; ++next)
        for (const Pos side : {Pos(0, -1), Pos(-1, 0), Pos(1, 0), Pos(0, 1)})
            if (const Pos at = tiles[next] + side; world.bounds().contains(at) && !world[at].blocked &&
                                                   world.isNarrow(at) && std::ranges::count(tiles, at) == 0)
                tiles.push_back(at);
    return tiles;
}

} // namespace

std::vector<Cause> ruleRefusalCauses(const SimView& sim, AgentId agent, const Search& search, const Refused& refused) {
    const ObjectId id = refused.ref.object();
    const ReasonId why = refused.reason;
    std::vector<Cause> causes;
    if (why == reason::keptBack)
        return withholdingCauses(sim, agent, search, id);
    if (why == reason::taskTaken)
        return crewCauses(sim, agent, id);
    if (why == reason::owned)
        return {ownerCause(sim, id)};
    if (why == reason::ruledOut)
        return {ruleCause(sim, refused.ref,
                          say::guardRefuses(thing(sim, refused.ref),
                                            search.condition->explain(Viewpoint(sim, agent, search, refused.ref))),
                          placeOfGuard(sim, search))};
    if (why == reason::locked)
        for (const ObjectId lock : locksBefore(sim, agent, refused.ref))
            causes.push_back(lockCause(sim, agent, lock));
    if (why == reason::orderMet)
        for (const Recipe& recipe : sim.typeOf(id).recipes)
            causes.push_back(orderCause(sim, id, recipe));
    if (why == reason::notAccepted) {
        // Where it takes some goods up to a limit, those that it never takes say little.
        const GoodSet goods = refusedGoods(sim, search, id);
        for (const bool limited : {true, false})
            for (const GoodId good : causes.empty() ? sim.rules.goods.ids() : std::vector<GoodId>())
                if (goods[good.index] && (sim.storeRule(id, good).upTo > 0) == limited)
                    causes.push_back(notTakingCause(sim, id, good));
    }
    return causes;
}

Cause orderCause(const SimView& sim, ObjectId id, const Recipe& recipe) {
    return ruleCause(sim, id, say::makesUntil(thing(sim, id), sim.rules.goods[recipe.counted].name, recipe.until),
                     where::recipe(sim.rules, sim.object(id).type, recipe, "until"));
}

Cause undoneWorkCause(const SimView& sim, ObjectId building) {
    const WorkId kind = sim.typeOf(building).work;
    for (std::size_t index = sim.world().journal.size(); index-- > 0;) {
        const Change& change = sim.world().journal[index];
        if (change.what == Change::What::Work && change.detail == kind.index && change.after == 0)
            return causeOf(sim, change);
        if (const AgentId agent = change.subject.agent();
            agent && (change.what == Change::What::Death || change.what == Change::What::Removed) &&
            sim.mind(agent).priorities[kind.index] > 0)
            return causeAt(
                sim, change.stamp, Cause::Kind::Death, agent,
                (sim.body(agent).dead ? say::workerDied : say::workerRemoved)(thing(sim, agent), thing(sim, building)));
    }
    return ruleCause(sim, building, say::nobodyDoes(sim.rules.works[kind].name, thing(sim, building)),
                     where::work(sim.rules, kind));
}

std::vector<ObjectId> locksBefore(const SimView& sim, AgentId agent, Ref goal) {
    std::vector<ObjectId> locks;
    const auto note = [&](Pos tile) {
        for (const ObjectId lock : sim.world().locks)
            if (sim.object(lock).area.contains(tile) && !sim.canUnlock(agent, lock) &&
                std::ranges::count(locks, lock) == 0)
                locks.push_back(lock);
    };
    const Navigator& own = sim.navigator(agent);
    Pos at = sim.body(agent).at;
    for (const Pos turn : sim.navigator().route(at, sim.placeOf(goal), Passage::Any).value_or(Route())) {
        for (const Pos step = directionTo(at, turn); at != turn; at = at + step) {
            // A diagonal step needs one of its corners, to go round by.
            if (step.x != 0 && step.y != 0 && !own.isOpen(at + Pos(0, step.y)))
                note(at + Pos(step.x, 0));
            note(at + step);
        }
    }
    return locks;
}

std::vector<Cause> trafficCauses(const SimView& sim, AgentId agent) {
    constexpr std::size_t mostNamed = 4;
    const std::optional<WaitForTurn>& wait = sim.mind(agent).walk.wait;
    if (!wait)
        return {};
    std::vector<Cause> causes{causeAt(sim, {wait->since, agent.index, Stamp::By::Agent}, Cause::Kind::Status, agent,
                                      say::beganToWait(thing(sim, agent), wait->at))};
    const auto add = [&](Cause cause, Cause::Kind kind) {
        cause.kind = kind;
        cause.depth = 1;
        causes.push_back(std::move(cause));
    };
    const std::vector<AgentId> line = lineOf(sim, agent);
    for (std::size_t at = 1; at + 1 < line.size() && at <= mostNamed; ++at)
        add(ruleCause(sim, line[at],
                      say::waitsFor(thing(sim, line[at]), sim.body(line[at]).at, thing(sim, line[at + 1])), {}),
            Cause::Kind::Status);
    const AgentId head = line.back();
    const bool stands = head != agent && standsStill(sim, head);
    if (const Entry* running = sim.mind(head).runningEntry(); stands && running)
        add(ruleCause(sim, head,
                      say::standsInWay(thing(sim, head), sim.body(head).at, task(sim, running->state, running->target)),
                      {}),
            Cause::Kind::Status);
    if ((stands || std::ranges::count(line, head) > 1) && !sim.rules.settings.squeezePast)
        add(ruleCause(sim, {}, say::noSqueezing(), where::setting("squeeze_past")), Cause::Kind::Rule);
    std::int64_t waiting = 0;
    for (AgentId other(0); other.index < sim.agentCount(); ++other.index)
        waiting += sim.mind(other).walk.wait && sim.mind(other).walk.wait->at == wait->at ? 1 : 0;
    add(ruleCause(sim, Ref(wait->at), say::oneAtATime(wait->at, {waiting, "agent"}), where::setting("bodies_block")),
        Cause::Kind::Rule);
    return causes;
}

bool isShutIn(const SimView& sim, AgentId agent, Ref goal) {
    const auto tilesFrom = [&](Place start, int most) {
        int tiles = 0;
        sim.navigator().flood(start, Passage::Any, [&](Pos /*at*/, Cost /*cost*/) { return ++tiles <= most; });
        return tiles;
    };
    const int own = tilesFrom(Place::tile(sim.body(agent).at), std::numeric_limits<int>::max());
    return tilesFrom(sim.placeOf(goal), own) > own;
}

std::vector<Pos> wideningOf(const SimView& sim, Pos narrow) {
    const World& world = sim.world();
    std::set<Pos> opened;
    for (const Pos at : corridorOf(world, narrow)) {
        std::optional<std::vector<Pos>> fewest;
        for (const Pos corner : {Pos(1, 1), Pos(-1, 1), Pos(1, -1), Pos(-1, -1)}) {
            std::vector<Pos> square{at + corner, at + Pos(corner.x, 0), at + Pos(0, corner.y)};
            if (std::ranges::any_of(square, [&](Pos tile) {
                    return !world.bounds().contains(tile) || (world[tile].blocked && world[tile].object);
                }))
                continue;
            std::erase_if(square, [&](Pos tile) { return !world[tile].blocked || opened.contains(tile); });
            if (!fewest || square.size() < fewest->size())
                fewest = square;
        }
        if (fewest)
            opened.insert(fewest->begin(), fewest->end());
    }
    return {opened.begin(), opened.end()};
}

} // namespace reeve::explain
