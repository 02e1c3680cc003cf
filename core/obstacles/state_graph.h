#pragma once

#include "core/base/function_ref.h"
#include "core/scenario/rules.h"

#include <set>

/// What a state's graph allows, whatever the world is like.
namespace reeve::explain {

/// A state and those inside it, each once.
std::vector<StateId> statesWithin(const Rules& rules, StateId state);
/// Whether some node of the state passes the test, at any depth.
bool anyNodeWithin(const Rules& rules, StateId state, FunctionRef<bool(const Node&)> test);
/// The nodes of one state that these edges lead to, and all that follow them.
std::set<NodeId> nodesAfter(const Rules& rules, const std::vector<Edge>& edges);
/// The same, for all of a node's edges. It has the node itself only if a way leads back.
std::set<NodeId> nodesAfter(const Rules& rules, NodeId node);

/// The edge that is taken when no guard holds, if there is one.
const Edge* unguarded(const std::vector<Edge>& edges);
bool isAction(const Node& node, std::string_view name);
/// Whether the state has such a step, at any depth.
bool hasAction(const Rules& rules, StateId state, std::string_view name);
/// Whether the state has a pause point, at any depth.
bool canPause(const Rules& rules, StateId state);
bool isPausePoint(const Rules& rules, const Node& node);
/// Whether skill may make the rounds at such a building quicker or richer than its recipe says.
bool isSkilled(const Rules& rules, const TypeDef& building);

/// Whether the node can end its state. A failure that no edge provides for counts only if `byFailure`.
bool canEnd(const Rules& rules, const Node& node, bool byFailure);
/// Whether anything in the state, or in one that it queues, can make the need rise.
bool canRaise(const Rules& rules, StateId state, NeedId need);
/// For a need with no state of its own: the trigger that watches it, and best of all can raise it. Else null.
const Trigger* triggerFor(const Rules& rules, const TypeDef& type, NeedId need);
/// The state by which agents of a type are meant to meet a need, if any.
StateId stateFor(const Rules& rules, const TypeDef& type, NeedId need);
/// The node of the state that changes some need, as a JSON Pointer, or else the state.
std::string whereRaised(const Rules& rules, StateId state);

} // namespace reeve::explain
