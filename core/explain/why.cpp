#include "core/explain/why.h"

#include "core/causes/causes.h"
#include "core/explain/sim_evidence.h"
#include "core/problems/loops.h"
#include "core/wording/common.h"

#include <fmt/format.h>

namespace reeve {
namespace {

void addStatus(const RunView& view, AgentId id, Answer& answer) {
    const Rules& rules = view.rules;
    const AgentState agent = view.agentState(id);
    answer.agent = view.nameOf(id);
    answer.status = nameOf(agent.status);
    answer.since = agent.since;
    answer.reason = rules.reasons.nameOf(agent.reason);
    answer.state = rules.states.nameOf(agent.state);
    for (const QueueEntry& entry : view.queue(id))
        answer.queue.push_back({rules.states[entry.state].name,
                                view.nameOf(entry.target),
                                std::string(entry.priority),
                                std::string(entry.category),
                                nameOf(entry.verdict, rules),
                                {},
                                entry.verdict.until});
}

/// A loop takes the headline of an agent that looks busy. For one that is idle or stuck it is a remark.
void addLoop(const RunView& view, const Evidence& evidence, AgentId agent, const Loop& loop, Answer& answer) {
    const Rules& rules = view.rules;
    answer.nearly.insert(answer.nearly.begin(), say::agentsDo({{answer.agent}}, loopFact(view, loop)));
    if (view.agentState(agent).status == Status::Busy)
        std::swap(answer.headline, answer.nearly.front());
    std::vector<Cause> causes = evidence.behindLoop(agent, loop).causes;
    std::erase_if(answer.causes, [&](const Cause& cause) {
        return std::ranges::any_of(causes, [&](const Cause& told) {
            return told.what == cause.what ||
                   (told.kind == Cause::Kind::Failure && cause.kind == told.kind && told.where == cause.where);
        });
    });
    explain::putInOrderOfTime(answer.causes);
    answer.causes.insert(answer.causes.begin(), causes.begin(), causes.end());
    if (loop.kind != Loop::Kind::Livelock)
        return;
    for (const NodeId node : loop.cycle) {
        answer.cycle.push_back(rules[node].name);
        answer.cycleState = rules.states[rules[node].owner].name;
    }
}

/// Lists an urgent need that has to wait, which the status of a busy agent does not show.
void addNeglect(const RunView& view, const Evidence& evidence, AgentId agent, StateId state, Answer& answer) {
    const Question question{.state = view.rules.states[state].name, .causes = false, .fixes = false};
    Answer whyNot;
    addStatus(view, agent, whyNot);
    evidence.explainAgent(agent, state, question, whyNot, nullptr);
    std::erase_if(answer.also, [&](const Blocker& blocker) { return blocker.state == question.state; });
    for (const QueueEntry& entry : view.queue(agent))
        if (entry.state == state && entry.need)
            answer.also.insert(answer.also.begin(), {"neglect", question.state,
                                                     say::urgent(view.rules.nameOf(entry.need), {whyNot.headline})});
}

} // namespace

std::string unknownId(const RunView& view, const Evidence& evidence, const std::string& id, bool wantsAgent) {
    constexpr std::size_t worthComparing = 5000;
    const std::string_view what = wantsAgent ? "agent" : "object";
    if (view.find(id))
        return fmt::format("{} is {}, not an {}", inQuotes(id), wantsAgent ? "an object" : "an agent", what);
    if (const std::string absent = evidence.whyAbsent(id); !absent.empty())
        return inQuotes(id) + ' ' + absent;
    std::vector<std::string> known;
    for (std::size_t index = 0;
         index < (wantsAgent ? view.agentCount() : view.objectCount()) && known.size() < worthComparing; ++index)
        if (wantsAgent ? view.agentState(AgentId(index)).present : view.objectState(ObjectId(index)).present)
            if (const Thing each = thing(view, wantsAgent ? Ref(AgentId(index)) : Ref(ObjectId(index)));
                each.unnamedType.empty())
                known.push_back(each.id);
    return fmt::format("at tick {}: {}", view.now(), unknownName(what, id, known));
}

Result<Answer> why(const RunView& view, const Evidence& evidence, const Question& question, const Loop* loop,
                   Progress* progress) {
    Answer answer{view.now(), view.clock};
    if (question.agent.empty() && !question.object.empty()) {
        const ObjectId object = view.find(question.object).object();
        if (!object)
            return errorIn({}, unknownId(view, evidence, question.object, false));
        answer.object = view.nameOf(object);
        evidence.explainObject(object, answer);
        return answer;
    }
    const AgentId agent = view.find(question.agent).agent();
    if (!agent)
        return errorIn({}, unknownId(view, evidence, question.agent, true));
    // A game may well have a state that its recording never names.
    const StateId state = view.rules.states.find(question.state);
    if (!state && !question.state.empty() && view.sim())
        return errorIn({}, unknownName("state", question.state, view.rules.states.names()));

    addStatus(view, agent, answer);
    evidence.explainAgent(agent, state, question, answer, progress);
    if (!question.state.empty() || !question.causes)
        return answer;
    const AgentState now = view.agentState(agent);
    if (loop)
        addLoop(view, evidence, agent, *loop, answer);
    else if (const StateId neglected = view.plan(agent).neglected;
             neglected && neglected != now.state && now.status == Status::Busy)
        addNeglect(view, evidence, agent, neglected, answer);
    return answer;
}

Result<Answer> why(const Simulation& run, const Question& question, Progress* progress) {
    const SimEvidence evidence(run);
    evidence.replays().cancelWith(progress);
    return why(run.sim(), evidence, question, nullptr, progress);
}

} // namespace reeve
