#include "core/scenario/format.h"
#include "core/scenario/reader.h"
#include "core/scenario/registry.h"
#include "core/scenario/rule_parts.h"

#include <fmt/format.h>

namespace reeve {

ObjectSpec readObject(const Fields& fields) {
    ObjectSpec spec{.id = fields["id"].text(), .type = fields.type("type"), .at = fields["at"].pos().value_or(Pos())};
    if (!spec.type)
        return spec;
    const TypeDef& type = fields.rules().types[spec.type];
    spec.stock = fields.has("stock") ? fields.stock("stock") : type.stock;
    spec.radius = fields["radius"].integer(type.radius);
    spec.capacity = fields["capacity"].integer(fields.record().has("capacity") ? -1 : type.capacity);
    for (const Value& waypoint : itemsOf(fields["route"], ParamKind::Position))
        spec.route.push_back(waypoint.pos().value_or(Pos()));
    spec.owner = fields["owner"].text();
    if (fields.has("locked"))
        spec.locked = fields["locked"].flag();
    if (fields.has("store"))
        spec.store = fields.store(type.store);
    return spec;
}

AgentSpec readAgent(const Fields& fields) {
    AgentSpec spec{.id = fields["id"].text(), .type = fields.type("type"), .at = fields["at"].pos().value_or(Pos())};
    if (!spec.type)
        return spec;
    const TypeDef& type = fields.rules().types[spec.type];
    spec.schedule = fields.record().has("schedule") ? fields.schedule("schedule") : type.schedule;
    spec.needs = fields.needLevels("needs");
    spec.health = fields.has("health") ? fields.level("health") : type.health;
    for (const GoodCount& each : fields.stock("carrying"))
        spec.carrying = each;
    spec.tool = fields.rules().goods.find(fields["tool"].text());
    spec.skills = fields.skills(type.skills);
    spec.priorities = fields.priorities(type.priorities);
    return spec;
}

std::vector<std::pair<std::string, std::string>> objectMistakes(const Fields& fields) {
    const ObjectSpec spec = readObject(fields);
    std::vector<std::pair<std::string, std::string>> mistakes;
    if (!spec.type)
        return mistakes;
    const int most = spec.capacity < 0 ? limits::stock : spec.capacity;
    if (spec.stock.total() > most)
        mistakes.emplace_back(fields.has("stock") ? "stock" : "capacity",
                              fmt::format("{} holds more than its capacity of {}", inQuotes(spec.id), most));
    const TypeDef& type = fields.rules().types[spec.type];
    if (fields.has("capacity") && most < roomNeeded(type))
        mistakes.emplace_back("capacity", tooSmallForRecipe(spec.id, type));
    if (spec.locked == true && type.blocks)
        mistakes.emplace_back("locked",
                              fmt::format("{} blocks, so nobody can pass it, locked or not", inQuotes(spec.id)));
    if (type.danger && spec.radius > limits::sight)
        mistakes.emplace_back("radius", fmt::format("the radius of a danger is at most {}", limits::sight));
    return mistakes;
}

std::vector<std::pair<std::string, std::string>> agentMistakes(const Fields& fields) {
    const AgentSpec spec = readAgent(fields);
    std::vector<std::pair<std::string, std::string>> mistakes;
    if (!spec.type || !fields.rules().types[spec.type].isAgent)
        return mistakes;
    const TypeDef& type = fields.rules().types[spec.type];
    for (const auto& [need, level] : spec.needs)
        if (std::ranges::count(type.needs, need) == 0)
            mistakes.emplace_back("needs", fmt::format("{} is a {}, which has no need {}", inQuotes(spec.id),
                                                       spoken(type.name), inQuotes(fields.rules().needs[need].name)));
    if (spec.health > type.health)
        mistakes.emplace_back(
            "health", fmt::format("the health of a {} is at most {}", spoken(type.name), pointsOf(type.health)));
    if (fields.stock("carrying").total() > std::min(spec.carrying.count, type.load))
        mistakes.emplace_back(
            "carrying", fmt::format("{} can carry {} of one good", inQuotes(spec.id), counted(type.load, "unit")));
    return mistakes;
}

std::optional<Order> readOrder(const Value& written, const Clock& clock, const Scope& scope, Tick now) {
    const Registry& registry = *scope.rules.registry;
    const OrderKind* kind = registry.findOrder(written["do"].text());
    if (!kind && written["do"].isString()) {
        std::vector<std::string> known;
        std::ranges::transform(registry.orders, std::back_inserter(known), &OrderKind::name);
        scope.sources.error(written["do"], unknownNameError("order", written["do"].text(), known));
        return std::nullopt;
    }
    if (!kind) {
        scope.sources.error(written, R"(an order is an object with the key "do", such as "assign")");
        return std::nullopt;
    }
    if (!checkRecord(written, format::order(), scope, "the order \"" + kind->name + '"', kind->params))
        return std::nullopt;

    const std::optional<Tick> tick =
        written.has("time") ? clock.parse(written["time"].text()) : written["tick"].integer(now);
    Applied sound = kind->check ? kind->check(Fields(written, kind->params, scope.rules)) : Applied();
    if (written.has("tick") && written.has("time"))
        sound = tl::unexpected<std::string>(R"(an order has either "tick" or "time")");
    else if (!tick)
        sound = tl::unexpected(fmt::format("{} is before the run begins, at {} on day 1",
                                           inQuotes(written["time"].text()), formatTimeOfDay(clock.start)));
    if (!sound) {
        scope.sources.error(written, sound.error());
        return std::nullopt;
    }
    return Order{*tick, kind, written};
}

Result<Order> readOrder(const Value& written, const Scenario& scenario, Tick now) {
    Sources sources;
    std::optional<Order> order = readOrder(written, scenario.clock, {scenario.rules, sources}, now);
    if (!order)
        return tl::unexpected(sources.diagnostics());
    if (!written.has("tick") && !written.has("time"))
        order->written.editMembers().insert(order->written.editMembers().begin(), {"tick", now});
    return std::move(*order);
}

} // namespace reeve
