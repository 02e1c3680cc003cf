#pragma once

#include "core/base/function_ref.h"
#include "core/base/progress.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace reeve {

/// Calls `work` for each number below `count`, in no fixed order, until cancelled. 0 threads is one a core. An
/// exception cancels the rest, and is thrown again here.
void inParallel(std::size_t count, unsigned threads, Progress& progress, FunctionRef<void(std::size_t)> work);

/// Runs tasks on other threads, and hands back what they found in the order in which they were added. So a caller that
/// chooses each task by the results that it has had gets the same results with any number of threads.
class TaskQueue {
public:
    /// What a task returns, to be run on the caller's thread.
    using Reply = std::function<void()>;

    /// 0 threads is one a core. With 1, the caller runs each task when it asks for the result.
    explicit TaskQueue(unsigned threads);

    void add(std::function<Reply()> task);
    /// How many have been added and not yet replied.
    std::size_t size() const { return replies_.size(); }
    /// Waits for the oldest task. It throws what that threw.
    Reply takeOldest();

private:
    void work(const std::stop_token& stop);

    std::deque<std::future<Reply>> replies_;
    std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<std::packaged_task<Reply()>> waiting_;
    /// Last, so that they have ended before the rest goes.
    std::vector<std::jthread> workers_;
};

} // namespace reeve
