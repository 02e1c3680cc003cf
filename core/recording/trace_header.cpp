#include "core/recording/trace_header.h"

#include "core/behavior/sim_view.h"
#include "core/recording/line.h"
#include "core/source/describe_rules.h"

namespace reeve {
namespace {

Value listOf(const std::vector<std::string>& texts) {
    return Value::Array(texts.begin(), texts.end());
}

Value graphJson(const Graph& graph, bool loops) {
    Value nodes = Value::object();
    for (const GraphNode& node : graph.nodes) {
        Value written = Value::object({{"do", node.does}});
        if (node.nested)
            written.set("nested", true);
        if (node.pausePoint)
            written.set("pause", true);
        setIfAny(written, "label", node.label);
        setIfAny(written, "note", node.detail);
        if (node.at)
            written.set("at", Value::array({node.at->x, node.at->y}));
        nodes.editMembers().push_back({node.name, std::move(written)});
    }
    Value edges = Value::array();
    for (const GraphEdge& edge : graph.edges) {
        Value written = Value::object();
        setIfAny(written, "from", edge.from);
        setIfAny(written, "to", edge.to);
        if (edge.on != GraphEdge::On::Success)
            written.set("on", edge.on == GraphEdge::On::Fail ? "fail" : "yield");
        setIfAny(written, "if", edge.guard);
        setIfAny(written, "label", edge.label);
        if (edge.to.empty() && edge.endsInFailure != (edge.on == GraphEdge::On::Fail))
            written.set("fails", edge.endsInFailure);
        edges.push(std::move(written));
    }
    Value written = Value::object({{"start", graph.start}, {"nodes", nodes}, {"edges", edges}});
    return loops ? written.set("loops", true) : written;
}

Value clockJson(const Clock& clock) {
    Value json = Value::object({{"start", formatTimeOfDay(clock.start)}});
    if (clock.perMinute != ticksPerMinute)
        json.set("day_length", clock.dayLength());
    return json;
}

Value withAccepted(Value record, const Rules& rules, ReasonSet accepted) {
    std::vector<std::string> names = acceptableReasons();
    std::erase_if(names, [&](const std::string& name) { return (setOf(rules.reasons.find(name)) & accepted) == 0; });
    return names.empty() ? record : record.set("accept", listOf(names));
}

Value scheduleJson(const std::vector<ScheduleSpan>& spans) {
    Value blocks = Value::array();
    for (const ScheduleSpan& span : spans)
        blocks.push(Value::object(
            {{"from", formatTimeOfDay(span.from)}, {"to", formatTimeOfDay(span.to)}, {"allow", listOf(span.allow)}}));
    return blocks;
}

Value mapJson(const World& world) {
    Value rows = Value::array();
    for (int y = 0; y < world.height; ++y) {
        std::string row;
        for (int x = 0; x < world.width; ++x)
            row += glyphOf(world[Pos(x, y)].terrain);
        rows.push(std::move(row));
    }
    return Value::object({{"rows", rows}});
}

/// An object with one member for each of `items`.
template <class Items, class Describe>
Value tableOf(const Items& items, const Describe& describe) {
    Value::Members members;
    for (const auto& item : items)
        members.push_back({item.name, describe(item)});
    return members;
}

} // namespace

Value traceHeader(const SimView& sim) {
    const Rules& rules = sim.rules;
    const Settings& settings = rules.settings;
    const RunInfo info = infoOf(sim.scenario);
    const auto type = [&](const TypeDef& each) {
        Value written = Value::object({{"icon", each.icon}});
        if (each.size != Pos(1, 1))
            written.set("size", each.size);
        if (each.isResource())
            written.set("resource", true);
        if (each.isAgent && each.danger)
            written.set("threat", true);
        return withAccepted(written, rules, each.accepts);
    };
    const auto need = [](const NeedLine& each) {
        Value thresholds = Value::array();
        for (const NeedLine::Threshold& threshold : each.thresholds)
            thresholds.push(Value::object({{"level", threshold.level}, {"priority", threshold.priority}}));
        return Value::object({{"thresholds", thresholds}});
    };
    const auto reason = [&](const ReasonDef& each) {
        Value written = Value::object({{"text", each.phrase}});
        if (const auto label = info.reasons.find(each.name); label != info.reasons.end())
            written.set("label", label->second);
        if (each.weight == ReasonDef::Weight::Delay)
            written.set("expected", true);
        return written;
    };
    Value reasons = tableOf(rules.reasons, reason);
    for (const auto& [name, label] : info.reasons)
        if (!reasons.has(name))
            reasons.set(name, Value::object({{"label", label}}));
    Value thresholds = Value::object({{"stuck_after", settings.stuckAfter / info.clock.tickRate},
                                      {"problem_after", settings.problemAfter / info.clock.tickRate},
                                      {"starved_after", settings.starvedAfter / info.clock.tickRate},
                                      {"livelock_rounds", settings.livelockRounds},
                                      {"thrashing_starts", settings.thrashingStarts}});
    if (settings.bodiesBlock)
        thresholds.set("jam_after", std::max(settings.jamAfter, 1) / info.clock.tickRate);
    return Value::object(
        {{"tick", sim.now()},
         {"event", "header"},
         {"version", recording::formatVersion},
         {"name", info.name},
         {"tick_rate", info.clock.tickRate},
         {"clock", clockJson(info.clock)},
         {"status", "explicit"},
         {"progress", "explicit"},
         {"thresholds", thresholds},
         {"map", mapJson(sim.world())},
         {"types", tableOf(rules.types, type)},
         {"goods", tableOf(rules.goods,
                           [](const GoodDef& good) {
                               return Value::object({{"icon", good.icon}});
                           })},
         {"needs", tableOf(info.needs, need)},
         {"priorities", listOf(info.priorities)},
         {"categories", listOf(info.categories)},
         {"schedules", tableOf(rules.schedules,
                               [&](const Schedule& each) { return scheduleJson(info.scheduleSpans.at(each.name)); })},
         {"reasons", reasons},
         {"graphs", tableOf(rules.states, [&](const StateDef& state) {
              return withAccepted(graphJson(info.graphs.at(state.name), state.loops), rules, state.accepts);
          })}});
}

} // namespace reeve
