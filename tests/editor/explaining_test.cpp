#include "core/files/files.h"
#include "core/files/output.h"
#include "editor/canvas/graph_view.h"
#include "tests/editor/window.h"
#include "tests/support/suite.h"

#include <QEnterEvent>
#include <QPushButton>
#include <QSettings>
#include <QTableView>
#include <QTemporaryDir>
#include <QTimer>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Window;

namespace {

// One paces between a bed and a chair for ever. Two others stand on one tile with nothing to do.
constexpr const char* pacingText = R"({"reeve": 1,
    "map": {"rows": ["..........", ".........."]},
    "rules": {"states": {"pace": {"start": "bed", "nodes": {
        "bed": {"do": "find", "type": "bed", "success": "there"},
        "there": {"do": "go_to_object", "success": "chair"},
        "chair": {"do": "find", "type": "chair", "success": "back"},
        "back": {"do": "go_to_object", "success": "bed"}}}}},
    "objects": [{"id": "cot", "type": "bed", "at": [0, 0]}, {"id": "seat", "type": "chair", "at": [9, 0]}],
    "agents": [{"id": "<b>ada", "type": "villager", "at": [4, 0]},
               {"id": "bo", "type": "villager", "at": [5, 1]}, {"id": "cy", "type": "villager", "at": [5, 1]}],
    "orders": [{"do": "queue", "agent": "<b>ada", "state": "pace", "priority": "job_normal", "category": "work"}]})";

constexpr const char* dryText = R"({"reeve": 1, "map": {"rows": ["...."]},
    "rules": {"types": {"colonist": {"needs": ["thirst"]}}},
    "objects": [{"id": "well", "type": "water_tank", "at": [3, 0], "stock": {"water": 99}}],
    "agents": [{"id": "ada", "type": "colonist", "at": [0, 0]}],
    "orders": [{"tick": 600, "do": "remove", "id": "well"}]})";

constexpr Tick nineOClock = ticksPerHour;
constexpr Tick noon = 4 * ticksPerHour;

void followLink(Window& window, const char* name) {
    QVERIFY2(!window.label(name).isEmpty(), name);
    QLabel* link = window.visible<QLabel>(name);
    QTest::mouseClick(link, Qt::LeftButton, {}, {30, link->fontMetrics().height() / 2});
    window.settle();
}

} // namespace

class ExplainingTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString pacing_ = folder_.filePath("pacing.reeve.json");

private slots:
    void initTestCase() { QVERIFY(writeAtomically(pacing_.toStdString(), pacingText)); }
    void cleanup() { QSettings().clear(); }

    void editSelectsWhatTheCausePointsAt() {
        Window window("example:demo");
        window.goTo(nineOClock, "ada");
        for (QLabel* cause : window.findChildren<QLabel*>("why_cause"))
            if (cause->text().contains("radius is 4"))
                emit cause->linkActivated("edit");
        window.settle();
        QCOMPARE(window.bench().mode(), Mode::Edit);
        // Both modes have one selection.
        window.bench().setMode(Mode::Simulate);
        QCOMPARE(window.session.selection(), "east_camp");
    }

    void aCauseLeadsToItsTickAndBack() {
        Window window("example:demo");
        window.goTo(nineOClock, "ada");
        const QString sentence = window.label("why_text");
        QVERIFY(window.label("why_cause").contains("bo took the last wood from old_oak"));
        followLink(window, "why_cause");
        QCOMPARE(window.label("why_text"), sentence);
        const Tick felled = window.session.tick();
        followLink(window, "why_back");
        QCOMPARE(window.session.tick(), nineOClock);

        window.goTo(felled, "old_oak");
        QVERIFY(window.session.selectedObject()->spent);
        window.key(Qt::Key_Left);
        QVERIFY(!window.session.selectedObject()->spent);
    }

    void aFixIsPreviewedAppliedAndUndone() {
        Window window("example:demo");
        window.goTo(nineOClock, "ada");
        QCOMPARE(window.label("why_fix"), "Widen east_camp's radius to 7");
        const auto radius = [&] { return window.session.selectedAgent()->workplaces.at(0).radius.value_or(0); };
        const Pos newlyInReach(15, 7);
        const QColor plain = window.colourAt(newlyInReach);
        auto* apply = window.visible<QPushButton>("why_apply");
        QEnterEvent enter({}, {}, {});
        QCoreApplication::sendEvent(apply->parentWidget(), &enter);
        QVERIFY(window.colourAt(newlyInReach) != plain);
        QCOMPARE(radius(), 4);

        QTest::mouseClick(apply, Qt::LeftButton);
        window.settle();
        QCOMPARE(radius(), 7);
        QVERIFY(window.label("why_text").startsWith("ada is busy"));
        window.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(radius(), 4);
        QCOMPARE(window.label("why_fix"), "Widen east_camp's radius to 7");
        QCOMPARE(window.colourAt(newlyInReach), plain);
    }

    void aFixChosenWhileVisitingACauseAppliesWhereItWasProven() {
        Window window("example:demo");
        window.goTo(nineOClock, "ada");
        followLink(window, "why_cause");
        QVERIFY(!window.label("why_fix").isEmpty());
        QTest::mouseClick(window.visible<QPushButton>("why_apply"), Qt::LeftButton);
        window.settle();
        QCOMPARE(window.rowsOf("given_orders"), QStringList{"given_orders | Day 1 09:00 | set east_camp radius 7"});
    }

    void theSearchForAFixIsCancelledAndBegunAgain() {
        Window window("example:demo");
        // At the first turn of the event loop after the words are drawn, the fixes cannot be back yet.
        QTimer canceller;
        connect(&canceller, &QTimer::timeout, this, [&] {
            if (auto* link = window.findChild<QLabel*>("why_cancel")) {
                canceller.stop();
                emit link->linkActivated("#");
            }
        });
        canceller.start(0);
        window.goTo(nineOClock, "ada");
        QVERIFY(window.label("why_retry").contains("cancelled") && window.label("why_fix").isEmpty());
        emit window.visible<QLabel>("why_retry")->linkActivated("#");
        window.settle();
        QCOMPARE(window.label("why_fix"), "Widen east_camp's radius to 7");
    }

    void problemsAreRankedInWordsAndLeadToTheirAgent() {
        Window window("example:demo");
        window.goTo(noon, {});
        window.bringUp("problems");
        const QStringList rows = window.rowsOf("problems_table");
        QCOMPARE(rows.size(), 3);
        QVERIFY2(rows[0].contains("| No wood for east_camp | Day 1 08:15 | 3 h 44 min | ada"), qPrintable(rows[0]));
        QVERIFY(rows[1].contains("| No room in quarry |") && rows[2].contains("| No safe way to mint |"));

        auto* table = window.findChild<QTableView*>("problems_table");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(1, 0)).center());
        window.settle();
        QVERIFY(window.session.tick() < noon);
        QVERIFY(window.label("why_text").startsWith("cy has been idle since 08:37"));
        QCOMPARE(window.rowsOf("problems_table"), rows);
    }

    void aBlamedRuleOpensInEdit() {
        Window window(pacing_);
        window.goTo(noon, "<b>ada");
        followLink(window, "why_cause");
        QVERIFY(window.bench().mode() == Mode::Edit);
        const QList<QLabel*> labels = window.findChildren<QLabel*>();
        QVERIFY(std::ranges::any_of(
            labels, [](const QLabel* each) { return each->isVisible() && each->text().contains("back"); }));
    }

    void aWaitIsAcceptedWithOneClickAndUndone() {
        Window window("example:demo");
        window.goTo(noon, {});
        window.bringUp("problems");
        const QStringList rows = window.rowsOf("problems_table");
        window.goTo(nineOClock, {});
        auto* table = window.findChild<QTableView*>("problems_table");
        const QModelIndex accept = table->model()->index(0, table->model()->columnCount() - 2);
        QCOMPARE(accept.data().toString(), "Accept");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(accept).center());
        window.settle();
        QCOMPARE(window.rowsOf("problems_table"), rows.mid(1));
        window.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(window.rowsOf("problems_table"), rows);
    }

    void aFixForADeathIsGivenBeforeIt() {
        const QString path = folder_.filePath("dry.reeve.json");
        QVERIFY(writeAtomically(path.toStdString(), dryText));
        Window window(path);
        window.goTo(2 * ticksPerDay, "ada");
        QVERIFY(window.label("why_text").startsWith("ada died of thirst"));
        QTest::mouseClick(window.visible<QPushButton>("why_apply"), Qt::LeftButton);
        window.settle();
        window.goTo(2 * ticksPerDay, "ada");
        QVERIFY2(window.label("why_text").startsWith("ada ") && !window.label("why_text").contains("died"),
                 qPrintable(window.label("why_text")));
    }

    void aLivelockWearsABadgeAndShowsItsCycle() {
        Window window(pacing_);
        const GraphView& graph = *window.findChild<GraphView*>("live_graph");
        window.goTo(noon, "<b>ada");
        QVERIFY(window.session.selectedAgent()->agent.badge == Badge::Circling);
        QVERIFY(window.label("why_text").startsWith("<b>ada goes round in"));
        QCOMPARE(graph.marks().cycle, (std::vector<std::string>{"bed", "there", "chair", "back"}));
        window.goTo(10, {});
        QVERIFY(graph.marks().cycle.empty());
    }

    void anUrgentNeedThatWaitsIsExplained() {
        Window window("example:demo");
        window.goTo(100, "fern");
        QVERIFY(window.session.selectedAgent()->agent.badge == Badge::Neglect);
        QVERIFY2(window.label("why_also").contains("Thirst is urgent. fern"), qPrintable(window.label("why_also")));
    }

    void eachOfThoseOnOneTileCanBeClicked() {
        Window window(pacing_);
        for (const auto& [id, x] : {std::pair("bo", 5.2), {"cy", 5.8}}) {
            QTest::mouseClick(&window.map, Qt::LeftButton, {}, window.map.toPixel({x, 1.5}).toPoint());
            QCOMPARE(window.session.selection(), id);
        }
    }
};

REEVE_TEST(ExplainingTest)
#include "explaining_test.moc"
