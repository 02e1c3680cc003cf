#include "editor/import/map_pictures.h"

#include "core/files/platform.h"
#include "editor/canvas/art.h"

#include <QFileInfo>
#include <QMouseEvent>
#include <QPainter>

#include <array>
#include <span>

namespace reeve::editor {
namespace {

using Kind = ImportTarget::Kind;

/// With fewer pixels a tile is only a colour.
constexpr int leastLegible = 4;

int pixelsPerTile(int width, int height, int mostPixels = 1200) {
    return std::clamp(mostPixels / std::max(width, height), 1, 32);
}

/// `flips` has Tiled's bits: horizontal, vertical, then diagonal, which is applied first.
QImage flipped(const QImage& picture, std::uint8_t flips) {
    const QImage turned = (flips & 0x20) != 0 ? picture.transformed(QTransform(0, 1, 1, 0, 0, 0)) : picture;
    return turned.mirrored((flips & 0x80) != 0, (flips & 0x40) != 0);
}

const std::string& iconName(const ImportTarget& target) {
    return target.icon.empty() ? target.name : target.icon;
}

QColor colourOf(const ImportTarget& target) {
    if (target.kind == Kind::Terrain)
        return art::terrainColour(target.glyph);
    const QImage icon = art::pixmap(iconName(target), 9).toImage();
    return icon.pixelColor(icon.rect().center()).rgb();
}

} // namespace

QImage TilePictures::of(std::uint32_t tile) {
    const ForeignMap::Picture& picture = map_.tiles[tile].picture;
    const auto [file, isNew] = files_.try_emplace(picture.file);
    if (const QString path = QString::fromStdString(pathText(picture.file)); isNew && QFileInfo(path).isFile())
        file->second.load(path);
    const QRect part(picture.x, picture.y, picture.width, picture.height);
    if (part.isEmpty())
        return file->second;
    return file->second.rect().contains(part) ? file->second.copy(part) : QImage();
}

QImage TilePictures::whole(int mostPixels) {
    const int side = pixelsPerTile(map_.width, map_.height, mostPixels);
    std::vector<QImage> small(map_.tiles.size());
    // Where each is drawn, in tiles from its cell.
    std::vector<QRectF> places(small.size(), {0, 0, 1, 1});
    for (std::uint32_t tile = 1; tile < small.size() && side >= leastLegible; ++tile) {
        if (const std::vector<ForeignMap::Point>& corners = map_.tiles[tile].figure.outline; !corners.empty())
            places[tile] =
                QRectF(QPointF(corners[0].x, corners[0].y), QPointF(corners[2].x, corners[2].y)).normalized();
        if (const QImage picture = of(tile); !picture.isNull())
            small[tile] = picture.scaled((places[tile].size() * side).boundedTo(picture.size()).toSize());
    }
    if (std::ranges::all_of(small, &QImage::isNull))
        return {};
    QImage image(map_.width * side, map_.height * side, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    for (const ForeignMap::Layer& layer : map_.layers) {
        for (const ForeignMap::Patch& patch : layer.isHidden ? std::span<const ForeignMap::Patch>() : layer.patches) {
            for (int at = 0; at < std::ssize(patch.cells); ++at) {
                const std::uint32_t tile = patch.cells[at];
                const QPoint cell(patch.x + at % patch.width - map_.left, patch.y + at / patch.width - map_.top);
                const QRectF place = places[tile].translated(cell);
                const std::uint8_t flips = patch.flips.empty() ? 0 : patch.flips[at];
                if (!small[tile].isNull())
                    painter.drawImage(QRectF(place.topLeft() * side, place.size() * side),
                                      flips != 0 ? flipped(small[tile], flips) : small[tile]);
            }
        }
    }
    return image;
}

QIcon iconOf(const ImportTarget& target) {
    if (target.kind == Kind::Ignore)
        return {};
    return target.kind == Kind::Terrain ? art::terrainIcon(target.glyph) : art::icon(iconName(target));
}

QImage pictureOf(const Conversion& conversion, const Mapping& mapping) {
    const QSize tiles(static_cast<int>(conversion.rows.front().size()), static_cast<int>(conversion.rows.size()));
    const int side = pixelsPerTile(tiles.width(), tiles.height());
    std::array<QRgb, 256> colours{};
    std::array<const ImportTarget*, 256> pictured{};
    for (const ImportTarget& target : mapping.targets()) {
        const auto glyph = static_cast<unsigned char>(target.glyph);
        if (glyph == 0)
            continue;
        pictured[glyph] = target.kind == Kind::Object && side >= leastLegible ? &target : nullptr;
        colours[glyph] = colourOf(pictured[glyph] != nullptr ? mapping.floor() : target).rgb();
    }
    QImage image(tiles, QImage::Format_RGB32);
    for (int y = 0; y < tiles.height(); ++y)
        std::ranges::transform(conversion.rows[y], reinterpret_cast<QRgb*>(image.scanLine(y)),
                               [&](unsigned char glyph) { return colours[glyph]; });
    image = image.scaled(tiles * side);

    QPainter painter(&image);
    const auto draw = [&](const ImportTarget& target, Pos at) {
        painter.drawPixmap(QRect(at.x * side, at.y * side, target.width * side, target.height * side),
                           art::pixmap(iconName(target), side * target.width));
    };
    if (side >= leastLegible)
        Rect::sized({0, 0}, tiles.width(), tiles.height()).forEach([&](Pos at) {
            if (const ImportTarget* target = pictured[static_cast<unsigned char>(conversion.rows[at.y][at.x])])
                draw(*target, at);
        });
    for (const auto* things : {&conversion.objects, &conversion.agents})
        for (const DrawnThing& thing : *things)
            draw(*thing.type, thing.at);
    return image;
}

TilePreview::TilePreview(QSize tiles, std::function<void(QPoint)> clicked)
    : tiles_(tiles), clicked_(std::move(clicked)) {
    setMinimumSize(160, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setCursor(Qt::PointingHandCursor);
}

void TilePreview::setImage(QImage image) {
    image_ = std::move(image);
    update();
}

QRectF TilePreview::frame() const {
    QRectF fitted({}, QSizeF(tiles_).scaled(size(), Qt::KeepAspectRatio));
    fitted.moveCenter(QRectF(rect()).center());
    return fitted;
}

QPoint TilePreview::centreOf(QPoint tile) const {
    return (frame().topLeft() + (tile + QPointF(0.5, 0.5)) * frame().width() / tiles_.width()).toPoint();
}

void TilePreview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.fillRect(frame(), palette().base());
    painter.drawImage(frame(), image_);
}

void TilePreview::mousePressEvent(QMouseEvent* event) {
    const QPointF tile = (event->position() - frame().topLeft()) * tiles_.width() / frame().width();
    if (frame().contains(event->position()))
        clicked_({static_cast<int>(tile.x()), static_cast<int>(tile.y())});
}

} // namespace reeve::editor
