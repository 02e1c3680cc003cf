#include "tests/editor/linked_game.h"

#include "core/files/files.h"
#include "editor/explaining/trials.h"
#include "editor/link/game_links.h"
#include "editor/stepping/breakpoints.h"
#include "editor/widgets/words.h"
#include "tests/editor/window.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QTemporaryDir>

#include <csignal>

namespace reeve::test {
namespace {

using namespace editor;

QString textInFile(const QString& path) {
    return qt(readBytes(path.toStdString()).value_or(""));
}

/// The window with a game that it has started, paused at its first tick.
struct GameWindow : Window {
    QTemporaryDir folder;
    GameLinks& games = *bench().find<GameLinks>();

    explicit GameWindow(const LinkedGame& game) : Window("example:demo") {
        QSettings().remove("breakpoints");
        games.setBeginsPaused(true);
        games.start(QStringList{"sh", "-c", R"(echo $$ > "$0"; exec "$@")", folder.filePath("pid")} + game.command);
        static_cast<void>(QTest::qWaitFor([this] { return session.info().game.has_value(); }, game.patience));
        settle(game.patience);
    }

    QString recorded() const { return textInFile(bench().file()); }

    QStringList labels(const char* name) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QStringList texts;
        for (const QLabel* each : findChildren<QLabel*>(name))
            texts << each->text();
        return texts;
    }
};

} // namespace

void checkBreakpointAndFixes(const LinkedGame& game) {
    GameWindow window(game);
    Session& session = window.session;
    QVERIFY(session.info().drivesGame());
    window.bench().find<Breakpoints>()->setAll({game.breakpoint});
    session.setSpeed(0);
    const QSignalSpy halts(&session, &Session::halted);
    QTest::keyClick(&window.map, Qt::Key_F5);
    QTRY_VERIFY_WITH_TIMEOUT(!halts.empty(), game.patience);
    QVERIFY2(halts[0][0].toString().startsWith("Breakpoint"), qPrintable(halts[0][0].toString()));
    // Had the game played on, its lines would be here by now.
    QTest::qWait(600);
    QCOMPARE(session.tick(), game.tick);
    QCOMPARE(session.frame().reached, game.tick);
    window.key(Qt::Key_Left);
    QCOMPARE(session.tick(), game.tick - 1);
    window.goTo(game.tick, game.agent);
    QVERIFY2(window.label("why_text").contains(game.reason), qPrintable(window.label("why_text")));

    const QString before = window.recorded();
    QVERIFY(window.visible<QPushButton>("trial_start"));
    window.visible<QPushButton>("trial_start")->click();
    QVERIFY(window.settle(6 * game.patience));
    if (game.uselessIsInTheMenu) {
        const Pos at = session.selectedAgent()->agent.at.value_or(Pos());
        window.map.setZoom(32);
        window.map.centreOn(MapView::centreOf(at));
        window.settle();
        window.choose(at, {"Try as a fix for " + qt(game.agent), qt(game.agent) + ": " + game.uselessFix});
        QVERIFY(window.settle(6 * game.patience));
    }
    QVERIFY2(window.label("trial_conclusion").startsWith("Every replay matched"),
             qPrintable(window.label("trial_conclusion")));
    const QString verdicts = (window.labels("trial_proof") + window.labels("trial_objection")).join('\n');
    QVERIFY2(window.labels("trial_fix").value(0).contains(game.fix), qPrintable(verdicts));
    QVERIFY2(!window.labels("trial_rejected").filter(game.uselessFix).isEmpty(), qPrintable(verdicts));
    QCOMPARE(window.recorded(), before);

    window.visible<QPushButton>("trial_apply")->click();
    QTRY_VERIFY_WITH_TIMEOUT(session.selectedAgent()->agent.status == "busy", game.patience);
    QVERIFY(window.recorded().startsWith(before) && window.recorded().mid(before.size()).contains("\"order\""));
}

void checkDraggedOrder(const LinkedGame& game) {
    GameWindow window(game);
    window.session.seek(game.tick);
    QVERIFY(window.settle(game.patience));
    window.goTo(game.tick, game.agent);
    window.map.setZoom(32);
    const Pos from = window.session.selectedAgent()->agent.at.value_or(Pos());
    window.map.centreOn(MapView::centreOf(from));
    window.settle();
    const Pos to(from.x + game.toFreeGround.x, from.y + game.toFreeGround.y);
    const qsizetype before = window.recorded().size();
    const QSignalSpy given(&window.session, &Session::gave);
    QTest::mousePress(&window.map, Qt::LeftButton, {}, window.pixelOf(from));
    QTest::mouseMove(&window.map, window.pixelOf(to));
    QTest::mouseRelease(&window.map, Qt::LeftButton, {}, window.pixelOf(to));
    QTRY_COMPARE_WITH_TIMEOUT(given.size(), 1, game.patience);

    bool hasArrived = false;
    for (int ticks = 0; ticks < 100 && !hasArrived; ++ticks) {
        window.key(Qt::Key_Right);
        hasArrived = window.session.selectedAgent()->agent.at == to;
    }
    QVERIFY(hasArrived);
    QVERIFY(window.recorded().mid(before).contains("\"order\""));
}

void checkKillingTheGame(const LinkedGame& game) {
    GameWindow window(game);
    window.session.setRunning(true);
    QTRY_VERIFY_WITH_TIMEOUT(window.session.tick() >= 10, game.patience);
    const QSignalSpy errors(&window.bench(), &Workbench::errorsShown);
    const int pid = textInFile(window.folder.filePath("pid")).toInt();
    QVERIFY(pid > 1 && ::kill(pid, SIGKILL) == 0);
    QTRY_VERIFY(!window.session.info().game && !window.session.running() && !errors.empty());
    const Tick last = window.session.frame().reached;
    window.goTo(last + 100, game.agent);
    QCOMPARE(window.session.tick(), last);
    window.goTo(5, game.agent);
    QVERIFY(window.label("why_text").startsWith(qt(game.agent)));
}

void checkKillingTheWindow(const LinkedGame& game) {
    const QTemporaryDir folder;
    const QString recording = folder.filePath("game.trace.jsonl");
    const QString status = folder.filePath("status");
    QProcess editor;
    editor.setProcessChannelMode(QProcess::ForwardedChannels);
    editor.start(programPath("reeve-editor"), QStringList{"--start", "--record", recording, "--at", "40", "--", "sh",
                                                          "-c", R"("$@"; echo $? > "$0")", status} +
                                                  game.command);
    QTRY_VERIFY_WITH_TIMEOUT(textInFile(recording).contains(QRegularExpression(R"("tick": ?40\b)")), game.patience);
    QVERIFY(!QFile::exists(status));
    editor.kill();
    QVERIFY(editor.waitForFinished());
    QTRY_COMPARE_WITH_TIMEOUT(textInFile(status), QString("0\n"), game.patience);

    Window window(recording);
    QCOMPARE(window.session.frame().reached, 40);
    QVERIFY(!window.session.info().game);
}

} // namespace reeve::test
