#pragma once

#include "core/behavior/recipes.h"
#include "core/behavior/sim_view.h"

// What search.cpp and nearest.cpp share.

namespace reeve::searching {

/// Whether the agent will be rid of its load by the time it starts a job that it is not doing now: another job is
/// going to deliver it, or this one is going to drop it.
inline bool startsEmptyHanded(const SimView& sim, AgentId agent, ObjectId job) {
    const Entry* running = sim.mind(agent).runningEntry();
    if (!job || (running && running->target == job))
        return false;
    return (running && running->isJob) ||
           !sim.goodsOf({GoodsChoice::Source::Job}, job)[sim.body(agent).load.good.index];
}

inline GoodSet carriable(GoodSet goods, const SimView& sim, AgentId agent, ObjectId job) {
    const GoodCount load = sim.body(agent).load;
    return load.count == 0 || startsEmptyHanded(sim, agent, job) ? goods : goods & GoodSet().set(load.good.index);
}

/// One search's filters, with what they have in common worked out once.
class Filters {
public:
    Filters(const SimView& sim, AgentId agent, const Search& search)
        : sim_(sim), world_(sim.world()), agent_(agent), search_(search), bounds_(world_.bounds()) {
        if (search.holding) {
            goods_ = search.lacking ? GoodSet().set(search.lacking.index) : sim.goodsOf(search.holding, search.job);
            nothingNeeded_ = goods_.none() && search.holding.source == GoodsChoice::Source::Missing;
            if (search.toCarry)
                goods_ = carriable(goods_, sim, agent, search.job);
        }
        if (search.centre) {
            centre_ = world_.areaOf(search.centre);
            radius_ =
                search.radius < 0 && search.centre.object() ? sim.object(search.centre.object()).radius : search.radius;
        }
        if (radius_ >= 0)
            bounds_ = centre_.grown(radius_).clipped(bounds_);
    }

    bool nothingNeeded() const { return nothingNeeded_; }
    /// No candidate outside it passes.
    Rect bounds() const { return bounds_; }

    GoodSet goodsFrom(TypeId type) const { return search_.offered ? goods_ & sim_.rules.types[type].offers : goods_; }

    ReasonId refusal(Ref candidate) const {
        if (!world_.exists(candidate))
            return reason::noneExist;
        const Rect area = world_.areaOf(candidate);
        const Pos from = sim_.body(agent_).at;
        if (isTooFar(area))
            return reason::outOfRadius;
        if (search_.inSight && !world_.inSight(from, area.min))
            return reason::outOfSight;
        const ObjectId object = candidate.object();
        if (object)
            if (const ReasonId lack = stockRefusal(object))
                return lack;
        if (search_.walks) {
            const Place place = sim_.placeOf(candidate);
            if (!sim_.navigator().connected(from, place, search_.passage))
                return search_.passage == Passage::Safe && sim_.navigator().connected(from, place, Passage::Any)
                           ? reason::unsafe
                           : reason::unreachable;
        }
        return object && !world_[object].claims.empty() ? claimRefusal(object) : ReasonId();
    }

    /// Visits at least the candidates that touch the area, each with where it is used from, and with its refusal if
    /// the index alone shows it.
    template <class Visit>
    void forEachCandidate(Rect area, const Visit& visit) const {
        for (const TypeId type : sim_.rules[search_.types].types) {
            if (!isCandidateType(type))
                continue;
            const TypeDef& definition = sim_.rules.types[type];
            const Place::Reach reach = definition.blocks ? Place::Reach::Beside : Place::Reach::OnOrBeside;
            sim_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
                const Rect covered = Rect::sized(each.at, definition.size.x, definition.size.y);
                const ReasonId known = isTooFar(covered)                                   ? reason::outOfRadius
                                       : each.empty && search_.holding && !search_.inSight ? reason::depleted
                                                                                           : ReasonId();
                if (each.id != search_.job || !search_.holding)
                    visit(Ref(each.id), Place{covered, reach}, known);
            });
            for (const AgentId other : sim_.index().agents(type))
                if (const Body& body = sim_.body(other); other != agent_ && body.alive())
                    visit(Ref(other), Place{Rect::at(body.at), Place::Reach::OnOrBeside},
                          isTooFar(Rect::at(body.at)) ? reason::outOfRadius : ReasonId());
        }
    }

    /// Like `forEachCandidate`, but skips most empty objects. An object that blocks is passed with no `Ref`; read it
    /// from its tile.
    template <class Visit>
    void forEachLikelyCandidate(Rect area, const Visit& visit) const {
        for (const TypeId type : sim_.rules[search_.types].types) {
            if (!isCandidateType(type))
                continue;
            const TypeDef& definition = sim_.rules.types[type];
            const auto covered = [&](Pos at) { return Rect::sized(at, definition.size.x, definition.size.y); };
            if (definition.isAgent) {
                for (const AgentId other : sim_.index().agents(type))
                    if (const Body& body = sim_.body(other); other != agent_ && body.alive())
                        visit(Place{Rect::at(body.at), Place::Reach::OnOrBeside}, Ref(other));
            } else if (definition.blocks) {
                const bool skipsJob = search_.holding && search_.job && isJobOf(type);
                sim_.index().forEachCornerNear(type, area, static_cast<bool>(search_.holding), [&](Pos at) {
                    if (!skipsJob || at != world_[search_.job].area.min)
                        visit(Place{covered(at), Place::Reach::Beside}, Ref());
                });
            } else {
                sim_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
                    if (!search_.holding || (!each.empty && each.id != search_.job))
                        visit(Place{covered(each.at), Place::Reach::OnOrBeside}, Ref(each.id));
                });
            }
        }
    }

    bool hasRadius() const { return radius_ >= 0; }
    bool isTooFar(Rect area) const { return radius_ >= 0 && !withinRadius(centre_, area, radius_); }

    /// The key under which this search's result can be cached. Nothing if it depends on more of the agent than where it
    /// can walk and what it can carry.
    std::optional<SurveyMemo::Key> memoKey() const {
        const TypeSet& types = sim_.rules[search_.types];
        const auto isAgent = [&](TypeId type) { return sim_.rules.types[type].isAgent; };
        const auto isOwnClaim = [&](const Slot& slot) {
            return slot.claimed && std::ranges::count(types.types, world_.typeOf(slot.ref)) > 0;
        };
        if (search_.inSight || search_.offered || std::ranges::any_of(types.types, isAgent) ||
            std::ranges::any_of(sim_.mind(agent_).variables, isOwnClaim))
            return std::nullopt;
        std::uint8_t filters = 0;
        for (const bool applies :
             {static_cast<bool>(search_.holding), search_.needsRoom, search_.needsRoomToWork, search_.needsInputs,
              search_.walks, search_.needsSeat, search_.passage == Passage::Safe})
            filters = static_cast<std::uint8_t>(filters << 1 | (applies ? 1 : 0));
        const Pos from = sim_.body(agent_).at;
        return SurveyMemo::Key{
            search_.types,
            filters,
            search_.holding ? search_.job : ObjectId(),
            centre_,
            radius_,
            {sim_.navigator().region(from, search_.passage), sim_.navigator().region(from, Passage::Any)},
            sim_.memo().versionOf(types),
            goods_};
    }

    /// How many objects `forEachCandidate` would visit on the whole map.
    int objectCount() const {
        int count = 0;
        for (const TypeId type : sim_.rules[search_.types].types)
            if (isCandidateType(type))
                count += sim_.index().objectCount(type) - (search_.holding && search_.job && isJobOf(type) ? 1 : 0);
        return count;
    }

private:
    bool isJobOf(TypeId type) const { return world_[search_.job].type == type && !world_[search_.job].removed; }

    /// A type that could never offer the goods is not a candidate, and so is not counted as depleted.
    bool isCandidateType(TypeId type) const {
        if (!search_.offered)
            return true;
        const GoodSet& offers = sim_.rules.types[type].offers;
        return search_.lacking ? offers[search_.lacking.index]
                               : (sim_.goodsOf(search_.holding, search_.job) & offers).any();
    }

    ReasonId stockRefusal(ObjectId id) const {
        const Object& object = world_[id];
        if (search_.holding && (object.stock.empty() || object.stock.count(goodsFrom(object.type)) == 0))
            return reason::depleted;
        if ((search_.needsRoom || search_.needsRoomToWork) && isFull(sim_, id, search_))
            return reason::destinationFull;
        return search_.needsInputs && !hasInputs(sim_, id) ? reason::missingInputs : ReasonId();
    }

    ReasonId claimRefusal(ObjectId id) const {
        const Object& object = world_[id];
        const int seats = sim_.typeOf(id).users;
        const auto isOthers = [&](const Claim& claim) { return claim.seat && claim.agent != agent_; };
        if (search_.needsSeat && seats > 0 && std::ranges::count_if(object.claims, isOthers) >= seats)
            return reason::occupied;
        if (!search_.holding)
            return {};
        const GoodSet goods = goodsFrom(object.type);
        const bool anyFree = std::ranges::any_of(object.stock, [&](const GoodCount& each) {
            return goods[each.good.index] && sim_.available(id, each.good, agent_) > 0;
        });
        return anyFree ? ReasonId() : reason::reserved;
    }

    const SimView& sim_;
    const World& world_;
    AgentId agent_;
    const Search& search_;
    GoodSet goods_;
    bool nothingNeeded_ = false;
    Rect bounds_;
    Rect centre_;
    int radius_ = -1;
};

/// With `anyWillDo` it stops counting once a candidate has passed.
Survey surveyOfTypes(const SimView& sim, const Filters& filters, bool anyWillDo);

Ref nearestSafeTile(const SimView& sim, AgentId agent);

} // namespace reeve::searching
