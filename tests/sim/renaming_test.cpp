#include "core/base/json.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Gives every built-in type, good, need and state another name, wherever it stands as a whole JSON string.
QString renamed(QString text) {
    const Rules& rules = builtinRules();
    for (const auto& names : {rules.types.names(), rules.goods.names(), rules.needs.names(), rules.states.names()})
        for (const std::string& name : names)
            text.replace(QString::fromStdString('"' + name + '"'), QString::fromStdString("\"other_" + name + '"'));
    return text;
}

} // namespace

class RenamingTest : public QObject {
    Q_OBJECT

private slots:
    void theEngineKnowsNoBuiltInName() {
        const std::string_view text = builtinRulesText();
        const LoadOptions options{.builtinRules = renamed(QString::fromStdString(std::string(text))).toStdString()};
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const Value colony = randomColony(seed, 3000);
            Simulation original(loaded(colony));
            Simulation other(
                loaded(parseJson(renamed(QString::fromStdString(toJson(colony))).toStdString()).value(), options));
            const Rules& rules = other.scenario().rules;
            QVERIFY(!rules.types.find("tree") && !rules.goods.find("wood") && !rules.needs.find("morale") &&
                    !rules.states.find("flee"));
            original.runTo(3000);
            other.runTo(3000);
            QCOMPARE(other.hash(), original.hash());
        }
    }
};

REEVE_TEST(RenamingTest)
#include "renaming_test.moc"
