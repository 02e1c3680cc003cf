#include "editor/flow/chain_dialog.h"

#include "core/edit/definitions.h"
#include "core/edit/jobs.h"
#include "core/flow/head_count.h"
#include "editor/canvas/art.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QPushButton>
#include <QSpinBox>

namespace reeve::editor {
namespace {

using StepKind = ChainStep::Kind;

struct KindText {
    const char* name;
    const char* example;
    const char* icon;
    const char* help;
};

constexpr std::array kindTexts{
    KindText{"Source", "planter", "plant", "It makes a good by itself, and waits until that is taken away."},
    KindText{"Gatherer", "farm", "barn",
             "Its workers gather a good, a unit at a time, from sources within its radius."},
    KindText{"Workshop", "kitchen", "workshop", "Its workers fetch one good, and make another of it."},
    KindText{"Store", "larder", "shelf", "Its workers haul a good in. If that meets a need, agents come here for it."}};

/// A link, with what is to stand on the map.
struct NewLink {
    ChainStep step;
    int count = 1;
    int workers = 0;
};

class ChainDialog : public QDialog {
public:
    static constexpr int placeByHand = 2;

    ChainDialog(const Desk& desk, StepKind kind, const std::string& from, const std::string& good)
        : QDialog(&desk.bench.window()), rules_(desk.document.rules()), kind_(kind) {
        setObjectName("chain form");
        setWindowTitle(tr("Add a %1").arg(chainStepName(kind).toLower()));
        const bool takes = kind != StepKind::Source;
        const bool makes = kind == StepKind::Source || kind == StepKind::Workshop;
        auto* form = new QFormLayout(this);
        form->addRow(hint(kindTexts[static_cast<std::size_t>(kind)].help));
        const auto add = [&](bool wanted, const char* label, const char* name, QWidget* field,
                             QWidget* before = nullptr) {
            field->setObjectName(name);
            field->setAccessibleName(label);
            QWidget* whole = before ? row({before, field}) : field;
            wanted ? form->addRow(label, whole) : whole->setParent(unused_);
        };
        add(true, "Name", "name", name_);
        add(takes, "Takes", "input", input_, kind == StepKind::Workshop ? inputCount_ : nullptr);
        add(takes, "From", "from", from_);
        add(makes, "Makes", "output", output_, outputCount_);
        add(makes, "Which meets", "need", need_);
        add(makes, "Each round takes", "ticks", ticks_);
        add(true, "How many", "count", count_);
        add(takes, "Workers", "workers", workers_);
        if (kind != StepKind::Workshop)
            inputCount_->setParent(unused_);
        form->addRow(mistake_);
        form->addRow(makeButtons());
        fill(desk, from, good);
        for (const QLineEdit* line : findChildren<QLineEdit*>())
            connect(line, &QLineEdit::textChanged, this, &ChainDialog::check);
        connect(from_, &QComboBox::currentIndexChanged, this, &ChainDialog::check);
        check();
        setMinimumWidth(420);
        name_->setFocus();
    }

    NewLink link() const {
        const bool makes = kind_ == StepKind::Source || kind_ == StepKind::Workshop;
        const std::string name = wordOf(name_->text());
        // A type or good that has a picture of its own name, or is known already, needs no other.
        const bool hasPicture = art::names().contains(qt(name)) || rules_.types.find(name);
        return {{kind_, name, hasPicture ? "" : kindTexts[static_cast<std::size_t>(kind_)].icon,
                 kind_ == StepKind::Source ? "" : from_->currentData().toString().toStdString(),
                 kind_ == StepKind::Source ? "" : wordOf(input_->currentText()), inputCount_->value(),
                 makes ? wordOf(output_->currentText()) : "", outputCount_->value(),
                 spellDuration(ticks().value_or(1), rules_.settings.perMinute),
                 makes ? need_->currentData().toString().toStdString() : ""},
                count_->value(),
                kind_ == StepKind::Source ? 0 : workers_->value()};
    }

private:
    static std::string wordOf(const QString& text) { return text.simplified().replace(' ', '_').toStdString(); }
    static QSpinBox* spin(int least, int most) {
        auto* box = new QSpinBox;
        box->setRange(least, most);
        return box;
    }
    std::optional<Tick> ticks() const {
        const std::string text = ticks_->text().trimmed().toStdString();
        const std::optional<Tick> length =
            toNumber<Tick>(text) ? toNumber<Tick>(text) : parseDuration(text, rules_.settings.perMinute);
        return length > 0 && length <= 100'000'000 ? length : std::nullopt;
    }

    QDialogButtonBox* makeButtons() {
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        accepting_ = {buttons->addButton(tr("&Add"), QDialogButtonBox::AcceptRole),
                      buttons->addButton(tr("Add, and &click the spot"), QDialogButtonBox::ActionRole)};
        accepting_[0]->setDefault(true);
        accepting_[0]->setToolTip(tr("The Building Agent puts it beside what it takes from"));
        connect(accepting_[1], &QPushButton::clicked, this, [this] { done(placeByHand); });
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        return buttons;
    }

    void fill(const Desk& desk, const std::string& from, const std::string& good) {
        name_->setPlaceholderText(tr("such as %1").arg(kindTexts[static_cast<std::size_t>(kind_)].example));
        for (QComboBox* box : {input_, output_}) {
            box->setEditable(true);
            box->setInsertPolicy(QComboBox::NoInsert);
            box->setMinimumWidth(190);
            for (const GoodDef& each : rules_.goods)
                box->addItem(iconOf(rules_, ParamKind::Good, each.name), qt(each.name));
            box->setCurrentIndex(box == input_ ? box->findText(qt(good)) : -1);
            box->lineEdit()->setPlaceholderText(tr("a good, or a new name"));
        }
        from_->addItem(tr("wherever it is offered"));
        for (const TypeDef& type : rules_.types) {
            const bool isOnMap = desk.document.tiles().count(type.glyph) > 0 ||
                                 std::ranges::count(desk.document.things().all(), &type, &MapThing::type) > 0;
            if (!type.isAgent && (type.name == from || isOnMap) &&
                (type.job || type.firstRecipe() || type.isResource() || type.offers.any() || type.name == from))
                from_->addItem(iconOf(rules_, ParamKind::Type, type.name), spokenName(type.name), qt(type.name));
        }
        from_->setCurrentIndex(std::max(0, from_->findData(qt(from))));
        need_->addItem(tr("no need"));
        for (const std::string& need : needsThatUseGoods(rules_))
            need_->addItem(spokenName(need), qt(need));
        ticks_->setText(qt(spellDuration(kind_ == StepKind::Source ? 6 * ticksPerHour : ticksPerHour / 2)));
        const Jobs jobs = jobsAtStart(desk.document.root(), desk.document.clock());
        const auto free =
            static_cast<int>(std::ranges::count_if(desk.document.things().all(), [&](const MapThing& thing) {
                return thing.isAgent && thing.type && !thing.type->danger && !jobs.contains(thing.id());
            }));
        workers_->setMaximum(free);
        workers_->setValue(1);
        workers_->setSuffix(free == 0 ? tr(": nobody is without a job") : tr(" of the %1 with no job").arg(free));
        count_->setValue(1);
    }

    QString mistakeIn(const ChainStep& step) const {
        const TypeId known = rules_.types.find(step.name);
        if (step.name.empty())
            return tr("Give it a name.");
        if (known && (rules_.types[known].isAgent || rules_.types[known].job || rules_.types[known].firstRecipe() ||
                      rules_.types[known].isResource()))
            return tr(
                "There is a type of that name already. Click it in the diagram or on the Types tab to change it.");
        if (const std::string wrong = known ? "" : nameMistake(rules_, tables::types, step.name); !wrong.empty())
            return qt(wrong);
        if (step.input.empty() && (kind_ == StepKind::Gatherer || kind_ == StepKind::Store))
            return tr("Say what it takes.");
        if (step.from.empty() && kind_ == StepKind::Gatherer)
            return tr("Say what it gathers from.");
        if (kind_ != StepKind::Source && kind_ != StepKind::Workshop)
            return {};
        if (step.output.empty())
            return tr("Say what it makes.");
        if (!rules_.goods.find(step.output) && rules_.goodsNamed(step.output).any())
            return tr("That is a tag of several goods. Name one good.");
        return ticks() ? QString() : tr("Type a length of time, as 30 min or 6 h.");
    }

    void check() {
        const QString wrong = mistakeIn(link().step);
        mistake_->setText(wrong.isEmpty() ? " " : wrong);
        for (QPushButton* button : accepting_)
            button->setEnabled(wrong.isEmpty());
    }

    /// A copy, since the file may be read again while the form is open.
    Rules rules_;
    StepKind kind_;
    /// It holds the fields that this kind has no use for.
    QWidget* unused_ = [this] {
        auto* holder = new QWidget(this);
        holder->hide();
        return holder;
    }();
    QLineEdit* name_ = new QLineEdit;
    QSpinBox* inputCount_ = spin(1, 9999);
    QComboBox* input_ = new QComboBox;
    QComboBox* from_ = new QComboBox;
    QSpinBox* outputCount_ = spin(1, 9999);
    QComboBox* output_ = new QComboBox;
    QComboBox* need_ = new QComboBox;
    QLineEdit* ticks_ = new QLineEdit;
    QSpinBox* count_ = spin(1, 200);
    QSpinBox* workers_ = spin(0, 0);
    QLabel* mistake_ = hint();
    std::array<QPushButton*, 2> accepting_{};
};

/// Makes it one step of undo. Returns what could not be done.
QString addLink(Document& document, const NewLink& link, std::optional<Pos> chosen) {
    EditedScenario edited = document.scenario();
    addChainStep(edited, link.step);
    Content content = document.content();
    content.root = edited.root();
    QString lack = QObject::tr("The scenario has mistakes, so no %1 was placed.").arg(spokenName(link.step.name));
    if (ScenarioPtr scenario = checkContent(content, document.path()).scenario) {
        const std::vector<ObjectSpec> sources = objectsNamed(*scenario, link.step.from);
        const std::optional<Pos> beside = chosen ? chosen : sources.empty() ? std::optional<Pos>() : sources.back().at;
        const auto placed =
            std::ssize(addObjects(content.root, scenario, Value::object({{"type", link.step.name}}), link.count,
                                  beside ? std::optional(Rect::at(*beside)) : std::nullopt, chosen.has_value()));
        lack = placed == link.count ? "" : QObject::tr("There was room for only %1 of them.").arg(placed);
        if (scenario = checkContent(content, document.path()).scenario; scenario && link.workers > 0)
            setWorkerCount(content.root, *scenario, scenario->rules.types.find(link.step.name), link.workers);
    }
    document.commit(QObject::tr("Add %1").arg(spokenName(link.step.name)), content);
    return lack;
}

} // namespace

QString chainStepName(StepKind kind) {
    return kindTexts[static_cast<std::size_t>(kind)].name;
}

void askChainStep(const Desk& desk, StepKind kind, const std::string& from, const std::string& good,
                  const std::function<void(const std::string&)>& added) {
    ChainDialog dialog(desk, kind, from, good);
    const int answer = dialog.exec();
    const auto add = [&desk, added, link = dialog.link()](std::optional<Pos> chosen) {
        if (const QString lack = addLink(desk.document, link, chosen); !lack.isEmpty())
            desk.bench.notify(lack);
        added(link.step.name);
    };
    if (answer == ChainDialog::placeByHand)
        desk.map.askTile(add);
    else if (answer == QDialog::Accepted)
        add({});
}

} // namespace reeve::editor
