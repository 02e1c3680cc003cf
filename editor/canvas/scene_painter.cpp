#include "editor/canvas/scene_painter.h"

#include "editor/canvas/art.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QPainter>

#include <numbers>

namespace reeve::editor {
namespace {

/// Below this, in pixels a tile, a picture would be a smudge and a dot is drawn.
constexpr double pictureZoom = 5;

/// The pictures of one repaint, found without building a key for each use.
class Sprites {
public:
    Sprites(QPainter& painter, const Projection& projection) : painter_(painter), ratio_(projection.deviceRatio) {}

    void draw(std::string_view icon, QPointF centre, double side) {
        const int pixels = static_cast<int>(std::lround(side));
        Sprite& sprite = find(icon, pixels);
        painter_.drawPixmap(QRect((centre - QPointF(pixels, pixels) / 2).toPoint(), QSize(pixels, pixels)),
                            sprite.picture);
    }

    void dot(std::string_view icon, const QRectF& rect) {
        Sprite& sprite = find(icon, 9);
        if (!sprite.colour.isValid()) {
            sprite.colour = sprite.picture.toImage().pixelColor(sprite.picture.rect().center());
            sprite.colour.setAlpha(std::max(sprite.colour.alpha(), 90));
        }
        painter_.fillRect(rect, sprite.colour);
    }

private:
    struct Sprite {
        std::string icon;
        int pixels = 0;
        QPixmap picture;
        QColor colour;
    };

    Sprite& find(std::string_view icon, int pixels) {
        for (Sprite& sprite : sprites_)
            if (sprite.pixels == pixels && sprite.icon == icon)
                return sprite;
        return sprites_.emplace_back(
            Sprite{std::string(icon), pixels, art::pixmap(icon, static_cast<int>(std::lround(pixels * ratio_)))});
    }

    QPainter& painter_;
    double ratio_;
    std::vector<Sprite> sprites_;
};

QString shortNumber(double value) {
    if (value >= 1e6)
        return QString::number(value / 1e6, 'f', value < 1e7 ? 1 : 0) + 'M';
    return value >= 1e4 ? QString::number(value / 1e3, 'f', 0) + 'k' : QString::number(value, 'f', 0);
}

double agentSide(double zoom) {
    return std::max(zoom * 1.15, std::min(zoom * 2, 20.0));
}

double badgeSide(Badge badge, double zoom) {
    if (badge == Badge::None)
        return 0;
    return isProblem(badge) ? std::clamp(agentSide(zoom) * 0.7, 17.0, 34.0)
                            : std::clamp(agentSide(zoom) * 0.5, 12.0, 26.0);
}

/// Not valid for what has no team.
QColor colourOfTeam(const MapPicture& picture, const std::string& team) {
    const auto found = std::ranges::find(picture.teams, team);
    return found == picture.teams.end() ? QColor() : theme::teamColour(static_cast<int>(found - picture.teams.begin()));
}

double opacityOfTeam(const MapPicture& picture, const std::string& team) {
    return picture.onlyTeam.empty() || team == picture.onlyTeam || !colourOfTeam(picture, team).isValid() ? 1 : 0.3;
}

/// Only the head shows, on the pillow.
void paintSleeper(QPainter& painter, Sprites& sprites, std::string_view icon, QPointF centre, double bed) {
    painter.save();
    painter.setClipRect(QRectF(centre - QPointF(bed, bed), QSizeF(2 * bed, bed * 0.885)));
    sprites.draw(icon, centre - QPointF(0, bed * 0.14), bed * 0.92);
    painter.restore();
}

void paintHealth(QPainter& painter, QPointF feet, double side, double health) {
    const QRectF bar(feet - QPointF(side * 0.4, 0), QSizeF(side * 0.8, std::clamp(side * 0.1, 3.0, 5.0)));
    painter.fillRect(bar.adjusted(-1, -1, 1, 1), QColor(24, 28, 34, 210));
    painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * health, bar.height())),
                     health > 0.6   ? QColor(98, 197, 110)
                     : health > 0.3 ? QColor(242, 176, 60)
                                    : QColor(240, 80, 70));
}

void setSmallFont(QPainter& painter, double zoom) {
    QFont font = painter.font();
    font.setPixelSize(static_cast<int>(std::clamp(zoom * 0.34, 9.0, 12.0)));
    painter.setFont(font);
}

} // namespace

void paintPill(QPainter& painter, QPointF pixel, const QString& text, const QColor& background) {
    const QFontMetricsF metrics(painter.font());
    const QString shown = metrics.elidedText(text, Qt::ElideRight, 420);
    const QSizeF size(std::ceil(metrics.horizontalAdvance(shown) + metrics.height() * 0.6), metrics.height() + 2);
    const QRectF pill(QPointF(std::round(pixel.x() - size.width() / 2), std::round(pixel.y())), size);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(background.isValid() ? background : QColor(24, 28, 34, 185));
    painter.drawRoundedRect(pill, 4, 4);
    painter.setPen(background.isValid() && qGray(background.rgb()) > 140 ? QColor(20, 22, 26) : QColor(Qt::white));
    painter.drawText(pill, Qt::AlignCenter, shown);
}

double badgeTop(Badge badge, double zoom) {
    return agentSide(zoom) * 0.58 + badgeSide(badge, zoom) * 0.92;
}

void paintObjects(QPainter& painter, const MapPicture& picture, const Projection& projection) {
    Sprites sprites(painter, projection);
    const Rect visible = projection.visible().grown(1);
    const double zoom = projection.zoom;
    const double dot = std::max(1.0, zoom * picture.scene->terrain.view.step);
    std::vector<const ObjectView*> stocked;
    painter.save();
    for (const ObjectView& object : picture.scene->objects) {
        if (gap(object.area, visible) != Pos())
            continue;
        std::string_view icon = art::iconOfType(*picture.looks, object.type);
        const std::string spent = object.spent ? std::string(icon) + "_spent" : std::string();
        icon = object.spent ? spent : icon;
        const QRectF rect = projection.tile(object.area.min, object.area.width(), object.area.height());
        const QColor team = colourOfTeam(picture, object.team);
        painter.setOpacity(opacityOfTeam(picture, object.team));
        if (team.isValid()) {
            painter.setPen(QPen(team, zoom < pictureZoom ? 1 : 2));
            painter.setBrush(theme::faded(team, 0.3));
            painter.drawRect(rect.adjusted(-1, -1, 1, 1));
        }
        if (zoom < pictureZoom) {
            sprites.dot(icon, QRectF(rect.topLeft(), rect.size().expandedTo({dot, dot})));
            continue;
        }
        if (object.area.width() != object.area.height())
            painter.fillRect(rect, QColor(90, 70, 40, 70));
        const double side = zoom * (std::min(object.area.width(), object.area.height()) + 0.14);
        sprites.draw(icon, rect.center() - QPointF(0, zoom * 0.05), side);
        // What a glyph made is scenery; its stock is in the tooltip.
        if (zoom >= 17 && !object.stock.empty() && object.id.find('@') == std::string::npos)
            stocked.push_back(&object);
    }
    painter.setOpacity(1);
    // A recording's every tree has an id, and a forest of numbers says nothing.
    constexpr std::size_t mostNumbers = 40;
    if (stocked.size() > mostNumbers)
        stocked.clear();
    setSmallFont(painter, zoom);
    for (const ObjectView* object : stocked) {
        double total = 0;
        for (const Amount& amount : object->stock)
            total += amount.value;
        const QRectF rect = projection.tile(object->area.min, object->area.width(), object->area.height());
        paintPill(painter, {rect.center().x(), rect.bottom() - 3}, shortNumber(total), QColor(255, 250, 235, 225));
    }
    painter.restore();
}

void paintAgents(QPainter& painter, const MapPicture& picture, const Crowds& crowds, const Projection& projection) {
    Sprites sprites(painter, projection);
    const Rect visible = projection.visible().grown(2);
    const double zoom = projection.zoom;
    std::vector<std::pair<QPointF, const AgentView*>> shown;
    for (const AgentView& agent : picture.scene->agents)
        if (agent.at && visible.contains(*agent.at))
            shown.emplace_back(projection.origin + crowds.centreOf(agent, picture.tick) * zoom, &agent);

    if (zoom < pictureZoom) {
        for (const bool problems : {false, true})
            for (const auto& [centre, agent] : shown)
                if (isProblem(agent->badge) == problems) {
                    const double side = std::max(2.0, zoom) + (problems ? 2 : 0);
                    const QRect square = QRectF(centre - QPointF(side, side) / 2, QSizeF(side, side)).toRect();
                    const QColor team = colourOfTeam(picture, agent->team);
                    painter.setOpacity(opacityOfTeam(picture, agent->team) *
                                       (agent->badge == Badge::Dead && team.isValid() ? 0.4 : 1));
                    if (team.isValid())
                        painter.fillRect(problems ? square.adjusted(-1, -1, 1, 1) : square, team);
                    if (!team.isValid() || problems)
                        painter.fillRect(team.isValid() ? square.adjusted(1, 1, -1, -1) : square,
                                         problems ? QColor(245, 130, 10) : QColor(30, 50, 120));
                }
        painter.setOpacity(1);
        return;
    }

    std::ranges::sort(shown, {}, [](const auto& item) { return std::pair(item.first.y(), item.second); });
    const double side = agentSide(zoom);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [centre, agent] : shown) {
        const double stride = agent->next ? std::abs(std::sin(picture.tick * std::numbers::pi / 2.5)) : 0;
        const QPointF body = centre - QPointF(0, side * (0.12 + 0.05 * stride));
        painter.setOpacity(opacityOfTeam(picture, agent->team) * (agent->badge == Badge::Dead ? 0.4 : 1));
        if (const QColor team = colourOfTeam(picture, agent->team); team.isValid()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(team);
            painter.drawEllipse(centre + QPointF(0, side * 0.28), side * 0.48, side * 0.3);
        }
        const std::string_view icon = art::iconOfAgent(*picture.looks, agent->type);
        if (agent->seat && art::iconOfType(*picture.looks, agent->seatType) == "bed") {
            paintSleeper(painter, sprites, icon, centre,
                         zoom * (std::min(agent->seat->width(), agent->seat->height()) + 0.14));
            continue;
        }
        // One who sits is drawn smaller, so that the seat still shows.
        sprites.draw(icon, body, agent->seat ? side * 0.8 : side);
        if (!agent->carrying.empty())
            sprites.draw(art::iconOfGood(*picture.looks, agent->carrying.front().name),
                         body + QPointF(0.27, 0.16) * side, side * 0.55);
    }
    painter.restore();
    for (const auto& [centre, agent] : shown) {
        if (agent->health < 0.995 && agent->badge != Badge::Dead)
            paintHealth(painter, centre + QPointF(0, side * 0.36), side, agent->health);
        const double badge = badgeSide(agent->badge, zoom);
        if (agent->badge != Badge::None && opacityOfTeam(picture, agent->team) == 1)
            sprites.draw(art::iconOfBadge(agent->badge), centre - QPointF(0, badgeTop(agent->badge, zoom) - badge / 2),
                         badge);
    }
}

} // namespace reeve::editor
