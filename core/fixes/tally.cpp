#include "core/fixes/tally.h"

namespace reeve::explain {

void Tally::on(const Event& event, const RunView& view) {
    if (event.kind == EventKind::Output) {
        if (static_cast<StockCause>(event.amount) != StockCause::Spoiled)
            output_[event.good] += event.units;
        return;
    }
    deaths += event.kind == EventKind::Death && !view.isThreat(event.agent) ? 1 : 0;
    AgentListener::on(event, view);
}

Tick Tally::look(AgentId agent, const RunView& view) {
    const bool loses = view.losesTime(agent) || view.agentState(agent).status == Status::Dead;
    itemFor(lost_, agent).set(view.now(), loses && !view.isThreat(agent));
    return never;
}

Tick Tally::lostBy(AgentId agent, Tick now) const {
    return agent.index < lost_.size() ? lost_[agent.index].ticks(now) : 0;
}

std::int64_t Tally::lostByAll(Tick now) const {
    std::int64_t ticks = 0;
    for (const SpanTimer& each : lost_)
        ticks += each.ticks(now);
    return ticks;
}

double Tally::outputBeyond(const Tally& other) const {
    std::map<GoodId, std::array<double, 2>> both;
    for (const auto& [good, units] : output_)
        both[good][0] = units;
    for (const auto& [good, units] : other.output_)
        both[good][1] = units;
    double sum = 0;
    for (const auto& [good, units] : both)
        sum += (units[0] - units[1]) / std::max({units[0], units[1], 1.0});
    return sum;
}

} // namespace reeve::explain
