#include "app/cli/progress_line.h"

#include <fmt/format.h>

#include <condition_variable>
#include <unistd.h>

namespace reeve::cli {

ProgressLine::ProgressLine(std::function<std::string()> text) {
    if (isatty(STDERR_FILENO) == 0)
        return;
    writer_ = std::jthread([text = std::move(text)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;
        while (!pause.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return stop.stop_requested(); }))
            fmt::print(stderr, "\r{}\033[K", text());
        fmt::print(stderr, "\r\033[K");
    });
}

} // namespace reeve::cli
