#pragma once

#include "core/base/value.h"
#include "core/recording/line.h"
#include "core/source/run_info.h"

// What a linked game says that it can do, and the orders that are made from that.

namespace reeve {

/// From a header's `link`. Leaves out what it cannot use, and adds the cause to `mistakes`.
GameAbilities readAbilities(const Value& link, const recording::Units& units, std::vector<std::string>& mistakes);

/// What the user has pointed at. Whatever is empty is absent.
struct OrderSubjects {
    std::string agent;
    std::string target;
    std::string targetType;
    std::optional<Pos> tile;
};

/// Nothing if this kind of order takes something that is absent, or a target of another type.
std::optional<Value> makeGameOrder(const GameAbilities& game, const GameOrder& kind, const OrderSubjects& subjects);

/// "Fetch from rack", without the agent.
std::string describeGameOrder(const GameAbilities& game, const Value& order);

} // namespace reeve
