#include "core/files/output.h"
#include "core/study/sweep.h"

#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/files/files.h"
#include "core/study/suggestions.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

using namespace reeve;

namespace {

using Words = std::vector<std::string>;

Value colony(int radius = 3) {
    return test::scene(
        "ca.T..T .......",
        fmt::format("'objects': [{{'id': 'camp', 'type': 'lumber_camp', 'at': '@c', 'radius': {}}}],", radius) +
            "'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a'}],"
            "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}]");
}

Result<Sweep> planned(const Words& typed) {
    std::vector<SweepAxis> axes;
    for (const std::string& each : typed)
        axes.push_back(parseSweepAxis(each).value());
    return Sweep::plan(toJson(colony()), "colony", axes, "12:00");
}

/// One column of a whole sweep.
std::string column(const Words& typed, const std::string& name) {
    const Sweep sweep = planned(typed).value();
    const CsvRow header = sweep.header();
    Words values;
    for (std::size_t run = 0; run < sweep.runCount(); ++run) {
        Progress progress;
        values.push_back(
            sweep.run(run, progress).value_or(CsvRow()).at(std::ranges::find(header, name) - header.begin()));
    }
    return fmt::format("{}", fmt::join(values, " "));
}

} // namespace

class SweepTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    std::string path(const char* name) const { return folder_.filePath(name).toStdString(); }

    Words command(const Words& more) const {
        Words words{"sweep",   path("c.reeve.json"),
                    "--vary",  "camp.radius=2..6/2",
                    "--vary",  "ada.count=1,2",
                    "--seeds", "2",
                    "--ticks", "1500"};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

private slots:
    void initTestCase() { QVERIFY(writeAtomically(path("c.reeve.json"), toJson(colony()))); }

    void valuesAreListsAndRanges() {
        const auto values = [](const char* text) {
            return parseSweepValues(text).map([](const auto& all) { return toJson(all); }).value_or("refused");
        };
        QCOMPARE(values("4, 8..12/2, day"), "[4, 8, 10, 12, \"day\"]");
        QCOMPARE(values("0.1..0.3/0.1,-1..-2"), "[0.1, 0.2, 0.3, -1, -2]");
        QCOMPARE(values("23:00..0:00/0:30"), R"(["23:00", "23:30", "00:00"])");
        QCOMPARE(values("[1,2],null,\"a,b\""), "[[1, 2], null, \"a,b\"]");
        for (const char* wrong : {"", "1,,2", "1..", "1..5/0", "1..1e9", "[1"})
            QCOMPARE(values(wrong), "refused");
    }

    void eachRunIsTheScenarioWithItsValues() {
        QCOMPARE(column({"camp.radius=2,3,6"}, "output.wood"), "0 50 100");
        QCOMPARE(column({"camp.radius=6"}, "hash"), formatHash(test::TestRun(colony(6), 2400).simulation().hash()));
        QCOMPARE(column({"ada.count=0,1,3", "camp.radius=2"}, "idle.out_of_radius"), "0 2399 7197");
        QCOMPARE(column({"rules.needs.hunger.rate=-1,-5"}, "lowest.hunger"), "96 80");
        QCOMPARE(column({"rules.types.tree.stock.wood=7,9"}, "output.wood"), "7 9");
        const auto offSchedule = [](const std::string& from) {
            return std::stoi(column({"schedules.default.1.from=" + from}, "idle.off_schedule"));
        };
        QCOMPARE(offSchedule("10:00") - offSchedule("09:00"), ticksPerHour);
        QCOMPARE(column({"ada.count=2", "agents.*.needs.thirst=0", "ada.health=5"}, "deaths"), "2");
    }

    void theTickAtWhichAGoalIsMetIsAColumn() {
        const std::string ticks = column(
            {R"(goals=[{"have": 10, "good": "wood"}],[{"have": 30, "good": "wood"}],[{"have": 900, "good": "wood"}])"},
            "met_at.0");
        const QStringList each = QString::fromStdString(ticks).split(' ');
        QVERIFY2(each.size() == 3 && each[0].toInt() > 0 && each[1].toInt() > each[0].toInt() && each[2].isEmpty(),
                 ticks.c_str());
    }

    void anInheritedListChangesOnlyWhereItIsVaried() {
        const Value varied = planned({"rules.needs.hunger.thresholds.0.at=90", "rules.needs.hunger.thresholds.1.at=60"})
                                 ->scenarioOf(0)
                                 .value();
        const ScenarioPtr scenario = test::loaded(varied);
        const Rules& rules = scenario->rules;
        std::string levels;
        for (const auto& threshold : rules.needs[rules.needs.find("hunger")].thresholds)
            levels += fmt::format("{} ", pointsOf(threshold.level));
        QCOMPARE(levels, "90 60 25 ");
    }

    void everySuggestionCanBeSwept() {
        const ScenarioPtr scenario = test::loaded(colony());
        for (const SuggestedAxis& each : suggestAxes(*scenario)) {
            const auto values = parseSweepValues(each.values);
            QVERIFY2(values && values->size() > 1, each.path.c_str());
            Value varied = colony();
            QVERIFY2(vary(varied, scenario->rules, each.path, values->front()) &&
                         vary(varied, scenario->rules, each.path, values->back()),
                     each.path.c_str());
            QVERIFY2(test::mistakesOf(varied).empty(), (each.path + test::mistakesOf(varied)).c_str());
        }
    }

    void mistakesShowBeforeAnyRun() {
        const auto mistake = [](const Words& typed) { return planned(typed).error().front().text(); };
        QCOMPARE(mistake({"camp.raduis=1"}), "camp.raduis=1: unknown key \"raduis\"; did you mean \"radius\"?");
        QCOMPARE(mistake({"campp.radius=1"}), "campp.radius=1: unknown id or key \"campp\"; did you mean \"camp\"?");
        QVERIFY(mistake({"camp.radius=1,-1"}).starts_with("camp.radius=-1: "));
        QVERIFY(mistake({"seed=1..2000", "camp.radius=1..2000"}).ends_with("1000000"));
        QCOMPARE(column({"camp.at=[0,0],[0,1]", "ada.at=[0,1]"}, "error"),
                 " \"ada\" is on the blocked tile (0, 1), where an earlier object stands");
    }

    void threadsDoNotChangeTheFile() {
        const test::Outcome one = test::runReeve(command({"--threads", "1"}));
        QCOMPARE(parseCsv(one.out).size(), 13U);
        QCOMPARE(test::runReeve(command({"--threads", "5"})).out, one.out);
    }

    void finishedRunsAreKeptAndNotRunAgain() {
        const std::string whole = test::runReeve(command({})).out;
        std::vector<CsvRow> rows = parseCsv(whole);
        // A figure that no run gives shows that the row was not made anew.
        const std::string real = csvLine(rows[5]);
        rows[5][5] = "12345";
        QVERIFY(writeAtomically(path("part.csv"), csvLine(rows[0]) + csvLine(rows[5]) + csvLine(rows[2]) +
                                                      csvLine(rows[3]).substr(0, 20)));
        QCOMPARE(test::runReeve(command({"-o", path("part.csv")})).status, 0);
        const std::string resumed = std::string(whole).replace(whole.find(real), real.size(), csvLine(rows[5]));
        QCOMPARE(readText(path("part.csv")).value(), resumed);

        QCOMPARE(test::runReeve(command({"-o", path("part.csv"), "--vary", "ada.health=50"})).status, 2);
        QCOMPARE(readText(path("part.csv")).value(), resumed);
        QCOMPARE(test::runReeve(command({"-o", path("part.csv"), "--restart"})).status, 0);
        QCOMPARE(readText(path("part.csv")).value(), whole);
    }

    void aKillLosesNoFinishedRun() {
        // The first run is empty, and the second would take hours.
        QProcess process;
        process.start(test::programPath("reeve"),
                      {"sweep", folder_.filePath("c.reeve.json"), "--vary", "ada.type=raider", "--ticks", "100000000",
                       "--threads", "1", "--vary", "ada.count=0,200", "-o", folder_.filePath("killed.csv")});
        const auto rows = [&] { return parseCsv(readText(path("killed.csv")).value_or("")); };
        QTRY_VERIFY_WITH_TIMEOUT(rows().size() >= 2, 120000);
        QCOMPARE(process.state(), QProcess::Running);
        process.kill();
        process.waitForFinished();
        QCOMPARE(rows().at(1).front(), "1");
    }

    void shardsUnderGnuParallelMergeIntoOneRun() {
        const QString parallel = QStandardPaths::findExecutable("parallel");
        if (parallel.isEmpty())
            QSKIP("GNU parallel is not installed");
        Words words = command({"--shard", "{}/5", "-o", path("shard{}.csv"), ":::", "1", "2", "3", "4", "5"});
        words.insert(words.begin(), {"--quote", test::programPath("reeve").toStdString()});
        QCOMPARE(test::runProgram(parallel.toStdString(), words).status, 0);
        Words merge{"sweep", "--merge", path("shard4.csv"), path("shard1.csv"), path("shard5.csv"), path("shard3.csv")};
        const test::Outcome partial = test::runReeve(merge);
        QVERIFY2(partial.status == 2 && partial.err.find("missing: 2, 7 and 12") != std::string::npos,
                 partial.err.c_str());
        merge.push_back(path("shard2.csv"));
        QCOMPARE(test::runReeve(merge).out, test::runReeve(command({})).out);
    }

    void compareSetsTwoRunsSideBySide() {
        QVERIFY(writeAtomically(path("wider.reeve.json"), toJson(colony(6))));
        const std::string table = test::runReeve({"compare", path("c.reeve.json"), path("wider.reeve.json")}).out;
        QVERIFY2(QString::fromStdString(table).simplified().contains("wood 50 100 +50 better", Qt::CaseInsensitive),
                 table.c_str());
        const Value rows =
            parseJson(test::runReeve({"compare", path("c.reeve.json"), path("wider.reeve.json"), "--json"}).out)
                .value()["rows"];
        QCOMPARE(toJson(rows.items().at(0)), R"({"key": "output.wood", "a": 50, "b": 100})");
    }
};

REEVE_TEST(SweepTest)
#include "sweep_test.moc"
