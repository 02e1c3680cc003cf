#include "core/study/expectation_makers.h"

#include "core/answers/report.h"
#include "core/base/json.h"
#include "core/breakpoints/breakpoint.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// `stock('tree@3,4', wood)`, without the arguments that are empty.
std::string term(std::string name, std::initializer_list<std::string> arguments) {
    std::vector<std::string> words;
    for (const std::string& each : arguments) {
        const char quote = each.find('\'') == std::string::npos ? '\'' : '"';
        if (!each.empty())
            words.push_back(each.find_first_of(" \t(),<>=!&|'\"") == std::string::npos ? each : quote + each + quote);
    }
    return words.empty() ? name : fmt::format("{}({})", name, fmt::join(words, ", "));
}

std::string levelGuard(const Breakpoint& at) {
    std::string level = at.need == "health" ? "health" : term("need", {at.need});
    if (at.kind == "stock")
        level = at.object.empty() ? term("stored", {at.good}) : term("stock", {at.object, at.good});
    return fmt::format("{} {} {}", level, at.rising ? ">=" : "<=", toJson(at.level));
}

/// Empty if there is none.
std::string guardFor(const Breakpoint& at) {
    if (at.kind == "idle" || at.kind == "stuck")
        return term(at.kind, {at.reason});
    if (at.kind == "death")
        return "dead";
    if (at.kind == "waiting")
        return term("waiting", {at.state});
    if (at.kind == "failure")
        return term("failing", {at.reason.empty() && !at.state.empty() ? "any" : at.reason, at.state,
                                at.state.empty() ? "" : at.node});
    if (at.kind == "stock" || (at.kind == "need" && !at.need.empty()))
        return levelGuard(at);
    if ((at.kind == "node" || at.kind == "start") && !at.state.empty())
        return term("doing", {at.state, at.kind == "node" ? at.node : ""});
    return {};
}

/// By default an expectation looks at one day of a scenario, and at all of a recording.
void reach(Value& record, const Clock& clock, Tick tick) {
    if (clock.hasDays() && tick >= clock.dayLength())
        record.set("until", clock.format((tick / clock.dayLength() + 1) * clock.dayLength()));
}

} // namespace

std::optional<Value> expectationFor(const Breakpoint& breakpoint, const Clock& clock, Tick now) {
    const std::string guard = guardFor(breakpoint);
    if (guard.empty())
        return std::nullopt;
    Value record = Value::object();
    if (breakpoint.rising && (breakpoint.kind == "stock" || breakpoint.kind == "need")) {
        // Up to the whole minute, which is all that a time can say.
        record.set("that", guard)
            .set("by", clock.hasDays() ? Value(clock.format(now > 0 ? now + clock.perMinute - 1 : clock.dayLength()))
                                       : Value(now));
    } else {
        record.set("never", guard);
        if (breakpoint.kind == "waiting")
            record.set("over_minutes", static_cast<double>(breakpoint.ticks) / clock.minute());
        // Everybody is idle until the first step.
        if (breakpoint.kind == "idle")
            record.set("from", 1);
        reach(record, clock, now + (breakpoint.kind == "waiting" ? breakpoint.ticks : 0));
    }
    if (!breakpoint.agent.empty() && breakpoint.kind != "stock")
        record.set("agents", Value::array({breakpoint.agent}));
    return record;
}

Value expectationForProblem(const Problem& problem, const Clock& clock, Tick now) {
    Value record = Value::object({{"no_problem", problem.kind}});
    reach(record, clock, std::max(now, problem.seenAt.value_or(0)));
    // What befalls a crowd is not about who is in it.
    constexpr std::size_t mostNamed = 4;
    if (!problem.agents.empty() && problem.agents.size() <= mostNamed)
        record.set("agents", Value::Array(problem.agents.begin(), problem.agents.end()));
    return record;
}

} // namespace reeve
