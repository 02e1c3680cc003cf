#include "bench/colonies.h"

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

    void addWorker(const char* type, Pos at, const std::string& building) {
        const std::string id = fmt::format("a{}", agents_.items().size());
        agents_.push(Value::object({{"id", id}, {"type", type}, {"at", corner_ + at}}));
        orders_.push(Value::object({{"do", "assign"}, {"agent", id}, {"to", building}}));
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

} // namespace reeve::bench
