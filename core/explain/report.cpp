#include "core/explain/report.h"

#include "core/explain/causes.h"
#include "core/explain/deadlocks.h"
#include "core/explain/habits.h"
#include "core/explain/postmortem.h"
#include "core/explain/sentences.h"
#include "core/explain/words.h"
#include "core/replay/output.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using namespace explain;

/// When a run has more stretches of output than this, they are joined in pairs.
constexpr std::size_t mostStretches = 512;

/// A problem while its agents are still being collected.
struct Case {
    /// Its text is what follows the agents' names.
    Problem problem;

    std::vector<AgentId> agents;
    std::set<AgentId> isAgent;
    std::set<ObjectId> objects;
    /// The entries that it blocks at the moment.
    int open = 0;
};

/// What has become of one queue entry since it last got anywhere.
struct Wait {
    enum class Kind : std::uint8_t { Neither, Blocked, Queued };

    StateId state;
    Ref target;
    Kind kind = Kind::Neither;
    Tick since = 0;
    Tick began = 0;
    /// Ticks blocked with `failure`, and the case that it is part of once that is long enough.
    Tick blocked = 0;
    std::optional<Failure> failure;
    std::optional<std::size_t> blockedCase;
    /// Ticks waiting its turn, those of them as an urgent need, and what ran meanwhile.
    Tick queued = 0;
    Tick urgent = 0;
    bool isUrgent = false;
    StateId behind;
};

struct Ledger {
    bool alive = true;
    Status status = Status::Idle;
    ReasonId reason;
    ObjectId building;
    Tick since = 0;
    Tick startedAt = 0;
    std::map<ReasonId, std::int64_t> lost;
    std::vector<Wait> waits;
};

} // namespace

class Reporter::Books {
public:
    explicit Books(const Rules& rules) : habits_(rules), patience_(rules) {}

    EventKinds wanted() const {
        using K = EventKind;
        return habits_.wanted() | eventKinds(K::Start, K::Failed, K::Stuck, K::Busy, K::Queued, K::Dequeued, K::Allowed,
                                             K::Accident, K::Death, K::Ledger, K::Change);
    }

    void on(const Event& event, const Stage& stage) {
        using K = EventKind;
        habits_.on(event, stage);
        if (event.kind == K::Enter)
            return;
        if (event.kind == K::Stock || event.kind == K::Ledger)
            return countOutput(event, stage);
        if (event.kind == K::Failed) {
            if ((event.reason == reason::occupied || event.reason == reason::reserved) &&
                event.tick >= nextDeadlockCheck_)
                findDeadlocks(stage);
            return;
        }
        const AgentId agent = event.kind == K::Change ? event.subject.agent() : event.agent;
        if (!agent)
            return;
        Ledger& ledger = ledgerOf(stage, agent);
        const Entry* running = stage.mind(agent).runningEntry();
        if (event.kind == K::Progress) {
            if (Wait* wait = running ? waitOf(ledger, running->state, running->target) : nullptr; wait && wait->failure)
                unblock(stage, agent, *wait);
            return;
        }
        review(stage, agent);
        Wait* wait = waitOf(ledger, event.state, event.subject);
        if (event.kind == K::Start && wait) {
            ledger.startedAt = event.tick;
            takeTurn(stage, agent, *wait);
        } else if (event.kind == K::End && wait &&
                   (event.ending == Ending::Success || event.tick - ledger.startedAt >= patience_.problemAfter)) {
            unblock(stage, agent, *wait);
        } else if (event.kind == K::Accident) {
            accident(stage, agent, event.need);
        } else if (event.kind == K::Death) {
            const std::string manner = mannerOfDeath(stage, agent);
            deaths_.emplace_back(
                open(stage, "death " + manner, {.kind = "death", .text = "died " + manner + '.'}, agent, event.tick),
                event.tick);
        }
    }

    /// Closes all accounts, so it is called on a copy.
    Report close(const Stage& stage) {
        Report report{.ticks = stage.now(), .outputEvery = outputEvery_};
        const auto named = [&](const std::map<ReasonId, std::int64_t>& lost) {
            LostTime byName;
            for (const auto& [reason, ticks] : lost)
                byName[stage.rules.reasons[reason].name] = ticks;
            return byName;
        };
        findDeadlocks(stage);
        for (std::size_t index = 0; index < stage.agentCount(); ++index) {
            const AgentId agent(index);
            Ledger& ledger = ledgerOf(stage, agent);
            review(stage, agent);
            for (Wait& wait : ledger.waits) {
                unblock(stage, agent, wait);
                takeTurn(stage, agent, wait);
            }
            for (const Habit& habit : habits_.of(agent))
                addHabit(stage, agent, habit);
            for (const auto& [reason, ticks] : named(ledger.lost))
                report.byAgent[stage.nameOf(agent)][reason] += ticks;
        }
        for (const auto& [index, tick] : deaths_)
            cases_[index].problem.lost += stage.now() - tick;
        for (const auto& [building, lost] : byBuilding_)
            report.byBuilding[stage.nameOf(building)] = named(lost);
        for (auto [good, amounts] : output_) {
            amounts.resize(std::max(stage.now() - 1, 0) / outputEvery_ + 1);
            report.output[stage.rules.goods[good].name] = std::move(amounts);
        }
        report.total = total_;
        report.idle = named(idle_);
        report.stuck = named(stuck_);
        for (Case& each : cases_)
            report.problems.push_back(finished(stage, each));
        std::ranges::sort(report.problems, {},
                          [](const Problem& each) { return std::tuple(-each.lost, each.tick, each.text); });
        return report;
    }

private:
    Ledger& ledgerOf(const Stage& stage, AgentId agent) {
        // Those of the file are there before the first event.
        while (ledgers_.size() <= agent.index)
            ledgers_.push_back({.reason = reason::noOrders,
                                .since = ledgers_.size() < stage.scenario.agents.size() ? 0 : stage.now()});
        return ledgers_[agent.index];
    }

    static Wait* waitOf(Ledger& ledger, StateId state, Ref target) {
        const auto found = std::ranges::find_if(
            ledger.waits, [&](const Wait& wait) { return wait.state == state && wait.target == target; });
        return found == ledger.waits.end() ? nullptr : &*found;
    }

    /// Books the time since the agent's last event, and notes how things stand now.
    void review(const Stage& stage, AgentId agent) {
        Ledger& ledger = ledgers_[agent.index];
        const Mind& mind = stage.mind(agent);
        const Tick elapsed = stage.now() - std::exchange(ledger.since, stage.now());
        total_ += ledger.alive ? elapsed : 0;
        if (ledger.alive && ledger.status != Status::Busy && ledger.reason && elapsed > 0) {
            (ledger.status == Status::Idle ? idle_ : stuck_)[ledger.reason] += elapsed;
            ledger.lost[ledger.reason] += elapsed;
            if (ledger.building)
                byBuilding_[ledger.building][ledger.reason] += elapsed;
        }
        ledger.alive = stage.body(agent).alive();
        ledger.status = mind.status;
        ledger.reason = mind.reason;
        const Entry* blocked = blockedEntryOf(stage, agent);
        const Entry* job = blocked && blocked->isJob ? blocked : firstJob(mind);
        ledger.building = job ? job->target.object() : mind.reason == reason::noOrders ? ObjectId() : mind.lastJob;

        std::erase_if(ledger.waits, [&](Wait& wait) {
            const Tick waited = stage.now() - std::exchange(wait.since, stage.now());
            wait.blocked += wait.kind == Wait::Kind::Blocked ? waited : 0;
            wait.queued += wait.kind == Wait::Kind::Queued ? waited : 0;
            wait.urgent += wait.kind == Wait::Kind::Queued && wait.isUrgent ? waited : 0;
            if (std::ranges::any_of(mind.queue, [&](const Entry& entry) {
                    return entry.state == wait.state && entry.target == wait.target;
                }))
                return false;
            unblock(stage, agent, wait);
            takeTurn(stage, agent, wait);
            return true;
        });
        for (const Entry& entry : mind.queue) {
            Wait* wait = waitOf(ledger, entry.state, entry.target);
            follow(stage, agent, entry,
                   wait ? *wait
                        : ledger.waits.emplace_back(Wait{entry.state, entry.target, {}, stage.now(), stage.now()}));
        }
    }

    void follow(const Stage& stage, AgentId agent, const Entry& entry, Wait& wait) {
        const Mind& mind = stage.mind(agent);
        const bool failed = !entry.failures.empty() && verdictOf(stage, agent, entry).kind == Verdict::Kind::Failed;
        wait.kind = failed                                                             ? Wait::Kind::Blocked
                    : entry.serial != mind.running && mind.allows(entry.rank.category) ? Wait::Kind::Queued
                                                                                       : Wait::Kind::Neither;
        wait.isUrgent = entry.rank.priority == Priority::NeedUrgent;
        if (const Entry* running = mind.runningEntry(); running && wait.kind == Wait::Kind::Queued)
            wait.behind = running->state;
        if (!failed)
            return;
        if (wait.failure && wait.failure->reason != entry.failures.back().reason)
            unblock(stage, agent, wait);
        if (!wait.failure)
            wait.began = entry.failures.back().tick;
        wait.failure = entry.failures.back();
        noteBlocked(stage, agent, wait);
    }

    void noteBlocked(const Stage& stage, AgentId agent, Wait& wait) {
        if (wait.blockedCase || wait.blocked < patience_.problemAfter)
            return;
        const Obstacle obstacle = failingWith({agent, wait.state, wait.target}, *wait.failure);
        const Search search = obstacle.search() ? *obstacle.search() : Search{.only = obstacle.failure->subject};
        const std::string& kind = stage.rules.reasons[obstacle.reason].name;
        const std::string asked =
            fmt::format("{} {} {} {} {}", kind, search.only.bits(), search.centre.object().index,
                        candidateNoun(stage, search), goodsText(stage.rules, soughtGoods(stage, agent, search)));
        // The same question from the same part of the map has the same causes.
        const Pos at = stage.body(agent).at;
        const auto known = lastAsked_.find(asked);
        if (known != lastAsked_.end() && cases_[known->second.second].open > 0 &&
            stage.navigator().connected(at, Place::tile(known->second.first), Passage::Safe)) {
            wait.blockedCase = join(known->second.second, agent, wait.began);
        } else {
            Problem problem{.kind = kind,
                            .text = fmt::format("could not {}: {}.", spoken(stage.rules.states[wait.state].name),
                                                inThePast(clauseOf(stage, obstacle))),
                            .state = stage.rules.states[wait.state].name,
                            .causes = trace(stage, obstacle).causes};
            // An order that blocks several searches is one problem.
            std::string blamed;
            for (const Cause& cause : problem.causes)
                blamed += cause.order ? fmt::format(" {}", *cause.order) : "";
            const bool onlyOrders = std::ranges::all_of(
                problem.causes, [](const Cause& cause) { return cause.order || cause.kind == "took_last"; });
            wait.blockedCase = open(stage, !blamed.empty() && onlyOrders ? kind + " by" + blamed : asked,
                                    std::move(problem), agent, wait.began);
            lastAsked_[asked] = {at, *wait.blockedCase};
        }
        Case& found = cases_[*wait.blockedCase];
        ++found.open;
        for (const Ref ref : {wait.target, search.only})
            if (ref.object())
                found.objects.insert(ref.object());
    }

    void unblock(const Stage& stage, AgentId agent, Wait& wait) {
        if (wait.failure)
            noteBlocked(stage, agent, wait);
        if (wait.blockedCase) {
            cases_[*wait.blockedCase].problem.lost += wait.blocked;
            --cases_[*wait.blockedCase].open;
        }
        wait.blocked = 0;
        wait.failure.reset();
        wait.blockedCase.reset();
    }

    void takeTurn(const Stage& stage, AgentId agent, Wait& wait) {
        const Tick queued = std::exchange(wait.queued, 0);
        const bool neglected = std::exchange(wait.urgent, 0) >= patience_.problemAfter;
        if ((queued < patience_.starvedAfter && !neglected) || !wait.behind)
            return;
        const std::string text =
            fmt::format("did not get to {} for {}{}: it waited behind {}, which {}.", taskText(stage, wait.state),
                        formatDuration(queued), neglected ? ", though it was urgent" : "", taskText(stage, wait.behind),
                        canPause(stage.rules, wait.behind) ? "always goes first" : "has no pause point");
        const std::size_t index =
            open(stage, fmt::format("starved {} {}", wait.state.index, wait.behind.index),
                 {.kind = "starved_entry", .text = text, .state = stage.rules.states[wait.state].name}, agent,
                 stage.now() - queued);
        cases_[index].problem.lost += queued;
    }

    void accident(const Stage& stage, AgentId agent, NeedId id) {
        const NeedDef& need = stage.rules.needs[id];
        const Entry* entry = need.queues ? entryOf(stage.mind(agent), need.queues) : nullptr;
        const Obstacle obstacle = entry ? obstacleOf(stage, agent, *entry) : Obstacle();
        const std::string key = fmt::format("accident {} {}", id.index, obstacle.reason.index);
        Problem problem{.kind = "accident"};
        if (!byKey_.contains(key)) {
            problem.text = fmt::format("had an accident when {} ran out", spoken(need.name));
            const Entry* running = stage.mind(agent).runningEntry();
            if (entry)
                problem.text += obstacle ? ": " + inThePast(clauseOf(stage, obstacle))
                                : !running || entry == running
                                    ? fmt::format(": {} began too late", taskText(stage, entry->state))
                                    : fmt::format(": {} was waiting behind {}", taskText(stage, entry->state),
                                                  taskText(stage, running->state));
            problem.text += '.';
            problem.causes = obstacle ? trace(stage, obstacle).causes : std::vector<Cause>();
        }
        open(stage, key, std::move(problem), agent, stage.now());
    }

    void findDeadlocks(const Stage& stage) {
        nextDeadlockCheck_ = stage.now() + std::max(1, patience_.problemAfter / 4);
        const Tick began = std::max(0, stage.now() - patience_.problemAfter);
        for (const std::vector<Waiting>& ring : deadlocksIn(stage, patience_.problemAfter)) {
            std::string key = "deadlock";
            std::vector<std::string> links;
            for (const Waiting& each : ring) {
                key += fmt::format(" {}", each.agent.index);
                links.push_back(fmt::format("{} wanted {}, which {} had", called(stage, each.agent),
                                            called(stage, each.wanted), called(stage, each.holder)));
            }
            const Problem problem{.kind = "deadlock",
                                  .text = fmt::format("waited for each other: {}.", fmt::join(links, "; "))};
            for (const Waiting& each : ring) {
                Case& found = cases_[open(stage, key, problem, each.agent, began)];
                found.objects.insert(each.wanted);
                Tick& counted = deadlockedUntil_.try_emplace(each.agent, began).first->second;
                found.problem.lost += stage.now() - std::max(began, std::exchange(counted, stage.now()));
            }
        }
    }

    void addHabit(const Stage& stage, AgentId agent, const Habit& habit) {
        const bool isLivelock = habit.kind == Habit::Kind::Livelock;
        if (deadlockedUntil_.contains(agent) &&
            (habit.failure == reason::occupied || habit.failure == reason::reserved))
            return;
        Problem problem{.kind = isLivelock ? "livelock" : "thrashing",
                        .text = habitText(stage, habit, true),
                        .state = stage.rules.states[habit.state].name,
                        .seenAt = habit.noticed};
        for (const NodeId node : habit.cycle)
            problem.nodes.push_back(stage.rules[node].name);
        Case& found =
            cases_[open(stage, fmt::format("{} {}", problem.kind, habit.state.index), problem, agent, habit.from)];

        found.problem.lost += std::min(habit.until, stage.now()) - habit.from;
        if (habit.target.object())
            found.objects.insert(habit.target.object());
    }

    std::size_t open(const Stage& stage, const std::string& key, Problem problem, AgentId agent, Tick began) {
        const auto [found, isNew] = byKey_.try_emplace(key, cases_.size());
        if (isNew) {
            problem.tick = began;
            problem.seenAt = problem.seenAt.value_or(stage.now());
            cases_.push_back({std::move(problem)});
        }
        return join(found->second, agent, began);
    }

    std::size_t join(std::size_t index, AgentId agent, Tick began) {
        Case& found = cases_[index];
        if (found.isAgent.insert(agent).second)
            found.agents.push_back(agent);
        found.problem.tick = std::min(*found.problem.tick, began);
        return index;
    }

    static Problem finished(const Stage& stage, Case& found) {
        Problem problem = std::move(found.problem);
        for (const AgentId agent : found.agents)
            problem.agents.push_back(stage.nameOf(agent));
        for (const ObjectId object : found.objects)
            problem.objects.push_back(stage.nameOf(object));
        problem.text = listedBriefly(problem.agents) + ' ' + problem.text;
        return problem;
    }

    void countOutput(const Event& event, const Stage& stage) {
        const int made = outputOf(event, stage);
        if (made == 0)
            return;
        const auto stretch = [&] { return static_cast<std::size_t>((event.tick - 1) / outputEvery_); };
        for (; stretch() >= mostStretches; outputEvery_ *= 2) {
            for (auto& [good, amounts] : output_) {
                for (std::size_t i = 0; i < amounts.size(); ++i)
                    amounts[i / 2] += std::exchange(amounts[i], 0);
                amounts.resize((amounts.size() + 1) / 2);
            }
        }
        std::vector<std::int64_t>& amounts = output_[event.good];
        amounts.resize(stretch() + 1);
        amounts.back() += made;
    }

    HabitWatch habits_;
    Patience patience_;
    std::deque<Ledger> ledgers_;
    std::int64_t total_ = 0;
    std::map<ReasonId, std::int64_t> idle_;
    std::map<ReasonId, std::int64_t> stuck_;
    std::map<ObjectId, std::map<ReasonId, std::int64_t>> byBuilding_;
    Tick outputEvery_ = ticksPerHour;
    std::map<GoodId, std::vector<std::int64_t>> output_;
    std::vector<Case> cases_;
    std::map<std::string, std::size_t> byKey_;
    std::map<std::string, std::pair<Pos, std::size_t>> lastAsked_;
    std::vector<std::pair<std::size_t, Tick>> deaths_;
    std::map<AgentId, Tick> deadlockedUntil_;
    Tick nextDeadlockCheck_ = 0;
};

Reporter::Reporter(const Rules& rules) : books_(std::make_unique<Books>(rules)) {}

Reporter::~Reporter() = default;

EventKinds Reporter::wanted() const {
    return books_->wanted();
}

void Reporter::on(const Event& event, const Stage& stage) {
    books_->on(event, stage);
}

Report Reporter::report(const Stage& stage) const {
    return Books(*books_).close(stage);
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
    return reporter.report(run.stage());
}

} // namespace reeve
