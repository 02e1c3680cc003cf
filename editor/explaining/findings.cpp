#include "editor/explaining/findings.h"

#include "core/check/check.h"
#include "core/replay/history.h"
#include "core/source/sim_source.h"
#include "editor/document/checker.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"

#include <QWidget>

namespace reeve::editor {

Findings::Findings(Workbench& bench) : QObject(&bench), bench_(bench) {
    pool_.setMaxThreadCount(1);
    Session& session = bench.session();
    connect(&session, &Session::runChanged, this, [this] { reportIsStale_ = true; });
    connect(&session, &Session::opened, this, [this] {
        report_ = {};
        reportIsStale_ = true;
        emit changed();
    });
    if (auto* checker = bench.find<Checker>())
        connect(checker, &Checker::checked, this, [this, checker] { check(checker->scenario()); });
}

Findings::~Findings() {
    if (checking_)
        checking_->cancel();
    pool_.clear();
    pool_.waitForDone();
}

void Findings::showIn(QWidget* panel) {
    bench_.session().watch(panel, 1500, [this, panel] { load(panel); });
}

void Findings::load(QWidget* panel) {
    Session& session = bench_.session();
    if (bench_.mode() != Mode::Simulate)
        return;
    session.ask(
        panel, "scenario",
        [](RunSource& source, Progress&) {
            const History* history = historyOf(source);
            return history ? history->simulation().sharedScenario() : nullptr;
        },
        [this](const std::shared_ptr<const Scenario>& scenario) { check(scenario); });
    // Going back to look at a problem must not take it off the list.
    if (reportIsStale_ || session.tick() > report_["ticks"].integer())
        session.askAside(
            panel, "report", [](RunSource& source) { return source.report(); },
            [this](Value report) {
                report_ = std::move(report);
                reportIsStale_ = false;
                emit changed();
            });
}

void Findings::check(const std::shared_ptr<const Scenario>& scenario) {
    if (std::exchange(scenario_, scenario) == scenario)
        return;
    if (checking_)
        checking_->cancel();
    pool_.clear();
    if (!scenario) {
        checked_ = {};
        emit changed();
        return;
    }
    checking_ = std::make_shared<Progress>();
    pool_.start([this, scenario, progress = checking_] {
        QMetaObject::invokeMethod(
            this,
            [this, progress, found = toValue(reeve::check(*scenario, progress.get()))] {
                if (progress->cancelled())
                    return;
                checked_ = found;
                emit changed();
            },
            Qt::QueuedConnection);
    });
}

} // namespace reeve::editor
