#include "core/run/run_view.h"

#include "core/base/reasons.h"

#include <cmath>

namespace reeve {

std::string_view nameOf(Status status) {
    constexpr std::array<std::string_view, 5> names{"busy", "idle", "stuck", "dead", "unknown"};
    return names[static_cast<std::size_t>(status)];
}

std::string_view nameOf(Ending ending) {
    constexpr std::array<std::string_view, 5> names{"success", "fail", "yield", "interrupt", "unknown"};
    return names[static_cast<std::size_t>(ending)];
}

std::string nameOf(const Verdict& verdict, const Rules& rules) {
    constexpr std::array<const char*, 6> names{"running", "", "", "outranked", "waiting_for_current", ""};
    return verdict.reason ? rules.reasons[verdict.reason].name : names[static_cast<std::size_t>(verdict.kind)];
}

Tick NeedLevel::reaches(double goal) const {
    if (rate == 0 || goal < std::min(0.0, level) || goal > most)
        return never;
    // The margin keeps rounding from putting an exact hit a tick late.
    const double tick = since + std::max(0.0, std::ceil((goal - level) / rate - 1e-6));
    return tick < never ? static_cast<Tick>(tick) : never;
}

std::optional<Rect> RunView::areaOf(Ref ref) const {
    if (const ObjectId id = ref.object()) {
        const ObjectState object = objectState(id);
        return object.present ? object.area : std::nullopt;
    }
    if (const AgentId id = ref.agent()) {
        const AgentState agent = agentState(id);
        return agent.present && agent.at ? std::optional(Rect::at(*agent.at)) : std::nullopt;
    }
    return ref ? std::optional(Rect::at(ref.tile())) : std::nullopt;
}

bool isTimeOff(const Rules& rules, ReasonId reason) {
    const ReasonDef::Weight weight = rules.weightOf(reason);
    return weight == ReasonDef::Weight::TimeOff || (weight == ReasonDef::Weight::Free && reason == reason::noOrders);
}

bool RunView::isThreat(AgentId agent) const {
    const TypeId type = agentState(agent).type;
    return type && rules.types[type].danger;
}

bool RunView::accepts(StateId state, Ref target, ReasonId why) const {
    if ((rules.accepted & setOf(why)) == 0)
        return false;
    const TypeId type = target.object() ? objectState(target.object()).type : TypeId();
    const ReasonSet accepted = (state ? rules.states[state].accepts : 0) | (type ? rules.types[type].accepts : 0);
    return (accepted & setOf(why)) != 0;
}

bool RunView::waitsAsAccepted(AgentId agent) const {
    const AgentState state = agentState(agent);
    // That a threat finds nobody to attack is no loss.
    if (state.status == Status::Idle && state.reason == reason::noneExist && isThreat(agent))
        return true;
    if (state.status != Status::Idle || (rules.accepted & setOf(state.reason)) == 0)
        return false;
    // One accepted wait does not excuse another entry that is blocked too.
    bool any = false;
    for (const QueueEntry& entry : queue(agent)) {
        if (entry.verdict.kind == Verdict::Kind::Failed && !accepts(entry.state, entry.target, entry.verdict.reason))
            return false;
        any = any || entry.verdict.kind == Verdict::Kind::Failed;
    }
    return any || accepts(state.state, plan(agent).workplace, state.reason);
}

bool RunView::losesTime(AgentId agent) const {
    const AgentState state = agentState(agent);
    return state.isIdleOrStuck() && !isTimeOff(rules, state.reason) && !waitsAsAccepted(agent);
}

std::string RunView::pathOf(AgentId agent) const {
    std::string path;
    for (const NodeId node : stack(agent))
        path += (path.empty() ? rules.states[rules[node].owner].name : "") + '/' + rules[node].name;
    return path;
}

} // namespace reeve
