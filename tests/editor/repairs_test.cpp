#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "editor/canvas/graph_view.h"
#include "editor/document/document.h"
#include "editor/explaining/repairs.h"
#include "tests/editor/window.h"
#include "tests/support/suite.h"

#include <QAction>
#include <QEnterEvent>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QTableView>
#include <QTemporaryDir>
#include <QTimer>
#include <QToolButton>
#include <QUndoGroup>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Window;

namespace {

constexpr Tick afterTheDeaths = 3 * ticksPerDay / 2;

Repairs& repairsOf(Window& window) {
    return *window.bench().find<Repairs>();
}

bool finishes(Window& window) {
    return QTest::qWaitFor([&] { return repairsOf(window).stage() != Repairs::Stage::Searching; }, 60'000) &&
           window.settle();
}

QPushButton* firstApply(Window& window) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return window.visible<QPushButton>("repair_apply");
}

void pointAtFirst(Window& window) {
    QEnterEvent enter({}, {}, {});
    QCoreApplication::sendEvent(firstApply(window)->parentWidget(), &enter);
}

void applyFirst(Window& window) {
    QTest::mouseClick(firstApply(window), Qt::LeftButton);
    QCoreApplication::processEvents();
}

void repairTheExpectations(Window& window) {
    window.bringUp("expectations");
    QTest::mouseClick(window.visible<QToolButton>("repair"), Qt::LeftButton);
}

} // namespace

class RepairsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::string text_ = readText(test::sourcePath("examples/mine.reeve.json").toStdString()).value();

    QString saved(const char* name, const std::string& text) {
        static_cast<void>(writeAtomically(folder_.filePath(name).toStdString(), text));
        return folder_.filePath(name);
    }
    Value healthy() const {
        Value root = parseJson(text_).value();
        setAt(root, pathOf("/rules/states/dig/nodes/tip/pause"), "after");
        return root;
    }

private slots:
    void cleanup() { QSettings().clear(); }

    void aProblemsRepairIsShownOnItsGraphAndAppliedInOneStep() {
        Window window(saved("mine.reeve.json", text_));
        window.goTo(afterTheDeaths, {});
        window.bringUp("problems");
        auto* table = window.findChild<QTableView*>("problems_table");
        const QModelIndex repair = table->model()->index(0, table->model()->columnCount() - 1);
        QCOMPARE(repair.data().toString(), "Repair");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(repair).center());
        QVERIFY(window.label("repair_status").contains("Cancel"));
        QVERIFY(finishes(window));
        QCOMPARE(window.label("repair_change"), "In dig, let tip pause.");

        pointAtFirst(window);
        const auto* graph = window.findChild<QWidget*>("repair_preview")->findChild<GraphView*>();
        QCOMPARE(graph->marks().selectedNodes, std::set<std::string>{"tip"});

        const Document& document = *window.bench().find<Document>();
        applyFirst(window);
        QVERIFY(!window.findChild<QWidget*>("repair_preview") && !repairsOf(window).topic());
        std::string wanted = text_;
        QCOMPARE(document.content().text(), wanted.insert(wanted.find("[0, 120]") + 8, ", \"pause\": \"after\""));
        QTRY_VERIFY(window.settle() && window.rowsOf("problems_table").empty());
        QCOMPARE(window.session.tick(), afterTheDeaths);
        window.bringUp("what_if");
        QVERIFY2(window.rowsOf("baseline_table").filter("deaths | 3 | 0").size() == 1,
                 qPrintable(window.rowsOf("baseline_table").join('\n')));
        window.bench().undoGroup().undo();
        QCOMPARE(document.content().text(), text_);
        QVERIFY(!document.isModified());
    }

    void whyOffersARepairForItsAgentAlone() {
        Window window(saved("mine.reeve.json", text_));
        window.goTo(afterTheDeaths, "ada");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QTest::mouseClick(window.visible<QPushButton>("repair_start"), Qt::LeftButton);
        QVERIFY(finishes(window));
        QCOMPARE(window.label("repair_change"), "In dig, let tip pause.");
        window.goTo(afterTheDeaths, "bo");
        QCOMPARE(window.label("repair_change"), "");
    }

    void aSearchEndsWhenItIsCancelledOrTheDesignChanges() {
        Window window(saved("mine.reeve.json", text_));
        repairTheExpectations(window);
        emit window.visible<QLabel>("repair_status")->linkActivated("cancel");
        QTRY_VERIFY(window.label("repair_status").startsWith("Cancelled"));
        emit window.visible<QLabel>("repair_status")->linkActivated("again");
        QVERIFY(finishes(window) && firstApply(window));
        window.bench().find<Document>()->edit("Rename", [](Value& root) { root.set("name", "Another"); });
        QVERIFY(!firstApply(window));
        window.bench().find<Document>()->undoStack().undo();
    }

    void aScheduleIsShownBeforeAndAfter() {
        Value root = healthy();
        root.set("schedules",
                 parseJson("{\"shift\": [{\"from\": \"08:00\", \"to\": \"09:00\", \"allow\": \"work\"}]}").value());
        setAt(root, pathOf("/rules/types/miner/schedule"), "shift");
        root.set("expect", parseJson("[{\"that\": \"stock(quarry, stone) >= 1200\", \"by\": \"2 08:00\"}]").value());
        Window window(saved("shift.reeve.json", toJson(root)));
        repairTheExpectations(window);
        QVERIFY(finishes(window));
        pointAtFirst(window);
        QCOMPARE(window.label("repair_preview_title"), "The schedule shift");
    }

    void aDoorIsShownOnTheMapAndUndoneWithIt() {
        Value root = healthy();
        setAt(root, {"map", "rows", 3}, ".#....#......,,,,S");
        const std::string text = toIndentedJson(root);
        Window window(saved("walled.reeve.json", text));
        repairTheExpectations(window);
        QVERIFY(finishes(window));
        const Pos door = repairsOf(window).report().repairs.at(0).tiles.at(0);
        const QColor wall = window.colourAt(door);
        pointAtFirst(window);
        QVERIFY(window.colourAt(door) != wall);
        applyFirst(window);
        const Document& document = *window.bench().find<Document>();
        QCOMPARE(document.tiles().row(door.y)[door.x], '+');
        window.bench().undoGroup().undo();
        QCOMPARE(document.content().text(), text);
    }

    void aRuleOfAnIncludedFileIsOverriddenOnlyAfterAsking() {
        Value root = parseJson(text_).value();
        saved("shared.json", toJson(root["rules"]));
        root.erase("rules");
        Window window(saved("level.reeve.json", toJson(root.set("include", "shared.json"))));
        repairTheExpectations(window);
        QVERIFY(finishes(window));
        Document& document = *window.bench().find<Document>();
        for (const bool agrees : {false, true}) {
            QString asked;
            QTimer answer;
            answer.callOnTimeout([&] {
                if (auto* box = window.findChild<QMessageBox*>(); box && box->isVisible()) {
                    asked = box->text();
                    (agrees ? box->defaultButton() : box->button(QMessageBox::Cancel))->click();
                }
            });
            answer.start(10);
            applyFirst(window);
            QVERIFY(asked.contains("shared.json"));
            QCOMPARE(document.isModified(), agrees);
        }
        document.undoStack().undo();
    }
};

REEVE_TEST(RepairsTest)
#include "repairs_test.moc"
