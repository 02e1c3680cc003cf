#pragma once

#include "core/behavior/sim_view.h"
#include "core/scenario/fields.h"
#include "core/scenario/registry.h"

namespace reeve {

std::vector<OrderKind> builtinOrders();

template <class T>
using Found = tl::expected<T, std::string>;

// What an order's key names, or why the order cannot apply.

Found<Ref> thingOf(const SimView& sim, const Fields& order, std::string_view key);
Found<AgentId> livingAgentOf(const SimView& sim, const Fields& order, std::string_view key);
Found<ObjectId> objectOf(const SimView& sim, const Fields& order, std::string_view key);
Found<Pos> tileOf(const SimView& sim, const Fields& order, std::string_view key);

} // namespace reeve
