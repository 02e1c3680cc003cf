#pragma once

#include "core/wording/common.h"

/// Edits of a scenario, and what came of trying them. Names and keys are spelt as in the file.
namespace reeve::say {

// Places in a scenario.
inline constexpr FactKind<Fact, Fact> inPlace{"in {place}, {change}"};
inline constexpr FactKind<Verbatim, Fact> forOne{"for {id}, {change}"};
inline constexpr FactKind<Verbatim, When> theOrder{"the order {q order}[ of {when}]"};
inline constexpr FactKind<Verbatim> theSchedule{"the schedule {name}"};
inline constexpr FactKind<Verbatim> triggerNamed{"the trigger {name}"};
inline constexpr FactKind<Verbatim> theKey{"the {key}"};
inline constexpr FactKind<Verbatim> rateDuring{"the rate while {activity}"};
inline constexpr FactKind<double> theThreshold{"the threshold at {level}"};
inline constexpr FactKind<Verbatim, Fact, Verbatim> theEdge{"the {ending} edge[ from {node}] to {next}"};
inline constexpr FactKind<RuleName, Fact> priorityForWork{"the priority for {q kind}[ of {owner}]"};
inline constexpr FactKind<Verbatim, RuleName, Fact> storeKey{"{q key} for {good}[ in {owner}]"};
inline constexpr FactKind<Fact> timeToSpoil{"the time to spoil[ of {good}]"};
inline constexpr FactKind<Fact, Verbatim> keyOfOwner{"{owner}'s {key}"};
inline constexpr FactKind<Verbatim, Fact> keyOfPart{"the {key} of {part}"};

// Values.
inline constexpr FactKind<Fact, Verbatim, Verbatim> setKey{"set {key} to {value}[ (was {old})]"};
inline constexpr FactKind<Fact, Verbatim, Verbatim> changeGuard{"change {key} from {q old} to {q new}"};
inline constexpr FactKind<Fact, Verbatim> dropKey{"take away {key}[ (was {old})]"};
inline constexpr FactKind<Fact> turnOn{"turn on {key}"};
inline constexpr FactKind<Fact> turnOff{"turn off {key}"};
inline constexpr FactKind<Verbatim, Fact> addItem{"add {item} to {key}"};
inline constexpr FactKind<Verbatim, Fact> dropItem{"take {item} out of {key}"};
inline constexpr FactKind<Verbatim, Verbatim, Fact> replaceItem{"put {new} in place of {old} in {key}"};
inline constexpr FactKind<Fact, Verbatim> swapKeys{"swap {key} and {other}"};
inline constexpr FactKind<Fact, Verbatim> renameKey{"change {key} into {other}"};
inline constexpr FactKind<Fact> backToBuiltIn{"go back to the built-in {what}"};
inline constexpr FactKind<Verbatim> letPause{"let {node} pause"};
inline constexpr FactKind<Verbatim> letPauseAnyTime{"let {node} pause at any time"};

// Graphs.
inline constexpr FactKind<Verbatim, Verbatim, Verbatim, Verbatim, Verbatim> leadTo{
    "when {node} {ends}[ and {q guard} holds], go on to {next}[ (it went to {old})]"};
inline constexpr FactKind<Verbatim, Verbatim, Verbatim, Verbatim, Verbatim> leadToEnd{
    "when {node} {ends}[ and {q guard} holds], end with {result}[ (it went to {old})]"};
inline constexpr FactKind<Verbatim, Verbatim, Verbatim> startAt{"start at {node}[ if {q guard} holds][ (was {old})]"};
inline constexpr FactKind<Verbatim> swapEndings{"swap where {node} goes on success and on failure"};
inline constexpr FactKind<Fact> dropEdge{"take away {edge}"};
inline constexpr FactKind<Fact> tryEdgeFirst{"try {edge} before the edge above it"};
inline constexpr FactKind<Verbatim, Verbatim> moveNode{"move {node} to just after {other}"};
inline constexpr FactKind<Verbatim> moveNodeToStart{"move {node} to the start"};
inline constexpr FactKind<Verbatim, Verbatim, Verbatim> newStep{
    "a {action} step[ for the {target}][ (pause: {pause})]"};
inline constexpr FactKind<Fact, Verbatim> addStepBefore{"add {step} before {node}"};
inline constexpr FactKind<Fact, Verbatim, Verbatim> addStepAfter{"add {step} after {node}[, when {q guard} holds]"};

// Orders, schedules and the map.
inline constexpr FactKind<Fact> dropOrder{"drop {order}"};
inline constexpr FactKind<Fact, When> moveOrder{"move {order} to {when}"};
inline constexpr FactKind<Verbatim, When> addOrder{"add the order {q order}[ at {when}]"};
inline constexpr FactKind<Verbatim, Verbatim, Verbatim> rankJob{"rank {agent}'s job at {building} above {other}"};
inline constexpr FactKind<Verbatim, Verbatim, Verbatim> swapOwnJobs{"swap {agent}'s jobs at {building} and {other}"};
inline constexpr FactKind<Verbatim, Verbatim> rankJobLast{"rank {agent}'s job at {building} last"};
inline constexpr FactKind<Verbatim, Verbatim> giveJob{"give {agent} the job at {building}"};
inline constexpr FactKind<Verbatim, Verbatim> giveFirstJob{"give {agent} the job at {building} as well, ranked first"};
inline constexpr FactKind<Verbatim, Verbatim> giveLastJob{"give {agent} the job at {building} as well, ranked last"};
inline constexpr FactKind<Verbatim, Verbatim> swapJobs{"swap the jobs of {agent} and {other}"};
inline constexpr FactKind<Verbatim, Verbatim, Verbatim, Verbatim> allowDuring{
    "allow {categories} from {from} to {to}[ (was {old})]"};
inline constexpr FactKind<TimeSpan> shiftLater{"move all blocks {span} later"};
inline constexpr FactKind<TimeSpan> shiftEarlier{"move all blocks {span} earlier"};
inline constexpr FactKind<Counted, Facts> addObjects{"add {objects} from the start, at {few places}"};
inline constexpr FactKind<Facts> addDoors{"put a door at {places} from the start"};
inline constexpr FactKind<Facts> addFloor{"put floor at {few places} from the start"};
inline constexpr FactKind<Verbatim, Pos> moveObject{"move {object} to {place}"};

// Results.
inline constexpr FactKind<Facts> together{"{semi edits}"};
inline constexpr FactKind<Facts> clauses{"{semi clauses}."};
inline constexpr FactKind<> allNowHold{"every expectation holds"};
inline constexpr FactKind<double> nobodyDies{"nobody dies (was {before})"};
inline constexpr FactKind<Counted, double> someDie{"{deaths} (was {before})"};
inline constexpr FactKind<> eachDay{"a day"};
inline constexpr FactKind<TimeSpan> inAllOf{"in {span}"};
inline constexpr FactKind<RuleName, double, Fact, double> goodsMade{"{good} {after} {period} (was {before})"};
inline constexpr FactKind<Fact, Fact, Fact> timeLost{"time lost: {after} {period} (was {before})"};
inline constexpr FactKind<double> someHours{"{hours} h"};
inline constexpr FactKind<> noTime{"0 min"};
inline constexpr FactKind<double> noProblemLeft{"no problem is left (was {before})"};
inline constexpr FactKind<Counted, double> problemsLeft{"{count} left (was {before})"};
inline constexpr FactKind<Facts> getsWorse{"Worse: {semi clauses}."};
inline constexpr FactKind<Verbatim> noLongerRuns{"{state} no longer runs"};
inline constexpr FactKind<Verbatim> nobodyStartsOn{"nobody starts on the schedule {schedule}"};
inline constexpr FactKind<Verbatim> noNeedHasCategory{"no need has the category {category}"};
inline constexpr FactKind<Fact> bringBack{"bring back {key}"};
inline constexpr FactKind<Facts> newProblems{"the report now has: {semi headings}"};
inline constexpr FactKind<Counted> someDays{"{days}"};
inline constexpr FactKind<> overridesInclude{
    "This rule comes from an included file. The repair overrides it in this scenario only."};
inline constexpr FactKind<Fact, Facts> provenFor{"Proven from the start for {span}[, on seeds {seeds}]."};
inline constexpr FactKind<Fact, Facts> provenInPart{"Proven from the start for {span}, but {semi misses}."};
inline constexpr FactKind<double> seedNumber{"{seed}"};
inline constexpr FactKind<double, Fact> onSeed{"on seed {seed} {miss}"};
inline constexpr FactKind<Fact> inALongerRun{"in a run twice as long {miss}"};
inline constexpr FactKind<Verbatim, When> failsAt{"{q name} fails at {when}"};
inline constexpr FactKind<Verbatim, double, double> getsPartWay{"{q name} gets {percent}% of the way (was {before}%)"};
inline constexpr FactKind<When, double> costsLess{"the problems up to {when} cost about {percent}% less time"};
inline constexpr FactKind<Verbatim, When, When> failsLater{"{q name} fails at {when} (was {before})"};
inline constexpr FactKind<Fact, Fact> missesLater{"{miss}; without it, {before}"};
inline constexpr FactKind<When, Verbatim> problemBy{"by {when} there is a problem ({heading})"};
inline constexpr FactKind<> lessIsMade{"the problems go, but less is made"};
inline constexpr FactKind<When> somebodyDiesBy{"somebody dies by {when}"};

inline constexpr FactKind<> stoppedEarly{"The search was stopped before its end."};
inline constexpr FactKind<Facts> toMend{"To mend: {semi what}."};
inline constexpr FactKind<double> moreToMend{"{count} more"};
inline constexpr FactKind<Verbatim> expectationFails{"{q name} fails"};
inline constexpr FactKind<> allExpectationsHold{"Nothing to repair: every expectation holds."};
inline constexpr FactKind<TimeSpan> noProblemIn{"Nothing to repair: a run of {span} has no problem."};
inline constexpr FactKind<TimeSpan> noSuchProblemIn{"Nothing to repair: a run of {span} has no such problem."};
inline constexpr FactKind<Counted, Facts> noRepairFound{"No repair was found in {edits}[, among them {places}]."};
inline constexpr FactKind<double, Verbatim> editsIn{"{count} in {place}"};
inline constexpr FactKind<Fact, Fact> cameNearest{"Nearest: {change}. With it, {result}."};

} // namespace reeve::say
