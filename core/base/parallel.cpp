#include "core/base/parallel.h"

#include <algorithm>

namespace reeve {
namespace {

std::size_t threadCount(unsigned asked) {
    return asked > 0 ? asked : std::max(1U, std::thread::hardware_concurrency());
}

} // namespace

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
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < std::min(threadCount(threads), count))
            helpers.emplace_back(share);
        share();
    }
    if (failure)
        std::rethrow_exception(failure);
}

TaskQueue::TaskQueue(unsigned threads) {
    while (threadCount(threads) > 1 && workers_.size() < threadCount(threads))
        workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void TaskQueue::add(std::function<Reply()> task) {
    const std::scoped_lock lock(mutex_);
    replies_.push_back(waiting_.emplace_back(std::move(task)).get_future());
    added_.notify_one();
}

TaskQueue::Reply TaskQueue::takeOldest() {
    std::future<Reply> oldest = std::move(replies_.front());
    replies_.pop_front();
    if (workers_.empty()) {
        waiting_.front()();
        waiting_.pop_front();
    }
    return oldest.get();
}

void TaskQueue::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (added_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        std::packaged_task<Reply()> task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
        lock.lock();
    }
}

} // namespace reeve
