#include "core/load/load.h"
#include "core/replay/history.h"
#include "core/sim/simulation.h"
#include "core/source/sim_source.h"
#include "editor/authoring/need_plot.h"
#include "editor/authoring/schedule_grid.h"
#include "editor/authoring/state_canvas.h"
#include "editor/session/session.h"
#include "tests/editor/author.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QMessageBox>
#include <QSpinBox>
#include <QTabWidget>
#include <QTableView>

#include <random>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;
using reeve::test::jsonText;

namespace {

const std::string handWritten =
    jsonText("// A camp by a pond.\n"
             "{\n"
             "  'reeve': 1.0,\n"
             "  'map': {'rows': ['............',\n"
             "                   '.......TT...', // the grove\n"
             "                   '............',\n"
             "                   '..~~........',\n"
             "                   '............',\n"
             "                   '............']},\n"
             "  'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': [1,1], 'radius': 8},\n"
             "              {'id': 'farm', 'type': 'barn', 'at': [9, 4]}],\n"
             "  'agents': [\n"
             "    {'id': 'ada', 'type': 'Villager', 'at': [2, 2]}, /* the first */\n"
             "    {'id': 'bo', 'type': 'colonist', 'at': [5, 2], 'meta': {'x': 1}},\n"
             "  ],\n"
             "  'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}]\n"
             "}\n");

void paintHours(Author& author, int row, int from, int to) {
    auto* grid = author.find<ScheduleGrid>("schedule grid");
    Author::drag(grid, grid->cellRect(row, from * 4).center(), grid->cellRect(row, to * 4 - 1).center());
}

void dragThreshold(Author& author, double from, double to) {
    auto* plot = author.find<NeedPlot>("need plot");
    Author::drag(plot, {200, qRound(plot->yOf(from))}, {200, qRound(plot->yOf(to))});
}

void clickCell(Author& author, const QString& name, int row, int column) {
    auto* table = author.find<QTableView>(name);
    table->setFocus();
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(table->model()->index(row, column)).center());
}

void join(Author& author, const std::string& from, bool success, const std::string& to,
          Qt::KeyboardModifiers held = {}) {
    auto* canvas = author.find<StateCanvas>("state canvas");
    Author::drag(canvas, canvas->toPixel(canvas->portOf(from, success)).toPoint(),
                 canvas->toPixel(canvas->nodeRect(to).center()).toPoint(), held);
}

void editMapAtRandom(Author& author, std::mt19937& random) {
    const auto pick = [&](const QStringList& choices) {
        return choices[static_cast<qsizetype>(random() % choices.size())];
    };
    const auto tile = [&] {
        const int x = static_cast<int>(random() % (author.document.tiles().width() + 1));
        return Pos(x, static_cast<int>(random() % author.document.tiles().height()));
    };
    author.page("Map");
    author.click("swatch " +
                 pick({"wall", "floor", "floor", "door", "tree", "bed", "lumber_camp", "colonist", "crate"}));
    const QString tool =
        pick({"brush", "eraser", "line", "outline", "block", "fill", "picker", "select", "select", "select"});
    author.bench.action("tool." + tool)->trigger();
    const Pos from = tile();
    author.drag(from, tile(), random() % 5 == 0 ? Qt::ShiftModifier : Qt::NoModifier);
    if (tool != "select")
        return;
    author.drag(from, tile());
    const QString command = pick({"cut", "copy", "duplicate", "delete", "rename", "resize"});
    author.answering([&] { author.bench.action(command)->trigger(); },
                     [&](QDialog& dialog) {
                         if (auto* width = dialog.findChild<QSpinBox*>("width")) {
                             width->setValue(9 + static_cast<int>(random() % 6));
                             author.click("↘", &dialog);
                         }
                         if (qobject_cast<QMessageBox*>(&dialog))
                             author.click("Delete", &dialog);
                         else
                             command == "rename" ? Author::type(&dialog, QString("n%1").arg(random()))
                                                 : dialog.accept();
                     });
    if (command == "cut" || command == "copy") {
        author.bench.action("paste")->trigger();
        author.click(tile());
    }
}

void editRulesAtRandom(Author& author, std::mt19937& random, int round) {
    const int number = static_cast<int>(random() % 12);
    if (round % 6 == 0) {
        author.page("Schedules");
        paintHours(author, 0, number, number + 1 + static_cast<int>(random() % 12));
        author.click("+15 min");
    } else if (round % 6 == 1) {
        author.page("Jobs");
        clickCell(author, "jobs grid", 0, 0);
    } else if (round % 6 == 2) {
        author.page("Needs");
        dragThreshold(author, 75, 76 + number);
    } else if (round % 6 == 3) {
        author.page("States");
        Author::type(author.find("action search"), "wait");
        join(author, "wait", number % 2 == 0, "search_resource");
    } else if (round % 6 == 4) {
        author.page("Orders");
        author.click("add air");
    } else {
        author.page("Types");
        author.fill("type form", "ticks_per_unit", QString::number(number + 1));
    }
}

} // namespace

class AuthoringTest : public QObject {
    Q_OBJECT

private slots:
    void aColonyIsBuiltFromNothingAndRunsTheSameOnTheCommandLine() {
        Author author;
        author.answering([&] { author.press("Ctrl+N"); }, [&](QDialog& dialog) { author.click("Create", &dialog); });
        author.click("swatch wall");
        author.press("P");
        author.drag({2, 2}, {8, 7});
        author.press("B");
        author.place("door", {8, 5});
        author.place("bed", {3, 3});
        author.place("chair", {3, 6});
        author.click("swatch tree");
        author.drag({18, 2}, {18, 9});
        author.place("lumber_camp", {13, 5});
        author.place("colonist", {11, 9});
        author.naming([&] { author.press("F2"); }, "ada");
        author.press("S");
        author.drag({11, 9}, {13, 5});
        QCOMPARE(author.document.tiles().row(5).substr(0, 19), "..#.....+.........T");

        author.page("Schedules");
        author.naming([&] { author.click("new schedule"); }, "long day");
        paintHours(author, 1, 6, 20);
        author.choose("categories", "sleep");
        paintHours(author, 1, 20, 24);
        paintHours(author, 1, 0, 7);
        clickCell(author, "schedule agents", 0, 0);
        author.click("assign schedule");
        QCOMPARE(author.json({"schedules", "long_day"}).toStdString(),
                 jsonText("[{'from': '07:00', 'to': '20:00', 'allow': ['work']}, {'from': '20:00', 'to': '07:00', "
                          "'allow': ['sleep']}]"));

        author.page("Needs");
        author.naming([&] { author.click("new need"); }, "calm");
        author.fill("need form", "rate", "-20");
        QCOMPARE(author.mistakes(), "");
        author.choose("need holders", "colonist");
        QTest::keyClick(author.find("need holders"), Qt::Key_Space);

        author.page("States");
        author.naming([&] { author.click("new state"); }, "muse");
        QCOMPARE(author.mistakes(), "");
        Author::type(author.find("action search"), "find");
        author.add(author.find("type", author.find("state form")), {"chair"});
        Author::type(author.find("action search"), "go to object");
        Author::type(author.find("action search"), "change need");
        author.fill("state form", "need", "calm");
        join(author, "go_to_object", false, "find", Qt::ShiftModifier);
        author.fill("state form", "if", "calm < 50");
        author.page("Needs");
        author.fill("need form", "queues", "muse");
        dragThreshold(author, 50, 80);
        QCOMPARE(author.json({"rules", "needs", "calm", "thresholds", 0, "at"}), "80");
        QCOMPARE(author.json({"rules", "states", "muse", "nodes", "go_to_object", "fail"}).toStdString(),
                 jsonText("{'if': 'calm < 50', 'to': 'find'}"));
        QCOMPARE(author.mistakes(), "");

        author.answering([&] { author.press("Ctrl+S"); },
                         [&](QDialog& dialog) {
                             Author::type(author.find("fileNameEdit", &dialog), author.folder.filePath("colony"));
                         });
        QVERIFY(!author.window.isWindowModified());
        author.press("Ctrl+2");
        QVERIFY(author.window.settle());
        author.bench.session().seek(3000);
        QVERIFY(author.window.settle());
        std::uint64_t hash = 0;
        author.bench.session().ask(
            this, "hash", [](RunSource& source, Progress&) { return source.simulation()->hash(); },
            [&](std::uint64_t found) { hash = found; });
        QVERIFY(author.window.settle());

        const std::string trace = author.folder.filePath("trace.jsonl").toStdString();
        const Value run =
            parseJson(
                test::runReeve({"run", author.path.toStdString(), "--ticks", "3000", "--json", "--trace", trace}).out)
                .value();
        QCOMPARE(std::stoull(run["hash"].text(), nullptr, 16), hash);
        QVERIFY(std::ranges::any_of(run["objects"].items(), [](const Value& object) {
            return object["type"] == "lumber_camp" && object["stock"]["wood"].number() > 0;
        }));
        QVERIFY(QString::fromStdString(readText(trace).value()).contains("muse/change_need"));
    }

    void randomEditsUndoToTheFirstBytesAndRedoToTheLast() {
        for (const unsigned seed : {1, 2}) {
            std::mt19937 random(seed);
            const std::string first =
                seed == 1 ? handWritten
                          : "\xEF\xBB\xBF" + QString::fromStdString(handWritten).replace("\n", "\r\n").toStdString();
            Author author;
            author.edit(first);
            QUndoStack& stack = author.document.undoStack();
            for (int round = 0; round < 60; ++round) {
                editMapAtRandom(author, random);
                const Draft draft = loadDraft(author.document.content().text(), "edited");
                QVERIFY2(round >= 48 || draft.mistakes.empty(),
                         (describe(draft.mistakes) + author.document.content().text()).c_str());
                if (round >= 48)
                    editRulesAtRandom(author, random, round);
            }
            QVERIFY(stack.count() > 40);
            QVERIFY(author.file.save());
            const std::string last = author.onDisk();
            for (const char* comment : {"A camp by a pond.", "the grove", "the first"})
                QVERIFY(last.find(comment) != std::string::npos);
            author.page("Map");
            stack.setIndex(0);
            QVERIFY(author.file.save());
            QCOMPARE(author.onDisk(), first);
            stack.setIndex(stack.count());
            QVERIFY(author.file.save());
            QCOMPARE(author.onDisk(), last);
        }
    }

    void anUntouchedFileStaysAndMovingAnAgentChangesOneLine() {
        Author author;
        author.edit(handWritten);
        for (const char* page : {"Schedules", "Jobs", "Orders", "States", "Needs", "Types", "Goods", "Map"})
            author.page(page);
        author.press("Ctrl+S");
        QCOMPARE(author.onDisk(), handWritten);
        author.drag({5, 2}, {6, 4});
        author.press("Ctrl+S");
        QCOMPARE(author.onDisk(), QString::fromStdString(handWritten).replace("[5, 2]", "[6, 4]").toStdString());
    }

    void aStrokeIsOneStepAndCanBeUndoneOrCancelledHalfWay() {
        Author author;
        author.edit(handWritten);
        author.click("swatch wall");
        author.drag({0, 5}, {5, 5});
        author.click({8, 5}, Qt::ShiftModifier);
        QCOMPARE(author.document.tiles().row(5), "#########...");
        QCOMPARE(author.document.undoStack().count(), 2);
        QWidget* view = &author.bench.map();
        for (const char* key : {"Esc", "Ctrl+Z"}) {
            QTest::mousePress(view, Qt::LeftButton, {}, author.pixel({0, 0}));
            Author::moveTo(view, author.pixel({3, 0}));
            QCOMPARE(author.document.tiles().row(0), "####........");
            author.press(key);
            Author::moveTo(view, author.pixel({6, 0}));
            QTest::mouseRelease(view, Qt::LeftButton, {}, author.pixel({7, 0}));
            QCOMPARE(author.document.tiles().row(0), "............");
            QCOMPARE(author.document.undoStack().index(), 2);
        }
        author.press("Ctrl+Shift+Z");
        QCOMPARE(author.document.tiles().row(0), "####........");
    }

    void manyAreEditedAtOnceAndCopiesKeepTheirJobs() {
        Author author;
        author.edit(handWritten);
        author.drag({0, 0}, {6, 2});
        author.fill("agent form", "health", "40");
        QCOMPARE(author.json({"agents", 0, "health"}) + author.json({"agents", 1, "health"}), "4040");
        author.click(Pos(11, 5));
        author.drag({0, 0}, {2, 2});
        author.press("Ctrl+D");
        QCOMPARE(author.json({"orders", 1}).toStdString(),
                 jsonText("{'do': 'assign', 'agent': 'ada_2', 'to': 'camp_2'}"));
        QCOMPARE(author.mistakes(), "");
    }

    void jobsAreRankedInTheGrid() {
        Author author;
        author.edit(handWritten);
        author.page("Jobs");
        clickCell(author, "jobs grid", 0, 1);
        author.press("1");
        QCOMPARE(author.json({"orders"}).toStdString(),
                 jsonText("[{'do': 'assign', 'agent': 'ada', 'to': 'farm'}, {'do': 'assign', 'agent': 'ada', 'to': "
                          "'camp', 'add': true}]"));
    }

    void aKindOfWorkIsMadeGivenOutAndRenamed() {
        Author author;
        author.edit(handWritten);
        author.page("Work");
        author.naming([&] { author.click("new kind of work"); }, "chop");
        QCOMPARE(author.json({"rules", "work"}).toStdString(), jsonText("{'chop': {'at': ['lumber_camp']}}"));
        author.find<QTabWidget>("work tables")->setCurrentIndex(1);
        author.naming([&] { author.click("new skill"); }, "axe");
        author.find<QTabWidget>("work tables")->setCurrentIndex(0);
        author.fill("kind of work form", "speed", "1 + axe / 10");
        author.page("Jobs");
        clickCell(author, "jobs grid", 0, 0);
        QCOMPARE(author.json({"agents", 0, "work"}).toStdString(), jsonText("{'chop': 3}"));
        author.press("1");

        author.page("Work");
        author.naming([&] { author.click("Rename"); }, "fell");
        author.find<QTabWidget>("work tables")->setCurrentIndex(1);
        author.naming([&] { author.click("Rename"); }, "felling");
        QCOMPARE(author.json({"agents", 0, "work"}).toStdString(), jsonText("{'fell': 1}"));
        QCOMPARE(author.json({"rules", "work", "fell", "speed"}), "\"1 + felling / 10\"");
        author.find<QTabWidget>("work tables")->setCurrentIndex(2);
        author.naming([&] { author.click("new zone"); }, "yard");
        QCOMPARE(author.mistakes(), "");

        author.page("Jobs");
        clickCell(author, "jobs grid", 0, 0);
        QVERIFY(!author.document.root()["agents"].items()[0].has("work"));
    }

    void aLengthOfTimeIsReadByTheScenariosOwnDay() {
        Author author;
        author.edit(jsonText("{'reeve': 1, 'map': {'rows': ['.']}, 'rules': {'settings': {'day_length': 28800}, "
                             "'work': {'chop': {'at': 'lumber_camp', 'rises_after': 1200}}}}"));
        author.page("Work");
        QCOMPARE(author.find("rises_after")->findChild<QLineEdit*>()->text(), "1 h");
        author.fill("kind of work form", "rises_after", "600");
        QCOMPARE(author.json({"rules", "work", "chop", "rises_after"}), "\"30 min\"");
    }

    void deletingWhatIsInUseSaysWhatUsesIt() {
        Author author;
        author.edit(handWritten);
        author.click(Pos(1, 1));
        QString said;
        for (const char* answer : {"Cancel", "Delete"}) {
            QCOMPARE(author.document.undoStack().count(), 0);
            author.bench.map().setFocus();
            author.answering([&] { author.press("Del"); },
                             [&](QDialog& dialog) {
                                 said = static_cast<QMessageBox&>(dialog).text();
                                 author.click(answer, &dialog);
                             });
        }
        QVERIFY2(said.contains("order 1 (assign)"), qPrintable(said));
        QCOMPARE(author.json({"orders"}), "[]");
        QCOMPARE(author.mistakes(), "");
    }

    void aFileWithMistakesOpensAndIsMendedByItsButtons() {
        Author author;
        author.write(QString::fromStdString(handWritten)
                         .replace("radius", "raduis")
                         .replace("colonist", "colonsit")
                         .replace("..~~..", ".é~")
                         .toStdString());
        author.bench.open(author.path);
        QTRY_VERIFY(author.bench.mode() == Mode::Edit);
        QCOMPARE(author.mistakes().count('\n'), 3);
        for (const char* remedy : {"Put floor in the gaps", "Use “radius”", "Use “colonist”"}) {
            QVERIFY(!author.mistakes().isEmpty());
            author.click(remedy);
        }
        QCOMPARE(author.mistakes(), "");
    }
};

REEVE_TEST(AuthoringTest)
#include "authoring_test.moc"
