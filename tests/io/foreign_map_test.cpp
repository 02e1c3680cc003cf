#include "core/import/foreign_map.h"
#include "core/import/moving_ai.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QFileInfo>
#include <QTest>
#include <fmt/format.h>

using namespace reeve;

namespace {

Result<ForeignMap> shared(const QString& name) {
    return readForeignMap(test::sharedPath("data/tiled/" + name).toStdString());
}

/// `100x100 Ground:161 flipped:0 objects:4`, or the first mistake.
std::string census(const Result<ForeignMap>& map) {
    if (!map)
        return map.error().front().text();
    std::string text = fmt::format("{}x{}", map->width, map->height);
    std::int64_t flipped = 0;
    for (const ForeignMap::Layer& layer : map->layers) {
        std::int64_t visited = 0;
        ForeignMap::forEachCell(layer, [&](int, int, std::uint32_t) { ++visited; });
        text += fmt::format(" {}:{}", layer.name, visited == layer.filled ? visited : -1);
        flipped += layer.flipped;
    }
    return text + fmt::format(" flipped:{} objects:{}", flipped, map->objects.size());
}

/// Every cell and object, with all its keys.
std::string contents(const ForeignMap& map) {
    std::string text;
    for (const ForeignMap::Layer& layer : map.layers) {
        std::map<std::pair<int, int>, std::uint32_t> cells;
        ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t tile) { cells[{y, x}] = tile; });
        for (const auto& [at, tile] : cells)
            text += fmt::format("{},{} {}\n", at.second, at.first, fmt::join(map.tiles[tile].keys, " "));
    }
    for (const ForeignMap::Object& object : map.objects) {
        text += fmt::format("{} {}", object.number, fmt::join(object.keys, " "));
        for (const ForeignMap::Point point : object.figure.outline)
            text += fmt::format(" {:.2f},{:.2f}", point.x, point.y);
        text += '\n';
    }
    return text;
}

Result<ForeignMap> parsed(const std::string& text) {
    return parseForeignMap(text, "m", [](const std::filesystem::path& path) -> Result<std::string> {
        return errorIn(path.string(), "is not there");
    });
}

std::string tiledMap(const std::string& content, const std::string& attributes = "width='2' height='1'") {
    return "<map tilewidth='8' tileheight='8' " + attributes + "><tileset firstgid='1' name='t'/>\n" + content +
           "</map>";
}

std::string mistakeInData(const std::string& data) {
    return census(parsed(tiledMap("<layer name='L'>" + data + "</layer>")));
}

} // namespace

class ForeignMapTest : public QObject {
    Q_OBJECT

private slots:
    void publicTiledMapsHaveTheirPublishedCounts() {
        if (!QFileInfo::exists(test::sharedPath("data/tiled")))
            QSKIP("the public Tiled maps are absent");
        const std::string plain = "100x100 Tile Layer 1:161 flipped:0 objects:4";
        const std::map<QString, std::string> expected{
            {"tiled_relative_paths", "16x16 Tile Layer 1:256 flipped:0 objects:0"},
            {"tiled_base64", plain},
            {"tiled_base64_external", plain},
            {"tiled_base64_gzip", plain},
            {"tiled_base64_zlib", plain},
            {"tiled_base64_zstandard", plain},
            {"tiled_csv", plain},
            {"tiled_base64_zlib_infinite", "48x48 Background:2304 Ground:273 Overlay:3 flipped:0 objects:4"},
            {"tiled_flipped", "2x2 Tile Layer 1:4 flipped:4 objects:0"},
            {"tiled_group_layers", "8x8 tile-1:9 tile-2:9 tile-3:9 flipped:0 objects:0"},
            {"tiled_object_groups", "10x10 Tile Layer 1:0 flipped:0 objects:0"},
            {"tiled_object_template", "3x3 Tile Layer 1:9 flipped:0 objects:5"},
            {"tiled_xml", "100x100 Tile Layer 1:70 flipped:0 objects:0"},
            {"orthogonal-outside", "45x31 Ground:1395 Fringe:190 flipped:51 objects:29"},
            {"hexagonal-mini", "orientation is \"hexagonal\""},
            {"isometric_grass_and_water", "orientation is \"isometric\""}};
        int seen = 0;
        for (QDirIterator files(test::sharedPath("data/tiled"), {"*.tmx", "*.tmj"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext(); ++seen) {
            const QFileInfo file = files.nextFileInfo();
            const Result<ForeignMap> map = readForeignMap(file.filePath().toStdString());
            if (map)
                QCOMPARE(census(map), expected.at(file.baseName()));
            else
                QVERIFY2(census(map).find(expected.at(file.baseName())) != std::string::npos, census(map).c_str());
        }
        QCOMPARE(seen, 22);
        QCOMPARE(shared("rs-tiled/tiled_base64_zlib_infinite.tmx")->left, -16);
    }

    void everyEncodingAndBothFormatsAgree() {
        if (!QFileInfo::exists(test::sharedPath("data/tiled")))
            QSKIP("the public Tiled maps are absent");
        const std::string csv = contents(shared("rs-tiled/tiled_csv.tmx").value());
        for (const QString suffix : {"", "_external", "_gzip", "_zlib", "_zstandard"})
            QCOMPARE(contents(shared("rs-tiled/tiled_base64" + suffix + ".tmx").value()), csv);
        for (const QString name :
             {"rs-tiled/tiled_base64_zlib_infinite", "rs-tiled/tiled_csv", "rs-tiled/tiled_flipped",
              "rs-tiled/tiled_group_layers", "rs-tiled/tiled_object_template", "tiled/orthogonal-outside"})
            QCOMPARE(contents(shared(name + ".tmj").value()), contents(shared(name + ".tmx").value()));
    }

    void aTemplateGivesWhatItsInstanceDoesNotSay() {
        const auto linked = [](const std::filesystem::path& path) -> Result<std::string> {
            if (path == "maps/parts/camp.tx")
                return "<template><tileset firstgid='7' source='..\\art.tsj'/><object name='camp' type='A' "
                       "gid='9'><properties>"
                       "<property name='radius' value='4'/><property name='capacity' "
                       "value='9'/></properties></object></template>";
            if (path.lexically_normal() == "maps/art.tsj")
                return R"({"name": "art", "tilewidth": 8, "tileheight": 16, "objectalignment": "top"})";
            return errorIn(path.string(), "is not there");
        };
        const std::string text =
            tiledMap("<group offsetx='8'><objectgroup><object id='3' template='parts/camp.tx' class='B' x='4' y='8'>"
                     "<properties><property name='radius' value='6'/></properties></object></objectgroup></group>");
        QCOMPARE(contents(parseForeignMap(text, "maps/m.tmx", linked).value()),
                 "3 name:camp class:B property:capacity=9 property:radius=6 tile:art/2 tileset:art"
                 " 1.00,1.00 2.00,1.00 2.00,3.00 1.00,3.00\n");
    }

    void damagedDataIsNamedWithItsPlace() {
        QCOMPARE(mistakeInData("<data encoding='csv'>1,2147483650</data>"), "2x1 L:2 flipped:1 objects:0");
        QCOMPARE(mistakeInData("<data encoding='csv'>1</data>"),
                 "m:2:18: layer \"L\": its data holds 1 tile, and its width and height need 2");
        QCOMPARE(mistakeInData("<data encoding='csv'>1,x</data>"),
                 "m:2:18: layer \"L\": its cell 2 is \"x\", which is not a tile's number");
        QCOMPARE(mistakeInData("<data encoding='base64'>AQ*A</data>"), "m:2:18: layer \"L\": its data is not base64");
        QCOMPARE(mistakeInData("<data encoding='base64' compression='zlib'>eJxj</data>"),
                 "m:2:18: layer \"L\": its zlib data is damaged or cut short");
        const QByteArray bomb = qCompress(QByteArray(1 << 20, 0)).mid(4).toBase64();
        QCOMPARE(mistakeInData("<data encoding='base64' compression='zlib'>" + bomb.toStdString() + "</data>"),
                 "m:2:18: layer \"L\": its data holds more tiles than its width and height allow");
    }

    void base64MayBeWrappedOrUnpadded() {
        for (const std::string data : {"AQAAAAIAAAA=", "\n AQAA\r\n\tAAIAAAA = \n", "AQAAAAIAAAA"})
            QCOMPARE(mistakeInData("<data encoding='base64'>" + data + "</data>"), "2x1 L:2 flipped:0 objects:0");
        QCOMPARE(mistakeInData("<data encoding='base64'>AQAAAA==AgAAAA==</data>"),
                 "m:2:18: layer \"L\": its data is not base64");
    }

    void xmlMayDeclareLatin1() {
        for (const std::string encoding : {"ISO-8859-1", "windows-1252"})
            QCOMPARE(census(parsed("<?xml version='1.0' encoding='" + encoding + "'?>" +
                                   tiledMap("<layer name='Zo\xEB'><data>1,1</data></layer>"))),
                     "2x1 Zoë:2 flipped:0 objects:0");
    }

    void whatCannotBeUsedIsRefusedByName() {
        const auto says = [](const std::string& text, const char* part) {
            return census(parsed(text)).find(part) != std::string::npos;
        };
        QVERIFY(says(tiledMap("", "orientation='staggered'"), "staggered"));
        QVERIFY(says(tiledMap("", "width='4097' height='1'"), "limit of 4096"));
        QVERIFY(
            says(tiledMap("<tileset firstgid='9' source='gone.tsx'/>"), "m:2:23: the tileset gone.tsx: is not there"));
        QVERIFY(says(tiledMap("<layer/>", "infinite='1'"), "no tiles"));
        QVERIFY(says(tiledMap("<layer name='Zo\xEB'/>"), "not UTF-8"));
        QVERIFY(says("<tileset/>", "this is a Tiled tileset"));
        QVERIFY(says("<map><layer>", "the XML is broken"));
        QVERIFY(says("PK", "neither a Tiled map"));
        std::string nested;
        for (int depth = 0; depth < 1000; ++depth)
            nested = fmt::format("<group>{}</group>", nested);
        QVERIFY(says(tiledMap(nested), "limit of 64"));
    }

    void publicMovingAiMapsHaveTheirPublishedCounts() {
        if (!QFileInfo::exists(test::sharedPath("data/movingai")))
            QSKIP("the public Moving AI maps are absent");
        const std::map<QString, std::string> expected{{"arena", "49x49 2054 16"},
                                                      {"den520d", "256x257 28178 89"},
                                                      {"brc202d", "530x481 43151 252"},
                                                      {"AR0011SR", "512x512 120458 128"},
                                                      {"Aftershock", "512x512 166076 181"},
                                                      {"icecrown", "512x512 176566 128"},
                                                      {"maze512-8-0", "512x512 232931 609"},
                                                      {"16room_000", "512x512 231854 186"},
                                                      {"random512-20-0", "512x512 209281 178"},
                                                      {"Berlin_0_256", "256x256 48147 93"}};
        for (const auto& [name, counts] : expected) {
            const std::string path = test::sharedPath("data/movingai/" + name + ".map").toStdString();
            const MovingAiMap map = readMovingAiMap(path).value();
            int passable = 0;
            Rect::sized({0, 0}, map.width, map.height).forEach([&](Pos tile) {
                passable += map.passable(tile) ? 1 : 0;
            });
            QCOMPARE(fmt::format("{}x{} {} {}", map.width, map.height, passable,
                                 readMovingAiQueries(path + ".scen", map).value().size()),
                     counts);
        }
    }

    void movingAiMistakesHaveTheirPlace() {
        const std::string header = "type octile\r\nheight 2\nwidth 3\nmap\n";
        QCOMPARE(census(parsed(header + "...\n.@")), "m:6:1: this row has 2 cells, and the header says the width is 3");
        QCOMPARE(census(parsed(header + "...\n.x.")), "m:6:2: unknown cell; the format has only .G@OTSW");
        QCOMPARE(census(parsed(header + "...\n")), "m:5:1: the map ends after 1 of its 2 rows");
        const MovingAiMap map = parseMovingAiMap(header + "...\n.@.", "m").value();
        const auto queries = parseMovingAiQueries("version 1.0\n0 my maps/a.map 3 2 0 1 2 1 4.00\n", "q", map).value();
        QVERIFY(queries.size() == 1 && queries[0].start == Pos(0, 1) && queries[0].goal == Pos(2, 1) &&
                queries[0].optimalLength == 4);
        QCOMPARE(parseMovingAiQueries("0 a 3 2 0 1 3 1 4", "q", map).error().front().text(),
                 "q:1:13: [3, 1] is off the map");
    }
};

REEVE_TEST(ForeignMapTest)
#include "foreign_map_test.moc"
