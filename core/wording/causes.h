#pragma once

#include "core/wording/common.h"

/// What has happened in a simulation. Most go inside `say::at` or `say::fromTheStart`.
namespace reeve::say {

// Entries of the journal.
inline constexpr FactKind<> anOrder{"an order"};
inline constexpr FactKind<> theBrain{"the brain"};
inline constexpr FactKind<Pos> flooded{"{place} was flooded"};
inline constexpr FactKind<double, Pos> manyFlooded{"{count} tiles from {place} on were flooded"};
inline constexpr FactKind<Pos> wallBuilt{"a wall was built at {place}"};
inline constexpr FactKind<double, Pos> longWallBuilt{"a wall of {count} tiles was built from {place}"};
inline constexpr FactKind<Pos> doorPut{"a door was put at {place}"};
inline constexpr FactKind<Pos> groundCleared{"the ground was cleared at {place}"};
inline constexpr FactKind<Pos> airLetOut{"the air was let out of the room at {place}"};
inline constexpr FactKind<Pos> airLetIn{"the air was let into the room at {place}"};
inline constexpr FactKind<Thing, RuleName> arrived{"{agent}, {a type}, arrived"};
inline constexpr FactKind<Thing, RuleName, Pos> placed{"{object}, {a type}, was placed at {place}"};
inline constexpr FactKind<RuleName, Pos> onePlaced{"{a type} was placed at {place}"};
inline constexpr FactKind<Thing, Pos, Pos> moved{"{thing} was moved from {from} to {to}"};
inline constexpr FactKind<Thing, RuleName> became{"{object} became {a type}"};
inline constexpr FactKind<Thing> grewBack{"{object} grew back"};
inline constexpr FactKind<Thing> wasUsedUp{"{object} was used up"};
inline constexpr FactKind<Thing, RuleName, double> limited{"{object}'s {key} was limited to {after}"};
inline constexpr FactKind<Thing, RuleName, double, double> limitChanged{
    "{object}'s {key} was changed from {before} to {after}"};
inline constexpr FactKind<Thing, RuleName, double> limitLifted{"{object}'s {key} was changed from {before} to none"};
inline constexpr FactKind<RuleName, Thing, double, double> stockSet{
    "the {good} in {object} was set from {before} to {after}"};
inline constexpr FactKind<Thing> offTheSchedule{"{agent} was taken off the schedule"};
inline constexpr FactKind<Thing, Verbatim> onTheSchedule{"{agent} was put on the schedule {q schedule}"};
inline constexpr FactKind<Thing, RuleName, double, double> needSet{"{agent}'s {need} was set from {before} to {after}"};
inline constexpr FactKind<Thing, RuleName, double> needFell{"{agent}'s {need} fell below {level}"};
inline constexpr FactKind<Fact, Thing> emptied{"{who} emptied {object}"};

// What came of one.
inline constexpr FactKind<Thing> frightened{"which frightened {agent}"};
inline constexpr FactKind<> endedTheJob{"which ended the job there"};
inline constexpr FactKind<> withNoJob{"with no job"};
inline constexpr FactKind<> leftItOutside{"which left it outside the radius"};
inline constexpr FactKind<RuleName> leftThemOutside{"which left the {s noun} outside the radius"};
inline constexpr FactKind<> makesDangerous{"which makes the way dangerous"};
inline constexpr FactKind<> madeDangerous{"which made the way dangerous"};
inline constexpr FactKind<> madeLastDangerous{"which made the last way dangerous"};
inline constexpr FactKind<> madeOneDangerous{"which made one way dangerous"};
inline constexpr FactKind<> cutOnlySafeRoute{"which cut the only safe route"};
inline constexpr FactKind<> cutOnlyRoute{"which cut the only route"};
inline constexpr FactKind<> cutLastRoute{"which cut the last route"};
inline constexpr FactKind<> closedOneWay{"which closed one way"};
inline constexpr FactKind<> closedWayOut{"which closed a way out"};
inline constexpr FactKind<> noRouteBack{"and no route leads back"};

// Behind a search.
inline constexpr FactKind<Fact> allAlong{"{always obstacle}"};
inline constexpr FactKind<Thing, RuleName, Fact> stepFailedThen{"{agent} failed[ at the step {q node}]: {past why}"};
inline constexpr FactKind<Thing, RuleName, Fact> wouldFail{
    "{agent} would get no further[ at the step {q node}], as {why}."};
inline constexpr FactKind<Thing, Pos, Fact> threatIsAt{"{agent} is at {place}[, {effect}]."};
inline constexpr FactKind<Pos, Fact> threatPassed{"A threat passed by {place}[, {effect}]."};
inline constexpr FactKind<Thing, Pos> hasStoodAt{"{object} has stood at {place}"};
inline constexpr FactKind<Thing, Thing, Fact> seatTaken{"{agent} took {object}[, for {task}]"};
inline constexpr FactKind<Thing, Fact, Thing, Fact> goodsReserved{"{agent} reserved {goods} in {object}[, for {task}]"};
inline constexpr FactKind<RuleName, Pos, Thing> alwaysOutside{
    "the nearest {noun}, at {place}, has been outside the radius of {centre}"};
inline constexpr FactKind<Thing, Fact> alwaysTooLittle{"{object} has had too little {goods}"};
inline constexpr FactKind<Thing, Fact> neverHeld{"{object} has held no {goods}"};
inline constexpr FactKind<Fact, Thing, RuleName> leftShort{"{who} left {object} short of {good}"};
inline constexpr FactKind<Thing, RuleName> usedOwnInput{"a round of its recipe left {object} short of {good}"};
inline constexpr FactKind<Thing> freeButCutOff{"{object} <is> free, but there <is> no way to it."};
inline constexpr FactKind<Pos> wallAt{"the wall at {place}"};
inline constexpr FactKind<Pos> waterAt{"the water at {place}"};
inline constexpr FactKind<> something{"something"};
inline constexpr FactKind<Fact, Thing, Thing> stoodBetween{"{blocker} has stood between {agent} and {goal}"};
inline constexpr FactKind<Thing, Fact> alwaysHeld{"{object} has held {stock}"};
inline constexpr FactKind<Fact, Thing, Fact> changedStock{"{who} left {object} with {stock}"};
inline constexpr FactKind<Thing> filledItself{"{object} filled up with what it makes"};
inline constexpr FactKind<Thing, Fact> roundLeft{"a round of its recipe left {object} with {stock}"};
inline constexpr FactKind<Fact, Thing> filled{"{who} filled {object}"};
inline constexpr FactKind<Fact, Thing, double> filledToCapacity{"{who} filled {object} to its capacity of {capacity}"};

// Behind a job or a need.
inline constexpr FactKind<Thing, Thing> assigned{"{agent} was assigned to {building}"};
inline constexpr FactKind<Thing, RuleName, Fact> needCalled{"{agent}'s {need} called for {task}"};
inline constexpr FactKind<Thing, Fact> givenTask{"{agent} was given the task {task}"};
inline constexpr FactKind<Thing> neverAssigned{"nobody has been assigned to {building}"};
inline constexpr FactKind<Thing, Thing> workerDied{"{agent}, who worked at {building}, died"};
inline constexpr FactKind<Thing, Thing> workerRemoved{"{agent}, who worked at {building}, was removed"};
inline constexpr FactKind<Thing, Thing> takenOffJob{"{agent} was taken off the job at {building}"};
inline constexpr FactKind<Thing> neverHadJob{"{agent} has had no job"};
inline constexpr FactKind<Thing, RuleName> hoursEnded{"{agent}'s hours for {category} ended"};
inline constexpr FactKind<Thing, RuleName> outsideHours{"{agent} has been outside the hours for {category}"};
inline constexpr FactKind<Thing, RuleName> outsideHoursNow{"{agent} <is> outside the hours for {category}."};
inline constexpr FactKind<Thing, RuleName> neverAllowed{"{agent}'s schedule has allowed no {category}"};
inline constexpr FactKind<Thing, RuleName> alwaysLow{"{agent}'s {need} has been low"};
inline constexpr FactKind<Verbatim, Verbatim> brainOrdered{"the brain {lower deed}, for the goal “{goal}”"};

// How one agent's obstacle bears on another's.
inline constexpr FactKind<Fact, Thing> comesFrom{"the {goods} comes from work at {building}"};
inline constexpr FactKind<Thing> mustBeSupplied{"{building} has to be supplied"};
inline constexpr FactKind<Thing, Thing> takesFrom{"work at {building} takes goods from {store}"};
inline constexpr FactKind<Thing, RuleName> becomesOne{"{site} becomes {a type} once it is finished"};
inline constexpr FactKind<Fact, Thing> growsAt{"the {goods} comes from {object}"};
inline constexpr FactKind<Fact, Fact> butWhy{"{role}, but {why}."};
inline constexpr FactKind<Fact> nobodyWorksThere{"{role}, but nobody works there."};
inline constexpr FactKind<Thing, Thing, Fact> keepsWhileStuck{"{agent} keeps {object} while stuck: {why}."};
inline constexpr FactKind<Thing> noTaker{"No job takes away what {store} holds."};
inline constexpr FactKind<Thing, RuleName, Fact> cannotDo{"{agent} <cannot> {state}: {why}."};

// A death.
inline constexpr FactKind<Thing, Fact, When, Facts> diedAt{"{agent} died {manner} at {when}[: {semi reasons}]."};
inline constexpr FactKind<Things> atTheHandsOf{"at the hands of {few killers}"};
inline constexpr FactKind<> ownDoing{"of its own doing"};
inline constexpr FactKind<> byAnOrder{"by an order"};
inline constexpr FactKind<> neverHadHealth{"with no health from the start"};
inline constexpr FactKind<RuleNames> diedOf{"of {causes}"};
inline constexpr FactKind<Thing> lastBlow{"{agent} struck the last blow"};
inline constexpr FactKind<Thing> healthZeroed{"{agent}'s health was set to 0"};
inline constexpr FactKind<Thing, RuleName> reachedZero{"{agent}'s {need} reached 0"};
inline constexpr FactKind<Thing, RuleName> wasAtZero{"{agent}'s {need} was at 0"};
inline constexpr FactKind<RuleName> doesNotFlee{"{a type} does not flee"};
inline constexpr FactKind<> safetyTooFar{"it did not get to safety in time"};
inline constexpr FactKind<RuleName> nothingRestores{"no state that {need} calls for can raise it"};
inline constexpr FactKind<Fact, TimeSpan, Fact> queuedBut{"{task} had been queued for {span}, but {past why}"};
inline constexpr FactKind<Fact> notDoneInTime{"{task} was not done in time"};
inline constexpr FactKind<Fact, TimeSpan, Fact, Fact> waitedBehind{
    "{task} had been queued for {span}, but waited behind {other}, which {why}"};
inline constexpr FactKind<> hasNoPause{"has no pause point"};
inline constexpr FactKind<> asHighPriority{"has as high a priority"};
inline constexpr FactKind<> higherPriority{"has a higher priority"};
inline constexpr FactKind<> reachedNoPause{"did not get to a pause point"};

} // namespace reeve::say
