#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <optional>
#include <string>
#include <vector>

// What `why` says, by name and as plain values. Whatever is empty does not apply.

namespace reeve {

/// An event without which the agent would not be blocked in this way.
struct Cause {
    Tick tick = 0;
    /// `took_last`, `filled`, `claimed`, `threshold`, `schedule`, `order`, `setup`, `planner`, `recipe`, `threat` or
    /// `death`.
    std::string kind;
    std::string text;
    std::string agent;
    std::string object;
    std::string need;
    /// The index of the order.
    std::optional<int> order;
    std::optional<Pos> at;
    /// 0 for what blocks the agent itself, 1 for what lies behind that, and so on.
    int depth = 0;
};

/// What would block the agent next.
struct Blocker {
    std::string reason;
    std::string state;
    std::string text;
};

/// A change that was tried on a copy of the run, and worked.
struct Fix {
    /// That of its first step: `radius`, `move`, `door`, `place`, `restock`, `air`, `schedule`, `job`…
    std::string kind;
    std::string text;
    /// What the trial showed: "ada is back at work 0.3 s later, and keeps going for 4 h."
    std::string proof;
    /// As in a scenario, each with its `tick`.
    std::vector<Value> orders;
    /// The state that the agent is busy with at `resumesAt`.
    std::string state;
    Tick resumesAt = 0;
    /// Until it finished, was blocked again, or the trial ended.
    Tick worksFor = 0;
    /// The reason that blocked it again within the trial.
    std::string then;
};

struct QueueVerdict {
    std::string state;
    std::string target;
    std::string priority;
    std::string category;
    std::string verdict;
    std::string text;
    std::optional<Tick> until;
};

/// A candidate of the search that failed, and the filter that refuses it.
struct Candidate {
    std::string id;
    Rect area;
    std::string refusal;
};

/// Why one agent does or does not use an object.
struct Usage {
    std::string agent;
    /// A queue verdict, or `using`, `not_assigned`, `not_nearest`, `available` or `no_use`.
    std::string verdict;
    std::string state;
    /// Without the agent's name, so that agents with the same answer can be listed together.
    std::string text;
};

struct Answer {
    Tick tick = 0;
    std::string text;

    // Of an agent.
    std::string agent;
    std::string status;
    Tick since = 0;
    std::string reason;
    std::string state;
    std::optional<Tick> until;
    /// For the state that was asked about.
    std::string verdict;
    std::vector<QueueVerdict> queue;

    // Of an object.
    std::string object;
    std::vector<Usage> agents;

    /// Whether the parts below, up to `fixes`, were asked for.
    bool hasCauses = false;
    std::vector<Blocker> also;
    /// What is nearly right.
    std::vector<std::string> nearly;
    /// The nearest ones.
    std::vector<Candidate> candidates;
    /// From the nearest back to the root.
    std::vector<Cause> causes;

    bool hasFixes = false;
    std::vector<Fix> fixes;
    /// Why `fixes` is empty, if the agent is blocked.
    std::string noFix;
};

/// As `reeve why --json` prints it.
Value toValue(const Answer& answer, const Clock& clock);
Value toValue(const Cause& cause);
/// As `reeve why` prints it.
std::string toText(const Answer& answer);

/// "a, b and 12 others": at most `most` items.
std::string listedBriefly(std::vector<std::string> names, std::size_t most = 4);

} // namespace reeve
