#pragma once

#include "editor/shell/workbench.h"

#include <vector>

namespace reeve::editor {

bool includes(Modes modes, Mode mode);

/// The docks of a window, with one remembered arrangement for each mode.
class DockLayout {
public:
    explicit DockLayout(QMainWindow& window);

    QDockWidget* add(const DockSpec& spec, QWidget* content);
    /// Null if there is none.
    QDockWidget* find(const QString& id, Modes* modes = nullptr) const;

    void save(Mode mode) const;
    void restore(Mode mode);
    void reset(Mode mode);

private:
    struct Dock {
        DockSpec spec;
        QDockWidget* widget;
    };

    int version() const;
    void hideOthers(Mode mode);
    void updateTitles();

    QMainWindow& window_;
    std::vector<Dock> docks_;
};

} // namespace reeve::editor
