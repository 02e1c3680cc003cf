#include "app/reference/schema.h"

#include "app/reference/record_catalog.h"
#include "core/base/limits.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using K = ParamKind;

constexpr std::string_view timePattern = R"((0*([01]?\d|2[0-3]):[0-5]\d|0*24:00)(:00)?\s*$)";

Value ofType(std::string_view type) {
    return Value::object({{"type", type}});
}

Value reference(const std::string& name) {
    return Value::object({{"$ref", "#/definitions/" + name}});
}

Value either(Value one, Value other) {
    return Value::object({{"anyOf", Value::array({std::move(one), std::move(other)})}});
}

Value listOf(Value item) {
    return ofType("array").set("items", std::move(item));
}

Value twoOf(Value item) {
    return listOf(std::move(item)).set("minItems", 2).set("maxItems", 2);
}

Value ranged(std::string_view type, double least, double most) {
    return ofType(type).set("minimum", least).set("maximum", most);
}

Value matching(std::string pattern) {
    return ofType("string").set("pattern", std::move(pattern));
}

/// These names in any spelling that folds to them: `Want Normal` is `want_normal`.
Value anySpellingOf(const std::vector<std::string>& names) {
    std::string pattern;
    for (const std::string& name : names) {
        pattern += pattern.empty() ? "" : "|";
        for (const char letter : name) {
            if (letter >= 'a' && letter <= 'z')
                pattern += {'[', letter, static_cast<char>(letter - 'a' + 'A'), ']'};
            else if (letter == '_')
                pattern += "[-_ ]";
            else if (std::string_view(R"(^$\.*+?()[]{}|)").find(letter) != std::string_view::npos)
                pattern += {'\\', letter};
            else
                pattern += letter;
        }
    }
    return matching(R"(^\s*()" + pattern + R"()\s*$)");
}

/// Text editors offer the `examples` as completions.
Value choiceOf(const std::vector<std::string>& names) {
    return anySpellingOf(names).set("examples", Value::Array(names.begin(), names.end()));
}

template <class Kinds>
std::vector<std::string> namesOf(const Kinds& kinds) {
    std::vector<std::string> names;
    names.reserve(kinds.size());
    for (const auto& kind : kinds)
        names.push_back(kind.name);
    return names;
}

Value lengthOfTime(double mostTicks) {
    return either(ranged("integer", 1, mostTicks), reference("length_of_time"));
}

class SchemaWriter {
public:
    explicit SchemaWriter(const Registry& registry) : registry_(registry), catalog_(registry) {}

    Value write() const {
        Value definitions = Value::object({
            {"name", matching(R"(\S)")},
            {"priority", choiceOf(priorityNames())},
            {"position", twoOf(ranged("integer", 0, limits::mapSide - 1))},
            {"length_of_time",
             matching(R"(^(\s*(\d+\.?\d*|\.\d+)\s*([Tt]icks?|[Mm]in(utes?)?|[Hh](ours?)?|[Dd](ays?)?))+\s*$)")},
            {"duration", either(lengthOfTime(1e8), twoOf(lengthOfTime(1e8)))},
            {"time", matching(fmt::format(R"(^\s*{})", timePattern))},
            {"when", matching(fmt::format(R"(^\s*(\d+ \s*)?{})", timePattern))},
        });
        for (const CatalogedRecord& each : catalog_.records())
            if (each.holder)
                definitions.set(each.path, definitionOf(each));

        Value schema = Value::object({{"$schema", "http://json-schema.org/draft-07/schema#"},
                                      {"title", "Reeve scenario"},
                                      {"$comment", "Printed by `reeve schema`."}});
        const Value root = definitionOf(catalog_.records().front());
        for (const Member& each : root.members())
            schema.set(each.key, each.value);
        return schema.set("definitions", definitions);
    }

private:
    Value definitionOf(const CatalogedRecord& record) const {
        Value schema = keysOf(*record.params, !record.isMerged);
        Value properties = schema["properties"];
        for (const char* free : {"note", "meta"})
            properties.set(free, true);
        const K kind = record.holder ? record.holder->kind : K::Record;
        if (kind == K::OrderRecord) {
            properties.set("do", choiceOf(namesOf(registry_.orders)));
            schema.set("allOf", casesOf(registry_.orders, *record.params));
        } else if (kind == K::NodeRecord) {
            const std::vector<std::string> actions = namesOf(registry_.actions);
            properties.set("do", Value(properties["do"]).set("examples", Value::Array(actions.begin(), actions.end())));
            Value cases = casesOf(registry_.actions, *record.params);
            cases.push(
                Value::object({{"if", doing(actions)}, {"else", withKeys(format::nestedState(), *record.params)}}));
            schema.set("allOf", cases);
        } else {
            schema.set("additionalProperties", false);
        }
        return schema.set("properties", properties);
    }

    static Value doing(const std::vector<std::string>& names) {
        return Value::object(
            {{"required", Value::array({"do"})}, {"properties", Value::object({{"do", anySpellingOf(names)}})}});
    }

    template <class Kinds>
    Value casesOf(const Kinds& kinds, const Params& common) const {
        Value cases = Value::array();
        for (const auto& kind : kinds)
            cases.push(Value::object(
                {{"description", kind.help}, {"if", doing({kind.name})}, {"then", withKeys(kind.params, common)}}));
        return cases;
    }

    /// Checks the keys of one action or order, and lets the common ones pass.
    Value withKeys(const Params& own, const Params& common) const {
        Value known = Value::array({"note", "meta"});
        for (const Params* params : {&common, &own})
            for (const Param& param : *params)
                known.push(param.name);
        return keysOf(own, true).set("propertyNames", Value::object({{"enum", known}}));
    }

    Value keysOf(const Params& params, bool whole) const {
        Value properties = Value::object();
        Value required = Value::array();
        for (const Param& param : params) {
            Value property = shaped(param);
            // Draft 7 ignores whatever stands beside a reference.
            if (property.has("$ref"))
                property = Value::object({{"allOf", Value::array({property})}});
            property.set("description", param.help);
            if (!param.fallback.isNull())
                property.set("default", param.fallback);
            properties.set(param.name, property);
            if (param.isRequired && whole)
                required.push(param.name);
        }
        Value schema = ofType("object");
        if (!required.items().empty())
            schema.set("required", required);
        return schema.set("properties", properties);
    }

    Value shaped(const Param& param) const {
        Value value = one(param);
        if (param.shape == Param::Shape::List)
            value = either(listOf(value), value);
        if (param.isNullable)
            value = either(value, ofType("null"));
        if (param.shape == Param::Shape::Table)
            return ofType("object").set("propertyNames", reference("name")).set("additionalProperties", value);
        return value;
    }

    Value one(const Param& param) const {
        switch (param.kind) {
        case K::Flag:
            return ofType("boolean");
        case K::Integer:
            return param.isTicks ? lengthOfTime(param.most) : ranged("integer", param.least, param.most);
        case K::Number:
            return ranged("number", param.least, param.most);
        case K::Text:
        case K::Guard:
            return ofType("string");
        case K::Expression:
            return either(ofType("string"), ofType("number"));
        case K::Choice:
            return choiceOf(param.choices);
        case K::Duration:
            return reference("duration");
        case K::TimeOfDay:
            return reference("time");
        case K::When:
            return reference("when");
        case K::Position:
            return reference("position");
        case K::Pair:
            return twoOf(ranged("number", param.least, param.most));
        case K::Glyph:
            return matching("^[!-~]$");
        case K::Priority:
            return reference("priority");
        case K::SlotValue:
            return either(ranged("integer", param.least, param.most), reference("name"));
        case K::Edge:
            return either(reference("name"), reference(catalog_.pathOf(param)));
        case K::Record:
        case K::NodeRecord:
        case K::OrderRecord:
            return reference(catalog_.pathOf(param));
        case K::Records:
            return listOf(reference(catalog_.pathOf(param)));
        case K::Anything:
            return Value::object();
        default:
            return reference("name");
        }
    }

    const Registry& registry_;
    RecordCatalog catalog_;
};

} // namespace

Value scenarioSchema(const Registry& registry) {
    return SchemaWriter(registry).write();
}

} // namespace reeve
