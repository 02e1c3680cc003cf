#include "core/problems/comparison.h"

#include "core/problems/summary.h"

#include <set>

namespace reeve {

namespace {

using Better = ComparisonRow::Better;

std::int64_t agentTicks(const Summary& run) {
    std::int64_t sum = 0;
    for (const auto* table : {&run.busy, &run.idle, &run.stuck})
        for (const auto& [name, ticks] : *table)
            sum += ticks;
    return sum;
}

double ratio(double part, std::int64_t whole) {
    return whole == 0 ? 0 : part / static_cast<double>(whole);
}

/// A row like `model` for each name in any run's table. `figure` gets null where a run lacks the name.
template <class Table, class Figure>
void addRows(Comparison& comparison, const std::vector<Summary>& runs, Table Summary::*table,
             const ComparisonRow& model, const Figure& figure) {
    std::set<std::string> names;
    for (const Summary& run : runs)
        for (const auto& [name, value] : run.*table)
            names.insert(name);
    for (const std::string& name : names) {
        ComparisonRow& row = comparison.rows.emplace_back(model);
        row.key += name;
        row.label += spoken(name);
        for (const Summary& run : runs) {
            const auto found = (run.*table).find(name);
            row.values.push_back(figure(run, found == (run.*table).end() ? nullptr : &found->second));
        }
    }
}

} // namespace

Comparison compare(const std::vector<Summary>& runs) {
    Comparison comparison;
    const bool hasDays = std::ranges::all_of(runs, [](const Summary& run) { return run.clock.hasDays(); });
    const std::string unit = hasDays ? " a day" : " a minute";
    const auto rate = [&](const Summary& run, const std::int64_t* units) {
        return units ? ratio(static_cast<double>(*units) * (hasDays ? run.clock.dayLength() : 60 * run.clock.tickRate),
                             run.ticks - run.from)
                     : 0;
    };
    addRows(comparison, runs, &Summary::output, {"output.", "Output" + unit, "", Better::Higher, {}}, rate);
    addRows(comparison, runs, &Summary::delivered, {"delivered.", "Delivered" + unit, "", Better::Higher, {}}, rate);

    for (const auto& [name, count] :
         {std::pair("accidents", &Summary::accidents), std::pair("deaths", &Summary::deaths)}) {
        ComparisonRow& row = comparison.rows.emplace_back(ComparisonRow{name, "Harm", name, Better::Lower, {}});
        for (const Summary& run : runs)
            row.values.emplace_back(run.*count);
    }
    addRows(comparison, runs, &Summary::lowest, {"lowest.", "Lowest needs", "", Better::Higher, {}},
            [](const Summary&, const double* level) { return level ? std::optional(*level) : std::nullopt; });

    const std::string time = "Time by activity, %";
    const auto share = [](const Summary& run, const std::int64_t* ticks) {
        return ticks ? ratio(100 * static_cast<double>(*ticks), agentTicks(run)) : 0;
    };
    addRows(comparison, runs, &Summary::busy, {"busy.", time, "", Better::Neither, {}}, share);
    addRows(comparison, runs, &Summary::idle, {"idle.", time, "idle: ", Better::Lower, {}}, share);
    addRows(comparison, runs, &Summary::stuck, {"stuck.", time, "stuck: ", Better::Lower, {}}, share);
    for (const Summary& run : runs)
        for (const auto& [name, reason] : run.reasons)
            for (ComparisonRow& row : comparison.rows)
                if (reason.timeOff && name != "no_orders" && row.key == "idle." + name)
                    row.better = Better::Neither;

    for (const Summary& run : runs)
        comparison.ticks.push_back(run.ticks);
    return comparison;
}

} // namespace reeve
