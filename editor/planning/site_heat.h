#pragma once

#include "core/planning/building_agent.h"

#include <QFrame>
#include <QImage>

#include <functional>

class QLabel;
class QPushButton;

namespace reeve::editor {

class MapView;

/// The Building Agent's scores for one type, ready to draw. It may be made on any thread.
struct SiteHeat {
    /// A large map is scored only around `centre`. Empty if the name is no type of building.
    static SiteHeat of(const SimView& sim, const std::string& type, Pos centre, Progress& progress);
    /// The types that are worth scoring.
    static std::vector<std::string> typesIn(const SimView& sim);

    bool empty() const { return type.empty(); }
    void paintGround(QPainter& painter) const;
    void paintBest(QPainter& painter, const MapView& view) const;

    std::string type;
    SiteMap map;
    bool wholeMap = true;
    std::vector<Site> best;
    /// For a new building of the type.
    std::string freeId;
    QImage image;
};

/// Floats over the map: what the colours mean and the button for the best spot, and in a corner the score under the
/// pointer.
class SiteBar : public QFrame {
public:
    SiteBar(MapView& map, std::function<void()> placeAtBest, std::function<void()> dismiss);

    /// `heat` must stay until the next call. An empty one hides the bar.
    void display(const SiteHeat& heat, bool canPlace);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    // Clicks on the bar must not reach the map's tool.
    void mousePressEvent(QMouseEvent* /*event*/) override {}
    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}

private:
    void describe();
    void arrange();

    MapView& map_;
    const SiteHeat* heat_ = nullptr;
    std::optional<Pos> hovered_;
    QLabel* title_;
    QLabel* text_;
    QPushButton* place_;
};

} // namespace reeve::editor
