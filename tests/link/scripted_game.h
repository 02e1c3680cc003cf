#pragma once

#include "core/link/linked_source.h"

#include <QTemporaryDir>

#include <deque>
#include <thread>

namespace reeve::test {

/// A link with nothing at the other end, and all that it does to its wire.
struct OpenLink {
    QTemporaryDir folder;
    std::vector<std::string> sent;
    std::vector<std::string> warnings;
    std::vector<std::string> printed;
    std::optional<std::string> hungUp;
    int files = 0;
    std::shared_ptr<GameLink> link;

    explicit OpenLink(bool isProgram = false, std::function<void(std::string)> send = {});
    /// What the recording's file holds.
    std::string recorded() const;
    qsizetype filesOnDisk() const;
};

/// A game on a thread of its own that speaks the link, and writes whatever its script says. It never keeps time.
/// It refuses the order `refused`, and has ada obey `rest` at once.
class ScriptedGame {
public:
    struct Past {
        /// How often the game has restarted.
        int restarts = 0;
        /// The orders that it has taken since, by `do`, with the tick at which each came.
        std::map<std::string, Tick> orders;
    };
    struct Script {
        /// With single quotes.
        std::string header;
        std::function<std::string(Tick, const Past&)> linesOf;
        Tick lastTick = 100'000;
        std::vector<std::string> options;
    };

    explicit ScriptedGame(Script script);
    ScriptedGame(const ScriptedGame&) = delete;
    ScriptedGame& operator=(const ScriptedGame&) = delete;
    ~ScriptedGame();

    RunSource& source() { return *source_; }
    LiveGame& live() { return *source_->game(); }
    OpenLink& wire() { return wire_; }
    /// The last tick that the game has played.
    Tick played() const { return played_; }
    Past past();
    /// Runs as the window does, until something stops the game.
    Halt runToHalt();
    /// As if it had heard nothing for five seconds.
    void runAway();

private:
    void serve();
    void answer(const Value& request);
    void begin();
    void reply(int id, Value keys = Value::object());

    Script script_;
    std::mutex mutex_;
    std::condition_variable asked_;
    std::deque<std::string> requests_;
    Past past_;
    bool ends_ = false;
    std::atomic<Tick> played_ = 0;
    /// The tick to play up to, and the request to answer then.
    std::atomic<Tick> until_ = 0;
    int runId_ = 0;
    OpenLink wire_;
    std::thread thread_;
    std::unique_ptr<RunSource> source_;
};

} // namespace reeve::test
