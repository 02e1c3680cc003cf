#include "core/fixes/fixes.h"

#include "core/causes/postmortem.h"
#include "core/fixes/remedies.h"
#include "core/fixes/trial.h"
#include "core/obstacles/subjects.h"

namespace reeve::explain {
namespace {

constexpr std::size_t mostFixes = 4;
constexpr std::size_t mostSteps = 5;
/// A trial lasts a day, or in a crowd this many agent-ticks, but never less than `shortestTrial`.
constexpr std::int64_t trialWork = 600'000;
constexpr Tick shortestTrial = 240;
/// All the trials of one question together last at most this many full trials.
constexpr int trialsInAll = 6;
constexpr int mostAttempts = 24;
/// A change after which something else blocks the agent this soon is worth a further step.
constexpr Tick briefly = ticksPerHour / 2;

class FixFinder {
public:
    FixFinder(const Simulation& run, const Obstacle& obstacle, Progress* progress)
        : run_(run), obstacle_(obstacle), goal_(obstacle.reason == reason::looping ? StateId() : obstacle.state),
          progress_(progress), length_(static_cast<Tick>(std::clamp<std::int64_t>(
                                   trialWork / std::ssize(run.state().minds), shortestTrial, ticksPerDay))),
          ticksLeft_(trialsInAll * length_) {}

    std::vector<Fix> fixes;
    int attempts = 0;
    /// When the agent resumes with no fix at all, if a trial showed that it does.
    std::optional<Tick> resumesAlone;

    void prove(const std::vector<Remedy>& remedies) {
        for (const Remedy& remedy : remedies) {
            if (progress_)
                progress_->report(static_cast<double>(&remedy - remedies.data()) /
                                  static_cast<double>(remedies.size()));
            if (fixes.size() < mostFixes)
                attempt({remedy}, obstacle_);
        }
    }

private:
    bool attempt(const std::vector<Remedy>& steps, const Obstacle& last) {
        if (ticksLeft_ < length_ || attempts == mostAttempts || (progress_ && progress_->cancelled()))
            return false;
        Fix fix = planOf(steps);
        // A fix that contains another fix is not offered.
        for (const Fix& other : fixes)
            if (std::ranges::all_of(other.orders,
                                    [&](const Value& order) { return std::ranges::count(fix.orders, order) > 0; }))
                return false;
        ++attempts;
        StateId state = goal_;
        for (const Remedy& step : steps)
            state = step.job ? step.job : state;
        const bool patient = std::ranges::any_of(steps, &Remedy::indirect);

        Trial trial(run_, obstacle_.agent, state, patient);
        if (!std::ranges::all_of(fix.orders, [&](const Value& order) { return trial.give(order); }))
            return false;
        if (const std::optional<Obstacle> next = patient ? std::nullopt : plainlyStillBlocked(trial.sim(), last, state))
            return extend(steps, fix, state, *next);
        trial.runTo(run_.now() + length_, progress_);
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
            permission.reason && permission.reason != reason::scared)
            return Obstacle{agent, base.state, base.target, base.category, permission.reason};
        if (last.search() && entry->target == last.target && last.reason != reason::nothingNeeded)
            if (const std::optional<Failure> failure = ask(sim, agent, *last.search(), last.failure->node))
                return failingWith(base, *failure);
        return std::nullopt;
    }

    Fix planOf(const std::vector<Remedy>& steps) const {
        Fix fix{.kind = steps.front().kind};
        Facts changes;
        for (const Remedy& step : steps) {
            changes.push_back(step.change);
            for (Value order : step.orders) {
                order.editMembers().insert(order.editMembers().begin(), {"tick", run_.now()});
                fix.orders.push_back(std::move(order));
            }
        }
        fix.change = say::steps(changes);
        return fix;
    }

    /// A change has fixed nothing if the agent gets going as soon, and for as long, without it.
    bool beatsDoingNothing(const Trial& trial) {
        if (!control_)
            control_.emplace(run_, obstacle_.agent, goal_, true);
        const Tick from = control_->sim().now();
        control_->runTo(*trial.resumedAt(), progress_);
        if (control_->resumedAt())
            control_->runTo(run_.now() + length_, progress_);
        ticksLeft_ -= control_->sim().now() - from;
        if (!control_->worked() || *control_->resumedAt() > *trial.resumedAt())
            return true;
        if (control_->newFailure())
            return !trial.newFailure() || trial.lastedUntil() > control_->lastedUntil() + briefly;
        resumesAlone = control_->resumedAt();
        return false;
    }

    bool accept(Fix fix, const Trial& trial) {
        if (!beatsDoingNothing(trial) || (progress_ && progress_->cancelled()))
            return false;
        const SimView& sim = trial.sim();
        const AgentId agent = obstacle_.agent;
        const Tick wait = *trial.resumedAt() - run_.now();
        fix.state = sim.rules.states[trial.state()].name;
        fix.resumesAt = *trial.resumedAt();
        fix.worksFor = trial.lastedUntil() - fix.resumesAt;
        Fact outcome = say::notBlockedAgain(length_);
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
        fixes.push_back(std::move(fix));
        return true;
    }

    const Simulation& run_;
    const Obstacle& obstacle_;
    StateId goal_;
    Progress* progress_;
    Tick length_;
    Tick ticksLeft_;
    std::optional<Trial> control_;
};

} // namespace

void addFixes(const Simulation& run, const Obstacle& obstacle, Answer& answer, Progress* progress) {
    answer.hasFixes = true;
    if (!obstacle)
        return;
    const SimView& sim = run.sim();
    FixFinder prover(run, obstacle, progress);
    prover.prove(remediesFor(sim, obstacle));
    answer.fixes = std::move(prover.fixes);
    if (!answer.fixes.empty())
        return;
    const std::optional<Tick> ends =
        prover.resumesAlone || !obstaclesBehind(sim, obstacle).empty() ? prover.resumesAlone : obstacle.until;
    if (progress && progress->cancelled())
        answer.noFix = say::searchCancelled();
    else if (ends)
        answer.noFix = say::endsByItself(ends);
    else if (obstacle.search() && !ask(sim, obstacle.agent, *obstacle.search()))
        answer.noFix = say::obstacleGone();
    else if (prover.attempts > 0)
        answer.noFix = say::nothingHelped(say::tried({prover.attempts, "change"}));
    else if (obstacle.reason == reason::noOrders)
        answer.noFix = say::noSuchJob();
    else
        answer.noFix = say::noSmallChange();
}

} // namespace reeve::explain
