#include "core/edit/definitions.h"
#include "core/edit/jobs.h"
#include "core/edit/things.h"
#include "core/scenario/rules.h"
#include "editor/authoring/page.h"
#include "editor/authoring/text_table.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>

namespace reeve::editor {
namespace {

constexpr int noJob = 0;
/// What a click gives a kind of work, with room for others before it.
constexpr int usualPriority = 3;
constexpr int lastRank = std::numeric_limits<int>::max();

class JobsPage : public Page {
public:
    explicit JobsPage(const Desk& desk) : Page(desk) {
        grid_->setObjectName("jobs grid");
        grid_->setSelectionBehavior(QAbstractItemView::SelectItems);
        grid_->horizontalHeader()->setStretchLastSection(false);
        grid_->horizontalHeader()->setDefaultAlignment(Qt::AlignCenter);
        grid_->setEmptyText("Put agents, and buildings that have a job, on the map. Their jobs are ranked here.");
        for (QLineEdit* filter : {agentFilter_, buildingFilter_}) {
            filter->setClearButtonEnabled(true);
            filter->setPlaceholderText(filter == agentFilter_ ? "Agents, by name or type"
                                                              : "Buildings or kinds of work");
            connect(filter, &QLineEdit::textChanged, this, [this] { refresh(); });
        }
        left = {"Filter",
                column({agentFilter_, buildingFilter_,
                        hint("A number is the job's rank: an agent does its first job for as long as it can, "
                             "and the next while that is blocked.\n\n"
                             "Under a kind of work it is a priority: the agent takes the best open task of any such "
                             "building, 1 first. The Work tab makes the kinds.\n\n"
                             "Click a cell to give the job or take it away.\n\nType 1 to 9 to rank the "
                             "selected cells, and 0 or Delete to clear them. "
                             "Drag, or click a heading, to select many.")})};
        centre = {"Jobs", grid_};
        right = {"Ranking", column({title_, ranking_})};
        connect(grid_, &QAbstractItemView::clicked, this, [this] {
            if (QGuiApplication::keyboardModifiers() == Qt::NoModifier &&
                grid_->selectionModel()->selectedIndexes().size() == 1)
                toggle();
        });
        connect(grid_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this] { showRanking(); });
        grid_->keyPressed = [this](const QKeyEvent& key) {
            const bool digit = key.key() >= Qt::Key_0 && key.key() <= Qt::Key_9;
            if (digit)
                rank(key.key() - Qt::Key_0);
            else if (key.key() == Qt::Key_Space)
                toggle();
            return digit || key.key() == Qt::Key_Space;
        };
    }

    void refresh() override {
        jobs_ = jobsAtStart(document().root(), document().clock());
        agents_.clear();
        buildings_.clear();
        works_.clear();
        QStringList columns;
        for (const WorkDef& work : document().rules().works) {
            if (qt(work.name).contains(buildingFilter_->text(), Qt::CaseInsensitive)) {
                works_.push_back(work.name);
                columns << titleOf(work.name);
            }
        }
        std::set<std::string> assigned;
        for (const auto& [agent, buildings] : jobs_)
            assigned.insert(buildings.begin(), buildings.end());
        for (const MapThing& thing : document().things().all()) {
            const QString filter = (thing.isAgent ? agentFilter_ : buildingFilter_)->text();
            if (!filter.isEmpty() &&
                !qt(thing.id() + ' ' + thing.record["type"].text()).contains(filter, Qt::CaseInsensitive))
                continue;
            if (thing.isAgent) {
                agents_.push_back(thing.id());
            } else if (thing.type && thing.type->job &&
                       (!thing.type->work || !filter.isEmpty() || assigned.contains(thing.id()))) {
                buildings_.push_back(thing.id());
                columns << qt(thing.id());
            }
        }
        grid_->reshape(static_cast<int>(agents_.size()), columns,
                       [this](int row) { return row < std::ssize(agents_) ? qt(agents_[row]) : QString(); });
        for (int column = 0; column < columns.size(); ++column)
            grid_->setColumnWidth(column,
                                  std::clamp(grid_->fontMetrics().horizontalAdvance(columns[column]) + 20, 64, 200));
        showRanking();
    }

    Commands commands() override {
        return {.remove = [this] { rank(noJob); }, .selectAll = [this] { grid_->selectAll(); }};
    }

    bool reveal(const JsonPath&) override { return false; }

private:
    /// What the agent's type gives it for a kind of work.
    int inheritedPriority(const MapThing& agent, const std::string& work) const {
        const WorkId id = document().rules().works.find(work);
        return agent.type && id.index < agent.type->priorities.size() ? agent.type->priorities[id.index] : noJob;
    }

    int priorityOf(const std::string& id, const std::string& work) const {
        const MapThing* agent = document().things().find(id);
        if (!agent)
            return noJob;
        const Member* own = findNamed(agent->record["work"], work);
        return own ? static_cast<int>(std::clamp(own->value.number(), 0.0, 9.0)) : inheritedPriority(*agent, work);
    }

    /// Writes only what differs from the agent's type.
    void setPriority(Value& root, const MapThing& agent, const std::string& work, int priority) const {
        const JsonPath table = agent.path() / "work";
        const Member* own = findNamed(agent.record["work"], work);
        const JsonPath path = table / (own ? own->key : work);
        if (priority != inheritedPriority(agent, work))
            return setAt(root, path, priority);
        removeAt(root, path);
        if (valueAt(root, table).members().empty())
            removeAt(root, table);
    }

    /// The kinds of work come first, and then the buildings.
    int rankAt(int row, int column) const {
        if (row < std::ssize(agents_) && column < std::ssize(works_))
            return priorityOf(agents_[row], works_[column]);
        column -= static_cast<int>(works_.size());
        const auto own =
            row < std::ssize(agents_) && column < std::ssize(buildings_) ? jobs_.find(agents_[row]) : jobs_.end();
        if (own == jobs_.end())
            return noJob;
        const auto found = std::ranges::find(own->second, buildings_[column]);
        return found == own->second.end() ? noJob : static_cast<int>(found - own->second.begin()) + 1;
    }

    QVariant cell(int row, int column, int role) const {
        const int rank = rankAt(row, column);
        if (role == Qt::TextAlignmentRole)
            return Qt::AlignCenter;
        if (rank != noJob && role == Qt::BackgroundRole)
            return theme::faded(theme::good(), 0.45 / rank);
        return rank != noJob && role == Qt::DisplayRole ? QVariant(rank) : QVariant();
    }

    void toggle() {
        if (const QModelIndex at = grid_->currentIndex(); at.isValid())
            rank(rankAt(at.row(), at.column()) == noJob ? lastRank : noJob);
    }

    void rank(int wanted) {
        Jobs changed;
        std::vector<std::pair<MapThing, std::string>> priorities;
        for (const QModelIndex& at : grid_->selectionModel()->selectedIndexes()) {
            const std::string& agent = agents_[at.row()];
            if (at.column() < std::ssize(works_)) {
                priorities.emplace_back(*document().things().find(agent), works_[at.column()]);
                continue;
            }
            const std::string& building = buildings_[at.column() - works_.size()];
            std::vector<std::string>& own = changed.try_emplace(agent, jobs_[agent]).first->second;
            std::erase(own, building);
            if (wanted != noJob)
                own.insert(own.begin() + std::min<std::ptrdiff_t>(wanted - 1, std::ssize(own)), building);
        }
        document().edit("Rank jobs", [&](Value& root) {
            setJobs(root, document().clock(), changed);
            for (const auto& [agent, work] : priorities)
                setPriority(root, agent, work, wanted == lastRank ? usualPriority : wanted);
        });
    }

    void showRanking() {
        const int row = grid_->currentIndex().row();
        const bool any = row >= 0 && row < std::ssize(agents_);
        title_->setText(any ? qt(agents_[row]) : QString());
        QStringList lines;
        for (const std::string& building : any ? jobs_[agents_[row]] : std::vector<std::string>()) {
            const MapThing* thing = document().things().find(building);
            const bool known = thing && thing->type && thing->type->job && thing->type->job->state;
            lines << QString("%1. %2 at %3")
                         .arg(QString::number(lines.size() + 1),
                              known ? titleOf(document().rules().states[thing->type->job->state].name) : "Work",
                              qt(building));
        }
        for (int priority = 1; any && priority <= 9; ++priority) {
            QStringList kinds;
            for (const WorkDef& work : document().rules().works)
                if (priorityOf(agents_[row], work.name) == priority)
                    kinds << spokenName(work.name);
            if (!kinds.empty())
                lines << QString("Priority %1: %2").arg(QString::number(priority), kinds.join(", then "));
        }
        ranking_->setText(!any            ? "Select a cell to see that agent's jobs."
                          : lines.empty() ? "It starts with no job."
                                          : lines.join('\n'));
    }

    TextTable* grid_ = new TextTable([this](int row, int column, int role) { return cell(row, column, role); });
    QLineEdit* agentFilter_ = new QLineEdit;
    QLineEdit* buildingFilter_ = new QLineEdit;
    QLabel* title_ = heading();
    QLabel* ranking_ = hint();
    Jobs jobs_;
    std::vector<std::string> agents_;
    std::vector<std::string> works_;
    std::vector<std::string> buildings_;
};

} // namespace

std::unique_ptr<Page> makeJobsPage(const Desk& desk) {
    return std::make_unique<JobsPage>(desk);
}

} // namespace reeve::editor
