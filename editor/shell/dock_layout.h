#pragma once

#include "editor/shell/workbench.h"

#include <vector>

#include <QTimer>
#include <QVariantMap>

namespace reeve::editor {

bool includes(Modes modes, Mode mode);

/// The docks of a window, with one remembered arrangement for each mode. They keep their share of it as it is resized.
class DockLayout : public QObject {
public:
    explicit DockLayout(QMainWindow& window);

    QDockWidget* add(const DockSpec& spec, QWidget* content);
    /// Null if there is none.
    QDockWidget* find(const QString& id, Modes* modes = nullptr) const;

    void save(Mode mode) const;
    void restore(Mode mode);
    void reset(Mode mode);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The sizes of the docks on screen, by id, in a window of some size.
    struct Sizes {
        QSize window;
        QVariantMap docks;
    };
    struct Dock {
        DockSpec spec;
        QDockWidget* widget;
    };

    int version() const;
    void hideOthers(Mode mode);
    void updateTitles();
    Sizes sizes() const;
    /// Gives the docks the shares of the window that they had then.
    void scaleFrom(const Sizes& earlier);
    /// Splits the place under the map in two, or joins the two. Returns false if the user has moved those docks.
    bool arrangeBottom();
    void sizeBottom();

    QMainWindow& window_;
    std::vector<Dock> docks_;
    Mode mode_ = Mode::Simulate;
    /// As they were when the window last stood still.
    Sizes settled_;
    QTimer settling_;
};

} // namespace reeve::editor
