#include "core/base/json.h"
#include "core/files/files.h"
#include "editor/link/game_links.h"
#include "editor/stepping/breakpoints.h"
#include "editor/widgets/words.h"
#include "tests/editor/window.h"
#include "tests/recording/lines.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QInputDialog>
#include <QPushButton>
#include <QSettings>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTemporaryDir>

using namespace reeve;
using namespace reeve::editor;
using namespace reeve::test;

namespace {

struct ListeningWindow : Window {
    GameLinks& games = *bench().find<GameLinks>();
    QString errors;

    ListeningWindow() : Window("example:demo") {
        games.listen(0);
        QObject::connect(&bench(), &Workbench::errorsShown,
                         [this](const Diagnostics& shown) { errors += qt(describe(shown)); });
    }
};

/// A game that says only what the test tells it to.
struct Caller : QTcpSocket {
    Caller(quint16 port, const std::string& first) {
        connectToHost(QHostAddress::LocalHost, port);
        waitForConnected();
        say(first);
    }

    void say(const std::string& text) {
        write(QByteArray::fromStdString(text));
        flush();
    }

    /// Null if none comes.
    Value nextRequest() {
        while (QTest::qWaitFor([this] { return canReadLine(); }))
            if (const QByteArray line = readLine().trimmed(); !line.isEmpty())
                return parseJson(line.toStdString()).value();
        return {};
    }
};

std::string villageWith(const std::string& link, const std::string& name = "Village") {
    return lines({"{'event': 'header', 'name': '" + name + "', 'map': {'size': [8, 8]}, 'link': {" + link + "}}",
                  at(0, "move", "'at': [1, 1]"), at(0, "object", "'object': 'oak', 'type': 'tree', 'at': [5, 5]", {}),
                  enter(0, "chop/walk"), at(9, "end", "'result': 'fail', 'reason': 'no_axe'"), at(20, "tick", {}, {})});
}

} // namespace

class LinkWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void offersOnlyWhatTheGameCanDo() {
        ListeningWindow window;
        Caller game(window.games.port(), villageWith(""));
        QTRY_COMPARE(window.label("link_state"), QString("Game linked"));
        window.goTo(20, "ada");
        QVERIFY(window.label("why_no_fix").contains("does not offer to replay"));
        QVERIFY(!window.visible<QPushButton>("trial_start") && !window.bench().action("rewind_game")->isEnabled());
        QVERIFY(window.choose({5, 5}, {"This game takes no orders"}));
        window.key(Qt::Key_Right);
        QCOMPARE(window.session.tick(), 20);
        // It cannot be paused, so it is followed as a file is, and is asked nothing.
        game.say(lines({at(30, "tick", {}, {})}));
        QTRY_COMPARE(window.session.tick(), 30);
        QCOMPARE(game.readAll().trimmed(), QByteArray());
    }

    void givesTheOrdersThatTheGameDescribes() {
        ListeningWindow window;
        Caller game(window.games.port(),
                    villageWith("'orders': {'fell': {'label': 'Cut & <b>', 'takes': ['agent', 'target'], 'targets': "
                                "['tree']}, 'enter': {'takes': ['agent', 'target'], 'targets': ['house']}}"));
        QTRY_VERIFY(window.session.info().game.has_value());
        window.goTo(20, "ada");
        // Somebody stands on the tree.
        game.say(lines({at(20, "move", "'at': [5, 5]", "bo"), at(20, "tick", {}, {})}));
        QTRY_COMPARE(window.session.frame().scene.agents.size(), 2U);
        window.click({5, 5}, Qt::RightButton);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QList<QAction*> orders = menu->actions();
        orders.removeIf([](const QAction* action) { return !action->text().startsWith("ada: "); });
        QCOMPARE(orders.size(), 1);
        QCOMPARE(orders[0]->text(), QString("ada: Cut && <b> oak"));
        orders[0]->trigger();
        menu->close();
        const Value request = game.nextRequest();
        QCOMPARE(toJson(request["order"]), std::string(R"({"do": "fell", "agent": "ada", "target": "oak"})"));
        game.say(lines({"{'reply': " + toJson(request["id"]) + ", 'tick': 20, 'error': 'she has no axe'}"}));
        QTRY_VERIFY(window.errors.contains("The game refuses the order: she has no axe"));
    }

    void dropsStrangersAndASecondGame() {
        ListeningWindow window;
        Caller browser(window.games.port(), "POST / HTTP/1.1\r\n\r\n" + villageWith(""));
        QTRY_COMPARE(browser.state(), QAbstractSocket::UnconnectedState);
        QTRY_VERIFY(window.errors.contains("POST /"));
        QVERIFY(window.session.info().simulated);

        auto first = std::make_unique<Caller>(window.games.port(), villageWith("", "First"));
        QTRY_COMPARE(window.session.info().name, std::string("First"));
        Caller second(window.games.port(), villageWith("", "Second"));
        QTRY_COMPARE(second.state(), QAbstractSocket::UnconnectedState);
        QTRY_VERIFY(window.errors.contains("another game is linked"));
        first.reset();
        QTRY_VERIFY(!window.session.info().game);
        const Caller third(window.games.port(), villageWith("", "../../Third"));
        QTRY_COMPARE(window.session.info().name, std::string("../../Third"));
        QVERIFY(window.bench().file().contains("/recordings/Third "));
    }

    void listensOnLoopbackOnly() {
        const ListeningWindow window;
        // Another address of this machine is free only if the window has not taken the port on all of them.
        QTcpServer other;
        QVERIFY(other.listen(QHostAddress("127.0.0.2"), window.games.port()));
        ListeningWindow second;
        second.games.listen(window.games.port());
        QVERIFY(second.errors.contains("is in use"));
    }

    void aGamesBreakpointsComeBackWithIt() {
        ListeningWindow window;
        const Breakpoints& breakpoints = *window.bench().find<Breakpoints>();
        QStringList files;
        for (const auto& [name, count] : {std::pair("Village", 0U), {"Town", 0U}, {"Village", 1U}}) {
            {
                const Caller game(window.games.port(), villageWith("", name));
                QTRY_VERIFY(window.session.info().game.has_value());
            }
            QTRY_VERIFY(!window.session.info().game);
            QCOMPARE(breakpoints.all().size(), count);
            window.bench().find<Breakpoints>()->setAll({{.kind = "idle"}});
            files << window.bench().file();
        }
        QCOMPARE(files.removeDuplicates(), 0);
    }

    void openingSomethingElseLetsTheGameGo() {
        ListeningWindow window;
        const Caller game(window.games.port(), villageWith(""));
        QTRY_VERIFY(window.session.info().game.has_value());
        window.open("example:demo");
        QTRY_COMPARE(game.state(), QAbstractSocket::UnconnectedState);
        QCOMPARE(window.games.port(), 0);
        QVERIFY(window.label("link_state").isEmpty());
    }

    void aGameThatNeverAnswersDoesNotHoldTheWindow() {
        ListeningWindow window;
        const Caller game(window.games.port(), villageWith("'pause': true"));
        QTRY_VERIFY(window.session.info().game.has_value());
        window.session.seek(500);
        QTRY_VERIFY_WITH_TIMEOUT(window.session.busy().has_value(), 20'000);
        window.session.cancelBusy();
        window.goTo(10, "ada");
        QVERIFY(window.label("why_text").contains("no axe"));
    }

    void onlyTheUsersCommandStartsAProgram() {
        const QTemporaryDir folder;
        const QString marker = folder.filePath("a b");
        const QString recording = folder.filePath("game.trace.jsonl");
        write(recording.toStdString(), villageWith("'pause': true, 'command': 'touch " + marker.toStdString() + '\''));
        ListeningWindow window;
        window.open(recording);
        QVERIFY(!window.session.info().game && !QFile::exists(marker));

        window.bench().action("start_game")->trigger();
        auto* dialog = window.findChild<QInputDialog*>("start_game_dialog");
        dialog->setTextValue("sh -c \"touch '" + marker + "'; echo no licence >&2; exit 3\"");
        dialog->accept();
        QTRY_VERIFY(window.errors.contains("no licence"));
        QVERIFY(QFile::exists(marker));
    }

    void theCommandLineSaysWhatIsWrong() {
        const QTemporaryDir folder;
        const std::string picture = folder.filePath("a.png").toStdString();
        const std::string scenario = folder.filePath("a.reeve.json").toStdString();
        const std::string written = readBytes(sourcePath("examples/mine.reeve.json").toStdString()).value();
        write(scenario, written);
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{"--start"}, "needs the game's command"},
            {{"--port", "5"}, "need --listen or --start"},
            {{"--listen", "--port", "70000"}, "from 1 to 65535"},
            {{"--listen", "--record", scenario}, "this is a scenario"},
            {{"--start", "--", "no-such-game"}, "could not be started"},
            {{"--start", "--", "true"}, "ended with the exit status 0 before it linked"}};
        for (auto [arguments, cause] : cases) {
            arguments.insert(arguments.begin(), {"--screenshot", picture});
            const Outcome outcome = runProgram(programPath("reeve-editor").toStdString(), arguments);
            QCOMPARE(outcome.status, 2);
            QVERIFY2(holds(outcome.err, cause), outcome.err.c_str());
        }
        QCOMPARE(readBytes(scenario).value(), written);
    }
};

REEVE_TEST(LinkWindowTest)
#include "link_window_test.moc"
