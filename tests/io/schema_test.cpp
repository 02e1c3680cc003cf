#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

using namespace reeve;
using test::json;

namespace {

constexpr const char* python = "/usr/bin/python3";
constexpr const char* schemaFile = "resources/schema/scenario.schema.json";

/// Prints y or n for each line of a file.
constexpr const char* validator = R"(
import json, sys, jsonschema
schema = json.load(open(sys.argv[1], encoding='utf-8'))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for line in open(sys.argv[2], encoding='utf-8'):
    print('y' if validator.is_valid(json.loads(line)) else 'n', end='')
)";

std::string shipped(const char* name) {
    return test::sourcePath(name).toStdString();
}

std::string verdictsOfSchema(const std::vector<Value>& samples) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("samples").toStdString();
    std::string lines;
    for (const Value& sample : samples)
        lines += toJson(sample) + '\n';
    if (const Result<void> written = writeAtomically(path, lines); !written)
        return describe(written.error());
    const test::Outcome outcome = test::runProgram(python, {"-c", validator, shipped(schemaFile), path});
    return outcome.status == 0 ? outcome.out : outcome.err;
}

bool hasValidator() {
    return test::runProgram(python, {"-c", "import jsonschema"}).status == 0;
}

Value with(const std::string& keys) {
    return test::scene("...", keys);
}

/// The value with each of its parts in turn replaced by `other`.
std::vector<Value> variationsOf(const Value& value, const Value& other) {
    std::vector<Value> all{other};
    for (std::size_t i = 0; i < value.items().size(); ++i)
        for (const Value& part : variationsOf(value.items()[i], other))
            all.emplace_back(value).editItems()[i] = part;
    for (const Member& member : value.members())
        for (const Value& part : variationsOf(member.value, other))
            all.emplace_back(value).set(member.key, part);
    return all;
}

} // namespace

class SchemaTest : public QObject {
    Q_OBJECT

private slots:
    void theShippedFilesAreWhatTheProgramPrints() {
        constexpr const char* advice =
            "out of date; run: build/bin/reeve schema > resources/schema/scenario.schema.json"
            " && build/bin/reeve reference > docs/reference.md";
        QVERIFY2(test::runReeve({"schema"}).out == readText(shipped(schemaFile)).value(), advice);
        QVERIFY2(test::runReeve({"reference"}).out == readText(shipped("docs/reference.md")).value(), advice);
    }

    void bothAcceptGoodFiles() {
        if (!hasValidator())
            QSKIP("python3-jsonschema is not installed");
        std::vector<Value> samples{
            with("'$schema': 'scenario.schema.json', 'note': 'a', 'meta': {'b': [1]}, 'clock': {'start': '8:00'}"),
            with("'rules': {'needs': {'hunger': {'at_zero': null}}, 'settings': {'stuck_after': 10.0}}"),
            with("'rules': {'states': {'eat': {'nodes': {'eat_food': {'do': 'Change Need', 'need': 'hunger'}}}}}"),
            with("'rules': {'types': {'soldier': {'triggers': {'retreat': null}, 'enemies': 'raider'}}}"),
            with("'objects': [{'id': '門', 'type': 'Guard Post', 'at': [0, 0], 'route': [1, 0], 'capacity': null}]"),
            with(R"('agents': [{'id': 'a', 'type': 'colonist', 'at': [0, 0], 'schedule': null}],
                    'orders': [{'time': '2 24:00', 'do': 'Queue', 'agent': 'a', 'state': 'eat',
                                'priority': 'Want_Normal', 'category': 'Free Time', 'note': ''}])"),
            with("").set("rules", parseJson(std::string(builtinRulesText())).value()),
            test::randomColony(1, 2000)};
        for (const std::string& name : exampleNames())
            samples.push_back(parseJson(readScenarioText("example:" + name).value()).value());
        for (const Value& sample : samples)
            QCOMPARE(test::mistakesOf(sample), "");
        QCOMPARE(verdictsOfSchema(samples), std::string(samples.size(), 'y'));
    }

    void bothRefuseBadFiles() {
        if (!hasValidator())
            QSKIP("python3-jsonschema is not installed");
        const auto node = [](const std::string& keys) {
            return with("'rules': {'states': {'s': {'start': 'n', 'nodes': {'n': {" + keys + "}}}}}");
        };
        const std::vector<Value> samples{
            json("{'reeve': 1}"),
            with("").set("reeve", 2),
            with("'sede': 1"),
            with("'clock': {'start': '25:00'}"),
            with("'objects': [{'id': 'a', 'type': 'bed'}]"),
            with("'objects': [{'id': ' ', 'type': 'bed', 'at': [0, 0]}]"),
            with("'objects': [{'id': 'a', 'type': 'bed', 'at': [0, 0.5]}]"),
            with("'agents': [{'id': 'a', 'type': 'colonist', 'at': [0, 0], 'needs': {'hunger': 101}}]"),
            with("'orders': [{'do': 'dance'}]"),
            with("'orders': [{'do': 'air', 'at': [0, 0]}]"),
            with("'orders': [{'do': 'air', 'at': [0, 0], 'on': true, 'tile': '#'}]"),
            with("'orders': [{'do': 'paint', 'at': [0, 0], 'tile': '##'}]"),
            with("'rules': {'types': {'t': {'when_empty': 'burn'}}}"),
            with("'rules': {'types': {'t': {'recipe': {'outputs': {'wood': 1}}}}}"),
            with("'rules': {'needs': {'hunger': {'thresholds': [{'at': 5, 'priority': 'top'}]}}}"),
            node("'ticks': 1"),
            node("'do': 'wait'"),
            node("'do': 'wait', 'ticks': 0"),
            node("'do': 'wait', 'ticks': 1, 'type': 'bed'"),
            node("'do': 'eat', 'ticks': 1"),
            node("'do': 'eat', 'success': {'end': 'maybe'}")};
        for (const Value& sample : samples)
            QVERIFY2(!test::mistakesOf(sample).empty(), toJson(sample).c_str());
        QCOMPARE(verdictsOfSchema(samples), std::string(samples.size(), 'n'));
    }

    void theSchemaRefusesNothingThatLoads() {
        if (!hasValidator())
            QSKIP("python3-jsonschema is not installed");
        const Value whole = with(R"('rules': {
            'categories': ['fun'], 'goods': {'g': {'tags': ['food']}},
            'types': {'t': {'size': [1, 1], 'recipe': {'outputs': {'g': 1}, 'ticks': [1, 2]}}, 'villager': {'triggers': {}}},
            'states': {'s': {'start': 'n', 'variables': {'v': 0},
                             'nodes': {'n': {'do': 'wait', 'ticks': 1, 'success': [{'if': 'v < 1', 'to': 'n'}]}}}}},
            'schedules': {'d': [{'from': '1:00', 'to': '2:00', 'allow': ['work']}]},
            'objects': [{'id': 'o', 'type': 'bed', 'at': [0, 0], 'route': [[1, 0]], 'stock': {'g': 1}}],
            'orders': [{'do': 'air', 'at': [0, 0], 'on': true}])");
        std::vector<Value> loading;
        for (const char* other : {"null", "0", "1.5", "''", "'x'", "[]", "{}"})
            for (const Value& variation : variationsOf(whole, json(other)))
                if (test::mistakesOf(variation).empty())
                    loading.push_back(variation);
        QVERIFY(loading.size() > 20);
        const std::string verdicts = verdictsOfSchema(loading);
        QCOMPARE(verdicts.size(), loading.size());
        std::string refused;
        for (std::size_t i = 0; i < loading.size(); ++i)
            refused += verdicts[i] == 'y' ? "" : toJson(loading[i]) + '\n';
        QVERIFY2(refused.empty(), refused.c_str());
    }
};

REEVE_TEST(SchemaTest)
#include "schema_test.moc"
