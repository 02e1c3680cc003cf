#pragma once

#include "core/fixes/remedies.h"

/// Where a remedy puts things, and the orders that do it.
namespace reeve::explain {

/// How far from where it is wanted something may be put.
inline constexpr int siteReach = 12;

/// A free spot near the anchor that the agent can get to, and where the object would be in nobody's way. One in
/// the anchor's room comes first.
std::optional<Pos> spotFor(const SimView& sim, AgentId agent, TypeId type, Rect anchor, int within = siteReach);
/// The Building Agent's best site for a workplace that has `source` within its radius. With `building`, for that one.
std::optional<Pos> siteFor(const SimView& sim, AgentId agent, TypeId type, Ref source, ObjectId building = {});

/// A fair stock of one of the goods for an object of this type: the type's own, or else what `like` has run out of.
GoodCount portionFor(const Rules& rules, TypeId type, const GoodSet& goods, const Object* like = nullptr);
/// The order that places a new object holding some of the goods, and that stock.
std::pair<Value, Fact> placing(const SimView& sim, TypeId type, Pos at, const GoodSet& goods, int radius = -1);
/// `how` is `say::moveTo` or `say::moveBack`.
Remedy moving(const SimView& sim, Ref moved, Pos to, const FactKind<Thing, Pos>& how);

} // namespace reeve::explain
