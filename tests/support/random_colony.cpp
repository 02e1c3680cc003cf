#include "tests/support/colony.h"

#include <fmt/format.h>

#include <random>

namespace reeve::test {
namespace {

const char* const ownRules = R"({
  'goods': {'flour': {}, 'bread': {'tags': ['food']}},
  'types': {
    'plot': {'when_empty': 'stump', 'capacity': 4, 'recipe': {'outputs': {'wheat': 2}, 'ticks': [40, 200], 'worked': false}},
    'mill': {'size': [2, 1], 'capacity': 12, 'job': {'state': 'craft', 'reserve': true},
             'recipe': {'inputs': {'wheat': 2}, 'outputs': {'flour': 1}, 'ticks': [10, 30], 'batch': 2}},
    'oven': {'tags': ['food_store'], 'job': {'state': 'supply'},
             'recipe': {'inputs': {'flour': 1, 'wood': 1}, 'outputs': {'bread': 3}, 'ticks': 50, 'worked': false}},
    'site': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'wood': 12}, 'ticks': 40, 'becomes': 'lumber_camp'}},
    'colonist': {'jitter': 60, 'speed': 1.5},
    'dreamer': {'extends': 'colonist', 'triggers': {'whim': {'when': 'chance(0.02) and clock < 20:00', 'queue': 'stroll', 'priority': 'job_urgent'}}}
  },
  'needs': {'hunger': {'rate': -30}, 'thirst': {'rate': -40}, 'bladder': {'rate': -60}, 'morale': {'rate': -25, 'during': {'relaxing': 200}},
            'energy': {'rate': -20, 'during': {'sleeping': 150}}},
  'states': {
    'stroll': {'start': 'look', 'nodes': {
      'look': {'do': 'find', 'type': ['chair', 'bed'], 'pick': 'random', 'success': 'walk'},
      'walk': {'do': 'go_to_object', 'pause': 'always', 'success': 'snack', 'on_yield': 'sigh'},
      'snack': {'do': 'eat', 'fail': 'later'}, 'sigh': {'do': 'wait', 'ticks': [1, 9]},
      'later': {'do': 'queue_state', 'state': 'relax', 'priority': 'want_urgent'}}},
    'hoard': {'start': 'bed', 'nodes': {
      'bed': {'do': 'find', 'type': 'bed', 'into': 'bed', 'success': 'chair'},
      'chair': {'do': 'find', 'type': 'chair', 'fail': 'fret'},
      'fret': {'do': 'wait', 'ticks': 20, 'pause': 'after', 'success': 'chair'}}}
  }
})";

class Maker {
public:
    Maker(std::uint64_t seed, Tick ticks)
        : random_(seed), ticks_(ticks), width_(8 + below(14)), height_(6 + below(10)) {}

    Value make() {
        Value rows = Value::array();
        for (int y = 0; y < height_; ++y) {
            std::string row;
            for (int x = 0; x < width_; ++x) {
                row += below(4) == 0 ? "###~,,+TTTSGF"[below(13)] : '.';
                if (row.back() == '.' && x + 1 < width_)
                    free_.emplace_back(x, y);
            }
            rows.push(row);
        }
        Value orders = Value::array();
        Value agents = Value::array();
        for (int i = 0; i < 8; ++i)
            agents.push(newAgent(free_[below(std::ssize(free_))]));
        // Placed by order, as one that does not fit is then only rejected.
        for (int i = 0; i < 24; ++i)
            orders.push(Value::object({{"do", "place"}, {"object", newObject()}}));
        for (int i = 0; i < 16; ++i)
            orders.push(
                Value::object({{"do", "assign"}, {"agent", pick(agents_)}, {"to", pick(workplaces_)}, {"add", true}}));
        for (int i = 0; i < 40; ++i)
            orders.push(newOrder().set("tick", below(ticks_)));
        return Value::object({{"reeve", 1},
                              {"seed", below(1000)},
                              {"clock", Value::object({{"start", fmt::format("{}:30", below(24))}})},
                              {"rules", json(ownRules)},
                              {"map", Value::object({{"rows", rows}})},
                              {"agents", agents},
                              {"orders", orders}});
    }

private:
    int below(std::int64_t count) { return static_cast<int>(random_() % count); }
    std::string pick(const std::vector<std::string>& names) { return names[below(std::ssize(names))]; }
    Pos anywhere() {
        const int x = below(width_);
        return {x, below(height_)};
    }

    Value newAgent(Pos at) {
        agents_.push_back(fmt::format("agent{}", agents_.size()));
        const std::string type = pick({"villager", "villager", "colonist", "colonist", "colonist", "dreamer", "soldier",
                                       below(3) == 0 ? "raider" : "villager"});
        Value agent = Value::object({{"id", agents_.back()}, {"type", type}, {"at", at}});
        if (below(3) == 0)
            agent.set("carrying", Value::object({{pick({"wood", "stone", "wheat"}), 1 + below(10)}}));
        return agent;
    }

    Value newObject() {
        const bool works = objects_.size() % 2 == 0;
        const std::string type = works ? pick({"lumber_camp", "lumber_camp", "stone_camp", "gold_camp", "barn",
                                               "recycler", "stockpile", "mill", "oven", "site", "guard_post"})
                                       : pick({"shelf", "crate", "pantry", "water_tank", "toilet", "bed", "chair",
                                               "plot", "tree", below(4) == 0 ? "pirate" : "plot"});
        objects_.push_back(fmt::format("thing{}", objects_.size()));
        if (works)
            workplaces_.push_back(objects_.back());
        Value object = Value::object({{"id", objects_.back()}, {"type", type}, {"at", anywhere()}});
        if (!works && type != "plot")
            object.set("stock", someGoods());
        else if (type == "guard_post")
            object.set("route", Value::array({anywhere(), anywhere(), anywhere()}));
        else if (works && below(3) == 0)
            object.set("capacity", 12 + below(30));
        return object;
    }

    Value someGoods() {
        Value goods = Value::object();
        for (const char* good : {"wood", "food", "wheat", "water"})
            if (below(2) == 0)
                goods.set(good, below(8));
        return goods;
    }

    Value newOrder() {
        const std::string agent = pick(agents_);
        const std::string object = pick(objects_);
        const std::string state = pick({"eat", "drink", "sleep", "relax", "use_bathroom", "stroll", "hoard", "roam"});
        const std::vector<std::function<Value()>> kinds{
            [&] {
                return Value::object(
                    {{"do", "assign"}, {"agent", agent}, {"to", pick(workplaces_)}, {"add", below(2) == 0}});
            },
            [&] {
                return Value::object({{"do", "stop"}, {"agent", agent}});
            },
            [&] {
                return Value::object({{"do", "queue"},
                                      {"agent", agent},
                                      {"state", state},
                                      {"priority", pick(priorityNames())},
                                      {"category", pick({"any", "work", "sleep", "scared"})}});
            },
            [&] {
                return Value::object({{"do", "start"}, {"agent", agent}, {"state", state}});
            },
            [&] {
                return Value::object({{"do", "start"}, {"agent", agent}, {"state", "deliver"}, {"target", object}});
            },
            [&] {
                return Value::object({{"do", "set"},
                                      {"agent", agent},
                                      {"needs", Value::object({{pick({"hunger", "energy", "morale"}), below(100)}})}});
            },
            [&] {
                return Value::object({{"do", "set"}, {"agent", agent}, {"health", below(4) * 20}});
            },
            [&] {
                return Value::object(
                    {{"do", "set"}, {"agent", agent}, {"schedule", below(2) == 0 ? Value("default") : Value()}});
            },
            [&] {
                return Value::object(
                    {{"do", "set"}, {"object", object}, {"stock", someGoods()}, {"radius", below(12)}});
            },
            [&] {
                return Value::object({{"do", "place"}, {"object", newObject()}});
            },
            [&] {
                return Value::object({{"do", "place"}, {"agent", newAgent(anywhere())}});
            },
            [&] {
                return Value::object({{"do", "remove"}, {"id", below(4) == 0 ? agent : object}});
            },
            [&] {
                return Value::object({{"do", "move"}, {"id", below(2) == 0 ? agent : object}, {"to", anywhere()}});
            },
            [&] {
                return Value::object(
                    {{"do", "paint"}, {"at", anywhere()}, {"tile", pick({"#", "#", ".", "+", "T", "~", ","})}});
            },
            [&] {
                const Pos from = anywhere();
                return Value::object({{"do", "paint"},
                                      {"at", from},
                                      {"to", Pos(from.x, below(height_))},
                                      {"tile", pick({"#", ".", "+"})}});
            },
            [&] {
                return Value::object({{"do", "air"}, {"at", anywhere()}, {"on", below(4) > 0}});
            }};
        return kinds[below(std::ssize(kinds))]();
    }

    std::mt19937_64 random_;
    Tick ticks_;
    int width_;
    int height_;
    std::vector<Pos> free_;
    std::vector<std::string> agents_;
    std::vector<std::string> objects_;
    std::vector<std::string> workplaces_;
};

} // namespace

Value randomColony(std::uint64_t seed, Tick ticks) {
    return Maker(seed, ticks).make();
}

} // namespace reeve::test
