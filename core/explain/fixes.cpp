#include "core/explain/fixes.h"

#include "core/explain/remedies.h"
#include "core/explain/sentences.h"
#include "core/explain/words.h"
#include "core/scenario/reader.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

constexpr std::size_t mostFixes = 4;
constexpr std::size_t mostSteps = 5;
/// A trial lasts a day, or in a crowd so many agent-ticks, but never less than `shortestTrial`.
constexpr std::int64_t trialWork = 240'000;
constexpr Tick shortestTrial = 240;
/// All trials of one question together last at most so many whole ones.
constexpr int trialsInAll = 7;
constexpr int mostAttempts = 24;

/// A copy of the run, watched for whether one agent gets on with one state.
class Trial : Listener {
public:
    /// With no state, any job will do.
    Trial(const Simulation& run, AgentId agent, StateId state) : run_(run), agent_(agent), state_(state), began_(run.now()) {
        run_.addListener(*this);
    }

    std::optional<Tick> resumedAt;
    /// Whether it has moved goods, restored a need or finished the state since.
    bool achieved = false;
    bool finished = false;
    /// What it failed with, before or after that.
    std::optional<Obstacle> setback;

    const Stage& stage() const { return run_.stage(); }
    StateId state() const { return state_; }
    bool isOver() const { return finished || setback || !stage().body(agent_).alive(); }
    bool worked() const { return resumedAt && (achieved || (!isOver() && stage().mind(agent_).status == Status::Busy)); }

    bool give(const Value& written) {
        const Result<Order> order = readOrder(written, run_.scenario(), run_.now());
        return order && run_.give(*order);
    }

    /// With `patient`, failures count only once it has got somewhere.
    void runTo(Tick end, bool patient, const Progress* progress) {
        while (run_.now() < end && !isOver() && !(progress && progress->cancelled())) {
            run_.step();
            if (!resumedAt && !finished && stage().mind(agent_).status == Status::Busy && isAtIt() && stage().mind(agent_).acted) {
                resumedAt = run_.now();
                state_ = stage().mind(agent_).runningEntry()->state;
            }
            if (setback && patient && !achieved)
            {
 resumedAt.reset();
 setback.reset();
}
        }
    }

private:
    bool isAtIt() const {
        const Entry* entry = stage().mind(agent_).runningEntry();
        return entry && (state_ ? entry->state == state_ : entry->isJob);
    }

    EventKinds wanted() const override { return eventKinds(EventKind::Progress, EventKind::Queued, EventKind::End, EventKind::Stuck); }

    void on(const Event& event, const Stage& stage) override {
        if (event.agent != agent_ || event.tick == began_)
            return;
        if (event.kind == EventKind::Progress)
            achieved = achieved || isAtIt();
        else if (event.kind == EventKind::Stuck && isAtIt())
            setback = obstacleOf(stage, agent_);
        if (event.state != state_)
            return;
        const Entry* entry = entryOf(stage.mind(agent_), event.state, event.subject);
        if (event.kind == EventKind::End && event.ending == Ending::Success) {
            achieved = true;
            finished = !entry->isJob;
        } else if (event.kind == EventKind::Queued && entry->retryAt > event.tick && !entry->failures.empty() &&
                   entry->failures.back().tick > began_) {
            setback = failingWith({agent_, entry->state, entry->target, entry->rank.category}, entry->failures.back());
        }
    }

    Simulation run_;
    AgentId agent_;
    StateId state_;
    Tick began_;
};

class Prover {
public:
    Prover(const Simulation& run, const Obstacle& obstacle, Progress* progress)
        : run_(run), obstacle_(obstacle), goal_(obstacle.reason == reason::looping ? StateId() : obstacle.state), progress_(progress),
          length_(static_cast<Tick>(std::clamp<std::int64_t>(trialWork / std::ssize(run.state().minds), shortestTrial, ticksPerDay))),
          ticksLeft_(trialsInAll * length_) {}

    std::vector<Fix> fixes;
    int attempts = 0;
    /// When the agent gets going with no help, if that came before some fix did.
    std::optional<Tick> resumesAlone;

    void prove(const std::vector<Remedy>& remedies) {
        for (const Remedy& remedy : remedies) {
            if (progress_)
                progress_->report(static_cast<double>(&remedy - remedies.data()) / static_cast<double>(remedies.size()));
            if (fixes.size() < mostFixes)
                attempt({remedy}, obstacle_);
        }
    }

private:
    bool attempt(const std::vector<Remedy>& steps, const Obstacle& last) {
        if (ticksLeft_ < length_ || attempts == mostAttempts || (progress_ && progress_->cancelled()))
            return false;
        Fix fix = planOf(steps);
        // A fix that only adds to another is no smaller change.
        for (const Fix& other : fixes)
            if (std::ranges::all_of(other.orders, [&](const Value& order) { return std::ranges::count(fix.orders, order) > 0; }))
                return false;
        ++attempts;
        StateId state = goal_;
        for (const Remedy& step : steps)
            state = step.job ? step.job : state;
        const bool patient = std::ranges::any_of(steps, &Remedy::indirect);

        Trial trial(run_, obstacle_.agent, state);
        if (!std::ranges::all_of(fix.orders, [&](const Value& order) { return trial.give(order); }))
            return false;
        std::optional<Obstacle> next = patient ? std::nullopt : plainlyStillBlocked(trial.stage(), last, state);
        if (!next) {
            trial.runTo(run_.now() + length_, patient, progress_);
            ticksLeft_ -= trial.stage().now() - run_.now();
            if (progress_ && progress_->cancelled())
                return false;
            if (trial.worked())
                return accept(std::move(fix), trial);
            next = trial.setback;
        }
        if (!next || steps.size() == mostSteps || !steps.front().extends)
            return false;
        for (const Remedy& step : nextSteps(fix, state, *next)) {
            std::vector<Remedy> longer = steps;
            longer.push_back(step);
            if (step.extends && attempt(longer, *next))
                return true;
        }
        return false;
    }

    /// The next step is taken now too, so it is worked out in the world as the earlier steps leave it.
    std::vector<Remedy> nextSteps(const Fix& fix, StateId state, const Obstacle& next) const {
        Trial now(run_, obstacle_.agent, state);
        for (const Value& order : fix.orders)
            now.give(order);
        const World& world = now.stage().world();
        const auto existsYet = [&](Ref ref) {
            return ref.object() ? ref.object().index < world.objects.size() : !ref.agent() || ref.agent().index < world.bodies.size();
        };
        const Search search = next.search() ? *next.search() : Search();
        if (!std::ranges::all_of(std::array{next.target, search.only, search.centre, Ref(search.job), next.failure ? next.failure->subject : Ref()}, existsYet))
            return {};
        std::vector<Remedy> steps = remediesFor(now.stage(), next);
        std::erase_if(steps, [&](const Remedy& step) {
            Value first = step.orders.front();
            first.editMembers().insert(first.editMembers().begin(), {"tick", run_.now()});
            return std::ranges::count(fix.orders, first) > 0;
        });
        steps.resize(std::min<std::size_t>(steps.size(), 2));
        return steps;
    }

    /// What can be seen to block the agent without running.
    std::optional<Obstacle> plainlyStillBlocked(const Stage& stage, const Obstacle& last, StateId state) const {
        const AgentId agent = obstacle_.agent;
        const Mind& mind = stage.mind(agent);
        const Entry* entry = state ? entryOf(mind, state, last.target) : firstJob(mind);
        entry = entry || !state ? entry : entryOf(mind, state);
        if (!entry)
            return Obstacle{.agent = agent, .state = state, .reason = mind.jobEnding};
        const Obstacle base{agent, entry->state, entry->target, entry->rank.category};
        if (const Verdict permission = permissionOf(stage, agent, base.category); permission.reason && permission.reason != reason::scared)
            return Obstacle{agent, base.state, base.target, base.category, permission.reason};
        if (last.search() && entry->target == last.target && last.reason != reason::nothingNeeded)
            if (const std::optional<Failure> failure = ask(stage, agent, *last.search(), last.failure->node))
                return failingWith(base, *failure);
        return std::nullopt;
    }

    Fix planOf(const std::vector<Remedy>& steps) const {
        Fix fix{.kind = steps.front().kind};
        for (const Remedy& step : steps) {
            fix.text += fix.text.empty() ? capitalised(step.text) : ", then " + step.text;
            for (Value order : step.orders) {
                order.editMembers().insert(order.editMembers().begin(), {"tick", run_.now()});
                fix.orders.push_back(std::move(order));
            }
        }
        return fix;
    }

    /// A change has fixed nothing if the agent gets going just as soon without it.
    bool beatsDoingNothing(Tick resumedAt) {
        if (!control_)
            control_.emplace(run_, obstacle_.agent, goal_);
        const Tick from = control_->stage().now();
        control_->runTo(resumedAt, true, progress_);
        while (control_->resumedAt && !control_->achieved && !control_->isOver() && control_->stage().now() < run_.now() + length_)
            control_->runTo(control_->stage().now() + 1, true, nullptr);
        ticksLeft_ -= control_->stage().now() - from;
        if (!control_->worked() || *control_->resumedAt > resumedAt)
            return true;
        resumesAlone = control_->resumedAt;
        return false;
    }

    bool accept(Fix fix, const Trial& trial) {
        if (!beatsDoingNothing(*trial.resumedAt))
            return false;
        const Stage& stage = trial.stage();
        const Tick wait = *trial.resumedAt - run_.now();
        const Entry* entry = entryOf(stage.mind(obstacle_.agent), trial.state());
        fix.state = stage.rules.states[trial.state()].name;
        fix.resumesAt = *trial.resumedAt;
        fix.worksFor = stage.now() - fix.resumesAt;
        const std::string span = formatDuration(fix.worksFor);
        std::string outcome = fmt::format("is not blocked again in the {} tried", formatDuration(length_));
        if (trial.setback) {
            fix.then = stage.rules.reasons[trial.setback->reason].name;
            outcome = fmt::format("keeps going for {}; then {}", span, clauseOf(stage, *trial.setback));
        } else if (trial.isOver()) {
            fix.then = trial.finished ? "" : stage.rules.reasons[reason::dead].name;
            outcome = (trial.finished ? "is done after " : "is lost to the colony after ") + span;
        }
        fix.proof = fmt::format("{} {} {}, and {}.", called(stage, obstacle_.agent),
                                entry && entry->isJob ? "is back at work" : "gets on with " + taskText(stage, trial.state()),
                                wait < 5 * ticksPerMinute ? fmt::format("{:.1f} s later", wait / 10.0) : "at " + timeText(run_.stage(), fix.resumesAt), outcome);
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
    const Stage& stage = run.stage();
    Prover prover(run, obstacle, progress);
    prover.prove(remediesFor(stage, obstacle));
    answer.fixes = std::move(prover.fixes);
    if (!answer.fixes.empty())
        return;
    const std::optional<Tick> ends = prover.resumesAlone ? prover.resumesAlone : obstacle.until;
    if (progress && progress->cancelled())
        answer.noFix = "The search for a fix was cancelled.";
    else if (ends)
        answer.noFix = fmt::format("No fix is needed: this ends by itself at {}.", timeText(stage, *ends));
    else if (obstacle.search() && !ask(stage, obstacle.agent, *obstacle.search()))
        answer.noFix = "No fix is needed: the obstacle has just gone.";
    else if (prover.attempts > 0)
        answer.noFix = fmt::format("No fix was found: {} tried, and did not help.", counted(prover.attempts, "change") + (prover.attempts == 1 ? " was" : " were"));
    else
        answer.noFix = "No fix was found: no small change to the world removes this. The rules may have to change.";
}

} // namespace reeve::explain
