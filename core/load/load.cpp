#include "core/load/load.h"

#include "core/base/json.h"
#include "core/files/embedded.h"
#include "core/files/files.h"
#include "core/load/built_in_mistakes.h"
#include "core/load/builtin_registry.h"
#include "core/scenario/format.h"
#include "core/scenario/reader.h"

#include <fmt/format.h>

namespace reeve {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view exampleScheme = "example:";
constexpr std::string_view exampleFolder = "examples/";
constexpr std::string_view scenarioSuffix = ".reeve.json";

/// A newer version may mean anything, so nothing else is said about such a file.
bool isReadable(const Value& root, std::string_view what, Sources& sources) {
    const Value& version = root["reeve"];
    if (!root.isObject())
        sources.error(root, fmt::format("{} is a JSON object, in curly brackets", what));
    else if (version.number() > format::version)
        sources.error(version, fmt::format("this file has format version {}, but this Reeve reads only up to {}; "
                                           "it needs a newer Reeve",
                                           version.number(), format::version));
    return root.isObject() && version.number() <= format::version;
}

Result<std::string> readIncluded(const fs::path& scenario, const std::string& name, FileCache* cache,
                                 std::vector<std::string>& files) {
    if (pathText(scenario).starts_with(exampleScheme))
        if (const auto text = embeddedText(std::string(exampleFolder) + name))
            return std::string(*text);
    const fs::path path = normalPath(linkedPath(scenario, name));
    files.push_back(pathText(path));
    const auto read = [&]() -> Result<std::string> {
        if (std::error_code unknown; fs::exists(path, unknown) && !fs::is_regular_file(path, unknown))
            return errorIn(pathText(path), "it is not an ordinary file");
        return readText(path);
    };
    return cache ? cache->text(path, read) : read();
}

/// What to do instead with a file whose name says that it is no scenario.
std::string otherKindOfFile(const fs::path& path) {
    const std::string extension = foldedName(pathText(path.extension()));
    if (extension == ".jsonl")
        return "this is a recording, not a scenario; `reeve why`, `reeve report` and the editor read it";
    if (extension == ".tmx" || extension == ".tmj" || extension == ".map")
        return "this is a map, not a scenario; `reeve import` makes a scenario of it";
    return {};
}

/// A table past its limit is not read, so the names that then seem to be missing from it are no mistakes.
void keepOnlyLimitsIfAny(Sources& sources) {
    Sources::Errors ofLimits = sources.errors();
    std::erase_if(ofLimits, [](const auto& each) { return each.second.code != ErrorCode::TooMany; });
    if (!ofLimits.empty())
        sources.replaceErrors(std::move(ofLimits));
}

/// The users' own pictures, each by the path that a layer of rules gives it, with the file that this leads to.
using PictureFiles = std::map<std::string, std::string>;

void notePictures(const Value& rules, const fs::path& file, PictureFiles& pictures) {
    for (const char* table : {"types", "goods"})
        for (const Member& each : rules[table].members())
            if (const std::string& icon = each.value["icon"].text(); isPictureFile(icon))
                pictures[icon] = slashedPathText(wholePath(linkedPath(file, icon)));
}

template <class Table>
void locatePictures(Table& table, const PictureFiles& pictures) {
    for (const auto id : table.ids())
        if (const auto found = pictures.find(table[id].icon); found != pictures.end())
            table[id].icon = found->second;
}

} // namespace

Draft loadDraft(const Value& root, Sources& sources, const fs::path& path, const LoadOptions& options) {
    if (!isReadable(root, "a scenario", sources))
        return {nullptr, sources.diagnostics()};
    const std::string builtinText(options.builtinRules.empty() ? builtinRulesText() : options.builtinRules);
    const Value builtin = parseJson(sources.add("built-in rules", builtinText), sources).value_or(Value());

    std::vector<Value> included;
    std::vector<std::string> files;
    PictureFiles pictures;
    std::size_t bytes = 0;
    for (const Value& name : itemsOf(root["include"])) {
        if (!name.isString() || bytes > limits::fileBytes)
            continue;
        const std::size_t known = files.size();
        Result<std::string> text = readIncluded(path, name.text(), options.files.get(), files);
        bytes += text ? text->size() + 4096 : 0;
        if (text && bytes > limits::fileBytes)
            text = errorIn("", fmt::format("together the rule files pass the limit of {} MB", limits::fileBytes >> 20));
        if (!text) {
            sources.error(name, fmt::format("cannot include {}: {}", inQuotes(name.text()), text.error()[0].message));
            continue;
        }
        const auto rules =
            parseJson(sources.add(files.size() > known ? files.back() : name.text(), std::move(*text)), sources);
        if (rules && isReadable(*rules, "a rule file", sources))
            notePictures(included.emplace_back(*rules), linkedPath(path, name.text()), pictures);
    }

    const auto registry = options.registry ? options.registry : builtinRegistry();
    auto scenario = std::make_shared<Scenario>(readScenario(root, builtin, included, registry, sources));
    scenario->includedFiles = std::move(files);
    notePictures(included.emplace_back(root["rules"]), path, pictures);
    locatePictures(scenario->rules.types, pictures);
    locatePictures(scenario->rules.goods, pictures);
    keepOnlyLimitsIfAny(sources);
    blameTheUsersRules(sources, builtin, included, registry);
    return {std::move(scenario), sources.diagnostics()};
}

Draft loadDraft(std::string text, const fs::path& path, const LoadOptions& options) {
    Sources sources;
    const std::optional<Value> root = parseJson(sources.add(pathText(path), decodeText(std::move(text))), sources);
    return root ? loadDraft(*root, sources, path, options) : Draft{nullptr, sources.diagnostics()};
}

Result<ScenarioPtr> loadScenarioText(std::string text, const fs::path& path, const LoadOptions& options) {
    Draft draft = loadDraft(std::move(text), path, options);
    if (!draft.mistakes.empty())
        return tl::unexpected(std::move(draft.mistakes));
    return std::move(draft.scenario);
}

Result<std::string> readScenarioText(const fs::path& path) {
    const std::string name = pathText(path);
    if (!name.starts_with(exampleScheme))
        return readText(path);
    const std::string example = name.substr(exampleScheme.size());
    if (const auto text = embeddedText(fmt::format("{}{}{}", exampleFolder, example, scenarioSuffix)))
        return std::string(*text);
    return errorIn(name, unknownName("example", example, exampleNames()));
}

Result<ScenarioPtr> loadScenarioFile(const fs::path& path, const LoadOptions& options) {
    return readScenarioText(path).and_then([&](std::string&& text) {
        Result<ScenarioPtr> scenario = loadScenarioText(std::move(text), path, options);
        const std::string hint = scenario ? "" : otherKindOfFile(path);
        return hint.empty() ? scenario : errorIn(pathText(path), hint);
    });
}

std::vector<std::string> exampleNames() {
    std::vector<std::string> names;
    for (const auto& [name, text] : embeddedFiles())
        if (name.starts_with(exampleFolder) && name.ends_with(scenarioSuffix))
            names.emplace_back(
                name.substr(exampleFolder.size(), name.size() - exampleFolder.size() - scenarioSuffix.size()));
    return names;
}

std::string_view builtinRulesText() {
    return *embeddedText("rules/builtin.json");
}

const Rules& builtinRules() {
    static const ScenarioPtr empty = loadScenarioText(R"({"reeve": 1, "map": {"rows": ["."]}})").value();
    return empty->rules;
}

} // namespace reeve
