#include "core/base/json.h"
#include "core/scenario/reader.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>
#include <rapidcheck.h>

#include <random>

using namespace reeve;
using namespace reeve::test;

namespace {

constexpr Tick length = 2500;

/// Seeded, so that every run tries the same colonies. REEVE_COLONIES asks for more of them.
bool holdsForColonies(const std::function<void(std::uint64_t)>& property) {
    const int asked = qEnvironmentVariableIntValue("REEVE_COLONIES");
    const rc::detail::TestParams params{
        .seed = 20240607, .maxSuccess = asked > 0 ? asked : 40, .disableShrinking = true};
    const auto result =
        rc::detail::checkTestable([&] { property(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 1000000))); },
                                  rc::detail::TestMetadata(), params);
    if (!result.is<rc::detail::SuccessResult>())
        rc::detail::printResultMessage(result, std::cerr);
    return result.is<rc::detail::SuccessResult>();
}

void forEveryTick(std::uint64_t seed, const std::function<void(const SimView&)>& check) {
    for (Simulation simulation(loaded(randomColony(seed, length))); simulation.now() < length; simulation.step())
        check(simulation.sim());
}

void goodsBalance(const SimView& sim) {
    const World& world = sim.world();
    std::vector<std::int64_t> held(world.ledger.size());
    bool allPositive = true;
    const auto count = [&](const auto& goods) {
        for (const GoodCount& each : goods) {
            allPositive = allPositive && each.count > 0;
            held[each.good.index] += each.count;
        }
    };
    for (std::size_t i = 0; i < world.objects.size(); ++i)
        count(world.objects[i].stock);
    for (const Body& body : world.bodies) {
        count(body.retained);
        if (body.load.count != 0)
            count(std::array{body.load});
        if (body.load.count > sim.rules.types[body.type].load)
            RC_FAIL("an agent carries too much");
    }
    for (std::size_t good = 0; good < held.size(); ++good)
        if (!allPositive || held[good] != world.ledger[good].made - world.ledger[good].used)
            RC_FAIL("goods do not balance at tick " + std::to_string(sim.now()));
}

void claimsBelongToRunningStates(const SimView& sim) {
    for (std::size_t i = 0; i < sim.world().objects.size(); ++i) {
        const CompactVector<Claim>& claims = sim.object(ObjectId(i)).claims;
        for (const Claim& claim : claims) {
            const Mind& mind = sim.mind(claim.agent);
            if (!mind.isRunning() || claim.variable >= mind.variables.size() ||
                mind.variables[claim.variable].ref != ObjectId(i))
                RC_FAIL("a claim outlives its state at tick " + std::to_string(sim.now()));
            const auto isOther = [&](const Claim& other) { return other.seat && other.agent != claim.agent; };
            if (claim.seat && std::ranges::any_of(claims, isOther))
                RC_FAIL("two agents hold one seat");
        }
    }
}

} // namespace

class PropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void goodsAreConserved() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) { forEveryTick(seed, goodsBalance); }));
    }

    void noClaimOutlivesItsState() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) { forEveryTick(seed, claimsBelongToRunningStates); }));
    }

    void nobodyStandsInAWall() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            forEveryTick(seed, [](const SimView& sim) {
                for (const Body& body : sim.world().bodies)
                    if (body.alive() && sim.world()[body.at].blocked)
                        RC_FAIL("an agent is on a blocked tile at tick " + std::to_string(sim.now()));
            });
        }));
    }

    void aCopyRunsOnAsTheOriginal() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            Simulation original(loaded(randomColony(seed, length)));
            original.runTo(static_cast<Tick>(seed % length));
            Simulation copy(original);
            const State kept = original.state();
            const std::uint64_t keptHash = kept.hash();
            original.runTo(length);
            copy.runTo(length);
            RC_ASSERT(copy.hash() == original.hash());
            RC_ASSERT(kept.hash() == keptHash);
            copy.restore(kept);
            copy.runTo(length);
            RC_ASSERT(copy.hash() == original.hash());
        }));
    }

    void oneJumpEqualsSingleSteps() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            Simulation jumping(loaded(randomColony(seed, length)));
            Simulation stepping(jumping);
            jumping.runTo(length);
            while (stepping.now() < length)
                stepping.step();
            RC_ASSERT(jumping.hash() == stepping.hash());
        }));
    }

    void visitingEveryAgentEveryTickChangesNothing() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            Simulation sleeping(loaded(randomColony(seed, length)));
            Simulation polling(sleeping);
            polling.visitEveryAgentEveryTick(true);
            for (Tick tick = 0; tick <= length; tick += 25) {
                sleeping.runTo(tick);
                polling.runTo(tick);
                if (sleeping.hash() != polling.hash())
                    RC_FAIL("they differ by tick " + std::to_string(tick));
            }
        }));
    }

    void neitherCachesNorWatchingChangeARun() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            const Value colony = randomColony(seed, length);
            Simulation plain(loaded(colony));
            plain.runTo(length);
            TestRun watched(colony);
            for (std::mt19937_64 random(seed); watched.sim().now() < length;) {
                watched.to(std::min<Tick>(length, watched.sim().now() + static_cast<Tick>(random() % 90)));
                watched.simulation().dropCaches();
            }
            RC_ASSERT(watched.simulation().hash() == plain.hash());
        }));
    }

    void givingAnOrderEqualsWritingIt() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            Value colony = randomColony(seed, length);
            Simulation written(loaded(colony));
            written.runTo(length);
            const Value::Array orders = colony["orders"].items();
            colony.erase("orders");
            Simulation given(loaded(colony));
            for (; given.now() < length; given.step())
                for (const Value& order : orders)
                    if (order["tick"].integer() == given.now())
                        static_cast<void>(given.give(readOrder(order, given.scenario(), 0).value()));
            RC_ASSERT(given.hash() == written.hash());
        }));
    }
};

REEVE_TEST(PropertiesTest)
#include "properties_test.moc"
