#pragma once

#include <QWidget>

namespace reeve::editor {

/// A dock behind another tab counts as visible to Qt, which parks it outside the window. `visibleRegion` is no help, as
/// it leaves out whatever a widget's children cover.
inline bool isOnScreen(const QWidget& widget) {
    const QWidget* window = widget.window();
    return widget.isVisible() && window->rect().intersects({widget.mapTo(window, QPoint()), widget.size()});
}

} // namespace reeve::editor
