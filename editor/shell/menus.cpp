#include "core/load/load.h"
#include "editor/canvas/map_view.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QUndoGroup>

namespace reeve::editor {
namespace {

constexpr int recentFiles = 10;

void chooseFile(Workbench& bench) {
    QStringList filters = bench.openFilters();
    QStringList patterns;
    for (const QString& filter : filters)
        patterns << filter.section('(', -1).chopped(1);
    filters.prepend(tr("All that Reeve opens (%1)").arg(patterns.join(' ')));
    filters.append(tr("All files (*)"));
    const QString folder = QFileInfo(QSettings().value("recent").toStringList().value(0)).path();
    const QString path = QFileDialog::getOpenFileName(&bench.window(), tr("Open"), folder, filters.join(";;"), nullptr,
                                                      QFileDialog::HideNameFilterDetails);
    if (!path.isEmpty())
        bench.open(path);
}

void addRecentFiles(Workbench& bench) {
    QMenu* menu = bench.addSubmenu(Menu::File, 120, tr("Open &recent"));
    menu->setObjectName("recent");
    const auto fill = [&bench, menu] {
        for (QAction* action : menu->actions()) {
            menu->removeAction(action);
            action->deleteLater();
        }
        const QStringList paths = QSettings().value("recent").toStringList();
        for (const QString& path : paths)
            menu->addAction(menuText(QDir::toNativeSeparators(path)), &bench, [&bench, path] { bench.open(path); });
        menu->setEnabled(!paths.isEmpty());
    };
    QObject::connect(&bench, &Workbench::fileChanged, menu, [&bench, fill] {
        if (bench.file().isEmpty() || isExample(bench.file()))
            return;
        QSettings settings;
        QStringList paths = settings.value("recent").toStringList();
        paths.removeAll(bench.file());
        paths.prepend(bench.file());
        settings.setValue("recent", paths.mid(0, recentFiles));
        fill();
    });
    fill();
}

void addFileMenu(Workbench& bench) {
    bench.addAction({"open", tr("&Open…"), Menu::File, 110, QKeySequence::Open, "open"},
                    [&bench] { chooseFile(bench); });
    addRecentFiles(bench);
    QMenu* examples = bench.addSubmenu(Menu::File, 130, tr("Open &example"));
    for (const std::string& name : exampleNames())
        examples->addAction(titleOf(name), &bench, [&bench, name] { bench.open("example:" + qt(name)); });
    bench.addAction({"quit", tr("&Quit"), Menu::File, 900, QKeySequence("Ctrl+Q")},
                    [&bench] { bench.window().close(); });
}

void addUndo(Workbench& bench) {
    QUndoGroup* group = &bench.undoGroup();
    QAction* undo =
        bench.addAction({"undo", tr("&Undo"), Menu::Edit, 100, QKeySequence("Ctrl+Z"), "undo"}, [&bench, group] {
            bench.notify(tr("Undid: %1.").arg(group->undoText()));
            group->undo();
        });
    QAction* redo = bench.addAction({"redo", tr("&Redo"), Menu::Edit, 101, {}, "redo"}, [&bench, group] {
        bench.notify(tr("Redid: %1.").arg(group->redoText()));
        group->redo();
    });
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    const auto update = [group, undo, redo] {
        undo->setEnabled(group->canUndo());
        redo->setEnabled(group->canRedo());
        undo->setText(tr("&Undo %1").arg(menuText(group->undoText())).trimmed());
        redo->setText(tr("&Redo %1").arg(menuText(group->redoText())).trimmed());
    };
    QObject::connect(group, &QUndoGroup::undoTextChanged, undo, update);
    QObject::connect(group, &QUndoGroup::redoTextChanged, undo, update);
    QObject::connect(group, &QUndoGroup::canUndoChanged, undo, update);
    QObject::connect(group, &QUndoGroup::canRedoChanged, undo, update);
    update();
}

void addViewMenu(Workbench& bench) {
    MapView* map = &bench.map();
    const auto zoomBy = [map](double factor) { return [map, factor] { map->zoomBy(factor, map->rect().center()); }; };
    bench.addAction({"zoom_in", tr("Zoom &in"), Menu::View, 200, {}, "zoom_in"}, zoomBy(1.5))
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    bench.addAction({"zoom_out", tr("Zoom &out"), Menu::View, 210, QKeySequence("Ctrl+-"), "zoom_out"},
                    zoomBy(1 / 1.5));
    bench.addAction({"actual_size", tr("&Actual size"), Menu::View, 220, QKeySequence("Ctrl+0")},
                    [map] { map->setZoom(32); });
    bench.addAction({"fit", tr("&Fit the map"), Menu::View, 230, QKeySequence("Ctrl+/"), "fit"}, [map] { map->fit(); });
    bench
        .addAction({"grid", tr("&Grid"), Menu::View, 310, QKeySequence("Ctrl+G")},
                   [map] { map->setGrid(!map->grid()); })
        ->setCheckable(true);
    bench.addAction({"reset_layout", tr("&Reset the layout"), Menu::View, 710}, [&bench] { bench.resetLayout(); });
    QAction* dark = bench.addAction({"dark", tr("&Dark colours"), Menu::View, 800}, [] {
        theme::apply(!theme::isDark());
        QSettings().setValue("dark", theme::isDark());
    });
    dark->setCheckable(true);
    dark->setChecked(theme::isDark());
}

void addHelpMenu(Workbench& bench) {
    bench.addAction({"about", tr("&About Reeve"), Menu::Help, 900}, [&bench] {
        QMessageBox::about(&bench.window(), tr("About Reeve"),
                           tr("<h3>Reeve %1</h3><p>A workbench for the worker AI of colony and strategy games.</p>"
                              "<p>The window is free software under the GNU GPL, version 3. The core and the command "
                              "line are under the MIT licence.</p>")
                               .arg(QApplication::applicationVersion()));
    });
}

} // namespace

void addMenus(Workbench& bench) {
    new PanelMenus(&bench);
    addFileMenu(bench);
    addUndo(bench);
    addViewMenu(bench);
    addHelpMenu(bench);
}

} // namespace reeve::editor
