#include "editor/stepping/run_origin.h"

#include "editor/session/session.h"
#include "editor/shell/workbench.h"

#include <QAction>

namespace reeve::editor {

RunOrigin::RunOrigin(Workbench& bench) : QObject(&bench), bench_(bench) {
    QAction* again = bench.addAction(
        {"reload", tr("Compute the run a&gain"), Menu::Run, 400, QKeySequence("Ctrl+R"), {}, Modes::Simulate},
        [this] { bench_.runScenario(QString(latestPath_), *latest_, true); });
    again->setEnabled(false);
    connect(&bench, &Workbench::scenarioRun, this, &RunOrigin::follow);
    connect(&bench.session(), &Session::openFailed, this, [this] { outcome_ = Outcome::Failed; });
    connect(&bench.session(), &Session::opened, this, [this, again] {
        const bool live = bench_.session().info().simulated && latest_;
        outcome_ = live ? Outcome::Opened : Outcome::None;
        running_.reset();
        again->setEnabled(live);
    });
}

void RunOrigin::follow(const QString& path, const std::string& text, bool keepMoment) {
    latest_ = std::make_shared<const std::string>(text);
    latestPath_ = path;
    // Requests end in the order made, so this one ends right after that opening, however that went.
    bench_.session().ask(
        this, {}, [](RunSource&, Progress&) {},
        [this, text = latest_, keepMoment] {
            const Outcome outcome = std::exchange(outcome_, Outcome::None);
            if (outcome == Outcome::Opened)
                running_ = text;
            if (outcome == Outcome::Opened && !keepMoment)
                emit began();
            if (outcome == Outcome::None && text == latest_)
                bench_.showErrors(
                    tr("Cancelled. The run on screen is from before the change; Ctrl+R computes it again."), {});
        });
}

} // namespace reeve::editor
