#include "core/base/text.h"
#include "core/expect/expectations.h"
#include "core/source/run_source.h"
#include "core/study/expectation_makers.h"
#include "editor/document/document.h"
#include "editor/explaining/findings.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/study/expectation_dialog.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QBoxLayout>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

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
        add_ = addButton("add", "Add an expectation", &ExpectationPanel::askNew);
        edit_ = addButton("edit", "Edit the expectation", &ExpectationPanel::editCurrent);
        remove_ = addButton("remove", "Remove the expectation", &ExpectationPanel::removeCurrent);
        list_->setObjectName("expectation_list");
        list_->setFrameShape(QFrame::NoFrame);
        list_->setWordWrap(true);
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        list_->setSpacing(2);
        layout()->addWidget(list_);
        showWhenEmpty(list_, [this]() -> QString {
            if (!document_.isOpen())
                return "Only a scenario can have expectations.";
            return stale_ || bench_.session().pending(this)
                       ? "Running…"
                       : "Say what must hold of this run: press +, or right-click a breakpoint or a problem.";
        });
        connect(list_, &QListWidget::itemClicked, this, &ExpectationPanel::goToCurrent);
        connect(list_, &QListWidget::itemActivated, this, &ExpectationPanel::goToCurrent);
        connect(list_, &QListWidget::itemDoubleClicked, this, &ExpectationPanel::editCurrent);
        connect(list_, &QListWidget::currentRowChanged, this, &ExpectationPanel::enableButtons);
        connect(&document_, &Document::changed, this, &ExpectationPanel::enableButtons);
        connect(&bench.session(), &Session::runChanged, this, [this] {
            stale_ = true;
            bench_.session().cancel(this, "check");
        });
        bench.session().watch(this, 500, [this] { check(); });
        enableButtons();
    }

    /// Puts the one-click way to keep `record` in a context menu.
    void offer(QMenu& menu, const std::optional<Value>& record) {
        const bool isGoal = record && record->has("by");
        QAction* action = menu.addAction(isGoal ? "E&xpect this by " + menuText("day " + qt((*record)["by"].text()))
                                                : "E&xpect that this never happens",
                                         this, [this, record] { keep(record.value_or(Value())); });
        action->setObjectName("expect");
        action->setEnabled(record && document_.isOpen());
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange && !results_.empty())
            showResults();
        QWidget::changeEvent(event);
    }

private:
    void check() {
        if (!std::exchange(stale_, false))
            return;
        total_->setText({}, "Running…");
        bench_.session().askAside(
            this, "check", [](RunSource& source) { return source.checkExpectations(); },
            [this](const Result<std::vector<ExpectationResult>>& results) {
                results_ = results.value_or(std::vector<ExpectationResult>());
                showResults();
            });
    }

    void showResults() {
        const int current = list_->currentRow();
        list_->clear();
        for (const ExpectationResult& result : results_) {
            const QString when = clockText(bench_.session().info().clock, result.tick);
            auto* item =
                new QListWidgetItem(result.held ? "✓ " + qt(result.name)
                                                : QString("✗ %1\n%2: %3").arg(qt(result.name), when, qt(result.text)),
                                    list_);
            item->setForeground(result.held ? theme::good() : theme::bad());
            item->setToolTip((result.held ? "Held, as of " : "Failed, ") + when + ". Click to go there.");
        }
        list_->setCurrentRow(std::min(current, list_->count() - 1));
        const auto held = std::ranges::count_if(results_, &ExpectationResult::held);
        total_->setText(results_.empty() ? QString() : QString("%1 of %2 held").arg(held).arg(results_.size()), {});
        enableButtons();
    }

    /// The selected expectation's place in the document. Negative if the list on screen is not the document's.
    int current() const {
        return document_.root()["expect"].items().size() == results_.size() ? list_->currentRow() : -1;
    }

    void enableButtons() {
        add_->setEnabled(document_.isOpen());
        edit_->setEnabled(current() >= 0);
        remove_->setEnabled(current() >= 0);
    }

    void goToCurrent() {
        if (list_->currentRow() < 0)
            return;
        const ExpectationResult result = results_[list_->currentRow()];
        bench_.goTo(result.tick, result.agents.empty() ? std::string() : result.agents.front());
    }

    void add(const Value& record) {
        if (std::ranges::count(document_.root()["expect"].items(), record) == 0)
            document_.edit("Add an expectation", [&](Value& root) { insertAt(root, {"expect"}, record); });
        bench_.showDock("expectations");
    }

    /// It may name an agent that only an order in this run has placed, which the dialog lets the user put right.
    void keep(const Value& record) {
        if (mistakesInExpectation(record, document_).isEmpty())
            add(record);
        else
            editExpectation(this, document_, record, [this](const Value& changed) { add(changed); });
    }

    void askNew() {
        editExpectation(this, document_, {}, [this](const Value& record) { add(record); });
    }

    void editCurrent() {
        const int index = current();
        if (index < 0)
            return;
        editExpectation(this, document_, document_.root()["expect"].items()[index], [this, index](const Value& record) {
            document_.edit("Change an expectation", [&](Value& root) { setAt(root, {"expect", index}, record); });
        });
    }

    void removeCurrent() {
        if (const int index = current(); index >= 0)
            document_.edit("Remove an expectation", [&](Value& root) { removeAt(root, {"expect", index}); });
    }

    Workbench& bench_;
    Document& document_;
    QListWidget* list_;
    TextLine* total_;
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
