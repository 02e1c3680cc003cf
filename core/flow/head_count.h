#pragma once

#include "core/load/load.h"

// Changing how many objects or workers a scenario has. `scenario` is `root` as it loads.

namespace reeve {

/// Adds copies of an object's record where the Building Agent allows, as near to `beside` as it can. With nothing to be
/// beside, they go near the agents. If that spot `isChosen` and free, the first stands on it. Returns their ids, which
/// are fewer if the room runs out.
std::vector<std::string> addObjects(Value& root, const ScenarioPtr& scenario, const Value& model, int count,
                                    std::optional<Rect> beside, bool isChosen = false);

/// The objects that a name stands for: the one with that id, or else all of that type, those of the map's rows first.
std::vector<ObjectSpec> objectsNamed(const Scenario& scenario, const std::string& name);
/// Copies or removes such objects, and shares their workers among those that there then are. A copy of a store starts
/// empty.
[[nodiscard]] tl::expected<void, std::string> setObjectCount(Value& root, const ScenarioPtr& scenario,
                                                             const std::string& name, int count);

/// The agents that start with a job at an object of the type.
std::vector<std::string> workersOf(const Value& root, const Scenario& scenario, TypeId type);
/// Takes the job from the last of them, or gives it to agents that have none. Returns how many then have it.
int setWorkerCount(Value& root, const Scenario& scenario, TypeId type, int count);

/// Adds a copy of an agent, with no job, and returns its id.
std::string addAgentLike(Value& root, const Scenario& scenario, std::size_t index);

} // namespace reeve
