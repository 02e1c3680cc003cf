#include "core/edit/map_generator.h"
#include "tests/support/suite.h"

#include <QTest>

#include <numeric>

using namespace reeve;

namespace {

std::string tilesOf(const MapRecipe& recipe) {
    const std::vector<std::string> rows = generateMap(recipe);
    return std::accumulate(rows.begin(), rows.end(), std::string());
}

} // namespace

class MapGeneratorTest : public QObject {
    Q_OBJECT

private slots:
    void sharesComeOutAsAsked() {
        const std::string tiles =
            tilesOf({.width = 100, .height = 100, .lakes = 10, .resources = {{'T', 20}, {'G', 1, 4}}});
        QCOMPARE(tiles.size(), 10'000U);
        for (const auto& [glyph, wanted] : {std::pair('~', 1000), std::pair('T', 2000), std::pair('G', 100)})
            QVERIFY(std::abs(std::ranges::count(tiles, glyph) - wanted) <= 10);
        QVERIFY(std::ranges::count(tiles, '+') >= 2);
        QCOMPARE(tiles[50 * 100 + 50], '.');
    }

    void theSeedDecides() {
        MapRecipe recipe;
        const std::string first = tilesOf(recipe);
        QCOMPARE(tilesOf(recipe), first);
        ++recipe.seed;
        QVERIFY(tilesOf(recipe) != first);
    }

    void tinyMapsWork() {
        for (int side = 1; side < 12; ++side)
            QCOMPARE(std::ssize(tilesOf({.width = side, .height = 12 - side, .resources = {{'T', 100}}})),
                     side * (12 - side));
    }
};

REEVE_TEST(MapGeneratorTest)
#include "map_generator_test.moc"
