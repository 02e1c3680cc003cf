#include "core/recording/recording.h"

#include "core/base/json.h"

#include <fmt/format.h>

namespace reeve::recording {
namespace {

constexpr std::size_t remarksKept = 20;
/// A file that still has these bytes at both ends of what was read has only grown.
constexpr std::uint64_t bytesCompared = 4096;

void pass(Bookmark& bookmark, const LineReader::Piece& piece) {
    bookmark.offset = piece.end;
    bookmark.line += piece.whole ? 1 : 0;
}

int lineNumber(const Bookmark& bookmark) {
    return static_cast<int>(std::min<std::int64_t>(bookmark.line, std::numeric_limits<int>::max()));
}

} // namespace

Recording::Recording(const Recording& other)
    : name_(other.name_), open_(other.open_), reader_(other.reader_), found_(other.found_) {}

void Recording::count(OccurrenceTable& table, const std::string& what) const {
    if (table.size() < remarksKept || table.contains(what))
        ++table.try_emplace(what, Occurrences{0, found_.end.line}).first->second.count;
}

void Recording::remark(std::string message, const std::string& kind) {
    count(found_.remarkKinds, kind.empty() ? message : kind);
    if (++found_.remarkCount <= static_cast<std::int64_t>(remarksKept))
        found_.remarks.push_back({name_, lineNumber(found_.end), 0, std::move(message)});
}

Diagnostics Recording::remarks() const {
    Diagnostics all = found_.remarks;
    if (const std::int64_t more = found_.remarkCount - std::ssize(all); more > 0)
        all.push_back({name_, 0, 0, fmt::format("and so for {} more", counted(more, "line"))});
    if (found_.cutShort)
        all.push_back({name_, lineNumber(found_.end), 0, "the last line is cut short, and is left out"});
    return all;
}

std::optional<std::string> Recording::parse(const LineReader::Piece& piece, Line& line) {
    if (piece.tooLong)
        return fmt::format("this line is longer than the limit of {} MB", LineReader::longestLine >> 20);
    const std::string_view text = trimmed(piece.text);
    if (text.empty() || text.starts_with("//") || text.starts_with('#'))
        return std::nullopt;
    std::string mistake = parser_.parse(text, catalog().names, catalog().header.units, line);
    if (!mistake.empty())
        return mistake;
    if (line.kind == LineKind::Tile && catalog().header.size == Pos())
        return R"(the event "tile" needs a header whose "map" has "rows" or a "size")";
    if (line.agent && catalog().agentCount() >= limits::agents && !catalog().isAgent(line.agent))
        return fmt::format("there are more agents than the limit of {}", limits::agents);
    return mistake;
}

Result<void> Recording::takeHeader(std::string_view text, const Line& line) {
    const Result<Value> written = parseJson(std::string(text));
    if (!written) {
        remark("skipped: " + written.error().front().message);
        return {};
    }
    if (const Value& version = (*written)["version"];
        !version.isNull() && version.number() != formatVersion && version.text() != std::to_string(formatVersion))
        return tl::unexpected(
            Diagnostics{{name_, lineNumber(found_.end), 0,
                         fmt::format("this recording has the format version {}; this program reads version {}",
                                     toJson(version), formatVersion)}});
    std::vector<std::string> mistakes;
    Header header = readHeader(*written, mistakes);
    const bool anotherRun = found_.headerAt || line.tick < found_.end.tick;
    if (anotherRun)
        remark("another run begins here, and is shown in place of those before it");
    for (std::string& mistake : mistakes)
        remark(std::move(mistake));
    found_.headerAt = found_.end.offset;
    // Events that came before their run's header are read again, in its light.
    if (anotherRun || empty())
        found_.start = {found_.end.offset, found_.end.line};
    found_.end = found_.start;
    found_.catalog.emplace(std::move(header));
    found_.kinds = 0;
    found_.unknownEvents.clear();
    found_.unknownKeys.clear();
    ++found_.run;
    ++found_.edition;
    return {};
}

void Recording::take(Line& line) {
    Bookmark& here = found_.end;
    if (line.tick < here.tick && line.kind != LineKind::Header)
        remark(fmt::format("tick {} comes after tick {}, so this line counts at {}", line.tick, here.tick, here.tick),
               "the line is out of order, and counts at the later tick");
    here.tick = line.tick = std::max(line.tick, here.tick);
    // A header often says tick 0 in a game whose counter is far on.
    if ((found_.kinds & ~1U) == 0) {
        found_.firstTick = line.tick;
        ++found_.edition;
    }
    // The first of these shows that the game reports such things, and so that silence means something.
    if (!has(line.kind) && (line.kind == LineKind::Enter || line.kind == LineKind::Start ||
                            line.kind == LineKind::Claim || line.kind == LineKind::Stock))
        ++found_.edition;
    found_.kinds |= 1U << static_cast<int>(line.kind);
    if (line.kind == LineKind::Unknown)
        count(found_.unknownEvents, catalog().names[line.event]);
    else
        for (const Name key : line.unknownKeys)
            count(found_.unknownKeys,
                  fmt::format("{} of {}", inQuotes(catalog().names[key]), inQuotes(catalog().names[line.event])));
    catalog().learn(line);
}

Result<void> Recording::readOn(Progress& progress) {
    Result<std::unique_ptr<std::istream>> stream = open_();
    if (!stream)
        return tl::unexpected(stream.error());
    reader_.attach(std::move(*stream));
    Line line;
    found_.cutShort = false;
    earliestAdded_ = never;
    while (const std::optional<LineReader::Piece> piece = reader_.lineAt(found_.end.offset)) {
        if (progress.cancelled())
            break;
        progress.report(static_cast<double>(piece->end) / static_cast<double>(reader_.size()));
        const std::optional<std::string> mistake = parse(*piece, line);
        if (mistake && !mistake->empty() && piece->text.find("}\r{") != std::string_view::npos) {
            remark("skipped: these lines end in CR alone; save the file with LF or CRLF");
        } else if (mistake && !mistake->empty()) {
            // The rest of it may yet be written.
            found_.cutShort =
                !piece->whole && (!trimmed(piece->text).ends_with('}') || !parseJson(std::string(piece->text)));
            if (found_.cutShort)
                break;
            remark("skipped: " + *mistake);
        } else if (mistake && line.kind == LineKind::Header && found_.end.offset != found_.headerAt) {
            const int before = found_.run;
            if (Result<void> taken = takeHeader(piece->text, line); !taken)
                return taken;
            if (found_.run != before)
                continue;
        } else if (mistake) {
            take(line);
        }
        if (mistake)
            earliestAdded_ = std::min(earliestAdded_, lastTick());
        pass(found_.end, *piece);
    }
    found_.ends = endsIn(reader_);
    return {};
}

std::string Recording::endsIn(LineReader& reader) const {
    const std::uint64_t count = std::min(found_.end.offset, bytesCompared);
    return reader.bytes(0, count) + reader.bytes(found_.end.offset - count, count);
}

bool Recording::isStillThere() const {
    Result<std::unique_ptr<std::istream>> stream = open_();
    if (!stream)
        return false;
    LineReader reader;
    reader.attach(std::move(*stream));
    return endsIn(reader) == found_.ends;
}

void Recording::copyBytesTo(std::ostream& out) {
    constexpr std::uint64_t block = 1 << 20;
    for (std::uint64_t at = 0; at < found_.end.offset; at += block)
        out << reader_.bytes(at, std::min(block, found_.end.offset - at));
}

std::optional<std::string> Recording::next(Bookmark& bookmark, Line& line) {
    while (bookmark.offset < found_.end.offset) {
        const std::optional<LineReader::Piece> piece = reader_.lineAt(bookmark.offset);
        if (!piece)
            break;
        std::optional<std::string> mistake = parse(*piece, line);
        pass(bookmark, *piece);
        if (!mistake)
            continue;
        bookmark.tick = line.tick = std::max({mistake->empty() ? line.tick : 0, bookmark.tick, firstTick()});
        return mistake;
    }
    return std::nullopt;
}

} // namespace reeve::recording
