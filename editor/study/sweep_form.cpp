#include "editor/study/sweep_form.h"

#include "core/files/shell_word.h"
#include "editor/canvas/art.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

namespace reeve::editor {
namespace {

QComboBox* pathOf(const QWidget* row) {
    return row->findChild<QComboBox*>("path");
}

QLineEdit* valuesOf(const QWidget* row) {
    return row->findChild<QLineEdit*>("values");
}

void offer(QComboBox* paths, const std::vector<SuggestedAxis>& suggestions) {
    const QSignalBlocker quiet(paths);
    const QString typed = paths->currentText();
    paths->clear();
    for (const SuggestedAxis& each : suggestions)
        paths->addItem(qt(each.path), qt(each.values));
    paths->setCurrentIndex(paths->findText(typed));
    paths->setEditText(typed);
}

} // namespace

SweepForm::SweepForm(std::function<void()> changed)
    : changed_(std::move(changed)), rowLayout_(new QVBoxLayout), seeds_(new QSpinBox),
      until_(new QLineEdit(QString::number(ticksPerDay))) {
    auto* another = new QPushButton(art::glyph("add"), "Vary &another");
    another->setObjectName("another");
    another->setAutoDefault(false);
    seeds_->setObjectName("seeds");
    seeds_->setRange(1, 10'000);
    seeds_->setValue(3);
    seeds_->setToolTip(
        "Every combination runs with the seeds 1, 2 and so on. With one, the scenario's own seed is used.");
    until_->setObjectName("until");
    until_->setToolTip("A tick, a time such as 18:00, or a day and a time such as 2 08:00.");
    auto* layout = new QFormLayout(this);
    layout->setContentsMargins({});
    layout->addRow(rowLayout_);
    layout->addRow(another);
    layout->addRow("&Seeds:", seeds_);
    layout->addRow("Run &until:", until_);
    connect(another, &QPushButton::clicked, this, [this] {
        addRow();
        pathOf(rows_.back())->setFocus();
    });
    connect(seeds_, &QSpinBox::valueChanged, this, changed_);
    connect(until_, &QLineEdit::textChanged, this, changed_);
}

void SweepForm::suggest(std::vector<SuggestedAxis> suggestions, const std::string& until, bool anew) {
    suggestions_ = std::move(suggestions);
    if (anew) {
        qDeleteAll(std::exchange(rows_, {}));
        until_->setText(qt(until));
    }
    for (const QWidget* row : rows_)
        offer(pathOf(row), suggestions_);
    if (rows_.isEmpty())
        addRow();
}

void SweepForm::addRow() {
    auto* row = new QWidget;
    auto* path = new QComboBox;
    path->setObjectName("path");
    path->setEditable(true);
    path->setInsertPolicy(QComboBox::NoInsert);
    path->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    path->setMaxVisibleItems(20);
    path->completer()->setFilterMode(Qt::MatchContains);
    path->completer()->setCompletionMode(QCompleter::PopupCompletion);
    path->setToolTip("Any value of the scenario or its rules: keys, ids and indices joined by dots.");
    offer(path, suggestions_);
    auto* values = new QLineEdit;
    values->setObjectName("values");
    values->setPlaceholderText("4,8,16  or  4..16/2");
    values->setToolTip("Values between commas, or a range FIRST..LAST/STEP of numbers or times.");
    auto* remove = new QToolButton;
    remove->setIcon(art::glyph("remove"));
    remove->setToolTip("Do not vary this");
    auto* top = new QHBoxLayout;
    top->addWidget(path, 1);
    top->addWidget(remove);
    auto* layout = new QFormLayout(row);
    layout->setContentsMargins(0, 0, 0, 8);
    layout->addRow("Vary:", top);
    layout->addRow("Over:", values);

    connect(path, &QComboBox::currentIndexChanged, values,
            [path, values] { values->setText(path->currentData().toString()); });
    connect(path, &QComboBox::editTextChanged, this, changed_);
    connect(values, &QLineEdit::textChanged, this, changed_);
    connect(remove, &QToolButton::clicked, this, [this, row] {
        rows_.removeOne(row);
        row->deleteLater();
        changed_();
    });
    const auto unused = std::ranges::find_if(suggestions_, [&](const SuggestedAxis& each) {
        return std::ranges::none_of(
            rows_, [&](const QWidget* other) { return pathOf(other)->currentText() == qt(each.path); });
    });
    rows_ << row;
    rowLayout_->addWidget(row);
    path->setCurrentIndex(unused == suggestions_.end() ? -1 : static_cast<int>(unused - suggestions_.begin()));
}

QStringList SweepForm::typedAxes() const {
    QStringList typed;
    for (const QWidget* row : rows_)
        typed << pathOf(row)->currentText().trimmed() + '=' + valuesOf(row)->text().trimmed();
    if (seeds_->value() > 1 &&
        std::ranges::none_of(typed, [](const QString& axis) { return axis.startsWith("seed="); }))
        typed << QString("seed=1..%1").arg(seeds_->value());
    return typed;
}

tl::expected<std::vector<SweepAxis>, std::string> SweepForm::axes() const {
    std::vector<SweepAxis> all;
    for (const QString& typed : typedAxes()) {
        auto axis = parseSweepAxis(typed.toStdString());
        if (!axis)
            return tl::unexpected(typed.startsWith('=') ? "Choose what to vary."
                                                        : typed.section('=', 0, 0).toStdString() + ": " + axis.error());
        all.push_back(std::move(*axis));
    }
    if (all.empty())
        return tl::unexpected<std::string>("Vary something, or use more than one seed.");
    return all;
}

std::string SweepForm::until() const {
    return until_->text().trimmed().toStdString();
}

QString SweepForm::options() const {
    QString words;
    for (const QString& typed : typedAxes())
        words += "--vary " + qt(shellWord(typed.toStdString())) + ' ';
    return words + "--ticks " + qt(shellWord(until()));
}

} // namespace reeve::editor
