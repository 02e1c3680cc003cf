#include "core/causes/journal.h"

#include "core/obstacles/subjects.h"
#include "core/scenario/registry.h"
#include "core/scenario/where.h"
#include "core/wording/colony.h"

#include <ranges>

namespace reeve::explain {
namespace {

using What = Change::What;

Fact terrainFact(Terrain terrain, Pos at, double tiles) {
    if (terrain == Terrain::Water)
        return tiles > 1 ? say::manyFlooded(tiles, at) : say::flooded(at);
    if (terrain == Terrain::Wall)
        return tiles > 1 ? say::longWallBuilt(tiles, at) : say::wallBuilt(at);
    return terrain == Terrain::Door ? say::doorPut(at) : say::groundCleared(at);
}

} // namespace

std::span<const std::uint32_t> ShortJournal::of(const World& world) {
    for (; read_ < world.journal.size(); ++read_)
        if (world.journal[read_].what != What::Blocks)
            indices_.push_back(read_);
    return {indices_.begin(), std::ranges::lower_bound(indices_, static_cast<std::uint32_t>(world.journal.size()))};
}

const Change* ShortJournal::last(const World& world, What what, Ref subject, FunctionRef<bool(const Change&)> accept) {
    for (const std::uint32_t index : of(world) | std::views::reverse)
        if (const Change& change = world.journal[index];
            change.what == what && change.subject == subject && accept(change))
            return &change;
    return nullptr;
}

Pos movedTile(std::int32_t bits) {
    return std::bit_cast<Ref>(bits).tile();
}

Fact changeFact(const SimView& sim, const Change& change, std::size_t tiles) {
    const Rules& rules = sim.rules;
    const Thing it = thing(sim, change.subject);
    const Pos at = sim.world().areaOf(change.subject).min;
    const auto newType = [&] { return rules.types[TypeId(change.after)].name; };
    const NeedId need(change.detail);
    switch (change.what) {
    case What::Terrain:
        return terrainFact(static_cast<Terrain>(change.after), at, static_cast<double>(tiles));
    case What::Air:
        return change.after == 1 ? say::airLetOut(at) : say::airLetIn(at);
    case What::Placed:
        if (change.subject.agent())
            return say::arrived(it, newType());
        return sim.object(change.subject.object()).fromGlyph ? say::onePlaced(newType(), at)
                                                             : say::placed(it, newType(), at);
    case What::Removed:
        return say::removed(it);
    case What::Moved:
        return say::moved(it, movedTile(change.before), movedTile(change.after));
    case What::Transformed:
        return say::became(it, newType());
    case What::Blocks:
        return change.after == 1 ? say::grewBack(it) : say::wasUsedUp(it);
    case What::Radius:
    case What::Capacity: {
        const RuleName key(change.what == What::Radius ? "radius" : "capacity");
        return change.after < 0    ? say::limitLifted(it, key, change.before)
               : change.before < 0 ? say::limited(it, key, change.after)
                                   : say::limitChanged(it, key, change.before, change.after);
    }
    case What::Stock:
        return say::stockSet(rules.goods[GoodId(change.detail)].name, it, change.before, change.after);
    case What::Schedule:
        return change.after < 0 ? say::offTheSchedule(it)
                                : say::onTheSchedule(it, rules.schedules[ScheduleId(change.after)].name);
    case What::Need:
        return say::needSet(it, rules.nameOf(need), roundedPoints(change.before), roundedPoints(change.after));
    case What::Low:
        return say::needFell(it, rules.nameOf(need), roundedPoints(rules.needs[need].low->begins));
    case What::Skill:
        return say::needSet(it, rules.skills[SkillId(change.detail)].name, 1.0 * change.before / termUnit,
                            1.0 * change.after / termUnit);
    case What::Work:
        return say::prioritySet(it, rules.works[WorkId(change.detail)].name, change.before, change.after);
    case What::Owner:
        return change.after < 0 ? say::disowned(it) : say::givenTo(it, thing(sim, AgentId(change.after)));
    case What::Lock:
        return change.after == 1 ? say::wasLocked(it) : say::wasUnlocked(it);
    case What::Store:
        return say::storeChanged(it);
    case What::Death:
        break;
    }
    return say::died(it);
}

Cause causeAt(const SimView& sim, Stamp stamp, Cause::Kind kindForAgent, Ref subject, const Fact& what,
              const Fact& effect) {
    Cause cause{stamp.tick, kindForAgent,
                stamp.by == Stamp::By::Setup ? say::fromTheStart(what, effect) : say::at(stamp.tick, what, effect)};
    if (subject) {
        cause.at = sim.world().areaOf(subject).min;
        if (!subject.isTile())
            (subject.agent() ? cause.agent : cause.object) = sim.nameOf(subject);
    }
    if (stamp.by == Stamp::By::Setup) {
        cause.kind = Cause::Kind::Setup;
    } else if (stamp.by == Stamp::By::Order) {
        cause.kind = Cause::Kind::Order;
        cause.order = static_cast<int>(stamp.index);
        if (stamp.index < sim.scenario.orders.size())
            cause.where = where::order(stamp.index);
    } else if (stamp.by == Stamp::By::Planner) {
        cause.kind = Cause::Kind::Planner;
    } else if (stamp.by == Stamp::By::Agent && stamp.index < sim.agentCount() && cause.agent.empty()) {
        cause.agent = sim.nameOf(AgentId(stamp.index));
    }
    return cause;
}

Cause setupCause(const SimView& sim, Ref subject, const Fact& what) {
    return causeAt(sim, {}, Cause::Kind::Setup, subject, what);
}

Cause ruleCause(const SimView& sim, Ref subject, const Fact& what, std::string where) {
    Cause cause = setupCause(sim, subject, {});
    cause.kind = Cause::Kind::Rule;
    cause.what = what;
    cause.where = std::move(where);
    return cause;
}

bool isEvent(const Cause& cause) {
    return cause.kind != Cause::Kind::Setup;
}

Fact authorOf(const SimView& sim, Stamp stamp) {
    if (stamp.by == Stamp::By::Agent && stamp.index < sim.agentCount())
        return say::thing(thing(sim, AgentId(stamp.index)));
    if (stamp.by == Stamp::By::Spoilage)
        return say::spoilage();
    if (stamp.by == Stamp::By::Recipe)
        return say::thing(thing(sim, ObjectId(stamp.index)));
    return stamp.by == Stamp::By::Planner ? say::theBrain() : say::anOrder();
}

Cause causeOf(const SimView& sim, const Change& change, const Fact& effect, std::size_t tiles) {
    using enum Cause::Kind;
    const Cause::Kind kind = change.what == What::Death ? Death : change.what == What::Removed ? TookLast : Recipe;
    if (change.what == What::Removed && change.subject.object() && sim.object(change.subject.object()).finished)
        return causeAt(sim, change.stamp, Recipe, change.subject,
                       say::finishedSite(authorOf(sim, change.stamp), thing(sim, change.subject)), effect);
    if (change.what == What::Removed && change.stamp.by == Stamp::By::Spoilage)
        return causeAt(sim, change.stamp, kind, change.subject, say::allSpoiled(thing(sim, change.subject)));
    if (change.what == What::Removed && change.stamp.by == Stamp::By::Agent)
        return causeAt(sim, change.stamp, kind, change.subject,
                       say::emptied(authorOf(sim, change.stamp), thing(sim, change.subject)));
    return causeAt(sim, change.stamp, kind, change.subject, changeFact(sim, change, tiles), effect);
}

} // namespace reeve::explain
