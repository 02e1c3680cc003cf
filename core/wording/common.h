#pragma once

#include "core/wording/fact.h"

/// The kinds of fact that any answer may use. fact.h explains the patterns.
namespace reeve::say {

inline constexpr FactKind<Thing> thing{"{thing}"};
inline constexpr FactKind<Pos> place{"{place}"};
inline constexpr FactKind<RuleName> name{"{name}"};
inline constexpr FactKind<Verbatim> words{"{words}"};
inline constexpr FactKind<Fact> inThePast{"{past fact}"};
inline constexpr FactKind<TimeSpan> someTime{"{span}"};
inline constexpr FactKind<Fact> asSentence{"{clause}."};
inline constexpr FactKind<Facts> sentences{"{all sentences}"};
inline constexpr FactKind<RuleNames> anyOf{"{or names}"};
inline constexpr FactKind<Facts> allOf{"{facts}"};
inline constexpr FactKind<Facts> fewOf{"{few facts}"};
inline constexpr FactKind<double, RuleName> amount{"{count} {name}"};
inline constexpr FactKind<RuleName, Thing> task{"{q state}[ at {target}]"};

// Causes.
inline constexpr FactKind<When, Fact, Fact> at{"At {when} {what}[, {effect}]."};
inline constexpr FactKind<Fact, Fact> fromTheStart{"From the start, {what}[, {effect}]."};
inline constexpr FactKind<Counted> sameBefore{"The same had happened to {others} before."};
inline constexpr FactKind<Fact, RuleName, Thing> tookLast{"{who} took the last {good} from {source}"};
inline constexpr FactKind<Thing> removed{"{thing} was removed"};
inline constexpr FactKind<Thing> died{"{agent} died"};

// Why, and problems.
inline constexpr FactKind<Things, Fact> agentsDo{"{few agents} {what}"};
inline constexpr FactKind<Thing, Fact, Fact> notDoing{"{agent} <is> not doing {task}: {why}."};
inline constexpr FactKind<RuleName, Facts> urgent{"{need} is urgent.[ {all why}]"};
inline constexpr FactKind<RuleName, Fact> couldNot{"could not {state}[: {past why}]."};

} // namespace reeve::say
