#include "editor/authoring/shared_rules.h"
#include "editor/canvas/graph_view.h"
#include "editor/session/session.h"
#include "tests/editor/author.h"
#include "tests/editor/window.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QPainter>
#include <QSettings>
#include <QToolButton>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;
using reeve::test::Window;

namespace {

const std::string smithy = R"({"reeve": 1,
  "rules": {
    // Slow on purpose.
    "types": {
      "forge": {"icon": "art/forge.png", "recipe": {"outputs": {"gold": 1}, "ticks": 900}},
      "smith": {"extends": "villager", "schedule": "always"}
    }
  },
  "schedules": {"always": [{"from": "00:00", "to": "00:00", "allow": ["work"]}]},
  "map": {"rows": [".....", ".....", "....."]},
  "objects": [{"id": "forge", "type": "forge", "at": [2, 1]}]})";

void savePicture(const QString& path, const QImage& image) {
    QVERIFY(QDir().mkpath(QFileInfo(path).path()) && image.save(path));
}

QImage filled(QColor colour) {
    QImage image(8, 8, QImage::Format_RGB32);
    image.fill(colour);
    return image;
}

QColor colourAt(Author& author, QPointF tile) {
    QApplication::processEvents();
    const QImage picture = author.bench.map().grab().toImage();
    return picture.pixelColor(author.bench.map().toPixel(tile).toPoint());
}

} // namespace

class QuickAuthoringTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void timesAreShownAndTypedInWords() {
        Author author;
        author.edit(smithy);
        author.page("Types");
        author.choose("types", "forge");
        QWidget* time = author.find("ticks", author.find("type form"));
        QCOMPARE(time->findChild<QLineEdit*>()->text(), "90 min");
        for (const auto& [typed, written] : {std::pair("1.5h to 4 hours", R"(["90 min", "4 h"])"),
                                             {"40", R"("4 min")"},
                                             {"12 parsecs", R"("4 min")"}}) {
            Author::type(time, typed);
            QCOMPARE(author.json({"rules", "types", "forge", "recipe", "ticks"}), written);
        }
        QCOMPARE(time->findChild<QLineEdit*>()->text(), "4 min");
    }

    void addAsksAndInsertsNothingUntilItIsAnswered() {
        Author author;
        author.edit(smithy);
        author.page("Types");
        author.choose("types", "forge");
        author.click("add", author.find("job", author.find("type form")));
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
        QCOMPARE(author.document.undoStack().count(), 0);
        author.add(author.find("job", author.find("type form")), {"craft"});
        author.add(author.find("inputs", author.find("type form")), {"wo"});
        author.add(author.find("tags", author.find("type form")), {"hot"});
        QCOMPARE(author.json({"rules", "types", "forge", "job"}), R"({"state": "craft"})");
        QCOMPARE(author.json({"rules", "types", "forge", "recipe", "inputs"}), R"({"wood": 1})");
        QCOMPARE(author.json({"rules", "types", "forge", "tags"}), R"(["hot"])");
        QCOMPARE(author.mistakes(), "");
    }

    void aFormsMessageCallsKeysByTheirLabels() {
        Author author;
        author.edit(smithy);
        author.document.edit("Break it", [](Value& root) {
            setAt(root, {"rules", "types", "forge", "recipe"}, Value::object({{"worked", true}}));
        });
        QVERIFY(!author.mistakes().isEmpty());
        QCOMPARE(author.checker.mistakesAt({"rules", "types", "forge"}).at("recipe"),
                 "Recipe needs Time\na recipe needs Inputs, Outputs or Becomes");
    }

    void rulesMoveToAFileThatANewLevelStartsWith() {
        Author author;
        savePicture(author.folder.filePath("art/forge.png"), filled(Qt::magenta));
        author.edit(smithy);
        QCOMPARE(colourAt(author, {2.5, 1.5}), QColor(Qt::magenta));
        const QString shared = author.folder.filePath("shared/smithy.json");
        QVERIFY(QDir().mkpath(QFileInfo(shared).path()) && moveRulesTo(author.document, shared));
        QCOMPARE(author.mistakes(), "");
        QCOMPARE(author.json({"include"}), R"(["shared/smithy.json"])");
        QVERIFY(!author.document.root().has("rules"));
        QVERIFY(readText(shared.toStdString())
                    ->starts_with(
                        "{\n  // Slow on purpose.\n  \"types\": {\n    \"forge\": {\"icon\": \"../art/forge.png\""));
        QCOMPARE(colourAt(author, {2.5, 1.5}), QColor(Qt::magenta));
        QVERIFY(!includeRules(author.document, shared) && !includeRules(author.document, author.path));
        QVERIFY(author.file.save());

        author.answering([&] { author.press("Ctrl+N"); },
                         [&](QDialog& dialog) {
                             author.find<QComboBox>("rules", &dialog)->setCurrentIndex(1);
                             author.find<QComboBox>("ground", &dialog)->setCurrentText("space");
                             author.click("Create", &dialog);
                         });
        QCOMPARE(author.mistakes(), "");
        QVERIFY(author.document.rules().types.find("smith"));
        QVERIFY(colourAt(author, {3.05, 3.05}).lightness() < 50);
        QVERIFY(author.file.saveAs(author.folder.filePath("next.reeve.json")));
        QCOMPARE(author.json({"include"}), R"(["shared/smithy.json"])");
    }

    void anImportedMapHasItsOwnTilesUntilPaintedOver() {
        Author author;
        QImage tile = filled(Qt::cyan);
        QPainter(&tile).fillRect(0, 0, 4, 8, Qt::yellow);
        savePicture(author.folder.filePath("tile.png"), tile);
        const QString map = author.folder.filePath("level.tmx");
        // The second cell is flipped from left to right, and the layer on top is hidden.
        QVERIFY(writeAtomically(
            map.toStdString(), "<map orientation='orthogonal' width='3' height='1' tilewidth='8' tileheight='8'>"
                               "<tileset firstgid='1' name='art' tilewidth='8' tileheight='8' columns='1'><image "
                               "source='tile.png' width='8' height='8'/></tileset>"
                               "<layer name='A'><data encoding='csv'>1,2147483649,1</data></layer>"
                               "<layer name='B' visible='0'><data encoding='csv'>2147483649,1,0</data></layer></map>"));
        author.bench.open(map);
        author.click("Import", author.find("import"));
        author.activate();
        QCOMPARE(colourAt(author, {0.2, 0.5}), QColor(Qt::yellow));
        QCOMPARE(colourAt(author, {1.2, 0.5}), QColor(Qt::cyan));
        author.place("water", {2, 0});
        author.map.useTool("tool.select");
        QVERIFY(colourAt(author, {2.3, 0.5}) != QColor(Qt::yellow));
        QCOMPARE(colourAt(author, {0.2, 0.5}), QColor(Qt::yellow));
    }

    void theEditorsGraphStaysPutAfterAnEdit() {
        Author author;
        author.edit(smithy);
        author.page("States");
        author.choose("states", "eat");
        auto* canvas = author.find<GraphView>("state canvas");
        const QPointF before = canvas->toPixel(canvas->nodeRect("find_food").center());
        author.bench.find<Pages>()->reveal({"rules", "states", "eat", "nodes", "eat_food"});
        author.click("Delete", author.find("properties"));
        QVERIFY(!canvas->graph().node("eat_food"));
        QCOMPARE(canvas->toPixel(canvas->nodeRect("find_food").center()), before);
    }

    void theLiveGraphSaysWhatANodeDoesAndLeadsToItsForm() {
        Window window("example:station");
        window.goTo(2450, "imani");
        const QComboBox& why = *window.findChild<QComboBox*>("why_question");
        QCOMPARE(why.itemData(1).toString().toStdString(), window.session.selectedAgent()->queue.front().state);
        QCOMPARE(window.session.info().graphs.at("eat").node("eat_food")->summary, "change hunger");

        auto* graph = window.findChild<GraphView*>("live_graph");
        const std::string node = graph->graph().nodes.back().name;
        QTimer::singleShot(0, [] {
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            const QList<QAction*> actions = menu->actions();
            (*std::ranges::find(actions, "Edit this node", &QAction::text))->trigger();
            menu->close();
        });
        emit graph->menuRequested({}, node, -1);
        QCOMPARE(window.bench().mode(), Mode::Edit);
        QCOMPARE(window.findChild<GraphView*>("state canvas")->marks().selectedNodes, std::set{node});
    }

    void aWalksProgressOnlyRisesAndAYieldLightsNoEdge() {
        Window window("example:station");
        double last = 0;
        int walked = 0;
        bool yielded = false;
        // The hauler's shift ends at noon, which is tick 2400.
        for (Tick tick = 2380; tick < 2560 && !yielded; ++tick) {
            window.goTo(tick, "imani");
            const AgentDetail& detail = *window.session.selectedAgent();
            QVERIFY(!detail.agent.next || (*detail.progress >= last && *detail.progress < 1));
            walked += detail.agent.next ? 1 : 0;
            last = detail.agent.next ? *detail.progress : 0;
            yielded = detail.stack.empty() || detail.stack.front().state != "haul";
            const auto isLit = [](const EdgeActivity& edge) { return edge.state == "haul" && edge.refusal.empty(); };
            QVERIFY(!yielded || std::ranges::none_of(detail.edges, isLit));
        }
        QVERIFY(walked > 10 && yielded);
    }

    void sleepersAreInTheirBedsAndTheHurtShowIt() {
        Window station("example:station");
        station.goTo(2000, "lev");
        const AgentView& lev = station.session.selectedAgent()->agent;
        QCOMPARE(lev.seatType, "bed");
        station.map.repaint();
        QCOMPARE(station.map.centreOf(lev), MapView::centreOf(lev.seat->min));
        QVERIFY(lev.seat->min != lev.at);

        const QImage well = station.map.grab().toImage();
        station.session.give({Value::object({{"do", "set"}, {"agent", "lev"}, {"health", 50}})});
        station.settle();
        QCOMPARE(station.session.selectedAgent()->agent.health, 0.5);
        QVERIFY(station.map.grab().toImage() != well);
    }

    void deadEnemiesAreNotCounted() {
        Window window("example:raid");
        window.goTo(ticksPerDay, {});
        QVERIFY(!window.rowsOf("agent_table").filter("dead", Qt::CaseInsensitive).isEmpty());
        QVERIFY(!window.findChild<QToolButton*>("idle_count")->text().contains("dead"));
    }
};

REEVE_TEST(QuickAuthoringTest)
#include "quick_authoring_test.moc"
