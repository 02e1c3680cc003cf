#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/explain/sim_run.h"
#include "core/load/load.h"
#include "core/planning/building_agent.h"
#include "core/planning/colony_view.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

Result<TypeId> buildingNamed(const Rules& rules, const std::string& name) {
    if (const TypeId type = rules.types.find(name); type && rules.types[type].isAgent)
        return errorIn("reeve", fmt::format("{} is a type of agent, and only objects have sites", inQuotes(name)));
    else if (type)
        return type;
    std::vector<std::string> known;
    for (const TypeDef& type : rules.types)
        if (!type.isAgent)
            known.push_back(type.name);
    return errorIn("reeve", unknownName("type", name, known));
}

double asPoints(Score score) {
    return static_cast<double>(score) / 1000;
}

Value toValue(const SiteMap& map, const std::vector<Site>& sites, const TypeDef& type, Tick tick) {
    Value list = Value::array();
    for (const Site& site : sites) {
        Value terms = Value::array();
        for (const SiteTerm& term : site.terms)
            terms.push(Value::object(
                {{"name", term.name}, {"value", term.value}, {"score", asPoints(term.score)}, {"text", term.text}}));
        list.push(Value::object({{"at", site.at}, {"score", asPoints(site.score)}, {"terms", terms}}));
    }
    Value refused = Value::object();
    const auto tally = map.tally();
    for (std::size_t at = 0; at < map.lacks.size(); ++at)
        if (tally[at] > 0)
            refused.set(nameOf(static_cast<Requirement>(at)), tally[at]);
    Value json = Value::object({{"type", type.name}, {"tick", tick}, {"sites", list}, {"refused", refused}});
    if (sites.empty()) {
        json.set("unmet", nameOf(map.unmet()));
        json.set("text", fmt::format("There is no site for {}: {}.", oneOf(type.name), map.whyNone()));
    }
    return json;
}

void print(const SiteMap& map, const std::vector<Site>& sites, const TypeDef& type, const std::string& when) {
    if (sites.empty())
        std::cout << fmt::format("There is no site for {} on {}: {}.\n", oneOf(type.name), when, map.whyNone());
    else
        std::cout << fmt::format("The best sites for {} on {}:\n", oneOf(type.name), when);
    for (std::size_t rank = 0; rank < sites.size(); ++rank) {
        const Site& site = sites[rank];
        std::cout << fmt::format("\n{:>2}. ({}, {}) scores {:.1f}\n", rank + 1, site.at.x, site.at.y,
                                 asPoints(site.score));
        for (const SiteTerm& term : site.terms)
            std::cout << fmt::format("  {:>+9.1f}  {}: {}\n", asPoints(term.score), spoken(term.name), term.text);
    }
    const auto tally = map.tally();
    std::cout << fmt::format("\nOf {}, {} met every requirement.\n", counted(std::ssize(map.verdicts), "spot"),
                             tally.back());
    for (std::size_t at = 0; at < map.lacks.size(); ++at)
        if (tally[at] > 0)
            std::cout << fmt::format("  {:>9}  {}: {}\n", tally[at], spoken(nameOf(static_cast<Requirement>(at))),
                                     map.lacks[at]);
}

Result<Exit> listSites(const Arguments& arguments) {
    const Result<int> count = numberOf(arguments, "--count", 5, 1, 10'000);
    const Result<int> apart = numberOf(arguments, "--apart", 3, 0, limits::mapSide);
    if (!count || !apart)
        return tl::unexpected(count ? apart.error() : count.error());
    const Result<ScenarioPtr> scenario = loadScenarioFile(arguments.path("file"));
    if (!scenario)
        return tl::unexpected(scenario.error());
    const Rules& rules = (*scenario)->rules;
    const Clock& clock = (*scenario)->clock;
    const Result<TypeId> type = buildingNamed(rules, arguments.text("--type"));
    if (!type)
        return tl::unexpected(type.error());
    const Result<Tick> tick = readWhen(clock, "--at", arguments.text("--at", "0"));
    if (!tick)
        return tl::unexpected(tick.error());

    SimRun run(*scenario);
    Listeners nobody;
    if (!playShowingProgress(run, *tick, [&](Progress& progress) { run.play(*tick, nobody, progress); }))
        return Exit::Interrupted;
    const SiteMap map = scoreSites(run.simulation().sim(), {*type});
    const std::vector<Site> sites = map.best(*count, *apart);
    if (arguments.has("--json"))
        std::cout << toJson(toValue(map, sites, rules.types[*type], *tick)) << '\n';
    else
        print(map, sites, rules.types[*type],
              fmt::format("day {} at {}", clock.day(*tick), formatTimeOfDay(clock.timeOfDay(*tick))));
    return Exit::Done;
}

} // namespace

Command siteCommand() {
    return {"site",
            "List the best spots for a building, or say which requirement no spot meets",
            {{"file", "FILE", "The scenario", true},
             {"--type", "TYPE", "The type of building", true},
             {"--at", "WHEN", "The moment of the run; by default its start"},
             {"--count", "N", "How many sites to list; by default 5"},
             {"--apart", "TILES", "The least distance between those listed; by default 3"},
             {"--json", "", "Print one JSON object"}},
            listSites};
}

} // namespace reeve::cli
