#include "core/behavior/search.h"

#include "core/behavior/recipes.h"
#include "core/behavior/stage.h"

#include <algorithm>

namespace reeve {
namespace {

/// The first look for candidates goes this many tiles out, and each further one two thirds further.
constexpr int firstReach = 3;

/// After this many routes to single candidates, one flood to all of them is cheaper.
constexpr std::size_t routesBeforeFlood = 16;

/// Whether the agent will be rid of its load by the time it starts a job that it is not doing now: another job is
/// going to deliver it, or this one is going to drop it.
bool startsEmptyHanded(const Stage& stage, AgentId agent, ObjectId job) {
    const Entry* running = stage.mind(agent).runningEntry();
    if (!job || (running && running->target == job))
        return false;
    return (running && running->isJob) ||
           !stage.goodsOf({GoodsChoice::Source::Job}, job)[stage.body(agent).load.good.index];
}

GoodSet carriable(GoodSet goods, const Stage& stage, AgentId agent, ObjectId job) {
    const GoodCount load = stage.body(agent).load;
    return load.count == 0 || startsEmptyHanded(stage, agent, job) ? goods : goods & GoodSet().set(load.good.index);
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
                goods_ = carriable(goods_, stage, agent, search.job);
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
        if (isTooFar(area))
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

    /// Visits at least the candidates that touch the area, each with where it is used from, and with its refusal if
    /// the index alone shows it.
    template <class Visit>
    void forEachCandidate(Rect area, const Visit& visit) const {
        for (const TypeId type : stage_.rules[search_.types].types) {
            if (!isCandidateType(type))
                continue;
            const TypeDef& definition = stage_.rules.types[type];
            const Place::Reach reach = definition.blocks ? Place::Reach::Beside : Place::Reach::OnOrBeside;
            stage_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
                const Rect covered = Rect::sized(each.at, definition.size.x, definition.size.y);
                const ReasonId known = isTooFar(covered)                                   ? reason::outOfRadius
                                       : each.empty && search_.holding && !search_.inSight ? reason::depleted
                                                                                           : ReasonId();
                if (each.id != search_.job || !search_.holding)
                    visit(Ref(each.id), Place{covered, reach}, known);
            });
            for (const AgentId other : stage_.index().agents(type))
                if (const Body& body = stage_.body(other); other != agent_ && body.alive())
                    visit(Ref(other), Place{Rect::at(body.at), Place::Reach::OnOrBeside},
                          isTooFar(Rect::at(body.at)) ? reason::outOfRadius : ReasonId());
        }
    }

    /// Likewise, but leaves out some of the empty. An object that blocks comes with no `Ref`: its tile has that.
    template <class Visit>
    void forEachHopeful(Rect area, const Visit& visit) const {
        for (const TypeId type : stage_.rules[search_.types].types) {
            if (!isCandidateType(type))
                continue;
            const TypeDef& definition = stage_.rules.types[type];
            const auto covered = [&](Pos at) { return Rect::sized(at, definition.size.x, definition.size.y); };
            if (definition.isAgent) {
                for (const AgentId other : stage_.index().agents(type))
                    if (const Body& body = stage_.body(other); other != agent_ && body.alive())
                        visit(Place{Rect::at(body.at), Place::Reach::OnOrBeside}, Ref(other));
            } else if (definition.blocks) {
                const bool skipsJob = search_.holding && search_.job && isJobOf(type);
                stage_.index().forEachCornerNear(type, area, static_cast<bool>(search_.holding), [&](Pos at) {
                    if (!skipsJob || at != world_[search_.job].area.min)
                        visit(Place{covered(at), Place::Reach::Beside}, Ref());
                });
            } else {
                stage_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
                    if (!search_.holding || (!each.empty && each.id != search_.job))
                        visit(Place{covered(each.at), Place::Reach::OnOrBeside}, Ref(each.id));
                });
            }
        }
    }

    bool hasRadius() const { return radius_ >= 0; }
    bool isTooFar(Rect area) const { return radius_ >= 0 && !withinRadius(centre_, area, radius_); }

    /// Nothing if the answer depends on more of the agent than where it can walk and what it can carry.
    std::optional<SurveyMemo::Key> memoKey() const {
        const TypeSet& types = stage_.rules[search_.types];
        const auto isAgent = [&](TypeId type) { return stage_.rules.types[type].isAgent; };
        const auto isOwnClaim = [&](const Slot& slot) {
            return slot.claimed && std::ranges::count(types.types, world_.typeOf(slot.ref)) > 0;
        };
        if (search_.inSight || search_.offered || std::ranges::any_of(types.types, isAgent) ||
            std::ranges::any_of(stage_.mind(agent_).variables, isOwnClaim))
            return std::nullopt;
        std::uint8_t filters = 0;
        for (const bool applies :
             {static_cast<bool>(search_.holding), search_.needsRoom, search_.needsRoomToWork, search_.needsInputs,
              search_.walks, search_.needsSeat, search_.passage == Passage::Safe})
            filters = static_cast<std::uint8_t>(filters << 1 | (applies ? 1 : 0));
        const Pos from = stage_.body(agent_).at;
        return SurveyMemo::Key{
            search_.types,
            filters,
            search_.holding ? search_.job : ObjectId(),
            centre_,
            radius_,
            {stage_.navigator().region(from, search_.passage), stage_.navigator().region(from, Passage::Any)},
            stage_.memo().versionOf(types),
            goods_};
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
        return cost != other.cost ? cost < other.cost : std::pair(Ref(at), ref) < std::pair(Ref(other.at), other.ref);
    }
};

using Candidates = SmallVector<Candidate, 64>;

/// The nearest of them, or `best` if that is nearer.
std::optional<Candidate> nearestByFlood(const Stage& stage, const Candidates& candidates, Place from, Passage passage,
                                        std::optional<Candidate> best) {
    using Use = std::pair<Ref, const Candidate*>;
    SmallVector<Use, 128> byTile;
    for (const Candidate& each : candidates) {
        const Place place = stage.placeOf(each.ref);
        place.area.grown(1).clipped(stage.world().bounds()).forEach([&](Pos at) {
            if (place.contains(at))
                byTile.emplace_back(Ref(at), &each);
        });
    }
    std::ranges::sort(byTile, {}, &Use::first);
    stage.navigator().flood(from, passage, [&](Pos at, Cost cost) {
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
    NearestSoFar(const Stage& stage, const Filters& filters, Place from, Passage passage)
        : stage_(stage), filters_(filters), from_(from), passage_(passage) {}

    std::optional<Candidate> best;
    /// The first to pass, even if there is no walk to it from the origin.
    Ref first;

    /// Each comes with the least that a walk to it could cost, and is filtered only once it might be the nearest.
    void consider(Candidates& batch) {
        const auto identify = [&](Candidate& each) { each.ref = each.ref ? each.ref : stage_.world()[each.at].object; };
        const auto isRefused = [&](const Candidate& each) { return static_cast<bool>(filters_.refusal(each.ref)); };
        const auto later = [](const Candidate& a, const Candidate& b) { return b < a; };
        std::make_heap(batch.begin(), batch.end(), later);
        for (std::size_t routes = 0; !batch.empty() && !(best && *best < batch.front()); batch.pop_back()) {
            if (routes == routesBeforeFlood) {
                std::ranges::for_each(batch, identify);
                batch.erase(std::remove_if(batch.begin(), batch.end(), isRefused), batch.end());
                if (!batch.empty())
                    best = nearestByFlood(stage_, batch, from_, passage_, best);
                return;
            }
            std::pop_heap(batch.begin(), batch.end(), later);
            Candidate& each = batch.back();
            identify(each);
            if (isRefused(each))
                continue;
            ++routes;
            first = first ? first : each.ref;
            if (const std::optional<Cost> cost = stage_.navigator().distance(from_, stage_.placeOf(each.ref), passage_))
                offer({*cost, each.at, each.ref});
        }
    }

private:
    void offer(const Candidate& reached) {
        if (!best || reached < *best)
            best = reached;
    }

    const Stage& stage_;
    const Filters& filters_;
    Place from_;
    Passage passage_;
};

/// With `anyWillDo` it stops counting once a candidate has passed.
Survey surveyOfTypes(const Stage& stage, const Filters& filters, bool anyWillDo) {
    const std::optional<SurveyMemo::Key> key = filters.memoKey();
    if (const Survey* known = key ? stage.memo().find(*key) : nullptr; known && (anyWillDo || known->reason))
        return *known;
    Survey result;
    // Objects far from the centre are counted without being looked at.
    int unseen = filters.objectCount();
    filters.forEachCandidate(filters.bounds(), [&](Ref candidate, Place /*place*/, ReasonId known) {
        unseen -= candidate.object() ? 1 : 0;
        if (!anyWillDo || result.passed == 0)
            tally(result, known ? known : filters.refusal(candidate));
    });
    result.refused[reason::outOfRadius.index] += unseen;
    result = concluded(result);
    if (key)
        stage.memo().keep(*key, result);
    return result;
}

/// Within a radius it is found out now, as a failure would need the survey anyway.
bool isKnownToFail(const Stage& stage, const Filters& filters) {
    if (filters.hasRadius())
        return static_cast<bool>(surveyOfTypes(stage, filters, true).reason);
    const std::optional<SurveyMemo::Key> key = filters.memoKey();
    const Survey* known = key ? stage.memo().find(*key) : nullptr;
    return known && known->reason;
}

Survey surveyOf(const Stage& stage, AgentId agent, const Search& search, bool anyWillDo) {
    const Filters filters(stage, agent, search);
    if (filters.nothingNeeded())
        return {.reason = reason::nothingNeeded};
    if (search.types)
        return surveyOfTypes(stage, filters, anyWillDo);
    Survey result;
    if (search.safeTile)
        tally(result, nearestSafeTile(stage, agent) ? ReasonId() : reason::unreachable);
    else
        tally(result, filters.refusal(search.only));
    return concluded(result);
}

} // namespace

Survey survey(const Stage& stage, AgentId agent, const Search& search, FunctionRef<void(Ref, ReasonId)> each) {
    const Filters filters(stage, agent, search);
    if (search.only)
        each(search.only, filters.refusal(search.only));
    if (search.types && !filters.nothingNeeded())
        filters.forEachCandidate(stage.world().bounds(), [&](Ref candidate, Place /*place*/, ReasonId known) {
            each(candidate, known ? known : filters.refusal(candidate));
        });
    return survey(stage, agent, search);
}

Survey survey(const Stage& stage, AgentId agent, const Search& search) {
    return surveyOf(stage, agent, search, false);
}

ReasonId refusalOf(const Stage& stage, AgentId agent, const Search& search, Ref candidate) {
    return Filters(stage, agent, search).refusal(candidate);
}

ReasonId obstacleOf(const Stage& stage, AgentId agent, const Search& search) {
    if (!search.only)
        return surveyOf(stage, agent, search, true).reason;
    const Filters filters(stage, agent, search);
    return filters.nothingNeeded() ? reason::nothingNeeded : filters.refusal(search.only);
}

Ref nearest(const Stage& stage, AgentId agent, const Search& search, Ref origin) {
    if (search.safeTile)
        return nearestSafeTile(stage, agent);
    const Filters filters(stage, agent, search);
    const Place from = origin.object() ? stage.placeOf(origin) : Place::tile(stage.world().areaOf(origin).min);
    NearestSoFar found(stage, filters, from, search.walks ? search.passage : Passage::Any);
    Candidates batch;
    Cost seenBelow = 0;
    bool askedMemo = false;
    for (int reach = firstReach;; reach += reach * 2 / 3) {
        const Rect area = from.area.grown(reach).clipped(filters.bounds());
        const bool isAll = area == filters.bounds();
        // What lies outside the area is more than `reach` tiles off, less one tile at each end of the walk.
        const Cost sureBelow = isAll ? std::numeric_limits<Cost>::max() : (reach - 1) * straightCost;
        const Cost below = found.best ? std::min(sureBelow, found.best->cost + 1) : sureBelow;
        batch.clear();
        if (area.width() > 0 && area.height() > 0)
            filters.forEachHopeful(area, [&](Place place, Ref ref) {
                if (const Cost least = leastCost(from, place);
                    least >= seenBelow && least < below && !filters.isTooFar(place.area))
                    batch.push_back({least, place.area.min, ref});
            });
        const bool wasAny = !batch.empty();
        found.consider(batch);
        // Most searches take the first that they see, and need not ask whether all are going to be refused.
        if (wasAny && !found.first && !std::exchange(askedMemo, true) && isKnownToFail(stage, filters))
            return {};
        if (found.best && found.best->cost < sureBelow)
            return found.best->ref;
        if (isAll)
            return found.first;
        seenBelow = sureBelow;
    }
}

GoodSet wantedGoods(const Stage& stage, AgentId agent, const Search& search, TypeId from) {
    return Filters(stage, agent, search).goodsFrom(from);
}

bool wantsGood(const Stage& stage, AgentId agent, const Search& search, TypeId from, GoodId good) {
    const GoodCount load = stage.body(agent).load;
    return stage.includes(search.holding, search.job, good) &&
           (!search.offered || stage.rules.types[from].offers[good.index]) &&
           (!search.toCarry || load.count == 0 || load.good == good || startsEmptyHanded(stage, agent, search.job));
}

} // namespace reeve
