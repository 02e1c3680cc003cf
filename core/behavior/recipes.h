#pragma once

#include "core/behavior/sim_editor.h"

namespace reeve {

// These give false or nothing for an object with no recipe.

bool hasInputs(const SimView& sim, ObjectId id);
/// The goods that it lacks for one round.
GoodSet missingInputs(const SimView& sim, ObjectId id);
/// How much of a good it lacks for a whole batch.
int shortfall(const SimView& sim, ObjectId id, GoodId good);
/// Whether a round would overfill it.
bool lacksRoomToWork(const SimView& sim, ObjectId id);
/// The search that fails if a job can add nothing to this object: it is full, or has its inputs and no room for the
/// outputs.
Search roomSearch(const SimView& sim, ObjectId id);

/// Whether it lacks the room that the search asks for.
bool isFull(const SimView& sim, ObjectId id, const Search& search);

/// Uses the inputs, adds the outputs, and turns the object into what the recipe says.
void finishRecipe(SimEditor& sim, ObjectId id);
/// Starts or stops an unattended recipe, after the object changed.
void updateRecipe(SimEditor& sim, ObjectId id);
void finishDueRecipes(SimEditor& sim);

} // namespace reeve
