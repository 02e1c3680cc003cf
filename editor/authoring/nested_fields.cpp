#include "editor/authoring/field.h"

#include "core/base/text.h"
#include "editor/authoring/chooser.h"
#include "editor/canvas/art.h"
#include "editor/widgets/theme.h"

#include <QPainter>
#include <QToolButton>
#include <QVBoxLayout>

namespace reeve::editor {
namespace {

using K = ParamKind;

QToolButton* addButton(const QString& text, std::function<void()> clicked) {
    QToolButton* button = glyphButton("add", {}, std::move(clicked));
    button->setObjectName("add");
    button->setText(text);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

/// A record, set off by a line down its side. An edge that only names a node is written as that name.
class RecordField : public Field {
public:
    RecordField(const Param& param, const NameSource& names, bool optional)
        : param_(param), form_(new ParamForm(names)),
          add_(addButton(
              "Add",
              [this, names] { chooseItem(add_, param_, names, {}, [this](const Value& item) { entered(item); }); })),
          remove_(glyphButton("remove", "Remove", [this] { entered({}); })), optional_(optional) {
        auto* layout = new QHBoxLayout(this);
        layout->setSpacing(0);
        layout->addWidget(add_, 0, Qt::AlignLeft);
        layout->addWidget(form_, 1);
        layout->addWidget(remove_, 0, Qt::AlignTop);
        connect(form_, &ParamForm::edited, this, [this] {
            const Value record = form_->record();
            entered(param_.kind == K::Edge && record.members().size() == 1 && record.has("to") ? record["to"] : record);
        });
    }

    bool wide() const override { return !form_->isHidden(); }

    void display(const Value& value, const QString& /*placeholder*/) override {
        const bool absent = value.isNull() && optional_;
        layout()->setContentsMargins(absent ? 0 : 10, 0, 0, 0);
        add_->setVisible(absent);
        form_->setVisible(!absent);
        remove_->setVisible(optional_ && !absent);
        const Value record = value.isString() ? Value::object({{"to", value}}) : value;
        Params params = *param_.fields;
        // In a list an edge is brief. Selected in the graph, it shows all its keys.
        if (param_.kind == K::Edge)
            std::erase_if(params, [&](const Param& key) {
                return !key.isFormula() && key.kind != K::Node && !record.has(key.name) &&
                       (key.kind != K::Choice || record.has("to"));
            });
        if (!absent)
            form_->display(params, record);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (wide())
            QPainter(this).fillRect(2, 0, 2, height(), theme::rule());
    }

private:
    Param param_;
    ParamForm* form_;
    QToolButton* add_;
    QToolButton* remove_;
    bool optional_;
};

/// A list, or a table: a list whose items have keys.
class ListField : public Field {
public:
    ListField(const Param& param, NameSource names) : param_(param), item_(param), names_(std::move(names)) {
        item_.shape = Param::Shape::One;
        item_.isRequired = true;
        if (param.kind == K::Records && !isTable())
            item_.kind = K::Record;
        layout_->setContentsMargins({});
        layout_->setSpacing(param.fields ? 8 : 3);
        QToolButton* add = addButton("Add", [this] { addItem(); });
        layout_->addWidget(add, 0, Qt::AlignLeft);
        setFocusProxy(add);
    }

    bool wide() const override { return !rows_.empty() && (param_.fields || isTable()); }

    void display(const Value& value, const QString& placeholder) override {
        value_ = isTable() ? value : Value(itemsOf(value, param_.kind));
        static_cast<QToolButton*>(focusProxy())->setText(placeholder == "mixed" ? "Replace (mixed)" : "Add");
        const std::size_t count = isTable() ? value_.members().size() : value_.items().size();
        for (; rows_.size() > count; rows_.pop_back()) {
            rows_.back().widget->hide();
            layout_->removeWidget(rows_.back().widget);
            rows_.back().widget->deleteLater();
        }
        while (rows_.size() < count)
            addRow(rows_.size());
        for (std::size_t at = 0; at < count; ++at) {
            if (isTable())
                rows_[at].key->display(value_.members()[at].key, {});
            rows_[at].value->display(isTable() ? value_.members()[at].value : value_.items()[at], {});
        }
    }

private:
    struct Row {
        QWidget* widget = nullptr;
        Field* key = nullptr;
        Field* value = nullptr;
    };

    bool isTable() const { return param_.shape == Param::Shape::Table; }

    template <class Change>
    void change(std::size_t at, const Change& apply) {
        Value edited = value_;
        if (at < rows_.size())
            apply(edited);
        entered(edited);
    }

    void addItem() {
        std::set<std::string> taken;
        for (const Value& item : value_.items())
            taken.insert(item.text());
        for (const Member& member : value_.members())
            taken.insert(member.key);
        const auto add = [this](const std::string& key, const Value& item) {
            Value edited = value_;
            isTable() ? void(edited.set(key, item)) : edited.push(item);
            entered(edited);
            if (!rows_.empty())
                rows_.back().value->setFocus(Qt::TabFocusReason);
        };
        if (!isTable())
            return chooseItem(focusProxy(), item_, names_, taken, [add](const Value& item) { add({}, item); });
        chooseItem(focusProxy(), Param(param_.name, param_.key, {}), names_, taken, [this, add](const Value& key) {
            if (!value_.has(key.text()))
                chooseItem(focusProxy(), item_, names_, {}, [add, key](const Value& item) { add(key.text(), item); });
        });
    }

    void removeItem(std::size_t at) {
        change(at, [&](Value& all) {
            if (isTable())
                all.editMembers().erase(all.editMembers().begin() + static_cast<std::ptrdiff_t>(at));
            else
                all.editItems().erase(all.editItems().begin() + static_cast<std::ptrdiff_t>(at));
        });
    }

    void addRow(std::size_t at) {
        Row row{new QWidget};
        row.value =
            item_.fields && item_.kind != K::Records ? new RecordField(item_, names_, false) : makeField(item_, names_);
        row.value->entered = [this, at](const Value& item) {
            if (item.isNull())
                return removeItem(at);
            change(at, [&](Value& all) {
                Value& old = isTable() ? all.editMembers()[at].value : all.editItems()[at];
                const Offset place = old.begin;
                (old = item).begin = place;
            });
        };
        auto* grid = new QGridLayout(row.widget);
        grid->setContentsMargins({});
        grid->setSpacing(3);
        const bool below = isTable() && param_.fields;
        if (isTable()) {
            row.key = makePlainField(Param({}, param_.key, {}).required(), names_);
            row.key->entered = [this, at](const Value& key) {
                change(at, [&](Value& all) {
                    if (!key.text().empty() && !all.has(key.text()))
                        all.editMembers()[at].key = key.text();
                });
            };
            grid->addWidget(row.key, 0, 0, 1, below ? 2 : 1);
            grid->setColumnStretch(0, 3);
        }
        grid->addWidget(row.value, below ? 1 : 0, below ? 0 : 1, 1, below ? 3 : 1);
        grid->setColumnStretch(1, 2);
        auto* buttons = new QVBoxLayout;
        buttons->addWidget(glyphButton("remove", "Remove", [this, at] { removeItem(at); }));
        if (at > 0 && param_.fields && !isTable())
            buttons->addWidget(glyphButton("up", "Move up", [this, at] {
                change(at, [&](Value& all) { std::swap(all.editItems()[at], all.editItems()[at - 1]); });
            }));
        grid->addLayout(buttons, 0, 2, Qt::AlignTop);
        layout_->insertWidget(static_cast<int>(at), row.widget);
        row.widget->show();
        rows_.push_back(row);
    }

    Param param_;
    Param item_;
    NameSource names_;
    QVBoxLayout* layout_ = new QVBoxLayout(this);
    std::vector<Row> rows_;
    Value value_;
};

} // namespace

Field::~Field() {
    // An editor loses the focus as it dies, and would report what was typed to a field and a form that are gone.
    for (QWidget* editor : findChildren<QWidget*>())
        editor->blockSignals(true);
}

Field* makeField(const Param& param, const NameSource& names) {
    if (param.shape != Param::Shape::One || param.kind == K::Records)
        return new ListField(param, names);
    return param.fields ? new RecordField(param, names, true) : makePlainField(param, names);
}

QToolButton* glyphButton(const QString& glyph, const QString& tip, std::function<void()> clicked) {
    auto* button = new QToolButton;
    button->setIcon(art::glyph(glyph));
    button->setIconSize({14, 14});
    button->setAutoRaise(true);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
    return button;
}

} // namespace reeve::editor
