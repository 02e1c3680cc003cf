#include "core/recording/views.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve::recording {
namespace {

/// A query that finds little gives up after reading this much.
constexpr std::uint64_t bytesSearched = 8 << 20;

/// The steady stream of positions and levels would drown the rest.
bool isListed(const Line& line, const LogQuery& query, Name subject) {
    using enum LineKind;
    if (!query.subject.empty() &&
        !(subject && (line.agent == subject || line.object == subject || line.target == subject)))
        return false;
    if (!line.extras.empty() || !line.text.empty())
        return true;
    switch (line.kind) {
    case Enter:
        return query.nodes;
    case Search:
        return query.nodes || !line.target;
    case Leave:
        return line.result == Outcome::Fail && line.reason;
    case Stock:
        return line.object == subject;
    case Start:
    case Fail:
    case End:
    case Idle:
    case Stuck:
    case Accident:
    case Death:
    case Order:
    case Rejected:
    case Note:
    case Unknown:
        return true;
    default:
        return false;
    }
}

/// Without its subject. Sets `trouble`.
std::string sentenceOf(const Line& line, const Catalog& catalog, bool& trouble) {
    using enum LineKind;
    const Names& names = catalog.names;
    const auto after = [](std::string_view lead, const std::string& text) {
        return text.empty() ? text : std::string(lead) + text;
    };
    const std::string state = after(" ", spoken(names[line.state]));
    const std::string at = after(" at ", names[line.target]);
    const std::string words = after(": ", line.text);
    const std::string why = line.text.empty() ? after(": ", phraseOf(catalog, line.reason)) : words;
    trouble = line.result == Outcome::Fail || line.kind == Fail || line.kind == Stuck || line.kind == Accident ||
              line.kind == Death || line.kind == Rejected ||
              (line.kind == Idle && isProblem(badgeFor("idle", names[line.reason])));
    switch (line.kind) {
    case Start:
        return "starts" + state + at + (line.priority ? " (" + spoken(names[line.priority]) + ")" : "") + words;
    case Enter:
        return "enters " + names[line.path] + at + words;
    case Leave:
        return (trouble ? "fails" : "is done") + after(" with ", names[line.path]) + why;
    case Fail:
        return "fails" + at + why;
    case End:
        return (line.result == Outcome::Fail        ? "gives up"
                : line.result == Outcome::Success   ? "finishes"
                : line.result == Outcome::Yield     ? "breaks off"
                : line.result == Outcome::Interrupt ? (state.empty() ? "is interrupted" : "is interrupted in")
                                                    : "ends") +
               state + why;
    case Idle:
        return "is idle" + why;
    case Stuck:
        return "is stuck" + why;
    case Accident:
        return "has an accident" + after(": ", spoken(names[line.need])) + words;
    case Death:
        return "dies" + (names[line.reason] == "dead" ? words : why);
    case Search:
        return "searches" + after(" for ", spoken(names[line.type])) + after(" and chooses ", names[line.target]) +
               after("; refused: ", line.counts ? refusalsOf(catalog, *line.counts) : "") + words;
    case Stock:
        return fmt::format("{}{} {} {:.10g} {}{}", line.agent ? "leaves " : "", names[line.object],
                           line.agent ? "with" : "holds", line.amount, spoken(names[line.good]), words);
    case Order:
        return "Order" + words;
    case Rejected:
        return "Order refused" + words;
    case Note:
        return line.text;
    default:
        return spoken(names[line.event]) + after(" ", names[line.object]) + words;
    }
}

LogEntry entryOf(const Line& line, const Catalog& catalog) {
    const Names& names = catalog.names;
    LogEntry entry{line.tick, line.kind == LineKind::Fail ? "failed" : names[line.event], names[line.agent],
                   names[line.object ? line.object : line.target], line.at};
    entry.text = sentenceOf(line, catalog, entry.trouble);
    if (!line.extras.empty())
        entry.text += " (" + line.extras + ")";
    return entry;
}

} // namespace

std::string phraseOf(const Catalog& catalog, Name reason) {
    const auto found = catalog.header.phrases.find(catalog.names[reason]);
    return found == catalog.header.phrases.end() ? spoken(catalog.names[reason]) : found->second;
}

std::string refusalsOf(const Catalog& catalog, const std::vector<Count>& refused) {
    // Sorted, because a game writes the keys in whatever order its dictionary has them.
    std::vector<Count> sorted = refused;
    std::ranges::sort(sorted, [&](const Count& a, const Count& b) {
        return a.value != b.value ? a.value > b.value : catalog.names[a.name] < catalog.names[b.name];
    });
    std::vector<std::string> parts;
    for (const Count& count : sorted)
        if (count.value > 0)
            parts.push_back(fmt::format("{:.10g} {}", count.value, spoken(catalog.names[count.name])));
    return listed(parts);
}

std::vector<LogEntry> logOf(Recording& recording, const LogQuery& query) {
    const Catalog& catalog = recording.catalog();
    const Name subject = catalog.names.find(query.subject);
    std::deque<LogEntry> entries;
    std::uint64_t searched = 0;
    Tick to = std::min(query.to, recording.lastTick());
    while (to >= std::max(query.from, recording.firstTick()) && entries.size() < query.limit) {
        if (searched > bytesSearched) {
            entries.push_front({.tick = to + 1, .kind = "more", .text = "Go back to here for earlier events."});
            break;
        }
        const Bookmark from = recording.checkpoints()[recording.checkpointFor(to - 1)].bookmark;
        Bookmark bookmark = from;
        std::deque<LogEntry> found;
        recording.read(bookmark, to, [&](const Line& line, const std::string& mistake) {
            if (std::max(line.tick, recording.firstTick()) < query.from ||
                !(mistake.empty() ? isListed(line, query, subject) : query.subject.empty()))
                return;
            LogEntry entry = mistake.empty()
                                 ? entryOf(line, catalog)
                                 : LogEntry{.tick = line.tick,
                                            .kind = "skipped",
                                            .text = fmt::format("Line {} is skipped: {}", bookmark.line, mistake),
                                            .trouble = true};
            if (query.keep && !query.keep(entry))
                return;
            found.push_back(std::move(entry));
            if (found.size() + entries.size() > query.limit)
                found.pop_front();
        });
        entries.insert(entries.begin(), std::make_move_iterator(found.begin()), std::make_move_iterator(found.end()));
        searched += bookmark.offset - from.offset;
        to = from.tick;
    }
    return {std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end())};
}

} // namespace reeve::recording
