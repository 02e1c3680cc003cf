// With all of them here, a name that two have does not compile. Otherwise the linker would silently keep one.
#include "core/wording/causes.h"
#include "core/wording/colony.h"
#include "core/wording/fixes.h"
#include "core/wording/obstacles.h"
#include "core/wording/recorded.h"
#include "core/wording/repairs.h"
#include "core/wording/rule_causes.h"
#include "core/wording/sentence.h"
#include "core/wording/trials.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;

namespace {

constexpr FactKind<Things> beEmpty{"{stores} <is> empty"};
constexpr FactKind<Verbatim, Fact> quoted{"{words} <is> so[, as {why}]."};

std::string said(const Fact& fact, Tick now = 0) {
    return sentence(fact, {{}, now});
}

Facts names(std::size_t count) {
    Facts facts;
    for (std::size_t index = 0; index < count; ++index)
        facts.push_back(say::name(std::string(1, static_cast<char>('a' + index))));
    return facts;
}

} // namespace

class WordingTest : public QObject {
    Q_OBJECT

private slots:
    void aVerbTakesItsTenseFromOutsideAndItsNumberFromItsSubject() {
        static constexpr FactKind<Fact> allAlong{"{always fact}"};
        const Fact one = beEmpty({{"camp"}});
        const Fact two = beEmpty({{"camp"}, {"hut"}});
        QCOMPARE(said(one), "camp is empty");
        QCOMPARE(said(two), "camp and hut are empty");
        QCOMPARE(said(say::inThePast(one)), "camp was empty");
        QCOMPARE(said(say::inThePast(two)), "camp and hut were empty");
        QCOMPARE(said(allAlong(two)), "camp and hut have been empty");
    }

    void aTimeHasItsDayOnlyOnAnotherDay() {
        const Fact fact = say::at(ticksPerHour, say::died({"ada"}), {});
        QCOMPARE(said(fact, 2 * ticksPerHour), "At 09:00 ada died.");
        QCOMPARE(said(fact, ticksPerDay), "At 09:00 on day 1 ada died.");
    }

    void listsAreJoinedAndCutShort() {
        QCOMPARE(clause(say::allOf(names(3)), {}), "a, b and c");
        QCOMPARE(clause(say::fewOf(names(4)), {}), "a, b, c and d");
        QCOMPARE(clause(say::fewOf(names(9)), {}), "a, b, c and 6 others");
        QCOMPARE(clause(say::anyOf({{"lumber_camp"}, {"shelf"}}), {}), "lumber camp or shelf");
        QCOMPARE(clause(say::allOf({say::name({"a"}), {}, say::name({"b"})}), {}), "a and b");
    }

    void aPartWithAnAbsentDetailIsLeftOut() {
        QCOMPARE(said(say::task({"gather"}, {"camp"})), "\"gather\" at camp");
        QCOMPARE(said(say::task({"gather"}, {})), "\"gather\"");
        QCOMPARE(said({}), "");
    }

    void anIdNeverGetsACapital() {
        QCOMPARE(said(say::removed({"camp"})), "camp was removed");
        QCOMPARE(said(say::removed({"tree@7,1", Pos(7, 1), "tree"})), "The tree at (7, 1) was removed");
    }

    void someoneElsesWordsAreNeverChanged() {
        const std::string words = "it is {late} [at 09:00] <is> low_fuel";
        QCOMPARE(said(say::inThePast(quoted(words, {})), ticksPerDay), words + " was so.");
        QCOMPARE(said(quoted({"x"}, say::words({"the saw broke!"}))), "x is so, as the saw broke!");
    }
};

REEVE_TEST(WordingTest)
#include "wording_test.moc"
