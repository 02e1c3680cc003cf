#include "core/behavior/search.h"

#include "core/behavior/filters.h"
#include "core/world/news.h"

namespace reeve {
namespace {

using namespace searching;

void tally(Survey& result, ReasonId refusal) {
    ++(refusal ? result.refused[refusal.index] : result.passed);
}

Survey concluded(Survey result) {
    if (result.passed > 0)
        return result;
    result.reason = reason::noneExist;
    for (int filter = 0; filter < reason::filterCount; ++filter)
        if (result.refused[filter] > 0)
            result.reason = ReasonId(filter);
    return result;
}

Survey surveyOf(const SimView& sim, AgentId agent, const Search& search, bool anyWillDo) {
    const Filters filters(sim, agent, search);
    if (filters.nothingNeeded())
        return {.reason = reason::nothingNeeded};
    if (search.types)
        return surveyOfTypes(sim, filters, anyWillDo);
    Survey result;
    if (search.safeTile)
        tally(result, nearestSafeTile(sim, agent) ? ReasonId() : reason::unreachable);
    else
        tally(result, filters.refusal(search.only));
    return concluded(result);
}

} // namespace

Survey searching::surveyOfTypes(const SimView& sim, const Filters& filters, bool anyWillDo) {
    ObjectId& lastPassed = sim.memo().lastPassed(filters.typeSet());
    if (anyWillDo && lastPassed && filters.isCandidate(lastPassed) && !filters.refusal(lastPassed))
        return {.passed = 1};
    const std::optional<SurveyMemo::Key> key = filters.memoKey();
    if (const Survey* known = key ? sim.memo().find(*key) : nullptr; known && (anyWillDo || known->reason))
        return *known;
    Survey result;
    for (const TypeId type : filters.types()) {
        // Candidates far from the centre are counted without being looked at.
        int unseen = filters.candidateCount(type);
        if (unseen > 0 && filters.areAllDepleted(type))
            result.refused[reason::depleted.index] += std::exchange(unseen, 0);
        if (unseen == 0 || (anyWillDo && result.passed > 0))
            continue;
        filters.forEachCandidate(type, filters.bounds(), [&](Ref candidate, ReasonId known) {
            --unseen;
            if (anyWillDo && result.passed > 0)
                return;
            const ReasonId refusal = known ? known : filters.refusal(candidate);
            lastPassed = refusal ? lastPassed : candidate.object();
            tally(result, refusal);
        });
        result.refused[reason::outOfRadius.index] += unseen;
    }
    result = concluded(result);
    if (key)
        sim.memo().keep(*key, result);
    return result;
}

Survey survey(const SimView& sim, AgentId agent, const Search& search, FunctionRef<void(Ref, ReasonId)> each) {
    const Filters filters(sim, agent, search);
    if (search.only)
        each(search.only, filters.refusal(search.only));
    if (search.types && !filters.nothingNeeded())
        filters.forEachCandidate(sim.world().bounds(), [&](Ref candidate, ReasonId known) {
            each(candidate, known ? known : filters.refusal(candidate));
        });
    return survey(sim, agent, search);
}

Survey survey(const SimView& sim, AgentId agent, const Search& search) {
    return surveyOf(sim, agent, search, false);
}

ReasonId refusalOf(const SimView& sim, AgentId agent, const Search& search, Ref candidate) {
    return Filters(sim, agent, search).refusal(candidate);
}

ReasonId obstacleOf(const SimView& sim, AgentId agent, const Search& search) {
    if (!search.only)
        return surveyOf(sim, agent, search, true).reason;
    const Filters filters(sim, agent, search);
    return filters.nothingNeeded() ? reason::nothingNeeded : filters.refusal(search.only);
}

std::vector<Ref> bestRanked(const SimView& sim, AgentId agent, const Search& search, const Guard* rank) {
    const Filters filters(sim, agent, search);
    std::vector<Ref> best;
    TermValue highest = 0;
    if (filters.nothingNeeded())
        return best;
    filters.forEachCandidate(filters.bounds(), [&](Ref candidate, ReasonId known) {
        if (known || filters.refusal(candidate))
            return;
        const TermValue value = rank ? rank->value(Viewpoint(sim, agent, search, candidate)) : 0;
        if (best.empty() || value > highest) {
            best.clear();
            highest = value;
        }
        if (value == highest)
            best.push_back(candidate);
    });
    std::ranges::sort(best);
    return best;
}

std::optional<Search> without(Search search, ReasonId filter) {
    if (filter.index >= reason::filterCount || !filterTable[filter.index].lift || search.safeTile)
        return std::nullopt;
    filterTable[filter.index].lift(search);
    return search;
}

std::uint64_t newsFor(const SimView& sim, AgentId agent, const Failure& failure) {
    const Search& search = *failure.search;
    unsigned read = 0;
    for (const Filter& filter : filterTable)
        if (const unsigned own = filter.reads(sim, agent, search);
            (own & reads::ifItRefused) == 0 || failure.refused[filter.reason.index] > 0)
            read |= own;
    const auto ifReads = [&](unsigned what, std::uint64_t bits) { return (read & what) != 0 ? bits : 0; };
    std::uint64_t bits =
        news::rearranged | ifReads(reads::unannounced, news::anything) | ifReads(reads::routes, news::opened);
    const auto add = [&](TypeId type) {
        bits |= (sim.rules.types[type].isAgent ? news::anything : 0) | news::gained(type) |
                ifReads(reads::losses, news::drained(type));
    };
    if (search.types)
        std::ranges::for_each(sim.rules[search.types].types, add);
    else if (const TypeId type = sim.world().typeOf(search.only))
        add(type);
    if ((read & reads::job) != 0)
        bits |= news::gained(sim.object(search.job).type) | news::drained(sim.object(search.job).type);
    return bits;
}

GoodSet wantedGoods(const SimView& sim, AgentId agent, const Search& search, TypeId from) {
    return Filters(sim, agent, search).goodsFrom(from);
}

bool wantsGood(const SimView& sim, AgentId agent, const Search& search, TypeId from, GoodId good) {
    const GoodCount load = sim.body(agent).load;
    return sim.includes(search.holding, search.job, good) &&
           (!search.offered || sim.rules.types[from].offers[good.index]) &&
           (!search.toCarry || load.count == 0 || load.good == good || startsEmptyHanded(sim, agent, search.job));
}

} // namespace reeve
