#include "editor/explaining/order_preview.h"

#include "core/base/text.h"
#include "core/scenario/terrain.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QPainter>

#include <set>

namespace reeve::editor {
namespace {

void outline(QPainter& painter, Rect area, const QColor& colour, bool isLight) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {MapView::pen(Qt::white, isLight ? 3 : 5),
                            MapView::pen(colour, isLight ? 2 : 2.5, isLight ? Qt::DotLine : Qt::SolidLine)}) {
        painter.setPen(pen);
        painter.drawRoundedRect(MapView::rectOf(area), 0.15, 0.15);
    }
}

class OrderPainter {
public:
    OrderPainter(QPainter& painter, const MapView& map) : painter_(painter), map_(map) {}
    OrderPainter(QPainter& painter, const MapView& map, const QColor& colour, std::optional<QString> caption)
        : painter_(painter), map_(map), colour_(colour), caption_(std::move(caption)), light_(true) {}

    bool inView() const { return inView_; }

    void paint(const Value& order) {
        const std::string verb = foldedName(order["do"].text());
        const Pos at = order["at"].pos().value_or(Pos());
        if (verb == "paint") {
            tiles(Rect::spanning(at, order["to"].pos().value_or(at)), order["tile"].text()[0]);
        } else if (verb == "air") {
            mark(Rect::at(at), order["on"].flag() ? QObject::tr("air") : QObject::tr("no air"));
        } else if (verb == "place") {
            const Value& thing = order[order.has("agent") ? "agent" : "object"];
            placed_[thing["id"].text()] = ghost(thing["type"].text(), thing["at"].pos().value_or(Pos()));
            mark(placed_[thing["id"].text()], QObject::tr("new %1").arg(spokenName(thing["type"].text())));
        } else if (verb == "move") {
            move(order["id"].text(), order["to"].pos().value_or(Pos()));
        } else if (verb == "assign") {
            const std::optional<Rect> building = areaOf(order["to"].text());
            line(areaOf(order["agent"].text()), building);
            mark(building, QObject::tr("%1 works here").arg(qt(order["agent"].text())));
        } else if (verb == "send") {
            // Any order of a linked game.
            line(areaOf(order["agent"].text()), areaOf(order["to"].text()));
            mark(areaOf(order["to"].text()), qt(order["to"].text()));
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

    void tiles(Rect area, char glyph) {
        const std::optional<Terrain> terrain = terrainOfGlyph(glyph);
        painter_.fillRect(MapView::rectOf(area),
                          theme::faded(terrain ? art::terrainColour(glyph) : colour_, light_ ? 0.45 : 1));
        const bool bridges = !light_ && terrain == Terrain::Floor;
        mark(area, bridges ? QObject::tr("bridge") : terrain ? terrainName(*terrain) : QObject::tr("resources"));
    }

    Rect ghost(const std::string& type, Pos at) {
        const auto look = map_.looks().types.find(type);
        const Rect area =
            look == map_.looks().types.end() ? Rect::at(at) : Rect::sized(at, look->second.width, look->second.height);
        const bool isAgent = look != map_.looks().types.end() && look->second.agent;
        painter_.setOpacity(light_ ? 0.5 : 0.8);
        map_.drawIcon(painter_, MapView::rectOf(area),
                      isAgent ? art::iconOfAgent(map_.looks(), type) : art::iconOfType(map_.looks(), type));
        painter_.setOpacity(1);
        return area;
    }

    void move(const std::string& id, Pos to) {
        const ObjectView* view = object(id);
        const Rect area = view ? ghost(view->type, to) : Rect::at(to);
        if (view && view->radius && !light_)
            map_.drawRadius(painter_, area, *view->radius, theme::accent());
        line(areaOf(id), area);
        mark(area, light_ ? QObject::tr("%1 moves here").arg(qt(id)) : qt(id));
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
        painter_.setPen(MapView::pen(colour_, 2, Qt::DashLine));
        if (from && to)
            painter_.drawLine(MapView::rectOf(*from).center(), MapView::rectOf(*to).center());
    }

    void mark(std::optional<Rect> area, const QString& text) {
        if (!area || !overlap(*area, map_.viewport().area))
            return;
        inView_ = true;
        const QRectF box = MapView::rectOf(*area);
        outline(painter_, *area, colour_, light_);
        if (caption_)
            map_.label(painter_, {box.center().x(), box.bottom() + 0.15}, text + *caption_, colour_);
    }

    QPainter& painter_;
    const MapView& map_;
    QColor colour_ = theme::accent();
    /// What follows each label. With none, there are no labels.
    std::optional<QString> caption_ = QString();
    bool light_ = false;
    bool inView_ = false;
    std::map<std::string, Rect> placed_;
};

} // namespace

void paintOrders(QPainter& painter, const MapView& map, const std::vector<Value>& orders) {
    OrderPainter preview(painter, map);
    for (const Value& order : orders)
        preview.paint(order);
}

bool paintTimedOrder(QPainter& painter, const MapView& map, const Value& order, const QColor& colour,
                     const std::optional<QString>& caption) {
    static const std::set<std::string> changesTheMap{"place", "paint", "move", "remove", "air"};
    OrderPainter preview(painter, map, colour, caption);
    if (changesTheMap.contains(foldedName(order["do"].text())))
        preview.paint(order);
    return preview.inView();
}

void paintOutline(QPainter& painter, Rect area) {
    outline(painter, area, theme::accent(), false);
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
