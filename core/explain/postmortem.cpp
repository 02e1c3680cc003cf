#include "core/explain/postmortem.h"

#include "core/explain/causes.h"
#include "core/explain/deeds.h"
#include "core/explain/search_causes.h"
#include "core/explain/sentences.h"
#include "core/explain/words.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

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

std::string deathOf(const Rules& rules, NeedId need) {
    const std::string& name = rules.needs[need].name;
    const std::string& own = rules.written["needs"][name]["at_zero"]["death"].text();
    return own.empty() ? spoken(name) : own;
}

/// The blow or order that took the last of its health.
std::optional<Stamp> finalBlow(const SimView& sim, AgentId agent) {
    const Stamp hurt = sim.body(agent).hurt;
    return hurt.tick + 1 >= sim.mind(agent).since && hurt.by != Stamp::By::Setup ? std::optional(hurt) : std::nullopt;
}

/// Remembers how the agent failed.
class Witness : public Listener {
public:
    explicit Witness(AgentId agent) : agent_(agent) {}

    /// The last failure of each state, which a later spell off shift would hide.
    std::map<StateId, Failure> failures;

    EventKinds wanted() const override { return eventKinds(EventKind::Failed, EventKind::End); }
    void on(const Event& event, const SimView& sim) override {
        if (event.agent != agent_)
            return;
        const Mind& mind = sim.mind(agent_);
        if (event.kind == EventKind::Failed)
            failures[mind.runningEntry()->state] = mind.failures.back();
        else if (event.ending == Ending::Success)
            failures.erase(event.state);
    }

private:
    AgentId agent_;
};

/// Why the need went unmet, as a clause. Its causes are added.
std::string unmetNeed(const SimView& sim, AgentId agent, NeedId id, const Witness& witness, Answer& answer) {
    const NeedDef& need = sim.rules.needs[id];
    const Mind& mind = sim.mind(agent);
    const Gauge& gauge = *sim.world().gaugeOf(agent, id, sim.rules);
    const Tick empty = std::min(gauge.level == 0 ? gauge.since : gauge.reaches(0), sim.now());
    Cause ranOut = causeAt(sim, {empty, agent.index, Stamp::By::Agent}, "threshold", agent,
                           fmt::format("{}'s {} reached 0", called(sim, agent), spoken(need.name)));
    ranOut.need = need.name;
    answer.causes.push_back(ranOut);
    const auto addBehind = [&](Cause cause) {
        ++cause.depth;
        answer.causes.push_back(std::move(cause));
    };
    if (const Change* set = lastChange(sim.world(), Change::What::Need, agent,
                                       [&](const Change& change) { return change.detail == id.index; });
        set && set->stamp.tick == gauge.since && set->after < set->before)
        addBehind(causeAt(sim, set->stamp, {}, agent, deedText(sim, *set)));

    const Entry* entry = need.queues ? entryOf(mind, need.queues) : nullptr;
    if (!entry)
        return fmt::format("nothing in the rules restores {}", spoken(need.name));
    const std::string task = taskText(sim, entry->state);
    Obstacle obstacle = obstacleOf(sim, agent, *entry);
    if (const auto failure = witness.failures.find(entry->state);
        !obstacle.failure && failure != witness.failures.end())
        if (failure->second.search && ask(sim, agent, *failure->second.search))
            obstacle = failingWith(obstacle, failure->second);
    std::ranges::for_each(trace(sim, obstacle).causes, addBehind);
    std::ranges::copy(nearMisses(sim, obstacle), std::back_inserter(answer.nearly));

    const std::string waited = formatDuration(sim.now() + 1 - entry->queued.tick);
    const Entry* running = mind.runningEntry();
    if (obstacle)
        return fmt::format("{} had been queued for {}, but {}", task, waited, inThePast(clauseOf(sim, obstacle)));
    if (!running || running == entry)
        return task + " began too late";
    return fmt::format("{} had waited {} behind {}, which {}", task, waited,
                       taskText(sim, running->state, running->target),
                       !canPause(sim.rules, running->state)             ? "has no pause point"
                       : running->rank.priority >= entry->rank.priority ? "has as high a priority"
                                                                        : "did not get to a pause point");
}

/// A time goes without its day only on the day of the question, which may be later than that of the death.
void redate(Cause& cause, const SimView& worded, const SimView& asked) {
    const std::string was = fmt::format("At {} ", timeText(worded, cause.tick));
    if (const std::size_t at = cause.text.rfind(was); at != std::string::npos)
        cause.text.replace(at, was.size(), fmt::format("At {} ", timeText(asked, cause.tick)));
}

} // namespace

std::string mannerOfDeath(const SimView& sim, AgentId agent) {
    if (const std::optional<Stamp> blow = finalBlow(sim, agent))
        return blow->by == Stamp::By::Agent && blow->index != agent.index && blow->index < sim.agentCount()
                   ? "at the hands of " + called(sim, AgentId(blow->index))
               : blow->by == Stamp::By::Agent ? "of its own doing"
                                              : "by an order";
    std::vector<std::string> names;
    for (const NeedId need : fatalNeeds(sim, agent))
        names.push_back(deathOf(sim.rules, need));
    if (sim.mind(agent).endangered)
        names.insert(names.begin(), sim.world()[sim.body(agent).at].airless ? "lack of air" : "wounds");
    return names.empty() ? "with no health from the start" : "of " + listed(names);
}

void addPostMortem(const Simulation& run, AgentId agent, Answer& answer, Progress* progress) {
    const SimView& after = run.sim();
    const Tick died = after.mind(agent).since;
    answer.hasCauses = true;
    if (const std::optional<Stamp> blow = finalBlow(after, agent); blow || died == 0) {
        const bool struck = blow && blow->by == Stamp::By::Agent && blow->index < after.agentCount();
        answer.causes.push_back(causeAt(after, blow.value_or(Stamp()), "threat", struck ? AgentId(blow->index) : agent,
                                        struck ? called(after, AgentId(blow->index)) + " struck the last blow"
                                               : fmt::format("{}'s health was set to 0", called(after, agent))));
        return;
    }

    Witness witness(agent);
    Simulation before(run.sharedScenario(), {&witness});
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
    std::vector<std::string> clauses;
    if (const Pos at = sim.body(agent).at; sim.world()[at].dangerous()) {
        const Obstacle obstacle = obstacleOf(sim, agent);
        answer.causes = obstacle.failure ? trapCauses(sim, agent) : dangerCauses(sim, at, "");
        clauses.push_back(obstacle.failure ? inThePast(clauseOf(sim, obstacle))
                          : sim.typeOf(agent).fearless
                              ? fmt::format("{} does not flee", withArticle(spoken(sim.typeOf(agent).name)))
                              : "safety was too far");
    }
    for (const NeedId need : fatalNeeds(after, agent))
        clauses.push_back(unmetNeed(sim, agent, need, witness, answer));
    for (Cause& cause : answer.causes)
        redate(cause, sim, after);
    if (!clauses.empty())
        answer.text.insert(answer.text.size() - 1, fmt::format(": {}", fmt::join(clauses, "; ")));
}

} // namespace reeve::explain
