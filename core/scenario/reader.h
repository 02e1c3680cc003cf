#pragma once

#include "core/scenario/fields.h"
#include "core/scenario/scenario.h"
#include "core/scenario/validate.h"

namespace reeve {

/// Lays one set of rules over another. A type, need or good changes key by key, and its triggers one by one. A state
/// with a `start` replaces the old one; without, it changes the nodes that it names.
Value mergeRules(Value base, const Value& over);

/// `layers` are the built-in rules, then the included ones, then the scenario's own.
Rules readRules(const std::vector<Value>& layers, std::shared_ptr<const Registry> registry, Sources& sources);

/// Reads as much as it can. The result may be run only if `sources` holds no error afterwards.
Scenario readScenario(const Value& root, const Value& builtinRules, const std::vector<Value>& includedRules,
                      std::shared_ptr<const Registry> registry, Sources& sources);

/// Checks an order from outside the file, but not whether its ids exist. Without `tick` or `time` it is stamped `now`.
[[nodiscard]] Result<Order> readOrder(const Value& written, const Scenario& scenario, Tick now);
std::optional<Order> readOrder(const Value& written, const Clock& clock, const Scope& scope, Tick now);

/// From records of `format::object()` and `format::agent()`.
ObjectSpec readObject(const Fields& fields);
AgentSpec readAgent(const Fields& fields);
/// The mistakes that only show when a record's keys are taken together, each as the key at fault and a message.
std::vector<std::pair<std::string, std::string>> objectMistakes(const Fields& fields);
std::vector<std::pair<std::string, std::string>> agentMistakes(const Fields& fields);

} // namespace reeve
