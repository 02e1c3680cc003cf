#include "core/files/csv.h"
#include "core/sim/order_text.h"
#include "core/source/run_source.h"
#include "editor/authoring/given_orders.h"
#include "editor/canvas/art.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

#include <cmath>

namespace reeve::editor {
namespace {

QToolButton* textButton(QAction* action, const QString& text) {
    // Not its default action, which would have to go by the short name everywhere.
    QToolButton* button = smallButton({}, action->toolTip());
    button->setIcon(action->icon());
    button->setText(text);
    QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

struct OrderRow {
    std::size_t index = 0;
    Tick tick = 0;
    QString time;
    QString text;
};

class OrderModel : public RowModel<OrderRow> {
public:
    explicit OrderModel(QObject* parent) : RowModel({tr("When"), tr("Order given")}, parent) {}

    QVariant data(const QModelIndex& index, int role) const override {
        if (index.isValid() && role == Qt::DisplayRole)
            return index.column() == 0 ? row(index).time : row(index).text;
        if (index.isValid() && role == Qt::ToolTipRole)
            return plainTip(tr("Tick %1: %2").arg(QString::number(row(index).tick), row(index).text));
        return {};
    }
};

class OrderList : public QWidget {
public:
    OrderList(Workbench& bench, GivenOrders& orders) : session_(bench.session()), orders_(orders) {
        keep_ = bench.addAction(
            {"keep_orders", tr("&Keep the orders in the scenario"), Menu::Debug, 410, {}, "save", Modes::Simulate},
            [this] { orders_.keep(); });
        takeBack_->setIcon(art::glyph("remove"));
        takeBack_->setToolTip(tr("Take back the selected orders (Del)"));
        takeBack_->setShortcut(QKeySequence::Delete);
        takeBack_->setShortcutContext(Qt::WidgetShortcut);
        QBoxLayout* row = beginPanel(this);
        row->addWidget(textButton(keep_, tr("Keep in scenario")));
        row->addStretch();
        QToolButton* takeBack = smallButton({}, takeBack_->text());
        takeBack->setDefaultAction(takeBack_);
        row->addWidget(takeBack);

        table_->setObjectName("given_orders");
        table_->setModel(model_);
        styleAsList(table_);
        table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
        table_->horizontalHeader()->setStretchLastSection(true);
        table_->addAction(takeBack_);
        table_->setContextMenuPolicy(Qt::ActionsContextMenu);
        showWhenEmpty(table_,
                      [] { return tr("Right-click the map to give an order at the cursor. Undo takes it back."); });
        layout()->addWidget(table_);

        connect(takeBack_, &QAction::triggered, this, [this] {
            std::vector<std::size_t> indices;
            for (const QModelIndex& index : table_->selectionModel()->selectedRows())
                indices.push_back(model_->row(index).index);
            table_->clearSelection();
            orders_.takeBack(indices);
        });
        connect(table_, &QTableView::activated, this,
                [this](const QModelIndex& index) { session_.seek(model_->row(index).tick); });
        connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this] { takeBack_->setEnabled(table_->selectionModel()->hasSelection()); });
        connect(&orders, &GivenOrders::changed, this, &OrderList::refresh);
        connect(&session_, &Session::opened, this, [this] { setVisible(session_.info().simulated); });
        refresh();
    }

private:
    void refresh() {
        std::vector<OrderRow> rows;
        for (const Value& order : orders_.all()) {
            const Tick tick = order["tick"].integer();
            rows.push_back({rows.size(), tick, clockText(session_.info().clock, tick), qt(describeOrder(order))});
        }
        std::ranges::sort(rows, {}, [](const OrderRow& row) { return std::pair(row.tick, row.index); });
        keep_->setEnabled(!rows.empty());
        model_->setRows(std::move(rows));
        takeBack_->setEnabled(table_->selectionModel()->hasSelection());
    }

    Session& session_;
    GivenOrders& orders_;
    OrderModel* model_ = new OrderModel(this);
    QTableView* table_ = new QTableView;
    QAction* keep_ = nullptr;
    QAction* takeBack_ = new QAction(tr("Take back"), this);
};

/// A row with no key heads its group.
class ComparisonModel : public RowModel<ComparisonRow> {
public:
    explicit ComparisonModel(QObject* parent)
        : RowModel({QString(), tr("Baseline"), tr("This run"), tr("Change")}, parent) {}

    void setComparison(const Comparison& comparison, bool changesOnly) {
        std::vector<ComparisonRow> rows;
        for (const ComparisonRow& row : comparison.rows) {
            if (changesOnly && changeOf(row) == 0 && row.values[0].has_value() == row.values[1].has_value())
                continue;
            if (rows.empty() || rows.back().group != row.group)
                rows.push_back({.group = row.group});
            rows.push_back(row);
        }
        setRows(std::move(rows));
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const ComparisonRow& it = row(index);
        if (role == Qt::DisplayRole)
            return textOf(it, index.column());
        if (role == Qt::TextAlignmentRole && index.column() > 0)
            return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
        if (role == Qt::FontRole && it.key.empty()) {
            QFont bold;
            bold.setBold(true);
            return bold;
        }
        if (role == Qt::ForegroundRole && index.column() == 3 && gainOf(it) != 0)
            return gainOf(it) > 0 ? theme::good() : theme::bad();
        return {};
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role == Qt::TextAlignmentRole)
            return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
        return RowModel::headerData(section, orientation, role);
    }

    QByteArray csv() const {
        std::string text = csvLine({"measure", "baseline", "this run"});
        for (const ComparisonRow& it : rows()) {
            const auto field = [&](int run) {
                return it.values[run] ? QString::number(*it.values[run], 'g', 10).toStdString() : "";
            };
            if (!it.key.empty())
                text += csvLine({it.group + ": " + it.label, field(0), field(1)});
        }
        return QByteArray::fromStdString(text);
    }

private:
    /// As far as it shows.
    static double changeOf(const ComparisonRow& row) {
        const bool both = !row.key.empty() && row.values[0] && row.values[1];
        return both ? std::round((row.values[1].value_or(0) - row.values[0].value_or(0)) * 10) / 10 : 0;
    }

    static double gainOf(const ComparisonRow& row) {
        using Better = ComparisonRow::Better;
        return row.better == Better::Neither ? 0 : row.better == Better::Higher ? changeOf(row) : -changeOf(row);
    }

    static QString textOf(const ComparisonRow& row, int column) {
        if (row.key.empty())
            return column == 0 ? qt(row.group) : QString();
        if (column == 0)
            return "   " + qt(row.label);
        const int decimals = row.key.find('.') == std::string::npos ? 0 : 1;
        if (column < 3)
            return row.values[column - 1] ? QString::number(row.values[column - 1].value_or(0), 'f', decimals)
                                          : QString("–");
        if (changeOf(row) == 0)
            return {};
        const QString verdict = gainOf(row) > 0 ? tr("better ") : gainOf(row) < 0 ? tr("worse ") : QString();
        return verdict + (changeOf(row) > 0 ? "+" : "−") + QString::number(std::abs(changeOf(row)), 'f', decimals);
    }
};

/// Says where two recordings first differ, and what each has there.
class PartingNote : public QWidget {
public:
    explicit PartingNote(Session& session) : session_(session) {
        text_->setObjectName("parting");
        text_->setTextFormat(Qt::PlainText);
        text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        text_->setWordWrap(true);
        text_->setMinimumWidth(40);
        go_->setObjectName("go_to_parting");
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(8, 2, 8, 4);
        column->addWidget(go_, 0, Qt::AlignLeft);
        column->addWidget(text_, 1, Qt::AlignTop);
        connect(go_, &QPushButton::clicked, this, [this] { session_.seek(at_); });
    }

    void display(const Comparison& comparison) {
        setVisible(comparison.partsAt.has_value());
        at_ = comparison.partsAt.value_or(0);
        const Clock& clock = session_.info().clock;
        go_->setText(clock.kind == Clock::Kind::Ticks
                         ? tr("They part at tick %1").arg(at_)
                         : tr("They part at %1, tick %2").arg(clockText(clock, at_)).arg(at_));
        go_->setToolTip(tr("Go to the first tick at which the recordings differ"));
        constexpr std::size_t mostLines = 3;
        QStringList lines;
        for (const std::size_t side : {0U, 1U}) {
            const std::vector<std::string>& only = comparison.onlyIn.at(side);
            if (!only.empty())
                lines << (side == 0 ? tr("Only in the baseline:") : tr("Only in this run:"));
            for (std::size_t at = 0; at < std::min(only.size(), mostLines); ++at)
                lines << "• " + qt(only[at]);
            if (only.size() > mostLines)
                lines.back() += tr(" (and %1 more)").arg(only.size() - mostLines);
        }
        text_->setText(lines.join('\n'));
    }

private:
    Session& session_;
    QLabel* text_ = new QLabel;
    QPushButton* go_ = new QPushButton;
    Tick at_ = 0;
};

class BaselineTable : public QWidget {
public:
    BaselineTable(Workbench& bench, GivenOrders& orders) : bench_(bench), session_(bench.session()), orders_(orders) {
        pin_ = bench.addAction({"pin_baseline", tr("&Pin this run as the baseline"), Menu::Debug, 420,
                                QKeySequence("Ctrl+B"), "baseline", Modes::Simulate},
                               [this] { pin(false); });
        pinPlain_ = bench.addAction({"pin_baseline_without_orders",
                                     tr("Pin the run &without my orders"),
                                     Menu::Debug,
                                     421,
                                     QKeySequence("Ctrl+Shift+B"),
                                     {},
                                     Modes::Simulate},
                                    [this] { pin(true); });
        unpin_ = bench.addAction(
            {"unpin_baseline", tr("&Unpin the baseline"), Menu::Debug, 422, {}, "close", Modes::Simulate}, [this] {
                setBaseline([](RunSource& source, Progress&) {
                    source.unpinBaseline();
                    return Result<void>();
                });
            });
        compare_ = bench.addAction({"compare_recording",
                                    tr("Compare with another &recording…"),
                                    Menu::Debug,
                                    423,
                                    {},
                                    "open",
                                    Modes::Simulate},
                                   [this] { chooseRecording(); });
        QBoxLayout* row = beginPanel(this);
        QToolButton* pin = textButton(pin_, tr("Pin"));
        pin->setMenu(new QMenu(pin));
        pin->menu()->addActions({pin_, pinPlain_, unpin_});
        pin->setPopupMode(QToolButton::MenuButtonPopup);
        row->addWidget(pin);
        compareButton_ = textButton(compare_, tr("Compare with…"));
        row->addWidget(compareButton_);
        row->addWidget(span_, 1);
        row->addWidget(changesOnly_);
        row->addWidget(export_);

        table_->setObjectName("baseline_table");
        table_->setModel(model_);
        styleAsList(table_);
        QHeaderView* header = table_->horizontalHeader();
        header->setStretchLastSection(false);
        header->setSectionResizeMode(QHeaderView::ResizeToContents);
        header->setSectionResizeMode(0, QHeaderView::Stretch);
        showWhenEmpty(table_, [this] { return emptyText(); });
        auto* body = new QHBoxLayout;
        body->addWidget(parting_, 2);
        body->addWidget(table_, 3);
        static_cast<QBoxLayout*>(layout())->addLayout(body, 1);

        connect(changesOnly_, &QCheckBox::toggled, this, [this] { display(comparison_); });
        connect(export_, &QToolButton::clicked, this,
                [this] { exportFile(this, "comparison.csv", tr("Tables (*.csv)"), model_->csv()); });
        connect(&session_, &Session::opened, this, [this](Session::Moment moment) {
            if (moment == Session::Moment::Start)
                setPinned(false);
        });
        connect(&orders, &GivenOrders::changed, this, [this] { setPinned(pinned_); });
        connect(bench.find<PanelMenus>(), &PanelMenus::baselineAsked, this, [this] {
            setBaseline([](RunSource& source, Progress& progress) { return source.pinBaseline(progress); }, {}, false);
        });
        connect(&session_, &Session::runChanged, this, [this] { stale_ = true; });
        session_.watch(this, 500, [this] { refresh(); });
        setPinned(false);
    }

private:
    bool isRecording() const { return session_.isOpen() && !session_.info().simulated; }

    QString emptyText() const {
        if (!comparison_.rows.empty())
            return isRecording() ? tr("The two runs come to the same.")
                                 : tr("The two runs do not differ up to the cursor.");
        if (pinned_)
            return tr("Comparing the two runs…");
        return isRecording()
                   ? tr("Pin this recording and let the game write it again, or compare it with another. Both show on "
                        "the plots and here.")
                   : tr("Pin a run, then give an order or edit the scenario. Both runs show on the plots and here.");
    }

    void pin(bool withoutOrders) {
        setBaseline([withoutOrders](RunSource& source, Progress& progress) {
            OrderTaker* taker = source.orders();
            if (!withoutOrders || !taker)
                return source.pinBaseline(progress);
            const std::vector<Value> orders = taker->given();
            const Tick tick = source.tick();
            taker->replaceGiven({}, progress);
            Result<void> pinned = source.pinBaseline(progress);
            taker->replaceGiven(orders, progress);
            source.seek(tick, progress);
            return pinned;
        });
    }

    void chooseRecording() {
        auto* dialog = new QFileDialog(this, tr("Compare with"), QFileInfo(bench_.file()).path(),
                                       tr("Recordings (*.jsonl *.ndjson);;All files (*)"));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
            bench_.showDock("what_if");
            setBaseline(
                [file = path.toStdString()](RunSource& source, Progress& progress) {
                    return source.file() ? source.file()->compareWith(file, progress) : Result<void>();
                },
                QFileInfo(path).fileName());
        });
        dialog->open();
    }

    /// `name` is that of the baseline's file, if it is another.
    void setBaseline(std::function<Result<void>(RunSource&, Progress&)> set, const QString& name = {},
                     bool tells = true) {
        session_.change(
            this,
            [set = std::move(set)](RunSource& source, Progress& progress) {
                return set(source, progress).map([&] { return source.hasBaseline(); });
            },
            [this, name, tells](const Result<bool>& has) {
                if (!has)
                    return bench_.showErrors(tr("The baseline could not be set."), has.error());
                name_ = name;
                stale_ = true;
                display({});
                setPinned(*has);
                refresh();
                if (*has && name.isEmpty() && tells)
                    bench_.notify(tr("Pinned. The baseline is dashed on the plots, and compared under What if."));
            });
    }

    void setPinned(bool pinned) {
        pinned_ = pinned;
        pin_->setEnabled(session_.isOpen());
        compare_->setEnabled(isRecording());
        compareButton_->setVisible(isRecording());
        pinPlain_->setEnabled(!orders_.all().empty());
        unpin_->setEnabled(pinned);
        export_->setEnabled(pinned);
        changesOnly_->setEnabled(pinned);
        if (!pinned) {
            session_.cancel(this, "compare");
            display({});
        }
    }

    void refresh() {
        if (!pinned_ || !isVisible())
            return;
        // Recordings are compared whole, wherever the cursor is.
        if (!std::exchange(stale_, false) && isRecording())
            return;
        session_.askAside(
            this, "compare", [](RunSource& source) { return source.compareWithBaseline(); },
            [this](const Comparison& comparison) { display(comparison); });
    }

    void display(const Comparison& comparison) {
        comparison_ = comparison;
        model_->setComparison(comparison, changesOnly_->isChecked());
        parting_->display(comparison);
        span_->setText(comparison.ticks.empty() ? QString() : name_,
                       comparison.ticks.empty()
                           ? QString()
                           : tr("to %1").arg(clockText(session_.info().clock, comparison.ticks.front())));
        table_->viewport()->update();
    }

    Workbench& bench_;
    Session& session_;
    GivenOrders& orders_;
    bool pinned_ = false;
    /// Whether either run has changed since they were last compared.
    bool stale_ = true;
    QString name_;
    PartingNote* parting_ = new PartingNote(session_);
    Comparison comparison_;
    QCheckBox* changesOnly_ = new QCheckBox(tr("Changes only"));
    ComparisonModel* model_ = new ComparisonModel(this);
    QTableView* table_ = new QTableView;
    TextLine* span_ = new TextLine;
    QToolButton* export_ = smallButton("export", tr("Export as CSV"));
    QAction* pin_ = nullptr;
    QAction* pinPlain_ = nullptr;
    QAction* unpin_ = nullptr;
    QAction* compare_ = nullptr;
    QToolButton* compareButton_ = nullptr;
};

} // namespace

void addWhatIf(Workbench& bench) {
    auto* orders = bench.find<GivenOrders>();
    auto* both = new QSplitter;
    both->addWidget(new OrderList(bench, *orders));
    both->addWidget(new BaselineTable(bench, *orders));
    both->setSizes({4000, 6000});
    bench.addDock({"what_if", QObject::tr("What if"), Modes::Simulate, Slot::Bottom, 60}, both);
}

} // namespace reeve::editor
