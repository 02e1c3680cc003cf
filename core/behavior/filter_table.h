#pragma once

#include "core/behavior/recipes.h"
#include "core/behavior/stores.h"
#include "core/behavior/tasks.h"
#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"

#include <algorithm>
#include <array>

// Every filter of a search, in one table. What a search tests, what it may skip, whether its result can be cached, what
// wakes an entry that it blocked, and how an explanation lifts a filter all follow from a filter's row.

namespace reeve::searching {

/// Who asks what, with what the filters have in common worked out once.
struct Query {
    const SimView& sim;
    AgentId agent;
    const Search& search;
    GoodSet goods;
    Rect centre;
    int radius = -1;

    GoodSet goodsFrom(TypeId type) const { return search.offered ? goods & sim.rules.types[type].offers : goods; }
    bool isTooFar(Rect area) const { return radius >= 0 && !withinRadius(centre, area, radius); }
};

/// One candidate on its way through the filters.
struct Tested {
    const Query& query;
    Ref ref;
    const SimView& sim = query.sim;
    const Search& search = query.search;
    ObjectId id = ref.object();
    /// Three filters ask this, so it is kept.
    std::optional<bool> walkable;

    const Object& object() const { return sim.object(id); }
    bool isConnected(Navigator& navigator, Passage passage) const {
        return navigator.connected(sim.body(query.agent).at, sim.placeOf(ref), passage);
    }
    bool canWalk() {
        if (!walkable)
            walkable = isConnected(sim.navigator(query.agent), search.passage);
        return *walkable;
    }
    /// Whether the search may have any of the object's goods, with or without those that others have reserved.
    bool hasSpare(bool lessReserved) const {
        const GoodSet goods = query.goodsFrom(object().type);
        return std::ranges::any_of(object().stock, [&](const GoodCount& each) {
            return goods[each.good.index] &&
                   spareOf(sim, search, id, each.good,
                           lessReserved ? sim.available(id, each.good, query.agent) : each.count) > 0;
        });
    }
};

/// What a filter looks at. None means that the search does not use it.
namespace reads {
/// What a candidate is and holds, its claims and its place. A gain in these is announced.
inline constexpr unsigned candidate = 1;
/// A candidate's losing goods matters too.
inline constexpr unsigned losses = 2;
/// The stock of the job's building.
inline constexpr unsigned job = 4;
/// Which tiles are open.
inline constexpr unsigned routes = 8;
/// Something that changes with no announcement, and so is looked at again regularly.
inline constexpr unsigned unannounced = 16;
/// Something that `SurveyMemo::Key` does not hold, such as who asks.
inline constexpr unsigned uncached = 32;
/// News matter only to a search in which this filter refused something.
inline constexpr unsigned ifItRefused = 64;
} // namespace reads

struct Filter {
    ReasonId reason;
    unsigned (*reads)(const SimView&, AgentId, const Search&);
    bool (*refuses)(Tested&);
    /// Switches it off. Null if that cannot be done.
    void (*lift)(Search&);
};

constexpr unsigned when(bool applies, unsigned more = 0) {
    return applies ? reads::candidate | more : 0;
}

inline void liftWalking(Search& search) {
    search.walks = false;
}

inline void liftHolding(Search& search) {
    search.holding = {};
}

/// In the order of reasons.h, which is that in which a candidate passes them.
inline constexpr std::array<Filter, reason::filterCount> filterTable{{
    {reason::noneExist, [](const SimView&, AgentId, const Search&) { return reads::candidate; },
     [](Tested& it) { return !it.sim.world().exists(it.ref); }, nullptr},

    {reason::outOfRadius,
     [](const SimView&, AgentId, const Search& search) {
         return when(static_cast<bool>(search.centre), search.centre.agent() ? reads::unannounced : 0);
     },
     [](Tested& it) { return it.query.isTooFar(it.sim.world().areaOf(it.ref)); },
     [](Search& search) { search.centre = {}; }},

    {reason::outOfSight,
     [](const SimView&, AgentId, const Search& search) {
         return when(search.inSight, reads::unannounced | reads::uncached);
     },
     [](Tested& it) {
         return !it.sim.world().inSight(it.sim.body(it.query.agent).at, it.sim.world().areaOf(it.ref).min);
     },
     [](Search& search) { search.inSight = false; }},

    {reason::depleted,
     [](const SimView& sim, AgentId, const Search& search) {
         const bool forRecipe = search.holding.source == GoodsChoice::Source::Missing && search.job;
         return when(static_cast<bool>(search.holding),
                     (search.offered ? reads::uncached : 0) | (forRecipe ? reads::job : 0) |
                         (forRecipe && sim.typeOf(search.job).hasStandingOrder() ? reads::unannounced : 0));
     },
     [](Tested& it) {
         return it.id &&
                (it.object().stock.empty() || it.object().stock.count(it.query.goodsFrom(it.object().type)) == 0);
     },
     liftHolding},

    {reason::keptBack,
     [](const SimView& sim, AgentId, const Search& search) {
         return when(search.holding && search.job && !search.ignoresStores && hasStoreRules(sim),
                     reads::job | reads::uncached | reads::ifItRefused);
     },
     [](Tested& it) { return it.id && !it.hasSpare(false); }, [](Search& search) { search.ignoresStores = true; }},

    {reason::orderMet,
     [](const SimView&, AgentId, const Search& search) {
         return when(search.needsOrder, reads::unannounced | reads::uncached);
     },
     [](Tested& it) { return it.id && hasMetOrders(it.sim, it.id); },
     [](Search& search) { search.needsOrder = false; }},

    {reason::destinationFull,
     [](const SimView&, AgentId, const Search& search) {
         return when(search.needsRoom || search.needsRoomToWork,
                     reads::losses | (search.needsRoomToWork ? reads::uncached : 0));
     },
     [](Tested& it) { return it.id && isFull(it.sim, it.id, it.search); },
     [](Search& search) { search.needsRoom = search.needsRoomToWork = false; }},

    {reason::notAccepted,
     [](const SimView& sim, AgentId, const Search& search) {
         return when((search.toPut || search.takesDeliveries) && hasStoreRules(sim),
                     reads::losses | reads::uncached | reads::ifItRefused);
     },
     [](Tested& it) { return it.id && refusedGoods(it.sim, it.search, it.id).any(); },
     [](Search& search) {
         search.toPut = {};
         search.takesDeliveries = false;
     }},

    {reason::missingInputs, [](const SimView&, AgentId, const Search& search) { return when(search.needsInputs); },
     [](Tested& it) { return it.id && !hasInputs(it.sim, it.id); }, [](Search& search) { search.needsInputs = false; }},

    {reason::ruledOut,
     [](const SimView&, AgentId, const Search& search) {
         return when(search.condition != nullptr, reads::unannounced | reads::uncached);
     },
     [](Tested& it) { return !it.search.condition->holds(Viewpoint(it.sim, it.query.agent, it.search, it.ref)); },
     [](Search& search) { search.condition = nullptr; }},

    {reason::owned,
     [](const SimView& sim, AgentId, const Search& search) {
         return when(search.mindsOwner && !sim.world().belongings.empty(), reads::uncached);
     },
     [](Tested& it) { return it.id && it.sim.ownerOf(it.id) && it.sim.ownerOf(it.id) != it.query.agent; },
     [](Search& search) { search.mindsOwner = false; }},

    {reason::unreachable,
     [](const SimView&, AgentId, const Search& search) {
         return when(search.walks, reads::routes | reads::ifItRefused);
     },
     [](Tested& it) {
         Navigator& unlocked = it.sim.navigator();
         return !it.canWalk() && ((!unlocked.hasDanger() && &unlocked == &it.sim.navigator(it.query.agent)) ||
                                  !it.isConnected(unlocked, Passage::Any));
     },
     liftWalking},

    {reason::locked,
     [](const SimView& sim, AgentId agent, const Search& search) {
         return when(search.walks && &sim.navigator(agent) != &sim.navigator(),
                     reads::routes | reads::uncached | reads::ifItRefused);
     },
     [](Tested& it) { return !it.canWalk() && !it.isConnected(it.sim.navigator(it.query.agent), Passage::Any); },
     liftWalking},

    {reason::unsafe,
     [](const SimView&, AgentId, const Search& search) {
         return when(search.walks && search.passage == Passage::Safe, reads::routes | reads::ifItRefused);
     },
     [](Tested& it) { return !it.canWalk(); }, liftWalking},

    {reason::occupied, [](const SimView&, AgentId, const Search& search) { return when(search.needsSeat); },
     [](Tested& it) {
         const auto isOthers = [&](const Claim& claim) { return claim.seat && claim.agent != it.query.agent; };
         return it.id && !it.object().claims.empty() && it.sim.typeOf(it.id).users > 0 &&
                std::ranges::count_if(it.object().claims, isOthers) >= it.sim.typeOf(it.id).users;
     },
     [](Search& search) { search.needsSeat = false; }},

    {reason::taskTaken,
     [](const SimView&, AgentId, const Search& search) { return when(search.joinsCrew, reads::uncached); },
     [](Tested& it) { return it.id && hasFullCrew(it.sim, it.id, it.query.agent); },
     [](Search& search) { search.joinsCrew = false; }},

    {reason::reserved,
     [](const SimView&, AgentId, const Search& search) { return when(static_cast<bool>(search.holding)); },
     [](Tested& it) { return it.id && !it.object().claims.empty() && !it.hasSpare(true); }, liftHolding},
}};

static_assert([] {
    for (std::size_t row = 0; row < filterTable.size(); ++row)
        if (filterTable[row].reason.index != row)
            return false;
    return true;
}());

} // namespace reeve::searching
