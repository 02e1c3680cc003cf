#include "tests/audit/random_scenario.h"

#include "core/base/json.h"
#include "core/edit/json_edit.h"
#include "core/scenario/rules.h"
#include "tests/support/colony.h"

#include <fmt/format.h>

namespace reeve {

void showValue(const Value& value, std::ostream& out) {
    out << toJson(value);
}

namespace test {
namespace {

using Names = std::vector<std::string>;

constexpr int mapWidth = 12;
constexpr int mapHeight = 7;
/// Ids are drawn whether or not something has them: an order about nothing is only refused.
constexpr int mostObjects = 14;
constexpr int mostAgents = 5;
constexpr int nodesInAState = 4;

const Names goodNames{"wood", "food", "wheat", "ore"};
const Names workplaceNames{"shop_a", "shop_b", "depot", "plot", "lumber_camp", "stockpile", "recycler", "bed_site"};
const Names furnitureNames{"shelf", "pantry", "chair", "bed", "bench", "tree", "crate", "sprout"};
const Names ownStates{"task_a", "task_b"};

// Each draws from RapidCheck, and shrinks towards the first choice.
int below(int count) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count));
}
bool oneIn(int count) {
    return below(count) == count - 1;
}
std::string pick(const Names& names) {
    return names[below(static_cast<int>(names.size()))];
}
Value anyOf(const std::vector<Value>& values) {
    return values[below(static_cast<int>(values.size()))];
}
/// Up to `most` items. Shrinking drops them one by one.
Value::Array listOf(int most, const std::function<Value()>& make) {
    return *rc::gen::resize(most, rc::gen::container<Value::Array>(rc::gen::exec(make)));
}
Value record(std::initializer_list<Member> members) {
    Value made = Value::object(members);
    std::erase_if(made.editMembers(), [](const Member& each) { return each.value.isNull(); });
    return made;
}
/// Null, which `record` leaves out, but for one time in `count`.
Value rarely(int count, Value value) {
    return oneIn(count) ? std::move(value) : Value();
}

Pos anyTile() {
    const int x = below(mapWidth);
    return {x, below(mapHeight)};
}
std::string anyType() {
    return pick(oneIn(2) ? workplaceNames : furnitureNames);
}
std::string anyCategory() {
    return pick({"any", "work", "nourishment", "free_time", "sleep"});
}
Value someGoods(int most) {
    const std::string good = pick(goodNames);
    return record({{good, 1 + below(most)}});
}

std::string randomTest(bool inState) {
    const std::string slot = inState ? pick({"target", "job", "other"}) : "self";
    const std::string good = pick(goodNames);
    const std::string sign = pick({"<", ">", ">=", "==", "!="});
    const int number = below(12);
    Names tests{fmt::format("load {} {}", sign, number),
                "load_full",
                fmt::format("hunger {} {}", sign, 9 * number),
                fmt::format("health {} {}", sign, 10 * number),
                fmt::format("clock {} {}:30", sign, 8 + number % 4),
                "day > 1",
                "chance(0.3)",
                "in_danger",
                "scared",
                "allowed(work)",
                "sees(villager)",
                "always",
                fmt::format("count(chair) {} 1", sign),
                fmt::format("stored({}) {} {}", good, sign, number),
                "waiting(eat)",
                "failing(depleted)"};
    if (inState)
        tests.insert(tests.end(),
                     {fmt::format("stock({}, {}) {} {}", slot, good, sign, number), fmt::format("full({})", slot),
                      fmt::format("supplied({})", slot), "usable(target)", "in_radius(target, job)",
                      fmt::format("distance({}) {} 3", slot, sign), fmt::format("laps {} 3", sign)});
    return pick(tests);
}

std::string randomGuard(bool inState) {
    const std::string first = (oneIn(6) ? "not " : "") + randomTest(inState);
    const std::string join = pick({"", "", " and ", " or "});
    return join.empty() ? first : first + join + randomTest(inState);
}

std::string anyNode() {
    return fmt::format("n{}", below(nodesInAState));
}

Value randomEdges(int from) {
    Value::Array edges = listOf(1, [] {
        return oneIn(4)
                   ? record({{"if", randomGuard(true)}, {"end", pick({"success", "fail"})}})
                   : record({{"if", randomGuard(true)}, {"to", anyNode()}, {"add", rarely(3, record({{"laps", 1}}))}});
    });
    if (!oneIn(5))
        edges.emplace_back(oneIn(3) ? anyNode() : fmt::format("n{}", (from + 1) % nodesInAState));
    return edges.empty() ? Value() : Value(edges);
}

Value randomAction(int index, bool isJob) {
    const std::string slot = isJob ? pick({"target", "target", "job", "other"}) : pick({"target", "target", "other"});
    const std::vector<std::function<Value()>> kinds{
        [&] {
            return record({{"do", "find"},
                           {"type", anyType()},
                           {"holding", rarely(3, pick(goodNames))},
                           {"into", index > 0 ? rarely(3, "other") : Value()},
                           {"claim", rarely(5, false)},
                           {"pick", rarely(6, "random")},
                           {"radius", rarely(6, 1 + below(5))},
                           {"with_room", rarely(6, true)},
                           {"in_sight", rarely(9, true)}});
        },
        [&] {
            return isJob ? record({{"do", "find"}, {"for_job", true}})
                         : record({{"do", "find"}, {"holding", pick(goodNames)}, {"reserve", rarely(2, true)}});
        },
        [&] {
            return record({{"do", "go_to_object"}, {"target", slot}});
        },
        [&] {
            return record({{"do", "take"}, {"one_by_one", rarely(3, true)}, {"count", rarely(4, 2)}});
        },
        [&] {
            return record({{"do", "deliver"}, {"target", slot}});
        },
        [&] {
            return record({{"do", "put"}, {"into", oneIn(2) ? "self" : slot}});
        },
        [&] {
            return record(
                {{"do", "wait"}, {"ticks", anyOf({5, 40, Value::array({1, 30}), 400})}, {"at", rarely(4, slot)}});
        },
        [&] {
            return record({{"do", "work"}, {"at", slot}});
        },
        [&] {
            return record({{"do", "change_need"},
                           {"need", pick({"zest", "hunger", "health"})},
                           {"by", rarely(2, below(40) - 10)},
                           {"ticks", 20}});
        },
        [&] {
            return record({{"do", "rest"}, {"need", "zest"}, {"activity", "playing"}});
        },
        [&] {
            return record({{"do", "find_tile"}, {"pick", pick({"random", "safe"})}});
        },
        [&] {
            return record({{"do", "plan_route"}});
        },
        [&] {
            return record({{"do", "follow_route"}, {"give_up_after", rarely(2, 8)}});
        },
        [&] {
            return record(
                {{"do", "queue_state"}, {"state", pick({"eat", "relax"})}, {"priority", pick(priorityNames())}});
        },
        [&] {
            return record({{"do", pick({"eat", "attack", "chase"})}});
        }};
    // Most graphs begin as people's do, by finding something and going there, so that the rest has something to act on.
    return kinds[(index == 0 && !isJob) || (index < 2 && !oneIn(4)) ? 2 * index + (index == 0 ? below(2) : 0)
                                                                    : below(static_cast<int>(kinds.size()))]();
}

Value randomState(bool isJob) {
    Value nodes = Value::object();
    for (int index = 0; index < nodesInAState; ++index) {
        Value node = randomAction(index, isJob);
        const Value edges = record({{"success", randomEdges(index)},
                                    {"fail", oneIn(3) && (isJob || index > 0) ? randomEdges(index) : Value()},
                                    {"pause", rarely(3, pick({"after", "after", "always"}))},
                                    {"on_yield", rarely(12, anyNode())}});
        for (const Member& each : edges.members())
            node.set(each.key, each.value);
        nodes.set(fmt::format("n{}", index), node);
    }
    return record({{"start", "n0"},
                   {"variables", record({{"target", 0}, {"other", 0}, {"laps", 0}})},
                   {"nodes", nodes},
                   {"loops", rarely(10, true)}});
}

Value randomShop() {
    const Value recipe = record({{"inputs", someGoods(3)},
                                 {"outputs", someGoods(3)},
                                 {"ticks", anyOf({30, Value::array({10, 60}), 700})},
                                 {"worked", rarely(5, false)}});
    const std::string state = recipe.has("worked") ? "supply" : pick({"craft", "craft", "job_a"});
    return record({{"recipe", recipe},
                   {"job", record({{"state", state}, {"reserve", rarely(4, true)}})},
                   {"capacity", rarely(2, 8 + below(8))},
                   {"offers", rarely(5, Value::array())},
                   {"tags", rarely(3, "food_store")},
                   {"accept", rarely(8, "depleted")}});
}

Value randomTrigger() {
    return record({{"when", randomGuard(false)},
                   {pick({"queue", "start"}), pick(ownStates)},
                   {"priority", pick(priorityNames())},
                   {"category", rarely(4, anyCategory())},
                   {"every", rarely(3, 100)}});
}

Value randomThresholds() {
    Value thresholds = Value::array();
    for (const int level : {70, 30})
        thresholds.push(record({{"at", level},
                                {"priority", pick({"need_urgent", "need_normal", "want_normal"})},
                                {"category", anyCategory()}}));
    return thresholds;
}

Value randomRules() {
    const Value types = record(
        {{"shop_a", randomShop()},
         {"shop_b", randomShop()},
         {"depot", record({{"job", record({{"state", pick({"haul", "gather", "job_a"})},
                                           {"from", rarely(2, anyType())},
                                           {"goods", pick(goodNames)}})},
                           {"offers", rarely(2, "$anything")},
                           {"radius", rarely(3, 2 + below(6))},
                           {"capacity", rarely(3, 12)}})},
         {"plot",
          record({{"job", record({{"state", "craft"}})}, {"recipe", record({{"ticks", 150}, {"becomes", "bench"}})}})},
         {"sprout",
          record({{"capacity", 4},
                  {"recipe", record({{"outputs", someGoods(3)}, {"ticks", 50 + below(900)}, {"worked", false}})}})},
         {"bench", record({{"users", 1 + below(2)}})},
         {"idler", Value::object()},
         {"tree", record({{"stock", record({{"wood", 5 + below(60)}})}})},
         {"hand", record({{"extends", "villager"},
                          {"triggers", rarely(2, record({{"whim", randomTrigger()}}))},
                          {"load", rarely(3, 3)}})},
         {"eater",
          record(
              {{"extends", "hand"}, {"needs", Value::array({"hunger", "zest"})}, {"schedule", rarely(2, "short")}})}});
    const Value zest = record(
        {{"rate", -10 - below(60)},
         {"during", record({{"playing", 200}})},
         {"queues", pick({"play", "task_a"})},
         {"thresholds", randomThresholds()},
         {"at_zero", anyOf({{}, record({{"accident", true}}), record({{"harm", 90}})})},
         {"low", rarely(3, record({{"below", 25}, {"until", 40}, {"replaces", "work"}, {"with", "free_time"}}))}});
    const Value play = record({{"extends", "relax"},
                               {"nodes", record({{"rest", record({{"do", "rest"},
                                                                  {"need", "zest"},
                                                                  {"at", "target"},
                                                                  {"activity", "playing"},
                                                                  {"pause", "always"}})}})}});
    Value hours = Value::array();
    for (int hour = 8; hour < 14; ++hour)
        hours.push(record({{"from", fmt::format("{}:00", hour)},
                           {"to", fmt::format("{}:00", hour == 13 ? 8 : hour + 1)},
                           {"allow", pick({"work", "work", "nourishment", "free_time"})}}));
    return record(
        {{"settings",
          record({{"problem_after", 200}, {"stuck_after", 200}, {"starved_after", 1200}, {"longest_retry", 200}})},
         {"goods", record({{"ore", Value::object()}})},
         {"schedules", record({{"short", hours}})},
         {"types", types},
         {"needs", record({{"zest", zest},
                           {"hunger", record({{"rate", -15 - below(50)},
                                              {"at_zero", record({{"harm", 120}})},
                                              {"thresholds", rarely(3, randomThresholds())}})}})},
         {"states", record({{"job_a", randomState(true)},
                            {"task_a", randomState(false)},
                            {"task_b", randomState(false)},
                            {"play", play}})}});
}

std::string objectId() {
    return fmt::format("o{}", below(mostObjects));
}
std::string agentId() {
    return fmt::format("a{}", below(mostAgents));
}

Value randomOrder(int ticks) {
    const std::vector<std::function<Value()>> kinds{
        [] {
            return record({{"do", "assign"},
                           {"agent", agentId()},
                           {"to", objectId()},
                           {"add", rarely(2, true)},
                           {"priority", rarely(4, pick(priorityNames()))}});
        },
        [] {
            return record({{"do", "stop"}, {"agent", agentId()}});
        },
        [] {
            return record({{"do", "queue"},
                           {"agent", agentId()},
                           {"state", pick(ownStates)},
                           {"priority", pick(priorityNames())},
                           {"category", anyCategory()}});
        },
        [] {
            return record({{"do", "start"}, {"agent", agentId()}, {"state", pick({"task_a", "eat", "roam"})}});
        },
        [] {
            return record(
                {{"do", "set"}, {"agent", agentId()}, {"needs", record({{pick({"hunger", "zest"}), below(60)}})}});
        },
        [] {
            return Value::object({{"do", "set"}, {"agent", agentId()}, {"schedule", anyOf({"short", "default", {}})}});
        },
        [] {
            return record({{"do", "set"}, {"object", objectId()}, {"stock", record({{pick(goodNames), below(6)}})}});
        },
        [] {
            return record({{"do", "set"}, {"object", objectId()}, {pick({"radius", "capacity"}), below(12)}});
        },
        [] {
            return record({{"do", "remove"}, {"id", oneIn(5) ? agentId() : objectId()}});
        },
        [] {
            return record({{"do", "move"}, {"id", oneIn(2) ? agentId() : objectId()}, {"to", anyTile()}});
        },
        [] {
            const int x = below(mapWidth);
            return record({{"do", "paint"},
                           {"at", Pos(x, 0)},
                           {"to", Pos(x, mapHeight - 1 - below(2))},
                           {"tile", pick({"#", "~", "+", "T", "."})}});
        },
        [] {
            return record({{"do", "air"}, {"at", anyTile()}, {"on", oneIn(2)}});
        },
        [] {
            return oneIn(2)
                       ? record(
                             {{"do", "place"},
                              {"object",
                               record({{"id", "stranger"}, {"type", pick({"pirate", "shelf"})}, {"at", anyTile()}})}})
                       : record({{"do", "place"},
                                 {"agent", record({{"id", "visitor"},
                                                   {"type", pick({"raider", "soldier", "eater"})},
                                                   {"at", anyTile()}})}});
        }};
    return kinds[below(static_cast<int>(kinds.size()))]().set("tick", below(ticks));
}

// The rules of docs/work.md, laid over a scenario that is complete without them.

const Names workNames{"making", "carrying", "building"};

std::string anyCondition() {
    return pick({"in_zone(yard, it)", "stock(it) > 4", "knack >= 2", "same_room(it)", "owns(it)", "supplied(it)",
                 "walk(it) < 6", "has_tool or stock(it) < 3"});
}
std::string anyRank() {
    return pick({"stock(it)", "walk(it)", "-stored_like(it)", "space(it) - 2 * walk(it)"});
}

Value randomStore() {
    const std::string goods = oneIn(2) ? "$anything" : pick(goodNames);
    return record({{goods, anyOf({record({{"accept", false}}), record({{"up_to", 1 + below(12)}}),
                                  record({{"keep", 1 + below(90)}}), record({{"priority", 1 + below(3)}}),
                                  record({{"keeps_fresh", true}})})}});
}

Value randomPriorities() {
    Value priorities = Value::object();
    for (const std::string& kind : workNames)
        priorities.set(kind, below(3));
    return priorities;
}

Value randomKind(const Names& at) {
    return record({{"at", Value::Array(at.begin(), at.end())},
                   {"if", rarely(5, anyCondition())},
                   {"rank", rarely(3, anyRank())},
                   {"crew", rarely(2, 1 + below(2))},
                   {"rises_after", rarely(3, 50 + below(500))},
                   {"speed", rarely(4, "0.5 + knack / 2")},
                   {"yield", rarely(4, "0.5 + knack / 3")},
                   {"trains", rarely(3, record({{"knack", 0.1}}))}});
}

/// Sets what lies at a path, unless the value is null.
void lay(Value& file, const std::string& path, Value value) {
    if (!value.isNull())
        setAt(file, pathOf(path), std::move(value));
}

void addWorkRules(Value& file) {
    lay(file, "/rules/settings/bodies_block", rarely(2, true));
    lay(file, "/rules/settings/squeeze_past", rarely(2, false));
    lay(file, "/rules/settings/jam_after", 3);
    lay(file, "/rules/settings/day_length", rarely(4, anyOf({7200, 28800})));
    lay(file, "/rules/skills/knack/start", 2);
    lay(file, "/rules/zones/yard", json("[{'at': [0, 0], 'to': [6, 6]}]"));
    for (const char* good : {"food", "wheat"})
        lay(file, fmt::format("/rules/goods/{}/spoils", good),
            rarely(2, record({{"after", 100 + below(1500)}, {"into", rarely(2, "ore")}})));
    lay(file, "/rules/work",
        record({{"making", randomKind({"shop_a", "shop_b"})},
                {"carrying", randomKind({"depot", "lumber_camp", "stockpile"})},
                {"building", randomKind({"plot", "wall_site", "dig_site"})}}));
    lay(file, "/rules/types/gate", record({{"blocks", false}, {"locked", oneIn(2)}, {"open_to", rarely(2, "eater")}}));
    lay(file, "/rules/types/wall_site",
        json("{'extends': 'building_site', 'blocks': false, 'recipe': {'ticks': 200, 'becomes_tile': 'wall'}}"));
    lay(file, "/rules/types/wall_site/recipe/steps_out", rarely(3, true));
    lay(file, "/rules/types/dig_site",
        json("{'extends': 'building_site', 'recipe': {'ticks': 300, 'becomes_tile': 'floor'}}"));
    lay(file, "/rules/types/depot/job/if", rarely(3, anyCondition()));
    lay(file, "/rules/types/depot/job/rank", rarely(3, anyRank()));
    lay(file, "/rules/types/shelf/store", rarely(4, randomStore()));
    lay(file, "/rules/types/shop_a/recipe/until", rarely(2, 1 + below(20)));
    if (oneIn(2)) {
        Value shop = file["rules"]["types"]["shop_b"];
        Value first = shop["recipe"];
        Value second = first;
        first.set("until", 1 + below(20));
        second.set("inputs", someGoods(3)).set("outputs", someGoods(3)).set("until", 1 + below(60));
        shop.erase("recipe");
        lay(file, "/rules/types/shop_b", shop.set("recipes", record({{"first", first}, {"second", second}})));
    }
    for (const char* state : {"job_a", "task_a", "task_b"}) {
        for (int index = 0; index < nodesInAState; ++index) {
            const std::string node = fmt::format("/rules/states/{}/nodes/n{}", state, index);
            const Value written = valueAt(file, pathOf(node));
            const std::string& action = written["do"].text();
            if (action == "find") {
                lay(file, node + "/if", rarely(4, anyCondition()));
                lay(file, node + "/rank", rarely(3, anyRank()));
            } else if (action == "put" || (action == "take" && !written.has("count") && !written.has("one_by_one"))) {
                lay(file, node + (action == "take" ? "/as_tool" : "/tool"), rarely(3, true));
            } else if (action == "change_need") {
                lay(file, node + "/at", "self");
                lay(file, node + "/uses", pick(goodNames));
            }
        }
    }
}

Value randomWorkOrder(int ticks, const Names& gaps) {
    const auto set = [&](const char* kind, const std::string& id, const char* key, const Value& value) {
        return Value::object({{"do", "set"}, {kind, id}, {key, value}, {"tick", below(ticks)}});
    };
    switch (below(gaps.empty() ? 4 : 6)) {
    case 0:
        return set("agent", agentId(), "work", randomPriorities());
    case 1:
        return set("agent", agentId(), "skills", record({{"knack", below(2)}}));
    case 2:
        return set("object", !gaps.empty() && oneIn(3) ? pick(gaps) : fmt::format("o{}", below(mostAgents + 1)),
                   "owner", anyOf({agentId(), agentId(), {}}));
    case 3:
        return set("object", objectId(), "store", randomStore());
    default:
        return set("object", pick(gaps), "locked", !oneIn(4));
    }
}

Value withWork(Value file, int ticks) {
    addWorkRules(file);
    for (int index = 0; index < mostObjects; ++index) {
        lay(file, fmt::format("/objects/{}/owner", index), rarely(6, agentId()));
        lay(file, fmt::format("/objects/{}/store", index), rarely(5, randomStore()));
    }
    for (int index = 0; index < mostAgents; ++index) {
        lay(file, fmt::format("/agents/{}/work", index), oneIn(5) ? Value() : randomPriorities());
        lay(file, fmt::format("/agents/{}/tool", index), rarely(4, pick(goodNames)));
    }
    // A wall parts the map. Each gap in it may be locked, or be walled up, and one more may be dug.
    const bool hasTwoGaps = oneIn(2);
    lay(file, "/map/rows/4", hasTwoGaps ? "#####+####.#" : "#####+######");
    lay(file, "/map/rows/3", rarely(3, hasTwoGaps ? "#####.####.#" : "#####.######"));
    Value objects = file["objects"];
    Names gaps;
    for (int gap = 0; gap < (hasTwoGaps ? 2 : 1); ++gap)
        if (const std::string type = pick({"", "gate", "wall_site"}); !type.empty())
            objects.push(record({{"id", gaps.emplace_back(fmt::format("gap{}", gap))},
                                 {"type", type},
                                 {"at", Pos(5 + 5 * gap, 4)},
                                 {"owner", rarely(4, agentId())}}));
    if (oneIn(4))
        objects.push(record({{"id", "pit"}, {"type", "dig_site"}, {"at", Pos(2, 4)}}));
    Value::Array orders = listOf(8, [ticks, gaps] { return randomWorkOrder(ticks, gaps); });
    if (!gaps.empty() && oneIn(2))
        orders.push_back(record({{"do", "assign"}, {"agent", agentId()}, {"to", pick(gaps)}, {"tick", 1}}));
    for (const Value& order : file["orders"].items())
        if (order.has("tick") || oneIn(2))
            orders.push_back(order);
    return file.set("objects", objects).set("orders", orders);
}

Value randomWorld(int ticks) {
    Value objects = Value::array();
    Value orders = Value::array();
    // Objects stand on the top and the bottom row, and agents between them, so that all fit.
    for (int index = 0; index < mostObjects; ++index) {
        const bool isWorkplace = index < mostAgents + 1;
        const std::string type = pick(isWorkplace ? workplaceNames : furnitureNames);
        const Value stock = type == "shelf"    ? someGoods(90)
                            : type == "pantry" ? record({{"food", below(9)}})
                            : type == "crate"  ? someGoods(20)
                                               : Value();
        objects.push(record({{"id", fmt::format("o{}", index)},
                             {"type", type},
                             {"at", Pos(index * 5 % mapWidth, index < mapWidth / 2 + 1 ? 0 : mapHeight - 1)},
                             {"stock", stock}}));
    }
    Value agents = Value::array();
    for (int index = 0; index < mostAgents; ++index) {
        const std::string id = fmt::format("a{}", index);
        agents.push(record(
            {{"id", id}, {"type", pick({"villager", "hand", "eater", "eater"})}, {"at", Pos(1 + 2 * index, 2)}}));
        if (below(6) > 0)
            orders.push(
                record({{"do", "assign"}, {"agent", id}, {"to", fmt::format("o{}", (index + (oneIn(4) ? 1 : 0)))}}));
    }
    for (Value& order : listOf(10, [ticks] { return randomOrder(ticks); }))
        orders.push(std::move(order));
    Value::Array rows(mapHeight, std::string(mapWidth, '.'));
    rows[4] = pick({"............", "..T..,,..#..", "#####+####.#", "~~~~~~~~~~~~"});
    return record({{"reeve", 1},
                   {"seed", below(100)},
                   {"rules", randomRules()},
                   {"map", record({{"rows", rows}})},
                   {"objects", objects},
                   {"agents", agents},
                   {"orders", orders}});
}

} // namespace

rc::Gen<Value> randomScenario(int ticks) {
    return rc::gen::exec([ticks] {
        const Value plain = randomWorld(ticks);
        return oneIn(2) ? withWork(plain, ticks) : plain;
    });
}

} // namespace test
} // namespace reeve
