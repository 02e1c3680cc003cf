#include "core/explain/sim_evidence.h"

#include "core/causes/journal.h"
#include "core/causes/postmortem.h"
#include "core/explain/troubles.h"
#include "core/fixes/fixes.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"
#include "core/obstacles/usage.h"
#include "core/planning/brain.h"
#include "core/wording/fixes.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using namespace explain;

constexpr std::size_t mostCandidates = 200;
constexpr std::size_t mostNamed = 4;

/// Answers "why not this state?", and gives what stands in its way.
Obstacle whyNot(const SimView& sim, AgentId agent, StateId state, Ref target, Answer& answer) {
    const Entry* entry = entryOf(sim.mind(agent), state, target);
    if (!entry) {
        answer.verdict = "not_queued";
        answer.headline =
            say::notDoing(thing(sim, agent), task(sim, state, target), notQueuedClause(sim, agent, state));
        return {.agent = agent, .state = state, .target = target};
    }
    const Verdict verdict = verdictOf(sim, agent, *entry);
    answer.verdict = nameOf(verdict, sim.rules);
    answer.headline =
        verdict.kind == Verdict::Kind::Running
            ? statusSentence(sim, agent)
            : say::notDoing(thing(sim, agent), task(sim, state, entry->target), verdictClause(sim, agent, *entry));
    return obstacleOf(sim, agent, *entry);
}

void addDetails(const TracePoint& point, const Obstacle& obstacle, Answer& answer) {
    const SimView& sim = point.sim;
    const Rules& rules = sim.rules;
    answer.hasCauses = true;
    // What keeps a low need from being restored is among the causes.
    const NeedId low = lowNeedOf(rules, obstacle.reason);
    for (const Obstacle& next : obstaclesBehind(sim, obstacle))
        if (!low || !next.state || next.state != rules.needs[low].queues)
            answer.also.push_back({rules.reasons[next.reason].name, rules.states.nameOf(next.state),
                                   alsoSentence(sim, obstacle, next, answer.also.empty())});
    if (obstacle || obstacle.state) {
        Trail trail = trace(point, obstacle);
        answer.causes = std::move(trail.causes);
        answer.nearly = std::move(trail.remarks);
    }
    if (const Search* search = obstacle.search())
        for (const Refused& each : candidatesOf(sim, obstacle.agent, *search))
            if (answer.candidates.size() < mostCandidates)
                answer.candidates.push_back(
                    {sim.nameOf(each.ref), sim.world().areaOf(each.ref), rules.reasons.nameOf(each.reason)});
}

/// Follows an agent's job, or its having none, back to the brain's goal.
void addBrainAccount(const Simulation& run, AgentId agent, Answer& answer) {
    const SimView& sim = run.sim();
    const std::optional<BrainAccount> account = accountFor(sim, run.brain(), agent);
    const Entry* running = sim.mind(agent).runningEntry();
    // An agent that is eating or fleeing does so for reasons of its own.
    if (!account || (running && running->queued.by != Stamp::By::Planner))
        return;
    answer.headline = say::sentences({answer.headline, say::words(account->text)});
    if (!account->order || !answer.hasCauses)
        return;
    const BrainOrder& order = *account->order;
    const Cause cause = causeAt(sim, {order.tick, 0, Stamp::By::Planner}, Cause::Kind::Planner, agent,
                                say::brainOrdered(order.text, order.purpose.back()));
    const auto known = std::ranges::find_if(
        answer.causes, [&](const Cause& each) { return each.kind == cause.kind && each.tick == cause.tick; });
    if (known != answer.causes.end())
        known->what = cause.what;
    else if (running)
        answer.causes.push_back(cause);
}

Blockage blockageOf(Trail trail) {
    return {.causes = std::move(trail.causes), .through = std::move(trail.through)};
}

} // namespace

void SimEvidence::explainDeath(AgentId agent, const Question& question, Answer& answer, Progress* progress) const {
    const PostMortem found = question.causes || question.fixes ? postMortem(sim_, replays_, agent) : PostMortem();
    const Death end = death(agent);
    answer.headline = say::diedAt(thing(sim_, agent), end.manner, answer.since, found.clauses);
    answer.verdict = question.state.empty() ? "" : "not_queued";
    answer.blocked = !end.wasThreat;
    answer.hasCauses = question.causes;
    answer.causes = found.trail.causes;
    answer.nearly = found.trail.remarks;
    answer.hasFixes = question.fixes;
    if (question.fixes && answer.blocked)
        addRescues(replays_, agent, found, answer, progress);
}

void SimEvidence::explainAgent(AgentId agent, StateId state, const Question& question, Answer& answer,
                               Progress* progress) const {
    const Mind& mind = sim_.mind(agent);
    for (std::size_t i = 0; i < mind.queue.size(); ++i)
        answer.queue[i].why = verdictClause(sim_, agent, mind.queue[i]);
    if (sim_.body(agent).dead)
        return explainDeath(agent, question, answer, progress);

    Obstacle obstacle = obstacleOf(sim_, agent);
    if (state)
        obstacle = whyNot(sim_, agent, state, sim_.find(question.target), answer);
    else
        answer.headline = statusSentence(sim_, agent);
    answer.until = obstacle.until;
    answer.blocked = static_cast<bool>(obstacle);
    // The fixes start from the causes.
    if (question.causes || question.fixes)
        addDetails({sim_, replays_}, obstacle, answer);
    if (question.causes && !state)
        addTrouble({sim_, replays_}, obstacle, answer);
    if (!state)
        addBrainAccount(run_, agent, answer);
    // For a job that the agent does not have, the fix is to give it one.
    if (state && !entryOf(mind, state, sim_.find(question.target)) &&
        std::ranges::any_of(sim_.rules.types,
                            [&](const TypeDef& type) { return type.job && type.job->state == state; }))
        obstacle.reason = reason::noOrders;
    if (question.fixes)
        addFixes(run_, obstacle, answer, progress);
}

void SimEvidence::explainObject(ObjectId object, Answer& answer) const {
    explainUsage(sim_, object, answer);
}

std::string SimEvidence::whyAbsent(const std::string& id) const {
    const World& world = sim_.world();
    for (std::size_t index = world.journal.size(); index-- > 0;)
        if (const Change& change = world.journal[index];
            change.what == Change::What::Removed && sim_.nameOf(change.subject) == id)
            return fmt::format("was removed at {} (tick {})", sim_.clock.phrase(change.stamp.tick, sim_.now()),
                               change.stamp.tick);
    for (std::size_t index = 0; index < run_.orderCount(); ++index)
        if (const Order& order = run_.order(index);
            order.tick > sim_.now() &&
            (order.written["agent"]["id"].text() == id || order.written["object"]["id"].text() == id))
            return fmt::format("is not placed until {} (tick {})", sim_.clock.phrase(order.tick, sim_.now()),
                               order.tick);
    return {};
}

Blockage SimEvidence::blockage(AgentId agent, StateId state, Ref target, bool withCauses) const {
    const Entry* entry = state ? entryOf(sim_.mind(agent), state, target) : nullptr;
    const Obstacle obstacle = entry ? obstacleOf(sim_, agent, *entry) : obstacleOf(sim_, agent);
    Blockage blockage;
    if (const std::optional<WaitForTurn>& wait = sim_.mind(agent).walk.wait; wait && reason::isTraffic(obstacle.reason))
        blockage.key = sim_.nameOf(Ref(wait->at));
    if (obstacle.failure) {
        blockage.key = failureKey(sim_, agent, *obstacle.failure);
        if (const ObjectId object = (obstacle.search() ? obstacle.search()->only : obstacle.failure->subject).object())
            blockage.objects.push_back(object);
        else if (obstacle.search() && meansTaken(obstacle.reason))
            for (const Refused& each : candidatesOf(sim_, agent, *obstacle.search()))
                if (each.reason == obstacle.reason && blockage.objects.size() < mostNamed)
                    blockage.objects.push_back(each.ref.object());
    }
    if (withCauses && (obstacle || entry)) {
        Trail trail = trace({sim_, replays_}, obstacle);
        blockage.title = titleOf(sim_, obstacle);
        blockage.why = obstacle ? clauseOf(sim_, obstacle) : Fact();
        blockage.causes = std::move(trail.causes);
        blockage.through = std::move(trail.through);
    }
    return blockage;
}

Blockage SimEvidence::behindLoop(AgentId agent, const Loop& loop) const {
    return blockageOf(traceLoop({sim_, replays_}, agent, loop));
}

Blockage SimEvidence::behindNeed(AgentId agent, NeedId need) const {
    return blockageOf(traceEmptyNeed({sim_, replays_}, agent, need));
}

Blockage SimEvidence::behindDeath(AgentId agent) const {
    return blockageOf(postMortem(sim_, replays_, agent).trail);
}

bool SimEvidence::connected(Pos a, Pos b) const {
    return sim_.navigator().connected(a, Place::tile(b), Passage::Safe);
}

Death SimEvidence::death(AgentId agent) const {
    return deathOf(sim_, agent);
}

} // namespace reeve
