#include "core/base/json.h"
#include "core/edit/definitions.h"
#include "core/edit/jobs.h"
#include "core/edit/json_text.h"
#include "core/edit/schedule_edits.h"
#include "core/edit/state_edits.h"
#include "core/edit/things.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

using namespace reeve;

namespace {

std::string jsonText(QString text) {
    return text.replace('\'', '"').toStdString();
}

/// Every name that begins with `my_` is the scenario's own, and is used in as many ways as it can be.
const std::string tangled = jsonText(
    "{'reeve': 1, 'rules': {'categories': 'my_category', 'goods': {'my_good': {}},"
    " 'types': {'my_type': {'glyph': 'M', 'stock': {'my_good': 5}}, 'child': {'extends': 'my_type'},"
    "  'hut': {'radius': 4, 'job': {'state': 'my_state', 'from': 'my_type', 'goods': ['my_good', 'wood']}},"
    "  'colonist': {'needs': ['hunger', 'my_need'], 'schedule': 'my_schedule'}},"
    " 'needs': {'my_need': {'rate': -1, 'queues': 'my_state', 'thresholds': [{'at': 5, 'priority': 'lowest', "
    "'category': 'my_category'}]}},"
    " 'states': {'my_state': {'start': 'a', 'nodes': {'a': {'do': 'find', 'type': 'My Type', 'holding': 'my_good',"
    "   'success': {'if': 'my_need < 9 and stock(target, my_good) > my_need', 'to': 'a'}}}},"
    "  'outer': {'start': 'a', 'nodes': {'a': {'do': 'my_state'}}}}},"
    " /* a comment */  'map': {'rows': ['M....', '.....']},"
    " 'objects': [{'id': 'x', 'type': 'my_type', 'at': [2, 0], 'stock': {'my_good': 1}}],"
    " 'schedules': {'my_schedule': [{'from': '1:00', 'to': '2:00', 'allow': ['my_category']}]},"
    " 'agents': [{'id': 'ada', 'type': 'colonist', 'at': [0, 1], 'needs': {'my_need': 3}, 'schedule': 'my_schedule'}],"
    " 'orders': [{'do': 'queue', 'agent': 'ada', 'state': 'my_state', 'priority': 'lowest', 'category': 'my_category', "
    "'target': 'x'},"
    "  {'do': 'remove', 'id': 'my_type@0,0'}, {'do': 'move', 'id': 'x', 'to': [3, 1]}],"
    " 'expect': [{'that': 'stored(my_good) > 0', 'at': 5}]}");

const std::array allTables{tables::types,  tables::goods,     tables::needs,
                           tables::states, tables::schedules, tables::categories};

template <class Change>
void edit(EditedScenario& scenario, const Change& change) {
    Value root = scenario.root();
    change(root);
    scenario.setRoot(root);
}

} // namespace

class ScenarioEditsTest : public QObject {
    Q_OBJECT

private slots:
    void renamingUpdatesEveryUseAndKeepsTheRestOfTheText() {
        const JsonText file = JsonText::parse(tangled).value();
        EditedScenario scenario(file.root());
        QCOMPARE(test::mistakesOf(scenario.root()), "");
        for (const RuleTable& table : allTables) {
            const Definition definition(scenario, table, std::string("my_") + table.noun);
            edit(scenario, [&](Value& root) { definition.rename(root, std::string("renamed_") + table.noun); });
            QCOMPARE(test::mistakesOf(scenario.root()), "");
        }
        QCOMPARE(file.textWith(scenario.root()), QString::fromStdString(tangled)
                                                     .replace("my_", "renamed_")
                                                     .replace("My Type", "renamed_type")
                                                     .toStdString());
    }

    void deletingLeavesOnlyTheMistakesThatItForetold() {
        for (const RuleTable& table : allTables) {
            EditedScenario scenario(parseJson(tangled).value());
            const Definition definition(scenario, table, std::string("my_") + table.noun);
            const std::vector<Use> uses = definition.uses();
            QVERIFY(!uses.empty());
            const bool foretold = std::ranges::any_of(uses, [](const Use& use) { return use.dependant.empty(); });
            edit(scenario, [&](Value& root) { definition.remove(root); });
            const std::string mistakes = test::mistakesOf(scenario.root());
            QVERIFY2(mistakes.empty() != foretold, (table.noun + mistakes).c_str());
            QCOMPARE(valueAt(scenario.root(), {"map", "rows", 0}).text(),
                     table.kind == ParamKind::Type ? "....." : "M....");
        }
    }

    void aNewNameMustBeFreeAndOneWord() {
        const Rules& rules = builtinRules();
        QCOMPARE(freeName(rules, tables::states, "eat"), "eat_2");
        QCOMPARE(freeName(rules, tables::states, "wait"), "wait_2");
        QCOMPARE(nameMistake(rules, tables::goods, "Wood"), "That name is taken.");
        QCOMPARE(nameMistake(rules, tables::goods, "a/b"), "Use letters, digits and _, and begin with a letter.");
        QCOMPARE(nameMistake(rules, tables::goods, "amber"), "");
    }

    void aBuiltInStateIsChangedByTheLeastThatSaysIt() {
        EditedScenario scenario(test::json("{'reeve': 1, 'map': {'rows': ['.']}}"));
        const Definition eat(scenario, tables::states, "eat");
        const Value original = eat.effective();
        const auto make = [&](const Value& state) {
            edit(scenario, [&](Value& root) { eat.setEffective(root, state); });
        };
        Value state = original;
        setAt(state, {"nodes", "eat_food", "ticks"}, 7);
        make(state);
        QCOMPARE(eat.own().members().size() + eat.own()["nodes"].members().size(), 2U);
        QVERIFY(eat.effective() == state);
        make(original);
        QVERIFY(!scenario.root().has("rules"));

        renameNode(state, "eat_food", "dine");
        make(state);
        QCOMPARE(test::mistakesOf(scenario.root()), "");
        removeNodes(state, {"go_to_food"});
        make(state);
        QCOMPARE(test::mistakesOf(scenario.root()), "");
        QCOMPARE(scenario.rules().states[scenario.rules().states.find("eat")].nodes.size(), 2U);
    }

    void pastedNodesKeepOnlyTheEdgesAmongThem() {
        Value state = test::json("{'start': 'a', 'nodes': {'a': {}}}");
        pasteNodes(state, test::json("{'a': {'success': 'b', 'position': [1, 2]}, 'b': {'success': 'a', 'fail': 'c'}}"),
                   {10, 20});
        QCOMPARE(toJson(state["nodes"]),
                 jsonText("{'a': {}, 'a_2': {'success': 'b', 'position': [11, 22]}, 'b': {'success': 'a_2'}}"));
    }

    void shiftingMovesPositionsAndTheIdsOfResources() {
        const EditedScenario scenario(parseJson(tangled).value());
        Value root = scenario.root();
        shiftPositions(root, scenario.rules(), {2, 1});
        QCOMPARE(valueAt(root, {"orders", 1, "id"}).text(), "my_type@2,1");
        QCOMPARE(toJson(valueAt(root, {"orders", 2, "to"})), "[5, 2]");
        const MapThings things(root, scenario.rules());
        QCOMPARE(things.at({4, 1})->id(), "x");
        QVERIFY(things.find("ada")->area == Rect::at({2, 2}));
        QVERIFY(!things.at({2, 0}));
    }

    void settingJobsRewritesOnlyThatAgentsFirstOrders() {
        Value root =
            test::json("{'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'a', 'note': 'kept'},"
                       " {'do': 'assign', 'agent': 'bo', 'to': 'a'}, {'tick': 9, 'do': 'stop', 'agent': 'ada'}]}");
        setJobs(root, {}, {{"ada", {"b", "a"}}});
        QVERIFY(jobsAtStart(root, {}) == (Jobs{{"ada", {"b", "a"}}, {"bo", {"a"}}}));
        QCOMPARE(valueAt(root, {"orders", 1, "note"}).text(), "kept");
        QCOMPARE(valueAt(root, {"orders", 3, "do"}).text(), "stop");
    }

    void aPaintedScheduleAllowsWhatWasPainted() {
        constexpr Tick quarter = ticksPerHour / 4;
        std::mt19937 random(1);
        Value schedule = parseJson(jsonText("[{'from': '3:00', 'to': '3:00', 'allow': 'c'}, {'from': '22:00', 'to': "
                                            "'2:00', 'allow': ['Free Time']}]"))
                             .value();
        std::vector<std::vector<std::string>> day;
        day.reserve(96);
        for (int at = 0; at < 96; ++at)
            day.push_back(allowedAt(schedule, at * quarter));
        QCOMPARE(day[0], (std::vector<std::string>{"c", "free_time"}));
        for (int round = 0; round < 300; ++round) {
            const int from = round % 7 == 6 ? 0 : static_cast<int>(random() % 96);
            const int to = round % 5 == 4 ? 96 : from + 1 + static_cast<int>(random() % (96 - from));
            const std::vector<std::string> allow =
                std::vector<std::vector<std::string>>{{}, {"a"}, {"b"}, {"a", "b"}}[random() % 4];
            schedule = shiftedSchedule(paintedSchedule(schedule, from * quarter, to * quarter, allow), -quarter);
            std::fill(day.begin() + from, day.begin() + to, allow);
            std::ranges::rotate(day, day.begin() + 1);
            for (int at = 0; at < 96; ++at)
                QVERIFY2(allowedAt(schedule, at * quarter) == day[at], toJson(schedule).c_str());
        }
    }
};

REEVE_TEST(ScenarioEditsTest)
#include "scenario_edits_test.moc"
