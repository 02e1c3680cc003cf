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

/// All of docs/work.md. Its formulas name nothing built in, as one test renames all that is.
const char* const workRules = R"json({
  'goods': {'axe': {}, 'mould': {'spoils': {'after': 250}}, 'wheat': {'spoils': {'after': 1100}},
            'bread': {'tags': ['food'], 'spoils': {'after': 300, 'into': 'mould'}}},
  'skills': {'knack': {'start': 2, 'most': 4}},
  'zones': {'yard': [{'at': [0, 0], 'to': [6, 5]}]},
  'types': {
    'bench': {'capacity': 14, 'offers': ['axe', 'bread'], 'job': {'state': 'craft'}, 'recipes': {
      'axes': {'inputs': {'wood': 1}, 'outputs': {'axe': 1}, 'ticks': '3 min', 'until': 3},
      'loaves': {'inputs': {'wheat': 1}, 'outputs': {'bread': 2}, 'ticks': [10, 40], 'until': 8}}},
    'still': {'job': {'state': 'supply'}, 'recipes': {
      'loaves': {'inputs': {'wood': 2}, 'outputs': {'bread': 1}, 'ticks': 60, 'worked': false, 'until': 4},
      'dew': {'outputs': {'water': 1}, 'ticks': [30, 90], 'worked': false, 'until': 25}}},
    'larder': {'tags': ['food_store'], 'offers': '$anything',
               'job': {'state': 'haul', 'from': ['shelf', 'bench', 'barn', 'larder'], 'goods': ['food', 'wheat']},
               'store': {'$anything': {'accept': false}, 'wheat': {'accept': true, 'up_to': 4},
                         'food': {'accept': true, 'up_to': 9, 'keep': 2, 'priority': 3, 'keeps_fresh': true}}},
    'depot': {'offers': '$anything', 'store': {'wood': {'up_to': 17, 'keep': 3, 'priority': 2}},
              'job': {'state': 'haul', 'from': ['lumber_camp', 'shelf', 'depot'], 'goods': 'wood', 'reserve': true,
                      'if': 'in_zone(yard, it) or stock(it) > 5', 'rank': 'stock(it) - 2 * walk(it)'}},
    'wall_site': {'extends': 'building_site', 'blocks': false,
                  'recipe': {'inputs': {'wood': 2}, 'ticks': 30, 'becomes_tile': 'wall', 'steps_out': true}},
    'dig_site': {'extends': 'building_site', 'recipe': {'ticks': 50, 'becomes_tile': 'floor'}},
    'hut_site': {'extends': 'building_site', 'blocks': false, 'recipe': {'ticks': 40, 'becomes': 'bench'}},
    'gate_site': {'extends': 'building_site', 'blocks': false, 'recipe': {'ticks': 40, 'becomes': 'gate'}},
    'gate': {'blocks': false, 'locked': true, 'open_to': 'soldier'},
    'woodsman': {'extends': 'villager', 'work': {'felling': 1, 'building': 2},
                 'triggers': {'tool': {'when': 'not has_tool(axe)', 'queue': 'equip', 'priority': 'job_urgent'}}}
  },
  'work': {
    'building': {'at': ['site', 'wall_site', 'dig_site', 'hut_site', 'gate_site'], 'rank': '-walk(it)'},
    'making': {'at': ['bench', 'mill', 'still'], 'if': 'knack >= 1', 'speed': '0.5 + knack / 4',
               'yield': '0.7 + knack / 3', 'trains': {'knack': 0.25}},
    'felling': {'at': ['lumber_camp', 'stone_camp', 'barn'], 'crew': 2, 'speed': '1 + has_tool(axe)',
                'yield': '0.5 + knack / 3', 'trains': {'knack': 0.01}},
    'carrying': {'at': ['depot', 'larder', 'stockpile'], 'crew': 1, 'rises_after': 120, 'rank': 'space(it)'}
  },
  'states': {
    'equip': {'start': 'look', 'nodes': {
      'look': {'do': 'find', 'holding': 'axe', 'reserve': true, 'success': 'walk'},
      'walk': {'do': 'go_to_object', 'success': 'grab'}, 'grab': {'do': 'take', 'as_tool': true}}},
    'stow': {'start': 'look', 'nodes': {
      'look': {'do': 'find', 'type': ['shelf', 'larder', 'depot'], 'with_room': true, 'if': 'same_room(it)',
               'rank': '-stock(it)', 'success': 'walk'},
      'walk': {'do': 'go_to_object', 'success': 'some'}, 'some': {'do': 'put', 'count': 2, 'success': 'tool'},
      'tool': {'do': 'put', 'tool': true}}},
    'nibble': {'start': 'bite', 'nodes': {
      'bite': {'do': 'change_need', 'need': 'hunger', 'at': 'self', 'uses': ['food', 'wheat', 'axe'], 'ticks': 5}}}
  }
})json";

class Maker {
public:
    Maker(std::uint64_t seed, Tick ticks)
        : random_(seed), ticks_(ticks), width_(8 + below(14)), height_(6 + below(10)), sharesWork_(seed % 2 == 1) {}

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
        for (int i = 0; i < (sharesWork_ ? 3 : 16); ++i)
            orders.push(
                Value::object({{"do", "assign"}, {"agent", pick(agents_)}, {"to", pick(workplaces_)}, {"add", true}}));
        for (int i = 0; i < 40; ++i)
            orders.push(newOrder().set("tick", below(ticks_)));
        Value rules = json(ownRules);
        if (sharesWork_)
            addWork(rules, orders);
        return Value::object({{"reeve", 1},
                              {"seed", below(1000)},
                              {"clock", Value::object({{"start", fmt::format("{}:30", below(24))}})},
                              {"rules", rules},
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
        if (!sharesWork_ || type == "raider")
            return agent;
        if (below(4) == 0)
            agent.set("type", "woodsman");
        if (below(3) == 0)
            agent.set("tool", pick({"axe", "axe", "bread"}));
        return agent.set("work", somePriorities()).set("skills", Value::object({{"knack", below(4)}}));
    }

    Value somePriorities() {
        Value work = Value::object();
        for (const char* kind : {"building", "making", "felling", "carrying"})
            if (below(3) > 0)
                work.set(kind, below(4));
        return work;
    }

    Value someStoreRules() {
        const std::string key = pick({"accept", "up_to", "up_to", "keep", "priority", "keeps_fresh"});
        const Value value = key == "accept" || key == "keeps_fresh" ? Value(below(2) == 0) : Value(below(8));
        return Value::object({{pick({"$anything", "wood", "wood", "food", "wheat"}), Value::object({{key, value}})}});
    }

    void addWork(Value& rules, Value& orders) {
        const Value more = json(workRules);
        for (const Member& section : more.members()) {
            Value merged = rules.has(section.key) ? rules[section.key] : Value::object();
            for (const Member& each : section.value.members())
                merged.set(each.key, each.value);
            rules.set(section.key, merged);
        }
        const bool bodiesBlock = below(3) > 0;
        const bool squeezes = below(3) > 0;
        rules.set("settings",
                  Value::object(
                      {{"bodies_block", bodiesBlock}, {"squeeze_past", squeezes}, {"day_length", 7200 << below(3)}}));
        for (int i = 0; i < 16; ++i)
            orders.push(Value::object({{"do", "place"}, {"object", newWorkObject()}}));
        // The rules of these stores and seats are in force all along.
        for (const Value& order : Value::Array(orders.items())) {
            const std::string& type = order["object"]["type"].text();
            if (order.has("tick") || below(3) == 0)
                continue;
            const Value set = Value::object({{"do", "set"}, {"object", order["object"]["id"]}});
            if (type == "bed" || type == "chair" || type == "toilet")
                orders.push(Value(set).set("owner", agents_[below(8)]));
            else if (type == "water_tank")
                orders.push(Value(set).set("store", json("{'water': {'up_to': 2}}")));
            else if (type == "shelf")
                orders.push(Value(set).set("store", json("{'$anything': {'keep': 1, 'priority': 1}}")));
        }
        for (int i = 0; i < 30; ++i)
            orders.push(newWorkOrder().set("tick", below(ticks_)));
    }

    Value newWorkObject() {
        const std::string type = pick({"bench", "bench", "still", "larder", "depot", "depot", "wall_site", "wall_site",
                                       "dig_site", "hut_site", "gate_site", "gate", "gate", "shelf", "bed"});
        objects_.push_back(fmt::format("thing{}", objects_.size()));
        Value object = Value::object({{"id", objects_.back()}, {"type", type}, {"at", anywhere()}});
        if (type == "gate")
            gates_.push_back(objects_.back());
        else if (type == "shelf" || (type != "bench" && below(4) == 0))
            object.set("stock", someGoods().set(pick({"axe", "bread"}), 1 + below(3)));
        if (below(4) == 0)
            object.set("store", someStoreRules());
        return below(4) == 0 ? object.set("owner", agents_[below(8)]) : object;
    }

    Value newWorkOrder() {
        const std::string agent = pick(agents_);
        const std::string object = pick(objects_);
        const auto set = [](const char* kind, const std::string& id, const char* key, const Value& value) {
            return Value::object({{"do", "set"}, {kind, id}, {key, value}});
        };
        switch (below(8)) {
        case 0:
            return set("agent", agent, "work", somePriorities().set("making", below(3)));
        case 1:
            return set("agent", agent, "skills", Value::object({{"knack", below(3)}}));
        case 2:
            return set("object", object, "owner", below(4) == 0 ? Value() : Value(agent));
        case 3:
            return set("object", object, "store", someStoreRules());
        case 4: {
            const std::string lock = gates_.empty() || below(4) == 0 ? object : pick(gates_);
            return set("object", lock, "locked", below(2) == 0);
        }
        case 5:
            return Value::object({{"do", "place"}, {"object", newWorkObject()}});
        default:
            return Value::object({{"do", "start"}, {"agent", agent}, {"state", pick({"equip", "stow", "nibble"})}});
        }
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
    bool sharesWork_;
    std::vector<Pos> free_;
    std::vector<std::string> agents_;
    std::vector<std::string> objects_;
    std::vector<std::string> workplaces_;
    std::vector<std::string> gates_;
};

} // namespace

Value randomColony(std::uint64_t seed, Tick ticks) {
    return Maker(seed, ticks).make();
}

} // namespace reeve::test
