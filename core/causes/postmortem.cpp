#include "core/causes/postmortem.h"

#include "core/causes/causes.h"
#include "core/causes/journal.h"
#include "core/causes/search_causes.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"
#include "core/sim/simulation.h"

namespace reeve::explain {
namespace {

std::vector<NeedId> fatalNeeds(const SimView& sim, AgentId agent) {
    std::vector<NeedId> needs;
    for (const NeedId need : sim.typeOf(agent).needs)
        if (sim.rules.needs[need].harm > 0 && sim.world().levelOf(agent, need, sim.rules) == 0)
            needs.push_back(need);
    std::ranges::sort(needs, {}, [&](NeedId need) { return std::pair(-sim.rules.needs[need].harm, need); });
    return needs;
}

/// "thirst", or the rules' own word: "starvation".
std::string deathBy(const Rules& rules, NeedId need) {
    const std::string& name = rules.needs[need].name;
    const std::string& own = rules.written["needs"][name]["at_zero"]["death"].text();
    return own.empty() ? name : own;
}

/// The blow or order that took the last of its health.
std::optional<Stamp> finalBlow(const SimView& sim, AgentId agent) {
    const Stamp hurt = sim.body(agent).hurt;
    return hurt.tick + 1 >= sim.mind(agent).since && hurt.by != Stamp::By::Setup ? std::optional(hurt) : std::nullopt;
}

/// Remembers how the agent failed.
class FailureLog : public Listener {
public:
    explicit FailureLog(AgentId agent) : agent_(agent) {}

    /// The last failure of each state, which a later spell off shift would hide.
    std::map<StateId, Failure> failures;

    EventKinds wanted() const override { return eventKinds(EventKind::Failed, EventKind::End); }
    void on(const Event& event, const RunView& view) override {
        if (event.agent != agent_)
            return;
        const Mind& mind = view.sim()->mind(agent_);
        if (event.kind == EventKind::Failed)
            failures[mind.runningEntry()->state] = mind.failures.back();
        else if (event.ending == Ending::Success)
            failures.erase(event.state);
    }

private:
    AgentId agent_;
};

/// Why the need went unmet, as a clause. Its causes are added.
Fact unmetNeed(const SimView& sim, AgentId agent, NeedId id, const FailureLog& log, Answer& answer) {
    const NeedDef& need = sim.rules.needs[id];
    const Mind& mind = sim.mind(agent);
    const Gauge& gauge = *sim.world().gaugeOf(agent, id, sim.rules);
    const Tick empty = std::min(gauge.level == 0 ? gauge.since : gauge.reaches(0), sim.now());
    Cause ranOut = causeAt(sim, {empty, agent.index, Stamp::By::Agent}, Cause::Kind::Threshold, agent,
                           say::reachedZero(thing(sim, agent), need.name));
    ranOut.need = need.name;
    answer.causes.push_back(ranOut);
    const auto addBehind = [&](Cause cause) {
        ++cause.depth;
        answer.causes.push_back(std::move(cause));
    };
    if (const Change* set = lastChange(sim.world(), Change::What::Need, agent,
                                       [&](const Change& change) { return change.detail == id.index; });
        set && set->stamp.tick == gauge.since && set->after < set->before)
        addBehind(causeAt(sim, set->stamp, Cause::Kind::Threshold, agent, changeFact(sim, *set)));

    const Entry* entry = need.queues ? entryOf(mind, need.queues) : nullptr;
    if (!entry)
        return say::nothingRestores(need.name);
    const Fact work = task(sim, entry->state);
    Obstacle obstacle = obstacleOf(sim, agent, *entry);
    if (const auto failure = log.failures.find(entry->state); !obstacle.failure && failure != log.failures.end())
        if (failure->second.search && ask(sim, agent, *failure->second.search))
            obstacle = failingWith(obstacle, failure->second);
    std::ranges::for_each(trace(sim, obstacle).causes, addBehind);
    std::ranges::copy(nearMisses(sim, obstacle), std::back_inserter(answer.nearly));

    const Tick waited = sim.now() + 1 - entry->queued.tick;
    const Entry* running = mind.runningEntry();
    if (obstacle)
        return say::queuedBut(work, waited, clauseOf(sim, obstacle));
    if (!running || running == entry)
        return say::beganTooLate(work);
    return say::waitedBehind(work, waited, task(sim, running->state, running->target),
                             !canPause(sim.rules, running->state)             ? say::hasNoPause()
                             : running->rank.priority >= entry->rank.priority ? say::asHighPriority()
                                                                              : say::reachedNoPause());
}

} // namespace

Death deathOf(const SimView& sim, AgentId agent) {
    // The colony loses no work when a threat to it dies.
    Death death{.losesWork = !sim.typeOf(agent).danger};
    if (const std::optional<Stamp> blow = finalBlow(sim, agent)) {
        const bool byAgent = blow->by == Stamp::By::Agent;
        if (byAgent && blow->index != agent.index && blow->index < sim.agentCount())
            death.killer = AgentId(blow->index);
        death.key = death.killer ? "killed" : byAgent ? "own_doing" : "order";
        death.manner = death.killer ? say::atTheHandsOf({thing(sim, death.killer)})
                       : byAgent    ? say::ownDoing()
                                    : say::byAnOrder();
        return death;
    }
    RuleNames causes;
    if (sim.mind(agent).endangered)
        causes.emplace_back(sim.world()[sim.body(agent).at].airless ? "lack_of_air" : "wounds");
    for (const NeedId need : fatalNeeds(sim, agent))
        causes.emplace_back(deathBy(sim.rules, need));
    for (const RuleName& cause : causes)
        death.key += (death.key.empty() ? "" : "_and_") + cause.name;
    death.manner = causes.empty() ? say::neverHadHealth() : say::diedOf(causes);
    return death;
}

void addPostMortem(const Simulation& run, AgentId agent, Answer& answer, Progress* progress) {
    const SimView& after = run.sim();
    const Tick died = after.mind(agent).since;
    answer.hasCauses = true;
    if (const std::optional<Stamp> blow = finalBlow(after, agent); blow || died == 0) {
        const bool struck = blow && blow->by == Stamp::By::Agent && blow->index < after.agentCount();
        const AgentId subject = struck ? AgentId(blow->index) : agent;
        answer.causes.push_back(causeAt(after, blow.value_or(Stamp()), Cause::Kind::Threat, subject,
                                        (struck ? say::lastBlow : say::healthZeroed)(thing(after, subject))));
        return;
    }

    FailureLog log(agent);
    Simulation before(run.sharedScenario(), {&log});
    for (const Order& order : run.givenOrders())
        static_cast<void>(before.give(order));
    while (before.now() < died - 1) {
        if (progress && progress->cancelled())
            return;
        before.runTo(std::min(died - 1, before.now() + ticksPerHour));
    }
    const SimView& sim = before.sim();
    if (agent.index >= sim.agentCount())
        return;
    Facts clauses;
    if (const Pos at = sim.body(agent).at; sim.world()[at].dangerous()) {
        const Obstacle obstacle = obstacleOf(sim, agent);
        answer.causes = obstacle.failure ? trapCauses(sim, agent) : dangerCauses(sim, at, {});
        clauses.push_back(obstacle.failure             ? say::inThePast(clauseOf(sim, obstacle))
                          : sim.typeOf(agent).fearless ? say::doesNotFlee(sim.typeOf(agent).name)
                                                       : say::safetyTooFar());
    }
    for (const NeedId need : fatalNeeds(after, agent))
        clauses.push_back(unmetNeed(sim, agent, need, log, answer));
    answer.headline = say::diedAt(thing(after, agent), deathOf(after, agent).manner, died, clauses);
}

} // namespace reeve::explain
