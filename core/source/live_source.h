#pragma once

#include "core/source/run_source.h"

#include <memory>
#include <string>

namespace reeve {

/// Our own simulation of a scenario's text. `path` names it in errors and locates its includes.
[[nodiscard]] Result<std::unique_ptr<RunSource>> openLiveSource(const std::string& text, const std::string& path);

} // namespace reeve
