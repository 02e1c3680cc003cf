#pragma once

#include "core/answers/report.h"
#include "core/explain/why.h"
#include "tests/behavior/sketch.h"
#include "tests/support/colony.h"

#include <QString>

namespace reeve::test {

/// The answer at a tick. Throws if the question names nothing.
Answer asked(const Value& scenario, Tick tick, const Question& question);

/// Appends the fix's orders to the scenario's text, and runs that from the start. Empty if the agent is then busy as
/// the fix promised; otherwise what went wrong.
std::string replayFlaw(const Value& scenario, const Answer& answer, const Fix& fix);

Report reported(const Value& scenario, Tick ticks);

/// Why ada is as she is, without fixes.
inline std::string whyText(const Sketch& sketch, Tick tick, const std::string& state = {}) {
    return toText(asked(sketch.scenario(), tick, {.agent = "ada", .state = state, .fixes = false}));
}

/// The problems of its report.
inline std::string told(const Sketch& sketch, Tick ticks) {
    const Report report = reported(sketch.scenario(), ticks);
    return toText(report.problems, report.voice());
}

inline std::string headlineOf(const Answer& answer) {
    return answer.text(answer.headline);
}

/// Empty if the text has all of the phrases. Otherwise the first that it lacks, and the text.
std::string lacks(const std::string& text, std::initializer_list<std::string_view> phrases);

inline Fact factOf(const Fact& fact) {
    return fact;
}
inline Fact factOf(const Cause& cause) {
    return cause.whole();
}
inline Fact factOf(const Fix& fix) {
    return fix.change;
}
inline Fact factOf(const Blocker& blocker) {
    return blocker.what;
}
inline Fact factOf(const Problem& problem) {
    return problem.what;
}

/// The sentences of some causes, fixes or problems of an answer or report, one a line.
template <class Whole, class Item>
QString linesOf(const Whole& whole, const std::vector<Item>& items) {
    std::string lines;
    for (const Item& item : items)
        lines += (lines.empty() ? "" : "\n") + sentence(factOf(item), whole.voice());
    return QString::fromStdString(lines);
}

} // namespace reeve::test
