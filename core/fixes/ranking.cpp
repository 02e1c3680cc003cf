#include "core/fixes/ranking.h"

#include <cmath>

namespace reeve::explain {
namespace {

constexpr std::size_t mostFixes = 4;
/// In a crowd a trial lasts this many agent-ticks, but never less than `shortestTrial`.
constexpr std::int64_t trialWork = 600'000;
constexpr Tick shortestTrial = 240;
/// Output that differs by less than this share counts as the same.
constexpr double outputStep = 0.25;

/// Whether two orders change the same thing, if perhaps to another value.
bool changesTheSame(const Value& a, const Value& b) {
    if (a["do"] != b["do"] || a["object"].isObject())
        return a["do"] == b["do"] && a["object"]["type"] == b["object"]["type"];
    return std::ranges::all_of(a.members(), [&](const Member& each) {
        const bool namesSubject = each.key == "agent" || each.key == "object" || each.key == "id" || each.key == "at" ||
                                  (each.key == "to" && each.value.isString());
        return namesSubject ? b[each.key] == each.value : b.has(each.key) || each.key == "add";
    });
}

} // namespace

Tick trialLength(const SimView& sim) {
    return static_cast<Tick>(
        std::clamp<std::int64_t>(trialWork / static_cast<std::int64_t>(sim.agentCount()), shortestTrial, ticksPerDay));
}

Fix fixOf(const std::vector<Remedy>& steps, Tick tick) {
    Fix fix{.kind = steps.front().kind, .undoes = steps.front().undoes};
    Facts changes;
    for (const Remedy& step : steps) {
        changes.push_back(step.isGift ? say::asAGift(step.change) : step.change);
        fix.isGift = fix.isGift || step.isGift;
        for (Value order : step.orders) {
            order.editMembers().insert(order.editMembers().begin(), {"tick", tick});
            fix.orders.push_back(std::move(order));
        }
    }
    fix.change = say::steps(changes);
    return fix;
}

bool Ranking::wants(const Fix& fix) const {
    const auto covers = [&](const auto& each) {
        const Fix& other = each.second;
        if (other.undoes && fix.kind != "undo" && changesTheSame(other.orders.front(), fix.orders.front()))
            return true;
        return std::ranges::all_of(other.orders,
                                   [&](const Value& order) { return std::ranges::count(fix.orders, order) > 0; });
    };
    return fixes_.size() < mostFixes && std::ranges::none_of(fixes_, covers);
}

bool Ranking::add(Fix fix, AgentId agent, const Tally& with, const Tally& without, Tick end) {
    const std::int64_t gain = without.lostBy(agent, end) - with.lostBy(agent, end);
    const std::int64_t moreLost = with.lostByAll(end) - without.lostByAll(end);
    const std::int64_t cost = moreLost + gain;
    if (with.deaths > without.deaths || cost >= std::max<std::int64_t>(2 * ticksPerHour, gain / 2)) {
        ++harmful;
        return false;
    }
    if (cost >= ticksPerHour / 2)
        fix.proof = say::sentences({fix.proof, say::othersLose(cost)});
    const Merit merit(fix.isGift, with.deaths, fix.kind != "undo",
                      -std::llround(with.outputBeyond(without) / outputStep), with.lostByAll(end) / ticksPerHour,
                      fixes_.size());
    fixes_.emplace(merit, std::move(fix));
    return true;
}

std::vector<Fix> Ranking::best() const {
    std::vector<Fix> all;
    all.reserve(fixes_.size());
    for (const auto& [merit, fix] : fixes_)
        all.push_back(fix);
    return all;
}

} // namespace reeve::explain
