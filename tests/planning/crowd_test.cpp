#include "tests/planning/colony_run.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::ColonyRun;

namespace {

/// A square of floor, with a tree on every `apart`th tile of its right half if that is not 0.
std::vector<std::string> field(int side, int apart = 0) {
    std::vector<std::string> rows(side, std::string(side, '.'));
    for (int y = 1; apart > 0 && y < side; y += apart)
        for (int x = side / 2; x < side; x += apart)
            rows[y][x] = 'T';
    return rows;
}

std::string crowd(int count) {
    std::string list = "'agents': [";
    for (int at = 0; at < count; ++at)
        list += "{'id': 'w" + std::to_string(at) + "', 'type': 'villager', 'at': [" + std::to_string(at % 10) + ", " +
                std::to_string(at / 10 % 10) + "]},";
    return list + "], ";
}

std::string woodInStore(int wood, const std::string& more = {}) {
    return "'objects': [{'id': 'store', 'type': 'stockpile', 'at': [11, 11], 'stock': {'wood': " +
           std::to_string(wood) + "}}, " + more + "], ";
}

const std::string sawmills =
    "'rules': {'goods': {'planks': {}}, 'types': {'sawmill': {'build': {'cost': {'wood': 10}}, 'job': {'state': "
    "'craft'}, 'recipe': {'inputs': {'wood': 2}, 'outputs': {'planks': 1}, 'ticks': 100, 'batch': 4}}}}, ";

std::vector<Rect> areasOfType(const ColonyRun& run, const std::string& type) {
    std::vector<Rect> areas;
    run.sim().forEachOfType(run.type(type), [&](Ref each) { areas.push_back(run.sim().world().areaOf(each)); });
    return areas;
}

int leastGap(const std::vector<Rect>& areas) {
    int least = limits::mapSide;
    for (std::size_t first = 0; first < areas.size(); ++first)
        for (std::size_t second = 0; second < first; ++second)
            least =
                std::min<int>(least, std::max(gap(areas[first], areas[second]).x, gap(areas[first], areas[second]).y));
    return least;
}

} // namespace

#define VERIFY_MET(run, goal) QVERIFY2((run).met(goal), planText((run).sim(), (run).brainState()).c_str())

class CrowdTest : public QObject {
    Q_OBJECT

private slots:
    void aSmallGoalGetsItsShareBesideALargeOne() {
        ColonyRun run(field(80, 2), crowd(300) +
                                        woodInStore(5000, "{'type': 'lumber_camp', 'id': 'c', 'at': [51, 20]}") +
                                        "'rules': {'brain': {'patience': 1200}}, "
                                        "'goals': [{'have': 30000, 'good': 'wood', 'priority': 2}, "
                                        "{'have': 100, 'type': 'bed'}]");
        run.runTo(4 * ticksPerHour);
        VERIFY_MET(run, 1);
        QCOMPARE(run.count("bed"), 100);
        QCOMPARE(run.count("bed_site"), 0);
        // Nobody was moved with a load in hand.
        QCOMPARE(run.count("crate"), 0);
        QCOMPARE(run.ordersWith("refused"), 0);
    }

    void sitesBegunTogetherShutNobodyIn_data() {
        QTest::addColumn<QString>("chair");
        QTest::addColumn<int>("side");
        QTest::addColumn<int>("gap");
        QTest::newRow("packed") << "{}" << 14 << 1;
        QTest::newRow("large") << "{'size': [2, 3]}" << 40 << 1;
        QTest::newRow("margin") << "{'size': [2, 1], 'site': {'margin': 2}}" << 50 << 3;
        QTest::newRow("far") << "{'site': {'far': {'chair': {'beyond': 4, 'weight': 0}}}}" << 50 << 3;
    }

    void sitesBegunTogetherShutNobodyIn() {
        QFETCH(QString, chair);
        QFETCH(int, side);
        QFETCH(int, gap);
        ColonyRun run(field(side), crowd(100) + woodInStore(800) + "'rules': {'types': {'chair': " +
                                       chair.toStdString() + "}}, 'goals': [{'have': 80, 'type': 'chair'}]");
        run.runTo(2);
        QCOMPARE(run.count("chair_site"), 80);
        run.runTo(2 * ticksPerHour);
        VERIFY_MET(run, 0);
        QCOMPARE(run.ordersWith("refused"), 0);
        const std::vector<Rect> chairs = areasOfType(run, "chair");
        QVERIFY(leastGap(chairs) >= gap);
        const SimView& sim = run.sim();
        for (AgentId agent(0); agent.index < sim.agentCount(); ++agent.index)
            for (const Rect area : chairs)
                QVERIFY(sim.navigator().connected(sim.body(agent).at, {area, Place::Reach::Beside}, Passage::Any));
    }

    void noMoreSitesAreBegunThanCanBePaidFor() {
        ColonyRun run(field(40), crowd(100) + woodInStore(255) + "'goals': [{'have': 80, 'type': 'bed'}]");
        run.runTo(4 * ticksPerHour);
        QCOMPARE(run.count("bed"), 25);
        QCOMPARE(run.count("bed_site"), 0);
    }

    void moreBuildingsThanWorkersAreBuiltInWaves() {
        ColonyRun run(field(40), crowd(20) + woodInStore(1000) + "'goals': [{'have': 100, 'type': 'chair'}]");
        run.runTo(20);
        QCOMPARE(run.count("chair_site"), 20);
        run.runTo(4 * ticksPerHour);
        VERIFY_MET(run, 0);
        QCOMPARE(run.ordersWith("Began"), 100);
    }

    void scatteredTreesGetManyCampsAtOnce() {
        ColonyRun run(field(120, 9), crowd(200) + "'goals': [{'have': 4000, 'good': 'wood'}]");
        run.runTo(6 * ticksPerHour);
        VERIFY_MET(run, 0);
    }

    void workshopsAreAddedForIdleHands() {
        ColonyRun run(field(50),
                      sawmills + crowd(100) + woodInStore(3000) + "'goals': [{'have': 1000, 'good': 'planks'}]");
        run.runTo(ticksPerDay / 2);
        VERIFY_MET(run, 0);
        // 1,000 rounds of 100 ticks, in four hours.
        QVERIFY(run.count("sawmill") <= 42);
    }

    void workshopsDoNotEatTheirOwnInputs() {
        ColonyRun run(field(50),
                      sawmills + crowd(100) + woodInStore(430) + "'goals': [{'have': 200, 'good': 'planks'}]");
        run.runTo(ticksPerDay);
        VERIFY_MET(run, 0);
        QCOMPARE(run.count("sawmill"), 3);
    }

    void aSmallOrderGetsOneWorkshop() {
        ColonyRun run(field(50),
                      sawmills + crowd(100) + woodInStore(3000) + "'goals': [{'have': 20, 'good': 'planks'}]");
        run.runTo(ticksPerDay / 2);
        VERIFY_MET(run, 0);
        QCOMPARE(run.count("sawmill"), 1);
    }

    void aCrowdRunsTheSameFromACopy() {
        const std::string rest = crowd(60) + "'goals': [{'have': 3000, 'good': 'wood'}, {'have': 30, 'type': 'bed'}]";
        ColonyRun straight(field(60, 4), rest);
        straight.runTo(3000);
        ColonyRun run(field(60, 4), rest);
        for (Tick tick = 37; tick < 3000; tick += 37) {
            run.runTo(tick);
            run.restore(State(run.state()));
            run.dropCaches();
        }
        run.runTo(3000);
        QCOMPARE(run.hash(), straight.hash());
    }
};

REEVE_TEST(CrowdTest)
#include "crowd_test.moc"
