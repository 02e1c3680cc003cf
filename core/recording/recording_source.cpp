#include "core/recording/recording_source.h"

#include "core/base/json.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/recording/expectation_file.h"
#include "core/replay/history.h"

#include <fstream>
#include <random>
#include <sstream>

namespace reeve {
namespace {

namespace fs = std::filesystem;
using recording::LineKind;
using recording::Player;
using recording::Recording;

constexpr HistoryOptions recordingHistory{.budget = std::size_t{320} << 20, .findsLoops = true};

Result<std::unique_ptr<std::istream>> openFile(const fs::path& path) {
    std::error_code error;
    if (const fs::file_status status = fs::status(path, error); fs::exists(status) && !fs::is_regular_file(status))
        return errorIn(pathText(path), fs::is_directory(status) ? "this is a folder, not a file"
                                                                : "a recording must be a file that can be read twice");
    return openToRead(path);
}

Result<std::shared_ptr<Recording>> readAll(std::string name, Recording::Opener open, Progress& progress,
                                           Following following) {
    auto recording = std::make_shared<Recording>(std::move(name), std::move(open));
    if (const Result<void> read = recording->readOn(progress); !read)
        return tl::unexpected(read.error());
    if (!recording->empty() || (following == Following::Yes && recording->remarkCount() == 0))
        return recording;
    Diagnostics errors = recording->remarks();
    errors.resize(std::min<std::size_t>(errors.size(), 5));
    errors.push_back({recording->name(), 0, 0,
                      R"(this holds no event; a recording has one JSON object a line, each with "tick" and "event")"});
    return tl::unexpected(std::move(errors));
}

RunInfo infoOf(const Recording& recording) {
    const recording::Catalog& catalog = recording.catalog();
    const Rules& rules = catalog.header.rules;
    RunInfo info = catalog.header.info;
    info.path = recording.name();
    info.firstTick = recording.firstTick();
    info.teams = rules.teams.names();
    info.states = rules.states.names();
    for (const NeedDef& need : rules.needs)
        if (std::ranges::count(info.needs, need.name, &NeedLine::name) == 0)
            info.needs.push_back({need.name});
    for (const GoodDef& good : rules.goods)
        info.looks.goods.try_emplace(good.name, good.name);
    info.reasons.try_emplace("finished", rules.reasons[recording::finishedReason].label);
    if (catalog.extent == Pos())
        info.lacks["map"] = "This recording has no positions. The map wants “move” events:\n"
                            R"({"tick": 5, "event": "move", "agent": "ada", "at": [3, 4]})";
    if (!recording.has(LineKind::Enter))
        info.lacks["graph"] = "This recording names no nodes. The graph wants “enter” events:\n"
                              R"({"tick": 5, "event": "enter", "agent": "ada", "path": "work/search"})";
    if (!recording.has(LineKind::Queue))
        info.lacks["queue"] =
            "This recording has no queues. This panel wants “queue” events, each with an agent's entries.";
    if (!recording.has(LineKind::Need) && rules.goods.size() == 0)
        info.lacks["plots"] = "This recording has no levels. The plots want “need” or “stock” events.";
    return info;
}

/// A catalog only grows, so this changes whenever it learns of something that a breakpoint can name.
std::size_t namesIn(const Recording& recording) {
    const Rules& rules = recording.catalog().header.rules;
    return rules.states.size() + rules.nodes.size() + rules.reasons.size() + rules.needs.size() + rules.goods.size();
}

/// The same for its graphs' edges too, which it learns as the lines are played.
std::size_t namesAndEdgesIn(const Recording& recording) {
    std::size_t count = namesIn(recording);
    for (const auto& [name, graph] : recording.catalog().header.info.graphs)
        count += graph.edges.size();
    return count;
}

} // namespace

RecordingSource::RecordingSource(std::shared_ptr<Recording> recording, Progress& progress, Following following)
    : RunSource(std::make_unique<History>(std::make_unique<Player>(recording), recordingHistory)),
      recording_(std::move(recording)), following_(following == Following::Yes) {
    playToTheEnd(progress);
}

const RunInfo& RecordingSource::info() {
    if (const std::size_t known = namesAndEdgesIn(*recording_); std::exchange(describedAt_, known) == known)
        return info_;
    const int revision = info_.revision;
    info_ = infoOf(*recording_);
    info_.revision = revision + 1;
    describe(info_);
    // A team with no agents, such as the owner of the trees, has no colour and nothing to narrow down to.
    std::erase_if(info_.teams, [&](const std::string& name) {
        const std::vector<Tracks::OfAgent>& agents = history().tracks().agents();
        return std::ranges::count(agents, history().view().rules.teams.find(name), &Tracks::OfAgent::team) == 0;
    });
    return info_;
}

FileFollower::Change RecordingSource::poll(Progress& progress) {
    const fs::path path = utf8Path(recording_->name());
    std::error_code gone;
    const FileStamp stamp = stampOfFile(path, gone);
    // A file that is gone may be about to come back, and the open one can still be read.
    if (!following_ || gone || std::exchange(stamp_, stamp) == stamp ||
        (stamp.first == recording_->size() && recording_->isStillThere()))
        return Change::None;
    const Change change = readOn(path, progress);
    playToTheEnd(progress);
    return change;
}

FileFollower::Change RecordingSource::readOn(const fs::path& path, Progress& progress) {
    const Tick cursor = tick();
    const int run = recording_->run();
    const int edition = recording_->edition();
    const std::size_t names = namesIn(*recording_);
    const bool grew = pathText(path) == recording_->name() && !recording_->empty() && recording_->isStillThere();
    auto fresh = grew ? recording_ : std::make_shared<Recording>(pathText(path), [path] { return openFile(path); });
    const Result<void> read = fresh->readOn(progress);
    refusal_ = !read ? read.error() : fresh->empty() ? fresh->remarks() : Diagnostics();
    const bool replaced = !grew || fresh->run() != run;
    recording_ = std::move(fresh);
    const Tick added = recording_->earliestAdded();
    const bool anew = replaced || recording_->edition() != edition || added <= history().first();
    const bool changesThePast = anew || added <= history().reached();
    if (anew) {
        history().restart(std::make_unique<Player>(recording_));
        describedAt_.reset();
    } else if (changesThePast) {
        history().extendFrom(added);
    }
    if (changesThePast)
        history().seek(cursor, progress);
    if (changesThePast || namesIn(*recording_) != names)
        rulesChanged();
    return replaced ? Change::Replaced : Change::Grew;
}

void RecordingSource::playToTheEnd(Progress& progress) {
    if (const Tick cursor = tick(); history().reached() < recording_->lastTick()) {
        history().seek(recording_->lastTick(), progress);
        history().seek(cursor, progress);
    }
    describedAt_.reset();
}

FileFollower::Contents RecordingSource::contents() const {
    return {recording_->firstTick(),   recording_->lastTick(), recording_->empty(),
            recording_->remarkCount(), recording_->remarks(),  refusal_};
}

Deferred<Result<std::vector<ExpectationResult>>> RecordingSource::checkExpectations() {
    return [own = std::make_shared<Recording>(*recording_),
            only = team()](Progress& progress) -> Result<std::vector<ExpectationResult>> {
        const fs::path path = expectationFileFor(utf8Path(own->name()));
        if (std::error_code unknown; !fs::exists(path, unknown))
            return {};
        return readExpectationFile(path, *own).map([&](const std::vector<Expectation>& expectations) {
            Player player(own, only);
            return reeve::checkExpectations(player, expectations, progress);
        });
    };
}

Diagnostics RecordingSource::checkExpectation(const Value& record) const {
    Recording own = *recording_;
    const Result<std::vector<Expectation>> read = readExpectations(toJson(Value::array({record})), {}, own);
    return read ? Diagnostics() : read.error();
}

Result<void> RecordingSource::compareWith(const std::string& path, Progress& progress) {
    return readRecording(utf8Path(path), progress).map([&](std::shared_ptr<Recording> other) {
        useAsBaseline(std::move(other));
    });
}

/// The game is likely to write over the file, so the baseline is a copy, which lasts as long as it is in use.
Result<void> RecordingSource::pinBaseline(Progress& progress) {
    std::error_code error;
    const std::shared_ptr<fs::path> copy(
        new fs::path(fs::temp_directory_path(error) /
                     utf8Path("reeve-baseline-" + std::to_string(std::random_device()()) + ".jsonl")),
        [](const fs::path* path) {
            std::error_code ignored;
            fs::remove(*path, ignored);
            delete path;
        });
    OutputFile out(*copy);
    recording_->copyBytesTo(out.stream());
    if (Result<void> written = out.commit(); !written)
        return written;
    return readAll(
               recording_->name(), [copy] { return openFile(*copy); }, progress, Following::No)
        .map([&](std::shared_ptr<Recording> kept) { useAsBaseline(std::move(kept)); });
}

void RecordingSource::useAsBaseline(std::shared_ptr<Recording> other) {
    setBaseline(std::make_shared<History>(std::make_unique<Player>(std::move(other))));
}

Result<std::shared_ptr<Recording>> readRecording(const fs::path& path, Progress& progress, Following following) {
    return readAll(
        pathText(path), [path] { return openFile(path); }, progress, following);
}

Result<std::shared_ptr<Recording>> readRecordingBytes(std::string bytes, std::string name) {
    Progress progress;
    return readAll(
        std::move(name), [bytes = std::move(bytes)] { return std::make_unique<std::istringstream>(bytes); }, progress,
        Following::No);
}

std::unique_ptr<RunSource> makeRecordingSource(std::shared_ptr<Recording> recording, Progress& progress,
                                               Following following) {
    return std::make_unique<RecordingSource>(std::move(recording), progress, following);
}

} // namespace reeve
