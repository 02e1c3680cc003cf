#pragma once

#include "core/answers/evidence.h"
#include "core/behavior/sim_view.h"
#include "core/wording/obstacles.h"

/// What a simulation's facts are about: goods, tasks, and the parts of a search.
namespace reeve::explain {

/// "wood", "flour or water", or the tag that they share.
Fact goodsFact(const Rules& rules, const GoodSet& goods);
/// "10 wood and 3 stone".
Fact stockFact(const Rules& rules, const Goods& stock);
Fact amountFact(const Rules& rules, GoodCount some);
/// A state, with its target: `"gather" at camp`.
Fact task(const SimView& sim, StateId state, Ref target = {});
/// To a tenth of a point.
double roundedPoints(Level level);

/// What a search's candidates are, in the singular: "tree".
std::string candidateNoun(const SimView& sim, const Search& search);
/// The goods that the search wants from any of its candidates.
GoodSet soughtGoods(const SimView& sim, AgentId agent, const Search& search);
/// Equal for failures that asked for the same thing, whoever asked.
std::string failureKey(const SimView& sim, AgentId agent, const Failure& failure);
/// Negative if the search has none.
int radiusOf(const SimView& sim, const Search& search);
/// The least radius around one that reaches the other.
int tilesBetween(Rect a, Rect b);

} // namespace reeve::explain
