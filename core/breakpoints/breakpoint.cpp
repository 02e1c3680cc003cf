#include "core/breakpoints/detector.h"

#include <fmt/format.h>

#define REEVE_BREAKPOINT(make)                                                                                         \
    void make(std::vector<BreakpointKind>&);                                                                           \
    make(kinds)

namespace reeve {

static std::vector<BreakpointKind> listKinds() {
    std::vector<BreakpointKind> kinds;
    REEVE_BREAKPOINT(addIdleBreakpoint);
    REEVE_BREAKPOINT(addStuckBreakpoint);
    REEVE_BREAKPOINT(addStartBreakpoint);
    REEVE_BREAKPOINT(addNodeBreakpoint);
    REEVE_BREAKPOINT(addEdgeBreakpoint);
    REEVE_BREAKPOINT(addFailureBreakpoint);
    REEVE_BREAKPOINT(addWaitingBreakpoint);
    REEVE_BREAKPOINT(addNeedBreakpoint);
    REEVE_BREAKPOINT(addStockBreakpoint);
    REEVE_BREAKPOINT(addDeathBreakpoint);
    return kinds;
}

const std::vector<BreakpointKind>& breakpointKinds() {
    static const std::vector<BreakpointKind> kinds = listKinds();
    return kinds;
}

const BreakpointKind* findBreakpointKind(std::string_view name) {
    for (const BreakpointKind& kind : breakpointKinds())
        if (kind.name == name)
            return &kind;
    return nullptr;
}

std::string describe(const Breakpoint& breakpoint, const Clock& clock) {
    const BreakpointKind* kind = findBreakpointKind(breakpoint.kind);
    return kind ? kind->describe(breakpoint, clock) : breakpoint.kind;
}

namespace {

constexpr std::pair<std::string_view, std::string Breakpoint::*> names[] = {
    {"kind", &Breakpoint::kind},     {"agent", &Breakpoint::agent}, {"object", &Breakpoint::object},
    {"state", &Breakpoint::state},   {"node", &Breakpoint::node},   {"result", &Breakpoint::result},
    {"reason", &Breakpoint::reason}, {"need", &Breakpoint::need},   {"good", &Breakpoint::good}};

} // namespace

Value toValue(const std::vector<Breakpoint>& breakpoints) {
    const Breakpoint usual;
    Value list = Value::array();
    for (const Breakpoint& breakpoint : breakpoints) {
        Value item = Value::object();
        const auto write = [&](std::string_view key, auto member) {
            if (breakpoint.*member != usual.*member)
                item.set(key, breakpoint.*member);
        };
        for (const auto& [key, member] : names)
            write(key, member);
        write("edge", &Breakpoint::edge);
        write("level", &Breakpoint::level);
        write("rising", &Breakpoint::rising);
        write("ticks", &Breakpoint::ticks);
        write("from_hit", &Breakpoint::fromHit);
        write("enabled", &Breakpoint::enabled);
        list.push(std::move(item));
    }
    return list;
}

std::vector<Breakpoint> readBreakpoints(const Value& list) {
    constexpr double highestLevel = 2e9;
    constexpr Tick longestWait = 1000 * ticksPerDay;
    std::vector<Breakpoint> breakpoints;
    for (const Value& item : list.items()) {
        Breakpoint breakpoint;
        for (const auto& [key, member] : names)
            if (item.has(key))
                breakpoint.*member = item[key].text();
        breakpoint.edge = std::max(0, item["edge"].integer());
        breakpoint.level = std::clamp(item["level"].number(), 0.0, highestLevel);
        breakpoint.rising = item["rising"].flag();
        breakpoint.ticks = std::clamp(item["ticks"].integer(breakpoint.ticks), 1, longestWait);
        breakpoint.fromHit = std::max(1, item["from_hit"].integer(1));
        breakpoint.enabled = item["enabled"].flag(true);
        if (findBreakpointKind(breakpoint.kind))
            breakpoints.push_back(std::move(breakpoint));
    }
    return breakpoints;
}

Detector::Detector(const Breakpoint& breakpoint, const Rules& rules)
    : breakpoint(breakpoint), state(rules.states.find(breakpoint.state)),
      node(state ? rules.findNode(state, breakpoint.node) : NodeId()), reason(rules.reasons.find(breakpoint.reason)) {}

bool Detector::concerns(AgentId agent, const RunView& view) {
    if (breakpoint.agent.empty())
        return true;
    while (concerned_.size() <= agent.index)
        concerned_.push_back(view.nameOf(AgentId(concerned_.size())) == breakpoint.agent);
    return concerned_[agent.index] || (!view.sim() && view.find(breakpoint.agent) == agent);
}

std::string whoOf(const Breakpoint& breakpoint) {
    return breakpoint.agent.empty() ? "anyone" : breakpoint.agent;
}

std::string whyOf(const Breakpoint& breakpoint) {
    return breakpoint.reason.empty() ? "" : " (" + spoken(breakpoint.reason) + ")";
}

std::string crossingOf(const Breakpoint& breakpoint) {
    return fmt::format("{} to {:.10g}", breakpoint.rising ? "rises" : "falls", breakpoint.level);
}

} // namespace reeve
