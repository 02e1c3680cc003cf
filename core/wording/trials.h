#pragma once

#include "core/wording/common.h"

/// Trials of orders in a linked game.
namespace reeve::say {

inline constexpr FactKind<> gameCannotReplay{
    "Fixes are unavailable: a fix is proven by running it, and this game does not offer to replay."};

inline constexpr FactKind<> playingControl{"Replaying the game with no order…"};
inline constexpr FactKind<double, double> playingTrial{"Trying order {number} of {count} in the game…"};
inline constexpr FactKind<> bringingGameBack{"Taking the game back to where it was…"};

inline constexpr FactKind<Thing, Fact, TimeSpan> controlLoses{
    "With no order, {agent} loses {lost} of the next {span}."};
inline constexpr FactKind<Thing, When> controlLosesAgent{"With no order, {agent} is dead or gone by {when}."};
inline constexpr FactKind<Thing, TimeSpan> controlGetsNowhere{
    "With no order, the game reports nothing that {agent} gets done in the next {span}."};
inline constexpr FactKind<Thing, Fact, TimeSpan> controlNeedsNoFix{
    "No order was tried, as none is needed: {agent} loses {lost} of the next {span}."};

inline constexpr FactKind<Thing, When, Fact, TimeSpan, Facts> trialWorks{
    "{agent} is at work from {when}, and loses {lost} of the {span} tried.[ {all more}]"};
inline constexpr FactKind<> noneOfTheTime{"none"};
inline constexpr FactKind<> allTheTime{"all"};
inline constexpr FactKind<Facts> trialProduces{"It produces {few goods}."};
inline constexpr FactKind<Verbatim> gameRefuses{"The game refuses it[: {words}]."};
inline constexpr FactKind<Thing, Fact> trialStaysIdle{"{agent} does not get to work.[ At the end, {why}]"};
inline constexpr FactKind<Thing, When, Fact, TimeSpan, Fact> trialStillLoses{
    "{agent} sets off at {when}, but still loses {lost} of the {span} tried.[ At the end, {why}]"};
inline constexpr FactKind<Thing, TimeSpan> trialGetsNowhere{
    "{agent} is kept busy, but the game reports nothing that it gets done in the {span} tried."};
inline constexpr FactKind<Thing, TimeSpan, TimeSpan> trialMovesTheLoss{
    "It only moves the loss: {agent} gains {gained}, and the others lose {lost}."};
inline constexpr FactKind<Thing, When> trialLosesAgent{"{agent} is dead or gone by {when}."};
inline constexpr FactKind<When> trialEndsTheGame{"The game ends at {when}, sooner than it does otherwise."};

inline constexpr FactKind<When> replaysMatched{"Every replay matched the recording, event for event, up to {when}."};
inline constexpr FactKind<When, Verbatim, Verbatim> replayDiffers{
    "The game did not replay as it had played. At {when} the two differ.\nRecorded: {recorded}\nReplayed: "
    "{replayed}\n"};
inline constexpr FactKind<Fact> goesOnFromReplay{
    "{why} The game's old state is gone: it goes on from the replay, in a new recording."};
inline constexpr FactKind<Fact> nothingProven{"The trials have stopped. {why}"};
inline constexpr FactKind<Thing, When> noOptions{"The game names no order for {agent} at {when}."};
inline constexpr FactKind<When> gameEndsHere{"The game does not play past {when}, so no order can be tried."};
inline constexpr FactKind<Thing, When> notInTheGame{"The game has no living {agent} at {when}."};
inline constexpr FactKind<> trialsCancelled{"The trials were cancelled."};

} // namespace reeve::say
