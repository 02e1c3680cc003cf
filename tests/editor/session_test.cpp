#include "core/recording/recording_source.h"
#include "editor/session/session.h"
#include "tests/support/suite.h"

#include <QSignalSpy>
#include <QTest>
#include <QThread>
#include <QWidget>

using namespace reeve;
using namespace reeve::editor;

namespace {

/// Opens a recording of next to nothing, 100 ticks long.
void openCounter(Session& session, Session::Moment moment = Session::Moment::Start) {
    session.open(
        [](Progress& progress) -> Result<std::unique_ptr<RunSource>> {
            const std::string lines = R"({"tick": 0, "event": "enter", "agent": "a", "path": "count"})"
                                      "\n"
                                      R"({"tick": 100, "event": "end", "agent": "a", "state": "count"})"
                                      "\n";
            return makeRecordingSource(readRecordingBytes(lines).value(), progress);
        },
        moment);
    QTRY_VERIFY(session.settled());
}

int untilCancelled(Progress& progress) {
    while (!progress.cancelled())
        QThread::msleep(1);
    return -1;
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void aNewerRequestCancelsAndReplacesAStaleOne() {
        Session session;
        openCounter(session);
        QList<int> answers;
        std::atomic<bool> started = false;
        const auto hear = [&](int answer) { answers << answer; };
        session.ask(
            this, "tag", [&](RunSource&, Progress& progress) { return started = true, untilCancelled(progress); },
            hear);
        QTRY_VERIFY(started);
        session.ask(
            this, "other", [](RunSource&, Progress&) { return 1; }, hear);
        session.ask(
            this, "tag", [](RunSource&, Progress&) { return 2; }, hear);
        session.ask(
            this, "tag", [](RunSource&, Progress&) { return 3; }, hear);
        QTRY_VERIFY(session.settled());
        QCOMPARE(answers, (QList{1, 3}));
    }

    void aReceiverThatIsGoneHearsNothing() {
        Session session;
        openCounter(session);
        bool heard = false;
        auto receiver = std::make_unique<QObject>();
        session.ask(
            receiver.get(), "tag", [](RunSource&, Progress& progress) { untilCancelled(progress); },
            [&] { heard = true; });
        receiver.reset();
        QTRY_VERIFY(session.settled());
        QVERIFY(!heard);
    }

    void workAsideDoesNotHoldUpTheRun() {
        Session session;
        openCounter(session);
        bool heard = false;
        session.askAside(
            this, "long", [](RunSource&) { return Deferred<int>(untilCancelled); }, [&](int) { heard = true; });
        session.seek(40);
        QTRY_COMPARE(session.tick(), 40);
        QVERIFY(session.pending(this));
        session.cancel(this, "long");
        QTRY_VERIFY(session.settled());
        QVERIFY(!heard);
    }

    void quickStepsAddUp() {
        Session session;
        openCounter(session);
        for (const int ticks : {1, 1, 1, 1, -1, 1})
            session.step(ticks);
        QTRY_VERIFY(session.settled());
        QCOMPARE(session.tick(), 4);
    }

    void playingStopsAtTheEndOfARecording() {
        Session session;
        openCounter(session);
        const QSignalSpy halts(&session, &Session::halted);
        session.setSpeed(0);
        session.setRunning(true);
        QTRY_VERIFY(session.settled());
        QCOMPARE(session.tick(), 100);
        QCOMPARE(halts.size(), 1);
    }

    void aFailedOpeningKeepsTheRunAndAReloadKeepsTheMoment() {
        Session session;
        openCounter(session);
        session.seek(30);
        const QSignalSpy failures(&session, &Session::openFailed);
        session.open([](Progress&) { return errorIn("file", "broken"); }, Session::Moment::Keep);
        QTRY_COMPARE(failures.size(), 1);
        openCounter(session, Session::Moment::Keep);
        QCOMPARE(session.tick(), 30);
    }

    void aHiddenPanelCatchesUpWhenItIsShown() {
        Session session;
        QWidget panel;
        QList<Tick> seen;
        session.watch(&panel, 0, [&] { seen << session.tick(); });
        openCounter(session);
        session.seek(7);
        QTRY_VERIFY(session.settled());
        QVERIFY(seen.isEmpty());
        panel.show();
        QTRY_COMPARE(seen, QList{7});
    }
};

REEVE_TEST(SessionTest)
#include "session_test.moc"
