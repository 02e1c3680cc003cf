#include "app/cli/progress_line.h"

#include "core/base/text.h"
#include "core/files/platform.h"

#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace reeve::cli {

ProgressLine::ProgressLine(std::function<std::string()> text) {
    if (!isTerminal(stderr))
        return;
    writer_ = std::jthread([text = std::move(text)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;
        while (!pause.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return stop.stop_requested(); }))
            writeToStandardStream(stderr, "\r" + printable(text()) + "\033[K");
        writeToStandardStream(stderr, "\r\033[K");
    });
}

} // namespace reeve::cli
