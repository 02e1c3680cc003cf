#include "core/answers/report.h"
#include "core/edit/definitions.h"
#include "editor/authoring/given_orders.h"
#include "editor/authoring/pages.h"
#include "editor/canvas/art.h"
#include "editor/explaining/findings.h"
#include "editor/explaining/repair_list.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>

namespace reeve::editor {
namespace {

bool isAcceptable(const Problem& problem) {
    return problem.tick && !problem.state.empty() && std::ranges::count(acceptableReasons(), problem.kind) > 0;
}

const char* badgeFor(const Problem& problem) {
    const std::string& kind = problem.kind;
    if (kind == "death" || kind == "deadlock")
        return kind == "death" ? "badge_dead" : "badge_stuck";
    if (kind == "accident" || kind == "starved_entry" || kind == "empty_need")
        return "badge_neglect";
    const std::array loops{"livelock", "thrashing", "repeating", "to_and_fro", "thrown_away"};
    return std::ranges::count(loops, kind) > 0 ? "badge_circling" : "badge_idle";
}

class ProblemModel : public RowModel<Problem> {
public:
    enum Column { Kind, From, Lost, Text, Accept, Mend };

    explicit ProblemModel(QObject* parent)
        : RowModel({tr("Problem"), tr("From"), tr("Time lost"), tr("What happens"), "", ""}, parent) {}

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const Problem& problem = row(index);
        const std::vector<Cause>& causes = problem.causes;
        if (index.column() == Mend)
            return !problem.tick                ? QVariant()
                   : role == Qt::DisplayRole    ? tr("Repair")
                   : role == Qt::ForegroundRole ? theme::accent()
                   : role == Qt::ToolTipRole    ? tr("Look for the mistake in the rules, schedules and orders")
                                                : QVariant();
        if (index.column() == Accept)
            return !isAcceptable(problem)       ? QVariant()
                   : role == Qt::DisplayRole    ? tr("Accept")
                   : role == Qt::ForegroundRole ? theme::accent()
                   : role == Qt::ToolTipRole    ? tr("Write in the rules that this wait is normal, and no problem")
                                                : QVariant();
        if (role == Qt::DecorationRole && index.column() == Kind && !problem.causedBy)
            return art::icon(badgeFor(problem));
        if (role == Qt::ToolTipRole) {
            QString tip = qt(sentence(problem.what, voice_));
            for (const Cause& cause : causes)
                tip += "\n← " + qt(sentence(cause.whole(), voice_));
            return plainTip(tip);
        }
        if (role == Qt::ForegroundRole && index.column() == From)
            return theme::muted();
        if (role != Qt::DisplayRole)
            return {};
        if (index.column() == Kind)
            return (problem.causedBy ? QString(3 + 3 * depths_[index.row()], ' ') + "↳ " : "") +
                   qt(problem.heading(voice_));
        if (index.column() == From)
            return problem.tick ? clockText(voice_.clock, *problem.tick) : tr("Always");
        if (const std::int64_t lost = problem.lostAsListed(); index.column() == Lost)
            return lost > 0 ? qt(voice_.clock.duration(lost)) : QString();
        // An effect's cause is the row above it.
        const auto root =
            problem.place().empty() ? causes.begin() : std::ranges::find(causes, problem.place(), &Cause::where);
        return qt(sentence(problem.what, voice_) +
                  (root == causes.end() || problem.causedBy ? "" : ' ' + sentence(root->whole(), voice_)));
    }

    void setProblems(std::vector<Problem> problems, const Voice& voice) {
        voice_ = voice;
        depths_ = depthsOf(problems);
        setRows(std::move(problems));
    }

private:
    Voice voice_;
    std::vector<int> depths_;
};

/// The findings of `report`, then those of `check` that the run has not shown yet.
class ProblemsPanel : public QTableView {
public:
    ProblemsPanel(Workbench& bench, Findings& findings)
        : bench_(bench), findings_(findings), model_(new ProblemModel(this)) {
        setObjectName("problems_table");
        setModel(model_);
        styleAsList(this);
        setWordWrap(true);
        setAlternatingRowColors(true);
        setVerticalScrollMode(ScrollPerPixel);
        horizontalHeader()->setStretchLastSection(false);
        horizontalHeader()->setSectionResizeMode(ProblemModel::Text, QHeaderView::Stretch);
        setColumnWidth(ProblemModel::Accept, fontMetrics().horizontalAdvance(tr("Accept")) + 16);
        setColumnWidth(ProblemModel::Mend, fontMetrics().horizontalAdvance(tr("Repair")) + 16);
        setColumnWidth(ProblemModel::Kind, fontMetrics().horizontalAdvance("No wheat for kitchen_1") + 48);
        setColumnWidth(ProblemModel::From, fontMetrics().horizontalAdvance("Day 00 00:00") + 12);
        setColumnWidth(ProblemModel::Lost, fontMetrics().horizontalAdvance("00 h 00 min") + 12);
        setContextMenuPolicy(Qt::CustomContextMenu);
        showWhenEmpty(this, [this] { return emptyText(); });

        findings.showIn(this);
        connect(&findings, &Findings::changed, this, [this] { fill(); });
        connect(&bench, &Workbench::modeChanged, this, [this] { fill(); });
        connect(bench.find<Repairs>(), &Repairs::changed, this, [this] { fitRows(); });
        connect(
            horizontalHeader(), &QHeaderView::sectionResized, this, [this] { fitRows(); }, Qt::QueuedConnection);
        connect(this, &QTableView::activated, this,
                [this](const QModelIndex& index) { reveal(Problem(model_->row(index))); });
        connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
            const Problem problem = model_->row(index);
            if (index.column() == ProblemModel::Accept && isAcceptable(problem))
                accept(problem);
            else if (index.column() == ProblemModel::Mend && problem.tick)
                repair(problem);
            else
                reveal(problem);
        });
        connect(this, &QWidget::customContextMenuRequested, this, [this](QPoint at) {
            if (const QModelIndex index = indexAt(at); index.isValid()) {
                const Problem problem = model_->row(index);
                QMenu menu;
                menu.addAction(art::glyph("why"), tr("Show it"), this, [&] { reveal(problem); });
                if (!problem.place().empty())
                    menu.addAction(art::glyph("edit"), tr("Open its cause in Edit"), this,
                                   [&] { bench_.find<Pages>()->reveal(pathOf(problem.place())); });
                if (isAcceptable(problem) && bench_.session().info().simulated)
                    menu.addAction(tr("Accept this wait"), this, [&] { accept(problem); });
                if (problem.tick && bench_.session().info().simulated)
                    menu.addAction(tr("Look for a repair"), this, [&] { repair(problem); });
                emit findings_.rowMenu(&menu, problem);
                menu.exec(viewport()->mapToGlobal(at));
            }
        });
    }

protected:
    int sizeHintForRow(int row) const override { return QTableView::sizeHintForRow(row) + 6; }

private:
    bool editing() const { return bench_.mode() == Mode::Edit; }

    QString emptyText() const {
        if (editing())
            return !findings_.checked()
                       ? tr("Jobs and needs that can never work are listed here, once the scenario has no mistakes.")
                       : tr("No problems found without running.");
        if (!findings_.report())
            return bench_.session().isOpen() ? tr("Going through the run…")
                                             : tr("Whatever costs a run time is listed here, the worst first.");
        const RunInfo& info = bench_.session().info();
        return tr("No problems up to %1.").arg(clockText(info.clock, findings_.report()->ticks)) +
               (info.simulated ? tr(" Run on: an entry is a problem once it has been blocked for an hour.")
                               : QString());
    }

    void fill() {
        const Report* report = editing() ? nullptr : findings_.report().get();
        const std::vector<Problem> inRun = report ? report->problems : std::vector<Problem>();
        std::vector<Problem> rows = inRun;
        for (const Problem& problem : findings_.checked().value_or(std::vector<Problem>())) {
            const auto same = [&](const Problem& other) {
                return other.kind == problem.kind && other.state == problem.state && other.objects == problem.objects;
            };
            if (std::ranges::none_of(inRun, same))
                rows.push_back(problem);
        }
        // A run's problems are only sought while they are on screen, so a count on their tab would go stale.
        if (auto* dock = qobject_cast<QDockWidget*>(parentWidget()->parentWidget()))
            dock->setWindowTitle(rows.empty() || !editing() ? tr("Problems") : tr("Problems (%1)").arg(rows.size()));
        setColumnHidden(ProblemModel::Accept,
                        !bench_.session().info().simulated || std::ranges::none_of(rows, isAcceptable));
        model_->setProblems(std::move(rows), report ? report->voice() : Voice{bench_.session().info().clock});
        setColumnHidden(ProblemModel::Mend, inRun.empty() || !bench_.session().info().simulated);
        setColumnHidden(ProblemModel::From, editing());
        setColumnHidden(ProblemModel::Lost, editing());
        fitRows();
        viewport()->update();
    }

    void fitRows() {
        constexpr int mostFitted = 100;
        for (int row = 0; row < std::min(model_->rowCount(), mostFitted); ++row)
            resizeRowToContents(row);
        // While a problem is being repaired, its row alone stays, above the repairs.
        const std::optional<Repairs::Topic>& topic = bench_.find<Repairs>()->topic();
        int kept = -1;
        for (int row = model_->rowCount(); topic && topic->problem && !editing() && row-- > 0;)
            if (const Problem& each = model_->row(model_->index(row, 0)); each.kind == topic->problem->kind &&
                                                                          each.state == topic->problem->state &&
                                                                          each.tick == topic->problem->tick)
                kept = row;
        for (int row = 0; row < model_->rowCount(); ++row)
            setRowHidden(row, kept >= 0 && row != kept);
        setMaximumHeight(kept < 0 ? QWIDGETSIZE_MAX
                                  : horizontalHeader()->height() + rowHeight(kept) + 2 * frameWidth());
    }

    void repair(const Problem& problem) { bench_.find<Repairs>()->search({.problem = problem}); }

    /// A job's wait is accepted for the type of its building, and any other for its state.
    void accept(const Problem& problem) {
        const Document& document = *bench_.find<Document>();
        const bool isJobs = !problem.workplaceType.empty();
        const Definition definition(document.scenario(), isJobs ? tables::types : tables::states,
                                    isJobs ? problem.workplaceType : problem.state);
        Value::Array reasons = itemsOf(definition.effective()["accept"]);
        if (std::ranges::count(reasons, Value(problem.kind)) == 0)
            reasons.emplace_back(problem.kind);
        Content content = document.content();
        Value own = definition.own();
        definition.setOwn(content.root, own.set("accept", std::move(reasons)));
        const Tick reach = findings_.report() ? findings_.report()->ticks : 0;
        bench_.find<GivenOrders>()->edit(tr("Accept a wait"), content);
        // The run starts anew, and the list should cover as much of it as before.
        if (!editing())
            bench_.goTo(reach, bench_.session().selection());
        bench_.notify(tr("The rules now accept \"%1\" for %2. Undo takes that back.")
                          .arg(qt(problem.label), spokenName(definition.name())));
    }

    void reveal(const Problem& problem) {
        const auto first = [](const std::vector<std::string>& names) {
            return names.empty() ? std::string() : names.front();
        };
        auto* pages = bench_.find<Pages>();
        if (problem.order && pages)
            return *problem.order < bench_.find<Document>()->root()["orders"].items().size()
                       ? pages->reveal({"orders", *problem.order})
                       : bench_.showDock("what_if");
        if (!problem.where.empty() && pages)
            return pages->reveal(pathOf(problem.where));
        if (editing()) {
            // Edit mode takes over the selection of Simulate mode.
            bench_.session().select(first(problem.objects.empty() ? problem.agents : problem.objects));
            if (pages)
                pages->open("Map");
            return bench_.goTo({}, bench_.session().selection());
        }
        bench_.goTo(problem.seenAt ? problem.seenAt : problem.tick, first(problem.agents));
        // The agent's status tells only of the entry that costs it time.
        const bool isEntrys = problem.kind == "starved_entry" || (problem.lost == 0 && !problem.workplaceType.empty());
        emit bench_.find<PanelMenus>()->whyAsked(first(problem.agents), isEntrys ? problem.state : "");
    }

    Workbench& bench_;
    Findings& findings_;
    ProblemModel* model_;
};

} // namespace

void addProblemsPanel(Workbench& bench) {
    auto* panel = new QWidget;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(1);
    column->addWidget(new ProblemsPanel(bench, *new Findings(bench)));
    column->addWidget(RepairList::framed(bench, [](const Repairs::Topic& topic) { return topic.problem.has_value(); }));
    bench.addDock({"problems", QObject::tr("Problems"), Modes::Both, Slot::Bottom, 20}, panel);
}

} // namespace reeve::editor
