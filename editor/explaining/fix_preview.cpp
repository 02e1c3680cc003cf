#include "editor/explaining/fix_preview.h"

#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QPainter>

namespace reeve::editor {
namespace {

class OrderPainter {
public:
    OrderPainter(QPainter& painter, const MapView& map) : painter_(painter), map_(map) {}

    void paint(const Value& order) {
        const std::string& verb = order["do"].text();
        if (verb == "paint") {
            const Rect tile = Rect::at(order["at"].pos().value_or(Pos()));
            painter_.fillRect(MapView::rectOf(tile), art::terrainColour(order["tile"].text()[0]));
            mark(tile, order["tile"].text() == "+" ? QObject::tr("door") : QObject::tr("bridge"));
        } else if (verb == "air") {
            mark(Rect::at(order["at"].pos().value_or(Pos())), QObject::tr("air"));
        } else if (verb == "place") {
            const Value& object = order["object"];
            placed_[object["id"].text()] = ghost(object["type"].text(), object["at"].pos().value_or(Pos()));
            mark(placed_[object["id"].text()], QObject::tr("new %1").arg(spokenName(object["type"].text())));
        } else if (verb == "move") {
            move(order["id"].text(), order["to"].pos().value_or(Pos()));
        } else if (verb == "assign") {
            const std::optional<Rect> building = areaOf(order["to"].text());
            line(areaOf(order["agent"].text()), building);
            mark(building, QObject::tr("%1 works here").arg(qt(order["agent"].text())));
        } else if (verb == "remove") {
            mark(areaOf(order["id"].text()), QObject::tr("remove"));
        } else {
            set(order);
        }
    }

private:
    const ObjectView* object(const std::string& id) const {
        const auto found = std::ranges::find(map_.scene().objects, id, &ObjectView::id);
        return found == map_.scene().objects.end() ? nullptr : &*found;
    }

    std::optional<Rect> areaOf(const std::string& id) const {
        if (const auto found = placed_.find(id); found != placed_.end())
            return found->second;
        if (const ObjectView* view = object(id))
            return view->area;
        const auto agent = std::ranges::find(map_.scene().agents, id, &AgentView::id);
        return agent != map_.scene().agents.end() && agent->at ? std::optional(Rect::at(*agent->at)) : std::nullopt;
    }

    Rect ghost(const std::string& type, Pos at) {
        const auto look = map_.looks().types.find(type);
        const Rect area =
            look == map_.looks().types.end() ? Rect::at(at) : Rect::sized(at, look->second.width, look->second.height);
        painter_.setOpacity(0.8);
        map_.drawIcon(painter_, MapView::rectOf(area), art::iconOfType(map_.looks(), type));
        painter_.setOpacity(1);
        return area;
    }

    void move(const std::string& id, Pos to) {
        const ObjectView* view = object(id);
        const Rect area = view ? ghost(view->type, to) : Rect::at(to);
        if (view && view->radius)
            map_.drawRadius(painter_, area, *view->radius, theme::accent());
        line(areaOf(id), area);
        mark(area, qt(id));
    }

    void set(const Value& order) {
        const std::optional<Rect> area = areaOf(order[order.has("agent") ? "agent" : "object"].text());
        QStringList words;
        for (const char* key : {"radius", "capacity"})
            if (order.has(key))
                words << QString("%1 %2").arg(key).arg(order[key].integer());
        for (const char* key : {"stock", "needs"})
            for (const Member& each : order[key].members())
                words << spokenName(each.key) + ' ' + QString::number(each.value.number());
        if (order.has("schedule"))
            words << (order["schedule"].isNull() ? QObject::tr("no schedule") : spokenName(order["schedule"].text()));
        if (area && order.has("radius"))
            map_.drawRadius(painter_, *area, order["radius"].integer(), theme::accent());
        mark(area, words.join(", "));
    }

    void line(std::optional<Rect> from, std::optional<Rect> to) {
        painter_.setPen(MapView::pen(theme::accent(), 2, Qt::DashLine));
        if (from && to)
            painter_.drawLine(MapView::rectOf(*from).center(), MapView::rectOf(*to).center());
    }

    void mark(std::optional<Rect> area, const QString& text) {
        if (!area)
            return;
        const QRectF box = MapView::rectOf(*area);
        painter_.setBrush(Qt::NoBrush);
        for (const QPen& pen : {MapView::pen(Qt::white, 5), MapView::pen(theme::accent(), 2.5)}) {
            painter_.setPen(pen);
            painter_.drawRoundedRect(box, 0.15, 0.15);
        }
        map_.label(painter_, {box.center().x(), box.bottom() + 0.15}, text, theme::accent());
    }

    QPainter& painter_;
    const MapView& map_;
    std::map<std::string, Rect> placed_;
};

} // namespace

void paintOrders(QPainter& painter, const MapView& map, const std::vector<Value>& orders) {
    OrderPainter preview(painter, map);
    for (const Value& order : orders)
        preview.paint(order);
}

void paintPin(QPainter& painter, const MapView& map, Pos tile) {
    painter.setBrush(Qt::NoBrush);
    const double radius = std::max(0.85, 14 / map.zoom());
    for (const QPen& pen : {MapView::pen(Qt::white, 6), MapView::pen(theme::bad(), 3)}) {
        painter.setPen(pen);
        painter.drawEllipse(MapView::centreOf(tile), radius, radius);
    }
}

} // namespace reeve::editor
