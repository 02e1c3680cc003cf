#include "core/flow/flow_output.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr std::size_t mostObjectsListed = 24;

Value rounded(double number) {
    return std::isfinite(number) ? Value(std::round(number * 10'000) / 10'000 + 0.0) : Value();
}

Value toValue(const ObjectUse& use) {
    return Value::object({{"id", use.id},
                          {"type", use.type},
                          {"busy", rounded(use.busy)},
                          {"waited", std::round(use.waited)},
                          {"waited_empty", std::round(use.waitedEmpty)},
                          {"waited_full", std::round(use.waitedFull)}});
}

std::string useRow(const std::string& name, const ObjectUse& use, const FlowGraph& graph) {
    const auto time = [&](double ticks) { return ticks == 0 ? "" : roughTime(ticks, graph.clock); };
    const std::string row = fmt::format("  {:<24} {:>5.0f}% {:>12} {:>12} {:>12}", name, 100 * use.busy,
                                        time(use.waited), time(use.waitedEmpty), time(use.waitedFull));
    return row.substr(0, row.find_last_not_of(' ') + 1) + '\n';
}

std::string objectsText(const Flow& flow) {
    std::string text =
        fmt::format("\n{:<26} {:>6} {:>12} {:>12} {:>12}\n", "Objects", "in use", "waits: taken", "empty", "full");
    std::vector<ObjectUse> played = flow.objects;
    std::erase_if(played,
                  [](const ObjectUse& use) { return use.used + use.waited + use.waitedEmpty + use.waitedFull == 0; });
    if (played.empty())
        return {};
    if (played.size() <= mostObjectsListed) {
        for (const ObjectUse& use : played)
            text += useRow(use.id, use, flow.graph);
        return text;
    }
    for (const ObjectUse& sum : useByType(flow))
        if (std::ranges::count(played, sum.type, &ObjectUse::type) > 0)
            text += useRow(counted(std::ranges::count(flow.objects, sum.type, &ObjectUse::type), spoken(sum.type)), sum,
                           flow.graph);
    return text;
}

} // namespace

Value toValue(const Flow& flow) {
    const FlowGraph& graph = flow.graph;
    Value goods = Value::array();
    for (const GoodFlow& good : flow.goods)
        goods.push(Value::object({{"name", good.name},
                                  {"made", rounded(good.made)},
                                  {"used", rounded(good.used)},
                                  {"returned", rounded(good.returned)},
                                  {"spoiled", rounded(good.spoiled)},
                                  {"given", rounded(good.given)},
                                  {"before", rounded(good.before)},
                                  {"after", rounded(good.after)}}));
    Value objects = Value::array();
    for (const ObjectUse& use : flow.objects)
        objects.push(toValue(use));
    const auto key = [](const FlowNode& node, const char* ofType, const char* ofNeed) {
        return Member{node.kind == FlowNode::Kind::Need ? ofNeed : ofType, node.name};
    };
    Value links = Value::array();
    for (const FlowLink& link : graph.links)
        links.push(Value::object({{"from", graph.nodes[link.from].name},
                                  key(graph.nodes[link.to], "to", "need"),
                                  {"good", link.good},
                                  {"units", rounded(link.units)}}));
    Value deadEnds = Value::array();
    for (const FlowNode& node : graph.nodes)
        for (const DeadEnd& each : node.deadEnds)
            deadEnds.push(Value::object({key(node, "type", "need"), {"text", describe(each)}}));
    return Value::object({{"from", flow.from},
                          {"ticks", flow.to},
                          {"goods", goods},
                          {"objects", objects},
                          {"links", links},
                          {"dead_ends", deadEnds}});
}

Value toValue(const Balance& balance, const Flow& flow) {
    Value goods = Value::array();
    for (const GoodBalance& good : balance.goods) {
        Value lines = Value::array();
        for (const BalanceLine& line : good.lines) {
            Value row = Value::object({{"text", describe(line)}, {"most", rounded(line.most)}});
            setIfAny(row, "measured", measuredFor(line, good.name, flow));
            lines.push(row);
        }
        goods.push(Value::object({{"name", good.name},
                                  {"most_made", rounded(good.mostMade)},
                                  {"most_used", rounded(good.mostUsed)},
                                  {"lines", lines}}));
    }
    Value hours = Value::array();
    for (const HoursBalance& row : balance.hours)
        hours.push(Value::object({{"type", row.type},
                                  {"wanted", std::round(row.wanted)},
                                  {"available", std::round(row.available)},
                                  {"measured", std::round(measuredFor(row, flow))}}));
    Value crews = Value::array();
    for (const CrewBalance& crew : balance.crews)
        crews.push(Value::object({{"type", crew.type},
                                  {"schedule", crew.schedule},
                                  {"agents", crew.count},
                                  {"work", crew.work},
                                  {"needs_in_work", crew.takenFromWork},
                                  {"measured", measuredFor(crew, flow)}}));
    return Value::object({{"text", caveatOf(balance)}, {"goods", goods}, {"hours", hours}, {"crews", crews}});
}

Value toValue(const Limits& limits) {
    Value all = Value::array();
    for (const Limit& limit : limits.limits)
        all.push(Value::object({{"text", limit.change + ": " + gainOf(limit, limits)},
                                {"where", limit.where},
                                {"gain", rounded(limit.gain)},
                                {"patch", limit.patch}}));
    return all;
}

Value toValue(const HowMany& found) {
    Value trials = Value::array();
    for (const CountTrial& trial : found.trials) {
        Value row = Value::object({{"count", trial.count}});
        setIfAny(row, "error", trial.error);
        if (trial.error.empty())
            row.set("failed", Value::Array(trial.failed.begin(), trial.failed.end()))
                .set("busy", rounded(trial.use.busy))
                .set("waited", std::round(trial.use.waited))
                .set("made", trial.made)
                .set("lost", trial.lost);
        trials.push(row);
    }
    return Value::object(
        {{"type", found.type}, {"least", found.least ? Value(*found.least) : Value()}, {"trials", trials}});
}

std::string toText(const Flow& flow) {
    const FlowGraph& graph = flow.graph;
    std::string text = fmt::format("From {} to {}.\n", graph.clock.phrase(flow.from, limits::ticks),
                                   graph.clock.phrase(flow.to, limits::ticks));
    if (flow.goods.empty())
        text += "No goods were made, held or used.\n";
    else
        text += fmt::format("\n{:<26} {:>9} {:>9} {:>9} {:>9} {:>9}\n", "Goods", "before", "made",
                            flow.isRecorded ? "other" : "given", "used", "after");
    for (const GoodFlow& good : flow.goods)
        text += fmt::format(
            "  {:<24} {:>9} {:>9} {:>9} {:>9} {:>9}{}\n", spoken(good.name), roughly(good.before), roughly(good.made),
            roughly(good.given), roughly(good.used), roughly(good.after),
            (good.returned > 0 ? fmt::format("  and {} used and given back", roughly(good.returned)) : "") +
                (good.spoiled > 0 ? fmt::format("  {} of what was used spoiled", roughly(good.spoiled)) : ""));
    text += graph.links.empty() ? "" : fmt::format("\nCarried, {}\n", graph.period());
    for (const FlowLink& link : graph.links)
        text += fmt::format("  {:>7} {} from {} {} {}\n", roughly(graph.rate(link.units)), spoken(link.good),
                            spoken(graph.nodes[link.from].name),
                            graph.nodes[link.to].kind == FlowNode::Kind::Need ? "for" : "to",
                            spoken(graph.nodes[link.to].name));
    std::string deadEnds;
    for (const FlowNode& node : graph.nodes)
        for (const DeadEnd& each : node.deadEnds)
            deadEnds += fmt::format("  {}: {}\n", spoken(node.name), describe(each));
    return text + (deadEnds.empty() ? "" : "\nDead ends\n" + deadEnds) + objectsText(flow);
}

std::string toText(const Balance& balance, const Flow& flow) {
    const FlowGraph& graph = balance.graph;
    // What happens only once would be counted many times if a short run were scaled up to a day.
    const bool isShort = graph.ticks < graph.clock.dayLength();
    const auto scaled = [&](double amount) { return isShort ? amount : graph.rate(amount); };
    std::string text = fmt::format("\nBalance sheet, {}. {}\n",
                                   isShort ? "for " + graph.clock.duration(graph.ticks) : "a day", caveatOf(balance));
    const auto row = [&](const std::string& label, const std::string& a, const std::string& b,
                         const std::string& c = {}) {
        const std::string line = fmt::format("{:<44} {:>9} {:>9} {:>9}", label, a, b, c);
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    };
    const auto head = [&](const std::string& label, const char* a, const char* b, const char* c) {
        text += '\n';
        row(label, a, b, c);
    };
    for (const GoodBalance& good : balance.goods) {
        head(capitalised(spoken(good.name)) + (good.mayRunShort() ? " may run short" : ""), "at most", "measured", "");
        for (const BalanceLine& line : good.lines) {
            const std::optional<double> measured = measuredFor(line, good.name, flow);
            row("  " + describe(line), roughly(line.isLevel() ? line.most : scaled(line.most)),
                measured ? roughly(scaled(*measured)) : "");
        }
    }
    const auto time = [&](double ticks) { return roughTime(scaled(ticks), graph.clock); };
    if (!balance.hours.empty())
        head("Hours", "wanted", "there are", "measured");
    for (const HoursBalance& hours : balance.hours)
        row("  " + describe(hours) +
                (hours.atOnce > hours.seats ? fmt::format(", wanted by {} at once", hours.atOnce) : ""),
            time(hours.wanted), time(hours.available), hours.hasTwoUses ? "" : time(measuredFor(hours, flow)));
    if (!balance.crews.empty())
        head("What needs take from each agent's work", "they take", "of", "measured");
    for (const CrewBalance& crew : balance.crews)
        row("  " + describe(crew), time(crew.takenFromWork / crew.count), time(crew.work / crew.count),
            time(measuredFor(crew, flow) / crew.count));
    return text;
}

std::string toText(const Limits& limits) {
    std::string text = headlineOf(limits) + '\n';
    for (const Limit& limit : limits.limits)
        text += fmt::format("  {}: {}\n", limit.change, gainOf(limit, limits));
    return text;
}

std::string toText(const HowMany& found) {
    const bool makes = std::ranges::any_of(found.trials, [](const CountTrial& trial) { return trial.made > 0; });
    const auto made = [&](const std::string& text) { return makes ? fmt::format(" {:>8}", text) : ""; };
    std::string text =
        fmt::format("{}\n{:>7} {:>7} {:>12}{} {:>12}  {}\n", headlineOf(found), "count", "in use", "waited for",
                    made("made"), "work lost", found.hasExpectations ? "expectations" : "");
    for (const CountTrial& trial : found.trials)
        text += !trial.error.empty()
                    ? fmt::format("{:>7}  {}\n", trial.count, verdictOf(trial))
                    : fmt::format("{:>7} {:>6.0f}% {:>12}{} {:>12}  {}\n", trial.count, 100 * trial.use.busy,
                                  trial.count == 0 ? "" : roughTime(trial.use.waited, found.clock),
                                  made(roughly(trial.made)), roughTime(trial.lost, found.clock),
                                  found.hasExpectations ? verdictOf(trial) : "");
    return text;
}

} // namespace reeve
