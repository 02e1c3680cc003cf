#include "core/check/check.h"

#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/load/load.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> checkFile(const Arguments& arguments) {
    return loadScenarioFile(arguments.text("file")).map([&](const ScenarioPtr& scenario) {
        const std::vector<Problem> problems = check(*scenario);
        std::cout << (arguments.has("--json") ? toIndentedJson(Value::object({{"problems", toValue(problems)}}))
                                              : toText(problems, scenario->clock, 0));
        return problems.empty() ? Exit::Done : Exit::Failed;
    });
}

} // namespace

Command checkCommand() {
    return {"check",
            "Find what can never work in a scenario, without running it",
            {{"file", "FILE", "A scenario, or example:NAME", true}, {"--json", "", "Print one JSON object"}},
            checkFile};
}

} // namespace reeve::cli
