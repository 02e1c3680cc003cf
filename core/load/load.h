#pragma once

#include "core/base/diagnostics.h"
#include "core/scenario/scenario.h"

#include <filesystem>

namespace reeve {

class FileCache;

using ScenarioPtr = std::shared_ptr<const Scenario>;

struct LoadOptions {
    /// The built-in one if null.
    std::shared_ptr<const Registry> registry;
    /// resources/rules/builtin.json if empty.
    std::string builtinRules;
    /// If there is one, included files are read through it.
    std::shared_ptr<FileCache> files;
};

/// What could be read of a scenario. It is for showing and mending, and must not run unless `mistakes` is empty.
struct Draft {
    /// Null if the text is not a JSON object, or of another version.
    ScenarioPtr scenario;
    Diagnostics mistakes;
};

/// `path` names the text in messages, and `include` is relative to it.
Draft loadDraft(std::string text, const std::filesystem::path& path, const LoadOptions& options = {});
/// For a value that was parsed into `sources` and then changed, or made from nothing.
Draft loadDraft(const Value& root, Sources& sources, const std::filesystem::path& path,
                const LoadOptions& options = {});

[[nodiscard]] Result<ScenarioPtr> loadScenarioText(std::string text, const std::filesystem::path& path = "scenario",
                                                   const LoadOptions& options = {});
/// Also opens a built-in example, by the path `example:demo`.
[[nodiscard]] Result<ScenarioPtr> loadScenarioFile(const std::filesystem::path& path, const LoadOptions& options = {});
/// The text that `loadScenarioFile` would load.
[[nodiscard]] Result<std::string> readScenarioText(const std::filesystem::path& path);

/// The names of the built-in examples, such as `demo`.
std::vector<std::string> exampleNames();

std::string_view builtinRulesText();
/// The built-in rules alone.
const Rules& builtinRules();

} // namespace reeve
