#include "app/cli/progress_line.h"

#include "core/base/text.h"

#include <condition_variable>
#include <cstdio>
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
            std::fputs(("\r" + printable(text()) + "\033[K").c_str(), stderr);
        std::fputs("\r\033[K", stderr);
    });
}

} // namespace reeve::cli
