#pragma once

#include "core/answers/game_trials.h"

#include <QObject>

namespace reeve::editor {

class Workbench;

/// The trials of orders in a linked game, on another thread. There is one set at a time, and an order ends it.
class Trials : public QObject {
    Q_OBJECT

public:
    explicit Trials(Workbench& bench);

    /// Tries orders as fixes for an agent at the cursor, or with none the game's own options.
    void start(const std::string& agent, const std::vector<Value>& orders = {});
    /// Keeps what has been found, and takes the game back to where it was.
    void cancel();
    void close();
    /// Gives the order at the tick at which it was tried, and goes to where the agent is at work.
    void apply(const GameTrials::Trial& trial);

    /// Nothing if there are none to show.
    const std::optional<GameTrials>& found() const { return found_; }

signals:
    void changed();

private:
    void stop();
    void receive(int serial, const GameTrials& found);

    Workbench& bench_;
    std::optional<GameTrials> found_;
    /// Those of the same agent and tick, which stay when the user tries one more order.
    std::vector<GameTrials::Trial> earlier_;
    /// Tells the news of these trials from that of earlier ones.
    int serial_ = 0;
    bool outlivedItsRecording_ = false;
    /// Where to go once the game has taken the order that is being applied.
    std::optional<Tick> resumesAt_;
};

} // namespace reeve::editor
