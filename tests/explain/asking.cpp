#include "tests/explain/asking.h"

#include "core/explain/sim_run.h"
#include "core/problems/reporter.h"

#include <fmt/format.h>

namespace reeve::test {

Answer asked(const Value& scenario, Tick tick, const Question& question) {
    Simulation run(loaded(scenario));
    run.runTo(tick);
    Result<Answer> answer = why(run, question);
    if (!answer)
        throw std::runtime_error(describe(answer.error()));
    return *answer;
}

std::string lacks(const std::string& text, std::initializer_list<std::string_view> phrases) {
    for (const std::string_view phrase : phrases)
        if (text.find(phrase) == std::string::npos)
            return std::string(phrase) + " is not in: " + text;
    return {};
}

Report reported(const Value& scenario, Tick ticks) {
    SimRun run(loaded(scenario));
    Progress progress;
    return reportOn(run, ticks, progress);
}

std::string replayFlaw(const Value& scenario, const Answer& answer, const Fix& fix) {
    Value orders = scenario["orders"];
    for (const Value& order : fix.orders) {
        if (order["tick"].integer() < answer.tick || order["do"] == "start" || order["do"] == "queue")
            return fmt::format("\"{}\" changes the past, or forces the agent", answer.text(fix.change));
        orders.push(order);
    }
    Value mended = scenario;
    mended.set("orders", orders);
    const Answer after = asked(mended, fix.resumesAt, {.agent = answer.agent, .causes = false, .fixes = false});
    if (after.status == "busy" && after.state == fix.state)
        return {};
    return fmt::format("after \"{}\", {}", answer.text(fix.change), headlineOf(after));
}

} // namespace reeve::test
