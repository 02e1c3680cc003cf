#include "core/explain/deeds.h"

#include "core/explain/words.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

using What = Change::What;

std::string terrainDeed(Terrain terrain, Pos at, std::size_t tiles) {
    const std::string place = placeText(at);
    if (terrain == Terrain::Water)
        return tiles > 1 ? fmt::format("{} tiles from {} on were flooded", tiles, place) : place + " was flooded";
    if (terrain == Terrain::Wall)
        return tiles > 1 ? fmt::format("a wall of {} tiles was built from {}", tiles, place)
                         : "a wall was built at " + place;
    return (terrain == Terrain::Door ? "a door was put at " : "the ground was cleared at ") + place;
}

std::string limitText(std::int32_t limit) {
    return limit < 0 ? "none" : std::to_string(limit);
}

} // namespace

const Change* lastChange(const World& world, What what, Ref subject, FunctionRef<bool(const Change&)> accept) {
    for (std::size_t index = world.journal.size(); index-- > 0;)
        if (const Change& change = world.journal[index];
            change.what == what && change.subject == subject && accept(change))
            return &change;
    return nullptr;
}

const Change* lastChange(const World& world, What what, Ref subject) {
    return lastChange(world, what, subject, [](const Change&) { return true; });
}

Pos movedTile(std::int32_t bits) {
    return std::bit_cast<Ref>(bits).tile();
}

std::string deedText(const SimView& sim, const Change& change, std::size_t tiles) {
    const Rules& rules = sim.rules;
    const std::string name = called(sim, change.subject);
    const auto typeText = [&](std::int32_t type) { return withArticle(spoken(rules.types[TypeId(type)].name)); };
    const auto needText = [&] {
        return NeedId(change.detail) == healthGauge ? "health" : spoken(rules.needs[NeedId(change.detail)].name);
    };
    const bool byGlyph = change.subject.object() && sim.object(change.subject.object()).fromGlyph;
    switch (change.what) {
    case What::Terrain:
        return terrainDeed(static_cast<Terrain>(change.after), change.subject.tile(), tiles);
    case What::Air:
        return fmt::format("the air was let {} the room at {}", change.after == 1 ? "out of" : "into", name);
    case What::Placed:
        if (change.subject.agent())
            return fmt::format("{}, {}, arrived", name, typeText(change.after));
        return fmt::format("{} was placed at {}",
                           !byGlyph ? fmt::format("{}, {},", name, typeText(change.after)) : typeText(change.after),
                           placeText(sim.world().areaOf(change.subject).min));
    case What::Removed:
        return name + " was removed";
    case What::Moved:
        return fmt::format("{} was moved from {} to {}", name, placeText(movedTile(change.before)),
                           placeText(movedTile(change.after)));
    case What::Transformed:
        return fmt::format("{} became {}", name, typeText(change.after));
    case What::Blocks:
        return name + (change.after == 1 ? " grew back" : " was used up");
    case What::Radius:
    case What::Capacity:
        return fmt::format("{}'s {} was {} to {}", name, change.what == What::Radius ? "radius" : "capacity",
                           change.before < 0 ? "limited" : fmt::format("changed from {}", change.before),
                           limitText(change.after));
    case What::Stock:
        return fmt::format("the {} in {} was set from {} to {}", spoken(rules.goods[GoodId(change.detail)].name), name,
                           change.before, change.after);
    case What::Schedule:
        return change.after < 0 ? name + " was taken off the schedule"
                                : fmt::format("{} was put on the schedule {}", name,
                                              inQuotes(rules.schedules[ScheduleId(change.after)].name));
    case What::Need:
        return fmt::format("{}'s {} was set from {} to {}", name, needText(), pointsText(change.before),
                           pointsText(change.after));
    case What::Low:
        return fmt::format("{}'s {} fell below {}", name, needText(),
                           pointsText(rules.needs[NeedId(change.detail)].low->begins));
    case What::Death:
        break;
    }
    return name + " died";
}

std::string blockerText(const SimView& sim, Pos at) {
    const Tile& tile = sim.world()[at];
    if (tile.object)
        return called(sim, tile.object);
    return (tile.terrain == Terrain::Water ? "the water at " : "the wall at ") + placeText(at);
}

Cause causeAt(const SimView& sim, Stamp stamp, std::string_view kindForAgent, Ref subject,
              const std::string& happened) {
    Cause cause{.tick = stamp.tick, .kind = std::string(kindForAgent)};
    cause.text = stamp.by == Stamp::By::Setup ? fmt::format("From the start, {}.", happened)
                                              : fmt::format("At {} {}.", timeText(sim, stamp.tick), happened);
    if (subject) {
        cause.at = sim.world().areaOf(subject).min;
        if (!subject.isTile())
            (subject.agent() ? cause.agent : cause.object) = sim.nameOf(subject);
    }
    if (stamp.by == Stamp::By::Setup) {
        cause.kind = "setup";
    } else if (stamp.by == Stamp::By::Order) {
        cause.kind = "order";
        cause.order = static_cast<int>(stamp.index);
    } else if (stamp.by == Stamp::By::Planner) {
        cause.kind = "planner";
    } else if (stamp.by == Stamp::By::Agent && stamp.index < sim.agentCount() && cause.agent.empty()) {
        cause.agent = sim.nameOf(AgentId(stamp.index));
    }
    return cause;
}

bool isEvent(const Cause& cause) {
    return cause.kind != "setup";
}

std::string authorText(const SimView& sim, Stamp stamp) {
    if (stamp.by == Stamp::By::Agent && stamp.index < sim.agentCount())
        return called(sim, AgentId(stamp.index));
    if (stamp.by == Stamp::By::Recipe)
        return called(sim, ObjectId(stamp.index));
    return stamp.by == Stamp::By::Planner ? "the brain" : "an order";
}

Cause causeOf(const SimView& sim, const Change& change, const std::string& effect, std::size_t tiles) {
    const std::string_view kind = change.what == What::Death     ? "death"
                                  : change.what == What::Removed ? "took_last"
                                                                 : "recipe";
    if (change.what == What::Removed && change.stamp.by == Stamp::By::Agent)
        return causeAt(sim, change.stamp, kind, change.subject,
                       fmt::format("{} emptied {}", authorText(sim, change.stamp), called(sim, change.subject)));
    return causeAt(sim, change.stamp, kind, change.subject, deedText(sim, change, tiles) + effect);
}

} // namespace reeve::explain
