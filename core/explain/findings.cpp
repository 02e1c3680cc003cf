#include "core/explain/findings.h"

#include "core/base/clockless.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace reeve {
namespace {

constexpr std::size_t rowsShown = 10;

template <class T>
Value arrayOf(const std::vector<T>& items) {
    return Value::Array(items.begin(), items.end());
}

/// Keys are unique already, and there may be very many.
template <class T, class Convert>
Value tableOf(const std::map<std::string, T>& table, const Convert& convert) {
    Value::Members members;
    members.reserve(table.size());
    for (const auto& [name, item] : table)
        members.push_back({name, convert(item)});
    return members;
}

Value lostValue(const LostTime& lost) {
    return tableOf(lost, [](std::int64_t ticks) { return Value(ticks); });
}

std::vector<std::pair<std::int64_t, std::string>> mostFirst(const LostTime& table) {
    std::vector<std::pair<std::int64_t, std::string>> rows;
    for (const auto& [name, ticks] : table)
        rows.emplace_back(ticks, name);
    std::ranges::sort(
        rows, [](const auto& a, const auto& b) { return std::tie(b.first, a.second) < std::tie(a.first, b.second); });
    return rows;
}

LostTime only(const LostTime& lost, bool timeOff) {
    LostTime part = lost;
    std::erase_if(part, [&](const auto& each) { return isTimeOff(each.first) != timeOff; });
    return part;
}

std::string reasonTable(std::string_view title, LostTime lost, std::int64_t total, const Clock& clock) {
    // Every agent is without orders for the few ticks before its first step.
    std::erase_if(lost, [&](const auto& each) { return isTimeOff(each.first) && each.second * 200 < total; });
    std::string text = lost.empty() ? "" : fmt::format("\n{}\n", title);
    for (const auto& [ticks, reason] : mostFirst(lost))
        text += fmt::format("  {:<20} {:>14} {:>5.1f}%\n", labelOf(reason), formatDuration(clock, ticks),
                            100.0 * ticks / std::max<std::int64_t>(total, 1));
    return text;
}

std::string ownerTable(std::string_view title, const std::map<std::string, LostTime>& owners, const Clock& clock) {
    LostTime sums;
    for (const auto& [name, lost] : owners)
        for (const auto& [reason, ticks] : only(lost, false))
            sums[name] += ticks;
    std::string text = sums.empty() ? "" : fmt::format("\n{}\n", title);
    std::size_t shown = 0;
    for (const auto& [ticks, name] : mostFirst(sums)) {
        if (++shown > rowsShown)
            return text + fmt::format("  and {} more\n", sums.size() - rowsShown);
        const auto reasons = mostFirst(only(owners.at(name), false));
        text += fmt::format("  {:<20} {:>14}  {}{}\n", name, formatDuration(clock, ticks),
                            labelOf(reasons.front().second), reasons.size() > 1 ? ", mostly" : "");
    }
    return text;
}

std::string outputTable(const Report& report, const Clock& clock) {
    constexpr std::array bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    constexpr std::size_t columns = 48;
    std::string text;
    for (const auto& [good, amounts] : report.output) {
        if (amounts.empty())
            continue;
        const std::size_t merged = (amounts.size() + columns - 1) / columns;
        if (text.empty())
            text = fmt::format("\nOutput, a bar for every {}\n",
                               formatDuration(clock, report.outputEvery * static_cast<std::int64_t>(merged)));
        std::vector<std::int64_t> sums((amounts.size() + merged - 1) / merged);
        for (std::size_t i = 0; i < amounts.size(); ++i)
            sums[i / merged] += amounts[i];
        const std::int64_t most = std::max<std::int64_t>(1, std::ranges::max(sums));
        text +=
            fmt::format("  {:<20} {:>14}  ", spoken(good), std::accumulate(sums.begin(), sums.end(), std::int64_t{0}));
        for (const std::int64_t sum : sums)
            text += bars[(sum * (std::ssize(bars) - 1) + most - 1) / most];
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace

std::string labelOf(std::string_view kind) {
    static const std::map<std::string_view, std::string_view> labels{{"none_exist", "none on the map"},
                                                                     {"out_of_radius", "none in the radius"},
                                                                     {"out_of_sight", "none in sight"},
                                                                     {"depleted", "all used up"},
                                                                     {"destination_full", "building is full"},
                                                                     {"missing_inputs", "inputs missing"},
                                                                     {"unreachable", "no way there"},
                                                                     {"unsafe", "no safe way"},
                                                                     {"occupied", "all in use"},
                                                                     {"reserved", "all reserved"},
                                                                     {"off_schedule", "off shift"},
                                                                     {"looping", "going in circles"},
                                                                     {"starved_entry", "kept waiting"},
                                                                     {"dead_node", "node never reached"},
                                                                     {"no_pause", "no pause point"}};
    const auto found = labels.find(kind);
    return found == labels.end() ? spoken(kind) : std::string(found->second);
}

bool isTimeOff(std::string_view reason) {
    return reason == "off_schedule" || reason == "no_orders";
}

Value toValue(const std::vector<Problem>& problems) {
    Value list = Value::array();
    for (const Problem& problem : problems) {
        Value record = Value::object({{"kind", problem.kind},
                                      {"text", problem.text},
                                      {"agents", arrayOf(problem.agents)},
                                      {"objects", arrayOf(problem.objects)}});
        if (!problem.state.empty())
            record.set("state", problem.state);
        if (!problem.nodes.empty())
            record.set("nodes", arrayOf(problem.nodes));
        if (problem.tick) {
            record.set("tick", *problem.tick);
            record.set("seen_at", problem.seenAt.value_or(*problem.tick));
            record.set("lost", problem.lost);
            Value causes = Value::array();
            for (const Cause& cause : problem.causes)
                causes.push(toValue(cause));
            record.set("causes", std::move(causes));
        }
        list.push(std::move(record));
    }
    return list;
}

Value toValue(const Report& report) {
    return Value::object({{"ticks", report.ticks},
                          {"agent_ticks", report.total},
                          {"problems", toValue(report.problems)},
                          {"idle", lostValue(report.idle)},
                          {"stuck", lostValue(report.stuck)},
                          {"by_agent", tableOf(report.byAgent, lostValue)},
                          {"by_building", tableOf(report.byBuilding, lostValue)},
                          {"output_every", report.outputEvery},
                          {"output", tableOf(report.output, arrayOf<std::int64_t>)}});
}

std::string toText(const std::vector<Problem>& problems, const Clock& clock, Tick now) {
    constexpr std::size_t causesShown = 3;
    if (problems.empty())
        return "No problems found.\n";
    std::string text = counted(std::ssize(problems), "problem") + '\n';
    // A run of several days has no "today".
    const Tick today = clock.day(now) > 1 ? now + ticksPerDay : now;
    int number = 0;
    for (const Problem& problem : problems) {
        text += fmt::format("  {}. {}", ++number, capitalised(labelOf(problem.kind)));
        if (problem.tick)
            text += fmt::format(", {} {}{}", problem.kind == "death" && problem.agents.size() == 1 ? "at" : "from",
                                clock.phrase(*problem.tick, today),
                                problem.lost > 0 ? ", " + formatDuration(clock, problem.lost) + " lost" : "");
        text += fmt::format("\n     {}\n", problem.text);
        for (std::size_t i = 0; i < std::min(problem.causes.size(), causesShown); ++i)
            if (problem.causes[i].kind != "setup" || problem.kind != "none_exist")
                text += fmt::format("       {}\n", problem.causes[i].text);
    }
    return text;
}

std::string toText(const Report& report, const Clock& clock) {
    LostTime all = report.idle;
    for (const auto& [reason, ticks] : report.stuck)
        all[reason] += ticks;
    return (isClockless(clock) ? fmt::format("The run up to tick {}\n\n", report.ticks)
                               : fmt::format("The first {} of the run, to day {}\n\n", formatDuration(report.ticks),
                                             clock.format(report.ticks))) +
           toText(report.problems, clock, report.ticks) +
           reasonTable("Time lost, by cause", only(all, false), report.total, clock) +
           reasonTable("Time off, which is no problem", only(all, true), report.total, clock) +
           ownerTable("Time lost, by agent", report.byAgent, clock) +
           ownerTable("Time lost, by building", report.byBuilding, clock) + outputTable(report, clock);
}

std::vector<std::vector<std::string>> toRows(const Value& report) {
    const auto whole = [](const Value& number) { return fmt::format("{:.0f}", number.number()); };
    std::vector<std::vector<std::string>> rows{{"section", "name", "what", "tick", "value", "text"}};
    for (const Value& problem : report["problems"].items()) {
        std::string agents;
        for (const Value& agent : problem["agents"].items())
            agents += (agents.empty() ? "" : " ") + agent.text();
        rows.push_back({"problem", agents, problem["kind"].text(), whole(problem["tick"]), whole(problem["lost"]),
                        problem["text"].text()});
    }
    for (const char* section : {"idle", "stuck"})
        for (const Member& reason : report[section].members())
            rows.push_back({section, "", reason.key, "", whole(reason.value), ""});
    for (const auto& [section, key] : {std::pair("agent", "by_agent"), std::pair("building", "by_building")})
        for (const Member& owner : report[key].members())
            for (const Member& reason : owner.value.members())
                rows.push_back({section, owner.key, reason.key, "", whole(reason.value), ""});
    for (const Member& good : report["output"].members()) {
        std::int64_t tick = 0;
        for (const Value& amount : good.value.items())
            rows.push_back({"output", "", good.key,
                            std::to_string(std::exchange(tick, tick + report["output_every"].integer())), whole(amount),
                            ""});
    }
    return rows;
}

} // namespace reeve
