#include "core/link/order_trials.h"

#include "core/explain/why.h"
#include "core/fixes/tally.h"
#include "core/link/game_orders.h"
#include "core/recording/recording_source.h"
#include "core/wording/fixes.h"
#include "core/wording/trials.h"

namespace reeve {
namespace {

/// Each costs a replay of the whole game so far.
constexpr std::size_t mostOptions = 6;
/// An agent that loses less than one part in so many of the time tried needs no fix.
constexpr int negligibleShare = 10;

/// How one agent and its team fared after the tick of the order.
struct Outcome {
    Tick until = 0;
    bool aliveBefore = false;
    bool aliveAfter = false;
    Tick lost = 0;
    std::int64_t othersLost = 0;
    std::optional<Tick> resumedAt;
    /// How often it got something done, and whether the game ever reports such things of anyone.
    int gains = 0;
    bool showsGains = false;
    std::map<std::string, double> output;
    /// The words of a `rejected` line.
    std::optional<std::string> refusal;
    /// Why it is idle or stuck at the end, if it is.
    Fact why;

    bool getsNowhere() const { return showsGains && gains == 0; }
};

class OutcomeListener : public Listener {
public:
    OutcomeListener(Outcome& outcome, AgentId agent, Tick from) : outcome_(outcome), agent_(agent), from_(from) {}

    EventKinds wanted() const override {
        return statusEvents | eventKinds(EventKind::Progress, EventKind::Output, EventKind::Rejected);
    }

    void on(const Event& event, const RunView& view) override {
        if (event.agent != agent_)
            return;
        if (event.kind == EventKind::Progress || event.kind == EventKind::Output)
            ++outcome_.gains;
        if (event.kind == EventKind::Output)
            outcome_.output[view.rules.goods.nameOf(event.good)] += event.units;
        // A game that takes its orders at the start of a tick refuses them then.
        if (event.kind == EventKind::Rejected && event.tick <= from_ + 1)
            outcome_.refusal = event.text;
    }

    Tick endTick(const RunView& view) override {
        if (!outcome_.resumedAt && view.agentState(agent_).status == Status::Busy)
            outcome_.resumedAt = view.now();
        return never;
    }

private:
    Outcome& outcome_;
    AgentId agent_;
    Tick from_;
};

Outcome outcomeIn(std::shared_ptr<recording::Recording> replay, const std::string& id, Tick from, Progress& progress) {
    recording::Player player(std::move(replay));
    player.runTo(from);
    const AgentId agent = player.find(id).agent();
    Outcome outcome{player.lastTick(), agent && player.agentState(agent).alive()};
    if (!outcome.aliveBefore)
        return outcome;
    explain::Tally tally;
    OutcomeListener listener(outcome, agent, from);
    Listeners both;
    both.add(tally);
    both.add(listener);
    player.play(outcome.until, both, progress);

    const AgentState state = player.agentState(agent);
    outcome.aliveAfter = state.alive();
    outcome.showsGains = player.rules.settings.showsProgress;
    outcome.lost = tally.lostBy(agent, outcome.until);
    for (AgentId other(0); other.index < player.agentCount(); ++other.index)
        if (other != agent && player.agentState(other).team == state.team)
            outcome.othersLost += tally.lostBy(other, outcome.until);
    if (state.isIdleOrStuck())
        outcome.why = why(player, player.evidence(), {.agent = player.nameOf(agent)}, nullptr, &progress)
                          .value_or(Answer())
                          .headline;
    return outcome;
}

Fact timeLost(const Outcome& outcome, Tick span) {
    return outcome.lost == 0      ? say::noneOfTheTime()
           : outcome.lost >= span ? say::allTheTime()
                                  : say::someTime(outcome.lost);
}

/// Why the order is no fix, or nothing if it is one.
Fact objectionTo(const Outcome& trial, const Outcome& control, const Thing& who, Tick span) {
    const Tick gained = control.lost - trial.lost;
    const std::int64_t othersLose = trial.othersLost - control.othersLost;
    // An agent that died, or was busy to no end, gains all the time in which it now works.
    const bool wasIdle = control.aliveAfter && control.lost * negligibleShare >= span;
    if (trial.refusal && trial.refusal != control.refusal)
        return say::gameRefuses(*trial.refusal);
    if (!trial.aliveAfter)
        return say::trialLosesAgent(who, trial.until);
    if (trial.until < control.until)
        return say::trialEndsTheGame(trial.until);
    if (!trial.resumedAt)
        return say::trialStaysIdle(who, trial.why);
    if (trial.lost > (wasIdle ? control.lost : span) / 2)
        return say::trialStillLoses(who, trial.resumedAt, timeLost(trial, span), span, trial.why);
    if (trial.gains == 0 && (trial.showsGains || control.showsGains))
        return say::trialGetsNowhere(who, span);
    if (const Tick worth = wasIdle ? gained : span - trial.lost; othersLose >= worth)
        return say::trialMovesTheLoss(who, worth, othersLose);
    return {};
}

Fact proofOf(const Outcome& trial, const Outcome& control, const Thing& who, Tick span) {
    Facts goods;
    for (const auto& [good, units] : trial.output)
        goods.push_back(say::amount(units, good));
    Facts more;
    if (!goods.empty())
        more.push_back(say::trialProduces(goods));
    if (trial.othersLost > control.othersLost)
        more.push_back(say::othersLose(trial.othersLost - control.othersLost));
    return say::trialWorks(who, trial.resumedAt, timeLost(trial, span), span, more);
}

class OrderTrials {
public:
    OrderTrials(GameDriver& driver, GameTrials& trials, const std::function<void(const GameTrials&)>& found,
                Progress& progress)
        : driver_(driver), trials_(trials), found_(found), progress_(progress) {}

    /// Returns the conclusion.
    Result<Fact> run(std::vector<Value> orders, Tick longest) {
        announce(say::playingControl());
        if (Result<Fact> differs = replay(); !differs || *differs)
            return differs;
        if (orders.empty()) {
            const Result<std::vector<Value>> named = options();
            if (!named || named->empty())
                return named.map([&](const auto&) { return say::noOptions(who_, trials_.tick); });
            orders = *named;
        }
        const Result<Outcome> control = playOn(from_ + longest);
        if (!control)
            return tl::unexpected(control.error());
        if (Fact needless = describeControl(*control))
            return needless;
        for (const Value& order : orders) {
            announce(
                say::playingTrial(static_cast<double>(trials_.trials.size() + 1), static_cast<double>(orders.size())));
            if (Result<Fact> differs = replay(); !differs || *differs)
                return differs;
            if (const Result<void> tried = tryOrder(order, *control); !tried)
                return tl::unexpected(tried.error());
        }
        return say::replaysMatched(trials_.tick);
    }

    void announce(Fact doing) {
        trials_.doing = std::move(doing);
        found_(trials_);
    }

private:
    /// Returns why nothing can be proven with it, if that is so.
    Result<Fact> replay() {
        return driver_.replay(trials_.tick, progress_).map([&](const GameDriver::Replay& replay) {
            from_ = std::max(0, replay.tick);
            trials_.unfinished = static_cast<bool>(replay.difference);
            return replay.difference ? say::nothingProven(replay.difference) : Fact();
        });
    }

    Result<std::vector<Value>> options() {
        return driver_.link()
            .ask("options", Value::object({{"agent", trials_.agent}}), progress_)
            .and_then([](const Value& reply) -> Result<std::vector<Value>> {
                if (!reply["error"].isNull())
                    return errorIn({}, "The game could not name its options: " + reply["error"].text());
                std::vector<Value> orders = reply["orders"].items();
                if (!std::ranges::all_of(orders, [](const Value& order) { return order.has("do"); }))
                    return errorIn({}, R"(The game's options must each be an object with the key "do".)");
                orders.resize(std::min(orders.size(), mostOptions));
                return orders;
            });
    }

    Result<Outcome> playOn(Tick to) {
        return driver_.runUntil(to, progress_)
            .and_then([&](const Value&) { return readRecording(driver_.link().state().replay, progress_); })
            .and_then([&](std::shared_ptr<recording::Recording> replay) -> Result<Outcome> {
                Outcome outcome = outcomeIn(std::move(replay), trials_.agent, from_, progress_);
                if (progress_.cancelled())
                    return errorIn({}, {});
                return outcome;
            });
    }

    /// Returns why no order is worth trying, if that is so.
    Fact describeControl(const Outcome& control) {
        const Tick span = control.until - from_;
        if (!control.aliveBefore)
            return say::notInTheGame(who_, from_);
        if (span <= 0)
            return say::gameEndsHere(from_);
        if (!control.aliveAfter)
            trials_.control = say::controlLosesAgent(who_, control.until);
        else if (control.lost * negligibleShare >= span)
            trials_.control = say::controlLoses(who_, timeLost(control, span), span);
        else if (control.getsNowhere())
            trials_.control = say::controlGetsNowhere(who_, span);
        else
            return say::controlNeedsNoFix(who_, timeLost(control, span), span);
        return {};
    }

    Result<void> tryOrder(const Value& order, const Outcome& control) {
        GameTrials::Trial trial{order, say::words(describeGameOrder(driver_.link().state().abilities, order))};
        const Result<std::optional<std::string>> refusal = driver_.give(order, progress_);
        if (!refusal)
            return tl::unexpected(refusal.error());
        if (*refusal) {
            trial.outcome = say::gameRefuses(**refusal);
        } else if (const Result<Outcome> outcome = playOn(control.until)) {
            const Tick span = control.until - from_;
            const Fact objection = objectionTo(*outcome, control, who_, span);
            trial.works = !objection;
            trial.outcome = objection ? objection : proofOf(*outcome, control, who_, span);
            trial.resumesAt = outcome->resumedAt;
        } else {
            return tl::unexpected(outcome.error());
        }
        trials_.trials.push_back(std::move(trial));
        return {};
    }

    GameDriver& driver_;
    GameTrials& trials_;
    const std::function<void(const GameTrials&)>& found_;
    Progress& progress_;
    Thing who_{trials_.agent};
    /// The tick at which the game stood for the order, which is later than the one asked for if the game skips that.
    Tick from_ = 0;
};

} // namespace

void bringGameBack(GameDriver& driver, const Clock& clock, Progress& progress) {
    if (const Result<Fact> differs = driver.standAt(never, progress); differs && *differs)
        driver.link().warn(sentence(say::goesOnFromReplay(*differs), {clock}));
}

GameTrials tryInGame(GameDriver& driver, GameTrials trials, std::vector<Value> orders, Tick span,
                     const std::function<void(const GameTrials&)>& found, Progress& progress) {
    driver.lendTo(progress, [&] {
        OrderTrials work(driver, trials, found, progress);
        const Result<Fact> conclusion = work.run(std::move(orders), span);
        trials.unfinished |= !conclusion;
        trials.conclusion = conclusion             ? *conclusion
                            : progress.cancelled() ? say::trialsCancelled()
                                                   : say::words(conclusion.error().front().message);
        if (progress.cancelled())
            return;
        work.announce(say::bringingGameBack());
        bringGameBack(driver, trials.clock, progress);
    });
    trials.doing = {};
    return trials;
}

} // namespace reeve
