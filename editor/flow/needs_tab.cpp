// Everybody's needs at the cursor: a row an agent, and a column a need.

#include "core/base/stable_sort.h"
#include "core/base/to_front.h"
#include "core/source/run_source.h"
#include "editor/canvas/art.h"
#include "editor/flow/bar_delegate.h"
#include "editor/flow/measured_flow.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTableView>

namespace reeve::editor {
namespace {

class NeedsModel : public QAbstractTableModel {
public:
    NeedsModel(const Session& session, QObject* parent) : QAbstractTableModel(parent), session_(session) {}

    const std::vector<AgentNeeds>& rows() const { return rows_; }
    /// Empty for the column of agents.
    std::string needAt(int column) const {
        return column > 0 && column <= std::ssize(needs_) ? needs_[column - 1] : "";
    }

    /// With a need to sort by, the lowest come first.
    void setRows(std::vector<AgentNeeds> rows, const std::string& sortedBy) {
        std::vector<std::string> needs;
        for (const AgentNeeds& row : rows)
            for (const Amount& level : row.levels)
                if (std::ranges::count(needs, level.name) == 0)
                    needs.push_back(level.name);
        moveToFront(needs, [](const std::string& need) { return need != "health"; });
        stableSort(rows, [&](const AgentNeeds& row) { return levelOf(row, sortedBy).value_or(1e9); });
        const bool isSameShape = needs == needs_ && rows.size() == rows_.size();
        if (!isSameShape)
            beginResetModel();
        rows_ = std::move(rows);
        needs_ = std::move(needs);
        if (!isSameShape)
            endResetModel();
        else if (!rows_.empty())
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(needs_.size()) + 1;
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
            return {};
        return section == 0 ? tr("Agent") : titleOf(needAt(section));
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const AgentNeeds& row = rows_[index.row()];
        if (role == Qt::ToolTipRole)
            return plainTip(summaryOf(session_.info(), row.agent));
        if (index.column() == 0)
            return role == Qt::DisplayRole ? QVariant(qt(row.agent.id))
                   : role == Qt::DecorationRole
                       ? QVariant(art::icon(art::iconOfAgent(session_.info().looks, row.agent.type)))
                       : QVariant();
        const std::string need = needAt(index.column());
        const std::optional<double> level = levelOf(row, need);
        if (!level)
            return {};
        const double share = need == "health" ? row.agent.health : *level / 100;
        if (role == BarDelegate::Share)
            return share;
        if (role == BarDelegate::ToneOfBar)
            return toneOf(need, 100 * share);
        return role == Qt::DisplayRole ? QVariant(QString::number(*level, 'f', 0)) : QVariant();
    }

private:
    static std::optional<double> levelOf(const AgentNeeds& row, const std::string& need) {
        const auto found = std::ranges::find(row.levels, need, &Amount::name);
        return found == row.levels.end() ? std::nullopt : std::optional(found->value);
    }

    /// Past its first threshold a need is only wanted, which is the usual state of things.
    BarDelegate::Tone toneOf(const std::string& need, double level) const {
        const std::vector<NeedLine>& needs = session_.info().needs;
        const auto line = std::ranges::find(needs, need, &NeedLine::name);
        std::vector<double> thresholds;
        if (line != needs.end())
            std::ranges::transform(line->thresholds, std::back_inserter(thresholds), &NeedLine::Threshold::level);
        std::ranges::sort(thresholds, std::greater());
        const double urgent = thresholds.size() > 1 ? thresholds.back() : 25;
        const double pressing = thresholds.size() > 2 ? thresholds[1] : std::max(urgent + 15, 40.0);
        return level <= urgent ? BarDelegate::Bad : level <= pressing ? BarDelegate::Warning : BarDelegate::Good;
    }

    const Session& session_;
    std::vector<AgentNeeds> rows_;
    std::vector<std::string> needs_;
};

class NeedsTab : public QWidget {
public:
    explicit NeedsTab(Workbench& bench) : session_(bench.session()) {
        auto* caption = new TextLine;
        caption->setText({}, tr("Click a need to sort by it, and to plot it for everyone."));
        beginPanel(this)->addWidget(caption);
        table_->setObjectName("needs_grid");
        table_->setAccessibleName(tr("Everybody's needs"));
        table_->setModel(model_);
        table_->setItemDelegate(new BarDelegate(table_));
        styleAsList(table_);
        table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 11);
        table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        table_->horizontalHeader()->setMinimumSectionSize(56);
        showWhenEmpty(table_, [] { return tr("Nobody has needs, and nobody is hurt."); });
        layout()->addWidget(table_);
        session_.watch(this, 200, [this] { load(); });
        connect(table_, &QTableView::clicked, this, [this](const QModelIndex& index) {
            session_.select(std::string(model_->rows()[index.row()].agent.id));
        });
        connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, [this, &bench](int column) {
            sortedBy_ = model_->needAt(column);
            table_->horizontalHeader()->setSortIndicatorShown(column > 0);
            table_->horizontalHeader()->setSortIndicator(column, Qt::AscendingOrder);
            load();
            if (column > 0)
                emit bench.find<PanelMenus>()->needPlotAsked(sortedBy_);
        });
    }

private:
    void load() {
        session_.ask(
            this, "needs", [](RunSource& source, Progress&) { return source.needs(); },
            [this](std::vector<AgentNeeds> rows) {
                int widest = 60;
                for (const AgentNeeds& row : std::span(rows).first(std::min<std::size_t>(rows.size(), 200)))
                    widest = std::max(widest, fontMetrics().horizontalAdvance(qt(row.agent.id)));
                model_->setRows(std::move(rows), sortedBy_);
                table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Fixed);
                table_->setColumnWidth(0, std::min(widest, 180) + 36);
                const auto& all = model_->rows();
                const auto selected =
                    std::ranges::find(all, session_.selection(), [](const AgentNeeds& row) { return row.agent.id; });
                table_->selectionModel()->select(
                    selected == all.end() ? QModelIndex() : model_->index(static_cast<int>(selected - all.begin()), 0),
                    QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            });
    }

    Session& session_;
    NeedsModel* model_ = new NeedsModel(session_, this);
    QTableView* table_ = new QTableView;
    std::string sortedBy_;
};

} // namespace

QWidget* makeNeedsTab(Workbench& bench) {
    return new NeedsTab(bench);
}

} // namespace reeve::editor
