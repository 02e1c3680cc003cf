#include "bench/bench.h"
#include "core/base/json.h"
#include "core/edit/map_generator.h"
#include "core/load/load.h"
#include "core/planning/brain.h"
#include "core/planning/building_agent.h"
#include "core/scenario/plans.h"
#include "core/scenario/reader.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve::bench {
namespace {

constexpr int mapCount = 50;
constexpr int crewAtTheCamp = 2;
/// For the goals that have no deadline.
constexpr Tick longestRun = 2 * ticksPerDay;

/// The example's villagers, stockpile and goals, in the clearing of a generated map.
Value settlementOn(int seed, int width, int height, bool wooded = false) {
    const std::vector<std::string> rows =
        generateMap({.width = width,
                     .height = height,
                     .seed = static_cast<std::uint64_t>(seed),
                     .resources = {wooded ? MapRecipe::Patches{'T', 16, 12, 70} : MapRecipe::Patches{'T', 4, 6, 60},
                                   {'S', 0.6, 4, 80},
                                   {'G', 0.4, 3, 80},
                                   {'F', 0.8, 5, 90}}});
    Value root = parseJson(readScenarioText("example:settlement").value()).value();
    root.set("map", Value::object({{"rows", Value::Array(rows.begin(), rows.end())}}));
    const Pos stockpile = root["objects"].items().at(0)["at"].pos().value();
    for (const char* list : {"objects", "agents"}) {
        Value things = root[list];
        for (Value& thing : things.editItems())
            thing.set("at", thing["at"].pos().value() + Pos(width / 2 - stockpile.x, height / 2 - stockpile.y));
        root.set(list, things);
    }
    return root;
}

ScenarioPtr loaded(const Value& root) {
    return loadScenarioText(toJson(root)).value();
}

ScenarioPtr withoutBrain(Value root) {
    root.erase("goals");
    return loaded(root);
}

bool give(Simulation& run, const Value& order) {
    return run.give(readOrder(order, run.scenario(), run.now()).value()).has_value();
}

bool place(Simulation& run, const std::string& type, Pos at) {
    return give(
        run, Value::object({{"do", "place"}, {"object", Value::object({{"id", type}, {"type", type}, {"at", at}})}}));
}

void assign(Simulation& run, std::size_t agent, const std::string& building) {
    give(run, Value::object({{"do", "assign"}, {"agent", run.sim().nameOf(AgentId(agent))}, {"to", building}}));
}

std::int64_t woodInADay(const Simulation& start, Pos at) {
    Simulation run(start);
    if (!place(run, "lumber_camp", at))
        return 0;
    for (std::size_t agent = 0; agent < crewAtTheCamp; ++agent)
        assign(run, agent, "lumber_camp");
    run.runTo(ticksPerDay);
    return run.sim().object(run.sim().find("lumber_camp").object()).stock.total();
}

void compareSites(Table& table) {
    double sum = 0;
    double worst = 1;
    int candidates = 0;
    for (int seed = 1; seed <= mapCount; ++seed) {
        // Among copses the wood runs out, and in a forest the time does.
        Value root = settlementOn(seed, 48, 36, seed % 2 == 0);
        Value agents = root["agents"];
        agents.editItems().resize(crewAtTheCamp);
        root.set("agents", agents);
        const Simulation start(withoutBrain(root));
        const SimView& sim = start.sim();
        const TypeId camp = sim.rules.types.find("lumber_camp");
        const TypeId tree = sim.rules.types.find("tree");
        const int radius = sim.rules.types[camp].radius;
        // Any tile at all, whatever the Building Agent thinks of it. It is skipped only if it cannot yield enough.
        const std::int64_t chosen = woodInADay(start, scoreSites(sim, {camp}).best(1).at(0).at);
        std::int64_t best = chosen;
        sim.world().bounds().forEach([&](Pos at) {
            std::int64_t wood = 0;
            sim.index().forEachNear(tree, Rect::at(at).grown(radius).clipped(sim.world().bounds()), [&](ObjectId id) {
                wood += withinRadius(sim.object(id).area, Rect::at(at), radius) ? sim.object(id).stock.total() : 0;
            });
            if (wood > best && !sim.world()[at].blocked) {
                best = std::max(best, woodInADay(start, at));
                ++candidates;
            }
        });
        const double share = static_cast<double>(chosen) / static_cast<double>(best);
        sum += share;
        worst = std::min(worst, share);
    }
    table.atLeast("A day's wood at the chosen site, in % of the best site's, on 50 maps", 100 * sum / mapCount, 90);
    table.note(fmt::format("on the worst map {:.1f}%; {} candidates were simulated", 100 * worst, candidates));
}

struct Idleness {
    void runTo(Simulation& run, Tick tick) {
        while (run.now() < tick) {
            run.runTo(run.now() + ticksPerMinute);
            for (const Mind& mind : run.state().minds)
                idle += mind.status == Status::Busy ? 0 : 1;
            all += std::ssize(run.state().minds);
        }
    }
    double percent() const { return 100.0 * static_cast<double>(idle) / static_cast<double>(all); }

    std::int64_t idle = 0;
    std::int64_t all = 0;
};

bool allMet(const BrainState& brain) {
    return !brain.plan.empty() && std::ranges::all_of(brain.plan, [](const PlanStep& step) {
        return step.parent >= 0 || step.status == GoalStatus::Met;
    });
}

/// A camp of each kind, free and finished, at the Building Agent's best site. Nobody is ever moved. Returns whether the
/// goals in goods were met.
bool runFixed(const Value& root, const std::vector<Goal>& goals, Tick ticks, Idleness& idleness) {
    Simulation run(withoutBrain(root));
    std::size_t agent = 0;
    for (const auto& [type, crew] : {std::pair{"lumber_camp", 3}, {"stone_camp", 1}, {"gold_camp", 1}, {"barn", 1}}) {
        for (const Site& site : scoreSites(run.sim(), {run.scenario().rules.types.find(type)}).best(1))
            place(run, type, site.at);
        for (int sent = 0; sent < crew; ++sent)
            assign(run, agent++, type);
    }
    idleness.runTo(run, ticks);
    run.runTo(longestRun);
    return std::ranges::all_of(goals, [&](const Goal& goal) {
        std::int64_t stock = 0;
        for (std::size_t index = 0; index < run.state().world.objects.size(); ++index)
            if (const Object& object = run.state().world.objects[index]; !object.fromGlyph)
                stock += object.stock.count(goal.goods);
        return goal.goods.none() || stock >= goal.amount;
    });
}

void compareBrain(Table& table) {
    int met = 0;
    int metFixed = 0;
    int unexplained = 0;
    std::size_t orders = 0;
    Idleness withBrain;
    Idleness fixed;
    for (int seed = 1; seed <= mapCount; ++seed) {
        const Value root = settlementOn(seed, 64, 48);
        Simulation run(loaded(root));
        while (run.now() < longestRun && !allMet(*run.state().brain))
            withBrain.runTo(run, run.now() + ticksPerMinute);
        const BrainState& brain = *run.state().brain;
        const std::vector<Goal>& goals = *run.scenario().goals;
        bool inTime = true;
        for (const PlanStep& step : brain.plan) {
            if (step.parent >= 0 ||
                (step.status == GoalStatus::Met && brain.goals[step.goal].metAt <= goals[step.goal].by))
                continue;
            inTime = false;
            unexplained += step.status == GoalStatus::Impossible || step.status == GoalStatus::Met ? 0 : 1;
            table.note(fmt::format("map {}: \"{}\" is {}: {}", seed, step.title, nameOf(step.status), step.detail));
        }
        met += inTime ? 1 : 0;
        orders += brain.orders.size();
        metFixed += runFixed(root, goals, run.now(), fixed) ? 1 : 0;
    }
    table.atLeast("Maps of 50 on which the brain meets the example's goals in time", met, 45);
    table.atMost("Goals left unmet with no reason given", unexplained, 0);
    table.note(fmt::format("Worker time spent idle until then: {:.1f}% with the brain, {:.1f}% with a fixed assignment",
                           withBrain.percent(), fixed.percent()));
    table.note(fmt::format("The brain gives {} orders a map. In two days the fixed assignment has the goods on {} maps",
                           orders / mapCount, metFixed));
}

void compareAreas(Table& table) {
    const Simulation small(withoutBrain(settlementOn(1, 256, 256)));
    const Simulation large(withoutBrain(settlementOn(1, 512, 512)));
    const auto seconds = [](const Simulation& run) {
        return cpuSeconds([&] { scoreSites(run.sim(), {run.scenario().rules.types.find("lumber_camp")}).best(5); });
    };
    double onSmall = std::numeric_limits<double>::max();
    double onLarge = onSmall;
    for (int turn = 0; turn < 5; ++turn) {
        onSmall = std::min(onSmall, seconds(small));
        onLarge = std::min(onLarge, seconds(large));
    }
    table.atMost("Scoring every tile: the time for 512 x 512 over that for 256 x 256", onLarge / onSmall, 5);
    table.note(fmt::format("{:.0f} ms and {:.0f} ms", onLarge * 1e3, onSmall * 1e3));
}

void planners(Table& table) {
    compareBrain(table);
    compareAreas(table);
    compareSites(table);
}

} // namespace

REEVE_BENCH("planners", planners)

} // namespace reeve::bench
