#include "editor/session/session.h"
#include "tests/editor/author.h"
#include "tests/support/suite.h"

#include <QWheelEvent>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;

namespace {

const std::string paddock = R"({"reeve": 1, "map": {"rows": ["......", "......", "......", "T....."]}})";

QString rowsOf(const Author& author) {
    QStringList rows;
    for (int y = 0; y < author.document.tiles().height(); ++y)
        rows << QString::fromStdString(author.document.tiles().row(y));
    return rows.join(' ');
}

} // namespace

class EditKeysTest : public QObject {
    Q_OBJECT

private slots:
    void eachToolHasItsKey() {
        Author author;
        author.edit(paddock);
        author.press("P");
        author.drag({1, 0}, {4, 2});
        QCOMPARE(rowsOf(author), ".####. .#..#. .####. T.....");
        QTest::mouseClick(&author.bench.map(), Qt::RightButton, {}, author.pixel({0, 3}));
        author.press("F");
        author.click(Pos(2, 1));
        author.press("E");
        author.click(Pos(1, 0));
        author.press("B");
        author.click(Pos(3, 3));
        author.click(Pos(5, 3), Qt::ShiftModifier);
        QCOMPARE(rowsOf(author), "..###. .#TT#. .####. T..TTT");
        author.press("S");
        author.click(Pos(0, 3));
        author.press("Ctrl+D");
        author.press("Right");
        QCOMPARE(rowsOf(author), "..###. .#TT#. .####. T.TTTT");
        author.press("Ctrl+Z");
        QCOMPARE(rowsOf(author), "..###. .#TT#. .####. TT.TTT");
    }

    void theViewMovesWithoutPainting() {
        Author author;
        author.edit(paddock);
        MapView& view = author.bench.map();
        author.press("B");
        view.repaint();
        const double fitted = view.zoom();
        author.press("Ctrl+0");
        QCOMPARE(view.zoom(), 32);
        const QPoint before = author.pixel({0, 0});
        QTest::keyPress(&view, Qt::Key_Space);
        Author::drag(&view, before, before + QPoint(20, 10));
        QTest::keyRelease(&view, Qt::Key_Space);
        QCOMPARE(author.pixel({0, 0}), before + QPoint(20, 10));
        QWheelEvent turn(before, before, {}, {0, 120}, {}, Qt::ControlModifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &turn);
        QTRY_COMPARE(view.zoom(), 40);
        author.press("Ctrl+/");
        view.repaint();
        QCOMPARE(view.zoom(), fitted);
        const bool grid = view.grid();
        author.press("Ctrl+G");
        QCOMPARE(view.grid(), !grid);
        QVERIFY(!author.document.isModified());
    }

    void runStartsWhatWasJustEdited() {
        Author author;
        author.edit(paddock);
        author.place("wall", {1, 1});
        author.press("F5");
        QTRY_VERIFY(author.bench.session().isOpen() && author.bench.session().tick() > 0);
        QCOMPARE(author.bench.session().frame().scene.terrain.at({1, 1}), '#');
    }

    void noKeyHasTwoMeaningsInOneMode() {
        Author author;
        for (const Mode mode : {Mode::Edit, Mode::Simulate}) {
            author.bench.setMode(mode);
            std::map<QKeySequence, QString> taken;
            for (const QAction* action : author.window.actions())
                for (const QKeySequence& key : action->isVisible() ? action->shortcuts() : QList<QKeySequence>())
                    QVERIFY2(taken.emplace(key, action->objectName()).second,
                             qPrintable(key.toString() + ": " + taken[key] + " and " + action->objectName()));
            QVERIFY(taken.size() > 20);
        }
    }
};

REEVE_TEST(EditKeysTest)
#include "edit_keys_test.moc"
