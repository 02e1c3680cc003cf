#pragma once

#include "core/behavior/stage.h"

namespace reeve {

// These give false or nothing for an object with no recipe.

bool hasInputs(const Stage& stage, ObjectId id);
/// The goods that it lacks for one round.
GoodSet missingInputs(const Stage& stage, ObjectId id);
/// How much of a good it lacks for a whole batch.
int shortfall(const Stage& stage, ObjectId id, GoodId good);
/// Whether a round would overfill it.
bool lacksRoomToWork(const Stage& stage, ObjectId id);
/// Whether its job can add nothing to it: it cannot take more goods, or has its inputs and no room for the outputs.
Search roomSearch(const Stage& stage, ObjectId id);

/// Whether it lacks the room that the search asks for.
bool isFull(const Stage& stage, ObjectId id, const Search& search);

/// Uses the inputs, adds the outputs, and turns the object into what the recipe says.
void finishRecipe(Stage& stage, ObjectId id);
/// Starts or stops an unattended recipe, after the object changed.
void tendRecipe(Stage& stage, ObjectId id);
void finishDueRecipes(Stage& stage);

} // namespace reeve
