#include "editor/authoring/pages.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"
#include "editor/window/main_window.h"
#include "tests/support/suite.h"

#include <QAction>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTableView>
#include <QTest>
#include <QToolButton>
#include <QTreeView>

using namespace reeve;
using namespace reeve::editor;

class PlanningTest : public QObject {
    Q_OBJECT

    static void open(MainWindow& window, const QString& example) {
        window.show();
        window.bench().open("example:" + example);
        window.settle();
    }

    static void seek(MainWindow& window, Tick tick) {
        window.bench().session().seek(tick);
        window.settle();
    }

private slots:
    void theGoalsPanelFollowsTheCursorBothWays() {
        MainWindow window;
        open(window, "settlement");
        auto* tree = window.findChild<QTreeView*>("goal_tree");
        auto* orders = window.findChild<QTableView*>("goal_orders");
        QVERIFY(tree->isVisible());
        const auto status = [&](int goal) { return tree->model()->index(goal, 1).data().toString(); };
        seek(window, ticksPerDay);
        QTRY_COMPARE(status(1), "✓ Met");
        const int all = orders->model()->rowCount();
        tree->setCurrentIndex(tree->model()->index(1, 0));
        QTRY_VERIFY(orders->model()->rowCount() < all && orders->isVisible());
        QCOMPARE(tree->model()->index(1, 2).data().toInt(), orders->model()->rowCount());
        QVERIFY(window.findChild<QLabel*>("goal_detail")->text().startsWith("Reached on day 1"));

        const QModelIndex first = orders->model()->index(orders->model()->rowCount() - 1, 1);
        QVERIFY(first.data().toString().startsWith("Began lumber_camp#1"));
        orders->scrollTo(first);
        QTest::mouseClick(orders->viewport(), Qt::LeftButton, {}, orders->visualRect(first).center());
        QTRY_COMPARE(window.bench().session().selection(), "lumber_camp#1");
        QTRY_COMPARE(status(1), "… Waiting");
        QVERIFY(window.bench().session().tick() < 50);
    }

    void aBuildingIsPlacedAtTheBestSpotAndThenAtTheNext() {
        MainWindow window;
        open(window, "settlement");
        window.bench().setMode(Mode::Edit);
        window.bench().find<MapEditor>()->choose({0, "lumber_camp"});
        Document& document = *window.bench().find<Document>();
        auto* button = window.findChild<QPushButton*>("place_at_best");
        for (int camp = 0; camp < 2; ++camp) {
            QTRY_VERIFY(button->isVisible() && button->isEnabled());
            const QString promised = window.findChild<QLabel*>("site_text")->text();
            QTest::mouseClick(button, Qt::LeftButton);
            const Pos at = document.root()["objects"].items().back()["at"].pos().value();
            QVERIFY2(promised.startsWith(QString("The best: (%1, %2)").arg(at.x).arg(at.y)), qPrintable(promised));
        }
        const Value::Array objects = document.root()["objects"].items();
        QCOMPARE(objects.size(), 3U);
        QVERIFY(!withinRadius(Rect::at(*objects[1]["at"].pos()), Rect::at(*objects[2]["at"].pos()), 10));
        document.undoStack().undo();
        QCOMPARE(document.root()["objects"].items().size(), 2U);
    }

    void inARunThePlacingIsAnOrder() {
        MainWindow window;
        open(window, "settlement");
        QMenu menu;
        window.bench().fillMapMenu(menu, {{1, 1}, true});
        for (QAction* action : menu.findChildren<QAction*>())
            if (action->text() == "Gold camp" && qobject_cast<QMenu*>(action->parent())->title() == "Find a site for")
                action->trigger();
        auto* button = window.findChild<QPushButton*>("place_at_best");
        QTRY_VERIFY(button->isVisible());
        QTest::mouseClick(button, Qt::LeftButton);
        QTRY_VERIFY(window.findChild<QLabel*>("site_text")->text().contains("has no gold in reach that is not served"));
        QVERIFY(!button->isEnabled());
    }

    void aGoalAddedInTheEditorGivesTheRunABrain() {
        MainWindow window;
        open(window, "demo");
        window.bench().find<Pages>()->open("Goals");
        window.findChild<QToolButton*>("add goal")->click();
        QCOMPARE(window.bench().find<Document>()->root()["goals"].items().size(), 1U);
        window.bench().setMode(Mode::Simulate);
        window.settle();
        seek(window, 5);
        window.bench().showDock("goals");
        QTRY_COMPARE(window.findChild<QTreeView*>("goal_tree")->model()->index(0, 0).data().toString(),
                     "Have 500 wood");
    }
};

REEVE_TEST(PlanningTest)
#include "planning_test.moc"
