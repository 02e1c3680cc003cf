#include "core/behavior/search.h"

#include "core/behavior/recipes.h"
#include "core/behavior/stage.h"

#include <unordered_map>

namespace reeve {
namespace {

/// The first look for candidates goes this many tiles out, and each further one twice as far.
constexpr int firstReach = 6;
/// After this many routes to single candidates, one flood to all of them is cheaper.
constexpr int routesBeforeFlood = 6;

GoodSet carriable(GoodSet goods, const Body& body) {
    return body.load.count == 0 ? goods : goods & GoodSet().set(body.load.good.index);
}

/// One search's filters, with what they have in common worked out once.
class Filters {
public:
    Filters(const Stage& stage, AgentId agent, const Search& search)
        : stage_(stage), world_(stage.world()), agent_(agent), search_(search), bounds_(world_.bounds()) {
        if (search.holding) {
            goods_ = stage.goodsOf(search.holding, search.job);
            nothingNeeded_ = goods_.none() && search.holding.source == GoodsChoice::Source::Missing;
            if (search.toCarry)
                goods_ = carriable(goods_, stage.body(agent));
        }
        if (search.centre) {
            centre_ = world_.areaOf(search.centre);
            radius_ = search.radius < 0 && search.centre.object() ? stage.object(search.centre.object()).radius
                                                                  : search.radius;
        }
        if (radius_ >= 0)
            bounds_ = centre_.grown(radius_).clipped(bounds_);
    }

    bool nothingNeeded() const { return nothingNeeded_; }
    /// No candidate outside it passes.
    Rect bounds() const { return bounds_; }

    GoodSet goodsFrom(TypeId type) const { return search_.offered ? goods_ & stage_.rules.types[type].offers : goods_; }

    ReasonId refusal(Ref candidate) const {
        if (!world_.exists(candidate))
            return reason::noneExist;
        const Rect area = world_.areaOf(candidate);
        const Pos from = stage_.body(agent_).at;
        if (radius_ >= 0 && !withinRadius(centre_, area, radius_))
            return reason::outOfRadius;
        if (search_.inSight && !world_.inSight(from, area.min))
            return reason::outOfSight;
        const ObjectId object = candidate.object();
        if (object)
            if (const ReasonId lack = stockRefusal(object))
                return lack;
        if (search_.walks) {
            const Place place = stage_.placeOf(candidate);
            if (!stage_.navigator().connected(from, place, search_.passage))
                return search_.passage == Passage::Safe && stage_.navigator().connected(from, place, Passage::Any)
                           ? reason::unsafe
                           : reason::unreachable;
        }
        return object && !world_[object].claims.empty() ? claimRefusal(object) : ReasonId();
    }

    /// Visits at least the candidates that touch the area.
    template <class Visit>
    void forEachCandidate(Rect area, const Visit& visit) const {
        for (const TypeId type : stage_.rules[search_.types].types) {
            if (!isCandidateType(type))
                continue;
            stage_.index().forEachNear(type, area, [&](ObjectId id) {
                if (id != search_.job || !search_.holding)
                    visit(Ref(id));
            });
            for (const AgentId other : stage_.index().agents(type))
                if (other != agent_ && stage_.body(other).alive())
                    visit(Ref(other));
        }
    }

    /// How many objects `forEachCandidate` would visit on the whole map.
    int objectCount() const {
        int count = 0;
        for (const TypeId type : stage_.rules[search_.types].types)
            if (isCandidateType(type))
                count += stage_.index().objectCount(type) - (search_.holding && search_.job && isJobOf(type) ? 1 : 0);
        return count;
    }

private:
    bool isJobOf(TypeId type) const { return world_[search_.job].type == type && !world_[search_.job].removed; }

    /// What could never offer the goods is no candidate at all.
    bool isCandidateType(TypeId type) const {
        return !search_.offered ||
               (stage_.goodsOf(search_.holding, search_.job) & stage_.rules.types[type].offers).any();
    }

    ReasonId stockRefusal(ObjectId id) const {
        const Object& object = world_[id];
        if (search_.holding && (object.stock.empty() || object.stock.count(goodsFrom(object.type)) == 0))
            return reason::depleted;
        if ((search_.needsRoom || search_.needsRoomToWork) && isFull(stage_, id, search_))
            return reason::destinationFull;
        return search_.needsInputs && !hasInputs(stage_, id) ? reason::missingInputs : ReasonId();
    }

    ReasonId claimRefusal(ObjectId id) const {
        const Object& object = world_[id];
        const int seats = stage_.typeOf(id).users;
        const auto isOthers = [&](const Claim& claim) { return claim.seat && claim.agent != agent_; };
        if (search_.needsSeat && seats > 0 && std::ranges::count_if(object.claims, isOthers) >= seats)
            return reason::occupied;
        if (!search_.holding)
            return {};
        const GoodSet goods = goodsFrom(object.type);
        const bool anyFree = std::ranges::any_of(object.stock, [&](const GoodCount& each) {
            return goods[each.good.index] && stage_.available(id, each.good, agent_) > 0;
        });
        return anyFree ? ReasonId() : reason::reserved;
    }

    const Stage& stage_;
    const World& world_;
    AgentId agent_;
    const Search& search_;
    GoodSet goods_;
    bool nothingNeeded_ = false;
    Rect bounds_;
    Rect centre_;
    int radius_ = -1;
};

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

Ref nearestSafeTile(const Stage& stage, AgentId agent) {
    Ref found;
    stage.navigator().flood(Place::tile(stage.body(agent).at), Passage::Any, [&](Pos at, Cost /*cost*/) {
        if (!stage.world()[at].dangerous())
            found = Ref(at);
        return !found;
    });
    return found;
}

struct Candidate {
    Cost cost = 0;
    Pos at;
    Ref ref;

    bool operator<(const Candidate& other) const {
        return std::tie(cost, at.y, at.x, ref) < std::tie(other.cost, other.at.y, other.at.x, other.ref);
    }
};

using Candidates = SmallVector<Candidate, 32>;

std::optional<Candidate> nearestByFlood(const Stage& stage, const Candidates& candidates, Place from, Passage passage) {
    std::unordered_multimap<std::uint32_t, const Candidate*> byTile;
    for (const Candidate& each : candidates) {
        const Place place = stage.placeOf(each.ref);
        place.area.grown(1).clipped(stage.world().bounds()).forEach([&](Pos at) {
            if (place.contains(at))
                byTile.emplace(Ref(at).bits(), &each);
        });
    }
    std::optional<Candidate> best;
    stage.navigator().flood(from, passage, [&](Pos at, Cost cost) {
        if (best && cost > best->cost)
            return false;
        for (auto [each, end] = byTile.equal_range(Ref(at).bits()); each != end; ++each)
            if (const Candidate reached{cost, each->second->at, each->second->ref}; !best || reached < *best)
                best = reached;
        return true;
    });
    return best;
}

/// Each candidate comes with the least that a walk to it could cost.
std::optional<Candidate> nearestOf(const Stage& stage, Candidates& candidates, Place from, Passage passage) {
    std::sort(candidates.begin(), candidates.end());
    std::optional<Candidate> best;
    int routes = 0;
    for (const Candidate& each : candidates) {
        if (best && *best < each)
            break;
        if (++routes > routesBeforeFlood)
            return nearestByFlood(stage, candidates, from, passage);
        if (const std::optional<Cost> cost = stage.navigator().distance(from, stage.placeOf(each.ref), passage))
            if (const Candidate reached{*cost, each.at, each.ref}; !best || reached < *best)
                best = reached;
    }
    return best;
}

} // namespace

Survey survey(const Stage& stage, AgentId agent, const Search& search, FunctionRef<void(Ref, ReasonId)> each) {
    if (search.only)
        each(search.only, refusalOf(stage, agent, search, search.only));
    const Filters filters(stage, agent, search);
    if (search.types && !filters.nothingNeeded())
        filters.forEachCandidate(stage.world().bounds(),
                                 [&](Ref candidate) { each(candidate, filters.refusal(candidate)); });
    return survey(stage, agent, search);
}

Survey survey(const Stage& stage, AgentId agent, const Search& search) {
    const Filters filters(stage, agent, search);
    Survey result;
    if (filters.nothingNeeded())
        return {.reason = reason::nothingNeeded};
    if (search.safeTile) {
        tally(result, nearestSafeTile(stage, agent) ? ReasonId() : reason::unreachable);
    } else if (!search.types) {
        tally(result, filters.refusal(search.only));
    } else {
        // Objects far from the centre are counted without being looked at.
        int unseen = filters.objectCount();
        filters.forEachCandidate(filters.bounds(), [&](Ref candidate) {
            unseen -= candidate.object() ? 1 : 0;
            tally(result, filters.refusal(candidate));
        });
        result.refused[reason::outOfRadius.index] += unseen;
    }
    return concluded(result);
}

ReasonId refusalOf(const Stage& stage, AgentId agent, const Search& search, Ref candidate) {
    return Filters(stage, agent, search).refusal(candidate);
}

ReasonId obstacleOf(const Stage& stage, AgentId agent, const Search& search) {
    const Filters filters(stage, agent, search);
    if (search.only && !filters.nothingNeeded())
        return filters.refusal(search.only);
    return survey(stage, agent, search).reason;
}

Ref nearest(const Stage& stage, AgentId agent, const Search& search, Ref origin) {
    if (search.safeTile)
        return nearestSafeTile(stage, agent);
    const Filters filters(stage, agent, search);
    const Place from = origin.object() ? stage.placeOf(origin) : Place::tile(stage.world().areaOf(origin).min);
    const Passage passage = search.walks ? search.passage : Passage::Any;
    Candidates candidates;
    for (int reach = firstReach;; reach *= 2) {
        const Rect area = from.area.grown(reach).clipped(filters.bounds());
        const bool isAll = area == filters.bounds();
        candidates.clear();
        if (area.width() > 0 && area.height() > 0)
            filters.forEachCandidate(area, [&](Ref each) {
                if (!filters.refusal(each))
                    candidates.push_back({leastCost(from, stage.placeOf(each)), stage.world().areaOf(each).min, each});
            });
        const std::optional<Candidate> best = nearestOf(stage, candidates, from, passage);
        // What lies outside the area is more than `reach` tiles off, less one tile at each end of the walk.
        if (best && (isAll || best->cost < (reach - 1) * straightCost))
            return best->ref;
        // A candidate that passes is still taken if there is no walk to it from the origin.
        if (isAll)
            return candidates.empty() ? Ref() : candidates.front().ref;
    }
}

GoodSet wantedGoods(const Stage& stage, AgentId agent, const Search& search, TypeId from) {
    return Filters(stage, agent, search).goodsFrom(from);
}

} // namespace reeve
