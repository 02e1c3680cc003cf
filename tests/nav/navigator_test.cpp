#include "core/nav/navigator.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>
#include <set>

using namespace reeve;

namespace {

/// A random map with the plainest possible answers.
class Model {
public:
    Model(unsigned seed, int width, int height)
        : random_(seed), bounds_(Rect::sized({0, 0}, width, height)), tiles_(static_cast<std::size_t>(width * height)),
          walls_(below(5) * 10), rough_(std::max(0, below(5) - 2) * below(25)), danger_(below(2) * 4) {
        const bool plain = below(3) == 0;
        bounds_.forEach([&](Pos at) { tiles_[index(at)] = plain && below(50) > 0 ? Tile{} : anyTile(); });
    }

    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
    Pos anyPos() {
        const int x = below(bounds_.width());
        return {x, below(bounds_.height())};
    }
    Place anyPlace() {
        const int width = 1 + below(2) * below(9);
        const int height = 1 + below(2) * below(4);
        return {Rect::sized(anyPos(), width, height).clipped(bounds_), static_cast<Place::Reach>(below(3))};
    }

    Navigator fresh() const {
        Navigator navigator(bounds_.width(), bounds_.height());
        bounds_.forEach([&](Pos at) { navigator.setTile(at, tiles_[index(at)].ground, tiles_[index(at)].dangerous); });
        return navigator;
    }

    /// Paints a tile, a line or a patch.
    void edit(Navigator& navigator) {
        const Tile tile = below(3) == 0 ? Tile{Ground::Blocked} : anyTile();
        const int width = below(4) == 0 ? 1 + below(40) : 1;
        const int height = below(4) == 0 ? 1 + below(40) : 1;
        Rect::sized(anyPos(), width, height).clipped(bounds_).forEach([&](Pos at) {
            tiles_[index(at)] = tile;
            navigator.setTile(at, tile.ground, tile.dangerous);
        });
    }

    std::optional<Cost> step(Pos from, Pos by, Passage passage) const {
        if (!open(from + by, passage) || !open(from + Pos(by.x, 0), passage) || !open(from + Pos(0, by.y), passage))
            return std::nullopt;
        return (by.x != 0 && by.y != 0 ? diagonalCost : straightCost) *
               (tiles_[index(from + by)].ground == Ground::Rough ? 2 : 1);
    }

    std::vector<std::pair<Cost, Pos>> dijkstra(Place from, Passage passage) const {
        std::set<std::pair<Cost, Pos>> waiting;
        bounds_.forEach([&](Pos at) {
            if (from.contains(at) && open(at, passage))
                waiting.emplace(0, at);
        });
        std::vector<std::pair<Cost, Pos>> visited;
        std::vector<bool> done(tiles_.size());
        while (!waiting.empty()) {
            const std::pair<Cost, Pos> next = waiting.extract(waiting.begin()).value();
            if (done[index(next.second)])
                continue;
            done[index(next.second)] = true;
            visited.push_back(next);
            Rect::at({0, 0}).grown(1).forEach([&](Pos by) {
                if (const auto cost = step(next.second, by, passage); cost && !done[index(next.second + by)])
                    waiting.emplace(next.first + *cost, next.second + by);
            });
        }
        return visited;
    }

    /// The route that the navigator promises among equally short ones, as its tiles from the end backwards.
    std::vector<Pos> chosenRoute(const std::vector<std::pair<Cost, Pos>>& visited, Place to, Passage passage) const {
        std::vector<Cost> costs(tiles_.size(), -1);
        std::optional<std::tuple<Cost, bool, Pos>> end;
        for (const auto& [cost, at] : visited) {
            costs[index(at)] = cost;
            if (const std::tuple own(cost, at.y < to.area.min.y || at.y > to.area.max.y, at);
                to.contains(at) && (!end || own < *end))
                end = own;
        }
        std::vector<Pos> tiles;
        for (Pos at = std::get<Pos>(end.value()); costs[index(at)] > 0;) {
            tiles.push_back(at);
            for (const Pos by : {Pos(-1, 0), {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
                const Pos from(at.x - by.x, at.y - by.y);
                if (const auto cost = open(from, passage) ? step(from, by, passage) : std::nullopt;
                    cost && costs[index(from)] + *cost == costs[index(at)]) {
                    at = from;
                    break;
                }
            }
        }
        return tiles;
    }

    /// Nothing if the route breaks a rule, or names a tile at which it does not turn.
    std::optional<Cost> follow(Pos at, const Route& route, Passage passage) const {
        Cost total = 0;
        Pos last;
        for (const Pos turn : route) {
            const Pos by(std::clamp(turn.x - at.x, -1, 1), std::clamp(turn.y - at.y, -1, 1));
            if (by == last)
                return std::nullopt;
            for (last = by; at != turn; at = at + by) {
                const std::optional<Cost> cost = step(at, by, passage);
                if (!cost)
                    return std::nullopt;
                total += *cost;
            }
        }
        return total;
    }

private:
    struct Tile {
        Ground ground = Ground::Floor;
        bool dangerous = false;
    };

    std::size_t index(Pos at) const { return static_cast<std::size_t>(at.y) * bounds_.width() + at.x; }
    bool open(Pos at, Passage passage) const {
        return bounds_.contains(at) && tiles_[index(at)].ground != Ground::Blocked &&
               (passage == Passage::Any || !tiles_[index(at)].dangerous);
    }
    Tile anyTile() {
        const Ground ground = below(100) < walls_   ? Ground::Blocked
                              : below(100) < rough_ ? Ground::Rough
                                                    : Ground::Floor;
        return {ground, below(100) < danger_};
    }

    std::mt19937 random_;
    Rect bounds_;
    std::vector<Tile> tiles_;
    int walls_;
    int rough_;
    int danger_;
};

Model modelFor(unsigned seed) {
    constexpr std::array<Pos, 8> sizes = {{{1, 1}, {9, 7}, {16, 16}, {33, 40}, {64, 24}, {190, 6}, {5, 150}, {70, 66}}};
    return {seed, sizes[seed % sizes.size()].x, sizes[seed % sizes.size()].y};
}

std::optional<Cost> firstIn(const std::vector<std::pair<Cost, Pos>>& visited, Place place) {
    for (const auto& [cost, at] : visited)
        if (place.contains(at))
            return cost;
    return std::nullopt;
}

std::vector<Pos> tilesBackAlong(Pos at, const Route& route) {
    std::vector<Pos> tiles;
    for (const Pos turn : route)
        while (at != turn)
            tiles.push_back(at = at + directionTo(at, turn));
    std::ranges::reverse(tiles);
    return tiles;
}

/// One corridor that winds to and fro over the whole map.
Navigator serpentine(int width, int height, Ground floor) {
    Navigator navigator(width, height);
    Rect::sized({0, 0}, width, height).forEach([&](Pos at) {
        const bool isWall = at.y % 2 == 1 && at.x != (at.y % 4 == 1 ? width - 1 : 0);
        navigator.setTile(at, isWall ? Ground::Blocked : floor, false);
    });
    return navigator;
}

} // namespace

class NavigatorTest : public QObject {
    Q_OBJECT

private slots:
    void routesAreShortestAndTheSameWarmOrCold() {
        int found = 0;
        int refused = 0;
        for (unsigned seed = 0; seed < 120; ++seed) {
            Model model = modelFor(seed);
            Navigator warm = model.fresh();
            for (int round = 0; round < 12; ++round) {
                for (int edits = model.below(6); edits > 0; --edits)
                    model.edit(warm);
                if (round == 6)
                    warm = Navigator(warm);
                Navigator cold = model.fresh();
                const auto passage = static_cast<Passage>(model.below(2));
                const Pos from = model.anyPos();
                const auto visited = model.dijkstra(Place::tile(from), passage);
                for (int query = 0; query < 16; ++query) {
                    const Place to = model.anyPlace();
                    const std::optional<Cost> expected = firstIn(visited, to);
                    const std::optional<Route> route = warm.route(from, to, passage);
                    QCOMPARE(warm.connected(from, to, passage), expected.has_value());
                    QCOMPARE(route.has_value(), expected.has_value());
                    QVERIFY(route == cold.route(from, to, passage));
                    ++(route ? found : refused);
                    if (route) {
                        QCOMPARE(model.follow(from, *route, passage).value_or(-1), *expected);
                        QVERIFY(to.contains(route->empty() ? from : route->back()));
                    }
                }
            }
        }
        QVERIFY(found > 5000 && refused > 5000);
    }

    void everySearchAndTheMemoryGiveTheOnePromisedRoute() {
        int compared = 0;
        for (unsigned seed = 3000; seed < 3030; ++seed) {
            Model model = seed % 3 == 0 ? modelFor(seed) : Model(seed, 76, 91);
            Navigator navigator = model.fresh();
            if (seed % 2 == 0)
                navigator.prepareLongRoutes();
            const auto passage = static_cast<Passage>(model.below(2));
            const Pos from = model.anyPos();
            std::vector<Place> goals(12);
            std::ranges::generate(goals, [&] { return model.anyPlace(); });
            for (int round = 0; round < 10; ++round) {
                const auto visited = model.dijkstra(Place::tile(from), passage);
                for (const Place to : goals) {
                    const std::optional<Route> route = navigator.route(from, to, passage);
                    QCOMPARE(route.has_value(), firstIn(visited, to).has_value());
                    QVERIFY(!route || tilesBackAlong(from, *route) == model.chosenRoute(visited, to, passage));
                    compared += route ? 1 : 0;
                }
                for (int edits = 1 + model.below(3); edits > 0; --edits)
                    model.edit(navigator);
            }
        }
        QVERIFY(compared > 1000);
    }

    void theNearestOfManyGoalsIsTheFirstWithTheShortestRoute() {
        int found = 0;
        for (unsigned seed = 4000; seed < 4080; ++seed) {
            Model model = seed % 2 == 0 ? modelFor(seed / 2) : Model(seed, 100, 61);
            Navigator navigator = model.fresh();
            const auto passage = static_cast<Passage>(model.below(2));
            const Place from = model.anyPlace();
            const auto visited = model.dijkstra(from, passage);
            for (int query = 0; query < 20; ++query) {
                std::vector<Place> goals(1 + static_cast<std::size_t>(model.below(query + 1)));
                std::ranges::generate(goals, [&] { return model.anyPlace(); });
                goals.push_back(goals.front());
                const Cost limit = model.below(100) * straightCost;
                std::pair<Cost, std::size_t> expected(limit + 1, 0);
                for (std::size_t index = 0; index < goals.size(); ++index)
                    expected = std::min(expected, {firstIn(visited, goals[index]).value_or(limit + 1), index});
                const auto nearest = navigator.nearest(from, goals, passage, limit);
                QCOMPARE(nearest.has_value(), expected.first <= limit);
                QVERIFY(!nearest || std::pair(nearest->cost, nearest->index) == expected);
                found += nearest ? 1 : 0;
            }
        }
        QVERIFY(found > 500);
    }

    void aRememberedRouteGivesWayToACornerThatOpens() {
        Navigator navigator(9, 9);
        navigator.setTile({4, 3}, Ground::Blocked, false);
        const auto distance = [&] {
            return navigator.distance(Place::tile({0, 0}), Place::tile({8, 8}), Passage::Any);
        };
        QCOMPARE(distance().value(), 7 * diagonalCost + 2 * straightCost);
        navigator.setTile({4, 3}, Ground::Rough, false);
        QCOMPARE(distance().value(), 8 * diagonalCost);
    }

    void aRouteCanBeFollowedOutOfDangerButNotIntoItOrPastItsCorner() {
        Navigator navigator(5, 5);
        navigator.setTile({1, 1}, Ground::Floor, true);
        const auto canGo = [&](Pos from, Pos to) { return navigator.canFollow(from, {&to, 1}, Passage::Safe); };
        QVERIFY(canGo({1, 1}, {4, 1}) && canGo({1, 1}, {4, 4}));
        QVERIFY(!canGo({0, 1}, {4, 1}) && !canGo({0, 1}, {1, 2}));
    }

    void walksTooLongForTheTablesAreStillShortest() {
        // The first has too long a walk within one block, and the second too long a walk in all.
        for (const auto& [width, height] : {std::pair(16, 65), {200, 129}}) {
            Navigator navigator = serpentine(width, height, Ground::Rough);
            navigator.prepareLongRoutes();
            QCOMPARE(navigator.distance(Place::tile({0, 0}), Place::tile({0, height - 1}), Passage::Any).value(),
                     2 * straightCost * (height / 2) * (width + 1));
        }
    }

    void distancesAndFloodsAgreeWithDijkstra() {
        for (unsigned seed = 1000; seed < 1400; ++seed) {
            Model model = modelFor(seed);
            Navigator navigator = model.fresh();
            const auto passage = static_cast<Passage>(model.below(2));
            const Place from = model.anyPlace();
            const auto visited = model.dijkstra(from, passage);
            for (const std::size_t wanted : {std::size_t{5}, visited.size()}) {
                std::vector<std::pair<Cost, Pos>> flooded;
                navigator.flood(from, passage, [&](Pos at, Cost cost) {
                    flooded.emplace_back(cost, at);
                    return flooded.size() < wanted;
                });
                QCOMPARE(flooded.size(), std::min(wanted, visited.size()));
                QVERIFY(std::equal(flooded.begin(), flooded.end(), visited.begin()));
            }
            for (int query = 0; query < 20; ++query) {
                const Place to = model.anyPlace();
                const std::optional<Cost> expected = firstIn(visited, to);
                QCOMPARE(navigator.distance(from, to, passage).value_or(-1), expected.value_or(-1));
                QVERIFY(!expected || leastCost(from, to) <= *expected);
            }
        }
    }

    void connectionsSurviveALongRunOfChanges() {
        for (unsigned seed = 2003; seed < 2050; seed += 4) {
            Model model = modelFor(seed);
            Navigator warm = model.fresh();
            for (int round = 0; round < 200; ++round) {
                model.edit(warm);
                Navigator cold = model.fresh();
                for (int query = 0; query < 30; ++query) {
                    const Pos from = model.anyPos();
                    const Place to = Place::tile(model.anyPos());
                    QCOMPARE(warm.connected(from, to, Passage::Safe), cold.connected(from, to, Passage::Safe));
                }
            }
        }
    }

    void manySearchesLeaveNoTrace() {
        Navigator navigator(8, 3);
        Rect{{3, 0}, {3, 2}}.forEach([&](Pos at) { navigator.setTile(at, Ground::Rough, false); });
        for (int i = 0; i < 70000; ++i)
            QCOMPARE(navigator.distance(Place::tile({i % 3, 1}), Place::tile({7, 1}), Passage::Any).value(),
                     (8 - i % 3) * straightCost);
    }

    void theLargestMapIsCrossed() {
        Navigator navigator(4096, 4096);
        Rect{{2000, 0}, {2000, 4094}}.forEach([&](Pos at) { navigator.setTile(at, Ground::Blocked, false); });
        const Place goal = Place::tile({4095, 0});
        QCOMPARE(navigator.distance(Place::tile({0, 0}), goal, Passage::Safe).value(),
                 (1999 + 2094) * diagonalCost + (2096 + 2 + 2001) * straightCost);
        navigator.setTile({2000, 4095}, Ground::Floor, true);
        QVERIFY(!navigator.route({0, 0}, goal, Passage::Safe));
        QVERIFY(navigator.connected({0, 0}, goal, Passage::Any));
    }
};

REEVE_TEST(NavigatorTest)
#include "navigator_test.moc"
