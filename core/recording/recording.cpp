#include "core/recording/recording.h"

#include "core/base/json.h"
#include "core/base/limits.h"

#include <fmt/format.h>

namespace reeve::recording {
namespace {

constexpr std::uint64_t firstStride = 16 << 10;
constexpr std::size_t mostCheckpoints = 2048;
constexpr std::size_t checkpointBudget = std::size_t{200} << 20;
constexpr std::size_t remarksKept = 20;

void pass(Bookmark& bookmark, const LineReader::Piece& piece) {
    bookmark.offset = piece.end;
    bookmark.line += piece.whole ? 1 : 0;
}

int lineNumber(const Bookmark& bookmark) {
    return static_cast<int>(std::min<std::int64_t>(bookmark.line, std::numeric_limits<int>::max()));
}

} // namespace

Recording::Recording(std::string name) : name_(std::move(name)) {
    begin({}, {});
}

void Recording::begin(Bookmark at, Header header) {
    at.tick = -1;
    catalog_ = {};
    digest_ = {};
    end_ = {at};
    end_.moment.layOut(header);
    header.rows = {};
    catalog_.header = std::move(header);
    checkpoints_ = {end_};
    stride_ = firstStride;
    checkpointBytes_ = 0;
    firstTick_ = 0;
    kinds_ = 0;
    unknownEvents_.clear();
    ++run_;
}

void Recording::remark(std::string message) {
    if (++remarkCount_ <= static_cast<std::int64_t>(remarksKept))
        remarks_.push_back({name_, lineNumber(end_.bookmark), 0, std::move(message)});
}

Diagnostics Recording::remarks() const {
    Diagnostics all = remarks_;
    if (const std::int64_t more = remarkCount_ - std::ssize(remarks_); more > 0)
        all.push_back({name_, 0, 0, fmt::format("and so for {} more", counted(more, "line"))});
    if (cutShort_)
        all.push_back({name_, lineNumber(end_.bookmark), 0, "the last line is cut short, and is left out"});
    return all;
}

std::optional<std::string> Recording::parse(const LineReader::Piece& piece, Line& line) {
    if (piece.tooLong)
        return fmt::format("this line is longer than the limit of {} MB", LineReader::longestLine >> 20);
    const std::string_view text = trimmed(piece.text);
    if (text.empty() || text.starts_with("//") || text.starts_with('#'))
        return std::nullopt;
    std::string mistake = parser_.parse(text, catalog_.names, catalog_.header.grid, line);
    if (!mistake.empty())
        return mistake;
    if (line.kind == LineKind::Tile && catalog_.header.width == 0)
        return R"(the event "tile" needs a header whose "map" has "rows" or a "size")";
    if (line.agent && std::ssize(catalog_.agents.names()) >= limits::agents && !catalog_.agents.find(line.agent))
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
        return tl::unexpected(Diagnostics{{name_, lineNumber(end_.bookmark), 0,
                                           fmt::format("this recording has the format version {}; this program reads "
                                                       "version {}",
                                                       toJson(version), formatVersion)}});
    std::vector<std::string> mistakes;
    Header header = readHeader(*written, mistakes);
    const bool anotherRun = headerAt_ || line.tick < end_.bookmark.tick;
    if (anotherRun)
        remark("another run begins here, and is shown in place of those before it");
    for (std::string& mistake : mistakes)
        remark(std::move(mistake));
    headerAt_ = end_.bookmark.offset;
    // Events that came before their run's header are read again, in its light.
    begin(anotherRun || empty() ? end_.bookmark : checkpoints_.front().bookmark, std::move(header));
    return {};
}

void Recording::addCheckpoint() {
    checkpointBytes_ += end_.moment.bytesBeyond(checkpoints_.back().moment);
    checkpoints_.push_back(end_);
    while (checkpoints_.size() > 2 && (checkpoints_.size() > mostCheckpoints || checkpointBytes_ > checkpointBudget)) {
        // Every other one goes, so they stay evenly spread.
        std::size_t kept = 1;
        checkpointBytes_ = 0;
        for (std::size_t at = 2; at < checkpoints_.size(); at += 2, ++kept) {
            checkpoints_[kept] = std::move(checkpoints_[at]);
            checkpointBytes_ += checkpoints_[kept].moment.bytesBeyond(checkpoints_[kept - 1].moment);
        }
        checkpoints_.resize(kept);
        stride_ = std::max(2 * stride_, (end_.bookmark.offset - checkpoints_.front().bookmark.offset) / kept);
    }
}

void Recording::take(Line& line) {
    Bookmark& here = end_.bookmark;
    if (line.tick < here.tick && line.kind != LineKind::Header)
        remark(fmt::format("tick {} comes after tick {}, so this line counts at {}", line.tick, here.tick, here.tick));
    line.tick = std::max(line.tick, here.tick);
    if (line.tick > here.tick && here.tick >= 0 && here.offset - checkpoints_.back().bookmark.offset >= stride_)
        addCheckpoint();
    // A header often says tick 0 in a game whose counter is far on.
    if ((kinds_ & ~1U) == 0)
        firstTick_ = line.tick;
    here.tick = line.tick;
    kinds_ |= 1U << static_cast<int>(line.kind);
    if (line.kind == LineKind::Unknown && unknownEvents_.size() < remarksKept &&
        std::ranges::count(unknownEvents_, catalog_.names[line.event]) == 0)
        unknownEvents_.push_back(catalog_.names[line.event]);
    digest_.before(line, end_.moment, catalog_);
    end_.moment.apply(line, catalog_);
    digest_.after(line, end_.moment, catalog_);
}

Result<void> Recording::readOn(Progress& progress) {
    Line line;
    cutShort_ = false;
    while (const std::optional<LineReader::Piece> piece = reader_.lineAt(end_.bookmark.offset)) {
        if (progress.cancelled())
            break;
        progress.report(static_cast<double>(piece->end) / static_cast<double>(reader_.size()));
        const std::optional<std::string> mistake = parse(*piece, line);
        if (mistake && !mistake->empty() && piece->text.find("}\r{") != std::string_view::npos) {
            remark("skipped: these lines end in CR alone; save the file with LF or CRLF");
        } else if (mistake && !mistake->empty()) {
            // The rest of it may yet be written.
            cutShort_ = !piece->whole && !trimmed(piece->text).ends_with('}');
            if (!piece->whole && (cutShort_ || !parseJson(std::string(piece->text)))) {
                cutShort_ = true;
                break;
            }
            remark("skipped: " + *mistake);
        } else if (mistake && line.kind == LineKind::Header && end_.bookmark.offset != headerAt_) {
            const int before = run_;
            if (Result<void> taken = takeHeader(piece->text, line); !taken)
                return taken;
            if (run_ != before)
                continue;
        } else if (mistake) {
            take(line);
        }
        pass(end_.bookmark, *piece);
    }
    return {};
}

void Recording::read(Bookmark& bookmark, Tick to, FunctionRef<void(const Line&, const std::string&)> visit) {
    Line line;
    while (bookmark.offset < end_.bookmark.offset) {
        const std::optional<LineReader::Piece> piece = reader_.lineAt(bookmark.offset);
        if (!piece)
            return;
        if (const std::optional<std::string> mistake = parse(*piece, line)) {
            line.tick = mistake->empty() ? std::max(line.tick, bookmark.tick) : std::max(firstTick_, bookmark.tick);
            if (line.tick > to)
                return;
            bookmark.tick = mistake->empty() ? line.tick : bookmark.tick;
            visit(line, *mistake);
        }
        pass(bookmark, *piece);
    }
}

std::size_t Recording::checkpointFor(Tick tick) const {
    const auto after = std::ranges::upper_bound(checkpoints_, std::max(tick, -1), {},
                                                [](const Playhead& each) { return each.bookmark.tick; });
    return static_cast<std::size_t>(after - checkpoints_.begin()) - 1;
}

void Recording::seek(Playhead& playhead, Tick to) {
    const Playhead& nearest = to >= end_.bookmark.tick ? end_ : checkpoints_[checkpointFor(to)];
    if (playhead.bookmark.tick > to || playhead.bookmark.offset < nearest.bookmark.offset)
        playhead = nearest;
    read(playhead.bookmark, to, [&](const Line& line, const std::string& mistake) {
        if (mistake.empty())
            playhead.moment.apply(line, catalog_);
    });
}

} // namespace reeve::recording
