#pragma once

#include "core/behavior/action.h"

/// How an agent's skill bears on its work, by the formulas of the running job's kind of work.

namespace reeve {

/// How long a round, or the gathering of one unit, takes this agent at that object.
Duration paced(const Context& context, ObjectId at, Duration usual);
/// What a round makes for it in place of `usual`. A fraction is settled by chance.
int yielded(const Context& context, ObjectId at, int usual);
/// What a resource loses when the agent gathers `gained`, likewise.
int usedUpFor(const Context& context, ObjectId at, int gained);
/// Trains its skills for one round or one unit.
void practise(Context& context);

} // namespace reeve
