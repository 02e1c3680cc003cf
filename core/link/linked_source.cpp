#include "core/link/linked_source.h"

#include "core/files/platform.h"
#include "core/link/order_trials.h"
#include "core/recording/recording_source.h"
#include "core/replay/history.h"
#include "core/wording/trials.h"

namespace reeve {
namespace {

/// How long `playOn` stays with a game that it lets go a tick at a time.
constexpr std::chrono::milliseconds lockstepSlice{15};

/// A recording that grows as the game plays. The game stands at its end, or is away on a replay.
///
/// With no breakpoint the game runs free, and its lines are read as they come. With any, it is asked for one tick at a
/// time, and for the next only once the last has hit none. So a game stops on the exact tick of any kind of breakpoint,
/// and needs to know of none.
class LinkedSource final : public RecordingSource, LiveGame {
public:
    LinkedSource(std::shared_ptr<GameLink> link, GameLink::State state, std::shared_ptr<recording::Recording> recording,
                 Progress& progress)
        : RecordingSource(std::move(recording), progress, Following::Yes), link_(*link),
          driver_(std::make_shared<GameDriver>(std::move(link))), state_(std::move(state)),
          pausedAt_(state_.recordedTo) {
        history().seek(never, progress);
    }
    LinkedSource(const LinkedSource&) = delete;
    LinkedSource& operator=(const LinkedSource&) = delete;
    ~LinkedSource() override { link_.close(); }

    LiveGame* game() override { return state_.closed ? nullptr : this; }

    Change poll(Progress& progress) override {
        absorb(progress);
        // Once the game has gone the window runs through the rest itself, and hears of a breakpoint that way.
        if (asked_ && !state_.closed)
            runOnWithGame(progress);
        // A game that heard nothing from us for a while has played on.
        if (!asked_ && state_.abilities.pauses && !state_.replaying && state_.recordedTo > pausedAt_)
            if (const GameDriver::Turn turn = driver_->turnIfFree())
                stopGame(progress);
        if (change_ != Change::None)
            playToTheEnd(progress);
        return std::exchange(change_, Change::None);
    }

    bool setsThePace() const override { return state_.abilities.pauses && (asked_ || tick() >= state_.recordedTo); }

    std::optional<Halt> playOn(double speed, Progress& progress) override {
        const GameDriver::Turn turn = driver_->takeTurn();
        if (const Result<void> back = standAt(never, progress); !back)
            return Halt{back.error().front().message};
        const auto deadline = std::chrono::steady_clock::now() + lockstepSlice;
        for (std::optional<Value> reply;;) {
            runOnWithGame(progress);
            if (halt_ || (reply && !(*reply)["error"].isNull() && !state_.closed && reply->has("reply"))) {
                stopGame(progress);
                return halt_ ? std::exchange(halt_, {}) : Halt{"The game goes no further: " + (*reply)["error"].text()};
            }
            const bool inLockstep = hasBreakpoints();
            // A game that has heard nothing for a while plays on, and forgets where it was to stop.
            if (!asked_ || (reply && asked_->until) || state_.recordedTo > asked_->until.value_or(never) ||
                asked_->speed != speed || asked_->until.has_value() != inLockstep)
                askToRun(speed, inLockstep ? std::optional(state_.recordedTo + 1) : std::nullopt);
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
            if (state_.closed || left.count() <= 0)
                return {};
            reply = link_.replyTo(asked_->id, inLockstep ? left : std::chrono::milliseconds(0));
            if (!reply)
                return {};
            absorb(progress);
        }
    }

    std::optional<Halt> pause(Progress& progress) override {
        if (asked_) {
            const GameDriver::Turn turn = driver_->takeTurn();
            stopGame(progress);
            runOnWithGame(progress);
        }
        return std::exchange(halt_, {});
    }

    bool playTo(Tick to, Progress& progress) override {
        if (!state_.abilities.pauses)
            return false;
        const GameDriver::Turn turn = driver_->takeTurn();
        asked_.reset();
        const Result<Value> reply = standAt(never, progress).and_then([&] { return driver_->runUntil(to, progress); });
        absorbPause(progress);
        if (!reply && !progress.cancelled())
            link_.warn(reply.error().front().message);
        else if (reply && !(*reply)["error"].isNull())
            link_.warn("The game goes no further: " + (*reply)["error"].text());
        return reply && state_.recordedTo >= to;
    }

    Result<void> rewind(Progress& progress) override {
        const GameDriver::Turn turn = driver_->takeTurn();
        return pauseAtCursor(progress).and_then([&](Tick at) { return standAt(at, progress); });
    }

    Result<void> give(const Value& order, Progress& progress) override {
        const GameDriver::Turn turn = driver_->takeTurn();
        const bool wasRunning = asked_.has_value();
        const Result<Tick> at = state_.abilities.pauses ? pauseAtCursor(progress) : Result<Tick>(never);
        if (!at)
            return tl::unexpected(at.error());
        if (*at < state_.recordedTo && state_.abilities.replays)
            return giveInThePast(*at, order, progress);
        if (Result<void> there = standAt(*at, progress); !there)
            return there;
        // What the order does at once is part of a tick that has been looked at already.
        const bool looksAgain = wasRunning && !halt_ && hasBreakpoints();
        const std::optional<Halt> before = looksAgain ? hitAtCursor(progress) : std::nullopt;
        const Result<std::optional<std::string>> refusal = driver_->give(order, progress);
        absorb(progress);
        if (const std::optional<Halt> after = looksAgain ? hitAtCursor(progress) : std::nullopt;
            after && after->text != before.value_or(Halt()).text)
            halt_ = after;
        if (refusal && *refusal)
            return refused(**refusal);
        return refusal.map([](const auto&) {});
    }

    Deferred<bool> bringBack() override {
        return [driver = driver_, clock = info().clock](Progress& progress) {
            driver->lendTo(progress, [&] { bringGameBack(*driver, clock, progress); });
            return !driver->link().state().replaying;
        };
    }

    Deferred<GameTrials> tryOrders(const std::string& agent, const std::vector<Value>& orders,
                                   std::function<void(const GameTrials&)> found) override {
        Progress progress;
        pause(progress);
        const Tick span = 2 * std::min(history().view().rules.settings.problemAfter, limits::ticks / 4);
        return [driver = driver_, trials = GameTrials{agent, std::min(tick(), state_.recordedTo), info().clock}, orders,
                span, found = std::move(found)](Progress& own) {
            return tryInGame(*driver, trials, orders, span, found, own);
        };
    }

private:
    /// The request to run that the game is following.
    struct Asked {
        int id = 0;
        double speed = 1;
        std::optional<Tick> until;
    };

    void describe(RunInfo& info) const override {
        info.fromLink = true;
        info.growing = !state_.closed;
        info.gameIsAway = state_.replaying;
        if (!state_.closed)
            info.game = state_.abilities;
    }

    /// Reads what has arrived. The cursor stays, unless the game has begun another match.
    void absorb(Progress& progress) {
        const GameLink::State before = std::exchange(state_, link_.state());
        if (state_.closed != before.closed || state_.replaying != before.replaying)
            change_ = std::max(change_, Change::Grew);
        if (state_.replaying)
            asked_.reset();
        if (state_.writes == before.writes)
            return;
        // All of it is read even if the work in hand is cancelled, as nothing would come back for the rest.
        Progress whole;
        if (state_.match != before.match && asked_ && !halt_) {
            readOn(before.recording, whole);
            if (const std::optional<Halt> hit = runTo(never, whole))
                halt_ = Halt{hit->text + ". The game has since begun another match; that one is in " +
                             pathText(before.recording.filename())};
        }
        change_ = std::max(change_, readOn(state_.recording, whole));
        if (state_.match != before.match) {
            history().seek(0, progress);
            asked_.reset();
        }
        if (state_.recording != before.recording)
            pausedAt_ = state_.recordedTo;
    }

    /// The same for a game that has just been stopped.
    void absorbPause(Progress& progress) {
        absorb(progress);
        pausedAt_ = state_.recordedTo;
    }

    /// Takes the cursor over the ticks that the game has played since, and keeps the first breakpoint that they hit.
    void runOnWithGame(Progress& progress) {
        if (!halt_ && state_.recordedTo > tick())
            halt_ = runTo(state_.recordedTo, progress);
    }

    void askToRun(double speed, std::optional<Tick> until) {
        Value keys = Value::object({{"speed", speed}});
        setIfAny(keys, "until", until);
        asked_ = {link_.send("run", keys), speed, until};
    }

    void stopGame(Progress& progress) {
        asked_.reset();
        link_.pause();
        absorbPause(progress);
    }

    std::optional<Halt> hitAtCursor(Progress& progress) {
        const Tick cursor = tick();
        history().seek(cursor - 1);
        return runTo(cursor, progress);
    }

    static Result<void> refused(const std::string& why) { return errorIn({}, "The game refuses the order: " + why); }

    Result<void> wentAnotherWay(const Fact& difference) {
        return errorIn({}, sentence(say::goesOnFromReplay(difference), {info().clock}));
    }

    Result<void> giveInThePast(Tick at, const Value& order, Progress& progress) {
        const Result<GameDriver::Branch> branch = driver_->branch(at, order, progress);
        absorb(progress);
        return branch.and_then([this](const GameDriver::Branch& made) {
            return made.difference ? wentAnotherWay(made.difference)
                   : made.refusal  ? refused(*made.refusal)
                                   : Result<void>();
        });
    }

    /// Returns the cursor's tick, or `never` for a cursor that is with the game. That stays with it, however long the
    /// game takes to finish its tick.
    Result<Tick> pauseAtCursor(Progress& progress) {
        const bool isWithTheGame = setsThePace();
        asked_.reset();
        if (const Result<Value> paused = link_.ask("pause", Value::object(), progress); !paused)
            return tl::unexpected(paused.error());
        absorbPause(progress);
        if (isWithTheGame)
            runOnWithGame(progress);
        return isWithTheGame ? never : tick();
    }

    Result<void> standAt(Tick to, Progress& progress) {
        absorb(progress);
        if (to < state_.recordedTo && !state_.abilities.replays)
            return errorIn({},
                           "The game has played past this tick, and does not offer to replay. Go to the end first.");
        const Result<Fact> differs = driver_->standAt(to, progress);
        absorb(progress);
        return differs.and_then([this](const Fact& how) { return how ? wentAnotherWay(how) : Result<void>(); });
    }

    GameLink& link_;
    std::shared_ptr<GameDriver> driver_;
    /// The link as it was when the recording was last read.
    GameLink::State state_;
    std::optional<Asked> asked_;
    /// Where the game was last stopped. If it has got further unasked, it has played on by itself.
    Tick pausedAt_;
    /// A breakpoint that was hit, and that the window has not heard of yet.
    std::optional<Halt> halt_;
    /// What `poll` has yet to report.
    Change change_ = Change::None;
};

} // namespace

Result<std::unique_ptr<RunSource>> openLinkedSource(const std::shared_ptr<GameLink>& link, Progress& progress) {
    // The reply comes after all that the game's world starts with.
    if (link->state().abilities.pauses)
        link->pause();
    GameLink::State state = link->state();
    Result<std::shared_ptr<recording::Recording>> recording = readRecording(state.recording, progress, Following::Yes);
    if (!recording) {
        link->close();
        return tl::unexpected(recording.error());
    }
    return std::make_unique<LinkedSource>(link, std::move(state), std::move(*recording), progress);
}

} // namespace reeve
