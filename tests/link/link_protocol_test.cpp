#include "core/base/json.h"
#include "core/link/game_orders.h"
#include "tests/link/scripted_game.h"
#include "tests/recording/lines.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string greeting(const std::string& keys = "'pause': true", const std::string& more = {}) {
    return lines({"{'event': 'header', 'link': {'version': 1, " + keys + '}' + more + '}'});
}

} // namespace

class LinkProtocolTest : public QObject {
    Q_OBJECT

private slots:
    void dropsAConnectionThatBeginsOtherwise_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a browser") << QByteArray("POST / HTTP/1.1\r\n\r\n") + greeting().c_str() << "POST /";
        QTest::newRow("no line break") << QByteArray("\x16\x03\x01") << "must begin with";
        QTest::newRow("an event") << QByteArray(lines({enter(0, "a/b")}).c_str()) << "must begin with";
        QTest::newRow("a plain header") << QByteArray("{\"event\": \"header\"}\n") << "the key \"link\"";
        QTest::newRow("a reply") << QByteArray("{\"reply\": 1, \"tick\": 0}\n") << "must begin with";
        QTest::newRow("a later version") << QByteArray(R"({"event": "header", "link": {"version": 2}})") + '\n'
                                         << "version 2";
    }

    void dropsAConnectionThatBeginsOtherwise() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const OpenLink wire;
        wire.link->receive(bytes.toStdString());
        QVERIFY2(holds(wire.hungUp.value_or(""), cause.toStdString()), wire.hungUp.value_or("open").c_str());
        QVERIFY(!wire.link->state().begun);
        QCOMPARE(wire.filesOnDisk(), 0);
        QVERIFY(wire.sent.empty());
    }

    void dropsASilentConnectionButWaitsForAProgram() {
        const OpenLink socket;
        const OpenLink program(true);
        for (int second = 1; second <= 11; ++second) {
            QVERIFY(!socket.hungUp);
            socket.link->beat();
            program.link->beat();
        }
        QVERIFY(holds(socket.hungUp.value_or(""), "no header within 10 seconds"));
        QVERIFY(!program.hungUp);
        program.link->receive(greeting());
        program.link->beat();
        QCOMPARE(program.sent, std::vector<std::string>{"\n"});
    }

    void passesOnWhatAProgramPrints() {
        const OpenLink wire(true);
        wire.link->receive("Engine 4.6\n{not ours}\n" + greeting() + "loading\n" + lines({at(3, "tick", {}, {})}));
        QCOMPARE(wire.printed, (std::vector<std::string>{"Engine 4.6", "{not ours}", "loading"}));
        QCOMPARE(wire.recorded(), greeting() + lines({at(3, "tick", {}, {})}));
    }

    void takesBytesHoweverTheyAreCut() {
        const std::string clean = greeting() + lines({enter(1, "chöp/walk"), at(2, "tick", {}, {})});
        std::string sent = "\xEF\xBB\xBF\r\n";
        for (const char byte : clean)
            sent += byte == '\n' ? "\r\n" : std::string(1, byte);
        const OpenLink wire;
        for (const char byte : sent)
            wire.link->receive({&byte, 1});
        QCOMPARE(wire.recorded(), clean);
    }

    void refusesALinePastTheLimit() {
        const OpenLink wire;
        wire.link->receive(greeting() + "{\"text\": \"");
        const std::string megabyte(1 << 20, 'x');
        for (int count = 0; count < 70; ++count)
            wire.link->receive(megabyte);
        wire.link->receive("\"}\n" + lines({at(2, "tick", {}, {})}));
        QCOMPARE(wire.warnings, std::vector<std::string>{"The game sent a line of over 64 MB, which was refused."});
        QCOMPARE(wire.recorded(), greeting() + lines({at(2, "tick", {}, {})}));
        QVERIFY(!wire.hungUp);
    }

    void writesWholeTicksAndLosesNothingInACrash() {
        const OpenLink wire;
        const std::string first = lines({enter(1, "chop/walk"), enter(1, "chop/walk", "bo")});
        const std::string second = lines({enter(4, "chop/swing")}) + "no JSON\n";
        const std::string halfLine = enter(4, "chop/rest").substr(0, 15);
        wire.link->receive(greeting() + first);
        QCOMPARE(wire.recorded(), greeting());
        wire.link->receive(second + halfLine);
        QCOMPARE(wire.recorded(), greeting() + first);
        QCOMPARE(wire.link->state().recordedTo, 3);
        wire.link->close();
        QCOMPARE(wire.recorded(), greeting() + first + second + halfLine);
        QCOMPARE(wire.hungUp, std::optional<std::string>(""));
    }

    void keepsRepliesOutOfTheRecordingAndEventsIn() {
        const OpenLink wire;
        const std::string event = lines({at(2, "chat", "'reply': 1")});
        wire.link->receive(greeting() + event);
        const int id = wire.link->send("run", Value::object({{"until", 5}}));
        QCOMPARE(wire.sent.back(), std::string(R"({"request": "run", "id": 1, "until": 5})") + '\n');
        QVERIFY(!wire.link->replyTo(id, {}));
        wire.link->receive(lines({"{'reply': 1, 'tick': 5}"}));
        QCOMPARE(wire.link->replyTo(id, {}).value_or(Value())["tick"].integer(), 5);
        QCOMPARE(wire.recorded(), greeting() + event + lines({"{'tick':5,'event':'tick'}"}));
    }

    void endsAWaitWhenTheGameGoesOrBeginsAnotherMatch() {
        const OpenLink wire;
        wire.link->receive(greeting() + lines({enter(7, "chop/walk")}));
        const std::filesystem::path first = wire.link->state().recording;
        const int stale = wire.link->send("pause");
        wire.link->receive(greeting());
        QVERIFY(holds(toJson(wire.link->replyTo(stale, {}).value_or(Value())), "another match"));
        QCOMPARE(readBytes(first).value(), greeting() + lines({enter(7, "chop/walk")}));
        QCOMPARE(wire.recorded(), greeting());

        std::thread game([&] { wire.link->close(); });
        Progress progress;
        const Result<Value> reply = wire.link->ask("pause", Value::object(), progress);
        game.join();
        QCOMPARE(describe(reply.error()), std::string("The link has closed.\n"));
    }

    void countsTheSilenceAfterARequest() {
        const OpenLink wire;
        wire.link->receive(greeting());
        wire.link->beat();
        wire.link->send("pause");
        wire.link->beat();
        wire.link->beat();
        QCOMPARE(wire.link->state().silentFor, 2);
        wire.link->receive(lines({"{'reply': 1, 'tick': 0}"}));
        wire.link->beat();
        QCOMPARE(wire.link->state().silentFor, 0);
    }

    void aProgramCanEndTheLink() {
        const OpenLink wire(true);
        wire.link->receive(greeting() + lines({enter(1, "chop/walk"), "{'unlink': true}", enter(2, "chop/swing")}));
        QCOMPARE(wire.hungUp, std::optional<std::string>(""));
        QCOMPARE(wire.recorded(), greeting() + lines({enter(1, "chop/walk")}));
    }

    void saysWhyARecordingCannotBeWritten() {
        OpenLink wire;
        wire.folder.remove();
        wire.link->receive(greeting());
        QVERIFY(holds(wire.hungUp.value_or(""), "1.trace.jsonl cannot be written"));
        QVERIFY(!wire.link->state().begun);
    }

    void offersOnlyWhatTheHeaderPromisesRightly() {
        const OpenLink wire;
        wire.link->receive(greeting("'replay': true, 'puase': true, 'orders': {'rest': {}, 'go': {'takes': ['to']}}"));
        const GameAbilities game = wire.link->state().abilities;
        QVERIFY(!game.pauses && !game.replays && !game.namesOptions);
        QCOMPARE(game.orders.size(), 1U);
        QCOMPARE(wire.warnings.size(), 1U);
        for (const char* part : {R"(did you mean "pause")", R"("replay" needs "pause")", R"(order "go" is left out)"})
            QVERIFY2(holds(wire.warnings.front(), part), wire.warnings.front().c_str());
    }

    void givesPointsInTheGamesOwnUnits() {
        for (const auto& [up, point] : {std::pair("false", "[-86, 26]"), std::pair("true", "[-86, 54]")}) {
            const OpenLink wire;
            wire.link->receive(greeting(
                "'orders': {'cut': {'takes': ['agent', 'target', 'at'], 'targets': ['tree']}}",
                fmt::format(", 'map': {{'size': [8, 10], 'origin': [-100, 20], 'tile_size': 4, 'y_up': {}}}", up)));
            const GameAbilities game = wire.link->state().abilities;
            const std::optional<Value> order =
                makeGameOrder(game, game.orders.at(0), {"ada", "oak", "tree", Pos(3, 1)});
            QCOMPARE(toJson(order.value_or(Value())),
                     fmt::format(R"({{"do": "cut", "agent": "ada", "target": "oak", "at": {}}})", point));
            QCOMPARE(describeGameOrder(game, order.value_or(Value())), std::string("Cut oak (3, 1)"));
            QVERIFY(!makeGameOrder(game, game.orders.at(0), {"ada", "hut", "house", Pos(3, 1)}));

            // The point is on the tile that was clicked.
            wire.link->receive(lines({at(1, "move", std::string("'at': ") + point), at(1, "tick", {}, {})}));
            const std::unique_ptr<RunSource> source = opened(wire.recorded());
            QCOMPARE(source->agents().at(0).at, std::optional(Pos(3, 1)));
        }
    }
};

REEVE_TEST(LinkProtocolTest)
#include "link_protocol_test.moc"
