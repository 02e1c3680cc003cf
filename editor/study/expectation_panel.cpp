#include "core/base/text.h"
#include "core/expect/expectations.h"
#include "core/files/files.h"
#include "core/recording/expectation_file.h"
#include "core/source/run_source.h"
#include "core/study/expectation_makers.h"
#include "editor/document/document.h"
#include "editor/explaining/findings.h"
#include "editor/explaining/repair_list.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/study/expectation_dialog.h"
#include "editor/study/expectation_store.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

bool isOfExpectations(const Repairs::Topic& topic) {
    return topic == Repairs::Topic();
}

class ExpectationPanel : public QWidget {
public:
    explicit ExpectationPanel(Workbench& bench)
        : bench_(bench), document_(*bench.find<Document>()), list_(new QListWidget), total_(new TextLine) {
        QBoxLayout* top = beginPanel(this);
        top->addWidget(total_, 1);
        const auto addButton = [&](const char* glyph, const char* tip, void (ExpectationPanel::*pressed)()) {
            QToolButton* button = smallButton(glyph, tip);
            button->setObjectName(glyph);
            connect(button, &QToolButton::clicked, this, pressed);
            top->addWidget(button);
            return button;
        };
        repair_->setObjectName("repair");
        repair_->setText("Repair");
        repair_->setToolTip("Look for the mistake in the rules, schedules and orders that makes them fail");
        connect(repair_, &QToolButton::clicked, this, [this] { bench_.find<Repairs>()->search({}); });
        top->addWidget(repair_);
        add_ = addButton("add", "Add an expectation", &ExpectationPanel::askNew);
        edit_ = addButton("edit", "Edit the expectation", &ExpectationPanel::editCurrent);
        remove_ = addButton("remove", "Remove the expectation", &ExpectationPanel::removeCurrent);
        list_->setObjectName("expectation_list");
        list_->setFrameShape(QFrame::NoFrame);
        list_->setWordWrap(true);
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        list_->setSpacing(2);
        layout()->addWidget(list_);
        layout()->addWidget(RepairList::framed(bench, isOfExpectations));
        connect(bench.find<Repairs>(), &Repairs::changed, this, [this] { fitList(); });
        showWhenEmpty(list_, [this]() -> QString {
            if (!store())
                return "Open a scenario or a recording to say what must hold of it.";
            if (!mistakes_.isEmpty())
                return mistakes_;
            return stale_ || bench_.session().pending(this)
                       ? "Running…"
                       : "Say what must hold of this run: press +, or right-click a breakpoint or a problem.";
        });
        connect(list_, &QListWidget::itemClicked, this, &ExpectationPanel::goToCurrent);
        connect(list_, &QListWidget::itemActivated, this, &ExpectationPanel::goToCurrent);
        connect(list_, &QListWidget::itemDoubleClicked, this, &ExpectationPanel::editCurrent);
        connect(list_, &QListWidget::currentRowChanged, this, &ExpectationPanel::enableButtons);
        connect(&document_, &Document::changed, this, &ExpectationPanel::enableButtons);
        connect(&bench.session(), &Session::runChanged, this, [this] { markStale(); });
        connect(&bench.session(), &Session::opened, this, [this] { markStale(); });
        for (const auto changed : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
            connect(&watcher_, changed, this, [this] { followFile(); });
        connect(&bench, &Workbench::fileChanged, this, [this] { followFile(); });
        bench.session().watch(this, 500, [this] { check(); });
        enableButtons();
    }

    /// Puts the one-click way to keep `record` in a context menu.
    void offer(QMenu& menu, const std::optional<Value>& record) {
        const bool isGoal = record && record->has("by");
        QAction* action = menu.addAction(isGoal ? "E&xpect this by " + menuText(timeIn((*record)["by"]))
                                                : "E&xpect that this never happens",
                                         this, [this, record] { keep(record.value_or(Value())); });
        action->setObjectName("expect");
        action->setEnabled(record && store());
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange && !results_.empty())
            showResults();
        QWidget::changeEvent(event);
    }

private:
    bool isRecording() const { return bench_.session().isOpen() && !bench_.session().info().simulated; }

    /// Null if nothing is open.
    ExpectationStore* store() const {
        return document_.isOpen() ? inScenario_.get() : isRecording() ? besideRecording_.get() : nullptr;
    }

    QString timeIn(const Value& when) const {
        return when.isString() ? "day " + qt(when.text()) : clockText(bench_.session().info().clock, when.integer());
    }

    void markStale() {
        stale_ = true;
        bench_.session().cancel(this, "check");
    }

    /// Checks again if the file beside the recording has changed. Its folder is watched too, as it may not exist yet.
    void followFile() {
        if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
            watcher_.removePaths(watched);
        enableButtons();
        if (!isRecording())
            return;
        const QFileInfo file(expectationFileFor(QFileInfo(bench_.file()).filesystemAbsoluteFilePath()));
        watcher_.addPath(file.path());
        if (file.exists())
            watcher_.addPath(file.filePath());
        const std::string bytes = readBytes(file.filesystemFilePath()).value_or("");
        if (std::exchange(fileBytes_, bytes) == bytes)
            return;
        markStale();
        if (isVisible())
            check();
    }

    void check() {
        if (!std::exchange(stale_, false))
            return;
        total_->setText({}, "Running…");
        bench_.session().askAside(
            this, "check", [](RunSource& source) { return source.checkExpectations(); },
            [this](const Result<std::vector<ExpectationResult>>& results) {
                results_ = results.value_or(std::vector<ExpectationResult>());
                mistakes_.clear();
                for (const Diagnostic& mistake : results ? Diagnostics() : results.error())
                    mistakes_ += QString("%1:%2: %3\n")
                                     .arg(QFileInfo(qt(mistake.file)).fileName(), QString::number(mistake.line),
                                          qt(mistake.message));
                showResults();
            });
    }

    void showResults() {
        const int current = list_->currentRow();
        list_->clear();
        for (const ExpectationResult& result : results_) {
            const QString when = clockText(bench_.session().info().clock, result.tick);
            auto* item = new QListWidgetItem(list_);
            item->setForeground(result.held ? theme::good() : theme::bad());
            item->setToolTip((result.held ? "Held, as of " : "Failed, ") + when + ". Click to go there.");
        }
        list_->setCurrentRow(std::min(current, list_->count() - 1));
        const auto held = std::ranges::count_if(results_, &ExpectationResult::held);
        total_->setText(results_.empty() ? QString() : QString("%1 of %2 held").arg(held).arg(results_.size()), {});
        enableButtons();
        fitList();
    }

    /// While they are being repaired, only the names of those that fail stay, above the repairs.
    void fitList() {
        const std::optional<Repairs::Topic>& topic = bench_.find<Repairs>()->topic();
        const bool isShort = topic && isOfExpectations(*topic);
        int height = 2 * list_->spacing();
        for (int row = 0; row < list_->count(); ++row) {
            const ExpectationResult& result = results_[row];
            const QString when = clockText(bench_.session().info().clock, result.tick);
            list_->item(row)->setText((result.held ? "✓ " : "✗ ") + qt(result.name) +
                                      (result.held || isShort ? "" : '\n' + when + ": " + qt(result.text)));
            list_->setRowHidden(row, isShort && result.held);
            height += result.held ? 0 : list_->sizeHintForRow(row) + 2 * list_->spacing();
        }
        list_->setMaximumHeight(isShort ? std::min(height, 6 * fontMetrics().height()) : QWIDGETSIZE_MAX);
    }

    /// The selected expectation's place in its file. Negative if the list on screen is not the file's.
    int current() const { return store() && store()->records().size() == results_.size() ? list_->currentRow() : -1; }

    void enableButtons() {
        repair_->setVisible(document_.isOpen() && !std::ranges::all_of(results_, &ExpectationResult::held));
        add_->setEnabled(store() != nullptr);
        edit_->setEnabled(current() >= 0);
        remove_->setEnabled(current() >= 0);
    }

    void goToCurrent() {
        if (list_->currentRow() < 0)
            return;
        const ExpectationResult result = results_[list_->currentRow()];
        bench_.goTo(result.tick, result.agents.empty() ? std::string() : result.agents.front());
    }

    void edit(const QString& step, FunctionRef<void(Value&, const JsonPath&)> change) {
        if (store())
            store()->edit(step, change);
        followFile();
    }

    void add(const Value& record) {
        if (store() && std::ranges::count(store()->records(), record) == 0)
            edit("Add an expectation", [&](Value& root, const JsonPath& list) { insertAt(root, list, record); });
        bench_.showDock("expectations");
    }

    /// It may name an agent that only an order in this run has placed, which the dialog lets the user put right.
    void keep(const Value& record) {
        store()->check(record, this, [this, record](const QString& mistakes) {
            if (mistakes.isEmpty())
                add(record);
            else if (store())
                editExpectation(this, *store(), record, [this](const Value& changed) { add(changed); });
        });
    }

    void askNew() {
        editExpectation(this, *store(), {}, [this](const Value& record) { add(record); });
    }

    void editCurrent() {
        const int index = current();
        if (index < 0)
            return;
        editExpectation(this, *store(), store()->records()[index], [this, index](const Value& record) {
            edit("Change an expectation",
                 [&](Value& root, const JsonPath& list) { setAt(root, list / index, record); });
        });
    }

    void removeCurrent() {
        if (const int index = current(); index >= 0)
            edit("Remove an expectation", [&](Value& root, const JsonPath& list) { removeAt(root, list / index); });
    }

    Workbench& bench_;
    Document& document_;
    std::unique_ptr<ExpectationStore> inScenario_ = scenarioExpectations(bench_);
    std::unique_ptr<ExpectationStore> besideRecording_ = recordingExpectations(bench_);
    QFileSystemWatcher watcher_;
    std::string fileBytes_;
    /// Why the file beside the recording cannot be read.
    QString mistakes_;
    QListWidget* list_;
    TextLine* total_;
    QToolButton* repair_ = new QToolButton(this);
    QToolButton* add_ = nullptr;
    QToolButton* edit_ = nullptr;
    QToolButton* remove_ = nullptr;
    std::vector<ExpectationResult> results_;
    /// Whether the run has changed since the results were asked for.
    bool stale_ = true;
};

} // namespace

void addExpectations(Workbench& bench) {
    auto* panel = new ExpectationPanel(bench);
    bench.addDock({.id = "expectations", .title = "Expectations", .slot = Slot::LeftLower, .order = 80}, panel);
    const Session& session = bench.session();
    QObject::connect(bench.find<Breakpoints>(), &Breakpoints::rowMenu, panel,
                     [panel, &session](QMenu* menu, const Breakpoint& breakpoint) {
                         panel->offer(*menu, expectationFor(breakpoint, session.info().clock, session.tick()));
                     });
    QObject::connect(bench.find<Findings>(), &Findings::rowMenu, panel,
                     [panel, &session](QMenu* menu, const Problem& problem) {
                         panel->offer(*menu, expectationForProblem(problem, session.info().clock, session.tick()));
                     });
}

} // namespace reeve::editor
