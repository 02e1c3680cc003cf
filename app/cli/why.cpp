#include "core/explain/why.h"

#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "app/cli/recorded.h"
#include "core/base/json.h"
#include "core/explain/habits.h"
#include "core/io/load.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> explain(const Arguments& arguments) {
    const std::string file = arguments.text("file");
    if (arguments.has("--agent") == arguments.has("--object"))
        return errorIn({}, "why needs either --agent or --object");
    if (arguments.has("--state") && !arguments.has("--agent"))
        return errorIn({}, "--state goes with --agent");
    if (isRecording(file))
        return explainRecording(arguments);
    if (!arguments.has("--at"))
        return errorIn({}, "--at is required, to say which moment of the run to explain");
    const Result<ScenarioPtr> scenario = loadScenarioFile(file);
    const Result<Tick> at = scenario.and_then(
        [&](const ScenarioPtr& loaded) { return readWhen(loaded->clock, "--at", arguments.text("--at")); });
    if (!at)
        return tl::unexpected(at.error());

    HabitWatch habits((*scenario)->rules);
    Simulation simulation(*scenario, {&habits});
    if (!runShowingProgress(simulation, *at))
        return Exit::Interrupted;
    Result<Answer> answer = why(simulation, {.agent = arguments.text("--agent"),
                                             .state = arguments.text("--state"),
                                             .object = arguments.text("--object"),
                                             .fixes = !arguments.has("--no-fixes")});
    if (!answer)
        return errorIn(file, answer.error().front().message);
    const AgentId agent = simulation.stage().find(answer->agent).agent();
    if (const Habit* habit = agent && answer->verdict.empty() ? habits.at(agent, *at) : nullptr)
        answer->nearly.insert(answer->nearly.begin(), answer->agent + ' ' + habitText(simulation.stage(), *habit));
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(*answer, (*scenario)->clock)) : toText(*answer));
    return Exit::Done;
}

} // namespace

Command whyCommand() {
    return {"why",
            "Explain why an agent is idle, or an object unused, with causes and proven fixes",
            {{"file", "FILE", "A scenario, example:NAME, or a recording", true},
             {"--at", "WHEN", "A tick, a time, or a day and a time. For a recording, its end by default"},
             {"--agent", "ID", "Explain this agent's status"},
             {"--state", "NAME", "With --agent: why is it not doing this?"},
             {"--object", "ID", "Why does nobody use this?"},
             {"--no-fixes", "", "Do not look for fixes"},
             {"--json", "", "Print one JSON object"}},
            explain};
}

} // namespace reeve::cli
