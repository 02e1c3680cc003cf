#include "core/base/json.h"
#include "core/edit/json_text.h"
#include "core/files/output.h"
#include "core/import/import.h"
#include "core/load/load.h"
#include "tests/io/importing.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void tilesMapByClassPropertyAndLayer() {
        const Imported result = imported(tmx(layer("Water", "0,0,0,0,0,0, 0,0,0,0,0,0, 1,1,2,0,0,0") +
                                             layer("Floor", "1,2,3,4,5,6, 0,0,0,0,0,0, 1,0,0,0,0,0") +
                                             layer("Decor", "0,1,0,0,5,0, 0,0,0,0,0,0, 0,0,0,0,0,1")));
        QCOMPARE(result.rows, ".#T#..|......|~~#...");
        QCOMPARE(result.places(), "bed_5_0[5, 0]");
        QCOMPARE(result.leftOut, "tile:art/0 (2 cells, no mapping) class:Lava (1 cell, no mapping) ");
        QCOMPARE(result.mistakes, "");
    }

    void choicesOutrankDefaultsAndAreRemembered() {
        const std::string text = tmx(layer("A", "1,2,3,4,5,0") + layer("Roof", "2,2,2,2,2,2"), "width='6' height='1'");
        const Imported first = imported(text, {{"layer:roof", "ignore"},
                                               {"class:LAVA", "~"},
                                               {"tile:art/0-1", "door"},
                                               {"property:collides", "rough"},
                                               {"empty", "wall"}});
        QCOMPARE(first.rows, "++T,~#");
        QCOMPARE(first.leftOut, "layer:Roof (6 cells, ignored) ");
        QVERIFY(imported(text, {}, first.scenario).scenario == first.scenario);
        QCOMPARE(imported(text, {{"tile:art/0-1", "default"}}, first.scenario).rows, ".#T,~#");
    }

    void typedChoicesAreCheckedAgainstTheMap() {
        Mapping mapping(importTargets(builtinRules()));
        const MappingKeys present{"class:Lava", "class:Pit", "layer:Pit", "property:deep=true"};
        QVERIFY(mapping.chooseTyped("Lava=water", present) && mapping.chooseTyped("property:deep=true=wall", present));
        QCOMPARE(toJson(mapping.choices()), R"({"class:Lava": "water", "property:deep=true": "wall"})");
        QCOMPARE(mapping.chooseTyped("Pit=wall", present).error(),
                 "\"Pit\" could mean class:Pit or layer:Pit; say which");
        QVERIFY(mapping.chooseTyped("class:Lavo=wall", present).error().ends_with("did you mean \"class:Lava\"?"));
        QVERIFY(mapping.chooseTyped("class:Lava=watre", present).error().ends_with("did you mean \"water\"?"));
    }

    void shapesCoverTheirTiles() {
        const auto rows = [](const std::string& object) { return imported(tmx(objects(object))).rows; };
        QCOMPARE(rows("<object class='wall' x='10' y='0' width='20' height='20'/>"), ".##...|.##...|......");
        QCOMPARE(rows("<object class='wall' x='10' y='10' width='30' height='2'/>"), "......|.###..|......");
        QCOMPARE(rows("<object class='wall' x='20' y='0' width='30' height='10' rotation='90'/>"),
                 ".#....|.#....|.#....");
        QCOMPARE(rows("<object class='water' x='0' y='0' width='60' height='30'><ellipse/></object>"),
                 ".~~~~.|~~~~~~|.~~~~.");
        QCOMPARE(rows("<object class='trees' x='0' y='0'><polygon points='0,0 34,0 0,34'/></object>"),
                 "TTT...|TT....|T.....");
        QCOMPARE(
            rows("<object class='wall' x='-1e9' y='5'><polyline points='0,0 1000000035,0 1000000035,20'/></object>"),
            "####..|...#..|...#..");
        QCOMPARE(rows("<object gid='3' x='40' y='30' width='10' height='30'/>"), "......|......|....T.");
    }

    void objectsKeepTheirNamesAndProperties() {
        const Imported result = imported(
            tmx(layer("Collision", "1,1,0,0,0,0, 0,0,0,0,0,0, 0,0,0,0,0,0") +
                objects("<object id='1' name='trees' class='LumberCamp' x='0' y='0' width='10' height='10'><properties>"
                        "<property name='radius' value='4'/><property name='stock' type='class'><properties>"
                        "<property name='wood' value='7'/></properties></property></properties></object>"
                        "<object id='2' name='ada' class='villager' x='15' y='5'/><object id='3' name='ada' "
                        "class='colonist' x='55' y='25'/>"
                        "<object id='4' class='bed' x='5' y='5'/><object id='5' class='bed' x='-5' y='5'/><object "
                        "id='6' class='NPC'/>")));
        QCOMPARE(result.rows, ".#....|......|......");
        QCOMPARE(result.places(), "trees[0, 0] ada[2, 0] ada_2[5, 2]");
        QCOMPARE(
            toJson(result.scenario["objects"].items()[0]),
            R"({"id": "trees", "type": "lumber_camp", "at": [0, 0], "radius": 4, "stock": {"wood": 7}, "meta": {"from_map": "1"}})");
        QCOMPARE(result.leftOut, "class:NPC (1 object, no mapping) class:bed (1 object, off the map) class:bed (1 "
                                 "object, on another object) ");
        QCOMPARE(result.mistakes, "");
    }

    void agentsDrawnOnOneTileDoNotMultiply() {
        const std::string map = tmx(layer("A", "1") + layer("B", "1"), "width='1' height='1'");
        const Imported first = imported(map, {{"tile:art/0", "villager"}});
        QCOMPARE(first.scenario["agents"].items().size(), 2U);
        QCOMPARE(toJson(imported(map, {}, first.scenario).scenario), toJson(first.scenario));
    }

    void importingAgainKeepsTheColony() {
        Value scenario = imported(tmx(objects("<object id='1' name='camp' class='lumber_camp' x='5' y='5'/>"
                                              "<object id='2' name='cot' class='bed' x='15' y='5'/>"
                                              "<object id='3' name='barn' class='barn' x='25' y='5'/>"
                                              "<object id='4' name='cy' class='villager' x='35' y='5'/>")))
                             .scenario;
        setAt(scenario, {"objects", 0, "id"}, "mill");
        setAt(scenario, {"objects", 0, "radius"}, 3);
        setAt(scenario, {"agents", 0, "at"}, Pos(4, 0));
        insertAt(scenario, {"agents"},
                 parseJson(R"({"id": "ada", "type": "colonist", "at": [0, 2], "schedule": "night"})").value());
        scenario.set("schedules",
                     parseJson(R"({"night": [{"from": "20:00", "to": "06:00", "allow": ["work"]}]})").value());
        scenario.set("orders", parseJson(R"([{"do": "assign", "agent": "ada", "to": "barn"}])").value());

        const Imported again = imported(tmx(layer("L", "0,0,0,0,0,0, 2,2,0,0,0,0, 2,0,0,0,0,0") +
                                            objects("<object id='1' name='camp' class='lumber_camp' x='55' y='25'/>"
                                                    "<object id='4' name='cy' class='villager' x='35' y='5'/>")),
                                        {}, scenario);
        QCOMPARE(again.places(), "mill[5, 2] barn[2, 0] cy[4, 0] ada[1, 2]");
        QCOMPARE(again.scenario["objects"].items()[0]["radius"].integer(), 3);
        QVERIFY(again.scenario["schedules"] == scenario["schedules"] && again.scenario["orders"] == scenario["orders"]);
        QCOMPARE(again.notes, "mill moved from [0, 0] to [5, 2], where the map has it. cot is no longer on the map, "
                              "and was removed. barn is no longer on the map, but stays because an "
                              "order names it. ada moved from [0, 2] to [1, 2], the nearest free place.");
        QCOMPARE(again.mistakes, "");
    }

    void paintedTilesOutliveAnImportOrAreNamed() {
        const auto row = [](const char* csv) { return tmx(layer("L", csv), "width='4' height='1'"); };
        Value scenario = imported(row("2,0,0,0")).scenario;
        // A wall taken away, two painted, and the map made wider for a door.
        setAt(scenario, {"map", "rows", 0}, ".##.+");
        const Imported again = imported(row("2,0,3,2"), {}, scenario);
        QCOMPARE(again.scenario["map"]["rows"].items().at(0).text(), ".#T#");
        QCOMPARE(again.notes,
                 "Kept 2 tiles painted in Reeve: [0, 0] and [1, 0]. Replaced 1 tile painted in Reeve, where "
                 "the map has changed too: [2, 0]. Lost 1 tile painted in Reeve, outside the map: [4, 0].");
        QVERIFY(imported(row("2,0,3,2"), {}, again.scenario).scenario == again.scenario);

        removeAt(scenario, {"meta", "import", "terrain"});
        const Imported unknown = imported(row("2,2,2,0"), {}, scenario);
        QCOMPARE(unknown.scenario["map"]["rows"].items().at(0).text(), "###.");
        QCOMPARE(unknown.notes, "Replaced 2 tiles, which may have been painted in Reeve: [0, 0] and [4, 0].");
    }

    void whatFollowsTheMapIsNamed() {
        const auto things = [](const std::string& x) {
            return tmx(objects("<object id='1' name='cy' class='villager' y='5' x='" + x +
                               "'/><object id='2' name='camp' class='lumber_camp' x='5' y='25'><properties>"
                               "<property name='radius' value='4'/></properties></object>"));
        };
        Value scenario = imported(things("5")).scenario;
        setAt(scenario, {"objects", 0, "radius"}, 9);
        QCOMPARE(imported(things("35"), {}, scenario).notes, "The radius of camp is now 4, as on the map, and was 9. "
                                                             "cy moved from [0, 0] to [3, 0], where the map has it.");
    }

    void whatComesAndGoesIsNamed() {
        const auto with = [](const std::string& object) {
            return tmx(objects("<object x='5' y='5' " + object + "/>"));
        };
        const Imported first = imported(with("id='1' name='cy' class='villager'"));
        QCOMPARE(first.notes, "");
        QCOMPARE(imported(with("id='2' name='bo' class='villager'"), {}, first.scenario).notes,
                 "cy is no longer on the map, but stays: delete it in Reeve. Added from the map: bo.");
    }

    void theCommandKeepsACopyWhenPaintIsLost() {
        const QTemporaryDir folder;
        const std::string map = folder.filePath("level.tmx").toStdString();
        const std::string out = folder.filePath("level.reeve.json").toStdString();
        const std::string before = scenarioText(parseJson(R"({"reeve": 1, "map": {"rows": ["~~"]}})").value());
        QVERIFY(writeAtomically(map, tmx(layer("Walls", "1,1") + layer("Collision", "1,0"), "width='2' height='1'")));
        QVERIFY(writeAtomically(out, before) && writeAtomically(out + ".bak", "mine"));
        const std::string said = runReeve({"import", map, "-o", out}).out;
        QVERIFY2(said.find(out + ".bak2") != said.npos && said.find("unless --map layer:Walls=wall") != said.npos,
                 said.c_str());
        QCOMPARE(readBytes(out + ".bak2").value(), before);
        QCOMPARE(readBytes(out + ".bak").value(), "mine");
        QVERIFY(runReeve({"import", map, "-o", out}).out.find(".bak") == said.npos);
    }

    void theCommandTellsItsGuessesAndTheirFlagsWork() {
        const QTemporaryDir folder;
        const std::string map = folder.filePath("level.tmx").toStdString();
        const std::string out = folder.filePath("level.reeve.json").toStdString();
        QVERIFY(writeAtomically(map, tmx(layer("Old Walls", "0,0") + layer("Walls", "1,1"), "width='2' height='1'")));
        const Value first = parseJson(runReeve({"import", map, "-o", out, "--json"}).out).value();
        QCOMPARE(toJson(first["guesses"]), R"([{"key": "layer:Walls", "becomes": "wall", "cells": 2, "objects": 0, )"
                                           R"("undo": "--map layer:Walls=none"}])");
        QVERIFY(first["notes"].items().empty());
        std::string text = readText(out).value();
        QVERIFY(writeAtomically(out, text.replace(text.find("##"), 2, "#~")));
        const Outcome again = runReeve({"import", map, "-o", out, "--map", "layer:Walls=none", "--discard-painted"});
        QVERIFY2(again.out.find("came out with no walls") != std::string::npos, again.out.c_str());
        QCOMPARE(loadScenarioFile(out).value()->glyphs, "..");
    }

    void anInfiniteMapThatGrowsLeftTakesTheColonyAlong() {
        const auto chunk = [](const char* csv) {
            return tmx(
                fmt::format(
                    "<layer><data encoding='csv'><chunk x='-2' y='0' width='5' height='1'>{}</chunk></data></layer>",
                    csv),
                "infinite='1'");
        };
        Value scenario = imported(chunk("0,0,1,1,3")).scenario;
        scenario.set("agents", parseJson(R"([{"id": "ada", "type": "villager", "at": [1, 0]}])").value());
        scenario.set(
            "orders",
            parseJson(R"([{"do": "remove", "id": "tree@2,0"}, {"do": "move", "id": "ada", "to": [0, 0]}])").value());
        const Imported grown = imported(chunk("2,1,1,1,3"), {}, scenario);
        QCOMPARE(grown.places(), "ada[3, 0]");
        QCOMPARE(toJson(grown.scenario["orders"]),
                 R"([{"do": "remove", "id": "tree@4,0"}, {"do": "move", "id": "ada", "to": [2, 0]}])");
        QCOMPARE(grown.mistakes, "");
    }

    void theCommandChangesOnlyWhatTheMapChanged() {
        const QTemporaryDir folder;
        const std::string map = folder.filePath("level.tmx").toStdString();
        const std::string out = folder.filePath("level.reeve.json").toStdString();
        const auto draw = [&](const char* csv) {
            QVERIFY(writeAtomically(map, tmx(layer("L", csv), "width='2' height='2'")));
        };
        draw("5,1,1,1");
        QCOMPARE(test::runReeve({"import", map, "-o", out, "--map", "class:Lava=water"}).status, 0);
        std::string text = "/* mine */\n" + readText(out).value();
        QVERIFY(writeAtomically(out, text));
        draw("5,1,1,5");
        const test::Outcome again = test::runReeve({"import", map, "-o", out});
        QVERIFY2(again.out.find("tile:art/0") != std::string::npos, again.err.c_str());
        const auto packed = [](const std::string& file) {
            return parseJson(file).value()["meta"]["import"]["terrain"]["packed"].text();
        };
        text.replace(text.find(packed(text)), packed(text).size(), packed(readText(out).value()));
        QCOMPARE(readText(out).value(), text.replace(text.find("\"..\""), 4, "\".~\""));
        QCOMPARE(recalledMapFile(parseJson(text).value(), out).string(), map);

        QCOMPARE(test::runReeve({"import", map, "-o", out, "--map", "class:Magma=water"}).status, 2);
        QCOMPARE(test::runReeve({"import", map, "-o", map}).status, 2);
        QCOMPARE(readText(out).value(), text);
        QVERIFY(readForeignMap(map).has_value());
    }

    void everyPublicMapImportsToAScenarioThatLoads() {
        if (!QFileInfo::exists(test::sharedPath("data/tiled")) || !QFileInfo::exists(test::sharedPath("data/movingai")))
            QSKIP("the public maps are absent");
        const std::map<QString, std::int64_t> walkable{
            {"arena", 2054},         {"den520d", 28178},     {"brc202d", 43151},
            {"AR0011SR", 120458},    {"Aftershock", 166076}, {"icecrown", 176566},
            {"maze512-8-0", 232931}, {"16room_000", 231854}, {"random512-20-0", 209281},
            {"Berlin_0_256", 48147}};
        int loaded = 0;
        for (QDirIterator files(test::sharedPath("data/"), {"*.tmx", "*.tmj", "*.map"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            const QFileInfo file = files.nextFileInfo();
            const Result<ForeignMap> map = readForeignMap(file.filePath().toStdString());
            if (!map)
                continue;
            const Mapping mapping(importTargets(builtinRules()));
            Value root = scenarioForMap("m");
            importInto(root, builtinRules(), *map, mapping, convert(*map, mapping));
            const ScenarioPtr scenario = loadScenarioText(scenarioText(root)).value();
            QCOMPARE(std::pair(scenario->width, scenario->height), std::pair(map->width, map->height));
            if (file.suffix() == "map")
                QCOMPARE(std::ranges::count(scenario->glyphs, '.'), walkable.at(file.baseName()));
            ++loaded;
        }
        QCOMPARE(loaded, 30);
    }
};

REEVE_TEST(ImportTest)
#include "import_test.moc"
