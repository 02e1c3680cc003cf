#include "core/causes/search_causes.h"

#include "core/behavior/recipes.h"
#include "core/causes/barriers.h"
#include "core/causes/colony_causes.h"
#include "core/causes/journal.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/where.h"
#include "core/wording/colony.h"

#include <ranges>

namespace reeve::explain {
namespace {

using What = Change::What;
using Kind = Cause::Kind;

/// The most candidates that are named as emptied or held by agents.
constexpr std::size_t mostAlike = 12;
constexpr int mostByOneRule = 3;

/// An agent that is a danger walks about, so what counts is where it is now.
Cause threatCause(const SimView& sim, const Change& arrival, const Fact& effect) {
    if (arrival.stamp.by != Stamp::By::Setup)
        return causeOf(sim, arrival, effect);
    const Thing threat = thing(sim, arrival.subject);
    const Pos at = sim.world().areaOf(arrival.subject).min;
    if (arrival.subject.agent())
        return {.tick = sim.now(),
                .kind = Kind::Threat,
                .what = say::threatIsAt(threat, at, effect),
                .agent = threat.id,
                .at = at};
    return causeAt(sim, {}, Kind::Setup, arrival.subject, say::hasStoodAt(threat, at), effect);
}

Fact blockerAt(const SimView& sim, Pos at) {
    const Tile& tile = sim.world()[at];
    return tile.object                      ? say::thing(thing(sim, tile.object))
           : tile.terrain == Terrain::Water ? say::waterAt(at)
                                            : say::wallAt(at);
}

/// The causes of one failed search: for each refused candidate, the event that last changed the fact that refused it.
class SearchTracer {
public:
    SearchTracer(const SimView& sim, ShortJournal& journal, AgentId agent, const Search& search, ReasonId reason)
        : sim_(sim), world_(sim.world()), journal_(journal), agent_(agent), search_(search), reason_(reason),
          sought_(soughtGoods(sim, agent, search)) {}

    std::vector<Cause> causes(FunctionRef<bool(const Change&)> wouldHaveServed) {
        std::vector<Ref> cutOff;
        Passage passage = Passage::Any;
        Refusals told{};
        for (const Refused& each : candidatesOf(sim_, agent_, search_)) {
            // One rule refuses many, and the nearest show how.
            const bool isByRule = each.reason == reason::ruledOut || each.reason == reason::keptBack;
            if (!each.reason || (isByRule && ++told[each.reason.index] > mostByOneRule))
                continue;
            if (each.reason == reason::unreachable || each.reason == reason::unsafe) {
                cutOff.push_back(each.ref);
                passage = each.reason == reason::unsafe ? Passage::Safe : passage;
            } else if (std::vector<Cause> own = causesOf(each); !own.empty() && matters(each, own.front())) {
                std::ranges::move(own, std::back_inserter(found_));
            }
        }
        if (!cutOff.empty())
            traceCut(cutOff, passage);
        for (const Change& change : lostCandidates(sim_, journal_, agent_, search_)) {
            // What was used up earlier does not explain a lock, and would hide it.
            if (reason_ == reason::locked && change.stamp.by == Stamp::By::Agent)
                continue;
            if (!search_.holding || change.what != What::Removed || (change.after > 0 && sought_[change.detail]) ||
                wouldHaveServed(change))
                found_.push_back(causeOf(sim_, change));
        }
        dropReplaced();
        return pruned();
    }

    /// For a search that would pass by now: who last took the goods that it lacked.
    std::vector<Cause> lastEmptying() {
        const ObjectId workshop = reason_ == reason::missingInputs ? search_.only.object() : ObjectId();
        for (const Refused& each : candidatesOf(sim_, agent_, search_))
            if (each.ref.object() && each.reason != reason::outOfRadius)
                std::ranges::move(emptied(each.ref.object(), workshop ? sim_.typeOf(workshop).inputs() : sought_),
                                  std::back_inserter(found_));
        std::erase_if(found_, [](const Cause& cause) { return cause.kind != Kind::TookLast; });
        return pruned();
    }

private:
    /// A candidate that an earlier filter refused matters only if nothing else would have refused it.
    bool matters(const Refused& each, const Cause& cause) const {
        if (!isEvent(cause))
            return each.reason == reason_ && std::ranges::all_of(found_, isEvent);
        return refusalsOf(sim_, agent_, search_, each.ref).size() == 1 || each.reason == reason_;
    }

    std::vector<Cause> pruned() {
        if (std::ranges::any_of(found_, isEvent))
            std::erase_if(found_, [](const Cause& cause) { return !isEvent(cause); });
        std::erase_if(found_, [](const Cause& cause) { return !cause.what; });
        std::ranges::sort(found_, {}, [](const Cause& each) {
            return std::tuple(each.depth, -each.tick, -each.order.value_or(0), each.agent, each.object);
        });
        std::vector<Cause> kept;
        std::size_t alike = 0;
        for (Cause& cause : found_) {
            const bool repeats =
                !kept.empty() && (cause.order ? kept.back().order == cause.order : kept.back().what == cause.what);
            if (!repeats && (cause.order || ++alike <= mostAlike))
                kept.push_back(std::move(cause));
        }
        if (alike > mostAlike)
            kept.back().note = say::sameBefore({std::ssize(found_) - std::ssize(kept), "other"});
        return kept;
    }

    std::vector<Cause> causesOf(const Refused& each) const {
        const ObjectId object = each.ref.object();
        if (each.reason == reason::outOfRadius)
            return {tooFar(each.ref)};
        if (each.reason == reason::outOfSight)
            return {};
        if (std::vector<Cause> own = ruleRefusalCauses(sim_, agent_, search_, each); !own.empty())
            return own;
        if (!object || each.reason == reason::noneExist)
            return {};
        if (each.reason == reason::depleted)
            return emptied(object, sought_);
        if (each.reason == reason::missingInputs)
            return emptied(object, missingInputs(sim_, object));
        if (each.reason == reason::destinationFull)
            return fillingCauses(sim_, object);
        std::vector<Cause> claims;
        for (const Claim& claim : world_[object].claims) {
            if (claim.agent == agent_ || (each.reason == reason::occupied ? !claim.seat : claim.reserved.count == 0))
                continue;
            const Entry* running = sim_.mind(claim.agent).runningEntry();
            const Fact purpose = running ? task(sim_, running->state) : Fact();
            const Thing holder = thing(sim_, claim.agent);
            claims.push_back(causeAt(sim_, {claim.since, claim.agent.index, Stamp::By::Agent}, Kind::Claimed, object,
                                     each.reason == reason::occupied
                                         ? say::seatTaken(holder, thing(sim_, object), purpose)
                                         : say::goodsReserved(holder, amountFact(sim_.rules, claim.reserved),
                                                              thing(sim_, object), purpose)));
        }
        return claims;
    }

    Cause tooFar(Ref candidate) const {
        const Rect centre = world_.areaOf(search_.centre);
        const Rect area = world_.areaOf(candidate);
        const int radius = radiusOf(sim_, search_);
        const auto before = [](const Change& move, Rect now) {
            return Rect::sized(movedTile(move.before), now.width(), now.height());
        };
        const auto wasInside = [&](const Change& change) {
            if (change.subject == search_.centre && change.what == What::Radius)
                return search_.radius < 0 && (change.before < 0 || withinRadius(centre, area, change.before));
            return change.what == What::Moved && change.subject.object() &&
                   (change.subject == search_.centre
                        ? withinRadius(before(change, centre), area, radius)
                        : change.subject == candidate && withinRadius(centre, before(change, area), radius));
        };
        if (!rearrangements_) {
            rearrangements_.emplace();
            for (const std::uint32_t index : journal_.of(world_))
                if (const Change& change = world_.journal[index];
                    change.what == What::Radius || (change.what == What::Moved && change.subject.object()))
                    rearrangements_->push_back(&change);
            std::ranges::reverse(*rearrangements_);
        }
        for (const Change* change : *rearrangements_)
            if (wasInside(*change))
                return blame(*change);
        // Only the nearest of these is kept.
        if (!std::ranges::all_of(found_, isEvent) || reason_ != reason::outOfRadius)
            return {.kind = Kind::Setup};
        // What walks about, or came later, has not been there from the start.
        const Change* placed = journal_.last(world_, What::Placed, candidate);
        if (candidate.agent() || search_.centre.agent() || placed || journal_.last(world_, What::Moved, candidate))
            return {.kind = Kind::Setup};
        Cause cause = setupCause(
            sim_, candidate, say::alwaysOutside(candidateNoun(sim_, search_), area.min, thing(sim_, search_.centre)));
        if (search_.radius < 0)
            cause.where =
                where::limit(sim_.scenario, sim_.nameOf(search_.centre), world_.typeOf(search_.centre), "radius");
        return cause;
    }

    Cause blame(const Change& rearrangement) const {
        return causeOf(sim_, rearrangement,
                       rearrangement.subject == search_.centre ? say::leftThemOutside(candidateNoun(sim_, search_))
                                                               : say::leftItOutside());
    }

    /// A new radius or site replaces the one before, so only the last change that shut a candidate out is kept.
    void dropReplaced() {
        if (!rearrangements_)
            return;
        std::set<What> seen;
        for (const Change* change : *rearrangements_) {
            const auto isOwn = [own = blame(*change)](const Cause& cause) { return cause == own; };
            if (change->subject == search_.centre && std::ranges::any_of(found_, isOwn) &&
                !seen.insert(change->what).second)
                std::erase_if(found_, isOwn);
        }
    }

    std::vector<Cause> emptied(ObjectId id, const GoodSet& goods) const {
        const Object& object = world_[id];
        const Thing it = thing(sim_, id);
        const Object::Emptying* last = nullptr;
        for (const Object::Emptying& each : object.emptied)
            if (goods[each.good.index] && (!last || each.stamp.tick >= last->stamp.tick))
                last = &each;
        const auto lowered = [&](const Change& change) { return goods[change.detail] && change.after < change.before; };
        const Change* set =
            last ? journal_.last(world_, What::Stock, id, [&](const Change& change) { return goods[change.detail]; })
                 : nullptr;
        // A load that somebody dropped was not there from the start, and was never meant to be a source.
        if (!last && object.type == sim_.rules.settings.dropped && it.id.find('#') != std::string::npos)
            return {};
        if (!last)
            return {setupCause(sim_, id,
                               (object.stock.count(goods) > 0 ? say::alwaysTooLittle
                                                              : say::neverHeld)(it, goodsFact(sim_.rules, goods)))};
        if (set && set->stamp == last->stamp)
            return {causeOf(sim_, *set)};
        const Fact author = authorOf(sim_, last->stamp);
        const std::string& good = sim_.rules.goods[last->good].name;
        if (last->stamp.by == Stamp::By::Spoilage) {
            Cause cause = causeAt(sim_, last->stamp, Kind::TookLast, id, say::spoiled(good, it));
            cause.where = where::good(sim_.rules, last->good, "spoils");
            return {cause};
        }
        std::vector<Cause> causes{causeAt(sim_, last->stamp, Kind::TookLast, id,
                                          // A recipe's input is stamped once there is too little of it for a round.
                                          !sim_.typeOf(id).inputs()[last->good.index] ? say::tookLast(author, good, it)
                                          : last->stamp.by == Stamp::By::Recipe       ? say::usedOwnInput(it, good)
                                                                                : say::leftShort(author, it, good))};
        if (set && lowered(*set))
            causes.emplace_back(causeOf(sim_, *set)).depth = 1;
        return causes;
    }

    void traceCut(const std::vector<Ref>& goals, Passage passage) {
        const Pos from = sim_.body(agent_).at;
        const std::vector<Closing> closings = closingsBetween(sim_, from, goals, passage);
        for (const Closing& closing : closings) {
            const bool isLast = &closing == &closings.back();
            const bool isOnly = closings.size() == 1;
            const Fact effect = closing.blocked.empty() ? (isOnly   ? say::madeDangerous
                                                           : isLast ? say::madeLastDangerous
                                                                    : say::madeOneDangerous)()
                                : isOnly ? (passage == Passage::Safe ? say::cutOnlySafeRoute : say::cutOnlyRoute)()
                                         : (isLast ? say::cutLastRoute : say::closedOneWay)();
            const bool isThreat = !closing.endangered.empty() && closing.change.what != What::Air;
            found_.push_back(isThreat ? threatCause(sim_, closing.change, say::makesDangerous())
                                      : causeOf(sim_, closing.change, effect, closing.blocked.size()));
            const Change& change = closing.change;
            if (!isThreat && isLast && change.stamp == Stamp{change.stamp.tick, agent_.index, Stamp::By::Agent} &&
                passage == Passage::Any && isShutIn(sim_, agent_, goals.front()))
                found_.back().what = say::at(
                    change.stamp.tick,
                    say::shutItselfIn(thing(sim_, agent_), changeFact(sim_, change, closing.blocked.size())), effect);
            if (const TypeId site = isThreat ? TypeId() : siteBehind(change); site && found_.back().where.empty())
                found_.back().where = where::recipe(sim_.rules, site);
        }
        if (closings.empty() && !traceMoves(goals) && reason_ == reason::unreachable) {
            const std::optional<Opening> opening = cheapestOpening(sim_, from, goals, {.fearless = true});
            const Ref goal = opening ? opening->goal : goals.front();
            // What was put in the way later is not why it was closed at the start.
            const std::vector<Pos> blocked = opening ? opening->blocked : std::vector<Pos>();
            const auto old = std::ranges::find_if(blocked, [&](Pos at) { return isAsAtStart(at); });
            const bool known = old != blocked.end();
            found_.push_back(setupCause(sim_, known ? Ref(*old) : goal,
                                        say::stoodBetween(known ? blockerAt(sim_, *old) : say::something(),
                                                          thing(sim_, agent_), thing(sim_, goal))));
        }
    }

    /// The type of the building site whose completion made this change, if one did.
    TypeId siteBehind(const Change& change) const {
        if (change.what == What::Transformed)
            return TypeId(change.before);
        if (change.what != What::Terrain)
            return {};
        const auto tickOf = [&](std::size_t index) { return world_.journal[index].stamp.tick; };
        std::size_t index = world_.journal.size();
        while (index > 0 && tickOf(index - 1) >= change.stamp.tick)
            --index;
        for (; index < world_.journal.size() && tickOf(index) == change.stamp.tick; ++index)
            if (const Change& other = world_.journal[index]; other.stamp == change.stamp &&
                                                             other.what == What::Removed && other.subject.object() &&
                                                             world_[other.subject.object()].finished)
                return TypeId(other.before);
        return {};
    }

    bool isAsAtStart(Pos at) const {
        const ObjectId object = world_[at].object;
        const Change* placed = object ? journal_.last(world_, What::Placed, object) : nullptr;
        return !journal_.last(world_, What::Terrain, Ref(at)) && !placed &&
               !(object &&
                 (journal_.last(world_, What::Moved, object) || journal_.last(world_, What::Transformed, object)));
    }

    /// No tile closed, but the agent or its goal may have been carried across.
    bool traceMoves(const std::vector<Ref>& goals) {
        Navigator& navigator = sim_.navigator();
        for (std::size_t index = world_.journal.size(); index-- > 0;) {
            const Change& change = world_.journal[index];
            if (change.what != What::Moved)
                continue;
            const Pos was = movedTile(change.before);
            const auto reachedFromThere = [&](Ref goal) {
                return navigator.connected(was, sim_.placeOf(goal), Passage::Any);
            };
            if (change.subject == agent_
                    ? std::ranges::any_of(goals, reachedFromThere)
                    : std::ranges::count(goals, change.subject) > 0 &&
                          navigator.connected(sim_.body(agent_).at, {Rect::at(was), Place::Reach::OnOrBeside},
                                              Passage::Any)) {
                found_.push_back(causeOf(sim_, change, say::noRouteBack()));
                return true;
            }
        }
        return false;
    }

    const SimView& sim_;
    const World& world_;
    ShortJournal& journal_;
    AgentId agent_;
    const Search& search_;
    ReasonId reason_;
    GoodSet sought_;
    std::vector<Cause> found_;
    /// The latest first.
    mutable std::optional<std::vector<const Change*>> rearrangements_;
};

} // namespace

std::vector<Cause> searchCauses(const SimView& sim, ShortJournal& journal, AgentId agent, const Search& search,
                                ReasonId reason, FunctionRef<bool(const Change&)> wouldHaveServed) {
    SearchTracer tracer(sim, journal, agent, search, reason);
    if (reeve::obstacleOf(sim, agent, search) == reason)
        return tracer.causes(wouldHaveServed);
    return reason == reason::depleted || reason == reason::missingInputs ? tracer.lastEmptying() : std::vector<Cause>();
}

std::vector<Cause> fillingCauses(const SimView& sim, ObjectId id, bool lacksRoom) {
    const Object& object = sim.object(id);
    const Thing it = thing(sim, id);
    const auto hadRoom = [&](const Change& change) {
        return change.before < 0 || change.before > object.stock.total();
    };
    const Change* shrunk = object.capacity < 0 ? nullptr : lastChange(sim.world(), What::Capacity, id, hadRoom);
    // Goods that spoil into others leave the stamp as it was, so the stock is no longer what that change left.
    const auto spoilt = std::ranges::find_if(object.emptied, [&](const Object::Emptying& each) {
        return each.stamp.by == Stamp::By::Spoilage && each.stamp.tick > object.stocked.tick;
    });
    std::vector<Cause> causes;
    if (spoilt != object.emptied.end() && !shrunk && (object.stocked.by == Stamp::By::Setup || object.room() > 0))
        causes = {causeAt(sim, spoilt->stamp, Kind::Filled, id, say::spoiled(sim.rules.goods[spoilt->good].name, it))};
    else if (object.stocked.by == Stamp::By::Setup && !shrunk)
        causes = {setupCause(sim, id, say::alwaysHeld(it, stockFact(sim.rules, object.stock)))};
    else if (!shrunk || shrunk->stamp.tick < object.stocked.tick)
        causes = {causeAt(
            sim, object.stocked, Kind::Filled, id,
            object.stocked.by == Stamp::By::Recipe
                ? (object.room() > 0 ? say::roundLeft(it, stockFact(sim.rules, object.stock)) : say::filledItself(it))
            : object.room() > 0
                ? say::changedStock(authorOf(sim, object.stocked), it, stockFact(sim.rules, object.stock))
            : object.capacity < 0 ? say::filled(authorOf(sim, object.stocked), it)
                                  : say::filledToCapacity(authorOf(sim, object.stocked), it, object.capacity))};
    if (!shrunk && !causes.front().order && object.capacity >= 0 && (lacksRoom || object.room() <= 0))
        causes.front().where = where::limit(sim.scenario, it.id, object.type, "capacity");
    // What is left of spoilt goods takes up room that they would have given back.
    for (const Object::Emptying& each : object.emptied)
        if (const GoodId left = sim.rules.goods[each.good].spoilsInto;
            lacksRoom && each.stamp.by == Stamp::By::Spoilage && left && object.stock.count(left) > 0) {
            causes.push_back(
                causeAt(sim, each.stamp, Kind::Filled, id, say::spoiled(sim.rules.goods[each.good].name, it)));
            causes.back().where = where::good(sim.rules, each.good, "spoils");
        }
    if (shrunk) {
        const int depth = causes.empty() ? 0 : 1;
        causes.emplace_back(causeOf(sim, *shrunk)).depth = depth;
    }
    return causes;
}

std::vector<Cause> trapCauses(const SimView& sim, AgentId agent) {
    const Pos at = sim.body(agent).at;
    std::vector<Cause> causes = dangerCauses(sim, at, {});
    if (const std::optional<Opening> way = cheapestOpening(sim, at, {}, {.fearless = true}))
        for (const Closing& closing : closingsBetween(sim, at, {way->goal}, Passage::Any))
            causes.push_back(causeOf(sim, closing.change, say::closedWayOut(), closing.blocked.size()));
    std::ranges::sort(causes, {}, [](const Cause& each) {
        return std::tuple(-each.tick, -each.order.value_or(0), each.agent, each.object);
    });
    return causes;
}

std::vector<Cause> dangerCauses(const SimView& sim, Pos at, const Fact& effect) {
    const World& world = sim.world();
    std::vector<Cause> causes;
    const std::vector<Ref> threats = sim.threatsAt(at);
    const Change* vented =
        lastChange(world, What::Air, Ref(at), [](const Change& change) { return change.after == 1; });
    if (vented && (world[at].airless || threats.empty()))
        causes.push_back(causeOf(sim, *vented, effect));
    for (const Ref source : threats) {
        const Change* arrival = lastChange(world, What::Moved, source);
        arrival = arrival ? arrival : lastChange(world, What::Placed, source);
        causes.push_back(threatCause(sim, arrival ? *arrival : Change{.subject = source}, effect));
    }
    if (causes.empty())
        causes.push_back({.tick = sim.now(), .kind = Kind::Threat, .what = say::threatPassed(at, effect), .at = at});
    return causes;
}

std::vector<Change> lostCandidates(const SimView& sim, ShortJournal& journal, AgentId agent, const Search& search) {
    const World& world = sim.world();
    const GoodSet sought = soughtGoods(sim, agent, search);
    const int radius = radiusOf(sim, search);
    const auto isCandidate = [&](const Change& change, TypeId type) {
        if (search.only || !search.types)
            return change.subject == search.only;
        return std::ranges::count(sim.rules[search.types].types, type) > 0 &&
               (!search.offered || (sim.rules.types[type].offers & sought).any());
    };
    std::vector<Change> lost;
    for (const std::uint32_t index : journal.of(world) | std::views::reverse) {
        const Change& change = world.journal[index];
        const bool left = change.what == What::Removed || change.what == What::Transformed;
        if ((!left && change.what != What::Death) ||
            !isCandidate(change, left ? TypeId(change.before) : world.typeOf(change.subject)))
            continue;
        if (change.what == What::Transformed &&
            (!world.exists(change.subject) || isCandidate(change, world.typeOf(change.subject))))
            continue;
        const Rect area = world.areaOf(change.subject);
        const ObjectId object = change.subject.object();
        // An object that vanishes when empty held goods until then, and one with a job would have been refilled.
        const auto isSought = [&](const Object::Emptying& each) { return sought.test(each.good.index); };
        const bool hadGoods =
            !search.holding || change.what != What::Removed ||
            ((change.stamp.by == Stamp::By::Agent || change.stamp.by == Stamp::By::Spoilage) &&
             (!object || std::ranges::any_of(sim.object(object).emptied, isSought))) ||
            (change.after > 0 && (sought[change.detail] || sim.typeOf(object).whenEmpty == TypeDef::WhenEmpty::Stay)) ||
            (object && sim.typeOf(object).job);
        if (hadGoods && (radius < 0 || withinRadius(world.areaOf(search.centre), area, radius)) &&
            (!search.walks ||
             sim.navigator().connected(sim.body(agent).at, {area, Place::Reach::OnOrBeside}, search.passage)))
            lost.push_back(change);
    }
    return lost;
}

} // namespace reeve::explain
