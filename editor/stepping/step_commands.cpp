#include "core/source/run_source.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QAction>

namespace reeve::editor {
namespace {

struct Step {
    /// The kind of breakpoint that it goes to.
    const char* kind;
    const char* id;
    const char* previous;
    const char* next;
    const char* noun;
    const char* keys;
    int order;
};

constexpr Step steps[] = {{"node", "node", "Previous n&ode", "Next &node", "node", "Ctrl", 120},
                          {"start", "state", "Previous st&ate", "Next stat&e", "state", "Ctrl+Shift", 210},
                          {"idle", "idle_spell", "Previous i&dle spell", "Next &idle spell", "idle spell", "Alt", 220}};

void stepTo(Workbench& bench, const Step& step, bool forwards) {
    Session& session = bench.session();
    const std::string agent = session.selectedObject() ? std::string() : session.selection();
    // No tag, so that quick presses add up rather than replace each other.
    session.move(
        &bench, {},
        [goal = Breakpoint{.kind = step.kind, .agent = agent}, forwards](RunSource& source, Progress& progress) {
            return source.stepTo(goal, forwards, progress) || progress.cancelled();
        },
        [&bench, &step, agent, forwards](bool found) {
            const QString who = agent.empty() ? tr("Nobody has any") : tr("%1 has no").arg(qt(agent));
            if (found)
                bench.notify({});
            else if (!forwards)
                bench.notify(tr("%1 earlier %2.").arg(who, tr(step.noun)));
            else
                bench.notify(tr(bench.session().info().simulated      ? "%1 later %2 within a week."
                                : bench.session().info().drivesGame() ? "%1 later %2 as far as the game has now played."
                                                                      : "%1 later %2.")
                                 .arg(who, tr(step.noun)));
        });
}

void runBack(Workbench& bench) {
    bench.session().move(
        &bench, {},
        [](RunSource& source, Progress& progress) {
            const std::optional<Halt> halt = source.runTo(0, progress);
            return std::pair(halt, progress.cancelled());
        },
        [&bench](const std::pair<std::optional<Halt>, bool>& outcome) {
            const auto& [halt, cancelled] = outcome;
            if (halt && !halt->subject.empty())
                bench.session().select(halt->subject);
            if (!cancelled)
                emit bench.session().halted(halt ? qt(halt->text) : tr("No earlier breakpoint: this is the start."));
        });
}

} // namespace

void addStepCommands(Workbench& bench) {
    QList<QAction*> actions;
    for (const Step& step : steps) {
        const bool inToolbar = step.order < 200;
        for (const bool forwards : {false, true}) {
            const QString id = QString(forwards ? "next_" : "previous_") + step.id;
            actions << bench.addAction({id, tr(forwards ? step.next : step.previous), Menu::Run,
                                        step.order + (!forwards   ? 0
                                                      : inToolbar ? 30
                                                                  : 1),
                                        QKeySequence(QString(step.keys) + (forwards ? "+Right" : "+Left")),
                                        inToolbar ? id : QString(), Modes::Simulate, inToolbar},
                                       [&bench, &step, forwards] { stepTo(bench, step, forwards); });
        }
    }
    actions << bench.addAction(
        {"run_back", tr("Run bac&k to a breakpoint"), Menu::Run, 105, QKeySequence("Ctrl+F5"), {}, Modes::Simulate},
        [&bench] { runBack(bench); });

    const auto enable = [&bench, actions] {
        for (QAction* action : actions)
            action->setEnabled(bench.session().isOpen());
    };
    QObject::connect(&bench.session(), &Session::opened, &bench, enable);
    enable();
}

} // namespace reeve::editor
