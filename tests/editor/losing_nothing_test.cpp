#include "core/edit/json_text.h"
#include "core/files/output.h"
#include "core/sim/simulation.h"
#include "core/source/run_source.h"
#include "editor/authoring/given_orders.h"
#include "editor/explaining/findings.h"
#include "editor/session/session.h"
#include "editor/study/expectation_store.h"
#include "tests/editor/author.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QSpinBox>
#include <QTableView>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;

namespace {

/// ada works at the camp and then at the barn, and there are two rooms on the right.
std::string colony() {
    return scenarioText(test::scene(
        "c.a.T#..#..# b....#..#..# .....#..#..#",
        "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}, {'id': 'barn', 'type': 'barn', 'at': '@b'}],"
        "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],"
        "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp', 'note': 'first'},"
        "  {'do': 'assign', 'agent': 'ada', 'to': 'barn', 'add': true},"
        "  {'tick': 900, 'do': 'set', 'object': 'camp', 'radius': 3}],"
        "'expect': [{'that': 'stock(camp, wood) >= 10', 'by': 800}]"));
}

struct Player : Author {
    Session& session = bench.session();
    GivenOrders& orders = *bench.find<GivenOrders>();

    explicit Player(const std::string& text = colony()) {
        write(text);
        bench.open(path);
        settle();
    }

    void settle() {
        // An edit starts its reload from a timer.
        QCoreApplication::processEvents();
        QVERIFY(window.settle(20000));
    }

    void give(Tick tick, const std::string& order) {
        session.seek(tick);
        session.give({test::json(order)});
        settle();
    }

    void simulate() {
        bench.setMode(Mode::Simulate);
        settle();
    }

    /// Presses a button of the message box that `action` opens, and returns what that said.
    QString reply(const std::function<void()>& action, const QString& button) {
        QString said;
        answering(action, [&](QDialog& dialog) {
            said = static_cast<QMessageBox&>(dialog).text();
            click(button, &dialog);
        });
        return said;
    }

    template <class Read>
    auto ask(const Read& read) {
        std::invoke_result_t<Read, RunSource&> result{};
        session.ask(
            &window, {}, [read](RunSource& source, Progress&) { return read(source); },
            [&](auto found) { result = std::move(found); });
        settle();
        return result;
    }

    bool isAirless(Pos tile) {
        return ask([tile](RunSource& source) { return source.simulation()->sim().world()[tile].airless; });
    }
};

} // namespace

class LosingNothingTest : public QObject {
    Q_OBJECT

private slots:
    void anAppliedFixIsUnsavedWork() {
        Player player(std::string(readScenarioText(QString("example:demo")).value()));
        player.bench.goTo(3000, "ada");
        player.bench.showDock("why");
        player.settle();
        player.click("Apply");
        player.settle();
        const std::vector<Value> fix = player.orders.all();
        QVERIFY(!fix.empty() && player.window.isWindowModified());

        const std::string before = player.onDisk();
        QVERIFY(player.reply([&] { player.press("Ctrl+S"); }, "Save without").contains("You have given"));
        QCOMPARE(player.reply([&] { player.press("Ctrl+S"); }, "Cancel"), "");
        QCOMPARE(player.onDisk(), before);
        QVERIFY(player.window.isWindowModified());
        QVERIFY(player.reply([&] { player.window.close(); }, "Cancel").contains("the orders that you gave"));
        QVERIFY(player.window.isVisible());
        player.reply([&] { player.bench.open(player.path); }, "Save");
        QVERIFY(parseJson(player.onDisk()).value()["orders"].items().back() == fix.back());
        QVERIFY(!player.window.isWindowModified());
    }

    void savingKeepsTheOrdersByDefault() {
        Player player;
        player.give(50, "{'do': 'stop', 'agent': 'ada'}");
        player.answering([&] { player.press("Ctrl+S"); },
                         [](QDialog& dialog) { QTest::keyClick(&dialog, Qt::Key_Return); });
        QCOMPARE(toJson(parseJson(player.onDisk()).value()["orders"].items().back()),
                 R"({"tick": 50, "do": "stop", "agent": "ada"})");
        QVERIFY(player.orders.all().empty() && !player.window.isWindowModified());
    }

    void anOrderThatNoLongerFitsIsNotKept() {
        Player player;
        player.give(50, "{'do': 'set', 'object': 'barn', 'capacity': 5}");
        player.give(60, "{'do': 'stop', 'agent': 'ada'}");
        player.page("Map");
        player.click(Pos(0, 1));
        player.press("Ctrl+X");
        QVERIFY(player.reply([&] { player.press("Ctrl+S"); }, "Keep and save").contains("no longer fit"));
        QCOMPARE(player.mistakes(), "");
        QCOMPARE(parseJson(player.onDisk()).value()["orders"].items().back()["do"].text(), "stop");
        QCOMPARE(player.orders.all().at(0)["do"].text(), "set");
    }

    void closingCanSaveTheEditsWithoutTheOrders() {
        Player player;
        player.give(60, "{'do': 'stop', 'agent': 'ada'}");
        player.document.edit("Seed", [](Value& root) { root.set("seed", 2); });
        player.reply([&] { QVERIFY(player.bench.mayClose()); }, "Save without the orders");
        const Value saved = parseJson(player.onDisk()).value();
        QVERIFY(saved["seed"] == Value(2) && saved["orders"].items().size() == 3);
    }

    void undoingKeepInEitherModeGivesTheOrdersBack() {
        Player player;
        player.give(50, "{'do': 'air', 'at': [9, 1], 'on': false}");
        const std::vector<Value> given = player.orders.all();
        const QString before = player.json({"orders"});
        player.orders.keep();
        player.page("Map");
        player.press("Ctrl+Z");
        QVERIFY(player.orders.all() == given && player.json({"orders"}) == before);
        player.press("Ctrl+Shift+Z");
        QVERIFY(player.orders.all().empty());
        player.place("rough", {1, 1});
        player.simulate();
        player.press("Ctrl+Z");
        player.settle();
        QVERIFY(player.orders.all() == given && player.json({"orders"}) == before);
        QCOMPARE(player.document.tiles().row(1).at(1), glyphOf(Terrain::Rough));
        QVERIFY(player.isAirless({9, 1}));
    }

    void undoTakesBackAnExpectationBeforeAnEarlierOrder() {
        Player player;
        player.give(50, "{'do': 'stop', 'agent': 'ada'}");
        const QString before = player.json({"expect"});
        scenarioExpectations(player.bench)->edit("Add", [](Value& root, const JsonPath& list) {
            insertAt(root, list, test::json("{'no_problem': 'any'}"));
        });
        QVERIFY(player.json({"expect"}) != before);
        player.press("Ctrl+Z");
        QVERIFY(player.json({"expect"}) == before && player.orders.all().size() == 1);

        // Past a Keep that can no longer be undone, the order stays kept, and is not given a second time.
        player.press("Ctrl+Shift+Z");
        player.orders.keep();
        player.document.edit("Delay", [](Value& root) { setAt(root, {"orders", 2, "tick"}, 901); });
        player.press("Ctrl+Z");
        player.press("Ctrl+Z");
        QVERIFY(player.json({"expect"}) == before && player.orders.all().empty());
    }

    void theEditMapShowsAnOrderAndListsItOnceItCannotApply() {
        Player player;
        player.page("Map");
        const auto picture = [&] {
            const QPoint corner = player.pixel({2, 1});
            return player.bench.map().grab(QRect(corner, player.pixel({4, 2}))).toImage();
        };
        const QImage bare = picture();
        player.simulate();
        player.give(600, "{'do': 'place', 'object': {'id': 'cot', 'type': 'bed', 'at': [3, 2]}}");
        player.orders.keep();
        player.page("Map");
        QVERIFY(picture() != bare);
        player.bench.action("overlay_timed_orders")->trigger();
        QVERIFY(picture() == bare);

        player.place("wall", {3, 2});
        player.bench.showDock("problems");
        auto* table = player.find<QTableView>("problems_table");
        QTRY_COMPARE(table->model()->index(0, 3).data().toString(),
                     "The order \"place cot\" is skipped at 09:00: (3, 2) is blocked.");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(0, 0)).center());
        QCOMPARE(player.find<QTableView>("orders table")->selectionModel()->selectedRows().value(0).row(), 3);
    }

    void aGivenOrderThatCannotApplyIsListedToo() {
        Player player;
        player.give(600, "{'do': 'move', 'id': 'ada', 'to': [3, 2]}");
        player.page("Map");
        player.place("wall", {3, 2});
        const auto& checked = player.bench.find<Findings>()->checked();
        QTRY_VERIFY(checked && !checked->empty() && checked->front().order == 3U);
    }

    void aBuildingThatIsCutComesBackWithAllThatNamedIt() {
        Player player;
        player.page("Map");
        const QString before = player.json({"orders"}) + player.json({"expect"});
        player.click(Pos(0, 0));
        player.press("Ctrl+X");
        QCOMPARE(player.json({"orders"}), R"([{"do": "assign", "agent": "ada", "to": "barn"}])");
        player.place("rough", {1, 1});
        for (const Pos tile : {Pos(3, 2), Pos(4, 2)}) {
            player.press("Ctrl+V");
            player.click(tile);
            // The second is a copy, which takes nobody away from the first.
            QCOMPARE(player.json({"orders"}) + player.json({"expect"}), before);
        }
        QCOMPARE(player.document.things().find("camp")->area.min, Pos(3, 2));
        QCOMPARE(player.mistakes(), "");
    }

    void givenOrdersFollowAResizeARenameAndTheirUndo() {
        Player player;
        player.give(10, "{'do': 'air', 'at': [9, 1], 'on': false}");
        player.give(20, "{'do': 'stop', 'agent': 'ada'}");
        const std::vector<Value> given = player.orders.all();
        player.page("Map");
        player.answering([&] { player.bench.action("resize")->trigger(); },
                         [&](QDialog& dialog) {
                             player.find<QSpinBox>("width", &dialog)->setValue(15);
                             player.click("→", &dialog);
                             dialog.accept();
                         });
        player.click(Pos(5, 0));
        player.naming([&] { player.press("F2"); }, "eve");
        player.simulate();
        QCOMPARE(toJson(player.orders.all()), R"([{"tick": 10, "do": "air", "at": [12, 1], "on": false}, )"
                                              R"({"tick": 20, "do": "stop", "agent": "eve"}])");
        QVERIFY(player.isAirless({12, 1}) && !player.isAirless({9, 1}));
        player.press("Ctrl+Z");
        QCOMPARE(toJson(player.orders.all().at(0)["at"]), "[12, 1]");
        player.press("Ctrl+Shift+Z");

        player.page("Map");
        player.document.undoStack().setIndex(0);
        player.simulate();
        QVERIFY(player.orders.all() == given);
        QVERIFY(player.isAirless({9, 1}) && !player.isAirless({6, 1}));
    }

    void addingAnExpectationKeepsTheRun() {
        Player player;
        player.give(100, "{'do': 'stop', 'agent': 'ada'}");
        player.session.seek(5000);
        player.settle();
        player.session.seek(200);
        player.bench.showDock("expectations");
        const auto source = [&] {
            return player.ask([](RunSource& own) { return own.simulation()->sharedScenario(); });
        };
        const ScenarioPtr before = source();
        player.document.edit(
            "Add", [](Value& root) { insertAt(root, {"expect"}, test::json("{'that': 'idle(stopped)', 'at': 150}")); });
        player.settle();
        QVERIFY(source() == before);
        QCOMPARE(player.session.tick(), 200);
        QCOMPARE(player.session.frame().reached, 5000);
        auto* results = player.find<QListWidget>("expectation_list");
        QTRY_COMPARE(results->count(), 2);
        QVERIFY2(results->item(1)->text().startsWith("✓"), qPrintable(results->item(1)->text()));

        player.document.edit("Seed", [](Value& root) { root.set("seed", 2); });
        player.settle();
        QVERIFY(source() != before);
    }

    void aBugReportGetsItsExtensionAndSparesTheOpenFile() {
        Player player;
        const auto saveAs = [&](const QString& name) {
            player.answering(
                [&] {
                    player.bench.action("save_bug_report")->trigger();
                    player.settle();
                },
                [&](QDialog& dialog) {
                    if (auto* chooser = qobject_cast<QFileDialog*>(&dialog)) {
                        chooser->setOption(QFileDialog::DontConfirmOverwrite);
                        player.find<QLineEdit>("fileNameEdit", chooser)->setText(player.folder.filePath(name));
                    }
                    dialog.accept();
                });
        };
        for (const char* name : {"bug", "bug 1.2", "other.reeve", "colony.reeve.json"})
            saveAs(name);
        QCOMPARE(QDir(player.folder.path()).entryList(QDir::Files).join(", "),
                 "bug 1.2.reeve.json, bug.reeve.json, colony.reeve.json, other.reeve.json");
        QCOMPARE(player.onDisk(), colony());
    }
};

REEVE_TEST(LosingNothingTest)
#include "losing_nothing_test.moc"
