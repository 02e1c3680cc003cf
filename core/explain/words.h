#pragma once

#include "core/behavior/sim_view.h"

/// The pieces that sentences are made of. Ids keep their case, so no sentence is capitalised after it is built.
namespace reeve::explain {

/// "(4, 1)".
std::string placeText(Pos at);
/// An id, or for what a glyph made "the tree at (7, 1)".
std::string called(const SimView& sim, Ref ref);
/// The same at the head of a sentence.
std::string calledFirst(const SimView& sim, Ref ref);
/// "a bed", "an oven".
std::string withArticle(const std::string& noun);
/// A clause of sentences.h in another tense: "there was no bed", and "there has been no bed".
std::string inThePast(const std::string& clause);
std::string allAlong(const std::string& clause);
/// "11:41", with its day if that is not today.
std::string timeText(const SimView& sim, Tick tick);
/// "wood", "flour or water", or the tag that they share.
std::string goodsText(const Rules& rules, const GoodSet& goods);
/// "10 wood and 3 stone".
std::string stockText(const Rules& rules, const Goods& stock);
/// A state in quotes, with its target: `"gather" at camp`.
std::string taskText(const SimView& sim, StateId state, Ref target = {});
/// A node's name in quotes.
std::string nodeText(const Rules& rules, NodeId node);
std::string pointsText(Level level);

/// What a search's candidates are, in the singular: "tree".
std::string candidateNoun(const SimView& sim, const Search& search);
/// The goods that the search wants from any of its candidates.
GoodSet soughtGoods(const SimView& sim, AgentId agent, const Search& search);
/// Negative if the search has none.
int radiusOf(const SimView& sim, const Search& search);
/// The least radius around one that reaches the other.
int tilesBetween(Rect a, Rect b);

} // namespace reeve::explain
