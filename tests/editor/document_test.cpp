#include "core/base/json.h"
#include "core/edit/definitions.h"
#include "core/load/load.h"
#include "editor/document/document.h"
#include "editor/tools/map_edits.h"
#include "tests/editor/author.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::jsonText;

namespace {

const std::string small =
    jsonText("{'reeve': 1, 'rules': {'types': {'ore': {'glyph': 'M'}}}, 'map': {'rows': ['M....', '.....']},"
             " 'objects': [{'id': 'x', 'type': 'ore', 'at': [2, 0]}],"
             " 'orders': [{'do': 'remove', 'id': 'ore@0,0'}, {'do': 'move', 'id': 'x', 'to': [3, 1]}]}");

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
    void deletingATypeClearsItsTilesUntilItIsUndone() {
        Document document;
        open(document, small);
        const Definition ore(document.scenario(), tables::types, "ore");
        QCOMPARE(document.tiles().count(ore.glyph()), 1);
        Content content = document.content();
        content.editWithRows([&](Value& root) { ore.remove(root); });
        document.commit("Delete", content);
        QCOMPARE(mistakesOf(document), "");
        QCOMPARE(document.tiles().row(0), ".....");
        QVERIFY(!document.rules().types.find("ore"));
        document.undoStack().undo();
        QCOMPARE(document.content().text(), small);
        QVERIFY(document.rules().types.find("ore"));
    }

    void resizingMovesEverythingThatHasAPlace() {
        Document document;
        open(document, small);
        MapEdit edit(document);
        edit.resize(7, 3, {2, 1});
        document.commit("Resize", std::move(edit).content());
        QCOMPARE(mistakesOf(document), "");
        QCOMPARE(document.tiles().row(1), "..M....");
        QCOMPARE(valueAt(document.root(), {"orders", 0, "id"}).text(), "ore@2,1");
        QCOMPARE(toJson(valueAt(document.root(), {"orders", 1, "to"})), "[5, 2]");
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
