#include "core/base/json.h"
#include "core/base/text.h"
#include "core/edit/jobs.h"
#include "core/edit/references.h"
#include "core/edit/things.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"
#include "editor/authoring/page.h"
#include "editor/authoring/text_table.h"
#include "editor/canvas/art.h"
#include "editor/tools/map_edits.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <ranges>

namespace reeve::editor {
namespace {

/// "agent ada, to camp, at (2, 5), stock (wood 3)".
QString inWords(const Value& value) {
    if (const std::optional<Pos> at = value.pos())
        return QString("(%1, %2)").arg(at->x).arg(at->y);
    if (value.isString())
        return qt(value.text());
    QStringList parts;
    for (const Member& member : value.members()) {
        const QString text = inWords(member.value);
        parts << spokenName(member.key) + (member.value == Value(true) ? ""
                                           : member.value.isObject()   ? " (" + text + ')'
                                                                       : ' ' + text);
    }
    return value.isObject() ? parts.join(", ") : value.isNull() ? "none" : qt(toJson(value));
}

class OrdersPage : public Page {
public:
    explicit OrdersPage(const Desk& desk) : Page(desk) {
        table_->setObjectName("orders table");
        form_->setObjectName("order form");
        table_->setEmptyText("An order changes the colony at a set time. Add one from the list on the left.");
        left = {"Add an order", scrolled(kinds_)};
        QWidget* buttons = row({textButton("up", "Earlier in the list", [this] { shift(-1); }),
                                textButton("down", "Later", [this] { shift(1); }),
                                textButton("copy", "Duplicate", [this] { duplicate(); }),
                                textButton("remove", "Delete", [this] { remove(); })});
        centre = {"Orders", column({table_, buttons}, 0, 4)};
        centre.widget->setFocusProxy(table_);
        right = {"Properties", scrolled(column({title_, help_, form_}))};
        connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this, buttons] {
            buttons->setEnabled(!table_->selectedRows().empty());
            showOrder();
        });
        buttons->setEnabled(false);
        connect(form_, &ParamForm::edited, this, &OrdersPage::set);
    }

    void refresh() override {
        if (kinds_->layout()->count() == 1)
            listKinds();
        std::vector<int> rows = table_->selectedRows();
        std::erase_if(rows, [&](int row) { return row >= std::ssize(orders()); });
        table_->reshape(static_cast<int>(orders().size()), {"When", "Do", "With"});
        table_->setColumnWidth(0, 170);
        table_->setColumnWidth(1, 80);
        if (rows != table_->selectedRows())
            table_->selectRows(rows);
        showOrder();
    }

    Commands commands() override {
        Commands commands{.selectAll = [this] { table_->selectAll(); }};
        if (!table_->selectedRows().empty()) {
            commands.duplicate = [this] { duplicate(); };
            commands.remove = [this] { remove(); };
        }
        return commands;
    }

    bool reveal(const JsonPath& path) override {
        if (path.size() < 2 || path[0].key != "orders")
            return false;
        refresh();
        table_->selectRows({path[1].index});
        return true;
    }

private:
    const Value::Array& orders() const { return document().root()["orders"].items(); }
    const OrderKind* kindOf(const Value& order) const {
        return document().rules().registry->findOrder(order["do"].text());
    }

    Params paramsOf(const Value& order) const {
        Params params = format::order();
        if (const OrderKind* kind = kindOf(order))
            params.insert(params.end(), kind->params.begin(), kind->params.end());
        return withNote(params);
    }

    void listKinds() {
        auto* layout = static_cast<QBoxLayout*>(kinds_->layout());
        for (const OrderKind& kind : document().rules().registry->orders) {
            QToolButton* button = textButton("add", titleOf(kind.name), [this, name = kind.name] { add(name); });
            button->setObjectName("add " + qt(kind.name));
            button->setFixedWidth(84);
            auto* line = new QHBoxLayout;
            line->addWidget(button, 0, Qt::AlignTop);
            line->addWidget(hint(qt(kind.help).section('.', 0, 0)), 1);
            layout->insertLayout(layout->count() - 1, line);
        }
    }

    QVariant cell(int row, int column, int role) const {
        if (row >= std::ssize(orders()))
            return {};
        Value order = orders()[row];
        if (role == Qt::DecorationRole && column == 1 && !desk().checker.mistakesAt({"orders", row}).empty())
            return art::glyph("warning");
        if (role != Qt::DisplayRole)
            return {};
        if (const std::optional<Tick> tick = tickOf(order, document().clock()); column == 0)
            return !tick || *tick < 0 ? "?"
                   : *tick == 0       ? "At the start"
                                      : clockText(document().clock(), *tick) +
                                      (order.has("tick") ? QString(" · tick %1").arg(*tick) : "");
        if (column == 1)
            return titleOf(order["do"].text());
        for (const char* key : {"tick", "time", "do", "meta"})
            order.erase(key);
        if (const std::string glyph = order["tile"].text(); glyph.size() == 1)
            order.set("tile", glyphName(document(), glyph[0]).toStdString());
        return inWords(order);
    }

    void showOrder() {
        const std::vector<int> rows = table_->selectedRows();
        shown_ = rows.size() == 1 && rows[0] < std::ssize(orders()) ? rows[0] : -1;
        form_->setVisible(shown_ >= 0);
        if (shown_ < 0) {
            title_->setText(rows.empty() ? QString() : qt(counted(std::ssize(rows), "order")));
            return help_->setText(
                "Select one order to change it. Orders with the same time apply in the order of the list.");
        }
        const Value& order = orders()[shown_];
        title_->setText(QString("Order %1: %2").arg(shown_ + 1).arg(spokenName(order["do"].text())));
        help_->setText(kindOf(order) ? qt(kindOf(order)->help) : QString());
        form_->display(without(paramsOf(order), {"do"}), order);
        form_->setMistakes(desk().checker.mistakesAt({"orders", shown_}));
    }

    void set(const std::string& key, const std::optional<Value>& value) {
        if (shown_ < 0)
            return;
        const Value old = orders()[shown_];
        Value order = withKey(old, paramsOf(old), key, value);
        if (value && (key == "tick" || key == "time"))
            order.erase(key == "tick" ? "time" : "tick");
        Content content = document().content();
        setAt(content.root, {"orders", shown_}, order);
        if (const Value& from = old[key]["id"]; from.isString() && order[key]["id"].isString() &&
                                                from != order[key]["id"] && !document().things().find(from.text())) {
            content.relabel({.named = {ParamKind::Entity, {from.text()}, {}}, .to = order[key]["id"].text()},
                            document().rules());
        }
        document().commit("Set " + spokenName(key), std::move(content));
    }

    void add(const std::string& name) {
        const OrderKind& kind = *document().rules().registry->findOrder(name);
        const int at = shown_ >= 0 ? shown_ + 1 : static_cast<int>(orders().size());
        Value order = Value::object();
        for (const char* key : {"tick", "time"})
            if (shown_ >= 0 && orders()[shown_].has(key))
                order.set(key, orders()[shown_][key]);
        order.set("do", name);
        const Value required = startingRecord(kind.params, names());
        for (const Member& member : required.members())
            order.set(member.key, member.value);
        document().edit("Add an order", [&](Value& root) { insertAt(root, {"orders"}, order, at); });
        table_->selectRows({at});
        form_->focusKey("time");
    }

    void duplicate() {
        std::vector<int> rows = table_->selectedRows();
        if (rows.empty())
            return;
        int at = rows.back();
        document().edit("Duplicate orders", [&](Value& root) {
            for (int& row : rows) {
                insertAt(root, {"orders"}, orders()[row], ++at);
                row = at;
            }
        });
        table_->selectRows(rows);
    }

    void remove() {
        const std::vector<int> rows = table_->selectedRows();
        table_->clearSelection();
        document().edit("Delete orders", [&](Value& root) {
            for (const auto row : std::views::reverse(rows))
                removeAt(root, {"orders", row});
        });
    }

    void shift(int by) {
        std::vector<int> rows = table_->selectedRows();
        if (rows.empty() || rows.front() + by < 0 || rows.back() + by >= std::ssize(orders()))
            return;
        if (by > 0)
            std::ranges::reverse(rows);
        Value::Array moved = orders();
        for (int& row : rows) {
            std::swap(moved[row], moved[row + by]);
            row += by;
        }
        document().edit("Move orders", [&](Value& root) { setAt(root, {"orders"}, moved); });
        table_->selectRows(rows);
    }

    TextTable* table_ = new TextTable([this](int row, int column, int role) { return cell(row, column, role); });
    QWidget* kinds_ = column({});
    QLabel* title_ = heading();
    QLabel* help_ = hint();
    ParamForm* form_ = new ParamForm(names());
    int shown_ = -1;
};

} // namespace

std::unique_ptr<Page> makeOrdersPage(const Desk& desk) {
    return std::make_unique<OrdersPage>(desk);
}

} // namespace reeve::editor
