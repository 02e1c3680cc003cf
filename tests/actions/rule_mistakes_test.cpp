#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;

class RuleMistakesTest : public QObject {
    Q_OBJECT

private slots:
    void areFoundAtLoad_data() {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QString& rules, QString message) {
            QTest::newRow(name) << rules << message.replace('\'', '"');
        };
        const auto type = [&](const char* name, const QString& keys, const QString& message) {
            row(name, "'types': {'thing': {" + keys + "}}", message);
        };
        const auto node = [&](const char* name, const QString& keys, const QString& message) {
            row(name, "'states': {'thing': {'start': 'first', 'nodes': {'first': {" + keys + "}}}}", message);
        };
        const QString flour = "'recipe': {'inputs': {'wheat': 2, 'water': 1}, 'outputs': {'food': 1}, 'ticks': 9";

        type("parent", "'extends': 'vilager'", "did you mean 'villager'?");
        type("own parent", "'extends': 'thing'", "extends itself");
        type("key", "'capacty': 3", "did you mean 'capacity'?");
        type("agent's key", "'speed': 2", "only for types of agent");
        type("input", "'recipe': {'inputs': {'weat': 1}, 'ticks': 9}", "did you mean 'wheat'?");
        type("undeclared good", "'stock': {'herring': 1}", "declared in the rules, under 'goods'");
        type("key a level too high", "'inputs': {'wheat': 1}", "belongs inside 'recipe'");
        type("becomes an agent", "'recipe': {'ticks': 9, 'becomes': 'raider'}", "is a type of agent");
        type("no time", "'recipe': {'outputs': {'wheat': 1}}", "needs the key 'ticks'");
        type("backward range", "'recipe': {'outputs': {'wheat': 1}, 'ticks': [9, 3]}", "the shorter first");
        type("becomes", "'size': [2, 2], 'recipe': {'ticks': 9, 'becomes': 'barn'}", "the same 'size'");
        type("job", "'job': {'state': 'gahter'}", "did you mean 'gather'?");
        type("work without a recipe", "'job': {'state': 'craft'}", "give 'thing' a 'recipe'");
        type("supply without a recipe", "'job': {'state': 'supply'}", "give 'thing' a 'recipe'");
        type("work unattended", "'job': {'state': 'craft'}, " + flour + ", 'worked': false}", "runs by itself");
        type("supply nothing", "'job': {'state': 'supply'}, 'recipe': {'outputs': {'food': 1}, 'ticks': 9}",
             "some 'inputs'");
        type("no room for a round", "'capacity': 2, " + flour + "}", "a capacity of at least 3");
        type("no room for a batch", "'capacity': 10, " + flour + ", 'batch': 5}", "a capacity of at least 15");
        type("need", "'extends': 'colonist', 'needs': ['hungr']", "did you mean 'hunger'?");
        type("trigger's guard", "'kind': 'agent', 'triggers': {'t': {'when': 'helth < 3', 'start': 'flee'}}",
             "did you mean 'health'?");
        type("trigger's state", "'kind': 'agent', 'triggers': {'t': {'when': 'always', 'start': 'gather'}}",
             "needs a target");
        type("no enemies", "'kind': 'agent', 'triggers': {'t': {'when': 'sees($enemies)', 'start': 'fight'}}",
             "list its 'enemies'");

        row("activity", "'needs': {'fun': {'rate': -1, 'during': {'relaxin': 5}}}", "did you mean 'relaxing'?");
        row("category", "'needs': {'hunger': {'thresholds': [{'at': 5, 'priority': 'lowest', 'category': 'slep'}]}}",
            "did you mean 'sleep'?");
        row("no state", "'needs': {'fun': {'rate': -1, 'thresholds': [{'at': 5, 'priority': 'lowest'}]}}", "'queues'");

        node("action", "'do': 'atack'", "did you mean 'attack'?");
        node("edge", "'do': 'wait', 'ticks': 1, 'success': 'frist'", "did you mean 'first'?");
        node("variable", "'do': 'wait', 'ticks': 1, 'at': 'tagret'", "did you mean 'target'?");
        node("probability", "'do': 'wait', 'ticks': 1, 'success': {'if': 'chance(50)'}", "from 0 to 1");
        node("number as a test", "'do': 'wait', 'ticks': 1, 'success': {'if': 'load'}", "compare it");
        node("endless rest", "'do': 'rest', 'need': 'hunger'", "never rises");
        node("rest with no activity", "'do': 'rest', 'need': 'energy'", "give this node an 'activity'");
        node("rest with another activity", "'do': 'rest', 'need': 'energy', 'activity': 'relaxing'", "never rises");
        node("two ranges", "'do': 'find', 'type': 'raider', 'in_range': true, 'radius': 3", "'in_range' cannot");
        node("ring", "'do': 'thing'", "cannot contain itself");
    }

    void areFoundAtLoad() {
        QFETCH(QString, rules);
        QFETCH(QString, message);
        const QString text = "{'reeve': 1, 'map': {'rows': ['.']},\n'rules': {\n" + rules + "\n}}";
        const Diagnostics found = loadDraft(QString(text).replace('\'', '"').toStdString(), "mod.json").mistakes;
        QVERIFY2(found.size() == 1 && found[0].text().starts_with("mod.json:3:") &&
                     found[0].message.find(message.toStdString()) != std::string::npos,
                 describe(found).c_str());
    }

    void anObjectsOwnCapacityMustHoldItsRecipe() {
        const std::string found = test::mistakesOf(test::scene("m", R"(
            'rules': {'types': {'mill': {'recipe': {'inputs': {'wheat': 4}, 'ticks': 9}}}},
            'objects': [{'id': 'small', 'type': 'mill', 'at': '@m', 'capacity': 3}])"));
        QVERIFY2(found.find("a capacity of at least 4") != std::string::npos, found.c_str());
    }
};

REEVE_TEST(RuleMistakesTest)
#include "rule_mistakes_test.moc"
