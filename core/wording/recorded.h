#pragma once

#include "core/wording/common.h"

/// What the lines of a recording say.
namespace reeve::say {

// An agent's status.
inline constexpr FactKind<Thing> statusUnknown{
    "The recording does not say what {agent} is doing. It wants “enter” and “end” events."};
inline constexpr FactKind<Thing, RuleName, Verbatim, When> recordedBusy{
    "{agent} is busy[ with {state}][, at {path}][ since {since}]."};
inline constexpr FactKind<Thing, Fact, When, Fact> recordedDeath{"{agent} died[ {manner}] at {when}[: {why}]."};
inline constexpr FactKind<Thing, RuleName, When, Fact, Fact, When> heldUpSince{
    "{agent} has been {status} since {since}[: {why}].[ {note}][ That lasts until {until}.]"};
inline constexpr FactKind<> neverOrdered{"the recording shows no order or task for it"};
inline constexpr FactKind<> onlyRefused{"it has had no task, and its last order was refused"};
inline constexpr FactKind<RuleName> orderEnded{"an order ended its work[ in {state}]"};
inline constexpr FactKind<RuleName> finishedAll{"it finished[ {state}], and has started nothing since"};
inline constexpr FactKind<> unexplainedFailure{"a failure for which the recording gives no reason"};
inline constexpr FactKind<Fact> noReasonGiven{
    "[It {ending}, and has started nothing since. ]The recording gives no reason."};
inline constexpr FactKind<RuleName> brokeOff{"broke off {state}"};
inline constexpr FactKind<RuleName> wasInterrupted{"was interrupted in {state}"};
inline constexpr FactKind<RuleName> left{"left {state}"};
inline constexpr FactKind<When, RuleNames> onlyErrands{"Since {when} it has done nothing but {few errands}."};
inline constexpr FactKind<When> reasonSince{"That has been the reason since {when}."};
inline constexpr FactKind<> noFixes{
    "Fixes are unavailable: a fix is proven by running it, and a recording cannot be run."};

// Causes.
inline constexpr FactKind<When, Thing, Verbatim, Thing, Fact, Fact> failedIn{
    "At {when} {agent} failed[ in {node}][ at {target}]: {why}.[ {tries}]"};
inline constexpr FactKind<double, When> failedAgain{"Its last {count} tries have ended so, the first at {first}."};
inline constexpr FactKind<RuleName, Facts> searchRefused{
    "Its search[ for {type}] found none that it could use: {counts}."};
inline constexpr FactKind<RuleName> searchEmpty{"Its search[ for {type}] found nothing."};
inline constexpr FactKind<Thing, RuleName> ranOutOf{"{object} ran out of {good}"};
inline constexpr FactKind<Thing, Thing, RuleName> filledWith{"{agent} filled {object} with {good}"};
inline constexpr FactKind<Thing, RuleName> filledUpWith{"{object} filled up with {good}"};
inline constexpr FactKind<Thing, Thing> claimedIt{"{agent} claimed {object}"};
inline constexpr FactKind<Thing, RuleName, RuleName, When> supplierStopped{
    "{agent}, who had brought the last {good} there, became {status} at {when}."};
inline constexpr FactKind<Thing, RuleName, When> supplierDied{
    "{agent}, who had brought the last {good} there, died at {when}."};
inline constexpr FactKind<Thing> itsLastTarget{"That was what {agent} had last gone for."};
inline constexpr FactKind<When, Thing, Verbatim, Fact, Thing> ordered{
    "At {when} {agent} was given an order[ by {giver}][: {order}][ ({object})]."};
inline constexpr FactKind<Thing, Fact> orderRefused{"an order to {agent} was refused[: {why}]"};
inline constexpr FactKind<RuleName> thatEnded{"That ended[ {state}]."};
inline constexpr FactKind<RuleName> thatBegan{"That began[ {state}]."};
inline constexpr FactKind<> startedNothing{"No task followed."};
inline constexpr FactKind<Thing, RuleName> finishedState{"{agent} finished[ {state}]"};
inline constexpr FactKind<Thing> firstRecorded{"the recording began, and {agent} had no task"};
inline constexpr FactKind<Thing> appeared{"{agent} appeared, with no task"};
inline constexpr FactKind<Thing, RuleName> leftState{"{agent} stopped[ its {state}]"};

// A state, and an object.
inline constexpr FactKind<Thing, RuleName> isDoing{"{agent} is doing {state}."};
inline constexpr FactKind<> notQueued{"it is not queued"};
inline constexpr FactKind<> isQueued{"queued"};
inline constexpr FactKind<> running{"it runs now"};
inline constexpr FactKind<> goesNext{"it goes next"};
inline constexpr FactKind<> anotherGoesFirst{"another entry goes first"};
inline constexpr FactKind<Fact, When, When> verdictUntil{"{verdict}[; next try at {retry}][, until {until}]"};
inline constexpr FactKind<Thing, RuleName, When, Fact> lastTryFailed{
    "{agent} is not doing {state}. Its last try failed at {when}: {why}."};
inline constexpr FactKind<Thing, RuleName> notDoingUnknown{
    "{agent} is not doing {state}. The recording does not say why: that takes “queue” events with verdicts."};
inline constexpr FactKind<RuleName> usingFor{"using it now, for {state}"};
inline constexpr FactKind<RuleName, RuleName> refusedIt{"refused it in its last search[ for {type}]: {reason}"};
inline constexpr FactKind<Fact> failedAtIt{"failed at it: {why}"};
inline constexpr FactKind<Thing, Counted> targetOf{"{object} is the target of {agents}."};
inline constexpr FactKind<Thing, Fact> nobodysTarget{"Nobody is using {object}.[ {note}]"};
inline constexpr FactKind<> wantsSearches{
    "The recording does not say why: that takes “search” events with candidates."};

} // namespace reeve::say
