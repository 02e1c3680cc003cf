#include "core/base/json.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string withNode(const std::string& node) {
    return "'rules': {'states': {'s': {'start': 'a', 'nodes': {'a': " + node + "}}}}";
}

std::string withGuard(const std::string& guard) {
    return withNode("{'do': 'wait', 'ticks': 1, 'success': [{'if': '" + guard + "', 'to': 'a'}]}");
}

/// The scenario's other keys, for a size of the thing that is limited.
void holdsAt(int limit, const std::function<std::string(int)>& keys) {
    QCOMPARE(mistakesOf(scene("..", keys(limit))), "");
    const std::string past = mistakesOf(scene("..", keys(limit + 1)));
    QVERIFY2(past.find(std::to_string(limit)) != std::string::npos, past.c_str());
}

} // namespace

/// The figures of docs/limits.md that are easy to get wrong by one.
class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void aDuration() {
        holdsAt(100'000'000, [](int ticks) { return withNode(fmt::format("{{'do': 'wait', 'ticks': {}}}", ticks)); });
    }

    void aGuard() {
        holdsAt(2000, [](int bytes) { return withGuard("not" + std::string(bytes - 7, ' ') + "dead"); });
        holdsAt(32, [](int depth) { return withGuard(std::string(depth, '(') + "dead" + std::string(depth, ')')); });
    }

    void aChainOfExtends() {
        holdsAt(32, [](int ancestors) {
            std::string types = "'t0': {}";
            for (int at = 1; at <= ancestors; ++at)
                types += fmt::format(", 't{}': {{'extends': 't{}'}}", at, at - 1);
            return "'rules': {'types': {" + types + "}}";
        });
    }

    void theStockOfAllGoodsTogether() {
        holdsAt(1'000'000'000, [](int units) {
            return fmt::format("'objects': [{{'id': 'a', 'type': 'crate', 'at': [0, 0], 'capacity': null, "
                               "'stock': {{'wood': {}, 'stone': 5}}}}]",
                               units - 5);
        });
    }
};

REEVE_TEST(LimitsTest)
#include "limits_test.moc"
