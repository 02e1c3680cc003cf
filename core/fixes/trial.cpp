#include "core/fixes/trial.h"

#include "core/obstacles/clauses.h"
#include "core/scenario/reader.h"

namespace reeve::explain {
namespace {

/// An agent that resumes within this long was only waiting, and was not blocked again.
constexpr Tick grace = ticksPerHour / 2;
/// The trial checks every tick until the agent makes progress, and then one tick in this many.
constexpr Tick stride = 50;

} // namespace

Trial::Trial(const Simulation& run, AgentId agent, StateId state, bool patient)
    : run_(run), agent_(agent), state_(state), patient_(patient), began_(run.now()) {
    run_.listeners().add(*this);
    introduce(sim(), tally_);
    tally_.endTick(sim());
    run_.listeners().add(tally_);
}

bool Trial::give(const Value& written) {
    const Result<Order> order = readOrder(written, run_.scenario(), run_.now());
    return order && run_.give(*order);
}

void Trial::runTo(Tick end, const Progress* progress) {
    end = std::min(end, limits::ticks);
    while (run_.now() < end && !isOver() && !(progress && progress->cancelled())) {
        run_.runTo(std::min(end, run_.now() + (resumedAt_ && achieved_ ? stride : 1)));
        const Mind& mind = sim().mind(agent_);
        if (!resumedAt_ && !finishedAt_ && mind.status == Status::Busy && isAtIt() && mind.acted) {
            resumedAt_ = run_.now();
            lostBefore_ = tally_.lostBy(agent_, run_.now());
            ++resumptions_;
            state_ = mind.runningEntry()->state;
            target_ = mind.runningEntry()->target;
            isJob_ = mind.runningEntry()->isJob;
        }
        if (newFailure_ && patient_ && !achieved_) {
            resumedAt_.reset();
            newFailure_.reset();
        }
    }
}

void Trial::runOn(Tick end, const Progress* progress) {
    isJudged_ = true;
    while (run_.now() < std::min(end, limits::ticks) && !(progress && progress->cancelled()))
        run_.runTo(std::min(end, run_.now() + stride));
}

bool Trial::worked() const {
    return resumedAt_ && (achieved_ || (!newFailure_ && resumptions_ == 1 && sim().body(agent_).alive()));
}

Tick Trial::lastedUntil() const {
    if (newFailure_ || finishedAt_)
        return newFailure_ ? newFailure_->tick : *finishedAt_;
    return sim().body(agent_).dead ? sim().mind(agent_).since : run_.now();
}

bool Trial::isOver() const {
    return isJudged_ || finishedAt_ || !sim().body(agent_).alive() ||
           (newFailure_ && (!achieved_ || run_.now() - newFailure_->tick >= grace));
}

bool Trial::isAtIt() const {
    const Entry* entry = sim().mind(agent_).runningEntry();
    return entry && (state_ ? entry->state == state_ : entry->isJob);
}

void Trial::noteSetback(const Obstacle& obstacle) {
    if (!newFailure_)
        newFailure_ = {obstacle, run_.now(), achieved_ ? clauseOf(sim(), obstacle) : Fact()};
}

EventKinds Trial::wanted() const {
    return eventKinds(EventKind::Progress, EventKind::Queued, EventKind::Dequeued, EventKind::End, EventKind::Stuck);
}

void Trial::on(const Event& event, const RunView& /*view*/) {
    const SimView& sim = run_.sim();
    if (event.agent != agent_ || event.tick == began_ || isOver())
        return;
    if (event.kind == EventKind::Progress && isAtIt()) {
        achieved_ = true;
        newFailure_.reset();
    } else if (event.kind == EventKind::Stuck && isAtIt() && event.reason != reason::jammed) {
        noteSetback(obstacleOf(sim, agent_));
    }
    if (!state_ || event.state != state_)
        return;
    const Entry* entry = entryOf(sim.mind(agent_), event.state, event.subject);
    if (!entry) {
        // The job is over, as when a building is finished.
        if (achieved_ && isJob_ && event.subject == target_ && sim.body(agent_).health.at(event.tick) > 0)
            finishedAt_ = event.tick;
    } else if (event.kind == EventKind::End &&
               (event.ending == Ending::Success || (event.ending == Ending::Yield && achieved_))) {
        achieved_ = true;
        if (!entry->isJob)
            finishedAt_ = event.tick;
    } else if (event.kind == EventKind::Queued && entry->retryAt > event.tick && !entry->failures.empty() &&
               entry->failures.back().tick > began_ && !isClosedTask(sim, sim.mind(agent_), *entry) &&
               (!entry->work || !target_ || entry->target == target_)) {
        noteSetback(failingWith({agent_, entry->state, entry->target, entry->rank.category}, entry->failures.back()));
    }
}

} // namespace reeve::explain
