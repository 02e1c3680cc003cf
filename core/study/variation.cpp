#include "core/study/variation.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/time.h"
#include "core/edit/json_edit.h"
#include "core/scenario/format.h"
#include "core/scenario/rules.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <set>

namespace reeve {
namespace {

template <class T>
using Parsed = tl::expected<T, std::string>;

template <class Number>
std::optional<Number> numberIn(std::string_view text) {
    text = trimmed(text);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(number) ? std::optional(number)
                                                                                             : std::nullopt;
}

/// At the commas that are outside brackets and quotes.
std::vector<std::string_view> splitItems(std::string_view text) {
    std::vector<std::string_view> items;
    std::size_t start = 0;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"')
            quoted = !quoted;
        else if (quoted)
            at += letter == '\\' ? 1 : 0;
        else if (letter == '[' || letter == '{' || letter == '(')
            ++depth;
        else if (letter == ']' || letter == '}' || letter == ')')
            --depth;
        if (letter == ',' && depth == 0 && !quoted) {
            items.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    items.push_back(trimmed(text.substr(start)));
    return items;
}

Parsed<void> addRange(std::string_view item, std::vector<Value>& values) {
    const std::size_t dots = item.find("..");
    const std::size_t slash = std::min(item.find('/', dots), item.size());
    const bool ofTimes = item.substr(0, dots).find(':') != std::string_view::npos;
    const bool ofLengths = parseDuration(item.substr(0, dots)).has_value();
    const auto read = [&](std::string_view text) -> std::optional<double> {
        return ofTimes     ? std::optional<double>(parseTimeOfDay(trimmed(text)))
               : ofLengths ? std::optional<double>(parseDuration(text))
                           : numberIn<double>(text);
    };
    const std::optional<double> first = read(item.substr(0, dots));
    std::optional<double> last = read(item.substr(dots + 2, slash - dots - 2));
    const std::optional<double> step = slash < item.size() ? read(item.substr(slash + 1))
                                       : ofTimes           ? ticksPerHour
                                       : ofLengths         ? first
                                                           : 1;
    if (!first || !last || !step || *step <= 0)
        return tl::unexpected(fmt::format(
            "{} is not a range; write FIRST..LAST or FIRST..LAST/STEP, such as 4..16/2 or 06:00..09:00/0:30",
            inQuotes(item)));
    if (ofTimes && *last < *first)
        *last += ticksPerDay;
    const double steps = std::floor(std::abs(*last - *first) / *step + 1e-9);
    if (steps + static_cast<double>(values.size()) >= mostSweepRuns)
        return tl::unexpected(
            fmt::format("{} has more values than the limit of {} runs", inQuotes(item), mostSweepRuns));
    for (int index = 0; index <= steps; ++index) {
        const double value = *first + std::copysign(*step * index, *last - *first);
        if (ofTimes)
            values.emplace_back(formatTimeOfDay(static_cast<Tick>(value) % ticksPerDay));
        else if (ofLengths)
            values.emplace_back(spellDuration(static_cast<Tick>(value)));
        else // 0.1 + 0.2 should read 0.3.
            values.emplace_back(
                numberIn<double>(fmt::format("{:.15g}", std::abs(value) < *step * 1e-9 ? 0 : value)).value_or(value));
    }
    return {};
}

/// Without the offsets of the text that it came from.
Value detached(Value value) {
    value.begin = value.end = 0;
    if (value.isArray())
        for (Value& item : value.editItems())
            item = detached(std::move(item));
    if (value.isObject())
        for (Member& member : value.editMembers())
            member = {member.key, detached(std::move(member.value))};
    return value;
}

/// Takes `name`, and the dot after it, off the front of `path`. Names may themselves hold dots.
bool take(std::string_view& path, std::string_view name, bool anyCase) {
    const std::string_view front = path.substr(0, name.size());
    if (name.empty() || (anyCase ? foldedName(front) != foldedName(name) : front != name) ||
        (path.size() > name.size() && path[name.size()] != '.'))
        return false;
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    return true;
}

std::string takeWord(std::string_view& path) {
    std::string word(path.substr(0, path.find('.')));
    path.remove_prefix(std::min(word.size() + 1, path.size()));
    return word;
}

const Member* takeMember(std::string_view& path, const Value& owner) {
    for (const Member& member : owner.members())
        if (take(path, member.key, true))
            return &member;
    return nullptr;
}

std::vector<std::string> idsIn(const Value& list) {
    std::vector<std::string> ids;
    for (const Value& item : list.items())
        if (item.has("id"))
            ids.push_back(item["id"].text());
    return ids;
}

/// Adds whatever `inherited` has and the scenario does not, leaving earlier changes as they are.
void fillIn(Value& scenario, const JsonPath& place, const Value& inherited) {
    const Value* own = findAt(scenario, place);
    if (own == nullptr)
        setAt(scenario, place, detached(inherited));
    else if (own->isObject())
        for (const Member& member : inherited.members())
            fillIn(scenario, place / member.key, member.value);
}

/// Copies the schedule or the rule that the path leads into, so that a list inside it can be changed in part.
void inherit(Value& scenario, const Rules& rules, std::string_view path) {
    const bool inRules = take(path, "rules", true);
    const Member* table = takeMember(path, rules.written);
    const Member* entry =
        table != nullptr && (inRules || table->key == "schedules") ? takeMember(path, table->value) : nullptr;
    if (entry == nullptr)
        return;
    const JsonPath home = inRules ? JsonPath{"rules", table->key} : JsonPath{table->key};
    std::string_view name = entry->key;
    const Member* own = takeMember(name, valueAt(scenario, home));
    const JsonPath place = home / (own != nullptr ? own->key : entry->key);
    if (!entry->value.isObject()) {
        if (own == nullptr)
            setAt(scenario, place, detached(entry->value));
        return;
    }
    // A state with a start replaces the old one, so states are copied whole.
    const Member* wanted = takeMember(path, entry->value);
    for (const Member& member : entry->value.members())
        if (table->key == "states" || &member == wanted)
            fillIn(scenario, place / member.key, member.value);
}

Parsed<void> multiply(Value& scenario, int index, const Value& count) {
    if (count.number(-1) != count.integer() || count.integer() < 0 || count.integer() > limits::agents)
        return tl::unexpected(fmt::format("a count is a whole number from 0 to {}", limits::agents));
    const std::string id = scenario["agents"].items()[index]["id"].text();
    std::set<std::string> taken;
    for (const char* list : {"agents", "objects"})
        for (std::string& each : idsIn(scenario[list]))
            taken.insert(std::move(each));
    std::vector<std::string> ids(std::min(count.integer(), 1), id);
    for (int number = 2; std::ssize(ids) < count.integer(); ++number)
        if (std::string name = fmt::format("{}_{}", id, number); !taken.contains(name))
            ids.push_back(std::move(name));
    for (const auto& [list, key] : {std::pair{"agents", "id"}, {"orders", "agent"}}) {
        Value::Array records;
        for (const Value& record : scenario[list].items()) {
            const char* naming = record[key].text() == id ? key : "id";
            if (record[naming].text() != id) {
                records.push_back(record);
                continue;
            }
            for (const std::string& copy : ids)
                records.push_back(copy == id ? record : detached(record).set(naming, copy));
        }
        if (scenario.has(list))
            setAt(scenario, {list}, std::move(records));
    }
    return {};
}

Parsed<void> setWithin(Value& scenario, const JsonPath& at, std::string_view rest, const Value& value) {
    if (rest.empty()) {
        setAt(scenario, at, value);
        return {};
    }
    if (at.size() == 2 && at.front().key == "agents" && rest == "count")
        return multiply(scenario, at.back().index, value);
    if (at.size() >= limits::jsonDepth)
        return tl::unexpected<std::string>("the path is too long");
    const Value here = valueAt(scenario, at);
    if (!here.isArray()) {
        if (!here.isObject() && !here.isNull())
            return tl::unexpected(fmt::format("{} has no part {}", sweepValueText(here), inQuotes(rest)));
        const Member* member = takeMember(rest, here);
        const std::string key = member != nullptr ? member->key : takeWord(rest);
        return setWithin(scenario, at / key, rest, value);
    }
    const int count = static_cast<int>(here.items().size());
    for (int index = 0; index < count; ++index)
        if (take(rest, here.items()[index]["id"].text(), false))
            return setWithin(scenario, at / index, rest, value);
    const std::string word = takeWord(rest);
    if (word == "*" && count > 0) {
        // From the end, as a count adds items after the one that it copies.
        Parsed<void> done;
        for (int index = count - 1; index >= 0 && done; --index)
            done = setWithin(scenario, at / index, rest, value);
        return done;
    }
    if (const std::optional<int> index = numberIn<int>(word); index && *index >= 0 && *index < count)
        return setWithin(scenario, at / *index, rest, value);
    if (const std::vector<std::string> ids = idsIn(here); !ids.empty())
        return tl::unexpected(unknownName("id", word, ids));
    return tl::unexpected(
        fmt::format("there is no item {} in a list of {}, which counts from 0", inQuotes(word), count));
}

} // namespace

Parsed<std::vector<Value>> parseSweepValues(std::string_view text) {
    std::vector<Value> values;
    for (const std::string_view item : splitItems(text)) {
        if (item.empty())
            return tl::unexpected<std::string>("a value is missing");
        const bool isJson = std::string_view("\"[{").find(item.front()) != std::string_view::npos;
        if (!isJson && item.find("..") != std::string_view::npos) {
            if (const Parsed<void> added = addRange(item, values); !added)
                return tl::unexpected(added.error());
        } else if (const Result<Value> json = parseJson(std::string(item))) {
            values.push_back(detached(*json));
        } else if (isJson) {
            return tl::unexpected(fmt::format("in {}: {}", inQuotes(item), json.error().front().message));
        } else {
            const std::optional<double> number = numberIn<double>(item);
            values.push_back(number ? Value(*number) : Value(item));
        }
    }
    return values;
}

Parsed<SweepAxis> parseSweepAxis(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || trimmed(text.substr(0, equals)).empty())
        return tl::unexpected<std::string>("expected PATH=VALUES, such as camp.radius=4..16");
    return parseSweepValues(text.substr(equals + 1)).map([&](std::vector<Value> values) {
        return SweepAxis{std::string(trimmed(text.substr(0, equals))), std::move(values)};
    });
}

std::string sweepValueText(const Value& value) {
    return value.isString() ? value.text() : toJson(value);
}

bool setsCount(std::string_view path) {
    return path.ends_with(".count") && !path.starts_with("rules.");
}

Parsed<void> vary(Value& scenario, const Rules& rules, std::string_view path, const Value& value) {
    std::vector<std::string> known;
    for (const Param& param : format::scenario()) {
        if (std::string_view rest = path; take(rest, param.name, true)) {
            inherit(scenario, rules, path);
            return setWithin(scenario, {param.name}, rest, value);
        }
        known.push_back(param.name);
    }
    for (const char* list : {"objects", "agents"}) {
        for (const std::string& id : idsIn(scenario[list])) {
            if (std::string_view rest = path; take(rest, id, false))
                return setWithin(scenario, {list}, path, value);
            known.push_back(id);
        }
    }
    return tl::unexpected(unknownName("id or key", takeWord(path), known));
}

} // namespace reeve
