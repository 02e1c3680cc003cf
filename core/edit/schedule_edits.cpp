#include "core/edit/schedule_edits.h"

#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace reeve {
namespace {

Tick wrapped(Tick time) {
    return (time % ticksPerDay + ticksPerDay) % ticksPerDay;
}

struct Span {
    Tick from = 0;
    Tick length = 0;

    Tick to() const { return wrapped(from + length); }
    bool contains(Tick time) const { return wrapped(time - from) < length; }
};

/// Empty for a block whose times cannot be read.
Span spanOf(const Value& block) {
    const std::optional<Tick> from = parseTimeOfDay(block["from"].text());
    const std::optional<Tick> to = parseTimeOfDay(block["to"].text());
    if (!from || !to)
        return {};
    return {wrapped(*from), wrapped(*to - *from - 1) + 1};
}

Value moved(Value block, Span span) {
    const Span old = spanOf(block);
    if (old.length == 0 || old.from != span.from)
        block.set("from", formatTimeOfDay(span.from));
    if (old.length == 0 || old.to() != span.to())
        block.set("to", formatTimeOfDay(span.to()));
    return block;
}

std::vector<std::string> categoriesOf(const Value& block) {
    std::vector<std::string> names;
    if (block["allow"].isString())
        names.push_back(foldedName(block["allow"].text()));
    for (const Value& name : block["allow"].items())
        names.push_back(foldedName(name.text()));
    return names;
}

/// What is left of `span` outside `cut`: nothing, or one or two pieces.
std::vector<Span> without(Span span, Span cut) {
    const Span rest{cut.to(), ticksPerDay - cut.length};
    if (span.length == ticksPerDay)
        return rest.length > 0 ? std::vector{rest} : std::vector<Span>();
    std::vector<Span> pieces;
    const Tick start = wrapped(rest.from - span.from);
    for (const Tick restFrom : {start - ticksPerDay, start}) {
        const Tick from = std::max(0, restFrom);
        const Tick to = std::min(span.length, restFrom + rest.length);
        if (from < to)
            pieces.push_back({wrapped(span.from + from), to - from});
    }
    return pieces;
}

/// Grows a neighbour that allows the same, or two into one, rather than adding a block.
void addBlock(Value::Array& blocks, Span span, const std::vector<std::string>& allow) {
    const auto neighbour = [&](const auto& touches) {
        return std::ranges::find_if(blocks, [&](const Value& block) {
            const std::vector<std::string> own = categoriesOf(block);
            return spanOf(block).length > 0 && touches(spanOf(block)) &&
                   std::set(own.begin(), own.end()) == std::set(allow.begin(), allow.end());
        });
    };
    const auto before = neighbour([&](Span other) { return other.to() == span.from; });
    const auto after = neighbour([&](Span other) { return other.from == span.to(); });
    if (before != blocks.end()) {
        // A block with a note of its own is not swallowed.
        const bool join = after != blocks.end() && after != before && !after->has("note") && !after->has("meta");
        const Tick length = spanOf(*before).length + span.length + (join ? spanOf(*after).length : 0);
        *before = moved(*before, {spanOf(*before).from, std::min(length, ticksPerDay)});
        if (join)
            blocks.erase(after);
    } else if (after != blocks.end()) {
        *after = moved(*after, {span.from, span.length + spanOf(*after).length});
    } else {
        Value block = moved(Value::object(), span);
        block.set("allow", Value::Array(allow.begin(), allow.end()));
        const auto later =
            std::ranges::find_if(blocks, [&](const Value& other) { return spanOf(other).from > span.from; });
        blocks.insert(later, std::move(block));
    }
}

} // namespace

std::vector<std::string> allowedAt(const Value& schedule, Tick time) {
    std::vector<std::string> allowed;
    for (const Value& block : schedule.items())
        if (spanOf(block).contains(time))
            for (std::string& name : categoriesOf(block))
                if (std::ranges::find(allowed, name) == allowed.end())
                    allowed.push_back(std::move(name));
    return allowed;
}

Value paintedSchedule(Value schedule, Tick from, Tick to, const std::vector<std::string>& allow) {
    const Span cut{from, to - from};
    Value::Array blocks;
    for (const Value& block : schedule.items()) {
        const Span span = spanOf(block);
        if (span.length == 0)
            blocks.push_back(block);
        for (const Span piece : without(span, cut))
            blocks.push_back(moved(block, piece));
    }
    if (!allow.empty())
        addBlock(blocks, cut, allow);
    schedule.editItems() = std::move(blocks);
    return schedule;
}

Value shiftedSchedule(Value schedule, Tick by) {
    for (Value& block : schedule.editItems())
        if (const Span span = spanOf(block); span.length > 0)
            block = moved(block, {wrapped(span.from + by), span.length});
    return schedule;
}

} // namespace reeve
