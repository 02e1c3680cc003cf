#include "core/scenario/validate.h"

#include "core/base/json.h"
#include "core/scenario/fields.h"
#include "core/scenario/registry.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace reeve {
namespace {

using K = ParamKind;

std::string shown(const Value& value) {
    if (value.isString())
        return inQuotes(value.text());
    if (value.isObject())
        return "an object";
    const std::string text = value.items().size() > 4 ? "" : toJson(value);
    return text.empty() || text.size() > 40 ? "a list" : text;
}

bool isWhole(const Value& value) {
    return value.isNumber() && value.number() == std::floor(value.number());
}

std::string lengthOfTime(double longest) {
    return fmt::format(R"(a length of time such as "90 min" or "12 h", or a number of ticks from 1 to {:.0f})",
                       longest);
}

std::string_view nounFor(K kind) {
    switch (kind) {
    case K::Priority:
        return "priority";
    case K::Type:
    case K::Types:
        return "type";
    case K::ObjectType:
        return "type of object";
    case K::AgentType:
        return "type of agent";
    case K::Good:
    case K::Goods:
        return "good";
    case K::Need:
    case K::Gauge:
        return "need";
    case K::Activity:
        return "activity";
    case K::State:
        return "state";
    case K::Category:
        return "category";
    case K::Schedule:
        return "schedule";
    case K::Skill:
        return "skill";
    case K::Work:
        return "kind of work";
    case K::Zone:
        return "zone";
    case K::Agent:
        return "agent";
    case K::Object:
        return "object";
    case K::Entity:
        return "id";
    case K::Doing:
        return "action or state";
    case K::Node:
    case K::Edge:
        return "node";
    case K::Glyph:
        return "glyph";
    default:
        return "variable";
    }
}

bool isKnown(K kind, const std::string& name, const Scope& scope) {
    const Rules& rules = scope.rules;
    switch (kind) {
    case K::Agent:
    case K::Object:
    case K::Entity:
        return !scope.ids || scope.ids->has(kind, name);
    case K::ObjectType:
    case K::AgentType: {
        const TypeId type = rules.types.find(name);
        return type && rules.types[type].isAgent == (kind == K::AgentType);
    }
    case K::Good:
        return static_cast<bool>(rules.goods.find(name));
    case K::Need:
        return static_cast<bool>(rules.needs.find(name));
    case K::State:
        return static_cast<bool>(rules.states.find(name));
    case K::Doing:
        return rules.registry->findAction(name) || rules.states.find(name);
    case K::Schedule:
        return static_cast<bool>(rules.schedules.find(name));
    case K::Node:
    case K::Edge:
        return scope.state && rules.findNode(scope.state, name);
    case K::Glyph:
        return name.size() == 1 && (terrainOfGlyph(name[0]) || rules.typeOfGlyph(name[0]));
    default:
        return std::ranges::any_of(namesFor(kind, scope), [folded = foldedName(name)](const std::string& known) {
            return foldedName(known) == folded;
        });
    }
}

/// The key of the rules under which names of this kind are declared, if a scenario is likely to want one more.
std::string_view tableFor(K kind) {
    switch (kind) {
    case K::Good:
    case K::Goods:
        return "goods";
    case K::Need:
    case K::Gauge:
        return "needs";
    case K::Category:
        return "categories";
    case K::Skill:
        return "skills";
    case K::Work:
        return "work";
    case K::Zone:
        return "zones";
    default:
        return {};
    }
}

InputError unknown(K kind, const std::string& name, const Scope& scope) {
    if (kind == K::AgentType && scope.rules.types.find(name))
        return {fmt::format(R"({} is a type of object; a type of agent extends one, or its "kind" is agent)",
                            inQuotes(name))};
    if (kind == K::ObjectType && scope.rules.types.find(name))
        return {fmt::format("{} is a type of agent, and this must be a type of object", inQuotes(name))};
    InputError error = unknownNameError(nounFor(kind), name, namesFor(kind, scope));
    if (!tableFor(kind).empty() && error.suggestion.empty())
        error.statement += fmt::format(R"(; a new one must be declared in the rules, under "{}")", tableFor(kind));
    return error;
}

/// The key whose record takes `key`, for one that was written a level too high.
const Param* holderOf(std::string_view key, const Params& params) {
    const auto holder = std::ranges::find_if(params, [&](const Param& param) {
        return param.kind == K::Record && param.shape == Param::Shape::One && findParam(*param.fields, key);
    });
    return holder == params.end() ? nullptr : &*holder;
}

class Checker {
public:
    Checker(const Param& param, const Scope& scope) : param_(param), scope_(scope) {}

    void whole(const Value& value) const {
        if (value.isNull() && param_.isNullable && param_.shape != Param::Shape::Table)
            return;
        if (param_.shape == Param::Shape::Table) {
            table(value);
        } else if (param_.shape == Param::Shape::List && !value.isNull()) {
            if (value.isArray() && param_.kind != K::Position)
                std::ranges::for_each(value.items(), [&](const Value& item) { one(item); });
            else
                std::ranges::for_each(itemsOf(value, param_.kind), [&](const Value& item) { one(item); });
        } else if (param_.kind == K::OrderRecord && param_.shape == Param::Shape::List) {
            expect(false, value, "a list");
        } else {
            one(value);
        }
    }

private:
    void expect(bool holds, const Value& value, std::string_view what) const {
        if (!holds)
            scope_.sources.error(value, fmt::format("\"{}\" must be {}, not {}", param_.name, what, shown(value)));
    }

    Tick ticksOf(const Value& value) const { return ticksIn(value, scope_.rules.settings.perMinute).value_or(0); }
    bool lasts(const Value& value, double longest) const { return ticksOf(value) >= 1 && ticksOf(value) <= longest; }

    bool inRange(const Value& value) const {
        return value.isNumber() && value.number() >= param_.least && value.number() <= param_.most;
    }

    std::string range() const { return fmt::format("from {} to {}", param_.least, param_.most); }

    void name(K kind, const std::string& text, Offset at) const {
        if (kind == K::NewName || kind == K::NewSlot) {
            if (trimmed(text).empty())
                scope_.sources.error(at, fmt::format("a name in \"{}\" is empty", param_.name));
        } else if (!isKnown(kind, text, scope_)) {
            // Looking for the nearest name is slow, so it is skipped for a mistake that will only be counted.
            scope_.sources.error(at, scope_.sources.full() ? InputError() : unknown(kind, text, scope_));
        }
    }

    void table(const Value& value) const {
        expect(value.isObject(), value, "an object of names");
        std::set<std::string> seen;
        for (const Member& each : value.members()) {
            name(param_.key, each.key, each.begin);
            if (!seen.insert(foldedName(each.key)).second)
                scope_.sources.error(each.begin, fmt::format("the name {} is given twice", inQuotes(each.key)));
            if (!each.value.isNull() || !param_.isNullable)
                one(each.value, each.key);
        }
    }

    void record(const Value& value, std::string_view key) const {
        checkRecord(value, *param_.fields, scope_, key.empty() ? '"' + param_.name + '"' : inQuotes(key));
    }

    void one(const Value& value, std::string_view key = {}) const {
        const Value::Array& items = value.items();
        switch (param_.kind) {
        case K::Flag:
            return expect(value.isBool(), value, "true or false");
        case K::Integer:
            if (param_.isTicks && !lasts(value, param_.most))
                expect(false, value, lengthOfTime(param_.most));
            else if (!param_.isTicks && (!isWhole(value) || !inRange(value)))
                expect(false, value, "a whole number " + range());
            return;
        case K::Number:
            if (!inRange(value))
                expect(false, value, "a number " + range());
            return;
        case K::Text:
        case K::Guard:
            return expect(value.isString(), value, "text in double quotes");
        case K::Expression:
            return expect(value.isString() || value.isNumber(), value, "a formula in double quotes");
        case K::Choice:
            return expect(std::ranges::count(param_.choices, foldedName(value.text())) > 0, value,
                          listed(param_.choices, "or"));
        case K::Duration: {
            constexpr double longest = 1e8;
            if (!lasts(value, longest) && (items.size() != 2 || !lasts(items[0], longest) ||
                                           !lasts(items[1], longest) || ticksOf(items[0]) > ticksOf(items[1])))
                expect(false, value, lengthOfTime(longest) + ", or two of them with the shorter first");
            return;
        }
        case K::TimeOfDay:
            return expect(parseTimeOfDay(value.text()).has_value(), value, "a time from \"00:00\" to \"24:00\"");
        case K::When:
            return expect(value.text().find(':') != std::string::npos && Clock{0}.parse(value.text()), value,
                          R"(a time such as "14:30", or a day and a time such as "2 14:30")");
        case K::Position:
            return expect(value.pos().has_value(), value, "a tile [x, y] on the map");
        case K::Pair:
            return expect(items.size() == 2 && inRange(items[0]) && inRange(items[1]), value, "two numbers " + range());
        case K::Record:
            return record(value, key);
        case K::Records:
            expect(value.isArray(), value, "a list");
            for (const Value& item : items)
                checkRecord(item, *param_.fields, scope_, "an item of \"" + param_.name + '"');
            return;
        case K::NodeRecord:
        case K::OrderRecord:
        case K::Anything:
            return;
        default:
            return named(value);
        }
    }

    void named(const Value& value) const {
        if (param_.kind == K::Edge && value.isObject())
            return record(value, {});
        if (param_.kind == K::SlotValue && value.isNumber())
            return expect(isWhole(value) && inRange(value), value, "a whole number " + range());
        expect(value.isString(), value, "a name in double quotes");
        if (value.isString())
            name(param_.kind, value.text(), value.begin);
    }

    const Param& param_;
    const Scope& scope_;
};

template <class Table>
std::vector<std::string> namesAndTags(const Table& table, std::initializer_list<const char*> special) {
    std::vector<std::string> names = table.names();
    for (const auto& definition : table)
        for (const std::string& tag : definition.tags)
            if (std::ranges::find(names, tag) == names.end())
                names.push_back(tag);
    names.insert(names.end(), special.begin(), special.end());
    return names;
}

} // namespace

std::vector<std::string> namesFor(ParamKind kind, const Scope& scope) {
    const Rules& rules = scope.rules;
    std::vector<std::string> names;
    switch (kind) {
    case K::Priority:
        return priorityNames();
    case K::Glyph:
        for (const char glyph : terrainGlyphs)
            names.emplace_back(1, glyph);
        for (const TypeDef& type : rules.types)
            if (type.glyph != 0)
                names.emplace_back(1, type.glyph);
        return names;
    case K::Type:
    case K::ObjectType:
    case K::AgentType:
        for (const TypeDef& type : rules.types)
            if (kind == K::Type || type.isAgent == (kind == K::AgentType))
                names.push_back(type.name);
        return names;
    case K::Types:
        return namesAndTags(rules.types, {"$job", "$enemies"});
    case K::Good:
        return rules.goods.names();
    case K::Goods:
        return namesAndTags(rules.goods, {"$anything", "$job", "$missing"});
    case K::Need:
    case K::Gauge:
        names = rules.needs.names();
        if (kind == K::Gauge)
            names.emplace_back("health");
        return names;
    case K::Activity:
        return rules.activities.names();
    case K::Doing:
        for (const ActionKind& action : rules.registry->actions)
            names.push_back(action.name);
        std::ranges::copy(rules.states.names(), std::back_inserter(names));
        return names;
    case K::State:
        return rules.states.names();
    case K::Category:
        return rules.categories.names();
    case K::Schedule:
        return rules.schedules.names();
    case K::Skill:
        return rules.skills.names();
    case K::Work:
        return rules.works.names();
    case K::Zone:
        return rules.zones.names();
    case K::Agent:
    case K::Object:
    case K::Entity:
        return scope.ids ? scope.ids->all(kind) : names;
    case K::Node:
    case K::Edge:
        if (scope.state)
            for (const NodeId node : rules.states[scope.state].nodes)
                names.push_back(rules[node].name);
        return names;
    case K::Slot:
    case K::NewSlot:
    case K::SlotValue:
        if (scope.state)
            names = rules.states[scope.state].variables;
        if (kind != K::NewSlot)
            names.insert(names.end(), {"job", "self"});
        if (kind == K::Slot && scope.hasIt)
            names.emplace_back("it");
        return names;
    default:
        return names;
    }
}

bool checkValue(const Value& value, const Param& param, const Scope& scope) {
    const std::size_t before = scope.sources.errorCount();
    Checker(param, scope).whole(value);
    return scope.sources.errorCount() == before;
}

bool checkRecord(const Value& record, const Params& params, const Scope& scope, std::string_view what,
                 const Params& moreParams) {
    Sources& sources = scope.sources;
    if (!record.isObject()) {
        sources.error(record, fmt::format("{} must be an object in curly brackets, not {}", what, shown(record)));
        return false;
    }
    const std::size_t before = sources.errorCount();
    std::vector<std::string> mistyped;
    for (const Member& each : record.members()) {
        const Param* own = findParam(params, each.key);
        if (const Param* param = own ? own : findParam(moreParams, each.key)) {
            checkValue(each.value, *param, scope);
        } else if (const Param* holder = holderOf(each.key, params)) {
            sources.error(each.begin, fmt::format(R"(unknown key {} here; it belongs inside "{}")", inQuotes(each.key),
                                                  holder->name));
            mistyped.push_back(holder->name);
        } else if (each.key != "note" && each.key != "meta") {
            std::vector<std::string> known{"note", "meta"};
            for (const Params* all : {&moreParams, &params})
                std::ranges::transform(*all, std::inserter(known, known.begin()), &Param::name);
            const InputError error = unknownNameError("key", each.key, known);
            sources.error(each.begin, error);
            mistyped.push_back(error.suggestion);
        }
    }
    for (const Params* all : {&params, &moreParams})
        for (const Param& param : *all)
            if (param.isRequired && !record.has(param.name) && std::ranges::count(mistyped, param.name) == 0)
                sources.error(record, fmt::format("{} needs the key \"{}\"", what, param.name));
    return sources.errorCount() == before;
}

} // namespace reeve
