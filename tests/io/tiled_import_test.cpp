#include "tests/io/importing.h"
#include "tests/support/suite.h"

using namespace reeve;
using namespace reeve::test;

namespace {

/// Six by three cells of ten pixels, with a tileset of the test's own.
std::string withTiles(const std::string& attributes, const std::string& tileset, const std::string& content) {
    return "<map tilewidth='10' tileheight='10' width='6' height='3'><tileset firstgid='1' name='t' " + attributes +
           ">" + tileset + "</tileset>" + content + "</map>";
}

const std::string cellSized = "tilewidth='10' tileheight='10'";

/// A layer with one tile, in the second cell of the last row.
std::string oneTile(const std::string& name, std::uint32_t gid) {
    return layer(name, fmt::format("0,0,0,0,0,0, 0,0,0,0,0,0, 0,{},0,0,0,0", gid));
}

std::string topRow(const std::string& name, const std::string& csv) {
    return layer(name, csv + ", 0,0,0,0,0,0, 0,0,0,0,0,0");
}

std::string withProperty(const std::string& name, const std::string& value) {
    return "<properties><property name='" + name + "' value='" + value + "'/></properties>";
}

std::string shaped(int id, const std::string& object, const std::string& more = {}) {
    return fmt::format("<tile id='{}'>{}<objectgroup>{}</objectgroup></tile>", id, more, object);
}

} // namespace

/// That a Tiled map comes out as Tiled draws and describes it.
class TiledImportTest : public QObject {
    Q_OBJECT

private slots:
    void aThinFenceStaysClosedAndKeepsItsGate() {
        const auto rows = [](const std::string& all) {
            return imported(tmx("<objectgroup name='Collisions'>" + all + "</objectgroup>")).rows;
        };
        QCOMPARE(rows("<object x='0' y='8' width='21' height='4'/><object x='39' y='8' width='21' height='4'/>"),
                 "......|##..##|......");
        QCOMPARE(rows("<object x='0' y='12'><polyline points='0,0 21,0'/></object>"), "......|##....|......");
        QCOMPARE(rows("<object x='21' y='0' width='11' height='1' rotation='90'/>"), "..#...|......|......");
        // One outline with a thick end and a thin arm.
        QCOMPARE(rows("<object x='0' y='0'><polygon points='0,0 41,0 41,2 10,2 10,20 0,20'/></object>"),
                 "####..|#.....|......");
        QCOMPARE(rows("<object x='21' y='21' width='2' height='2'/><object x='55' y='5' width='0' height='0'/>"),
                 "......|......|..#...");
        QCOMPARE(
            rows("<object x='0' y='29' width='21' height='4'/><object x='60'><polyline points='0,0 0,11'/></object>"
                 "<object x='30' y='31' width='21' height='2'/>"),
            ".....#|......|##....");
    }

    void aCapsuleHasRoundEnds() {
        const auto rows = [](const std::string& kind) {
            return imported(tmx(objects("<object class='wall' width='80' height='50'>" + kind + "</object>"),
                                "width='8' height='5'"))
                .rows;
        };
        QCOMPARE(rows("<capsule/>"), ".######.|########|########|########|.######.");
        QCOMPARE(rows("<ellipse/>"), "..####..|########|########|########|..####..");
    }

    void anObjectOverridesItsTileAndItsLayer() {
        const std::string off = withProperty("collides", "false");
        QCOMPARE(imported(tmx(objects("<object gid='4' y='10'/><object gid='4' x='20' y='10'>" + off +
                                      "</object><object gid='2' class='Picture' x='40' y='10'/>")))
                     .rows,
                 "#.....|......|......");
        QCOMPARE(
            imported(
                tmx("<objectgroup name='Collision'><object width='9' height='9'/><object x='10' width='9' height='9'>" +
                    off + "</object></objectgroup>"))
                .rows,
            "#.....|......|......");
    }

    void collisionShapesBlock() {
        const std::string whole = "<object width='10' height='10'/>";
        const std::string map = withTiles(
            cellSized,
            shaped(0, whole) + shaped(1, "<object x='9' width='1' height='10'/>") +
                shaped(2, "<object width='2' height='2'/>") + shaped(3, whole, withProperty("solid", "false")) +
                shaped(4, whole, withProperty("type", "water")) +
                shaped(5, "<object x='10'><polyline points='0,0 0,10'/></object>"),
            topRow("Floor", "1,2,3,4,5,6") + objects("<object gid='1' x='0' y='30' width='20' height='10'/>"));
        QCOMPARE(imported(map).rows, "##..~#|......|##....");
        QCOMPARE(imported(map).guesses, "shape is wall (3 cells and 1 object) property:type=water is water (1 cell) ");
        QCOMPARE(imported(map, {{"shape", "none"}}).rows, "....~.|......|......");
    }

    void whatIsMarkedPassableIsNoWall() {
        const std::string whole = "<object width='10' height='10'";
        QCOMPARE(imported(withTiles(cellSized,
                                    shaped(0, whole + "/>") + shaped(1, whole + " class='Sensor'/>") +
                                        shaped(2, whole + ">" + withProperty("isTrigger", "true") + "</object>"),
                                    topRow("L", "1,2,3,0,0,0")))
                     .rows,
                 "#.....|......|......");
        const Imported open = imported(
            tmx("<layer name='Walls'>" + withProperty("collides", "false") + "<data encoding='csv'>1,4</data></layer>",
                "width='2' height='1'"));
        QCOMPARE(open.rows, ".#");
        QCOMPARE(open.leftOut, "tile:art/0 (1 cell, marked as passable) ");
    }

    void aLargeTileIsGuessedToCoverAllOfItsPicture() {
        const std::string map = withTiles("tilewidth='20' tileheight='20'", "", oneTile("Walls", 1));
        QCOMPARE(imported(map).guesses, "layer:Walls is wall (1 cell) overhang is wall (1 cell) ");
        QCOMPARE(imported(map, {{"overhang", "none"}}).rows, "......|......|.#....");
        QVERIFY(imported(map, {{"overhang", "water"}}).mistakes.ends_with("only be made none"));
    }

    void tilesLieWhereTiledDrawsThem() {
        const std::string large = "tilewidth='30' tileheight='20'";
        const auto rows = [](const std::string& attributes, const std::string& tileset, const std::string& content) {
            return imported(withTiles(attributes, tileset, content)).rows;
        };
        QCOMPARE(rows(large, "", oneTile("Walls", 1)), "......|.###..|.###..");
        QCOMPARE(rows(large, "", oneTile("Walls", 0x20000001)), ".##...|.##...|.##...");
        QCOMPARE(rows(large, "", oneTile("Trees", 1)), "......|......|..T...");
        QCOMPARE(rows(large + " tilerendersize='grid'", "", oneTile("Walls", 1)), "......|......|.#....");
        QCOMPARE(rows("tilewidth='10' tileheight='15'", "", oneTile("Walls", 1)), "......|......|.#....");
        const std::string trunk = shaped(0, "<object y='10' width='10' height='10'/>");
        QCOMPARE(rows(large, trunk, oneTile("Art", 1)), "......|......|.#....");
        QCOMPARE(rows(large, trunk, oneTile("Art", 0xC0000001)), "......|...#..|......");

        const std::string offset = "<tileoffset x='10' y='-10'/>";
        QCOMPARE(rows(cellSized, offset, oneTile("Walls", 1)), "......|..#...|......");
        QCOMPARE(rows(cellSized, offset, objects("<object gid='1' class='wall' y='30' width='20' height='10'/>")),
                 "......|..##..|......");
        const std::string collection =
            "<tile id='0'><image source='a.png' width='10' height='20'/></tile>"
            "<tile id='1' width='20' height='10'><image source='b.png' width='90' height='90'/></tile>";
        QCOMPARE(rows(large, collection, oneTile("Walls", 1)), "......|.#....|.#....");
        QCOMPARE(rows(large, collection, objects("<object gid='2' class='wall' y='10' width='0' height='0'/>")),
                 "##....|......|......");
    }

    void tilesetsOfOlderTiledAreRead() {
        const std::string cells = topRow("L", "1,2,3,0,0,0");
        const std::string wanted = ".~~...|......|......";
        QCOMPARE(
            imported(
                withTiles(
                    cellSized,
                    "<terraintypes><terrain name='Grass'/><terrain name='Water'/></terraintypes>"
                    "<tile id='0' terrain='0,0,0,1'/><tile id='1' terrain='1,1,1,0'/><tile id='2' terrain=',,,1'/>",
                    cells))
                .rows,
            wanted);
        QCOMPARE(
            imported(withTiles(cellSized,
                               "<wangsets><wangset><wangedgecolor name='Road'/><wangcornercolor name='Water'/>"
                               "<wangtile tileid='0' wangid='0x1010101'/><wangtile tileid='1' wangid='0x10101010'/>"
                               "<wangtile tileid='2' wangid='0x10'/></wangset></wangsets>",
                               cells))
                .rows,
            wanted);
        QCOMPARE(imported(R"({"width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
            "layers": [{"type": "tilelayer", "name": "L", "data": [1, 2, 3]}],
            "tilesets": [{"firstgid": 1, "name": "t", "terrains": [{"name": "Water"}],
              "tiles": {"1": {"terrain": [0, 0, -1, -1]}, "2": {}}, "tileproperties": {"2": {"solid": "1"}}}]})")
                     .rows,
                 ".~#");
    }

    void tilesetsOfOneNameAreToldApart() {
        const std::string map = withTiles("", "</tileset><tileset firstgid='5' name='T'>", topRow("L", "1,5,0,0,0,0"));
        QCOMPARE(imported(map, {{"tile:t/0", "wall"}}).rows, "#.....|......|......");
        QCOMPARE(imported(map, {{"tileset:t#2", "water"}}).rows, ".~....|......|......");
        // A choice from when one key stood for both still does.
        Value old = scenarioForMap("m");
        setAt(old, {"meta", "import", "mapping", "tile:t/0-3"}, "wall");
        const Imported again = imported(map, {}, old);
        QCOMPARE(again.rows, "##....|......|......");
        QCOMPARE(imported(map, {}, again.scenario).rows, again.rows);
    }

    void eachItemOfAListIsAKey() {
        const std::vector<std::pair<std::string, std::string>> choice{{"property:tags=deep", "water"}};
        QCOMPARE(imported(tmx(objects("<object><properties><property name='tags' type='list'><item value='old'/>"
                                      "<item value='deep'/></property></properties></object>"),
                              "width='1' height='1'"),
                          choice)
                     .rows,
                 "~");
        QCOMPARE(
            imported(R"({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [{"type": "objectgroup",
            "objects": [{"properties": [{"name": "tags", "type": "list",
              "value": [{"type": "string", "value": "old"}, {"type": "string", "value": "deep"}]}]}]}]})",
                     choice)
                .rows,
            "~");
    }

    void aCollisionLayerOverrulesGuessesFromTheArt() {
        const std::string map =
            tmx(topRow("Collision", "1,1,1,0,0,0") + topRow("Walls", "1,0,0,1,0,0") + topRow("Water", "0,1,0,0,1,0") +
                topRow("Doors", "0,0,1,0,0,0") + topRow("Art", "0,0,0,0,0,4"));
        const Imported result = imported(map);
        QCOMPARE(result.rows, "#~#..#|......|......");
        QCOMPARE(result.leftOut, "layer:Doors (1 cell, the collision layer decides) layer:Walls (1 cell, the collision "
                                 "layer decides) layer:Water (1 cell, the collision layer decides) ");
        QCOMPARE(imported(map, {{"layer:Walls", "wall"}}).rows, "#~##.#|......|......");
        QCOMPARE(imported(map, {{"layer:Collision", "none"}}).rows, "#~+#~#|......|......");
        // An empty one has no say, and a mark on one is a wall whatever it shows.
        QCOMPARE(imported(tmx(topRow("Collision", "0,0,0,0,0,0") + topRow("Walls", "1,0,0,0,0,0"))).rows,
                 "#.....|......|......");
        QCOMPARE(imported(tmx(topRow("Collision", "6,0,0,0,0,0"))).rows, "#.....|......|......");
    }

    void aCollisionLayerOverrulesNoMoreThanItMust() {
        const std::string marks = topRow("Collision", "1,1,0,0,0,0");
        QCOMPARE(imported(tmx(topRow("Water", "1,0,0,0,0,0") + marks +
                              objects("<object class='water' x='50' width='10' height='10'/>")))
                     .rows,
                 "~#...~|......|......");
        QCOMPARE(imported(tmx(topRow("Walls", "0,0,1,0,0,0") + "<group name='Collision'>" +
                              topRow("Water", "1,0,0,0,0,0") + topRow("Other", "0,1,0,0,0,0") + "</group>"))
                     .rows,
                 "~#....|......|......");
        // A layer that blocks need not be the only one that does.
        QCOMPARE(imported(tmx("<layer name='Fence'>" + withProperty("collides", "true") +
                                  "<data encoding='csv'>1,0</data></layer>" + layer("Water", "0,1"),
                              "width='2' height='1'"))
                     .rows,
                 "#~");
    }

    void namesForCollisionsMatchLoosely() {
        const Mapping mapping(importTargets(builtinRules()));
        for (const char* key :
             {"layer:blocker", "layer:walls_blocking", "layer:CollisionLayer", "layer:Walls 2", "class:Colliders",
              "property:isSolid=true", "property:blocked=1", "property:Passable=F", "property:type=collision_box"})
            QVERIFY2(mapping.defaultFor(key) == &mapping.wall(), key);
        for (const char* key :
             {"layer:walls_nonblocking", "layer:no_collision", "layer:Wall shadows", "layer:Solid colour",
              "layer:bullet_blocker", "layer:CameraCollision", "property:solid=false", "property:walkable=true",
              "property:floor=1", "property:type=None"})
            QVERIFY2(mapping.defaultFor(key) == nullptr, key);
    }
};

REEVE_TEST(TiledImportTest)
#include "tiled_import_test.moc"
