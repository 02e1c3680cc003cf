#include "tests/fuzz/targets.h"

#include "core/base/json.h"
#include "core/behavior/viewpoint.h"
#include "core/edit/json_text.h"
#include "core/expect/expectations.h"
#include "core/explain/sim_run.h"
#include "core/files/files.h"
#include "core/import/import.h"
#include "core/import/moving_ai.h"
#include "core/load/load.h"
#include "core/recording/recording_source.h"
#include "core/recording/trace_writer.h"
#include "core/scenario/expectation.h"
#include "core/scenario/guard.h"
#include "core/sim/simulation.h"
#include "core/study/variation.h"

#include <sstream>
#include <stdexcept>

namespace reeve::fuzz {
namespace {

/// Larger maps are read, but not used: they would only make the fuzzer slow.
constexpr int mostTilesUsed = 64 * 64;

constexpr const char* colony = R"({"reeve": 1, "name": "A \u00e9", "seed": 2, "clock": {"start": "8:00"}, // a comment
 "map": {"rows": ["..#.TT", "..+..S", ",,#~.F"]},
 "objects": [{"id": "camp", "type": "lumber_camp", "at": [0, 0], "radius": 8, "capacity": 30},
             {"id": "larder", "type": "pantry", "at": [3, 0], "stock": {"food": 20},}],
 "schedules": {"night": [{"from": "20:00", "to": "09:00", "allow": ["work"]}]},
 "agents": [{"id": "ada", "type": "villager", "at": [1, 1], "carrying": {"wood": 3}},
            {"id": "bo", "type": "colonist", "at": [0, 2], "schedule": "night", "needs": {"hunger": 20}}],
 "orders": [{"do": "assign", "agent": "ada", "to": "camp"}, {"tick": 9, "do": "paint", "at": [4, 1], "to": [4, 2], "tile": "#"},
            {"time": "08:01", "do": "air", "at": [0, 1], "on": false}, {"tick": 5, "do": "move", "id": "camp", "to": [1, 0]},
            {"tick": 7, "do": "set", "object": "camp", "stock": {"wood": 4}}, {"tick": 30, "do": "remove", "id": "tree@4,0"}],
 "expect": [{"that": "stock(camp, wood) >= 5", "by": "18:00"}, {"never": "idle", "over_minutes": 10, "agents": ["ada"]}]})";

constexpr const char* modded = R"json({"reeve": 1, "map": {"rows": ["....", "...."]},
 "rules": {"goods": {"bread": {"tags": ["meal"]}},
  "types": {"oven": {"size": [2, 1], "recipe": {"inputs": {"wheat": 2}, "outputs": {"bread": 1}, "ticks": 5}},
            "runner": {"extends": "colonist", "load": 4, "triggers": {"t": {"when": "hunger < 99.9", "queue": "visit"}}}},
  "needs": {"hunger": {"rate": -40, "thresholds": [{"at": 75, "priority": "want_normal", "category": "any"}]}},
  "states": {"visit": {"start": "look", "nodes": {"look": {"do": "find", "type": "oven", "success": "walk"},
    "walk": {"do": "go_to_object", "success": [{"if": "chance(0.5)", "to": "linger"}], "fail": "look"}, "linger": {"do": "wait", "ticks": [2, 40]}}}}},
 "objects": [{"id": "o", "type": "oven", "at": [0, 0], "stock": {"wheat": 9}}],
 "agents": [{"id": "a", "type": "runner", "at": [3, 1]}],
 "orders": [{"do": "start", "agent": "a", "state": "visit"}, {"tick": 3, "do": "place", "agent": {"id": "r", "type": "raider", "at": [0, 1]}}]})json";

constexpr const char* planned = R"({"reeve": 1, "map": {"rows": ["TT.......", "T.......S", "....#...F", "........."]},
 "rules": {"brain": {"every": 5, "least_stay": 10, "alert": 9},
  "types": {"shelf": {"size": [2, 1], "build": {"cost": {"wood": 2}, "ticks": 3},
   "site": {"margin": 1, "detour": 3, "near": {"stockpile": {"within": 9, "weight": 2}}, "far": {"tree": {"beyond": 1, "up_to": 4}}}},
   "lumber_camp": {"radius": 4, "build": {"ticks": 2}, "site": {"yield": {"hours": 2, "at_least": 5, "haul": 3}}}}},
 "objects": [{"id": "s", "type": "stockpile", "at": [4, 0], "stock": {"wood": 22}}],
 "agents": [{"id": "a", "type": "villager", "at": [3, 1]}, {"id": "b", "type": "colonist", "at": [5, 1]}, {"id": "c", "type": "soldier", "at": [5, 3]}],
 "goals": [{"have": 1, "type": "shelf", "priority": 3}, {"have": 90, "good": "wood", "by": "9:00"}, {"keep": 5, "good": "food"}],
 "expect": [{"no_problem": "any", "from": 5, "until": 40}, {"always": "health > 1", "until": 30, "types": ["colonist"]}]})";

/// What a game might write by hand: no header, and names that no rules define.
constexpr const char* gameRecording = R"({"tick": 0, "event": "enter", "agent": 7, "path": "chop/find"}
{"tick": 1, "event": "object", "object": "oak", "type": "tree", "at": [2.5, 1], "size": [1, 2], "stock": {"wood": 3}}
{"tick": 2, "event": "enter", "agent": 7, "path": "chop/walk/plan", "target": "oak"}
{"tick": 2, "event": "move", "agent": 7, "at": [0, 0], "to": [1, 0], "until": 6, "route": [[1, 0], [2, 0]]}
{"tick": 4, "event": "stock", "object": "oak", "good": "wood", "count": 0, "agent": "bo"}
{"tick": 5, "event": "search", "agent": 7, "refused": {"depleted": 1}, "candidates": [{"id": "oak", "refused": "depleted"}]}
{"tick": 5, "event": "end", "agent": 7, "state": "chop", "result": "fail", "reason": "depleted"}
{"tick": 6, "event": "queue", "agent": 7, "entries": [{"state": "chop", "verdict": "depleted", "failed": true, "since": 1}]}
{"tick": 8, "event": "need", "agent": "bo", "need": "rest", "level": 40, "rate": -0.5, "max": 80}
{"tick": 900, "event": "death", "agent": "bo", "mood": [1]}
{"tick": 901, "event": "remove", "object": "oak"}
)";

constexpr const char* tmx = R"(<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="a" tilewidth="8" columns="2"><image source="a.png" width="16"/><tile id="0" class="wall"/>
  <tile id="1"><properties><property name="reeve" value="bed"/></properties></tile>
  <wangsets><wangset><wangcolor name="Water"/><wangtile tileid="2" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>
 <tileset firstgid="9" source="b.tsj"/>
 <group offsetx="3"><layer name="L" width="2" height="2"><data encoding="csv">1,2,3,2147483657</data></layer></group>
 <layer><data encoding="base64" compression="zlib">eJxjZEAFAAAgAAI=</data></layer>
 <layer><data><tile gid="1"/><tile/><tile/><tile/></data></layer>
 <objectgroup name="Trees"><object id="1" template="t.tx" x="8" y="16" rotation="90"/><object id="2" x="1" y="1"><polygon points="0,0 9,1 4,12"/></object>
  <object id="3" name="ada" class="villager" x="4" y="4" width="6" height="5"><ellipse/></object></objectgroup>
</map>)";

constexpr const char* tmj =
    R"({"type": "map", "infinite": true, "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "source": "b.tsj"}],
 "layers": [{"type": "tilelayer", "name": "Walls", "chunks": [{"x": -2, "y": 0, "width": 2, "height": 1, "data": [1, 0]}]},
  {"type": "tilelayer", "encoding": "base64", "compression": "zstd", "chunks": [{"x": 0, "y": 1, "width": 1, "height": 1, "data": "KLUv/SAEIQAAAQAAAA=="}]},
  {"type": "objectgroup", "objects": [{"id": 1, "type": "barn", "x": -4, "y": 4, "properties": [{"name": "stock", "value": {"food": 2}}]},
   {"id": 2, "type": "water", "polyline": [{"x": 0, "y": 0}, {"x": 9, "y": 9}]}]}]})";

constexpr const char* grid = "type octile\nheight 2\nwidth 4\nmap\n.@T.\nSW.G\n";

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

template <class T>
bool accepted(const Result<T>& result) {
    require(result || (!result.error().empty() && !result.error().front().message.empty()), "a refusal says why");
    return result.has_value();
}

bool scenario(const std::string& input) {
    // An include would read this machine's files.
    if (parseJson(decodeText(input)).value_or(Value()).has("include"))
        return false;
    const Result<ScenarioPtr> loaded = loadScenarioText(decodeText(input));
    if (!accepted(loaded) || (*loaded)->width * (*loaded)->height > mostTilesUsed)
        return loaded.has_value();
    Simulation run(*loaded);
    run.runTo(20);
    Simulation copy(run);
    run.runTo(60);
    copy.runTo(60);
    require(run.hash() == copy.hash(), "a copy runs on as the original does");
    if (std::ranges::all_of((*loaded)->expectations, [](const Expectation& each) { return each.until <= 100; })) {
        Progress progress;
        SimRun tested(*loaded);
        for (const ExpectationResult& result : checkExpectations(tested, (*loaded)->expectations, progress))
            require(result.held || !result.text.empty(), "a failed expectation says why");
    }
    return true;
}

bool json(const std::string& input) {
    const Result<JsonText> file = JsonText::parse(input);
    if (!accepted(file))
        return false;
    require(parseJson(toJson(file->root())).value_or(Value()) == file->root(), "JSON reads back");
    Value edited = file->root();
    if (!edited.members().empty())
        edited.editMembers().erase(edited.editMembers().begin());
    setAt(edited, {"added", 0}, 1);
    require(parseJson(file->textWith(edited)).value_or(Value()) == edited, "an edited text holds the edit");
    return true;
}

bool guard(const std::string& input) {
    static const ScenarioPtr base = loadScenarioText(colony).value();
    static const KnownIds anyId{[](ParamKind, const std::string&) { return true; },
                                [](ParamKind) { return std::vector<std::string>(); }};
    const auto own = std::make_shared<Scenario>(*base);
    Sources sources;
    const auto read = readGuard(input, own->rules, {own->rules, sources, {}, &anyId});
    require((read == nullptr) == (sources.errorCount() > 0), "a refusal says why");
    if (!read)
        return false;
    Simulation run(own);
    run.runTo(2);
    require(!read->explain(Viewpoint(run.sim(), read->needsAgent ? AgentId(0) : AgentId())).empty(),
            "a guard explains itself");
    return true;
}

bool times(const std::string& input) {
    const std::optional<Tick> ofDay = parseTimeOfDay(input);
    require(!ofDay || parseTimeOfDay(formatTimeOfDay(*ofDay)) == ofDay, "a time of day reads back");
    const Clock clock;
    const std::optional<Tick> tick = clock.parse(input);
    require(!tick || (*tick >= 0 && *tick <= limits::ticks), "a moment lies in the run");
    if (tick && input.find(':') != std::string::npos)
        require(clock.parse(clock.format(*tick)) == tick, "a moment reads back");
    return tick.has_value();
}

Result<std::string> linkedFile(const std::filesystem::path& path) {
    if (path == "b.tsj")
        return R"({"name": "b", "tilewidth": 8, "tileheight": 16, "tiles": [{"id": 1, "type": "tree"}]})";
    if (path == "t.tx")
        return R"(<template><tileset firstgid="1" source="b.tsj"/><object gid="2" name="oak"/></template>)";
    return errorIn(path.string(), "there is no such file");
}

bool foreignMap(const std::string& input) {
    const Result<ForeignMap> map = parseForeignMap(decodeText(input), "map", linkedFile);
    if (!accepted(map) || map->width * map->height > mostTilesUsed)
        return map.has_value();
    static const Mapping mapping(importTargets(builtinRules()));
    std::ignore = keysInUse(*map);
    const Conversion conversion = convert(*map, mapping);
    Value root = scenarioForMap("map");
    importInto(root, builtinRules(), *map, mapping, conversion);
    require(parseJson(scenarioText(root)).has_value(), "an import is JSON");
    Value again = root;
    importInto(again, builtinRules(), *map, mapping, conversion);
    require(again == root, "importing the same map again changes nothing");
    return true;
}

bool movingAiQueries(const std::string& input) {
    static const MovingAiMap map = parseMovingAiMap(grid, "map").value();
    const auto queries = parseMovingAiQueries(input, "queries", map);
    for (const MovingAiQuery& query : queries.value_or(std::vector<MovingAiQuery>()))
        for (const Pos end : {query.start, query.goal})
            require(Rect::sized({0, 0}, map.width, map.height).contains(end), "a query lies on the map");
    return accepted(queries);
}

/// Our own trace, with its header.
std::string ownRecording() {
    std::ostringstream text;
    TraceWriter writer(text);
    Simulation run(loadScenarioText(colony).value(), {&writer});
    run.runTo(12);
    writer.finish();
    return text.str();
}

/// Asks all that the window would. Only an input with no bad line counts as accepted.
bool recording(const std::string& input) {
    const auto opened = readRecordingBytes(input);
    if (!accepted(opened))
        return false;
    const Tick first = (*opened)->firstTick();
    const Tick last = (*opened)->lastTick();
    require(first <= last, "a recording ends after it begins");
    Progress progress;
    const auto made = makeRecordingSource(*opened, progress);
    RunSource& source = *made;
    std::ignore = source.info();
    const Viewport view{Rect::sized({0, 0}, 16, 16)};
    const auto lookAt = [&](Tick tick) {
        source.seek(tick, progress);
        std::string seen;
        for (const AgentView& agent : source.agents()) {
            std::ignore = source.frame({view, {agent.id}});
            std::ignore = source.series({SeriesKey::Kind::Need, agent.id, "rest"}, first, last, 20);
            if (const Result<Answer> answer = source.why({.agent = agent.id})(progress))
                seen += toText(*answer);
        }
        return seen;
    };
    const Tick middle = first + (last - first) / 2;
    const std::string forwards = lookAt(middle);
    lookAt(last);
    std::ignore = source.events({.nodes = true});
    std::ignore = source.timeline({.from = first, .to = last, .grain = 1 + (last - first) / 50, .lanes = 4});
    std::ignore = toText(source.report()(progress));
    require(lookAt(middle) == forwards, "a moment is the same from either side");
    return (*opened)->remarks().empty();
}

bool sweepAxis(const std::string& input) {
    const auto axis = parseSweepAxis(input);
    constexpr int mostCopies = 100;
    if (!axis || (setsCount(axis->path) && axis->values.back().number() > mostCopies))
        return false;
    Value root = parseJson(colony).value();
    return vary(root, builtinRules(), axis->path, axis->values.back()).has_value();
}

} // namespace

std::vector<Target> targets() {
    return {
        {"scenario", scenario, {colony, modded, planned}},
        {"json",
         json,
         {colony, "\xEF\xBB\xBF{ /* a */ \"k\": [1e3, -0.5, true, null,],\r\n \"\\ud83d\\ude00\": {} // b\r\n}"}},
        {"guard",
         guard,
         {"stock(camp, wood) >= 200 and not (full('camp') or clock < 18:00)",
          "idle(depleted) or doing(gather, search_resource) or waiting(eat)",
          "hunger <= 25.5 and need(thirst, bo) != 3 or allowed(work) and sees(tree, 4)",
          "stored(food) > count(settler) or distance(camp, ada) = 2 or chance(0.5)",
          "load($job) == 0 and in_radius(target, job) and usable(target) or failing or supplied(larder)"}},
        {"times", times, {"900", "8:00", "2 14:30", " 1 24:00"}},
        {"tiled", foreignMap, {tmx, tmj}},
        {"moving_ai_map", foreignMap, {grid, "type octile\r\nheight 1\r\nwidth 1\r\nmap\r\n.\r\n\r\n"}},
        {"moving_ai_queries",
         movingAiQueries,
         {"version 1\n0\tmaps/a.map\t4\t2\t0\t0\t3\t1\t3.41421356\n", "0 a 4 2 1 1 0 0 2.00"}},
        {"recording", recording, {gameRecording, ownRecording()}},
        {"sweep_axis",
         sweepAxis,
         {"camp.radius=4..16/2,0.5", "ada.count=0,3", "schedules.default.1.from=22:00..02:00/0:30",
          "agents.*.at=[1,2],\"a,b\"", "rules.needs.hunger.thresholds.0.at=null"}},
    };
}

} // namespace reeve::fuzz
