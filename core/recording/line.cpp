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
    Values(Names& names, const Grid& grid, Line& line) : line(line), names_(names), grid_(grid) {}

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

    Pos tile(const Json& value) { return pair(value, grid_.originX, grid_.originY, 0); }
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
        line.result = word == "success"                     ? Outcome::Success
                      : word == "fail" || word == "failure" ? Outcome::Fail
                      : word == "yield"                     ? Outcome::Yield
                      : word == "interrupt"                 ? Outcome::Interrupt
                                                            : Outcome::Unknown;
        if (line.result == Outcome::Unknown)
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
                    (part == "since" ? entry.since : entry.until) = whole(item);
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
        line.extras += fmt::format("{}{}: {}", line.extras.empty() ? "" : ", ", unknown, json.GetString());
    }

private:
    Pos pair(const Json& value, double originX, double originY, double rounding) {
        if (!value.IsArray() || value.Size() != 2) {
            expected("two numbers, [x, y]");
            return {};
        }
        const double x = std::floor((number(value[0]) - originX) / grid_.tileSize + rounding);
        const double y = std::floor((number(value[1]) - originY) / grid_.tileSize + rounding);
        if (x >= 0 && y >= 0 && x < limits::mapSide && y < limits::mapSide)
            return {static_cast<int>(x), static_cast<int>(y)};
        expected(fmt::format("on a tile from 0 to {}; the header's map can give an \"origin\" and a \"tile_size\"",
                             limits::mapSide - 1));
        return {};
    }

    Names& names_;
    const Grid& grid_;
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
    {"schedule", readName<&Line::schedule>},
    {"current", readName<&Line::current>},
    {"at", readTile<&Line::at>},
    {"to", readTile<&Line::to>},
    {"since", readWhole<&Line::since>},
    {"until", readWhole<&Line::until>},
    {"edge", readWhole<&Line::edge>},
    {"order", readWhole<&Line::order>},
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
constexpr std::string_view headerKeys[] = {"version", "name",      "tick_rate",  "clock",     "status",
                                           "map",     "graphs",    "types",      "goods",     "needs",
                                           "reasons", "schedules", "priorities", "categories"};

struct Shape {
    LineKind kind = LineKind::Unknown;
    std::size_t required = 0;
    /// The required ones first.
    std::vector<Key> keys;
};

Shape shape(LineKind kind, std::initializer_list<std::string_view> required,
            std::initializer_list<std::string_view> optional = {}) {
    Shape made{kind, required.size()};
    for (const auto& list : {required, optional, {"text"}})
        for (const std::string_view name : list)
            made.keys.push_back(*std::ranges::find(keys, name, &Key::name));
    return made;
}

const Shape& shapeOf(std::string_view event) {
    using enum LineKind;
    static const Shape unknown = shape(Unknown, {}, {"agent", "object"});
    static const std::unordered_map<std::string_view, Shape> shapes{
        {"header", shape(Header, {})},
        {"tick", shape(Tick, {})},
        {"start", shape(Start, {"agent", "state"}, {"target", "priority", "category"})},
        {"enter", shape(Enter, {"agent", "path"}, {"target"})},
        {"leave", shape(Leave, {"agent", "result"}, {"path", "edge", "reason"})},
        {"fail", shape(Fail, {"agent"}, {"reason", "target"})},
        {"end", shape(End, {"agent"}, {"state", "result", "reason", "target"})},
        {"busy", shape(Busy, {"agent"}, {"since"})},
        {"idle", shape(Idle, {"agent"}, {"reason", "state", "since", "until"})},
        {"stuck", shape(Stuck, {"agent"}, {"reason", "since"})},
        {"accident", shape(Accident, {"agent"}, {"need"})},
        {"death", shape(Death, {"agent"}, {"reason", "since"})},
        {"agent", shape(Agent, {"agent"}, {"type", "at", "schedule"})},
        {"move", shape(Move, {"agent", "at"}, {"to", "until", "route"})},
        {"carry", shape(Carry, {"agent", "goods"})},
        {"need", shape(Need, {"agent", "need", "level"}, {"rate", "max"})},
        {"queue", shape(Queue, {"agent", "entries"}, {"current"})},
        {"search", shape(Search, {"agent"}, {"type", "target", "refused", "candidates"})},
        {"object", shape(Object, {"object"}, {"type", "at", "size", "stock", "radius", "capacity"})},
        {"stock", shape(Stock, {"object", "good", "count"}, {"agent"})},
        {"remove", shape(Remove, {}, {"agent", "object"})},
        {"tile", shape(Tile, {"at"}, {"to", "tile", "danger"})},
        {"order", shape(Order, {}, {"order", "agent", "object"})},
        {"rejected", shape(Rejected, {}, {"order", "agent", "object"})},
        {"output", shape(Output, {"good", "count"}, {"agent", "object"})},
        {"note", shape(Note, {}, {"agent", "object"})}};
    auto found = shapes.find(event);
    if (found == shapes.end())
        found = shapes.find(foldedName(event));
    return found == shapes.end() ? unknown : found->second;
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
    const Shape& shape = shapeOf(textOf(event->value));
    line.kind = shape.kind;
    line.event = values.name(event->value);
    line.tick = -1;
    unsigned seen = 0;
    for (const auto& member : root.GetObject()) {
        values.key = textOf(member.name);
        if (member.value.IsNull() || &member == &*event)
            continue;
        if (values.key == "tick") {
            if (line.tick >= 0)
                return "the key \"tick\" is given twice";
            line.tick = values.whole(member.value);
        } else if (const auto key = std::ranges::find(shape.keys, values.key, &Key::name); key != shape.keys.end()) {
            const auto index = static_cast<std::size_t>(key - shape.keys.begin());
            if ((seen >> index & 1) != 0)
                return fmt::format("the key \"{}\" is given twice", key->name);
            if (index < shape.required && member.value.IsString() && textOf(member.value).empty())
                continue;
            seen |= 1U << index;
            key->read(values, member.value);
        } else if (line.kind != LineKind::Header || std::ranges::count(headerKeys, values.key) == 0) {
            values.keep(values.key, member.value);
        }
    }
    if (line.tick < 0 && line.kind != LineKind::Header)
        return "this line has no \"tick\"";
    line.tick = std::max(line.tick, 0);
    for (std::size_t i = 0; i < shape.required; ++i)
        if ((seen >> i & 1) == 0)
            return fmt::format("the event {} needs \"{}\"", inQuotes(textOf(event->value)), shape.keys[i].name);
    if (line.kind == LineKind::Remove && !line.agent && !line.object)
        return R"(the event "remove" needs "agent" or "object")";
    return values.mistake;
}

} // namespace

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

std::string LineParser::parse(std::string_view text, Names& names, const Grid& grid, Line& line) {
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
    Values read(names, grid, line);
    return readKeys(document, read);
}

} // namespace reeve::recording
