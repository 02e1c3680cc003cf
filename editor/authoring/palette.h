#pragma once

#include "editor/tools/map_edits.h"

#include <QWidget>

class QLabel;
class QSpinBox;
class QToolButton;

namespace reeve::editor {

class MapEditor;

/// Everything that the rules let one put on the map.
class Palette : public QWidget {
public:
    explicit Palette(MapEditor& editor);
    /// Follows the rules.
    void refresh();

private:
    void showHand();

    MapEditor& editor_;
    Value rules_;
    QWidget* sheet_ = nullptr;
    QSpinBox* size_;
    std::vector<std::pair<Swatch, QToolButton*>> buttons_;
};

} // namespace reeve::editor
