#pragma once

#include "core/link/game_link.h"
#include "core/wording/fact.h"

namespace reeve {

/// Moves a linked game through time: forwards by asking it to run, and backwards by replaying it with the orders that
/// it was given. The window's worker and a trial take turns at it, so each call needs a `Turn`.
class GameDriver {
public:
    using Turn = std::unique_lock<std::mutex>;

    /// Where a replay stands.
    struct Replay {
        Tick tick = 0;
        /// How it differs from the recording so far, if it does.
        Fact difference;
    };

    struct Branch {
        std::optional<std::string> refusal;
        Fact difference;
    };

    explicit GameDriver(std::shared_ptr<GameLink> link) : link_(std::move(link)) {}

    GameLink& link() const { return *link_; }

    /// Cancels the trial that has the turn, if one has.
    Turn takeTurn();
    /// Does not own the lock if another has the turn.
    Turn turnIfFree() { return {turn_, std::try_to_lock}; }
    /// Runs `trial` in a turn, during which `takeTurn` cancels `progress`.
    void lendTo(Progress& progress, const std::function<void()>& trial);

    /// Flat out. Returns the game's reply: the `tick` at which it stands, and an `error` if it could go no further.
    [[nodiscard]] Result<Value> runUntil(Tick tick, Progress& progress);
    /// Returns the game's refusal, if it refuses. Unless this is a replay, later replays give the order again.
    [[nodiscard]] Result<std::optional<std::string>> give(const Value& order, Progress& progress);
    /// Restarts the game, and plays it to a tick of the recording.
    [[nodiscard]] Result<Replay> replay(Tick to, Progress& progress);
    /// Makes the game stand at a tick of the recording, or with `never` at its end, by a replay if need be. Unless that
    /// gets to the end and is the same, it becomes the recording. Returns how it differs, if it does.
    [[nodiscard]] Result<Fact> standAt(Tick to, Progress& progress);

    /// Gives an order at an earlier tick of the recording. The replay becomes the recording, unless the game refuses
    /// the order: it then goes back to the end. Returns the refusal, or how the replay differs.
    [[nodiscard]] Result<Branch> branch(Tick at, const Value& order, Progress& progress);

private:
    void adopt(Tick at);

    struct Given {
        int match = 0;
        Tick tick = 0;
        Value order;
    };

    std::shared_ptr<GameLink> link_;
    std::vector<Given> given_;
    std::mutex turn_;
    std::mutex trialMutex_;
    Progress* trial_ = nullptr;
};

} // namespace reeve
