#include "editor/flow/trial_window.h"

#include "core/edit/json_patch.h"
#include "core/edit/things.h"
#include "core/files/platform.h"
#include "core/flow/flow_output.h"
#include "editor/authoring/given_orders.h"
#include "editor/authoring/pages.h"
#include "editor/flow/bar_delegate.h"
#include "editor/flow/design_figures.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QMainWindow>
#include <QProgressBar>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace reeve::editor {
namespace {

class TrialWindow : public QDialog {
public:
    explicit TrialWindow(Workbench& bench)
        : QDialog(&bench.window()), bench_(bench), document_(*bench.find<Document>()) {
        setObjectName("trials");
        setAttribute(Qt::WA_DeleteOnClose);
        subject_->setObjectName("trial_subject");
        subject_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        headline_->setObjectName("trial_headline");
        rows_->setObjectName("trial_rows");
        rows_->setRootIsDecorated(false);
        rows_->setItemDelegate(new BarDelegate(rows_));
        rows_->header()->setStretchLastSection(false);
        bar_->setTextVisible(false);
        bar_->setFixedHeight(4);
        QSizePolicy keepsRoom = bar_->sizePolicy();
        keepsRoom.setRetainSizeWhenHidden(true);
        bar_->setSizePolicy(keepsRoom);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        apply_ = buttons->addButton(tr("&Apply"), QDialogButtonBox::ActionRole);
        apply_->setObjectName("trial_apply");
        apply_->setToolTip(tr("Change the scenario so, and ask again. Undo takes it back."));
        reveal_ = buttons->addButton(tr("&Edit"), QDialogButtonBox::ActionRole);
        auto* layout = new QVBoxLayout(this);
        for (QWidget* widget :
             std::initializer_list<QWidget*>{row({question_, subject_}), headline_, bar_, rows_, method_, buttons})
            layout->addWidget(widget, widget == rows_ ? 1 : 0);
        resize(720, 500);

        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(apply_, &QPushButton::clicked, this, &TrialWindow::apply);
        connect(reveal_, &QPushButton::clicked, this,
                [this] { bench_.find<Pages>()->reveal(pathOf(current()->where)); });
        connect(rows_, &QTreeWidget::currentItemChanged, this, &TrialWindow::enableButtons);
        connect(subject_, &QComboBox::activated, this, &TrialWindow::start);
        connect(&document_, &Document::opened, this, &QDialog::reject);
        connect(&document_, &Document::changed, this, &TrialWindow::startSoon);
        connect(bench.find<GivenOrders>(), &GivenOrders::changed, this, &TrialWindow::startSoon);
        connect(&bench, &QObject::destroyed, this, [this] { delete this; });
        pause_.setSingleShot(true);
        connect(&pause_, &QTimer::timeout, this, &TrialWindow::start);
        connect(&ticker_, &QTimer::timeout, this, [this] {
            if (const Progress* progress = work_.progress())
                bar_->setValue(static_cast<int>(100 * progress->done()));
        });
        ticker_.start(100);
    }

    void ask(bool ofLimits, const std::string& subject) {
        isOfLimits_ = ofLimits;
        setWindowTitle(ofLimits ? tr("What limits it?") : tr("How many do I need?"));
        question_->setText(ofLimits ? tr("What limits") : tr("How many of"));
        reveal_->setVisible(ofLimits);
        subject_->clear();
        const Rules& rules = document_.rules();
        for (const std::string& name : document_.names(ofLimits ? ParamKind::Good : ParamKind::ObjectType)) {
            const auto isOfType = [&](const MapThing& thing) { return thing.type && thing.type->name == name; };
            if (ofLimits || name == subject || std::ranges::any_of(document_.things().all(), isOfType))
                subject_->addItem(iconOf(rules, ofLimits ? ParamKind::Good : ParamKind::Type, name), spokenName(name),
                                  qt(name));
        }
        subject_->setCurrentIndex(std::max(0, subject_->findData(qt(subject))));
        start();
        show();
        raise();
        activateWindow();
    }

private:
    /// What a row would do to the document.
    struct Change {
        QString step;
        Value patch;
        std::string where;
    };

    const Change* current() const {
        const int at = rows_->currentIndex().row();
        return at >= 0 && at < std::ssize(changes_) ? &changes_[at] : nullptr;
    }

    void enableButtons() {
        apply_->setEnabled(current() && !current()->patch.items().empty());
        reveal_->setEnabled(current() != nullptr);
    }

    /// What is listed no longer fits the document, so it cannot be applied.
    void startSoon() {
        work_.cancel();
        changes_.clear();
        rows_->setEnabled(false);
        enableButtons();
        pause_.start(300);
    }

    void start() {
        startSoon();
        pause_.stop();
        bar_->show();
        bar_->setRange(0, isOfLimits_ ? 100 : 0);
        headline_->setText(tr("Running…"));
        TrialRequest request{
            .surroundings = {utf8Path(document_.path().toStdString()), {}, bench_.find<GivenOrders>()->all()},
            .ticks = bench_.find<DesignFigures>()->span()};
        Content(document_.content()).editWithRows([&](const Value& whole) { request.root = whole; });
        const std::string subject = subject_->currentData().toString().toStdString();
        const auto done = [this](const auto& result) {
            bar_->hide();
            rows_->clear();
            rows_->setEnabled(true);
            result ? list(*result)
                   : headline_->setText(tr("It cannot run: %1").arg(qt(result.error().front().message)));
            enableButtons();
        };
        if (isOfLimits_)
            work_.start([=](Progress& progress) { return findLimits(request, subject, progress); }, done);
        else
            work_.start([=](Progress& progress) { return findHowMany(request, subject, progress); }, done);
    }

    void setColumns(const QStringList& titles, int stretched, int width) {
        rows_->setColumnCount(static_cast<int>(titles.size()));
        rows_->setHeaderLabels(titles);
        for (int column = 0; column < titles.size(); ++column) {
            rows_->header()->setSectionResizeMode(column,
                                                  column == stretched ? QHeaderView::Stretch : QHeaderView::Fixed);
            rows_->setColumnHidden(column, false);
            rows_->setColumnWidth(column, width);
        }
    }

    static void setBar(QTreeWidgetItem& item, int column, const std::string& text, double share,
                       BarDelegate::Tone tone) {
        item.setText(column, qt(text));
        item.setData(column, BarDelegate::Share, share);
        item.setData(column, BarDelegate::ToneOfBar, tone);
    }

    void list(const Limits& found) {
        headline_->setText(qt(headlineOf(found)));
        method_->setText(tr("Each row is one run with that one change. Any change moves the result a little, so a few "
                            "percent mean nothing."));
        setColumns({tr("Nudge"), tr("Measured gain")}, 0, 230);
        double most = 1;
        for (const Limit& limit : found.limits)
            most = std::max(most, std::abs(limit.more));
        for (const Limit& limit : found.limits) {
            auto* item = new QTreeWidgetItem(rows_, {qt(capitalised(limit.change)), qt(gainOf(limit, found))});
            item->setToolTip(0, plainTip(item->text(0)));
            if (!limit.isNothing())
                setBar(*item, 1, gainOf(limit, found), std::abs(limit.more) / most,
                       limit.more > 0 ? BarDelegate::Good : BarDelegate::Bad);
            for (int column = 0; limit.isNothing() && column < 2; ++column)
                item->setForeground(column, QColor(128, 133, 141));
            changes_.push_back({item->text(0), limit.patch, limit.where});
        }
        rows_->setCurrentItem(rows_->topLevelItem(0));
    }

    void list(const HowMany& found) {
        headline_->setText(qt(headlineOf(found)));
        method_->setText(
            tr("The Building Agent places new ones. Waits, output and lost work are for a day, over the first %1.")
                .arg(qt(found.clock.duration(found.ticks))));
        setColumns(
            {tr("How many"), tr("In use"), tr("Waited for"), tr("They make"), tr("Work lost"), tr("Expectations")}, 5,
            100);
        const double days = 1.0 * found.ticks / found.clock.dayLength();
        double waited = 1;
        double made = 0;
        double lost = 1;
        for (const CountTrial& trial : found.trials) {
            waited = std::max(waited, trial.use.waited);
            made = std::max(made, trial.made);
            lost = std::max(lost, trial.lost);
        }
        rows_->setColumnHidden(3, made == 0);
        rows_->setColumnHidden(5, !found.hasExpectations);
        rows_->header()->setSectionResizeMode(4, found.hasExpectations ? QHeaderView::Fixed : QHeaderView::Stretch);
        for (const CountTrial& trial : found.trials) {
            auto* item = new QTreeWidgetItem(
                rows_, {QString::number(trial.count) + (trial.count == found.now ? tr(", as now") : "")});
            if (trial.error.empty() && trial.count > 0) {
                setBar(*item, 1, roughly(std::round(100 * trial.use.busy)) + '%', trial.use.busy, BarDelegate::Plain);
                setBar(*item, 2, roughTime(trial.use.waited / days, found.clock), trial.use.waited / waited,
                       BarDelegate::Warning);
                setBar(*item, 3, roughly(trial.made / days), trial.made / std::max(made, 1.0), BarDelegate::Good);
            }
            if (trial.error.empty())
                setBar(*item, 4, roughTime(trial.lost / days, found.clock), trial.lost / lost, BarDelegate::Warning);
            item->setText(5, (trial.holds() ? "✓ " : "✗ ") + qt(verdictOf(trial)) +
                                 (trial.count == found.least ? tr(": the least") : ""));
            item->setToolTip(5, plainTip(item->text(5)));
            item->setForeground(5, trial.holds() ? theme::good() : theme::bad());
            changes_.push_back({tr("Have %1").arg(qt(counted(trial.count, spoken(found.type)))), trial.patch});
            if (trial.count == found.now)
                rows_->setCurrentItem(item);
        }
    }

    void apply() {
        const Change change = *current();
        Content content = document_.content();
        content.editWithRows([&](Value& root) { applyPatch(root, change.patch); });
        bench_.find<GivenOrders>()->edit(change.step, content);
        bench_.notify(tr("%1. Undo takes it back.").arg(change.step));
    }

    Workbench& bench_;
    Document& document_;
    bool isOfLimits_ = true;
    QLabel* question_ = new QLabel;
    QComboBox* subject_ = new QComboBox;
    QLabel* headline_ = heading();
    QLabel* method_ = hint();
    QProgressBar* bar_ = new QProgressBar;
    QTreeWidget* rows_ = new QTreeWidget;
    QPushButton* apply_ = nullptr;
    QPushButton* reveal_ = nullptr;
    std::vector<Change> changes_;
    QTimer pause_;
    QTimer ticker_;
    Background work_;
};

TrialWindow& trialWindow(Workbench& bench) {
    auto* open = static_cast<TrialWindow*>(bench.window().findChild<QDialog*>("trials"));
    return open && open->isVisible() ? *open : *new TrialWindow(bench);
}

} // namespace

void showLimits(Workbench& bench, const std::string& good) {
    trialWindow(bench).ask(true, good);
}

void showHowMany(Workbench& bench, const std::string& type) {
    trialWindow(bench).ask(false, type);
}

} // namespace reeve::editor
