#include "core/study/suggestions.h"

#include "core/scenario/plans.h"

#include <fmt/format.h>

#include <cmath>
#include <span>

namespace reeve {
namespace {

constexpr std::size_t mostOfAKind = 100;

template <class T>
std::span<const T> firstFew(const std::vector<T>& all) {
    return std::span(all).first(std::min(all.size(), mostOfAKind));
}

/// From about half to about twice the value, in whole steps that pass through it.
std::string around(double value, double most = 1e9) {
    const double size = std::abs(value);
    const double step = std::max(1.0, std::round(size / 4));
    const double first = size - step * std::floor(size / 2 / step);
    const double last = std::min(std::max(size * 2, size + 3), most);
    return value < 0 ? fmt::format("{}..{}/{}", -first, -last, step) : fmt::format("{}..{}/{}", first, last, step);
}

void addNumbers(const Value& value, const std::string& path, std::vector<SuggestedAxis>& all) {
    if (value.isNumber())
        all.push_back(
            {path, path.ends_with(".at") ? around(value.number(), pointsOf(fullNeed)) : around(value.number())});
    if (const std::optional<Tick> ticks = value.isString() && !path.ends_with(".note") ? ticksIn(value) : std::nullopt)
        all.push_back({path, around(*ticks)});
    for (const Member& member : value.members())
        if (member.key != "meta" && member.key != "size" && member.key != "low")
            addNumbers(member.value, path + '.' + member.key, all);
    for (std::size_t index = 0; index < value.items().size(); ++index)
        addNumbers(value.items()[index], fmt::format("{}.{}", path, index), all);
}

} // namespace

std::vector<SuggestedAxis> suggestAxes(const Scenario& scenario) {
    const Rules& rules = scenario.rules;
    std::vector<SuggestedAxis> all;
    for (const ObjectSpec& object : firstFew(scenario.objects))
        if (object.radius >= 0)
            all.push_back({object.id + ".radius", around(object.radius, limits::radius)});
    for (const AgentSpec& agent : firstFew(scenario.agents))
        all.push_back({agent.id + ".count", "1..4"});
    std::map<TypeId, int> counts;
    for (const ObjectSpec& object : scenario.objects)
        ++counts[object.type];
    for (const auto& [id, count] : counts)
        if (const TypeDef& type = rules.types[id]; type.users > 0 || type.firstRecipe())
            all.push_back({type.name + ".count", around(count)});
    for (const ObjectSpec& object : firstFew(scenario.objects)) {
        if (object.capacity >= 0)
            all.push_back({object.id + ".capacity", around(object.capacity)});
        for (const GoodCount& held : object.stock)
            all.push_back({fmt::format("{}.stock.{}", object.id, rules.goods[held.good].name), around(held.count)});
    }
    for (std::size_t index = 0; scenario.goals && index < scenario.goals->size(); ++index) {
        const Goal& goal = (*scenario.goals)[index];
        all.push_back(
            {fmt::format("goals.{}.{}", index, goal.keeps ? "keep" : "have"), around(goal.amount, limits::stock)});
    }
    const auto times = [](Tick at) {
        return formatTimeOfDay((at + ticksPerDay - 2 * ticksPerHour) % ticksPerDay) + ".." +
               formatTimeOfDay((at + 2 * ticksPerHour) % ticksPerDay);
    };
    for (const Schedule& schedule : rules.schedules) {
        for (std::size_t index = 0; index < schedule.blocks.size(); ++index) {
            all.push_back(
                {fmt::format("schedules.{}.{}.from", schedule.name, index), times(schedule.blocks[index].from)});
            all.push_back({fmt::format("schedules.{}.{}.to", schedule.name, index), times(schedule.blocks[index].to)});
        }
    }
    for (const char* table : {"needs", "types", "settings"})
        addNumbers(rules.written[table], std::string("rules.") + table, all);
    return all;
}

} // namespace reeve
