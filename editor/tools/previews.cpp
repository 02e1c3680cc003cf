#include "core/edit/jobs.h"
#include "core/edit/things.h"
#include "core/scenario/param.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/tools/reach.h"
#include "editor/tools/tools.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QPainter>

namespace reeve::editor {
namespace {

constexpr std::size_t mostWithReach = 8;

void drawSources(QPainter& painter, const Reach& reach) {
    painter.setBrush(Qt::NoBrush);
    const auto box = [](Rect area) { return MapView::rectOf(area).adjusted(0.08, 0.08, -0.08, -0.08); };
    painter.setPen(MapView::pen(Qt::white, 2));
    for (const Rect area : reach.reached)
        painter.drawEllipse(box(area));
    painter.setPen(MapView::pen(theme::bad(), 2));
    for (const Rect area : reach.cutOff) {
        painter.drawLine(box(area).topLeft(), box(area).bottomRight());
        painter.drawLine(box(area).topRight(), box(area).bottomLeft());
    }
}

void drawJobs(QPainter& painter, const MapView& view, const MapEditor& editor) {
    const Document& document = editor.document();
    const std::set<std::string>& selected = editor.selection().ids;
    for (const auto& [id, buildings] : jobsAtStart(document.root(), document.clock())) {
        for (std::size_t rank = 0; rank < buildings.size(); ++rank) {
            const MapThing* agent = document.things().find(id);
            const MapThing* building = document.things().find(buildings[rank]);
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

void drawZones(QPainter& painter, const MapView& view, const Rules& rules) {
    for (const Zone& zone : rules.zones) {
        const QColor colour = theme::colourOf(zone.name);
        painter.setBrush(theme::faded(colour, 0.12));
        painter.setPen(MapView::pen(colour, 2, Qt::DashLine));
        for (const Rect area : zone.areas)
            painter.drawRect(MapView::rectOf(area));
        if (!zone.areas.empty()) {
            const QRectF first = MapView::rectOf(zone.areas.front());
            view.label(painter, {first.center().x(), first.top()}, spokenName(zone.name));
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

void drawReach(QPainter& painter, const MapView& view, const Document& document, const MapThing& thing,
               bool captioned) {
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
    const Reach reach = reachOf(document, thing);
    drawSources(painter, reach);
    if (captioned)
        view.label(painter, {thing.area.min.x + thing.area.width() / 2.0, thing.area.max.y + 1.15}, reach.caption,
                   reach.workable ? QColor() : theme::bad());
}

void drawSelection(QPainter& painter, const MapView& view, const MapEditor& editor, bool withReach) {
    drawZones(painter, view, editor.document().rules());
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
        const MapThing* thing = editor.document().things().find(id);
        if (thing && overlap(thing->area, view.viewport().area))
            drawFrame(painter, thing->area, theme::accent());
        if (thing && withReach && selection.ids.size() <= mostWithReach)
            drawReach(painter, view, editor.document(), *thing);
    }
}

} // namespace reeve::editor
