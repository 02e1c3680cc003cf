#include "core/edit/things.h"
#include "editor/authoring/param_form.h"
#include "editor/tools/reach.h"
#include "tests/editor/author.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QMenu>
#include <QSignalSpy>
#include <QTableView>
#include <QToolButton>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;

namespace {

const std::string yard = R"({"reeve": 1,
  "map": {"rows": ["..........", "..........", "..........", "TTT...###.", "TTT...#T#."]},
  "objects": [{"id": "tank", "type": "water_tank", "at": [0, 0]}, {"id": "larder", "type": "pantry", "at": [2, 0]},
              {"id": "camp", "type": "lumber_camp", "at": [4, 2]}],
  "agents": [{"id": "ada", "type": "villager", "at": [5, 0]}]})";

} // namespace

class FormsTest : public QObject {
    Q_OBJECT

private slots:
    void aNewStockOffersFirstWhatTheObjectIsFor() {
        Author author;
        author.edit(yard);
        for (const Pos tile : {Pos(0, 0), Pos(2, 0)}) {
            author.click(tile);
            author.click("add", author.find("stock"));
            QVERIFY(!author.document.root()["objects"].items()[tile.x / 2].has("stock"));
            auto* first = QApplication::activePopupWidget()->findChild<QListWidget*>();
            QTest::mouseClick(first->viewport(), Qt::LeftButton, {}, first->visualItemRect(first->item(0)).center());
            author.activate();
        }
        QCOMPARE(author.json({"objects", 0, "stock"}), R"({"water": 1})");
        QCOMPARE(author.json({"objects", 1, "stock"}), R"({"food": 1})");
    }

    void aFormThatClosesInTheMiddleOfTypingHearsNoMoreOfIt() {
        for (const ParamKind kind : {ParamKind::Integer, ParamKind::Position, ParamKind::NewName, ParamKind::Agent}) {
            QWidget window;
            auto form = std::make_unique<ParamForm>([](ParamKind) { return std::vector<std::string>(); }, &window);
            form->display({Param("key", kind, "")}, {});
            window.show();
            window.activateWindow();
            QVERIFY(QTest::qWaitForWindowActive(&window));
            auto* line = form->findChild<QLineEdit*>();
            line->setFocus();
            QTest::keyClicks(QApplication::focusWidget(), "7");
            QCOMPARE(line->text(), "7");
            const QSignalSpy finished(line, &QLineEdit::editingFinished);
            form.reset();
            QCOMPARE(finished.count(), 0);
        }
    }

    void anOrdersTileIsPickedOnTheMap() {
        Author author;
        author.edit(yard);
        author.page("Orders");
        author.click("add paint");
        author.click("pick", author.find("at"));
        QVERIFY(author.bench.map().isVisible());
        author.press("Esc");
        QVERIFY(!author.bench.map().isVisible());
        author.click("pick", author.find("to"));
        QApplication::processEvents();
        author.bench.map().repaint();
        author.click(Pos(7, 1));
        QCOMPARE(author.json({"orders", 0, "at"}), "[0, 0]");
        QCOMPARE(author.json({"orders", 0, "to"}), "[7, 1]");
        QVERIFY(author.find("orders table"));
    }

    void lettersTypedAtAListDoNotTakeUpATool() {
        Author author;
        author.edit(yard);
        author.page("Types");
        auto* types = author.find<QListWidget>("types");
        types->setFocus();
        QTest::keyClicks(types, "bed");
        QCOMPARE(types->currentItem()->text(), "bed");
        QVERIFY(types->isVisible());
    }

    void escapeTakesBackWhatWasTyped() {
        Author author;
        author.edit(yard);
        author.click(Pos(5, 0));
        auto* id = author.find("id")->findChild<QLineEdit*>();
        id->setFocus();
        QTest::keyClicks(id, "xyz");
        QTest::keyClick(id, Qt::Key_Escape);
        author.bench.map().setFocus();
        QCOMPARE(id->text(), "ada");
        QVERIFY(!author.document.isModified());
    }

    void aNewNeedIsMetByAStateMadeForIt() {
        Author author;
        author.edit(yard);
        author.page("Needs");
        author.naming([&] { author.click("new need"); }, "hygiene");
        author.fill("need form", "rate", "-60");
        author.choose("need holders", "villager");
        QTest::keyClick(author.find("need holders"), Qt::Key_Space);
        QCOMPARE(author.mistakes(), "");
        QMenu* places = author.find<QToolButton>("meet need")->menu();
        places->popup({});
        for (QAction* place : places->actions())
            if (place->text() == "water tank")
                place->trigger();
        places->close();
        QCOMPARE(author.mistakes(), "");
        QVERIFY(author.file.save());
        const Value run =
            parseJson(test::runReeve({"run", author.path.toStdString(), "--ticks", "800", "--json"}).out).value();
        QVERIFY(run["agents"].items().at(0)["needs"]["hygiene"].number() > 75);
    }

    void aChangeToABuiltInStateGoesBackToWhatItWas() {
        Author author;
        author.edit(yard);
        author.page("States");
        author.choose("states", "gather");
        const Value before = author.document.root();
        author.fill("state form", "activity", "chopping");
        QCOMPARE(author.json({"rules", "states", "gather", "activity"}), R"("chopping")");
        QList<QToolButton*> resets = author.find("state form")->findChildren<QToolButton*>(Qt::FindDirectChildrenOnly);
        resets.removeIf([](const QToolButton* button) { return !button->isVisible(); });
        QCOMPARE(resets.size(), 1);
        resets[0]->click();
        QVERIFY(author.document.root() == before);
    }

    void aNewOrderIsScrolledIntoView() {
        Author author;
        author.edit(yard);
        author.page("Orders");
        for (int count = 0; count < 50; ++count)
            author.click("add stop");
        const auto* table = author.find<QTableView>("orders table");
        QVERIFY(table->viewport()->rect().contains(table->visualRect(table->model()->index(49, 0))));
    }

    void aCampReachesTheTreesBehindThoseThatItFells() {
        Author author;
        author.edit(yard);
        const auto caption = [&] { return reachOf(author.document, *author.document.things().find("camp")).caption; };
        QCOMPARE(caption(), "6 trees in reach, 1 cut off");
        author.click("swatch wall");
        author.drag({0, 1}, {9, 1});
        QCOMPARE(caption(), "no agent can walk here");
    }

    void turningPagesDoesNotResizeTheWindow() {
        Author author;
        author.edit(yard);
        author.window.resize(1000, author.window.minimumSizeHint().height() + 200);
        QApplication::processEvents();
        const QSize size = author.window.size();
        for (const char* title : {"States", "Map", "Needs", "Map"})
            author.page(title);
        QCOMPARE(author.window.size(), size);
    }
};

REEVE_TEST(FormsTest)
#include "forms_test.moc"
