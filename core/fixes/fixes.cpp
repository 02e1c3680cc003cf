#include "core/fixes/fixes.h"

#include "core/base/to_front.h"
#include "core/fixes/ranking.h"
#include "core/fixes/trial.h"
#include "core/fixes/undo.h"
#include "core/obstacles/subjects.h"

namespace reeve::explain {
namespace {

constexpr std::size_t mostSteps = 5;
/// All the trials of one question together last at most this many full trials.
constexpr int trialsInAll = 7;
constexpr int mostAttempts = 24;
/// A change after which something else blocks the agent this soon is worth a further step.
constexpr Tick briefly = ticksPerHour / 2;

/// How the agent fares with no change at all.
struct Control {
    std::optional<Tick> resumesAt;
    /// Whether it then keeps going, and until when.
    bool lasts = false;
    Tick until = 0;
};

class FixFinder {
public:
    /// If `afterShift`, time off is left as it is, and the agent is expected back when it ends.
    FixFinder(const Simulation& run, const Obstacle& obstacle, bool afterShift, Progress* progress)
        : run_(run), obstacle_(obstacle), goal_(obstacle.reason == reason::looping ? StateId() : obstacle.state),
          afterShift_(afterShift), progress_(progress), length_(trialLength(run.sim())), end_(run.now() + length_),
          ticksLeft_(trialsInAll * length_) {}

    Ranking ranking;

    void prove(const std::vector<Remedy>& remedies) {
        for (const Remedy& remedy : remedies) {
            if (progress_)
                progress_->report(static_cast<double>(&remedy - remedies.data()) /
                                  static_cast<double>(remedies.size()));
            attempt({remedy}, obstacle_);
        }
    }

    const Control& control() {
        if (unchanged_)
            return control_;
        unchanged_.emplace(run_, obstacle_.agent, goal_, true).runTo(end_, progress_);
        if (unchanged_->worked())
            control_ = {unchanged_->resumedAt(), !unchanged_->newFailure(), unchanged_->lastedUntil()};
        unchanged_->runOn(end_, progress_);
        ticksLeft_ -= length_;
        return control_;
    }

    Fact whyNone() {
        const std::optional<Tick> resumes = control().resumesAt;
        const SimView& sim = run_.sim();
        const AgentId agent = obstacle_.agent;
        if (progress_ && progress_->cancelled())
            return say::searchCancelled();
        if (resumes && control_.lasts && unchanged_->lostSinceResuming() < briefly / 3 &&
            unchanged_->sim().body(agent).alive())
            return say::endsByItself(resumes, length_);
        const Fact none = ranking.harmful > 0                    ? say::hurtOthers({ranking.harmful, "change"})
                          : attempts_ > 0                        ? say::nothingHelped(say::tried({attempts_, "change"}))
                          : obstacle_.reason == reason::noOrders ? say::noSuchJob()
                                                                 : say::noSmallChange();
        const Tick lost = unchanged_->tally().lostBy(agent, end_);
        return unchanged_->resumptions() > 0 && lost > 0 && lost + briefly < length_ &&
                       unchanged_->sim().body(agent).alive()
                   ? say::sentences({none, say::comesAndGoes(thing(sim, agent), lost, length_)})
                   : none;
    }

private:
    bool attempt(const std::vector<Remedy>& steps, const Obstacle& last) {
        Fix fix = fixOf(steps, run_.now());
        if (ticksLeft_ < length_ || attempts_ == mostAttempts || (progress_ && progress_->cancelled()) ||
            !ranking.wants(fix))
            return false;
        ++attempts_;
        StateId state = goal_;
        for (const Remedy& step : steps)
            state = step.job ? step.job : state;
        const bool patient = std::ranges::any_of(steps, &Remedy::indirect);

        Trial trial(run_, obstacle_.agent, state, patient);
        if (!std::ranges::all_of(fix.orders, [&](const Value& order) { return trial.give(order); }))
            return false;
        if (const std::optional<Obstacle> next = patient ? std::nullopt : plainlyStillBlocked(trial.sim(), last, state))
            return extend(steps, fix, state, *next);
        trial.runTo(end_, progress_);
        ticksLeft_ -= trial.sim().now() - run_.now();
        if (progress_ && progress_->cancelled())
            return false;
        const std::optional<Trial::NewFailure>& newFailure = trial.newFailure();
        if (!trial.worked())
            return newFailure && extend(steps, fix, state, newFailure->obstacle);
        const bool halfDone =
            newFailure && newFailure->tick - *trial.resumedAt() < briefly && isOther(newFailure->obstacle, last);
        return (halfDone && extend(steps, fix, state, newFailure->obstacle)) || accept(std::move(fix), trial);
    }

    /// Whether the next obstacle is a different one, rather than the same thing having run out again.
    static bool isOther(const Obstacle& next, const Obstacle& last) {
        if (next.reason == reason::unreachable || next.reason == reason::unsafe || next.reason == reason::outOfRadius)
            return true;
        return next.reason != last.reason &&
               (!next.search() || !last.search() || next.search()->only != last.search()->only);
    }

    bool extend(const std::vector<Remedy>& steps, const Fix& fix, StateId state, const Obstacle& next) {
        if (steps.size() == mostSteps || !steps.front().extends)
            return false;
        for (const Remedy& step : nextSteps(fix, state, next)) {
            std::vector<Remedy> longer = steps;
            longer.push_back(step);
            if (step.extends && attempt(longer, next))
                return true;
        }
        return false;
    }

    /// The next step is taken now too, so it is worked out in the world as the earlier steps leave it.
    std::vector<Remedy> nextSteps(const Fix& fix, StateId state, const Obstacle& next) const {
        Trial now(run_, obstacle_.agent, state, false);
        for (const Value& order : fix.orders)
            now.give(order);
        const World& world = now.sim().world();
        const auto existsYet = [&](Ref ref) {
            return ref.object() ? ref.object().index < world.objects.size()
                                : !ref.agent() || ref.agent().index < world.bodies.size();
        };
        const Search search = next.search() ? *next.search() : Search();
        if (!std::ranges::all_of(std::array{next.target, search.only, search.centre, Ref(search.job),
                                            next.failure ? next.failure->subject : Ref()},
                                 existsYet))
            return {};
        std::vector<Remedy> steps = remediesFor(now.sim(), next);
        std::erase_if(steps, [&](const Remedy& step) {
            Value first = step.orders.front();
            first.editMembers().insert(first.editMembers().begin(), {"tick", run_.now()});
            return std::ranges::count(fix.orders, first) > 0;
        });
        steps.resize(std::min<std::size_t>(steps.size(), 2));
        return steps;
    }

    /// An obstacle that remains after the change, if one shows without running.
    std::optional<Obstacle> plainlyStillBlocked(const SimView& sim, const Obstacle& last, StateId state) const {
        const AgentId agent = obstacle_.agent;
        const Mind& mind = sim.mind(agent);
        const Entry* entry = state ? entryOf(mind, state, last.target) : firstJob(mind);
        entry = entry || !state ? entry : entryOf(mind, state);
        if (!entry)
            return Obstacle{.agent = agent, .state = state, .reason = mind.jobEnding};
        const Obstacle base{agent, entry->state, entry->target, entry->rank.category};
        if (const Verdict permission = permissionOf(sim, agent, base.category);
            permission.reason && permission.reason != reason::scared && !(afterShift_ && permission.until))
            return Obstacle{agent, base.state, base.target, base.category, permission.reason};
        if (last.search() && entry->target == last.target && last.reason != reason::nothingNeeded)
            if (const std::optional<Failure> failure = ask(sim, agent, *last.search(), last.failure->node))
                return failingWith(base, *failure);
        return std::nullopt;
    }

    /// A change has fixed nothing if the agent gets going as soon, for as long and with as little waiting without it.
    bool beatsDoingNothing(const Trial& trial, Tick lastedUntil) {
        const Control& alone = control();
        const AgentId agent = obstacle_.agent;
        const Tick gain = unchanged_->tally().lostBy(agent, end_) - trial.tally().lostBy(agent, end_);
        if (!alone.resumesAt || gain >= briefly)
            return true;
        return gain >= 0 &&
               (*alone.resumesAt > *trial.resumedAt() || (!alone.lasts && lastedUntil > alone.until + briefly));
    }

    bool accept(Fix fix, Trial& trial) {
        const SimView& sim = trial.sim();
        const AgentId agent = obstacle_.agent;
        const Tick wait = *trial.resumedAt() - run_.now();
        fix.state = sim.rules.states[trial.state()].name;
        fix.resumesAt = *trial.resumedAt();
        fix.worksFor = trial.lastedUntil() - fix.resumesAt;
        const Tick waits = trial.lostSinceResuming();
        Fact outcome = waits == 0 ? say::notBlockedAgain(length_) : say::waitsInAll(waits, length_);
        if (const std::optional<Trial::NewFailure>& newFailure = trial.newFailure()) {
            fix.then = sim.rules.reasons[newFailure->obstacle.reason].name;
            outcome = say::keepsGoingFor(fix.worksFor, newFailure->clause);
        } else if (trial.finishedAt()) {
            outcome = say::doneAfter(fix.worksFor);
        } else if (!sim.body(agent).alive()) {
            fix.then = sim.rules.reasons[reason::dead].name;
            outcome = sim.body(agent).dead ? say::diesLater(deathOf(sim, agent).manner, fix.worksFor)
                                           : say::removedLater(fix.worksFor);
        }
        fix.proof = say::proof(thing(sim, agent),
                               !trial.isJob()                         ? say::getsOnWith(task(sim, trial.state()))
                               : obstacle_.reason == reason::noOrders ? say::isAtWork()
                                                                      : say::isBackAtWork(),
                               wait < 5 * ticksPerMinute ? say::secondsLater(wait / 10.0) : say::atTime(fix.resumesAt),
                               outcome);
        ticksLeft_ -= end_ - sim.now();
        trial.runOn(end_, progress_);
        return beatsDoingNothing(trial, fix.resumesAt + fix.worksFor) && !(progress_ && progress_->cancelled()) &&
               ranking.add(std::move(fix), agent, trial.tally(), unchanged_->tally(), end_);
    }

    const Simulation& run_;
    const Obstacle& obstacle_;
    StateId goal_;
    bool afterShift_;
    Progress* progress_;
    Tick length_;
    Tick end_;
    Tick ticksLeft_;
    int attempts_ = 0;
    std::optional<Trial> unchanged_;
    Control control_;
};

} // namespace

void addFixes(const Simulation& run, const Obstacle& obstacle, Answer& answer, Progress* progress) {
    answer.hasFixes = true;
    const SimView& sim = run.sim();
    if (!obstacle)
        return;
    // A closed task is no problem by itself, but whoever asks about it may well want it open.
    const Entry* entry = obstacle.state ? entryOf(sim.mind(obstacle.agent), obstacle.state, obstacle.target) : nullptr;
    const bool isShutTask =
        entry && entry->work && obstacle.reason != reason::nothingNeeded && obstacle.reason != reason::orderMet;
    if (!isShutTask && (answer.verdict.empty() ? sim.waitsAsAccepted(obstacle.agent)
                                               : sim.accepts(obstacle.state, obstacle.target, obstacle.reason))) {
        answer.noFix = say::acceptedWait();
        return;
    }
    // In time off, only what would still block the agent afterwards wants a fix, unless an order changed the hours.
    const bool isOff = obstacle.reason == reason::offSchedule && obstacle.until &&
                       std::ranges::none_of(answer.causes, [](const Cause& cause) { return cause.order.has_value(); });
    const std::vector<Obstacle> behind = isOff ? obstaclesBehind(sim, obstacle) : std::vector<Obstacle>();
    const Obstacle& toLift = !behind.empty() && behind.front().state == obstacle.state ? behind.front() : obstacle;
    FixFinder finder(run, toLift, isOff, progress);
    if (isOff &&
        (!toLift.failure || *obstacle.until + briefly > run.now() + trialLength(sim) || finder.control().resumesAt)) {
        answer.noFix = say::timeOffEnds(obstacle.until);
        return;
    }
    std::vector<Remedy> remedies = undoing(run, answer.causes);
    std::ranges::move(remediesFor(sim, toLift), std::back_inserter(remedies));
    moveToFront(remedies, std::not_fn(&Remedy::isGift));
    finder.prove(remedies);
    answer.fixes = finder.ranking.best();
    if (answer.fixes.empty())
        answer.noFix = finder.whyNone();
}

} // namespace reeve::explain
