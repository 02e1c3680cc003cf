#pragma once

#include "core/base/progress.h"
#include "core/recording/digest.h"
#include "core/recording/line_reader.h"

namespace reeve::recording {

/// A point between two lines.
struct Bookmark {
    std::uint64_t offset = 0;
    /// The number of the next line, from 1.
    std::int64_t line = 1;
    /// That of the last event.
    Tick tick = -1;
};

struct Playhead {
    Bookmark bookmark;
    Moment moment;
};

/// An index of a recording. It is read once, and checkpoints then lead to any tick by a short read.
class Recording {
public:
    /// `name` is for messages.
    explicit Recording(std::string name);

    LineReader& reader() { return reader_; }
    /// Reads what the reader has beyond the last call. Fails only for a newer format.
    [[nodiscard]] Result<void> readOn(Progress& progress);

    Catalog& catalog() { return catalog_; }
    const Catalog& catalog() const { return catalog_; }
    const Digest& digest() const { return digest_; }
    /// After the last line.
    const Playhead& end() const { return end_; }
    /// Each lies between two ticks. The first is before any event.
    const std::vector<Playhead>& checkpoints() const { return checkpoints_; }
    /// The last one that holds nothing later than `tick`.
    std::size_t checkpointFor(Tick tick) const;
    Tick firstTick() const { return firstTick_; }
    Tick lastTick() const { return std::max(0, end_.bookmark.tick); }
    bool empty() const { return kinds_ == 0; }
    bool has(LineKind kind) const { return (kinds_ >> static_cast<int>(kind) & 1) != 0; }
    /// Rises when a header begins another run, which replaces the one before.
    int run() const { return run_; }
    /// The first lines that were skipped or doubtful, and how many more there are.
    Diagnostics remarks() const;
    /// The first few kinds of event that are only logged, as the format does not have them.
    const std::vector<std::string>& unknownEvents() const { return unknownEvents_; }
    /// Counts those of whole lines.
    std::int64_t remarkCount() const { return remarkCount_; }

    /// Hands over the lines from `bookmark` up to the end of tick `to`. For a bad one, `mistake` says what is wrong.
    void read(Bookmark& bookmark, Tick to, FunctionRef<void(const Line& line, const std::string& mistake)> visit);
    /// Moves it to the end of a tick, either way.
    void seek(Playhead& playhead, Tick to);

private:
    /// Nothing for a blank line, otherwise what is wrong with it.
    std::optional<std::string> parse(const LineReader::Piece& piece, Line& line);
    [[nodiscard]] Result<void> takeHeader(std::string_view text, const Line& line);
    void begin(Bookmark at, Header header);
    void take(Line& line);
    void addCheckpoint();
    void remark(std::string message);

    std::string name_;
    LineReader reader_;
    LineParser parser_;
    Catalog catalog_;
    Digest digest_;
    Playhead end_;
    std::vector<Playhead> checkpoints_;
    std::uint64_t stride_ = 0;
    std::size_t checkpointBytes_ = 0;
    std::optional<std::uint64_t> headerAt_;
    Tick firstTick_ = 0;
    std::uint32_t kinds_ = 0;
    int run_ = 0;
    Diagnostics remarks_;
    std::vector<std::string> unknownEvents_;
    std::int64_t remarkCount_ = 0;
    bool cutShort_ = false;
};

} // namespace reeve::recording
