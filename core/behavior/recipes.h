#pragma once

#include "core/behavior/sim_editor.h"

namespace reeve {

// These give false or nothing for an object with no recipe.

/// Whether it has standing orders, and there is enough of all that it makes.
bool hasMetOrders(const SimView& sim, ObjectId id);
/// False for a standing order that is met.
bool isWanted(const SimView& sim, const Recipe& recipe);
/// The first of its recipes that is wanted and has its inputs: the one that a round would make now. Null for none.
const Recipe* readyRecipe(const SimView& sim, ObjectId id);
bool hasInputs(const SimView& sim, ObjectId id, const Recipe& recipe);
inline bool hasInputs(const SimView& sim, ObjectId id) {
    return readyRecipe(sim, id) != nullptr;
}
/// The goods that it lacks for one round of that recipe, or of any wanted one before the first that is ready.
GoodSet missingInputs(const SimView& sim, ObjectId id, int recipe = -1);
/// How much of a good it lacks for a whole batch.
int shortfall(const SimView& sim, ObjectId id, GoodId good, int recipe);
/// Whether a round would overfill it.
bool lacksRoomToWork(const SimView& sim, ObjectId id, const Recipe& recipe);

/// The search that fails if a job can add nothing to this object: it is full, or has its inputs and no room for the
/// outputs.
Search roomSearch(const SimView& sim, ObjectId id);

/// Whether it lacks the room that the search asks for.
bool isFull(const SimView& sim, ObjectId id, const Search& search);

/// Uses the inputs, adds the outputs, and turns the object into what the recipe says.
/// `made` says how many of each output there are, for what the recipe lists.
void finishRecipe(SimEditor& sim, ObjectId id, const Recipe& recipe, FunctionRef<int(int)> made);
/// Starts or stops an unattended recipe, after the object changed.
void updateRecipe(SimEditor& sim, ObjectId id);
/// The same for all that have standing orders, after the colony's stock changed.
void updateStandingOrders(SimEditor& sim);
void finishDueRecipes(SimEditor& sim);

} // namespace reeve
