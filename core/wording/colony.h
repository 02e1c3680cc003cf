#pragma once

#include "core/wording/fact.h"

/// Stores, standing orders, owners, locks, kinds of work and traffic.
namespace reeve::say {

// What refused a search's candidates.
inline constexpr FactKind<> withSomeToSpare{"with some to spare"};
inline constexpr FactKind<> thatTakesIt{"that will take the load"};
inline constexpr FactKind<> thatGuardAllows{"that the guard allows"};
inline constexpr FactKind<> thatNobodyElseOwns{"that nobody else owns"};
inline constexpr FactKind<Thing, Fact> keptFrom{
    "the rules of the stores <leave> nothing for {building} in {candidates}"};
inline constexpr FactKind<Fact, Facts> enoughMade{"there <is> enough of all that {candidates} can make[ ({counts})]"};
inline constexpr FactKind<double, RuleName, double> storedOf{"{count} {good}, of {wanted} wanted"};
inline constexpr FactKind<Fact, Fact> notTaking{"{candidates} <is> not taking {goods}"};
inline constexpr FactKind<> moreGoods{"what there is to bring"};
inline constexpr FactKind<Fact, Verbatim> ruledOut{"{candidates} <is> ruled out by the guard {q guard}"};
inline constexpr FactKind<Fact, Fact> ownedBy{"{candidates} <is> owned by {owner}"};
inline constexpr FactKind<> others{"others"};
inline constexpr FactKind<Fact> everyWayLocked{"every way to {candidates} <leads> through a lock"};
inline constexpr FactKind<Fact, Things> taskTaken{"the task at {building} <is> taken[ by {few crew}]"};
inline constexpr FactKind<Thing, Fact> hadNoneInHand{"{agent} had no {goods} in hand"};
inline constexpr FactKind<Fact> titleLocked{"the way to {what} is locked"};

// Kinds of work.
inline constexpr FactKind<Thing> noTaskAtAll{"there <is> no building with a kind of work that {agent} does"};
inline constexpr FactKind<Thing> noWorkLeft{"{agent} <has> no priority for any kind of work"};
inline constexpr FactKind<Thing, When, Fact, Fact> noOpenTask{
    "{agent} has been idle since {since}, with no open task. The first is {task}, but {why}."};
inline constexpr FactKind<RuleName, Thing> notItsWork{
    "it is part of the work {q kind}, for which {agent} has no priority"};
inline constexpr FactKind<Fact, Fact> taskGoesFirst{"{task} goes first, as {why}"};
inline constexpr FactKind<> hasHigherPriority{"its priority is higher"};
inline constexpr FactKind<> hasWaitedLonger{"it has waited longer"};
inline constexpr FactKind<> isOfEarlierKind{"its kind of work is listed earlier"};
inline constexpr FactKind<> ranksHigher{"it ranks higher"};
inline constexpr FactKind<> isNearer{"it is nearer"};
inline constexpr FactKind<> isOlder{"it is older"};
inline constexpr FactKind<Thing, RuleName, double, Fact> doesWork{
    "{agent} does the work {q kind} with the priority {priority}[, {effect}]."};
inline constexpr FactKind<RuleName> staysAtTask{
    "A worker does not leave a task of {q kind} for another of that kind and priority."};
inline constexpr FactKind<RuleName> neverRises{"A task of {q kind} does not rise, however long it waits."};
inline constexpr FactKind<RuleName, Thing> nobodyDoes{
    "Nobody has a priority for the work {q kind}, which {building} needs."};
inline constexpr FactKind<Thing, Thing, RuleName> ownerDoesNot{
    "{building} belongs to {owner}, who has no priority for the work {q kind}."};
inline constexpr FactKind<RuleName, Counted> crewOf{"The work {q kind} takes {workers} at a time there."};
inline constexpr FactKind<Thing, Thing> isAtTask{"{agent} is at the task at {building}."};

// Traffic.
inline constexpr FactKind<Pos, Thing, Thing> waitsItsTurn{
    "the way at {place} <is> one agent wide, and {agent} <is> waiting[ for {other}]"};
inline constexpr FactKind<Things, Pos> waitInRing{
    "{few agents} <is> waiting for each other at {place}, where the way <is> one agent wide"};
inline constexpr FactKind<Thing, Pos> beganToWait{"{agent} began to wait for a turn at {place}"};
inline constexpr FactKind<Thing, Pos, Thing> waitsFor{"{agent} is waiting at {place} for {other}."};
inline constexpr FactKind<Thing, Pos, Fact> standsInWay{"{agent} stands at {place}, busy with {task}."};
inline constexpr FactKind<Pos, Counted> oneAtATime{
    "Bodies block, and the way at {place} lets through one at a time, with {agents} waiting for it."};
inline constexpr FactKind<> noSqueezing{"Nobody may squeeze past another."};

// Causes.
inline constexpr FactKind<Thing, double, RuleName> keepsReserve{"{store} keeps a reserve of {count} {good}."};
inline constexpr FactKind<RuleName, Thing, double, Thing, double> onlyUpwards{
    "Haulers take {good} only upwards, and its priority in {source} is {its}, and in {store} {own}."};
inline constexpr FactKind<Thing, RuleName> refusesGood{"{store} refuses {good}."};
inline constexpr FactKind<Thing, double, RuleName> takesUpTo{"{store} takes in no more than {count} {good}."};
inline constexpr FactKind<Thing, RuleName, double> makesUntil{"{building} makes {good} only until {count} are stored."};
inline constexpr FactKind<Thing, Verbatim> guardRefuses{"For {candidate}, {readings}."};
inline constexpr FactKind<Thing, Thing> hasBelongedTo{"{object} has belonged to {owner}"};
inline constexpr FactKind<Thing, Thing> hasBeenLocked{"{object} has been locked against {agent}"};
inline constexpr FactKind<Thing, Thing> givenTo{"{object} was given to {owner}"};
inline constexpr FactKind<Thing> disowned{"{object} lost its owner"};
inline constexpr FactKind<Thing> wasLocked{"{object} was locked"};
inline constexpr FactKind<Thing> wasUnlocked{"{object} was unlocked"};
inline constexpr FactKind<Thing> storeChanged{"the rules for the goods in {object} were changed"};
inline constexpr FactKind<Thing, RuleName, double, double> prioritySet{
    "{agent}'s priority for {q kind} was set from {before} to {after}"};
inline constexpr FactKind<RuleName, Thing> spoiled{"the {good} in {object} spoiled"};
inline constexpr FactKind<Thing> allSpoiled{"all that {object} held spoiled"};
inline constexpr FactKind<> spoilage{"spoilage"};
inline constexpr FactKind<Fact, Thing> finishedSite{"{who} finished {site}"};
inline constexpr FactKind<Thing, Fact> shutItselfIn{"{agent} shut themself in: {what}"};
inline constexpr FactKind<> barsTheWay{"which bars the way"};
inline constexpr FactKind<RuleName, RuleName, Verbatim> picksByRank{
    "The step {q node} of {q state} picks by {q rank}."};
inline constexpr FactKind<Fact, RuleName> weighsIt{
    "could use it for {task}, if the step {q node} prefers it to the others"};

// Fixes.
inline constexpr FactKind<Thing> unlock{"unlock {object}"};
inline constexpr FactKind<Thing> lock{"lock {object}"};
inline constexpr FactKind<Thing, Thing> giveTo{"give {object} to {agent}"};
inline constexpr FactKind<Thing> shareOut{"let anybody use {object}"};
inline constexpr FactKind<Thing, RuleName> letTake{"let {store} take any amount of {good}"};
inline constexpr FactKind<Thing, RuleName> dropReserve{"let {store} keep no reserve of {good}"};
inline constexpr FactKind<RuleName, Thing, double> setStorePriority{"give {good} in {store} the priority {priority}"};
inline constexpr FactKind<Thing> restoreStore{"give {store} back its rules for goods"};
inline constexpr FactKind<Thing, RuleName, double> letDo{"give {agent} the work {q kind} with the priority {priority}"};
inline constexpr FactKind<Fact> widenWay{"widen the way: {change}"};

// What `check` finds.
inline constexpr FactKind<RuleName, RuleName> aFindOf{"the step {q node} of {q state}"};
inline constexpr FactKind<RuleName> theJobOf{"the job of {a type}"};
inline constexpr FactKind<RuleName> theWork{"the work {q kind}"};

} // namespace reeve::say
