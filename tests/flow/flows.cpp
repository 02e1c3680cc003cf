#include "tests/flow/flows.h"

#include "core/base/json.h"
#include "core/edit/json_edit.h"
#include "core/explain/sim_run.h"
#include "tests/audit/random_scenario.h"
#include "tests/support/suite.h"

#include <QDir>

#include <fmt/format.h>

#include <random>

namespace reeve::test {

Flow flowOf(const ScenarioPtr& scenario, Tick to, Tick from) {
    SimRun run(scenario);
    Progress progress;
    return measureFlow(run, from, to, progress);
}

GoodFlow goodOf(const Flow& flow, const std::string& name) {
    const auto found = std::ranges::find(flow.goods, name, &GoodFlow::name);
    return found == flow.goods.end() ? GoodFlow() : *found;
}

ObjectUse useOf(const Flow& flow, const std::string& id) {
    const auto found = std::ranges::find(flow.objects, id, &ObjectUse::id);
    return found == flow.objects.end() ? ObjectUse() : *found;
}

std::string deadEndsOf(const FlowGraph& graph) {
    std::vector<std::string> all;
    for (const FlowNode& node : graph.nodes)
        for (const DeadEnd& each : node.deadEnds)
            all.push_back(node.name + ": " + describe(each));
    return fmt::format("{}", fmt::join(all, "; "));
}

Chain randomChain(std::uint64_t seed) {
    std::mt19937_64 dice(seed);
    const auto roll = [&](int least, int most) { return least + static_cast<int>(dice() % (most - least + 1)); };
    Chain chain{json("{'reeve': 1}"), roll(3, 6)};
    chain.slow = roll(0, chain.stages - 1);
    Value& root = chain.scenario;
    setAt(root, {"map", "rows"}, Value::Array(7, std::string(26, '.')));
    for (int stage = 0; stage < chain.stages; ++stage) {
        const std::string name = fmt::format("stage{}", stage);
        const std::string good = stage + 1 == chain.stages ? "coin" : fmt::format("good{}", stage);
        const int ticks = roll(10, 40) * (stage == chain.slow ? roll(20, 40) : 1);
        const int count = roll(1, 3);
        Value type =
            Value::object({{"recipe", Value::object({{"outputs", Value::object({{good, count}})}, {"ticks", ticks}})}});
        const bool isWorked = stage > 0 && roll(0, 3) > 0;
        setAt(type, {"recipe", "worked"}, isWorked);
        if (stage + 1 < chain.stages && roll(0, 1) > 0)
            type.set("capacity", roll(30, 60));
        if (stage > 0) {
            setAt(type, {"recipe", "inputs", fmt::format("good{}", stage - 1)}, count);
            setAt(type, {"recipe", "batch"}, roll(3, 5));
            setAt(type, {"job", "state"}, isWorked ? "craft" : "supply");
            insertAt(root, {"agents"},
                     Value::object({{"id", name + "_hand"}, {"type", "villager"}, {"at", Pos(4 * stage, 0)}}));
            insertAt(root, {"orders"}, Value::object({{"do", "assign"}, {"agent", name + "_hand"}, {"to", name}}));
        }
        setAt(root, {"rules", "goods", good}, Value::object());
        setAt(root, {"rules", "types", name}, type);
        insertAt(root, {"objects"},
                 Value::object({{"id", name}, {"type", name}, {"at", Pos(4 * stage + roll(0, 2), roll(2, 5))}}));
    }
    return chain;
}

std::vector<std::pair<std::string, ScenarioPtr>> assortedScenarios(int count, Tick ticks) {
    std::vector<std::pair<std::string, ScenarioPtr>> all;
    for (const std::string& name : exampleNames())
        all.emplace_back(name, loadScenarioFile("example:" + name).value());
    for (const QFileInfo& file : QDir(sourcePath("tests/repair/colonies")).entryInfoList({"*.json"}))
        all.emplace_back(file.fileName().toStdString(), loadScenarioFile(file.filePath().toStdString()).value());
    const int asked = qEnvironmentVariableIntValue("REEVE_COLONIES");
    for (int seed = 0; seed < (asked > 0 ? asked : count); ++seed) {
        all.emplace_back(fmt::format("colony {}", seed), loaded(randomColony(seed, ticks)));
        all.emplace_back(fmt::format("chain {}", seed), loaded(randomChain(seed).scenario));
        const Value drawn = randomScenario(ticks)(rc::Random(seed), rc::kNominalSize).value();
        if (const Result<ScenarioPtr> scenario = loadScenarioText(toJson(drawn)))
            all.emplace_back(toJson(drawn), *scenario);
    }
    return all;
}

} // namespace reeve::test
