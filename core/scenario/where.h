#pragma once

#include "core/scenario/scenario.h"

/// Where a rule is written, as a JSON Pointer into the scenario. Built-in and included rules are addressed as if they
/// stood under its `rules`, and what is inherited is found where it was defined.
namespace reeve::where {

/// One step of a pointer, with its slash. Empty for an empty key.
std::string step(std::string_view key);
std::string step(std::size_t index);

std::string order(std::size_t index);
std::string state(const Rules& rules, StateId id);
/// With a key, that key of the node.
std::string node(const Rules& rules, NodeId id, std::string_view key = {});
/// One of a node's edges for success or for failure.
std::string edge(const Rules& rules, NodeId id, bool onSuccess, std::size_t index);
std::string type(const Rules& rules, TypeId id, std::string_view key);
/// With a key, its `inputs` or `ticks`. That of a building site is the `build` of what it becomes.
std::string recipe(const Rules& rules, TypeId id, const Recipe& which, std::string_view key = {});
/// The same for its first recipe.
std::string recipe(const Rules& rules, TypeId id, std::string_view key = {});
std::string work(const Rules& rules, WorkId id, std::string_view key = {});
std::string setting(std::string_view key);
/// The key of a listed object if `isOwn` says that it has its own, and otherwise that of the type.
std::string objectKey(const Scenario& scenario, const std::string& object, TypeId typeId, std::string_view key,
                      bool (*isOwn)(const ObjectSpec&));
/// A listed agent's priorities for kinds of work, or those of its type.
std::string priorities(const Scenario& scenario, const std::string& agent, TypeId typeId);
std::string trigger(const Rules& rules, TypeId id, const Trigger& trigger);
std::string good(const Rules& rules, GoodId id, std::string_view key);
std::string need(const Rules& rules, NeedId id, std::string_view key = {});
std::string threshold(const Rules& rules, NeedId id, const NeedDef::Threshold& threshold, std::string_view key);
/// With a time of day, the block that is in force then, if there is one.
std::string schedule(const Scenario& scenario, ScheduleId id, std::optional<Tick> timeOfDay = {});
/// The `radius` or `capacity` of a listed object if it has its own, and otherwise that of the type.
std::string limit(const Scenario& scenario, const std::string& object, TypeId typeId, std::string_view key);

} // namespace reeve::where
