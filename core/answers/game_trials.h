#pragma once

#include "core/base/value.h"
#include "core/wording/sentence.h"

namespace reeve {

/// What came of trying orders in a linked game itself, as fixes for one agent.
struct GameTrials {
    struct Trial {
        /// As the game takes it.
        Value order;
        Fact change;
        bool works = false;
        Fact outcome;
        /// When the agent was first busy after the order, if it was.
        std::optional<Tick> resumesAt;
    };

    std::string agent;
    /// When each order was given.
    Tick tick = 0;
    Clock clock;
    /// How the agent fared with no order.
    Fact control;
    /// In the order tried.
    std::vector<Trial> trials;
    /// What the game is doing now. Nothing once all is done.
    Fact doing;
    /// What the replays were checked against, or why no more could be tried.
    Fact conclusion;
    /// Whether it was cut short, by the user or by the game.
    bool unfinished = false;

    std::string text(const Fact& fact) const { return sentence(fact, {clock, tick}); }
};

} // namespace reeve
