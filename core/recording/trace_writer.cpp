#include "core/recording/trace_writer.h"

#include "core/base/json.h"
#include "core/behavior/queue.h"
#include "core/causes/postmortem.h"
#include "core/obstacles/subjects.h"
#include "core/recording/trace_header.h"
#include "core/source/describe_moment.h"

#include <ostream>

namespace reeve {
namespace {

/// Of a failed search, those that got furthest through the filters, and of those the nearest.
constexpr std::size_t candidatesWritten = 8;

Value tableOf(const std::vector<Amount>& amounts) {
    Value table = Value::object();
    for (const Amount& amount : amounts)
        table.set(amount.name, amount.value);
    return table;
}

Value entryJson(const SimView& sim, const QueueEntry& entry) {
    Value written = Value::object({{"state", sim.rules.states[entry.state].name}});
    setIfAny(written, "target", sim.nameOf(entry.target));
    written.set("priority", entry.priority)
        .set("category", entry.category)
        .set("verdict", nameOf(entry.verdict, sim.rules));
    if (entry.verdict.kind == Verdict::Kind::Failed)
        written.set("failed", true);
    setIfAny(written, "until", entry.retryAt ? entry.retryAt : entry.verdict.until);
    written.set("by", entry.need ? sim.rules.needs[entry.need].name : entry.queuedBy).set("since", *entry.queuedAt);
    return written;
}

} // namespace

/// Events are written as they happen. Facts are compared, after each tick, with what was last written of them.
class TraceWriter::Parts {
public:
    explicit Parts(std::ostream& out) : out_(out) {}

    void on(const Event& event, const SimView& sim) {
        if (!std::exchange(begun_, true))
            begin(sim);
        using enum EventKind;
        if (event.agent)
            introduce(sim, event.agent);
        switch (event.kind) {
        case Step:
        case Arrive:
            return touch(event.agent, sim.mind(event.agent).scaredUntil > event.tick ? everything : body);
        case Load:
        case Gauge:
            return touch(event.agent, body);
        case Queued:
        case Dequeued:
        case Allowed:
        case Low:
            return touch(event.agent, queue);
        case Stock:
            return writeStock(sim, event);
        case Output:
            return writeOutput(sim, event);
        case Progress:
            // The first in a node says all that an analysis needs.
            if (!std::exchange(agents_[event.agent.index].progressed, true))
                write(lineFor(sim, "progress", event.agent));
            return;
        case Claim:
            return write(lineFor(sim, event.amount != 0 ? "claim" : "release", event.agent)
                             .set("object", sim.nameOf(event.subject)));
        case Search:
            return writeSearch(sim, event);
        case Journal:
            return noteChange(sim, sim.world().journal[sim.world().journal.size() - 1]);
        case Tile:
            everyone_ = true;
            return tiles_.push_back(event.subject.tile());
        case Order:
        case Rejected:
            return writeOrder(sim, event);
        default:
            touch(event.agent, everything);
            writeStep(sim, event);
        }
    }

    Tick endTick(const SimView& sim) {
        if (!std::exchange(begun_, true)) {
            begin(sim);
            for (std::size_t i = 0; i < sim.agentCount(); ++i)
                restate(sim, AgentId(i));
        }
        now_ = sim.now();
        writeTiles(sim);
        if (std::exchange(everyone_, false))
            for (std::size_t i = 0; i < sim.agentCount(); ++i) {
                introduce(sim, AgentId(i));
                touch(AgentId(i), everything);
            }
        due_.ring(now_, [&](AgentId agent, std::span<const AgentId>) { return compare(sim, agent); });
        return due_.soonest();
    }

    void finish() {
        if (begun_ && written_ < now_)
            write(Value::object({{"tick", now_}, {"event", "tick"}}));
        written_ = std::max(written_, now_);
        out_.flush();
    }

private:
    static constexpr unsigned body = 1;
    static constexpr unsigned queue = 2;
    static constexpr unsigned everything = body | queue;

    /// What the recording says of an agent so far.
    struct LastWritten {
        bool introduced = false;
        bool progressed = false;
        unsigned stale = 0;
        Tick queueDue = never;
        ScheduleId schedule;
        Pos at;
        Pos next;
        Tick stepEnds = 0;
        Route route;
        GoodCount load;
        GoodId tool;
        std::vector<reeve::Gauge> gauges;
        Value entries;
        StateId current;
    };

    void write(const Value& line) {
        text_.clear();
        appendJson(text_, line);
        text_ += '\n';
        out_.write(text_.data(), std::ssize(text_));
    }

    Value lineFor(const SimView& sim, std::string_view event, Ref subject = {}) {
        written_ = sim.now();
        Value line = Value::object({{"tick", sim.now()}, {"event", event}});
        if (subject)
            line.set(subject.agent() ? "agent" : "object", sim.nameOf(subject));
        return line;
    }

    void touch(AgentId agent, unsigned parts) {
        agents_[agent.index].stale |= parts;
        due_.set(agent, 0);
    }

    void begin(const SimView& sim) {
        write(traceHeader(sim));
        written_ = sim.now();
        for (std::size_t i = 0; i < sim.world().objects.size(); ++i)
            if (!sim.object(ObjectId(i)).removed)
                writeObject(sim, ObjectId(i));
        for (std::size_t i = 0; i < sim.agentCount(); ++i)
            introduce(sim, AgentId(i));
        sim.world().bounds().forEach([&](Pos at) {
            if (sim.world()[at].dangerous())
                tiles_.push_back(at);
        });
    }

    void introduce(const SimView& sim, AgentId agent) {
        agents_.resize(std::max(agents_.size(), sim.agentCount()));
        LastWritten& last = agents_[agent.index];
        if (last.introduced || sim.body(agent).removed)
            return;
        last = {.introduced = true,
                .schedule = sim.mind(agent).schedule,
                .at = sim.body(agent).at,
                .next = sim.body(agent).at};
        Value line = lineFor(sim, "agent", agent);
        line.set("type", sim.typeOf(agent).name).set("at", last.at);
        if (last.schedule)
            line.set("schedule", sim.rules.schedules[last.schedule].name);
        write(line);
        touch(agent, everything);
    }

    /// For a recording that begins in the middle of a run.
    void restate(const SimView& sim, AgentId agent) {
        if (sim.body(agent).removed)
            return;
        const Mind& mind = sim.mind(agent);
        if (const Entry* entry = mind.runningEntry(); entry && mind.isRunning()) {
            writeStep(sim, {.kind = EventKind::Start,
                            .agent = agent,
                            .state = entry->state,
                            .subject = entry->target,
                            .detail = nameOf(entry->rank.priority)});
            writeStep(sim, {.kind = EventKind::Enter, .agent = agent});
        }
        Value line = lineFor(sim, mind.status == Status::Dead ? "death" : nameOf(mind.status), agent);
        if (mind.reason)
            line.set("reason", sim.rules.reasons[mind.reason].name);
        write(line.set("since", mind.since));
    }

    void writeObject(const SimView& sim, ObjectId id) {
        const ObjectView view = viewOf(sim, id);
        Value line = lineFor(sim, "object", id);
        line.set("type", view.type).set("at", view.area.min).set("stock", tableOf(view.stock));
        if (view.radius)
            line.set("radius", *view.radius);
        if (view.capacity)
            line.set("capacity", *view.capacity);
        write(line);
    }

    void writeStock(const SimView& sim, const Event& event) {
        const Object& object = sim.object(event.subject.object());
        if (object.removed)
            return;
        Value line = lineFor(sim, "stock", event.subject);
        line.set("good", sim.rules.goods[event.good].name).set("count", object.stock.count(event.good));
        if (event.agent)
            line.set("agent", sim.nameOf(event.agent));
        write(line);
    }

    void writeOutput(const SimView& sim, const Event& event) {

        write(lineFor(sim, "output", event.agent)
                  .set("good", sim.rules.goods[event.good].name)
                  .set("count", event.units));
    }

    void writeOrder(const SimView& sim, const Event& event) {
        everyone_ = true;

        Value line = lineFor(sim, event.kind == EventKind::Order ? "order" : "rejected");
        line.set("order", event.amount).set("text", event.kind == EventKind::Rejected ? event.text : event.detail);
        setIfAny(line, "agent", sim.nameOf(event.agent));
        write(line);
    }

    void noteChange(const SimView& sim, const Change& change) {
        using What = Change::What;
        const Ref subject = change.subject;
        if (subject.isTile()) {
            if (change.what == What::Terrain)
                tiles_.push_back(subject.tile());
        } else if (change.what == What::Removed) {
            write(lineFor(sim, "remove", subject));
        } else if (subject.agent()) {
            introduce(sim, subject.agent());
            touch(subject.agent(), everything);
        } else if (change.what != What::Blocks && change.what != What::Stock) {
            if (change.what == What::Transformed || change.what == What::Radius || change.what == What::Capacity) {
                // No key can say "none", so what it had is forgotten first.
                const Object& object = sim.object(subject.object());
                if (change.what == What::Transformed ? object.radius < 0 || object.capacity < 0 : change.after < 0)
                    write(lineFor(sim, "remove", subject));
            }
            writeObject(sim, subject.object());
        }
    }

    /// Neighbours in a row that are alike share a line.
    void writeTiles(const SimView& sim) {
        std::sort(tiles_.begin(), tiles_.end());
        tiles_.erase(std::unique(tiles_.begin(), tiles_.end()), tiles_.end());
        const auto look = [&](Pos at) { return std::pair(sim.world()[at].terrain, sim.world()[at].dangerous()); };
        for (std::size_t first = 0, last = 0; first < tiles_.size(); first = ++last) {
            while (last + 1 < tiles_.size() && tiles_[last + 1] == tiles_[last] + Pos(1, 0) &&
                   look(tiles_[last + 1]) == look(tiles_[first]))
                ++last;
            const auto [terrain, dangerous] = look(tiles_[first]);
            Value line = lineFor(sim, "tile");
            line.set("at", tiles_[first]);
            if (last > first)
                line.set("to", tiles_[last]);
            write(line.set("tile", std::string(1, glyphOf(terrain))).set("danger", dangerous));
        }
        tiles_.clear();
    }

    void writeSearch(const SimView& sim, const Event& event) {
        const std::optional<SearchRecord> search = sim.lastSearch(event.agent);
        Value line = lineFor(sim, "search", event.agent);
        if (!search || search->chosen)
            return search ? write(line.set("target", sim.nameOf(search->chosen))) : void();
        Value counts = Value::object();
        for (const auto& [reason, count] : search->refused)
            counts.set(sim.rules.reasons[reason].name, count);
        std::vector<std::tuple<int, int, Ref>> best;
        for (const auto& [ref, refusal] : search->candidates)
            if (refusal && !ref.isTile())
                best.emplace_back(-int{refusal.index},
                                  distanceSquared(sim.world().areaOf(ref), sim.world().areaOf(event.agent)), ref);
        std::ranges::sort(best);
        Value candidates = Value::array();
        for (const auto& [filter, distance, ref] : std::span(best).first(std::min(best.size(), candidatesWritten)))
            candidates.push(
                Value::object({{"id", sim.nameOf(ref)}, {"refused", sim.rules.reasons[ReasonId(-filter)].name}}));
        write(line.set("refused", counts).set("candidates", candidates));
    }

    /// What an agent does, and its status.
    void writeStep(const SimView& sim, const Event& event) {
        using enum EventKind;
        static const std::map<EventKind, std::string_view> names{
            {Start, "start"}, {Enter, "enter"}, {Leave, "leave"}, {Failed, "fail"},       {End, "end"},
            {Busy, "busy"},   {Idle, "idle"},   {Stuck, "stuck"}, {Accident, "accident"}, {Death, "death"}};
        const Rules& rules = sim.rules;
        const Mind& mind = sim.mind(event.agent);
        Value line = lineFor(sim, names.at(event.kind), event.agent);
        if (event.state)
            line.set("state", rules.states[event.state].name);
        if (event.kind == Start)
            line.set("priority", event.detail)
                .set("category", rules.categories[mind.runningEntry()->rank.category].name);
        if (event.kind == Enter)
            agents_[event.agent.index].progressed = false;
        if (event.kind == Enter || event.kind == Leave)
            line.set("path", sim.pathOf(event.agent));
        if (event.kind == End || event.kind == Leave)
            line.set("result", nameOf(event.ending));
        if (event.kind == Leave)
            return write(line.set("edge", event.amount));
        if (event.kind == Failed)
            line.set("group", explain::failureKey(sim, event.agent, mind.failures.back()));
        if (event.kind == Death) {
            const reeve::Death death = explain::deathOf(sim, event.agent);
            setIfAny(line.set("group", death.key).set("lost", death.losesWork), "by", sim.nameOf(death.killer));
        }
        if (event.subject)
            line.set("target", sim.nameOf(event.subject));
        if (event.reason)
            line.set("reason", rules.reasons[event.reason].name);
        if (event.need)
            line.set("need", rules.needs[event.need].name);
        write(line);
    }

    void comparePlace(const SimView& sim, AgentId agent, LastWritten& last) {
        const Body& now = sim.body(agent);
        if (last.stepEnds <= now_)
            last.at = last.next;
        const bool steps = now.next != now.at;
        if (now.at == last.at && now.next == last.next && (!steps || now.stepEnds == last.stepEnds))
            return;
        Value line = lineFor(sim, "move", agent);
        line.set("at", now.at);
        if (steps) {
            line.set("to", now.next).set("until", now.stepEnds);
            if (const Walk& walk = sim.mind(agent).walk; walk.route != last.route && walk.next < walk.route.size()) {
                last.route = walk.route;
                line.set("route", Value::Array(walk.route.begin() + walk.next, walk.route.end()));
            }
        }
        write(line);
        last.at = now.at;
        last.next = now.next;
        last.stepEnds = steps ? now.stepEnds : 0;
    }

    void compareLevels(const SimView& sim, AgentId agent, LastWritten& last) {
        const Body& now = sim.body(agent);
        const TypeDef& type = sim.typeOf(agent);
        if (now.tool != last.tool || now.load.count != last.load.count ||
            (now.load.count > 0 && now.load.good != last.load.good)) {
            last.load = now.load;
            last.tool = now.tool;
            Value goods = Value::object();
            for (const auto& [good, units] : sim.goods(agent))
                goods.set(sim.rules.goods[good].name, units);
            write(lineFor(sim, "carry", agent).set("goods", goods));
        }
        const bool first = last.gauges.empty();
        last.gauges.resize(now.needs.size() + 1);
        for (std::size_t i = 0; i < last.gauges.size(); ++i) {
            const bool health = i == now.needs.size();
            const reeve::Gauge& gauge = health ? now.health : now.needs[i];
            const Level most = health ? type.health : fullNeed;
            if (!first && gauge.rate == last.gauges[i].rate && gauge.at(now_, most) == last.gauges[i].at(now_, most))
                continue;
            last.gauges[i] = gauge;
            const auto points = [](Level level) { return static_cast<double>(level) / levelsPerPoint; };
            Value line = lineFor(sim, "need", agent);
            line.set("need", health ? "health" : sim.rules.needs[type.needs[i]].name)
                .set("level", points(gauge.at(now_, most)));
            if (gauge.rate != 0)
                line.set("rate", points(gauge.rate));
            if (gauge.rate != 0 && most != fullNeed)
                line.set("max", points(most));
            write(line);
        }
    }

    void compareQueue(const SimView& sim, AgentId agent, LastWritten& last) {
        const Mind& mind = sim.mind(agent);
        if (std::exchange(last.schedule, mind.schedule) != mind.schedule)
            write(lineFor(sim, "agent", agent)
                      .set("schedule", mind.schedule ? sim.rules.schedules[mind.schedule].name : ""));
        Value entries = Value::array();
        last.queueDue = never;
        for (const QueueEntry& entry : sim.queue(agent)) {
            entries.push(entryJson(sim, entry));
            last.queueDue = std::min(last.queueDue, entry.staleAt);
        }
        const StateId current = currentState(sim, agent);
        if (entries == last.entries && current == last.current)
            return;
        write(lineFor(sim, "queue", agent)
                  .set("entries", entries)
                  .set("current", current ? sim.rules.states[current].name : ""));
        last.entries = std::move(entries);
        last.current = current;
    }

    /// Returns when to look again.
    Tick compare(const SimView& sim, AgentId agent) {
        LastWritten& last = agents_[agent.index];
        if (sim.body(agent).removed)
            return never;
        const unsigned stale = std::exchange(last.stale, 0);
        if ((stale & body) != 0) {
            comparePlace(sim, agent, last);
            compareLevels(sim, agent, last);
        }
        if ((stale & queue) != 0 || last.queueDue <= now_)
            compareQueue(sim, agent, last);
        return last.queueDue;
    }

    std::ostream& out_;
    std::string text_;
    bool begun_ = false;
    /// An order or danger can change anyone's verdicts without an event of theirs.
    bool everyone_ = false;
    Tick now_ = 0;
    Tick written_ = 0;
    std::vector<LastWritten> agents_;
    Alarms due_;
    std::vector<Pos> tiles_;
};

TraceWriter::TraceWriter(std::ostream& out) : parts_(std::make_unique<Parts>(out)) {}
TraceWriter::~TraceWriter() = default;

EventKinds TraceWriter::wanted() const {
    using enum EventKind;
    return eventKinds(Start, Enter, Leave, Failed, End, Idle, Stuck, Busy, Queued, Dequeued, Allowed, Gauge, Low,
                      Accident, Death, Step, Arrive, Stock, Output, Load, Progress, Claim, Search, Journal, Tile, Order,
                      Rejected);
}

void TraceWriter::on(const Event& event, const RunView& view) {
    parts_->on(event, *view.sim());
}

Tick TraceWriter::endTick(const RunView& view) {
    return parts_->endTick(*view.sim());
}

void TraceWriter::finish() {
    parts_->finish();
}

} // namespace reeve
