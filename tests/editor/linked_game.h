#pragma once

#include "core/breakpoints/breakpoint.h"

#include <QStringList>

// What every way into a game must do, tried with the real window.

namespace reeve::test {

struct LinkedGame {
    QStringList command;
    /// It stops the game at `tick`, after which `agent` stays idle for a reason that has these words.
    Breakpoint breakpoint;
    Tick tick = 0;
    std::string agent;
    QString reason;
    /// Words from one of the game's options that works, and from one that does not.
    QString fix;
    QString uselessFix;
    /// Whether that is instead an order from the agent's menu.
    bool uselessIsInTheMenu = false;
    /// The way from the agent to free ground.
    Pos toFreeGround{2, 0};
    /// How long any one step may take, in milliseconds.
    int patience = 60'000;
};

/// A breakpoint stops the game on its tick, and the game proves one fix and rejects another. Applied, the fix works.
void checkBreakpointAndFixes(const LinkedGame& game);
/// An agent that is dragged gets the order, and the game's recording has it.
void checkDraggedOrder(const LinkedGame& game);
void checkKillingTheGame(const LinkedGame& game);
/// The game is paused when the window is killed, and must then end well by itself.
void checkKillingTheWindow(const LinkedGame& game);

} // namespace reeve::test
