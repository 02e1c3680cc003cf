#include "bench/colonies.h"
#include "core/base/json.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <random>

namespace reeve::bench {
namespace {

constexpr int roomSide = 11;
constexpr int streetWidth = 3;
constexpr int plot = roomSide + streetWidth;

constexpr std::string_view baseRules = R"({
  "goods": {"flour": {}, "bread": {"tags": ["food"]}, "planks": {}, "tools": {}},
  "schedules": {"late": [{"from": "20:00", "to": "05:00", "allow": ["work"]},
                         {"from": "05:00", "to": "09:00", "allow": ["nourishment", "free_time"]},
                         {"from": "09:00", "to": "17:00", "allow": ["sleep"]},
                         {"from": "17:00", "to": "20:00", "allow": ["nourishment", "free_time"]}]},
  "types": {
    "colonist": {"jitter": 25},
    "crop": {"glyph": "W", "stock": {"wheat": 5}, "capacity": 5, "when_empty": "stump",
             "recipe": {"outputs": {"wheat": 5}, "ticks": 2400, "worked": false}},
    "farm": {"radius": 10, "offers": "wheat", "job": {"state": "gather", "from": "crop", "goods": "wheat", "reserve": true}},
    "workshop": {"capacity": 200, "job": {"state": "craft"}, "recipe": {"outputs": {"gold": 1}, "ticks": 100}},
    "mill": {"extends": "workshop", "recipe": {"inputs": {"wheat": 2}, "outputs": {"flour": 1}, "ticks": 80, "batch": 4}},
    "bakery": {"extends": "workshop",
               "recipe": {"inputs": {"flour": 2, "wood": 1}, "outputs": {"bread": 4}, "ticks": 150, "batch": 4}},
    "sawmill": {"extends": "workshop", "recipe": {"inputs": {"wood": 2}, "outputs": {"planks": 1}, "ticks": 100, "batch": 4}},
    "forge": {"extends": "workshop",
              "recipe": {"inputs": {"planks": 1, "stone": 2}, "outputs": {"tools": 1}, "ticks": 300, "batch": 4}},
    "kitchen": {"extends": "pantry", "job": {"state": "haul", "from": ["bakery", "barn"], "goods": "food"}},
    "warehouse": {"offers": "$anything",
                  "job": {"state": "haul", "from": ["lumber_camp", "stone_camp", "forge"], "goods": ["wood", "stone", "tools"]}},
    "well": {"extends": "water_tank", "recipe": {"outputs": {"water": 1}, "ticks": 300, "worked": false}}}})";

enum class Room : std::uint8_t { Dormitory, Hall, Washroom, Workshop, Store };

class BaseBuilder {
public:
    BaseBuilder(int agents, BaseOptions options) : count_(agents), options_(options) {
        for (const auto& [room, heads] : {std::pair(Room::Dormitory, 18),
                                          {Room::Hall, 30},
                                          {Room::Washroom, 40},
                                          {Room::Workshop, 30},
                                          {Room::Store, 60}})
            rooms_.insert(rooms_.end(), static_cast<std::size_t>(oneFor(heads)), room);
        for (std::size_t i = rooms_.size(); i > 1; --i)
            std::swap(rooms_[i - 1], rooms_[below(static_cast<int>(i))]);
        across_ = static_cast<int>(std::ceil(std::sqrt(rooms_.size())));
        const int town = across_ * plot + streetWidth + 2;
        const int wild = std::max(18, town * 2 / 5);
        map_ = Rect::sized({0, 0}, town + 2 * wild, town + 2 * wild);
        wall_ = Rect::sized({wild, wild}, town, town);
        rows_.assign(static_cast<std::size_t>(map_.height()), std::string(static_cast<std::size_t>(map_.width()), '.'));
    }

    Value build() {
        layOutWilderness();
        wall_.forEach([&](Pos at) {
            const bool isSide = at.x == wall_.min.x || at.x == wall_.max.x;
            const int along = isSide ? at.y - wall_.min.y - 1 : at.x - wall_.min.x - 1;
            if (!wall_.grown(-1).contains(at))
                tile(at) = along >= 0 && along % (3 * plot) < streetWidth ? '+' : '#';
        });
        for (int room = 0; room < std::ssize(rooms_); ++room)
            furnish(rooms_[room],
                    wall_.min + Pos(1 + streetWidth + room % across_ * plot, 1 + streetWidth + room / across_ * plot));
        addCamps();
        addPeople();
        addRaid();
        Value scenario = Value::object({{"reeve", 1},
                                        {"rules", parseJson(std::string(baseRules)).value()},
                                        {"map", Value::object({{"rows", Value::Array(rows_.begin(), rows_.end())}})},
                                        {"objects", objects_},
                                        {"agents", agents_},
                                        {"orders", orders_}});
        if (options_.goals)
            scenario.set("goals", parseJson(fmt::format(R"([{{"keep": {}, "good": "food", "priority": 3}},
                {{"have": {}, "good": "wood", "priority": 2}}, {{"have": {}, "good": "stone"}},
                {{"have": {}, "type": "bed"}}, {{"have": {}, "good": "tools"}}])",
                                                        4 * count_, 200 * count_, 40 * count_, count_, count_))
                                      .value());
        return scenario;
    }

private:
    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
    int oneFor(int heads) const { return (count_ + heads - 1) / heads; }
    char& tile(Pos at) { return rows_[at.y][at.x]; }
    bool isWild(Pos at) const { return map_.contains(at) && !wall_.grown(2).contains(at); }
    template <class Items>
    const auto& anyOf(const Items& items) {
        return items[below(static_cast<int>(items.size()))];
    }

    /// With room all round it.
    Pos wildSpot() {
        for (;;) {
            const int x = below(map_.width());
            const Pos at(x, below(map_.height()));
            bool isClear = true;
            Rect::at(at).grown(1).forEach([&](Pos beside) { isClear = isClear && isWild(beside) && isBare(beside); });
            if (isClear)
                return at;
        }
    }
    bool isBare(Pos at) { return tile(at) == '.' || tile(at) == ','; }

    void scatter(Pos centre, int radius, char glyph, int perCent) {
        Rect::at(centre).grown(radius).forEach([&](Pos at) {
            if (isWild(at) && withinRadius(Rect::at(centre), Rect::at(at), radius) && below(100) < perCent &&
                isBare(at))
                tile(at) = glyph;
        });
    }

    void layOutWilderness() {
        const int area = map_.width() * map_.height() - wall_.width() * wall_.height();
        for (int patch = 0; patch < area / 150; ++patch) {
            const Pos centre = wildSpot();
            scatter(centre, 2 + below(4), mud(), 80);
        }
        for (int pond = 0; pond < area / 1500; ++pond) {
            const Pos centre = wildSpot();
            scatter(centre, 2 + below(3), '~', 100);
        }
    }
    char mud() const { return options_.smooth ? '.' : ','; }

    Value& add(const std::string& type, Pos at) {
        const std::string& id = byType_[type].emplace_back(fmt::format("{}_{}", type, byType_[type].size()));
        return objects_.emplace_back(Value::object({{"id", id}, {"type", type}, {"at", at}}));
    }

    void furnish(Room kind, Pos corner) {
        const Rect room = Rect::sized(corner, roomSide, roomSide);
        room.forEach([&](Pos at) { tile(at) = room.grown(-1).contains(at) ? '.' : '#'; });
        const std::array doors{Pos(5, 0), Pos(10, 5), Pos(5, 10), Pos(0, 5)};
        const int first = below(4);
        tile(corner + doors[first]) = tile(corner + doors[(first + 1 + below(3)) % 4]) = '+';
        for (int x = 0; x < roomSide; ++x)
            streets_.push_back(corner + Pos(x, -2));
        for (int puddle = 0; puddle < 4; ++puddle) {
            const int x = below(roomSide);
            tile(corner + Pos(x, -1 - below(streetWidth))) = mud();
        }
        const auto spot = [&](int number) { return corner + Pos(2 + number % 4 * 2, 2 + number / 4 * 2); };
        const auto fill = [&](const char* type, int count) {
            for (int number = 0; number < count; ++number)
                add(type, spot(number));
        };
        if (kind == Room::Dormitory) {
            fill("bed", 16);
        } else if (kind == Room::Washroom) {
            fill("toilet", 4);
        } else if (kind == Room::Hall) {
            const int supplies = 90 * options_.days;
            fill("chair", 12);
            add("kitchen", spot(14)).set("stock", Value::object({{"food", supplies}})).set("capacity", supplies + 60);
            add("well", spot(15)).set("stock", Value::object({{"water", supplies}}));
        } else if (kind == Room::Workshop) {
            for (int row = 0; const char* type : {"mill", "bakery", "sawmill", "forge"})
                add(type, spot(4 * row++ + below(4)));
        } else {
            add("warehouse", spot(0));
            add("stockpile", spot(15)).set("stock", Value::object({{"wood", 100}, {"stone", 50}}));
        }
    }

    void addCamps() {
        std::vector<std::tuple<Pos, char, int>> camps;
        for (const auto& [type, heads, glyph, perCent] : {std::tuple("lumber_camp", 25, 'T', 30),
                                                          {"stone_camp", 60, 'S', 12},
                                                          {"farm", 30, 'W', 30},
                                                          {"barn", 60, 'F', 12}}) {
            for (int camp = 0; camp < oneFor(heads); ++camp) {
                const Pos at = wildSpot();
                add(type, at);
                // Keeps the yard clear of other camps and of resources.
                Rect::at(at).grown(1).forEach([&](Pos yard) { tile(yard) = '_'; });
                camps.emplace_back(at, glyph, perCent);
            }
        }
        for (const auto& [at, glyph, perCent] : camps) {
            const int x = below(7) - 3;
            scatter(at + Pos(x, below(7) - 3), 6, glyph, perCent);
        }
        for (std::string& row : rows_)
            std::ranges::replace(row, '_', '.');
    }

    void assign(const std::string& agent, const char* type, bool adds = false) {
        orders_.push(Value::object({{"do", "assign"}, {"agent", agent}, {"to", anyOf(byType_[type])}, {"add", adds}}));
    }

    void addPeople() {
        const int soldiers = oneFor(15);
        for (int post = 0; post < oneFor(30); ++post) {
            const Pos at = streets_[static_cast<std::size_t>(post) * streets_.size() / oneFor(30)];
            const Pos inside(wall_.min.x + 2, at.y + 1);
            const Pos outside(wall_.min.x - 1, wall_.min.y + below(wall_.height()));
            add("guard_post", at).set("route", Value::Array{inside, outside, at + Pos(0, 1)});
        }
        std::vector<const char*> jobs{"mill",    "bakery",    "sawmill",   "forge",
                                      "kitchen", "warehouse", "warehouse", "stockpile"};
        for (const auto& [type, hands] : {std::pair("lumber_camp", 5), {"stone_camp", 2}, {"farm", 4}, {"barn", 2}})
            jobs.insert(jobs.end(), hands, type);
        for (int number = 0; number < count_; ++number) {
            const std::string id = fmt::format("a{}", number);
            const bool isSoldier = number < soldiers;
            const std::string_view job = isSoldier ? "guard_post" : jobs[number % jobs.size()];
            Value agent = Value::object(
                {{"id", id}, {"type", isSoldier ? "soldier" : "colonist"}, {"at", anyOf(streets_) + Pos(0, 1)}});
            agents_.push(!isSoldier && below(7) == 0 ? agent.set("schedule", "late") : agent);
            if (options_.goals && !isSoldier && below(3) == 0)
                continue;
            assign(id, std::string(job).c_str());
            if (job == "stockpile" || job == "kitchen" || job == "forge")
                assign(id, "lumber_camp", true);
        }
    }

    void addRaid() {
        for (int number = 0; number < oneFor(60); ++number) {
            const std::string id = fmt::format("raider{}", number);
            const Value raider = Value::object({{"id", id}, {"type", "raider"}, {"at", wildSpot()}});
            orders_.push(Value::object({{"time", "1 10:00"}, {"do", "place"}, {"agent", raider}}));
            orders_.push(Value::object({{"time", "1 14:00"}, {"do", "remove"}, {"id", id}}));
        }
    }

    int count_;
    BaseOptions options_;
    std::mt19937 random_{1};
    std::vector<Room> rooms_;
    int across_ = 0;
    Rect map_;
    Rect wall_;
    std::vector<std::string> rows_;
    std::vector<Pos> streets_;
    std::map<std::string, std::vector<std::string>> byType_;
    Value::Array objects_;
    Value agents_ = Value::array();
    Value orders_ = Value::array();
};

} // namespace

Value connectedBase(int agents, BaseOptions options) {
    return BaseBuilder(agents, options).build();
}

} // namespace reeve::bench
