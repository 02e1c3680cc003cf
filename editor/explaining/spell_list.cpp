#include "editor/canvas/art.h"
#include "editor/explaining/findings.h"
#include "editor/models/row_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QHeaderView>
#include <QTableView>

namespace reeve::editor {
namespace {

class SpellModel : public RowModel<IdleSpell> {
public:
    enum Column { Agent, Length, From, Reason };

    SpellModel(const Session& session, QObject* parent)
        : RowModel({tr("Agent"), tr("Idle for"), tr("From"), tr("Reason")}, parent), session_(session) {}

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const IdleSpell& spell = row(index);
        const Clock& clock = session_.info().clock;
        const bool stuck = spell.status == Status::Stuck;
        if (role == Qt::DecorationRole && index.column() == Reason)
            return art::icon(art::iconOfBadge(stuck ? Badge::Stuck : Badge::Idle));
        if (role == Qt::ForegroundRole && index.column() == From)
            return theme::muted();
        if (role == Qt::ToolTipRole)
            return plainTip(tr("%1, from %2 to %3. Click to read why.")
                                .arg(qt(spell.agent), clockText(clock, spell.from), clockText(clock, spell.to)));
        if (role != Qt::DisplayRole)
            return {};
        switch (index.column()) {
        case Agent:
            return qt(spell.agent);
        case Length:
            return qt(clock.duration(spell.to - spell.from));
        case From:
            return clockText(clock, spell.from);
        default:
            return stuck ? tr("stuck: %1").arg(qt(spell.label)) : qt(spell.label);
        }
    }

private:
    const Session& session_;
};

/// The stretches in which work was lost, the longest first. A click goes to one, for the Why panel to explain.
class SpellList : public QTableView {
public:
    SpellList(Workbench& bench, Findings& findings) : model_(new SpellModel(bench.session(), this)) {
        setObjectName("spell_table");
        setModel(model_);
        styleAsList(this);
        horizontalHeader()->setStretchLastSection(true);
        setColumnWidth(SpellModel::Length, fontMetrics().horizontalAdvance("00 min 00 s") + 20);
        setColumnWidth(SpellModel::From, fontMetrics().horizontalAdvance("Day 00 00:00") + 12);
        showWhenEmpty(this, [&bench, &findings] {
            if (const Report* report = findings.report().get())
                return tr("No work is lost to idleness up to %1.").arg(clockText(report->clock, report->ticks));
            return bench.session().isOpen() ? tr("Going through the run…")
                                            : tr("A run's idle spells are listed here, the longest first.");
        });

        findings.showIn(this);
        connect(&findings, &Findings::changed, this, [this, &findings] { fill(findings.report().get()); });
        for (const auto chosen : {&QTableView::clicked, &QTableView::activated})
            connect(this, chosen, this, [this, &bench](const QModelIndex& index) {
                const IdleSpell spell = model_->row(index);
                bench.goTo(spell.seenAt, spell.agent);
                bench.showDock("why");
            });
    }

private:
    void fill(const Report* report) {
        std::vector<IdleSpell> spells = report ? report->spells : std::vector<IdleSpell>();
        const IdleSpell chosen =
            selectionModel()->hasSelection() && currentIndex().isValid() ? model_->row(currentIndex()) : IdleSpell();
        const auto found = std::ranges::find_if(
            spells, [&](const IdleSpell& each) { return each.agent == chosen.agent && each.from == chosen.from; });
        const auto row = static_cast<int>(found - spells.begin());
        model_->setRows(std::move(spells));
        // The selection follows its spell to its new rank.
        setAutoScroll(false);
        selectionModel()->setCurrentIndex(model_->index(row, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        setAutoScroll(true);
        setColumnWidth(SpellModel::Agent, widthForIds(*this, model_->rows(), &IdleSpell::agent));
        viewport()->update();
    }

    SpellModel* model_;
};

} // namespace

void addSpellList(Workbench& bench) {
    bench.addDock({"spells", QObject::tr("Idle spells"), Modes::Simulate, Slot::Bottom, 25},
                  new SpellList(bench, *bench.find<Findings>()));
}

} // namespace reeve::editor
