#include "bench/bench.h"
#include "core/recording/recording_source.h"

#include <fmt/format.h>

#include <fstream>
#include <malloc.h>
#include <random>

namespace reeve::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t gigabyte = std::uintmax_t{1} << 30;
constexpr int agentCount = 500;
constexpr int objectCount = 5000;
constexpr int side = 256;

struct Folder {
    fs::path path = fs::temp_directory_path() / fmt::format("reeve-recordings-{:08x}", std::random_device()());

    Folder() { fs::create_directory(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
};

/// One step of a job that uses every panel: nodes, positions, needs, stocks, queues, searches and failures.
void addStep(std::string& out, int tick, int agent, int step, std::minstd_rand& random) {
    const auto line = [&](std::string_view event, const std::string& keys) {
        fmt::format_to(std::back_inserter(out),
                       R"({{"tick":{},"event":"{}","agent":"worker{}",{}}})"
                       "\n",
                       tick, event, agent, keys);
    };
    const auto object = random() % objectCount;
    switch (step % 12) {
    case 0:
        line("start", R"("state":"gather","priority":"job_normal","category":"work")");
        return line("enter", R"("path":"gather/search")");
    case 1:
        return line("enter", fmt::format(R"("path":"gather/go/follow","target":"store{}")", object));
    case 7:
        line("enter", R"("path":"gather/take")");
        return line("stock", fmt::format(R"("object":"store{}","good":"wood","count":{})", object, random() % 50));
    case 8:
        return line("need", fmt::format(R"("need":"hunger","level":{},"rate":-0.01)", random() % 100));
    case 9:
        return line("carry", fmt::format(R"("goods":{{"wood":{}}})", random() % 10));
    case 10:
        if (random() % 4 != 0)
            return line("end", R"("state":"gather","result":"success")");
        line("search",
             fmt::format(R"("refused":{{"depleted":3}},"candidates":[{{"id":"store{}","refused":"depleted"}}])",
                         object));
        return line("end", R"("state":"gather","result":"fail","reason":"depleted")");
    case 11:
        return line(
            "queue",
            R"("entries":[{"state":"eat","verdict":"off_schedule"},{"state":"gather","verdict":"waiting_for_current"}])");
    default:
        return line("move", fmt::format(R"("at":[{},{}])", random() % side, random() % side));
    }
}

bool record(const fs::path& path, std::uintmax_t bytes) {
    std::ofstream file(path, std::ios::binary);
    std::string out = fmt::format(R"({{"tick":0,"event":"header","version":1,"map":{{"size":[{0},{0}]}}}})"
                                  "\n",
                                  side);
    for (int object = 0; object < objectCount; ++object)
        out += fmt::format(R"({{"tick":0,"event":"object","object":"store{}","type":"shelf","at":[{},{}]}})"
                           "\n",
                           object, object % side, object / side * 8);
    std::minstd_rand random(1);
    std::uintmax_t written = 0;
    for (int tick = 0; written < bytes && file; ++tick) {
        for (int agent = tick % 5; agent < agentCount; agent += 5)
            addStep(out, tick, agent, tick / 5 + agent, random);
        file << out;
        written += out.size();
        out.clear();
    }
    return static_cast<bool>(file.flush());
}

/// The most that the whole process has had in memory since the last call.
double peakMegabytes() {
    double kilobytes = std::numeric_limits<double>::infinity();
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;)
        if (word == "VmHWM:")
            status >> kilobytes;
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
    return kilobytes / 1024;
}

void measure(Table& table) {
    const Folder folder;
    const fs::path small = folder.path / "small.trace.jsonl";
    const fs::path large = folder.path / "large.trace.jsonl";
    if (!record(small, gigabyte / 10) || !record(large, gigabyte))
        return table.atLeast("room for 1.1 GB in the temporary folder", 0, 1);

    Progress progress;
    std::unique_ptr<RunSource> source;
    const auto open = [&](const fs::path& path) {
        source.reset();
        return cpuSeconds([&] { source = makeRecordingSource(readRecording(path, progress).value(), progress); });
    };
    const double tenth = (open(small) + open(small)) / 2;
    source.reset();
    peakMegabytes();
    peakMegabytes();
    const double whole = open(large);
    const FileFollower::Contents contents = source->file()->contents();

    constexpr int seeks = 100;
    std::minstd_rand random(2);
    double slowest = 0;
    double total = 0;
    for (int i = 0; i < seeks; ++i) {
        const double seconds = cpuSeconds([&] {
            source->seek(static_cast<Tick>(random() % static_cast<unsigned>(contents.last)), progress);
            source->frame({{Rect::sized({0, 0}, 64, 48)}, {"worker7"}});
        });
        slowest = std::max(slowest, seconds);
        total += seconds;
    }
    table.note(fmt::format(
        "1 GB, {} agents, {} ticks: opens in {:.1f} s; a seek with its frame takes {:.0f} ms, at most {:.0f} ms",
        agentCount, contents.last, whole, 1000 * total / seeks, 1000 * slowest));
    table.atMost("lines skipped", static_cast<double>(contents.remarks.size()), 0);
    table.atMost("opening 1 GB / opening a tenth of it", whole / tenth, 12);
    table.atMost("peak memory of the process, opening 1 GB and seeking, MB", peakMegabytes(), 512);
    table.atMost("the slowest of 100 seeks / opening", slowest / whole, 0.01);
}

} // namespace

REEVE_BENCH("recordings", measure)

} // namespace reeve::bench
