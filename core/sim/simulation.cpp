#include "core/sim/simulation.h"

#include "core/base/prefetch.h"
#include "core/behavior/edits.h"
#include "core/behavior/life.h"
#include "core/behavior/queue.h"
#include "core/behavior/recipes.h"
#include "core/behavior/stores.h"
#include "core/planning/brain.h"
#include "core/scenario/fields.h"
#include "core/sim/order_text.h"
#include "core/world/news.h"

#include <fmt/format.h>

#include <numeric>

namespace reeve {
namespace {

/// Blocked entries are checked against `World::news` this often, and in the tick after an order.
constexpr Tick newsInterval = 10;

/// A large colony does not fit in the processor's cache, so the agents that come next are loaded during a visit: first
/// their minds and bodies, and later what those point to.
void prefetchVisits(const State& state, std::span<const AgentId> next) {
    const auto prefetch = [](const auto& thing) { prefetchBytes(&thing, sizeof thing); };
    if (next.size() < 4)
        return;
    prefetch(state.minds[next[3].index]);
    prefetch(state.world.bodies[next[3].index]);
    if (const Mind& mind = state.minds[next[1].index]; !mind.queue.empty()) {
        prefetch(mind.queue.front());
        if (const ObjectId goal = mind.walk.goal.ref.object())
            prefetch(state.world.objects[goal.index]);
    }
    if (const Mind& mind = state.minds[next[0].index]; !mind.queue.empty() && mind.queue.front().target.object())
        prefetch(state.world.objects[mind.queue.front().target.object().index]);
}

State bareTerrain(const Scenario& scenario) {
    State state;
    World& world = state.world;
    world.width = scenario.width;
    world.height = scenario.height;
    world.tiles = ChunkedTable<Tile, 10>(scenario.glyphs.size());
    world.ledger.resize(scenario.rules.goods.size());
    for (std::size_t at = 0; at < scenario.glyphs.size(); ++at)
        if (const Terrain terrain = terrainOfGlyph(scenario.glyphs[at]).value_or(Terrain::Floor);
            terrain != Terrain::Floor)
            world.tiles.edit(at) = {.terrain = terrain, .blocked = blocksWalking(terrain)};
    if (scenario.goals)
        state.brain = std::make_shared<const BrainState>();
    world.bodies.reserve(scenario.agents.size());
    state.minds.reserve(scenario.agents.size());
    return state;
}

std::shared_ptr<const std::vector<std::uint32_t>> agendaOf(const std::vector<Order>& orders) {
    std::vector<std::uint32_t> agenda(orders.size());
    std::iota(agenda.begin(), agenda.end(), 0);
    std::ranges::sort(agenda, {}, [&](std::uint32_t index) { return std::pair(orders[index].tick, index); });
    return std::make_shared<const std::vector<std::uint32_t>>(std::move(agenda));
}

} // namespace

Simulation::Simulation(std::shared_ptr<const Scenario> scenario, const std::vector<Listener*>& listeners)
    : Simulation(std::move(scenario), NotStarted()) {
    for (Listener* listener : listeners) {
        introduce(sim_, *listener);
        sim_.listeners().add(*listener);
    }
    runTo(0);
}

Simulation::Simulation(std::shared_ptr<const Scenario> scenario, NotStarted)
    : scenario_(std::move(scenario)), state_(bareTerrain(*scenario_)), sim_(*scenario_, state_.world, state_.minds),
      agenda_(agendaOf(scenario_->orders)) {
    scenario_->bounds().forEach([&](Pos at) {
        if (const char glyph = scenario_->glyphAt(at); !terrainOfGlyph(glyph))
            addGlyphObject(sim_, scenario_->rules.typeOfGlyph(glyph), at);
    });
    for (const ObjectSpec& spec : scenario_->objects)
        addObject(sim_, spec);
    sim_.awaited.reserve(scenario_->agents.size());
    for (const AgentSpec& spec : scenario_->agents)
        addAgent(sim_, spec);
    for (const ObjectSpec& spec : scenario_->objects)
        if (!spec.owner.empty())
            setOwner(sim_, sim_.find(spec.id).object(), sim_.find(spec.owner).agent());
}

Simulation::Simulation(const Simulation& other)
    : scenario_(other.scenario_), state_(other.state()), sim_(other.sim_, state_.world, state_.minds),
      agenda_(other.agenda_), given_(other.given_), givenByTick_(other.givenByTick_), visitsAll_(other.visitsAll_),
      started_(other.started_) {}

Simulation::~Simulation() = default;

const State& Simulation::state() const {
    sim_.coasting.stopAll();
    return state_;
}

std::uint64_t Simulation::hash() const {
    sim_.coasting.catchUpAll();
    return state_.hash();
}

void Simulation::runTo(Tick tick) {
    if (!std::exchange(started_, true)) {
        settle(sim_);
        applyDueOrders();
        listeners().endTick(sim_);
    }
    for (tick = std::min(tick, limits::ticks); now() < tick && !listeners().stops();) {
        sim_.coasting.heed(visitsAll_ ? allEvents : listeners().wanted(),
                           visitsAll_ ? allEvents : listeners().wantedOfGathering());
        state_.world.now = std::min({tick, nextEventfulTick(), std::max(listeners().wakeAt(), now() + 1)});
        stepOnce();
        listeners().endTick(sim_);
    }
}

Tick Simulation::nextEventfulTick() const {
    if (visitsAll_ || (state_.world.news & news::rearranged) != 0)
        return now() + 1;
    Tick next = std::min(sim_.alarms.soonest(), now() + newsInterval - now() % newsInterval);
    next = std::min({next, state_.world.spoilsAt, sharedTriggers_.nextAfter(now())});
    if (state_.brain)
        next = std::min(next, state_.brain->thinksAt);
    if (!sim_.recipeTimers.empty())
        next = std::min(next, sim_.recipeTimers.begin()->first);
    return std::max(std::min(next, ordersAt_), now() + 1);
}

void Simulation::stepOnce() {
    sim_.coasting.setTurn(0);
    spoilDueGoods(sim_);
    finishDueRecipes(sim_);
    // Nobody is left standing in a field that has just grown back.
    displaceAgents(sim_);
    if (now() % newsInterval == 0 || (state_.world.news & news::rearranged) != 0)
        recheckBlocked(sim_);
    if (visitsAll_)
        for (std::size_t agent = 0; agent < state_.minds.size(); ++agent)
            sim_.alarms.set(AgentId(agent), now());
    sharedTriggers_.beginTick(now());
    sharedTriggers_.wakeAgents(sim_);
    sim_.alarms.ring(now(), [&](AgentId agent, std::span<const AgentId> next) {
        prefetchVisits(state_, next);
        sim_.coasting.setTurn(agent.index);
        const Tick alarm = visit(sim_, agent, visitsAll_);
        sharedTriggers_.wakeAgents(sim_);
        return alarm;
    });
    sim_.coasting.setTurn(noIndex);
    sim_.actor = {now(), noIndex, Stamp::By::Agent};
    settle(sim_);
    // The brain goes before the file's orders, so that one given later in this tick still comes last.
    if (state_.brain && state_.brain->thinksAt <= now())
        runBrain();
    applyDueOrders();
}

void Simulation::runBrain() {
    // Set first, so that a listener that hears of one of the brain's orders can look it up.
    const auto brain = std::make_shared<BrainState>(*state_.brain);
    state_.brain = brain;
    think(sim_, *brain, [&](const Value& written, std::uint32_t index) {
        return apply({now(), scenario_->rules.registry->findOrder(written["do"].text()), written},
                     {now(), index, Stamp::By::Planner});
    });
}

void Simulation::applyDueOrders() {
    if (now() < ordersAt_)
        return;
    const auto tickOf = [&](std::uint32_t index) { return scenario_->orders[index].tick; };
    // A rejection is told to the listeners.
    auto written = std::ranges::lower_bound(*agenda_, now(), {}, tickOf);
    for (; written != agenda_->end() && tickOf(*written) == now(); ++written)
        static_cast<void>(apply(*written));
    auto given = givenByTick_.lower_bound(now());
    for (; given != givenByTick_.end() && given->first == now(); ++given)
        static_cast<void>(apply(given->second));
    ordersAt_ = std::min(written == agenda_->end() ? never : tickOf(*written),
                         given == givenByTick_.end() ? never : given->first);
}

Applied Simulation::apply(std::size_t index) {
    const Value& written = order(index).written;
    Event event{.kind = EventKind::Order, .amount = static_cast<std::int32_t>(index)};
    const std::string words = sim_.wants(EventKind::Order) ? describeOrder(written) : std::string();
    event.detail = words;
    for (const Member& member : written.members()) {
        const bool namesThing = member.key == "agent" || member.key == "object" || member.key == "id" ||
                                member.key == "to" || member.key == "target";
        if (const Ref ref =
                namesThing && member.value.isString() && !words.empty() ? sim_.find(member.value.text()) : Ref();
            ref.agent() && !event.agent)
            event.agent = ref.agent();
        else if (ref)
            event.subject = ref;
    }
    if (const std::optional<Pos> at = written["at"].pos(); at && !event.subject)
        event.subject = Ref(*at);
    sim_.announce(event);
    Applied applied = apply(order(index), {now(), static_cast<std::uint32_t>(index), Stamp::By::Order});
    if (!applied) {
        event.kind = EventKind::Rejected;
        event.text = applied.error();
        sim_.announce(event);
    }
    return applied;
}

Applied Simulation::apply(const Order& order, Stamp by) {
    sim_.actor = by;
    Applied applied = order.kind->apply(sim_, Fields(order.written, order.kind->params, scenario_->rules));
    settle(sim_);
    return applied;
}

void Simulation::restore(const State& state) {
    if (&state == &state_)
        return;
    sim_.coasting.stopAll();
    World old;
    old.tiles = state_.world.tiles;
    state_ = state;
    ordersAt_ = 0;
    sim_.resync(old);
}

Applied Simulation::give(Order order) {
    if (order.tick < now())
        return tl::unexpected(fmt::format("tick {} has passed; it is tick {}", order.tick, now()));
    const bool isDue = order.tick == now();
    ordersAt_ = std::min(ordersAt_, order.tick);
    givenByTick_.emplace(order.tick, orderCount());
    given_.push_back(std::move(order));
    if (!isDue)
        return {};
    Applied applied = apply(orderCount() - 1);
    listeners().endTick(sim_);
    return applied;
}

void Simulation::setGivenOrders(std::vector<Order> orders) {
    given_ = std::move(orders);
    ordersAt_ = 0;
    givenByTick_.clear();
    for (std::size_t i = 0; i < given_.size(); ++i)
        givenByTick_.emplace(given_[i].tick, scenario_->orders.size() + i);
}

const Order& Simulation::order(std::size_t index) const {
    const std::vector<Order>& written = scenario_->orders;
    return index < written.size() ? written[index] : given_[index - written.size()];
}

} // namespace reeve
