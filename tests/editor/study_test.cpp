#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "editor/document/document.h"
#include "editor/import/map_pictures.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/study/sweep_plot.h"
#include "editor/window/main_window.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>
#include <QTreeWidget>

using namespace reeve;
using namespace reeve::editor;

namespace {

void choose(QComboBox* box, const QString& text) {
    box->setCurrentIndex(box->findText(text));
    emit box->activated(box->currentIndex());
}

void type(QLineEdit* edit, const QString& text) {
    edit->setFocus();
    edit->selectAll();
    QTest::keyClicks(edit, text);
    emit edit->editingFinished();
}

void pressOk(const QDialog* dialog) {
    dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->click();
}

std::string rowsOf(const Document& document) {
    return toJson(parseJson(document.content().text()).value()["map"]["rows"]);
}

} // namespace

class StudyTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString write(const char* name, const std::string& text) const {
        return writeAtomically(folder_.filePath(name).toStdString(), text) ? folder_.filePath(name) : QString();
    }

    void openColony(MainWindow& window) const {
        window.show();
        window.bench().open(
            write("c.reeve.json",
                  toJson(test::scene("ca.T..T .......",
                                     "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c', 'radius': 3}], "
                                     "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],"
                                     "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}], 'expect': [{'that': "
                                     "'stored >= 60', 'by': 2000}]"))));
        QVERIFY(window.settle());
    }

private slots:
    void aMapIsMappedInTheDialogAndImportedAgain() {
        const auto draw = [&](const std::string& csv) {
            return write("m.tmx",
                         "<map width='3' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' name='art'/>"
                         "<layer name='L'><data encoding='csv'>" +
                             csv + "</data></layer></map>");
        };
        MainWindow window;
        window.show();
        window.bench().open(draw("1,2,1"));
        auto* dialog = window.findChild<QDialog*>("import");
        QVERIFY(dialog && QTest::qWaitForWindowExposed(dialog));
        QCOMPARE(dialog->findChild<QTreeWidget*>("left_out")->topLevelItemCount(), 2);
        auto* preview = dynamic_cast<TilePreview*>(dialog->findChild<QWidget*>("preview"));
        QTest::mouseClick(preview, Qt::LeftButton, {}, preview->centreOf({1, 0}));
        choose(dialog->findChild<QComboBox*>("target"), "Tree");
        QCOMPARE(dialog->findChild<QTreeWidget*>("left_out")->topLevelItemCount(), 1);
        pressOk(dialog);
        Document& document = *window.bench().find<Document>();
        QCOMPARE(rowsOf(document), "[\".T.\"]");

        document.edit("Add ada", [](Value& root) {
            insertAt(root, {"agents"}, test::json("{'id': 'ada', 'type': 'villager', 'at': [0, 0]}"));
        });
        draw("1,1,2");
        window.bench().action("import_again")->trigger();
        QCOMPARE(rowsOf(document), "[\"..T\"]");
        QCOMPARE(document.root()["agents"].items().size(), 1U);
        document.undoStack().undo();
        QCOMPARE(rowsOf(document), "[\".T.\"]");
    }

    void resultsFollowTheRunAndLeadToTheirMoment() {
        MainWindow window;
        openColony(window);
        window.bench().showDock("expectations");
        QVERIFY(window.settle());
        auto* list = window.findChild<QListWidget*>("expectation_list");
        QVERIFY(list->item(0)->text().startsWith("✗") && list->item(0)->text().endsWith("(stored is 50)"));
        window.bench().session().give({test::json("{'do': 'set', 'object': 'camp', 'radius': 6}")});
        QVERIFY(window.settle());
        QVERIFY(list->item(0)->text().startsWith("✓"));

        list->parentWidget()->findChild<QAbstractButton*>("add")->click();
        auto* dialog = window.findChild<QDialog*>("expectation");
        type(dialog->findChild<QWidget*>("never")->findChild<QLineEdit*>(), "idle(depletd)");
        pressOk(dialog);
        QVERIFY(dialog->findChild<QLabel*>("mistakes")->text().contains("did you mean"));
        type(dialog->findChild<QWidget*>("never")->findChild<QLineEdit*>(), "idle(depleted)");
        pressOk(dialog);
        QTRY_VERIFY(window.settle() && list->count() == 2);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(1)).center());
        QVERIFY(window.settle());
        QCOMPARE(window.bench().session().selection(), "ada");
        QVERIFY(window.bench().session().tick() > 1000);
    }

    void aProblemOrABreakpointIsKeptWithOneClick() {
        MainWindow window;
        openColony(window);
        window.bench().find<Breakpoints>()->setAll({{.kind = "death"}});
        window.bench().session().seek(3000);
        const auto expectFrom = [&](const char* dock, const char* name) {
            window.bench().showDock(dock);
            auto* view = window.findChild<QAbstractItemView*>(name);
            QTRY_VERIFY(window.settle() && view->model()->rowCount() > 0);
            QTimer::singleShot(0, view, [] {
                auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
                // Since Qt 6.8 a menu takes no click until the pointer has moved, so this chooses by key.
                menu->setActiveAction(menu->findChild<QAction*>("expect"));
                QTest::keyClick(menu, Qt::Key_Return);
            });
            emit view->customContextMenuRequested(view->visualRect(view->model()->index(0, 0)).center());
        };
        expectFrom("problems", "problems_table");
        expectFrom("breakpoints", "breakpoint_list");
        const Value::Array expected = window.bench().find<Document>()->root()["expect"].items();
        QCOMPARE(toJson(expected.at(1)), R"({"no_problem": "depleted", "agents": ["ada"]})");
        QCOMPARE(toJson(expected.at(2)), R"({"never": "dead"})");
        auto* list = window.findChild<QListWidget*>("expectation_list");
        QTRY_VERIFY(window.settle() && list->count() == 3);
        QVERIFY(list->isVisible() && list->item(1)->text().startsWith("✗") && list->item(2)->text().startsWith("✓"));
        QCOMPARE(window.bench().session().tick(), 3000);
    }

    void aSweepIsPlottedAndItsRunsOpen() {
        MainWindow window;
        openColony(window);
        window.bench().action("sweep")->trigger();
        auto* sweep = window.findChild<QDialog*>("sweep");
        QVERIFY(QTest::qWaitForWindowExposed(sweep));
        QCOMPARE(sweep->findChild<QComboBox*>("path")->currentText(), "camp.radius");
        type(sweep->findChild<QLineEdit*>("values"), "2,3,6");
        type(sweep->findChild<QLineEdit*>("until"), "12:00");
        sweep->findChild<QPushButton*>("start")->click();
        QTRY_COMPARE_WITH_TIMEOUT(sweep->findChild<QLabel*>("status")->text(), "Finished 9 of 9 runs.", 60000);
        QCOMPARE(sweep->findChild<QComboBox*>("measure")->currentText(), "Output of wood");
        const auto* plot = dynamic_cast<SweepPlot*>(sweep->findChild<QWidget*>("plot"));
        const SweepPlot::Dot last = plot->dots().back();
        QVERIFY(plot->dots().size() == 9 && last.x == 6 && last.y == 100);

        QTest::mouseClick(plot->canvas(), Qt::LeftButton, {}, plot->positionOf(last));
        QVERIFY(window.settle());
        window.bench().goTo(0, "camp");
        QVERIFY(window.settle());
        QCOMPARE(window.bench().session().selectedObject()->radius, 6);
        const Document& document = *window.bench().find<Document>();
        QVERIFY(!document.isModified());
        const auto* reminder = window.findChild<QWidget*>("sweep reminder");
        QVERIFY(!reminder->isVisible());
        sweep->close();
        QVERIFY(reminder->isVisible());
        reminder->findChild<QPushButton*>("sweep keep")->click();
        QVERIFY(!reminder->isVisible());
        QCOMPARE(document.root()["objects"].items()[0]["radius"].integer(), 6);
    }
};

REEVE_TEST(StudyTest)
#include "study_test.moc"
