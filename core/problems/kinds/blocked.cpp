#include "core/behavior/sim_view.h"
#include "core/problems/detector.h"
#include "core/wording/obstacles.h"
#include "core/wording/rule_causes.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// Finds queue entries that keep failing for one reason, with no try in between that got anywhere.
class BlockedDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return queueEvents | eventKinds(EventKind::Progress); }

    void on(const Event& event, const RunView& view) override {
        if (!event.agent)
            return;
        Agent& agent = itemFor(agents_, event.agent);
        if (event.kind == EventKind::Start)
            agent.start = event;
        const bool gotSomewhere =
            event.kind == EventKind::Progress ||
            (event.kind == EventKind::End &&
             (event.ending == Ending::Success || event.tick - agent.start.tick >= view.rules.settings.problemAfter));
        if (gotSomewhere)
            endWaits(event.agent, event.tick, [&](const Wait& wait) {
                return wait.state == agent.start.state && (!agent.start.subject || wait.target == agent.start.subject);
            });
        if (event.kind != EventKind::Progress)
            ProblemDetector::on(event, view);
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (AgentId id(0); id.index < agents_.size(); ++id.index)
            for (const Wait& wait : agents_[id.index].waits)
                if (wait.problem)
                    list.charge(*wait.problem, {id, wait.began, view.now(), wait.lost.spans(view.now())});
        // Waiting once for the first goods to come down the line is how a colony starts.
        const Settings& settings = view.rules.settings;
        for (const auto& [index, waiting] : open_) {
            ProblemList::Item& item = list.items[index];
            const auto isAtStart = [&](const ProblemList::Share& share) {
                return share.from < settings.problemAfter && share.to < settings.starvedAfter / 2;
            };
            if (waiting == 0 && view.sim() && item.problem.kind == "depleted" &&
                culpritsOf(item.problem.causes).empty() && std::ranges::all_of(item.shares, isAtStart))
                item.listed = ProblemList::Listed::IfItHasEffects;
        }
    }

private:
    struct Wait {
        StateId state;
        Ref target;
        ReasonId reason;
        Tick began = 0;
        /// The time for which it has mattered, and the part of that in which the agent had nothing to do for it.
        SpanTimer blocked;
        SpanTimer lost;
        std::optional<std::size_t> problem;
        bool wasLookedInto = false;
    };
    struct Agent {
        /// The event with which its state began.
        Event start;
        std::vector<Wait> waits;
    };

    /// It is said of all who share the problem, so who held a place at one moment is left to the causes.
    static Fact couldNot(const Wait& wait, const Blockage& behind, const RunView& view) {
        const auto part = [&](std::size_t index) { return std::get<Fact>(behind.why.details->at(index).value); };
        return say::couldNot(view.rules.states[wait.state].name, behind.why.is(say::taken) ? say::taken(part(0), {})
                                                                 : behind.why.is(say::allReserved)
                                                                     ? say::allReserved(part(0), part(1), {})
                                                                     : behind.why);
    }

    void endWaits(AgentId id, Tick now, FunctionRef<bool(const Wait&)> isOver) {
        std::erase_if(itemFor(agents_, id).waits, [&](const Wait& wait) {
            const bool over = isOver(wait);
            if (over && wait.problem) {
                found.charge(*wait.problem, {id, wait.began, now, wait.lost.spans(now)});
                --open_[*wait.problem];
            }
            return over;
        });
    }

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        const std::vector<QueueEntry> queue = view.queue(id);
        const auto isOf = [](const Wait& wait, const QueueEntry& entry) {
            return wait.state == entry.state && wait.target == entry.target &&
                   (entry.verdict.kind != Verdict::Kind::Failed || entry.verdict.reason == wait.reason);
        };
        endWaits(id, now, [&](const Wait& wait) {
            return std::ranges::none_of(queue, [&](const QueueEntry& entry) { return isOf(wait, entry); });
        });
        std::vector<Wait>& waits = agents_[id.index].waits;
        const AgentState agent = view.agentState(id);
        const bool isFree = (agent.status == Status::Idle && view.losesTime(id)) || isFillingTime(queue);
        const auto fails = [&](const QueueEntry& entry) {
            return entry.verdict.kind == Verdict::Kind::Failed &&
                   view.rules.weightOf(entry.verdict.reason) != ReasonDef::Weight::TimeOff &&
                   !view.accepts(entry.state, entry.target, entry.verdict.reason);
        };
        // A job with nothing left to do is not what is lacking while another cannot be done.
        const auto hasWork = [&](const QueueEntry& entry) {
            return fails(entry) && entry.verdict.reason != reason::nothingNeeded;
        };
        const bool anyHasWork =
            std::ranges::any_of(queue, [&](const QueueEntry& entry) { return entry.isJob && hasWork(entry); });
        const auto mainJob = std::ranges::find_if(queue, &QueueEntry::isJob);
        bool isFirst = true;
        Tick next = never;
        for (const QueueEntry& entry : queue) {
            // A worker who gets on with something else loses nothing, but a need that is not met matters all the same.
            const bool failed =
                (anyHasWork ? hasWork(entry) : fails(entry)) &&
                (isFree || (!entry.isJob && !entry.priority.starts_with("want") && !view.waitsAsAccepted(id)));
            // So does a first job that is never done.
            const bool isLeftUndone = view.sim() && &entry == std::to_address(mainJob) && hasWork(entry) &&
                                      entry.verdict.reason != reason::destinationFull;
            next = std::min(next, entry.staleAt);
            auto wait = std::ranges::find_if(waits, [&](const Wait& each) { return isOf(each, entry); });
            if (wait == waits.end() && !failed && !isLeftUndone)
                continue;
            if (wait == waits.end())
                wait = waits.insert(wait, {entry.state, entry.target, entry.verdict.reason, entry.failedAt});
            wait->blocked.set(now, failed);
            wait->lost.set(now, failed && isFree && std::exchange(isFirst, false));
            if (const Tick left = view.rules.settings.problemAfter - wait->blocked.ticks(now); failed && left > 0)
                next = std::min(next, now + left);
            else if (failed && !wait->problem)
                notice(id, *wait, view);
            else if (failed && view.sim())
                next = std::min(next, retell(id, *wait, view));
            else if (isLeftUndone && !wait->problem)
                next = std::min(next, noticeIfLong(id, *wait, view));
        }
        return next;
    }

    void notice(AgentId id, Wait& wait, const RunView& view) {
        const Blockage brief = evidence.blockage(id, wait.state, wait.target, false);
        const std::string asked = fmt::format("{} {} {}", wait.reason.index, wait.state.index, brief.key);
        // The same question from the same part of the map has the same causes, which saves finding them.
        const Pos at = view.agentState(id).at.value_or(Pos());
        const auto known = lastAsked_.find(asked);
        if (known != lastAsked_.end() && open_[known->second.second] > 0 &&
            evidence.connected(at, known->second.first)) {
            wait.problem = known->second.second;
        } else {
            Blockage behind = evidence.blockage(id, wait.state, wait.target, true);
            const Problem problem = problemOf(view.rules, wait.reason, wait.state, couldNot(wait, behind, view));
            const std::string key = asked + " by " + culpritsOf(behind.causes);
            wait.problem = found.open(key, problem, std::move(behind), view.now());
            lastAsked_[asked] = {at, *wait.problem};
        }
        ++open_[*wait.problem];
        found.charge(*wait.problem, {id, wait.began, view.now()}, std::array{wait.target.object()});
        found.charge(*wait.problem, {id, wait.began, view.now()}, brief.objects);
        if (Problem& problem = found.items[*wait.problem].problem; problem.workplaceType.empty() &&
                                                                   wait.target.object() && view.sim() &&
                                                                   view.sim()->typeOf(wait.target.object()).job)
            problem.workplaceType = view.rules.types[view.objectState(wait.target.object()).type].name;
    }

    /// For a job that its worker leaves for another. It is a problem after a whole day, unless its sources have simply
    /// run out. Returns when that is due.
    Tick noticeIfLong(AgentId id, Wait& wait, const RunView& view) {
        const Tick due = wait.began + view.clock.dayLength() + view.rules.settings.problemAfter;
        if (view.now() < due)
            return due;
        const auto blames = [](const Cause& cause) { return cause.order || !cause.where.empty(); };
        if (!std::exchange(wait.wasLookedInto, true) &&
            std::ranges::any_of(evidence.blockage(id, wait.state, wait.target, true).causes, blames))
            notice(id, wait, view);
        return never;
    }

    /// An hour shows little of a shortage, so its causes are sought again after a few hours and after a day. Returns
    /// when that is next due.
    Tick retell(AgentId id, const Wait& wait, const RunView& view) {
        ProblemList::Item& item = found.items[*wait.problem];
        const std::array<Tick, 2> ages{4 * view.rules.settings.problemAfter, view.clock.dayLength()};
        std::size_t& told = retold_[*wait.problem];
        if (item.shares.front().agent != id || told == ages.size())
            return never;
        const auto isOld = [&](Tick age) { return view.now() - item.shares.front().from >= age; };
        if (!isOld(ages[told]))
            return item.shares.front().from + ages[told];
        told = std::ranges::count_if(ages, isOld);
        Blockage behind = evidence.blockage(id, wait.state, wait.target, true);
        const auto isNew = [&](const Cause& cause) {
            return cause.what.is(say::cameAndWent) ||
                   (!cause.where.empty() && std::ranges::count(item.problem.causes, cause.where, &Cause::where) == 0);
        };
        if (culpritsOf(behind.causes).starts_with(culpritsOf(item.problem.causes)) &&
            (behind.through != item.through || std::ranges::any_of(behind.causes, isNew))) {
            item.problem.what = couldNot(wait, behind, view);
            item.problem.seenAt = view.now();
            item.problem.causes = std::move(behind.causes);
            item.through = std::move(behind.through);
        }
        return view.now() + 1;
    }

    std::vector<Agent> agents_;
    /// By problem: how many times its causes have been sought again.
    std::map<std::size_t, std::size_t> retold_;
    /// By problem: how many entries it blocks at the moment.
    std::map<std::size_t, int> open_;
    /// By what a search asked: where it was last asked from, and its problem.
    std::map<std::string, std::pair<Pos, std::size_t>> lastAsked_;
};

} // namespace

ProblemKind blockedProblem() {
    return {{}, makeProblemDetector<BlockedDetector>};
}

} // namespace reeve
