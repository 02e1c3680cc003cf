// Draws an imported map with the artist's tiles, for as long as the map's files are at hand.

#include "core/files/platform.h"
#include "core/import/import.h"
#include "core/scenario/terrain.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/import/map_pictures.h"
#include "editor/shell/workbench.h"

#include <QAction>
#include <QPainter>

namespace reeve::editor {
namespace {

class OwnTiles : public QObject {
public:
    explicit OwnTiles(Workbench& bench) : QObject(&bench), document_(*bench.find<Document>()) {
        shown_ = bench.addAction({"own_tiles", tr("The imported map's own &tiles"), Menu::View, 260},
                                 [&bench] { bench.map().update(); });
        shown_->setCheckable(true);
        shown_->setChecked(true);
        shown_->setEnabled(false);
        connect(&document_, &Document::opened, this, [this] { importedAs_ = {}; });
        connect(&document_, &Document::changed, this, &OwnTiles::load);
        bench.addOverlay(Modes::Both, MapDepth::Terrain,
                         [this](QPainter& painter, const MapView& map) { paint(painter, map); });
    }

private:
    void load() {
        constexpr int mostPixels = 4096;
        const Value& remembered = document_.root()["meta"]["import"];
        if (std::exchange(importedAs_, remembered) == remembered && !remembered.isNull())
            return;
        picture_ = {};
        terrain_ = unpackTerrain(remembered["terrain"]);
        const std::filesystem::path file = recalledMapFile(document_.root(), utf8Path(document_.path().toStdString()));
        std::error_code unknown;
        if (terrain_ && std::filesystem::is_regular_file(file, unknown)) {
            if (const Result<ForeignMap> map = readForeignMap(file)) {
                picture_ = TilePictures(*map).whole(mostPixels);
                const Value::Array& origin = remembered["origin"].items();
                origin_ =
                    origin.size() == 2 ? QPoint(origin[0].integer(), origin[1].integer()) : QPoint(map->left, map->top);
                area_ = QRect(QPoint(map->left, map->top) - origin_, QSize(map->width, map->height));
            }
        }
        shown_->setEnabled(!picture_.isNull());
    }

    /// Whether the tile is still what the import made of it. One that was painted since, or by an order, is drawn as
    /// usual.
    bool isAsImported(Pos tile, char glyph) const {
        const char imported = terrain_->at(tile.x + origin_.x(), tile.y + origin_.y());
        return glyph == (terrainOfGlyph(imported) ? imported : TileGrid::floor);
    }

    void paint(QPainter& painter, const MapView& map) const {
        const Layer<char>& terrain = map.scene().terrain;
        if (picture_.isNull() || !shown_->isChecked() || terrain.cells.empty())
            return;
        const Rect seen = terrain.view.area;
        QRegion clip(seen.min.x, seen.min.y, seen.width(), seen.height());
        for (int y = seen.min.y; y <= seen.max.y && terrain.view.step == 1; ++y) {
            for (int x = seen.min.x; x <= seen.max.x; ++x) {
                const int first = x;
                while (x <= seen.max.x && !isAsImported({x, y}, terrain.at({x, y})))
                    ++x;
                if (x > first)
                    clip -= QRect(first, y, x - first, 1);
            }
        }
        painter.setClipRegion(clip);
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, map.zoom() * area_.width() < picture_.width());
        painter.drawImage(QRectF(area_), picture_);
    }

    Document& document_;
    QAction* shown_ = nullptr;
    /// What the scenario remembered of its import when the picture was made.
    Value importedAs_;
    std::optional<PlacedRows> terrain_;
    QImage picture_;
    /// The map's own coordinates of the scenario's first tile, and the scenario's tiles that the picture covers.
    QPoint origin_;
    QRect area_;
};

} // namespace

void addOwnTiles(Workbench& bench) {
    new OwnTiles(bench);
}

} // namespace reeve::editor
