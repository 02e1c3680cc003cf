#include "core/answers/report.h"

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

Value lostValue(const TimeTable& lost) {
    return tableOf(lost, [](std::int64_t ticks) { return Value(ticks); });
}

std::vector<std::pair<std::int64_t, std::string>> mostFirst(const TimeTable& table) {
    std::vector<std::pair<std::int64_t, std::string>> rows;
    for (const auto& [name, ticks] : table)
        rows.emplace_back(ticks, name);
    std::ranges::sort(
        rows, [](const auto& a, const auto& b) { return std::tie(b.first, a.second) < std::tie(a.first, b.second); });
    return rows;
}

std::string reasonTable(std::string_view title, TimeTable lost, const Report& report) {
    // Every agent is without orders for the few ticks before its first step.
    std::erase_if(lost, [&](const auto& each) {
        return report.reasons.at(each.first).timeOff && each.second * 200 < report.total;
    });
    std::string text = lost.empty() ? "" : fmt::format("\n{}\n", title);
    for (const auto& [ticks, reason] : mostFirst(lost))
        text += fmt::format("  {:<20} {:>14} {:>5.1f}%\n", report.reasons.at(reason).label,
                            report.clock.duration(ticks), 100.0 * ticks / std::max<std::int64_t>(report.total, 1));
    return text;
}

std::string ownerTable(std::string_view title, const std::map<std::string, TimeTable>& owners, const Report& report) {
    TimeTable sums;
    for (const auto& [name, lost] : owners)
        for (const auto& [reason, ticks] : lost)
            sums[name] += ticks;
    std::string text = sums.empty() ? "" : fmt::format("\n{}\n", title);
    std::size_t shown = 0;
    for (const auto& [ticks, name] : mostFirst(sums)) {
        if (++shown > rowsShown)
            return text + fmt::format("  and {} more\n", sums.size() - rowsShown);
        const auto reasons = mostFirst(owners.at(name));
        text += fmt::format("  {:<20} {:>14}  {}{}\n", name, report.clock.duration(ticks),
                            report.reasons.at(reasons.front().second).label, reasons.size() > 1 ? ", mostly" : "");
    }
    return text;
}

/// Of several causes of one kind in a row, only the first few.
std::string causeLines(const std::vector<Cause>& causes, const std::string& margin, const Voice& voice) {
    constexpr int alikeShown = 2;
    std::string text;
    int alike = 0;
    for (std::size_t index = 0; index < causes.size(); ++index) {
        const Cause& cause = causes[index];
        alike = index > 0 && cause.repeats(causes[index - 1]) ? alike + 1 : 0;
        if (alike < alikeShown)
            text += margin + toText(cause, voice) + '\n';
    }
    return text;
}

std::string outputTable(const Report& report) {
    constexpr std::array bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    constexpr std::size_t columns = 48;
    std::string text;
    for (const auto& [good, amounts] : report.outputOverTime) {
        if (amounts.empty())
            continue;
        const std::size_t merged = (amounts.size() + columns - 1) / columns;
        if (text.empty())
            text = fmt::format("\nOutput, a bar for every {}\n",
                               report.clock.duration(report.outputEvery * static_cast<std::int64_t>(merged)));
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

std::string labelOf(const Rules& rules, ReasonId reason) {
    if (!reason)
        return "no reason known";
    const ReasonDef& def = rules.reasons[reason];
    return def.label.empty() ? spoken(def.name) : def.label;
}

Value toValue(const std::vector<IdleSpell>& spells) {
    Value list = Value::array();
    for (const IdleSpell& spell : spells)
        list.push(Value::object({{"agent", spell.agent},
                                 {"from", spell.from},
                                 {"to", spell.to},
                                 {"seen_at", spell.seenAt},
                                 {"status", nameOf(spell.status)},
                                 {"reason", spell.reason}}));
    return list;
}

Value toValue(const std::vector<Problem>& problems, const Voice& voice) {
    Value list = Value::array();
    for (const Problem& problem : problems) {
        Value record = Value::object({{"kind", problem.kind},
                                      {"title", problem.heading(voice)},
                                      {"text", sentence(problem.what, voice)},
                                      {"agents", arrayOf(problem.agents)},
                                      {"objects", arrayOf(problem.objects)}});
        if (!problem.state.empty())
            record.set("state", problem.state);
        if (!problem.nodes.empty())
            record.set("nodes", arrayOf(problem.nodes));
        setIfAny(record, "order", problem.order);
        setIfAny(record, "where", problem.place());
        setIfAny(record, "caused_by", problem.causedBy);
        if (problem.tick) {
            record.set("tick", *problem.tick);
            record.set("seen_at", problem.seenAt.value_or(*problem.tick));
            record.set("lost", problem.lost);
            record.set("lost_in_all", problem.lostInAll);
            Value causes = Value::array();
            for (const Cause& cause : problem.causes)
                causes.push(toValue(cause, voice));
            record.set("causes", std::move(causes));
        }
        list.push(std::move(record));
    }
    return list;
}

Value toValue(const Report& report) {
    return Value::object({{"ticks", report.ticks},
                          {"agent_ticks", report.total},
                          {"problems", toValue(report.problems, report.voice())},
                          {"spells", toValue(report.spells)},
                          {"idle", lostValue(report.idle)},
                          {"stuck", lostValue(report.stuck)},
                          {"by_agent", tableOf(report.byAgent, lostValue)},
                          {"by_building", tableOf(report.byBuilding, lostValue)},
                          {"accepted", lostValue(report.accepted)},
                          {"lost", lostValue(report.lost.byCause)},
                          {"output_every", report.outputEvery},
                          {"output", tableOf(report.outputOverTime, arrayOf<std::int64_t>)}});
}

std::string toText(const std::vector<Problem>& problems, const Voice& voice) {
    if (problems.empty())
        return "No problems found.\n";
    const std::vector<int> depths = depthsOf(problems);
    const std::int64_t roots = std::ranges::count(depths, 0);
    std::string text =
        counted(roots, "problem") +
        (roots < std::ssize(problems) ? ", with " + counted(std::ssize(problems) - roots, "effect") : "") + '\n';
    int number = 0;
    for (std::size_t index = 0; index < problems.size(); ++index) {
        const Problem& problem = problems[index];
        const std::string margin(5 + 2 * static_cast<std::size_t>(std::min(depths[index], 4)), ' ');
        text +=
            (problem.causedBy ? margin.substr(2) + "→ " : fmt::format("{:>3}. ", ++number)) + problem.heading(voice);
        if (problem.tick)
            text += fmt::format(", {} {}", problem.kind == "death" && problem.agents.size() == 1 ? "at" : "from",
                                voice.clock.phrase(*problem.tick, voice.now));
        if (const std::int64_t lost = problem.lostAsListed(); lost > 0)
            text +=
                fmt::format(", {} lost{}", voice.clock.duration(lost), lost > problem.lost ? " with its effects" : "");
        text += fmt::format("\n{}{}{}\n", margin, sentence(problem.what, voice),
                            problem.where.empty() ? "" : " (" + problem.where + ')');
        if (!problem.causedBy)
            text += causeLines(problem.causes, margin + "  ", voice);
    }
    return text;
}

std::string toText(std::span<const IdleSpell> spells, const Voice& voice) {
    std::string text;
    for (const IdleSpell& spell : spells)
        text += fmt::format("  {:<20} {:>14}  from {}, {}{}\n", spell.agent,
                            voice.clock.duration(spell.to - spell.from), voice.clock.phrase(spell.from, voice.now),
                            spell.status == Status::Stuck ? "stuck: " : "", spell.label);
    return text;
}

std::string toText(const Report& report) {
    const Clock& clock = report.clock;
    const std::int64_t brief = report.problems.empty() ? 0 : report.lostInShortWaits();
    const std::string spells =
        toText(std::span(report.spells).first(std::min(rowsShown / 2, report.spells.size())), report.voice());
    return (clock.hasDays() ? fmt::format("The first {} of the run, to day {}\n\n", clock.duration(report.ticks),
                                          clock.format(report.ticks))
                            : fmt::format("The run up to {}\n\n", clock.phrase(report.ticks, 0))) +
           toText(report.problems, report.voice()) + reasonTable("Time lost, by cause", report.lost.byCause, report) +
           (brief > 0 ? fmt::format("  Of this, {} is in no problem above.\n", clock.duration(brief)) : "") +
           reasonTable(report.accepted.empty() ? "Time off, which is no problem"
                                               : "Time off and accepted waits, which are no problem",
                       report.timeOff(), report) +
           ownerTable("Time lost, by agent", report.lost.byAgent, report) +
           ownerTable("Time lost, by building", report.lost.byBuilding, report) +
           (spells.empty() ? "" : "\nThe longest idle spells\n" + spells) + outputTable(report);
}

std::vector<std::vector<std::string>> toRows(const Report& report) {
    using std::to_string;
    std::vector<std::vector<std::string>> rows{{"section", "name", "what", "tick", "value", "text"}};
    for (const Problem& problem : report.problems)
        rows.push_back({"problem", fmt::format("{}", fmt::join(problem.agents, " ")), problem.kind,
                        to_string(problem.tick.value_or(0)), to_string(problem.lost),
                        sentence(problem.what, report.voice())});
    const auto add = [&](const char* section, const std::string& owner, const TimeTable& table) {
        for (const auto& [reason, ticks] : table)
            rows.push_back({section, owner, reason, "", to_string(ticks), ""});
    };
    add("idle", "", report.idle);
    add("stuck", "", report.stuck);
    add("accepted", "", report.accepted);
    add("lost", "", report.lost.byCause);
    for (const auto& [agent, table] : report.byAgent)
        add("agent", agent, table);
    for (const auto& [building, table] : report.byBuilding)
        add("building", building, table);
    for (const auto& [good, amounts] : report.outputOverTime)
        for (std::size_t i = 0; i < amounts.size(); ++i)
            rows.push_back({"output", "", good, to_string(i * report.outputEvery), to_string(amounts[i]), ""});
    return rows;
}

} // namespace reeve
