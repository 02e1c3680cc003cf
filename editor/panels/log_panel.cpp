#include "core/source/run_source.h"
#include "editor/canvas/art.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTableView>

namespace reeve::editor {
namespace {

class LogModel : public RowModel<LogEntry> {
public:
    enum Column { Time, Agent, Text };

    LogModel(const Session& session, QObject* parent)
        : RowModel({tr("Time"), tr("Agent"), tr("Event")}, parent), session_(session) {}

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const LogEntry& entry = row(index);
        const int column = index.column();
        if (role == Qt::DisplayRole)
            return column == Time ? clockText(session_.info().clock, entry.tick)
                                  : qt(column == Agent ? entry.agent : entry.text);
        if (role == Qt::ToolTipRole)
            return plainTip(column == Time ? tr("Tick %1").arg(entry.tick)
                                           : qt(entry.agent + ' ' + entry.text).trimmed());
        if (role == Qt::ForegroundRole && (column == Time || entry.tick > session_.tick()))
            return theme::muted();
        if (role == Qt::DecorationRole && column == Text && entry.trouble)
            return art::icon("badge_idle");
        return {};
    }

private:
    const Session& session_;
};

/// The events up to the cursor.
class LogPanel : public QWidget {
public:
    explicit LogPanel(Workbench& bench) : session_(bench.session()) {
        QBoxLayout* row = beginPanel(this);
        filter_->setPlaceholderText(tr("Filter"));
        filter_->setClearButtonEnabled(true);
        level_->addItems({tr("Trouble only"), tr("Main events"), tr("Every node")});
        level_->setCurrentIndex(Main);
        row->addWidget(filter_, 1);
        row->addWidget(level_);
        row->addWidget(selected_);
        layout()->addWidget(table_);
        table_->setObjectName("log_table");
        table_->setModel(model_);
        styleAsList(table_);
        table_->horizontalHeader()->hide();
        table_->horizontalHeader()->setStretchLastSection(true);
        table_->setColumnWidth(LogModel::Time, fontMetrics().horizontalAdvance("Day 000 00:00") + 6);
        showWhenEmpty(table_, [] { return tr("No event up to the cursor matches. Run on, or widen the filter."); });

        const auto refresh = [this] {
            jumpedTo_.reset();
            load();
        };
        session_.watch(this, 300, [this] { load(); });
        connect(&session_, &Session::runChanged, this, [this] { jumpedTo_.reset(); });
        connect(filter_, &QLineEdit::textChanged, this, refresh);
        connect(level_, &QComboBox::currentIndexChanged, this, refresh);
        connect(selected_, &QCheckBox::toggled, this, refresh);
        const auto jump = [this, &bench](const QModelIndex& index) {
            const LogEntry entry = model_->row(index);
            jumpedTo_ = entry.tick;
            bench.goTo(entry.tick,
                       selected_->isChecked() ? ""
                       : entry.agent.empty()  ? entry.object
                                              : entry.agent,
                       entry.at);
        };
        connect(table_, &QTableView::clicked, this, jump);
        connect(table_, &QTableView::activated, this, jump);
    }

private:
    enum Level { Trouble, Main, Nodes };

    void load() {
        // The list stays as it is while the cursor is on a row of it, so that the later rows can be clicked too.
        if (jumpedTo_ && !session_.running() && (*jumpedTo_ == session_.tick() || session_.pending(&session_))) {
            table_->viewport()->update();
            return;
        }
        jumpedTo_.reset();
        LogQuery query{.to = session_.tick(), .nodes = level_->currentIndex() == Nodes, .limit = 500};
        if (selected_->isChecked())
            query.subject = session_.selection();
        query.keep = [words = filter_->text().split(' ', Qt::SkipEmptyParts),
                      trouble = level_->currentIndex() == Trouble](const LogEntry& entry) {
            return (entry.trouble || !trouble) && std::ranges::all_of(words, [&](const QString& word) {
                       return qt(entry.agent + ' ' + entry.text).contains(word, Qt::CaseInsensitive);
                   });
        };
        session_.ask(
            this, "events", [query](RunSource& source, Progress&) { return source.events(query); },
            [this](std::vector<LogEntry> entries) {
                const bool atEnd = table_->verticalScrollBar()->value() == table_->verticalScrollBar()->maximum();
                table_->clearSelection();
                model_->setRows(std::move(entries));
                table_->setColumnWidth(LogModel::Agent, widthForIds(*this, model_->rows(), &LogEntry::agent));
                if (atEnd || !session_.running())
                    table_->scrollToBottom();
            });
    }

    Session& session_;
    QLineEdit* filter_ = new QLineEdit;
    QComboBox* level_ = new QComboBox;
    QCheckBox* selected_ = new QCheckBox(tr("Selection only"));
    QTableView* table_ = new QTableView;
    LogModel* model_ = new LogModel(session_, this);
    std::optional<Tick> jumpedTo_;
};

} // namespace

void addLogPanel(Workbench& bench) {
    bench.addDock({"log", QObject::tr("Log"), Modes::Simulate, Slot::BottomRight, 40}, new LogPanel(bench));
}

} // namespace reeve::editor
