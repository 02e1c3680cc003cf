#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace reeve::bench {

/// Collects one run's measured figures, and prints each beside its goal.
class Table {
public:
    void atLeast(const std::string& what, double measured, double goal);
    void atMost(const std::string& what, double measured, double goal);
    /// A figure that has no goal, or the reason that something was skipped.
    void note(const std::string& text);
    /// Prints all the rows again, without the notes.
    void summarise() const;
    bool missed() const { return missed_; }

private:
    void row(const std::string& what, double measured, const std::string& goal, bool met);

    bool missed_ = false;
    std::string rows_;
};

/// The least processor time of `repeats` calls, so that other programs on the machine matter little.
double cpuSeconds(const std::function<void()>& work, int repeats = 1);
double wallSeconds(const std::function<void()>& work);

/// Bytes allocated and not yet freed.
std::size_t heapBytes();

/// A path in the public data beside the project. A group skips what needs it when it does not exist.
std::filesystem::path sharedPath(const std::string& relative);

bool addGroup(const std::string& name, void (*measure)(Table&));

} // namespace reeve::bench

/// Adds a function to the group that `./dev bench NAME` runs. A group may have several.
#define REEVE_BENCH(name, function)                                                                                    \
    [[maybe_unused]] static const bool function##Registered = reeve::bench::addGroup(name, function);
