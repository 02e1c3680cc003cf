#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::scene;
using test::TestRun;

namespace {

constexpr const char* workshops = R"(
  'rules': {
    'goods': {'flour': {}, 'bread': {'tags': 'food'}, 'coal': {'tags': 'fuel'}, 'wood': {'tags': 'fuel'}},
    'types': {
      'mill': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'wheat': 2}, 'outputs': {'flour': 3}, 'ticks': 50, 'batch': 2}},
      'forge': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'fuel': 2, 'stone': 1}, 'outputs': {'gold': 1}, 'ticks': 50}},
      'kiln': {'job': {'state': 'supply'}, 'recipe': {'inputs': {'wood': 2}, 'outputs': {'coal': 1}, 'ticks': 100, 'worked': false}},
      'plot': {'when_empty': 'stump', 'capacity': 4, 'recipe': {'outputs': {'wheat': 2}, 'ticks': 100, 'worked': false}},
      'site': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'wood': 15}, 'ticks': 100, 'becomes': 'lumber_camp'}},
      'careful_camp': {'extends': 'lumber_camp', 'job': {'state': 'gather', 'from': 'tree', 'goods': 'wood', 'reserve': true}},
      'oak': {'extends': 'tree', 'stock': {'wood': 30}, 'ticks_per_unit': 2},
      'bench': {'extends': 'chair', 'size': [2, 1], 'users': 2},
      'porter': {'extends': 'villager', 'speed': 2.5, 'load': 25}}},
)";

/// One worker at `a`, assigned to the object `shop`.
Value shop(const std::string& picture, const std::string& objects, const std::string& moreOrders = {}) {
    return scene(picture, workshops + ("'objects': [" + objects) + R"(],
        'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],
        'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'shop'},)" +
                              moreOrders + "]");
}

const Account& accountOf(const TestRun& run, const char* good) {
    return run.sim().world().ledger[run.sim().rules.goods.find(good).index];
}

} // namespace

class ProductionTest : public QObject {
    Q_OBJECT

private slots:
    void aTaggedGoodCountsAsItsTag() {
        const TestRun run(scene("pa", workshops + std::string(R"(
            'objects': [{'id': 'larder', 'type': 'pantry', 'at': '@p', 'stock': {'bread': 2, 'flour': 1}}],
            'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a', 'needs': {'hunger': 20}}])")),
                          110);
        QCOMPARE(run.has("larder", "bread"), 1);
        QCOMPARE(run.has("larder", "flour"), 1);
        QVERIFY(run.level("ada", "hunger") > 99);
    }

    void aTypeCountsAsTheOneItExtendsAndHasItsOwnNumbers() {
        // Steps of 2 ticks. 1 + 1 + (1 + 8) + 25 * 2 + (1 + 8) + 1 = 71.
        TestRun run(scene("ca....t", workshops + std::string(R"(
            'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}, {'id': 'oak', 'type': 'oak', 'at': '@t'}],
            'agents': [{'id': 'ada', 'type': 'porter', 'at': '@a'}],
            'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}])")));
        QCOMPARE(run.to(70).has("camp", "wood"), 0);
        QCOMPARE(run.to(71).has("camp", "wood"), 25);
    }

    void aBenchSeatsAsManyAsItsUsers() {
        const TestRun run(scene("s.... a.b.c", workshops + std::string(R"(
            'objects': [{'id': 'bench', 'type': 'bench', 'at': '@s'}],
            'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a', 'schedule': null, 'needs': {'morale': 50}},
                       {'id': 'bo', 'type': 'colonist', 'at': '@b', 'schedule': null, 'needs': {'morale': 50}},
                       {'id': 'cy', 'type': 'colonist', 'at': '@c', 'schedule': null, 'needs': {'morale': 50}}])")),
                          40);
        QCOMPARE(run.status("bo"), "busy");
        QCOMPARE(run.status("ada"), "busy");
        QCOMPARE(run.status("cy"), "idle occupied");
    }

    void aWorkerFetchesOneBatchAndWorksIt() {
        // 1 + 1 + 11 + 10 + 12 = 35, then two rounds of 50.
        TestRun run(shop("ma..s", R"({'id': 'shop', 'type': 'mill', 'at': '@m'},
                                 {'id': 'shelf', 'type': 'shelf', 'at': '@s', 'stock': {'wheat': 5, 'stone': 9}})"));
        QCOMPARE(run.to(35).has("shop", "wheat"), 4);
        QCOMPARE(run.to(84).has("shop", "flour"), 0);
        QCOMPARE(run.to(85).has("shop", "flour"), 3);
        QCOMPARE(run.to(135).has("shop", "flour"), 6);
        // The fifth wheat is not enough for a round.
        QCOMPARE(run.to(400).status("ada"), "idle depleted");
        QCOMPARE(run.has("shop", "wheat"), 1);
        QCOMPARE(accountOf(run, "wheat").used, 4);
        QCOMPARE(accountOf(run, "flour").made, 6);
    }

    void anInputByTagMixesGoodsFromSeveralPlaces() {
        const TestRun run(shop("fa..s ....c", R"({'id': 'shop', 'type': 'forge', 'at': '@f'},
                           {'id': 'shelf', 'type': 'shelf', 'at': '@s', 'stock': {'coal': 1, 'stone': 9}},
                           {'id': 'camp', 'type': 'lumber_camp', 'at': '@c', 'stock': {'wood': 1}})"),
                          600);
        QCOMPARE(run.has("shop", "gold"), 1);
        QCOMPARE(accountOf(run, "coal").used + accountOf(run, "wood").used, 2);
    }

    void whatIsNotOfferedIsNotFetched() {
        const TestRun run(shop("ma..p", R"({'id': 'shop', 'type': 'mill', 'at': '@m'},
                                       {'id': 'larder', 'type': 'pantry', 'at': '@p', 'stock': {'wheat': 9}})"),
                          100);
        QCOMPARE(run.status("ada"), "idle none_exist");
    }

    void aFullWorkshopStopsUntilItIsEmptied() {
        TestRun run(shop("ma", "{'id': 'shop', 'type': 'mill', 'at': '@m', 'capacity': 5, 'stock': {'wheat': 4}}",
                         "{'tick': 300, 'do': 'set', 'object': 'shop', 'stock': {'flour': 0}}"));
        QCOMPARE(run.to(299).status("ada"), "idle destination_full");
        QCOMPARE(run.has("shop", "flour"), 3);
        QCOMPARE(run.to(320).status("ada"), "busy");
        QCOMPARE(run.to(400).has("shop", "wheat"), 0);
    }

    void anInterruptedRoundLosesNoGoods() {
        const TestRun run(shop("ma", "{'id': 'shop', 'type': 'mill', 'at': '@m', 'stock': {'wheat': 2}}",
                               "{'tick': 40, 'do': 'stop', 'agent': 'ada'}"),
                          200);
        QCOMPARE(run.has("shop", "wheat"), 2);
        QCOMPARE(run.has("shop", "flour"), 0);
    }

    void anUnattendedRecipeRunsOnceSupplied() {
        TestRun run(shop("ka..s", R"({'id': 'shop', 'type': 'kiln', 'at': '@k'},
                                 {'id': 'shelf', 'type': 'shelf', 'at': '@s', 'stock': {'wood': 4}})"));
        QCOMPARE(run.to(134).status("ada"), "idle nothing_needed");
        QCOMPARE(run.has("shop", "coal"), 0);
        QCOMPARE(run.to(135).has("shop", "coal"), 1);
        QCOMPARE(run.to(300).has("shop", "coal"), 2);
    }

    void aPlotRegrowsUpToItsCapacity() {
        TestRun run(scene("p.", workshops + std::string(R"('objects': [{'id': 'plot', 'type': 'plot', 'at': '@p'}],
            'agents': [{'id': 'ada', 'type': 'villager', 'at': [1, 0]}],
            'orders': [{'do': 'move', 'id': 'ada', 'to': '@p'}])")));
        QCOMPARE(run.to(99).sim().body(run.agent("ada")).at, Pos(0, 0));
        QCOMPARE(run.to(100).has("plot", "wheat"), 2);
        QCOMPARE(run.sim().body(run.agent("ada")).at, Pos(1, 0));
        QCOMPARE(run.to(1000).has("plot", "wheat"), 4);
    }

    void aFinishedSiteEndsItsBuildersJobForGood() {
        // Two trips, of 10 and 5 wood: 1 + 2 * (1 + 11 + 10 + 12) + 100 = 169.
        const TestRun run(shop("ba..s", R"({'id': 'shop', 'type': 'site', 'at': '@b'},
                                       {'id': 'shelf', 'type': 'shelf', 'at': '@s', 'stock': {'wood': 40}})"),
                          300);
        QCOMPARE(run.endings("ada"), "craft:success@169");
        QCOMPARE(run.sim().typeOf(run.sim().find("shop").object()).name, "lumber_camp");
        QCOMPARE(run.has("shelf", "wood"), 25);
        QCOMPARE(run.status("ada"), "idle no_orders");
    }

    void twoBuildersFinishASiteOnce() {
        const TestRun run(scene("a...s bw...", workshops + std::string(R"(
            'objects': [{'id': 'site', 'type': 'site', 'at': '@w', 'stock': {'wood': 30}}],
            'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}, {'id': 'bo', 'type': 'villager', 'at': '@b'}],
            'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'site'}, {'do': 'assign', 'agent': 'bo', 'to': 'site'}])")),
                          300);
        QCOMPARE(accountOf(run, "wood").used, 15);
        QCOMPARE(run.status("ada"), "idle no_orders");
        QCOMPARE(run.status("bo"), "idle no_orders");
    }

    void aReservationSparesTheSecondWorkerTheWalk() {
        const auto withCamp = [](const std::string& type) {
            return scene("ca......t .b.......",
                         workshops + ("'objects': [{'id': 'camp', 'type': '" + type) + R"(', 'at': '@c'},
                            {'id': 'tree', 'type': 'tree', 'at': '@t', 'stock': {'wood': 10}}],
                'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}, {'id': 'bo', 'type': 'villager', 'at': '@b'}],
                'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}, {'do': 'assign', 'agent': 'bo', 'to': 'camp'},
                           {'tick': 20, 'do': 'stop', 'agent': 'ada'}])");
        };
        QCOMPARE(TestRun(withCamp("lumber_camp"), 19).status("bo"), "busy");
        TestRun run(withCamp("careful_camp"));
        QCOMPARE(run.to(19).status("bo"), "idle reserved");
        QCOMPARE(run.to(40).status("bo"), "busy");
        QCOMPARE(run.to(300).has("camp", "wood"), 10);
    }

    void aWorkerDoesTheFirstJobThatCanBeDone() {
        TestRun run(shop(
            "ma..S q....",
            "{'id': 'shop', 'type': 'lumber_camp', 'at': '@m'}, {'id': 'quarry', 'type': 'stone_camp', 'at': '@q'}",
            R"({'do': 'assign', 'agent': 'ada', 'to': 'quarry', 'add': true},
                        {'tick': 50, 'do': 'paint', 'at': [4, 1], 'tile': 'T'},
                        {'tick': 400, 'do': 'stop', 'agent': 'ada', 'to': 'shop'})"));
        QCOMPARE(run.to(49).verdicts("ada"), "gather:none_exist gather:running");
        // The stone is delivered first: 2 + 1 + 11 + 150 + (1 + 12) + 1 = 178.
        QCOMPARE(run.to(200).endings("ada"), "gather:fail@2 gather:yield@178");
        QCOMPARE(run.has("quarry", "stone"), 10);
        QCOMPARE(run.to(399).has("shop", "wood"), 10);
        QCOMPARE(run.to(410).verdicts("ada"), "gather:running");
        QCOMPARE(run.to(650).has("quarry", "stone"), 20);
    }

    void aLoadForOneJobDoesNotHideThatABetterOneIsPossible() {
        // The wheat comes while she carries stone, and between two tries of the mill.
        TestRun run(shop("ma..S q...s",
                         R"({'id': 'shop', 'type': 'mill', 'at': '@m'}, {'id': 'shelf', 'type': 'shelf', 'at': '@s'},
                                       {'id': 'quarry', 'type': 'stone_camp', 'at': '@q'})",
                         R"({'do': 'assign', 'agent': 'ada', 'to': 'quarry', 'add': true},
                        {'tick': 450, 'do': 'set', 'object': 'shelf', 'stock': {'wheat': 4}})"));
        QCOMPARE(run.to(460).verdicts("ada"), "craft:waiting_for_current gather:running");
        // Her loads of stone are in at 178, and then every 13 + 150 + 14.
        QCOMPARE(run.to(540).endings("ada"), "craft:fail@2 gather:yield@532");
    }

    void aBetterJobThatStillCannotBeDoneCostsNothing() {
        const TestRun run(
            shop("ma..S q....",
                 "{'id': 'shop', 'type': 'mill', 'at': '@m'}, {'id': 'quarry', 'type': 'stone_camp', 'at': '@q'}",
                 "{'do': 'assign', 'agent': 'ada', 'to': 'quarry', 'add': true}"),
            2000);
        QCOMPARE(run.statesStarted("ada"), "craft gather");
    }
};

REEVE_TEST(ProductionTest)
#include "production_test.moc"
