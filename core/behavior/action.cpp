#include "core/behavior/action.h"

#include "core/behavior/queue.h"
#include "core/world/news.h"

namespace reeve {
namespace {

constexpr std::uint32_t durationThrow = 2;

} // namespace

void recordFailure(SimEditor& sim, AgentId agent, Failure failure) {
    Mind& mind = sim.editMind(agent);
    failure.tick = sim.now();
    failure.node = mind.stack.back().node;
    if (std::exchange(mind.failuresStale, false))
        mind.failures.clear();
    eraseIf(mind.failures, [&](const Failure& earlier) { return earlier.node == failure.node; });
    mind.failures.push_back(failure);
    if (failure.search)
        sim.announce({.kind = EventKind::Search,
                      .agent = agent,
                      .node = failure.node,
                      .amount = sim.rules[failure.node].isFind() ? 1 : 0});
    sim.announce({.kind = EventKind::Failed,
                  .agent = agent,
                  .node = failure.node,
                  .subject = failure.subject,
                  .reason = failure.reason});
}

void release(SimEditor& sim, AgentId agent, std::size_t variable) {
    Slot& slot = sim.editMind(agent).variables[variable];
    if (!std::exchange(slot.claimed, false))
        return;
    Object& object = sim.editObject(slot.ref.object());
    eraseIf(object.claims, [&](const Claim& claim) { return claim.agent == agent && claim.variable == variable; });
    if (object.claims.empty())
        object.claims.shrink_to_fit();
    sim.editIndex().update(slot.ref.object(), object);
    sim.editWorld().news |= news::gained(object.type);
    sim.announce({.kind = EventKind::Claim, .agent = agent, .subject = slot.ref, .amount = 0});
}

void usedReserved(SimEditor& sim, AgentId agent, ObjectId id, GoodId good, int amount) {
    if (!sim.object(id).hasReservations())
        return;
    for (Claim& claim : sim.editObject(id).claims)
        if (claim.agent == agent && claim.reserved.good == good)
            claim.reserved.count = std::max(0, claim.reserved.count - amount);
}

Outcome Context::fail(ReasonId reason, Ref subject) {
    recordFailure(editable_, agent(), {.reason = reason, .subject = subject});
    return {Outcome::failure};
}

Outcome Context::fail(const Search& search) {
    const Survey result = survey(sim(), agent(), search);
    GoodId lacking;
    if (search.holding.source == GoodsChoice::Source::Missing) {
        const GoodSet missing = sim().goodsOf(search.holding, search.job);
        for (std::size_t good = rules().goods.size(); good-- > 0;)
            lacking = missing[good] ? GoodId(good) : lacking;
    }
    recordFailure(editable_, agent(),
                  {.reason = result.reason ? result.reason : reason::unreachable,
                   .subject = search.only,
                   .search = search,
                   .refused = result.refused,
                   .lacking = lacking});
    return {Outcome::failure};
}

std::optional<Outcome> Context::requireAt(const Slot& slot) {
    if (lost(slot))
        return fail(reason::targetLost, slot.ref);
    if (!sim().placeOf(slot.ref).contains(body().at) && !world().areaOf(slot.ref).contains(body().at))
        return fail(beginning() ? reason::outOfRange : reason::targetLost, slot.ref);
    return std::nullopt;
}

std::optional<Outcome> Context::require(const Search& search) {
    return obstacleOf(sim(), agent(), search) ? std::optional(fail(search)) : std::nullopt;
}

void Context::startTimer(Duration duration) {
    Tick ticks = duration.least;
    if (duration.most > duration.least)
        ticks += static_cast<Tick>(roll(durationThrow, duration.most - duration.least + 1));
    record()[0] = now();
    record()[1] = now() + ticks;
    act();
    if (ticks >= rules().settings.stuckAfter)
        editable_.editMind(agent()).progressAt = now() + ticks;
}

void Context::promiseProgress() {
    if (Mind& own = editable_.editMind(agent()); record()[1] - own.progressAt >= rules().settings.stuckAfter)
        own.progressAt = record()[1];
}

void Context::act() {
    Mind& own = editable_.editMind(agent());
    own.failuresStale = true;
    if (std::exchange(own.acted, true))
        return;
    Entry& entry = *own.runningEntry();
    entry.tries = 0;
    entry.failures = {};
    editable_.awaited[agent().index] = awaitedNews(sim(), agent());
}

void Context::progress(Tick until) {
    editable_.editMind(agent()).progressAt = std::max(now(), until);
    if (editable_.wants(EventKind::Progress))
        editable_.announce({.kind = EventKind::Progress, .agent = agent()});
}

void Context::setSlot(SlotId id, const Slot& content) {
    Mind& own = editable_.editMind(agent());
    const std::size_t variable = own.stack.back().firstSlot + id.index;
    release(editable_, agent(), variable);
    own.variables[variable] = content;
    own.variables[variable].claimed = false;
}

void Context::claim(SlotId id, bool seat, GoodCount reserve) {
    Mind& own = editable_.editMind(agent());
    const std::size_t variable = own.stack.back().firstSlot + id.index;
    release(editable_, agent(), variable);
    Slot& slot = own.variables[variable];
    Object& object = editable_.editObject(slot.ref.object());
    slot.claimed = true;
    object.claims.push_back({agent(), static_cast<std::uint16_t>(variable), seat, reserve, now()});
    editable_.editIndex().update(slot.ref.object(), object);
    editable_.announce({.kind = EventKind::Claim, .agent = agent(), .subject = slot.ref, .amount = 1});
}

} // namespace reeve
