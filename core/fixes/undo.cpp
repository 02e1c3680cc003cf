#include "core/fixes/undo.h"

#include "core/causes/journal.h"
#include "core/fixes/colony_remedies.h"
#include "core/fixes/placing.h"
#include "core/obstacles/subjects.h"

namespace reeve::explain {
namespace {

constexpr std::size_t mostUndone = 3;

class Undoer {
public:
    Undoer(const Simulation& run, std::size_t index)
        : run_(run), sim_(run.sim()), world_(sim_.world()), rules_(sim_.rules), index_(index),
          order_(run.order(index)), stamp_{order_.tick, static_cast<std::uint32_t>(index), Stamp::By::Order} {}

    std::optional<Remedy> remedy() {
        if (order_.kind->name == "assign" || order_.kind->name == "stop")
            restoreJobs();
        for (std::size_t at = world_.journal.size(); at-- > 0;)
            if (world_.journal[at].stamp == stamp_)
                revert(world_.journal[at]);
        if (!painted_.empty())
            changes_.push_back(say::restoreGround(painted_));
        if (orders_.empty())
            return std::nullopt;
        return Remedy{.kind = "undo",
                      .change = say::undo(order_.tick, changes_),
                      .orders = std::move(orders_),
                      .indirect = true,
                      .undoes = static_cast<int>(index_)};
    }

private:
    void add(Fact change, Value order) {
        changes_.push_back(std::move(change));
        orders_.push_back(std::move(order));
    }

    Value setOrder(Ref subject, std::string key, Value value) const {
        return Value::object({{"do", "set"},
                              {subject.agent() ? "agent" : "object", sim_.nameOf(subject)},
                              {std::move(key), std::move(value)}});
    }

    /// The `assign` orders that were in force for the agent when this order came.
    std::vector<Value> jobsBefore() const {
        std::map<std::pair<Tick, std::size_t>, const Order*> earlier;
        for (std::size_t index = 0; index < run_.orderCount(); ++index)
            if (const Order& order = run_.order(index); std::pair(order.tick, index) < std::pair(order_.tick, index_) &&
                                                        order.written["agent"] == order_.written["agent"])
                earlier[{order.tick, index}] = &order;
        std::vector<Value> jobs;
        for (const auto& [place, order] : earlier) {
            const Value& written = order->written;
            const bool assigns = order->kind->name == "assign";
            if (assigns || order->kind->name == "stop")
                std::erase_if(jobs, [&](const Value& job) {
                    return job["to"] == written["to"] || (assigns ? !written["add"].flag() : !written.has("to"));
                });
            if (assigns)
                jobs.push_back(written);
        }
        std::erase_if(jobs, [&](const Value& job) {
            const ObjectId building = sim_.find(job["to"].text()).object();
            return !building || !sim_.typeOf(building).job;
        });
        return jobs;
    }

    void restoreJobs() {
        const Value& written = order_.written;
        const Thing agent{written["agent"].text()};
        for (const Value& job : jobsBefore()) {
            Value order = Value::object({{"do", "assign"}, {"agent", agent.id}, {"to", job["to"]}});
            if (job.has("priority"))
                order.set("priority", job["priority"]);
            if (!orders_.empty())
                order.set("add", true);
            add(say::assignAgain(agent, {job["to"].text()}), order);
        }
        // A first job is not taken away, but it may have been given too high a priority.
        if (orders_.empty() && written.has("priority"))
            add(say::usualPriority(agent, {written["to"].text()}),
                Value::object({{"do", "assign"}, {"agent", agent.id}, {"to", written["to"]}, {"add", true}}));
    }

    void putBack(const Change& removal) {
        const ObjectId id = removal.subject.object();
        const Object& gone = world_[id];
        Value order = placing(sim_, gone.type, gone.area.min, {}, gone.radius).first;
        Value object = order["object"];
        const GoodCount held{GoodId(removal.detail), removal.after};
        if (held.count > 0 || !rules_.types[gone.type].stock.empty())
            object.set("stock", Value::object({{rules_.goods[held.good].name, held.count}}));
        add(say::putBack(rules_.types[gone.type].name, gone.area.min,
                         held.count > 0 ? amountFact(rules_, held) : Fact()),
            order.set("object", object));
        for (AgentId agent(0); agent.index < sim_.agentCount(); ++agent.index)
            if (const Mind& mind = sim_.mind(agent);
                mind.lastJob == id && mind.jobEnded == stamp_ && sim_.body(agent).alive())
                add(say::assignToIt(thing(sim_, agent)),
                    Value::object(
                        {{"do", "assign"}, {"agent", sim_.nameOf(agent)}, {"to", object["id"]}, {"add", true}}));
    }

    void revert(const Change& change) {
        using enum Change::What;
        const Ref subject = change.subject;
        const Thing it = thing(sim_, subject);
        if (change.what == Terrain) {
            painted_.insert(painted_.begin(), say::place(subject.tile()));
            orders_.push_back(
                Value::object({{"do", "paint"},
                               {"at", subject.tile()},
                               {"tile", std::string(1, glyphOf(static_cast<reeve::Terrain>(change.before)))}}));
        } else if (change.what == Air && change.after == 1 && orders_.empty()) {
            const Pos at = order_.written["at"].pos().value_or(subject.tile());
            add(say::giveAir(at), Value::object({{"do", "air"}, {"at", at}, {"on", true}}));
        } else if (change.what == Removed && subject.object() && order_.kind->name == "remove") {
            putBack(change);
        } else if (!world_.exists(subject)) {
            return;
        } else if (const std::optional<Remedy> back = revertingRule(sim_, change)) {
            add(back->change, back->orders.front());
        } else if (change.what == Placed && (subject.object() || sim_.isThreat(subject.agent()))) {
            add(say::getRidOf(it), Value::object({{"do", "remove"}, {"id", it.id}}));
        } else if (change.what == Moved && order_.kind->name == "move" && order_.written["id"].text() == it.id) {
            Remedy back = moving(sim_, subject, movedTile(change.before), say::moveBack);
            add(back.change, back.orders.front());
        } else if (change.what == Radius || change.what == Capacity) {
            const char* key = change.what == Radius ? "radius" : "capacity";
            add(change.before < 0 ? say::liftLimit(it, {key}) : say::setBack(it, {key}, change.before),
                setOrder(subject, key, change.before < 0 ? Value() : Value(change.before)));
        } else if (change.what == Stock && change.after != change.before) {
            const GoodId good(change.detail);
            const int units = std::max(0, world_[subject.object()].stock.count(good) + change.before - change.after);
            add(say::setStock(rules_.goods[good].name, it, units),
                setOrder(subject, "stock", Value::object({{rules_.goods[good].name, units}})));
        } else if (change.what == Schedule) {
            const std::string name = change.before < 0 ? "" : rules_.schedules[ScheduleId(change.before)].name;
            add(name.empty() ? say::takeOffSchedule(it) : say::putOnSchedule(it, name),
                setOrder(subject, "schedule", name.empty() ? Value() : Value(name)));
        } else if (const NeedId need(change.detail);
                   change.what == Need && need != healthGauge && change.after < change.before) {
            add(say::setBack(it, rules_.nameOf(need), roundedPoints(change.before)),
                setOrder(subject, "needs", Value::object({{rules_.nameOf(need), roundedPoints(change.before)}})));
        }
    }

    const Simulation& run_;
    const SimView& sim_;
    const World& world_;
    const Rules& rules_;
    std::size_t index_;
    const Order& order_;
    Stamp stamp_;
    Facts changes_;
    Facts painted_;
    std::vector<Value> orders_;
};

} // namespace

std::vector<Remedy> undoing(const Simulation& run, const std::vector<Cause>& causes) {
    std::vector<Remedy> remedies;
    Remedy all{.kind = "undo", .indirect = true};
    Facts changes;
    for (const Cause& cause : causes) {
        const bool hasApplied = cause.order && run.order(*cause.order).tick <= run.now();
        if (std::optional<Remedy> remedy = hasApplied ? Undoer(run, *cause.order).remedy() : std::nullopt) {
            changes.push_back(remedy->change);
            all.orders.insert(all.orders.end(), remedy->orders.begin(), remedy->orders.end());
            if (remedies.size() < mostUndone)
                remedies.push_back(std::move(*remedy));
        }
    }
    all.change = say::steps(changes);
    if (changes.size() > 1)
        remedies.push_back(std::move(all));
    for (Remedy& remedy : remedies)
        remedy.extends = false;
    return remedies;
}

} // namespace reeve::explain
