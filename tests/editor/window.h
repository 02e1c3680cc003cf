#pragma once

#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/window/main_window.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QTest>

namespace reeve::test {

/// The real window, driven as in Simulate mode. Whatever acts on it waits for it to settle.
struct Window : editor::MainWindow {
    editor::Session& session = bench().session();
    editor::MapView& map = bench().map();

    explicit Window(const QString& path) {
        show();
        activateWindow();
        open(path);
    }

    void open(const QString& path) {
        bench().open(path);
        settle();
    }

    void bringUp(const char* dock) {
        bench().showDock(dock);
        settle();
    }

    QStringList rowsOf(const char* view) {
        const QAbstractItemModel& model = *findChild<QAbstractItemView*>(view)->model();
        QStringList rows(model.rowCount(), view);
        for (int row = 0; row < model.rowCount(); ++row)
            for (int column = 0; column < model.columnCount({}); ++column)
                rows[row] += " | " + model.index(row, column).data().toString();
        return rows;
    }

    QString label(const char* name) {
        // Rows that were replaced wait to be deleted.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        const auto* found = findChild<QLabel*>(name);
        return found && found->isVisible() ? found->text() : QString();
    }

    void goTo(Tick tick, const std::string& id) {
        bench().goTo(tick, id);
        settle();
    }

    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(&map, key, modifiers);
        settle();
    }

    QPoint pixelOf(Pos tile) const { return map.toPixel(editor::MapView::centreOf(tile)).toPoint(); }

    void click(Pos tile, Qt::MouseButton button = Qt::LeftButton) {
        QTest::mouseClick(&map, button, {}, pixelOf(tile));
        settle();
    }

    /// Right-clicks a tile, and follows these entries through the menu.
    bool choose(Pos tile, const QStringList& entries) {
        click(tile, Qt::RightButton);
        auto* top = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QAction* action = nullptr;
        for (const QString& entry : entries) {
            const QMenu* menu = action ? action->menu() : top;
            const QList<QAction*> actions = menu ? menu->actions() : QList<QAction*>();
            const auto found = std::ranges::find(actions, entry, &QAction::text);
            if (found == actions.end())
                return false;
            action = *found;
        }
        action->trigger();
        top->close();
        return settle();
    }

    template <class Model>
    Model& model(const char* view) {
        return *static_cast<Model*>(findChild<QAbstractItemView*>(view)->model());
    }

    template <class Widget>
    Widget* visible(const char* name) {
        const QList<Widget*> all = findChildren<Widget*>(name);
        const auto found = std::ranges::find_if(all, &QWidget::isVisible);
        return found == all.end() ? nullptr : *found;
    }

    QColor colourAt(Pos tile) { return map.grab().toImage().pixelColor(pixelOf(tile)); }
};

} // namespace reeve::test
