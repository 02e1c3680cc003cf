#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStringEncoder>
#include <QTemporaryDir>
#include <QTest>

using namespace reeve;

namespace {

/// One thing to a line, so that a line number tells which was blamed.
QString sample() {
    return QString(R"({'reeve': 1,
'map': {'rows': ['...T#',
                 '....~',
                 '.....']},
'schedules': {'late': [{'from': '08:00', 'to': '20:00', 'allow': ['work', 'free_time']}]},
'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': [0, 0], 'radius': 10}],
'agents': [{'id': 'ada', 'type': 'colonist', 'at': [1, 1], 'schedule': 'late'}],
'orders': [{'tick': 0, 'do': 'assign', 'agent': 'ada', 'to': 'camp'},
           {'time': '08:05', 'do': 'queue', 'agent': 'ada', 'state': 'relax', 'priority': 'want_normal', 'category': 'free_time'}]}
)")
        .replace('\'', '"');
}

QString edited(QString from, QString to) {
    const QString text = sample().replace(from.replace('\'', '"'), to.replace('\'', '"'));
    if (text == sample())
        throw std::runtime_error("the sample has no " + from.toStdString());
    return text;
}

std::string mistakesIn(const QString& text) {
    return describe(loadDraft(text.toStdString(), "s.json").mistakes);
}

/// The hash after an hour, or else the mistakes.
std::string outcomeOf(const Result<ScenarioPtr>& scenario) {
    if (!scenario)
        return describe(scenario.error());
    Simulation simulation(*scenario);
    simulation.runTo(ticksPerHour);
    return std::to_string(simulation.hash());
}

QByteArray utf16(const QString& text, bool bigEndian) {
    return QStringEncoder(bigEndian ? QStringEncoder::Utf16BE : QStringEncoder::Utf16LE)(text);
}

/// A state that is this many states deep.
Value nested(int depth) {
    std::string states = "'s1': {'start': 'n', 'nodes': {'n': {'do': 'wait', 'ticks': 1}}}";
    for (int level = 2; level <= depth; ++level)
        states +=
            QString(", 's%1': {'start': 'n', 'nodes': {'n': {'do': 's%2'}}}").arg(level).arg(level - 1).toStdString();
    return test::scene(".", "'rules': {'states': {" + states + "}}");
}

} // namespace

class LoaderTest : public QObject {
    Q_OBJECT

private slots:
    void filesAsPeopleSaveThemRunTheSame_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("BOM") << "\xEF\xBB\xBF" + sample().toUtf8();
        QTest::newRow("CRLF") << edited("\n", "\r\n").toUtf8();
        QTest::newRow("UTF-16") << "\xFF\xFE" + utf16(sample(), false);
        QTest::newRow("UTF-16, big end first") << "\xFE\xFF" + utf16(sample(), true);
        QTest::newRow("UTF-16 with no BOM") << utf16(sample(), false);
        QTest::newRow("line comments") << edited("\n", " // a ] remark\n").toUtf8();
        QTest::newRow("block comments") << edited(": ", ": /* so */ ").toUtf8();
        QTest::newRow("trailing commas") << edited("]", ",]").replace("}", ",}").toUtf8();
        QTest::newRow("spaces and capitals")
            << edited("free_time", "Free Time").replace("lumber_camp", "Lumber-Camp").toUtf8();
        QTest::newRow("capitals in a priority") << edited("want_normal", "Want_Normal").toUtf8();
        QTest::newRow("short times") << edited("'08:", "'8:").toUtf8();
        QTest::newRow("whole numbers with a point")
            << edited("[0, 0], 'radius': 10", "[0.0, 0], 'radius': 10.0").toUtf8();
        QTest::newRow("notes") << edited("{'id'", "{'note': 'n', 'meta': {'m': [1]}, 'id'").toUtf8();
    }

    void filesAsPeopleSaveThemRunTheSame() {
        QFETCH(QByteArray, bytes);
        QCOMPARE(mistakesIn(sample()), "");
        QCOMPARE(outcomeOf(loadScenarioText(bytes.toStdString())), outcomeOf(loadScenarioText(sample().toStdString())));
    }

    void anUnknownNameCarriesItsSubjectAndSuggestion() {
        const auto suggested = [](const std::string& keys) {
            std::string pairs;
            for (const Diagnostic& each : loadDraft(toJson(test::scene(".", keys)), "f").mistakes)
                pairs += each.code == ErrorCode::UnknownName ? each.subject + '>' + each.suggestion : each.message;
            return pairs;
        };
        const auto guarded = [&](const std::string& guard) {
            return suggested("'expect': [{'that': '" + guard + "', 'at': 5}]");
        };
        QCOMPARE(suggested("'sede': 1"), "sede>seed");
        QCOMPARE(suggested("'orders': [{'do': 'asign'}]"), "asign>assign");
        QCOMPARE(suggested("'expect': [{'no_problem': 'anny'}]"), "anny>any");
        QCOMPARE(suggested("'xyzzyxyzzy': 1"), "xyzzyxyzzy>");
        QCOMPARE(guarded("stored(wod) > 0"), "wod>wood");
        QCOMPARE(guarded("stord(wood) > 0"), "stord>stored");
    }

    void idsMayBeInAnyScript() {
        const QString text = edited("'ada'", "'Ада 🙂'").replace("\"camp\"", "\"伐採場\"");
        for (const QByteArray& bytes : {text.toUtf8(), utf16(text, false)}) {
            const Simulation simulation(loadScenarioText(bytes.toStdString()).value());
            QVERIFY(simulation.sim().find("Ада 🙂").agent() && simulation.sim().find("伐採場").object());
        }
    }

    void onlyTheVersionAndTheMapAreRequired() {
        const Scenario scenario = *test::loaded(test::json("{'reeve': 1, 'map': {'rows': ['.']}}"));
        QCOMPARE(scenario.seed, 1U);
        QCOMPARE(scenario.clock.format(0), "1 08:00");
        QCOMPARE(mistakesIn("{}"),
                 "s.json:1:1: the scenario needs the key \"map\"\ns.json:1:1: the scenario needs the key \"reeve\"\n");
    }

    void aListedResourceHasItsTypesStockAndOtherObjectsNone() {
        const test::TestRun run(test::scene("abc", R"('objects': [{'id': 'a', 'type': 'tree', 'at': '@a'},
            {'id': 'b', 'type': 'tree', 'at': '@b', 'stock': {'wood': 7}}, {'id': 'c', 'type': 'pantry', 'at': '@c'}])"));
        QCOMPARE(run.has("a", "wood"), 50);
        QCOMPARE(run.has("b", "wood"), 7);
        QCOMPARE(run.has("c", "food"), 0);
    }

    void aMistakeHasItsLineAndCause_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const char* from, const char* to, int line, QString cause) {
            QTest::newRow(name) << edited(from, to) << line << cause.replace('\'', '"');
        };
        row("newer format", "'reeve': 1", "'reeve': 2, 'novelty': 1", 1, "format version 2");
        row("misplaced rules", "'reeve': 1", "'reeve': 1, 'types': {}", 1, "belongs inside 'rules'");
        row("ragged map", "'....~'", "'...~'", 3, "has 4 tiles, but the map is 5 wide");
        row("glyph", "'.....'", "'..x..'", 4, "unknown glyph 'x'");
        row("time", "'20:00'", "'25:00'", 5, "a time from");
        row("category", "['work'", "['wrok'", 5, "did you mean 'work'?");
        row("key", "'radius'", "'raduis'", 6, "did you mean 'radius'?");
        row("repeated key", "'radius': 10", "'radius': 10, 'radius': 3", 6, "given twice");
        row("type", "'lumber_camp'", "'lumbercamp'", 6, "did you mean 'lumber_camp'?");
        row("fraction", "'radius': 10", "'radius': 1.5", 6, "a whole number");
        row("number in quotes", "'radius': 10", "'radius': '10'", 6, "a whole number");
        row("overfull", "'radius': 10", "'capacity': 1, 'stock': {'wood': 2}", 6, "more than its capacity");
        row("off the map", "[0, 0]", "[5, 0]", 6, "off the map, which is 5 × 3");
        row("in a wall", "[0, 0]", "[4, 0]", 6, "blocked tile (4, 0), which is a wall");
        row("in the water", "[0, 0]", "[4, 1]", 6, "put it on the shore");
        row("in a tree", "[1, 1]", "[3, 0]", 7, "tree@3,0");
        row("in a building", "[1, 1]", "[0, 0]", 7, "where an earlier object stands");
        row("repeated id", "'agents': [", "'agents': [{'id': 'camp', 'type': 'villager', 'at': [1, 1]}, ", 7,
            "'camp' is used twice");
        row("object among agents", "'colonist'", "'bed'", 7, "'bed' is a type of object");
        row("schedule", "'schedule': 'late'", "'schedule': 'lte'", 7, "did you mean 'late'?");
        row("need", "'schedule': 'late'", "'needs': {'hunger': 101}", 7, "from 0 to 100");
        row("two loads", "'schedule': 'late'", "'carrying': {'wood': 1, 'gold': 1}", 7, "of one good");
        row("order", "'assign'", "'asign'", 8, "did you mean 'assign'?");
        row("id that never exists", "'to': 'camp'", "'to': 'cmap'", 8, "did you mean 'camp'?");
        row("missing key", ", 'to': 'camp'", "", 8, "needs the key 'to'");
        row("two stamps", "'tick': 0", "'tick': 0, 'time': '9:00'", 8, "either 'tick' or 'time'");
        row("before the run", "'08:05'", "'1 07:00'", 9, "before the run begins");
        row("state with no target", "'relax'", "'gather'", 9, "needs a 'target'");
        row("missing comma", "'camp'},", "'camp'}", 9, "expected");
        row("cut short", "'free_time'}]}", "'free_time'}", 10, "ends too soon");
    }

    void aMistakeHasItsLineAndCause() {
        QFETCH(QString, text);
        QFETCH(int, line);
        QFETCH(QString, cause);
        const Diagnostics found = loadDraft(text.toStdString(), "s.json").mistakes;
        QVERIFY2(found.size() == 1 && found[0].line == line && QString::fromStdString(found[0].message).contains(cause),
                 describe(found).c_str());
    }

    void allMistakesComeInOneGoWithColumnsInCharacters() {
        const QString text =
            edited("'camp', 'type': 'lumber_camp'", "'лес', 'type': 'lumbr_camp'").replace("\n", "\r\n");
        QCOMPARE(mistakesIn(text), "s.json:6:35: unknown type of object \"lumbr_camp\"; did you mean \"lumber_camp\"?\n"
                                   "s.json:8:62: unknown object \"camp\"; expected лес\n");
    }

    void whatIsNoScenarioIsRefused() {
        for (const std::string& text : {std::string(), std::string("[]"), std::string("7"), std::string(99, '\0'),
                                        std::string("\x89PNG\r\n\x1A\n"), std::string("{\"name\": \"\xFF\"}")})
            QVERIFY(describe(loadDraft(text, "s.json").mistakes).starts_with("s.json:1:"));
    }

    void includesLieBetweenTheBuiltInRulesAndTheScenariosOwn() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("maps"));
        const auto save = [&](const char* name, QString text) {
            return writeAtomically(folder.filePath(name).toStdString(), text.replace('\'', '"').toStdString())
                .has_value();
        };
        QVERIFY(save("first.json", "{'types': {'tree': {'stock': {'wood': 1}, 'ticks_per_unit': 2, 'users': 3}}}"));
        QVERIFY(save("maps/second.json", "{'types': {'tree': {'ticks_per_unit': 20, 'users': 30}}}"));
        QVERIFY(save("maps/s.json", R"({'reeve': 1, 'map': {'rows': ['T']}, 'include': ['../first.json', 'second.json'],
                                        'rules': {'types': {'tree': {'users': 300}}}})"));
        const std::string path = folder.filePath("maps/s.json").toStdString();
        const ScenarioPtr scenario = loadScenarioFile(path).value();
        const TypeDef& tree = scenario->rules.types[scenario->rules.types.find("tree")];
        QCOMPARE(tree.stock.total(), 1);
        QCOMPARE(tree.ticksPerUnit, 20);
        QCOMPARE(tree.users, 300);

        QVERIFY(save("first.json", "{\n'typs': {}}"));
        QVERIFY(QFile::remove(folder.filePath("maps/second.json")));
        const QString found = QString::fromStdString(outcomeOf(loadScenarioFile(path)));
        QVERIFY2(found.contains("first.json:2:1: unknown key") && found.contains("cannot include \"second.json\""),
                 qPrintable(found));
    }

    void theLimitsOfAMap() {
        const auto mistakesAt = [](std::size_t width, std::size_t height) {
            const Value rows = Value::Array(height, std::string(width, '.'));
            return test::mistakesOf(Value::object({{"reeve", 1}, {"map", Value::object({{"rows", rows}})}}));
        };
        QCOMPARE(mistakesAt(4096, 1) + mistakesAt(1, 4096), "");
        QVERIFY(mistakesAt(4097, 1).ends_with("larger than the limit of 4096 × 4096\n"));
        QVERIFY(mistakesAt(1, 4097).ends_with("larger than the limit of 4096 × 4096\n"));
    }

    void theLimitOfAgents() {
        const QString text = edited("'agents': [", "'agents': [" + QString("{},").repeated(200000));
        QVERIFY2(mistakesIn(text).starts_with("s.json:7:11: there are more agents than the limit of 200000"),
                 mistakesIn(text).c_str());
    }

    void theLimitsOfNesting() {
        const auto withMeta = [](int depth) {
            return mistakesIn(edited("'reeve': 1", "'reeve': 1, 'meta': " + QString(depth, '[') + QString(depth, ']')));
        };
        QCOMPARE(withMeta(63), "");
        QVERIFY(withMeta(64).ends_with("nested deeper than the limit of 64\n"));
        QVERIFY(withMeta(1000000).ends_with("nested deeper than the limit of 64\n"));
        QCOMPARE(test::mistakesOf(nested(32)), "");
        QVERIFY(test::mistakesOf(nested(33)).ends_with("nested deeper than the limit of 32\n"));
    }

    void aStateCannotContainItselfAtAnyDepth() {
        const std::string found = test::mistakesOf(
            test::scene(".", "'rules': {'states': {'go_to_object': {'nodes': {'plan_route': {'do': 'deliver'}}}}}"));
        QVERIFY2(found.find("go_to_object → deliver → go_to_object") != std::string::npos, found.c_str());
    }

    void theLimitOfAFile() {
        const QTemporaryDir folder;
        QFile file(folder.filePath("huge.json"));
        QVERIFY(file.open(QFile::WriteOnly) && file.resize((128 << 20) + 1));
        QVERIFY(
            outcomeOf(loadScenarioFile(file.fileName().toStdString())).ends_with("larger than the limit of 128 MB\n"));
    }
};

REEVE_TEST(LoaderTest)
#include "loader_test.moc"
