#include "core/planning/building_agent.h"
#include "tests/planning/colony_run.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

using namespace reeve;
using test::ColonyRun;

namespace {

const std::string ada = "'agents': [{'id': 'ada', 'type': 'villager', 'at': [0, 0]}]";

SiteMap sites(const ColonyRun& run, const std::string& type) {
    return scoreSites(run.sim(), {run.type(type)});
}

int termAt(const SiteMap& map, Pos at, const std::string& name) {
    for (const SiteTerm& term : map.siteAt(at).terms)
        if (term.name == name)
            return term.value;
    return -1;
}

std::vector<std::string> randomRows(unsigned seed, int width, int height, std::string_view glyphs) {
    std::mt19937 random(seed);
    std::vector<std::string> rows(height, std::string(width, '.'));
    for (std::string& row : rows)
        for (char& glyph : row)
            glyph = glyphs[random() % glyphs.size()];
    rows[0].replace(0, 3, "...");
    return rows;
}

} // namespace

class BuildingAgentTest : public QObject {
    Q_OBJECT

private slots:
    void withNoAgentsOnlyTheLargestOpenGroundCounts() {
        const SiteMap map = sites(ColonyRun({"TTTT......", "T..T......", "TTTT......"}, "'agents': []"), "lumber_camp");
        QCOMPARE(map.verdictAt({1, 1}), Requirement::Reach);
        QCOMPARE(map.verdictAt({5, 1}), Requirement::AllMet);
    }

    void yieldGoesByWalkingAndNotByTheCrow() {
        const ColonyRun run({"..........#TT", "..........#TT", "T.........#TT", "..........###"}, ada);
        const SiteMap map = sites(run, "lumber_camp");
        QCOMPARE(termAt(map, {9, 1}, "yield"), 50);
        QCOMPARE(map.verdictAt({10, 1}), Requirement::Room);
    }

    void theNearestWoodIsWorthMostWhenThereIsPlenty() {
        const ColonyRun run(
            {"...............", "............TTT", "............TTT", "............TTT", "..............."},
            ada + ", 'rules': {'types': {'lumber_camp': {'site': {'travel': 0, 'yield': {'hours': 2}}}}}");
        const SiteMap map = sites(run, "lumber_camp");
        // 1200 ticks, at 120 for ten wood and about 10 for each tile of the way.
        QVERIFY(termAt(map, {11, 2}, "yield") >= 90 && termAt(map, {11, 2}, "yield") <= 100);
        QVERIFY(termAt(map, {3, 2}, "yield") >= 55 && termAt(map, {3, 2}, "yield") <= 65);
        QCOMPARE(map.verdictAt({1, 2}), Requirement::Yield);
    }

    void whereAllWouldBeFelledTheCampStandsClose() {
        const ColonyRun run({"............", ".........TT.", "............"}, ada);
        const Site best = sites(run, "lumber_camp").best(1).at(0);
        QCOMPARE(best.terms.at(0).value, 100);
        QVERIFY(best.at.x >= 7);
    }

    void whatAnotherCampServesDoesNotCount() {
        ColonyRun run({"................................", "..TTT........................T..",
                       "................................"},
                      ada + ", 'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': [6, 1]}]");
        QVERIFY(sites(run, "lumber_camp").best(1).at(0).at.x >= 19);
        const SiteQuery moved{.type = run.type("lumber_camp"), .moving = run.sim().find("camp").object()};
        QCOMPARE(termAt(scoreSites(run.sim(), moved), {6, 1}, "yield"), 150);

        QVERIFY(run.order("{'do': 'place', 'object': {'id': 'next', 'type': 'lumber_camp_site', 'at': [27, 1]}}"));
        const SiteMap map = sites(run, "lumber_camp");
        QCOMPARE(map.unmet(), Requirement::Yield);
        QVERIFY(map.whyNone().ends_with("has no wood in reach that is not served already"));
    }

    void eachHardRequirementIsNamed_data() {
        QTest::addColumn<QString>("hut");
        QTest::addColumn<QString>("why");
        QTest::newRow("size") << "'size': [6, 2]"
                              << "every spot has no room for 6 × 2 tiles";
        QTest::newRow("margin") << "'site': {'margin': 2}"
                                << "lacks 2 tiles free all round";
        QTest::newRow("reach") << "'size': [5, 2]"
                               << "spots left cannot be reached";
        QTest::newRow("near") << "'site': {'near': {'bed': {'within': 3}}}"
                              << "has no bed within a walk of 3 tiles";
        QTest::newRow("far") << "'site': {'far': {'villager': {'beyond': 9}}}"
                             << "is within 9 tiles of a villager";
    }

    void eachHardRequirementIsNamed() {
        QFETCH(QString, hut);
        QFETCH(QString, why);
        const ColonyRun run({"...#.....", "...#.....", "...#....."},
                            ada + ", 'rules': {'types': {'hut': {" + hut.toStdString() + "}}}");
        const SiteMap map = sites(run, "hut");
        QVERIFY(map.best(3).empty());
        QVERIFY2(QString::fromStdString(map.whyNone()).endsWith(why), map.whyNone().c_str());
    }

    void noGapIsPluggedAndNothingIsShutIn() {
        const ColonyRun run({"...#...", ".......", "...#.#.", "...#.#.", "...#.#."},
                            ada + ", 'objects': [{'id': 'shelf', 'type': 'shelf', 'at': [6, 4]}]");
        const SiteMap map = sites(run, "chair");
        for (const Pos plug : {Pos(2, 1), Pos(3, 1), Pos(4, 1), Pos(4, 3), Pos(6, 3)})
            QCOMPARE(map.verdictAt(plug), Requirement::Routes);
        for (const Pos harmless : {Pos(1, 1), Pos(4, 4), Pos(5, 0), Pos(5, 1)})
            QCOMPARE(map.verdictAt(harmless), Requirement::AllMet);
    }

    void dangerRulesOutTheSpotAndWhatLiesBehindIt() {
        const ColonyRun run({"..............", "..............", ".............."},
                            ada + ", 'objects': [{'id': 'p', 'type': 'pirate', 'at': [7, 1], 'radius': 2}]");
        const SiteMap map = sites(run, "chair");
        QCOMPARE(map.verdictAt({2, 0}), Requirement::AllMet);
        QCOMPARE(map.verdictAt({6, 0}), Requirement::Safety);
        QCOMPARE(map.verdictAt({12, 0}), Requirement::Safety);
    }

    void weightsAddUpToTheScore() {
        const ColonyRun run(
            {"............", "............", "............"},
            ada + ", 'objects': [{'id': 'a', 'type': 'pantry', 'at': [11, 1]}, {'id': 'b', 'type': 'toilet', 'at': "
                  "[10, 0]}],"
                  "'rules': {'types': {'hut': {'site': {'travel': 0, 'near': {'food_store': {'weight': 1.5}},"
                  "'far': {'toilet': {'up_to': 4, 'weight': 10}}}}}}");
        const Site best = sites(run, "hut").best(1).at(0);
        QVERIFY(best.at == Pos(6, 0));
        QCOMPARE(best.terms.at(0).text, "a walk of 3 tiles from a food store");
        QCOMPARE(best.terms.at(1).text, "at least 4 tiles from any toilet");
        QCOMPARE(best.score, -4500 + 40000);
    }

    void anAcceptedSpotCanBeBuiltOnAndCutsNothing() {
        int built = 0;
        for (unsigned seed = 0; seed < 12; ++seed) {
            const ColonyRun run(randomRows(seed, 14, 10, "..........#~+T"),
                                ada + ", 'rules': {'types': {'hut': {'size': [" + (seed % 2 == 0 ? "1" : "2") +
                                    ", 1]}}}");
            for (const Site& site : sites(run, "hut").best(1000)) {
                ColonyRun copy(run);
                QVERIFY(
                    copy.order("{'do': 'place', 'object': {'id': 'h', 'type': 'hut', 'at': " + toJson(site.at) + "}}"));
                const Place hut = copy.sim().placeOf(copy.sim().find("h"));
                run.sim().world().bounds().forEach([&](Pos tile) {
                    if (!hut.area.contains(tile) &&
                        run.sim().navigator().connected(tile, Place::tile({0, 0}), Passage::Any))
                        QVERIFY(copy.sim().navigator().connected(tile, Place::tile(copy.state().world.bodies[0].at),
                                                                 Passage::Any));
                });
                ++built;
            }
        }
        QVERIFY(built > 200);
    }

    void aPartOfTheMapScoresAsTheWholeDoes() {
        const ColonyRun run(randomRows(5, 70, 70, "..................,,#T"),
                            ada + ", 'rules': {'types': {'lumber_camp': {'size': [2, 2], 'radius': 4}}}");
        const SiteMap whole = sites(run, "lumber_camp");
        const SiteMap part = scoreSites(run.sim(), {run.type("lumber_camp"), Rect{{20, 25}, {45, 90}}});
        QVERIFY(part.best(100).size() == 100);
        part.area.forEach([&](Pos at) {
            QCOMPARE(part.verdictAt(at), whole.verdictAt(at));
            if (part.verdictAt(at) == Requirement::AllMet)
                QCOMPARE(part.scoreAt(at), whole.scoreAt(at));
        });
    }

    void theCommandListsSitesBestFirst() {
        const test::Outcome listed = test::runReeve({"site", "example:settlement", "--type", "Lumber Camp", "--json"});
        QCOMPARE(listed.status, 0);
        const Value::Array found = parseJson(listed.out).value()["sites"].items();
        QCOMPARE(found.size(), 5U);
        QVERIFY(found[0]["at"].pos() && found[0]["score"].number() >= found[1]["score"].number());
        QCOMPARE(found[0]["terms"].items().at(0)["name"].text(), "yield");

        const test::Outcome none =
            test::runReeve({"site", "example:settlement", "--type", "barn", "--at", "12:00", "--json"});
        QCOMPARE(parseJson(none.out).value()["unmet"].text(), "yield");
        const test::Outcome mistyped = test::runReeve({"site", "example:settlement", "--type", "lumber_cmap"});
        QCOMPARE(mistyped.status, 2);
        QVERIFY(mistyped.err.find("lumber_camp") != std::string::npos);
    }
};

REEVE_TEST(BuildingAgentTest)
#include "building_agent_test.moc"
