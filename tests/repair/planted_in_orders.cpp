#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/repair/planting.h"

namespace reeve::test::planting {
namespace {

constexpr int ticksAMinute = 10;
constexpr int minutesADay = 1440;

const Value::Array& ordersOf(const Colony& colony) {
    return colony.root["orders"].items();
}

/// Since the run began.
int minuteOf(const Colony& colony, std::size_t order) {
    return static_cast<int>(colony.scenario->orders[order].tick / ticksAMinute);
}

std::string momentOf(const Colony& colony, int minute) {
    const Value& start = colony.root["clock"]["start"];
    const int total = minutesOf(start.isString() ? start.text() : "08:00") + minute;
    return fmt::format("{} {}", total / minutesADay + 1, timeOf(total));
}

std::string pointerTo(const Value& order) {
    for (const char* key : {"agent", "object", "id"})
        if (order.has(key))
            return "/orders/" + (order[key].isObject() ? order[key]["id"] : order[key]).text();
    return "/orders";
}

bool isAssign(const Value& order) {
    return order["do"].text() == "assign";
}

/// The order, with this time in front in place of its own.
Value timed(const Colony& colony, const Value& order, int minute) {
    Value::Members members = without(without(order, "tick"), "time").members();
    members.insert(members.begin(), Member{"time", momentOf(colony, minute)});
    return members;
}

Fault withOrder(const Colony& colony, std::size_t index, const Value& order) {
    return Fault(colony).put({"orders", index}, order, pointerTo(order));
}

std::vector<Value> strayOrders(const Colony& colony) {
    std::vector<Value> strays;
    for (const Value& agent : colony.root["agents"].items()) {
        strays.push_back(Value::object({{"do", "stop"}, {"agent", agent["id"]}}));
        // One other workplace each, or these would crowd out the rest.
        for (const Value& order : ordersOf(colony))
            if (isAssign(order) && order["agent"] != agent["id"]) {
                strays.push_back(Value::object({{"do", "assign"}, {"agent", agent["id"]}, {"to", order["to"]}}));
                break;
            }
    }
    for (const Value& object : colony.root["objects"].items()) {
        if (colony.workplaces.contains(object["id"].text()))
            strays.push_back(Value::object({{"do", "remove"}, {"id", object["id"]}}));
        for (const Member& good : object["stock"].members())
            strays.push_back(
                Value::object({{"do", "set"}, {"object", object["id"]}, {"stock", Value::object({{good.key, 0}})}}));
    }
    return strays;
}

void orderStray(const Colony& colony, Mistakes& out) {
    int turn = 0;
    for (const Value& stray : strayOrders(colony)) {
        const int minute = 60 + 90 * (turn++ % 5);
        // Among the others by its time, where it does not stand out.
        Value::Array orders = ordersOf(colony);
        std::size_t at = 0;
        while (at < orders.size() && minuteOf(colony, at) <= minute)
            ++at;
        const Value order = timed(colony, stray, minute);
        orders.insert(orders.begin() + static_cast<std::ptrdiff_t>(at), order);
        Fault(colony).put({"orders"}, orders, pointerTo(order)).addTo(out, "Added the order {}.", toJson(order));
    }
}

void orderLost(const Colony& colony, Mistakes& out) {
    const Value::Array& orders = ordersOf(colony);
    for (std::size_t i = 0; i < orders.size(); ++i)
        Fault(colony)
            .put({"orders"}, withoutItem(orders, i), pointerTo(orders[i]))
            .addTo(out, "Removed the order {}.", toJson(orders[i]));
}

void orderWrongTime(const Colony& colony, Mistakes& out) {
    const Value::Array& orders = ordersOf(colony);
    for (std::size_t i = 0; i < orders.size(); ++i)
        for (const int shift : {minutesADay, minutesADay / 2, -minutesADay / 2, -minutesADay})
            if (const int minute = minuteOf(colony, i) + shift; minute >= 0)
                withOrder(colony, i, timed(colony, orders[i], minute))
                    .addTo(out, "Moved the order {} to {}.", toJson(orders[i]), momentOf(colony, minute));
}

void orderWrongTarget(const Colony& colony, Mistakes& out) {
    const Value::Array& orders = ordersOf(colony);
    for (std::size_t i = 0; i < orders.size(); ++i)
        for (const std::string& other : colony.workplaces)
            if (isAssign(orders[i]))
                withOrder(colony, i, with(orders[i], "to", other))
                    .addTo(out, "Assigned {} to {} in place of {}.", orders[i]["agent"].text(), other,
                           orders[i]["to"].text());
}

void orderWrongPriority(const Colony& colony, Mistakes& out) {
    const Value::Array& orders = ordersOf(colony);
    for (std::size_t i = 0; i < orders.size(); ++i)
        for (const char* priority : {"lowest", "need_urgent", "highest"})
            if (isAssign(orders[i]) || orders[i].has("priority"))
                withOrder(colony, i, with(orders[i], "priority", priority))
                    .addTo(out, "Gave the order {} the priority {}.", toJson(orders[i]), priority);
}

void orderAddLost(const Colony& colony, Mistakes& out) {
    const Value::Array& orders = ordersOf(colony);
    for (std::size_t i = 0; i < orders.size(); ++i)
        if (orders[i]["add"].flag())
            withOrder(colony, i, without(orders[i], "add"))
                .addTo(out, "The job at {} replaces the others of {}.", orders[i]["to"].text(),
                       orders[i]["agent"].text());
}

/// Swaps the buildings of two `assign` orders, of one agent or of two.
void swapJobs(const Colony& colony, Mistakes& out, bool ofOneAgent) {
    const Value::Array& orders = ordersOf(colony);
    for (std::size_t i = 0; i < orders.size(); ++i)
        for (std::size_t j = i + 1; j < orders.size(); ++j) {
            const Value& first = orders[i];
            const Value& second = orders[j];
            if (!isAssign(first) || !isAssign(second) || (first["agent"] == second["agent"]) != ofOneAgent ||
                (ofOneAgent && !second["add"].flag()))
                continue;
            withOrder(colony, i, with(first, "to", second["to"]))
                .put({"orders", j, "to"}, first["to"], pointerTo(second))
                .addTo(out, "Swapped the job of {} at {} with that of {} at {}.", first["agent"].text(),
                       first["to"].text(), second["agent"].text(), second["to"].text());
        }
}

/// Offers each block of the schedules in use to `change`, which gives its faulty forms. A null one is no block.
template <class Change>
void changeBlocks(const Colony& colony, Mistakes& out, Change change) {
    for (const std::string& name : colony.schedules) {
        const Value& blocks = colony.rule("schedules", name);
        for (std::size_t i = 0; i < blocks.items().size(); ++i)
            for (const Value& block : change(blocks.items()[i]))
                Fault(colony)
                    .setSchedule(name, block.isNull() ? withoutItem(blocks, i) : withItem(blocks, i, block))
                    .addTo(out, "In the schedule {}, {} became {}.", name, toJson(blocks.items()[i]),
                           block.isNull() ? "nothing" : toJson(block));
    }
}

void blockLost(const Colony& colony, Mistakes& out) {
    changeBlocks(colony, out, [](const Value&) { return Value::Array(1); });
}

void blockTooShort(const Colony& colony, Mistakes& out) {
    changeBlocks(colony, out, [](const Value& block) {
        const int from = minutesOf(block["from"].text());
        const int to = minutesOf(block["to"].text());
        const int length = (to - from + minutesADay - 1) % minutesADay + 1;
        if (length < 180)
            return Value::Array();
        return Value::Array{with(block, "to", timeOf(from + 60)), with(block, "from", timeOf(to - length / 180 * 60))};
    });
}

void blockWrongCategory(const Colony& colony, Mistakes& out) {
    changeBlocks(colony, out, [](const Value& block) {
        Value::Array forms;
        const Value::Array allowed = listOf(block["allow"]);
        for (std::size_t i = 0; i < allowed.size(); ++i)
            for (const char* other : {"work", "sleep", "free_time"})
                if (!mentions(block["allow"], other))
                    forms.push_back(with(block, "allow", withItem(block["allow"], i, other)));
        return forms;
    });
}

void blockEndsSwapped(const Colony& colony, Mistakes& out) {
    changeBlocks(colony, out, [](const Value& block) {
        return Value::Array(1, with(with(block, "from", block["to"]), "to", block["from"]));
    });
}

void agentWrongSchedule(const Colony& colony, Mistakes& out) {
    const Value::Array& agents = colony.root["agents"].items();
    Names schedules = colony.schedules;
    schedules.insert("default");
    for (std::size_t i = 0; i < agents.size(); ++i) {
        const std::string& id = agents[i]["id"].text();
        const Value& now =
            agents[i].has("schedule") ? agents[i]["schedule"] : colony.inherited(colony.agents.at(id), "schedule");
        for (const std::string& other : schedules)
            if (!mentions(now, other))
                Fault(colony)
                    .put({"agents", i, "schedule"}, other, "/agents/" + id)
                    .addTo(out, "Put {} on the schedule {}.", id, other);
    }
}

void tooFewSeats(const Colony& colony, Mistakes& out) {
    for (const Member& users : colony.given("users")) {
        if (users.value.integer() > 1)
            Fault(colony).set("types", users.key, "users", 1).addTo(out, "A {} takes only one user.", users.key);
        for (const int kept : {1, 2, 3}) {
            Fault fault(colony);
            Value::Array objects;
            int seen = 0;
            for (const Value& object : colony.root["objects"].items())
                if (colony.giver(foldedName(object["type"].text()), "users") == users.key && ++seen > kept)
                    fault.blame("/objects/" + object["id"].text());
                else
                    objects.push_back(object);
            if (seen > kept)
                fault.replace({"objects"}, objects).addTo(out, "Kept {} of {} of the type {}.", kept, seen, users.key);
        }
    }
}

void doorWalledUp(const Colony& colony, Mistakes& out) {
    const Value::Array& rows = colony.root["map"]["rows"].items();
    for (std::size_t y = 0; y < rows.size(); ++y) {
        const std::string& row = rows[y].text();
        for (std::size_t x = row.find('+'); x != std::string::npos; x = row.find('+', x + 1))
            Fault(colony)
                .put({"map", "rows", y}, std::string(row).replace(x, 1, "#"), "/map")
                .addTo(out, "Walled up the door at [{}, {}].", x, y);
    }
}

} // namespace

std::vector<Kind> orderKinds() {
    return {{"order_stray", orderStray},
            {"order_lost", orderLost},
            {"order_wrong_time", orderWrongTime},
            {"order_wrong_target", orderWrongTarget},
            {"order_wrong_priority", orderWrongPriority},
            {"order_add_lost", orderAddLost},
            {"jobs_misranked", [](const Colony& colony, Mistakes& out) { swapJobs(colony, out, true); }},
            {"jobs_swapped", [](const Colony& colony, Mistakes& out) { swapJobs(colony, out, false); }},
            {"block_lost", blockLost},
            {"block_too_short", blockTooShort},
            {"block_wrong_category", blockWrongCategory},
            {"block_ends_swapped", blockEndsSwapped},
            {"agent_wrong_schedule", agentWrongSchedule},
            {"too_few_seats", tooFewSeats},
            {"door_walled_up", doorWalledUp}};
}

} // namespace reeve::test::planting
