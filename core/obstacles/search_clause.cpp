#include "core/obstacles/search_clause.h"

#include "core/answers/answer.h"
#include "core/behavior/recipes.h"
#include "core/obstacles/obstacle.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/guard.h"
#include "core/wording/colony.h"

namespace reeve::explain {
namespace {

class SearchClause {
public:
    SearchClause(const SimView& sim, AgentId agent, const Failure& failure, bool asRecorded)
        : sim_(sim), agent_(agent), failure_(failure), search_(*failure.search), noun_(candidateNoun(sim, search_)),
          nearest_(search_.only) {
        // A failure that still holds is told as things are now, and one that does not has only what it recorded.
        const Survey now = asRecorded ? Survey() : survey(sim, agent, search_);
        isCurrent_ = now.reason == failure.reason;
        refused_ = isCurrent_ ? now.refused : failure.refused;
        count_ = std::max(1, refused_[failure.reason.index]);
        if (nearest_ || search_.safeTile || failure.reason == reason::noneExist || !isCurrent_)
            return;
        const Rect origin = sim.world().areaOf(search_.centre ? search_.centre : Ref(agent));
        std::pair least(std::numeric_limits<int>::max(), Ref());
        survey(sim, agent, search_, [&](Ref ref, ReasonId refusal) {
            if (refusal != failure.reason)
                return;
            least = std::min(least, std::pair(distanceSquared(origin, sim.world().areaOf(ref)), ref));
            anyHoldsGoods_ = anyHoldsGoods_ || (ref.object() && !sim.object(ref.object()).stock.empty());
        });
        nearest_ = least.second;
    }

    Fact fact() const {
        const ReasonId why = failure_.reason;
        if (search_.safeTile)
            return say::noWayOut();
        if (why == reason::noneExist)
            return noneExist();
        if (why == reason::outOfRadius)
            return outOfRadius();
        if (why == reason::outOfSight)
            return say::outOfSight(subject());
        if (why == reason::depleted && isOnlyForTheLoad())
            return say::carriesOther(thing(sim_, agent_), amountFact(sim_.rules, sim_.body(agent_).load), otherGoods());
        // Many sources never held the good, so counting them as used up would mislead.
        if (why == reason::depleted && isSource())
            return say::nothingToFetch(goods(), range());
        if (why == reason::depleted)
            return isResource() ? say::usedUp(subject()) : say::outOf(subject(), goods());
        if (why == reason::destinationFull)
            return lacksOnlyRoomToWork()
                       ? say::noRoomToWork(subject(), holdings(), sim_.object(nearest_.object()).capacity)
                       : say::full(subject(), holdings());
        if (why == reason::missingInputs)
            return say::shortOf(subject(), isCurrent_ && count_ == 1 && nearest_.object()
                                               ? goodsFact(sim_.rules, missingInputs(sim_, nearest_.object()))
                                               : say::inputs());
        if (why == reason::unreachable)
            return say::noWayTo(subject(Role::Denied));
        if (why == reason::unsafe)
            return say::everyWayUnsafe(subject(Role::Object));
        if (why == reason::occupied)
            return say::taken(subject(), holders());
        if (why != reason::reserved)
            return refusedByRules();
        return say::allReserved(goods(), subject(Role::Object), holders());
    }

private:
    /// "both trees are", "to the 2 trees", "no way to either of the 2 trees".
    /// `Denied` and `Last` end their sentence.
    enum class Role { Subject, Object, Denied, Last };

    /// The candidate, if there is just one and things are still as they were.
    ObjectId theOne() const { return isCurrent_ && count_ == 1 ? nearest_.object() : ObjectId(); }

    Fact refusedByRules() const {
        const ReasonId why = failure_.reason;
        const ObjectId one = theOne();
        if (why == reason::keptBack)
            return say::keptFrom(thing(sim_, search_.job), subject(Role::Last));
        if (why == reason::orderMet) {
            Facts counts;
            for (const Recipe& recipe : one ? sim_.typeOf(one).recipes : std::vector<Recipe>())
                counts.push_back(say::storedOf(static_cast<double>(sim_.index().stored(recipe.counted)),
                                               sim_.rules.goods[recipe.counted].name, recipe.until));
            return say::enoughMade(subject(), counts);
        }
        if (why == reason::notAccepted)
            return say::notTaking(subject(),
                                  search_.toPut ? say::name(sim_.rules.goods[search_.toPut].name) : say::moreGoods());
        if (why == reason::ruledOut)
            return say::ruledOut(subject(), search_.condition->text);
        if (why == reason::owned)
            return say::ownedBy(subject(), one ? say::thing(thing(sim_, sim_.ownerOf(one))) : say::others());
        if (why == reason::locked)
            return say::everyWayLocked(subject(Role::Object));
        Things crew;
        for (const AgentId worker : one ? sim_.object(one).crew : CompactVector<AgentId>())
            if (worker != agent_)
                crew.push_back(thing(sim_, worker));
        return say::taskTaken(subject(), crew);
    }

    /// What sets the last candidates apart from those that rules refused before.
    Fact passedRules() const {
        Facts passed;
        for (const auto& [filter, quality] : {std::pair(reason::keptBack, &say::withSomeToSpare),
                                              {reason::destinationFull, &say::withRoom},
                                              {reason::notAccepted, &say::thatTakesIt},
                                              {reason::ruledOut, &say::thatGuardAllows},
                                              {reason::owned, &say::thatNobodyElseOwns}})
            if (dropped(filter))
                passed.push_back((*quality)());
        return passed.empty() ? Fact() : say::allOf(passed);
    }

    Fact goods() const { return goodsFact(sim_.rules, soughtGoods(sim_, agent_, search_)); }
    bool dropped(ReasonId filter) const { return filter < failure_.reason && refused_[filter.index] > 0; }
    /// Whether the candidates are known only by what they hold.
    bool isSource() const { return !search_.only && search_.holding && sim_.rules[search_.types].names.size() != 1; }
    bool isResource() const {
        return isCurrent_ && !anyHoldsGoods_ && nearest_.object() &&
               sim_.typeOf(nearest_.object()).whenEmpty == TypeDef::WhenEmpty::Stump &&
               sim_.object(nearest_.object()).stock.empty();
    }

    /// Whether the goods are there, but cannot join what the agent carries.
    bool isOnlyForTheLoad() const {
        Search emptyHanded = search_;
        emptyHanded.toCarry = false;
        return isCurrent_ && search_.toCarry && sim_.body(agent_).load.count > 0 &&
               survey(sim_, agent_, emptyHanded).reason != reason::depleted;
    }

    /// What the search would find there but for the load.
    Fact otherGoods() const {
        Search emptyHanded = search_;
        emptyHanded.toCarry = false;
        return goodsFact(sim_.rules, soughtGoods(sim_, agent_, emptyHanded).reset(sim_.body(agent_).load.good.index));
    }

    bool lacksOnlyRoomToWork() const {
        return isCurrent_ && count_ == 1 && nearest_.object() && sim_.object(nearest_.object()).room() > 0;
    }

    /// A search passes over the agent itself, and over the building that it fetches for.
    std::string otherIfAny(const std::string& noun) const {
        const auto isSought = [&](TypeId type) {
            return search_.types && std::ranges::count(sim_.rules[search_.types].types, type) > 0;
        };
        const bool skipsJob =
            search_.holding && search_.job && isSought(sim_.object(search_.job).type) &&
            (!search_.offered || (sim_.typeOf(search_.job).offers & soughtGoods(sim_, agent_, search_)).any());
        return skipsJob || isSought(sim_.body(agent_).type) ? "other_" + noun : noun;
    }

    Fact range() const {
        const int radius = radiusOf(sim_, search_);
        return radius < 0 ? Fact() : say::within({radius, "tile"}, thing(sim_, search_.centre));
    }

    /// The candidates that got as far as the last filter: "both trees within 8 tiles of camp".
    Fact subject(Role role = Role::Subject) const {
        if (search_.only)
            return say::thing(thing(sim_, search_.only));
        const Fact qualities = say::qualities(
            isSource() ? goods() : Fact(),
            !dropped(reason::depleted) ? Fact()
            : isSource()               ? say::anyGoods()
                                       : goods(),
            passedRules(), range(), dropped(reason::outOfSight) ? say::inSight() : Fact(),
            dropped(reason::unreachable) || dropped(reason::locked) || dropped(reason::unsafe) ? say::inReach()
                                                                                               : Fact(),
            dropped(reason::occupied) ? say::withASeat() : Fact());
        const std::string noun = otherIfAny(noun_);
        // A name that only repeats the type, or gives a place, adds nothing here.
        if (const Thing only = thing(sim_, nearest_);
            count_ == 1 && nearest_ && spoken(only.id) != spoken(noun_) && only.unnamedType.empty())
            return (role >= Role::Denied ? say::namedOnly : say::namedOnlyAside)(only, noun, qualities);
        if (count_ == 1)
            return say::theOnly(noun, qualities);
        if (role == Role::Subject)
            return count_ == 2 ? say::both(noun, qualities) : say::allThe({count_, noun}, qualities);
        return (role != Role::Denied ? say::theSeveral
                : count_ == 2        ? say::eitherOf
                                     : say::anyOfThe)({count_, noun}, qualities);
    }

    Fact noneExist() const {
        if (search_.only)
            return say::gone(subject());
        if (search_.types == offeringTypes)
            return (otherIfAny({}).empty() ? say::nothingOffers : say::nothingElseOffers)(goods());
        if (!search_.types || sim_.rules[search_.types].names.empty())
            return say::noneOnMap({otherIfAny(noun_)});
        std::vector<std::string> names = sim_.rules[search_.types].names;
        names.front() = otherIfAny(names.front());
        return say::noneOnMap({names.begin(), names.end()});
    }

    Fact outOfRadius() const {
        if (search_.only)
            return say::notWithin(subject(), range());
        if (!nearest_)
            return say::noneWithin(otherIfAny(noun_), range());
        return say::nearestIs(
            say::noneWithin(otherIfAny(noun_), range()),
            {tilesBetween(sim_.world().areaOf(search_.centre), sim_.world().areaOf(nearest_)), "tile"});
    }

    Fact holdings() const {
        if (!isCurrent_ || count_ > 1 || !nearest_.object() || sim_.object(nearest_.object()).stock.empty())
            return {};
        return stockFact(sim_.rules, sim_.object(nearest_.object()).stock);
    }

    Things holders() const {
        Things agents;
        if (isCurrent_ && count_ == 1 && nearest_.object())
            for (const Claim& claim : sim_.object(nearest_.object()).claims)
                if (claim.agent != agent_ &&
                    (failure_.reason == reason::occupied ? claim.seat : claim.reserved.count > 0) &&
                    std::ranges::count(agents, thing(sim_, claim.agent)) == 0)
                    agents.push_back(thing(sim_, claim.agent));
        return agents;
    }

    const SimView& sim_;
    AgentId agent_;
    const Failure& failure_;
    const Search& search_;
    std::string noun_;
    Ref nearest_;
    bool anyHoldsGoods_ = false;
    bool isCurrent_ = false;
    Refusals refused_{};
    int count_ = 0;
};

} // namespace

Fact searchClause(const SimView& sim, AgentId agent, const Failure& failure, bool asRecorded) {
    return SearchClause(sim, agent, failure, asRecorded).fact();
}

} // namespace reeve::explain
