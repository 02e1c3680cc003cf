#include "core/recording/line.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/writer.h>

#include <charconv>
#include <cmath>

namespace reeve::recording {
namespace {

using Json = rapidjson::Value;

std::string_view textOf(const Json& value) {
    return value.IsString() ? std::string_view(value.GetString(), value.GetStringLength()) : std::string_view();
}

/// Reads the values of one line, and keeps the first mistake.
class Values {
public:
    Values(Names& names, const Units& units, Line& line) : line(line), names_(names), units_(units) {}

    Line& line;
    std::string_view key;
    std::string mistake;

    void expected(std::string_view what) {
        if (mistake.empty())
            mistake = fmt::format("\"{}\" must be {}", key, what);
    }

    /// Games often number their entities and states, so a whole number is a name too.
    Name name(const Json& value) {
        if (value.IsString())
            return names_.add(textOf(value));
        if (value.IsUint64())
            return names_.add(std::to_string(value.GetUint64()));
        if (value.IsInt64())
            return names_.add(std::to_string(value.GetInt64()));
        if (value.IsNumber() && std::abs(value.GetDouble()) < 1e15 &&
            std::trunc(value.GetDouble()) == value.GetDouble())
            return names_.add(std::to_string(static_cast<std::int64_t>(value.GetDouble())));
        expected("text or a whole number");
        return {};
    }

    double number(const Json& value) {
        double number = value.IsNumber() ? value.GetDouble() : NAN;
        if (const std::string_view text = trimmed(textOf(value)); !text.empty())
            if (std::from_chars(text.data(), text.data() + text.size(), number).ptr != text.data() + text.size())
                number = NAN;
        if (std::abs(number) <= 1e30)
            return number;
        expected("a number");
        return 0;
    }

    int whole(const Json& value, int most = limits::ticks) {
        const double read = number(value);
        if (read >= 0 && read <= most && std::trunc(read) == read)
            return static_cast<int>(read);
        expected(fmt::format("a whole number from 0 to {}", most));
        return 0;
    }

    bool flag(const Json& value) {
        if (!value.IsBool())
            expected("true or false");
        return value.IsTrue();
    }

    std::string text(const Json& value) {
        if (!value.IsString())
            expected("text");
        return std::string(textOf(value));
    }

    /// A tick, or in a line that has a `time`, seconds.
    Tick moment(const Json& value) {
        if (!line.inSeconds)
            return whole(value);
        const double tick = std::round(number(value) * units_.tickRate);
        if (tick >= 0 && tick <= limits::ticks)
            return static_cast<Tick>(tick);
        expected(fmt::format("a number of seconds from 0 to {:.0f}", limits::ticks / units_.tickRate));
        return 0;
    }
    Pos tile(const Json& value) {
        const Pos at = pair(value, units_.originX, units_.originY, 0);
        // What lies beyond the top edge is drawn on it.
        return units_.flipWithin > 0 ? Pos(at.x, std::max(0, units_.flipWithin - 1 - at.y)) : at;
    }
    Pos extent(const Json& value) {
        const Pos size = pair(value, 0, 0, 1 - 1e-9);
        return {std::max<int>(1, size.x), std::max<int>(1, size.y)};
    }

    template <class Read>
    void each(const Json& value, const Read& read) {
        if (!value.IsArray())
            return expected("a list");
        for (const Json& item : value.GetArray())
            read(item);
    }

    template <class Read>
    void members(const Json& value, const Read& read) {
        if (!value.IsObject())
            return expected("made of JSON objects");
        for (const auto& member : value.GetObject())
            if (!member.value.IsNull())
                read(member.name, member.value);
    }

    void counts(const Json& value) {
        line.counts.emplace();
        members(value, [&](const Json& good, const Json& count) {
            line.counts->push_back({name(good), number(count)});
        });
    }

    void outcome(const Json& value) {
        const std::string word = foldedName(textOf(value));
        line.result = word == "success"                     ? Ending::Success
                      : word == "fail" || word == "failure" ? Ending::Fail
                      : word == "yield"                     ? Ending::Yield
                      : word == "interrupt"                 ? Ending::Interrupt
                                                            : Ending::Unknown;
        if (line.result == Ending::Unknown)
            expected("success, fail, yield or interrupt");
    }

    void glyph(const Json& value) {
        if (textOf(value).size() != 1 || !terrainOfGlyph(textOf(value)[0]))
            return expected("one of . , + # ~");
        line.tile = textOf(value)[0];
    }

    void entry(const Json& value) {
        static constexpr std::pair<std::string_view, Name Queued::*> named[] = {
            {"state", &Queued::state},       {"target", &Queued::target},   {"priority", &Queued::priority},
            {"category", &Queued::category}, {"verdict", &Queued::verdict}, {"by", &Queued::by}};
        Queued& entry = line.entries.emplace_back();
        if (value.IsString())
            entry.state = name(value);
        else
            members(value, [&](const Json& written, const Json& item) {
                const std::string_view part = textOf(written);
                const auto* known = std::ranges::find(named, part, [](const auto& each) { return each.first; });
                if (known != std::end(named))
                    entry.*known->second = name(item);
                else if (part == "since" || part == "until")
                    (part == "since" ? entry.since : entry.until) = moment(item);
                else if (part == "failed")
                    entry.failed = flag(item);
                else
                    keep(part, item);
            });
        if (!entry.state)
            expected("a list of entries that each have a \"state\"");
    }

    void candidate(const Json& value) {
        Refused& candidate = line.candidates.emplace_back();
        members(value, [&](const Json& part, const Json& item) {
            if (textOf(part) == "id" || textOf(part) == "refused")
                (textOf(part) == "id" ? candidate.id : candidate.reason) = name(item);
            else
                keep(textOf(part), item);
        });
        if (!candidate.id)
            expected("a list of candidates that each have an \"id\"");
    }

    void keep(std::string_view unknown, const Json& value) {
        using namespace rapidjson;
        StringBuffer json;
        Writer<StringBuffer, UTF8<>, UTF8<>, CrtAllocator, kWriteNanAndInfFlag> writer(json);
        value.Accept(writer);
        line.unknownKeys.push_back(names_.add(unknown));
        line.extras += fmt::format("{}{}: {}", line.extras.empty() ? "" : ", ", unknown, json.GetString());
    }

private:
    Pos pair(const Json& value, double originX, double originY, double rounding) {
        if (!value.IsArray() || value.Size() != 2) {
            expected("two numbers, [x, y]");
            return {};
        }
        const double x = std::floor((number(value[0]) - originX) / units_.tileSize + rounding);
        const double y = std::floor((number(value[1]) - originY) / units_.tileSize + rounding);
        if (x >= 0 && y >= 0 && x < limits::mapSide && y < limits::mapSide)
            return {static_cast<int>(x), static_cast<int>(y)};
        expected(fmt::format("on a tile from 0 to {}; the header's map can give an \"origin\" and a \"tile_size\"",
                             limits::mapSide - 1));
        return {};
    }

    Names& names_;
    const Units& units_;
};

template <auto Member>
void readName(Values& values, const Json& value) {
    values.line.*Member = values.name(value);
}
template <auto Member>
void readWhole(Values& values, const Json& value) {
    values.line.*Member = values.whole(value);
}
template <auto Member>
void readNumber(Values& values, const Json& value) {
    values.line.*Member = values.number(value);
}
template <auto Member>
void readTile(Values& values, const Json& value) {
    values.line.*Member = values.tile(value);
}
template <auto Member>
void readMoment(Values& values, const Json& value) {
    values.line.*Member = values.moment(value);
}

/// An order's index, or its name.
void readOrderKey(Values& values, const Json& value) {
    if (value.IsString() && textOf(value).find_first_not_of("0123456789 .") != std::string_view::npos)
        values.line.command = values.name(value);
    else
        values.line.order = values.whole(value);
}

void readCounts(Values& values, const Json& value) {
    values.counts(value);
}

struct Key {
    std::string_view name;
    void (*read)(Values&, const Json&) = nullptr;
};

constexpr Key keys[] = {
    {"agent", readName<&Line::agent>},
    {"object", readName<&Line::object>},
    {"state", readName<&Line::state>},
    {"path", readName<&Line::path>},
    {"target", readName<&Line::target>},
    {"reason", readName<&Line::reason>},
    {"priority", readName<&Line::priority>},
    {"category", readName<&Line::category>},
    {"type", readName<&Line::type>},
    {"need", readName<&Line::need>},
    {"good", readName<&Line::good>},
    {"team", readName<&Line::team>},
    {"player", readName<&Line::team>},
    {"was", readName<&Line::was>},
    {"by", readName<&Line::by>},
    {"command", readName<&Line::command>},
    {"group", readName<&Line::group>},
    {"lost", [](Values& in, const Json& value) { in.line.lost = in.flag(value); }},
    {"schedule", readName<&Line::schedule>},
    {"current", readName<&Line::current>},
    {"at", readTile<&Line::at>},
    {"to", readTile<&Line::to>},
    {"since", readMoment<&Line::since>},
    {"until", readMoment<&Line::until>},
    {"edge", readWhole<&Line::edge>},
    {"order", readOrderKey},
    {"radius", readWhole<&Line::radius>},
    {"capacity", readWhole<&Line::capacity>},
    {"level", readNumber<&Line::amount>},
    {"count", readNumber<&Line::amount>},
    {"rate", readNumber<&Line::rate>},
    {"max", readNumber<&Line::most>},
    {"goods", readCounts},
    {"stock", readCounts},
    {"refused", readCounts},
    {"size", [](Values& in, const Json& value) { in.line.size = in.extent(value); }},
    {"text", [](Values& in, const Json& value) { in.line.text = in.text(value); }},
    {"danger", [](Values& in, const Json& value) { in.line.danger = in.flag(value); }},
    {"result", [](Values& in, const Json& value) { in.outcome(value); }},
    {"tile", [](Values& in, const Json& value) { in.glyph(value); }},
    {"entries", [](Values& in, const Json& list) { in.each(list, [&](const Json& item) { in.entry(item); }); }},
    {"candidates", [](Values& in, const Json& list) { in.each(list, [&](const Json& item) { in.candidate(item); }); }},
    {"route", [](Values& in, const Json& list) {
         in.each(list, [&](const Json& item) { in.line.route.push_back(in.tile(item)); });
     }}};

/// These are for `readHeader`.
constexpr std::string_view headerKeys[] = {"version",    "name",      "tick_rate",  "clock",      "status",
                                           "map",        "graphs",    "types",      "goods",      "needs",
                                           "reasons",    "schedules", "priorities", "categories", "idle_states",
                                           "thresholds", "progress",  "teams",      "link"};

struct Shape {
    std::string_view event;
    /// The keys come in three groups, which end at these places: required, optional, and tolerant. A tolerant key with
    /// a value of the wrong type counts as unknown, since a game may have used it for something of its own.
    std::size_t required = 0;
    std::size_t strict = 0;
    std::vector<Key> keys;
};

Shape shape(std::string_view event, std::initializer_list<std::string_view> required,
            std::initializer_list<std::string_view> optional = {},
            std::initializer_list<std::string_view> tolerant = {}) {
    Shape made{event, required.size(), required.size() + optional.size() + 1};
    for (const auto& list : {required, optional, {"text"}, tolerant})
        for (const std::string_view name : list)
            made.keys.push_back(*std::ranges::find(keys, name, &Key::name));
    return made;
}

/// In the order of `LineKind`.
const std::vector<Shape>& shapes() {
    static const std::vector<Shape> all{
        shape("header", {}),
        shape("tick", {}),
        shape("start", {"agent", "state"}, {"target", "priority", "category"}),
        shape("enter", {"agent", "path"}, {"target"}),
        shape("leave", {"agent", "result"}, {"path", "edge", "reason"}),
        shape("fail", {"agent"}, {"reason", "target"}, {"group"}),
        shape("end", {"agent"}, {"state", "result", "reason", "target"}, {"group"}),
        shape("busy", {"agent"}, {"since"}),
        shape("idle", {"agent"}, {"reason", "state", "since", "until"}),
        shape("stuck", {"agent"}, {"reason", "since"}),
        shape("accident", {"agent"}, {"need"}),
        shape("death", {"agent"}, {"reason", "since"}, {"by", "group", "lost"}),
        shape("agent", {"agent"}, {"type", "at", "schedule"}, {"team", "player", "was"}),
        shape("move", {"agent", "at"}, {"to", "until", "route"}),
        shape("carry", {"agent", "goods"}),
        shape("need", {"agent", "need", "level"}, {"rate", "max"}),
        shape("queue", {"agent", "entries"}, {"current"}),
        shape("search", {"agent"}, {"type", "target", "refused", "candidates"}),
        shape("object", {"object"}, {"type", "at", "size", "stock", "radius", "capacity"}, {"team", "player"}),
        shape("stock", {"object", "good", "count"}, {"agent"}),
        shape("remove", {}, {"agent", "object"}),
        shape("tile", {"at"}, {"to", "tile", "danger"}),
        shape("order", {}, {"order", "agent", "object"}, {"command", "by", "target"}),
        shape("rejected", {}, {"order", "agent", "object"}, {"command", "by", "target"}),
        shape("note", {}, {"agent", "object"}),
        shape("output", {"good", "count"}, {"agent", "object"}),
        shape("progress", {}, {"agent", "object"}),
        shape("claim", {}, {"agent", "object"}),
        shape("release", {}, {"agent", "object"}),
        shape("", {}, {"agent", "object"})};
    return all;
}

LineKind kindOf(std::string_view event) {
    auto found = std::ranges::find(shapes(), event, &Shape::event);
    if (found == shapes().end())
        found = std::ranges::find(shapes(), foldedName(event), &Shape::event);
    return found == shapes().end() ? LineKind::Unknown : static_cast<LineKind>(found - shapes().begin());
}

/// The parser and the writer recurse, so a long line is measured first.
bool nestedTooDeep(std::string_view text) {
    constexpr std::size_t harmless = 2 * limits::jsonDepth;
    if (text.size() <= harmless)
        return false;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size() && depth <= limits::jsonDepth; ++at) {
        const char byte = text[at];
        if (quoted && byte == '\\')
            ++at;
        else if (byte == '"')
            quoted = !quoted;
        else if (!quoted)
            depth = std::max(0, depth + (byte == '[' || byte == '{' ? 1 : byte == ']' || byte == '}' ? -1 : 0));
    }
    return depth > limits::jsonDepth;
}

std::string syntaxMistake(std::string_view text) {
    constexpr std::size_t worthExplaining = 1 << 16;
    if (text.size() < worthExplaining)
        if (const Result<Value> value = parseJson(std::string(text)); !value)
            return "this is not JSON: " + value.error().front().message;
    return "this is not JSON";
}

std::string readKeys(const Json& root, Values& values) {
    const auto event = root.FindMember("event");
    if (event == root.MemberEnd() || textOf(event->value).empty())
        return "this line names no \"event\"";
    Line& line = values.line;
    line.kind = kindOf(textOf(event->value));
    const Shape& shape = shapes()[static_cast<std::size_t>(line.kind)];
    line.inSeconds = !root.HasMember("tick") && root.HasMember("time");
    line.event = values.name(event->value);
    line.tick = -1;
    unsigned seen = 0;
    for (const auto& member : root.GetObject()) {
        values.key = textOf(member.name);
        if (member.value.IsNull() || &member == &*event)
            continue;
        if (values.key == (line.inSeconds ? "time" : "tick")) {
            if (line.tick >= 0)
                return fmt::format("the key \"{}\" is given twice", values.key);
            line.tick = values.moment(member.value);
        } else if (const auto key = std::ranges::find(shape.keys, values.key, &Key::name); key != shape.keys.end()) {
            const auto index = static_cast<std::size_t>(key - shape.keys.begin());
            if ((seen >> index & 1) != 0 && index < shape.strict)
                return fmt::format("the key \"{}\" is given twice", key->name);
            if (index < shape.required && member.value.IsString() && textOf(member.value).empty())
                continue;
            seen |= 1U << index;
            const bool wasFine = values.mistake.empty();
            key->read(values, member.value);
            if (index >= shape.strict && wasFine && !std::exchange(values.mistake, {}).empty())
                values.keep(values.key, member.value);
        } else if (line.kind != LineKind::Header || std::ranges::count(headerKeys, values.key) == 0) {
            values.keep(values.key, member.value);
        }
    }
    if (line.tick < 0 && line.kind != LineKind::Header)
        return R"(this line has no "tick" or "time")";
    line.tick = std::max(line.tick, 0);
    for (std::size_t i = 0; i < shape.required; ++i)
        if ((seen >> i & 1) == 0)
            return fmt::format("the event {} needs \"{}\"", inQuotes(textOf(event->value)), shape.keys[i].name);
    if (line.kind == LineKind::Remove && !line.agent && !line.object)
        return R"(the event "remove" needs "agent" or "object")";
    if (line.kind >= LineKind::Progress && (!line.agent || (line.kind == LineKind::Claim && !line.object)))
        line.kind = LineKind::Unknown;
    return values.mistake;
}

} // namespace

const std::vector<std::string>& eventNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all;
        for (const Shape& each : shapes())
            all.emplace_back(each.event);
        all.pop_back();
        return all;
    }();
    return names;
}

Names::Names(const Names& other) {
    for (const std::string& text : other.texts_)
        add(text);
}

Name Names::add(std::string_view text) {
    if (const Name known = find(text); known || text.empty())
        return known;
    const Name name(texts_.size());
    numbers_.emplace(texts_.emplace_back(text), name);
    return name;
}

Name Names::find(std::string_view text) const {
    const auto found = numbers_.find(text);
    return found == numbers_.end() ? Name() : found->second;
}

/// Enough for a usual line to be parsed without allocating.
struct LineParser::Buffers {
    std::string text;
    alignas(std::max_align_t) std::array<char, 1 << 15> values;
    alignas(std::max_align_t) std::array<char, 1 << 13> stack;
};

LineParser::LineParser() : buffers_(std::make_unique<Buffers>()) {}
LineParser::~LineParser() = default;

std::string LineParser::parse(std::string_view text, Names& names, const Units& units, Line& line) {
    using namespace rapidjson;
    using Pool = MemoryPoolAllocator<>;
    line = {};
    if (text.find('\0') != std::string_view::npos)
        return "this line holds zero bytes, as a crash can leave";
    if (nestedTooDeep(text))
        return fmt::format("JSON is nested deeper than the limit of {}", limits::jsonDepth);
    // The parser checks up to three bytes past a bad one.
    buffers_->text.assign(text).append(4, '\0');
    Pool values(buffers_->values.data(), buffers_->values.size());
    Pool stack(buffers_->stack.data(), buffers_->stack.size());
    GenericDocument<UTF8<>, Pool, Pool> document(&values, buffers_->stack.size() / 2, &stack);
    document.ParseInsitu<kParseTrailingCommasFlag | kParseValidateEncodingFlag | kParseNanAndInfFlag>(
        buffers_->text.data());
    if (document.HasParseError())
        return syntaxMistake(text);
    if (!document.IsObject())
        return "a line must be one JSON object, in { }";
    Values read(names, units, line);
    return readKeys(document, read);
}

} // namespace reeve::recording
