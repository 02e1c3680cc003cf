#include "core/base/text.h"
#include "core/edit/json_text.h"
#include "core/files/platform.h"
#include "core/files/shell_word.h"
#include "core/scenario/plans.h"
#include "core/study/sweep.h"
#include "editor/authoring/given_orders.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/panels/panel_parts.h"
#include "editor/shell/workbench.h"
#include "editor/study/sweep_form.h"
#include "editor/study/sweep_plot.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QMainWindow>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include <numeric>
#include <set>
#include <thread>

namespace reeve::editor {
namespace {

QString labelOf(const std::string& measure, const Scenario& scenario) {
    const std::size_t dot = measure.find('.');
    const std::string group = measure.substr(0, dot);
    const QString name = dot == std::string::npos ? QString() : spokenName(measure.substr(dot + 1));
    if (group == "output")
        return "Output of " + name;
    if (const auto goal = name.toULongLong(); group == "met_at" && scenario.goals && goal < scenario.goals->size())
        return QString("Tick at which “%1” is met").arg(qt(describe((*scenario.goals)[goal], scenario.clock)));
    if (group == "lowest")
        return "Lowest " + name;
    if (group == "idle" || group == "busy" || group == "stuck")
        return titleOf(group) + (name.isEmpty() ? "" : ": " + name) + " (agent-ticks)";
    return titleOf(group);
}

class SweepWindow : public QDialog {
public:
    SweepWindow(Workbench& bench, Document& document) : QDialog(&bench.window()), bench_(bench), document_(document) {
        setObjectName("sweep");
        setWindowTitle("Sweep");
        auto* layout = new QHBoxLayout(this);
        layout->addWidget(makeSetup());
        layout->addLayout(makeResults(), 1);
        makeReminder();
        resize(940, 520);
        redraw_.setSingleShot(true);
        redraw_.setInterval(150);
        connect(&redraw_, &QTimer::timeout, this, &SweepWindow::showResults);
        connect(&document_, &Document::opened, this, [this] {
            hide();
            forget();
            suggestedFor_.reset();
        });
        connect(&document_, &Document::changed, this, [this] { showOpened({}); });
    }

    SweepWindow(const SweepWindow&) = delete;
    SweepWindow& operator=(const SweepWindow&) = delete;
    ~SweepWindow() override { halt(); }

    void present() {
        if (suggestedFor_ != document_.revision())
            if (const ScenarioPtr scenario =
                    loadDraft(document_.content().text(), utf8Path(document_.path().toStdString())).scenario)
                form_->suggest(suggestAxes(*scenario), scenario->clock.format(scenario->clock.dayLength()),
                               !suggestedFor_);
        suggestedFor_ = document_.revision();
        showSetup();
        showResults();
        show();
        raise();
        activateWindow();
    }

protected:
    void showEvent(QShowEvent* event) override {
        QDialog::showEvent(event);
        reminder_->hide();
    }

    void hideEvent(QHideEvent* event) override {
        QDialog::hideEvent(event);
        reminder_->setVisible(opened_.has_value());
    }

private:
    /// Says above the map that the run there is not the scenario's, for as long as this window cannot.
    void makeReminder() {
        reminder_ = new QWidget;
        reminder_->setObjectName("sweep reminder");
        reminded_ = makeLabel("reminded");
        auto* line = new QHBoxLayout(reminder_);
        line->setContentsMargins(8, 2, 4, 2);
        line->addWidget(reminded_, 1);
        line->addWidget(makeButton("sweep plot", "Plot", &SweepWindow::present));
        line->addWidget(makeButton("sweep keep", "Keep", &SweepWindow::keepValues));
        line->addWidget(makeButton("sweep back", "Back to the scenario", &SweepWindow::backToScenario));
        static_cast<QBoxLayout*>(bench_.map().parentWidget()->layout())->insertWidget(0, reminder_);
        reminder_->hide();
    }

    QPushButton* makeButton(const char* name, const QString& text, void (SweepWindow::*pressed)()) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, pressed);
        return button;
    }

    static QLabel* makeLabel(const char* name) {
        auto* label = new QLabel;
        label->setObjectName(name);
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        return label;
    }

    QWidget* makeSetup() {
        form_ = new SweepForm([this] { showSetup(); });
        status_ = makeLabel("status");
        bar_ = new QProgressBar;
        bar_->setFormat("%v of %m");
        start_ = makeButton("start", {}, &SweepWindow::startOrStop);
        start_->setDefault(true);
        QPushButton* copy = makeButton("copy", "&Copy as command", &SweepWindow::copyCommand);
        copy->setToolTip("For a long sweep: the command line can resume, and spread over machines.");
        auto* panel = new QWidget;
        panel->setFixedWidth(300);
        auto* layout = new QVBoxLayout(panel);
        layout->setContentsMargins({});
        for (QWidget* widget : std::initializer_list<QWidget*>{form_, start_, bar_, status_})
            layout->addWidget(widget);
        layout->addStretch();
        layout->addWidget(copy);
        return panel;
    }

    QLayout* makeResults() {
        measure_ = new QComboBox;
        measure_->setObjectName("measure");
        measure_->setMaxVisibleItems(20);
        connect(measure_, &QComboBox::activated, this, [this] {
            chosenMeasure_ = measure_->currentData().toString();
            showResults();
        });
        auto* label = new QLabel("&Plot:");
        label->setBuddy(measure_);
        export_ = makeButton("export", "&Export CSV…", &SweepWindow::exportTable);
        auto* top = new QHBoxLayout;
        top->addWidget(label);
        top->addWidget(measure_, 1);
        top->addWidget(export_);

        plot_ = new SweepPlot([this](std::size_t run) { openRun(run); });
        plot_->setObjectName("plot");
        caption_ = makeLabel("caption");
        keep_ = makeButton("keep", "&Keep these values", &SweepWindow::keepValues);
        back_ = makeButton("back", "&Back to the scenario", &SweepWindow::backToScenario);
        auto* bottom = new QHBoxLayout;
        bottom->addWidget(caption_, 1);
        bottom->addWidget(keep_);
        bottom->addWidget(back_);
        // The plot must not change size under the pointer when the buttons appear.
        bottom->addStrut(fontMetrics().lineSpacing() * 3);
        auto* layout = new QVBoxLayout;
        layout->addLayout(top);
        layout->addWidget(plot_, 1);
        layout->addLayout(bottom);
        return layout;
    }

    void say(const QString& text, bool isMistake) {
        QPalette colours = palette();
        colours.setColor(QPalette::WindowText, isMistake ? theme::bad() : theme::muted());
        status_->setPalette(colours);
        status_->setText(text);
    }

    void showSetup() {
        const auto axes = form_->axes();
        const bool running = worker_.joinable();
        form_->setEnabled(!running);
        bar_->setVisible(running);
        start_->setText(running ? "S&top" : "&Run");
        start_->setEnabled(running || axes);
        double runs = 1;
        for (const SweepAxis& axis : axes.value_or(std::vector<SweepAxis>()))
            runs *= static_cast<double>(axis.values.size());
        say(axes ? qt(counted(static_cast<std::int64_t>(std::min(runs, 1e15)), "run")) : qt(axes.error()), !axes);
    }

    void halt() {
        if (worker_.joinable()) {
            progress_->cancel();
            worker_.join();
        }
    }

    void forget() {
        halt();
        progress_.reset();
        plot_->display(nullptr, nullptr, {}, {});
        sweep_.reset();
        table_ = {};
        allAlike_ = false;
        showOpened({});
    }

    /// Runs `work` on this window's thread, unless another sweep has begun meanwhile.
    template <class Work>
    void post(const std::shared_ptr<Progress>& from, Work work) {
        QMetaObject::invokeMethod(
            this,
            [this, from, work = std::move(work)] {
                if (from == progress_)
                    work();
            },
            Qt::QueuedConnection);
    }

    void startOrStop() {
        if (worker_.joinable()) {
            progress_->cancel();
            return;
        }
        const auto axes = form_->axes();
        if (!axes)
            return;
        if (opened_)
            backToScenario();
        forget();
        progress_ = std::make_shared<Progress>();
        worker_ = std::thread([this, progress = progress_, axes = *axes, content = document_.content(),
                               path = document_.path().toStdString(), until = form_->until()] {
            Result<Sweep> planned = Sweep::plan(content.text(), utf8Path(path), axes, until);
            if (!planned) {
                post(progress, [this, mistakes = planned.error()] { finish(mistakes.front().text()); });
                return;
            }
            const auto sweep = std::make_shared<const Sweep>(std::move(*planned));
            post(progress, [this, sweep] {
                sweep_ = sweep;
                table_.header = sweep->header();
                bar_->setMaximum(static_cast<int>(sweep->runCount()));
            });
            std::vector<std::size_t> runs(sweep->runCount());
            std::iota(runs.begin(), runs.end(), 0);
            sweep->runAll(runs, 0, *progress, [&](std::size_t run, CsvRow row) {
                post(progress, [this, run, row = std::move(row)] { add(run, row); });
            });
            post(progress, [this] { finish({}); });
        });
        bar_->setValue(0);
        showSetup();
        showResults();
    }

    void add(std::size_t run, const CsvRow& row) {
        table_.rows[run] = row;
        bar_->setValue(static_cast<int>(table_.rows.size()));
        if (!redraw_.isActive())
            redraw_.start();
    }

    void finish(const std::string& mistake) {
        worker_.join();
        showSetup();
        showResults();
        const std::vector<const CsvRow*> failed = table_.failures();
        if (!mistake.empty())
            say(qt(mistake), true);
        else if (!failed.empty())
            say(qt(counted(std::ssize(failed), "run") +
                   " could not start: " + failed.front()->at(table_.header.size() - 2)),
                true);
        else
            say(QString("Finished %1 of %2.")
                    .arg(table_.rows.size())
                    .arg(qt(counted(static_cast<std::int64_t>(sweep_->runCount()), "run"))),
                false);
    }

    /// Offers the measures that were ever other than 0, and prefers the first that varies.
    void showResults() {
        QString varying;
        const QSignalBlocker quiet(measure_);
        measure_->clear();
        for (std::size_t index = 1; sweep_ && index < sweep_->measures().size(); ++index) {
            const std::string& measure = sweep_->measures()[index];
            std::set<std::string_view> values;
            for (auto row = table_.rows.begin(); row != table_.rows.end() && values.size() < 3; ++row)
                values.insert(row->second[1 + sweep_->axes().size() + index]);
            values.erase("");
            if (values.size() > 1 && varying.isEmpty())
                varying = qt(measure);
            if (values.size() > values.count("0") || measure == "deaths")
                measure_->addItem(labelOf(measure, sweep_->base()), qt(measure));
        }
        measure_->setCurrentIndex(
            std::max(0, measure_->findData(measure_->findData(chosenMeasure_) >= 0 ? chosenMeasure_ : varying)));
        allAlike_ = table_.rows.size() > 1 && varying.isEmpty() && table_.failures().empty();
        measure_->setEnabled(!table_.rows.empty());
        export_->setEnabled(!table_.rows.empty());
        plot_->display(sweep_.get(), &table_, measure_->currentData().toString().toStdString(),
                       measure_->currentText());
        showOpened(opened_);
    }

    void showOpened(std::optional<std::size_t> run) {
        opened_ = run;
        keep_->setVisible(run.has_value());
        back_->setVisible(run.has_value());
        reminder_->setVisible(run && isHidden());
        reminded_->setText(run ? "A run of the sweep, with " + qt(sweep_->describe(*run)) : QString());
        if (run)
            caption_->setText(QString("The main window shows the run with %1%2. Your scenario is unchanged.")
                                  .arg(qt(sweep_->describe(*run)),
                                       bench_.find<GivenOrders>()->all().empty()
                                           ? ""
                                           : ", and with the orders under What if, which the sweep did not have"));
        else if (allAlike_)
            caption_->setText("Every run gave the same figures, so these values make no difference. Click a dot to "
                              "open that run and see why.");
        else
            caption_->setText(table_.rows.empty() ? "Choose what to vary, and press Run."
                                                  : "Each dot is a run: click one to open it. The line is the mean "
                                                    "over the seeds, and the band their spread.");
    }

    void openRun(std::size_t run) {
        if (const auto scenario = sweep_->scenarioOf(run)) {
            bench_.runScenario(document_.path(), scenarioText(*scenario), false);
            bench_.setMode(Mode::Simulate);
            showOpened(run);
        }
    }

    void backToScenario() {
        bench_.runScenario(document_.path(), document_.content().text(), false);
        showOpened({});
    }

    void keepValues() {
        if (!opened_)
            return;
        const std::size_t run = *opened_;
        const auto varied = sweep_->applyTo(document_.root(), run);
        if (!varied)
            say(qt(varied.error()), true);
        else if (!document_.edit("Use " + qt(sweep_->describe(run)), [&](Value& root) { root = *varied; }))
            backToScenario();
    }

    void copyCommand() {
        const std::string file =
            document_.path().isEmpty() ? bench_.file().toStdString() : document_.path().toStdString();
        QApplication::clipboard()->setText(QString("reeve sweep %1 %2 -o sweep.csv")
                                               .arg(file.empty() ? "FILE" : qt(shellWord(file)), form_->options()));
        say(document_.isModified() ? "Copied. Save the scenario before you run it." : "Copied.", false);
    }

    void exportTable() {
        if (exportFile(this, "sweep.csv", "Tables (*.csv)", QByteArray::fromStdString(table_.csv())))
            say("The table is saved.", false);
    }

    Workbench& bench_;
    Document& document_;
    /// The document's revision when the form last had suggestions from it.
    std::optional<int> suggestedFor_;
    std::shared_ptr<Progress> progress_;
    std::thread worker_;
    std::shared_ptr<const Sweep> sweep_;
    SweepTable table_;
    std::optional<std::size_t> opened_;
    bool allAlike_ = false;
    QString chosenMeasure_;
    QTimer redraw_;
    SweepForm* form_ = nullptr;
    QPushButton* start_ = nullptr;
    QProgressBar* bar_ = nullptr;
    QLabel* status_ = nullptr;
    QComboBox* measure_ = nullptr;
    QPushButton* export_ = nullptr;
    SweepPlot* plot_ = nullptr;
    QLabel* caption_ = nullptr;
    QPushButton* keep_ = nullptr;
    QPushButton* back_ = nullptr;
    QWidget* reminder_ = nullptr;
    QLabel* reminded_ = nullptr;
};

} // namespace

void addSweeps(Workbench& bench) {
    Document& document = *bench.find<Document>();
    auto window = std::make_shared<QPointer<SweepWindow>>();
    QAction* action = bench.addAction({.id = "sweep", .text = "S&weep…", .menu = Menu::Run, .order = 700},
                                      [&bench, &document, window] {
                                          if (!*window)
                                              *window = new SweepWindow(bench, document);
                                          (*window)->present();
                                      });
    action->setEnabled(document.isOpen());
    QObject::connect(&document, &Document::opened, action,
                     [action, &document] { action->setEnabled(document.isOpen()); });
}

} // namespace reeve::editor
