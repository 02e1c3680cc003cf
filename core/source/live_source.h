#pragma once

#include "core/source/run_source.h"

#include <memory>
#include <string>

namespace reeve {

class History;
struct Scenario;

/// Our own simulation of a scenario's text. `path` names it in errors and locates its includes.
[[nodiscard]] Result<std::unique_ptr<RunSource>> openLiveSource(const std::string& text, const std::string& path);
std::unique_ptr<RunSource> makeLiveSource(std::shared_ptr<const Scenario> scenario);

/// For what only our own simulation can answer. Null for any other source.
History* historyOf(RunSource& source);

} // namespace reeve
