#include "core/run/alarms.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

using namespace reeve;

class AlarmsTest : public QObject {
    Q_OBJECT

private slots:
    void theWheelRingsAsAPlainListWould() {
        constexpr std::size_t agents = 150;
        std::mt19937 random(1);
        Alarms alarms;
        std::vector<Tick> plain(agents, never);
        Tick now = 0;
        const auto someTime = [&] { return now + static_cast<Tick>(random() % (random() % 4 == 0 ? 900 : 70)); };
        const auto setOne = [&](Tick tick) {
            const std::size_t agent = random() % agents;
            alarms.set(AgentId(agent), tick);
            plain[agent] = std::min(plain[agent], tick);
        };
        int visits = 0;
        for (int round = 0; round < 20'000; ++round) {
            setOne(someTime());
            QVERIFY(alarms.soonest() <= std::max(now + 1, std::ranges::min(plain)));
            // Now and then past alarms, as after a jump to a keyframe.
            now = random() % 200 == 0 ? someTime() + 1 : std::max(now + 1, alarms.soonest());
            std::size_t next = 0;
            bool inOrder = true;
            const auto firstDue = [&] {
                while (next < agents && plain[next] > now)
                    ++next;
                return next;
            };
            alarms.ring(now, [&](AgentId agent, std::span<const AgentId>) {
                inOrder = inOrder && agent.index == firstDue();
                ++next;
                ++visits;
                if (random() % 8 == 0)
                    setOne(now);
                plain[agent.index] = someTime() + 1;
                return plain[agent.index];
            });
            QVERIFY(inOrder && firstDue() == agents);
        }
        QVERIFY(visits > 20'000);
    }
};

REEVE_TEST(AlarmsTest)
#include "alarms_test.moc"
