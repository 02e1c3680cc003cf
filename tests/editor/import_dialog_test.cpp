#include "core/files/output.h"
#include "editor/import/import_dialog.h"
#include "tests/editor/author.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTreeWidget>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;

namespace {

/// Tiles 1 to 3: plain, a wall by class, and a class that we lack. A camp stands on the second row.
std::string level(const std::string& csv, const std::string& orientation = "orthogonal") {
    return "<map orientation='" + orientation +
           "' width='4' height='2' tilewidth='10' tileheight='10'>"
           "<tileset firstgid='1' name='art'><tile id='1' class='Wall'/><tile id='2' class='Lava'/></tileset>"
           "<layer name='L'><data encoding='csv'>" +
           csv +
           "</data></layer><objectgroup name='Things'><object id='1' name='camp' type='LumberCamp' x='5' y='15'/>"
           "</objectgroup></map>";
}

struct Importing : Author {
    QString mapFile = folder.filePath("level.tmx");

    void draw(const std::string& text) const { QVERIFY(writeAtomically(mapFile.toStdString(), text)); }

    ImportDialog* browse() {
        answering([&] { press("Ctrl+I"); },
                  [&](QDialog& dialog) {
                      if (dialog.objectName() != "import")
                          type(find("fileNameEdit", &dialog), mapFile);
                  });
        return find<ImportDialog>("import");
    }

    QString leftOut() {
        const auto* tree = find<QTreeWidget>("left_out");
        QStringList rows;
        for (int row = 0; row < tree->topLevelItemCount(); ++row)
            rows << tree->topLevelItem(row)->text(0);
        return rows.join(", ");
    }

    /// Clicks the tile in the preview, and chooses what its kind becomes.
    void make(QPoint tile, const QString& target) {
        auto* preview = find<TilePreview>("preview");
        QTest::mouseClick(preview, Qt::LeftButton, {}, preview->centreOf(tile));
        QTest::keyClicks(find("target"), target);
    }

    void accept(ImportDialog* dialog) {
        click("Import", dialog);
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        activate();
    }
};

} // namespace

class ImportDialogTest : public QObject {
    Q_OBJECT

private slots:
    void aMapIsImportedByHandThenDrawnOnAndImportedAgain() {
        Importing author;
        author.draw(level("2,3,0,0, 0,0,0,0"));
        ImportDialog* dialog = author.browse();
        QCOMPARE(author.leftOut(), "Class Lava");
        author.make({1, 0}, "Water");
        QCOMPARE(author.leftOut(), "");
        author.accept(dialog);
        QVERIFY(author.bench.mode() == Mode::Edit);
        QCOMPARE(author.document.tiles().row(0), "#~..");
        QCOMPARE(author.json({"objects", 0, "id"}), "\"camp\"");

        author.place("villager", {3, 1});
        author.press("S");
        author.drag({3, 1}, {0, 1});
        QCOMPARE(author.json({"orders", 0, "to"}), "\"camp\"");
        // The map is still found from wherever the scenario is saved.
        QVERIFY(author.file.saveAs(author.path));
        QCOMPARE(author.json({"meta", "import", "file"}), "\"level.tmx\"");
        QVERIFY(QDir(author.folder.path()).mkdir("deeper"));
        const QString deeper = author.folder.filePath("deeper/colony.reeve.json");
        QVERIFY(author.file.saveAs(deeper));
        const QString colony = author.json({"agents"}) + author.json({"orders"});

        author.draw(level("2,2,3,3, 0,0,0,0"));
        author.press("Ctrl+Shift+I");
        QCOMPARE(author.document.tiles().row(0), "##~~");
        QCOMPARE(author.json({"agents"}) + author.json({"orders"}), colony);
        QCOMPARE(author.mistakes(), "");

        const QString text = QString::fromStdString(author.document.content().bytes());
        QCOMPARE(test::runReeve({"import", author.mapFile.toStdString(), "-o", deeper.toStdString()}).status, 0);
        QCOMPARE(QString::fromStdString(readBytes(deeper.toStdString()).value()), text);
        author.document.undoStack().undo();
        QCOMPARE(author.document.tiles().row(0), "#~..");
    }

    void importingAgainKeepsPaintedWallsAndNamesWhoMoved() {
        Importing author;
        const auto withWorker = [](const std::string& csv, const std::string& x) {
            std::string text = level(csv);
            return text.insert(text.find("</objectgroup>"),
                               "<object id='2' name='cy' type='villager' y='15' x='" + x + "'/>");
        };
        author.draw(withWorker("2,0,0,0, 0,0,0,0", "15"));
        ImportDialog* dialog = author.browse();
        QCOMPARE(author.find<QTreeWidget>("guesses")->topLevelItemCount(), 3);
        author.accept(dialog);
        author.place("wall", {2, 0});
        QString said;
        connect(&author.bench, &Workbench::errorsShown,
                [&](const Diagnostics& notes) { said = QString::fromStdString(describe(notes)); });
        author.draw(withWorker("0,2,0,0, 0,0,0,0", "35"));
        author.press("Ctrl+Shift+I");
        QCOMPARE(author.document.tiles().row(0), ".##.");
        QCOMPARE(said,
                 "Kept 1 tile painted in Reeve: [2, 0].\ncy moved from [1, 1] to [3, 1], where the map has it.\n");

        dialog = author.browse();
        author.find<QComboBox>("destination")->setCurrentIndex(1);
        author.accept(dialog);
        QCOMPARE(author.document.tiles().row(0), ".#..");
    }

    void theDialogRemembersItsChoicesAndCancelChangesNothing() {
        Importing author;
        author.draw(level("2,3,0,0, 0,0,0,0"));
        ImportDialog* dialog = author.browse();
        author.make({1, 0}, "Tree");
        author.accept(dialog);
        QCOMPARE(author.document.tiles().row(0), "#T..");

        dialog = author.browse();
        QVERIFY(author.find<QComboBox>("destination")->currentText().startsWith("The open scenario"));
        QCOMPARE(author.leftOut(), "");
        author.make({1, 0}, "Door");
        author.click("Cancel", dialog);
        QCOMPARE(author.document.undoStack().count(), 0);
    }

    void aProjectionThatCannotBeUsedIsRefusedByName() {
        Importing author;
        author.draw(level("1,1,1,1, 1,1,1,1", "isometric"));
        QString said;
        connect(&author.bench, &Workbench::errorsShown,
                [&](const Diagnostics& errors) { said = QString::fromStdString(describe(errors)); });
        author.bench.open(author.mapFile);
        QVERIFY2(said.contains("level.tmx:1:") && said.contains("isometric"), qPrintable(said));
        QVERIFY(!author.document.isOpen());
    }
};

REEVE_TEST(ImportDialogTest)
#include "import_dialog_test.moc"
