#include "editor/canvas/graph_rows.h"

#include "core/base/stable_sort.h"
#include "core/base/to_front.h"

#include <QLineF>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

namespace reeve::editor {
namespace {

/// Past this many slots, an edge that skips rows keeps no room in them, and crossings are not counted.
constexpr std::size_t carefulSlots = 600;
/// Past this many nodes and edges, `unclutter` would take too long.
constexpr std::size_t unclutteredParts = 120;

/// An edge, as seen from one of its ends. The heavier it is, the straighter it is drawn.
struct Tie {
    std::size_t slot = 0;
    double weight = 1;
};

/// A node, or the room that an edge needs in a row that it passes. The nodes come first, in the graph's order.
struct Slot {
    std::size_t row = 0;
    double width = 0;
    double x = 0;
    std::vector<Tie> above;
    std::vector<Tie> below;
};

using Exits = std::vector<std::vector<Tie>>;
using Row = std::vector<std::size_t>;

Exits exitsOf(const Graph& graph) {
    std::map<std::string_view, std::size_t> indices;
    for (std::size_t i = 0; i < graph.nodes.size(); ++i)
        indices.emplace(graph.nodes[i].name, i);
    Exits exits(graph.nodes.size());
    for (const GraphEdge& edge : graph.edges)
        if (indices.contains(edge.from) && indices.contains(edge.to) && edge.from != edge.to)
            exits[indices.at(edge.from)].push_back({indices.at(edge.to), edge.on == GraphEdge::On::Success ? 4. : 1.});
    for (std::vector<Tie>& ties : exits)
        stableSort(ties, &Tie::weight, std::greater());
    return exits;
}

/// The nodes in an order in which only an edge that closes a loop leads backwards: a depth-first search's, reversed.
Row flowOrder(const Exits& exits, std::size_t start) {
    Row order;
    std::vector<bool> seen(exits.size());
    std::vector<std::size_t> taken(exits.size());
    for (std::size_t nth = 0; nth < exits.size(); ++nth) {
        const std::size_t root = (start + nth) % exits.size();
        for (Row path(seen[root] ? 0 : 1, root); !path.empty();) {
            const std::size_t node = path.back();
            seen[node] = true;
            if (taken[node] == exits[node].size()) {
                order.push_back(node);
                path.pop_back();
            } else if (const std::size_t next = exits[node][taken[node]++].slot; !seen[next]) {
                path.push_back(next);
            }
        }
    }
    std::ranges::reverse(order);
    // The start stays on top, even if a node that it never reaches leads to it.
    moveToFront(order, [&](std::size_t node) { return node == start; });
    return order;
}

class RowLayout {
public:
    RowLayout(const Exits& exits, std::size_t start, double width) : slots_(exits.size(), {.width = width}) {
        const Row order = flowOrder(exits, start);
        Row turn(order.size());
        for (std::size_t i = 0; i < order.size(); ++i)
            turn[order[i]] = i;
        std::vector<std::map<std::size_t, double>> down(exits.size());
        for (std::size_t node = 0; node < exits.size(); ++node)
            for (const auto [next, weight] : exits[node])
                (turn[node] < turn[next] ? down[node][next] : down[next][node]) += weight;
        for (const std::size_t node : order)
            for (const auto& [next, weight] : down[node])
                slots_[next].row = std::max(slots_[next].row, slots_[node].row + 1);
        for (const std::size_t node : order)
            for (const auto& [next, weight] : down[node])
                connect(node, next, weight, width / 4);
        for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
            rows_.resize(std::max(rows_.size(), slots_[slot].row + 1));
            rows_[slots_[slot].row].push_back(slot);
        }
    }

    const Slot& operator[](std::size_t node) const { return slots_[node]; }

    /// Sorts each row by where its neighbours are, downwards and upwards in turn, and keeps the best order met.
    void untangle() {
        std::ranges::for_each(rows_, [&](const Row& row) { number(row); });
        std::vector<Row> best = rows_;
        std::size_t fewest = SIZE_MAX;
        for (int sweep = 0; sweep < 12 && fewest > 0; ++sweep) {
            const bool downwards = sweep % 2 == 0;
            for (std::size_t nth = 0; nth < rows_.size(); ++nth) {
                Row& row = rows_[downwards ? nth : rows_.size() - 1 - nth];
                for (const std::size_t slot : row)
                    slots_[slot].x = pullOn(slots_[slot], downwards, !downwards).x();
                stableSort(row, [&](std::size_t slot) { return slots_[slot].x; });
                number(row);
            }
            if (const std::size_t count = slots_.size() > carefulSlots ? 0 : swapNeighbours(); count < fewest) {
                fewest = count;
                best = rows_;
            }
        }
        rows_ = std::move(best);
    }

    /// Moves each slot towards its neighbours, as far as the others in its row allow.
    void straighten() {
        for (int sweep = 0; sweep < 40; ++sweep)
            for (const Row& row : rows_)
                settle(row);
    }

private:
    /// A weighted mean of places.
    struct Pull {
        double sum = 0;
        double weight = 0;
        double x() const { return sum / weight; }
    };

    void connect(std::size_t from, std::size_t to, double weight, double width) {
        const auto tie = [&](std::size_t upper, std::size_t lower) {
            slots_[upper].below.push_back({lower, weight});
            slots_[lower].above.push_back({upper, weight});
        };
        for (std::size_t row = slots_[from].row + 1; row < slots_[to].row && slots_.size() <= carefulSlots; ++row) {
            slots_.push_back({.row = row, .width = width});
            tie(from, slots_.size() - 1);
            from = slots_.size() - 1;
        }
        tie(from, to);
    }

    /// Until `straighten`, `x` is only the place in the row.
    void number(const Row& row) {
        for (std::size_t i = 0; i < row.size(); ++i)
            slots_[row[i]].x = static_cast<double>(i);
    }

    Pull pullOn(const Slot& slot, bool fromAbove, bool fromBelow) const {
        // A slot that nothing pulls stays where it is.
        Pull pull{slot.x / 1000, 1.0 / 1000};
        for (const auto& [counts, ties] : {std::pair(fromAbove, &slot.above), std::pair(fromBelow, &slot.below)})
            for (std::size_t i = 0; counts && i < ties->size(); ++i) {
                pull.sum += slots_[(*ties)[i].slot].x * (*ties)[i].weight;
                pull.weight += (*ties)[i].weight;
            }
        return pull;
    }

    /// Of the edges of two slots in one row, if they stand in this order.
    std::size_t crossings(std::size_t left, std::size_t right) const {
        std::size_t count = 0;
        for (const auto side : {&Slot::above, &Slot::below})
            for (const Tie& a : slots_[left].*side)
                for (const Tie& b : slots_[right].*side)
                    count += slots_[a.slot].x > slots_[b.slot].x ? 1 : 0;
        return count;
    }

    /// Swaps slots that are better the other way round. Returns a measure of the crossings that are left.
    std::size_t swapNeighbours() {
        for (int pass = 0; pass < 4; ++pass)
            for (Row& row : rows_) {
                for (std::size_t i = 1; i < row.size(); ++i)
                    if (crossings(row[i], row[i - 1]) < crossings(row[i - 1], row[i]))
                        std::swap(row[i - 1], row[i]);
                number(row);
            }
        std::size_t count = 0;
        for (const Row& row : rows_)
            for (std::size_t i = 0; i < row.size(); ++i)
                for (std::size_t j = i + 1; j < row.size(); ++j)
                    count += crossings(row[i], row[j]);
        return count;
    }

    /// Slots that would overlap join into a block, which moves as one to the mean of what they want.
    void settle(const Row& row) {
        std::vector<double> offsets;
        std::vector<std::pair<std::size_t, Pull>> blocks;
        double used = 0;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const Slot& slot = slots_[row[i]];
            offsets.push_back(used + slot.width / 2);
            used += slot.width;
            Pull pull = pullOn(slot, true, true);
            pull.sum -= offsets[i] * pull.weight;
            std::size_t first = i;
            for (; !blocks.empty() && blocks.back().second.x() > pull.x(); blocks.pop_back()) {
                first = blocks.back().first;
                pull = {pull.sum + blocks.back().second.sum, pull.weight + blocks.back().second.weight};
            }
            blocks.emplace_back(first, pull);
        }
        for (std::size_t i = row.size(); i-- > 0;) {
            slots_[row[i]].x = blocks.back().second.x() + offsets[i];
            if (i == blocks.back().first)
                blocks.pop_back();
        }
    }

    std::vector<Slot> slots_;
    std::vector<Row> rows_;
};

/// What is wrong with the place of one node, if edges are straight: crossings, edges behind nodes, and a little, slant.
double clutterAt(std::size_t node, const std::vector<QPointF>& places, const Exits& exits, QSizeF pitch) {
    // An edge always joins two rows, so none is level.
    const auto passes = [&](const QLineF& line, QPointF place) {
        const double along = (place.y() - line.y1()) / line.dy();
        const double reach = pitch.width() * 0.4 + std::abs(line.dx() / line.dy()) * pitch.height() / 4;
        return along > 0 && along < 1 && std::abs(line.pointAt(along).x() - place.x()) < reach;
    };
    double clutter = 0;
    for (std::size_t from = 0; from < exits.size(); ++from)
        for (const auto [to, weight] : exits[from]) {
            const QLineF line(places[from], places[to]);
            if (from != node && to != node) {
                clutter += passes(line, places[node]) ? 1 : 0;
                continue;
            }
            clutter += weight * std::pow(line.dx() / pitch.width(), 2) / 40;
            for (std::size_t other = 0; other < exits.size(); ++other) {
                clutter += passes(line, places[other]) ? 1 : 0;
                for (const Tie& tie : exits[other])
                    if (other != from && other != to && tie.slot != from && tie.slot != to)
                        clutter += line.intersects({places[other], places[tie.slot]}) == QLineF::BoundedIntersection;
            }
        }
    return clutter;
}

/// The rows keep room for edges that bend, but edges are drawn nearly straight. This moves nodes out of their way.
void unclutter(std::vector<QPointF>& places, const Exits& exits, QSizeF pitch) {
    for (int pass = 0; pass < 4; ++pass)
        for (std::size_t node = 0; node < places.size(); ++node) {
            const QPointF before = places[node];
            QPointF best = before;
            double least = clutterAt(node, places, exits, pitch) - 0.1;
            for (int step = -8; step <= 8 && least > 0; ++step) {
                const QPointF tried = places[node] = before + QPointF(step * pitch.width() / 4, 0);
                const auto isClose = [&](QPointF place) {
                    return place.y() == tried.y() && std::abs(place.x() - tried.x()) < pitch.width() - 1;
                };
                if (std::ranges::count_if(places, isClose) > 1)
                    continue;
                if (const double clutter = clutterAt(node, places, exits, pitch); clutter < least) {
                    least = clutter;
                    best = tried;
                }
            }
            places[node] = best;
        }
}

} // namespace

void placeInRows(Graph& graph, QSizeF pitch) {
    if (graph.nodes.empty())
        return;
    const GraphNode* const named = graph.node(graph.start);
    const std::size_t start = named ? static_cast<std::size_t>(named - graph.nodes.data()) : 0;
    const Exits exits = exitsOf(graph);
    RowLayout layout(exits, start, pitch.width());
    layout.untangle();
    layout.straighten();
    std::vector<QPointF> places(graph.nodes.size());
    for (std::size_t node = 0; node < places.size(); ++node)
        places[node] = {layout[node].x, static_cast<double>(layout[node].row) * pitch.height()};
    if (graph.nodes.size() + graph.edges.size() <= unclutteredParts)
        unclutter(places, exits, pitch);
    for (std::size_t node = 0; node < places.size(); ++node)
        graph.nodes[node].at = GraphPoint{std::round(places[node].x() - places[start].x()), places[node].y()};
}

} // namespace reeve::editor
