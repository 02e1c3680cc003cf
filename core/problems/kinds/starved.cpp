#include "core/behavior/tasks.h"
#include "core/obstacles/obstacle.h"
#include "core/obstacles/state_graph.h"
#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<Fact, TimeSpan, Fact, Fact, Fact> keptWaiting{
    "did not get to {task} for {span}[, {urgency}]: it waited behind {other}[, which {why}]."};
constexpr FactKind<> thoughUrgent{"though it was urgent"};
constexpr FactKind<> goesFirst{"goes first"};
constexpr FactKind<> neverPauses{"has no pause point"};
constexpr FactKind<> didNotPause{"did not get to a pause point"};
constexpr FactKind<Fact> titleNoTurn{"no turn for {task}"};

/// Finds queue entries that could run, and wait their turn for too long.
class StarvedDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return queueEvents; }

    void on(const Event& event, const RunView& view) override {
        if (event.kind == EventKind::Start)
            endWaits(event.agent, view,
                     [&](const Wait& wait) { return wait.state == event.state && wait.target == event.subject; });
        ProblemDetector::on(event, view);
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (AgentId id(0); id.index < waits_.size(); ++id.index)
            for (const Wait& wait : waits_[id.index])
                close(list, id, wait, view);
    }

private:
    struct Wait {
        StateId state;
        Ref target;
        Tick began = 0;
        /// The time that it has waited; the parts of that as an urgent need, and behind what only fills the time.
        SpanTimer queued;
        SpanTimer urgent;
        SpanTimer wasted;
        /// The time for which each other state ran meanwhile.
        std::map<StateId, SpanTimer> behind;
        std::optional<std::size_t> problem;
        /// For the wait that opened its problem: what it waited behind, and why.
        Fact other;
        Fact why;
    };

    static Fact taskOf(StateId state, Ref target, const RunView& view) {
        return say::task(view.rules.states[state].name, thing(view, target));
    }

    /// Null unless the entry is a task.
    static const Entry* asTask(AgentId id, StateId state, Ref target, const RunView& view) {
        if (!view.sim() || !target.object() || !view.sim()->typeOf(target.object()).work)
            return nullptr;
        const Entry* entry = explain::entryOf(view.sim()->mind(id), state, target);
        return entry && entry->work ? entry : nullptr;
    }

    /// A task is there for anybody, so it waits only for one who may take it, and while nobody works at any building of
    /// its type.
    static bool isLeftToOthers(AgentId id, StateId state, Ref target, Tick since, const RunView& view) {
        const Entry* task = asTask(id, state, target, view);
        if (!task)
            return false;
        const SimView& sim = *view.sim();
        bool isDone = isWithdrawn(sim, id, *task);
        sim.index().forEachNear(sim.object(target.object()).type, sim.world().bounds(), [&](ObjectId each) {
            isDone = isDone || sim.object(each).workedAt > since ||
                     std::ranges::any_of(sim.object(each).crew, [&](AgentId worker) { return sim.mind(worker).acted; });
        });
        return isDone;
    }

    static void close(ProblemList& list, AgentId id, const Wait& wait, const RunView& view) {
        if (!wait.problem)
            return;
        const Tick now = view.now();
        const bool neglected = wait.urgent.ticks(now) >= view.rules.settings.problemAfter;
        if (wait.other)
            list.items[*wait.problem].problem.what =
                keptWaiting(taskOf(wait.state, wait.target, view), (neglected ? wait.urgent : wait.queued).ticks(now),
                            neglected ? thoughUrgent() : Fact(), wait.other, wait.why);
        list.charge(*wait.problem, {id, wait.began, now, wait.wasted.spans(now)});
    }

    void endWaits(AgentId id, const RunView& view, FunctionRef<bool(const Wait&)> isOver) {
        std::erase_if(itemFor(waits_, id), [&](const Wait& wait) {
            const bool over = isOver(wait);
            if (over)
                close(found, id, wait, view);
            return over;
        });
    }

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        const Settings& settings = view.rules.settings;
        const std::vector<QueueEntry> queue = view.queue(id);
        const auto isOf = [](const Wait& wait, const QueueEntry& entry) {
            return wait.state == entry.state && wait.target == entry.target &&
                   entry.verdict.kind != Verdict::Kind::Running;
        };
        endWaits(id, view, [&](const Wait& wait) {
            return std::ranges::none_of(queue, [&](const QueueEntry& entry) { return isOf(wait, entry); }) ||
                   isLeftToOthers(id, wait.state, wait.target, wait.began, view);
        });
        const auto running =
            std::ranges::find(queue, Verdict::Kind::Running, [](const QueueEntry& each) { return each.verdict.kind; });
        std::vector<Wait>& waits = waits_[id.index];
        Tick next = never;
        for (const QueueEntry& entry : queue) {
            const bool waiting =
                entry.verdict.waitsItsTurn() && !isLeftToOthers(id, entry.state, entry.target, now, view);
            next = std::min(next, entry.staleAt);
            auto wait = std::ranges::find_if(waits, [&](const Wait& each) { return isOf(each, entry); });
            if (wait == waits.end() && !waiting)
                continue;
            if (wait == waits.end())
                wait = waits.insert(wait, {entry.state, entry.target, now});
            const bool isUrgent = waiting && entry.priority == nameOf(Priority::NeedUrgent);
            const StateId ahead = waiting && running != queue.end() ? running->state : StateId();
            wait->queued.set(now, waiting);
            wait->urgent.set(now, isUrgent);
            wait->wasted.set(now, waiting && entry.isJob && isFillingTime(queue));
            for (auto& [state, timer] : wait->behind)
                timer.set(now, state == ahead);
            if (!ahead || wait->problem)
                continue;
            wait->behind[ahead].set(now, true);
            const Tick left = std::min(settings.starvedAfter - wait->queued.ticks(now),
                                       isUrgent ? settings.problemAfter - wait->urgent.ticks(now) : never);
            const auto longest =
                std::ranges::max_element(wait->behind, {}, [&](const auto& each) { return each.second.ticks(now); });
            if (left > 0)
                next = std::min(next, now + left);
            else if (longest->first == ahead)
                notice(id, *wait, entry, *running, view);
        }
        return next;
    }

    void notice(AgentId id, Wait& wait, const QueueEntry& entry, const QueueEntry& running, const RunView& view) {
        const Entry* task = asTask(id, wait.state, wait.target, view);
        const WorkId work = task ? task->work : WorkId();
        const std::string key = work ? fmt::format("work {}", work.index)
                                     : fmt::format("{} {} {} {}", wait.state.index, wait.target.bits(),
                                                   running.state.index, entry.isJob ? running.target.bits() : 0);
        const bool isNew = !found.find(key);
        wait.problem =
            found.open(key,
                       {.kind = "starved_entry",
                        .label = "kept waiting",
                        .title = titleNoTurn(taskOf(wait.state, wait.target, view)),
                        .state = view.rules.states[wait.state].name},
                       isNew ? evidence.blockage(id, wait.state, wait.target, true) : Blockage(), view.now());
        ProblemList::Item& item = found.items[*wait.problem];
        item.through.push_back({id, running.state});
        found.charge(*wait.problem, {id, wait.began, view.now()}, std::array{wait.target.object()});
        if (!isNew)
            return;
        // A worker at one job loses nothing by another.
        item.listed = entry.isJob && running.isJob ? ProblemList::Listed::IfItHasEffects : ProblemList::Listed::Always;
        const bool outranks =
            !work && &entry < &running && (entry.priority != running.priority || (entry.isJob && running.isJob));
        // Others who join the problem may run that state at other buildings.
        wait.other = taskOf(running.state, entry.isJob ? running.target : Ref(), view);
        if (view.sim())
            wait.why = !outranks                                      ? goesFirst()
                       : explain::canPause(view.rules, running.state) ? didNotPause()
                                                                      : neverPauses();
    }

    /// By agent.
    std::vector<std::vector<Wait>> waits_;
};

} // namespace

ProblemKind starvedProblem() {
    return {{"starved_entry"}, makeProblemDetector<StarvedDetector>};
}

} // namespace reeve
