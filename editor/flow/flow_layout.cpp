#include "editor/flow/flow_layout.h"

#include <climits>

#include "core/base/stable_sort.h"

namespace reeve::editor {
namespace {

constexpr double widestLink = 22;
constexpr double rowGap = 16;
/// A link's label stands above it.
constexpr double labelHeight = 17;

/// A card, or a link's way through a column that it skips.
struct Stop {
    int column = 0;
    double height = 0;
    double y = 0;
    std::vector<std::size_t> neighbours;
};

class Arranger {
public:
    Arranger(const FlowGraph& graph, const std::vector<double>& heights, double gap) : graph_(graph), gap_(gap) {
        for (const double height : heights)
            stops_.push_back({0, height});
        double most = 1e-9;
        for (const FlowLink& link : graph.links)
            most = std::max(most, link.units);
        for (const FlowLink& link : graph.links)
            layout_.links.push_back({.width = std::max(1.5, widestLink * link.units / most)});
        for (std::size_t node = 0; node < stops_.size(); ++node) {
            for (const auto end : {&FlowLink::from, &FlowLink::to}) {
                double side = 8;
                for (std::size_t link = 0; link < graph.links.size(); ++link)
                    side += graph.links[link].*end == node ? roomFor(link) : 0;
                stops_[node].height = std::max(stops_[node].height, side);
            }
        }
    }

    FlowLayout arrange() {
        chooseColumns();
        addLanes();
        double top = 0;
        for (const std::vector<std::size_t>& group : groups())
            top = stack(group, top) + 1.5 * rowGap;
        for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
            const Stop& stop = stops_[node];
            layout_.bounds |=
                layout_.cards.emplace_back(leftOf(stop), stop.y - stop.height / 2, FlowLayout::cardWidth, stop.height);
        }
        for (std::size_t link = 0; link < graph_.links.size(); ++link)
            draw(link);
        separateLabels();
        layout_.bounds += QMarginsF(12, 12, 12, 12);
        return std::move(layout_);
    }

private:
    double leftOf(const Stop& stop) const { return stop.column * (FlowLayout::cardWidth + gap_); }

    double roomFor(std::size_t link) const { return layout_.links[link].width + labelHeight + 2; }

    bool leadsTo(std::size_t from, std::size_t to, std::set<std::size_t>& seen) const {
        return from == to || (seen.insert(from).second && std::ranges::any_of(forwards_, [&](std::size_t link) {
                                  return graph_.links[link].from == from && leadsTo(graph_.links[link].to, to, seen);
                              }));
    }

    /// A link that closes a ring goes backwards. Each card stands as near before those that it feeds as it can.
    void chooseColumns() {
        for (std::size_t link = 0; link < graph_.links.size(); ++link)
            if (std::set<std::size_t> seen; !leadsTo(graph_.links[link].to, graph_.links[link].from, seen))
                forwards_.insert(link);
        for (std::size_t pass = 0; pass < stops_.size(); ++pass)
            for (const std::size_t link : forwards_)
                stops_[graph_.links[link].to].column =
                    std::max(stops_[graph_.links[link].to].column, stops_[graph_.links[link].from].column + 1);
        for (std::size_t pass = 0; pass < stops_.size(); ++pass) {
            std::map<std::size_t, int> latest;
            for (const std::size_t link : forwards_) {
                int& column = latest.try_emplace(graph_.links[link].from, INT_MAX).first->second;
                column = std::min(column, stops_[graph_.links[link].to].column - 1);
            }
            for (const auto& [node, column] : latest)
                stops_[node].column = column;
        }
    }

    void addLanes() {
        for (std::size_t index = 0; index < graph_.links.size(); ++index) {
            const FlowLink& link = graph_.links[index];
            std::vector<std::size_t>& way = ways_.emplace_back(1, link.from);
            for (int column = stops_[link.from].column + 1; column < stops_[link.to].column; ++column) {
                way.push_back(stops_.size());
                stops_.push_back({column, layout_.links[index].width});
            }
            way.push_back(link.to);
            for (std::size_t step = 1; step < way.size(); ++step) {
                stops_[way[step]].neighbours.push_back(way[step - 1]);
                stops_[way[step - 1]].neighbours.push_back(way[step]);
            }
        }
    }

    /// The stops that links join, in the order in which a walk along the links meets them, the largest group first.
    /// Cards with no link share one row.
    std::vector<std::vector<std::size_t>> groups() {
        std::vector<std::vector<std::size_t>> all;
        std::vector<std::size_t> loose;
        std::set<std::size_t> seen;
        for (std::size_t first = 0; first < stops_.size(); ++first) {
            std::vector<std::size_t> group;
            for (std::vector<std::size_t> open{first}; !open.empty();) {
                const std::size_t stop = open.back();
                open.pop_back();
                if (!seen.insert(stop).second)
                    continue;
                group.push_back(stop);
                open.insert(open.end(), stops_[stop].neighbours.rbegin(), stops_[stop].neighbours.rend());
            }
            if (!group.empty())
                group.size() == 1 ? loose.push_back(first) : all.push_back(group);
        }
        stableSort(
            all, [](const std::vector<std::size_t>& group) { return group.size(); }, std::greater());
        // Short chains and loose cards fill a row as wide as the longest chain.
        int columns = 4;
        for (const Stop& stop : stops_)
            columns = std::max(columns, stop.column + 1);
        std::ranges::transform(loose, std::back_inserter(all), [](std::size_t stop) { return std::vector{stop}; });
        std::vector<std::vector<std::size_t>> rows;
        int used = columns;
        for (const std::vector<std::size_t>& group : all) {
            int width = 0;
            for (const std::size_t stop : group)
                width = std::max(width, stops_[stop].column + 1);
            if (used + width > columns) {
                rows.emplace_back();
                used = 0;
            }
            for (const std::size_t stop : group)
                stops_[rows.back().emplace_back(stop)].column += used;
            used += width;
        }
        return rows;
    }

    /// Moves each stop towards its neighbours, keeps those of a column apart, and returns where the group ends.
    double stack(const std::vector<std::size_t>& group, double top) {
        constexpr int passes = 24;
        std::map<int, std::vector<std::size_t>> columns;
        for (const std::size_t stop : group)
            columns[stops_[stop].column].push_back(stop);
        for (int pass = 0; pass < passes; ++pass) {
            for (auto& [column, members] : columns) {
                for (const std::size_t index : members) {
                    Stop& stop = stops_[index];
                    double sum = 0;
                    for (const std::size_t other : stop.neighbours)
                        sum += stops_[other].y;
                    stop.y = pass == 0 || stop.neighbours.empty() ? stop.y
                                                                  : sum / static_cast<double>(stop.neighbours.size());
                }
                stableSort(members, [&](std::size_t index) { return stops_[index].y; });
                spread(members);
            }
        }
        double least = 1e9;
        double most = -1e9;
        for (const std::size_t stop : group) {
            least = std::min(least, stops_[stop].y - stops_[stop].height / 2);
            most = std::max(most, stops_[stop].y + stops_[stop].height / 2);
        }
        for (const std::size_t stop : group)
            stops_[stop].y += top - least;
        return top + most - least;
    }

    void spread(const std::vector<std::size_t>& members) {
        double pushed = 0;
        for (std::size_t at = 1; at < members.size(); ++at) {
            const Stop& above = stops_[members[at - 1]];
            Stop& stop = stops_[members[at]];
            const double y = std::max(stop.y, above.y + (above.height + stop.height) / 2 + rowGap);
            pushed += y - std::exchange(stop.y, y);
        }
        for (const std::size_t member : members)
            stops_[member].y -= pushed / static_cast<double>(members.size());
    }

    /// Links meet a card's side one under another, in the order of where they lead.
    double portOf(std::size_t link, bool leaves) const {
        const auto end = [&](std::size_t each) { return leaves ? ways_[each].front() : ways_[each].back(); };
        const auto key = [&](std::size_t each) {
            return std::pair(stops_[ways_[each][leaves ? 1 : ways_[each].size() - 2]].y, each);
        };
        double before = 0;
        double all = 0;
        for (std::size_t other = 0; other < ways_.size(); ++other) {
            all += end(other) == end(link) ? roomFor(other) : 0;
            before += end(other) == end(link) && key(other) < key(link) ? roomFor(other) : 0;
        }
        return stops_[end(link)].y - all / 2 + before + (roomFor(link) + labelHeight) / 2;
    }

    void draw(std::size_t index) {
        const std::vector<std::size_t>& way = ways_[index];
        FlowLayout::Link& link = layout_.links[index];
        link.path.moveTo(leftOf(stops_[way.front()]) + FlowLayout::cardWidth, portOf(index, true));
        const auto curveTo = [&](QPointF to) {
            const QPointF from = link.path.currentPosition();
            const QPointF pull((to.x() - from.x()) / 2, 0);
            link.path.cubicTo(from + pull, to - pull, to);
            // On a slope there is no room above the link, and the label lies on it.
            const double lift = std::abs(to.y() - from.y()) < 14 ? (link.width + labelHeight) / 2 : 0;
            link.label = link.label.isNull() ? (from + to) / 2 - QPointF(0, lift) : link.label;
        };
        const QPointF end(leftOf(stops_[way.back()]), portOf(index, false));
        if (!forwards_.contains(index)) {
            // It goes round under the cards of the columns between.
            const QPointF from = link.path.currentPosition();
            double y = std::max(layout_.cards[way.front()].bottom(), layout_.cards[way.back()].bottom());
            y += rowGap / 2 + link.width / 2;
            const QPointF out(gap_ / 2, 0);
            link.path.cubicTo(from + out, QPointF(from.x(), y) + out, QPointF(from.x(), y));
            link.path.lineTo(end.x(), y);
            link.path.cubicTo(QPointF(end.x(), y) - out, end - out, end);
            link.label = {(from.x() + end.x()) / 2, y};
        } else {
            for (std::size_t step = 1; step + 1 < way.size(); ++step) {
                curveTo({leftOf(stops_[way[step]]), stops_[way[step]].y});
                link.path.lineTo(link.path.currentPosition() + QPointF(FlowLayout::cardWidth, 0));
            }
            curveTo(end);
        }
        layout_.bounds |= link.path.boundingRect();
    }

    /// Links that cross would have their labels on one spot.
    void separateLabels() {
        std::vector<QPointF*> labels;
        labels.reserve(layout_.links.size());
        for (FlowLayout::Link& link : layout_.links)
            labels.push_back(&link.label);
        stableSort(labels, [](const QPointF* label) { return label->y(); });
        for (std::size_t lower = 0; lower < labels.size(); ++lower)
            for (std::size_t upper = 0; upper < lower; ++upper)
                if (std::abs(labels[lower]->x() - labels[upper]->x()) < gap_ / 2)
                    labels[lower]->setY(std::max(labels[lower]->y(), labels[upper]->y() + labelHeight));
    }

    const FlowGraph& graph_;
    double gap_;
    std::vector<Stop> stops_;
    std::set<std::size_t> forwards_;
    /// The stops of each link, from its first card to its last.
    std::vector<std::vector<std::size_t>> ways_;
    FlowLayout layout_;
};

} // namespace

FlowLayout FlowLayout::of(const FlowGraph& graph, const std::vector<double>& cardHeights, double gap) {
    return Arranger(graph, cardHeights, gap).arrange();
}

} // namespace reeve::editor
