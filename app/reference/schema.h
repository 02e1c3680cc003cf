#pragma once

#include "core/base/value.h"

namespace reeve {

struct Registry;

/// The JSON Schema (draft 7) of a scenario. It refuses nothing that loads; whether a name exists is left to the loader.
Value scenarioSchema(const Registry& registry);

} // namespace reeve
