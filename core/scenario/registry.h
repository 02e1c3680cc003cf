#pragma once

#include "core/scenario/param.h"
#include "core/scenario/rules.h"

#include <tl/expected.hpp>

#include <functional>

namespace reeve {

class Args;
class Fields;
class SimEditor;
class Viewpoint;

struct ActionKind {
    std::string name;
    std::string help;
    /// If the first is of the kind `Slot`, it is what the node acts on.
    Params params;
    std::function<std::shared_ptr<const Action>(Args&)> make;
};

/// A value in a guard, in thousandths. A test gives 0 or `termUnit`.
using TermValue = std::int64_t;
inline constexpr TermValue termUnit = 1000;
using Term = std::function<TermValue(const Viewpoint&)>;

/// A word of the guard language, such as `load` or `stock(job, wood)`.
struct TermKind {
    /// When its value can change.
    enum class Changes : std::uint8_t {
        AnyTime,
        /// Only through the agent's own actions, or through changes that its searches also watch.
        WithSearches,
        /// Only at a tick at which the agent is woken anyway.
        Announced
    };

    std::string name;
    std::string help;
    /// Given in this order, in brackets.
    Params params;
    /// Whether it is true or false, rather than a number to compare.
    bool isTest = false;
    /// Whether it speaks of the agent that asks.
    bool needsAgent = true;
    Changes changes = Changes::AnyTime;
    std::function<Term(Args&)> make;
    /// Whether it reads only `Viewpoint::run`, and so can also be asked of a recording.
    bool anyRun = false;
    /// Whether it is quick to ask, and the same for every agent unless an argument speaks of the job.
    bool isShared = false;
};

/// Nothing, or why the order could not apply. A rejected order changes nothing.
using Applied = tl::expected<void, std::string>;

struct OrderKind {
    std::string name;
    std::string help;
    Params params;
    std::function<Applied(SimEditor&, const Fields&)> apply;
    /// Finds what the parameters alone cannot say is wrong. May be empty.
    std::function<Applied(const Fields&)> check;
};

/// Everything that rules can name and that is written in C++. A value given to the loader, so a host can add to it.
struct Registry {
    std::vector<ActionKind> actions;
    std::vector<TermKind> terms;
    std::vector<OrderKind> orders;
    /// Starts with the engine's own, in the order of reasons.h.
    std::vector<ReasonDef> reasons;
    /// The kinds of problem that are no reason's name, for `no_problem`.
    std::vector<std::string> problems;

    const ActionKind* findAction(std::string_view name) const;
    const TermKind* findTerm(std::string_view name) const;
    const OrderKind* findOrder(std::string_view name) const;
};

} // namespace reeve
