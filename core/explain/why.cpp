#include "core/explain/why.h"

#include "core/explain/causes.h"
#include "core/explain/fixes.h"
#include "core/explain/goals.h"
#include "core/explain/postmortem.h"
#include "core/explain/sentences.h"
#include "core/explain/usage.h"
#include "core/explain/words.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using namespace explain;

constexpr std::size_t mostCandidates = 200;

tl::unexpected<Diagnostics> unknownId(const SimView& sim, const std::string& id, bool wantsAgent) {
    const std::string_view what = wantsAgent ? "agent" : "object";
    if (sim.find(id))
        return errorIn({},
                       fmt::format("{} is {}, not an {}", inQuotes(id), wantsAgent ? "an object" : "an agent", what));
    const World& world = sim.world();
    for (std::size_t index = world.journal.size(); index-- > 0;)
        if (const Change& change = world.journal[index];
            change.what == Change::What::Removed && sim.nameOf(change.subject) == id)
            return errorIn({}, fmt::format("{} was removed at {} (tick {})", inQuotes(id),
                                           timeText(sim, change.stamp.tick), change.stamp.tick));
    std::vector<std::string> known;
    for (std::size_t index = 0; index < (wantsAgent ? sim.agentCount() : world.objects.size()); ++index)
        if (wantsAgent ? !world.bodies[index].removed
                       : !world.objects[index].removed && !world.objects[index].fromGlyph)
            known.push_back(sim.nameOf(wantsAgent ? Ref(AgentId(index)) : Ref(ObjectId(index))));
    return errorIn({}, fmt::format("at tick {}: {}", sim.now(), unknownName(what, id, known)));
}

Answer statusOf(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Rules& rules = sim.rules;
    Answer answer{
        .tick = sim.now(), .agent = sim.nameOf(agent), .status = std::string(nameOf(mind.status)), .since = mind.since};
    if (mind.status != Status::Busy && mind.reason)
        answer.reason = rules.reasons[mind.reason].name;
    if (const StateId state = currentState(sim, agent))
        answer.state = rules.states[state].name;
    for (const Entry& entry : mind.queue) {
        const Verdict verdict = verdictOf(sim, agent, entry);
        answer.queue.push_back({rules.states[entry.state].name, entry.target ? sim.nameOf(entry.target) : "",
                                nameOf(entry.rank.priority), rules.categories[entry.rank.category].name,
                                nameOf(verdict, rules), verdictText(sim, agent, entry), verdict.until});
    }
    return answer;
}

/// Words the answer to "why not this state?", and gives what stands in its way.
Obstacle whyNot(const SimView& sim, AgentId agent, StateId state, Ref target, Answer& answer) {
    const Entry* entry = entryOf(sim.mind(agent), state, target);
    const std::string head =
        fmt::format("{} is not doing {}: ", answer.agent, taskText(sim, state, entry ? entry->target : target));
    if (!entry) {
        answer.verdict = "not_queued";
        answer.text = head + notQueuedText(sim, agent, state) + '.';
        return {.agent = agent, .state = state, .target = target};
    }
    const Verdict verdict = verdictOf(sim, agent, *entry);
    answer.verdict = nameOf(verdict, sim.rules);
    answer.text = verdict.kind == Verdict::Kind::Running ? statusSentence(sim, agent)
                                                         : head + verdictText(sim, agent, *entry) + '.';
    return obstacleOf(sim, agent, *entry);
}

void addDetails(const SimView& sim, const Obstacle& obstacle, Answer& answer) {
    const Rules& rules = sim.rules;
    answer.hasCauses = true;
    // What keeps a low need from being restored is among the causes.
    const NeedId low = lowNeedOf(rules, obstacle.reason);
    for (const Obstacle& next : obstaclesBehind(sim, obstacle))
        if (!low || !next.state || next.state != rules.needs[low].queues)
            answer.also.push_back({rules.reasons[next.reason].name, next.state ? rules.states[next.state].name : "",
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
                answer.candidates.push_back({sim.nameOf(each.ref), sim.world().areaOf(each.ref),
                                             each.reason ? rules.reasons[each.reason].name : ""});
}

} // namespace

Result<Answer> why(const Simulation& run, const Question& question, Progress* progress) {
    const SimView& sim = run.sim();
    if (question.agent.empty() && !question.object.empty()) {
        const ObjectId object = sim.find(question.object).object();
        return object ? Result<Answer>(usageOf(sim, object)) : unknownId(sim, question.object, false);
    }
    const AgentId agent = sim.find(question.agent).agent();
    if (!agent)
        return unknownId(sim, question.agent, true);
    const StateId state = sim.rules.states.find(question.state);
    if (!state && !question.state.empty())
        return errorIn({}, unknownName("state", question.state, sim.rules.states.names()));

    Answer answer = statusOf(sim, agent);
    if (sim.body(agent).dead) {
        answer.text =
            fmt::format("{} died {} at {}.", answer.agent, mannerOfDeath(sim, agent), timeText(sim, answer.since));
        answer.verdict = state ? "not_queued" : "";
        if (question.causes)
            addPostMortem(run, agent, answer, progress);
        answer.hasFixes = question.fixes;
        answer.noFix = question.fixes
                           ? fmt::format("It is too late for a fix. Ask again before {}.", timeText(sim, answer.since))
                           : "";
        return answer;
    }
    Obstacle obstacle = obstacleOf(sim, agent);
    if (state)
        obstacle = whyNot(sim, agent, state, sim.find(question.target), answer);
    else
        answer.text = statusSentence(sim, agent);
    // An agent that has only just been given something to do has nothing in its way.
    if (obstacle.reason == reason::noOrders && !obstacle.state && nextEntry(sim, agent))
        obstacle = {.agent = agent};
    answer.until = obstacle.until;
    if (question.causes)
        addDetails(sim, obstacle, answer);
    if (!state)
        addBrainAccount(run, agent, answer);
    // For a job that the agent does not have, the fix is to give it one.
    if (answer.verdict == "not_queued" &&
        std::ranges::any_of(sim.rules.types, [&](const TypeDef& type) { return type.job && type.job->state == state; }))
        obstacle.reason = reason::noOrders;
    if (question.fixes)
        addFixes(run, obstacle, answer, progress);
    return answer;
}

} // namespace reeve
