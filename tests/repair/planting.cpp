#include "tests/repair/planting.h"

#include "core/base/text.h"

#include <algorithm>

namespace reeve::test::planting {

Colony::Colony(Value healthy, ScenarioPtr loaded) : root(std::move(healthy)), scenario(std::move(loaded)) {
    findThings();
    findGoods();
    findHabits();
}

const Value& Colony::rule(const std::string& table, const std::string& name) const {
    if (table == "schedules" && root[table].has(name))
        return root[table][name];
    return scenario->rules.written[table][name];
}

std::vector<std::string> Colony::lineage(const std::string& type) const {
    std::vector<std::string> types;
    for (std::string each = type; !each.empty(); each = foldedName(rule("types", each)["extends"].text()))
        types.push_back(each);
    return types;
}

std::string Colony::giver(const std::string& type, const std::string& key) const {
    for (const std::string& each : lineage(type))
        if (rule("types", each).has(key))
            return each;
    return {};
}

const Value& Colony::inherited(const std::string& type, const std::string& key) const {
    return rule("types", giver(type, key))[key];
}

Value::Members Colony::given(const std::string& key) const {
    Value found = Value::object();
    for (const Names* types : {&objectTypes, &agentTypes})
        for (const std::string& type : *types)
            if (!inherited(type, key).isNull())
                found.set(giver(type, key), inherited(type, key));
    return found.members();
}

JsonPath Colony::pathTo(const std::string& table, const std::string& name) const {
    for (const JsonPath& list : {JsonPath{table}, JsonPath{"rules", table}})
        for (const Member& each : valueAt(root, list).members())
            if (foldedName(each.key) == name)
                return list / each.key;
    return {"rules", table, name};
}

void Colony::findThings() {
    const auto add = [](std::map<std::string, std::string>& things, const Value& thing) {
        if (thing.isObject())
            things[thing["id"].text()] = foldedName(thing["type"].text());
    };
    for (const Value& object : root["objects"].items())
        add(objects, object);
    for (const Value& agent : root["agents"].items())
        add(agents, agent);
    for (const Value& order : root["orders"].items()) {
        add(objects, order["object"]);
        add(agents, order["agent"]);
        if (order["do"].text() == "assign")
            workplaces.insert(order["to"].text());
    }
    for (const auto& agent : agents)
        agentTypes.insert(agent.second);
    for (const auto& object : objects) {
        objectTypes.insert(object.second);
        if (const Value& next = inherited(object.second, "recipe")["becomes"]; next.isString())
            objectTypes.insert(foldedName(next.text()));
    }
    for (const Member& type : scenario->rules.written["types"].members()) {
        const std::string& glyph = type.value["glyph"].text();
        const bool onMap = !glyph.empty() && scenario->glyphs.find(glyph) != std::string::npos;
        const bool brainBuildsIt = scenario->goals && type.value.has("build") && type.value.has("job");
        if (onMap || brainBuildsIt)
            objectTypes.insert(type.key);
    }
}

void Colony::findGoods() {
    const auto add = [&](const Value& amounts) {
        for (const Member& good : amounts.members())
            goods.insert(foldedName(good.key));
    };
    for (const Value& object : root["objects"].items())
        add(object["stock"]);
    for (const std::string& type : objectTypes) {
        add(inherited(type, "stock"));
        add(inherited(type, "recipe")["outputs"]);
    }
}

void Colony::findHabits() {
    const auto addSchedule = [&](const Value& name) {
        if (name.isString())
            schedules.insert(foldedName(name.text()));
    };
    bool hasDanger = !given("danger").empty();
    for (const Value& agent : root["agents"].items())
        addSchedule(agent.has("schedule") ? agent["schedule"] : inherited(agents[agent["id"].text()], "schedule"));
    for (const Value& order : root["orders"].items()) {
        addSchedule(order["schedule"]);
        useState(order["state"].text());
        hasDanger = hasDanger || order["do"].text() == "air";
    }
    for (const Member& job : given("job"))
        useState(job.value["state"].text());
    for (const std::string& type : agentTypes) {
        for (const Value& need : listOf(inherited(type, "needs")))
            needs.insert(foldedName(need.text()));
        Names seen;
        for (const std::string& each : lineage(type))
            for (const Member& trigger : rule("types", each)["triggers"].members())
                if (seen.insert(trigger.key).second && trigger.value.isObject() &&
                    (hasDanger || trigger.value["when"].text() != "in_danger"))
                    triggers.emplace(each, trigger.key);
    }
    for (const std::string& need : needs)
        useState(rule("needs", need)["queues"].text());
    for (const auto& [type, name] : triggers)
        for (const char* key : {"start", "queue"})
            useState(rule("types", type)["triggers"][name][key].text());
}

void Colony::useState(const std::string& name) {
    const Value& state = rule("states", foldedName(name));
    if (!state.isObject() || !states.insert(foldedName(name)).second)
        return;
    useState(state["extends"].text());
    for (const Member& node : state["nodes"].members()) {
        useState(node.value["do"].text());
        useState(node.value["state"].text());
    }
}

Fault& Fault::set(const std::string& table, const std::string& name, const std::string& key, Value value) {
    return put(colony_.pathTo(table, name) / key, std::move(value), "/rules/" + table + "/" + name);
}

Fault& Fault::drop(const std::string& table, const std::string& name, const std::string& key, Value blank) {
    if (builtinRules().written[table][name].has(key))
        return set(table, name, key, std::move(blank));
    removeAt(root_, colony_.pathTo(table, name) / key);
    return blame("/rules/" + table + "/" + name);
}

Fault& Fault::setState(const std::string& name, const Value& state) {
    const JsonPath path = colony_.pathTo("states", name);
    const Value& before = colony_.rule("states", name);
    const Value& own = valueAt(colony_.root, path);
    if (own.has("start") || own.has("extends") || state["start"] != before["start"])
        return put(path, state, "/rules/states/" + name);
    // An override of a built-in state names only the nodes that differ. A null one is taken away.
    for (const Member& node : before["nodes"].members())
        if (state["nodes"][node.key] != node.value)
            setAt(root_, path / "nodes" / node.key, state["nodes"][node.key]);
    return blame("/rules/states/" + name);
}

Fault& Fault::setNode(const std::string& state, const std::string& name, Value node) {
    const Value& before = colony_.rule("states", state);
    return setState(state, with(before, "nodes", with(before["nodes"], name, std::move(node))));
}

Fault& Fault::setTrigger(const std::string& type, const std::string& name, Value trigger) {
    return put(colony_.pathTo("types", type) / "triggers" / name, std::move(trigger), "/rules/types/" + type);
}

Fault& Fault::setSchedule(const std::string& name, Value blocks) {
    const JsonPath path = colony_.pathTo("schedules", name);
    return put(path, std::move(blocks), (path.front().key == "rules" ? "/rules/schedules/" : "/schedules/") + name);
}

Fault& Fault::put(const JsonPath& path, Value value, const std::string& wrong) {
    return replace(path, std::move(value)).blame(wrong);
}

Fault& Fault::replace(const JsonPath& path, Value value) {
    setAt(root_, path, std::move(value));
    return *this;
}

Fault& Fault::blame(const std::string& wrong) {
    if (std::find(wrong_.begin(), wrong_.end(), wrong) == wrong_.end())
        wrong_.push_back(wrong);
    return *this;
}

Value::Array listOf(const Value& value) {
    return value.isArray() || value.isNull() ? value.items() : Value::Array(1, value);
}

bool mentions(const Value& list, const std::string& name) {
    const Value::Array items = listOf(list);
    return std::any_of(items.begin(), items.end(), [&](const Value& item) { return foldedName(item.text()) == name; });
}

Value with(Value record, std::string_view key, Value value) {
    record.set(key, std::move(value));
    return record;
}

Value without(Value record, std::string_view key) {
    record.erase(key);
    return record;
}

Value withItem(const Value& list, std::size_t index, Value item) {
    if (!list.isArray())
        return item;
    Value::Array items = list.items();
    items[index] = std::move(item);
    return items;
}

Value withoutItem(const Value& list, std::size_t index) {
    Value::Array items = listOf(list);
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
    return items;
}

Value timesTen(const Value& number) {
    if (number.isArray())
        return Value::array({timesTen(number.items().front()), timesTen(number.items().back())});
    return number.number() * 10;
}

Value tenth(const Value& number) {
    if (number.isArray())
        return Value::array({tenth(number.items().front()), tenth(number.items().back())});
    return std::max(1, number.integer() / 10);
}

int minutesOf(std::string_view time) {
    const auto [hours, minutes] = splitAt(time, ':');
    return toNumber<int>(hours).value_or(0) * 60 + toNumber<int>(minutes).value_or(0);
}

std::string timeOf(int minutes) {
    const int inDay = (minutes % 1440 + 1440) % 1440;
    return fmt::format("{:02}:{:02}", inDay / 60, inDay % 60);
}

} // namespace reeve::test::planting
