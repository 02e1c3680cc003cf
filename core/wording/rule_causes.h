#pragma once

#include "core/wording/common.h"

/// Causes that lie in the rules, or in how a span of time was spent. Each is a whole sentence unless it says otherwise.
namespace reeve::say {

// How a worker spent a shortage.
inline constexpr FactKind<Fact, When, When, Thing, TimeSpan, Fact> spentSoLong{
    "{role}, but from {from} to {to} {worker} spent {span} {how}."};
inline constexpr FactKind<Fact> heldUpAs{"held up, as {past why}"};
inline constexpr FactKind<> beingStuck{"stuck"};
inline constexpr FactKind<> gettingNowhere{"at it, with nothing to show"};
inline constexpr FactKind<RuleName, Thing> onOtherTask{"kept from it by {q state}[ at {building}]"};
inline constexpr FactKind<RuleName> notAllowedTo{"not allowed any {category}"};
inline constexpr FactKind<Fact, Things> offShiftThen{
    "{role}, but {few workers} <is> off shift for too long: in a trial with no schedule, there was less than half of "
    "this waiting."};

// Rates.
inline constexpr FactKind<Fact, When, When, double, Fact, Thing, double, Facts> cameAndWent{
    "{role}. From {from} to {to}, {in} {goods} came into {store} and {out} went out.[ {all rates}]"};
inline constexpr FactKind<Thing, TimeSpan, double, RuleName, Fact> roundTakes{
    "A round at {building} takes {span}, so it makes at most {rate} {good} a day[ {each}]."};
inline constexpr FactKind<> forEachWorker{"for each worker"};
inline constexpr FactKind<RuleName, Counted, double> needUses{"The {need} of {agents} uses up at least {rate} a day."};
inline constexpr FactKind<Thing, TimeSpan> workedFor{"{worker} worked at it for {span}."};
inline constexpr FactKind<Fact, Thing, Thing, When, Thing, Fact> tookElsewhere{
    "{role}, but {worker} has taken nothing from {store} since {since}, and goes to {other} instead.[ {why}]"};
inline constexpr FactKind<RuleName, RuleName> picksNearest{"The step {q node} of {q state} always picks the nearest."};
inline constexpr FactKind<When, When, Thing, double, RuleName, Thing, RuleName, RuleName> carriedOff{
    "From {from} to {to}, {agent} took {count} {good} out of {store}, at the step {q node} of {q state}."};
inline constexpr FactKind<RuleName, Fact, Thing> fetchesNothing{"No step of {q state} fetches {goods} for {building}."};
inline constexpr FactKind<Thing> hasNoWorker{"Nobody has the job at {building} now."};
inline constexpr FactKind<Fact, When, When, Facts> underWay{
    "{role}, which it was not from {from} to {to}. {all rates}"};
inline constexpr FactKind<Thing, Counted, Thing, double, Fact> beyondRadius{
    "{object} would do, but is {tiles} from {centre}, whose radius is {radius}.[ {empty}]"};
inline constexpr FactKind<> emptyForNow{"It has none for now, but its recipe makes some."};
inline constexpr FactKind<Thing, double, RuleName> roundUses{"A round at {building} uses {count} {good}."};
inline constexpr FactKind<RuleName, RuleName, TimeSpan> stepTakes{
    "The step {q node} of {q state} takes {span} or more each time."};
inline constexpr FactKind<RuleName, Counted> seatsEach{"{a type} has room for {users} at a time."};

// Graphs.
inline constexpr FactKind<RuleName, RuleName, Fact, Verbatim, When, Facts> guardKeeps{
    "After the step {q node}, {q state} does not {go}, because {readings}, as last read at {when}.[ {all variables}]"};
inline constexpr FactKind<RuleName> goOnTo{"go on to {q node}"};
inline constexpr FactKind<RuleName> goOnToPause{"go on to {q node}, on the way to its pause point"};
inline constexpr FactKind<> end{"end"};
inline constexpr FactKind<Verbatim, Thing> variableIs{"There, {name} is {thing}."};
inline constexpr FactKind<RuleName, RuleName, Verbatim> guardGivesUp{
    "An edge after the step {q node} ends {q state} in failure[, because {readings}]."};
inline constexpr FactKind<RuleName, Fact> stepFails{"The step {q node} keeps failing: {why}."};
inline constexpr FactKind<RuleName, RuleName, RuleName> failureLeadsOn{
    "When {q node} fails, its edge leads to {q next}, so {q state} never gives up."};
inline constexpr FactKind<RuleName, RuleName> retriesAtOnce{
    "When {q node} fails, its edge leads back with no wait, so {q state} tries again on every tick."};
inline constexpr FactKind<RuleName, RuleName> endsAndRestarts{
    "{q state} ends after the step {q node}, and is started again."};
inline constexpr FactKind<RuleName, RuleNames> goesRoundFor{
    "The edges of {q state} lead round and round through {nodes}."};
inline constexpr FactKind<RuleName, RuleNames> noPauseIn{"{q state} has no pause point in the round of {nodes}."};
inline constexpr FactKind<RuleName> noPauseAtAll{"{q state} has no pause point, so the queue must wait until it ends."};
inline constexpr FactKind<Thing, RuleName, RuleName> beganStep{"{agent} began the step {q node} of {q state}"};
inline constexpr FactKind<Thing, TimeSpan> longRound{"A round at {building} takes {span} or more."};
inline constexpr FactKind<> cannotBePaused{"in which it cannot pause"};
inline constexpr FactKind<RuleName> waitsForRise{"which waits for {need} to rise, though it does not rise meanwhile"};
inline constexpr FactKind<Thing, Thing, RuleName> finishedFirst{
    "{agent} finished {object} first, and it became {a type}"};
inline constexpr FactKind<RuleName, RuleName> claimsNothing{
    "The step {q node} of {q state} does not claim what it finds, so others can go for the same."};
inline constexpr FactKind<RuleName> anyNumberOfUsers{
    "{a type} has no limit on its users, so several can go for the same."};
inline constexpr FactKind<Thing, RuleName, Thing, Thing, RuleName> carriesFromTo{
    "{agent} carries {good} from {source} to {store}, for {q state}."};
inline constexpr FactKind<RuleName, RuleName> putsOnGround{
    "The step {q node} of {q state} puts the load on the ground."};
inline constexpr FactKind<Thing, RuleName, RuleName> dropsForJob{
    "{agent} drops the {good} on starting {q state}, as that job does not handle it."};
inline constexpr FactKind<RuleName, Fact> comesThereAfter{"It comes there when {q node} fails: {why}."};

// Queues and needs.
inline constexpr FactKind<Verbatim, RuleName, RuleName, Verbatim> triggerHolds{
    "The trigger {q trigger} calls for {q state} with the priority {q priority}, because {readings}."};
inline constexpr FactKind<Verbatim, RuleName, RuleName, Verbatim> triggerCalls{
    "The trigger {q trigger} calls for {q state} with the priority {q priority} whenever {guard}."};
inline constexpr FactKind<Verbatim, RuleName, RuleName> categoryOfTrigger{
    "The trigger {q trigger} calls for {q state} only in the hours for {category}."};
inline constexpr FactKind<RuleName, RuleName, RuleName> barsItsOwnCure{
    "{q state} would help, but it counts as {category}, which low {need} rules out."};
inline constexpr FactKind<Fact> ranksFirst{"which goes before {task}"};
inline constexpr FactKind<double, RuleName, Fact> risesToPriority{
    "At {level} and below it has the priority {q priority}, and goes before {task}."};
inline constexpr FactKind<RuleName, Fact> withPriority{"with the priority {q priority}, which goes before {task}"};
inline constexpr FactKind<double, RuleName, RuleName, RuleName, RuleName, RuleName> priorityTooLow{
    "At {level} and below, {need} calls for {q state} with the priority {q priority}, which does not go before {q "
    "other}, with {q its}."};
inline constexpr FactKind<double, RuleName, RuleName, RuleName> categoryOfThreshold{
    "At {level} and below, {need} calls for {q state} only in the hours for {category}."};
inline constexpr FactKind<RuleName, RuleName> nothingRaises{
    "No step of {q state} can raise {need}, which calls for it."};
inline constexpr FactKind<RuleName, double, double, Fact> needRates{
    "{need} falls by {fall} an hour, and at best rises by {rise} an hour.[ {steeper}]"};
inline constexpr FactKind<double> atTimesBy{"During some activities it falls by {fall}."};
inline constexpr FactKind<RuleName, double, TimeSpan> needDrains{
    "{need} falls by {fall} an hour, from 100 to 0 in {span}."};
inline constexpr FactKind<RuleName, RuleName, Verbatim, Verbatim> neverFought{
    "No {type} had started {q state} in the day before: the trigger {q trigger} calls for it only when {guard}."};
inline constexpr FactKind<RuleName> nothingQueued{"No state is queued for {need}, however low it is."};
inline constexpr FactKind<RuleName, double, double, TimeSpan, RuleName> fallsTooFast{
    "{need} falls by {rate} an hour, so from its last threshold, at {level}, it leaves only {span} for {q state}."};
inline constexpr FactKind<RuleName, RuleName> raisesTooLittle{
    "A run of {q state} gives no more {need} than is lost meanwhile."};

} // namespace reeve::say
