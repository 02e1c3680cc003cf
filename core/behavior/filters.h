#pragma once

#include "core/behavior/filter_table.h"

#include <bit>
#include <utility>

// What search.cpp and nearest.cpp share.

namespace reeve::searching {

/// Whether the agent will be rid of its load by the time it starts a job that it is not doing now: another job is
/// going to deliver it, or this one is going to drop it.
inline bool startsEmptyHanded(const SimView& sim, AgentId agent, ObjectId job) {
    const Entry* running = sim.mind(agent).runningEntry();
    if (!job || (running && running->target == job))
        return false;
    return (running && running->isJob) || !sim.handles(job, sim.body(agent).load.good);
}

inline GoodSet carriable(GoodSet goods, const SimView& sim, AgentId agent, ObjectId job) {
    const GoodCount load = sim.body(agent).load;
    return load.count == 0 || startsEmptyHanded(sim, agent, job) ? goods : goods & GoodSet().set(load.good.index);
}

/// The rows of the table that one search uses, and the ways to its candidates.
class Filters {
public:
    Filters(const SimView& sim, AgentId agent, const Search& search)
        : sim_(sim), world_(sim.world()), agent_(agent), search_(search), query_{sim, agent, search},
          bounds_(world_.bounds()) {
        if (search.holding) {
            query_.goods =
                search.lacking ? GoodSet().set(search.lacking.index) : sim.goodsOf(search.holding, search.job);
            nothingNeeded_ = query_.goods.none() && search.holding.source == GoodsChoice::Source::Missing;
            if (search.toCarry)
                query_.goods = carriable(query_.goods, sim, agent, search.job);
        }
        if (search.centre) {
            query_.centre = world_.areaOf(search.centre);
            query_.radius =
                search.radius < 0 && search.centre.object() ? sim.object(search.centre.object()).radius : search.radius;
        }
        if (query_.radius >= 0)
            bounds_ = query_.centre.grown(query_.radius).clipped(bounds_);
        anyRow([&](auto row) {
            const unsigned read = std::get<row>(filterTable).reads(sim, agent, search);
            active_ |= read == 0 ? 0 : 1U << row;
            reads_ |= read;
            return false;
        });
    }

    const std::vector<TypeId>& types() const { return sim_.rules[search_.types].types; }
    bool nothingNeeded() const { return nothingNeeded_; }
    /// No candidate outside it passes.
    Rect bounds() const { return bounds_; }
    GoodSet goodsFrom(TypeId type) const { return query_.goodsFrom(type); }

    ReasonId refusal(Ref candidate) const {
        Tested tested{query_, candidate};
        ReasonId found;
        anyRow([&](auto row) {
            if ((active_ >> row & 1U) != 0 && std::get<row>(filterTable).refuses(tested))
                found = ReasonId(row);
            return static_cast<bool>(found);
        });
        return found;
    }

    /// Visits at least the candidates of one type that touch the area, each with its refusal if the index alone shows
    /// it.
    template <class Visit>
    void forEachCandidate(TypeId type, Rect area, const Visit& visit) const {
        if (!isCandidateType(type))
            return;
        const Pos size = sim_.rules.types[type].size;
        const Place::Reach reach = sim_.rules.types[type].blocks ? Place::Reach::Beside : Place::Reach::OnOrBeside;
        const bool tellsTaken = sim_.index().freeCount(type) < sim_.index().objectCount(type) && onlyWalksToSeat();
        sim_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
            const Place place{Rect::sized(each.at, size.x, size.y), reach};
            const ReasonId known =
                isTooFar(place.area)              ? reason::outOfRadius
                : each.empty && isEmptinessNext() ? reason::depleted
                : each.isTaken && tellsTaken && sim_.navigator().connected(world_[agent_].at, place, search_.passage)
                    ? reason::occupied
                    : ReasonId();
            if (each.id != search_.job || !search_.holding)
                visit(Ref(each.id), known);
        });
        forEachOtherAgent(type, area, [&](Place place, Ref other) {
            visit(other, isTooFar(place.area) ? reason::outOfRadius : ReasonId());
        });
    }
    template <class Visit>
    void forEachCandidate(Rect area, const Visit& visit) const {
        for (const TypeId type : types())
            forEachCandidate(type, area, visit);
    }

    /// Like `forEachCandidate`, but skips most empty or taken objects. An object that blocks is passed with no `Ref`;
    /// read it from its tile.
    template <class Visit>
    void forEachLikelyCandidate(Rect area, const Visit& visit) const {
        const bool onlyFree = wantsFreeSeat();
        for (const TypeId type : types()) {
            if (likelyCount(type, onlyFree) == 0)
                continue;
            const TypeDef& definition = sim_.rules.types[type];
            const auto covered = [&](Pos at) { return Rect::sized(at, definition.size.x, definition.size.y); };
            if (definition.isAgent) {
                forEachOtherAgent(type, area, visit);
            } else if (definition.blocks) {
                const bool skipsJob = search_.holding && search_.job && isJobOf(type);
                sim_.index().forEachCornerNear(type, area, uses(reason::depleted), onlyFree, [&](Pos at) {
                    if (!skipsJob || at != world_[search_.job].area.min)
                        visit(Place{covered(at), Place::Reach::Beside}, Ref());
                });
            } else {
                sim_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
                    if ((!uses(reason::depleted) || (!each.empty && each.id != search_.job)) &&
                        !(onlyFree && each.isTaken))
                        visit(Place{covered(each.at), Place::Reach::OnOrBeside}, Ref(each.id));
                });
            }
        }
    }

    /// At least as many as `forEachLikelyCandidate` would visit on the whole map.
    int likelyCount() const {
        const bool onlyFree = wantsFreeSeat();
        int count = 0;
        for (const TypeId type : types())
            count += likelyCount(type, onlyFree);
        return count;
    }

    /// If the search is for a camp's one type of resource, from that camp: those that it may choose, the nearest first.
    std::optional<std::span<const ResourceLists::Resource>> resourcesAround(Ref origin) const {
        const std::vector<TypeId>& types = this->types();
        if (!origin.object() || origin != search_.centre || query_.radius < 0 || query_.radius > limits::sight ||
            types.size() != 1 || !uses(reason::depleted))
            return std::nullopt;
        const TypeDef& definition = sim_.rules.types[types[0]];
        if (definition.isAgent || !definition.blocks || !isCandidateType(types[0]) ||
            (search_.job && isJobOf(types[0])))
            return std::nullopt;
        return sim_.resourceLists().around(origin.object(), sim_.placeOf(origin), query_.radius, definition, types[0],
                                           sim_.index(), bounds_);
    }

    bool isCandidate(ObjectId id) const {
        const TypeId type = world_[id].type;
        return std::ranges::count(types(), type) > 0 && isCandidateType(type) &&
               (id != search_.job || !search_.holding);
    }
    TypeSetId typeSet() const { return search_.types; }

    /// Whether all objects of the type are refused as depleted, which is known without looking at them.
    bool areAllDepleted(TypeId type) const {
        return !hasRadius() && isEmptinessNext() && sim_.index().livingCount(type) == 0 && holdsNone(type);
    }

    bool hasRadius() const { return query_.radius >= 0; }
    bool isTooFar(Rect area) const { return query_.isTooFar(area); }

    /// The key under which this search's result can be cached. Nothing if it depends on more of the agent than where it
    /// can walk and what it can carry.
    std::optional<SurveyMemo::Key> memoKey() const {
        const TypeSet& types = sim_.rules[search_.types];
        const auto isAgent = [&](TypeId type) { return sim_.rules.types[type].isAgent; };
        if ((reads_ & reads::uncached) != 0 || std::ranges::any_of(types.types, isAgent) || hasOwnClaim())
            return std::nullopt;
        const Pos from = sim_.body(agent_).at;
        return SurveyMemo::Key{
            search_.types,
            active_,
            search_.holding ? search_.job : ObjectId(),
            query_.centre,
            query_.radius,
            {sim_.navigator().region(from, search_.passage), sim_.navigator().region(from, Passage::Any)},
            sim_.memo().versionOf(types),
            query_.goods};
    }

    /// How many of the type `forEachCandidate` would visit on the whole map.
    int candidateCount(TypeId type) const {
        const int count = sim_.index().objectCount(type) + sim_.index().livingCount(type);
        if (count == 0 || !isCandidateType(type))
            return 0;
        const bool skipsJob = search_.holding && search_.job && isJobOf(type);
        const bool skipsAsker = agent_ && world_[agent_].type == type && world_[agent_].alive();
        return count - (skipsJob || skipsAsker ? 1 : 0);
    }

private:
    /// Stops at the first row for which `visit` is true. The loop is unrolled, so that each row's code is inlined.
    template <class Visit>
    static bool anyRow(const Visit& visit) {
        return [&]<std::size_t... Row>(std::index_sequence<Row...>) {
            return (visit(std::integral_constant<std::size_t, Row>()) || ...);
        }
        (std::make_index_sequence<filterTable.size()>());
    }

    template <class Visit>
    void forEachOtherAgent(TypeId type, Rect area, const Visit& visit) const {
        sim_.index().forEachAgentIn(type, area, world_, [&](AgentId other, const Body& body) {
            if (other != agent_ && body.alive())
                visit(Place{Rect::at(body.at), Place::Reach::OnOrBeside}, Ref(other));
        });
    }

    bool holdsNone(TypeId type) const { return (sim_.index().goodsHeld(type) & goodsFrom(type)).none(); }
    bool wantsFreeSeat() const { return uses(reason::occupied) && !hasOwnClaim(); }
    /// Whether a taken seat that can be walked to is refused for being taken, and by no filter before that.
    bool onlyWalksToSeat() const {
        unsigned others = active_ & ((1U << reason::occupied.index) - 1);
        for (const ReasonId filter : {reason::noneExist, reason::outOfRadius, reason::unreachable, reason::unsafe})
            others &= ~(1U << filter.index);
        return others == 0 && wantsFreeSeat();
    }
    int likelyCount(TypeId type, bool onlyFree) const {
        const Index& index = sim_.index();
        const int objects = onlyFree ? index.freeCount(type) : index.objectCount(type);
        const int count =
            index.livingCount(type) + (objects > 0 && uses(reason::depleted) && holdsNone(type) ? 0 : objects);
        return count > 0 && isCandidateType(type) ? count : 0;
    }

    bool hasOwnClaim() const {
        return std::ranges::any_of(sim_.intent(agent_).variables, [&](const Slot& slot) {
            return slot.claimed && std::ranges::count(sim_.rules[search_.types].types, world_.typeOf(slot.ref)) > 0;
        });
    }

    bool uses(ReasonId filter) const { return (active_ >> filter.index & 1U) != 0; }
    /// Whether an empty object inside the radius is refused for being empty, and by no filter before that.
    bool isEmptinessNext() const {
        const unsigned afterRadius = active_ >> (reason::outOfRadius.index + 1);
        return std::countr_zero(afterRadius) + reason::outOfRadius.index + 1 == reason::depleted.index;
    }

    bool isJobOf(TypeId type) const { return world_[search_.job].type == type && !world_[search_.job].removed; }

    /// A type that could never offer the goods is not a candidate, and so is not counted as depleted.
    bool isCandidateType(TypeId type) const {
        if (!search_.offered)
            return true;
        const GoodSet& offers = sim_.rules.types[type].offers;
        return search_.lacking ? offers[search_.lacking.index]
                               : (sim_.goodsOf(search_.holding, search_.job) & offers).any();
    }

    const SimView& sim_;
    const World& world_;
    AgentId agent_;
    const Search& search_;
    Query query_;
    bool nothingNeeded_ = false;
    Rect bounds_;
    /// A bit for each row that applies, and all that those read.
    unsigned active_ = 0;
    unsigned reads_ = 0;
};

/// With `anyWillDo` it stops counting once a candidate has passed.
Survey surveyOfTypes(const SimView& sim, const Filters& filters, bool anyWillDo);

Ref nearestSafeTile(const SimView& sim, AgentId agent);

} // namespace reeve::searching
