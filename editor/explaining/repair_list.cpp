#include "editor/explaining/repair_list.h"

#include "core/base/text.h"
#include "editor/explaining/cards.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

namespace reeve::editor {

RepairList::RepairList(Workbench& bench, Claim isOwn, std::optional<Repairs::Topic> offer)
    : repairs_(bench.find<Repairs>()), isOwn_(std::move(isOwn)), offer_(std::move(offer)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    connect(repairs_, &Repairs::changed, this, &RepairList::draw);
    connect(repairs_, &Repairs::progressed, this, [this] {
        if (status_)
            status_->setText(status());
    });
    draw();
}

RepairList::~RepairList() {
    point(nullptr);
    // A card that has the focus tells of losing it, which must not be after this has gone.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void RepairList::point(const Repair* repair) {
    if ((std::exchange(isPointing_, repair != nullptr) || repair) && repairs_)
        repairs_->point(repair);
}

QWidget* RepairList::framed(Workbench& bench, const Claim& isOwn) {
    auto* sheet = new QWidget;
    sheet->setBackgroundRole(QPalette::Base);
    auto* column = new QVBoxLayout(sheet);
    column->setContentsMargins(8, 6, 8, 6);
    column->addWidget(new RepairList(bench, isOwn));
    column->addStretch();
    auto* frame = new QScrollArea;
    frame->setWidgetResizable(true);
    frame->setFrameStyle(QFrame::NoFrame);
    frame->setBackgroundRole(QPalette::Base);
    frame->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    frame->setWidget(sheet);
    frame->hide();
    const Repairs* repairs = bench.find<Repairs>();
    connect(repairs, &Repairs::changed, frame,
            [=] { frame->setVisible(repairs->topic() && isOwn(*repairs->topic())); });
    return frame;
}

void RepairList::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        draw();
}

QString RepairList::status() const {
    const RepairReport& report = repairs_->report();
    const QString runs = qt(counted(report.runs, "run"));
    const QString close = anchor(tr("Close"), "close");
    switch (repairs_->stage()) {
    case Repairs::Stage::Searching:
        return tr("Trying edits of the design: %1 so far… ").arg(runs) + anchor(tr("Cancel"), "cancel");
    case Repairs::Stage::Cancelled:
        return tr("Cancelled after %1. ").arg(runs) + anchor(tr("Try again"), "again") + " · " + close;
    case Repairs::Stage::Failed:
        return tr("The scenario has mistakes, which Edit lists. Mend those first. ") + close;
    default:
        return (report.repairs.empty()
                    ? QString()
                    : tr("<b>%1</b>, found in %2. ").arg(qt(counted(std::ssize(report.repairs), "repair")), runs)) +
               close;
    }
}

void RepairList::draw() {
    status_ = nullptr;
    point(nullptr);
    clearRows(*layout());
    const std::optional<Repairs::Topic>& topic = repairs_->topic();
    if (!topic || !isOwn_(*topic)) {
        if (offer_)
            addOffer();
        return;
    }
    const RepairReport& report = repairs_->report();
    const auto addText = [&](const Fact& fact, const char* name) {
        if (fact)
            layout()->addWidget(paragraph(qt(sentence(fact, report.voice())), name));
    };
    // What is to be mended stands above the list already.
    addText(report.isWrong ? report.tried : report.goal, "repair_none");
    addText(report.nearest, "repair_nearest");
    layout()->addWidget(status_ = link(status(), "repair_status"));
    connect(status_, &QLabel::linkActivated, this, [this, topic = *topic](const QString& target) {
        if (target == "again")
            repairs_->search(topic);
        else if (target == "cancel")
            repairs_->cancel();
        else
            repairs_->close();
    });
    for (const Repair& repair : report.repairs)
        addCard(repair);
}

void RepairList::addOffer() {
    auto* button = new QPushButton(tr("Repair the design"));
    button->setObjectName("repair_start");
    // It goes once it is clicked, and would hand the focus to the next card, which then shows its fix on the map.
    button->setFocusPolicy(Qt::TabFocus);
    button->setToolTip(tr("Look for the mistake in the rules, schedules and orders that causes this agent's problems"));
    connect(button, &QPushButton::clicked, this, [this] { repairs_->search(*offer_); });
    layout()->addWidget(button);
    layout()->setAlignment(button, Qt::AlignLeft);
}

void RepairList::addCard(const Repair& repair) {
    const auto text = [&](const Fact& fact) { return qt(sentence(fact, repairs_->report().voice())); };
    std::vector<QLabel*> lines{paragraph(text(repair.change), "repair_change"),
                               paragraph("✓ " + text(repair.gains), "repair_gains", theme::good())};
    if (repair.drawbacks)
        lines.push_back(paragraph("⚠ " + text(repair.drawbacks), "repair_drawbacks", theme::warning()));
    lines.push_back(
        paragraph(text(repair.proof), "repair_proof", repair.isFragile ? theme::warning() : theme::muted()));
    // Applying takes the card away, so that waits until its click is over.
    layout()->addWidget(new FixCard(
        lines, "repair_apply", tr("Edits the design, and pins this run as the baseline. Undo takes it back."),
        [this, repair](bool on) { point(on ? &repair : nullptr); },
        [repairs = repairs_.data(), repair] {
            QMetaObject::invokeMethod(
                repairs, [repairs, repair] { repairs->apply(repair); }, Qt::QueuedConnection);
        }));
}

} // namespace reeve::editor
