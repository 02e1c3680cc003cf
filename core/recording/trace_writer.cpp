#include "core/recording/trace_writer.h"

#include "core/base/json.h"
#include "core/behavior/action.h"
#include "core/behavior/queue.h"
#include "core/recording/trace_header.h"
#include "core/replay/output.h"
#include "core/source/describe.h"
#include "core/source/live_stepper.h"

#include <fmt/format.h>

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

Value entryJson(const Stage& stage, const Entry& entry, const QueueRow& row) {
    Value written = Value::object({{"state", row.state}});
    setIfAny(written, "target", row.target);
    written.set("priority", row.priority).set("category", row.category).set("verdict", row.verdict);
    if (row.failed)
        written.set("failed", true);
    if (row.until)
        written.set("until", *row.until);
    written.set("by", entry.need ? stage.rules.needs[entry.need].name : row.queuedBy).set("since", entry.queued.tick);
    return written;
}

} // namespace

/// Events are written as they happen. Facts are compared, after each tick, with what was last written of them.
class TraceWriter::Parts {
public:
    explicit Parts(std::ostream& out) : out_(out) {}

    void on(const Event& event, const Stage& stage) {
        if (!std::exchange(begun_, true))
            begin(stage);
        using enum EventKind;
        if (event.agent)
            introduce(stage, event.agent);
        switch (event.kind) {
        case Step:
        case Arrive:
            return touch(event.agent, stage.mind(event.agent).scaredUntil > event.tick ? everything : body);
        case Load:
        case Gauge:
            return touch(event.agent, body);
        case Queued:
        case Dequeued:
        case Allowed:
        case Low:
            return touch(event.agent, queue);
        case Stock:
            writeStock(stage, event);
            return writeOutput(stage, event);
        case Ledger:
            return writeOutput(stage, event);
        case Change:
            return noteChange(stage, stage.world().journal[stage.world().journal.size() - 1]);
        case Danger:
            everyone_ = true;
            return tiles_.push_back(event.subject.tile());
        case Order:
        case Rejected:
            return writeOrder(stage, event);
        default:
            touch(event.agent, everything);
            writeStep(stage, event);
        }
    }

    void afterTick(const Stage& stage) {
        if (!std::exchange(begun_, true)) {
            begin(stage);
            for (std::size_t i = 0; i < stage.agentCount(); ++i)
                restate(stage, AgentId(i));
        }
        now_ = stage.now();
        writeTiles(stage);
        if (std::exchange(everyone_, false))
            for (std::size_t i = 0; i < stage.agentCount(); ++i) {
                introduce(stage, AgentId(i));
                touch(AgentId(i), everything);
            }
        due_.ring(now_, [&](AgentId agent, std::span<const AgentId>) { return compare(stage, agent); });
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
    struct Told {
        bool introduced = false;
        unsigned stale = 0;
        Tick queueDue = never;
        ScheduleId schedule;
        Pos at;
        Pos next;
        Tick stepEnds = 0;
        Route route;
        GoodCount load;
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

    Value lineFor(const Stage& stage, std::string_view event, Ref subject = {}) {
        written_ = stage.now();
        Value line = Value::object({{"tick", stage.now()}, {"event", event}});
        if (subject)
            line.set(subject.agent() ? "agent" : "object", stage.nameOf(subject));
        return line;
    }

    void touch(AgentId agent, unsigned parts) {
        told_[agent.index].stale |= parts;
        due_.set(agent, 0);
    }

    void begin(const Stage& stage) {
        write(traceHeader(stage));
        written_ = stage.now();
        for (std::size_t i = 0; i < stage.world().objects.size(); ++i)
            if (!stage.object(ObjectId(i)).removed)
                writeObject(stage, ObjectId(i));
        for (std::size_t i = 0; i < stage.agentCount(); ++i)
            introduce(stage, AgentId(i));
        stage.world().bounds().forEach([&](Pos at) {
            if (stage.world()[at].dangerous())
                tiles_.push_back(at);
        });
    }

    void introduce(const Stage& stage, AgentId agent) {
        told_.resize(std::max(told_.size(), stage.agentCount()));
        Told& told = told_[agent.index];
        if (told.introduced || stage.body(agent).removed)
            return;
        told = {.introduced = true,
                .schedule = stage.mind(agent).schedule,
                .at = stage.body(agent).at,
                .next = stage.body(agent).at};
        Value line = lineFor(stage, "agent", agent);
        line.set("type", stage.typeOf(agent).name).set("at", told.at);
        if (told.schedule)
            line.set("schedule", stage.rules.schedules[told.schedule].name);
        write(line);
        touch(agent, everything);
    }

    /// For a recording that begins in the middle of a run.
    void restate(const Stage& stage, AgentId agent) {
        if (stage.body(agent).removed)
            return;
        const Mind& mind = stage.mind(agent);
        if (const Entry* entry = mind.runningEntry(); entry && mind.isRunning()) {
            writeStep(stage, {.kind = EventKind::Start,
                              .agent = agent,
                              .state = entry->state,
                              .subject = entry->target,
                              .rank = entry->rank});
            writeStep(stage, {.kind = EventKind::Enter, .agent = agent});
        }
        Value line = lineFor(stage, mind.status == Status::Dead ? "death" : nameOf(mind.status), agent);
        if (mind.reason)
            line.set("reason", stage.rules.reasons[mind.reason].name);
        write(line.set("since", mind.since));
    }

    void writeObject(const Stage& stage, ObjectId id) {
        const ObjectView view = viewOf(stage, id);
        Value line = lineFor(stage, "object", id);
        line.set("type", view.type).set("at", view.area.min).set("stock", tableOf(view.stock));
        if (view.radius)
            line.set("radius", *view.radius);
        if (view.capacity)
            line.set("capacity", *view.capacity);
        write(line);
    }

    void writeStock(const Stage& stage, const Event& event) {
        const Object& object = stage.object(event.subject.object());
        if (object.removed)
            return;
        Value line = lineFor(stage, "stock", event.subject);
        line.set("good", stage.rules.goods[event.good].name).set("count", object.stock.count(event.good));
        if (event.agent)
            line.set("agent", stage.nameOf(event.agent));
        write(line);
    }

    void writeOutput(const Stage& stage, const Event& event) {
        if (const int count = outputOf(event, stage); count > 0)
            write(lineFor(stage, "output").set("good", stage.rules.goods[event.good].name).set("count", count));
    }

    void writeOrder(const Stage& stage, const Event& event) {
        everyone_ = true;
        const auto index = static_cast<std::size_t>(event.amount);
        Value line = lineFor(stage, event.kind == EventKind::Order ? "order" : "rejected");
        line.set("order", event.amount);
        if (event.kind == EventKind::Rejected)
            line.set("text", event.text);
        else if (index < stage.scenario.orders.size())
            line.set("text", describeOrder(stage.scenario.orders[index].written));
        write(line);
    }

    void noteChange(const Stage& stage, const Change& change) {
        using What = Change::What;
        const Ref subject = change.subject;
        if (subject.isTile()) {
            if (change.what == What::Terrain)
                tiles_.push_back(subject.tile());
        } else if (change.what == What::Removed) {
            write(lineFor(stage, "remove", subject));
        } else if (subject.agent()) {
            introduce(stage, subject.agent());
            touch(subject.agent(), everything);
        } else if (change.what != What::Blocks && change.what != What::Stock) {
            if (change.what == What::Transformed || change.what == What::Radius || change.what == What::Capacity) {
                // No key can say "none", so what it had is forgotten first.
                const Object& object = stage.object(subject.object());
                if (change.what == What::Transformed ? object.radius < 0 || object.capacity < 0 : change.after < 0)
                    write(lineFor(stage, "remove", subject));
            }
            writeObject(stage, subject.object());
        }
    }

    /// Neighbours in a row that are alike share a line.
    void writeTiles(const Stage& stage) {
        std::sort(tiles_.begin(), tiles_.end());
        tiles_.erase(std::unique(tiles_.begin(), tiles_.end()), tiles_.end());
        const auto look = [&](Pos at) { return std::pair(stage.world()[at].terrain, stage.world()[at].dangerous()); };
        for (std::size_t first = 0, last = 0; first < tiles_.size(); first = ++last) {
            while (last + 1 < tiles_.size() && tiles_[last + 1] == tiles_[last] + Pos(1, 0) &&
                   look(tiles_[last + 1]) == look(tiles_[first]))
                ++last;
            const auto [terrain, dangerous] = look(tiles_[first]);
            Value line = lineFor(stage, "tile");
            line.set("at", tiles_[first]);
            if (last > first)
                line.set("to", tiles_[last]);
            write(line.set("tile", std::string(1, glyphOf(terrain))).set("danger", dangerous));
        }
        tiles_.clear();
    }

    void writeSearch(const Stage& stage, AgentId agent, const Failure& failure) {
        Value counts = Value::object();
        for (std::size_t filter = 0; filter < failure.refused.size(); ++filter)
            if (failure.refused[filter] > 0)
                counts.set(stage.rules.reasons[ReasonId(filter)].name, failure.refused[filter]);
        const Rect near = Rect::at(stage.body(agent).at);
        std::vector<std::tuple<int, int, Ref>> best;
        survey(stage, agent, *failure.search, [&](Ref candidate, ReasonId refusal) {
            if (!refusal || candidate.isTile())
                return;
            const std::tuple ranked(-int{refusal.index}, distanceSquared(stage.world().areaOf(candidate), near),
                                    candidate);
            best.insert(std::ranges::upper_bound(best, ranked), ranked);
            best.resize(std::min(best.size(), candidatesWritten));
        });
        Value candidates = Value::array();
        for (const auto& [filter, distance, candidate] : best)
            candidates.push(
                Value::object({{"id", stage.nameOf(candidate)},
                               {"refused", stage.rules.reasons[ReasonId(static_cast<std::size_t>(-filter))].name}}));
        write(lineFor(stage, "search", agent).set("refused", counts).set("candidates", candidates));
    }

    /// What an agent does, and its status.
    void writeStep(const Stage& stage, const Event& event) {
        using enum EventKind;
        static const std::map<EventKind, std::string_view> names{
            {Start, "start"}, {Enter, "enter"}, {Leave, "leave"}, {Failed, "fail"},       {End, "end"},
            {Busy, "busy"},   {Idle, "idle"},   {Stuck, "stuck"}, {Accident, "accident"}, {Death, "death"}};
        const Rules& rules = stage.rules;
        const Mind& mind = stage.mind(event.agent);
        if (event.kind == Failed && mind.failures.back().search)
            writeSearch(stage, event.agent, mind.failures.back());
        if (const Node* node = event.kind == Leave ? &rules[event.node] : nullptr;
            node && node->kind && node->kind->name == "find" && event.ending == Ending::Success)
            if (const Ref chosen =
                    Viewpoint(stage, event.agent).slot(node->argument ? node->argument : slot::target).ref)
                write(lineFor(stage, "search", event.agent).set("target", stage.nameOf(chosen)));

        Value line = lineFor(stage, names.at(event.kind), event.agent);
        if (event.state)
            line.set("state", rules.states[event.state].name);
        if (event.kind == Start)
            line.set("priority", nameOf(event.rank.priority))
                .set("category", rules.categories[event.rank.category].name);
        if (event.kind == Enter || event.kind == Leave)
            line.set("path", pathOf(mind, rules));
        if (event.kind == End || event.kind == Leave)
            line.set("result", nameOf(event.ending));
        if (event.kind == Leave) {
            const Node& node = rules[event.node];
            const std::vector<Edge>& edges = event.ending == Ending::Fail ? node.onFailure : node.onSuccess;
            // The arrow past the last edge is the one by which the state ends.
            line.set("edge", event.amount < 0 ? static_cast<int>(edges.size()) : event.amount);
        }
        if (event.subject)
            line.set("target", stage.nameOf(event.subject));
        if (event.reason)
            line.set("reason", rules.reasons[event.reason].name);
        if (event.need)
            line.set("need", rules.needs[event.need].name);
        write(line);
    }

    void comparePlace(const Stage& stage, AgentId agent, Told& told) {
        const Body& now = stage.body(agent);
        if (told.stepEnds <= now_)
            told.at = told.next;
        const bool steps = now.next != now.at;
        if (now.at == told.at && now.next == told.next && (!steps || now.stepEnds == told.stepEnds))
            return;
        Value line = lineFor(stage, "move", agent);
        line.set("at", now.at);
        if (steps) {
            line.set("to", now.next).set("until", now.stepEnds);
            if (const Walk& walk = stage.mind(agent).walk; walk.route != told.route && walk.next < walk.route.size()) {
                told.route = walk.route;
                line.set("route", Value::Array(walk.route.begin() + walk.next, walk.route.end()));
            }
        }
        write(line);
        told.at = now.at;
        told.next = now.next;
        told.stepEnds = steps ? now.stepEnds : 0;
    }

    void compareLevels(const Stage& stage, AgentId agent, Told& told) {
        const Body& now = stage.body(agent);
        const TypeDef& type = stage.typeOf(agent);
        if (now.load.count != told.load.count || (now.load.count > 0 && now.load.good != told.load.good)) {
            told.load = now.load;
            Value goods = Value::object();
            if (now.load.count > 0)
                goods.set(stage.rules.goods[now.load.good].name, now.load.count);
            write(lineFor(stage, "carry", agent).set("goods", goods));
        }
        const bool first = told.gauges.empty();
        told.gauges.resize(now.needs.size() + 1);
        for (std::size_t i = 0; i < told.gauges.size(); ++i) {
            const bool health = i == now.needs.size();
            const reeve::Gauge& gauge = health ? now.health : now.needs[i];
            const Level most = health ? type.health : fullNeed;
            if (!first && gauge.rate == told.gauges[i].rate && gauge.at(now_, most) == told.gauges[i].at(now_, most))
                continue;
            told.gauges[i] = gauge;
            const auto points = [](Level level) { return static_cast<double>(level) / levelsPerPoint; };
            Value line = lineFor(stage, "need", agent);
            line.set("need", health ? "health" : stage.rules.needs[type.needs[i]].name)
                .set("level", points(gauge.at(now_, most)));
            if (gauge.rate != 0)
                line.set("rate", points(gauge.rate));
            if (gauge.rate != 0 && most != fullNeed)
                line.set("max", points(most));
            write(line);
        }
    }

    void compareQueue(const Stage& stage, AgentId agent, Told& told) {
        const Mind& mind = stage.mind(agent);
        if (std::exchange(told.schedule, mind.schedule) != mind.schedule)
            write(lineFor(stage, "agent", agent)
                      .set("schedule", mind.schedule ? stage.rules.schedules[mind.schedule].name : ""));
        const std::vector<QueueRow> rows = detailOf(stage, agent).queue;
        Value entries = Value::array();
        told.queueDue = never;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const Entry& entry = mind.queue[i];
            entries.push(entryJson(stage, entry, rows[i]));
            // Time alone can change a verdict, and so can the world once the entry is due to be tried again.
            const bool allowed = mind.allows(entry.rank.category);
            if (!allowed)
                told.queueDue = std::min(told.queueDue, std::max(mind.reviewAt, now_ + 1));
            else if (!entry.failures.empty())
                told.queueDue = std::min(told.queueDue, std::max(entry.retryAt, now_ + 1));
        }
        const StateId current = currentState(stage, agent);
        if (entries == told.entries && current == told.current)
            return;
        write(lineFor(stage, "queue", agent)
                  .set("entries", entries)
                  .set("current", current ? stage.rules.states[current].name : ""));
        told.entries = std::move(entries);
        told.current = current;
    }

    /// Returns when to look again.
    Tick compare(const Stage& stage, AgentId agent) {
        Told& told = told_[agent.index];
        if (stage.body(agent).removed)
            return never;
        const unsigned stale = std::exchange(told.stale, 0);
        if ((stale & body) != 0) {
            comparePlace(stage, agent, told);
            compareLevels(stage, agent, told);
        }
        if ((stale & queue) != 0 || told.queueDue <= now_)
            compareQueue(stage, agent, told);
        return told.queueDue;
    }

    std::ostream& out_;
    std::string text_;
    bool begun_ = false;
    /// An order or danger can change anyone's verdicts without an event of theirs.
    bool everyone_ = false;
    Tick now_ = 0;
    Tick written_ = 0;
    std::vector<Told> told_;
    Alarms due_;
    std::vector<Pos> tiles_;
};

TraceWriter::TraceWriter(std::ostream& out) : parts_(std::make_unique<Parts>(out)) {}
TraceWriter::~TraceWriter() = default;

EventKinds TraceWriter::wanted() const {
    using enum EventKind;
    return eventKinds(Start, Enter, Leave, Failed, End, Idle, Stuck, Busy, Queued, Dequeued, Allowed, Gauge, Low,
                      Accident, Death, Step, Arrive, Stock, Ledger, Load, Change, Danger, Order, Rejected);
}

void TraceWriter::on(const Event& event, const Stage& stage) {
    parts_->on(event, stage);
}

void TraceWriter::afterTick(const Stage& stage) {
    parts_->afterTick(stage);
}

void TraceWriter::finish() {
    parts_->finish();
}

} // namespace reeve
