#pragma once

#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <QPointF>

#include <functional>
#include <memory>
#include <span>

class QKeyEvent;
class QPainter;

namespace reeve::editor {

class MapView;

struct MapPicture {
    std::shared_ptr<const Scene> scene;
    /// Must live until the next picture is asked for.
    const Looks* looks = nullptr;
    /// For agents between two tiles.
    double tick = 0;
    /// The run's teams, whose order gives each its colour. Must live as long as `looks`.
    std::span<const std::string> teams;
    /// If one is named, the other teams are faint.
    std::string onlyTeam;
};

/// Asked at every repaint, with the tiles on screen. These may reach past the map.
using MapFeed = std::function<MapPicture(const Viewport&)>;

/// Paints in tiles: (0, 0) to (1, 1) is the first tile. For lines use `MapView::pen`, and for text `MapView::label`.
using MapOverlay = std::function<void(QPainter&, const MapView&)>;
enum class MapDepth { Terrain, Ground, Objects, Top };

/// What lies under the pointer.
struct MapHit {
    Pos tile;
    bool onMap = false;
    std::string agent;
    std::string object;

    const std::string& id() const { return agent.empty() ? object : agent; }
};

struct MapInput : MapHit {
    /// In tiles.
    QPointF point;
    QPoint global;
    Qt::MouseButton button = Qt::NoButton;
    Qt::MouseButtons buttons;
    Qt::KeyboardModifiers modifiers;
};

/// Turns input on the map into something. Panning and zooming never reach it.
class MapTool {
public:
    virtual ~MapTool() = default;

    virtual void press(const MapInput&) {}
    /// With or without a button held.
    virtual void move(const MapInput&) {}
    virtual void release(const MapInput&) {}
    virtual void doubleClick(const MapInput& input) { press(input); }
    virtual void leave() {}
    /// Returns whether the key was used.
    virtual bool key(const QKeyEvent&) { return false; }
    /// Escape was pressed, or another tool takes over.
    virtual void cancel() {}
    /// Above everything, in tiles.
    virtual void paint(QPainter&, const MapView&) {}
    virtual Qt::CursorShape cursor() const { return Qt::ArrowCursor; }
};

} // namespace reeve::editor
