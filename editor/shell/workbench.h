#pragma once

#include "core/base/diagnostics.h"
#include "editor/canvas/map_types.h"

#include <QKeySequence>
#include <QObject>
#include <QString>

#include <functional>
#include <memory>

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;
class QToolBar;
class QUndoGroup;
class QWidget;

namespace reeve::editor {

class MapView;
class Session;

enum class Mode { Edit, Simulate };
enum class Modes { Edit, Simulate, Both };

/// Where a dock is by default. Docks in one place are tabs.
enum class Slot { Left, LeftLower, Right, RightLower, Bottom, BottomRight };

struct DockSpec {
    /// Unique, and never changed: layouts are remembered by it.
    QString id;
    QString title;
    Modes modes = Modes::Simulate;
    Slot slot = Slot::Right;
    /// Among the tabs of a slot, the lowest is first and on top.
    int order = 50;
    /// Otherwise it waits in the View menu.
    bool shown = true;
};

enum class Menu { None, File, Edit, View, Overlays, Run, Debug, Help };

struct ActionSpec {
    /// The action's object name, for `Workbench::action`.
    QString id;
    QString text;
    Menu menu = Menu::None;
    /// Its place in the menu and the toolbar. A separator parts each hundred from the next.
    int order = 500;
    QKeySequence shortcut;
    /// A glyph of resources/icons/ui/.
    QString icon;
    /// In the other mode it is hidden, and its key is free.
    Modes modes = Modes::Both;
    bool toolbar = false;
};

/// What the window offers to a feature. A feature is a function `void addThing(Workbench&)`, and one line in
/// window/features.cpp. Whatever it makes should have the workbench or one of its widgets as parent.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(QMainWindow& window);
    ~Workbench() override;

    QMainWindow& window() const;
    Session& session() const;
    MapView& map() const;
    /// Edit > Undo and Redo act on its active stack.
    QUndoGroup& undoGroup() const;

    /// An object that another feature made with the workbench as its parent. `T` needs `Q_OBJECT`.
    template <class T>
    T* find() const {
        return findChild<T*>(QString(), Qt::FindDirectChildrenOnly);
    }

    Mode mode() const;
    void setMode(Mode mode);

    QDockWidget* addDock(const DockSpec& spec, QWidget* content);
    /// Opens the dock and brings it to the front, changing mode if need be.
    void showDock(const QString& id);
    /// Every action is also found by the command search.
    QAction* addAction(const ActionSpec& spec, std::function<void()> triggered = {});
    QAction* action(const QString& id) const;
    QMenu* addSubmenu(Menu menu, int order, const QString& title);
    void addToolbarWidget(int order, Modes modes, QWidget* widget);

    /// Tabs go above the map, and a centre can take its place.
    void addCentreTabs(QWidget* tabs);
    void addCentre(QWidget* widget);
    /// What one mode shows in the middle of the window. Null is the map.
    void setCentre(Mode mode, QWidget* widget);

    /// What the map shows, and who gets its input, in one mode.
    void setMapFeed(Mode mode, MapFeed feed);
    void setMapTool(Mode mode, MapTool* tool);
    void addOverlay(Modes modes, MapDepth depth, MapOverlay paint);
    /// Adds to the menu that a right click on the map opens in Simulate mode.
    void addMapMenu(std::function<void(QMenu&, const MapHit&)> extend);
    void fillMapMenu(QMenu& menu, const MapHit& hit) const;
    /// Selects `id`, if given, and brings it (or else the tile) into view at that tick.
    void goTo(std::optional<Tick> tick, const std::string& id, std::optional<Pos> tile = {});

    /// Opens any kind of file, or `example:NAME`, once every guard agrees.
    void open(const QString& path);
    /// `open` returns whether the file is its kind. `filter` is for the file dialog: "Recordings (*.jsonl)". The last
    /// added is asked first; what nobody takes is run as a scenario.
    void addOpener(const QString& filter, std::function<bool(const QString& path)> open);
    QStringList openFilters() const;
    /// Asked before the file is closed or replaced. False keeps it.
    void addCloseGuard(std::function<bool()> mayClose);
    bool mayClose() const;
    /// The file in the title, which also joins the recent files. Empty for one not yet saved.
    QString file() const;
    /// What is remembered for a file, such as its breakpoints, is kept under `fileKey`: `key`, or else the path.
    void setFile(const QString& path, const QString& key = {});
    QString fileKey() const;
    /// Runs a scenario's text. `path` names it in errors and locates its includes.
    void runScenario(const QString& path, std::string text, bool keepMoment);

    /// A line in the status bar, for a few seconds.
    void notify(const QString& text);
    /// A bar above the map, until it is dismissed or a run opens.
    void showErrors(const QString& title, const Diagnostics& errors);
    void hideErrors();

    /// For the main window: once all features are in, and when it closes.
    void restoreLayout();
    void saveLayout();
    void resetLayout();

signals:
    void modeChanged(reeve::editor::Mode mode);
    void fileChanged();
    void errorsShown(const reeve::Diagnostics& errors);
    void scenarioRun(const QString& path, const std::string& text, bool keepMoment);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// The text of a file, or of `example:NAME`.
[[nodiscard]] Result<std::string> readScenarioText(const QString& path);
bool isExample(const QString& path);

} // namespace reeve::editor
