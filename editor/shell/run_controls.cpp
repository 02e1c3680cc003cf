#include "core/source/run_source.h"
#include "editor/canvas/art.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QActionGroup>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QMainWindow>
#include <QPainter>
#include <QProgressBar>
#include <QStatusBar>
#include <QTimer>
#include <QToolButton>

#include <array>

namespace reeve::editor {
namespace {

/// 0 is flat out.
constexpr std::array<double, 8> speeds{0.25, 1, 2, 4, 16, 64, 256, 0};

QToolButton* buttonFor(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    button->setIconSize({20, 20});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

void addModeSwitch(Workbench& bench) {
    auto* both = new QWidget;
    auto* layout = new QHBoxLayout(both);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto* group = new QActionGroup(&bench);
    for (const Mode mode : {Mode::Edit, Mode::Simulate}) {
        const bool edit = mode == Mode::Edit;
        QAction* action = bench.addAction({edit ? "mode_edit" : "mode_simulate", tr(edit ? "&Edit" : "&Simulate"),
                                           Menu::View, 100, QKeySequence(edit ? "Ctrl+1" : "Ctrl+2")},
                                          [&bench, mode] { bench.setMode(mode); });
        action->setCheckable(true);
        action->setChecked(bench.mode() == mode);
        group->addAction(action);
        QObject::connect(&bench, &Workbench::modeChanged, action,
                         [action, mode](Mode now) { action->setChecked(now == mode); });
        QToolButton* button = buttonFor(action);
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        button->setProperty("segment", edit ? "first" : "last");
        layout->addWidget(button);
    }
    bench.addToolbarWidget(0, Modes::Both, both);
}

void addSpeed(Workbench& bench) {
    Session* session = &bench.session();
    auto* box = new QComboBox;
    box->setObjectName("speed");
    box->setToolTip(tr("Speed ([ and ])"));
    box->setFocusPolicy(Qt::TabFocus);
    for (const double speed : speeds)
        box->addItem(speed == 0 ? tr("Flat out") : speed < 1 ? QString("¼×") : QString::number(speed) + "×", speed);
    const auto choose = [session](int index) {
        session->setSpeed(speeds[static_cast<std::size_t>(std::clamp<int>(index, 0, speeds.size() - 1))]);
    };
    const auto show = [session, box] { box->setCurrentIndex(box->findData(session->speed())); };
    QObject::connect(box, &QComboBox::activated, session, choose);
    QObject::connect(session, &Session::runningChanged, box, show);
    show();
    bench.addToolbarWidget(190, Modes::Simulate, box);
    bench.addAction({"faster", tr("&Faster"), Menu::Run, 800, QKeySequence("]"), {}, Modes::Simulate},
                    [box, choose] { choose(box->currentIndex() + 1); });
    bench.addAction({"slower", tr("S&lower"), Menu::Run, 801, QKeySequence("["), {}, Modes::Simulate},
                    [box, choose] { choose(box->currentIndex() - 1); });
}

void addTransport(Workbench& bench) {
    Session* session = &bench.session();
    QAction* run = bench.addAction({"run", tr("&Run"), Menu::Run, 100, QKeySequence("F5"), "play"}, [&bench, session] {
        bench.setMode(Mode::Simulate);
        session->setRunning(!session->running());
    });
    QToolButton* button = buttonFor(run);
    button->setAutoRaise(false);
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(tr("Pause")) + 44);
    bench.addToolbarWidget(100, Modes::Both, button);
    QAction* restart = bench.addAction({"restart", tr("Back to the &start"), Menu::Run, 110, QKeySequence("Shift+F5"),
                                        "restart", Modes::Simulate, true},
                                       [session] { session->seek(0); });
    QAction* back = bench.addAction(
        {"step_back", tr("One tick &back"), Menu::Run, 130, QKeySequence("Left"), "step_back", Modes::Simulate, true},
        [session] { session->step(-1); });
    QAction* step = bench.addAction(
        {"step", tr("One &tick forward"), Menu::Run, 140, QKeySequence("Right"), "step", Modes::Simulate, true},
        [session] { session->step(1); });
    const auto update = [=] {
        for (QAction* action : {restart, back, step})
            action->setEnabled(session->isOpen());
        run->setText(tr(session->running() ? "&Pause" : "&Run"));
        run->setToolTip(tr(session->running() ? "Pause (F5)" : "Run (F5)"));
        run->setIcon(art::glyph(session->running() ? "pause" : "play"));
    };
    QObject::connect(session, &Session::runningChanged, run, update);
    QObject::connect(session, &Session::opened, run, update);
    update();
}

/// Painted rather than a label, so that the toolbar is not laid out again at every tick.
class ClockFace : public QWidget {
public:
    explicit ClockFace(const Session& session) : session_(session) {
        setObjectName("clock");
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        setMinimumWidth(fontMetrics().horizontalAdvance("Day 000 00:00  tick 0000000") + 30);
        connect(&session, &Session::frameChanged, this, qOverload<>(&QWidget::update));
    }

protected:
    void paintEvent(QPaintEvent*) override {
        if (!session_.isOpen())
            return;
        QPainter painter(this);
        QFont large = font();
        large.setBold(true);
        painter.setFont(large);
        QRect used;
        painter.drawText(rect().adjusted(10, 0, 0, 0), Qt::AlignVCenter,
                         clockText(session_.info().clock, session_.tick()), &used);
        if (session_.info().clock.kind == Clock::Kind::Ticks)
            return;
        painter.setFont(font());
        painter.setPen(theme::muted());
        painter.drawText(rect().adjusted(used.right() + 12, 0, 0, 0), Qt::AlignVCenter,
                         tr("tick %1").arg(session_.tick()));
    }

private:
    const Session& session_;
};

void addIdleCount(Workbench& bench) {
    Session* session = &bench.session();
    QAction* next = bench.addAction(
        {"next_idle", tr("Next &idle agent"), Menu::Debug, 100, QKeySequence("."), {}, Modes::Simulate},
        [&bench, session] {
            session->ask(
                &bench, "next idle",
                [after = session->selection()](RunSource& source, Progress&) {
                    std::vector<AgentView> agents = source.agents();
                    const auto current = std::ranges::find(agents, after, &AgentView::id);
                    std::rotate(agents.begin(), current == agents.end() ? current : current + 1, agents.end());
                    // A game's battles leave many dead, who would bury the idle.
                    std::erase_if(agents, [&](const AgentView& agent) {
                        return agent.isEnemy || (agent.badge == Badge::Dead && !source.simulation());
                    });
                    auto found = std::ranges::find_if(agents, isProblem, &AgentView::badge);
                    if (found == agents.end())
                        found = std::ranges::find(agents, "idle", &AgentView::status);
                    return found == agents.end() ? std::string() : found->id;
                },
                [&bench](const std::string& id) {
                    if (id.empty())
                        bench.notify(tr("Nobody is idle now."));
                    else
                        bench.goTo({}, id);
                });
        });
    auto* button = new QToolButton;
    button->setObjectName("idle_count");
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setToolTip(tr("Select the next idle agent (.)"));
    // So that its neighbours stand still.
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(tr("No lost work")) + 42);
    QObject::connect(button, &QToolButton::clicked, next, &QAction::trigger);
    bench.addToolbarWidget(990, Modes::Simulate, button);

    const auto show = [button](const std::map<Badge, int>& counts) {
        QStringList parts;
        for (const auto& [badge, count] : counts)
            if (isProblem(badge))
                parts << QString::number(count) + ' ' + statusText({.badge = badge}).toLower();
        const QString text = parts.isEmpty() ? tr("No lost work") : parts.join(", ");
        if (text == button->text())
            return;
        button->setText(text);
        button->setIcon(art::icon(parts.isEmpty() ? "badge_busy" : "badge_idle"));
    };
    session->watch(button, 250, [session, button, show] {
        session->ask(
            button, "count",
            [](RunSource& source, Progress&) {
                std::map<Badge, int> counts;
                for (const AgentView& agent : source.agents())
                    if (!agent.isEnemy)
                        ++counts[agent.badge];
                return counts;
            },
            show);
    });
}

void addBusyIndicator(Workbench& bench) {
    Session* session = &bench.session();
    auto* bar = new QProgressBar;
    bar->setFixedSize(160, 12);
    bar->setTextVisible(false);
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    cancel->setAutoRaise(true);
    QObject::connect(cancel, &QToolButton::clicked, session, &Session::cancelBusy);
    auto* box = new QWidget;
    box->setObjectName("busy");
    auto* layout = new QHBoxLayout(box);
    layout->setContentsMargins({});
    layout->addWidget(new QLabel(tr("Computing the run")));
    layout->addWidget(bar);
    layout->addWidget(cancel);
    box->setFixedHeight(box->fontMetrics().height() + 4);
    bench.window().statusBar()->addPermanentWidget(box);
    bench.window().statusBar()->setSizeGripEnabled(false);
    box->hide();
    auto* timer = new QTimer(session);
    QObject::connect(timer, &QTimer::timeout, box, [session, box, bar] {
        const std::optional<double> done = session->busy();
        box->setVisible(done.has_value());
        bar->setMaximum(done < 0 ? 0 : 1000);
        bar->setValue(static_cast<int>(done.value_or(0) * 1000));
    });
    timer->start(200);
}

} // namespace

void addRunControls(Workbench& bench) {
    addModeSwitch(bench);
    addTransport(bench);
    addSpeed(bench);
    bench.addToolbarWidget(800, Modes::Simulate, new ClockFace(bench.session()));
    addIdleCount(bench);
    addBusyIndicator(bench);
}

} // namespace reeve::editor
