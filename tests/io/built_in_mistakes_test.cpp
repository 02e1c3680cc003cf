#include "core/load/load.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;

class BuiltInMistakesTest : public QObject {
    Q_OBJECT

    /// The rules begin on line 2.
    static std::string mistakesOf(const std::string& rules) {
        return describe(
            loadDraft("{\"reeve\": 1, \"map\": {\"rows\": [\".\"]}, \"rules\": {\n" + rules + "}}", "f").mistakes);
    }

private slots:
    void aStateThatNowNeedsATargetIsBlamedAndNotItsNeed() {
        QCOMPARE(mistakesOf(R"("needs": {"hunger": {"rate": -1}}, "states": {
"eat": {"start": "go", "nodes": {"go": {"do": "go_to_object"}}}})"),
                 R"(f:3:1: this breaks the built-in need "hunger": the state "eat" needs a target, and gets none here)"
                 "\n");
    }

    void aNodeTakenAwayIsOneMistakeHoweverManyEdgesLeadToIt() {
        QCOMPARE(mistakesOf(R"("states": {"drink": {"note": "mine"},
"gather": {"nodes": {"go_to_resource": null}}})"),
                 "f:3:1: this breaks the built-in state \"gather\": unknown node \"go_to_resource\"\n");
    }

    void aTablePastItsLimitIsTheOnlyMistake() {
        std::string goods;
        for (int number = 0; number < limits::goods; ++number)
            goods += "\"g" + std::to_string(number) + "\": {},";
        QCOMPARE(mistakesOf("\"goods\": {" + goods + "}"), "f:2:10: there are more goods than the limit of 256\n");
    }

    void aTagTakenAwayIsBlamedOnATypeThatHadIt() {
        QCOMPARE(mistakesOf(R"("types": {"pantry": {"tags": []},
"barn": {"tags": []}, "bed": {"users": 2}})"),
                 "f:3:1: this breaks the built-in state \"eat\": unknown type \"food_store\"\n");
    }

    void anOverrideThatBreaksNothingIsNotBlamed() {
        QCOMPARE(mistakesOf(R"("types": {"pantry": {"tags": []},
"barn": {"tags": []}},
"states": {"eat": {"note": "mine"}})"),
                 "f:3:1: this breaks the built-in state \"eat\": unknown type \"food_store\"\n");
    }
};

REEVE_TEST(BuiltInMistakesTest)
#include "built_in_mistakes_test.moc"
