#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

namespace reeve {

/// Where a run should stop. It speaks in names, so it outlives a reload and also suits a recording. A name left empty
/// matches anything.
struct Breakpoint {
    /// The name of a `BreakpointKind`: `node`, `edge`, `start`, `idle`, `stuck`, `need`, `stock`, `waiting`,
    /// `failure` or `death`.
    std::string kind;
    std::string agent;
    /// For `stock`. Empty is all stores together.
    std::string object;
    std::string state;
    /// The node entered or failed, or the one that an edge leaves.
    std::string node;
    /// An edge, as the result that it follows (`success` or `fail`) and its place among that result's, from 0.
    std::string result = "success";
    int edge = 0;
    std::string reason;
    /// A need or `health`.
    std::string need;
    std::string good;
    /// It is hit when the need or stock comes to this level or past it, from the other side.
    double level = 0;
    bool rising = false;
    /// How long an entry must have waited.
    Tick ticks = ticksPerHour;
    /// Hits are numbered from the start of the run. Those before this one do not stop it.
    int fromHit = 1;
    bool enabled = true;

    bool operator==(const Breakpoint&) const = default;
};

struct BreakpointKind {
    /// The members of `Breakpoint` that a kind reads.
    enum Field : unsigned {
        Agent = 1,
        Object = 2,
        State = 4,
        Node = 8,
        Edge = 16,
        Reason = 32,
        Need = 64,
        Good = 128,
        Level = 256,
        Ticks = 512
    };

    std::string name;
    std::string label;
    unsigned fields = 0;
    /// "ada goes idle".
    std::string (*describe)(const Breakpoint&, const Clock&) = nullptr;
    std::unique_ptr<class Detector> (*detect)(const Breakpoint&, const struct Rules&) = nullptr;

    bool has(Field field) const { return (fields & field) != 0; }
};

const std::vector<BreakpointKind>& breakpointKinds();
const BreakpointKind* findBreakpointKind(std::string_view name);

std::string describe(const Breakpoint& breakpoint, const Clock& clock = {});
Value toValue(const std::vector<Breakpoint>& breakpoints);
/// Leaves out those of an unknown kind.
std::vector<Breakpoint> readBreakpoints(const Value& list);

} // namespace reeve
