#pragma once

#include "core/explain/why.h"
#include "tests/support/colony.h"

#include <QString>

namespace reeve::test {

/// The answer at a tick. Throws if the question names nothing.
Answer asked(const Value& scenario, Tick tick, const Question& question);

/// Appends the fix's orders to the scenario's text, and runs that from the start. Empty if the agent is then busy as
/// the fix promised; otherwise what went wrong.
std::string replayFlaw(const Value& scenario, const Answer& answer, const Fix& fix);

/// The texts of causes, fixes or problems, one a line.
template <class Item>
QString linesOf(const std::vector<Item>& items) {
    std::string lines;
    for (const Item& item : items)
        lines += (lines.empty() ? "" : "\n") + item.text;
    return QString::fromStdString(lines);
}

} // namespace reeve::test
