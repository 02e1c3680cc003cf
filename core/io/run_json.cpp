#include "core/io/run_json.h"

#include "core/behavior/queue.h"

namespace reeve {

Value agentJson(const Stage& stage, AgentId agent) {
    const Rules& rules = stage.rules;
    const Body& body = stage.body(agent);
    const Mind& mind = stage.mind(agent);
    const auto points = [&](NeedId need) { return pointsOf(*stage.world().levelOf(agent, need, rules)); };

    Value json = Value::object({{"id", stage.nameOf(agent)},
                                {"type", stage.typeOf(agent).name},
                                {"at", body.at},
                                {"status", nameOf(mind.status)}});
    if (mind.reason)
        json.set("reason", rules.reasons[mind.reason].name);
    const StateId state = currentState(stage, agent);
    json.set("state", state ? Value(rules.states[state].name) : Value());

    Value carrying = Value::object();
    if (body.load.count > 0)
        carrying.set(rules.goods[body.load.good].name, body.load.count);
    Value needs = Value::object();
    for (const NeedId need : stage.typeOf(agent).needs)
        needs.set(rules.needs[need].name, points(need));
    Value queue = Value::array();
    for (const Entry& entry : mind.queue) {
        Value row = Value::object({{"state", rules.states[entry.state].name},
                                   {"priority", nameOf(entry.rank.priority)},
                                   {"category", rules.categories[entry.rank.category].name}});
        if (entry.target)
            row.set("target", stage.nameOf(entry.target));
        queue.push(row);
    }
    return json.set("carrying", carrying).set("health", points(healthGauge)).set("needs", needs).set("queue", queue);
}

Value objectJson(const Stage& stage, ObjectId id) {
    Value stock = Value::object();
    for (const GoodCount& each : stage.object(id).stock)
        stock.set(stage.rules.goods[each.good].name, each.count);
    return Value::object({{"id", stage.nameOf(id)},
                          {"type", stage.typeOf(id).name},
                          {"at", stage.object(id).area.min},
                          {"stock", stock}});
}

} // namespace reeve
