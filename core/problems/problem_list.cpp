#include "core/problems/problem_list.h"

#include <fmt/format.h>

namespace reeve {

std::optional<std::size_t> ProblemList::find(const std::string& key) const {
    const auto found = byKey_.find(key);
    return found == byKey_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t ProblemList::open(const std::string& key, Problem problem, Blockage behind, Tick seenAt) {
    const auto [found, isNew] = byKey_.try_emplace(key, items.size());
    if (isNew) {
        problem.seenAt = seenAt;
        problem.causes = std::move(behind.causes);
        problem.title = problem.title ? problem.title : behind.title;
        items.push_back({std::move(problem), std::move(behind.through)});
    }
    return found->second;
}

void ProblemList::charge(std::size_t index, const Share& share, std::span<const ObjectId> objects) {
    Item& item = items[index];
    std::ranges::copy_if(objects, std::inserter(item.objects, item.objects.end()),
                         [](ObjectId id) { return static_cast<bool>(id); });
    const auto [place, isNew] = item.shareOf.try_emplace(share.agent, item.shares.size());
    if (isNew)
        return item.shares.push_back(share);
    Share& sum = item.shares[place->second];
    sum.from = std::min(sum.from, share.from);
    sum.to = std::max(sum.to, share.to);
    sum.lost.add(share.lost);
    sum.building = sum.building ? sum.building : share.building;
}

std::string culpritsOf(const std::vector<Cause>& causes) {
    std::set<int> orders;
    for (const Cause& cause : causes)
        if (cause.order)
            orders.insert(*cause.order);
    return fmt::format("{}", fmt::join(orders, " "));
}

Problem problemOf(const Rules& rules, ReasonId reason, StateId state, Fact what) {
    return {.kind = reason ? rules.reasons[reason].name : "unknown",
            .label = labelOf(rules, reason),
            .what = std::move(what),
            .state = rules.states.nameOf(state)};
}

bool isFillingTime(const std::vector<QueueEntry>& queue) {
    return std::ranges::any_of(queue, [](const QueueEntry& entry) {
        return entry.verdict.kind == Verdict::Kind::Running && !entry.isJob && !entry.need &&
               entry.priority == nameOf(Priority::Lowest);
    });
}

} // namespace reeve
