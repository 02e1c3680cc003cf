#include "core/problems/problem_list.h"

namespace reeve {

std::optional<std::size_t> ProblemList::find(const std::string& key) const {
    const auto found = byKey_.find(key);
    return found == byKey_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t ProblemList::open(const std::string& key, Problem problem, Tick seenAt) {
    const auto [found, isNew] = byKey_.try_emplace(key, items.size());
    if (isNew) {
        problem.seenAt = seenAt;
        items.push_back({std::move(problem)});
    }
    return found->second;
}

void ProblemList::charge(std::size_t index, const Share& share, Ref object) {
    Item& item = items[index];
    if (object.object())
        item.objects.insert(object.object());
    const auto [place, isNew] = item.shareOf.try_emplace(share.agent, item.shares.size());
    if (isNew)
        return item.shares.push_back(share);
    Share& sum = item.shares[place->second];
    sum = {share.agent, std::min(sum.from, share.from), std::max(sum.to, share.to), sum.lost + share.lost};
}

Problem problemOf(const Rules& rules, ReasonId reason, StateId state, Fact what, std::vector<Cause> causes) {
    return {.kind = reason ? rules.reasons[reason].name : "unknown",
            .label = labelOf(rules, reason),
            .what = std::move(what),
            .state = rules.states.nameOf(state),
            .causes = std::move(causes)};
}

} // namespace reeve
