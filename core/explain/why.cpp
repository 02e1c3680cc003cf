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

tl::unexpected<Diagnostics> unknownId(const Stage& stage, const std::string& id, bool wantsAgent) {
    const std::string_view what = wantsAgent ? "agent" : "object";
    if (stage.find(id))
        return errorIn({},
                       fmt::format("{} is {}, not an {}", inQuotes(id), wantsAgent ? "an object" : "an agent", what));
    const World& world = stage.world();
    for (std::size_t index = world.journal.size(); index-- > 0;)
        if (const Change& change = world.journal[index];
            change.what == Change::What::Removed && stage.nameOf(change.subject) == id)
            return errorIn({}, fmt::format("{} was removed at {} (tick {})", inQuotes(id),
                                           timeText(stage, change.stamp.tick), change.stamp.tick));
    std::vector<std::string> known;
    for (std::size_t index = 0; index < (wantsAgent ? stage.agentCount() : world.objects.size()); ++index)
        if (wantsAgent ? !world.bodies[index].removed
                       : !world.objects[index].removed && !world.objects[index].fromGlyph)
            known.push_back(stage.nameOf(wantsAgent ? Ref(AgentId(index)) : Ref(ObjectId(index))));
    return errorIn({}, fmt::format("at tick {}: {}", stage.now(), unknownName(what, id, known)));
}

Answer statusOf(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    const Rules& rules = stage.rules;
    Answer answer{.tick = stage.now(),
                  .agent = stage.nameOf(agent),
                  .status = std::string(nameOf(mind.status)),
                  .since = mind.since};
    if (mind.status != Status::Busy && mind.reason)
        answer.reason = rules.reasons[mind.reason].name;
    if (const StateId state = currentState(stage, agent))
        answer.state = rules.states[state].name;
    for (const Entry& entry : mind.queue) {
        const Verdict verdict = verdictOf(stage, agent, entry);
        answer.queue.push_back({rules.states[entry.state].name, entry.target ? stage.nameOf(entry.target) : "",
                                nameOf(entry.rank.priority), rules.categories[entry.rank.category].name,
                                nameOf(verdict, rules), verdictText(stage, agent, entry), verdict.until});
    }
    return answer;
}

/// Words the answer to "why not this state?", and gives what stands in its way.
Obstacle whyNot(const Stage& stage, AgentId agent, StateId state, Ref target, Answer& answer) {
    const Entry* entry = entryOf(stage.mind(agent), state, target);
    const std::string head =
        fmt::format("{} is not doing {}: ", answer.agent, taskText(stage, state, entry ? entry->target : target));
    if (!entry) {
        answer.verdict = "not_queued";
        answer.text = head + notQueuedText(stage, agent, state) + '.';
        return {.agent = agent, .state = state, .target = target};
    }
    const Verdict verdict = verdictOf(stage, agent, *entry);
    answer.verdict = nameOf(verdict, stage.rules);
    answer.text = verdict.kind == Verdict::Kind::Running ? statusSentence(stage, agent)
                                                         : head + verdictText(stage, agent, *entry) + '.';
    return obstacleOf(stage, agent, *entry);
}

void addDetails(const Stage& stage, const Obstacle& obstacle, Answer& answer) {
    const Rules& rules = stage.rules;
    answer.hasCauses = true;
    // What keeps a low need from being restored is among the causes.
    const NeedId low = lowNeedOf(rules, obstacle.reason);
    for (const Obstacle& next : obstaclesBehind(stage, obstacle))
        if (!low || !next.state || next.state != rules.needs[low].queues)
            answer.also.push_back({rules.reasons[next.reason].name, next.state ? rules.states[next.state].name : "",
                                   alsoSentence(stage, obstacle, next, answer.also.empty())});
    answer.nearly = nearMisses(stage, obstacle);
    if (obstacle || obstacle.state) {
        Trail trail = trace(stage, obstacle);
        answer.causes = std::move(trail.causes);
        std::ranges::move(trail.remarks, std::back_inserter(answer.nearly));
    }
    if (const Search* search = obstacle.search())
        for (const Refused& each : candidatesOf(stage, obstacle.agent, *search))
            if (answer.candidates.size() < mostCandidates)
                answer.candidates.push_back({stage.nameOf(each.ref), stage.world().areaOf(each.ref),
                                             each.reason ? rules.reasons[each.reason].name : ""});
}

} // namespace

Result<Answer> why(const Simulation& run, const Question& question, Progress* progress) {
    const Stage& stage = run.stage();
    if (question.agent.empty() && !question.object.empty()) {
        const ObjectId object = stage.find(question.object).object();
        return object ? Result<Answer>(usageOf(stage, object)) : unknownId(stage, question.object, false);
    }
    const AgentId agent = stage.find(question.agent).agent();
    if (!agent)
        return unknownId(stage, question.agent, true);
    const StateId state = stage.rules.states.find(question.state);
    if (!state && !question.state.empty())
        return errorIn({}, unknownName("state", question.state, stage.rules.states.names()));

    Answer answer = statusOf(stage, agent);
    if (stage.body(agent).dead) {
        answer.text =
            fmt::format("{} died {} at {}.", answer.agent, mannerOfDeath(stage, agent), timeText(stage, answer.since));
        answer.verdict = state ? "not_queued" : "";
        if (question.causes)
            addPostMortem(run, agent, answer, progress);
        answer.hasFixes = question.fixes;
        answer.noFix = question.fixes ? fmt::format("It is too late for a fix. Ask again before {}.",
                                                    timeText(stage, answer.since))
                                      : "";
        return answer;
    }
    Obstacle obstacle = obstacleOf(stage, agent);
    if (state)
        obstacle = whyNot(stage, agent, state, stage.find(question.target), answer);
    else
        answer.text = statusSentence(stage, agent);
    // An agent that has only just been given something to do has nothing in its way.
    if (obstacle.reason == reason::noOrders && !obstacle.state && nextEntry(stage, agent))
        obstacle = {.agent = agent};
    answer.until = obstacle.until;
    if (question.causes)
        addDetails(stage, obstacle, answer);
    if (!state)
        addBrainAccount(run, agent, answer);
    // For a job that the agent does not have, the fix is to give it one.
    if (answer.verdict == "not_queued" && std::ranges::any_of(stage.rules.types, [&](const TypeDef& type) {
            return type.job && type.job->state == state;
        }))
        obstacle.reason = reason::noOrders;
    if (question.fixes)
        addFixes(run, obstacle, answer, progress);
    return answer;
}

} // namespace reeve
