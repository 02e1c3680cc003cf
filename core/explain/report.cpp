#include "core/explain/report.h"

#include "core/explain/causes.h"
#include "core/explain/deadlocks.h"
#include "core/explain/output_tally.h"
#include "core/explain/postmortem.h"
#include "core/explain/sentences.h"
#include "core/explain/time_sheet.h"
#include "core/explain/wait_watch.h"
#include "core/explain/words.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve {

using namespace explain;

class Reporter::Books {
public:
    explicit Books(const Rules& rules) : habits_(rules), waits_(rules), patience_(rules) {}

    EventKinds wanted() const {
        using K = EventKind;
        return habits_.wanted() | eventKinds(K::Start, K::Failed, K::Stuck, K::Busy, K::Queued, K::Dequeued, K::Allowed,
                                             K::Accident, K::Death, K::Output, K::Change);
    }

    void on(const Event& event, const SimView& sim) {
        using K = EventKind;
        habits_.on(event, sim);
        if (event.kind == K::Enter)
            return;
        if (event.kind == K::Stock)
            return;
        if (event.kind == K::Output)
            return output_.count(event);
        if (event.kind == K::Failed) {
            if ((event.reason == reason::occupied || event.reason == reason::reserved) &&
                event.tick >= nextDeadlockCheck_)
                findDeadlocks(sim);
            return;
        }
        const AgentId agent = event.kind == K::Change ? event.subject.agent() : event.agent;
        if (!agent)
            return;
        if (event.kind != K::Progress)
            time_.review(sim, agent);
        waits_.on(event, sim, agent, cases_);
        if (event.kind == K::Accident)
            accident(sim, agent, event.need);
        else if (event.kind == K::Death)
            death(sim, agent);
    }

    /// Closes all accounts, so it is called on a copy.
    Report close(const SimView& sim) {
        findDeadlocks(sim);
        for (std::size_t index = 0; index < sim.agentCount(); ++index) {
            const AgentId agent(index);
            time_.review(sim, agent);
            waits_.close(sim, agent, cases_);
            for (const Habit& habit : habits_.of(agent))
                addHabit(sim, agent, habit);
        }
        for (const auto& [index, tick] : deaths_)
            cases_[index].problem.lost += sim.now() - tick;
        Report report{.ticks = sim.now(), .problems = cases_.problems(sim)};
        time_.writeTo(report, sim);
        output_.writeTo(report, sim);
        return report;
    }

private:
    void death(const SimView& sim, AgentId agent) {
        const std::string manner = mannerOfDeath(sim, agent);
        // The colony loses no work when a threat to it dies.
        const bool isThreat = sim.typeOf(agent).danger.has_value();
        const std::size_t index = cases_.open(sim, fmt::format("death {} {}", isThreat, manner),
                                              {.kind = "death", .text = "died " + manner + '.'}, agent, sim.now());
        if (!isThreat)
            deaths_.emplace_back(index, sim.now());
    }

    void accident(const SimView& sim, AgentId agent, NeedId id) {
        const NeedDef& need = sim.rules.needs[id];
        const Entry* entry = need.queues ? entryOf(sim.mind(agent), need.queues) : nullptr;
        const Obstacle obstacle = entry ? obstacleOf(sim, agent, *entry) : Obstacle();
        const std::string key = fmt::format("accident {} {}", id.index, obstacle.reason.index);
        Problem problem{.kind = "accident"};
        if (!cases_.has(key)) {
            problem.text = fmt::format("had an accident when {} ran out", spoken(need.name));
            const Entry* running = sim.mind(agent).runningEntry();
            if (entry)
                problem.text += obstacle ? ": " + inThePast(clauseOf(sim, obstacle))
                                : !running || entry == running
                                    ? fmt::format(": {} began too late", taskText(sim, entry->state))
                                    : fmt::format(": {} was waiting behind {}", taskText(sim, entry->state),
                                                  taskText(sim, running->state));
            problem.text += '.';
            problem.causes = obstacle ? trace(sim, obstacle).causes : std::vector<Cause>();
        }
        cases_.open(sim, key, std::move(problem), agent, sim.now());
    }

    void findDeadlocks(const SimView& sim) {
        nextDeadlockCheck_ = sim.now() + std::max(1, patience_.problemAfter / 4);
        const Tick began = std::max(0, sim.now() - patience_.problemAfter);
        for (const std::vector<Waiting>& ring : deadlocksIn(sim, patience_.problemAfter)) {
            std::string key = "deadlock";
            std::vector<std::string> links;
            for (const Waiting& each : ring) {
                key += fmt::format(" {}", each.agent.index);
                links.push_back(fmt::format("{} wanted {}, which {} had", called(sim, each.agent),
                                            called(sim, each.wanted), called(sim, each.holder)));
            }
            const Problem problem{.kind = "deadlock",
                                  .text = fmt::format("waited for each other: {}.", fmt::join(links, "; "))};
            for (const Waiting& each : ring) {
                Casebook::Case& found = cases_[cases_.open(sim, key, problem, each.agent, began)];
                found.objects.insert(each.wanted);
                Tick& counted = deadlockedUntil_.try_emplace(each.agent, began).first->second;
                found.problem.lost += sim.now() - std::max(began, std::exchange(counted, sim.now()));
            }
        }
    }

    void addHabit(const SimView& sim, AgentId agent, const Habit& habit) {
        const bool isLivelock = habit.kind == Habit::Kind::Livelock;
        if (deadlockedUntil_.contains(agent) &&
            (habit.failure == reason::occupied || habit.failure == reason::reserved))
            return;
        Problem problem{.kind = isLivelock ? "livelock" : "thrashing",
                        .text = habitText(sim, habit, true),
                        .state = sim.rules.states[habit.state].name,
                        .seenAt = habit.noticed};
        for (const NodeId node : habit.cycle)
            problem.nodes.push_back(sim.rules[node].name);
        Casebook::Case& found =
            cases_[cases_.open(sim, fmt::format("{} {}", problem.kind, habit.state.index), problem, agent, habit.from)];
        found.problem.lost += std::min(habit.until, sim.now()) - habit.from;
        if (habit.target.object())
            found.objects.insert(habit.target.object());
    }

    HabitWatch habits_;
    WaitWatch waits_;
    TimeSheet time_;
    OutputTally output_;
    Casebook cases_;
    Patience patience_;
    std::vector<std::pair<std::size_t, Tick>> deaths_;
    std::map<AgentId, Tick> deadlockedUntil_;
    Tick nextDeadlockCheck_ = 0;
};

Reporter::Reporter(const Rules& rules) : books_(std::make_unique<Books>(rules)) {}

Reporter::~Reporter() = default;

EventKinds Reporter::wanted() const {
    return books_->wanted();
}

void Reporter::on(const Event& event, const SimView& sim) {
    books_->on(event, sim);
}

Report Reporter::report(const SimView& sim) const {
    return Books(*books_).close(sim);
}

Report reportOn(const std::shared_ptr<const Scenario>& scenario, const std::vector<Order>& given, Tick ticks,
                Progress& progress) {
    constexpr Tick stride = 100;
    ticks = std::min(ticks, limits::ticks);
    Reporter reporter(scenario->rules);
    Simulation run(scenario, {&reporter});
    for (const Order& order : given)
        static_cast<void>(run.give(order));
    while (run.now() < ticks && !progress.cancelled()) {
        run.runTo(run.now() + std::min(stride, ticks - run.now()));
        progress.report(static_cast<double>(run.now()) / ticks);
    }
    return reporter.report(run.sim());
}

} // namespace reeve
