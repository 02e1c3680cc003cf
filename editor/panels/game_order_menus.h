#pragma once

#include "core/base/value.h"
#include "core/source/run_info.h"
#include "editor/canvas/map_types.h"

// The orders that a linked game has described, in menus and for drags.

namespace reeve::editor {

class Session;

/// Whether a linked game has an order that sends an agent to something or somewhere.
bool takesDraggedAgents(const RunInfo& info);
/// The order for an agent that is dropped there: the first that names the target's type, or else that takes any
/// target, or else that takes a point.
std::optional<Value> gameOrderOnDrop(const Session& session, const std::string& agent, const MapHit& hit);
/// "ada: Fetch from rack", and a warning if the game must replay to take it.
QString gameOrderText(const Session& session, const Value& order);

} // namespace reeve::editor
