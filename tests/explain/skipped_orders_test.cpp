#include "core/check/check.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

using namespace reeve;
using namespace reeve::test;

namespace {

/// ada fells the tree, if there is one, within the first hours. At `tick` an order puts a bed on the last tile.
std::string skipped(const std::string& picture, Tick tick) {
    const ScenarioPtr scenario = loaded(scene(
        picture, "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],"
                 "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],"
                 "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}, {'tick': " +
                     std::to_string(tick) + ", 'do': 'place', 'object': {'id': 'cot', 'type': 'bed', 'at': [4, 0]}}]"));
    std::string lines;
    for (const Problem& problem : check(*scenario))
        if (problem.kind == "skipped_order")
            lines += std::to_string(problem.order.value()) + ": " + sentence(problem.what, {scenario->clock});
    return lines;
}

} // namespace

class SkippedOrdersTest : public QObject {
    Q_OBJECT

private slots:
    void anOrderWhoseTileIsWalledUpIsListed() {
        QCOMPARE(skipped("caT..", 600), "");
        QCOMPARE(skipped("caT.#", 600), "1: The order \"place cot\" is skipped at 09:00: (4, 0) is blocked.");
    }

    void oneThatTheRunMakesRoomForIsNot() {
        QVERIFY(skipped("ca..T", 10).find("blocked by tree@4,0") != std::string::npos);
        QCOMPARE(skipped("ca..T", 9000), "");
    }

    void oneTooLateToTryIsOnlyInDoubt() {
        QVERIFY(skipped("ca..T", 900'000'000).find("unless the run changes this first") != std::string::npos);
    }
};

REEVE_TEST(SkippedOrdersTest)
#include "skipped_orders_test.moc"
