#pragma once

#include "core/wording/common.h"

/// Changes to try, and what came of trying them.
namespace reeve::say {

inline constexpr FactKind<Facts> steps{"{then steps}"};
inline constexpr FactKind<RuleName, Pos, Fact> putBack{"put {a type} back at {place}[, with {stock}]"};
inline constexpr FactKind<RuleName, Pos, Fact> put{"put {a type} at {place}[, with {stock}]"};
inline constexpr FactKind<RuleName, Pos, Fact> add{"add {a type} at {place}[, with {stock}]"};
inline constexpr FactKind<RuleName, Pos, Fact> addOneMore{"add one more {type} at {place}[, with {stock}]"};
inline constexpr FactKind<Thing, Pos> moveTo{"move {thing} to {place}"};
inline constexpr FactKind<Thing, Pos> moveBack{"move {thing} back to {place}"};
inline constexpr FactKind<Thing, double> widen{"widen {building}'s radius to {radius}"};
inline constexpr FactKind<Thing, Fact> restock{"restock {object} with {goods}"};
inline constexpr FactKind<Thing, double> raiseCapacity{"raise {object}'s capacity to {capacity}"};
inline constexpr FactKind<Thing> liftCapacity{"let {object} hold any amount"};
inline constexpr FactKind<Fact, Thing> takeOut{"take the {stock} out of {object}"};
inline constexpr FactKind<Thing, Verbatim> putOnSchedule{"put {agent} on the schedule {q schedule}"};
inline constexpr FactKind<Thing> takeOffSchedule{"take {agent} off the schedule"};
inline constexpr FactKind<Thing, RuleName, double> raiseNeed{"raise {agent}'s {need} to {level}"};
inline constexpr FactKind<Thing, Thing> assign{"assign {agent} to {building}"};
inline constexpr FactKind<Thing, Thing> assignAgain{"assign {agent} to {building} again"};
inline constexpr FactKind<Fact> asWell{"{change} as well"};
inline constexpr FactKind<Fact, Thing> andAssign{"{change} and assign {agent} to it"};
inline constexpr FactKind<Facts> putDoor{"put a door at {places}"};
inline constexpr FactKind<Facts> putDoors{"put doors at {few places}"};
inline constexpr FactKind<Facts> bridge{"bridge the water at {few places}"};
inline constexpr FactKind<Things> clearAway{"take {few things} out of the way"};
inline constexpr FactKind<Pos> giveAir{"give the air back to the room at {place}"};
inline constexpr FactKind<Thing> getRidOf{"get rid of {threat}"};
inline constexpr FactKind<Fact> asAGift{"{change}, as a cheat"};
inline constexpr FactKind<When, Facts> undo{"undo the order of {when}: {few changes}"};
inline constexpr FactKind<Facts> restoreGround{"restore the ground at {few places}"};
inline constexpr FactKind<Thing> assignToIt{"assign {agent} to it"};
inline constexpr FactKind<Thing, Thing> usualPriority{"give {agent}'s job at {building} the usual priority"};
inline constexpr FactKind<Thing, RuleName, double> setBack{"set {thing}'s {key} back to {value}"};
inline constexpr FactKind<Thing, RuleName> liftLimit{"lift {object}'s {key}"};
inline constexpr FactKind<RuleName, Thing, double> setStock{"set the {good} in {object} to {units}"};
inline constexpr FactKind<When, Fact> goBack{"at {when}, {change}"};

inline constexpr FactKind<Thing, Fact, Fact, Fact> proof{"{agent} {resumes} {when}, and {outcome}."};
inline constexpr FactKind<> isAtWork{"is at work"};
inline constexpr FactKind<> isBackAtWork{"is back at work"};
inline constexpr FactKind<Fact> getsOnWith{"gets on with {task}"};
inline constexpr FactKind<double> secondsLater{"{seconds} s later"};
inline constexpr FactKind<When> atTime{"at {when}"};
inline constexpr FactKind<TimeSpan> notBlockedAgain{"is not blocked again in the {span} tried"};
inline constexpr FactKind<TimeSpan, TimeSpan> waitsInAll{"is then held up for {waits} in all, in the {span} tried"};
inline constexpr FactKind<Thing, When, TimeSpan> staysAlive{
    "{agent} is still alive at {when}, {span} after that death."};
inline constexpr FactKind<TimeSpan, Fact> keepsGoingFor{"keeps going for {span}; then {why}"};
inline constexpr FactKind<TimeSpan> othersLose{"The others lose {span} by it."};
inline constexpr FactKind<TimeSpan> doneAfter{"is done after {span}"};
inline constexpr FactKind<Fact, TimeSpan> diesLater{"is not blocked again, but dies {manner} {span} later"};
inline constexpr FactKind<TimeSpan> removedLater{"is not blocked again, but is removed {span} later"};

inline constexpr FactKind<> searchCancelled{"The search for a fix was cancelled."};
inline constexpr FactKind<When, TimeSpan> endsByItself{
    "No fix is needed: this ends by itself at {when}, and does not come back in the {span} tried."};
inline constexpr FactKind<When> timeOffEnds{"Time off needs no fix. It ends at {when}."};
inline constexpr FactKind<> acceptedWait{"No fix is needed: the rules accept this wait."};
inline constexpr FactKind<Thing, TimeSpan, TimeSpan> comesAndGoes{
    "It comes and goes: with no change, {agent} is held up for {waits} of the next {span}."};
inline constexpr FactKind<Counted> hurtOthers{"No fix was found: {changes} helped, but at the cost of others."};
inline constexpr FactKind<Fact, When, Thing> nothingSaved{
    "No fix was found: {past tried} at {when}, and did not save {agent}. The rules may have to change."};
inline constexpr FactKind<Counted> tried{"{changes} <is> tried"};
inline constexpr FactKind<Fact> nothingHelped{"No fix was found: {past tried}, and did not help."};
inline constexpr FactKind<> noSuchJob{"No fix was found: no building on the map has such a job."};
inline constexpr FactKind<> noSmallChange{
    "No fix was found: Reeve knows no small change to the world for this. The rules may have to change."};

} // namespace reeve::say
