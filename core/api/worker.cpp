#include "core/api/hosted_run.h"
#include "core/base/json.h"
#include "core/explain/why.h"

#include <fmt/format.h>

namespace reeve {
namespace {

template <class T>
Expected<T> noAgent(const std::string& id) {
    return Expected<T>::failure(fmt::format("there is no agent {}", inQuotes(id)));
}

} // namespace

Expected<Worker::Position> Worker::position() const {
    const SimView& sim = colony_->parts_->simulation().sim();
    const AgentId agent = sim.find(id_).agent();
    if (!agent)
        return noAgent<Position>(id_);
    const Body& body = sim.body(agent);
    const double progress =
        body.next == body.at ? 0 : static_cast<double>(sim.now() - body.stepBegan) / (body.stepEnds - body.stepBegan);
    return Position{body.at.x, body.at.y, body.next.x, body.next.y, progress};
}

Expected<double> Worker::need(std::string_view name) const {
    const SimView& sim = colony_->parts_->simulation().sim();
    const AgentId agent = sim.find(id_).agent();
    if (!agent)
        return noAgent<double>(id_);
    const NeedId need = name == "health" ? healthGauge : sim.rules.needs.find(name);
    if (const std::optional<Level> level = need ? sim.world().levelOf(agent, need, sim.rules) : std::nullopt)
        return pointsOf(*level);
    return Expected<double>::failure(fmt::format("{} has no need {}", id_, inQuotes(name)));
}

Expected<Explanation> Worker::why(Depth depth) const {
    const Simulation& simulation = colony_->parts_->simulation();
    if (!simulation.sim().find(id_).agent())
        return noAgent<Explanation>(id_);
    const Result<Answer> answer =
        reeve::why(simulation, {.agent = id_, .causes = depth != Depth::Sentence, .fixes = depth == Depth::Fixes});
    if (!answer)
        return Expected<Explanation>::failure(answer.error().front().message);
    Explanation told{answer->status, answer->since, answer->reason, answer->state, answer->text(answer->headline)};
    for (const Cause& cause : answer->causes)
        told.causes.push_back({cause.tick, answer->text(cause.whole())});
    for (const Fix& fix : answer->fixes) {
        told.fixes.push_back({answer->text(fix.change)});
        for (const Value& order : fix.orders)
            told.fixes.back().orders.push_back(toJson(order));
    }
    told.json = toJson(toValue(*answer));
    return told;
}

Expected<> Worker::assign(std::string_view building) {
    return colony_->parts_->give(Value::object({{"do", "assign"}, {"agent", id_}, {"to", building}}));
}

Expected<> Worker::assignIfOfType(std::string_view building, std::string_view type) {
    const SimView& sim = colony_->parts_->simulation().sim();
    if (const ObjectId object = sim.find(std::string(building)).object()) {
        const std::vector<TypeId> types = sim.rules.typesNamed(type);
        if (std::ranges::find(types, sim.object(object).type) == types.end())
            return Expected<>::failure(
                fmt::format("{} is a {}, not a {}", building, spoken(sim.typeOf(object).name), spoken(type)));
    }
    return assign(building);
}

Expected<> Worker::assignLumberCamp(std::string_view camp) {
    return assignIfOfType(camp, "lumber_camp");
}

Expected<> Worker::assignStoneCamp(std::string_view camp) {
    return assignIfOfType(camp, "stone_camp");
}

Expected<> Worker::assignGoldCamp(std::string_view camp) {
    return assignIfOfType(camp, "gold_camp");
}

Expected<> Worker::assignBarn(std::string_view barn) {
    return assignIfOfType(barn, "barn");
}

Expected<> Worker::stop() {
    return colony_->parts_->give(Value::object({{"do", "stop"}, {"agent", id_}}));
}

Expected<> Worker::queueState(std::string_view state, std::string_view priority, std::string_view category,
                              std::string_view target) {
    Value order = Value::object(
        {{"do", "queue"}, {"agent", id_}, {"state", state}, {"priority", priority}, {"category", category}});
    if (!target.empty())
        order.set("target", target);
    return colony_->parts_->give(order);
}

} // namespace reeve
