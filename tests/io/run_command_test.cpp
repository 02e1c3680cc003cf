#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

using namespace reeve;
using test::json;
using test::runReeve;

class RunCommandTest : public QObject {
    Q_OBJECT

    std::string path(const char* name) const { return folder_.filePath(name).toStdString(); }

    /// The lines of one kind of event, in the trace of the first 700 ticks.
    std::vector<Value> traceOf(const std::string& event) {
        std::vector<Value> found;
        for (const QString& line : trace_.split('\n', Qt::SkipEmptyParts))
            if (const Value each = parseJson(line.toStdString()).value(); each["event"].text() == event)
                found.push_back(each);
        return found;
    }

    /// Whether `whole` has all that `part` has.
    static bool includes(const Value& whole, const std::string& part) {
        const Value wanted = json(part);
        return std::ranges::all_of(wanted.members(),
                                   [&](const Member& each) { return toJson(whole[each.key]) == toJson(each.value); });
    }

    QTemporaryDir folder_;
    std::string scenario_;
    QString trace_;

private slots:
    void initTestCase() {
        // Ada's one load is in at tick 145. Bo has an accident at 300, and starves at 600.
        scenario_ = path("camp.reeve.json");
        QVERIFY(writeAtomically(scenario_, toIndentedJson(test::scene("ca..T b....", R"(
            'rules': {'types': {'tree': {'stock': {'wood': 10}}}},
            'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],
            'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'},
                       {'id': 'bo', 'type': 'colonist', 'at': '@b', 'health': 10, 'needs': {'hunger': 0, 'bladder': 4}}],
            'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}, {'tick': 650, 'do': 'stop', 'agent': 'bo'}])"))));
        QCOMPARE(runReeve({"run", scenario_, "--ticks", "700", "--trace", path("trace")}).status, 0);
        trace_ = QString::fromStdString(readText(path("trace")).value());
    }

    void jsonHoldsTheFinalState() {
        const test::Outcome outcome = runReeve({"run", scenario_, "--ticks", "75", "--json"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.err, "");
        const Value state = parseJson(outcome.out).value();
        QVERIFY(includes(state, "{'tick': 75, 'time': '1 08:07'}"));
        QVERIFY2(
            includes(state["agents"].items().at(0), R"({'id': 'ada', 'at': [3, 0], 'status': 'busy', 'state': 'gather',
            'carrying': {'wood': 5}, 'health': 100, 'needs': {},
            'queue': [{'state': 'gather', 'priority': 'job_normal', 'category': 'work', 'target': 'camp'}]})"),
            outcome.out.c_str());
        QVERIFY(includes(state["agents"].items().at(1), "{'status': 'idle', 'reason': 'none_exist', 'health': 8.75}"));
        QCOMPARE(toJson(state["objects"]),
                 toJson(json(R"([{'id': 'tree@4,0', 'type': 'tree', 'at': [4, 0], 'stock': {'wood': 5}},
                                                           {'id': 'camp', 'type': 'lumber_camp', 'at': [0, 0], 'stock': {}}])")));
    }

    void textIsForPeopleAndASkippedOrderGoesToStandardError() {
        const test::Outcome outcome = runReeve({"run", scenario_, "--ticks", "700"});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.out.starts_with("Day 1 09:10, tick 700, hash "));
        QVERIFY2(outcome.out.ends_with("\n\nada            idle   gather         (depleted)\nbo             dead\n\n"
                                       "camp           holds 10 wood\n"),
                 outcome.out.c_str());
        QCOMPARE(outcome.err, scenario_ + ": order 1 was skipped at tick 650: bo is dead\n");
    }

    void aTickATimeAndATraceGiveTheSameRun() {
        const std::string plain = runReeve({"run", scenario_, "--ticks", "300", "--json"}).out;
        QCOMPARE(runReeve({"run", scenario_, "--ticks", "8:30", "--json"}).out, plain);
        QCOMPARE(runReeve({"run", scenario_, "--ticks", "1 08:30", "--json", "--trace", path("other")}).out, plain);
        QVERIFY(parseJson(runReeve({"run", scenario_, "--ticks", "301", "--json"}).out).value()["hash"].text() !=
                parseJson(plain).value()["hash"].text());
    }

    void theTraceTellsEachStateAndNode() {
        QVERIFY(
            includes(traceOf("start").at(0),
                     "{'tick': 1, 'agent': 'ada', 'state': 'gather', 'priority': 'job_normal', 'category': 'work'}"));
        std::vector<Value> entered = traceOf("enter");
        std::erase_if(entered, [](const Value& each) { return each["agent"].text() != "ada"; });
        QVERIFY(includes(entered.at(0), "{'tick': 1, 'path': 'gather/search_resource'}"));
        QVERIFY(includes(entered.at(1), "{'tick': 2, 'path': 'gather/go_to_resource', 'target': 'tree@4,0'}"));
        QVERIFY(includes(entered.at(2), "{'tick': 2, 'path': 'gather/go_to_resource/plan_route'}"));
        const auto has = [&](const char* event, const char* keys) {
            return std::ranges::any_of(traceOf(event), [&](const Value& each) { return includes(each, keys); });
        };
        QVERIFY(has("end", "{'tick': 146, 'agent': 'ada', 'state': 'gather', 'result': 'fail', 'reason': 'depleted'}"));
        QVERIFY(has("idle", "{'tick': 146, 'agent': 'ada', 'reason': 'depleted'}"));
        QVERIFY(has("accident", "{'tick': 300, 'agent': 'bo'}"));
        QVERIFY(has("death", "{'tick': 600, 'agent': 'bo'}"));
        QVERIFY(has("rejected", "{'tick': 650, 'order': 1, 'text': 'bo is dead'}"));
    }

    void theTraceIsInOrderOfTicks() {
        std::vector<double> ticks;
        for (const QString& line : trace_.split('\n', Qt::SkipEmptyParts))
            ticks.push_back(parseJson(line.toStdString()).value()["tick"].number(-1));
        QVERIFY(ticks.front() == 0 && std::ranges::is_sorted(ticks));
    }

    void badInputExitsWith2AndPrintsOnlyTheCause() {
        const std::string broken = path("broken.reeve.json");
        QVERIFY(writeAtomically(broken, "{\"reeve\": 1,\n \"mpa\": {}}"));
        const std::string before = readText(scenario_).value();
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{"run", broken, "--ticks", "1"}, broken + ":2:2: unknown key \"mpa\"; did you mean \"map\"?"},
            {{"run", path("absent"), "--ticks", "1"}, "absent: cannot be opened"},
            {{"run", path(""), "--ticks", "1"}, "this is a folder"},
            {{"run", "example:dmeo", "--ticks", "1"}, "did you mean \"demo\"?"},
            {{"run", scenario_}, "--ticks"},
            {{"run", scenario_, "--ticks", "soon"}, "soon"},
            {{"run", scenario_, "--ticks", "99999999999"}, "99999999999"},
            {{"run", scenario_, "--ticks", "1", "--fast"}, "--fast"},
            {{"run", scenario_, "--ticks", "1", "--trace", path("absent/trace")}, "cannot be written"},
            {{"run", scenario_, "--ticks", "1", "--trace", scenario_}, "this file is an input"},
            {{"walk"}, "walk"}};
        for (const auto& [arguments, cause] : cases) {
            const test::Outcome outcome = runReeve(arguments);
            QVERIFY2(outcome.status == 2 && outcome.out.empty() && outcome.err.find(cause) != std::string::npos,
                     (cause + " | " + outcome.err).c_str());
        }
        QCOMPARE(readText(scenario_).value(), before);
    }
};

REEVE_TEST(RunCommandTest)
#include "run_command_test.moc"
