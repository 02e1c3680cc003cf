#include "editor/authoring/param_form.h"

#include "core/scenario/rules.h"
#include "editor/authoring/field.h"
#include "editor/document/place_words.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QApplication>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>

namespace reeve::editor {
namespace {

using K = ParamKind;

bool sameEditor(const Param& a, const Param& b) {
    return std::tie(a.name, a.kind, a.shape, a.help, a.choices, a.fields, a.least, a.most, a.fallback) ==
           std::tie(b.name, b.kind, b.shape, b.help, b.choices, b.fields, b.least, b.most, b.fallback);
}

bool isEmpty(const Value& value) {
    return value.isNull() || value == Value::array() || value == Value::object();
}

/// Rows come and go in any order, so Qt's order of creation is no guide.
void collectTabStops(QLayout* layout, std::vector<QWidget*>& stops) {
    for (int at = 0; layout && at < layout->count(); ++at) {
        QWidget* widget = layout->itemAt(at)->widget();
        if (widget && !widget->layout() && (widget->focusPolicy() & Qt::TabFocus))
            stops.push_back(widget);
        else
            collectTabStops(widget ? widget->layout() : layout->itemAt(at)->layout(), stops);
    }
}

QLabel* makeMistakeLabel() {
    auto* label = new QLabel;
    label->setWordWrap(true);
    label->setTextFormat(Qt::PlainText);
    label->hide();
    return label;
}

void showMistake(QLabel& label, const std::map<std::string, QString>& mistakes, const std::string& key) {
    const auto found = mistakes.find(key);
    label.setVisible(found != mistakes.end());
    if (found == mistakes.end())
        return;
    label.setText("⚠ " + found->second);
    QPalette red;
    red.setColor(QPalette::WindowText, theme::bad());
    label.setPalette(red);
}

/// Below the record's own mistake, each row has three lines: its label, its editor if that is wide, and its mistake.
int lineOf(std::size_t row) {
    return 1 + 3 * static_cast<int>(row);
}

} // namespace

struct ParamForm::Row {
    Param param;
    QLabel* label = nullptr;
    Field* field = nullptr;
    QToolButton* reset = nullptr;
    QLabel* mistake = nullptr;
    std::optional<bool> wide;
};

ParamForm::ParamForm(NameSource names, QWidget* parent)
    : QWidget(parent), names_(std::move(names)), layout_(new QGridLayout(this)), mistake_(makeMistakeLabel()) {
    layout_->addWidget(mistake_, 0, 0, 1, 3);
    layout_->setContentsMargins({});
    layout_->setHorizontalSpacing(4);
    layout_->setVerticalSpacing(4);
    layout_->setColumnStretch(1, 1);
    layout_->setAlignment(Qt::AlignTop);
}

ParamForm::~ParamForm() = default;

void ParamForm::display(const Params& params, Value record, Value inherited, std::set<std::string> mixed) {
    record_ = record.isObject() ? std::move(record) : Value::object();
    inherited_ = std::move(inherited);
    mixed_ = std::move(mixed);
    std::size_t kept = 0;
    while (kept < rows_.size() && kept < params.size() && sameEditor(rows_[kept]->param, params[kept]))
        ++kept;
    for (; rows_.size() > kept; rows_.pop_back()) {
        const Row& row = *rows_.back();
        for (QWidget* widget : std::initializer_list<QWidget*>{row.label, row.field, row.reset, row.mistake}) {
            widget->setObjectName({});
            layout_->removeWidget(widget);
            widget->hide();
            widget->deleteLater();
        }
    }
    for (; kept < params.size(); ++kept)
        addRow(params[kept]);
    refresh();
}

void ParamForm::addRow(const Param& param) {
    const int line = lineOf(rows_.size());
    Row& row = *rows_.emplace_back(std::make_unique<Row>(Row{param}));
    row.label = new QLabel(labelOfKey(param.name));
    row.field = makeField(param, names_);
    row.field->setObjectName(qt(param.name));
    row.field->setAccessibleName(row.label->text());
    row.field->entered = [this, param, field = row.field](const Value& value) {
        if (!field->objectName().isEmpty())
            accept(param, value);
    };
    // A record within a record does not know what it was before, so its button can only clear the key.
    const bool isInner = dynamic_cast<Field*>(parentWidget());
    row.reset = glyphButton(
        isInner ? "close" : "undo", isInner ? "Clear this" : "Back to the default",
        [this, key = param.name] { apply(key, original_.has(key) ? std::optional(original_[key]) : std::nullopt); });
    QSizePolicy policy = row.reset->sizePolicy();
    policy.setRetainSizeWhenHidden(!param.isRequired);
    row.reset->setSizePolicy(policy);
    row.mistake = makeMistakeLabel();
    row.label->setTextFormat(Qt::PlainText);
    for (QWidget* widget : std::initializer_list<QWidget*>{row.label, row.field}) {
        widget->setToolTip(plainTip(qt(param.help)));
        widget->setStatusTip(qt(param.help));
    }
    row.label->setMinimumHeight(22);
    layout_->addWidget(row.label, line, 0, Qt::AlignTop);
    layout_->addWidget(row.reset, line, 2, Qt::AlignTop);
    layout_->addWidget(row.mistake, line + 2, 0, 1, 3);
    row.label->show();
}

void ParamForm::refresh() {
    for (std::size_t at = 0; at < rows_.size(); ++at) {
        Row& row = *rows_[at];
        const std::string& key = row.param.name;
        const bool mixed = mixed_.contains(key);
        const bool own = record_.has(key) || mixed;
        Value shown = mixed ? Value() : own ? record_[key] : inherited_.has(key) ? inherited_[key] : row.param.fallback;
        if (row.param.shape == Param::Shape::Table && shown.isObject())
            std::erase_if(shown.editMembers(), [](const Member& member) { return member.value.isNull(); });
        row.field->display(shown, mixed ? "mixed" : "none");

        const bool changed = own && !(original_.has(key) && original_[key] == record_[key]);
        QFont font = this->font();
        // Within a record that is itself inherited, every key would look changed.
        font.setBold(changed && !dynamic_cast<Field*>(parentWidget()));
        row.label->setFont(font);
        font.setBold(true);
        row.label->setMinimumWidth(QFontMetrics(font).horizontalAdvance(row.label->text()) + 4);
        const bool asDefault = !mixed && !inherited_.has(key) && record_[key] == row.param.fallback && !shown.isNull();
        row.reset->setVisible(
            changed && (original_.has(key) || !asDefault) &&
            (inherited_.has(key) || original_.has(key) || (!row.param.isRequired && row.param.kind != K::Record)));
        if (const bool wide = row.field->wide(); std::exchange(row.wide, wide) != wide) {
            layout_->removeWidget(row.field);
            layout_->addWidget(row.field, lineOf(at) + (wide ? 1 : 0), wide ? 0 : 1, 1, wide ? 3 : 1);
            row.field->show();
        }
    }
    std::vector<QWidget*> stops;
    collectTabStops(layout_, stops);
    for (std::size_t at = 1; at < stops.size(); ++at)
        setTabOrder(stops[at - 1], stops[at]);
}

void ParamForm::accept(const Param& param, const Value& entered) {
    const Value& inherited = inherited_[param.name];
    Value value = entered;
    if (param.shape == Param::Shape::Table && param.isNullable)
        for (const Member& member : inherited.members())
            if (!value.has(member.key))
                value.set(member.key, {});
    if (value.isNull() && param.isRequired && inherited.isNull())
        refresh();
    else if (value.isNull())
        apply(param.name, param.isNullable && !inherited.isNull() ? std::optional(value) : std::nullopt);
    else if (isEmpty(value) && isEmpty(inherited) && isEmpty(param.fallback) && !param.isRequired &&
             param.kind != K::Record)
        apply(param.name, std::nullopt);
    else
        apply(param.name, value);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the key's row may go.
void ParamForm::apply(std::string key, const std::optional<Value>& value) {
    Params params;
    for (const auto& row : rows_)
        params.push_back(row->param);
    record_ = withKey(std::move(record_), params, key, value);
    mixed_.erase(key);
    refresh();
    emit edited(key, value);
}

void ParamForm::setMistakes(const std::map<std::string, QString>& mistakes) {
    showMistake(*mistake_, mistakes, {});
    for (const auto& row : rows_)
        showMistake(*row->mistake, mistakes, row->param.name);
}

void ParamForm::focusKey(const std::string& key) {
    for (const auto& row : rows_) {
        if (row->param.name != key)
            continue;
        row->field->setFocus(Qt::TabFocusReason);
        // The focus alone is hard to spot in a long form.
        const auto light = [label = row->label](bool on) {
            label->setAutoFillBackground(on);
            label->setBackgroundRole(on ? QPalette::Highlight : QPalette::NoRole);
            label->setForegroundRole(on ? QPalette::HighlightedText : QPalette::NoRole);
        };
        light(true);
        QTimer::singleShot(std::chrono::seconds(4), row->label, [light] { light(false); });
        for (QWidget* around = parentWidget(); around; around = around->parentWidget())
            if (auto* scroll = qobject_cast<QScrollArea*>(around))
                QTimer::singleShot(0, row->field, [scroll, field = row->field] { scroll->ensureWidgetVisible(field); });
        if (auto* line = row->field->findChild<QLineEdit*>())
            line->selectAll();
    }
}

bool isChosen(const Param& param) {
    return param.fallback.isNull() && param.kind >= K::NewName && param.kind <= K::Edge && param.kind != K::SlotValue;
}

Value startingItem(const Param& param, const NameSource& names) {
    if (!param.fallback.isNull() && !param.fallback.isArray())
        return param.fallback;
    switch (param.kind) {
    case K::Flag:
        return true;
    case K::Integer:
    case K::Number:
    case K::SlotValue:
        return std::clamp(param.kind == K::SlotValue ? 0.0 : 1.0, param.least, param.most);
    case K::Duration:
        return spellDuration(ticksPerMinute);
    case K::TimeOfDay:
    case K::When:
        return "12:00";
    case K::Position:
    case K::Pair:
        return Value::array({std::max(0.0, param.least), std::max(0.0, param.least)});
    case K::Guard:
        return param.hasIt ? "distance(it) < 10" : "load > 0";
    case K::Expression:
        return param.name == "rank" ? "stock(it)" : "0.5 + health / 100";
    case K::Priority:
        return nameOf(Priority::WantNormal);
    case K::Choice:
        return param.choices.empty() ? "" : param.choices.front();
    case K::Records:
        return Value::array();
    case K::Text:
    case K::NewName:
    case K::Anything:
        return "new";
    default:
        break;
    }
    if (param.fields && param.kind != K::Edge)
        return startingRecord(*param.fields, names);
    const std::vector<std::string> known = names(param.kind == K::Edge ? K::Node : param.kind);
    const auto plain = std::ranges::find_if(known, [](const std::string& name) { return !name.starts_with('$'); });
    return plain == known.end() ? "" : *plain;
}

Value startingRecord(const Params& params, const NameSource& names) {
    Value record = Value::object();
    for (const Param& param : params) {
        if (!param.isRequired)
            continue;
        Value item = startingItem(param, names);
        if (param.shape == Param::Shape::Table) {
            const std::vector<std::string> keys = names(param.key);
            item = keys.empty() ? Value::object() : Value::object({{keys.front(), item}});
        }
        record.set(param.name, item);
    }
    return record;
}

Value withKey(Value record, const Params& params, const std::string& key, const std::optional<Value>& value) {
    if (!value) {
        record.erase(key);
    } else if (record.has(key)) {
        record.set(key, *value);
    } else {
        const auto rank = [&](const std::string& name) { return std::ranges::find(params, name, &Param::name); };
        Value::Members& members = record.editMembers();
        auto place = members.end();
        while (place != members.begin() && rank((place - 1)->key) > rank(key) && rank((place - 1)->key) != params.end())
            --place;
        members.insert(place, {key, *value});
    }
    return record;
}

Params withNote(Params params) {
    if (!findParam(params, "note"))
        params.emplace_back("note", K::Text, "For people. It changes nothing in a run.");
    return params;
}

Params without(Params params, const std::set<std::string>& keys) {
    std::erase_if(params, [&](const Param& param) { return keys.contains(param.name); });
    return params;
}

const QWidget* beingTypedIn() {
    QWidget* editor = QApplication::focusWidget();
    const auto* line =
        !editor || qobject_cast<QLineEdit*>(editor) ? static_cast<QLineEdit*>(editor) : editor->findChild<QLineEdit*>();
    return line && line->isModified() ? editor : nullptr;
}

void commitTyping() {
    if (QWidget* typing = QApplication::focusWidget()) {
        typing->clearFocus();
        typing->setFocus();
    }
}

} // namespace reeve::editor
