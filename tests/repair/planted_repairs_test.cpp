#include "core/base/json.h"
#include "core/edit/json_patch.h"
#include "core/repair/repair.h"
#include "tests/repair/mistake_set.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

#include <set>

using namespace reeve;
using namespace reeve::test;

namespace {

/// The parts that a designer edits one at a time, by the pointers that `PlantedMistake::wrong` uses.
std::map<std::string, Value> definitionsOf(const Value& scenario) {
    std::map<std::string, Value> parts{{"/map", scenario["map"]}, {"/expect", scenario["expect"]}};
    for (const Member& table : scenario["rules"].members())
        for (const Member& each : table.value.members())
            parts["/rules/" + table.key + '/' + each.key] = each.value;
    for (const Member& each : scenario["schedules"].members())
        parts["/schedules/" + each.key] = each.value;
    for (const std::string list : {"objects", "agents"})
        for (const Value& each : scenario[list].items())
            parts['/' + list + '/' + each["id"].text()] = each;
    for (const Value& order : scenario["orders"].items()) {
        const Value& subject = order[order.has("agent") ? "agent" : order.has("id") ? "id" : "object"];
        parts[subject.isNull() ? "/orders" : "/orders/" + (subject.isObject() ? subject["id"] : subject).text()].push(
            order);
    }
    return parts;
}

/// New objects count as the ones that were lost, whatever their ids.
bool changesOnlyWhatWasWrong(const PlantedMistake& mistake, const Value& repaired) {
    std::map<std::string, Value> before = definitionsOf(mistake.scenario);
    std::map<std::string, Value> after = definitionsOf(repaired);
    const bool lostObjects = std::ranges::any_of(mistake.wrong, [&](const std::string& place) {
        return place.starts_with("/objects/") && !before.contains(place);
    });
    std::set<std::string> places;
    for (const auto* parts : {&before, &after})
        for (const auto& [place, value] : *parts)
            places.insert(place);
    return std::ranges::all_of(places, [&](const std::string& place) {
        return before[place] == after[place] || std::ranges::count(mistake.wrong, place) > 0 ||
               (lostObjects && place.starts_with("/objects/") && before[place].isNull());
    });
}

std::vector<Value> colonies() {
    std::vector<std::string> paths{"example:bakery", "example:station", "example:raid", "example:village",
                                   "example:settlement"};
    for (const QFileInfo& file : QDir(sourcePath("tests/repair/colonies")).entryInfoList({"*.reeve.json"}))
        paths.push_back(file.filePath().toStdString());
    std::vector<Value> roots;
    roots.reserve(paths.size());
    for (const std::string& path : paths)
        roots.push_back(parseJson(readScenarioText(path).value()).value());
    return roots;
}

} // namespace

class PlantedRepairsTest : public QObject {
    Q_OBJECT

private slots:
    void theColoniesAreHealthy() {
        for (const Value& colony : colonies())
            QVERIFY2(meetsItsExpectations(colony), colony["name"].text().c_str());
    }

    /// `REEVE_SEED` plants others.
    void theBestRepairCuresMostAndChangesWhatWasWrong() {
#ifdef REEVE_SANITIZE
        const std::vector<std::string> kinds{"order_stray", "pause_dropped", "block_lost", "too_few_seats",
                                             "door_walled_up"};
        constexpr std::size_t each = 1;
#else
        const std::vector<std::string> kinds = mistakeKinds();
        constexpr std::size_t each = 2;
#endif
        const int seed = qEnvironmentVariableIsSet("REEVE_SEED") ? qEnvironmentVariableIntValue("REEVE_SEED") : 20;
        const std::vector<PlantedMistake> mistakes = failingMistakes(colonies(), kinds, each, seed);
        QVERIFY(mistakes.size() * 10 >= kinds.size() * each * 9);
        std::size_t cured = 0;
        std::size_t right = 0;
        for (const PlantedMistake& mistake : mistakes) {
            Progress progress;
            const RepairReport report = findRepairs({.root = mistake.scenario}, progress).value();
            QVERIFY(report.isWrong);
            Value repaired = mistake.scenario;
            if (!report.repairs.empty()) {
                applyPatch(repaired, report.repairs[0].patch);
                QVERIFY2(repaired["expect"] == mistake.scenario["expect"] && meetsItsExpectations(repaired),
                         mistake.what.c_str());
                ++cured;
            }
            if (!report.repairs.empty() && changesOnlyWhatWasWrong(mistake, repaired))
                ++right;
            else
                qInfo("%s: %s → %s", mistake.scenario["name"].text().c_str(), mistake.what.c_str(),
                      report.repairs.empty() ? "none" : sentence(report.repairs[0].change, report.voice()).c_str());
        }
        qInfo("Of %zu mistakes, %zu are cured, and %zu in the definition that was wrong", mistakes.size(), cured,
              right);
        QVERIFY(cured * 100 >= mistakes.size() * 90);
        QVERIFY(right * 100 >= mistakes.size() * 75);
    }
};

REEVE_TEST(PlantedRepairsTest)
#include "planted_repairs_test.moc"
