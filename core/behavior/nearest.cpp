#include "core/behavior/filters.h"

#include <algorithm>

namespace reeve {
namespace {

using namespace searching;

/// The first ring of candidates reaches this many tiles out, and each further ring two thirds further.
constexpr int firstReach = 3;

/// After this many routes to single candidates, one flood to all of them is cheaper.
constexpr std::size_t routesBeforeFlood = 16;

struct Candidate {
    Cost cost = 0;
    Pos at;
    Ref ref;

    bool operator<(const Candidate& other) const {
        return cost != other.cost ? cost < other.cost : std::pair(Ref(at), ref) < std::pair(Ref(other.at), other.ref);
    }
};

using Candidates = SmallVector<Candidate, 64>;

/// The nearest of the candidates, or `best` if that is nearer.
std::optional<Candidate> nearestByFlood(const SimView& sim, Navigator& navigator, const Candidates& candidates,
                                        Place from, Passage passage, std::optional<Candidate> best) {
    using Use = std::pair<Ref, const Candidate*>;
    SmallVector<Use, 128> byTile;
    for (const Candidate& each : candidates) {
        const Place place = sim.placeOf(each.ref);
        place.area.grown(1).clipped(sim.world().bounds()).forEach([&](Pos at) {
            if (place.contains(at))
                byTile.emplace_back(Ref(at), &each);
        });
    }
    std::ranges::sort(byTile, {}, &Use::first);
    navigator.flood(from, passage, [&](Pos at, Cost cost) {
        if (best && cost > best->cost)
            return false;
        for (const auto& [tile, each] : std::ranges::equal_range(byTile, Ref(at), {}, &Use::first))
            if (const Candidate reached{cost, each->at, each->ref}; !best || reached < *best)
                best = reached;
        return true;
    });
    return best;
}

/// Finds the nearest among candidates that come in batches, each batch further off than the one before.
class NearestSoFar {
public:
    NearestSoFar(const SimView& sim, AgentId agent, const Filters& filters, const Search& search, Ref origin)
        : from(origin.object() ? sim.placeOf(origin) : Place::tile(sim.world().areaOf(origin).min)), sim_(sim),
          navigator_(search.walks ? sim.navigator(agent) : sim.navigator()), filters_(filters),
          passage_(search.walks ? search.passage : Passage::Any) {}

    const Place from;

    std::optional<Candidate> best;
    /// The first to pass, even if there is no walk to it from the origin.
    Ref first;

    /// Each candidate comes with a lower bound on its walk, and is filtered only once it might be the nearest.
    void consider(Candidates& batch) {
        const auto identify = [&](Candidate& each) { each.ref = each.ref ? each.ref : sim_.world()[each.at].object; };
        const auto isRefused = [&](const Candidate& each) { return static_cast<bool>(filters_.refusal(each.ref)); };
        const auto later = [](const Candidate& a, const Candidate& b) { return b < a; };
        std::make_heap(batch.begin(), batch.end(), later);
        for (std::size_t routes = 0; !batch.empty() && !(best && *best < batch.front()); batch.pop_back()) {
            if (routes == routesBeforeFlood) {
                std::ranges::for_each(batch, identify);
                batch.erase(std::remove_if(batch.begin(), batch.end(), isRefused), batch.end());
                if (!batch.empty())
                    best = nearestByFlood(sim_, navigator_, batch, from, passage_, best);
                return;
            }
            std::pop_heap(batch.begin(), batch.end(), later);
            Candidate& each = batch.back();
            identify(each);
            if (isRefused(each))
                continue;
            ++routes;
            first = first ? first : each.ref;
            if (const std::optional<Cost> cost = navigator_.distance(from, sim_.placeOf(each.ref), passage_))
                offer({*cost, each.at, each.ref});
        }
    }

private:
    void offer(const Candidate& reached) {
        if (!best || reached < *best)
            best = reached;
    }

    const SimView& sim_;
    Navigator& navigator_;
    const Filters& filters_;
    Passage passage_;
};

/// Whether no candidate can pass. With a radius this runs the survey at once, as a failure would need it anyway.
bool isKnownToFail(const SimView& sim, const Filters& filters) {
    if (filters.hasRadius())
        return static_cast<bool>(surveyOfTypes(sim, filters, true).reason);
    const std::optional<SurveyMemo::Key> key = filters.memoKey();
    const Survey* known = key ? sim.memo().find(*key) : nullptr;
    return known && known->reason;
}

} // namespace

Ref searching::nearestSafeTile(const SimView& sim, AgentId agent) {
    Ref found;
    sim.navigator(agent).flood(Place::tile(sim.body(agent).at), Passage::Any, [&](Pos at, Cost /*cost*/) {
        if (!sim.world()[at].dangerous())
            found = Ref(at);
        return !found;
    });
    return found;
}

Ref nearestOf(const SimView& sim, AgentId agent, const Search& search, Ref origin, const std::vector<Ref>& candidates) {
    if (candidates.size() == 1)
        return candidates.front();
    const Filters filters(sim, agent, search);
    NearestSoFar found(sim, agent, filters, search, origin);
    Candidates batch;
    for (const Ref each : candidates)
        batch.push_back({leastCost(found.from, sim.placeOf(each)), sim.world().areaOf(each).min, each});
    found.consider(batch);
    return found.best ? found.best->ref : found.first;
}

Ref nearest(const SimView& sim, AgentId agent, const Search& search, Ref origin) {
    if (search.safeTile)
        return nearestSafeTile(sim, agent);
    const Filters filters(sim, agent, search);
    NearestSoFar found(sim, agent, filters, search, origin);
    const Place from = found.from;
    Candidates batch;
    Cost seenBelow = 0;
    bool askedMemo = false;
    for (int reach = firstReach;; reach += reach * 2 / 3) {
        const Rect area = from.area.grown(reach).clipped(filters.bounds());
        const bool isAll = area == filters.bounds();
        // Anything outside the area is more than `reach` tiles away, less one tile at each end of the walk.
        const Cost sureBelow = isAll ? std::numeric_limits<Cost>::max() : (reach - 1) * straightCost;
        const Cost below = found.best ? std::min(sureBelow, found.best->cost + 1) : sureBelow;
        batch.clear();
        if (area.width() > 0 && area.height() > 0)
            filters.forEachLikelyCandidate(area, [&](Place place, Ref ref) {
                if (const Cost least = leastCost(from, place);
                    least >= seenBelow && least < below && !filters.isTooFar(place.area))
                    batch.push_back({least, place.area.min, ref});
            });
        const bool wasAny = !batch.empty();
        found.consider(batch);
        // Most searches accept their first candidate, so only the others check whether all will be refused.
        if (wasAny && !found.first && !std::exchange(askedMemo, true) && isKnownToFail(sim, filters))
            return {};
        if (found.best && found.best->cost < sureBelow)
            return found.best->ref;
        if (isAll)
            return found.first;
        seenBelow = sureBelow;
    }
}

} // namespace reeve
