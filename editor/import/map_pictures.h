#pragma once

#include "core/import/conversion.h"

#include <QIcon>
#include <QImage>
#include <QWidget>

namespace reeve::editor {

/// The artist's pictures of a foreign map's tiles, where their files are at hand.
class TilePictures {
public:
    explicit TilePictures(const ForeignMap& map) : map_(map) {}

    /// Null if there is none.
    QImage of(std::uint32_t tile);
    /// All the tile layers, in at most so many pixels a side. Null if there are no pictures, or the map is too large
    /// for them to be made out.
    QImage whole(int mostPixels = 1200);

private:
    const ForeignMap& map_;
    std::map<std::filesystem::path, QImage> files_;
};

QIcon iconOf(const ImportTarget& target);
QImage pictureOf(const Conversion& conversion, const Mapping& mapping);

/// Shows a picture of a whole map as large as fits.
class TilePreview : public QWidget {
public:
    TilePreview(QSize tiles, std::function<void(QPoint tile)> clicked);

    void setImage(QImage image);
    /// Where a tile is in the widget.
    QPoint centreOf(QPoint tile) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QRectF frame() const;

    QSize tiles_;
    QImage image_;
    std::function<void(QPoint)> clicked_;
};

} // namespace reeve::editor
