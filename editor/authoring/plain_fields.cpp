#include "editor/authoring/field.h"

#include "core/base/json.h"
#include "core/base/time.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "editor/canvas/art.h"
#include "editor/widgets/words.h"

#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QCoreApplication>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPointer>
#include <QRegularExpression>
#include <QStringListModel>
#include <QToolButton>
#include <QToolTip>

#include <cmath>

namespace reeve::editor {
namespace {

using K = ParamKind;
using Parsed = tl::expected<Value, QString>;

QString numberText(double number) {
    return qt(toJson(number));
}

QString textOf(const Value& value) {
    return value.isNull() ? QString() : qt(value.isString() ? value.text() : toJson(value));
}

Parsed parseNumber(QString text, double least, double most, bool whole) {
    bool read = false;
    const double number = text.replace(QChar(0x2212), '-').toDouble(&read);
    if (read && number >= least && number <= most && (!whole || number == std::floor(number)))
        return Value(number);
    return tl::unexpected(QString("Type a %1 from %2 to %3.")
                              .arg(whole ? "whole number" : "number", numberText(least), numberText(most)));
}

/// Editors are filled before they have a window, so this belongs to the application.
Tick minute() {
    const QVariant ticks = QCoreApplication::instance()->property("minute");
    return ticks.isValid() ? ticks.toInt() : ticksPerMinute;
}

/// A bare number is ticks, as in a file.
Parsed parseLengthOfTime(const Param& param, const QString& text) {
    const bool takesRange = param.kind == K::Duration;
    Value::Array ends;
    for (const QString& part : text.split(QRegularExpression("\\s*(to|-|–)\\s*"))) {
        const Value written = parseNumber(part, 0, 1e9, true).value_or(Value(part.trimmed().toStdString()));
        const Tick ticks = ticksIn(written, minute()).value_or(0);
        if (ticks < 1 || ticks > std::min(param.most, 1e8) ||
            (!ends.empty() && ticks < ticksIn(ends.back(), minute())) || ends.size() >= (takesRange ? 2U : 1U))
            return tl::unexpected(QString("Type a length of time, as 12 h, 90 min or 40 ticks") +
                                  (takesRange ? ", or a range for chance, as 20 min to 1 h." : "."));
        ends.emplace_back(spellDuration(ticks, minute()));
    }
    return ends.size() == 1 ? ends[0] : Value(ends);
}

Parsed parseText(const Param& param, const QString& text) {
    const std::string plain = text.toStdString();
    if (param.isLengthOfTime())
        return parseLengthOfTime(param, text);
    switch (param.kind) {
    case K::TimeOfDay:
        if (const std::optional<Tick> time = parseTimeOfDay(plain))
            return Value(formatTimeOfDay(*time));
        return tl::unexpected(QString("Type a time of day, as 08:30."));
    case K::When:
        if (text.contains(':') && Clock{0}.parse(plain))
            return Value(plain);
        return tl::unexpected(QString("Type a time, as 14:30, or a day and a time, as 2 14:30."));
    case K::SlotValue:
        return parseNumber(text, param.least, param.most, false).value_or(plain);
    case K::Anything:
        return parseJson(plain).value_or(plain);
    default:
        return Value(plain);
    }
}

/// A field with one widget in it.
class Holder : public Field {
protected:
    void hold(QWidget* editor) {
        if (!layout()) {
            (new QHBoxLayout(this))->setContentsMargins({});
            layout()->setSpacing(4);
            setFocusProxy(editor);
        }
        editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        editor->setMinimumWidth(44);
        editor->setFocusPolicy(Qt::StrongFocus);
        editor->installEventFilter(this);
        layout()->addWidget(editor);
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        auto* editor = static_cast<QWidget*>(watched);
        // Scrolling past an editor must not change it.
        if (event->type() == QEvent::Wheel && !editor->hasFocus()) {
            event->ignore();
            return true;
        }
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
            return false;
        const auto* key = static_cast<QKeyEvent*>(event);
        auto* line = findChild<QLineEdit*>();
        if (event->type() == QEvent::KeyPress) {
            const bool takesBack = key->key() == Qt::Key_Escape && line && line->isModified();
            if (takesBack)
                line->setText(shown_);
            if (takesBack && wasLive_)
                emit line->editingFinished();
            return takesBack;
        }
        // With nothing typed, undo belongs to the document.
        return (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) && line && !line->isModified();
    }

    /// Reports what was typed, or else says what is wanted and puts the old text back.
    void finish(QLineEdit& line, const std::function<Parsed(const QString&)>& parse) {
        const QString text = line.text().trimmed();
        line.setModified(false);
        const bool wasLive = std::exchange(wasLive_, false);
        if (text == shown_.trimmed() && !wasLive)
            return;
        const Parsed parsed = text.isEmpty() ? Parsed(Value()) : parse(text);
        if (parsed) {
            shown_ = text;
            return entered(*parsed);
        }
        line.setText(shown_);
        if (wasLive)
            entered(parse(shown_).value_or(Value()));
        QToolTip::showText(mapToGlobal(rect().bottomLeft()), plainTip(parsed.error()), this);
    }

    /// In a live form, reports each keystroke after which the text can be read.
    void follow(QLineEdit& line, std::function<Parsed(const QString&)> parse) {
        connect(&line, &QLineEdit::textEdited, this, [this, parse = std::move(parse)](const QString& text) {
            const QWidget* form = this;
            while (form && !form->property("live").toBool())
                form = form->parentWidget();
            if (const Parsed parsed = parse(text.trimmed()); form && parsed) {
                wasLive_ = true;
                entered(*parsed);
            }
        });
    }

    void showText(QLineEdit& line, const QString& text, const QString& placeholder) {
        line.setPlaceholderText(placeholder);
        // What a keystroke made of the text must not replace it in the middle of typing.
        if (wasLive_ && line.isModified())
            return;
        if (std::exchange(shown_, text) != text || (!line.isModified() && line.text() != text)) {
            line.setText(text);
            line.setCursorPosition(line.hasFocus() ? static_cast<int>(text.size()) : 0);
        }
    }

private:
    QString shown_;
    /// Whether a keystroke has been reported since `shown_` was.
    bool wasLive_ = false;
};

class FlagField : public Holder {
public:
    FlagField() {
        hold(box_);
        connect(box_, &QCheckBox::clicked, this, [this](bool checked) { entered(checked); });
    }

    void display(const Value& value, const QString& placeholder) override {
        box_->setChecked(value.flag());
        box_->setText(value.isNull() && placeholder != "none" ? placeholder : QString());
    }

private:
    QCheckBox* box_ = new QCheckBox;
};

/// Unlike Qt's spin boxes, it can be empty.
class NumberBox : public QAbstractSpinBox {
public:
    using QAbstractSpinBox::lineEdit;
    void stepBy(int steps) override { stepped(steps); }
    StepEnabled stepEnabled() const override { return StepUpEnabled | StepDownEnabled; }

    std::function<void(int)> stepped;
};

class NumberField : public Holder {
public:
    NumberField(double least, double most, bool whole) {
        hold(box_);
        const auto parse = [=](const QString& text) { return parseNumber(text, least, most, whole); };
        const auto commit = [=, this] { finish(*box_->lineEdit(), parse); };
        follow(*box_->lineEdit(), parse);
        connect(box_, &QAbstractSpinBox::editingFinished, this, commit);
        connect(box_->lineEdit(), &QLineEdit::editingFinished, this, commit);
        box_->stepped = [=, this](int steps) {
            box_->lineEdit()->setText(numberText(std::clamp(box_->text().toDouble() + steps, least, most)));
            commit();
        };
    }

    void display(const Value& value, const QString& placeholder) override {
        showText(*box_->lineEdit(), textOf(value), placeholder);
    }

private:
    NumberBox* box_ = new NumberBox;
};

class PairField : public Holder {
public:
    explicit PairField(const Param& param) : least_(param.least) {
        for (const int axis : {0, 1}) {
            parts_[axis] = new NumberField(param.least, param.kind == K::Position ? 4095 : param.most, true);
            parts_[axis]->entered = [this, axis](const Value& number) {
                Value::Array pair = value_.items();
                pair.resize(2, least_);
                pair[axis] = number;
                entered(number.isNull() ? Value() : Value(pair));
            };
            hold(parts_[axis]);
        }
        if (param.kind != K::Position)
            return;
        pick_ = glyphButton("picker", "Pick the tile on the map", [this] {
            tileSource()->askTile([field = QPointer(this)](Pos tile) {
                if (field)
                    field->entered(tile);
            });
        });
        pick_->setObjectName("pick");
        layout()->addWidget(pick_);
    }

    void display(const Value& value, const QString& placeholder) override {
        value_ = value;
        for (const int axis : {0, 1})
            parts_[axis]->display(value.items().size() == 2 ? value.items()[axis] : Value(), placeholder);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        if (pick_)
            pick_->setVisible(tileSource() != nullptr);
    }

private:
    TileSource* tileSource() const {
        for (QWidget* above = parentWidget(); above; above = above->parentWidget())
            if (auto* source = dynamic_cast<TileSource*>(above))
                return source;
        return nullptr;
    }

    QToolButton* pick_ = nullptr;
    std::array<NumberField*, 2> parts_{};
    Value value_;
    double least_;
};

class TextField : public Holder {
public:
    TextField(const Param& param, const NameSource& names)
        : example_(exampleOf(param)), isTime_(param.isLengthOfTime()) {
        hold(line_);
        line_->setMaxLength(std::numeric_limits<int>::max());
        connect(line_, &QLineEdit::editingFinished, this,
                [this, param] { finish(*line_, [&](const QString& text) { return parseText(param, text); }); });
        if (isTime_)
            follow(*line_, [param](const QString& text) { return parseText(param, text); });
        if (param.isFormula())
            completeWords(names);
    }

    bool wide() const override { return !example_.isEmpty(); }

    void display(const Value& value, const QString& placeholder) override {
        showText(*line_, isTime_ ? qt(durationInWords(value, minute())) : textOf(value),
                 wide() && placeholder == "none" ? "such as " + example_ : placeholder);
    }

private:
    static QString exampleOf(const Param& param) {
        return param.isFormula() ? qt(startingItem(param, {}).text()) : QString();
    }

    QString wordAtCursor() const {
        static const QRegularExpression word("[\\w$]*$", QRegularExpression::UseUnicodePropertiesOption);
        return word.match(line_->text().left(line_->cursorPosition())).captured();
    }

    void completeWords(const NameSource& names) {
        auto* words = new QStringListModel(this);
        auto* completer = new QCompleter(words, this);
        completer->setWidget(line_);
        connect(line_, &QLineEdit::textEdited, this, [=, this] {
            QStringList known;
            for (const std::string& name : names(K::Guard))
                known << qt(name);
            words->setStringList(known);
            const QString word = wordAtCursor();
            completer->setCompletionPrefix(word);
            if (word.isEmpty() || known.contains(word))
                completer->popup()->hide();
            else
                completer->complete();
        });
        connect(completer, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& word) {
            line_->cursorBackward(true, static_cast<int>(wordAtCursor().size()));
            line_->insert(word);
        });
        completer_ = completer;
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        return Holder::eventFilter(watched, event) ||
               (event->type() == QEvent::FocusOut && completer_ && completer_->popup()->isVisible());
    }

    /// Empty unless it is a formula.
    QString example_;
    bool isTime_;
    QLineEdit* line_ = new QLineEdit;
    QCompleter* completer_ = nullptr;
};

class NameField : public Holder {
public:
    NameField(const Param& param, NameSource names) : param_(param), names_(std::move(names)) {
        // Where there may be thousands of names, or new ones, they can be typed.
        box_->setEditable(param.kind == K::Agent || param.kind == K::Object || param.kind == K::Entity ||
                          param.kind == K::NewSlot || param.kind == K::Activity);
        box_->setInsertPolicy(QComboBox::NoInsert);
        box_->setMaxVisibleItems(20);
        hold(box_);
        connect(box_, &QComboBox::activated, this, [this](int index) {
            const QString name = box_->itemData(index).toString();
            if (name != current_)
                entered(name.isEmpty() ? Value() : Value(name.toStdString()));
        });
        if (QLineEdit* line = box_->lineEdit())
            connect(line, &QLineEdit::editingFinished, this,
                    [this, line] { finish(*line, [](const QString& text) { return Parsed(text.toStdString()); }); });
    }

    void display(const Value& value, const QString& placeholder) override {
        current_ = textOf(value);
        placeholder_ = placeholder;
        fill(!box_->isEditable() || box_->hasFocus());
        if (QLineEdit* line = box_->lineEdit())
            showText(*line, current_, placeholder);
    }

private:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::FocusIn && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
            fill(true);
        return Holder::eventFilter(watched, event);
    }

    QString labelOf(const QString& name) const {
        static const std::array terrain{"floor", "rough", "door", "wall", "water"};
        const std::size_t at = param_.kind == K::Glyph ? terrainGlyphs.find(name.toStdString()) : terrain.size();
        return at < terrain.size() ? name + "  " + terrain[at] : name;
    }

    void fill(bool whole) {
        QStringList names;
        if (!box_->isEditable() && (current_.isEmpty() || (!param_.isRequired && param_.fallback.isNull())))
            names << QString();
        if (whole)
            for (const std::string& name : param_.kind == K::Choice     ? param_.choices
                                           : param_.kind == K::Priority ? priorityNames()
                                                                        : names_(param_.kind))
                names << qt(name);
        if (!current_.isEmpty() && !names.contains(current_))
            names << current_;
        if (names != listed_) {
            listed_ = names;
            box_->clear();
            for (const QString& name : names)
                box_->addItem(param_.name == "icon" && art::names().contains(name) ? art::icon(name.toStdString())
                                                                                   : QIcon(),
                              labelOf(name), name);
            box_->view()->setMinimumWidth(std::min(320, box_->view()->sizeHintForColumn(0) + 32));
        }
        if (!names.empty() && names[0].isEmpty())
            box_->setItemText(0, '(' + placeholder_ + ')');
        box_->setCurrentIndex(static_cast<int>(names.indexOf(current_)));
    }

    Param param_;
    NameSource names_;
    QComboBox* box_ = new QComboBox;
    QStringList listed_;
    QString current_;
    QString placeholder_;
};

} // namespace

void setMinuteOfForms(Tick ticks) {
    QCoreApplication::instance()->setProperty("minute", ticks);
}

Field* makePlainField(const Param& param, const NameSource& names) {
    if (param.isLengthOfTime())
        return new TextField(param, names);
    switch (param.kind) {
    case K::Flag:
        return new FlagField;
    case K::Integer:
    case K::Number:
        return new NumberField(param.least, param.most, param.kind == K::Integer);
    case K::Position:
    case K::Pair:
        return new PairField(param);
    case K::Text:
    case K::TimeOfDay:
    case K::When:
    case K::Guard:
    case K::Expression:
    case K::NewName:
    case K::SlotValue:
    case K::Anything:
        return new TextField(param, names);
    default:
        return new NameField(param, names);
    }
}

} // namespace reeve::editor
