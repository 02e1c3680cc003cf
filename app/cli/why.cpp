#include "core/explain/why.h"

#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "app/cli/recorded.h"
#include "core/answers/report.h"
#include "core/base/json.h"
#include "core/explain/habits.h"
#include "core/load/load.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

/// So long that it is no mere wait for a turn.
constexpr Tick longHoldUp = 10 * ticksPerMinute;

/// Stops a run once the agent is dead, or has been idle or stuck for a while other than in its time off.
std::function<Next()> untilHeldUp(const SimView& sim, std::string id) {
    return [&sim, id = std::move(id), heldUp = 0]() mutable {
        const AgentId agent = sim.find(id).agent();
        if (!agent)
            return Next::Go;
        const Mind& mind = sim.mind(agent);
        const bool losesTime = mind.status != Status::Busy && !isTimeOff(sim.rules.reasons[mind.reason].name);
        heldUp = losesTime ? heldUp + 1 : 0;
        return heldUp >= longHoldUp || mind.status == Status::Dead ? Next::Stop : Next::Go;
    };
}

Result<Exit> explain(const Arguments& arguments) {
    const std::string file = arguments.text("file");
    if (arguments.has("--agent") == arguments.has("--object"))
        return errorIn({}, "why needs either --agent or --object");
    if (arguments.has("--state") && !arguments.has("--agent"))
        return errorIn({}, "--state goes with --agent");
    if (isRecording(file))
        return explainRecording(arguments);
    const bool findsMoment = !arguments.has("--at");
    if (findsMoment && (arguments.has("--object") || arguments.has("--state")))
        return errorIn({}, "--object and --state need --at, to say which moment of the run to explain");
    const Result<ScenarioPtr> scenario = loadScenarioFile(file);
    const Result<Tick> at = scenario.and_then([&](const ScenarioPtr& loaded) {
        return readWhen(loaded->clock, "--at", arguments.text("--at", std::to_string(ticksPerDay)));
    });
    if (!at)
        return tl::unexpected(at.error());

    HabitWatch habits((*scenario)->rules);
    Simulation simulation(*scenario, {&habits});
    if (!runShowingProgress(simulation, *at,
                            findsMoment ? untilHeldUp(simulation.sim(), arguments.text("--agent")) : nullptr))
        return Exit::Interrupted;
    Result<Answer> answer = why(simulation, {.agent = arguments.text("--agent"),
                                             .state = arguments.text("--state"),
                                             .object = arguments.text("--object"),
                                             .fixes = !arguments.has("--no-fixes")});
    if (!answer)
        return errorIn(file, answer.error().front().message);
    const Tick now = simulation.now();
    if (findsMoment)
        fmt::print(stderr, "{} This answer is for day {}, tick {}; --at asks about another moment.\n",
                   now < *at ? answer->agent + " is held up for the first time."
                             : answer->agent + " is not held up in the first 24 h.",
                   (*scenario)->clock.format(now), now);
    const AgentId agent = simulation.sim().find(answer->agent).agent();
    if (const Habit* habit = agent && answer->verdict.empty() ? habits.at(agent, now) : nullptr)
        answer->nearly.insert(answer->nearly.begin(), answer->agent + ' ' + habitText(simulation.sim(), *habit));
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(*answer, (*scenario)->clock)) : toText(*answer));
    return Exit::Done;
}

} // namespace

Command whyCommand() {
    return {"why",
            "Explain why an agent is idle, or an object unused, with causes and proven fixes",
            {{"file", "FILE", "A scenario, example:NAME, or a recording", true},
             {"--at", "WHEN",
              "A tick, a time, or a day and a time. By default, the agent's first hold-up, or a recording's end"},
             {"--agent", "ID", "Explain this agent's status"},
             {"--state", "NAME", "With --agent: why is it not doing this?"},
             {"--object", "ID", "Why does nobody use this?"},
             {"--no-fixes", "", "Do not look for fixes"},
             {"--json", "", "Print one JSON object"}},
            explain};
}

} // namespace reeve::cli
