#include "core/base/json.h"
#include "core/edit/json_text.h"
#include "tests/support/suite.h"

#include <QStringEncoder>
#include <QTest>

#include <random>

using namespace reeve;

namespace {

const std::string handWritten = R"(// c1
{
    "reeve": 1.0, /* c2 */
    "map": {"rows": ["...",   // c3
                     "..T"]},
    "objects": [],
    // c4
    "agents": [ // c5
        {"id": "ada", "type": "villager", "at": [0, 0]}, // c6
        // c7
        {"id": "bo", /* c8 */ "at": [1,0] /* c9 */ , "note": "a / b, c"},
    ],
    "meta": {"a":1,"b":[ /* c10 */ ]
            ,"c" /* c11 */ : [[1], // c12
            2]}
} // c13
)";

template <class Change>
QString rewritten(const std::string& text, const Change& change) {
    const JsonText file = JsonText::parse(text).value();
    Value root = file.root();
    change(root);
    return QString::fromStdString(file.bytesWith(root));
}

QString replaced(const QString& from, const QString& to) {
    return QString::fromStdString(handWritten).replace(from, to);
}

void changeAtRandom(Value& root, std::mt19937& random) {
    JsonPath path;
    for (const Value* at = &root; path.empty() || random() % 3 != 0; at = findAt(root, path)) {
        if (!at->items().empty())
            path.emplace_back(random() % at->items().size());
        else if (!at->members().empty())
            path.emplace_back(at->members()[random() % at->members().size()].key);
        else
            break;
    }
    const std::string key = "k" + std::to_string(random() % 9);
    const Value fresh =
        std::vector<Value>{7, "x/*", Pos(1, 2), Value::object({{"id", key}}), Value::array()}[random() % 5];
    Value here = valueAt(root, path);
    switch (random() % 5) {
    case 0:
        return removeAt(root, path);
    case 1:
        renameAt(root, path, key);
        return;
    case 2:
        return here.isArray() ? insertAt(root, path, fresh, static_cast<int>(random() % 3))
                              : setAt(root, path / key, fresh);
    case 3:
        if (here.isArray())
            std::ranges::reverse(here.editItems());
        else if (here.isObject())
            std::ranges::reverse(here.editMembers());
        return setAt(root, path, here);
    default:
        return setAt(root, path, fresh);
    }
}

} // namespace

class JsonTextTest : public QObject {
    Q_OBJECT

private slots:
    void oneChangeTouchesOnlyItsBytes() {
        QCOMPARE(rewritten(handWritten, [](Value&) {}), QString::fromStdString(handWritten));
        QCOMPARE(rewritten(handWritten,
                           [](Value& root) {
                               setAt(root, {"agents", 1, "at"}, Pos(2, 0));
                           }),
                 replaced("[1,0]", "[2,0]"));
        QCOMPARE(rewritten(handWritten,
                           [](Value& root) {
                               renameAt(root, {"meta", "c"}, "d");
                           }),
                 replaced("\"c\"", "\"d\""));
    }

    void newEntriesMatchTheirNeighbours() {
        QCOMPARE(rewritten(handWritten,
                           [](Value& root) {
                               insertAt(root, {"map", "rows"}, "###");
                           }),
                 replaced("\"..T\"", "\"..T\",\n                     \"###\""));
        QCOMPARE(rewritten(handWritten,
                           [](Value& root) {
                               insertAt(root, {"objects"}, Value::object({{"id", "a"}}));
                           }),
                 replaced("\"objects\": []", "\"objects\": [\n        {\"id\": \"a\"}\n    ]"));
        QCOMPARE(rewritten(handWritten, [](Value& root) { setAt(root, {"seed"}, 4); }),
                 replaced("/* c2 */", "/* c2 */\n    \"seed\": 4,"));
        QCOMPARE(rewritten("{\"orders\": [{}]}", [](Value& root) { insertAt(root, {"orders"}, Value::object()); }),
                 "{\"orders\": [{},\n            {}]}");
    }

    void aRemovedEntryLeavesItsComment() {
        QCOMPARE(rewritten(handWritten,
                           [](Value& root) {
                               removeAt(root, {"agents", 0});
                           }),
                 replaced(R"({"id": "ada", "type": "villager", "at": [0, 0]}, )", ""));
    }

    void anyEditsReadBackAndKeepEveryComment() {
        std::mt19937 random(1);
        for (const QString& lineEnd : {QString("\n"), QString("\r\n")}) {
            const JsonText file = JsonText::parse(replaced("\n", lineEnd).toStdString()).value();
            for (int round = 0; round < 1500; ++round) {
                Value root = file.root();
                for (int change = 0; change <= round % 6; ++change)
                    changeAtRandom(root, random);
                const std::string text = file.textWith(root);
                const Result<Value> read = parseJson(text);
                QVERIFY2(read && *read == root, text.c_str());
                const QString shown = QString::fromStdString(text);
                QCOMPARE(shown.count("// c") + shown.count("/* c"), 13);
                QCOMPARE(shown.count('\n'), shown.count(lineEnd));
            }
        }
    }

    void theEncodingSurvives() {
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            for (const auto bom : {QStringConverter::Flag::WriteBom, QStringConverter::Flag::Default}) {
                const auto encoded = [&](const QString& text) {
                    return QByteArray(QStringEncoder(encoding, bom).encode(text)).toStdString();
                };
                const JsonText file = JsonText::parse(encoded("{\"name\": \"é\"} // 木🌲")).value();
                Value root = file.root();
                setAt(root, {"name"}, "🌲");
                QCOMPARE(file.bytesWith(root), encoded("{\"name\": \"🌲\"} // 木🌲"));
            }
        }
    }

    void halfASurrogatePairTakesNoOtherTextWithIt() {
        // A question mark stands for the first half of an emoji.
        const auto wide = [](std::string_view text) {
            std::string bytes;
            for (const char letter : text)
                bytes += letter == '?' ? std::string("\x3D\xD8") : std::string{letter, '\0'};
            return bytes;
        };
        const JsonText file = JsonText::parse(wide("{ // cut?\n\"a\": 1}")).value();
        QCOMPARE(file.bytesWith(file.root()), wide("{ // cut\n\"a\": 1}"));
        QCOMPARE(describe(JsonText::parse(wide("{\"a\": \"?\"}"), "f").error()),
                 "f:1:8: this text has a bad escape, a line break or a byte that is not UTF-8\n");
    }

    void aRepeatedKeyCanBecomeAComment() {
        const std::string text = R"({"a": 1, "a": "*/", "b": {"c": 1, "c": [2]}})";
        QVERIFY(!JsonText::parse(text));
        Diagnostics repeats;
        const JsonText file = JsonText::parse(text, "f", &repeats).value();
        QCOMPARE(repeats.size(), 2U);
        QCOMPARE(file.textWith(file.root()), R"({"a": 1, /* "a": "* /", */ "b": {"c": 1, /* "c": [2] */}})");
    }

    void aNewFileHasAFixedOrder() {
        const Value scenario =
            parseJson(R"({"agents": [{"at": [0, 0], "id": "a"}], "map": {"rows": ["."]}, "reeve": 1})").value();
        QCOMPARE(scenarioText(scenario), R"({
  "reeve": 1,
  "map": {
    "rows": [
      "."
    ]
  },
  "agents": [
    {"id": "a", "at": [0, 0]}
  ]
}
)");
    }

    void anOffsetLeadsToItsPath() {
        const Value root = parseJson(handWritten).value();
        QVERIFY(pathAtOffset(root, handWritten.find("\"note\"") + 1) == (JsonPath{"agents", 1, "note"}));
    }
};

REEVE_TEST(JsonTextTest)
#include "json_text_test.moc"
