#include "tests/repair/planted_mistakes.h"

#include "core/base/json.h"
#include "tests/repair/planting.h"

#include <algorithm>
#include <random>

namespace reeve::test {
namespace {

std::vector<planting::Kind> allKinds() {
    std::vector<planting::Kind> all;
    for (const auto& some : {planting::orderKinds(), planting::ruleKinds(), planting::stateKinds()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

/// Offsets would point into texts that the caller does not have, and show which value is new.
Value withoutOffsets(Value value) {
    value.begin = value.end = 0;
    if (value.isArray())
        for (Value& item : value.editItems())
            item = withoutOffsets(item);
    if (value.isObject())
        for (Member& member : value.editMembers())
            member = {member.key, withoutOffsets(member.value)};
    return value;
}

/// A fixed shuffle. Designers err mostly in what they wrote themselves, so that gets the best of several draws.
std::vector<std::size_t> shuffled(const Value& healthy, const planting::Mistakes& mistakes) {
    std::mt19937_64 random(mistakes.size());
    std::vector<std::pair<std::uint64_t, std::size_t>> draws;
    for (const PlantedMistake& mistake : mistakes) {
        const std::string& place = mistake.wrong.front();
        const bool isOwn = !place.starts_with("/rules/") || findAt(healthy, pathOf(place));
        std::uint64_t best = random();
        for (int more = isOwn ? 3 : 0; more > 0; --more)
            best = std::min<std::uint64_t>(best, random());
        draws.emplace_back(best, draws.size());
    }
    std::sort(draws.begin(), draws.end());
    std::vector<std::size_t> order;
    order.reserve(draws.size());
    for (const auto& draw : draws)
        order.push_back(draw.second);
    return order;
}

} // namespace

std::vector<std::string> mistakeKinds() {
    std::vector<std::string> names;
    for (const planting::Kind& kind : allKinds())
        names.emplace_back(kind.name);
    return names;
}

std::optional<PlantedMistake> plantMistake(const Value& healthy, const std::string& kind, std::uint64_t seed) {
    const Result<ScenarioPtr> loaded = loadScenarioText(toJson(healthy));
    if (!loaded)
        return std::nullopt;
    const planting::Colony colony(healthy, *loaded);
    planting::Mistakes mistakes;
    for (const planting::Kind& each : allKinds())
        if (each.name == kind)
            each.list(colony, mistakes);
    std::erase_if(mistakes, [&](const PlantedMistake& each) { return each.scenario == healthy; });
    if (mistakes.empty())
        return std::nullopt;
    PlantedMistake chosen = mistakes[shuffled(healthy, mistakes)[seed % mistakes.size()]];
    chosen.kind = kind;
    chosen.scenario = withoutOffsets(chosen.scenario);
    return chosen;
}

} // namespace reeve::test
