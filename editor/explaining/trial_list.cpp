#include "editor/explaining/trial_list.h"

#include "editor/explaining/cards.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace reeve::editor {

TrialList::TrialList(Workbench& bench, std::string agent, bool needsFix,
                     std::function<void(std::vector<Value>)> preview)
    : trials_(bench.find<Trials>()), session_(bench.session()), agent_(std::move(agent)), needsFix_(needsFix),
      preview_(std::move(preview)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    connect(trials_, &Trials::changed, this, &TrialList::draw);
    connect(&session_, &Session::runChanged, this, [this] {
        if (replays_ && !session_.info().game)
            draw();
    });
    draw();
}

TrialList::~TrialList() {
    // A card that has the focus tells of losing it, and the panel that would hear of that may be gone.
    preview_ = [](const std::vector<Value>&) {};
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void TrialList::draw() {
    clearRows(*layout());
    const std::optional<GameAbilities>& game = session_.info().game;
    replays_ = game && game->replays;
    const std::optional<GameTrials>& found = trials_->found();
    const bool isOwn = found && found->agent == agent_;
    if (isOwn) {
        const QString when = clockText(found->clock, found->tick).toHtmlEscaped();
        QLabel* heading =
            link(tr("<b>Tried in the game at %1</b> · ").arg(when) + anchor(found->doing ? tr("Cancel") : tr("Close")),
                 "trial_heading",
                 [trials = trials_.data(), runs = bool(found->doing)] { runs ? trials->cancel() : trials->close(); });
        heading->setContentsMargins(0, 4, 0, 0);
        layout()->addWidget(heading);
        const auto addText = [&](const Fact& fact, const char* name, const QColor& colour) {
            if (fact)
                layout()->addWidget(paragraph(qt(found->text(fact)), name, colour));
        };
        addText(found->control, "trial_control", {});
        for (const bool works : {true, false})
            for (const GameTrials::Trial& trial : found->trials)
                if (trial.works == works)
                    addTrial(*found, trial);
        addText(found->conclusion, "trial_conclusion", found->unfinished ? theme::warning() : theme::muted());
        addText(found->doing, "trial_doing", theme::muted());
    }
    if (replays_ && needsFix_ && !isOwn)
        addOffer();
}

void TrialList::addOffer() {
    if (!session_.info().game->namesOptions)
        return layout()->addWidget(
            paragraph(tr("To prove a fix in the game, right-click the map and choose an order under Try as a fix."),
                      "trial_hint", theme::muted()));
    auto* button = new QPushButton(tr("Try fixes in the game"));
    button->setObjectName("trial_start");
    button->setFocusPolicy(Qt::TabFocus);
    button->setToolTip(tr("Restarts the game and replays it to this tick, once for each order that it suggests"));
    connect(button, &QPushButton::clicked, this, [this] { trials_->start(agent_); });
    layout()->addWidget(button);
    layout()->setAlignment(button, Qt::AlignLeft);
}

void TrialList::addTrial(const GameTrials& found, const GameTrials::Trial& trial) {
    const QString other = qt(trial.order["agent"].text());
    const bool namesWhom = other.isEmpty() || other == qt(agent_) || trial.order.has("text");
    const QString change = (namesWhom ? "" : other + ": ") + qt(found.text(trial.change));
    const QString outcome = qt(found.text(trial.outcome));
    const Value shown = Value::object({{"do", "send"}, {"agent", trial.order["agent"]}, {"to", trial.order["target"]}});
    // Applying takes the card away, so that waits until its click is over.
    const std::function<void()> apply = [trials = trials_.data(), trial] {
        QMetaObject::invokeMethod(
            trials, [trials, trial] { trials->apply(trial); }, Qt::QueuedConnection);
    };
    layout()->addWidget(new FixCard(
        {paragraph(change, trial.works ? "trial_fix" : "trial_rejected"),
         trial.works ? paragraph("✓ " + outcome, "trial_proof", theme::good())
                     : paragraph("✗ " + outcome, "trial_objection", theme::bad())},
        "trial_apply", tr("Gives this order in the game, at the tick at which it was tried"),
        [this, shown](bool on) { preview_(on ? std::vector{shown} : std::vector<Value>()); },
        trial.works && replays_ ? apply : nullptr));
}

} // namespace reeve::editor
