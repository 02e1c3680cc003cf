#include "editor/canvas/art.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoint_form.h"
#include "editor/stepping/breakpoints.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QListView>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

struct BreakpointRow {
    QString text;
    QString problem;
    bool enabled = true;
};

class BreakpointModel : public RowModel<BreakpointRow> {
public:
    BreakpointModel(Breakpoints& breakpoints, QObject* parent)
        : RowModel({tr("Stops when")}, parent), breakpoints_(breakpoints) {}

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return index.isValid() ? RowModel::flags(index) | Qt::ItemIsUserCheckable : Qt::NoItemFlags;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const BreakpointRow& it = row(index);
        if (role == Qt::DisplayRole)
            return it.problem.isEmpty() ? it.text : it.text + ". " + it.problem;
        if (role == Qt::CheckStateRole)
            return it.enabled ? Qt::Checked : Qt::Unchecked;
        if (role == Qt::DecorationRole && !it.problem.isEmpty())
            return art::glyph("warning");
        if (role == Qt::ForegroundRole && (!it.enabled || !it.problem.isEmpty()))
            return theme::muted();
        return {};
    }

    bool setData(const QModelIndex& index, const QVariant& value, int role) override {
        if (role != Qt::CheckStateRole || !index.isValid())
            return false;
        std::vector<Breakpoint> list = breakpoints_.all();
        list[index.row()].enabled = value.toInt() == Qt::Checked;
        breakpoints_.setAll(std::move(list));
        return true;
    }

private:
    Breakpoints& breakpoints_;
};

class BreakpointPanel : public QWidget {
public:
    BreakpointPanel(Workbench& bench, Breakpoints& breakpoints)
        : session_(bench.session()), breakpoints_(breakpoints), model_(new BreakpointModel(breakpoints, this)) {
        QAction* add = bench.addAction(
            {"new_breakpoint", tr("&New breakpoint…"), Menu::Debug, 210, QKeySequence("Ctrl+F9"), "add",
             Modes::Simulate},
            [this] {
                breakpoints_.edit({.kind = "idle", .agent = session_.selectedAgent() ? session_.selection() : ""});
            });
        clear_ = bench.addAction({"clear_breakpoints",
                                  tr("Remove &all breakpoints"),
                                  Menu::Debug,
                                  220,
                                  QKeySequence("Ctrl+Shift+F9"),
                                  {},
                                  Modes::Simulate},
                                 [this] { breakpoints_.setAll({}); });
        edit_->setIcon(art::glyph("edit"));
        remove_->setIcon(art::glyph("remove"));
        remove_->setShortcut(QKeySequence::Delete);
        remove_->setShortcutContext(Qt::WidgetShortcut);

        QBoxLayout* row = beginPanel(this);
        for (QAction* action : {add, edit_, remove_}) {
            QToolButton* button = smallButton({}, action->toolTip());
            button->setDefaultAction(action);
            row->addWidget(button);
        }
        row->addStretch();
        QToolButton* back = smallButton({}, {});
        back->setText(tr("Run back"));
        back->setToolTip(bench.action("run_back")->toolTip());
        row->addWidget(back);

        list_->setObjectName("breakpoint_list");
        list_->setModel(model_);
        list_->setFrameShape(QFrame::NoFrame);
        list_->setWordWrap(true);
        list_->setSpacing(2);
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        list_->setResizeMode(QListView::Adjust);
        list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        list_->addAction(remove_);
        showWhenEmpty(list_, [] {
            return tr("No breakpoints. Right-click an agent, an object, a node, an edge or a plot, or press F9.");
        });
        layout()->addWidget(list_);

        connect(back, &QToolButton::clicked, bench.action("run_back"), &QAction::trigger);
        connect(edit_, &QAction::triggered, this, &BreakpointPanel::editCurrent);
        connect(list_, &QListView::activated, this, &BreakpointPanel::editCurrent);
        connect(remove_, &QAction::triggered, this, &BreakpointPanel::removeSelected);
        connect(list_, &QWidget::customContextMenuRequested, this, &BreakpointPanel::openMenu);
        connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &BreakpointPanel::enableActions);
        connect(&breakpoints, &Breakpoints::changed, this, &BreakpointPanel::refresh);
        refresh();
    }

private:
    void refresh() {
        std::vector<BreakpointRow> rows;
        for (const Breakpoint& breakpoint : breakpoints_.all()) {
            const QString count = breakpoint.fromHit > 1 ? tr(", from hit %1").arg(breakpoint.fromHit) : QString();
            rows.push_back({breakpointText(breakpoint, session_.info()) + count, breakpoints_.problemWith(rows.size()),
                            breakpoint.enabled});
        }
        model_->setRows(std::move(rows));
        list_->doItemsLayout();
        enableActions();
    }

    void enableActions() {
        const qsizetype selected = list_->selectionModel()->selectedIndexes().size();
        edit_->setEnabled(selected == 1);
        remove_->setEnabled(selected > 0);
        clear_->setEnabled(model_->rowCount() > 0);
    }

    void editCurrent() {
        if (const int row = list_->currentIndex().row(); row >= 0)
            breakpoints_.edit(breakpoints_.all()[row], row);
    }

    void removeSelected() {
        std::vector<Breakpoint> kept;
        for (int row = 0; row < model_->rowCount(); ++row)
            if (!list_->selectionModel()->isSelected(model_->index(row, 0)))
                kept.push_back(breakpoints_.all()[row]);
        list_->clearSelection();
        breakpoints_.setAll(std::move(kept));
    }

    void openMenu(QPoint at) {
        const QModelIndex index = list_->indexAt(at);
        if (!index.isValid())
            return;
        QMenu menu(this);
        menu.addActions({edit_, remove_, clear_});
        menu.addSeparator();
        emit breakpoints_.rowMenu(&menu, Breakpoint(breakpoints_.all()[index.row()]));
        menu.exec(list_->viewport()->mapToGlobal(at));
    }

    Session& session_;
    Breakpoints& breakpoints_;
    BreakpointModel* model_;
    QListView* list_ = new QListView;
    QAction* edit_ = new QAction(tr("&Edit…"), this);
    QAction* remove_ = new QAction(tr("&Remove"), this);
    QAction* clear_ = nullptr;
};

} // namespace

void addBreakpoints(Workbench& bench) {
    bench.addDock({"breakpoints", QObject::tr("Breakpoints"), Modes::Simulate, Slot::LeftLower, 40},
                  new BreakpointPanel(bench, *new Breakpoints(bench)));
}

} // namespace reeve::editor
