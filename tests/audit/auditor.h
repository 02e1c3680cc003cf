#pragma once

#include "core/answers/report.h"
#include "tests/audit/assertion.h"

namespace reeve::test {

/// Holds answers and reports to a replay of their run, and to runs without what they blame.
class Auditor {
public:
    Auditor(const Value& scenario, Tick last);

    void audit(const Answer& answer, const Question& question);
    void audit(const Report& report);

    /// Each false thing that was said.
    std::vector<std::string> lies;
    /// How many facts of each kind have been checked, and how many orders, rules and fixes have been tried.
    std::map<const Pattern*, int> checked;
    int trials = 0;

private:
    void check(const Assertion& said, const Fact& whole);
    void checkCauses(const std::vector<Cause>& causes, const Assertion& context);
    void require(bool holds, const std::string& what);

    // trials.cpp
    void tryWithoutOrders(const Answer& answer, const Question& question);
    void tryWithoutRule(const Cause& cause, Tick tick);
    void tryFix(const Answer& answer, const Fix& fix);
    void tryNoFix(const Answer& answer);

    Value file_;
    ScenarioPtr scenario_;
    Witness run_;
    std::string asked_;
    std::set<std::string> triedRules_;
};

} // namespace reeve::test
