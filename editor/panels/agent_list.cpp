#include "core/source/run_source.h"
#include "editor/models/agent_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTableView>

namespace reeve::editor {
namespace {

class AgentList : public QWidget {
public:
    explicit AgentList(Workbench& bench) : bench_(bench), session_(bench.session()) {
        filter_->setPlaceholderText(tr("Filter by name, status or reason"));
        filter_->setClearButtonEnabled(true);
        beginPanel(this)->addWidget(filter_);
        layout()->addWidget(table_);
        table_->setObjectName("agent_table");
        table_->setModel(model_);
        styleAsList(table_);
        table_->setContextMenuPolicy(Qt::CustomContextMenu);
        table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        QHeaderView* header = table_->horizontalHeader();
        header->setSectionResizeMode(AgentModel::Reason, QHeaderView::Stretch);
        header->setSortIndicator(-1, Qt::AscendingOrder);
        header->setSortIndicatorShown(true);
        header->setSortIndicatorClearable(true);
        header->setSectionsClickable(true);
        const int letter = fontMetrics().horizontalAdvance('n');
        header->resizeSection(AgentModel::Status, 8 * letter + 22);
        header->resizeSection(AgentModel::State, 12 * letter);
        showWhenEmpty(table_, [this] {
            if (!filter_->text().isEmpty())
                return tr("No agent matches the filter.");
            return session_.info().simulated ? tr("There are no agents. Place some in Edit mode.")
                                             : tr("Agents are listed here as they appear in the run.");
        });

        session_.watch(this, 150, [this] { refresh(); });
        connect(&session_, &Session::opened, this, [this] { idWidth_ = 0; });
        connect(filter_, &QLineEdit::textChanged, this, [this] { refresh(); });
        connect(header, &QHeaderView::sortIndicatorChanged, this, [this] { refresh(); });
        connect(&session_, &Session::selectionChanged, this, [this] { showSelection(true); });
        connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& now) {
                    if (!updating_ && !now.isEmpty())
                        bench_.goTo({}, model_->row(now.front().topLeft()).id);
                });
        connect(table_, &QWidget::customContextMenuRequested, this, [this](QPoint at) { openMenu(at); });
    }

protected:
    void resizeEvent(QResizeEvent*) override { fitColumns(); }

private:
    /// An id is what tells rows apart, so its column is served first.
    void fitColumns() {
        const int letter = fontMetrics().horizontalAdvance('n');
        idWidth_ = std::max(idWidth_, widthForIds(*this, model_->rows(), &AgentView::id) + 14);
        const int ids = std::min(idWidth_, width() / 2);
        const bool compact = width() - ids < 50 * letter;
        model_->setCompact(compact);
        table_->setColumnHidden(AgentModel::Status, compact);
        table_->setColumnHidden(AgentModel::State, compact);
        table_->setColumnWidth(AgentModel::Name, ids);
        table_->setColumnWidth(AgentModel::For,
                               (session_.info().clock.kind == Clock::Kind::Seconds ? 5 : 7) * letter + 4);
    }

    void refresh() {
        const QHeaderView* header = table_->horizontalHeader();
        const AgentModel::Query query{filter_->text(), header->sortIndicatorSection(),
                                      header->sortIndicatorOrder() == Qt::DescendingOrder};
        session_.ask(
            this, "rows",
            [query, words = RunInfo{.reasons = session_.info().reasons}](RunSource& source, Progress&) {
                return AgentModel::arranged(source.agents(), query, words);
            },
            [this, team = session_.team()](std::vector<AgentView> agents) {
                const QScopedValueRollback guard(updating_, true);
                model_->setRows(std::move(agents));
                fitColumns();
                showSelection(std::exchange(team_, team) != team || mustScroll_);
            });
    }

    void showSelection(bool scroll) {
        const QScopedValueRollback guard(updating_, true);
        const auto found = std::ranges::find(model_->rows(), session_.selection(), &AgentView::id);
        const QModelIndex index = model_->index(static_cast<int>(found - model_->rows().begin()), 0);
        // A newly selected agent may only get its row once the cursor has moved.
        mustScroll_ = scroll && !index.isValid();
        // The scroll bar only reaches new rows once they are laid out.
        if (scroll)
            table_->doItemsLayout();
        table_->setAutoScroll(scroll);
        table_->selectionModel()->setCurrentIndex(index,
                                                  QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        if (!index.isValid())
            table_->clearSelection();
        table_->setAutoScroll(true);
    }

    void openMenu(QPoint at) {
        const QModelIndex index = table_->indexAt(at);
        if (!index.isValid())
            return;
        QMenu menu(this);
        emit bench_.find<PanelMenus>()->agentMenu(&menu, std::string(model_->row(index).id));
        if (!menu.isEmpty())
            menu.exec(table_->viewport()->mapToGlobal(at));
    }

    Workbench& bench_;
    Session& session_;
    QLineEdit* filter_ = new QLineEdit;
    QTableView* table_ = new QTableView;
    AgentModel* model_ = new AgentModel(session_, this);
    /// The team that the rows are of.
    std::string team_;
    bool updating_ = false;
    bool mustScroll_ = false;
    /// It only grows during a run, so that the columns stand still.
    int idWidth_ = 0;
};

} // namespace

void addAgentList(Workbench& bench) {
    bench.addDock({"agents", QObject::tr("Agents"), Modes::Simulate, Slot::Left, 10}, new AgentList(bench));
}

} // namespace reeve::editor
