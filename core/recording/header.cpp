#include "core/recording/header.h"

#include "core/base/json.h"
#include "core/base/reasons.h"
#include "core/load/builtin_registry.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve::recording {
namespace {

std::vector<std::string> textsOf(const Value& list) {
    std::vector<std::string> texts;
    for (const Value& item : list.items())
        texts.push_back(item.isNumber() ? toJson(item) : item.text());
    return texts;
}

Graph readGraph(const std::string& name, const Value& written) {
    Graph graph{name, written["start"].text()};
    for (const Member& member : written["nodes"].members()) {
        const Value& node = member.value;
        if (std::ssize(graph.nodes) == limits::nodes)
            break;
        graph.nodes.push_back({member.key, node["do"].text(), node["nested"].flag(), node["pause"].flag(),
                               node["note"].text(), std::nullopt, node["label"].text()});
        if (const Value::Array& at = node["at"].items(); at.size() == 2)
            graph.nodes.back().at = {std::clamp(at[0].number(), -1e6, 1e6), std::clamp(at[1].number(), -1e6, 1e6)};
    }
    for (const Value& edge : written["edges"].items()) {
        const std::string& on = edge["on"].text();
        for (const std::string& end : {edge["from"].text(), edge["to"].text()})
            if (!end.empty() && !graph.node(end) && std::ssize(graph.nodes) < limits::nodes)
                graph.nodes.push_back({end});
        graph.edges.push_back({edge["from"].text(), edge["to"].text(),
                               on == "fail"    ? GraphEdge::On::Fail
                               : on == "yield" ? GraphEdge::On::Yield
                                               : GraphEdge::On::Success,
                               edge["label"].text(), edge["if"].text(),
                               edge["to"].text().empty() && edge["fails"].flag(on == "fail")});
    }
    return graph;
}

void readMap(const Value& map, Header& header, std::vector<std::string>& mistakes) {
    header.rows = textsOf(map["rows"]);
    const Pos size = map["size"].pos().value_or(Pos());
    std::size_t width = static_cast<std::size_t>(std::max<int>(0, size.x));
    for (const std::string& row : header.rows)
        width = std::max(width, row.size());
    const std::size_t height = std::max(header.rows.size(), static_cast<std::size_t>(std::max<int>(0, size.y)));
    if (std::max(width, height) > limits::mapSide || (map.has("size") && !map["size"].pos())) {
        mistakes.push_back(
            fmt::format("the map must be at most {0} by {0} whole tiles, and is left out", limits::mapSide));
        header.rows.clear();
    } else if (width * height > 0) {
        header.size = {static_cast<int>(width), static_cast<int>(height)};
    }
    if (const Value::Array& origin = map["origin"].items(); origin.size() == 2)
        header.units = {origin[0].number(), origin[1].number()};
    else if (map.has("origin"))
        mistakes.emplace_back(R"(the map's "origin" must be [x, y], and is left out)");
    if (map["tile_size"].number() > 0)
        header.units.tileSize = map["tile_size"].number();
    else if (map.has("tile_size"))
        mistakes.emplace_back(R"(the map's "tile_size" must be a number above 0, and is left out)");
    header.units.flipWithin = map["y_up"].flag() ? header.size.y : 0;
    if (map.has("y_up") && (!map["y_up"].isBool() || (map["y_up"].flag() && header.size.y == 0)))
        mistakes.emplace_back(
            R"(the map's "y_up" must be true or false, and needs "rows" or a "size"; it is left out)");
}

void readNames(const Value& line, Header& header) {
    RunInfo& info = header.info;
    for (const Member& type : line["types"].members()) {
        const Pos size = type.value["size"].pos().value_or(Pos(1, 1));
        info.looks.types[type.key] = {type.value.has("icon") ? type.value["icon"].text() : type.key, false,
                                      std::clamp<int>(size.x, 1, limits::mapSide),
                                      std::clamp<int>(size.y, 1, limits::mapSide)};
        TypeDef& def = header.rules.types[exactly(header.rules.types, type.key)];
        def.size = {info.looks.types[type.key].width, info.looks.types[type.key].height};
        def.whenEmpty = type.value["resource"].flag() ? TypeDef::WhenEmpty::Stump : TypeDef::WhenEmpty::Stay;
        def.danger = type.value["threat"].flag() ? std::optional(DangerDef()) : std::nullopt;
        def.accepts = header.rules.accept(type.value["accept"]);
    }
    for (const Member& good : line["goods"].members())
        info.looks.goods[good.key] = good.value.has("icon") ? good.value["icon"].text() : good.key;
    for (const Member& need : line["needs"].members()) {
        NeedLine& added = info.needs.emplace_back(NeedLine{need.key});
        for (const Value& threshold : need.value["thresholds"].items())
            added.thresholds.push_back({threshold["level"].number(), threshold["priority"].text()});
    }
    for (const Member& reason : line["reasons"].members()) {
        ReasonDef& def = header.rules.reasons[exactly(header.rules.reasons, reason.key)];
        def.phrase = (reason.value.isString() ? reason.value : reason.value["text"]).text();
        if (!reason.value["label"].text().empty())
            def.label = info.reasons[reason.key] = reason.value["label"].text();
        if (reason.value["harmless"].flag())
            def.weight = ReasonDef::Weight::TimeOff;
        else if (reason.value["expected"].flag())
            def.weight = ReasonDef::Weight::Delay;
    }
    for (const std::string& team : textsOf(line["teams"]))
        exactly(header.rules.teams, team);
    for (const Member& schedule : line["schedules"].members()) {
        info.schedules.push_back(schedule.key);
        std::vector<ScheduleSpan>& spans = info.scheduleSpans[schedule.key];
        for (const Value& block : schedule.value.items()) {
            const Tick from = parseTimeOfDay(block["from"].text()).value_or(0);
            const Tick to = parseTimeOfDay(block["to"].text()).value_or(0);
            spans.push_back({from, to > from ? to : ticksPerDay, textsOf(block["allow"])});
            if (to <= from && to > 0)
                spans.push_back({0, to, textsOf(block["allow"])});
        }
        std::ranges::sort(spans, {}, &ScheduleSpan::from);
    }
    info.priorities = textsOf(line["priorities"]);
    info.categories = textsOf(line["categories"]);
}

/// As in a scenario, whose ticks are a tenth of a second, but in the game's own time.
void readThresholds(const Value& written, double tickRate, Settings& settings, std::vector<std::string>& mistakes) {
    const auto read = [&](std::string_view key, double unit, double fallback) {
        const double value = written[key].number();
        if (written.has(key) && value <= 0)
            mistakes.push_back(fmt::format("the threshold \"{}\" must be a number above 0, and is left out", key));
        return static_cast<int>(
            std::clamp<double>(std::round((value > 0 ? value : fallback) * unit), 1, limits::ticks));
    };
    settings.stuckAfter = read("stuck_after", tickRate, 60);
    settings.problemAfter = read("problem_after", tickRate, 60);
    settings.starvedAfter = read("starved_after", tickRate, 24 * 60);
    settings.jamAfter = read("jam_after", tickRate, 1);
    settings.bodiesBlock = written["jam_after"].number() > 0;
    settings.livelockRounds = read("livelock_rounds", 1, 3);
    settings.thrashingStarts = read("thrashing_starts", 1, 5);
}

/// A term that needs more than a recording has stays known, so that using it gets a clear message.
std::shared_ptr<const Registry> recordedRegistry() {
    static const auto registry = [] {
        Registry all = *builtinRegistry();
        for (TermKind& term : all.terms)
            if (!term.anyRun)
                term.make = nullptr;
        return std::make_shared<const Registry>(std::move(all));
    }();
    return registry;
}

constexpr std::array withoutOrders{reason::noOrders, reason::stopped, finishedReason};

} // namespace

Header::Header() : info{.clock = {.kind = Clock::Kind::Ticks}} {
    rules.registry = recordedRegistry();
    // A game's reason may be spelt like one of ours, and not mean quite what our phrase says.
    for (const ReasonDef& each : rules.registry->reasons)
        rules.reasons[rules.reasons.add(each.name)] = {each.name, {}, each.label, each.weight};
    rules.reasons[rules.reasons.add("finished")].label = "nothing further";
    for (const ReasonId id : withoutOrders)
        rules.reasons[id].weight = ReasonDef::Weight::Problem;
    rules.reasons[reason::buildingRemoved].weight = ReasonDef::Weight::Problem;
    rules.types.add("");
    rules.goodSets = {GoodSet().set()};
    rules.typeSets.resize(2);
    rules.settings.showsProgress = false;
    std::vector<std::string> none;
    readThresholds({}, info.clock.tickRate, rules.settings, none);
}

void Header::noteSchedules() {
    for (const ReasonId id : withoutOrders)
        if (rules.reasons[id].weight == ReasonDef::Weight::Problem)
            rules.reasons[id].weight = ReasonDef::Weight::Free;
}

Header readHeader(const Value& line, std::vector<std::string>& mistakes) {
    Header header;
    RunInfo& info = header.info;
    const auto wrong = [&](std::string_view key, std::string_view wanted) {
        if (!line[key].isNull())
            mistakes.push_back(fmt::format("\"{}\" must be {}, and is left out", key, wanted));
    };
    info.name = line["name"].text();
    if (const double rate = line["tick_rate"].number(); rate >= 0.001 && rate <= 1e6)
        info.clock = {.kind = Clock::Kind::Seconds, .tickRate = rate};
    else
        wrong("tick_rate", "a number from 0.001 to a million");
    if (const std::optional<Tick> start = parseTimeOfDay(line["clock"]["start"].text()))
        info.clock = {*start, Clock::Kind::Days, info.clock.tickRate};
    else
        wrong("clock", R"(like {"start": "08:00"})");
    if (const int length = line["clock"]["day_length"].integer(ticksPerDay);
        length >= minutesPerDay && length <= 100 * minutesPerDay && length % minutesPerDay == 0)
        header.rules.settings.perMinute = info.clock.perMinute = length / minutesPerDay;
    else
        mistakes.emplace_back(R"(the clock's "day_length" must be a multiple of 1440, up to 144000, and is left out)");
    for (const auto& [key, isExplicit] :
         {std::pair("status", &header.explicitStatus), std::pair("progress", &header.explicitProgress)}) {
        *isExplicit = foldedName(line[key].text()) == "explicit";
        if (!*isExplicit && foldedName(line[key].text()) != "inferred")
            wrong(key, "explicit or inferred");
    }
    for (const char* table : {"map", "graphs", "types", "goods", "needs", "reasons", "schedules", "thresholds"})
        if (!line[table].isObject())
            wrong(table, "a JSON object");
    for (const char* list : {"idle_states", "teams"})
        if (!line[list].isArray())
            wrong(list, "a list of names");
    header.idleStates = textsOf(line["idle_states"]);
    readThresholds(line["thresholds"], info.clock.tickRate, header.rules.settings, mistakes);

    readMap(line["map"], header, mistakes);
    header.units.tickRate = info.clock.tickRate;
    for (const Member& graph : line["graphs"].members()) {
        info.graphs[graph.key] = readGraph(graph.key, graph.value);
        StateDef& state = header.rules.states[exactly(header.rules.states, graph.key)];
        state.loops = graph.value["loops"].flag();
        state.accepts = header.rules.accept(graph.value["accept"]);
    }
    readNames(line, header);
    if (line["schedules"].isObject())
        header.noteSchedules();
    return header;
}

} // namespace reeve::recording
