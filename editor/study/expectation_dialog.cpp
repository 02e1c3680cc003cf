#include "editor/study/expectation_dialog.h"

#include "core/scenario/expectation.h"
#include "core/scenario/validate.h"
#include "editor/authoring/param_form.h"
#include "editor/study/expectation_store.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QVBoxLayout>

#include <array>

namespace reeve::editor {
namespace {

struct Form {
    const char* label;
    const char* claim;
    const char* examples;
    /// Empty for the forms that look at a span.
    std::string_view moment;
};

constexpr std::array forms{
    Form{"Something never happens", "never", "Such as “dead”, or “idle(REASON)” over 10 minutes."},
    Form{"Something is always so", "always", "Such as “health > 50”."},
    Form{"Something has come true by a time", "that", "Such as “stored(GOOD) >= 200”.", "by"},
    Form{"Something is so at a time", "that", "Such as “count(TYPE) == 0”.", "at"},
    Form{"The run has no problem of some kind", "no_problem", "The kinds are those of the Problems panel."}};

Params paramsOf(const Form& form) {
    std::set<std::string> unused{"that", "always", "never", "no_problem", "at", "by"};
    unused.erase(form.claim);
    unused.erase(std::string(form.moment));
    if (!form.moment.empty())
        unused.insert({"from", "until", "over_minutes"});
    if (std::string_view(form.claim) == "no_problem")
        unused.insert("over_minutes");
    Params params = without(format::expectation(), unused);
    for (Param& param : params)
        if (param.kind == ParamKind::Anything)
            param.kind = ParamKind::Text;
    return params;
}

/// With only the keys of that form. Its guard and its moment carry over from another form.
Value inForm(const Value& record, const Form& form) {
    const auto firstOf = [&](std::initializer_list<const char*> keys, const char* fallback) {
        const auto* found = std::ranges::find_if(keys, [&](const char* key) { return record.has(key); });
        return found == keys.end() ? Value(fallback) : record[*found];
    };
    Value source = record;
    source.set(form.claim, std::string_view(form.claim) == "no_problem" ? firstOf({"no_problem"}, "any")
                                                                        : firstOf({"that", "always", "never"}, "dead"));
    source.set(form.moment, firstOf({"at", "by"}, "18:00"));
    Value kept = Value::object();
    for (const Param& param : withNote(paramsOf(form)))
        if (const Value* value = source.find(param.name))
            kept.set(param.name, param.kind == ParamKind::Text && value->isNumber()
                                     ? Value(std::to_string(value->integer()))
                                     : *value);
    if (record.has("meta"))
        kept.set("meta", record["meta"]);
    return kept;
}

} // namespace

void editExpectation(QWidget* parent, const ExpectationStore& store, const Value& record,
                     std::function<void(const Value&)> accepted) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("expectation");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Expectation");
    auto* kind = new QComboBox;
    kind->setObjectName("form");
    kind->setMinimumWidth(460);
    for (const Form& each : forms) {
        kind->addItem(each.label);
        if (record.has(each.claim) && (each.moment.empty() || record.has(each.moment)))
            kind->setCurrentIndex(kind->count() - 1);
    }
    auto* form = new ParamForm([&store](ParamKind named) { return store.names(named); });
    auto* mistakes = new QLabel;
    mistakes->setObjectName("mistakes");
    mistakes->setTextFormat(Qt::PlainText);
    mistakes->setWordWrap(true);
    QPalette colours = mistakes->palette();
    colours.setColor(QPalette::WindowText, theme::bad());
    mistakes->setPalette(colours);
    auto* help = new QLabel;
    help->setWordWrap(true);
    help->setForegroundRole(QPalette::PlaceholderText);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(dialog);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    for (QWidget* widget : std::initializer_list<QWidget*>{kind, form, help, mistakes, buttons})
        layout->addWidget(widget);

    const auto show = [kind, form, help, &store, kinds = store.kindsOfProblem()](const Value& shown) {
        const Form& chosen = forms.at(kind->currentIndex());
        Params params = paramsOf(chosen);
        for (Param& param : params) {
            param.isRequired = param.name == chosen.claim || param.name == chosen.moment;
            if (param.name == "no_problem") {
                param.kind = ParamKind::Choice;
                param.choices = kinds;
            }
        }
        form->display(params, inForm(shown, chosen));
        help->setText(QString(chosen.examples) + ' ' + store.timeHelp(chosen.moment.empty()));
    };
    show(record);
    form->focusKey(forms.at(kind->currentIndex()).claim);
    QObject::connect(kind, &QComboBox::currentIndexChanged, form, [form, show] { show(form->record()); });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, &store, accepted = std::move(accepted)] {
        commitTyping();
        store.check(form->record(), dialog, [=, written = form->record()](const QString& found) {
            mistakes->setText(found);
            if (!found.isEmpty())
                return;
            accepted(written);
            dialog->accept();
        });
    });
    dialog->open();
}

} // namespace reeve::editor
