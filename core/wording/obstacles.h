#pragma once

#include "core/wording/common.h"

/// What keeps a simulated agent from a state. Clauses have no full stop, and can be put in any tense.
namespace reeve::say {

// A failed search's candidates.
inline constexpr FactKind<> someGoods{"goods"};
inline constexpr FactKind<> nothing{"nothing"};
inline constexpr FactKind<> anyGoods{"any"};
inline constexpr FactKind<> withRoom{"with room"};
inline constexpr FactKind<> inReach{"in reach"};
inline constexpr FactKind<Counted, Thing> within{"within {tiles} of {centre}"};
inline constexpr FactKind<> inSight{"in sight"};
inline constexpr FactKind<> withASeat{"with a free place"};
inline constexpr FactKind<Fact, Fact, Fact, Fact, Fact, Fact, Fact> qualities{
    "[ of {goods}][ with {stock} left][ {room}][ {radius}][ {sight}][ {reach}][ {seat}]"};
inline constexpr FactKind<Thing, RuleName, Fact> namedOnly{"{thing}, the only {noun}{qualities}"};
inline constexpr FactKind<Thing, RuleName, Fact> namedOnlyAside{"{thing}, the only {noun}{qualities},"};
inline constexpr FactKind<RuleName, Fact> theOnly{"the only {noun}{qualities}"};
inline constexpr FactKind<Counted, Fact> theSeveral{"the {candidates}{qualities}", Pattern::Number::Plural};
inline constexpr FactKind<Counted, Fact> eitherOf{"either of the {candidates}{qualities}"};
inline constexpr FactKind<Counted, Fact> anyOfThe{"any of the {candidates}{qualities}"};
inline constexpr FactKind<RuleName, Fact> both{"both {s noun}{qualities}", Pattern::Number::Plural};
inline constexpr FactKind<Counted, Fact> allThe{"all {candidates}{qualities}", Pattern::Number::Plural};

// What refused them.
inline constexpr FactKind<> noWayOut{"there <is> no way out to a safe tile"};
inline constexpr FactKind<Fact> gone{"{thing} <is> gone"};
inline constexpr FactKind<Fact> nothingOffers{"nothing on the map <offers> {goods}"};
inline constexpr FactKind<Fact> nothingElseOffers{"nothing else on the map <offers> {goods}"};
inline constexpr FactKind<RuleNames> noneOnMap{"there <is> no {or types} on the map"};
inline constexpr FactKind<Fact, Fact> notWithin{"{thing} <is> not {radius}"};
inline constexpr FactKind<RuleName, Fact> noneWithin{"there <is> no {noun} {radius}"};
inline constexpr FactKind<Fact, Counted> nearestIs{"{why}; the nearest <is> {tiles} away"};
inline constexpr FactKind<Fact> outOfSight{"{candidates} <is> out of sight"};
inline constexpr FactKind<Fact, Fact> nothingToFetch{"there <is> no {goods} to fetch[ {radius}]"};
inline constexpr FactKind<Fact> usedUp{"{candidates} <is> used up"};
inline constexpr FactKind<Fact, Fact> outOf{"{candidates} <is> out of {goods}"};
inline constexpr FactKind<Fact, Fact> full{"{candidates} <is> full[, with {stock}]"};
inline constexpr FactKind<Fact, Fact, double> noRoomToWork{
    "{candidates} <has> no room for what a round makes[, with {stock}] and a capacity of {capacity}"};
inline constexpr FactKind<Fact, Fact> shortOf{"{candidates} <is> short of {goods}"};
inline constexpr FactKind<> inputs{"inputs"};
inline constexpr FactKind<Fact> noWayTo{"there <is> no way to {candidates}"};
inline constexpr FactKind<Fact> everyWayUnsafe{"every way to {candidates} <leads> through danger"};
inline constexpr FactKind<Fact, Things> taken{"{candidates} <is> taken[ by {few holders}]"};
inline constexpr FactKind<Fact, Fact, Things> allReserved{
    "the {goods} in {candidates} <is> all reserved[ by {few holders}]"};
inline constexpr FactKind<Fact, When> atLastTry{"{past why}, when last tried at {when}"};

// Other failures.
inline constexpr FactKind<> itsTarget{"its target"};
inline constexpr FactKind<RuleName> step{"the step {q node}"};
inline constexpr FactKind<> aStep{"a step"};
inline constexpr FactKind<Fact> noTarget{"{step} <has> no target"};
inline constexpr FactKind<Fact> hasMoved{"{thing} <'s> moved"};
inline constexpr FactKind<Fact, RuleName> hasBecome{"{thing} <'s> become {a type}"};
inline constexpr FactKind<Fact> noAgent{"{thing} <is> no agent, and <cannot> be attacked"};
inline constexpr FactKind<Fact> notBeside{"it was no longer at {thing}"};
inline constexpr FactKind<Fact> edgeGaveUp{"an edge after {step} ended the state in failure"};
inline constexpr FactKind<Fact, Fact> beganTooFar{"{step} began too far from {thing}"};
inline constexpr FactKind<Thing, Fact, Fact> carriesOther{
    "{agent} <has> {load} in hand, and <cannot> pick up {goods} as well"};
inline constexpr FactKind<Thing, Fact> handsFull{"{agent} <can> carry no more than the {load} in hand"};
inline constexpr FactKind<Fact> needsNothing{"{thing} <has> all that it <needs>"};
inline constexpr FactKind<Fact> noRoute{"{thing} <has> no route to walk"};
inline constexpr FactKind<Fact> noRecipe{"{thing} <has> no recipe to work on"};
inline constexpr FactKind<Fact> walkTooLong{"the walk to {thing} took too long"};
inline constexpr FactKind<Fact, RuleName> stepFailed{"{step} failed ({reason})"};

// Reasons that are no failure.
inline constexpr FactKind<RuleName> onlyAfterFright{"its category, {category}, <is> only allowed after a fright"};
inline constexpr FactKind<Verbatim, RuleName> noHourFor{"the schedule {q schedule} <has> no hour for {category}"};
inline constexpr FactKind<Verbatim, RuleName, When> notUntil{
    "the schedule {q schedule} <allows> no {category} until {until}"};
inline constexpr FactKind<Thing, When> scaredUntil{"{agent} <is> too scared until {until}"};
inline constexpr FactKind<Thing> inDanger{"{agent} <is> in danger, and too scared for anything else"};
inline constexpr FactKind<RuleName, double, RuleName, double> needLow{
    "{need} <is> low, at {level}, and there <is> no {category} until it <is> back at {enough}"};
inline constexpr FactKind<Thing> jobStopped{"the job[ at {building}] was stopped"};
inline constexpr FactKind<> theBuilding{"the building"};
inline constexpr FactKind<Fact, Thing> workplaceGone{"{building}, where {agent} worked, <is> gone"};
inline constexpr FactKind<Thing> noJobLeft{"{agent} <has> no job left"};
inline constexpr FactKind<Thing> noJobGiven{"nobody <'s> given {agent} a job"};
inline constexpr FactKind<> looping{"the state <goes> on without any walking, moving of goods or meeting of a need"};
inline constexpr FactKind<Thing> isDead{"{agent} <is> dead"};

// Headings.
inline constexpr FactKind<Thing> forThing{"for {thing}"};
inline constexpr FactKind<RuleName> forState{"for {q state}"};
inline constexpr FactKind<Fact, Fact> titleNone{"no {what} {purpose}"};
inline constexpr FactKind<Fact, Fact> titleNoneFree{"no free {what} {purpose}"};
inline constexpr FactKind<Fact, Thing> titleNoneNear{"no {what} near {centre}"};
inline constexpr FactKind<Fact> titleNoWay{"no way to {what}"};
inline constexpr FactKind<Fact> titleNoSafeWay{"no safe way to {what}"};
inline constexpr FactKind<Fact> titleNoRoom{"no room in {what}"};
inline constexpr FactKind<Fact> titleNothingNeeded{"nothing to fetch {purpose}"};

// A queue entry's verdict.
inline constexpr FactKind<> lastTask{"its last task"};
inline constexpr FactKind<> runsNow{"it runs now"};
inline constexpr FactKind<> isBeingTried{"it is being tried"};
inline constexpr FactKind<Fact> runsStuck{"it runs, but is stuck: {why}"};
inline constexpr FactKind<> startsNextTick{"it starts at the next tick"};
inline constexpr FactKind<Fact> nextButNoPause{"it goes next, but {task} has no pause point and must end first"};
inline constexpr FactKind<Fact> nextAtPause{"it goes next, at the next pause point of {task}"};
inline constexpr FactKind<Fact> nextWhenEnds{"it goes next, when {task} ends"};
inline constexpr FactKind<Fact> higherGoesFirst{"{task} goes first, as its priority is higher"};
inline constexpr FactKind<Fact> olderGoesFirst{"{task} goes first, as it is older"};
inline constexpr FactKind<Fact> goesFirst{"{task} goes first"};
inline constexpr FactKind<RuleName, double, double, When> needNotLowYet{
    "{need} is at {level}, and calls for it only at {threshold}[, which it will reach at {when}]"};
inline constexpr FactKind<RuleName, double> needNotQueuedAgain{
    "{need} is at {level}, which calls for it, but it has left the queue and has not been queued again yet"};
inline constexpr FactKind<Verbatim, Verbatim> triggerNotFired{"the trigger {q trigger} does not hold, as {guard}"};
inline constexpr FactKind<Verbatim, Verbatim> triggerNotTested{
    "the trigger {q trigger} holds, as {guard}, and calls for it at its next test"};
inline constexpr FactKind<RuleNames, Thing> notAssignedTo{
    "it is the job of {a buildings}, and {agent} is assigned to none"};
inline constexpr FactKind<RuleName> nothingAsks{
    "no need or trigger of {a type} asks for it, and no order has it queued"};

// An agent's status.
inline constexpr FactKind<Thing, Fact> aboutToStart{"{agent} is about to start {task}."};
inline constexpr FactKind<Thing, Fact> finishing{"{agent} is finishing {task}."};
inline constexpr FactKind<Thing, Fact, RuleName, Thing, Thing> busyWith{
    "{agent} is busy with {task}, at the step {q node}[ with {thing}][ towards {tile}]."};
inline constexpr FactKind<Thing, Fact, When, Fact> stuckIn{"{agent} has been stuck in {task} since {since}: {why}."};
inline constexpr FactKind<Thing, When, Fact> idleButStarting{
    "{agent} has been idle since {since}, and is starting {task} now."};
inline constexpr FactKind<Thing, When, When> idleAfterFright{
    "{agent} has been idle since {since} after a fright, and is too scared to go on until {until}."};
inline constexpr FactKind<Thing, When, Fact> offShift{"{agent} is off shift, and has been idle since {since}: {why}."};
inline constexpr FactKind<Thing, When, RuleName, Fact> idleSince{
    "{agent} has been idle since {since}[ and cannot {state}]: {why}."};

// What else is in the way, and what is nearly right.
inline constexpr FactKind<Fact, Fact> heldUpToo{"{task} is held up too: {why}."};
inline constexpr FactKind<Fact> beyondThat{"Beyond that, {why}."};
inline constexpr FactKind<Fact> apartFromThat{"Apart from that, {why}."};
inline constexpr FactKind<Fact> evenThen{"Even then, {why}."};
inline constexpr FactKind<Thing, Fact, Fact> holdsUntagged{"{object} holds {stock}, which is not tagged as {goods}."};
inline constexpr FactKind<Thing, Fact, Fact> holdsOther{"{object} holds {stock}, but the job takes only {goods}."};
inline constexpr FactKind<Thing, double, Fact, RuleName> holdsUnoffered{
    "{object} holds {count} {goods}, but {a type} does not offer it."};
inline constexpr FactKind<Thing, double, Fact, RuleName, RuleNames> holdsButOtherType{
    "{object} holds {count} {goods}, but {a type} is not {a noun}."};

// Who uses an object.
inline constexpr FactKind<Fact> usingIt{"using it now, for {task}"};
inline constexpr FactKind<> notLookedFor{"no job, need or order looks for it"};
inline constexpr FactKind<> notAssigned{"not assigned to it"};
inline constexpr FactKind<Fact, Fact> wouldUse{"would use it for {task}; {why}"};
inline constexpr FactKind<Fact, Fact> wouldUseBut{"would use it for {task}, but {why}"};
inline constexpr FactKind<Fact> canFetch{"can fetch from it for {task}, once more is needed"};
inline constexpr FactKind<Fact, Fact> cannotUse{"cannot use it for {task}: {why}"};
inline constexpr FactKind<Fact, Thing> otherIsNearer{"could use it for {task}, but {other} is nearer"};
inline constexpr FactKind<Fact, Thing, RuleName> choseOnce{
    "could use it for {task}, but chose {other} at the step {q node}, and no edge leads back to that step"};
inline constexpr FactKind<Fact> canPick{"can pick it at the next search of {task}"};
inline constexpr FactKind<Thing, Things> inUse{"{object} is in use, by {few users}."};
inline constexpr FactKind<Thing, RuleName> nobodyLooksFor{
    "Nobody uses {object}: no job, need or order of any agent looks for {a type}."};
inline constexpr FactKind<Thing> nobodyAssignedTo{"Nobody uses {object}: no agent is assigned to it."};
inline constexpr FactKind<Thing, Thing, Fact> unusedBecause{"Nobody uses {object} now. {agent} {why}."};

// What can never work.
inline constexpr FactKind<RuleName, Thing, Fact, Facts> canNever{
    "can never {state}[ at {target}]: {why}.[ {all more}]"};
inline constexpr FactKind<RuleName, Verbatim, RuleNames> mayNever{
    "may never {state}: the schedule {q schedule} has no hour for {or categories}."};
inline constexpr FactKind<RuleName, RuleName, double, RuleName> thresholdNeverAllowed{
    "may not {state} when {need} falls to {level}: that threshold's category is {category}, for which the schedule has "
    "no hour."};
inline constexpr FactKind<RuleName, RuleName> neverRaised{
    "can never get {need} back: it calls for {q state}, and no step of that can raise it."};
inline constexpr FactKind<Fact, Thing> comesFromThere{"the {goods} would come from {building}"};
inline constexpr FactKind<Fact> nobodyHoldsJob{"{role}, but nobody is ever given the job there."};
inline constexpr FactKind<Fact, Fact> neverGetsAny{"{role}, which can never get any[ {inputs}]."};
inline constexpr FactKind<Thing, Fact, RuleNames> fetchesOnlyFrom{
    "{object} can hold {goods}, but the job fetches only from {a sources}."};
inline constexpr FactKind<Thing, Fact, RuleName> keepsToItself{
    "{object} can hold {goods}, but {a type} does not offer it."};
inline constexpr FactKind<Thing, Fact, Thing> needsFrom{"{building} needs {goods} from {maker}"};
inline constexpr FactKind<Facts> ringOfRecipes{
    "can never get on, as a ring of recipes has nothing to start it: {semi links}."};
inline constexpr FactKind<Verbatim, When, Verbatim> orderSkipped{"The order {q order} is skipped at {when}: {why}."};
inline constexpr FactKind<Verbatim, When, Verbatim> orderMayBeSkipped{
    "The order {q order} will be skipped at {when}, unless the run changes this first: {why}."};
inline constexpr FactKind<RuleName, RuleName> deadNode{
    "No edge leads to the node {q node} of {q state}, so it never runs."};
inline constexpr FactKind<Fact, Verbatim> alwaysTrue{"The guard of {owner} is true whatever it reads: {guard}."};
inline constexpr FactKind<Fact, Verbatim> neverTrue{"The guard of {owner} can never be true: {guard}."};
inline constexpr FactKind<Verbatim> theTrigger{"the trigger {q trigger}"};
inline constexpr FactKind<RuleName, RuleName> anEdgeOf{"an edge from {q node} in {q state}"};
inline constexpr FactKind<Thing, Fact> neverGetsInput{"{building} can never get the {goods} that its recipe needs"};
inline constexpr FactKind<RuleName> neverEnds{
    "{q state} has no pause point and no way to end, so whoever starts it gets to nothing else."};
inline constexpr FactKind<RuleName, RuleNames, Fact> roundIsATrap{
    "In {q state}, no way leads from {nodes} to a pause point or to the end[, {exception}], so whoever gets there gets "
    "to nothing else."};
inline constexpr FactKind<> shortOfFailure{"short of a failure"};
inline constexpr FactKind<RuleName> endsOnlyBadly{
    "{q state} has no pause point and ends only if something goes wrong, so whoever starts it gets to nothing else."};

} // namespace reeve::say
