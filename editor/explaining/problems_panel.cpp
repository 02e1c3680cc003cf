#include "core/answers/report.h"
#include "core/base/clockless.h"
#include "editor/authoring/pages.h"
#include "editor/canvas/art.h"
#include "editor/explaining/findings.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QDockWidget>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>

namespace reeve::editor {
namespace {

class ProblemModel : public RowModel<Value> {
public:
    enum Column { Kind, From, Lost, Text };

    ProblemModel(const Session& session, QObject* parent)
        : RowModel({tr("Problem"), tr("From"), tr("Time lost"), tr("What happens")}, parent), session_(session) {}

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const Value& problem = row(index);
        const std::string& kind = problem["kind"].text();
        const Value::Array& causes = problem["causes"].items();
        if (role == Qt::DecorationRole && index.column() == Kind)
            return art::icon(kind == "death"                                 ? "badge_dead"
                             : kind == "deadlock"                            ? "badge_stuck"
                             : kind == "livelock" || kind == "thrashing"     ? "badge_circling"
                             : kind == "accident" || kind == "starved_entry" ? "badge_neglect"
                                                                             : "badge_idle");
        if (role == Qt::ToolTipRole) {
            QString tip = qt(problem["text"].text());
            for (const Value& cause : causes)
                tip += "\n← " + qt(cause["text"].text());
            return plainTip(tip);
        }
        if (role == Qt::ForegroundRole && index.column() == From)
            return theme::muted();
        if (role != Qt::DisplayRole)
            return {};
        if (index.column() == Kind)
            return titleOf(labelOf(kind));
        if (index.column() == From)
            return problem.has("tick") ? clockText(session_.info().clock, problem["tick"].integer()) : tr("Always");
        if (index.column() == Lost)
            return problem["lost"].number() > 0
                       ? qt(formatDuration(session_.info().clock, static_cast<std::int64_t>(problem["lost"].number())))
                       : QString();
        return qt(problem["text"].text() + (causes.empty() ? "" : ' ' + causes.front()["text"].text()));
    }

private:
    const Session& session_;
};

/// The findings of `report`, then those of `check` that the run has not shown yet.
class ProblemsPanel : public QTableView {
public:
    ProblemsPanel(Workbench& bench, Findings& findings)
        : bench_(bench), findings_(findings), model_(new ProblemModel(bench.session(), this)) {
        setObjectName("problems_table");
        setModel(model_);
        styleAsList(this);
        setWordWrap(true);
        setAlternatingRowColors(true);
        setVerticalScrollMode(ScrollPerPixel);
        horizontalHeader()->setStretchLastSection(true);
        setColumnWidth(ProblemModel::Kind, fontMetrics().horizontalAdvance("None in the radius") + 32);
        setColumnWidth(ProblemModel::From, fontMetrics().horizontalAdvance("Day 00 00:00") + 12);
        setColumnWidth(ProblemModel::Lost, fontMetrics().horizontalAdvance("00 h 00 min") + 12);
        setContextMenuPolicy(Qt::CustomContextMenu);
        showWhenEmpty(this, [this] { return emptyText(); });

        findings.showIn(this);
        connect(&findings, &Findings::changed, this, [this] { fill(); });
        connect(&bench, &Workbench::modeChanged, this, [this] { fill(); });
        connect(
            horizontalHeader(), &QHeaderView::sectionResized, this, [this] { fitRows(); }, Qt::QueuedConnection);
        for (const auto chosen : {&QTableView::clicked, &QTableView::activated})
            connect(this, chosen, this, [this](const QModelIndex& index) { reveal(Value(model_->row(index))); });
        connect(this, &QWidget::customContextMenuRequested, this, [this](QPoint at) {
            if (const QModelIndex index = indexAt(at); index.isValid()) {
                const Value problem = model_->row(index);
                QMenu menu;
                menu.addAction(art::glyph("why"), tr("Show it"), this, [&] { reveal(problem); });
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
            return findings_.checked().isNull()
                       ? tr("Jobs and needs that can never work are listed here, once the scenario has no mistakes.")
                       : tr("No problems: every job and need can be served.");
        if (findings_.report().isNull())
            return bench_.session().isOpen() ? tr("Going through the run…")
                                             : tr("Whatever costs a run time is listed here, the worst first.");
        const RunInfo& info = bench_.session().info();
        return tr("No problems up to %1.").arg(clockText(info.clock, findings_.report()["ticks"].integer())) +
               (info.live ? tr(" Run on: an entry is a problem once it has been blocked for an hour.") : QString());
    }

    void fill() {
        const Value::Array inRun = editing() ? Value::Array() : findings_.report()["problems"].items();
        std::vector<Value> rows = inRun;
        for (const Value& problem : findings_.checked().items()) {
            const auto same = [&](const Value& other) {
                return other["kind"] == problem["kind"] && other["state"] == problem["state"] &&
                       other["objects"] == problem["objects"];
            };
            if (std::ranges::none_of(inRun, same))
                rows.push_back(problem);
        }
        // A run's problems are only sought while they are on screen, so a count on their tab would go stale.
        if (auto* dock = qobject_cast<QDockWidget*>(parentWidget()))
            dock->setWindowTitle(rows.empty() || !editing() ? tr("Problems") : tr("Problems (%1)").arg(rows.size()));
        model_->setRows(std::move(rows));
        setColumnHidden(ProblemModel::From, editing());
        setColumnHidden(ProblemModel::Lost, editing());
        fitRows();
        viewport()->update();
    }

    void fitRows() {
        constexpr int mostFitted = 100;
        for (int row = 0; row < std::min(model_->rowCount(), mostFitted); ++row)
            resizeRowToContents(row);
    }

    void reveal(const Value& problem) {
        const auto first = [&](std::string_view key) {
            return problem[key].items().empty() ? std::string() : problem[key].items().front().text();
        };
        auto* pages = bench_.find<Pages>();
        if (!problem.has("tick") && problem.has("nodes") && pages)
            return pages->reveal(JsonPath{"rules"} / "states" / problem["state"].text() / "nodes" / first("nodes"));
        if (editing()) {
            // Edit mode takes over the selection of Simulate mode.
            bench_.session().select(first("objects").empty() ? first("agents") : first("objects"));
            if (pages)
                pages->open("Map");
            return bench_.goTo({}, bench_.session().selection());
        }
        bench_.goTo(problem.has("tick") ? std::optional(problem["seen_at"].integer(problem["tick"].integer()))
                                        : std::nullopt,
                    first("agents"));
        bench_.showDock("why");
    }

    Workbench& bench_;
    Findings& findings_;
    ProblemModel* model_;
};

} // namespace

void addProblemsPanel(Workbench& bench) {
    bench.addDock({"problems", QObject::tr("Problems"), Modes::Both, Slot::Bottom, 20},
                  new ProblemsPanel(bench, *new Findings(bench)));
}

} // namespace reeve::editor
