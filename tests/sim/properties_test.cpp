#include "core/base/json.h"
#include "core/scenario/reader.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>
#include <rapidcheck.h>

#include <map>
#include <random>
#include <set>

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
        count(world[ObjectId(i)].stock);
    for (std::size_t i = 0; i < world.bodies.size(); ++i) {
        const Body& body = world[AgentId(i)];
        count(body.retained);
        if (body.load.count != 0)
            count(std::array{body.load});
        if (body.tool)
            count(std::array{GoodCount{body.tool, 1}});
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

/// How often each thing happened that a check depends on.
using Tally = std::map<std::string, int>;

/// Holds a run to docs/work.md, without the engine's own tests of the same rules.
class WorkInspector : public Listener {
public:
    explicit WorkInspector(Tally& tally) : tally_(tally) {}

    std::string fault;

    EventKinds wanted() const override { return allEvents; }

    void on(const Event& event, const RunView& view) override {
        const SimView& sim = *view.sim();
        const ObjectId object = event.subject.object();
        if (event.kind == EventKind::Start && sim.mind(event.agent).runningEntry()->work) {
            require(sim, "a task is begun by the owner only", mayUse(sim, event.agent, object));
            require(sim, "a task is begun only with a place in its crew",
                    workersAt(sim, object, false) <= placesAt(sim, object));
        } else if (event.kind == EventKind::Claim && event.amount == 1 && sim.typeOf(object).users > 0 &&
                   sim.object(object).claims.back().seat && sim.object(object).owner) {
            require(sim, "a seat is taken by the owner only", mayUse(sim, event.agent, object));
        } else if (event.kind == EventKind::Stock) {
            checkStock(sim, event);
        } else if (event.kind == EventKind::Step && sim.rules.settings.bodiesBlock) {
            checkStep(sim, event.agent, event.subject.tile());
        } else if (event.kind == EventKind::Stuck || event.kind == EventKind::Failed) {
            ++tally_[sim.rules.reasons[event.reason].name];
        } else if (event.kind == EventKind::Load && event.good) {
            ++tally_["eaten from the hand"];
        }
    }

    void inspect(const SimView& sim) {
        std::vector<std::int64_t> stored(sim.rules.goods.size());
        for (ObjectId id(0); id.index < sim.objectCount(); ++id.index) {
            const Object& object = sim.object(id);
            if (object.finished)
                note("turned into ground");
            if (!object.crew.empty() || sim.typeOf(id).work)
                checkCrew(sim, id);
            if (object.locked && !object.removed)
                checkLock(sim, id);
            for (const GoodCount& each : object.stock) {
                stored[each.good.index] += sim.typeOf(id).countsAsStored() ? each.count : 0;
                checkAge(sim, id, each.good);
            }
        }
        for (const GoodId good : sim.rules.goods.ids())
            require(sim, "what is stored is counted", stored[good.index] == sim.index().stored(good));
        for (AgentId agent(0); agent.index < sim.agentCount(); ++agent.index)
            if (sim.body(agent).alive())
                checkAgent(sim, agent);
    }

private:
    void note(const char* what) {
        if (met_.insert(what).second)
            ++tally_[what];
    }

    void require(const SimView& sim, const char* rule, bool holds) {
        note(rule);
        if (!holds && fault.empty())
            fault = fmt::format("at tick {} it is not so that {}", sim.now(), rule);
    }

    static bool mayUse(const SimView& sim, AgentId agent, ObjectId id) {
        const AgentId owner = sim.object(id).owner;
        return !owner || owner == agent || !sim.body(owner).alive();
    }

    static int placesAt(const SimView& sim, ObjectId id) {
        const TypeDef& type = sim.typeOf(id);
        const int crew = type.work ? sim.rules.works[type.work].crew : 0;
        return crew > 0 ? crew : type.recipes.empty() ? std::numeric_limits<int>::max() : 1;
    }

    static int workersAt(const SimView& sim, ObjectId id, bool onlyByTask) {
        int workers = 0;
        for (AgentId agent(0); agent.index < sim.agentCount(); ++agent.index)
            if (const Entry* job = sim.mind(agent).runningEntry())
                workers += job->isJob && job->target == Ref(id) && (job->work || !onlyByTask) ? 1 : 0;
        return workers;
    }

    void checkCrew(const SimView& sim, ObjectId id) {
        const auto worksThere = [&](AgentId agent) {
            const Entry* job = sim.mind(agent).runningEntry();
            return job && job->target == Ref(id);
        };
        const CompactVector<AgentId>& crew = sim.object(id).crew;
        require(sim, "a crew is those who work there",
                std::ranges::all_of(crew, worksThere) && std::ssize(crew) == workersAt(sim, id, false));
        if (crew.size() > 1)
            require(sim, "only orders make a crew too large", workersAt(sim, id, true) <= placesAt(sim, id));
    }

    void checkLock(const SimView& sim, ObjectId id) {
        for (AgentId agent(0); agent.index < sim.agentCount(); ++agent.index)
            if (const Body& body = sim.body(agent); body.alive() && sim.object(id).area.contains(body.at))
                require(sim, "a lock lets in only those with a key",
                        sim.object(id).owner == agent ||
                            std::ranges::count(sim.rules[sim.typeOf(id).openTo].types, body.type) > 0);
    }

    void checkAge(const SimView& sim, ObjectId id, GoodId good) {
        const Tick life = sim.rules.goods[good].spoilsAfter;
        if (life == 0)
            return;
        Tick& since = agesSince_.try_emplace({id, good}, sim.now()).first->second;
        if (sim.typeOf(id).isResource() || sim.storeRule(id, good).keepsFresh)
            since = sim.now();
        require(sim, "goods spoil in time", sim.now() - since <= life + 1);
    }

    void checkAgent(const SimView& sim, AgentId agent) {
        const Mind& mind = sim.mind(agent);
        for (const Entry& entry : mind.queue) {
            // A closed task fails without an event.
            if (!entry.failures.empty() && !entry.failures.back().node && entry.failures.back().tick == sim.now())
                ++tally_[sim.rules.reasons[entry.failures.back().reason].name];
            if (entry.work)
                require(sim, "a task has its agent's priority",
                        sim.world().exists(entry.target) && sim.typeOf(entry.target.object()).work == entry.work &&
                            entry.level > 0 && entry.level == mind.priorities[entry.work.index]);
        }
        for (ObjectId id(0); sim.now() % 16 == 0 && id.index < sim.objectCount(); ++id.index)
            if (const WorkId kind = sim.typeOf(id).work;
                kind && !sim.object(id).removed && mind.priorities[kind.index] > 0)
                require(sim, "every task is offered", std::ranges::count(mind.queue, Ref(id), &Entry::target) > 0);
        const Body& body = sim.body(agent);
        for (std::size_t skill = 0; skill < body.skills.size(); ++skill) {
            require(sim, "training ends at the most", body.skills[skill] <= sim.rules.skills[SkillId(skill)].most);
            if (body.skills[skill] % 1000 != 0)
                note("trained");
        }
        if (body.tool && body.toolMadeAt == sim.now() && sim.now() > 0)
            ++tally_["took a tool"];
        if (mind.risenUntil > sim.now())
            note("a task rose");
    }

    void checkStock(const SimView& sim, const Event& event) {
        const ObjectId id = event.subject.object();
        const auto cause = static_cast<StockCause>(event.amount);
        const StoreRule rule = sim.storeRule(id, event.good);
        const int held = sim.object(id).stock.count(event.good);
        if (event.units > 0)
            agesSince_[{id, event.good}] = sim.now();
        if (cause == StockCause::Spoiled && event.units < 0)
            require(sim, "a stock spoils as a whole", held == 0);
        if (cause == StockCause::Recipe && sim.typeOf(id).isResource() && event.agent)
            ++tally_[event.units > 0 ? "a yield above 1" : "a yield below 1"];
        if (cause != StockCause::Carried && cause != StockCause::Need)
            return;
        if (event.units > 0 && rule.upTo < limits::stock)
            require(sim, "a store takes in no more than it accepts", held <= rule.upTo);
        const Entry* job = event.agent ? sim.mind(event.agent).runningEntry() : nullptr;
        if (event.units > 0 || !job || !job->isJob)
            return;
        if (rule.keep > 0)
            require(sim, "jobs leave a reserve", held >= rule.keep);
        if (const ObjectId to = job->target.object(); rule.priority > 0 && sim.typeOf(to).recipes.empty())
            require(sim, "goods are hauled upwards only", sim.storeRule(to, event.good).priority > rule.priority);
    }

    void checkStep(const SimView& sim, AgentId agent, Pos to) {
        const auto isOpen = [&](Pos at) { return sim.world().bounds().contains(at) && !sim.world()[at].blocked; };
        for (const Pos corner : {Pos(1, 1), Pos(-1, 1), Pos(1, -1), Pos(-1, -1)})
            if (isOpen(to + corner) && isOpen(to + Pos(corner.x, 0)) && isOpen(to + Pos(0, corner.y)))
                return;
        const Body& body = sim.body(agent);
        bool isHeld = false;
        for (AgentId other(0); other.index < sim.agentCount(); ++other.index)
            isHeld = isHeld || (other != agent && sim.body(other).next == to && sim.mind(other).isRunning() &&
                                sim.mind(other).status != Status::Idle);
        if (!sim.rules.settings.squeezePast)
            require(sim, "a narrow tile holds one", !isHeld);
        else if (isHeld)
            require(sim, "squeezing past is slow",
                    body.stepEnds - body.stepBegan >= 3 * sim.typeOf(agent).stepTicks[0]);
    }

    Tally& tally_;
    /// Each of these counts once for a colony.
    std::set<const char*> met_;
    /// No unit of such a stock has been ageing for a shorter time.
    std::map<std::pair<ObjectId, GoodId>, Tick> agesSince_;
};

/// Fails if an entry stays blocked although the search that blocked it has long been finding something.
void blockedEntriesAreWoken(std::uint64_t seed) {
    constexpr Tick interval = 20;
    constexpr int mostLooks = 8;
    std::map<std::tuple<AgentId, std::int32_t, Tick>, int> looks;
    for (Simulation simulation(loaded(randomColony(seed, length))); simulation.now() < length;
         simulation.runTo(simulation.now() + interval)) {
        const SimView& sim = simulation.sim();
        for (AgentId agent(0); agent.index < sim.agentCount(); ++agent.index) {
            for (const Entry& entry : sim.mind(agent).queue) {
                if (entry.retryAt <= sim.now() || entry.failures.empty() || !entry.failures.back().search)
                    continue;
                const Failure& failure = entry.failures.back();
                int& count = looks[{agent, entry.serial, entry.retryAt}];
                // One that walks on may come within reach, of which nobody tells it.
                count = sim.mind(agent).isRunning() || obstacleOf(sim, agent, *failure.search) ? 0 : count + 1;
                if (count > mostLooks)
                    RC_FAIL(fmt::format("at tick {}, {} of {} at {} still waits for what was {}", sim.now(),
                                        sim.rules.states[entry.state].name, sim.nameOf(agent), sim.nameOf(entry.target),
                                        sim.rules.reasons[failure.reason].name));
            }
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

    void theRulesOfWorkAreKept() {
        Tally tally;
        QVERIFY(holdsForColonies([&](std::uint64_t seed) {
            WorkInspector inspector(tally);
            // Odd seeds give the colonies that have such rules.
            Simulation simulation(loaded(randomColony(seed | 1U, length)), {&inspector});
            for (; simulation.now() < length && inspector.fault.empty(); simulation.step())
                inspector.inspect(simulation.sim());
            if (!inspector.fault.empty())
                RC_FAIL(inspector.fault);
        }));
        for (const char* what : {"a task is begun by the owner only",
                                 "a seat is taken by the owner only",
                                 "only orders make a crew too large",
                                 "every task is offered",
                                 "a lock lets in only those with a key",
                                 "a stock spoils as a whole",
                                 "a store takes in no more than it accepts",
                                 "jobs leave a reserve",
                                 "goods are hauled upwards only",
                                 "a narrow tile holds one",
                                 "squeezing past is slow",
                                 "turned into ground",
                                 "trained",
                                 "took a tool",
                                 "eaten from the hand",
                                 "a task rose",
                                 "a yield above 1",
                                 "a yield below 1",
                                 "kept_back",
                                 "order_met",
                                 "not_accepted",
                                 "ruled_out",
                                 "owned",
                                 "locked",
                                 "task_taken",
                                 "jammed",
                                 "gridlock"}) {
            qInfo("%6d %s", tally[what], what);
            QVERIFY2(tally[what] > 0, what);
        }
    }

    void noEntrySleepsThroughItsChance() { QVERIFY(holdsForColonies(blockedEntriesAreWoken)); }

    void nobodyStandsInAWall() {
        QVERIFY(holdsForColonies([](std::uint64_t seed) {
            forEveryTick(seed, [](const SimView& sim) {
                for (std::size_t i = 0; i < sim.agentCount(); ++i)
                    if (const Body& body = sim.body(AgentId(i)); body.alive() && sim.world()[body.at].blocked)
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
