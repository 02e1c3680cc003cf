#include "core/files/output.h"
#include "editor/authoring/given_orders.h"
#include "editor/document/recovery.h"
#include "editor/session/session.h"
#include "tests/editor/author.h"
#include "tests/support/colony.h"
#include "tests/support/ordinary_user.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QMessageBox>
#include <QProcess>

#include <csignal>
#include <sys/resource.h>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;

namespace {

std::string scenario(const std::string& row, const std::string& more = {}) {
    return "// mine\n{\"reeve\": 1, " + more + "\"map\": {\"rows\": [\"" + row + "\"]}}\n";
}

void buildWall(Author& author) {
    author.place("wall", {1, 0});
}

/// No file of this process can grow, as on a full disk.
class FullDisk {
public:
    FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &old_);
        const rlimit few{8, old_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &few);
    }
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &old_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit old_{};
};

} // namespace

class ScenarioFileTest : public QObject {
    Q_OBJECT

private slots:
    void workSurvivesTheEditorBeingKilled_data() {
        QTest::addColumn<bool>("isOrder");
        QTest::newRow("an edit") << false;
        QTest::newRow("a given order") << true;
    }

    void workSurvivesTheEditorBeingKilled() {
        QFETCH(const bool, isOrder);
        const Value order = test::json("{'tick': 0, 'do': 'paint', 'at': [1, 0], 'tile': '#'}");
        // The editor that is killed is this program, run again.
        if (qEnvironmentVariableIsSet("REEVE_DOOMED_FILE")) {
            qputenv("XDG_DATA_HOME", qgetenv("REEVE_DOOMED_HOME"));
            Author doomed;
            doomed.bench.open(qEnvironmentVariable("REEVE_DOOMED_FILE"));
            if (isOrder) {
                doomed.bench.session().give({order});
            } else {
                doomed.page("Map");
                buildWall(doomed);
            }
            QTest::qWait(60000);
            QFAIL("the editor was not killed");
        }
        const QTemporaryDir folder;
        const QString path = folder.filePath("work.reeve.json");
        QVERIFY(writeAtomically(path.toStdString(), scenario("....")));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REEVE_DOOMED_FILE", path);
        environment.insert("REEVE_DOOMED_HOME", qEnvironmentVariable("XDG_DATA_HOME"));
        environment.insert("TMPDIR", folder.path());
        QProcess editor;
        editor.setProcessEnvironment(environment);
        editor.start(QCoreApplication::applicationFilePath(),
                     {"scenario_file", QString(QTest::currentTestFunction()) + ':' + QTest::currentDataTag()});
        const QDir autosaves(qEnvironmentVariable("XDG_DATA_HOME") + "/reeve/recovery");
        QTRY_VERIFY_WITH_TIMEOUT(!autosaves.entryList({"*.autosave"}).isEmpty(), 50000);
        QVERIFY2(RecoveryFile::abandoned().empty(), "the work of an editor that still runs is not offered");
        editor.kill();
        QVERIFY(editor.waitForFinished());
        QCOMPARE(readBytes(path.toStdString()).value(), scenario("...."));

        Author author;
        QTRY_VERIFY(author.window.findChild<QMessageBox*>());
        author.click("Recover", author.window.findChild<QMessageBox*>());
        QCOMPARE(author.bench.file(), path);
        QVERIFY(author.window.isWindowModified());
        if (isOrder) {
            QVERIFY(author.window.settle());
            QCOMPARE(author.bench.session().frame().scene.terrain.at({1, 0}), '#');
            QVERIFY(author.bench.find<GivenOrders>()->all() == std::vector{order} && !author.document.isModified());
            author.bench.find<GivenOrders>()->keep();
        }
        QVERIFY(author.file.save());
        const std::string saved = readBytes(path.toStdString()).value();
        QVERIFY(isOrder ? parseJson(saved).value()["orders"] == Value::array({order}) : saved == scenario(".#.."));
        QTRY_VERIFY(autosaves.entryList({"*.autosave"}).isEmpty());
    }

    void aFailedSaveKeepsTheFileAndTheEdits() {
        Author author;
        author.edit(scenario("...."));
        buildWall(author);
        QString said;
        connect(&author.bench, &Workbench::errorsShown,
                [&](const Diagnostics& errors) { said += QString::fromStdString(describe(errors)); });
        const bool saved = [&] {
            const FullDisk full;
            return author.file.save();
        }();
        QVERIFY(!saved);
        QVERIFY(!author.file.saveAs(author.folder.filePath("no such folder/x.reeve.json")));
        QCOMPARE(said.count("cannot be written"), 2);
        QCOMPARE(author.onDisk(), scenario("...."));
        QCOMPARE(QDir(author.folder.path()).entryList(QDir::Files), QStringList{"colony.reeve.json"});
        QVERIFY(author.window.isWindowModified());
        QVERIFY(author.file.save());
        QCOMPARE(author.onDisk(), scenario(".#.."));
    }

    void aReadOnlyFileOrFolderIsAClearError() {
        Author author;
        author.edit(scenario("...."));
        buildWall(author);
        QString said;
        connect(&author.bench, &Workbench::errorsShown,
                [&](const Diagnostics& errors) { said = QString::fromStdString(errors.front().message); });
        test::handToOrdinaryUser(author.folder.path());
        for (const auto& [locked, cause] :
             {std::pair(author.path, "it is read-only"), {author.folder.path(), "its folder is read-only"}}) {
            const test::AsOrdinaryUser user;
            const QFile::Permissions before = QFile::permissions(locked);
            QVERIFY(QFile::setPermissions(locked, QFile::ReadOwner | QFile::ExeOwner));
            const bool saved = author.file.save();
            QVERIFY(QFile::setPermissions(locked, before));
            QVERIFY(!saved && author.window.isWindowModified());
            QCOMPARE(said, QString("cannot be written: ") + cause);
        }
        QVERIFY(author.find("errors"));
        QCOMPARE(author.onDisk(), scenario("...."));
    }

    void neitherSavingNorAScreenshotReplacesOtherWork() {
        Author author;
        author.edit(scenario("...."));
        const std::string rules = author.folder.filePath("rules.json").toStdString();
        QVERIFY(writeAtomically(rules, "{}"));
        QVERIFY(!author.file.saveAs(QString::fromStdString(rules)));
        const std::string editor = test::programPath("reeve-editor").toStdString();
        for (const std::string& victim : {rules, author.path.toStdString()})
            QCOMPARE(test::runProgram(editor, {"--screenshot", victim}).status, 2);
        QCOMPARE(readBytes(rules).value(), "{}");
        QCOMPARE(author.onDisk(), scenario("...."));
    }

    void aFileThatIsAbsentForAMomentIsNoConflict() {
        Author author;
        author.edit(scenario("...."));
        bool asked = false;
        author.answering(
            [&] {
                QVERIFY(QFile::remove(author.path));
                QTest::qWait(500);
                author.write(scenario("...T"));
                QTRY_COMPARE(author.document.tiles().row(0), "...T");
                QVERIFY(!author.window.isWindowModified());

                // Gone for long, the window has the only copy. That is still no edit.
                QVERIFY(QFile::remove(author.path));
                QTRY_VERIFY_WITH_TIMEOUT(author.window.isWindowModified(), 20000);
                author.write(scenario("..TT"));
                QTRY_COMPARE(author.document.tiles().row(0), "..TT");
            },
            [&](QDialog& dialog) {
                asked = true;
                dialog.reject();
            });
        QVERIFY(!asked && !author.window.isWindowModified());
    }

    void neitherEnterNorEscapeOverwritesANewerFile() {
        for (const std::string& newer : {scenario("~..."), scenario("~...", "typo")})
            for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Escape}) {
                Author author;
                author.edit(scenario("...."));
                buildWall(author);
                author.write(newer);
                author.answering([&] { author.file.save(); }, [&](QDialog& dialog) { QTest::keyClick(&dialog, key); });
                QCOMPARE(author.onDisk(), newer);
            }
    }

    void anAutosaveThatHasOnlyAPathInItsFirstLineIsRecovered() {
        const QDir autosaves(qEnvironmentVariable("XDG_DATA_HOME") + "/reeve/recovery");
        QVERIFY(autosaves.mkpath("."));
        QVERIFY(writeAtomically(autosaves.filePath("a.autosave").toStdString(), "\"\"\n" + scenario(".~..")));
        Author author;
        QTRY_VERIFY(author.window.findChild<QMessageBox*>());
        author.click("Recover", author.window.findChild<QMessageBox*>());
        QCOMPARE(author.document.tiles().row(0), ".~..");
        QVERIFY(author.window.isWindowModified());
    }

    void recoveredWorkDoesNotOverwriteANewerFileUnasked() {
        Author author;
        author.edit(scenario("...."));
        const FileVersion basis = versionOf(scenario("T..."));
        QVERIFY(RecoveryFile().write({author.path, scenario("T#.."), true, {}, basis}));
        author.file.offerRecovery();
        QVERIFY(author.window.findChild<QMessageBox*>()->informativeText().contains("no longer the version"));
        author.click("Recover", author.window.findChild<QMessageBox*>());
        QCOMPARE(author.document.tiles().row(0), "T#..");
        author.answering([&] { author.file.save(); }, [&](QDialog& dialog) { dialog.reject(); });
        QCOMPARE(author.onDisk(), scenario("...."));
        author.answering([&] { author.file.save(); }, [&](QDialog& dialog) { author.click("Keep mine", &dialog); });
        QCOMPARE(author.onDisk(), scenario("T#.."));
    }

    void closingAsksAboutUnsavedWork() {
        Author author;
        author.edit(scenario("...."));
        buildWall(author);
        bool closes = true;
        author.answering([&] { closes = author.bench.mayClose(); },
                         [&](QDialog& dialog) { author.click("Cancel", &dialog); });
        QVERIFY(!closes);
        author.answering([&] { closes = author.bench.mayClose(); },
                         [&](QDialog& dialog) { author.click("Save", &dialog); });
        QVERIFY(closes);
        QCOMPARE(author.onDisk(), scenario(".#.."));
    }

    void aChangeOnDiskIsNoticed() {
        Author author;
        author.edit(scenario("...."));
        author.write(scenario("...T"));
        QTRY_COMPARE(author.document.tiles().row(0), "...T");
        QVERIFY(!author.window.isWindowModified());

        buildWall(author);
        author.write(scenario("~..T"));
        author.answering([&] { author.file.save(); },
                         [&](QDialog& dialog) { author.click("Load from disk", &dialog); });
        QCOMPARE(author.onDisk(), scenario("~..T"));
        author.document.undoStack().undo();
        QCOMPARE(author.document.tiles().row(0), ".#.T");
    }

    void includedRulesAreWatchedAndFollowedToANewFolder() {
        Author author;
        const auto include = [&](const std::string& good) {
            return writeAtomically(author.folder.filePath("rules.json").toStdString(),
                                   "{\"goods\": {\"" + good + "\": {}}}");
        };
        QVERIFY(include("salt"));
        author.edit(scenario("....", "\"include\": [\"rules.json\"], "));
        QVERIFY(include("silk"));
        QTRY_COMPARE(author.document.names(ParamKind::Good).back(), "silk");
        QVERIFY(QDir(author.folder.path()).mkdir("deeper"));
        QVERIFY(author.file.saveAs(author.folder.filePath("deeper/colony.reeve.json")));
        QCOMPARE(author.json({"include", 0}), "\"../rules.json\"");
        QCOMPARE(author.mistakes(), "");
    }

    void anEditRunsAgainToTheCursor() {
        Author author;
        author.write(scenario("...."));
        author.bench.open(author.path);
        QVERIFY(author.window.settle());
        author.bench.session().seek(50);
        QVERIFY(author.window.settle());
        author.page("Map");
        buildWall(author);
        author.bench.setMode(Mode::Simulate);
        QVERIFY(author.window.settle());
        QCOMPARE(author.bench.session().tick(), 50);
        QCOMPARE(author.bench.session().frame().scene.terrain.at({1, 0}), '#');
    }
};

REEVE_TEST(ScenarioFileTest)
#include "scenario_file_test.moc"
