#include "core/base/text.h"
#include "core/scenario/param.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/document/jobs.h"
#include "editor/document/things.h"
#include "editor/shell/theme.h"
#include "editor/shell/words.h"
#include "editor/tools/tools.h"

#include <QPainter>

namespace reeve::editor {
namespace {

/// Walks are only followed this far from the building, which keeps a preview quick on any map.
constexpr int farthestWalk = 96;
constexpr std::size_t mostWithReach = 8;

/// The tiles that can be walked to from the edge of a building, within a window round it.
class Walk {
public:
    Walk(const Document& document, const Thing& building, int radius)
        : window_(building.area.grown(std::min(radius + 32, farthestWalk)).clipped(document.tiles().bounds())),
          cells_(static_cast<std::size_t>(std::max(0, window_.width())) * std::max(0, window_.height())) {
        window_.forEach([&](Pos tile) {
            const std::optional<Terrain> terrain = terrainOfGlyph(document.tiles().at(tile));
            cell(tile) = terrain && !blocksWalking(*terrain) ? Open : Blocked;
        });
        const auto block = [&](const Thing& thing) {
            if (thing.blocks())
                thing.area.clipped(window_).forEach([&](Pos tile) { cell(tile) = Blocked; });
        };
        document.things().forEachIn(window_, [&](const Thing& other) {
            if (other.id() != building.id())
                block(other);
        });
        block(building);
        // No diagonal passes a blocked tile, so straight steps reach all that eight directions do.
        std::vector<Rect> open{building.area};
        while (!open.empty()) {
            const Rect from = open.back();
            open.pop_back();
            forEachBeside(from, [&](Pos tile) {
                if (!window_.contains(tile)) {
                    leavesWindow_ = leavesWindow_ || document.tiles().contains(tile);
                } else if (cell(tile) == Open) {
                    cell(tile) = Reached;
                    open.push_back(Rect::at(tile));
                }
            });
        }
    }

    Rect window() const { return window_; }
    /// Whether a longer way round might exist.
    bool leavesWindow() const { return leavesWindow_; }

    bool reaches(Rect object) {
        bool reached = false;
        forEachBeside(object,
                      [&](Pos tile) { reached = reached || (window_.contains(tile) && cell(tile) == Reached); });
        return reached;
    }

private:
    enum Cell : char { Blocked, Open, Reached };

    Cell& cell(Pos tile) { return cells_[(tile.y - window_.min.y) * window_.width() + tile.x - window_.min.x]; }

    template <class Visit>
    static void forEachBeside(Rect area, const Visit& visit) {
        for (int x = area.min.x; x <= area.max.x; ++x)
            for (const int y : {area.min.y - 1, area.max.y + 1})
                visit(Pos(x, y));
        for (int y = area.min.y; y <= area.max.y; ++y)
            for (const int x : {area.min.x - 1, area.max.x + 1})
                visit(Pos(x, y));
    }

    Rect window_;
    std::vector<Cell> cells_;
    bool leavesWindow_ = false;
};

/// Marks each source of a job within the radius, and sums them up.
std::pair<QString, bool> drawSources(QPainter& painter, const Document& document, const Thing& building) {
    const Rules& rules = document.rules();
    const TypeSet& sources = rules[building.type->job->from];
    const int radius = std::min(building.radius(), farthestWalk - 1);
    Walk walk(document, building, radius);
    int reached = 0;
    int cutOff = 0;
    const auto mark = [&](Rect area, TypeId type) {
        if (std::ranges::count(sources.types, type) == 0 || !withinRadius(building.area, area, radius))
            return;
        const QRectF box = MapView::rectOf(area).adjusted(0.08, 0.08, -0.08, -0.08);
        const bool usable = walk.reaches(area);
        ++(usable ? reached : cutOff);
        painter.setPen(MapView::pen(usable ? QColor(Qt::white) : theme::bad(), 2));
        if (usable) {
            painter.drawEllipse(box);
        } else {
            painter.drawLine(box.topLeft(), box.bottomRight());
            painter.drawLine(box.topRight(), box.bottomLeft());
        }
    };
    painter.setBrush(Qt::NoBrush);
    building.area.grown(radius).clipped(walk.window()).forEach([&](Pos tile) {
        if (const char glyph = document.tiles().at(tile); !terrainOfGlyph(glyph))
            mark(Rect::at(tile), rules.typeOfGlyph(glyph));
    });
    document.things().forEachIn(walk.window(), [&](const Thing& other) {
        if (other.type && other.id() != building.id())
            mark(other.area, rules.types.idOf(*other.type));
    });
    const std::string noun = sources.names.size() == 1 ? spoken(sources.names[0]) : "source";
    QString caption = qt(reached > 0 ? counted(reached, noun) : "no " + plural(noun)) + " in reach";
    if (cutOff > 0)
        caption += QString(walk.leavesWindow() ? ", %1 cut off or a long way round" : ", %1 cut off").arg(cutOff);
    if (radius < building.radius())
        caption += QString(" within the first %1 tiles").arg(radius);
    return {caption, reached > 0};
}

void drawJobs(QPainter& painter, const MapView& view, const MapEditor& editor) {
    const Document& document = editor.document();
    const std::set<std::string>& selected = editor.selection().ids;
    for (const auto& [id, buildings] : jobsAtStart(document.root(), document.clock())) {
        for (std::size_t rank = 0; rank < buildings.size(); ++rank) {
            const Thing* agent = document.things().find(id);
            const Thing* building = document.things().find(buildings[rank]);
            if (!agent || !building || (!selected.contains(id) && !selected.contains(buildings[rank])))
                continue;
            const QLineF line(MapView::rectOf(agent->area).center(), MapView::rectOf(building->area).center());
            painter.setPen(MapView::pen(theme::accent(), 2, Qt::DashLine));
            painter.drawLine(line);
            if (buildings.size() > 1)
                view.label(painter, line.center(), QString::number(rank + 1));
        }
    }
}

} // namespace

std::string pictureOf(const TypeDef& type) {
    Looks looks;
    looks.types[type.name].icon = type.icon;
    return std::string(type.isAgent ? art::iconOfAgent(looks, type.name) : art::iconOfType(looks, type.name));
}

void drawGhost(QPainter& painter, const MapView& view, const Document& document, const Swatch& swatch, Rect area) {
    constexpr int mostPictures = 2500;
    area = area.clipped(document.tiles().bounds()).clipped(view.viewport().area);
    if (area.width() <= 0 || area.height() <= 0)
        return;
    const Rules& rules = document.rules();
    const TypeId type = swatch.glyph != 0 ? rules.typeOfGlyph(swatch.glyph) : rules.types.find(swatch.type);
    painter.save();
    painter.setOpacity(0.7);
    if (!type || area.width() * area.height() > mostPictures) {
        painter.fillRect(MapView::rectOf(area),
                         terrainOfGlyph(swatch.glyph) ? art::terrainColour(swatch.glyph) : theme::accent());
    } else {
        const TypeDef& shown = rules.types[type];
        const std::string icon = pictureOf(shown);
        area.forEach([&](Pos tile) { view.drawIcon(painter, MapView::rectOf(footprint(shown, tile)), icon); });
    }
    painter.restore();
}

void drawFrame(QPainter& painter, Rect area, const QColor& colour) {
    painter.setBrush(Qt::NoBrush);
    painter.setPen(MapView::pen(theme::faded(Qt::white, 0.8), 4));
    painter.drawRect(MapView::rectOf(area));
    painter.setPen(MapView::pen(colour, 2));
    painter.drawRect(MapView::rectOf(area));
}

void drawReach(QPainter& painter, const MapView& view, const Document& document, const Thing& thing, bool captioned) {
    QPolygonF route;
    for (const Value& waypoint : itemsOf(thing.record["route"], ParamKind::Position))
        route << MapView::centreOf(waypoint.pos().value_or(Pos()));
    painter.setPen(MapView::pen(theme::accent(), 2, Qt::DotLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawPolygon(route);
    for (int at = 0; at < route.size(); ++at)
        view.label(painter, route[at] - QPointF(0, 0.3), QString::number(at + 1));

    if (!thing.type || thing.radius() < 0)
        return;
    view.drawRadius(painter, thing.area, thing.radius(), thing.type->danger ? theme::bad() : theme::accent());
    if (!thing.type->job || !thing.type->job->from)
        return;
    const auto [caption, served] = drawSources(painter, document, thing);
    if (captioned)
        view.label(painter, {thing.area.min.x + thing.area.width() / 2.0, thing.area.max.y + 1.15}, caption,
                   served ? QColor() : theme::bad());
}

void drawSelection(QPainter& painter, const MapView& view, const MapEditor& editor, bool withReach) {
    const Selection& selection = editor.selection();
    if (selection.area) {
        painter.fillRect(MapView::rectOf(*selection.area), theme::faded(theme::accent(), 0.15));
        drawFrame(painter, *selection.area, theme::accent());
    }
    if (selection.ids.empty())
        return;
    if (withReach)
        drawJobs(painter, view, editor);
    for (const std::string& id : selection.ids) {
        const Thing* thing = editor.document().things().find(id);
        if (thing && overlap(thing->area, view.viewport().area))
            drawFrame(painter, thing->area, theme::accent());
        if (thing && withReach && selection.ids.size() <= mostWithReach)
            drawReach(painter, view, editor.document(), *thing);
    }
}

} // namespace reeve::editor
