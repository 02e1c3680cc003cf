#include "tests/repair/mistake_set.h"

#include "core/base/json.h"
#include "core/expect/expectations.h"
#include "core/explain/sim_run.h"
#include "core/load/load.h"

namespace reeve::test {

bool meetsItsExpectations(const Value& scenario) {
    const ScenarioPtr loaded = loadScenarioText(toJson(scenario)).value();
    SimRun run(loaded);
    Progress progress;
    return std::ranges::all_of(checkExpectations(run, loaded->expectations, progress), &ExpectationResult::held);
}

std::vector<PlantedMistake> failingMistakes(const std::vector<Value>& colonies, const std::vector<std::string>& kinds,
                                            std::size_t each, std::uint64_t seed) {
    constexpr std::size_t mostPlaces = 8;
    std::vector<PlantedMistake> all;
    std::size_t turn = seed;
    for (const std::string& kind : kinds) {
        const std::size_t before = all.size();
        for (std::size_t tries = 0; tries < mostPlaces * colonies.size() && all.size() < before + each; ++tries) {
            std::optional<PlantedMistake> planted =
                plantMistake(colonies[turn++ % colonies.size()], kind, seed + tries / colonies.size());
            const auto isSame = [&](const PlantedMistake& other) { return other.scenario == planted->scenario; };
            if (planted && loadScenarioText(toJson(planted->scenario)) && std::ranges::none_of(all, isSame) &&
                !meetsItsExpectations(planted->scenario))
                all.push_back(std::move(*planted));
        }
    }
    return all;
}

} // namespace reeve::test
