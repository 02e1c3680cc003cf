#include "app/cli/long_run.h"

#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <unistd.h>

namespace reeve::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

} // namespace

Result<Tick> readWhen(const Clock& clock, const std::string& option, const std::string& text) {
    if (const std::optional<Tick> tick = clock.parse(text))
        return *tick;
    return errorIn("reeve", fmt::format("{} must be a tick from 0 to {}, a time such as 14:30, or a day and a time in "
                                        "the run such as \"2 14:30\", not {}",
                                        option, limits::ticks, inQuotes(text)));
}

bool runShowingProgress(Simulation& simulation, Tick until, const std::function<Next()>& afterTick) {
    using namespace std::chrono;
    constexpr auto slice = 50ms;
    constexpr auto betweenReports = 250ms;
    const auto before = std::signal(SIGINT, [](int /*signal*/) { interrupted = 1; });
    const bool onTerminal = isatty(STDERR_FILENO) != 0;
    auto reported = steady_clock::now();
    bool shown = false;
    for (Tick stride = 1; simulation.now() < until && interrupted == 0;) {
        const auto began = steady_clock::now();
        simulation.runTo(simulation.now() + (afterTick ? 1 : std::min(stride, until - simulation.now())));
        if (afterTick && afterTick() == Next::Stop)
            until = simulation.now();
        const auto ended = steady_clock::now();
        stride = std::clamp(ended - began < slice ? stride * 2 : stride / 2, 1, ticksPerHour);
        if (onTerminal && ended - reported > betweenReports) {
            fmt::print(stderr, "\rday {}, {}%\033[K", simulation.scenario().clock.format(simulation.now()),
                       std::int64_t{100} * simulation.now() / until);
            reported = ended;
            shown = true;
        }
    }
    std::signal(SIGINT, before);
    if (shown)
        fmt::print(stderr, "\r\033[K");
    if (simulation.now() < until)
        fmt::print(stderr, "reeve: stopped at tick {} of {}\n", simulation.now(), until);
    return simulation.now() >= until;
}

} // namespace reeve::cli
