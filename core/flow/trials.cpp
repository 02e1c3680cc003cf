#include "core/flow/trials.h"

#include "core/base/json.h"
#include "core/base/parallel.h"
#include "core/base/stable_sort.h"
#include "core/edit/json_patch.h"
#include "core/expect/expectations.h"
#include "core/explain/sim_run.h"
#include "core/files/files.h"
#include "core/fixes/tally.h"
#include "core/flow/head_count.h"
#include "core/flow/nudges.h"
#include "core/scenario/validate.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// Far cheaper than a whole `Flow`, and it counts the same.
struct OutputCounter : Listener {
    GoodId good;
    double units = 0;

    EventKinds wanted() const override { return eventKinds(EventKind::Output); }
    void on(const Event& event, const RunView& /*view*/) override { units += event.good == good ? event.units : 0; }
};

/// Nothing if it does not load.
std::optional<double> outputOf(const Value& root, const TrialRequest& request, const std::string& good,
                               Progress& progress) {
    const ScenarioPtr scenario = request.surroundings.load(root);
    if (!scenario)
        return std::nullopt;
    SimRun run(scenario);
    OutputCounter counter;
    counter.good = scenario->rules.goods.find(good);
    const Listening listening(run.listeners(), counter);
    for (run.runTo(0); run.now() < request.ticks && !progress.cancelled();)
        run.runTo(std::min(request.ticks, run.now() + 10 * ticksPerMinute));
    return counter.units;
}

/// Reads included files once, and gives the scenario without the orders that follow its own.
Result<ScenarioPtr> prepare(TrialRequest& request) {
    request.surroundings.loading.files = std::make_shared<FileCache>();
    Result<ScenarioPtr> scenario =
        loadScenarioText(toJson(request.root), request.surroundings.path, request.surroundings.loading);
    if (scenario && !request.surroundings.load(request.root))
        return errorIn({}, "an order that was given does not fit the scenario as it is now");
    return scenario;
}

bool makersWaitForRoom(const Flow& flow, const std::string& good) {
    double full = 0;
    double other = 0;
    for (const ObjectUse& use : useByType(flow)) {
        if (const FlowNode* node = flow.graph.find(use.type); node && unitsOf(node->made, good) > 0) {
            full += use.waitedFull;
            other += use.used + use.waited + use.waitedEmpty;
        }
    }
    return full > other / 4;
}

CountTrial tryCount(const TrialRequest& request, const ScenarioPtr& base, const std::string& type, int count,
                    Progress& progress) {
    CountTrial trial{count};
    Value root = request.root;
    if (const auto done = setObjectCount(root, base, type, count); !done)
        trial.error = done.error();
    const ScenarioPtr scenario = trial.error.empty() ? request.surroundings.load(root) : nullptr;
    if (trial.error.empty() && (!scenario || scenario->expectations.size() != base->expectations.size()))
        trial.error = "an expectation or an order names one that would go";
    if (!trial.error.empty())
        return trial;
    trial.patch = patchBetween(request.root, root);
    SimRun checked(scenario);
    for (const ExpectationResult& result : checkExpectations(checked, scenario->expectations, progress))
        if (!result.held)
            trial.failed.push_back(result.name);
    SimRun run(scenario);
    explain::Tally tally;
    const Listening listening(run.listeners(), tally);
    const Flow flow = measureFlow(run, 0, request.ticks, progress);
    trial.lost = static_cast<double>(tally.lostByAll(run.now()));
    for (const ObjectUse& use : useByType(flow))
        trial.use = use.type == type ? use : trial.use;
    if (const FlowNode* node = flow.graph.find(type))
        for (const auto& [good, units] : node->made)
            trial.made += units;
    return trial;
}

/// All from none to a generous number, or for a large colony a few that are evenly spread.
std::set<int> countsToTry(const Scenario& scenario, TypeId type, int now) {
    constexpr int mostTried = 16;
    constexpr int mostAdded = 100;
    const int agents = scenario.rules.types[type].users > 0 ? static_cast<int>(scenario.agents.size()) : 0;
    const int most = std::max({now + 3, agents > 0 ? now : now + std::min(now, mostAdded), agents});
    std::set<int> counts{now};
    for (int step = 0; step <= mostTried; ++step)
        counts.insert(most * step / mostTried);
    return counts;
}

} // namespace

Result<Limits> findLimits(const TrialRequest& asked, const std::string& good, Progress& progress) {
    TrialRequest request = asked;
    const Result<ScenarioPtr> scenario = prepare(request);
    if (!scenario)
        return tl::unexpected(scenario.error());
    const Rules& rules = (*scenario)->rules;
    if (!rules.goods.find(good) && rules.goodsNamed(good).any())
        return errorIn({}, fmt::format("{} is a tag; name one of its goods", inQuotes(good)));
    if (!rules.goods.find(good))
        return errorIn({}, unknownName("good", good, rules.goods.names()));
    Limits found{rules.goods[rules.goods.find(good)].name};
    SimRun run(request.surroundings.load(request.root));
    found.flow = measureFlow(run, 0, request.ticks, progress);
    for (const GoodFlow& row : found.flow.goods)
        found.made += row.name == found.good ? row.made : 0;
    found.makersWaitForRoom = makersWaitForRoom(found.flow, found.good);
    progress.report(0);

    const repair::Design design(request.root, *scenario, request.surroundings);
    const std::vector<flow::Nudge> nudges = flow::nudgesFor(design, found.flow, found.good);
    std::vector<std::optional<Limit>> results(nudges.size());
    std::atomic<int> finished = 0;
    inParallel(nudges.size(), 0, progress, [&](std::size_t index) {
        const flow::Nudge& nudge = nudges[index];
        const std::optional<double> made = outputOf(nudge.root, request, good, progress);
        double more = made.value_or(0) - found.made;
        if (nudge.control && more > 0)
            more = std::clamp(*made - outputOf(*nudge.control, request, good, progress).value_or(0), 0.0, more);
        if (made && !progress.cancelled())
            results[index] = {nudge.change, nudge.where, more, more / std::max(found.made, 1.0),
                              patchBetween(request.root, nudge.root)};
        progress.report(1.0 * ++finished / static_cast<double>(nudges.size()));
    });
    for (std::optional<Limit>& limit : results)
        if (limit)
            found.limits.push_back(std::move(*limit));
    stableSort(found.limits, &Limit::more, std::greater());
    return found;
}

Result<HowMany> findHowMany(const TrialRequest& asked, const std::string& name, Progress& progress) {
    TrialRequest request = asked;
    const Result<ScenarioPtr> loaded = prepare(request);
    if (!loaded)
        return tl::unexpected(loaded.error());
    const Scenario& scenario = **loaded;
    const TypeId type = scenario.rules.types.find(name);
    if (type && scenario.rules.types[type].isAgent)
        return errorIn({},
                       fmt::format("{} is a type of agent; to try more of an agent, sweep ID.count", inQuotes(name)));
    if (!type) {
        Sources unused;
        return errorIn({},
                       unknownName("type of object", name, namesFor(ParamKind::ObjectType, {scenario.rules, unused})));
    }
    HowMany found{scenario.rules.types[type].name, scenario.clock, request.ticks,
                  static_cast<int>(objectsNamed(scenario, scenario.rules.types[type].name).size()),
                  !scenario.expectations.empty()};
    for (const int count : countsToTry(scenario, type, found.now))
        found.trials.push_back({count});
    inParallel(found.trials.size(), 0, progress, [&](std::size_t index) {
        found.trials[index] = tryCount(request, *loaded, found.type, found.trials[index].count, progress);
    });
    // Halve the gap below the first that holds, until there is none.
    auto first = std::ranges::find_if(found.trials, &CountTrial::holds);
    while (found.hasExpectations && first != found.trials.end() && first != found.trials.begin() &&
           first->count - (first - 1)->count > 1 && !progress.cancelled()) {
        found.trials.insert(first,
                            tryCount(request, *loaded, found.type, (first->count + (first - 1)->count) / 2, progress));
        first = std::ranges::find_if(found.trials, &CountTrial::holds);
    }
    if (progress.cancelled())
        found.trials.clear();
    else if (found.hasExpectations && first != found.trials.end())
        found.least = first->count;
    return found;
}

} // namespace reeve
