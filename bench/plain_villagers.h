#pragma once

#include "core/scenario/scenario.h"

#include <memory>

namespace reeve::bench {

/// Lumberjacks as a game programmer would write them: a switch polled every tick, and a tuned A* for each trip. They
/// follow the built-in rules and timings, and record nothing.
class PlainVillagers {
public:
    /// For a scenario of trees, lumber camps, villagers and their `assign` orders.
    explicit PlainVillagers(const Scenario& scenario);
    ~PlainVillagers();

    void run(Tick ticks);
    std::int64_t woodDelivered() const;

private:
    class Game;
    std::unique_ptr<Game> game_;
};

} // namespace reeve::bench
