#include "tests/explain/planted.h"

#include "tests/support/colony.h"

#include <fmt/format.h>

#include <map>
#include <random>

namespace reeve::test {
namespace {

// A production chain and a need that the built-in rules do not have.
constexpr const char* ownRules = R"({
  'goods': {'flour': {}, 'bread': {}},
  'schedules': {'holiday': [{'from': '00:00', 'to': '00:00', 'allow': ['nourishment', 'free_time', 'sleep']}]},
  'types': {
    'mill': {'job': {'state': 'craft'}, 'recipe': {'outputs': {'flour': 1}, 'ticks': 150}},
    'oven': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'flour': 1}, 'outputs': {'bread': 1}, 'ticks': 10}},
    'shower': {'users': 1},
    'colonist': {'needs': ['hunger', 'thirst', 'bladder', 'energy', 'morale', 'hygiene']}},
  'needs': {'hygiene': {'rate': -5, 'queues': 'wash',
                        'thresholds': [{'at': 60, 'priority': 'need_normal', 'category': 'any'}]}},
  'states': {'wash': {'start': 'look', 'nodes': {
    'look': {'do': 'find', 'type': 'shower', 'success': 'walk'},
    'walk': {'do': 'go_to_object', 'success': 'scrub', 'fail': 'look'},
    'scrub': {'do': 'change_need', 'need': 'hygiene', 'ticks': 40, 'at': 'target', 'fail': 'look'}}}}})";

/// A walled grove with its camp outside.
struct Grove {
    Rect inside;
    std::vector<Pos> doors;
    std::string good;
    std::vector<std::string> resources;
    std::string camp;
    int radius = 0;
    std::string worker;
};

/// Groves along the top, a yard, and along the bottom a house and a shed that nobody needs. In the yard and the house
/// only tiles with even x and y are ever blocked, so that nothing there can cut a route.
class Planter {
public:
    explicit Planter(std::uint64_t seed) : random_(seed), turn_(below(8)), width_(41 + 2 * below(4)) {
        rows_.assign(height, std::string(width_, '.'));
        for (int y = 10; y <= 16; y += 2)
            for (int x = 2; x < width_ - 1; x += 2)
                yard_.emplace_back(x, y);
        for (int y = 20; y <= 24; y += 2)
            for (int x = 2; x <= 12; x += 2)
                house_.emplace_back(x, y);
        addGroves();
        addHouse();
        for (int scattered = 6 + below(10); scattered > 0; --scattered)
            tile(take(yard_)) = "#~,"[below(3)];
        for (const char* type : {"mill", "oven"}) {
            add(type, type, take(yard_));
            hire(fmt::format("{}_hand", type), "villager", type);
        }
    }

    Planted plant(std::size_t kind) {
        planted_.tick = 300 + below(1100);
        planted_.kind = faults()[kind].first;
        faults()[kind].second(*this);
        for (int harmless = 8 + below(8); harmless > 0; --harmless)
            addHarmless(1 + below(2600));
        planted_.healthy = scenario();
        for (Value& order : fault_)
            orders_.insert(orders_.begin() + assignments_ + below(std::ssize(orders_) - assignments_ + 1), order);
        for (const Value& order : fault_)
            planted_.orders.push_back(static_cast<int>(std::ranges::find(orders_, order) - orders_.begin()));
        planted_.faulty = scenario();
        return planted_;
    }

    static const std::vector<std::pair<std::string, void (*)(Planter&)>>& faults();

private:
    static constexpr int height = 27;

    int below(std::int64_t count) { return static_cast<int>(random_() % static_cast<std::uint64_t>(count)); }
    char& tile(Pos at) { return rows_[at.y][at.x]; }
    Pos anyYardTile() { return {1 + 2 * below(width_ / 2), 11 + 2 * below(3)}; }
    Grove& victim() { return groves_.front(); }

    Pos take(std::vector<Pos>& spots) {
        std::swap(spots[below(std::ssize(spots))], spots.back());
        const Pos spot = spots.back();
        spots.pop_back();
        return spot;
    }

    Pos turned(Pos at) const {
        const Pos mirrored((turn_ & 1) != 0 ? width_ - 1 - at.x : at.x, (turn_ & 2) != 0 ? height - 1 - at.y : at.y);
        return (turn_ & 4) != 0 ? Pos(mirrored.y, mirrored.x) : mirrored;
    }

    void wallIn(Rect inside) {
        inside.grown(1).forEach([&](Pos at) { tile(at) = inside.contains(at) ? '.' : '#'; });
    }

    Value& add(const std::string& id, const std::string& type, Pos at, const Value& stock = {}) {
        Value& object = objects_.emplace_back(Value::object({{"id", id}, {"type", type}, {"at", turned(at)}}));
        if (!stock.isNull())
            object.set("stock", stock);
        return object;
    }

    Value& hire(const std::string& id, const std::string& type, const std::string& building) {
        orders_.push_back(Value::object({{"do", "assign"}, {"agent", id}, {"to", building}}));
        ++assignments_;
        return agents_.emplace_back(Value::object({{"id", id}, {"type", type}, {"at", turned(anyYardTile())}}));
    }

    void addGroves() {
        std::vector<std::array<const char*, 3>> kinds{
            {"tree", "wood", "lumber_camp"}, {"stone", "stone", "stone_camp"}, {"gold", "gold", "gold_camp"}};
        std::swap(kinds[0], kinds[below(3)]);
        const int first = below(3);
        for (int index = 0; index < 2; ++index) {
            const auto [resource, good, camp] = kinds[index];
            const int left = 1 + 12 * ((first + index) % 3);
            Grove& grove = groves_.emplace_back(Grove{.inside = {{left, 1}, {left + 6 + below(3), 5}},
                                                      .doors = {{left + 2 * below(2), 6}},
                                                      .good = good,
                                                      .camp = fmt::format("camp_{}", index),
                                                      .radius = 9 + below(3),
                                                      .worker = fmt::format("hand_{}", index)});
            if (below(2) == 0)
                grove.doors.emplace_back(left + 6, 6);
            wallIn(grove.inside);
            for (const Pos door : grove.doors)
                tile(door) = '+';
            for (int count = 1 + below(3); count > 0; --count) {
                grove.resources.push_back(fmt::format("{}_{}", resource, count));
                add(grove.resources.back(), resource, {left - 1 + 2 * count, 2 + 2 * below(2)},
                    Value::object({{good, 5000}}));
            }
            add(grove.camp, camp, {left + 3, 8}).set("radius", grove.radius);
            add(fmt::format("far_{}", resource), resource, {width_ - 3 - 2 * index, 24}, Value::object({{good, 500}}));
            hire(grove.worker, "villager", grove.camp);
        }
    }

    void addHouse() {
        wallIn({{1, 19}, {13, 25}});
        tile({1 + 2 * below(7), 18}) = '+';
        wallIn(shed_);
        add("pantry", "pantry", take(house_), Value::object({{"food", 60}}));
        add("tank", "water_tank", take(house_), Value::object({{"water", 60}}));
        for (const char* type : {"toilet", "shower"})
            add(type, type, take(house_));
        for (int index = 0; index < 2; ++index) {
            for (const char* type : {"bed", "chair"})
                add(fmt::format("{}_{}", type, index), type, take(house_));
            Value needs = Value::object();
            for (const char* need : {"hunger", "thirst", "bladder", "energy", "hygiene"})
                needs.set(need, 70 + below(30));
            // One of them is near to needing a chair.
            needs.set("morale", index == 0 ? 30 : 95);
            hire(fmt::format("settler_{}", index), "colonist", groves_[1].camp).set("needs", needs);
        }
    }

    static Value order(Tick tick, const char* verb, std::initializer_list<Member> keys) {
        Value made = Value::object({{"tick", tick}, {"do", verb}});
        for (const Member& key : keys)
            made.set(key.key, key.value);
        return made;
    }

    Value thing(const std::string& type, Pos at) {
        return Value::object({{"id", fmt::format("new_{}", ++placed_)}, {"type", type}, {"at", turned(at)}});
    }

    void give(Tick tick, const char* verb, std::initializer_list<Member> keys) {
        orders_.push_back(order(tick, verb, keys));
    }

    void addHarmless(Tick tick) {
        const Grove& grove = groves_[below(2)];
        // What would undo the fault, or stand in for it, is over before it.
        const Tick early = 1 + below(100);
        switch (below(13)) {
        case 0:
            return give(tick, "paint", {{"at", turned(take(yard_))}, {"tile", std::string(1, "#~,"[below(3)])}});
        case 1:
            return give(tick, "paint", {{"at", turned({grove.inside.min.x + 1 + 4 * below(2), 8})}, {"tile", "#"}});
        case 2:
            return give(tick, "air", {{"at", turned(shed_.max)}, {"on", false}});
        case 3:
            return give(tick, "place", {{"object", thing("shelf", take(yard_))}});
        case 4:
            return give(early, "set", {{"object", grove.camp}, {"radius", 7 + below(2)}});
        case 5:
            return give(early, "set", {{"object", grove.camp}, {"capacity", 9000}});
        case 6:
            return give(early, "set", {{"object", "pantry"}, {"stock", Value::object({{"food", 30 + below(20)}})}});
        case 7:
            return give(tick, "set", {{"agent", "settler_1"}, {"needs", Value::object({{"morale", 85 + below(5)}})}});
        case 8:
            return give(early, "move", {{"id", grove.worker}, {"to", turned(anyYardTile())}});
        case 9:
            give(early, "paint", {{"at", turned(grove.doors[0])}, {"tile", "#"}});
            return give(early + 60, "paint", {{"at", turned(grove.doors[0])}, {"tile", "+"}});
        case 10:
            give(early, "stop", {{"agent", grove.worker}});
            return give(early + 40, "assign", {{"agent", grove.worker}, {"to", grove.camp}});
        case 11:
            give(early, "air", {{"at", turned(grove.inside.min)}, {"on", false}});
            return give(early + 20, "air", {{"at", turned(grove.inside.min)}, {"on", true}});
        default:
            // One of two doors, of the grove that has no fault.
            if (groves_[1].doors.size() == 2)
                give(tick, "paint", {{"at", turned(groves_[1].doors[1])}, {"tile", "#"}});
        }
    }

    void fault(const char* verb, std::initializer_list<Member> keys) {
        planted_.tick += fault_.empty() ? 0 : below(80);
        fault_.push_back(order(planted_.tick, verb, keys));
    }

    void shows(std::string agent, std::string state, std::string symptom) {
        planted_.agent = std::move(agent);
        planted_.state = std::move(state);
        planted_.symptom = std::move(symptom);
    }

    void closeDoors(const char* glyph) {
        for (const Pos door : victim().doors)
            if (glyph)
                fault("paint", {{"at", turned(door)}, {"tile", glyph}});
            else
                fault("place", {{"object", thing("shelf", door)}});
        shows(victim().worker, "gather", "unreachable");
    }

    void leaveResources(int units) {
        for (const std::string& resource : victim().resources)
            fault("set", {{"object", resource}, {"stock", Value::object({{victim().good, units}})}});
        shows(victim().worker, "gather", "depleted");
    }

    Value scenario() const {
        const bool swapped = (turn_ & 4) != 0;
        std::vector<std::string> rows(swapped ? width_ : height, std::string(swapped ? height : width_, '.'));
        Rect::sized({0, 0}, width_, height).forEach([&](Pos at) {
            rows[turned(at).y][turned(at).x] = rows_[at.y][at.x];
        });
        return Value::object({{"reeve", 1},
                              {"rules", json(ownRules)},
                              {"map", Value::object({{"rows", Value::Array(rows.begin(), rows.end())}})},
                              {"objects", objects_},
                              {"agents", agents_},
                              {"orders", orders_}});
    }

    std::mt19937_64 random_;
    int turn_;
    int width_;
    std::vector<std::string> rows_;
    std::vector<Pos> yard_;
    std::vector<Pos> house_;
    Rect shed_{{17, 21}, {19, 23}};
    std::vector<Grove> groves_;
    Value::Array objects_;
    Value::Array agents_;
    Value::Array orders_;
    Value::Array fault_;
    int assignments_ = 0;
    int placed_ = 0;
    Planted planted_;
};

const std::vector<std::pair<std::string, void (*)(Planter&)>>& Planter::faults() {
    static const std::vector<std::pair<std::string, void (*)(Planter&)>> all{
        {"doors walled up", [](Planter& p) { p.closeDoors("#"); }},
        {"doors flooded", [](Planter& p) { p.closeDoors("~"); }},
        {"shelves in the doorways", [](Planter& p) { p.closeDoors(nullptr); }},
        {"resources emptied", [](Planter& p) { p.leaveResources(0); }},
        {"resources cut down to a few units", [](Planter& p) { p.leaveResources(1 + p.below(9)); }},
        {"resources removed",
         [](Planter& p) {
             for (const std::string& resource : p.victim().resources)
                 p.fault("remove", {{"id", resource}});
             p.shows(p.victim().worker, "gather", "out_of_radius");
         }},
        {"grove vented",
         [](Planter& p) {
             p.fault("air", {{"at", p.turned(p.victim().inside.min)}, {"on", false}});
             p.shows(p.victim().worker, "gather", "unsafe");
         }},
        {"pirate in the grove",
         [](Planter& p) {
             p.fault("place", {{"object", p.thing("pirate", p.victim().inside.min + Pos(3, 2)).set("radius", 7)}});
             p.shows(p.victim().worker, "gather", "unsafe");
         }},
        {"radius shrunk",
         [](Planter& p) {
             p.fault("set", {{"object", p.victim().camp}, {"radius", 1 + p.below(3)}});
             p.shows(p.victim().worker, "gather", "out_of_radius");
         }},
        {"camp moved away",
         [](Planter& p) {
             p.fault("move", {{"id", p.victim().camp}, {"to", p.turned({22, 20 + 2 * p.below(3)})}});
             p.shows(p.victim().worker, "gather", "out_of_radius");
         }},
        {"capacity lowered",
         [](Planter& p) {
             p.fault("set", {{"object", p.victim().camp}, {"capacity", 5 + p.below(100)}});
             p.shows(p.victim().worker, "gather", "destination_full");
         }},
        {"camp removed",
         [](Planter& p) {
             p.fault("remove", {{"id", p.victim().camp}});
             p.shows(p.victim().worker, "", "building_removed");
         }},
        {"job stopped",
         [](Planter& p) {
             p.fault("stop", {{"agent", p.victim().worker}});
             p.shows(p.victim().worker, "", "stopped");
         }},
        {"worker shut in the shed",
         [](Planter& p) {
             p.fault("move", {{"id", p.victim().worker}, {"to", p.turned(p.shed_.min)}});
             p.shows(p.victim().worker, "gather", "unreachable");
             // The shed is in use now, so the harmless venting is of another.
             p.wallIn(p.shed_ = {{26, 21}, {28, 23}});
         }},
        {"schedule without work",
         [](Planter& p) {
             p.fault("set", {{"agent", p.victim().worker}, {"schedule", "holiday"}});
             p.shows(p.victim().worker, "gather", "off_schedule");
         }},
        {"pantry emptied",
         [](Planter& p) {
             p.fault("set", {{"object", "pantry"}, {"stock", Value::object({{"food", 0}})}});
             p.shows("", "eat", "depleted");
         }},
        {"bed removed",
         [](Planter& p) {
             p.fault("remove", {{"id", fmt::format("bed_{}", p.below(2))}});
             p.shows("", "sleep", "occupied");
         }},
        {"shower removed",
         [](Planter& p) {
             p.fault("remove", {{"id", "shower"}});
             p.shows("", "wash", "none_exist");
         }},
        {"chairs removed, so morale falls",
         [](Planter& p) {
             p.fault("remove", {{"id", "chair_0"}});
             p.fault("remove", {{"id", "chair_1"}});
             p.shows("settler_0", "gather", "low_morale");
         }},
        {"miller stopped, so the oven has no flour",
         [](Planter& p) {
             p.fault("stop", {{"agent", "mill_hand"}});
             p.shows("oven_hand", "craft", "depleted");
         }},
    };
    return all;
}

} // namespace

std::size_t faultKinds() {
    return Planter::faults().size();
}

Planted plantFault(std::uint64_t seed) {
    return Planter(seed).plant(seed % faultKinds());
}

} // namespace reeve::test
