#include "bench/colonies.h"

#include "core/base/json.h"
#include "core/edit/json_edit.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace reeve::bench {
namespace {

/// Lays out equal blocks in a square.
class Blocks {
public:
    Blocks(int count, int side)
        : across_(static_cast<int>(std::ceil(std::sqrt(count)))), side_(side),
          rows_(static_cast<std::size_t>((count + across_ - 1) / across_) * side, std::string(across_ * side, '.')) {}

    void beginBlock(int block) { corner_ = {block % across_ * side_, block / across_ * side_}; }
    void paint(Pos at, char glyph) { rows_[corner_.y + at.y][corner_.x + at.x] = glyph; }

    std::string add(const char* type, Pos at, const Value& stock = {}) {
        std::string id = fmt::format("o{}", objects_.items().size());
        Value object = Value::object({{"id", id}, {"type", type}, {"at", corner_ + at}});
        objects_.push(stock.isNull() ? object : object.set("stock", stock));
        return id;
    }

    std::string addAgent(const char* type, Pos at) {
        std::string id = fmt::format("a{}", agents_.items().size());
        agents_.push(Value::object({{"id", id}, {"type", type}, {"at", corner_ + at}}));
        return id;
    }

    void addWorker(const char* type, Pos at, const std::string& building) {
        orders_.push(Value::object({{"do", "assign"}, {"agent", addAgent(type, at)}, {"to", building}}));
    }

    Value scenario() const {
        return Value::object({{"reeve", 1},
                              {"map", Value::object({{"rows", Value::Array(rows_.begin(), rows_.end())}})},
                              {"objects", objects_},
                              {"agents", agents_},
                              {"orders", orders_}});
    }

private:
    int across_;
    int side_;
    std::vector<std::string> rows_;
    Pos corner_;
    Value objects_ = Value::array();
    Value agents_ = Value::array();
    Value orders_ = Value::array();
};

} // namespace

ScenarioPtr load(const Value& scenario) {
    return loadScenarioText(toJson(scenario)).value();
}

Value colonyOfTen() {
    Value root = parseJson(readScenarioText("example:bakery").value()).value();
    for (const auto& [id, x] : {std::pair("hazel", 22), {"rowan", 24}}) {
        insertAt(root, {"agents"}, Value::object({{"id", id}, {"type", "builder"}, {"at", Pos(x, 10)}}));
        insertAt(root, {"objects"},
                 Value::object({{"id", fmt::format("bed_{}", id)}, {"type", "bed"}, {"at", Pos(x, 12)}}));
        insertAt(root, {"orders"}, Value::object({{"do", "assign"}, {"agent", id}, {"to", "granary"}}));
    }
    setAt(root, {"rules", "types", "granary", "accept"}, "depleted");
    root.set("expect", parseJson(R"([{"that": "stock(stall, gold) >= 220", "by": "3 08:00"},
        {"always": "hunger > 20 and thirst > 15 and energy > 10", "until": "3 08:00"},
        {"that": "count(cottage) >= 1", "by": "2 08:00"}])")
                           .value());
    return root;
}

Value forest(int villagers) {
    const int camps = villagers / villagersPerCamp;
    const Pos centre(forestSide / 2, forestSide / 2);
    Blocks blocks(camps, forestSide);
    std::mt19937 random(1);
    for (int camp = 0; camp < camps; ++camp) {
        blocks.beginBlock(camp);
        Rect::sized({0, 0}, forestSide, forestSide).forEach([&](Pos at) {
            const int away = distanceSquared(Rect::at(at), Rect::at(centre));
            if (away > 9 && away <= 100 && random() % 100 < 40)
                blocks.paint(at, 'T');
        });
        const std::string id = blocks.add("lumber_camp", centre);
        for (int worker = 0; worker < villagersPerCamp; ++worker)
            blocks.addWorker("villager", centre + Pos(worker - 2, 1), id);
    }
    return blocks.scenario();
}

Value town(int colonists) {
    constexpr int perBlock = 10;
    constexpr int side = 24;
    Blocks blocks(colonists / perBlock, side);
    for (int block = 0; block < colonists / perBlock; ++block) {
        blocks.beginBlock(block);
        const Rect house{{0, 0}, {13, 8}};
        house.forEach([&](Pos at) { blocks.paint(at, house.grown(-1).contains(at) ? '.' : '#'); });
        blocks.paint({6, 8}, '+');
        for (int x = 1; x <= perBlock; ++x) {
            blocks.add("bed", {x + 1, 1});
            blocks.add("chair", {x + 1, 3});
            blocks.add("toilet", {x + 1, 5});
        }
        blocks.add("pantry", {3, 7}, Value::object({{"food", 100'000}}));
        blocks.add("water_tank", {9, 7}, Value::object({{"water", 100'000}}));
        const std::string camp = blocks.add("lumber_camp", {9, 13});
        for (const int x : {12, 14, 16})
            blocks.add("tree", {x, 18}, Value::object({{"wood", 1'000'000}}));
        for (int worker = 0; worker < perBlock; ++worker)
            blocks.addWorker("colonist", {1 + worker, 11}, camp);
    }
    const Value uneven = Value::object({{"colonist", Value::object({{"jitter", 30}})}});
    return blocks.scenario().set("rules", Value::object({{"types", uneven}}));
}

Value battle(int fighters) {
    constexpr int perBlock = 20;
    constexpr int side = 20;
    Blocks blocks(fighters / perBlock, side);
    std::mt19937 random(1);
    for (int block = 0; block < fighters / perBlock; ++block) {
        blocks.beginBlock(block);
        blocks.add("guard_post", {0, 0});
        for (int fighter = 0; fighter < perBlock; ++fighter)
            blocks.addAgent(fighter % 2 == 0 ? "soldier" : "raider",
                            {1 + static_cast<int>(random() % (side - 1)), fighter});
    }
    return blocks.scenario();
}

Value productionChain(int villagers) {
    constexpr int perBlock = 10;
    Blocks blocks(villagers / perBlock, 20);
    for (int block = 0; block < villagers / perBlock; ++block) {
        blocks.beginBlock(block);
        for (const int x : {2, 4, 6})
            blocks.add("tree", {x, 2}, Value::object({{"wood", 1'000'000}}));
        // The later steps have more hands than work, so they wait, and look further afield.
        int worker = 0;
        for (const auto& [type, at, hands] : {std::tuple("lumber_camp", Pos(4, 7), 3),
                                              {"sawmill", Pos(14, 6), 3},
                                              {"joinery", Pos(14, 15), 2},
                                              {"depot", Pos(5, 15), 2}}) {
            const std::string building = blocks.add(type, at);
            for (int hand = 0; hand < hands; ++hand)
                blocks.addWorker("villager", {5 + worker++, 11}, building);
        }
    }
    return blocks.scenario().set("rules", parseJson(R"({"goods": {"planks": {}, "chairs": {}}, "types": {
        "sawmill": {"job": {"state": "craft"}, "recipe": {"inputs": {"wood": 2}, "outputs": {"planks": 1}, "ticks": 40, "batch": 5}},
        "joinery": {"job": {"state": "craft"}, "recipe": {"inputs": {"planks": 3}, "outputs": {"chairs": 1}, "ticks": 60, "batch": 3}},
        "depot": {"job": {"state": "haul", "from": "joinery", "goods": "chairs"}}}})")
                                              .value());
}

} // namespace reeve::bench
