#pragma once

#include "core/scenario/rules.h"
#include "core/scenario/validate.h"

/// The steps of `readRules`. Every name is declared before any definition is read, so order in a file never matters.
namespace reeve {

/// Whether a table may hold `count` definitions. Reports it if not.
bool withinLimit(std::size_t count, int limit, std::string_view noun, const Value& at, Sources& sources);

void declareStates(Rules& rules, Sources& sources);
void readStates(Rules& rules, Sources& sources);
void declareTypes(Rules& rules, Sources& sources);
/// Call this after the states are read: it checks which of them need a target.
void readTypes(Rules& rules, Sources& sources);

/// Skills, kinds of work and zones. The skills and zones are read whole, as formulas and types need them.
void declareWork(Rules& rules, Sources& sources);
/// Call this after the types are read.
void readWork(Rules& rules, Sources& sources);

/// Reports a state that is queued with no target but cannot run without one.
void requireNoTarget(const Rules& rules, const Value& stateName, Sources& sources);

/// The least capacity with which an object can always go on with its recipe, and the message for one that has less.
std::int64_t roomNeeded(const TypeDef& type);
std::string tooSmallForRecipe(std::string_view name, const TypeDef& type);

} // namespace reeve
