#include "bench/bench.h"
#include "bench/route_peers.h"
#include "core/import/moving_ai_routes.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace reeve::bench {
namespace {

constexpr std::size_t queriesPerMap = 25;

class GeometricMean {
public:
    void add(double ratio) {
        logs_ += std::log(ratio);
        ++count_;
    }
    double value() const { return std::exp(logs_ / count_); }

private:
    double logs_ = 0;
    int count_ = 0;
};

struct Case {
    std::string name;
    GroundMap ground;
    std::vector<MovingAiQuery> queries;
};

std::vector<Case> readCases(Table& table) {
    std::vector<std::filesystem::path> paths;
    std::error_code absent;
    for (const auto& file : std::filesystem::directory_iterator(sharedPath("data/movingai"), absent))
        if (file.path().extension() == ".map")
            paths.push_back(file.path());
    std::sort(paths.begin(), paths.end());
    std::vector<Case> cases;
    for (const std::filesystem::path& path : paths) {
        const MovingAiMap map = readMovingAiMap(path).value();
        const std::vector<MovingAiQuery> all = readMovingAiQueries(path.string() + ".scen", map).value();
        Case& next = cases.emplace_back(Case{path.stem().string(), {map.width, map.height, {}}, {}});
        next.ground.bounds().forEach(
            [&](Pos at) { next.ground.tiles.push_back(map.passable(at) ? Ground::Floor : Ground::Blocked); });
        // A file is sorted by length, so an even sample has short and long routes in the same proportion.
        const std::size_t count = std::min(queriesPerMap, all.size());
        for (std::size_t i = 0; i < count; ++i)
            next.queries.push_back(all[(2 * i + 1) * all.size() / (2 * count)]);
    }
    if (cases.empty())
        table.note("skipped: there are no Moving AI maps in ../shared/data/movingai");
    return cases;
}

Navigator navigatorOn(const GroundMap& map, Pos anyOpenTile) {
    Navigator navigator(map.width, map.height);
    map.bounds().forEach([&](Pos at) {
        if (map.at(at) != Ground::Floor)
            navigator.setTile(at, map.at(at), false);
    });
    navigator.connected(anyOpenTile, Place::tile(anyOpenTile), Passage::Any);
    if (std::ranges::count(map.tiles, Ground::Rough) > 0)
        navigator.prepareLongRoutes();
    return navigator;
}

struct Measured {
    double setUp = 0;
    double query = 0;
    std::size_t bytes = 0;

    std::string text() const {
        return fmt::format("{:>9.1f} {:>6.1f} {:>6}", query * 1e6, setUp * 1e3, (bytes + 1023) / 1024);
    }
};

/// `make` returns a function that builds one route. Memory is taken after the queries, with their scratch space.
template <class Make>
Measured measure(const Case& map, int repeats, const Make& make) {
    Measured measured;
    const std::size_t before = heapBytes();
    std::optional<decltype(make())> solve;
    measured.setUp = cpuSeconds([&] { solve.emplace(make()); });
    const auto solveAll = [&] {
        for (const MovingAiQuery& query : map.queries)
            if (!(*solve)(query.start, query.goal))
                throw std::logic_error("no route on " + map.name);
    };
    measured.query = cpuSeconds(solveAll, repeats) / static_cast<double>(map.queries.size());
    measured.bytes = heapBytes() - before;
    return measured;
}

void compareRoutes(Table& table, const std::vector<Case>& cases, const std::string& what, double goal, bool withTcod) {
    table.note(fmt::format("{:<15} {:>23} | {:>23} | {:>7}{}", "", "Reeve", "Boost.Graph", "Boost /",
                           withTcod ? fmt::format(" | {:>23}", "libtcod") : ""));
    const std::string units = fmt::format("{:>9} {:>6} {:>6}", "us/route", "set-up", "KB");
    table.note(fmt::format("{:<15} {} | {} | {:>7}{}", "(set-up in ms)", units, units, "Reeve",
                           withTcod ? " | " + units : ""));
    GeometricMean boostRatio;
    GeometricMean tcodRatio;
    for (const Case& map : cases) {
        std::vector<Cost> costs;
        const Measured boost = measure(map, 3, [&] {
            return [&, peer = std::make_shared<BoostRoutes>(map.ground)](Pos from, Pos to) {
                costs.push_back(peer->route(from, to).value_or(-1));
                return costs.back() >= 0;
            };
        });
        const Measured ours = measure(map, 3, [&] {
            return [navigator = navigatorOn(map.ground, map.queries[0].start)](Pos from, Pos to) mutable {
                navigator.forgetRoutes();
                return navigator.route(from, Place::tile(to), Passage::Any).has_value();
            };
        });
        Navigator navigator = navigatorOn(map.ground, map.queries[0].start);
        for (std::size_t i = 0; i < map.queries.size(); ++i)
            if (navigator.distance(Place::tile(map.queries[i].start), Place::tile(map.queries[i].goal), Passage::Any) !=
                costs[i])
                throw std::logic_error("Boost.Graph and Reeve disagree on " + map.name);
        boostRatio.add(boost.query / ours.query);
        std::string line =
            fmt::format("{:<15} {} | {} | {:>7.1f}", map.name, ours.text(), boost.text(), boost.query / ours.query);
        if (withTcod) {
            const Measured tcod = measure(map, 1, [&] {
                return [peer = std::make_shared<TcodRoutes>(map.ground)](Pos from, Pos to) {
                    return peer->route(from, to);
                };
            });
            tcodRatio.add(tcod.query / ours.query);
            line += " | " + tcod.text();
        }
        table.note(line);
    }
    table.atLeast(what + ": times faster than Boost.Graph", boostRatio.value(), goal);
    if (withTcod)
        table.note(fmt::format("{}: {:.0f} times faster than libtcod", what, tcodRatio.value()));
}

/// Times building the wall and then asking for a route. Boost.Graph's own update is not counted.
std::optional<double> wallRatio(const Case& map, Navigator& navigator, const MovingAiQuery& query,
                                const std::vector<Pos>& line) {
    GroundMap walled = map.ground;
    std::vector<Pos> wall;
    for (const Pos at : line) {
        if (walled.at(at) == Ground::Blocked)
            continue;
        walled.tiles[walled.index(at)] = Ground::Blocked;
        wall.push_back(at);
    }
    if (walled.at(query.start) == Ground::Blocked || walled.at(query.goal) == Ground::Blocked)
        return std::nullopt;
    BoostRoutes peer(walled);
    bool found = false;
    const double boost = cpuSeconds([&] { found = peer.route(query.start, query.goal).has_value(); }, 2);
    if (found)
        return std::nullopt;
    double ours = std::numeric_limits<double>::max();
    for (int repeat = 0; repeat < 2; ++repeat) {
        ours = std::min(ours, wallSeconds([&] {
                            for (const Pos at : wall)
                                navigator.setTile(at, Ground::Blocked, false);
                            found = navigator.route(query.start, Place::tile(query.goal), Passage::Any).has_value();
                        }));
        for (const Pos at : wall)
            navigator.setTile(at, Ground::Floor, false);
        if (found || !navigator.connected(query.start, Place::tile(query.goal), Passage::Any))
            throw std::logic_error("a wall was missed on " + map.name);
    }
    return boost / ours;
}

void compareWalls(Table& table, const std::vector<Case>& cases) {
    GeometricMean around;
    GeometricMean across;
    for (const Case& map : cases) {
        Navigator navigator = navigatorOn(map.ground, map.queries[0].start);
        for (std::size_t i = 2; i < map.queries.size(); i += 5) {
            const MovingAiQuery& query = map.queries[i];
            std::vector<Pos> ring;
            Rect::at(query.goal).grown(3).forEach([&](Pos at) {
                if (!Rect::at(query.goal).grown(2).contains(at))
                    ring.push_back(at);
            });
            if (const std::optional<double> ratio = wallRatio(map, navigator, query, ring))
                around.add(*ratio);

            const Rect between = Rect::spanning(query.start, query.goal);
            const Pos middle((between.min.x + between.max.x) / 2, (between.min.y + between.max.y) / 2);
            std::vector<Pos> line;
            (between.width() > between.height() ? Rect::sized({middle.x, 0}, 1, map.ground.height)
                                                : Rect::sized({0, middle.y}, map.ground.width, 1))
                .forEach([&](Pos at) { line.push_back(at); });
            if (const std::optional<double> ratio = wallRatio(map, navigator, query, line))
                across.add(*ratio);
        }
    }
    table.atLeast("No route, after a wall round the goal: times faster than Boost.Graph", around.value(), 100);
    table.note(fmt::format("No route, after a wall across the whole map: {:.0f} times faster than Boost.Graph",
                           across.value()));
}

/// The walks that agents mostly make.
void compareShortRoutes(Table& table, std::vector<Case> cases) {
    GeometricMean nanoseconds;
    GeometricMean ratio;
    std::mt19937 random(1);
    const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
    for (Case& map : cases) {
        Navigator navigator = navigatorOn(map.ground, map.queries[0].start);
        for (map.queries.clear(); map.queries.size() < 2000;) {
            const Pos from{below(map.ground.width), below(map.ground.height)};
            const Pos to = from + Pos{below(41) - 20, below(41) - 20};
            const Cost cost = navigator.distance(Place::tile(from), Place::tile(to), Passage::Any).value_or(0);
            if (cost >= 5 * straightCost && cost <= 20 * straightCost)
                map.queries.push_back({from, to});
        }
        const Measured boost = measure(map, 3, [&] {
            return
                [peer = std::make_shared<BoostRoutes>(map.ground)](Pos from, Pos to) { return peer->route(from, to); };
        });
        const Measured ours = measure(map, 3, [&] {
            return [&](Pos from, Pos to) {
                navigator.forgetRoutes();
                return navigator.route(from, Place::tile(to), Passage::Any);
            };
        });
        nanoseconds.add(ours.query * 1e9);
        ratio.add(boost.query / ours.query);
    }
    table.note(fmt::format("Routes of 5 to 20 tiles: {:.0f} ns, {:.0f} times faster than Boost.Graph",
                           nanoseconds.value(), ratio.value()));
}

/// Between two routes a wall is built on a tile and another is pulled down. The time includes catching up with that.
void compareWithEdits(Table& table, const std::vector<Case>& cases) {
    GeometricMean slowdown;
    for (const Case& map : cases) {
        const auto secondsARoute = [&](bool edits) {
            const auto make = [&] {
                return [&, navigator = navigatorOn(map.ground, map.queries[0].start), random = std::mt19937(1),
                        wall = Pos()](Pos from, Pos to) mutable {
                    if (edits) {
                        navigator.setTile(wall, map.ground.at(wall), false);
                        // Where the route is likely to pass.
                        const Rect between = Rect::spanning(from, to);
                        const auto across = static_cast<int>(random() % static_cast<unsigned>(between.width()));
                        wall = between.min +
                               Pos(across, static_cast<int>(random() % static_cast<unsigned>(between.height())));
                        navigator.setTile(wall, wall == from || wall == to ? Ground::Floor : Ground::Blocked, false);
                    }
                    navigator.forgetRoutes();
                    static_cast<void>(navigator.route(from, Place::tile(to), Passage::Any));
                    return true;
                };
            };
            return measure(map, 8, make).query;
        };
        slowdown.add(secondsARoute(true) / secondsARoute(false));
    }
    table.note(
        fmt::format("The same with two tiles edited before each route: {:.2f} times the time", slowdown.value()));
}

void routes(Table& table) {
    std::vector<Case> cases = readCases(table);
    if (cases.empty())
        return;
    compareRoutes(table, cases, "Routes on the Moving AI maps", 50, true);
    compareShortRoutes(table, cases);
    compareWalls(table, cases);
    std::mt19937 random(1);
    for (Case& map : cases)
        for (Ground& tile : map.ground.tiles)
            if (tile == Ground::Floor && random() % 5 == 0)
                tile = Ground::Rough;
    compareRoutes(table, cases, "Routes with a fifth of the floor rough", 25, false);
    compareWithEdits(table, cases);
}

} // namespace

REEVE_BENCH("routes", routes)

} // namespace reeve::bench
