#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/behavior/sketch.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

using namespace reeve;
using namespace reeve::test;

class ExplainingCommandsTest : public QObject {
    Q_OBJECT

    std::string saved(const char* name, const std::string& text) const {
        std::string path = folder_.filePath(name).toStdString();
        if (!writeAtomically(path, text))
            throw std::runtime_error("cannot write " + path);
        return path;
    }

    QTemporaryDir folder_;
    std::string scenario_;

private slots:
    void initTestCase() {
        // Ada finds no tree from tick 1 on, and bo has no job.
        scenario_ = saved("camp.reeve.json", toIndentedJson(Sketch("cab")
                                                                .object("camp", "lumber_camp")
                                                                .villager("ada, jr")
                                                                .villager("bo")
                                                                .assign("ada, jr", "camp")
                                                                .scenario()));
    }

    void whyWithNoMomentFindsTheFirstHoldUp() {
        const Outcome held = runReeve({"why", scenario_, "--agent", "ada, jr", "--json"});
        QCOMPARE(parseJson(held.out).value()["tick"].integer(), 10 * ticksPerMinute);
        QCOMPARE(held.err, "ada, jr is held up for the first time. This answer is for day 1 08:10, tick 100; --at asks "
                           "about another moment.\n");
        const Outcome free = runReeve({"why", scenario_, "--agent", "bo", "--json"});
        QCOMPARE(parseJson(free.out).value()["tick"].integer(), ticksPerDay);
        QVERIFY(free.err.starts_with("bo is not held up in the first 24 h."));
        QCOMPARE(runReeve({"why", scenario_, "--object", "camp"}).status, 2);
    }

    void theReportsTableHasEverySection() {
        const std::string table = saved("report.csv", "");
        QCOMPARE(runReeve({"report", scenario_, "--ticks", "10:00", "--csv", table}).status, 0);
        QCOMPARE(QString::fromStdString(readText(table).value()).remove('\r'),
                 "section,name,what,tick,value,text\n"
                 "problem,\"ada, jr\",none_exist,1,1199,\"ada, jr could not gather: there was no tree on the map.\"\n"
                 "idle,,no_orders,,1201,\n"
                 "idle,,none_exist,,1199,\n"
                 "lost,,none_exist,,1199,\n"
                 "agent,\"ada, jr\",no_orders,,1,\n"
                 "agent,\"ada, jr\",none_exist,,1199,\n"
                 "agent,bo,no_orders,,1200,\n"
                 "building,camp,no_orders,,1,\n"
                 "building,camp,none_exist,,1199,\n");
        QCOMPARE(runReeve({"report", scenario_, "--ticks", "1", "--csv", scenario_}).status, 2);
    }

    void checkFailsOnlyOnAProblem() {
        const Outcome found = runReeve({"check", scenario_});
        QCOMPARE(found.status, 1);
        QCOMPARE(
            found.out,
            "1 problem\n  1. No tree for camp\n     ada, jr can never gather at camp: there is no tree on the map.\n");
        QCOMPARE(runReeve({"check", "example:village"}).status, 0);
    }

    void aWrongCommandOrKindOfFileIsNamed() {
        QCOMPARE(runReeve({"chekc", scenario_}).err, "reeve: unknown command \"chekc\"; did you mean \"check\"?\n");
        QVERIFY(
            runReeve({"check", saved("level.tmx", "<map/>")}).err.ends_with("`reeve import` makes a scenario of it\n"));
        QVERIFY(runReeve({"run", saved("a.trace.jsonl", "{}\n{}\n"), "--ticks", "1"}).err.find("this is a recording") !=
                std::string::npos);
    }

    void whatARecordingHidesIsSaid() {
        const std::string enter = R"({"tick": 0, "event": "enter", "agent": "zoe\u0308", "path": "chop"})";
        const std::string typo = saved("typo.trace.jsonl", enter + "\n{\"tick\": 1, \"event\": \"ned\"}\n");
        QCOMPARE(runReeve({"report", typo}).err, typo + ": unknown events play no part in this answer: \"ned\"\n");
        QVERIFY(runReeve({"why", typo, "--agent", "zo\u00EB"}).err.ends_with("accents are encoded in another way?\n"));
        const std::string old = saved("old.trace.jsonl", enter + '\r' + enter + '\r');
        QVERIFY(runReeve({"report", old}).err.starts_with(old + ":1:1: skipped: these lines end in CR alone"));
    }
};

REEVE_TEST(ExplainingCommandsTest)
#include "explaining_commands_test.moc"
