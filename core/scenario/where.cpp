#include "core/scenario/where.h"

#include "core/base/text.h"
#include "core/scenario/merge.h"

namespace reeve::where {
namespace {

/// The nearest of a type or state and its ancestors whose record `defines` accepts, or else itself.
template <class Defines>
std::string definer(const Rules& rules, const char* table, const std::string& name, const Defines& defines) {
    const Value::Members& records = rules.written[table].members();
    std::string next = foldedName(name);
    for (int depth = 0; depth <= Inheritance::deepest; ++depth) {
        const auto record =
            std::ranges::find_if(records, [&](const Member& each) { return foldedName(each.key) == next; });
        if (record == records.end())
            break;
        if (defines(record->value))
            return "/rules" + step(table) + step(record->key);
        next = foldedName(record->value["extends"].text());
    }
    return "/rules" + step(table) + step(name);
}

} // namespace

std::string step(std::string_view key) {
    std::string text = key.empty() ? "" : "/";
    for (const char sign : key)
        text += sign == '~' ? "~0" : sign == '/' ? "~1" : std::string(1, sign);
    return text;
}

std::string step(std::size_t index) {
    return '/' + std::to_string(index);
}

std::string order(std::size_t index) {
    return "/orders" + step(index);
}

std::string state(const Rules& rules, StateId id) {
    return "/rules/states" + step(rules.states[id].name);
}

std::string node(const Rules& rules, NodeId id, std::string_view key) {
    const Node& it = rules[id];
    return definer(rules, "states", rules.states[it.owner].name,
                   [&](const Value& record) { return record["nodes"].has(it.name); }) +
           "/nodes" + step(it.name) + step(key);
}

std::string edge(const Rules& rules, NodeId id, bool onSuccess, std::size_t index) {
    const char* key = onSuccess ? "success" : "fail";
    return node(rules, id, key) + (index < rules[id].written[key].items().size() ? step(index) : "");
}

std::string type(const Rules& rules, TypeId id, std::string_view key) {
    return definer(rules, "types", rules.types[id].name, [&](const Value& record) { return record.has(key); }) +
           step(key);
}

std::string work(const Rules& rules, WorkId id, std::string_view key) {
    return "/rules/work" + step(rules.works[id].name) + step(key);
}

std::string setting(std::string_view key) {
    return "/rules/settings" + step(key);
}

std::string objectKey(const Scenario& scenario, const std::string& object, TypeId typeId, std::string_view key,
                      bool (*isOwn)(const ObjectSpec&)) {
    const auto spec = std::ranges::find(scenario.objects, object, &ObjectSpec::id);
    return spec != scenario.objects.end() && isOwn(*spec)
               ? "/objects" + step(spec - scenario.objects.begin()) + step(key)
               : type(scenario.rules, typeId, key);
}

std::string priorities(const Scenario& scenario, const std::string& agent, TypeId typeId) {
    const auto spec = std::ranges::find(scenario.agents, agent, &AgentSpec::id);
    return spec != scenario.agents.end() && spec->priorities != scenario.rules.types[typeId].priorities
               ? "/agents" + step(spec - scenario.agents.begin()) + "/work"
               : type(scenario.rules, typeId, "work");
}

std::string recipe(const Rules& rules, TypeId id, std::string_view key) {
    const Recipe* first = rules.types[id].firstRecipe();
    return recipe(rules, id, first ? *first : Recipe(), key);
}

std::string recipe(const Rules& rules, TypeId id, const Recipe& which, std::string_view key) {
    if (!which.name.empty())
        return type(rules, id, "recipes") + step(which.name) + step(key);
    const TypeDef& site = rules.types[id];
    const TypeId built = which.becomes;
    // A recipe that was made from a `build` stands nowhere in the file.
    if (built && site.name == rules.types[built].name + "_site" &&
        rules.written["types"][site.name]["recipe"].begin == 0)
        return type(rules, built, "build") + step(key == "inputs" ? "cost" : key);
    return type(rules, id, "recipe") + step(key);
}

std::string trigger(const Rules& rules, TypeId id, const Trigger& trigger) {
    return definer(rules, "types", rules.types[id].name,
                   [&](const Value& record) { return record["triggers"].has(trigger.name); }) +
           "/triggers" + step(trigger.name);
}

std::string good(const Rules& rules, GoodId id, std::string_view key) {
    return "/rules/goods" + step(rules.goods[id].name) + step(key);
}

std::string need(const Rules& rules, NeedId id, std::string_view key) {
    return "/rules/needs" + step(rules.needs[id].name) + step(key);
}

std::string threshold(const Rules& rules, NeedId id, const NeedDef::Threshold& threshold, std::string_view key) {
    // They may be written in any order.
    const Value::Array& written = rules.written["needs"][rules.needs[id].name]["thresholds"].items();
    const auto found =
        std::ranges::find(written, threshold.level, [](const Value& each) { return levelOf(each["at"].number()); });
    return need(rules, id, "thresholds") + (found == written.end() ? "" : step(found - written.begin()) + step(key));
}

std::string schedule(const Scenario& scenario, ScheduleId id, std::optional<Tick> timeOfDay) {
    const Schedule& it = scenario.rules.schedules[id];
    const auto block = std::ranges::find_if(it.blocks, [&](const Schedule::Block& each) {
        return timeOfDay && (each.from < each.to ? each.from <= *timeOfDay && *timeOfDay < each.to
                                                 : each.from <= *timeOfDay || *timeOfDay < each.to);
    });
    return (it.isScenarios ? "/schedules" : "/rules/schedules") + step(it.name) +
           (block == it.blocks.end() ? "" : step(block - it.blocks.begin()));
}

std::string limit(const Scenario& scenario, const std::string& object, TypeId typeId, std::string_view key) {
    const TypeDef& usual = scenario.rules.types[typeId];
    const auto spec = std::ranges::find(scenario.objects, object, &ObjectSpec::id);
    const bool isOwn = spec != scenario.objects.end() && spec->type == typeId &&
                       (key == "radius" ? spec->radius != usual.radius : spec->capacity != usual.capacity);
    return isOwn ? "/objects" + step(spec - scenario.objects.begin()) + step(key) : type(scenario.rules, typeId, key);
}

} // namespace reeve::where
