#pragma once

#include "core/base/value.h"
#include "core/wording/sentence.h"

// What `why` says, as plain values that outlive the run. Whatever is empty does not apply.

namespace reeve {

/// Ask one of `agent`, `agent` with `state`, or `object`.
struct Question {
    std::string agent;
    /// Why is it not doing this?
    std::string state;
    /// Which of several entries of that state is meant. The first if empty.
    std::string target;
    /// Why does nobody use this?
    std::string object;
    /// Without these two, an answer about an agent is cheap enough for every frame.
    bool causes = true;
    bool fixes = true;
};

/// An event or a rule without which the agent would not be blocked in this way.
struct Cause {
    enum class Kind : std::uint8_t {
        TookLast,
        Filled,
        Claimed,
        Threshold,
        Schedule,
        Order,
        Setup,
        Planner,
        Recipe,
        Threat,
        Death,
        /// A guard, an edge, a number or a missing pause point is to blame.
        Rule,
        /// Goods come or go too slowly.
        Rate,
        Failure,
        Status,
        // Only recordings have the rest.
        Search,
        Removed,
        Finished,
        Appeared
    };

    Tick tick = 0;
    Kind kind = Kind::Setup;
    Fact what;
    std::string agent;
    std::string object;
    std::string need;
    /// The index of the order.
    std::optional<int> order;
    std::optional<Pos> at;
    /// 0 for what blocks the agent itself, 1 for what lies behind that, and so on.
    int depth = 0;
    /// The rule, schedule block or order concerned, as a JSON Pointer into the scenario.
    std::string where;
    /// How it bears on the cause before it, and what else there is to add.
    Fact link;
    Fact note;

    /// The three facts as one.
    Fact whole() const;
    /// Whether it is only one more of the same as the cause before it, which a short list can leave out.
    bool repeats(const Cause& before) const {
        return !order && where.empty() && kind == before.kind && depth == before.depth;
    }
    bool operator==(const Cause&) const = default;
};

/// What would block the agent next.
struct Blocker {
    std::string reason;
    std::string state;
    Fact what;

    bool operator==(const Blocker&) const = default;
};

/// A change that was tried on a copy of the run, and worked.
struct Fix {
    /// That of its first step: `undo`, `radius`, `move`, `door`, `place`, `restock`, `air`, `schedule`, `job`…
    std::string kind;
    Fact change;
    /// What the trial showed: "ada is back at work 0.3 s later, and keeps going for 4 h."
    Fact proof;
    /// As in a scenario, each with its `tick`.
    std::vector<Value> orders;
    /// The state that the agent is busy with at `resumesAt`.
    std::string state;
    Tick resumesAt = 0;
    /// Until it finished, was blocked again, or the trial ended.
    Tick worksFor = 0;
    /// The reason that blocked it again within the trial.
    std::string then;
    /// Whether it hands out goods or fills a need, which mends nothing.
    bool isGift = false;
    /// The index of the order that it undoes.
    std::optional<int> undoes;
};

struct QueueVerdict {
    std::string state;
    std::string target;
    std::string priority;
    std::string category;
    std::string verdict;
    Fact why;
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
    /// A queue verdict, or `using`, `not_assigned`, `not_nearest`, `chose_another`, `available` or `no_use`.
    std::string verdict;
    std::string state;
    /// Without the agent's name, so that agents with the same answer can be listed together.
    Fact why;

    bool operator==(const Usage&) const = default;
};

struct Answer {
    Tick tick = 0;
    Clock clock;
    Fact headline;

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
    /// Whether something keeps it from working, or from the state that was asked about, so that a fix could help.
    bool blocked = false;
    /// The nodes that it goes round in a livelock, and their state.
    std::vector<std::string> cycle;
    std::string cycleState;

    // Of an object.
    std::string object;
    std::vector<Usage> agents;

    /// Whether the parts below, up to `fixes`, were asked for.
    bool hasCauses = false;
    std::vector<Blocker> also;
    /// What is nearly right, and other remarks.
    Facts nearly;
    /// The nearest ones.
    std::vector<Candidate> candidates;
    /// From the nearest back to the root.
    std::vector<Cause> causes;

    bool hasFixes = false;
    std::vector<Fix> fixes;
    /// Why `fixes` is empty, if the agent is blocked.
    Fact noFix;

    Voice voice() const { return {clock, tick}; }
    /// One of its facts, as a sentence.
    std::string text(const Fact& fact) const { return sentence(fact, voice()); }
    /// The ids of the agents that have the same answer about the object, with that answer.
    std::vector<std::pair<Fact, std::vector<std::string>>> usageGroups() const;
};

/// As in JSON: `took_last`.
std::string_view nameOf(Cause::Kind kind);
/// As `reeve why --json` prints it.
Value toValue(const Answer& answer);
Value toValue(const Cause& cause, const Voice& voice);
/// As `reeve why` prints it.
std::string toText(const Answer& answer);
/// One line, indented by its depth, with its place in the scenario.
std::string toText(const Cause& cause, const Voice& voice);

} // namespace reeve
