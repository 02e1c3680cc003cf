#include "core/planning/building_agent.h"

#include "core/base/progress.h"
#include "core/planning/site_yield.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace reeve {
namespace {

/// A summed-area table, which tells in constant time whether any tile of a rectangle lacks some flags.
class FlagCounts {
public:
    FlagCounts(const SiteGrid& grid, Rect area, SiteGrid::Flags flags)
        : area_(area), sums_(static_cast<std::size_t>(area.width() + 1) * (area.height() + 1)) {
        area.forEach([&](Pos at) {
            sums_[indexOf(at.x + 1, at.y + 1)] =
                static_cast<int>(!grid.is(at, flags)) + sum(at.x, at.y + 1) + sum(at.x + 1, at.y) - sum(at.x, at.y);
        });
    }

    /// A tile outside the area lacks everything.
    bool anyLacksIn(Rect part) const {
        return part.clipped(area_) != part || sum(part.max.x + 1, part.max.y + 1) + sum(part.min.x, part.min.y) !=
                                                  sum(part.min.x, part.max.y + 1) + sum(part.max.x + 1, part.min.y);
    }

private:
    std::size_t indexOf(int x, int y) const {
        return static_cast<std::size_t>(y - area_.min.y) * (area_.width() + 1) + (x - area_.min.x);
    }
    int sum(int x, int y) const { return sums_[indexOf(x, y)]; }

    Rect area_;
    std::vector<int> sums_;
};

/// One pass over the map for each requirement, among the spots that met those before it.
class SiteScorer {
public:
    SiteScorer(const SimView& sim, const SiteQuery& query, SiteMap& map)
        : sim_(sim), query_(query), type_(sim.rules.types[query.type]), colony_(sim, query.worker),
          rules_(colony_.plans()[query.type].site), grid_(colony_, query.moving), map_(map) {}

    void score(Progress& progress) {
        checkRoom();
        checkReach();
        for (const SiteRules::Neighbour& neighbour : rules_.nearTo)
            weighNear(neighbour);
        for (const SiteRules::Neighbour& neighbour : rules_.farFrom)
            weighFar(neighbour);
        const auto beforeYield = std::ssize(map_.terms);
        if (!colony_.plans()[query_.type].sources.empty())
            weighYield(progress);
        if (rules_.keepsRoutes && type_.blocks && !progress.cancelled())
            checkRoutes();
        if (map_.unmet() == Requirement::AllMet && !progress.cancelled())
            measureWalks();
        std::rotate(map_.terms.begin(), map_.terms.begin() + beforeYield, map_.terms.end());
    }

    /// Takes the best spots in turn, and holds each to the requirements that those before it may have changed.
    std::vector<Site> choose(int count) {
        std::vector<std::pair<Score, Pos>> ranked;
        forEachLeft([&](Pos at, std::size_t /*index*/) { ranked.emplace_back(-map_.scoreAt(at), at); });
        std::ranges::make_heap(ranked, std::greater());
        const int apart = spacing();
        std::vector<bool> crowded(map_.verdicts.size());
        std::vector<Site> sites;
        for (; !ranked.empty() && std::ssize(sites) < count; ranked.pop_back()) {
            std::ranges::pop_heap(ranked, std::greater());
            const Pos at = ranked.back().second;
            const Rect area = footprint(at);
            if (crowded[map_.indexOf(at)])
                continue;
            const bool harmless = grid_.anyBeside(area, SiteGrid::reached) && !cutsRoute(area) && !shutsIn(area);
            if (harmless || sites.empty())
                sites.push_back(map_.siteAt(at));
            // If the rules let the best spot cut a route, what that leaves in reach takes a new search to tell.
            if (!harmless && sites.back().at == at)
                break;
            if (!harmless)
                continue;
            grid_.close(area);
            area.forEach([&](Pos tile) { chosen_.emplace(tile, area); });
            const Rect corners = cornersTouching(area);
            corners.grown(std::max(apart, rules_.margin)).clipped(map_.area).forEach([&](Pos other) {
                if (corners.grown(rules_.margin).contains(other) ||
                    distanceSquared(corners, Rect::at(other)) < apart * apart)
                    crowded[map_.indexOf(other)] = true;
            });
        }
        return sites;
    }

private:
    struct WalkToWeigh {
        std::size_t term = 0;
        std::vector<Pos> starts;
        SiteGrid::Flags over = 0;
    };

    /// How far two of the type must be apart for neither to lower the other's score.
    int spacing() const {
        int apart = 0;
        if (!colony_.plans()[query_.type].sources.empty())
            apart = 2 * lookOf(type_.radius) + 1;
        for (const SiteRules::Neighbour& neighbour : rules_.farFrom)
            if (std::ranges::count(neighbour.types, query_.type) > 0)
                apart = std::max({apart, neighbour.limit + 1, neighbour.weight > 0 ? neighbour.upTo : 0});
        return apart;
    }

    Rect cornersTouching(Rect area) const { return {area.min + Pos(1 - type_.size.x, 1 - type_.size.y), area.max}; }
    Rect footprint(Pos at) const { return Rect::sized(at, type_.size.x, type_.size.y); }
    Rect surroundings(int margin) const {
        return Rect{map_.area.min, footprint(map_.area.max).max}.grown(margin).clipped(sim_.world().bounds());
    }

    template <class Visit>
    void forEachLeft(const Visit& visit) const {
        std::size_t index = 0;
        map_.area.forEach([&](Pos at) {
            if (map_.verdicts[index] == Requirement::AllMet)
                visit(at, index);
            ++index;
        });
    }

    template <class Fails>
    void refuse(Requirement requirement, const std::string& lack, const Fails& fails) {
        bool refused = false;
        forEachLeft([&](Pos at, std::size_t index) {
            if (fails(at)) {
                map_.verdicts[index] = requirement;
                refused = true;
            }
        });
        std::string& lacks = map_.lacks[static_cast<std::size_t>(requirement)];
        if (refused)
            lacks += (lacks.empty() ? "" : " or ") + lack;
    }

    template <class Measure>
    void weigh(SiteMap::Term term, const Measure& measure) {
        if (term.weight == 0)
            return;
        term.values.resize(map_.verdicts.size());
        forEachLeft([&](Pos at, std::size_t index) { term.values[index] = measure(at); });
        map_.terms.push_back(std::move(term));
    }

    /// A walk covers the whole map, so it is put off until it is known that some spot meets every requirement.
    void weighWalk(SiteMap::Term term, std::vector<Pos> starts, SiteGrid::Flags over) {
        if (term.weight == 0)
            return;
        walks_.push_back({map_.terms.size(), std::move(starts), over});
        term.values.resize(map_.verdicts.size());
        map_.terms.push_back(std::move(term));
    }

    void measureWalks() {
        for (const WalkToWeigh& walk : walks_) {
            grid_.walkFrom(walk.starts, walk.over);
            forEachLeft([&](Pos at, std::size_t index) { map_.terms[walk.term].values[index] = tilesWalked(at); });
        }
    }

    /// A spot that cannot be walked to counts as a whole map away.
    int tilesWalked(Pos at) const {
        const std::int32_t walk = grid_.walkBeside(footprint(at));
        return walk == SiteGrid::unreached ? sim_.world().width + sim_.world().height : SiteGrid::tilesOf(walk);
    }

    std::vector<ObjectId> othersOf(const SiteRules::Neighbour& neighbour) const {
        std::vector<TypeId> types = neighbour.types;
        for (const TypeId type : neighbour.types)
            if (const TypeId site = colony_.plans()[type].builtFrom)
                types.push_back(site);
        std::vector<ObjectId> others = colony_.objectsOf(types);
        std::erase(others, query_.moving);
        return others;
    }

    std::vector<Rect> areasOf(const SiteRules::Neighbour& neighbour) const {
        std::vector<Rect> areas;
        for (const ObjectId id : othersOf(neighbour))
            if (sim_.typeOf(id).whenEmpty != TypeDef::WhenEmpty::Stump || !sim_.object(id).stock.empty())
                areas.push_back(sim_.object(id).area);
        for (const TypeId type : neighbour.types)
            for (const AgentId agent : sim_.index().agents(type))
                if (sim_.body(agent).alive())
                    areas.push_back(Rect::at(sim_.body(agent).at));
        return areas;
    }

    void checkRoom() {
        const FlagCounts ground(grid_, surroundings(0), SiteGrid::buildable);
        const bool isOneTile = type_.size == Pos(1, 1);
        refuse(Requirement::Room,
               isOneTile ? "is not free ground"
                         : fmt::format("has no room for {} × {} tiles", type_.size.x, type_.size.y),
               [&](Pos at) { return ground.anyLacksIn(footprint(at)); });
        if (rules_.margin == 0)
            return;
        const FlagCounts open(grid_, surroundings(rules_.margin), SiteGrid::open);
        refuse(Requirement::Room, fmt::format("lacks {} free all round", counted(rules_.margin, "tile")),
               [&](Pos at) { return open.anyLacksIn(footprint(at).grown(rules_.margin)); });
    }

    /// Where the agents of a map that has none yet are likely to stand.
    Pos tileOfLargestRegion() const {
        std::unordered_map<std::uint32_t, int> sizes;
        std::pair<int, Pos> largest;
        sim_.world().bounds().forEach([&](Pos at) {
            if (grid_.is(at, SiteGrid::open | SiteGrid::safe))
                if (const int size = ++sizes[sim_.navigator().region(at, Passage::Safe)]; size > largest.first)
                    largest = {size, at};
        });
        return largest.second;
    }

    void checkReach() {
        std::vector<Pos> starts;
        for (const AgentId agent : colony_.workers().empty() ? colony_.agents() : colony_.workers())
            starts.push_back(sim_.body(agent).at);
        const bool hasAgents = !starts.empty();
        if (!hasAgents)
            starts.push_back(tileOfLargestRegion());
        const auto cutOff = [&](Pos at) {
            return rules_.reachable && !grid_.anyBeside(footprint(at), SiteGrid::reached);
        };
        SiteGrid::Flags over = SiteGrid::open;
        grid_.spreadFrom(starts, over);
        refuse(Requirement::Reach, "cannot be reached", cutOff);
        if (rules_.safe && grid_.hasDanger()) {
            const FlagCounts safety(grid_, surroundings(0), SiteGrid::safe);
            refuse(Requirement::Safety, "is dangerous", [&](Pos at) { return safety.anyLacksIn(footprint(at)); });
            over |= SiteGrid::safe;
            grid_.spreadFrom(starts, over);
            refuse(Requirement::Safety, "can only be reached through danger", cutOff);
        }
        if (hasAgents)
            weighWalk({"travel", -rules_.travelWeight, "a walk of ", " from the nearest worker"}, starts, over);
    }

    void weighNear(const SiteRules::Neighbour& neighbour) {
        std::vector<Pos> starts;
        for (const Rect area : areasOf(neighbour))
            SiteGrid::forEachBeside(area, [&](Pos at) { starts.push_back(at); });
        if (neighbour.limit >= 0) {
            grid_.walkFrom(starts, SiteGrid::open,
                           (std::min(neighbour.limit, limits::mapSide * limits::mapSide) + 1) * SiteGrid::perTile);
            refuse(
                Requirement::Near,
                fmt::format("has no {} within a walk of {}", spoken(neighbour.name), counted(neighbour.limit, "tile")),
                [&](Pos at) {
                    return grid_.walkBeside(footprint(at)) == SiteGrid::unreached || tilesWalked(at) > neighbour.limit;
                });
        }
        if (!starts.empty())
            weighWalk({"near " + neighbour.name, -neighbour.weight, "a walk of ", " from " + oneOf(neighbour.name)},
                      starts, SiteGrid::open);
    }

    void weighFar(const SiteRules::Neighbour& neighbour) {
        const std::vector<Rect> areas = areasOf(neighbour);
        if (areas.empty())
            return;
        const int look = std::max(neighbour.upTo, neighbour.limit + 1);
        std::vector<int> squares(map_.verdicts.size(), look * look);
        for (const Rect area : areas) {
            const Rect corners = cornersTouching(area);
            corners.grown(look).clipped(map_.area).forEach([&](Pos at) {
                int& least = squares[map_.indexOf(at)];
                least = std::min(least, distanceSquared(corners, Rect::at(at)));
            });
        }
        if (neighbour.limit >= 0)
            refuse(Requirement::Far,
                   fmt::format("is within {} of {}", counted(neighbour.limit, "tile"), oneOf(neighbour.name)),
                   [&](Pos at) { return squares[map_.indexOf(at)] <= neighbour.limit * neighbour.limit; });
        weigh({"far " + neighbour.name, neighbour.weight, "at least ", " from any " + spoken(neighbour.name)},
              [&](Pos at) { return std::min(neighbour.upTo, static_cast<int>(std::sqrt(squares[map_.indexOf(at)]))); });
    }

    void weighYield(Progress& progress) {
        const TypePlan& plan = colony_.plans()[query_.type];
        const std::vector<Yield> yields = yieldsOf(colony_, grid_, query_, map_, progress);
        const std::string goods = namesOf(plan.gathers, sim_.rules);
        refuse(Requirement::Yield,
               fmt::format("has {} {} in reach that is not served already",
                           rules_.leastYield == 1 ? "no" : fmt::format("less than {}", rules_.leastYield), goods),
               [&](Pos at) { return yields[map_.indexOf(at)].units < rules_.leastYield; });
        weigh({"yield", rules_.yieldWeight, "about ",
               fmt::format(" {} in {} of work", goods, counted(rules_.labour / sim_.clock.hour(), "hour")), false},
              [&](Pos at) { return yields[map_.indexOf(at)].units; });
        weigh({"haul", -rules_.haulWeight, "a load is carried ", " on average"},
              [&](Pos at) { return yields[map_.indexOf(at)].haul; });
    }

    bool shutsIn(Rect area) const {
        bool shut = false;
        SiteGrid::forEachBeside(area, [&](Pos at) {
            if (grid_.is(at, SiteGrid::open) || !sim_.world().bounds().contains(at))
                return;
            std::optional<Rect> other;
            if (const auto chosen = chosen_.find(at); chosen != chosen_.end())
                other = chosen->second;
            else if (const ObjectId id = sim_.world()[at].object; id && !colony_.plans()[sim_.object(id).type].isSource)
                other = sim_.object(id).area;
            if (!other)
                return;
            bool usable = false;
            SiteGrid::forEachBeside(
                *other, [&](Pos side) { usable = usable || (grid_.is(side, SiteGrid::open) && !area.contains(side)); });
            shut = shut || !usable;
        });
        return shut;
    }

    bool cutsRoute(Rect area) {
        return !grid_.staysJoined(area, SiteGrid::open, rules_.detour) ||
               (grid_.hasDanger() && !grid_.staysJoined(area, SiteGrid::open | SiteGrid::safe, rules_.detour));
    }

    void checkRoutes() {
        refuse(Requirement::Routes, "would cut a route", [&](Pos at) { return cutsRoute(footprint(at)); });
        refuse(Requirement::Routes, "would shut in another object", [&](Pos at) { return shutsIn(footprint(at)); });
    }

    const SimView& sim_;
    const SiteQuery& query_;
    const TypeDef& type_;
    ColonyView colony_;
    const SiteRules& rules_;
    SiteGrid grid_;
    SiteMap& map_;
    std::vector<WalkToWeigh> walks_;
    /// The tiles of the sites chosen so far, each with its site's whole area.
    std::map<Pos, Rect> chosen_;
};

SiteMap unscored(const SimView& sim, const SiteQuery& query) {
    const Rect area = query.area.value_or(sim.world().bounds()).clipped(sim.world().bounds());
    if (area.width() <= 0 || area.height() <= 0)
        return {};
    SiteMap map{.area = area, .size = sim.rules.types[query.type].size};
    map.verdicts.assign(static_cast<std::size_t>(area.width()) * area.height(), Requirement::AllMet);
    return map;
}

} // namespace

std::string_view nameOf(Requirement requirement) {
    constexpr std::array<std::string_view, 8> names = {"room", "reachable", "safe",        "near",
                                                       "far",  "yield",     "keep_routes", "met"};
    return names[static_cast<std::size_t>(requirement)];
}

Score SiteMap::scoreAt(Pos at) const {
    Score score = 0;
    for (const Term& term : terms)
        score += term.weight * term.values[indexOf(at)];
    return score;
}

Site SiteMap::siteAt(Pos at) const {
    Site site{at, scoreAt(at), {}};
    for (const Term& term : terms) {
        const int value = term.values[indexOf(at)];
        site.terms.push_back(
            {term.name, value, term.weight * value,
             term.before + (term.inTiles ? counted(value, "tile") : std::to_string(value)) + term.after});
    }
    return site;
}

std::vector<Site> SiteMap::best(int count, int apart) const {
    // Each site that is taken rules out at most a square of others, so only so many of the best can be needed.
    const auto side = static_cast<std::size_t>(2 * std::clamp(apart, 0, limits::mapSide) + 1);
    const std::size_t needed = static_cast<std::size_t>(std::max(count, 1)) * side * side;
    std::vector<std::pair<Score, Pos>> ranked;
    area.forEach([&](Pos at) {
        if (verdicts[indexOf(at)] != Requirement::AllMet)
            return;
        ranked.emplace_back(-scoreAt(at), at);
        if (ranked.size() == 2 * needed) {
            std::nth_element(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(needed), ranked.end());
            ranked.resize(needed);
        }
    });
    std::sort(ranked.begin(), ranked.end());
    std::vector<Site> sites;
    for (std::size_t next = 0; next < ranked.size() && std::ssize(sites) < count; ++next) {
        const Pos at = ranked[next].second;
        const auto crowds = [&](const Site& site) {
            return distanceSquared(Rect::at(site.at), Rect::at(at)) < apart * apart;
        };
        if (apart <= 1 || std::ranges::none_of(sites, crowds))
            sites.push_back(siteAt(at));
    }
    return sites;
}

std::array<int, static_cast<std::size_t>(Requirement::AllMet) + 1> SiteMap::tally() const {
    std::array<int, static_cast<std::size_t>(Requirement::AllMet) + 1> counts{};
    for (const Requirement verdict : verdicts)
        ++counts[static_cast<std::size_t>(verdict)];
    return counts;
}

Requirement SiteMap::unmet() const {
    return verdicts.empty() ? Requirement::Room : std::ranges::max(verdicts);
}

std::string SiteMap::whyNone() const {
    const auto last = static_cast<std::size_t>(unmet());
    if (last == lacks.size() || verdicts.empty())
        return {};
    const int count = tally()[last];
    if (count == std::ssize(verdicts))
        return "every spot " + lacks[last];
    return count == 1 ? "the one spot left " + lacks[last]
                      : fmt::format("each of the {} spots left {}", count, lacks[last]);
}

SiteMap scoreSites(const SimView& sim, const SiteQuery& query, Progress* progress) {
    SiteMap map = unscored(sim, query);
    Progress unwatched;
    if (!map.verdicts.empty())
        SiteScorer(sim, query, map).score(progress ? *progress : unwatched);
    return progress && progress->cancelled() ? SiteMap() : std::move(map);
}

std::vector<Site> chooseSites(const SimView& sim, const SiteQuery& query, int count, SiteMap& map) {
    map = unscored(sim, query);
    if (map.verdicts.empty())
        return {};
    SiteScorer scorer(sim, query, map);
    Progress unwatched;
    scorer.score(unwatched);
    return scorer.choose(count);
}

} // namespace reeve
