#include "core/base/json.h"
#include "core/files/files.h"
#include "tests/recording/lines.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStandardPaths>
#include <QTemporaryDir>

using namespace reeve;
using namespace reeve::test;

namespace {

Value printed(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    return parseJson(runReeve(arguments).out).value_or(Value());
}

/// Blue's ada finds no tree from 0:20 to 2:00, and again from `second` to the end. Red's foe never has an order.
std::string twoSpells(int second) {
    return game({at(0, "agent", "'team': 'blue'"), at(0, "agent", "'team': 'red'", "foe"), enter(0, "chop/cut"),
                 at(100, "end", "'result': 'fail', 'reason': 'no_tree'"), enter(600, "chop/cut"),
                 at(700, "output", "'good': 'wood', 'count': 10"),
                 at(second, "end", "'result': 'fail', 'reason': 'no_axe'")});
}

} // namespace

class RecordingCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void idleListsSpellsAndWhyAnswersForTheLongest() {
        const std::string path = saved("spells.trace.jsonl", twoSpells(5800));
        const Value spells = printed({"idle", path, "--team", "blue"})["spells"];
        QCOMPARE(spells.items().size(), 2U);
        QCOMPARE(spells.items()[0]["from"].integer(), 100);
        QCOMPARE(spells.items()[0]["to"].integer(), 600);
        QCOMPARE(printed({"idle", path, "--top", "1"})["spells"].items().at(0)["agent"].text(), "foe");
        QCOMPARE(printed({"why", path, "--agent", "ada"})["reason"].text(), "no_axe");
        QCOMPARE(printed({"why", path, "--agent", "ada", "--longest"})["reason"].text(), "no_tree");
        QCOMPARE(printed({"why", path, "--longest"})["agent"].text(), "foe");
        QCOMPARE(printed({"why", path, "--agent", "ada", "--at", "1:30"})["tick"].integer(), 450);
    }

    void aMistypedTeamOrAgentIsAnError() {
        const std::string path = saved("spells.trace.jsonl", twoSpells(5800));
        for (const auto& [option, name] : {std::pair("--team", "bleu"), std::pair("--agent", "adda")}) {
            const Outcome outcome = runReeve({"idle", path, option, name});
            QCOMPARE(outcome.status, 2);
            QVERIFY2(holds(outcome.err, "did you mean"), outcome.err.c_str());
        }
        QCOMPARE(runReeve({"report", "example:demo", "--ticks", "9", "--team", "blue"}).status, 2);
    }

    void testReadsTheFileBesideTheRecording() {
        const std::string path = saved("tested/game.trace.jsonl", twoSpells(5800));
        QVERIFY(holds(runReeve({"test", path}).out, "game.expect.json"));
        saved("tested/game.expect.json",
              lines({"{'expect': [{'no_problem': 'no_orders'}, {'never': 'idle', 'over_minutes': 2}]}"}));
        QCOMPARE(runReeve({"test", file("tested"), "--team", "blue"}).status, 0);
        const Outcome all = runReeve({"test", path});
        QCOMPARE(all.status, 1);
        QVERIFY2(holds(all.out, "0 of 2") && holds(all.out, "foe has been idle since 0:00"), all.out.c_str());

        const std::string other = saved("other.json", lines({"[{'never': 'idle(no_tre)'}]"}));
        const Outcome mistyped = runReeve({"test", path, "--expect", other});
        QCOMPARE(mistyped.status, 2);
        QVERIFY2(holds(mistyped.err, "other.json:1") && holds(mistyped.err, "no_tree"), mistyped.err.c_str());
    }

    void compareFindsWhereTwoRecordingsPart() {
        const std::string a = saved("a.trace.jsonl", twoSpells(3000));
        const std::string b = saved("b.trace.jsonl", twoSpells(4000));
        QCOMPARE(printed({"compare", a, b})["parts_at"].integer(), 3000);
        QVERIFY(holds(runReeve({"compare", a, b}).out, "They part at tick 3000 (10:00)."));
        QVERIFY(holds(runReeve({"compare", a, b, "--team", "red"}).out, "the same events"));
        QVERIFY(holds(runReeve({"compare", a, a}).out, "the same events"));
    }

    void recordingsPartWhereTheirWorldsDiffer() {
        const auto partsAt = [&](const std::string& event, const std::string& inA, const std::string& inB) {
            const std::string map = "'map': {'size': [4, 4]}";
            return printed({"compare", saved("a.trace.jsonl", game({at(7, event, inA, {})}, map)),
                            saved("b.trace.jsonl", game({at(7, event, inB, {})}, map))})["parts_at"];
        };
        QCOMPARE(partsAt("object", "'object': 'mine', 'stock': {'gold': 5}", "'object': 'mine', 'stock': {'gold': 500}")
                     .integer(),
                 7);
        QCOMPARE(partsAt("object", "'object': 'mine', 'at': [1, 1]", "'object': 'mine', 'at': [2, 1]").integer(), 7);
        QCOMPARE(partsAt("tile", "'at': [1, 1], 'tile': '#'", "'at': [2, 1], 'tile': '#'").integer(), 7);
        QVERIFY(partsAt("object", "'object': 'hq', 'stock': {'a': 1, 'b': 2}",
                        "'object': 'hq', 'stock': {'b': 2, 'a': 1}") == Value());
    }

    void checkFindsNothingAmissInANewIdOrAnOrderThatTakesATick() {
        const std::string path =
            saved("late.trace.jsonl", game({at(0, "agent"), at(0, "order", "'command': 'dig'"), enter(1, "dig/down"),
                                            at(2, "progress"), at(50, "agent", "'was': 'ada'", "veteran")}));
        QVERIFY(printed({"check", path})["missing"].items().empty());
        QVERIFY(holds(runReeve({"check", path}).out, ": 1 agent over"));
    }

    void checkSaysWhatWasSkippedAndWhatToWriteNext() {
        QCOMPARE(runReeve({"check", saved("clean.trace.jsonl", twoSpells(3000))}).status, 0);
        const std::string path = saved("rough.trace.jsonl", game({enter(0, "a/b"), at(1, "enter"), at(2, "enter"),
                                                                  at(3, "serch"), at(10, "end", "'result': 'fail'")}));
        const Outcome outcome = runReeve({"check", path});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(holds(outcome.out, R"(did you mean "search")"), outcome.out.c_str());
        const Value found = printed({"check", path});
        QCOMPARE(found["skipped"].items().at(0)["count"].integer(), 2);
        QCOMPARE(found["skipped"].items().at(0)["first_line"].integer(), 3);
        QCOMPARE(found["missing"].items().at(0)["event"].text(), "end");
        QCOMPARE(found["missing"].items().at(0)["ticks"].integer(), 5990);
    }

    void theLongestSpellsOfARealGameAreThoseOfItsOwnIdleFlag() {
        const QString packed = sharedPath("data/0ad/mainland.trace.jsonl.xz");
        if (!QFile::exists(packed) || QStandardPaths::findExecutable("xz").isEmpty())
            QSKIP("the recording of 0 A.D. is not beside the project, or there is no xz to unpack it");
        const std::string path = saved("0ad.trace.jsonl", runProgram("xz", {"-dc", packed.toStdString()}).out);
        const Value truth =
            parseJson(readText(sharedPath("data/0ad/mainland.idle.json").toStdString()).value()).value();
        const Value found = printed({"idle", path, "--top", "200"});
        QVERIFY(!truth["spells"].items().empty());
        for (const Value& spell : truth["spells"].items()) {
            const double middle = (spell["from"].number() + spell["to"].number()) / 2;
            QVERIFY2(std::ranges::any_of(found["spells"].items(),
                                         [&](const Value& ours) {
                                             return ours["agent"] == spell["agent"] &&
                                                    ours["from"].number() <= middle && middle <= ours["to"].number() &&
                                                    ours["reason"].text() != "unknown";
                                         }),
                     toJson(spell).c_str());
        }
    }

private:
    std::string file(const char* name) const { return folder_.filePath(name).toStdString(); }

    std::string saved(const char* name, const std::string& bytes) const {
        std::filesystem::create_directories(std::filesystem::path(file(name)).parent_path());
        write(file(name), bytes);
        return file(name);
    }

    QTemporaryDir folder_;
};

REEVE_TEST(RecordingCommandsTest)
#include "recording_commands_test.moc"
