#include "core/planning/brain.h"
#include "core/sim/simulation.h"
#include "core/source/run_source.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

#include <set>

namespace reeve::editor {
namespace {

constexpr std::size_t mostOrdersShown = 500;

struct StepRow {
    PlanStep step;
    std::string subject;
    std::string crew;
    /// For a goal.
    int orders = 0;
};

struct OrderRow {
    BrainOrder order;
    std::string agent;
};

/// The brain at the cursor, by names.
struct GoalsView {
    bool hasBrain = false;
    std::vector<StepRow> steps;
    /// The latest first.
    std::vector<OrderRow> orders;
};

GoalsView viewOf(RunSource& source, std::optional<std::int32_t> goal) {
    const Simulation* run = source.simulation();
    const BrainState* brain = run ? run->brain() : nullptr;
    if (!brain)
        return {};
    const SimView& sim = run->sim();
    GoalsView view{true};
    std::map<std::int32_t, int> orderCounts;
    for (std::size_t at = 0; at < brain->orders.size(); ++at)
        ++orderCounts[brain->orders[at].goal];
    for (const PlanStep& step : brain->plan)
        view.steps.push_back({step, step.subject ? sim.nameOf(step.subject) : "", crewOf(sim, step),
                              step.parent < 0 ? orderCounts[step.goal] : 0});
    for (std::size_t at = brain->orders.size(); at-- > 0 && view.orders.size() < mostOrdersShown;)
        if (const BrainOrder& order = brain->orders[at]; !goal || order.goal == *goal)
            view.orders.push_back({order, order.written["agent"].isString() ? order.written["agent"].text()
                                                                            : order.written["object"]["id"].text()});
    return view;
}

QString statusWord(GoalStatus status) {
    constexpr std::array<const char*, 4> words = {"✓ Met", "▶ Working", "… Waiting", "✕ Impossible"};
    return QString::fromUtf8(words[static_cast<std::size_t>(status)]);
}

QColor statusColour(GoalStatus status) {
    const std::array colours = {theme::good(), theme::accent(), theme::muted(), theme::bad()};
    return colours[static_cast<std::size_t>(status)];
}

class OrderModel : public RowModel<OrderRow> {
public:
    OrderModel(const Session& session, QObject* parent)
        : RowModel({tr("Time"), tr("Order")}, parent), session_(session) {}

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const BrainOrder& order = row(index).order;
        if (role == Qt::DisplayRole)
            return index.column() == 0 ? clockText(session_.info().clock, order.tick) : qt(order.text);
        if (role == Qt::ForegroundRole && (index.column() == 0 || order.tick > session_.tick()))
            return theme::muted();
        if (role != Qt::ToolTipRole)
            return {};
        QString tip = clockText(session_.info().clock, order.tick) + ": " + qt(order.text);
        for (const std::string& title : order.purpose)
            tip += "\n← " + qt(title);
        return plainTip(tip);
    }

private:
    const Session& session_;
};

/// The brain's tree of goals, and the orders that it has given for them.
class GoalsPanel : public QSplitter {
public:
    explicit GoalsPanel(Workbench& bench) : bench_(bench), session_(bench.session()) {
        setChildrenCollapsible(false);
        setUpTree();
        setUpOrders();
        setStretchFactor(0, 2);
        setStretchFactor(1, 1);
        session_.watch(this, 200, [this] { load(); });
        connect(&session_, &Session::runChanged, this, [this] { jumpedTo_.reset(); });
        connect(&session_, &Session::opened, this, [this](Session::Moment moment) {
            if (moment == Session::Moment::Start)
                introduce();
        });
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        const Qt::Orientation fitting = width() > 2 * height() ? Qt::Horizontal : Qt::Vertical;
        const bool turned = orientation() != fitting || !sized_;
        setOrientation(fitting);
        QSplitter::resizeEvent(event);
        if (turned)
            setSizes({1100, 900});
        sized_ = true;
        showOrSpareOrders();
    }

    void changeEvent(QEvent* event) override {
        QSplitter::changeEvent(event);
        if (event->type() == QEvent::PaletteChange)
            load();
    }

private:
    enum Column { Title, Status, Orders, Detail, Columns };
    enum Role { GoalRole = Qt::UserRole, SubjectRole, PathRole };

    void setUpTree() {
        addWidget(tree_);
        tree_->setObjectName("goal_tree");
        steps_->setHorizontalHeaderLabels({tr("Goal"), tr("Status"), tr("Orders"), tr("Progress")});
        tree_->setModel(steps_);
        tree_->setFrameShape(QFrame::NoFrame);
        tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        tree_->setUniformRowHeights(true);
        tree_->setIndentation(12);
        tree_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        tree_->setAutoScroll(false);
        tree_->setColumnWidth(Orders, fontMetrics().horizontalAdvance(tr("Orders")) + 14);
        tree_->setColumnWidth(Title, fontMetrics().horizontalAdvance("Have 1500 wood by day 2, 08:00") * 6 / 5 + 24);
        tree_->setColumnWidth(Status, fontMetrics().horizontalAdvance(statusWord(GoalStatus::Impossible)) + 12);
        showWhenEmpty(tree_, [this] {
            if (hasBrain_)
                return tr("The brain plans at the first tick. Press Run.");
            return session_.info().simulated
                       ? tr("This scenario has no goals, and so no brain. Add some under Goals in Edit mode, "
                            "or open the example “settlement”.")
                       : tr("Only a simulated scenario has goals.");
        });
        connect(tree_, &QTreeView::collapsed, this,
                [this](const QModelIndex& index) { folded_.insert(index.data(PathRole).toString()); });
        connect(tree_, &QTreeView::expanded, this,
                [this](const QModelIndex& index) { folded_.erase(index.data(PathRole).toString()); });
        connect(tree_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
            if (updating_)
                return;
            const QModelIndexList rows = tree_->selectionModel()->selectedRows();
            goal_ = rows.empty() ? std::nullopt : std::optional(rows[0].data(GoalRole).toInt());
            jumpedTo_.reset();
            load();
        });
        const auto follow = [this](const QModelIndex& index) {
            if (const QString subject = index.siblingAtColumn(Title).data(SubjectRole).toString(); !subject.isEmpty())
                bench_.goTo({}, subject.toStdString());
        };
        connect(tree_, &QTreeView::clicked, this, follow);
        connect(tree_, &QTreeView::activated, this, follow);
    }

    void setUpOrders() {
        auto* side = new QWidget;
        addWidget(side);
        QBoxLayout* row = beginPanel(side);
        row->addWidget(heading_, 1);
        row->addWidget(all_);
        side->layout()->addWidget(detail_);
        side->layout()->addWidget(table_);
        side->hide();
        detail_->setObjectName("goal_detail");
        detail_->setTextFormat(Qt::PlainText);
        detail_->setWordWrap(true);
        detail_->setContentsMargins(6, 0, 6, 4);
        connect(all_, &QToolButton::clicked, this, [this] {
            tree_->clearSelection();
            goal_.reset();
            load();
        });
        table_->setObjectName("goal_orders");
        table_->setModel(orders_);
        styleAsList(table_);
        table_->horizontalHeader()->hide();
        table_->horizontalHeader()->setStretchLastSection(true);
        table_->setColumnWidth(0, fontMetrics().horizontalAdvance("Day 00 00:00") + 10);
        showWhenEmpty(table_, [] { return tr("None up to the cursor."); });
        const auto jump = [this](const QModelIndex& index) {
            const OrderRow row = orders_->row(index);
            jumpedTo_ = row.order.tick;
            bench_.goTo(row.order.tick, row.agent,
                        row.order.subject.isTile() ? std::optional(row.order.subject.tile()) : std::nullopt);
        };
        connect(table_, &QTableView::clicked, this, jump);
        connect(table_, &QTableView::activated, this, jump);
    }

    /// A scenario with goals is about them.
    void introduce() {
        goal_.reset();
        folded_.clear();
        session_.ask(
            &bench_, "introduce goals", [](RunSource& source, Progress&) { return viewOf(source, {}).hasBrain; },
            [this](bool hasBrain) {
                if (hasBrain && bench_.mode() == Mode::Simulate)
                    bench_.showDock("goals");
            });
    }

    /// A small panel has room for the orders only while a goal is selected, whose progress is then written above them.
    void showOrSpareOrders() {
        const bool roomy = orientation() == Qt::Vertical || width() >= fontMetrics().averageCharWidth() * 150;
        widget(1)->setVisible(hasBrain_ && (roomy || goal_));
        for (const Column column : {Orders, Detail})
            tree_->setColumnHidden(column, hasBrain_ && goal_ && !roomy);
    }

    void load() {
        session_.ask(
            this, "goals", [goal = goal_](RunSource& source, Progress&) { return viewOf(source, goal); },
            [this](GoalsView view) { take(std::move(view)); });
    }

    void take(GoalsView view) {
        hasBrain_ = view.hasBrain;
        updating_ = true;
        fill(*steps_->invisibleRootItem(), -1, view.steps);
        updating_ = false;
        const QModelIndex selected = tree_->selectionModel()->selectedRows().value(0);
        const auto goal = std::ranges::find_if(view.steps, [&](const StepRow& row) { return row.step.goal == goal_; });
        heading_->setText(goal == view.steps.end() ? tr("Orders") : qt(goal->step.title), {});
        const QString detail = selected.siblingAtColumn(Detail).data().toString();
        detail_->setText(selected.parent().isValid() ? selected.data().toString() + ": " + detail : detail);
        detail_->setVisible(!detail.isEmpty());
        all_->setVisible(goal_.has_value());
        showOrSpareOrders();
        // The list stays as it is while the cursor is on a row of it, so that the later rows can be clicked too.
        if (jumpedTo_ != session_.tick()) {
            jumpedTo_.reset();
            table_->clearSelection();
            orders_->setRows(std::move(view.orders));
        }
        // One goal's orders are few, and are there to be read in full.
        table_->setWordWrap(goal_.has_value());
        table_->verticalHeader()->setSectionResizeMode(goal_ ? QHeaderView::ResizeToContents : QHeaderView::Fixed);
        table_->viewport()->update();
    }

    /// Changes the items in place, so that the view keeps its scrolling and its selection.
    void fill(QStandardItem& parent, std::int32_t parentStep, const std::vector<StepRow>& steps) {
        int row = 0;
        for (std::int32_t at = parentStep + 1; at < std::ssize(steps) && steps[at].step.parent >= parentStep; ++at) {
            const PlanStep& step = steps[at].step;
            if (step.parent != parentStep)
                continue;
            if (row == parent.rowCount())
                parent.appendRow({new QStandardItem, new QStandardItem, new QStandardItem, new QStandardItem});
            QString detail = qt(capitalised(step.detail));
            if (!steps[at].crew.empty())
                detail = qt(steps[at].crew) + (step.detail.empty() ? "" : " · " + qt(step.detail));
            const std::array texts = {qt(step.title), statusWord(step.status),
                                      steps[at].orders > 0 ? QString::number(steps[at].orders) : QString(), detail};
            for (int column = 0; column < Columns; ++column) {
                parent.child(row, column)->setText(texts[column]);
                parent.child(row, column)->setToolTip(plainTip(texts[Title] + '\n' + detail));
            }
            parent.child(row, Status)->setForeground(statusColour(step.status));
            QStandardItem& item = *parent.child(row++, Title);
            QFont font = tree_->font();
            font.setBold(step.parent < 0);
            item.setFont(font);
            item.setData(step.goal, GoalRole);
            item.setData(qt(steps[at].subject), SubjectRole);
            const QString path =
                parent.data(PathRole).toString() + '/' + QString::number(step.parent < 0 ? step.goal : row);
            item.setData(path, PathRole);
            fill(item, at, steps);
            tree_->setExpanded(item.index(), !folded_.contains(path));
        }
        parent.removeRows(row, parent.rowCount() - row);
    }

    Workbench& bench_;
    Session& session_;
    QTreeView* tree_ = new QTreeView;
    QStandardItemModel* steps_ = new QStandardItemModel(this);
    TextLine* heading_ = new TextLine;
    QLabel* detail_ = new QLabel;
    QToolButton* all_ = smallButton("close", tr("Back to all goals"));
    QTableView* table_ = new QTableView;
    OrderModel* orders_ = new OrderModel(session_, this);
    std::set<QString> folded_;
    /// Whose orders are listed.
    std::optional<std::int32_t> goal_;
    std::optional<Tick> jumpedTo_;
    bool hasBrain_ = false;
    bool updating_ = false;
    bool sized_ = false;
};

} // namespace

void addGoalsPanel(Workbench& bench) {
    bench.addDock({"goals", QObject::tr("Goals"), Modes::Simulate, Slot::Bottom, 70}, new GoalsPanel(bench));
}

} // namespace reeve::editor
