#include "core/scenario/plans.h"
#include "editor/authoring/page.h"
#include "editor/authoring/text_table.h"
#include "editor/canvas/art.h"
#include "editor/widgets/words.h"

#include <QLabel>
#include <QToolButton>

#include <ranges>

namespace reeve::editor {
namespace {

/// Setting one of a pair takes the other out.
constexpr std::array<std::pair<std::string_view, std::string_view>, 2> alternatives = {
    {{"have", "keep"}, {"good", "type"}}};

class GoalsPage : public Page {
public:
    explicit GoalsPage(const Desk& desk) : Page(desk) {
        table_->setObjectName("goals table");
        form_->setObjectName("goal form");
        table_->setEmptyText(
            "With a goal, the scenario has a brain that builds camps and gives out the jobs. Add one on the left.");
        QToolButton* have = textButton("add", "Have some goods", [this] { addGoods("have", 500); });
        have->setObjectName("add goal");
        left = {"Add a goal", scrolled(column({have, hint("Reach an amount once, by a deadline if you like."),
                                               textButton("add", "Keep a stock", [this] { addGoods("keep", 50); }),
                                               hint("Top it up whenever it runs low."),
                                               textButton("add", "Have buildings", [this] { addBuildings(); }),
                                               hint("Find sites, fetch their cost and build them.")}))};
        QWidget* buttons = row({textButton("remove", "Delete", [this] { remove(); })});
        centre = {"Goals", column({table_, buttons}, 0, 4)};
        centre.widget->setFocusProxy(table_);
        right = {"Properties", scrolled(column({title_, help_, form_}))};
        buttons->setEnabled(false);
        connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this, buttons] {
            buttons->setEnabled(!table_->selectedRows().empty());
            showGoal();
        });
        connect(form_, &ParamForm::edited, this, &GoalsPage::set);
    }

    void refresh() override {
        std::vector<int> rows = table_->selectedRows();
        std::erase_if(rows, [&](int row) { return row >= std::ssize(goals()); });
        table_->reshape(static_cast<int>(goals().size()), {"Goal", "By", "Priority"});
        table_->setColumnWidth(0, 240);
        table_->setColumnWidth(1, 120);
        if (rows != table_->selectedRows())
            table_->selectRows(rows);
        showGoal();
    }

    Commands commands() override {
        Commands commands{.selectAll = [this] { table_->selectAll(); }};
        if (shown_ >= 0)
            commands.duplicate = [this] { add(Value(goals()[shown_])); };
        if (!table_->selectedRows().empty())
            commands.remove = [this] { remove(); };
        return commands;
    }

    bool reveal(const JsonPath& path) override {
        if (path.size() < 2 || path[0].key != "goals")
            return false;
        refresh();
        table_->selectRows({path[1].index});
        return true;
    }

private:
    const Value::Array& goals() const { return document().root()["goals"].items(); }

    static QString titleOfGoal(const Value& goal) {
        const int amount = goal[goal.has("keep") ? "keep" : "have"].integer();
        return (goal.has("keep") ? "Keep " : "Have ") +
               (goal.has("type") ? qt(counted(amount, spoken(goal["type"].text())))
                                 : QString::number(amount) + ' ' + spokenName(goal["good"].text()));
    }

    QVariant cell(int row, int column, int role) const {
        if (row >= std::ssize(goals()))
            return {};
        const Value& goal = goals()[row];
        if (role == Qt::DecorationRole && column == 0) {
            if (!desk().checker.mistakesAt({"goals", row}).empty())
                return art::glyph("warning");
            return goal.has("type") ? iconOf(document().rules(), ParamKind::Type, goal["type"].text())
                                    : iconOf(document().rules(), ParamKind::Good, goal["good"].text());
        }
        if (role != Qt::DisplayRole)
            return {};
        if (column == 0)
            return titleOfGoal(goal);
        if (column == 2)
            return QString::number(goal["priority"].integer(findParam(format::goal(), "priority")->fallback.integer()));
        const std::optional<Tick> by = document().clock().parse(goal["by"].text());
        return by ? clockText(document().clock(), *by) : qt(goal["by"].text());
    }

    void showGoal() {
        const std::vector<int> rows = table_->selectedRows();
        shown_ = rows.size() == 1 && rows[0] < std::ssize(goals()) ? rows[0] : -1;
        form_->setVisible(shown_ >= 0);
        title_->setText(shown_ >= 0 ? titleOfGoal(goals()[shown_]) : QString());
        if (shown_ < 0)
            return help_->setText(
                "Select one goal to change it. The brain leaves alone the agents that you give a job.");
        help_->setText("Fill in either Have or Keep, and either Good or Type.");
        form_->display(withNote(format::goal()), goals()[shown_]);
        form_->setMistakes(desk().checker.mistakesAt({"goals", shown_}));
    }

    void set(const std::string& key, const std::optional<Value>& value) {
        if (shown_ < 0)
            return;
        Value goal = withKey(goals()[shown_], withNote(format::goal()), key, value);
        for (const auto& [one, other] : alternatives)
            if (value && (key == one || key == other))
                goal.erase(key == one ? other : one);
        document().edit("Set " + spokenName(key), [&](Value& root) { setAt(root, {"goals", shown_}, goal); });
    }

    void addGoods(const char* key, int amount) {
        const std::vector<std::string> goods = document().names(ParamKind::Good);
        add(Value::object({{key, amount}, {"good", goods.empty() ? "" : goods[0]}}));
    }

    void addBuildings() {
        const Rules& rules = document().rules();
        const auto type = std::ranges::find_if(rules.types, [&](const TypeDef& each) {
            return !each.job && (*rules.plans)[rules.types.idOf(each)].builtFrom;
        });
        add(Value::object({{"have", 4}, {"type", type == rules.types.end() ? "" : type->name}}));
    }

    void add(const Value& goal) {
        const int at = static_cast<int>(goals().size());
        document().edit("Add a goal", [&](Value& root) { insertAt(root, {"goals"}, goal, at); });
        table_->selectRows({at});
        form_->focusKey(goal.members().empty() ? "have" : goal.members()[0].key);
    }

    void remove() {
        const std::vector<int> rows = table_->selectedRows();
        table_->clearSelection();
        document().edit("Delete goals", [&](Value& root) {
            for (const auto row : std::views::reverse(rows))
                removeAt(root, {"goals", row});
        });
    }

    TextTable* table_ = new TextTable([this](int row, int column, int role) { return cell(row, column, role); });
    QLabel* title_ = heading();
    QLabel* help_ = hint();
    ParamForm* form_ = new ParamForm(names());
    int shown_ = -1;
};

} // namespace

std::unique_ptr<Page> makeGoalsPage(const Desk& desk) {
    return std::make_unique<GoalsPage>(desk);
}

} // namespace reeve::editor
