#pragma once

#include "core/flow/flow.h"
#include "core/repair/design.h"

namespace reeve::flow {

struct Nudge {
    std::string change;
    std::string where;
    Value root;
    /// For one that adds an agent: the same with that agent idle. What it only eats is then no gain.
    std::optional<Value> control;
};

/// For all that could bear on a good. It leaves a recipe's inputs and outputs alone, as those say what the recipe is.
/// `flow` is of the design as it stands.
std::vector<Nudge> nudgesFor(const repair::Design& design, const Flow& flow, const std::string& good);

} // namespace reeve::flow
