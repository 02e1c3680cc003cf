#pragma once

#include "core/files/platform.h"
#include "core/recording/player.h"
#include "core/source/run_source.h"

#include <filesystem>

// A recording of someone's game or of our own run, in the format of docs/recording-format.md.

namespace reeve {

enum class Following {
    No,
    /// `poll` reads what is added to the file, and reads it anew if it is cut short or replaced. It may be empty so
    /// far.
    Yes
};

/// Bad lines are skipped; it fails if there is no good one, or for a newer format.
[[nodiscard]] Result<std::shared_ptr<recording::Recording>>
readRecording(const std::filesystem::path& path, Progress& progress, Following following = Following::No);
[[nodiscard]] Result<std::shared_ptr<recording::Recording>> readRecordingBytes(std::string bytes,
                                                                               std::string name = "recording");

/// A recording's file as a source. A linked game builds on it, as all that a game sends is written to one.
class RecordingSource : public RunSource, public FileFollower {
public:
    RecordingSource(std::shared_ptr<recording::Recording> recording, Progress& progress, Following following);

    const RunInfo& info() override;
    FileFollower* file() override { return this; }
    Change poll(Progress& progress) override;
    Contents contents() const override;
    Deferred<Result<std::vector<ExpectationResult>>> checkExpectations() override;
    Diagnostics checkExpectation(const Value& record) const override;
    Result<void> compareWith(const std::string& path, Progress& progress) override;
    Result<void> pinBaseline(Progress& progress) override;

protected:
    const recording::Recording& recording() const { return *recording_; }
    /// Reads what was added to the file, or all of it if it is another. The cursor stays, and new ticks are not played.
    Change readOn(const std::filesystem::path& path, Progress& progress);
    /// The timeline and the graphs are whole only once every line has been played.
    void playToTheEnd(Progress& progress);
    /// Adds what the lines do not tell.
    virtual void describe(RunInfo& info) const { info.growing = following_; }

private:
    void useAsBaseline(std::shared_ptr<recording::Recording> other);

    std::shared_ptr<recording::Recording> recording_;
    bool following_;
    FileStamp stamp_;
    Diagnostics refusal_;
    RunInfo info_;
    /// How much the catalog held when `info_` was made. Nothing if that is out of date for another reason.
    std::optional<std::size_t> describedAt_;
};

/// It plays the whole recording once, and leaves the cursor at the first tick.
std::unique_ptr<RunSource> makeRecordingSource(std::shared_ptr<recording::Recording> recording, Progress& progress,
                                               Following following = Following::No);

} // namespace reeve
