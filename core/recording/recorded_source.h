#pragma once

#include "core/explain/findings.h"
#include "core/source/run_source.h"

#include <filesystem>
#include <memory>

namespace reeve {

/// A recording of someone's game or of our own run, in the format of docs/recordings.md.
class RecordedSource : public RunSource {
public:
    /// Only a file that is followed can be without events.
    virtual bool empty() const = 0;
    virtual Tick firstTick() const = 0;
    virtual Tick lastTick() const = 0;
    /// The lines that were skipped or are doubtful, by number.
    virtual Diagnostics remarks() const = 0;
    /// How many lines those are, without a last one that may yet be finished.
    virtual std::int64_t remarkCount() const = 0;
    /// The first few kinds of event that are only logged, as the format does not have them.
    virtual std::vector<std::string> unknownEvents() const = 0;
    /// Why the file that is followed can no longer be read, or nothing.
    virtual Diagnostics refusal() const = 0;
    /// `why`, as a value, or what is wrong with the question.
    [[nodiscard]] virtual Result<Answer> explain(const WhyQuestion& question) = 0;
    /// `report`, as a value.
    virtual Report findings() = 0;
};

enum class Following {
    No,
    /// `poll` reads what is added to the file, and reads it anew if it is cut short or replaced. It may be empty so
    /// far.
    Yes
};

/// By its extension or its first line.
bool isRecording(const std::filesystem::path& path);

/// The cursor is at the first tick. Bad lines are skipped; it fails if there is no good one, or for a newer format.
[[nodiscard]] Result<std::unique_ptr<RecordedSource>> openRecording(const std::filesystem::path& path,
                                                                    Following following, Progress& progress);
[[nodiscard]] Result<std::unique_ptr<RecordedSource>> readRecording(std::string bytes, std::string name = "recording");

} // namespace reeve
