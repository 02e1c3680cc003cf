#include "editor/shell/workbench.h"

#include "core/files/platform.h"
#include "core/load/load.h"
#include "core/source/sim_source.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/dock_layout.h"
#include "editor/shell/error_bar.h"
#include "editor/widgets/words.h"

#include <QDockWidget>
#include <QFileInfo>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QStatusBar>
#include <QToolBar>
#include <QUndoGroup>
#include <QVBoxLayout>
#include <QWidgetAction>

#include <array>
#include <ranges>

namespace reeve::editor {
namespace {

constexpr QLatin1String examplePrefix("example:");

/// Keeps the actions of a menu or toolbar in order, with a separator between hundreds.
struct Shelf {
    QWidget* widget = nullptr;
    std::multimap<int, QAction*> actions;

    void add(int order, QAction* action) {
        const int hundred = order / 100 * 100;
        if (!actions.contains(2 * hundred - 1)) {
            auto* separator = new QAction(widget);
            separator->setSeparator(true);
            insert(2 * hundred - 1, separator);
        }
        insert(2 * order, action);
    }

    void insert(int key, QAction* action) {
        const auto next = std::next(actions.emplace(key, action));
        widget->insertAction(next == actions.end() ? nullptr : next->second, action);
    }

    /// A menu does this by itself, but a toolbar does not.
    void collapseSeparators() const {
        QAction* waiting = nullptr;
        bool any = false;
        for (const auto& [key, action] : actions) {
            if (action->isSeparator()) {
                action->setVisible(false);
                waiting = action;
            } else if (action->isVisible()) {
                if (waiting)
                    std::exchange(waiting, nullptr)->setVisible(any);
                any = true;
            }
        }
    }
};

} // namespace

struct Workbench::Parts {
    QMainWindow& window;
    DockLayout docks{window};
    Session* session = nullptr;
    MapView* map = new MapView;
    ErrorBar* errors = new ErrorBar;
    QUndoGroup* undo = nullptr;
    QMenu* panels = nullptr;
    std::map<Menu, Shelf> menus;
    Shelf toolbar;
    std::vector<std::pair<QAction*, Modes>> modal;

    Mode mode = Mode::Simulate;
    bool arranged = false;
    std::map<Mode, MapFeed> feeds;
    std::map<Mode, MapTool*> tools;
    std::map<Mode, QWidget*> centres;
    QWidget* centre = map;
    std::vector<std::function<void(QMenu&, const MapHit&)>> mapMenus;
    std::vector<std::pair<QString, std::function<bool(const QString&)>>> openers;
    std::vector<std::function<bool()>> guards;
    QString file;
    QString fileKey;

    void showCentre() {
        QWidget* wanted = centres[mode] ? centres[mode] : map;
        // Hiding comes first, or the window would grow to hold both.
        if (wanted != centre)
            std::exchange(centre, wanted)->hide();
        centre->show();
    }

    void restrict(QAction* action, Modes modes) {
        if (modes != Modes::Both)
            modal.emplace_back(action, modes);
        action->setVisible(includes(modes, mode));
    }
};

Workbench::Workbench(QMainWindow& window) : parts_(new Parts{window}) {
    Parts& parts = *parts_;
    parts.session = new Session(this);
    parts.undo = new QUndoGroup(this);

    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(parts.errors);
    layout->addWidget(parts.map, 1);
    window.setCentralWidget(centre);

    const std::array<std::pair<Menu, QString>, 6> titles{{{Menu::File, tr("&File")},
                                                          {Menu::Edit, tr("&Edit")},
                                                          {Menu::View, tr("&View")},
                                                          {Menu::Run, tr("&Run")},
                                                          {Menu::Debug, tr("&Debug")},
                                                          {Menu::Help, tr("&Help")}}};
    for (const auto& [menu, title] : titles)
        parts.menus[menu].widget = window.menuBar()->addMenu(title);
    parts.panels = addSubmenu(Menu::View, 700, tr("&Panels"));
    parts.menus[Menu::Overlays].widget = addSubmenu(Menu::View, 300, tr("O&verlays"));
    parts.menus[Menu::Overlays].widget->setObjectName("overlays");

    QToolBar* toolbar = window.addToolBar(tr("Toolbar"));
    toolbar->setObjectName("toolbar");
    toolbar->setMovable(false);
    toolbar->setIconSize({20, 20});
    toolbar->toggleViewAction()->setVisible(false);
    parts.toolbar.widget = toolbar;

    connect(parts.session, &Session::opened, this, [this](Session::Moment moment) {
        // An error may be what says why a linked game has a new recording.
        if (moment == Session::Moment::Start || !session().info().fromLink)
            hideErrors();
    });
    connect(parts.session, &Session::openFailed, this, [this](const Diagnostics& errors) {
        showErrors(session().isOpen() ? tr("The file has errors. The last good run is still on screen.")
                                      : tr("The file has errors."),
                   errors);
    });
    connect(parts.session, &Session::refused, this, [this](const QString& text) {
        showErrors(tr("That could not be done."), {{.message = text.toStdString()}});
    });
    connect(parts.session, &Session::gave, parts.errors, &QWidget::hide);
    connect(parts.session, &Session::halted, this, &Workbench::notify);
}

Workbench::~Workbench() {
    // Panels refer to the session and to features, so they go first, and hear nothing on the way.
    parts_->session->blockSignals(true);
    parts_->map->setTool(nullptr);
    parts_->map->setFeed({});
    for (QDockWidget* dock : window().findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly))
        delete dock;
    while (!children().isEmpty())
        delete children().last();
}

QMainWindow& Workbench::window() const {
    return parts_->window;
}

Session& Workbench::session() const {
    return *parts_->session;
}

MapView& Workbench::map() const {
    return *parts_->map;
}

QUndoGroup& Workbench::undoGroup() const {
    return *parts_->undo;
}

Mode Workbench::mode() const {
    return parts_->mode;
}

void Workbench::setMode(Mode mode) {
    Parts& parts = *parts_;
    if (mode == parts.mode)
        return;
    saveLayout();
    session().setRunning(false);
    parts.mode = mode;
    for (const auto& [action, modes] : parts.modal)
        action->setVisible(includes(modes, mode));
    map().setFeed(parts.feeds[mode]);
    map().setTool(parts.tools[mode]);
    parts.showCentre();
    if (parts.arranged)
        restoreLayout();
    emit modeChanged(mode);
}

QDockWidget* Workbench::addDock(const DockSpec& spec, QWidget* content) {
    QDockWidget* dock = parts_->docks.add(spec, content);
    QAction* toggle = dock->toggleViewAction();
    const auto& others = parts_->panels->actions();
    const auto next = std::ranges::find_if(others, [&](QAction* other) { return other->text() > toggle->text(); });
    parts_->panels->insertAction(next == others.end() ? nullptr : *next, toggle);
    connect(toggle, &QAction::triggered, dock, &QWidget::raise);
    return dock;
}

void Workbench::showDock(const QString& id) {
    Modes modes = Modes::Both;
    QDockWidget* dock = parts_->docks.find(id, &modes);
    if (!dock)
        return;
    if (!includes(modes, mode()))
        setMode(mode() == Mode::Edit ? Mode::Simulate : Mode::Edit);
    dock->show();
    dock->raise();
}

QAction* Workbench::addAction(const ActionSpec& spec, std::function<void()> triggered) {
    auto* action = new QAction(art::glyph(spec.icon), spec.text, this);
    action->setObjectName(spec.id);
    action->setShortcut(spec.shortcut);
    if (!spec.shortcut.isEmpty())
        action->setToolTip(tr("%1 (%2)").arg(action->toolTip(), spec.shortcut.toString(QKeySequence::NativeText)));
    if (triggered)
        connect(action, &QAction::triggered, this, std::move(triggered));
    window().addAction(action);
    if (spec.menu != Menu::None)
        parts_->menus[spec.menu].add(spec.order, action);
    if (spec.toolbar)
        parts_->toolbar.add(spec.order, action);
    parts_->restrict(action, spec.modes);
    return action;
}

QAction* Workbench::action(const QString& id) const {
    return findChild<QAction*>(id, Qt::FindDirectChildrenOnly);
}

QMenu* Workbench::addSubmenu(Menu menu, int order, const QString& title) {
    auto* submenu = new QMenu(title, &window());
    parts_->menus[menu].add(order, submenu->menuAction());
    return submenu;
}

void Workbench::addToolbarWidget(int order, Modes modes, QWidget* widget) {
    auto* action = new QWidgetAction(this);
    action->setDefaultWidget(widget);
    parts_->toolbar.add(order, action);
    parts_->restrict(action, modes);
}

void Workbench::addCentreTabs(QWidget* tabs) {
    auto* middle = static_cast<QBoxLayout*>(map().parentWidget()->layout());
    middle->insertWidget(middle->indexOf(&map()), tabs);
}

void Workbench::addCentre(QWidget* widget) {
    auto* middle = static_cast<QBoxLayout*>(map().parentWidget()->layout());
    middle->insertWidget(middle->indexOf(&map()) + 1, widget, 1);
    widget->hide();
}

void Workbench::setCentre(Mode mode, QWidget* widget) {
    parts_->centres[mode] = widget;
    parts_->showCentre();
}

void Workbench::setMapFeed(Mode mode, MapFeed feed) {
    parts_->feeds[mode] = std::move(feed);
    map().setFeed(parts_->feeds[parts_->mode]);
}

void Workbench::setMapTool(Mode mode, MapTool* tool) {
    parts_->tools[mode] = tool;
    map().setTool(parts_->tools[parts_->mode]);
}

void Workbench::addOverlay(Modes modes, MapDepth depth, MapOverlay paint) {
    map().addOverlay(depth, [this, modes, paint = std::move(paint)](QPainter& painter, const MapView& view) {
        if (includes(modes, mode()))
            paint(painter, view);
    });
}

void Workbench::addMapMenu(std::function<void(QMenu&, const MapHit&)> extend) {
    parts_->mapMenus.push_back(std::move(extend));
}

void Workbench::fillMapMenu(QMenu& menu, const MapHit& hit) const {
    for (const auto& extend : parts_->mapMenus) {
        menu.addSeparator();
        extend(menu, hit);
    }
}

void Workbench::goTo(std::optional<Tick> tick, const std::string& id, std::optional<Pos> tile) {
    if (tick) {
        setMode(Mode::Simulate);
        session().seek(*tick);
    }
    if (!id.empty())
        session().select(id);
    session().ask(
        this, "reveal",
        [id, tile](RunSource& source, Progress&) -> std::optional<Pos> {
            const Frame frame = source.frame({.inspect = {id}});
            if (const AgentDetail* detail = frame.agent(id); detail && !tile)
                return detail->agent.at;
            const ObjectView* object = frame.object(id);
            return object && !tile ? object->area.min : tile;
        },
        [this](std::optional<Pos> at) {
            if (at)
                map().reveal(MapView::centreOf(*at));
        });
}

void Workbench::open(const QString& path) {
    if (!mayClose())
        return;
    const QString full = isExample(path) ? path : QFileInfo(path).absoluteFilePath();
    for (const auto& [filter, open] : std::views::reverse(parts_->openers))
        if (open(full))
            return;
    Result<std::string> text = readScenarioText(full);
    if (!text) {
        showErrors(tr("The file could not be opened."), text.error());
        return;
    }
    setFile(full);
    runScenario(full, std::move(*text), false);
}

void Workbench::addOpener(const QString& filter, std::function<bool(const QString&)> open) {
    parts_->openers.emplace_back(filter, std::move(open));
}

QStringList Workbench::openFilters() const {
    QStringList filters{tr("Scenarios (*.reeve.json)")};
    for (const auto& [filter, open] : parts_->openers)
        if (!filter.isEmpty() && !filters.contains(filter))
            filters << filter;
    return filters;
}

void Workbench::addCloseGuard(std::function<bool()> mayClose) {
    parts_->guards.push_back(std::move(mayClose));
}

bool Workbench::mayClose() const {
    return std::ranges::all_of(parts_->guards, [](const auto& guard) { return guard(); });
}

QString Workbench::file() const {
    return parts_->file;
}

QString Workbench::fileKey() const {
    return parts_->fileKey;
}

void Workbench::setFile(const QString& path, const QString& key) {
    parts_->file = path;
    parts_->fileKey = key.isEmpty() ? path : key;
    QString name =
        isExample(path) ? tr("%1 (example)").arg(path.mid(examplePrefix.size())) : QFileInfo(path).fileName();
    window().setWindowTitle(tr("%1[*] – Reeve").arg(path.isEmpty() ? tr("Untitled") : name.replace("[*]", "[*][*]")));
    emit fileChanged();
}

void Workbench::runScenario(const QString& path, std::string text, bool keepMoment) {
    const auto shared = std::make_shared<const std::string>(std::move(text));
    const std::string name =
        isExample(path) ? (path.mid(examplePrefix.size()) + ".reeve.json").toStdString() : path.toStdString();
    session().open([name, shared](Progress&) { return openSimSource(*shared, name); },
                   keepMoment ? Session::Moment::Keep : Session::Moment::Start);
    emit scenarioRun(path, *shared, keepMoment);
}

void Workbench::notify(const QString& text) {
    window().statusBar()->showMessage(text, 8000);
}

void Workbench::showErrors(const QString& title, const Diagnostics& errors) {
    parts_->errors->showErrors(title, errors);
    emit errorsShown(errors);
}

void Workbench::hideErrors() {
    parts_->errors->hide();
}

void Workbench::restoreLayout() {
    parts_->arranged = true;
    parts_->docks.restore(mode());
    parts_->toolbar.collapseSeparators();
}

void Workbench::saveLayout() {
    if (parts_->arranged)
        parts_->docks.save(mode());
}

void Workbench::resetLayout() {
    parts_->docks.reset(mode());
}

bool isExample(const QString& path) {
    return path.startsWith(examplePrefix);
}

Result<std::string> readScenarioText(const QString& path) {
    return reeve::readScenarioText(utf8Path(path.toStdString()));
}

} // namespace reeve::editor
