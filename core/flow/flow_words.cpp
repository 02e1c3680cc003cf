#include "core/flow/flow_output.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// "the kitchen", "6 planters".
std::string some(int count, const std::string& type) {
    return count == 1 ? "the " + spoken(type) : counted(count, spoken(type));
}

/// The first of the counts that lose the least work, unless all lose the same.
std::string leastLoss(const HowMany& found) {
    std::vector<CountTrial> tried = found.trials;
    std::erase_if(tried, [](const CountTrial& trial) { return !trial.error.empty(); });
    const auto [best, worst] = std::ranges::minmax_element(tried, {}, &CountTrial::lost);
    if (tried.empty() || best->lost == worst->lost)
        return {};
    return fmt::format(" Of the numbers tried, none loses less work than {}.",
                       counted(best->count, spoken(found.type)));
}

} // namespace

std::string roughly(double number) {
    if (!std::isfinite(number))
        return "no limit";
    const double size = std::abs(number);
    const double scale = size >= 20 || size == 0 ? 1 : size >= 0.1 ? 10 : 100;
    return fmt::format("{:.15g}", std::round(number * scale) / scale + 0.0);
}

std::string roughTime(double ticks, const Clock& clock) {
    if (!clock.hasDays())
        return clock.duration(std::llround(ticks));
    const double minutes = std::round(ticks / clock.perMinute);
    return minutes == 0 ? "0" : minutes < 60 ? roughly(minutes) + " min" : roughly(ticks / clock.hour()) + " h";
}

std::string describe(const DeadEnd& deadEnd) {
    switch (deadEnd.kind) {
    case DeadEnd::Kind::NoWorker:
        return "nobody works here";
    case DeadEnd::Kind::NoSupply:
        return "nothing brings it " + spoken(deadEnd.good);
    case DeadEnd::Kind::NoneCame:
        return "got no " + spoken(deadEnd.good);
    case DeadEnd::Kind::Ring:
        return fmt::format("is in a ring, with no {} to start it", spoken(deadEnd.good));
    case DeadEnd::Kind::NotOffered:
        return "does not offer its " + spoken(deadEnd.good);
    default:
        return "nobody takes its " + spoken(deadEnd.good);
    }
}

std::string describe(const BalanceLine& line) {
    switch (line.kind) {
    case BalanceLine::Kind::Need:
        return fmt::format("for {}, {} can use", spoken(line.subject),
                           counted(line.count, line.agentType.empty() ? "agent" : spoken(line.agentType)));
    case BalanceLine::Kind::Uses:
        return some(line.count, line.subject) + " can use";
    case BalanceLine::Kind::Makes:
        return some(line.count, line.subject) + " can make";
    case BalanceLine::Kind::Supply:
        return fmt::format("there is {} for", spoken(line.input));
    case BalanceLine::Kind::Gathers:
        return some(line.count, line.subject) + " can yield";
    case BalanceLine::Kind::Order:
        return "a standing order stops at a stock of";
    case BalanceLine::Kind::Spoils:
        return fmt::format("after {}, what can spoil is", line.input);
    case BalanceLine::Kind::Spoilage:
        return "what spoils can leave";
    default:
        return "what is in store adds";
    }
}

std::string describe(const HoursBalance& hours) {
    return counted(hours.count, spoken(hours.type)) + (!hours.hasTwoUses ? ""
                                                       : hours.isSeat    ? ", for visits"
                                                                         : ", for making");
}

std::string describe(const CrewBalance& crew) {
    return counted(crew.count, spoken(crew.type)) + (crew.schedule.empty() ? "" : ", " + spoken(crew.schedule));
}

std::string caveatOf(const Balance& balance) {
    return balance.mayGrow ? "These figures leave out walking and waiting, and buildings that appear during the run. "
                             "So a run can make more."
                           : "These figures leave out walking and waiting. So a run cannot make or use more of a good, "
                             "but it may need more hours.";
}

std::string gainOf(const Limit& limit, const Limits& limits) {
    if (limit.isNothing())
        return "nothing";
    return limits.made == 0 ? fmt::format("+{} {} {}", roughly(limits.flow.graph.rate(limit.more)), spoken(limits.good),
                                          limits.flow.graph.period())
                            : fmt::format("{:+.0f}% {}", 100 * limit.gain, spoken(limits.good));
}

std::string headlineOf(const Limits& limits) {
    const FlowGraph& graph = limits.flow.graph;
    const std::string good = spoken(limits.good);
    std::string text =
        fmt::format("Made in the first {}: {}.", graph.clock.duration(graph.ticks),
                    limits.made == 0 ? "no " + good
                                     : fmt::format("{} {} {}", roughly(graph.rate(limits.made)), good, graph.period()));
    if (limits.makersWaitForRoom)
        text += " Its makers often wait for room, so they make only what is taken away.";
    if (limits.limits.empty() || limits.limits.front().isNothing() || limits.limits.front().more < 0)
        text += " No one nudge brings more.";
    if (limits.made > 0)
        return text;
    for (const auto& [node, deadEnd] : graph.deadEndsBefore(limits.good))
        text += fmt::format(" {}: {}.", capitalised(spoken(node)), describe(deadEnd));
    return text;
}

std::string headlineOf(const HowMany& found) {
    const std::string type = spoken(found.type);
    const std::string now = fmt::format(" The scenario starts with {}.", found.now);
    if (!found.hasExpectations)
        return "The scenario has no expectations to say how many are enough." + leastLoss(found) + now;
    if (!found.least)
        return fmt::format("No number of {} that was tried makes the expectations hold.", plural(type));
    const auto fails = std::ranges::find_if(
        found.trials, [&](const CountTrial& trial) { return trial.count > *found.least && !trial.failed.empty(); });
    return (*found.least == 0
                ? fmt::format("The expectations do not say how many are enough: they hold with no {}.{}", type,
                              leastLoss(found))
                : fmt::format("The least for which the expectations hold is {}.", counted(*found.least, type))) +
           now + (fails == found.trials.end() ? "" : fmt::format(" The expectations fail with {}.", fails->count));
}

std::string verdictOf(const CountTrial& trial) {
    return !trial.error.empty()   ? "not tried: " + trial.error
           : trial.failed.empty() ? "hold"
                                  : "fails: " + listedFirst(trial.failed, 2, trial.failed.size());
}

} // namespace reeve
