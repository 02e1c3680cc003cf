#pragma once

#include "core/source/run_source.h"

#include <memory>
#include <string>

namespace reeve {

struct Scenario;

/// Our own simulation of a scenario's text. `path` names it in errors and locates its includes.
[[nodiscard]] Result<std::unique_ptr<RunSource>> openSimSource(const std::string& text, const std::string& path);
std::unique_ptr<RunSource> makeSimSource(std::shared_ptr<const Scenario> scenario);

} // namespace reeve
