#include "core/behavior/filters.h"

#include <algorithm>
#include <cmath>

namespace reeve {
namespace {

using namespace searching;

/// The first ring of candidates reaches this many tiles out, and each further ring two thirds further.
constexpr int firstReach = 3;
/// So few are listed in one go.
constexpr int few = 16;
/// From this far off, the nearest as the crow flies is often not the nearest on foot, so several are searched for at
/// once.
constexpr Cost farOff = 40 * straightCost;
constexpr std::size_t mostAtOnce = 256;

struct Candidate {
    /// At first a lower bound on the walk.
    Cost cost = 0;
    Pos at;
    Ref ref;

    bool winsTieWith(const Candidate& other) const {
        return std::pair(Ref(at), ref) < std::pair(Ref(other.at), other.ref);
    }
    bool operator<(const Candidate& other) const { return cost != other.cost ? cost < other.cost : winsTieWith(other); }
};

/// Whether no candidate can pass. With a radius this runs the survey at once, as a failure would need it anyway.
bool isKnownToFail(const SimView& sim, const Filters& filters) {
    if (filters.hasRadius())
        return static_cast<bool>(surveyOfTypes(sim, filters, true).reason);
    const std::optional<SurveyMemo::Key> key = filters.memoKey();
    const Survey* known = key ? sim.memo().find(*key) : nullptr;
    return known && known->reason;
}

/// Hands out a search's candidates, the nearest as the crow flies first. It lists them ring by ring, and filters each
/// only when its turn comes.
class Candidates {
public:
    Candidates(const SimView& sim, const Filters& filters, Ref origin)
        : from(origin.object() ? sim.placeOf(origin) : Place::tile(sim.world().areaOf(origin).min)), sim_(sim),
          filters_(filters) {}

    const Place from;

    void takeAll(Ref origin) {
        if (const auto known = filters_.resourcesAround(origin)) {
            remembered_ = *known;
            listedBelow_ = noBound;
        } else if (const int count = filters_.likelyCount(); count == 0) {
            listedBelow_ = noBound;
        } else if (count <= few) {
            reach_ = limits::radius;
        } else if (!filters_.hasRadius()) {
            // Where they lie evenly, this ring holds about one.
            const Rect map = filters_.bounds();
            reach_ = std::max(reach_, static_cast<int>(std::sqrt(map.width() * map.height() / count)) / 2);
        }
    }

    void limitTo(const std::vector<Ref>& refs) {
        for (const Ref each : refs)
            heap_.push_back({leastCost(from, sim_.placeOf(each)), sim_.world().areaOf(each).min, each});
        std::make_heap(heap_.begin(), heap_.end(), isLater);
        listedBelow_ = noBound;
    }

    /// The next one that passes, unless it comes after `bound`.
    std::optional<Candidate> next(const Candidate& bound) {
        for (;;) {
            while (heap_.empty() && listedBelow_ != noBound && listedBelow_ <= bound.cost)
                listNextRing();
            for (; heap_.empty() && !remembered_.empty(); remembered_ = remembered_.subspan(1))
                if (const auto [least, at] = remembered_.front(); least > bound.cost)
                    return std::nullopt;
                else if (sim_.index().isStocked(filters_.types().front(), at))
                    heap_.push_back({least, at});
            if (heap_.empty() || bound < heap_.front())
                return std::nullopt;
            std::pop_heap(heap_.begin(), heap_.end(), isLater);
            Candidate each = heap_.back();
            heap_.pop_back();
            each.ref = each.ref ? each.ref : sim_.world()[each.at].object;
            if (!filters_.refusal(each.ref)) {
                mayAllFail_ = false;
                return each;
            }
            // Most searches accept their first candidate, so only the others check whether all will be refused.
            if (heap_.empty() && (listedBelow_ != noBound || !remembered_.empty()) &&
                std::exchange(mayAllFail_, false) && isKnownToFail(sim_, filters_))
                return std::nullopt;
        }
    }

    static constexpr Cost noBound = std::numeric_limits<Cost>::max();

private:
    static constexpr auto isLater = [](const Candidate& a, const Candidate& b) { return b < a; };

    void listNextRing() {
        const Rect area = from.area.grown(reach_).clipped(filters_.bounds());
        // Anything outside the area is more than `reach_` tiles away, less one tile at each end of the walk.
        const Cost below = area == filters_.bounds() ? noBound : (reach_ - 1) * straightCost;
        if (area.width() > 0 && area.height() > 0)
            filters_.forEachLikelyCandidate(area, [&](Place place, Ref ref) {
                if (const Cost least = leastCost(from, place);
                    least >= listedBelow_ && least < below && !filters_.isTooFar(place.area))
                    heap_.push_back({least, place.area.min, ref});
            });
        std::make_heap(heap_.begin(), heap_.end(), isLater);
        listedBelow_ = below;
        reach_ += reach_ * 2 / 3;
    }

    const SimView& sim_;
    const Filters& filters_;
    SmallVector<Candidate, 64> heap_;
    std::span<const ResourceLists::Resource> remembered_;
    int reach_ = firstReach;
    Cost listedBelow_ = 0;
    bool mayAllFail_ = true;
};

/// If there is no walk to any from the origin, it is the first that passes.
Ref nearestAmong(const SimView& sim, AgentId agent, const Search& search, Candidates& candidates) {
    Navigator& navigator = search.walks ? sim.navigator(agent) : sim.navigator();
    Candidate best{Candidates::noBound};
    const std::optional<Candidate> first = candidates.next(best);
    if (!first)
        return {};
    SmallVector<Candidate, 16> group{*first};
    const auto gather = [&](const Candidate& bound) {
        for (std::optional<Candidate> each; group.size() < mostAtOnce && (each = candidates.next(bound));)
            group.push_back(*each);
    };
    if (first->cost >= farOff)
        gather({first->cost + first->cost / 4 + farOff / 4});
    for (; !group.empty(); group.clear(), gather(best)) {
        std::ranges::sort(group, &Candidate::winsTieWith);
        SmallVector<Place, 16> places;
        for (const Candidate& each : group)
            places.push_back(sim.placeOf(each.ref));
        if (const auto found = navigator.nearest(candidates.from, {places.data(), places.size()},
                                                 search.walks ? search.passage : Passage::Any, best.cost))
            best = std::min(best, {found->cost, group[found->index].at, group[found->index].ref});
    }
    return best.ref ? best.ref : first->ref;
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
    Candidates given(sim, filters, origin);
    given.limitTo(candidates);
    return nearestAmong(sim, agent, search, given);
}

Ref nearest(const SimView& sim, AgentId agent, const Search& search, Ref origin) {
    if (search.safeTile)
        return nearestSafeTile(sim, agent);
    const Filters filters(sim, agent, search);
    Candidates all(sim, filters, origin);
    all.takeAll(origin);
    return nearestAmong(sim, agent, search, all);
}

} // namespace reeve
