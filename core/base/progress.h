#pragma once

#include <atomic>

namespace reeve {

/// Shared by a long piece of work and whoever waits for it, on any two threads. Cancelled work returns early with
/// whatever it has.
class Progress {
public:
    void cancel() { cancelled_.store(true, std::memory_order_relaxed); }
    bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

    /// Sets the share that is done, from 0 to 1.
    void report(double done) { done_.store(done, std::memory_order_relaxed); }
    /// Negative until something is reported.
    double done() const { return done_.load(std::memory_order_relaxed); }

private:
    std::atomic<bool> cancelled_ = false;
    std::atomic<double> done_ = -1;
};

} // namespace reeve
