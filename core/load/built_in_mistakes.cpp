#include "core/load/built_in_mistakes.h"

#include "core/scenario/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace reeve {
namespace {

/// Where each table of these rules begins, and each definition in one, in the order written.
std::vector<Offset> placesOfDefinitions(const std::vector<Value>& layers) {
    std::vector<Offset> places;
    for (const Value& rules : layers) {
        for (const Member& table : rules.members()) {
            places.push_back(table.begin);
            std::ranges::transform(table.value.members(), std::back_inserter(places), &Member::begin);
        }
    }
    std::ranges::sort(places);
    return places;
}

/// The rules without the tables and definitions that are written after `last`.
Value rulesUpTo(Value rules, Offset last) {
    const auto isLater = [&](const Member& each) { return each.begin > last; };
    std::erase_if(rules.editMembers(), isLater);
    for (Member& table : rules.editMembers())
        if (table.value.isObject())
            std::erase_if(table.value.editMembers(), isLater);
    return rules;
}

/// The definition whose text holds the offset, as `state "eat"`. Empty if none does.
std::string definitionAt(const Value& rules, Offset at) {
    for (const Member& table : rules.members())
        for (const Member& each : table.value.members())
            if (each.begin <= at && at < each.value.end)
                return table.key.substr(0, table.key.rfind('s')) + ' ' + inQuotes(each.key);
    return {};
}

} // namespace

void blameTheUsersRules(Sources& sources, const Value& builtin, const std::vector<Value>& userLayers,
                        const std::shared_ptr<const Registry>& registry) {
    if (sources.errorCount() == 0 || sources.full())
        return;
    const std::vector<Offset> places = placesOfDefinitions(userLayers);
    std::map<Offset, Sources> trials;
    const auto errorsUpTo = [&](Offset last) -> const Sources::Errors& {
        const auto [trial, isNew] = trials.try_emplace(last);
        if (isNew) {
            std::vector<Value> layers{builtin};
            for (const Value& layer : userLayers)
                layers.push_back(rulesUpTo(layer, last));
            readRules(layers, registry, trial->second);
        }
        return trial->second.errors();
    };
    Sources::Errors errors = sources.errors();
    for (auto& error : errors) {
        const std::string broken = definitionAt(builtin, error.first);
        if (broken.empty())
            continue;
        const auto isSame = [&](const auto& other) {
            return other.first == error.first && other.second.subject == error.second.subject;
        };
        const auto culprit = std::partition_point(
            places.begin(), places.end(), [&](Offset last) { return std::ranges::none_of(errorsUpTo(last), isSame); });
        // The suggestion is left out, as it would mend the built-in text.
        if (culprit != places.end())
            error = {*culprit,
                     {fmt::format("this breaks the built-in {}: {}", broken, error.second.statement), error.second.code,
                      error.second.subject}};
    }
    sources.replaceErrors(std::move(errors));
}

} // namespace reeve
