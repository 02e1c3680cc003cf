#include "core/recording/player.h"

#include "core/recording/agent_lines.h"

#include <fmt/format.h>

#include <ranges>

namespace reeve::recording {
namespace {

template <class Table>
auto& editGrowing(Table& table, std::size_t index) {
    while (table.size() <= index)
        table.push({});
    return table.edit(index);
}

template <class Vector>
std::size_t bytesOf(const Vector& items) {
    constexpr std::size_t overhead = 16;
    return items.empty() ? 0 : items.capacity() * sizeof(items[0]) + overhead;
}

/// Counts a note only for the moment that first has it.
template <class Note>
std::size_t bytesOfNew(const std::shared_ptr<Note>& note, const std::shared_ptr<Note>& before, std::size_t more = 0) {
    return note && note != before ? sizeof(Note) + more + 48 : 0;
}

std::size_t bytesOfSearches(const std::vector<SearchRecord>& searches) {
    std::size_t bytes = bytesOf(searches);
    for (const SearchRecord& search : searches)
        bytes += bytesOf(search.candidates) + bytesOf(search.refused);
    return bytes;
}

} // namespace

std::size_t Moment::bytesBeyond(const Snapshot* snapshot) const {
    static const Moment nothing;
    static const AgentRecord nobody;
    const Moment& other = snapshot ? static_cast<const Moment&>(*snapshot) : nothing;
    std::size_t bytes = sizeof(Moment) + agents.bytesBeyond(other.agents) + objects.bytesBeyond(other.objects) +
                        tiles.bytesBeyond(other.tiles) + agentNamed.bytesBeyond(other.agentNamed) +
                        objectNamed.bytesBeyond(other.objectNamed);
    agents.forEachUnshared(other.agents, [&](std::size_t index) {
        const AgentRecord& it = agents[index];
        const AgentRecord& was = index < other.agents.size() ? other.agents[index] : nobody;
        bytes +=
            32 + bytesOf(it.route) + bytesOf(it.needs) + bytesOf(it.holds) + bytesOf(it.endings) + bytesOf(it.errands) +
            bytesOfNew(it.queue, was.queue, it.queue ? bytesOf(*it.queue) : 0) + bytesOfNew(it.declared, was.declared) +
            bytesOfNew(it.order, was.order) +
            bytesOfNew(it.searches, was.searches, it.searches ? bytesOfSearches(*it.searches) : 0) +
            bytesOfNew(it.failure, was.failure) +
            bytesOfNew(it.idleSearch, was.idleSearch, it.idleSearch ? bytesOfSearches(it.idleSearch->searches) : 0) +
            bytesOfNew(it.last, was.last,
                       it.last && it.last->failure ? sizeof(FailureNote) + bytesOfSearches(it.last->failure->searches)
                                                   : 0);
    });
    objects.forEachUnshared(other.objects, [&](std::size_t index) { bytes += bytesOf(objects[index].changes); });
    return bytes;
}

Player::Player(std::shared_ptr<Recording> recording, TeamId team)
    : RunView(recording->catalog().header.rules, recording->catalog().header.info.clock),
      recording_(std::move(recording)), team_(team) {
    const Header& header = catalog().header;
    moment_.now = recording_->firstTick();
    moment_.bookmark = recording_->start();
    const auto width = static_cast<std::size_t>(header.size.x);
    moment_.tiles = ChunkedTable<std::uint8_t, 12>(width * static_cast<std::size_t>(header.size.y));
    for (std::size_t y = 0; y < header.rows.size(); ++y)
        for (std::size_t x = 0; x < header.rows[y].size(); ++x)
            if (const Terrain terrain = terrainOfGlyph(header.rows[y][x]).value_or(Terrain::Floor);
                terrain != Terrain::Floor)
                moment_.tiles.edit(y * width + x) = static_cast<std::uint8_t>(terrain);
}

void Player::restore(const Snapshot& snapshot) {
    moment_ = static_cast<const Moment&>(snapshot);
    started_ = true;
    nextMistake_.reset();
}

std::unique_ptr<Run> Player::copy() const {
    auto other = std::make_unique<Player>(recording_, team_);
    other->restore(moment_);
    return other;
}

RunFactory Player::factory(TeamId team) const {
    return [own = std::make_shared<Recording>(*recording_), team] { return std::make_unique<Player>(own, team); };
}

std::string Player::whyNever(EventKinds kinds) const {
    using enum EventKind;
    using L = LineKind;
    static const std::vector<std::pair<EventKinds, std::vector<LineKind>>> sources{
        {eventKinds(Idle), {L::Idle, L::End, L::Enter}},
        {eventKinds(Stuck), {L::Stuck, L::Fail}},
        {eventKinds(Start), {L::Start, L::Enter}},
        {eventKinds(Enter, Leave), {L::Enter}},
        {eventKinds(Failed), {L::Fail, L::End, L::Leave}},
        {eventKinds(Gauge), {L::Need}},
        {eventKinds(Stock), {L::Stock, L::Object}},
        {eventKinds(Death), {L::Death}},
        {eventKinds(Queued), {L::Queue}}};
    // The rarest of the wanted events is the one that matters, and those come last.
    for (const auto& [events, lines] : sources | std::views::reverse)
        if ((events & kinds) != 0)
            return std::ranges::any_of(lines, [&](LineKind each) { return recording_->has(each); })
                       ? ""
                       : fmt::format("The recording has no {} event so far.",
                                     eventNames()[static_cast<std::size_t>(lines.front())]);
    return {};
}

void Player::runTo(Tick tick) {
    if (!std::exchange(started_, true))
        playTick();
    for (tick = std::min(tick, lastTick()); now() < tick && !listeners_.stops(); playTick()) {
        if (!nextMistake_)
            nextMistake_ = recording_->next(afterNext_ = moment_.bookmark, next_);
        const Tick due = std::min({tick, nextMistake_ ? next_.tick : never, listeners_.wakeAt(),
                                   moment_.timers.empty() ? never : moment_.timers.begin()->first});
        moment_.now = std::max(due, now() + 1);
    }
}

void Player::playTick() {
    for (;; nextMistake_.reset()) {
        if (!nextMistake_)
            nextMistake_ = recording_->next(afterNext_ = moment_.bookmark, next_);
        if (!nextMistake_ || next_.tick > now())
            break;
        const std::int64_t number = std::exchange(moment_.bookmark, afterNext_).line;
        if (nextMistake_->empty())
            apply(next_);
        else if (listeners_.wants(EventKind::Note))
            send({.kind = EventKind::Note,
                  .amount = 1,
                  .text = fmt::format("Line {} is skipped: {}", std::max(number, afterNext_.line - 1), *nextMistake_)});
    }
    for (auto& timers = moment_.timers; !timers.empty() && timers.begin()->first <= now();)
        touched_.push_back(timers.extract(timers.begin()).value().second);
    std::ranges::sort(touched_);
    touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
    for (const AgentId agent : touched_)
        AgentLines(*this, agent).settle();
    touched_.clear();
    listeners_.endTick(*this);
}

void Player::send(Event event) {
    if (!listeners_.wants(event.kind))
        return;
    // Output belongs to the team of whoever made it, or else of where it was made.
    const TeamId owner = event.agent              ? record(event.agent).state.team
                         : event.subject.object() ? record(event.subject.object()).state.team
                                                  : TeamId();
    if (team_ && owner != team_ && event.kind != EventKind::Change &&
        (event.agent || owner || event.kind == EventKind::Output))
        return;
    event.tick = now();
    listeners_.on(event, *this);
}

void Player::sendFor(const Line& line, Event event) {
    lineIsTold_ = true;
    event.text = line.text;
    event.extras = line.extras;
    send(event);
}

AgentId Player::appear(Name name) {
    if (!agentNamed(name)) {
        editGrowing(moment_.agentNamed, name.index) = AgentId(agentCount());
        moment_.agents.push({.name = name});
    }
    const AgentId id = agentNamed(name);
    if (!record(id).state.present) {
        moment_.agents.edit(id.index) = {
            .name = name, .state = {.present = true, .since = now(), .type = TypeId(0)}, .appearedAt = now()};
        send({.kind = EventKind::Change, .agent = id});
    }
    return id;
}

ObjectId Player::mentionObject(Name name) {
    if (name.index >= moment_.objectNamed.size() || !moment_.objectNamed[name.index]) {
        editGrowing(moment_.objectNamed, name.index) = ObjectId(objectCount());
        moment_.objects.push({name});
    }
    return moment_.objectNamed[name.index];
}

Ref Player::mention(Name name) {
    const bool isObject = name.index < moment_.objectNamed.size() && moment_.objectNamed[name.index] &&
                          record(moment_.objectNamed[name.index]).state.present;
    return !name ? Ref() : agentNamed(name) && !isObject ? Ref(agentNamed(name)) : mentionObject(name);
}

void Player::apply(const Line& line) {
    using enum LineKind;
    lineIsTold_ = false;
    if (line.kind == Tile) {
        paint(line);
    } else if (line.kind == Order || line.kind == Rejected) {
        applyOrder(line);
    } else if (line.kind == Output) {
        send({.kind = EventKind::Output,
              .agent = agentNamed(line.agent),
              .subject = mention(line.object),
              .good = catalog().good(line.good),
              .units = line.amount});
    } else if (line.object && (line.kind == Object || line.kind == Stock || line.kind == Remove)) {
        applyToObject(line);
    }
    // The others only mention an agent, and do not make it appear.
    const bool isAgents =
        (line.kind >= Start && line.kind <= Search) || (line.kind >= Progress && line.kind <= Release);
    if (line.agent && line.kind == Agent && line.was)
        AgentLines::rename(*this, line);
    if (const AgentId agent = line.agent && isAgents ? appear(line.agent) : agentNamed(line.agent);
        agent && record(agent).state.present && line.kind != Note && line.kind != Unknown)
        AgentLines(*this, agent).apply(line);
    if (!lineIsTold_ && (line.kind == Note || line.kind == Unknown || !line.text.empty() || !line.extras.empty()))
        sendFor(line, {.kind = EventKind::Note,
                       .agent = agentNamed(line.agent),
                       .subject = mention(line.object ? line.object : line.target),
                       .detail = line.kind == Note ? std::string_view() : catalog().names[line.event]});
}

void Player::applyOrder(const Line& line) {
    const Names& names = catalog().names;
    const Ref object = mention(line.object ? line.object : line.target);
    const std::string words =
        spoken(names[line.command]) + (line.by ? (line.command ? ", by " : "by ") + names[line.by] : "");
    sendFor(line, {.kind = line.kind == LineKind::Order ? EventKind::Order : EventKind::Rejected,
                   .agent = line.agent ? appear(line.agent) : AgentId(),
                   .subject = object,
                   .amount = line.order.value_or(-1),
                   .detail = words});
}

void Player::paint(const Line& line) {
    const Pos size = catalog().header.size;
    Rect::spanning(*line.at, line.to.value_or(*line.at))
        .clipped(Rect::sized({0, 0}, size.x, size.y))
        .forEach([&](Pos at) {
            std::uint8_t& tile = moment_.tiles.edit(static_cast<std::size_t>(at.y) * size.x + at.x);
            const int terrain =
                line.tile != 0 ? static_cast<int>(*terrainOfGlyph(line.tile)) : tile & ~Moment::dangerBit;
            const auto painted = static_cast<std::uint8_t>(
                terrain | (line.danger.value_or((tile & Moment::dangerBit) != 0) ? Moment::dangerBit : 0));
            if (std::exchange(tile, painted) != painted)
                send({.kind = EventKind::Tile, .subject = Ref(at)});
        });
}

void Player::applyToObject(const Line& line) {
    const ObjectId id = mentionObject(line.object);
    ObjectRecord& object = moment_.objects.edit(id.index);
    ObjectState& state = object.state;
    if (line.kind == LineKind::Remove) {
        state.present = false;
        object.removedAt = now();
        return send({.kind = EventKind::Change, .subject = id});
    }
    if (!state.present)
        object = {line.object};
    if (!std::exchange(state.present, true) && line.kind == LineKind::Stock)
        send({.kind = EventKind::Change, .subject = id});
    if (line.kind == LineKind::Stock) {
        const GoodId good = catalog().good(line.good);
        auto held = std::ranges::find(object.stock, good, &GoodAmount::good);
        // The first word of a good that says there is none tells that it has run out.
        const bool isNews = held == object.stock.end() ? state.endless || line.amount != 0 : held->units != line.amount;
        held = held == object.stock.end() ? object.stock.insert(held, {good}) : held;
        const double change = line.amount - std::exchange(held->units, line.amount);
        state.endless = false;
        if (!isNews)
            return;
        const auto old = std::ranges::find(object.changes, good, &ObjectRecord::Change::good);
        const AgentId supplier = change > 0                    ? agentNamed(line.agent)
                                 : old == object.changes.end() ? AgentId()
                                                               : old->supplier;
        std::erase_if(object.changes, [&](const ObjectRecord::Change& each) { return each.good == good; });
        object.changes.push_back({good, agentNamed(line.agent), now(), change <= 0, supplier});
        return send(
            {.kind = EventKind::Stock, .agent = agentNamed(line.agent), .subject = id, .good = good, .units = change});
    }

    Pos size = state.area ? Pos(state.area->width(), state.area->height()) : Pos(1, 1);
    if (const TypeId type = catalog().type(line.type); type && type != state.type) {
        state.type = type;
        size = rules.types[type].size;
    }
    size = line.size.value_or(size);
    if (line.at || state.area) {
        // With y pointing up, `at` is the corner at the bottom.
        const Pos corner = line.at && catalog().header.units.flipWithin > 0 ? Pos(line.at->x, line.at->y - size.y + 1)
                           : line.at                                        ? *line.at
                                                                            : state.area->min;
        state.area = Rect::sized(corner, size.x, size.y);
    }
    state.team = line.team ? catalog().team(line.team) : state.team;
    state.radius = line.radius.value_or(state.radius);
    state.capacity = line.capacity.value_or(state.capacity);
    if (line.counts) {
        object.stock = amountsOf(*line.counts, catalog());
        object.changes.clear();
        state.endless = false;
    }
    send({.kind = EventKind::Change, .subject = id});
}

} // namespace reeve::recording
