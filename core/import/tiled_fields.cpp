#include "core/base/json.h"
#include "core/base/text.h"
#include "core/import/tiled_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace reeve::tiled {
namespace {

/// Far past any map, and small enough that sums of such numbers still fit an integer.
constexpr double largestNumber = 1e10;

std::string shown(const Value& value) {
    if (value.isArray() || value.isObject())
        return value.isArray() ? "a list" : "an object";
    return value.isString() ? inQuotes(value.text()) : toJson(value);
}

std::optional<double> numberIn(const Value& value) {
    if (!value.isNumber())
        return parseNumber(value.text());
    return std::abs(value.number()) <= largestNumber ? std::optional(value.number()) : std::nullopt;
}

void flatten(const std::string& name, const Value& value, Properties& out) {
    if (!value.isObject() && !value.isArray())
        out.emplace_back(name, value.isString() ? value.text() : toJson(value));
    for (const Value& item : value.items())
        flatten(name, item.has("value") ? item["value"] : item, out);
    for (const Member& member : value.members())
        flatten(name.empty() ? member.key : name + '.' + member.key, member.value, out);
}

} // namespace

std::optional<double> parseNumber(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+'))
        text.remove_prefix(1);
    const std::optional<double> number = toNumber<double>(text);
    return number && std::abs(*number) <= largestNumber ? number : std::nullopt;
}

double Fields::number(const Value& owner, std::string_view key, double fallback) const {
    const Value& value = owner[key];
    const std::optional<double> number = numberIn(value);
    if (!number && !value.isNull())
        sources_.error(value, fmt::format("\"{}\" must be a number, not {}", key, shown(value)));
    return number.value_or(fallback);
}

std::int64_t Fields::whole(const Value& owner, std::string_view key, std::int64_t least, std::int64_t most,
                           std::optional<std::int64_t> fallback) const {
    const Value& value = owner[key];
    if (value.isNull()) {
        if (!fallback)
            sources_.error(owner, fmt::format("\"{}\" is missing", key));
        return fallback.value_or(least);
    }
    const double number = numberIn(value).value_or(0.5);
    const auto rounded = static_cast<std::int64_t>(number);
    if (number == std::floor(number) && rounded >= least && rounded <= most)
        return rounded;
    sources_.error(value, fmt::format("\"{}\" must be a whole number from {} to the limit of {}, not {}", key, least,
                                      most, shown(value)));
    return fallback.value_or(least);
}

bool Fields::flag(const Value& owner, std::string_view key) const {
    const Value& value = owner[key];
    if (value.isNull() || value.isBool())
        return value.flag();
    const std::string word = foldedName(value.isString() ? value.text() : toJson(value));
    if (word != "1" && word != "true" && word != "0" && word != "false")
        sources_.error(value, fmt::format("\"{}\" must be true or false, not {}", key, shown(value)));
    return word == "1" || word == "true";
}

std::string Fields::text(const Value& owner, std::string_view key) const {
    const Value& value = owner[key];
    if (!value.isNull() && !value.isString())
        sources_.error(value, fmt::format("\"{}\" must be text, not {}", key, shown(value)));
    return std::string(trimmed(value.text()));
}

const Value::Array& Fields::list(const Value& owner, std::string_view key) const {
    static const Value::Array none;
    const Value& value = owner[key];
    if (value.isNull() || (value.isArray() && std::ranges::all_of(value.items(), &Value::isObject)))
        return value.items();
    sources_.error(value, fmt::format("\"{}\" must be a list of objects", key));
    return none;
}

std::string Fields::className(const Value& owner) const {
    const std::string name = text(owner, "class");
    return name.empty() ? text(owner, "type") : name;
}

Properties Fields::properties(const Value& owner) const {
    Properties found;
    if (owner["properties"].isObject()) {
        flatten({}, owner["properties"], found);
        return found;
    }
    for (const Value& property : list(owner, "properties"))
        flatten(text(property, "name"), property["value"], found);
    return found;
}

} // namespace reeve::tiled
