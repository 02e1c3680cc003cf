#include "core/base/text.h"
#include "core/edit/schedule_edits.h"
#include "core/edit/things.h"
#include "core/scenario/rules.h"
#include "editor/authoring/definition_list.h"
#include "editor/authoring/schedule_grid.h"
#include "editor/authoring/text_table.h"
#include "editor/widgets/words.h"

#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QToolButton>

namespace reeve::editor {
namespace {

class SchedulePage : public Page {
public:
    explicit SchedulePage(const Desk& desk) : Page(desk) {
        categories_->list().setSelectionMode(QAbstractItemView::ExtendedSelection);
        erase_->setCheckable(true);
        left = {"Schedules", column({schedules_, heading("Paint with"), categories_, row({erase_}),
                                     hint("Ctrl+click picks several. A right click on the grid picks what is there.")},
                                    2)};
        const auto shift = [this](const char* text, Tick by) {
            return textButton({}, text,
                              [this, by] { change("Shift", shiftedSchedule(schedules_->current().effective(), by)); });
        };
        centre = {"Schedules", column({row({new QLabel(" Shift the schedule"), shift("−1 h", -ticksPerHour),
                                            shift("−15 min", -ScheduleGrid::quarter),
                                            shift("+15 min", ScheduleGrid::quarter), shift("+1 h", ticksPerHour)}),
                                       scrolled(grid_)},
                                      1, 4)};
        centre.widget->setFocusProxy(grid_);
        agents_->setObjectName("schedule agents");
        agents_->verticalHeader()->hide();
        agents_->setEmptyText("Put agents on the map to give them schedules.");
        filter_->setPlaceholderText("Filter by name, type or schedule");
        filter_->setClearButtonEnabled(true);
        assign_->setObjectName("assign schedule");
        right = {"Agents", column({filter_, agents_, row({assign_}),
                                   row({textButton({}, "No schedule", [this] { assign(Value()); }),
                                        textButton({}, "Their type's", [this] { assign(std::nullopt); })})},
                                  1)};

        schedules_->chosen = [this] { refresh(); };
        categories_->chosen = [this] {
            erase_->setChecked(false);
            categories_->refresh();
        };
        connect(filter_, &QLineEdit::textChanged, this, [this] { refresh(); });
        connect(agents_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { nameButton(); });
        connectGrid();
    }

    void refresh() override {
        const Rules& rules = document().rules();
        if (categories_->list().count() == 0)
            categories_->setCurrent(rules.categories[category::work].name);
        schedules_->refresh();
        categories_->refresh();
        // Danger allows that one, whatever the schedule.
        categories_->list().setRowHidden(category::scared.index, true);
        ScheduleGrid::Day day{.current = schedules_->list().currentRow()};
        for (const Schedule& schedule : rules.schedules)
            day.rows.push_back(
                {schedule.name, Definition(document().scenario(), tables::schedules, schedule.name).effective()});
        int unscheduled = 0;
        listed_.clear();
        for (const MapThing& thing : document().things().all()) {
            if (!thing.isAgent)
                continue;
            const ScheduleId id = thing.record.has("schedule") ? rules.schedules.find(thing.record["schedule"].text())
                                  : thing.type                 ? thing.type->schedule
                                                               : ScheduleId();
            ++(id ? day.rows[id.index].agents : unscheduled);
            ++day.agents;
            const Listed agent{
                thing.index,
                {qt(thing.id()), qt(thing.record["type"].text()), id ? qt(rules.schedules[id].name) : "none"}};
            if (agent.cells.join(' ').contains(filter_->text(), Qt::CaseInsensitive))
                listed_.push_back(agent);
        }
        day.atWork.fill(unscheduled);
        for (const Schedule& schedule : rules.schedules)
            for (int at = 0; at < ScheduleGrid::quarters && !schedule.spans.empty(); ++at)
                if ((schedule.allowedAt(at * ScheduleGrid::quarter) & setOf(category::work)) != 0)
                    day.atWork[at] += day.rows[rules.schedules.idOf(schedule).index].agents;
        grid_->setDay(std::move(day));
        agents_->reshape(static_cast<int>(listed_.size()), {"Agent", "Type", "Schedule"});
        nameButton();
    }

    Commands commands() override {
        Commands commands = (categories_->list().hasFocus() ? categories_ : schedules_)->commands();
        commands.selectAll = [this] { agents_->selectAll(); };
        return commands;
    }

    bool reveal(const JsonPath& path) override { return schedules_->reveal(path); }

private:
    struct Listed {
        int index = 0;
        QStringList cells;
    };

    void connectGrid() {
        grid_->rowChosen = [this](int row) { schedules_->list().setCurrentRow(row); };
        grid_->strokeBegan = [this] {
            gesture_ = document().beginGesture();
            blocks_ = schedules_->current().effective();
        };
        grid_->strokeCancelled = [this] { document().abandon(gesture_); };
        grid_->stroked = [this](int from, int to) {
            std::vector<std::string> allow;
            for (int row = 0; row < categories_->list().count() && !erase_->isChecked(); ++row)
                if (const QListWidgetItem* item = categories_->list().item(row); item->isSelected())
                    allow.push_back(foldedName(item->text().toStdString()));
            change("Paint",
                   paintedSchedule(blocks_, from * ScheduleGrid::quarter, (to + 1) * ScheduleGrid::quarter, allow),
                   gesture_);
        };
        grid_->picked = [this](const std::vector<std::string>& allowed) {
            erase_->setChecked(allowed.empty());
            for (int row = 0; row < categories_->list().count() && !allowed.empty(); ++row) {
                QListWidgetItem* item = categories_->list().item(row);
                item->setSelected(std::ranges::count(allowed, foldedName(item->text().toStdString())) > 0);
            }
        };
    }

    void change(const QString& verb, const Value& blocks, Document::Gesture gesture = Document::Gesture::None) {
        const Definition schedule = schedules_->current();
        if (blocks != schedule.effective())
            document().edit(
                verb + ' ' + qt(schedule.name()), [&](Value& root) { schedule.setOwn(root, blocks); }, gesture);
    }

    void nameButton() {
        const auto count = std::ssize(agents_->selectedRows());
        assign_->setEnabled(count > 0);
        assign_->setText(menuText(
            count == 0 ? "Select agents to assign"
                       : QString("Give %1 to %2").arg(qt(schedules_->current().name()), qt(counted(count, "agent")))));
    }

    void assign(const std::optional<Value>& schedule) {
        document().edit("Assign a schedule", [&](Value& root) {
            for (const int row : agents_->selectedRows()) {
                const JsonPath path{"agents", listed_[row].index, "schedule"};
                schedule ? setAt(root, path, *schedule) : removeAt(root, path);
            }
        });
    }

    DefinitionList* schedules_ = new DefinitionList(desk(), tables::schedules, [] { return Value::array(); });
    DefinitionList* categories_ = new DefinitionList(desk(), tables::categories, [] { return Value(); });
    QToolButton* erase_ = textButton("eraser", "Nothing: erase", [] {});
    ScheduleGrid* grid_ = new ScheduleGrid;
    QLineEdit* filter_ = new QLineEdit;
    TextTable* agents_ = new TextTable([this](int row, int column, int role) {
        return role == Qt::DisplayRole && row < std::ssize(listed_) ? QVariant(listed_[row].cells[column]) : QVariant();
    });
    QToolButton* assign_ = textButton("check", {}, [this] { assign(schedules_->current().name()); });
    std::vector<Listed> listed_;
    Document::Gesture gesture_ = Document::Gesture::None;
    /// The schedule when the stroke began.
    Value blocks_;
};

} // namespace

std::unique_ptr<Page> makeSchedulePage(const Desk& desk) {
    return std::make_unique<SchedulePage>(desk);
}

} // namespace reeve::editor
