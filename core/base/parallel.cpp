#include "core/base/parallel.h"

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

namespace reeve {

void inParallel(std::size_t count, unsigned threads, Progress& progress, FunctionRef<void(std::size_t)> work) {
    std::atomic<std::size_t> next = 0;
    std::mutex failing;
    std::exception_ptr failure;
    const auto share = [&] {
        try {
            for (std::size_t index = next++; index < count && !progress.cancelled(); index = next++)
                work(index);
        } catch (...) {
            const std::scoped_lock lock(failing);
            failure = std::current_exception();
            progress.cancel();
        }
    };
    {
        const std::size_t wanted = threads > 0 ? threads : std::thread::hardware_concurrency();
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < std::min(wanted, count))
            helpers.emplace_back(share);
        share();
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace reeve
