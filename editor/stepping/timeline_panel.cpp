#include "editor/canvas/art.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/timeline_view.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace reeve::editor {
namespace {

/// As in orders, but a time with no day is on the cursor's, and a sign counts ticks from the cursor.
std::optional<Tick> typedTime(QString text, const Clock& clock, Tick cursor) {
    text = text.toLower().remove("day").remove("tick").remove(',').simplified();
    if (text.startsWith('+') || text.startsWith('-')) {
        const QString amount = text.mid(1).trimmed();
        const bool isHours = clock.hasDays() && amount.contains(':');
        std::optional<Tick> ticks = isHours ? parseTimeOfDay(amount.toStdString()) : clock.parse(amount.toStdString());
        if (!ticks)
            return {};
        if (isHours)
            ticks = *ticks / ticksPerMinute * clock.perMinute;
        return static_cast<Tick>(
            std::clamp<std::int64_t>(cursor + std::int64_t{*ticks} * (text[0] == '+' ? 1 : -1), 0, never));
    }
    const std::optional<Tick> today = clock.parse(QString("%1 %2").arg(clock.day(cursor)).arg(text).toStdString());
    return clock.hasDays() && today && text.contains(':') ? today : clock.parse(text.toStdString());
}

/// What may be typed, for each kind of clock.
QString timeExamples(const Clock& clock) {
    return clock.hasDays()                      ? "14:30, 2 09:00, 900"
           : clock.kind == Clock::Kind::Seconds ? "15:49, +0:30, 900"
                                                : "tick 900, +50";
}

class TimelinePanel : public QWidget {
public:
    explicit TimelinePanel(Workbench& bench) : bench_(bench), view_(new TimelineView(bench.session())) {
        QBoxLayout* row = beginPanel(this);
        time_->setObjectName("go_to_time");
        const auto prompt = [this] {
            time_->setPlaceholderText(tr("Go to %1…").arg(timeExamples(bench_.session().info().clock)));
        };
        prompt();
        connect(&bench.session(), &Session::opened, this, prompt);
        time_->setToolTip(tr("A time today, a day and a time, a tick, or a distance such as +50 or -1:30 (Ctrl+T)"));
        time_->setAccessibleName(tr("Go to a time"));
        time_->setFixedWidth(fontMetrics().horizontalAdvance(time_->placeholderText()) + 18);
        row->addWidget(time_);
        addSteps(row, tr("State"), "state");
        addSteps(row, tr("Idle"), "idle_spell");
        row->addStretch();
        const auto addButton = [&](const QString& glyph, const QString& tip, auto clicked) {
            QToolButton* button = smallButton(glyph, tip);
            button->setObjectName("timeline_" + glyph);
            connect(button, &QToolButton::clicked, view_, clicked);
            row->addWidget(button);
        };
        addButton("zoom_out", tr("Zoom out (Ctrl+wheel)"), [this] { view_->zoom(0.5); });
        addButton("zoom_in", tr("Zoom in (Ctrl+wheel)"), [this] { view_->zoom(2); });
        addButton("fit", tr("Show the whole run"), [this] { view_->fit(); });
        layout()->addWidget(view_);
        view_->moved = [&bench](Tick from, Tick to) { emit bench.find<PanelMenus>()->timelineMoved(from, to); };

        connect(time_, &QLineEdit::returnPressed, this, &TimelinePanel::goToTyped);
        auto* leave = new QAction(time_);
        leave->setShortcut(Qt::Key_Escape);
        leave->setShortcutContext(Qt::WidgetShortcut);
        time_->addAction(leave);
        connect(leave, &QAction::triggered, this, &TimelinePanel::endTyping);
        bench.addAction(
            {"go_to_time", tr("Go to a ti&me…"), Menu::Run, 300, QKeySequence("Ctrl+T"), "clock", Modes::Simulate},
            [this] {
                bench_.showDock("timeline");
                time_->setFocus();
                time_->selectAll();
            });
    }

private:
    void addSteps(QBoxLayout* row, const QString& label, const QString& id) {
        row->addSpacing(6);
        for (const bool forwards : {false, true}) {
            QAction* action = bench_.action((forwards ? "next_" : "previous_") + id);
            QToolButton* button = smallButton(forwards ? "next_node" : "previous_node", action->toolTip());
            connect(button, &QToolButton::clicked, action, &QAction::trigger);
            row->addWidget(button);
            if (!forwards)
                row->addWidget(new QLabel(label));
        }
    }

    void goToTyped() {
        Session& session = bench_.session();
        if (const std::optional<Tick> tick = typedTime(time_->text(), session.info().clock, session.tick())) {
            session.seek(*tick);
            endTyping();
        } else {
            bench_.notify(tr("“%1” is no time in this run. Write a time, a tick or a distance: %2.")
                              .arg(time_->text(), timeExamples(session.info().clock)));
            time_->selectAll();
        }
    }

    /// The arrow keys step again.
    void endTyping() {
        time_->clear();
        view_->setFocus();
    }

    Workbench& bench_;
    TimelineView* view_;
    QLineEdit* time_ = new QLineEdit;
};

} // namespace

void addTimeline(Workbench& bench) {
    bench.addDock({"timeline", QObject::tr("Timeline"), Modes::Simulate, Slot::Bottom, 5}, new TimelinePanel(bench));
}

} // namespace reeve::editor
