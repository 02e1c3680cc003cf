#include "core/recording/moment.h"

#include "core/scenario/terrain.h"

#include <algorithm>

namespace reeve::recording {
namespace {

template <class Item, class Key>
Item& findOrAdd(std::vector<Item>& items, Key Item::*member, Key key) {
    if (const auto found = std::ranges::find(items, key, member); found != items.end())
        return *found;
    items.emplace_back().*member = key;
    return items.back();
}

template <class Table>
auto& editGrowing(Table& table, std::size_t index) {
    while (table.size() <= index)
        table.push({});
    return table.edit(index);
}

template <class T>
std::size_t bytesOf(const std::vector<T>& items) {
    constexpr std::size_t overhead = 16;
    return items.empty() ? 0 : items.capacity() * sizeof(T) + overhead;
}

/// Applies one line to the agent that it names.
class AgentEdit {
public:
    AgentEdit(AgentRecord& agent, const Line& line, Catalog& catalog) : agent_(agent), line_(line), catalog_(catalog) {}

    void apply() {
        using enum LineKind;
        switch (line_.kind) {
        case Start:
            return start(line_.state, line_.target);
        case Enter:
            return enter();
        case Leave:
            return leave();
        case Fail:
            return fail();
        case End:
            return end(line_.result);
        case Busy:
            return declare(Standing::Busy);
        case Idle:
            return declare(Standing::Idle);
        case Stuck:
            return declare(Standing::Stuck);
        case Death:
            return declare(Standing::Dead);
        case Agent:
            agent_.type = line_.type ? line_.type : agent_.type;
            agent_.schedule = line_.schedule.value_or(agent_.schedule);
            return move();
        case Move:
            return move();
        case Carry:
            agent_.carrying = *line_.counts;
            return;
        case Need:
            catalog_.needs.add(line_.need);
            findOrAdd(agent_.gauges, &Gauge::need, line_.need) = {line_.need, line_.tick, line_.amount, line_.rate,
                                                                  std::max(line_.most, line_.amount)};
            return;
        case Queue:
            return queue();
        case Search:
            agent_.search = std::make_shared<SearchNote>(
                SearchNote{line_.tick, agent_.stack.empty() ? NodeId() : agent_.stack.back().node, line_.type,
                           line_.target, line_.counts.value_or(std::vector<Count>()), line_.candidates});
            return;
        case Remove:
            setStatus(Standing::Unknown, {});
            agent_ = {.lost = std::move(agent_.lost)};
            return;
        default:
            return;
        }
    }

private:
    bool infers() const { return !catalog_.header.explicitStatus; }

    void addLost(const Spell& spell, Tick ticks) {
        if (ticks == 0 || (spell.standing != Standing::Idle && spell.standing != Standing::Stuck))
            return;
        const Name building = agent_.buildingBehind(spell.reason);
        for (AgentRecord::Lost& lost : agent_.lost)
            if (lost.standing == spell.standing && lost.reason == spell.reason && lost.building == building)
                return void(lost.ticks += ticks);
        agent_.lost.push_back({spell.standing, spell.reason, building, ticks});
    }

    void setStatus(Standing standing, Name reason) {
        Spell& spell = agent_.spell;
        const Tick now = line_.tick;
        if (spell.standing == standing && spell.reason == reason)
            return;
        // A status that lasted no time was never seen, so the one before it goes on.
        if (spell.reasonSince == now && agent_.earlier.standing != Standing::Unknown) {
            addLost(agent_.earlier, agent_.earlier.reasonSince - now);
            spell = std::exchange(agent_.earlier, {});
            if (spell.standing == standing && spell.reason == reason)
                return;
        }
        addLost(spell, now - spell.reasonSince);
        agent_.earlier = spell;
        spell = {standing, reason, spell.standing == standing ? spell.since : now, now};
        agent_.until.reset();
        agent_.words.clear();
    }

    void declare(Standing standing) {
        const bool keepsReason = standing == agent_.spell.standing && !line_.reason;
        setStatus(standing, keepsReason ? agent_.spell.reason : line_.reason);
        agent_.spell.since = std::min(line_.since.value_or(agent_.spell.since), line_.tick);
        agent_.until = line_.until;
        agent_.words = line_.text;
        if (line_.state)
            agent_.named = line_.state;
        if (standing == Standing::Dead || (standing == Standing::Idle && infers()))
            stop();
    }

    void stop() {
        agent_.stack.clear();
        agent_.route.clear();
        agent_.running = agent_.path = agent_.target = {};
    }

    void start(Name state, Name target) {
        stop();
        agent_.running = state;
        agent_.target = target;
        agent_.enteredAt = line_.tick;
        agent_.failure.reset();
        if (infers()) {
            agent_.named.reset();
            setStatus(Standing::Busy, {});
        }
    }

    void take(NodeId from, int edge) {
        if (edge >= 0)
            findOrAdd(agent_.taken, &AgentRecord::Taken::state, catalog_[from].state) = {catalog_[from].state, edge,
                                                                                         line_.tick};
    }

    void enter() {
        const std::vector<NodeId>& nodes = catalog_.nodesOf(line_.path);
        if (const Name state = catalog_[nodes.front()].state; state != agent_.running)
            start(state, {});
        auto& stack = agent_.stack;
        const std::size_t first = levelEntered(agent_, nodes);
        if (first < stack.size()) {
            const AgentRecord::Level left = stack[first];
            if (!left.edgeKnown)
                take(left.node, catalog_.edgeBetween(left.node, nodes[first], left.result == Outcome::Fail));
            stack.resize(first);
        }
        for (std::size_t level = first; level < nodes.size(); ++level) {
            stack.push_back({nodes[level], level + 1 == nodes.size() ? line_.target : Name()});
            ++findOrAdd(agent_.visits, &AgentRecord::Visits::node, nodes[level]).count;
        }
        agent_.path = line_.path;
        agent_.enteredAt = line_.tick;
    }

    void settle(AgentRecord::Level& level, Outcome result, Name reason) {
        level.result = result;
        AgentRecord::Visits& visits = findOrAdd(agent_.visits, &AgentRecord::Visits::node, level.node);
        visits.result = result;
        visits.reason = result == Outcome::Fail ? reason : Name();
    }

    void leave() {
        const std::size_t depth = line_.path ? catalog_.nodesOf(line_.path).size() : agent_.stack.size();
        const bool failed = line_.result == Outcome::Fail;
        if (failed && (line_.reason || !line_.text.empty()))
            fail();
        if (depth == 0 || depth > agent_.stack.size())
            return;
        AgentRecord::Level& level = agent_.stack[depth - 1];
        settle(level, line_.result, agent_.failure ? agent_.failure->reason : Name());
        level.edgeKnown = line_.edge.has_value();
        if (line_.edge)
            take(level.node, catalog_.nthEdge(level.node, failed, *line_.edge));
    }

    FailureNote failureNow() const {
        const bool searched = agent_.search && agent_.search->tick >= agent_.enteredAt && !agent_.search->chosen &&
                              (agent_.stack.empty() || agent_.search->node == agent_.stack.back().node);
        return {line_.tick,
                agent_.running,
                agent_.path,
                line_.reason,
                line_.target,
                line_.text,
                searched ? agent_.search : nullptr};
    }

    void fail() {
        agent_.failure = std::make_shared<FailureNote>(failureNow());
        if (!agent_.stack.empty())
            agent_.stack.back().result = Outcome::Fail;
    }

    void end(Outcome result) {
        const Name state = line_.state ? line_.state : agent_.running;
        const bool failed = result == Outcome::Fail;
        const FailureNote* before = agent_.endingOf(state);
        std::shared_ptr<FailureNote> note;
        if (failed) {
            const bool told = agent_.failure && (!line_.reason || agent_.failure->reason == line_.reason);
            note = std::make_shared<FailureNote>(told ? *agent_.failure : failureNow());
            note->state = state;
            note->text = line_.text.empty() ? note->text : line_.text;
            const bool again = before && before->reason == note->reason;
            note->tries = again ? before->tries + 1 : 1;
            note->firstTry = again ? before->firstTry : note->tick;
        }
        std::erase_if(agent_.endings, [&](const auto& each) { return each.get() == before; });
        if (note)
            agent_.endings.push_back(note);
        if (failed || result == Outcome::Success)
            for (AgentRecord::Level& level : agent_.stack)
                if (!level.edgeKnown) {
                    settle(level, result, note ? note->reason : Name());
                    take(level.node, catalog_.edgeBetween(level.node, {}, failed));
                }
        stop();
        agent_.failure.reset();
        agent_.ended = state;
        agent_.ending = result;
        agent_.endedAt = line_.tick;
        if (infers() && agent_.spell.standing != Standing::Dead) {
            agent_.named.reset();
            setStatus(Standing::Idle, note ? note->reason : line_.reason);
        }
    }

    void move() {
        if (!line_.at)
            return;
        catalog_.reach(*line_.at);
        agent_.at = line_.at;
        agent_.next = line_.until > line_.tick ? line_.to : std::nullopt;
        agent_.stepBegan = line_.tick;
        agent_.stepEnds = line_.until.value_or(line_.tick);
        if (agent_.next)
            catalog_.reach(*agent_.next);
        if (!line_.route.empty())
            agent_.route = line_.route;
        if (!agent_.route.empty() && agent_.route.front() == *line_.at)
            agent_.route.erase(agent_.route.begin());
    }

    void queue() {
        std::vector<Queued> entries = line_.entries;
        for (Queued& entry : entries) {
            const std::string& verdict = catalog_.names[entry.verdict];
            const bool waits = entry.failed || verdict == "outranked" || verdict == "waiting_for_current";
            entry.waitingSince = waits ? line_.tick : never;
            entry.blockedSince = entry.failed ? line_.tick : never;
            if (!agent_.queue || !waits)
                continue;
            const auto old = std::ranges::find_if(*agent_.queue, [&](const Queued& each) {
                return each.state == entry.state && each.target == entry.target;
            });
            if (old == agent_.queue->end())
                continue;
            entry.waitingSince = std::min(entry.waitingSince, old->waitingSince);
            if (entry.failed && old->verdict == entry.verdict)
                entry.blockedSince = std::min(entry.blockedSince, old->blockedSince);
        }
        agent_.queue = std::make_shared<std::vector<Queued>>(std::move(entries));
        agent_.named = line_.current;
    }

    AgentRecord& agent_;
    const Line& line_;
    Catalog& catalog_;
};

} // namespace

std::string_view nameOf(Standing standing) {
    constexpr std::array<std::string_view, 5> names{"unknown", "busy", "idle", "stuck", "dead"};
    return names[static_cast<std::size_t>(standing)];
}

double Gauge::at(Tick tick) const {
    return rate == 0 ? level : std::clamp(level + rate * (tick - since), std::min(0.0, level), most);
}

Name AgentRecord::state() const {
    if (named)
        return *named;
    if (running)
        return running;
    return spell.standing == Standing::Idle && ending == Outcome::Fail && endingOf(ended)->reason == spell.reason
               ? ended
               : Name();
}

Name AgentRecord::buildingBehind(Name reason) const {
    if (queue)
        for (const Queued& entry : *queue)
            if (entry.failed && entry.verdict == reason)
                return entry.target;
    return {};
}

const Gauge* AgentRecord::gauge(Name need) const {
    const auto found = std::ranges::find(gauges, need, &Gauge::need);
    return found == gauges.end() ? nullptr : &*found;
}

const FailureNote* AgentRecord::endingOf(Name state) const {
    const auto found = std::ranges::find_if(endings, [&](const auto& each) { return each->state == state; });
    return found == endings.end() ? nullptr : found->get();
}

double countOf(const std::vector<Count>& counts, Name name) {
    double total = 0;
    for (const Count& count : counts)
        total += !name || count.name == name ? count.value : 0;
    return total;
}

std::size_t levelEntered(const AgentRecord& agent, const std::vector<NodeId>& nodes) {
    std::size_t level = 0;
    while (level + 1 < nodes.size() && level < agent.stack.size() && agent.stack[level].node == nodes[level])
        ++level;
    return level;
}

void Moment::layOut(const Header& header) {
    const auto width = static_cast<std::size_t>(header.width);
    tiles = ChunkedTable<std::uint8_t, 12>(width * static_cast<std::size_t>(header.height));
    for (std::size_t y = 0; y < header.rows.size(); ++y)
        for (std::size_t x = 0; x < header.rows[y].size(); ++x)
            if (const Terrain terrain = terrainOfGlyph(header.rows[y][x]).value_or(Terrain::Floor);
                terrain != Terrain::Floor)
                tiles.edit(y * width + x) = static_cast<std::uint8_t>(terrain);
}

void Moment::paint(const Line& line, const Header& header) {
    const Rect map = Rect::sized({0, 0}, header.width, header.height);
    Rect::spanning(*line.at, line.to.value_or(*line.at)).clipped(map).forEach([&](Pos at) {
        std::uint8_t& tile = tiles.edit(static_cast<std::size_t>(at.y) * header.width + at.x);
        const int terrain = line.tile != 0 ? static_cast<int>(*terrainOfGlyph(line.tile)) : tile & ~dangerBit;
        tile = static_cast<std::uint8_t>(terrain | (line.danger.value_or((tile & dangerBit) != 0) ? dangerBit : 0));
    });
}

void Moment::applyToObject(const Line& line, Catalog& catalog) {
    ObjectRecord& object = editGrowing(objects, catalog.objects.add(line.object));
    const auto store = [&](double sign) {
        if (!object.stock.empty() && !catalog.isResource(object.type))
            for (const Count& count : object.stock)
                findOrAdd(stored, &Count::name, count.name).value += sign * count.value;
    };
    store(-1);
    if (!std::exchange(object.present, true))
        object.since = line.tick;
    if (line.kind == LineKind::Remove) {
        object = {};
    } else if (line.kind == LineKind::Stock) {
        if (double& count = findOrAdd(object.stock, &Count::name, line.good).value; count != line.amount) {
            std::erase_if(object.changes, [&](const ObjectRecord::Change& change) { return change.good == line.good; });
            object.changes.push_back({line.good, line.agent, line.tick, line.amount < count});
            count = line.amount;
        }
    } else {
        Pos size(object.area.width(), object.area.height());
        if (const auto& looks = catalog.header.info.looks.types; line.type && line.type != object.type) {
            const auto look = looks.find(catalog.names[line.type]);
            size = look == looks.end() ? size : Pos(look->second.width, look->second.height);
            object.type = line.type;
        }
        size = line.size.value_or(size);
        object.area = Rect::sized(line.at.value_or(object.area.min), size.x, size.y);
        object.placed = object.placed || line.at;
        if (object.placed)
            catalog.reach(object.area.max);
        object.radius = line.radius.value_or(object.radius);
        object.capacity = line.capacity.value_or(object.capacity);
        if (line.counts) {
            object.stock = *line.counts;
            object.changes.clear();
        }
    }
    std::erase_if(object.stock, [](const Count& count) { return !count.name; });
    for (const Count& count : object.stock)
        catalog.goods.add(count.name);
    store(1);
}

void Moment::apply(const Line& line, Catalog& catalog) {
    using enum LineKind;
    if (line.kind == Tile)
        return paint(line, catalog.header);
    if (line.object && (line.kind == Object || line.kind == Stock || line.kind == Remove))
        applyToObject(line, catalog);
    if (line.kind == Output)
        findOrAdd(made, &Count::name, line.good).value += line.amount;
    // These only mention an agent.
    if (!line.agent || line.kind == Stock || line.kind >= Order)
        return;
    AgentRecord& agent = editGrowing(agents, catalog.agents.add(line.agent));
    lived_ = agentTicks(line.tick);
    livedTo_ = line.tick;
    alive_ -= agent.alive() ? 1 : 0;
    agent.present = true;
    AgentEdit(agent, line, catalog).apply();
    alive_ += agent.alive() ? 1 : 0;
}

const AgentRecord* Moment::agent(Name name, const Catalog& catalog) const {
    const std::size_t index = catalog.agents.find(name).value_or(agents.size());
    return index < agents.size() && agents[index].present ? &agents[index] : nullptr;
}

const ObjectRecord* Moment::object(Name name, const Catalog& catalog) const {
    const std::size_t index = catalog.objects.find(name).value_or(objects.size());
    return index < objects.size() && objects[index].present ? &objects[index] : nullptr;
}

std::size_t Moment::bytesBeyond(const Moment& other) const {
    std::size_t bytes =
        agents.bytesBeyond(other.agents) + objects.bytesBeyond(other.objects) + tiles.bytesBeyond(other.tiles);
    agents.forEachUnshared(other.agents, [&](std::size_t index) {
        const AgentRecord& agent = agents[index];
        bytes += bytesOf(agent.route) + bytesOf(agent.carrying) + bytesOf(agent.gauges) + bytesOf(agent.lost) +
                 bytesOf(agent.visits) + bytesOf(agent.taken) + agent.words.size() +
                 (agent.endings.size() + 1) * 2 * sizeof(FailureNote) + (agent.queue ? bytesOf(*agent.queue) : 0) +
                 (agent.search ? sizeof(SearchNote) + bytesOf(agent.search->candidates) : 0);
    });
    objects.forEachUnshared(other.objects, [&](std::size_t index) {
        bytes += bytesOf(objects[index].stock) + bytesOf(objects[index].changes);
    });
    return bytes;
}

} // namespace reeve::recording
