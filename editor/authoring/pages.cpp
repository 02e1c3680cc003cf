#include "editor/authoring/pages.h"

#include "core/edit/things.h"
#include "editor/authoring/given_orders.h"
#include "editor/authoring/map_dialogs.h"
#include "editor/authoring/scenario_file.h"
#include "editor/authoring/shared_rules.h"
#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QKeyEvent>
#include <QMainWindow>
#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>
#include <QUndoGroup>

#include <ranges>

namespace reeve::editor {
namespace {

/// Each with the key that opens it, together with Alt.
constexpr std::array pageMakers{
    std::pair(&makeMapPage, '1'),   std::pair(&makeSchedulePage, '2'), std::pair(&makeJobsPage, '3'),
    std::pair(&makeWorkPage, 'K'),  std::pair(&makeOrdersPage, '4'),   std::pair(&makeStatePage, '5'),
    std::pair(&makeNeedPage, '6'),  std::pair(&makeTypePage, '7'),     std::pair(&makeGoodPage, '8'),
    std::pair(&makeGoalsPage, '9'), std::pair(&makeFlowPage, '0')};

struct CommandEntry {
    const char* id;
    const char* text;
    const char* key;
    const char* icon;
    Commands::Command Commands::*first;
    Commands::Command Commands::*then;

    bool possible(const Commands& commands) const { return commands.*first && (!then || commands.*then); }
};

constexpr std::array commandEntries{
    CommandEntry{"cut", "Cu&t", "Ctrl+X", "", &Commands::copy, &Commands::remove},
    CommandEntry{"copy", "&Copy", "Ctrl+C", "copy", &Commands::copy, nullptr},
    CommandEntry{"paste", "&Paste", "Ctrl+V", "paste", &Commands::paste, nullptr},
    CommandEntry{"duplicate", "&Duplicate", "Ctrl+D", "", &Commands::duplicate, nullptr},
    CommandEntry{"delete", "De&lete", "Del", "remove", &Commands::remove, nullptr},
    CommandEntry{"rename", "Re&name", "F2", "edit", &Commands::rename, nullptr},
    CommandEntry{"select_all", "Select &all", "Ctrl+A", "", &Commands::selectAll, nullptr},
};

/// One pane of each page. Its lists and choices keep the letters typed at them, which are otherwise the tools' keys.
class PaneStack : public QStackedWidget, public TileSource {
public:
    explicit PaneStack(MapEditor& map) : map_(map) {}

    void askTile(std::function<void(Pos)> answer) override { map_.askTile(std::move(answer)); }

protected:
    bool event(QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride || map_.bench().map().underMouse())
            return QStackedWidget::event(event);
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool letter = key->key() >= Qt::Key_A && key->key() <= Qt::Key_Z &&
                            !key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier);
        event->setAccepted(letter && (focusWidget()->inherits("QComboBox") || focusWidget()->inherits("QListView")));
        return event->isAccepted();
    }

private:
    MapEditor& map_;
};

void showPane(QStackedWidget& stack, const Page::Pane& pane, bool enabled) {
    stack.setCurrentWidget(pane.widget);
    stack.setEnabled(enabled);
    stack.parentWidget()->setWindowTitle(pane.title);
}

} // namespace

Pages::Pages(Workbench& bench, Document& document, Checker& checker, MapEditor& map)
    : QObject(&bench), desk_{bench, document, checker, map, [this](const JsonPath& path) { reveal(path); }},
      tabs_(new QTabBar), centre_(new PaneStack(map)), left_(new PaneStack(map)), right_(new PaneStack(map)),
      mistakes_(makeMistakeList(desk_)) {
    tabs_->setObjectName("pages");
    tabs_->setExpanding(false);
    tabs_->setDocumentMode(true);
    tabs_->setUsesScrollButtons(false);
    tabs_->setElideMode(Qt::ElideRight);
    tabs_->setFocusPolicy(Qt::TabFocus);
    for (const auto& [make, letter] : pageMakers) {
        const Page& page = *pages_.emplace_back(make(desk_));
        const int index = tabs_->addTab(page.centre.title);
        if (page.centre.widget)
            centre_->addWidget(page.centre.widget);
        if (page.left.widget)
            left_->addWidget(page.left.widget);
        right_->addWidget(page.right.widget);
        const QKeySequence key(QString("Alt+%1").arg(QChar(letter)));
        tabs_->setTabToolTip(index, key.toString(QKeySequence::NativeText));
        bench.addAction({"page_" + page.centre.title.toLower(),
                         tr("Edit the %1").arg(page.centre.title.toLower()),
                         Menu::None,
                         0,
                         key,
                         {},
                         Modes::Edit},
                        [this, title = page.centre.title] { open(title); });
    }
    bench.addCentreTabs(tabs_);
    bench.addCentre(centre_);
    bench.map().parentWidget()->layout()->addWidget(column({mistakes_}, 0, 0));
    bench.addDock({"library", tr("Palette"), Modes::Edit, Slot::Left, 10}, left_);
    bench.addDock({"properties", tr("Properties"), Modes::Edit, Slot::Right, 5}, right_);
    addCommands();

    const auto turn = [this] {
        desk_.map.answerTile({});
        arrange();
    };
    connect(tabs_, &QTabBar::currentChanged, this, turn);
    connect(&bench, &Workbench::modeChanged, this, turn);
    connect(&map, &MapEditor::askingChanged, this, &Pages::arrange);
    connect(&document, &Document::opened, this, [this] {
        tabs_->setCurrentIndex(0);
        arrange();
    });
    connect(&document, &Document::changed, this, &Pages::refresh);
    connect(&checker, &Checker::checked, this, &Pages::refresh);
    // A tool's key brings the map back.
    connect(&map, &MapEditor::handChanged, this, [this] { tabs_->setCurrentIndex(0); });
    arrange();
}

Pages::~Pages() {
    setMinuteOfForms(ticksPerMinute);
    delete centre_;
    delete mistakes_;
    delete left_;
    delete right_;
}

void Pages::addCommands() {
    int order = 200;
    for (const CommandEntry& entry : commandEntries) {
        QAction* action = desk_.bench.addAction(
            {entry.id, entry.text, Menu::Edit, order++, QKeySequence(entry.key), entry.icon, Modes::Edit},
            [this, &entry] {
                const Commands commands = desk_.document.isOpen() ? front().commands() : Commands();
                if (!entry.possible(commands))
                    return desk_.bench.notify(tr("Nothing is selected that this can be done to."));
                if (entry.then && commands.cut)
                    return commands.cut();
                (commands.*entry.first)();
                if (entry.then)
                    (commands.*entry.then)();
            });
        for (QObject* holder : action->associatedObjects()) {
            if (auto* menu = qobject_cast<QMenu*>(holder)) {
                connect(menu, &QMenu::aboutToShow, this, [this, action, &entry] {
                    action->setEnabled(desk_.document.isOpen() && entry.possible(front().commands()));
                });
                connect(menu, &QMenu::aboutToHide, action, [action] { action->setEnabled(true); });
            }
        }
    }
}

Page& Pages::front() const {
    return *pages_.at(tabs_->currentIndex());
}

void Pages::open(const QString& title) {
    desk_.bench.setMode(Mode::Edit);
    for (int index = 0; index < tabs_->count(); ++index)
        if (tabs_->tabText(index) == title)
            tabs_->setCurrentIndex(index);
}

void Pages::reveal(const JsonPath& path) {
    // The change of mode comes first, as it carries the selection over from Simulate.
    if (desk_.document.isOpen())
        desk_.bench.setMode(Mode::Edit);
    // The map's page has the scenario's own keys, so it is asked last.
    for (const auto& page : std::views::reverse(pages_)) {
        if (page->reveal(path)) {
            open(page->centre.title);
            refresh();
            return page->focus(path);
        }
    }
}

void Pages::arrange() {
    commitTyping();
    const bool editing = desk_.bench.mode() == Mode::Edit;
    const bool open = desk_.document.isOpen();
    QWidget* own = editing && open && !desk_.map.asking() ? front().centre.widget : nullptr;
    desk_.checker.setActive(editing);
    tabs_->setVisible(editing && open);
    mistakes_->parentWidget()->setVisible(editing);
    if (own)
        centre_->setCurrentWidget(own);
    QWidget* map = &desk_.bench.map();
    desk_.bench.setCentre(Mode::Edit, own ? centre_ : nullptr);
    showPane(*left_, front().left.widget ? front().left : pages_.front()->left, open);
    if (const QString dock = front().leftDock; editing && std::exchange(leftDock_, dock) != dock)
        desk_.bench.showDock(dock);
    showPane(*right_, front().right, open);
    refresh();
    if (editing && !tabs_->hasFocus())
        (own ? own : map)->setFocus();
}

void Pages::refresh() {
    if (desk_.document.isOpen())
        setMinuteOfForms(desk_.document.clock().perMinute);
    if (desk_.bench.mode() == Mode::Edit && desk_.document.isOpen())
        front().refresh();
}

void addAuthoring(Workbench& bench) {
    auto* document = new Document(&bench);
    auto* checker = new Checker(*document, &bench);
    auto* orders = new GivenOrders(bench, *document);
    auto* file = new ScenarioFile(bench, *document, *orders);
    auto* map = new MapEditor(bench, *document);
    new Pages(bench, *document, *checker, *map);
    addMapDialogs(bench, *file, *map);
    addSharedRules(bench, *document);

    bench.undoGroup().addStack(&document->undoStack());
    bench.undoGroup().setActiveStack(&orders->undoStack());
    QObject::connect(&bench, &Workbench::modeChanged, map, [&bench, document, orders, map](Mode mode) {
        bench.undoGroup().setActiveStack(mode == Mode::Edit ? &document->undoStack() : &orders->undoStack());
        // Both modes have one selection.
        const std::string& watched = bench.session().selection();
        if (mode == Mode::Edit && document->isOpen() && document->things().find(watched))
            map->select({{}, {watched}});
        else if (mode == Mode::Simulate && map->selection().ids.size() == 1)
            bench.session().select(*map->selection().ids.begin());
    });
}

} // namespace reeve::editor
