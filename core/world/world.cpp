#include "core/world/world.h"

#include "core/base/hash.h"
#include "core/scenario/scenario.h"
#include "core/world/news.h"

#include <fmt/format.h>

#include <array>

namespace reeve {

Tick Gauge::reaches(std::int64_t goal) const {
    const std::int64_t way = (goal - level) * (rate < 0 ? -1 : 1);
    const std::int64_t pace = std::abs(std::int64_t{rate});
    if (rate == 0)
        return never;
    return static_cast<Tick>(std::min<std::int64_t>(never, since + (std::max<std::int64_t>(way, 0) + pace - 1) / pace));
}

void World::noteOpening(Pos at) {
    news |= news::opened;
    if (openings.size() < news::mostOpenings)
        openings.push_back(at);
}

TypeId World::typeOf(Ref ref) const {
    if (const ObjectId object = ref.object())
        return (*this)[object].type;
    return ref.agent() ? (*this)[ref.agent()].type : TypeId();
}

std::string World::nameOf(Ref ref, const Rules& rules) const {
    if (ref.object()) {
        const Object& object = (*this)[ref.object()];
        return object.name == noIndex ? glyphObjectName(rules.types[object.type], object.area.min) : names[object.name];
    }
    if (ref.agent())
        return names[(*this)[ref.agent()].name];
    return ref ? fmt::format("({}, {})", ref.tile().x, ref.tile().y) : "";
}

const Gauge* World::gaugeOf(AgentId agent, NeedId need, const Rules& rules) const {
    const Body& body = (*this)[agent];
    if (need == healthGauge)
        return &body.health;
    const std::vector<NeedId>& needs = rules.types[body.type].needs;
    const auto found = std::ranges::find(needs, need);
    return found == needs.end() ? nullptr : &body.needs[found - needs.begin()];
}

std::optional<Level> World::levelOf(AgentId agent, NeedId need, const Rules& rules) const {
    const Gauge* gauge = gaugeOf(agent, need, rules);
    if (!gauge)
        return std::nullopt;
    return gauge->at(now, need == healthGauge ? rules.types[(*this)[agent].type].health : fullNeed);
}

bool World::inSight(Pos from, Pos to) const {
    // Visits every tile that the line between the centres passes through, so no direction is favoured.
    const int across = std::abs(to.x - from.x);
    const int down = std::abs(to.y - from.y);
    const Pos stepX(to.x > from.x ? 1 : -1, 0);
    const Pos stepY(0, to.y > from.y ? 1 : -1);
    const auto opaque = [&](Pos tile) { return boundsRoom((*this)[tile].terrain); };
    int x = 0;
    int y = 0;
    for (Pos at = from; at != to;) {
        const int lean = (1 + 2 * x) * down - (1 + 2 * y) * across;
        if (lean == 0 && opaque(at + stepX) && opaque(at + stepY))
            return false;
        if (lean <= 0) {
            at = at + stepX;
            ++x;
        }
        if (lean >= 0) {
            at = at + stepY;
            ++y;
        }
        if (at != to && opaque(at))
            return false;
    }
    return true;
}

std::vector<Pos> World::roomAround(Pos at) const {
    std::vector<Pos> room;
    std::vector<bool> seen(tiles.size());
    const auto reach = [&](Pos tile) {
        if (bounds().contains(tile) && !seen[indexOf(tile)] && !boundsRoom((*this)[tile].terrain)) {
            seen[indexOf(tile)] = true;
            room.push_back(tile);
        }
    };
    reach(at);
    for (std::size_t next = 0; next < room.size();) {
        const Pos tile = room[next++];
        for (const Pos side : {Pos(0, -1), Pos(-1, 0), Pos(1, 0), Pos(0, 1)})
            reach(tile + side);
    }
    return room;
}

bool World::isNarrow(Pos at) const {
    const auto isOpen = [&](Pos tile) { return bounds().contains(tile) && !(*this)[tile].blocked; };
    return std::ranges::none_of(std::array{Pos(-1, -1), Pos(1, -1), Pos(-1, 1), Pos(1, 1)}, [&](Pos corner) {
        return isOpen(at + corner) && isOpen(at + Pos(corner.x, 0)) && isOpen(at + Pos(0, corner.y));
    });
}

void World::hash(Hasher& hasher) const {
    const auto addGoods = [&](const auto& goods) {
        hasher.add(goods.end() - goods.begin());
        for (const GoodCount& each : goods)
            hasher.add(each.good, each.count);
    };
    const auto addGauge = [&](const Gauge& gauge) { hasher.add(gauge.level, gauge.rate, gauge.since); };

    hasher.add(now, width, height, news, newsHeardAt, objects.size(), bodies.size(), openings.size());
    for (const Pos at : openings)
        hasher.add(at);
    for (std::size_t i = 0; i < tiles.size(); ++i)
        hasher.add(tiles[i].threat << 4 | static_cast<int>(tiles[i].terrain) << 1 | (tiles[i].airless ? 1 : 0));
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const Object& object = objects[i];
        hasher.add(object.type, object.removed, object.fromGlyph, object.area.min, object.radius, object.capacity,
                   object.readyAt, object.claims.size(), object.route != noIndex);
        addGoods(object.stock);
        for (const Claim& claim : object.claims)
            hasher.add(claim.agent, claim.variable, claim.seat, claim.reserved.good, claim.reserved.count);
        if (object.route != noIndex)
            for (const Pos waypoint : routes[object.route])
                hasher.add(waypoint);
        // What a scenario does not use leaves its hash alone.
        if (object.store != noIndex || object.owner || object.workedAt != 0 || object.making != 0 || object.locked)
            hasher.add(object.store, object.owner, object.workedAt, object.making, object.locked);
        for (const AgentId worker : object.crew)
            hasher.add(worker);
        for (const Object::Age& each : object.ages)
            hasher.add(each.good, each.at(now));
    }
    for (const Body& body : bodies) {
        hasher.add(body.type, body.removed, body.dead, body.at, body.next, body.stepEnds, body.load.good,
                   body.load.count);
        addGauge(body.health);
        std::ranges::for_each(body.needs, addGauge);
        addGoods(body.retained);
        if (body.tool || body.loadMadeAt != 0)
            hasher.add(body.tool, body.loadMadeAt, body.toolMadeAt);
        for (const std::int32_t level : body.skills)
            hasher.add(level);
    }
    for (const Account& account : ledger)
        hasher.add(account.made, account.used);
}

const Change* lastChange(const World& world, Change::What what, Ref subject, FunctionRef<bool(const Change&)> accept) {
    for (std::size_t index = world.journal.size(); index-- > 0;)
        if (const Change& change = world.journal[index];
            change.what == what && change.subject == subject && accept(change))
            return &change;
    return nullptr;
}

const Change* lastChange(const World& world, Change::What what, Ref subject) {
    return lastChange(world, what, subject, [](const Change&) { return true; });
}

} // namespace reeve
