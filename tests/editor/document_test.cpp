#include "core/base/json.h"
#include "core/load/load.h"
#include "editor/document/definitions.h"
#include "editor/document/document.h"
#include "editor/document/schedule_edits.h"
#include "editor/document/state_edits.h"
#include "editor/tools/map_edits.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

using namespace reeve;
using namespace reeve::editor;

namespace {

std::string jsonText(QString text) {
    return text.replace('\'', '"').toStdString();
}

/// Every name that begins with `my_` is the scenario's own, and is used in as many ways as it can be.
const std::string tangled = jsonText(
    "{'reeve': 1, 'rules': {'categories': 'my_category', 'goods': {'my_good': {}},"
    " 'types': {'my_type': {'glyph': 'M', 'stock': {'my_good': 5}}, 'child': {'extends': 'my_type'},"
    "  'hut': {'radius': 4, 'job': {'state': 'my_state', 'from': 'my_type', 'goods': ['my_good', 'wood']}},"
    "  'colonist': {'needs': ['hunger', 'my_need'], 'schedule': 'my_schedule'}},"
    " 'needs': {'my_need': {'rate': -1, 'queues': 'my_state', 'thresholds': [{'at': 5, 'priority': 'lowest', "
    "'category': 'my_category'}]}},"
    " 'states': {'my_state': {'start': 'a', 'nodes': {'a': {'do': 'find', 'type': 'My Type', 'holding': 'my_good',"
    "   'success': {'if': 'my_need < 9 and stock(target, my_good) > my_need', 'to': 'a'}}}},"
    "  'outer': {'start': 'a', 'nodes': {'a': {'do': 'my_state'}}}}},"
    " 'map': {'rows': ['M....', '.....']},"
    " 'objects': [{'id': 'x', 'type': 'my_type', 'at': [2, 0], 'stock': {'my_good': 1}}],"
    " 'schedules': {'my_schedule': [{'from': '1:00', 'to': '2:00', 'allow': ['my_category']}]},"
    " 'agents': [{'id': 'ada', 'type': 'colonist', 'at': [0, 1], 'needs': {'my_need': 3}, 'schedule': 'my_schedule'}],"
    " 'orders': [{'do': 'queue', 'agent': 'ada', 'state': 'my_state', 'priority': 'lowest', 'category': 'my_category', "
    "'target': 'x'},"
    "  {'do': 'remove', 'id': 'my_type@0,0'}, {'do': 'move', 'id': 'x', 'to': [3, 1]}],"
    " 'expect': [{'that': 'stored(my_good) > 0', 'at': 5}]}");

const std::array allTables{tables::types,  tables::goods,     tables::needs,
                           tables::states, tables::schedules, tables::categories};

void open(Document& document, const std::string& text) {
    Diagnostics none;
    document.reset(Content::read(text, "test", none).value(), {}, true);
}

QString mistakesOf(const Document& document) {
    return QString::fromStdString(describe(loadDraft(document.content().text(), "test").mistakes));
}

} // namespace

class DocumentTest : public QObject {
    Q_OBJECT

private slots:
    void renamingUpdatesEveryUse() {
        Document document;
        open(document, tangled);
        QCOMPARE(mistakesOf(document), "");
        for (const Table& table : allTables) {
            const Definition definition(document, table, std::string("my_") + table.noun);
            document.edit("Rename",
                          [&](Value& root) { definition.rename(root, std::string("renamed_") + table.noun); });
            QCOMPARE(mistakesOf(document), "");
        }
        QCOMPARE(document.content().text(), QString::fromStdString(tangled)
                                                .replace("my_", "renamed_")
                                                .replace("My Type", "renamed_type")
                                                .toStdString());
    }

    void deletingLeavesOnlyTheMistakesThatItForetold() {
        for (const Table& table : allTables) {
            Document document;
            open(document, tangled);
            const Definition definition(document, table, std::string("my_") + table.noun);
            const std::vector<Use> uses = definition.uses();
            QVERIFY(!uses.empty());
            const bool foretold = std::ranges::any_of(uses, [](const Use& use) { return use.dependant.empty(); });
            Content content = document.content();
            definition.remove(content);
            document.commit("Delete", content);
            QVERIFY2(mistakesOf(document).isEmpty() != foretold, qPrintable(table.noun + mistakesOf(document)));
        }
    }

    void aBuiltInStateIsChangedByTheLeastThatSaysIt() {
        Document document;
        open(document, jsonText("{'reeve': 1, 'map': {'rows': ['.']}}"));
        const Definition eat(document, tables::states, "eat");
        const Value original = eat.effective();
        const auto make = [&](const Value& state) {
            document.edit("Change", [&](Value& root) { eat.setEffective(root, state); });
        };
        Value state = original;
        setAt(state, {"nodes", "eat_food", "ticks"}, 7);
        make(state);
        QCOMPARE(eat.own().members().size() + eat.own()["nodes"].members().size(), 2U);
        QVERIFY(eat.effective() == state);
        make(original);
        QVERIFY(!document.root().has("rules"));

        renameNode(state, "eat_food", "dine");
        make(state);
        QCOMPARE(mistakesOf(document), "");
        removeNodes(state, {"go_to_food"});
        make(state);
        QCOMPARE(mistakesOf(document), "");
        QCOMPARE(document.rules().states[document.rules().states.find("eat")].nodes.size(), 2U);
    }

    void resizingMovesEverythingThatHasAPlace() {
        Document document;
        open(document, tangled);
        MapEdit edit(document);
        edit.resize(7, 3, {2, 1});
        document.commit("Resize", std::move(edit).content());
        QCOMPARE(mistakesOf(document), "");
        QCOMPARE(document.tiles().row(1), "..M....");
        QCOMPARE(valueAt(document.root(), {"orders", 1, "id"}).text(), "my_type@2,1");
        QCOMPARE(toJson(valueAt(document.root(), {"orders", 2, "to"})), "[5, 2]");
    }

    void aPaintedScheduleAllowsWhatWasPainted() {
        constexpr Tick quarter = ticksPerHour / 4;
        std::mt19937 random(1);
        Value schedule = parseJson(jsonText("[{'from': '3:00', 'to': '3:00', 'allow': 'c'}, {'from': '22:00', 'to': "
                                            "'2:00', 'allow': ['Free Time']}]"))
                             .value();
        std::vector<std::vector<std::string>> day;
        day.reserve(96);
        for (int at = 0; at < 96; ++at)
            day.push_back(allowedAt(schedule, at * quarter));
        QCOMPARE(day[0], (std::vector<std::string>{"c", "free_time"}));
        for (int round = 0; round < 300; ++round) {
            const int from = round % 7 == 6 ? 0 : static_cast<int>(random() % 96);
            const int to = round % 5 == 4 ? 96 : from + 1 + static_cast<int>(random() % (96 - from));
            const std::vector<std::string> allow =
                std::vector<std::vector<std::string>>{{}, {"a"}, {"b"}, {"a", "b"}}[random() % 4];
            schedule = shiftedSchedule(paintedSchedule(schedule, from * quarter, to * quarter, allow), -quarter);
            std::fill(day.begin() + from, day.begin() + to, allow);
            std::ranges::rotate(day, day.begin() + 1);
            for (int at = 0; at < 96; ++at)
                QVERIFY2(allowedAt(schedule, at * quarter) == day[at], toJson(schedule).c_str());
        }
    }

    void everyExampleSavesAsItWasRead() {
        for (const std::string& name : exampleNames()) {
            const std::string text = readScenarioText("example:" + name).value();
            Document document;
            open(document, text);
            Content content = document.content();
            const char glyph = content.tiles.at({});
            content.tiles.set({}, '?');
            content.tiles.set({}, glyph);
            QCOMPARE(content.bytes(), text);
        }
    }
};

REEVE_TEST(DocumentTest)
#include "document_test.moc"
