#include "core/recording/recorded_source.h"

#include "core/base/json.h"
#include "core/recording/hits.h"
#include "core/recording/recorded_report.h"
#include "core/recording/views.h"

#include <fstream>
#include <sstream>

namespace reeve {
namespace {

namespace fs = std::filesystem;
using recording::Recording;

/// A file that still has these bytes at both ends of what was read has only grown.
constexpr std::uint64_t bytesCompared = 4096;
constexpr std::size_t stopsRemembered = 200;

Result<std::unique_ptr<std::istream>> openFile(const fs::path& path) {
    std::error_code error;
    if (const fs::file_status status = fs::status(path, error); fs::exists(status) && !fs::is_regular_file(status))
        return errorIn(path.string(), fs::is_directory(status) ? "this is a folder, not a file"
                                                               : "a recording must be a file that can be read twice");
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*file)
        return errorIn(path.string(), "cannot be opened: " + std::generic_category().message(errno));
    return file;
}

class Source : public RecordedSource, Stepper {
public:
    Source(fs::path path, Following following) : path_(std::move(path)), following_(following == Following::Yes) {}

    /// On failure, what was open stays.
    Result<void> load(std::unique_ptr<std::istream> stream, Progress& progress) {
        const Stamp stamp = stampNow();
        auto fresh = std::make_unique<Recording>(path_.string());
        fresh->reader().attach(std::move(stream));
        if (Result<void> read = fresh->readOn(progress); !read)
            return read;
        if (fresh->empty() && (!following_ || fresh->remarkCount() > 0)) {
            Diagnostics errors = fresh->remarks();
            errors.resize(std::min<std::size_t>(errors.size(), 5));
            errors.push_back(
                {path_.string(), 0, 0,
                 R"(this holds no event; a recording has one JSON object a line, each with "tick" and "event")"});
            return tl::unexpected(std::move(errors));
        }
        recording_ = std::move(fresh);
        stamp_ = stamp;
        ends_ = endsNow();
        rewind();
        return {};
    }

    Change poll(Progress& progress) override {
        const Stamp stamp = stampNow();
        if (!following_ || stamp == stamp_)
            return Change::None;
        // A file that is gone may be about to come back, and the open one can still be read.
        Result<std::unique_ptr<std::istream>> file = openFile(path_);
        if (!file)
            return Change::None;
        const bool grew = stamp.size > stamp_.size;
        stamp_ = stamp;
        recording::LineReader reader;
        reader.attach(std::move(*file));
        if (grew && !recording_->empty() && ends_ == endsIn(reader)) {
            const int run = recording_->run();
            recording_->reader() = std::move(reader);
            refusal_ = refusalOf(recording_->readOn(progress));
            ends_ = endsNow();
            if (recording_->run() != run) {
                rewind();
                return Change::Replaced;
            }
            seek(tick_, progress);
            return Change::Grew;
        }
        refusal_ = refusalOf(openFile(path_).and_then([&](auto again) { return load(std::move(again), progress); }));
        if (!refusal_.empty()) {
            // The old index must not be used on the new bytes.
            recording_ = std::make_unique<Recording>(path_.string());
            rewind();
        }
        return Change::Replaced;
    }

    RunInfo info() override {
        RunInfo info = infoOf(*recording_);
        info.growing = following_;
        return info;
    }
    Tick tick() const override { return tick_; }
    bool empty() const override { return recording_->empty(); }
    Tick firstTick() const override { return recording_->firstTick(); }
    Tick lastTick() const override { return recording_->lastTick(); }
    Diagnostics remarks() const override { return recording_->remarks(); }
    std::int64_t remarkCount() const override { return recording_->remarkCount(); }
    std::vector<std::string> unknownEvents() const override { return recording_->unknownEvents(); }
    Diagnostics refusal() const override { return refusal_; }

    void seek(Tick to, Progress& /*progress*/) override { moveTo(to); }
    std::optional<Halt> runTo(Tick to, Progress& progress) override {
        const std::optional<recording::Match> match = watcher_.next(*recording_, cursor_, tick_, within(to), progress);
        if (match || !progress.cancelled())
            moveTo(match ? match->tick : to);
        if (!match)
            return std::nullopt;
        stops_[match->tick] = match->halt.text;
        if (stops_.size() > stopsRemembered)
            stops_.erase(stops_.begin());
        return match->halt;
    }

    Frame frame(const FrameRequest& request) override {
        Frame frame = frameOf(snapshot(), request);
        frame.reached = lastTick();
        return frame;
    }
    std::vector<AgentView> agents() override {
        std::vector<AgentView> all;
        for (std::size_t i = 0; i < cursor_.moment.agents.size(); ++i)
            if (cursor_.moment.agents[i].present)
                all.push_back(viewOf(snapshot(), catalog().agents.names()[i], cursor_.moment.agents[i]));
        return all;
    }
    Layer<std::uint16_t> layer(MapLayer kind, const Viewport& view, const std::string& /*subject*/) override {
        return kind == MapLayer::Danger ? dangerOf(snapshot(), view) : Layer<std::uint16_t>();
    }
    std::vector<LogEntry> events(const LogQuery& query) override { return logOf(*recording_, query); }
    std::vector<SeriesPoint> series(const SeriesKey& key, Tick from, Tick to, int points) override {
        return recording_->digest().series(key, std::max(from, firstTick()), std::min(to, lastTick()), points,
                                           recording_->end().moment, catalog());
    }

    Result<Answer> explain(const WhyQuestion& question) override { return answerOf(snapshot(), question); }
    Deferred<Value> why(const WhyQuestion& question) override {
        const Result<Answer> answer = explain(question);
        Value value = answer ? toValue(*answer, catalog().header.info.clock)
                             : Value::object({{"text", capitalised(answer.error().front().message) + '.'}});
        if (isClockless(catalog().header.info.clock))
            value.erase("time");
        return [value](Progress&) { return value; };
    }

    Report findings() override { return reportOf(*recording_, cursor_.moment, tick_); }
    Deferred<Value> report() override {
        return [value = toValue(findings())](Progress&) { return value; };
    }

    Stepper* stepper() override { return this; }
    Timeline timeline(const TimelineQuery& query) override {
        Timeline timeline = recording_->digest().timeline(query, lastTick(), catalog());
        for (auto stop = stops_.lower_bound(query.from); stop != stops_.end() && stop->first <= query.to; ++stop)
            timeline.marks.push_back({stop->first, TimelineMark::Kind::Breakpoint, stop->second});
        return timeline;
    }
    int laneOf(const std::string& agent) override {
        const std::optional<std::size_t> lane = catalog().agents.find(catalog().names.find(agent));
        return lane ? static_cast<int>(*lane) : -1;
    }
    std::vector<std::string> setBreakpoints(const std::vector<Breakpoint>& breakpoints) override {
        watcher_ = recording::Watcher(breakpoints);
        std::vector<std::string> problems;
        problems.reserve(breakpoints.size());
        for (const Breakpoint& breakpoint : breakpoints)
            problems.push_back(whyNeverMet(breakpoint, *recording_));
        return problems;
    }
    bool stepTo(const Breakpoint& goal, bool forwards, Progress& progress) override {
        if (!whyNeverMet(goal, *recording_).empty())
            return false;
        const std::optional<recording::Match> match =
            recording::Watcher({goal}).next(*recording_, cursor_, tick_, forwards ? lastTick() : firstTick(), progress);
        if (match)
            moveTo(match->tick);
        return match.has_value();
    }

private:
    struct Stamp {
        std::uintmax_t size = 0;
        fs::file_time_type written;

        bool operator==(const Stamp&) const = default;
    };

    static Diagnostics refusalOf(const Result<void>& result) { return result ? Diagnostics() : result.error(); }

    Stamp stampNow() const {
        std::error_code unknown;
        return following_ ? Stamp{fs::file_size(path_, unknown), fs::last_write_time(path_, unknown)} : Stamp();
    }
    std::string endsIn(recording::LineReader& reader) const {
        const std::uint64_t read = recording_->end().bookmark.offset;
        const std::uint64_t count = std::min(read, bytesCompared);
        return reader.bytes(0, count) + reader.bytes(read - count, count);
    }
    std::string endsNow() const { return endsIn(recording_->reader()); }

    const recording::Catalog& catalog() const { return recording_->catalog(); }
    recording::Snapshot snapshot() const { return {catalog(), cursor_.moment, tick_}; }
    Tick within(Tick tick) const { return std::clamp(tick, firstTick(), lastTick()); }

    void moveTo(Tick to) {
        tick_ = within(to);
        recording_->seek(cursor_, tick_);
    }

    /// For another run: the cursor keeps its tick, as far as that run goes.
    void rewind() {
        cursor_ = recording_->checkpoints().front();
        watcher_ = recording::Watcher(watcher_.breakpoints());
        stops_.clear();
        moveTo(tick_);
    }

    fs::path path_;
    bool following_;
    Stamp stamp_;
    std::string ends_;
    Diagnostics refusal_;
    std::unique_ptr<Recording> recording_;
    recording::Playhead cursor_;
    Tick tick_ = 0;
    recording::Watcher watcher_;
    std::map<Tick, std::string> stops_;
};

Result<std::unique_ptr<RecordedSource>> loaded(std::unique_ptr<Source> source, std::unique_ptr<std::istream> stream,
                                               Progress& progress) {
    if (Result<void> read = source->load(std::move(stream), progress); !read)
        return tl::unexpected(std::move(read.error()));
    return source;
}

} // namespace

bool isRecording(const fs::path& path) {
    if (const std::string extension = foldedName(path.extension().string());
        extension.ends_with("jsonl") || extension.ends_with("ndjson"))
        return true;
    Result<std::unique_ptr<std::istream>> file = openFile(path);
    if (!file)
        return false;
    recording::LineReader reader;
    reader.attach(std::move(*file));
    const std::string beginning = decodeText(reader.bytes(0, 1 << 16));
    const std::string_view text = trimmed(beginning);
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.find("\"event\"") == std::string_view::npos)
        return false;
    // A header may be longer than what was read.
    const Result<Value> value = parseJson(std::string(line));
    return value ? value->has("event") : line.substr(0, 40).find("\"header\"") != std::string_view::npos;
}

Result<std::unique_ptr<RecordedSource>> openRecording(const fs::path& path, Following following, Progress& progress) {
    return openFile(path).and_then([&](std::unique_ptr<std::istream> file) {
        return loaded(std::make_unique<Source>(path, following), std::move(file), progress);
    });
}

Result<std::unique_ptr<RecordedSource>> readRecording(std::string bytes, std::string name) {
    Progress progress;
    return loaded(std::make_unique<Source>(std::move(name), Following::No),
                  std::make_unique<std::istringstream>(std::move(bytes)), progress);
}

} // namespace reeve
