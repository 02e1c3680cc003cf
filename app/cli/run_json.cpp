#include "app/cli/run_json.h"

#include "core/behavior/queue.h"

namespace reeve {

Value agentJson(const SimView& sim, AgentId agent) {
    const Rules& rules = sim.rules;
    const Body& body = sim.body(agent);
    const Mind& mind = sim.mind(agent);
    const auto points = [&](NeedId need) { return pointsOf(*sim.world().levelOf(agent, need, rules)); };

    Value json = Value::object({{"id", sim.nameOf(agent)},
                                {"type", sim.typeOf(agent).name},
                                {"at", body.at},
                                {"status", nameOf(mind.status)}});
    if (mind.reason)
        json.set("reason", rules.reasons[mind.reason].name);
    const StateId state = currentState(sim, agent);
    json.set("state", state ? Value(rules.states[state].name) : Value());

    Value carrying = Value::object();
    if (body.load.count > 0)
        carrying.set(rules.goods[body.load.good].name, body.load.count);
    Value needs = Value::object();
    for (const NeedId need : sim.typeOf(agent).needs)
        needs.set(rules.needs[need].name, points(need));
    Value queue = Value::array();
    for (const Entry& entry : mind.queue) {
        Value row = Value::object({{"state", rules.states[entry.state].name},
                                   {"priority", nameOf(entry.rank.priority)},
                                   {"category", rules.categories[entry.rank.category].name}});
        if (entry.target)
            row.set("target", sim.nameOf(entry.target));
        queue.push(row);
    }
    return json.set("carrying", carrying).set("health", points(healthGauge)).set("needs", needs).set("queue", queue);
}

Value objectJson(const SimView& sim, ObjectId id) {
    Value stock = Value::object();
    for (const GoodCount& each : sim.object(id).stock)
        stock.set(sim.rules.goods[each.good].name, each.count);
    return Value::object(
        {{"id", sim.nameOf(id)}, {"type", sim.typeOf(id).name}, {"at", sim.object(id).area.min}, {"stock", stock}});
}

} // namespace reeve
