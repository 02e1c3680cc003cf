#include "core/explain/sim_evidence.h"

#include "core/causes/causes.h"
#include "core/causes/journal.h"
#include "core/causes/postmortem.h"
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

void addDetails(const SimView& sim, const Obstacle& obstacle, Answer& answer) {
    const Rules& rules = sim.rules;
    answer.hasCauses = true;
    // What keeps a low need from being restored is among the causes.
    const NeedId low = lowNeedOf(rules, obstacle.reason);
    for (const Obstacle& next : obstaclesBehind(sim, obstacle))
        if (!low || !next.state || next.state != rules.needs[low].queues)
            answer.also.push_back({rules.reasons[next.reason].name, rules.states.nameOf(next.state),
                                   alsoSentence(sim, obstacle, next, answer.also.empty())});
    answer.nearly = nearMisses(sim, obstacle);
    if (obstacle || obstacle.state) {
        Trail trail = trace(sim, obstacle);
        answer.causes = std::move(trail.causes);
        std::ranges::move(trail.remarks, std::back_inserter(answer.nearly));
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
    const std::optional<BrainAccount> account = accountFor(sim, run.state().brain.get(), agent);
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

} // namespace

void SimEvidence::explainAgent(AgentId agent, StateId state, const Question& question, Answer& answer,
                               Progress* progress) const {
    const Mind& mind = sim_.mind(agent);
    for (std::size_t i = 0; i < mind.queue.size(); ++i)
        answer.queue[i].why = verdictClause(sim_, agent, mind.queue[i]);
    if (sim_.body(agent).dead) {
        answer.headline = say::diedAt(thing(sim_, agent), death(agent).manner, answer.since, {});
        answer.verdict = state ? "not_queued" : "";
        if (question.causes)
            addPostMortem(run_, agent, answer, progress);
        answer.hasFixes = question.fixes;
        answer.noFix = question.fixes ? say::tooLate(answer.since) : Fact();
        return;
    }

    Obstacle obstacle = obstacleOf(sim_, agent);
    if (state)
        obstacle = whyNot(sim_, agent, state, sim_.find(question.target), answer);
    else
        answer.headline = statusSentence(sim_, agent);
    // An agent that has only just been given something to do has nothing in its way.
    if (obstacle.reason == reason::noOrders && !obstacle.state && nextEntry(sim_, agent))
        obstacle = {.agent = agent};
    answer.until = obstacle.until;
    answer.blocked = static_cast<bool>(obstacle);
    if (question.causes)
        addDetails(sim_, obstacle, answer);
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
    if (obstacle.failure) {
        blockage.key = failureKey(sim_, agent, *obstacle.failure);
        blockage.object = (obstacle.search() ? obstacle.search()->only : obstacle.failure->subject).object();
    }
    if (withCauses && obstacle) {
        blockage.why = clauseOf(sim_, obstacle);
        blockage.causes = trace(sim_, obstacle).causes;
    }
    return blockage;
}

bool SimEvidence::connected(Pos a, Pos b) const {
    return sim_.navigator().connected(a, Place::tile(b), Passage::Safe);
}

Death SimEvidence::death(AgentId agent) const {
    return deathOf(sim_, agent);
}

} // namespace reeve
