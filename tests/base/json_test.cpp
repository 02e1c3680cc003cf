#include "core/base/json.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;

class JsonTest : public QObject {
    Q_OBJECT

private slots:
    void valuesKnowTheirBytes() {
        const std::string text = R"({ /* a, "b" */ "at": [1, 2.5,], // c
            "name" : "Zoë", })";
        const Value root = parseJson(text).value();
        const auto written = [&](const Value& value) { return text.substr(value.begin - 1, value.end - value.begin); };
        QCOMPARE(written(root), text);
        QCOMPARE(written(root["at"]), "[1, 2.5,]");
        QCOMPARE(written(root["at"].items()[1]), "2.5");
        QCOMPARE(written(root["name"]), "\"Zoë\"");
        QCOMPARE(text.substr(root.members()[1].begin - 1, 6), "\"name\"");
    }

    void writingReadsBack() {
        const Value value =
            Value::object({{"a\n\\b", Value::array({1, 0.25, true, Value(), "木\t"})}, {"b", Pos(3, 4)}});
        QCOMPARE(toJson(value), R"({"a\n\\b": [1, 0.25, true, null, "木\u0009"], "b": [3, 4]})");
        QVERIFY(parseJson(toIndentedJson(value, 10)).value() == value);
    }

    void changingACopyLeavesTheOriginal() {
        const Value original = Value::object({{"a", 1}});
        Value copy = original;
        copy.set("a", 2);
        QCOMPARE(original["a"].integer(), 1);
    }

    void mistakesHaveLineAndColumn() {
        const auto message = [](const std::string& text) { return parseJson(text, "f").error().at(0).text(); };
        QCOMPARE(message("{\"é\": 1,\r\n \"é\": 2}"), "f:2:2: the key \"é\" is given twice");
        QCOMPARE(message("{\"é\": 1 \"b\": 2}"), "f:1:9: expected ',' or '}' before this");
        QCOMPARE(message(std::string(100, '[')), "f:1:65: JSON is nested deeper than the limit of 64");
        QCOMPARE(message(""), "f:1:1: the file is empty");
    }
};

REEVE_TEST(JsonTest)
#include "json_test.moc"
