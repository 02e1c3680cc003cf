#include "bench/route_peers.h"

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <libtcod/path.h>

#include <numbers>

namespace reeve::bench {
namespace {

using Vertex = std::uint32_t;

struct Edge {
    std::int32_t cost = 0;
};

using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge, boost::no_property, Vertex, Vertex>;

constexpr Cost unreached = std::numeric_limits<Cost>::max();

/// Throwing is the way in which Boost.Graph lets a visitor end a search.
struct Arrived {};

struct Visitor : boost::default_astar_visitor {
    // NOLINTBEGIN(readability-identifier-naming): Boost.Graph's names
    void discover_vertex(Vertex vertex, const Graph& /*graph*/) const { touched->push_back(vertex); }
    void examine_vertex(Vertex vertex, const Graph& /*graph*/) const {
        if (vertex == goal)
            throw Arrived{}; // NOLINT(bugprone-std-exception-baseclass)
    }
    // NOLINTEND(readability-identifier-naming)

    Vertex goal = 0;
    std::vector<Vertex>* touched = nullptr;
};

} // namespace

struct BoostRoutes::Parts {
    int width = 0;
    std::vector<Vertex> vertexOf;
    std::vector<Pos> tiles;
    Graph graph;
    std::vector<Vertex> parents;
    std::vector<Cost> costs;
    std::vector<Cost> totals;
    std::vector<boost::default_color_type> colours;
    std::vector<Vertex> touched;
    std::vector<Pos> route;
};

BoostRoutes::BoostRoutes(const GroundMap& map) : parts_(std::make_unique<Parts>()) {
    Parts& parts = *parts_;
    parts.width = map.width;
    map.bounds().forEach([&](Pos at) {
        parts.vertexOf.push_back(static_cast<Vertex>(parts.tiles.size()));
        if (map.at(at) != Ground::Blocked)
            parts.tiles.push_back(at);
    });
    std::vector<std::pair<Vertex, Vertex>> ends;
    std::vector<Edge> edges;
    for (const Pos from : parts.tiles) {
        Rect::at(from).grown(1).forEach([&](Pos to) {
            if (to == from || !map.canStep(from, to))
                return;
            const Cost step = to.x != from.x && to.y != from.y ? diagonalCost : straightCost;
            ends.emplace_back(parts.vertexOf[map.index(from)], parts.vertexOf[map.index(to)]);
            edges.push_back({static_cast<std::int32_t>(map.at(to) == Ground::Rough ? 2 * step : step)});
        });
    }
    const std::size_t count = parts.tiles.size();
    parts.graph = Graph(boost::edges_are_sorted, ends.begin(), ends.end(), edges.begin(), static_cast<Vertex>(count));
    parts.parents.resize(count);
    parts.costs.assign(count, unreached);
    parts.totals.assign(count, unreached);
    parts.colours.assign(count, boost::white_color);
}

BoostRoutes::~BoostRoutes() = default;

std::optional<Cost> BoostRoutes::route(Pos from, Pos to) {
    Parts& parts = *parts_;
    const Vertex start = parts.vertexOf[static_cast<std::size_t>(from.y) * parts.width + from.x];
    const Vertex goal = parts.vertexOf[static_cast<std::size_t>(to.y) * parts.width + to.x];
    const auto octile = [&](Vertex vertex) {
        const int dx = std::abs(parts.tiles[vertex].x - to.x);
        const int dy = std::abs(parts.tiles[vertex].y - to.y);
        return std::max(dx, dy) * straightCost + std::min(dx, dy) * (diagonalCost - straightCost);
    };
    parts.costs[start] = 0;
    parts.totals[start] = octile(start);
    std::optional<Cost> cost;
    try {
        boost::astar_search_no_init(parts.graph, start, octile, Visitor{{}, goal, &parts.touched}, parts.parents.data(),
                                    parts.totals.data(), parts.costs.data(), get(&Edge::cost, parts.graph),
                                    parts.colours.data(), get(boost::vertex_index, parts.graph), std::less<>(),
                                    std::plus<Cost>(), unreached, Cost{0});
    } catch (const Arrived&) {
        cost = parts.costs[goal];
        parts.route.clear();
        for (Vertex vertex = goal; vertex != start; vertex = parts.parents[vertex])
            parts.route.push_back(parts.tiles[vertex]);
    }
    for (const Vertex vertex : parts.touched) {
        parts.costs[vertex] = parts.totals[vertex] = unreached;
        parts.colours[vertex] = boost::white_color;
    }
    parts.touched.clear();
    return cost;
}

TcodRoutes::TcodRoutes(const GroundMap& map) : map_(map) {
    const auto stepCost = [](int x, int y, int toX, int toY, void* ground) {
        return static_cast<const GroundMap*>(ground)->canStep({x, y}, {toX, toY}) ? 1.0F : 0.0F;
    };
    path_.reset(TCOD_path_new_using_function(map.width, map.height, stepCost, &map_, std::numbers::sqrt2_v<float>),
                TCOD_path_delete);
}

bool TcodRoutes::route(Pos from, Pos to) {
    return TCOD_path_compute(path_.get(), from.x, from.y, to.x, to.y);
}

} // namespace reeve::bench
