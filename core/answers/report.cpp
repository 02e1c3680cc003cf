#include "core/answers/report.h"

#include "core/base/text.h"

namespace reeve {

std::string Problem::heading(const Voice& voice) const {
    return title ? sentence(title, voice) : capitalised(label);
}

std::string Problem::place() const {
    const Cause* best = nullptr;
    const auto merit = [](const Cause& cause) {
        return std::pair(cause.order || cause.kind == Cause::Kind::Rule, cause.depth);
    };
    for (const Cause& cause : causes)
        if (!cause.where.empty() && (!best || merit(cause) > merit(*best)))
            best = &cause;
    return where.empty() && best ? best->where : where;
}

void Losses::add(const std::string& cause, const std::string& agent, const std::string& building, std::int64_t ticks) {
    byCause[cause] += ticks;
    byAgent[agent][cause] += ticks;
    if (!building.empty())
        byBuilding[building][cause] += ticks;
}

std::int64_t Report::lostInShortWaits() const {
    std::int64_t rest = 0;
    for (const auto& [cause, lostTicks] : lost.byCause)
        rest += lostTicks;
    for (const Problem& problem : problems)
        rest -= problem.lost;
    return rest;
}

TimeTable Report::timeOff() const {
    TimeTable off = accepted;
    for (const TimeTable* table : {&idle, &stuck})
        for (const auto& [reason, reasonTicks] : *table)
            if (reasons.at(reason).timeOff)
                off[reason] += reasonTicks;
    return off;
}

std::vector<int> depthsOf(const std::vector<Problem>& problems) {
    std::vector<int> depths;
    depths.reserve(problems.size());
    for (const Problem& problem : problems)
        depths.push_back(problem.causedBy ? depths[*problem.causedBy] + 1 : 0);
    return depths;
}

} // namespace reeve
