#include "core/link/game_orders.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve {
namespace {

/// A game may number its types and entities.
std::string wordOf(const Value& value) {
    return value.isNumber() ? toJson(value) : value.text();
}

std::optional<GameOrder> readOrderKind(const Member& written, std::vector<std::string>& mistakes) {
    GameOrder kind{written.key, written.value["label"].text()};
    if (kind.label.empty())
        kind.label = capitalised(spoken(kind.name));
    const Value& takes = written.value["takes"];
    bool isRight = written.value.isObject() && (takes.isNull() || takes.isArray());
    for (const Value& part : takes.items()) {
        const std::string& word = part.text();
        kind.takesAgent |= word == "agent";
        kind.takesTarget |= word == "target";
        kind.takesPoint |= word == "at";
        isRight &= word == "agent" || word == "target" || word == "at";
    }
    for (const Value& type : written.value["targets"].items())
        kind.targets.push_back(wordOf(type));
    if (isRight)
        return kind;
    mistakes.push_back(fmt::format(
        R"(the order {} is left out: it must be an object, whose "takes" lists any of "agent", "target" and "at")",
        inQuotes(kind.name)));
    return {};
}

} // namespace

GameAbilities readAbilities(const Value& link, const recording::Units& units, std::vector<std::string>& mistakes) {
    const std::vector<std::string> keys{"version", "pause", "replay", "options", "orders"};
    for (const Member& member : link.members())
        if (std::ranges::count(keys, member.key) == 0)
            mistakes.push_back(unknownName("key", member.key, keys));
    const auto can = [&](std::string_view key, std::string_view needs, bool hasThat) {
        if (!link[key].isNull() && !link[key].isBool())
            mistakes.push_back(fmt::format(R"("{}" must be true or false, and is left out)", key));
        else if (link[key].flag() && !hasThat)
            mistakes.push_back(fmt::format(R"("{}" needs "{}", and is left out)", key, needs));
        return link[key].flag() && hasThat;
    };
    GameAbilities game;
    game.pauses = can("pause", {}, true);
    game.replays = can("replay", "pause", game.pauses);
    game.namesOptions = can("options", "replay", game.replays);
    if (!link["orders"].isNull() && !link["orders"].isObject())
        mistakes.emplace_back(R"("orders" must be an object by name, and is left out)");
    for (const Member& order : link["orders"].members())
        if (std::optional<GameOrder> kind = readOrderKind(order, mistakes))
            game.orders.push_back(std::move(*kind));

    const bool yUp = units.flipWithin > 0;
    game.firstTile = {units.originX + units.tileSize / 2,
                      units.originY + units.tileSize * (yUp ? units.flipWithin - 0.5 : 0.5)};
    game.tileStep = {units.tileSize, yUp ? -units.tileSize : units.tileSize};
    return game;
}

std::optional<Value> makeGameOrder(const GameAbilities& game, const GameOrder& kind, const OrderSubjects& subjects) {
    const bool targetSuits =
        !subjects.target.empty() && (kind.targets.empty() || std::ranges::count(kind.targets, subjects.targetType) > 0);
    if ((kind.takesAgent && subjects.agent.empty()) || (kind.takesTarget && !targetSuits) ||
        (kind.takesPoint && !subjects.tile))
        return {};
    Value order = Value::object({{"do", kind.name}});
    if (kind.takesAgent)
        order.set("agent", subjects.agent);
    if (kind.takesTarget)
        order.set("target", subjects.target);
    if (kind.takesPoint)
        order.set("at", Value::array({game.firstTile[0] + game.tileStep[0] * subjects.tile->x,
                                      game.firstTile[1] + game.tileStep[1] * subjects.tile->y}));
    return order;
}

std::string describeGameOrder(const GameAbilities& game, const Value& order) {
    if (!order["text"].text().empty())
        return capitalised(order["text"].text());
    const std::string name = wordOf(order["do"]);
    const auto kind = std::ranges::find(game.orders, name, &GameOrder::name);
    std::string words = kind == game.orders.end() ? capitalised(spoken(name)) : kind->label;
    if (order.has("target"))
        words += " " + wordOf(order["target"]);
    // As a tile, like every other place that the window shows.
    const Value::Array& at = order["at"].items();
    const auto tileOf = [&](std::size_t axis) {
        return std::floor((at[axis].number() - game.firstTile[axis]) / game.tileStep[axis] + 0.5);
    };
    if (at.size() == 2)
        words += fmt::format(" ({:.0f}, {:.0f})", tileOf(0), tileOf(1));
    return words;
}

} // namespace reeve
