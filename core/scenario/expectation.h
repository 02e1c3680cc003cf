#pragma once

#include "core/scenario/param.h"
#include "core/scenario/rules.h"

namespace reeve {

struct Scope;

/// Something that a scenario says must hold of its own run.
struct Expectation {
    enum class Kind : std::uint8_t { At, By, Always, Never, NoProblem };

    Kind kind = Kind::At;
    /// As written, or else made from the rest: "by 18:00: stock(camp, wood) >= 200".
    std::string name;
    /// Null for `NoProblem`.
    std::shared_ptr<const Guard> guard;
    /// The kind of problem. Empty for any.
    std::string problem;
    /// The ticks at which it is looked at, both included.
    Tick from = 0;
    Tick until = 0;
    /// For how many ticks in a row `Always` and `Never` may be broken.
    Tick grace = 0;
    /// Whom it is about: these agents, and all of these types. With neither, everybody.
    std::vector<std::string> agents;
    std::vector<TypeId> types;
};

namespace format {
const Params& expectation();
}

/// From a record that `checkRecord` has seen. Nothing after reporting a mistake. With no `until`, a span lasts to
/// `end`, which is a recording's last tick, or else for a day.
std::optional<Expectation> readExpectation(const Value& record, const Clock& clock, Rules& rules, const Scope& scope,
                                           std::optional<Tick> end = {});

/// What an expectation's `no_problem` may name.
std::vector<std::string> problemKinds(const Rules& rules);

} // namespace reeve
