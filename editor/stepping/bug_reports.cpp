#include "core/base/hash.h"
#include "core/sim/simulation.h"
#include "core/source/bug_report.h"
#include "core/source/run_source.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/stepping/run_origin.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>
#include <QMainWindow>

namespace reeve::editor {
namespace {

RunRecord runRecordOf(RunSource& source) {
    const Simulation* run = source.simulation();
    if (!run || !source.orders())
        return {};
    return {run->scenario().ownRules, source.orders()->given(), run->now(), run->hash()};
}

QString suggestedName(const QString& file, Tick tick) {
    const QString stem = isExample(file) ? file.section(':', 1) : QFileInfo(file).baseName();
    const QString name = QString("%1-bug-%2.reeve.json").arg(stem.isEmpty() ? "untitled" : stem, QString::number(tick));
    return file.isEmpty() || isExample(file) ? name : QFileInfo(file).dir().filePath(name);
}

void save(Workbench& bench, const RunOrigin& origin) {
    Session& session = bench.session();
    session.setRunning(false);
    session.ask(
        &bench, "bug report", [](RunSource& source, Progress&) { return runRecordOf(source); },
        [&bench, &origin](const RunRecord& run) {
            if (!origin.text())
                return;
            const BugReport report{run.tick, bench.session().selection(), bench.find<Breakpoints>()->all(),
                                   formatHash(run.hash), QCoreApplication::applicationVersion().toStdString()};
            const Result<std::string> text = bugReportText(*origin.text(), run, report);
            if (!text)
                return bench.showErrors(tr("The bug report could not be made."), text.error());
            exportFile(&bench.window(), suggestedName(bench.file(), run.tick), tr("Scenarios (*.reeve.json)"),
                       QByteArray::fromStdString(*text), FileKind::Scenario, bench.file());
        });
}

void judge(Workbench& bench, const BugReport& report, const RunRecord& run) {
    if (run.tick != report.tick)
        return;
    if (formatHash(run.hash) == report.hash)
        return bench.notify(tr("This is the very moment of the bug report: the hash is the same."));
    const QString ours = QCoreApplication::applicationVersion();
    const QString cause = qt(report.version) == ours
                              ? tr("The file may have been edited since.")
                              : tr("It was saved by Reeve %1, and this is %2.").arg(qt(report.version), ours);
    const QString detail = tr("At tick %1 the hash is %2, and the report has %3. %4")
                               .arg(QString::number(run.tick), qt(formatHash(run.hash)), qt(report.hash), cause);
    bench.showErrors(tr("This run differs from the one in the bug report."), {{.message = detail.toStdString()}});
}

void show(Workbench& bench, const BugReport& report) {
    // The reader's own breakpoints for this file, from an earlier visit, come first.
    if (Breakpoints* breakpoints = bench.find<Breakpoints>(); breakpoints->all().empty())
        breakpoints->setAll(report.breakpoints);
    bench.session().move(
        &bench, "bug report",
        [tick = report.tick](RunSource& source, Progress& progress) {
            source.seek(tick, progress);
            return runRecordOf(source);
        },
        [&bench, report](const RunRecord& run) { judge(bench, report, run); });
    bench.goTo({}, report.selection);
}

} // namespace

void addBugReports(Workbench& bench) {
    auto* origin = new RunOrigin(bench);
    QAction* action =
        bench.addAction({"save_bug_report", tr("Save a &bug report…"), Menu::File, 220, {}, {}, Modes::Simulate},
                        [&bench, origin] { save(bench, *origin); });
    action->setEnabled(false);
    QObject::connect(&bench.session(), &Session::opened, action,
                     [&bench, action] { action->setEnabled(bench.session().info().simulated); });
    QObject::connect(origin, &RunOrigin::began, &bench, [&bench, origin] {
        if (const std::optional<BugReport> report = readBugReport(*origin->text()))
            show(bench, *report);
    });
}

} // namespace reeve::editor
