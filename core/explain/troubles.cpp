#include "core/explain/troubles.h"

#include "core/behavior/tasks.h"
#include "core/causes/journal.h"
#include "core/causes/postmortem.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"

namespace reeve::explain {
namespace {

const Change* justEmptied(const SimView& sim, AgentId agent, NeedId need) {
    return lastChange(sim.world(), Change::What::Need, agent, [&](const Change& change) {
        return change.detail == need.index && change.stamp.tick == sim.now() && change.after == 0;
    });
}

bool hasRunOut(const TracePoint& point, AgentId agent, NeedId need) {
    const SimView& sim = point.sim;
    const Gauge& gauge = *sim.world().gaugeOf(agent, need, sim.rules);
    if (!sim.rules.needs[need].accident)
        return gauge.at(sim.now()) == 0 && (sim.rules.needs[need].queues || sim.rules.needs[need].harm > 0);
    if (gauge.since != sim.now() || gauge.level != fullNeed)
        return false;
    const SimView& before = point.replays.runBefore(point.now).sim();
    return justEmptied(sim, agent, need) ||
           (agent.index < before.agentCount() && before.world().gaugeOf(agent, need, sim.rules)->at(sim.now()) == 0);
}

/// How much it matters that an entry does not run: 0 for not at all.
int graveness(const SimView& sim, AgentId agent, const Entry& entry) {
    const Verdict verdict = verdictOf(sim, agent, entry);
    const Entry* running = sim.mind(agent).runningEntry();
    const bool isUrgent = !entry.isJob && entry.rank.priority >= Priority::NeedUrgent;
    const bool isAtLeisure = running && running->rank.priority == Priority::Lowest;
    if (verdict.kind == Verdict::Kind::Failed)
        return sim.accepts(entry.state, entry.target, verdict.reason)                        ? 0
               : isUrgent                                                                    ? 4
               : entry.need || isAtLeisure                                                   ? 2
               : !entry.isJob || sim.now() - entry.failingSince >= sim.clock.dayLength() / 2 ? 1
                                                                                             : 0;
    const Settings& settings = sim.rules.settings;
    // A task that is left to others does not wait.
    const Tick waited = sim.now() - (entry.work ? waitingSince(sim, entry) : entry.waitingSince());
    if (!verdict.waitsItsTurn() || !running)
        return 0;
    return isUrgent && waited >= settings.problemAfter ? 3 : waited >= settings.starvedAfter ? 1 : 0;
}

} // namespace

Trail traceEmptyNeed(const TracePoint& point, AgentId agent, NeedId need) {
    const SimView& sim = point.sim;
    if (!sim.rules.needs[need].accident)
        return ranOut(point, agent, need);
    if (const Change* order = justEmptied(sim, agent, need))
        return {{causeOf(sim, *order)}};
    const SimView& before = point.replays.runBefore(point.now).sim();
    if (agent.index >= before.agentCount())
        return {{setupCause(sim, agent, say::wasAtZero(thing(sim, agent), sim.rules.needs[need].name))}};
    return ranOut({before, point.replays, point.now}, agent, need);
}

void addTrouble(const TracePoint& point, const Obstacle& shown, Answer& answer) {
    const SimView& sim = point.sim;
    const AgentId agent = shown.agent;
    const auto add = [&](Trail trail, const Fact& link) {
        std::erase_if(trail.causes, [&](const Cause& cause) {
            return std::ranges::count(answer.causes, cause.what, &Cause::what) > 0;
        });
        if (!trail.causes.empty() && link)
            trail.causes.front().link = say::sentences({link, trail.causes.front().link});
        putInOrderOfTime(trail.causes);
        answer.causes.insert(answer.causes.end(), trail.causes.begin(), trail.causes.end());
    };
    for (const NeedId need : sim.typeOf(agent).needs)
        if (hasRunOut(point, agent, need) &&
            !(shown.failure && shown.state == stateFor(sim.rules, sim.typeOf(agent), need) &&
              !sim.rules.needs[need].accident))
            add(traceEmptyNeed(point, agent, need), {});

    const Entry* worst = nullptr;
    // One that is held up already has enough to tell, short of an urgent need.
    int most = shown && shown.reason != reason::offSchedule ? 2 : 0;
    for (const Entry& entry : sim.mind(agent).queue)
        if (const int grade = graveness(sim, agent, entry);
            grade > most && (entry.state != shown.state || entry.target != shown.target)) {
            most = grade;
            worst = &entry;
        }
    if (worst)
        add(trace(point, obstacleOf(sim, agent, *worst)),
            say::notDoing(thing(sim, agent), task(sim, worst->state, worst->target),
                          verdictClause(sim, agent, *worst)));
}

} // namespace reeve::explain
