#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/recording/catalog.h"
#include "core/recording/line_reader.h"

#include <functional>

namespace reeve::recording {

/// A point between two lines.
struct Bookmark {
    std::uint64_t offset = 0;
    /// The number of the next line, from 1.
    std::int64_t line = 1;
    /// That of the last event.
    Tick tick = -1;
};

/// How often something was met, and on which line first.
struct Occurrences {
    std::int64_t count = 0;
    std::int64_t firstLine = 0;
};
using OccurrenceTable = std::map<std::string, Occurrences>;

/// A recording's bytes, and what a first reading of them has found. It stays on disk: a `Player` reads it again.
class Recording {
public:
    using Opener = std::function<Result<std::unique_ptr<std::istream>>()>;

    /// `name` is for messages. It is empty until `readOn`.
    Recording(std::string name, Opener open) : name_(std::move(name)), open_(std::move(open)) {}
    /// The copy may be used on another thread.
    Recording(const Recording& other);

    /// Opens the bytes anew, and reads those that are beyond the last call. Fails if they cannot be opened, or for a
    /// newer format.
    [[nodiscard]] Result<void> readOn(Progress& progress);
    /// Whether the bytes that were read are still the beginning of what is there now.
    bool isStillThere() const;
    void copyBytesTo(std::ostream& out);

    const std::string& name() const { return name_; }
    /// In bytes, when it was last opened.
    std::uint64_t size() const { return reader_.size(); }
    Catalog& catalog() { return *found_.catalog; }
    const Catalog& catalog() const { return *found_.catalog; }
    /// Before the first event of the run that is shown.
    Bookmark start() const { return found_.start; }
    Tick firstTick() const { return found_.firstTick; }
    Tick lastTick() const { return std::max(0, found_.end.tick); }
    /// The earliest tick to which the last `readOn` added anything, or `never`.
    Tick earliestAdded() const { return earliestAdded_; }
    bool empty() const { return found_.kinds == 0; }
    bool has(LineKind kind) const { return (found_.kinds >> static_cast<int>(kind) & 1) != 0; }
    /// Rises whenever the lines must be played anew: a header begins another run, which replaces the one before, or a
    /// line changes what the earlier ones mean. `run` counts only the first kind.
    int edition() const { return found_.edition; }
    int run() const { return found_.run; }

    /// The first lines that were skipped or doubtful, and how many more there are.
    Diagnostics remarks() const;
    /// Counts those of whole lines.
    std::int64_t remarkCount() const { return found_.remarkCount; }
    /// The same by message, and what is only logged as the format does not have it. Each holds the first few kinds.
    const OccurrenceTable& remarkKinds() const { return found_.remarkKinds; }
    const OccurrenceTable& unknownEvents() const { return found_.unknownEvents; }
    const OccurrenceTable& unknownKeys() const { return found_.unknownKeys; }

    /// Reads the next line that is not blank, and moves the bookmark past it. Nothing at the end; otherwise what is
    /// wrong with the line, which is empty for a good one.
    std::optional<std::string> next(Bookmark& bookmark, Line& line);

private:
    struct Found {
        std::optional<Catalog> catalog = Catalog();
        Bookmark start;
        Bookmark end;
        std::optional<std::uint64_t> headerAt;
        Tick firstTick = 0;
        /// A bit for each `LineKind` met.
        std::uint32_t kinds = 0;
        int run = 0;
        int edition = 0;
        Diagnostics remarks;
        std::int64_t remarkCount = 0;
        OccurrenceTable remarkKinds;
        OccurrenceTable unknownEvents;
        OccurrenceTable unknownKeys;
        bool cutShort = false;
        /// The first and last bytes that were read.
        std::string ends;
    };

    /// Nothing for a blank line, otherwise what is wrong with it.
    std::optional<std::string> parse(const LineReader::Piece& piece, Line& line);
    [[nodiscard]] Result<void> takeHeader(std::string_view text, const Line& line);
    void take(Line& line);
    void count(OccurrenceTable& table, const std::string& what) const;
    /// `kind` is the message without what differs from line to line.
    void remark(std::string message, const std::string& kind = {});
    std::string endsIn(LineReader& reader) const;

    std::string name_;
    Opener open_;
    LineReader reader_;
    LineParser parser_;
    Found found_;
    Tick earliestAdded_ = never;
};

} // namespace reeve::recording
