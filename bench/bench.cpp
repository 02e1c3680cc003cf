#include "bench/bench.h"

#include "core/base/text.h"

#include <QApplication>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <malloc.h>
#include <map>

namespace reeve::bench {
namespace {

std::map<std::string, std::vector<void (*)(Table&)>>& groups() {
    static std::map<std::string, std::vector<void (*)(Table&)>> all;
    return all;
}

} // namespace

void Table::atLeast(const std::string& what, double measured, double goal) {
    row(what, measured, fmt::format("at least {:g}", goal), measured >= goal);
}

void Table::atMost(const std::string& what, double measured, double goal) {
    row(what, measured, fmt::format("at most {:g}", goal), measured <= goal);
}

void Table::note(const std::string& text) {
    fmt::print("  {}\n", text);
    std::fflush(stdout);
}

void Table::row(const std::string& what, double measured, const std::string& goal, bool met) {
    missed_ = missed_ || !met;
    const std::string text = fmt::format("{:<76} {:>9.4g}  {:<14} {}", what, measured, goal, met ? "met" : "MISSED");
    rows_ += "  " + text + '\n';
    note(text);
}

void Table::summarise() const {
    fmt::print("\nall goals\n{}", rows_);
}

double cpuSeconds(const std::function<void()>& work, int repeats) {
    double least = std::numeric_limits<double>::max();
    for (int i = 0; i < repeats; ++i) {
        const std::clock_t start = std::clock();
        work();
        least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

double wallSeconds(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::size_t heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

std::filesystem::path sharedPath(const std::string& relative) {
    return std::filesystem::path(REEVE_SOURCE_DIR) / "../shared" / relative;
}

bool addGroup(const std::string& name, void (*measure)(Table&)) {
    groups()[name].push_back(measure);
    return true;
}

} // namespace reeve::bench

int main(int argc, char** argv) {
    using namespace reeve::bench;
    std::vector<std::string> known;
    for (const auto& [name, measures] : groups())
        known.push_back(name);
    const std::vector<std::string> chosen = argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : known;
    for (const std::string& name : chosen) {
        if (!groups().contains(name)) {
            fmt::print(stderr, "{}\n", reeve::unknownName("group", name, known));
            return 2;
        }
    }

    const QTemporaryDir home;
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(folder, home.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    Table table;
    for (const std::string& name : chosen) {
        fmt::print("{}\n", name);
        for (const auto measure : groups()[name])
            measure(table);
    }
    if (chosen.size() > 1)
        table.summarise();
    return table.missed() ? 1 : 0;
}
