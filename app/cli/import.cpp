#include "core/import/import.h"

#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/edit/json_text.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/files/shell_word.h"
#include "core/load/load.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace fs = std::filesystem;
namespace {

/// The scenario to import into.
struct Destination {
    /// Nothing for a new one.
    std::optional<JsonText> file;
    Value root;
    /// For its rules.
    ScenarioPtr loaded;
};

Result<JsonText> readScenarioJson(const fs::path& path) {
    Result<JsonText> file =
        readBytes(path).and_then([&](std::string bytes) { return JsonText::parse(std::move(bytes), pathText(path)); });
    if (file && !file->root().has("reeve"))
        return errorIn(pathText(path), "this is not a scenario");
    return file;
}

Result<Destination> openDestination(const fs::path& path, const fs::path& mapFile) {
    std::error_code unknown;
    if (!fs::is_regular_file(path, unknown) || fs::is_empty(path, unknown))
        return Destination{{}, scenarioForMap(mapFile)};
    const auto refused = [&](Diagnostics mistakes) {
        mistakes.push_back({pathText(path), 0, 0, "nothing was imported, and this file is as it was"});
        return tl::unexpected(std::move(mistakes));
    };
    Result<JsonText> file = readScenarioJson(path);
    if (!file)
        return refused(file.error());
    Draft draft = loadDraft(file->textWith(file->root()), path);
    if (!draft.scenario)
        return refused(draft.mistakes);
    return Destination{*file, file->root(), draft.scenario};
}

Result<void> choose(const Arguments& arguments, const ForeignMap& map, const std::vector<KeyUse>& uses,
                    Mapping& mapping) {
    Diagnostics mistakes;
    if (arguments.has("--like")) {
        const Result<JsonText> other = readScenarioJson(arguments.path("--like"));
        if (!other)
            return tl::unexpected(other.error());
        for (const std::string& dropped : recallMapping(other->root(), map, mapping))
            mistakes.push_back({arguments.text("--like"), 0, 0, dropped});
    }
    MappingKeys present{"empty"};
    for (const KeyUse& use : uses)
        present.push_back(use.key);
    for (const std::string& entry : arguments.all("--map"))
        if (const auto chosen = mapping.chooseTyped(entry, present); !chosen)
            mistakes.push_back({"--map " + entry, 0, 0, chosen.error()});
    if (!mistakes.empty())
        return tl::unexpected(std::move(mistakes));
    return {};
}

void listKeys(const std::vector<KeyUse>& uses, const Mapping& mapping, bool asJson) {
    Value keys = Value::array();
    for (const KeyUse& use : uses) {
        const Mapping::Decision decision = mapping.meaningOf(use.key);
        const std::string target = decision.target != nullptr ? decision.target->name : "";
        keys.push(Value::object({{"key", use.key},
                                 {"cells", use.cells},
                                 {"objects", use.objects},
                                 {"becomes", target.empty() ? Value() : target}}));
        if (!asJson)
            std::cout << trimmed(fmt::format("{:<36} {:<26} {}{}", use.key, amountText(use.cells, use.objects), target,
                                             target.empty() || decision.chosen ? "" : " (by default)"))
                      << '\n';
    }
    if (asJson)
        std::cout << toIndentedJson(Value::object({{"keys", keys}})) << '\n';
}

Value summary(const ForeignMap& map, const Conversion& conversion, const std::vector<std::string>& notes) {
    Value layers = Value::array();
    for (const ForeignMap::Layer& layer : map.layers)
        layers.push(Value::object({{"name", layer.name}, {"cells", layer.filled}}));
    Value leftOut = Value::array();
    for (const LeftOut& each : conversion.leftOut) {
        Value row =
            Value::object({{"what", each.what}, {"cells", each.cells}, {"objects", each.objects}, {"why", each.why}});
        if (!each.undo.empty())
            row.set("undo", "--map " + shellWord(each.undo));
        leftOut.push(std::move(row));
    }
    Value guesses = Value::array();
    for (const Guess& each : conversion.guesses)
        guesses.push(Value::object({{"key", each.key},
                                    {"becomes", each.target->name},
                                    {"cells", each.cells},
                                    {"objects", each.objects},
                                    {"undo", "--map " + shellWord(each.undo())}}));
    return Value::object({{"width", map.width},
                          {"height", map.height},
                          {"layers", layers},
                          {"map_objects", map.objects.size()},
                          {"objects", conversion.objects.size()},
                          {"agents", conversion.agents.size()},
                          {"guesses", guesses},
                          {"left_out", leftOut},
                          {"notes", Value::Array(notes.begin(), notes.end())}});
}

/// A real level has hundreds of tiles with no meaning here. All but the commonest get one line a tileset.
std::vector<LeftOut> withTilesGathered(const std::vector<LeftOut>& all) {
    constexpr int mostTilesListed = 10;
    std::vector<LeftOut> lines;
    std::map<std::pair<std::string, std::string>, std::pair<int, LeftOut>> others;
    int tiles = 0;
    for (const LeftOut& each : all) {
        if (!each.what.starts_with("tile:") || ++tiles <= mostTilesListed) {
            lines.push_back(each);
            continue;
        }
        const std::string_view tile = splitKey(each.what).second;
        const std::string tileset(tile.substr(0, tile.rfind('/')));
        auto& [count, sum] = others[{tileset, each.why}];
        sum = {fmt::format("{} of {}", counted(++count, "more tile"), tileset), sum.cells + each.cells,
               sum.objects + each.objects, each.why};
    }
    for (const auto& [tileset, gathered] : others)
        lines.push_back(gathered.second);
    return lines;
}

void printSummary(const fs::path& output, const ForeignMap& map, const Conversion& conversion,
                  const std::vector<std::string>& notes) {
    std::cout << fmt::format("Imported {} × {} tiles, {} and {} into {}.\n", map.width, map.height,
                             counted(std::ssize(conversion.objects), "object"),
                             counted(std::ssize(conversion.agents), "agent"), pathText(output));
    for (const std::string& note : notes)
        std::cout << note << '\n';
    if (!conversion.guesses.empty())
        std::cout << "\nGuessed, each with the flag that takes it back:\n";
    for (const Guess& each : conversion.guesses)
        std::cout << fmt::format("  {:<30}  {:<26}  --map {}\n", fmt::format("{} is {}", each.key, each.target->name),
                                 each.amount(), shellWord(each.undo()));
    if (conversion.leftOut.empty())
        return;
    std::cout << "\nLeft out:\n";
    for (const LeftOut& each : withTilesGathered(conversion.leftOut))
        std::cout << fmt::format("  {:<30}  {:<26}  {}{}\n", each.what, each.amount(), each.why,
                                 each.undo.empty() ? "" : ", unless --map " + shellWord(each.undo));
    std::cout
        << "A cell with no mapped tile is floor. --map KEY=TARGET brings a thing in, and --list shows every key.\n";
}

/// A terminal has no undo. Returns the copy's name, which no file had.
Result<fs::path> backUp(const fs::path& file) {
    fs::path copy = utf8Path(pathText(file) + ".bak");
    std::error_code unknown;
    for (int number = 2; fs::exists(fs::symlink_status(copy, unknown)); ++number)
        copy = utf8Path(fmt::format("{}.bak{}", pathText(file), number));
    return checkOutput(file, FileKind::Scenario)
        .and_then([&] { return readBytes(file); })
        .and_then([&](const std::string& bytes) { return writeAtomically(copy, bytes); })
        .map([&] { return copy; });
}

Result<Exit> importFile(const Arguments& arguments) {
    const fs::path mapFile = arguments.path("file");
    const fs::path output = arguments.path("--output");
    if (output.empty() && !arguments.has("--list"))
        return errorIn("reeve import", "say where the scenario goes, with -o NAME.reeve.json");
    const Result<ForeignMap> map = readForeignMap(mapFile);
    if (!map)
        return tl::unexpected(map.error());
    Result<Destination> destination = openDestination(output, mapFile);
    if (!destination)
        return tl::unexpected(destination.error());

    const Rules& rules = destination->loaded ? destination->loaded->rules : builtinRules();
    Mapping mapping(importTargets(rules));
    std::vector<std::string> notes = recallMapping(destination->root, *map, mapping);
    const std::vector<KeyUse> uses = keysInUse(*map);
    if (const Result<void> chosen = choose(arguments, *map, uses, mapping); !chosen)
        return tl::unexpected(chosen.error());
    if (arguments.has("--list")) {
        listKeys(uses, mapping, arguments.has("--json"));
        return Exit::Done;
    }

    const Conversion conversion = convert(*map, mapping);
    Value& root = destination->root;
    rememberMapFile(root, mapFile, output);
    const PaintedTiles painted = arguments.has("--discard-painted") ? PaintedTiles::Discard : PaintedTiles::Keep;
    ImportChanges changes = importInto(root, rules, *map, mapping, conversion, painted);
    std::ranges::move(changes.notes, std::back_inserter(notes));
    if (const std::string layers = layerNames(*map); !conversion.hasWalls())
        notes.push_back("Warning: the map came out with no walls. If it should have some, find their key with "
                        "--list, and add --map KEY=wall." +
                        (layers.empty() ? "" : " It has " + layers + "."));
    if (changes.losesPaint && painted == PaintedTiles::Keep) {
        const Result<fs::path> copy = backUp(output);
        if (!copy)
            return tl::unexpected(copy.error());
        notes.push_back(fmt::format("The scenario as it was is in {}.", copy->string()));
    }
    std::string bytes = destination->file ? destination->file->bytesWith(root) : scenarioText(root);
    if (const Result<void> written = writeOutput(output, bytes, FileKind::Scenario, {mapFile}); !written)
        return tl::unexpected(written.error());
    if (arguments.has("--json"))
        std::cout << toIndentedJson(summary(*map, conversion, notes)) << '\n';
    else
        printSummary(output, *map, conversion, notes);

    const Diagnostics mistakes = loadDraft(decodeText(std::move(bytes)), output).mistakes;
    if (mistakes.empty())
        return Exit::Done;
    std::cerr << describe(mistakes) << pathText(output) << ": written, but it will not run until this is mended\n";
    return Exit::Failed;
}

} // namespace

Command importCommand() {
    return {"import",
            "Read a Tiled or Moving AI map into a scenario",
            {{"file", "FILE", "A .tmx, .tmj or .map file", true},
             {"-o,--output", "OUT", "The scenario to write. One that exists gets the new terrain and keeps the rest"},
             {"--map", "KEY=TARGET", "What something becomes, such as class:Rock=wall. The scenario remembers it",
              false, true},
             {"--like", "SCENARIO", "Start from the mapping that another scenario remembers"},
             {"--discard-painted", "", "Also replace the tiles that were painted in Reeve since the last import"},
             {"--list", "", "Write nothing; list the map's keys and what each becomes"},
             {"--json", "", "Print one JSON object"}},
            importFile};
}

} // namespace reeve::cli
