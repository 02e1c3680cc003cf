#include "core/behavior/queue.h"

#include "core/world/news.h"

namespace reeve {
namespace {

bool isReady(const Mind& mind, const Entry& entry, Tick now) {
    return mind.allows(entry.rank.category) && entry.retryAt <= now;
}

bool outranks(const Entry& entry, const Entry& running) {
    if (entry.rank.priority != running.rank.priority)
        return entry.rank.priority > running.rank.priority;
    return entry.isJob && running.isJob && entry.serial < running.serial;
}

Entry& withSerial(Mind& mind, std::int32_t serial) {
    return *std::ranges::find(mind.queue, serial, &Entry::serial);
}

void announceEntry(const Stage& stage, AgentId agent, const Entry& entry) {
    stage.announce(
        {.kind = EventKind::Queued, .agent = agent, .state = entry.state, .subject = entry.target, .rank = entry.rank});
}

Entry& resort(Stage& stage, AgentId agent, std::int32_t serial) {
    Mind& mind = stage.editMind(agent);
    std::sort(mind.queue.begin(), mind.queue.end(), [](const Entry& a, const Entry& b) {
        return std::tie(b.rank.priority, a.serial) < std::tie(a.rank.priority, b.serial);
    });
    Entry& entry = withSerial(mind, serial);
    announceEntry(stage, agent, entry);
    return entry;
}

Entry* findEntry(Mind& mind, StateId state, Ref target) {
    for (Entry& entry : mind.queue)
        if (entry.state == state && entry.target == target)
            return &entry;
    return nullptr;
}

Entry& addEntry(Stage& stage, AgentId agent, StateId state, Ref target, Rank rank, Stamp by) {
    Mind& mind = stage.editMind(agent);
    // Most queues are short, and there may be very many.
    mind.queue.reserve(mind.queue.size() + 1);
    mind.queue.push_back({.state = state, .rank = rank, .target = target, .serial = mind.nextSerial++, .queued = by});
    return mind.queue.back();
}

/// Those of its last try, or of the one under way if it is the first.
const CompactVector<Failure>& failuresOf(const Mind& mind, const Entry& entry) {
    return entry.failures.empty() && entry.serial == mind.running ? mind.failures : entry.failures;
}

bool causeRemains(const Stage& stage, AgentId agent, const Failure& failure) {
    return failure.search && obstacleOf(stage, agent, *failure.search) == failure.reason;
}

std::uint64_t newsFor(const Stage& stage, const Failure& failure) {
    const Search& search = *failure.search;
    std::uint64_t bits = news::rearranged;
    const auto add = [&](TypeId type) {
        if (stage.rules.types[type].isAgent)
            bits |= news::anything;
        bits |= news::gained(type) | (search.needsRoom || search.needsRoomToWork ? news::drained(type) : 0);
    };
    if (search.types)
        std::ranges::for_each(stage.rules[search.types].types, add);
    else if (const TypeId type = stage.world().typeOf(search.only))
        add(type);
    if (search.holding.source == GoodsChoice::Source::Missing && search.job)
        bits |= news::gained(stage.object(search.job).type) | news::drained(stage.object(search.job).type);
    if (search.centre.agent() || search.inSight)
        bits |= news::anything;
    if (failure.refused[reason::unreachable.index] + failure.refused[reason::unsafe.index] > 0)
        bits |= news::opened;
    return bits;
}

void recheck(Stage& stage, AgentId agent, std::uint64_t news) {
    for (Entry& entry : stage.editMind(agent).queue) {
        if (entry.retryAt <= stage.now())
            continue;
        const bool mayWork = std::ranges::any_of(entry.failures, [&](const Failure& failure) {
            return failure.search && (newsFor(stage, failure) & news) != 0 && !causeRemains(stage, agent, failure);
        });
        if (mayWork) {
            entry.retryAt = stage.now();
            stage.alarms.set(agent, stage.now());
            announceEntry(stage, agent, entry);
        }
    }
}

} // namespace

Verdict permissionOf(const Stage& stage, AgentId agent, CategoryId category) {
    const Mind& mind = stage.mind(agent);
    Verdict verdict{Verdict::Kind::NotAllowed};
    if (mind.allows(category))
        return verdict;
    if (mind.scaredUntil > stage.now()) {
        verdict.reason = reason::scared;
        verdict.until = mind.scaredUntil == never ? std::nullopt : std::optional(mind.scaredUntil);
        return verdict;
    }
    verdict.reason = reason::offSchedule;
    std::optional<Tick> wait = category == category::scared ? std::nullopt : std::optional(0);
    if (mind.schedule)
        wait = stage.rules.schedules[mind.schedule].untilAllowed(category, stage.scenario.clock.timeOfDay(stage.now()));
    if (wait > 0)
        verdict.until = stage.now() + *wait;
    if (wait == 0)
        for (const NeedId need : stage.typeOf(agent).needs)
            if ((mind.lowNeeds >> need.index & 1) != 0 && stage.rules.needs[need].low->replaces == category)
                return {Verdict::Kind::NotAllowed, stage.rules.needs[need].low->reason};
    return verdict;
}

Verdict verdictOf(const Stage& stage, AgentId agent, const Entry& entry) {
    const Mind& mind = stage.mind(agent);
    // A retry that only searches leaves the agent idle, and its entry failed.
    const bool retries = mind.status == Status::Idle && !entry.failures.empty();
    if (entry.serial == mind.running && !retries)
        return {Verdict::Kind::Running};
    if (!mind.allows(entry.rank.category))
        return permissionOf(stage, agent, entry.rank.category);
    const Entry* running = mind.runningEntry();
    // Between its timer and its next try an entry has still failed, unless the cause has gone.
    if (!entry.failures.empty() && (entry.retryAt > stage.now() || entry.serial == mind.running ||
                                    causeRemains(stage, agent, entry.failures.back())))
        return {Verdict::Kind::Failed, entry.failures.back().reason};
    const bool isNext = nextEntry(stage, agent) == &entry;
    // A job never ends, so what cannot make it yield does not go next.
    const bool waitsForEver =
        running && running->isJob && mind.allows(running->rank.category) && !outranks(entry, *running);
    return {isNext && !waitsForEver ? Verdict::Kind::WaitingForCurrent : Verdict::Kind::Outranked};
}

std::string nameOf(const Verdict& verdict, const Rules& rules) {
    if (verdict.reason)
        return rules.reasons[verdict.reason].name;
    return verdict.kind == Verdict::Kind::Running     ? "running"
           : verdict.kind == Verdict::Kind::Outranked ? "outranked"
                                                      : "waiting_for_current";
}

const Entry* blockedEntryOf(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    if (mind.status != Status::Idle)
        return nullptr;
    // An entry that has not failed is about to be tried, and gives no reason yet.
    for (const Entry& entry : mind.queue)
        if (mind.allows(entry.rank.category) && !failuresOf(mind, entry).empty())
            return &entry;
    return nullptr;
}

const Failure* failureOf(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    const Entry* blocked = blockedEntryOf(stage, agent);
    if (blocked)
        return &failuresOf(mind, *blocked).back();
    return mind.status == Status::Stuck && !mind.failures.empty() ? &mind.failures.back() : nullptr;
}

const Entry* nextEntry(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    for (const Entry& entry : mind.queue)
        if (entry.serial != mind.running && isReady(mind, entry, stage.now()))
            return &entry;
    return nullptr;
}

StateId currentState(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    const Entry* entry = blockedEntryOf(stage, agent);
    if (!entry)
        entry = mind.isRunning() ? mind.runningEntry() : nextEntry(stage, agent);
    return entry ? entry->state : StateId();
}

Entry& enqueue(Stage& stage, AgentId agent, StateId state, Ref target, Rank rank) {
    Entry* entry = findEntry(stage.editMind(agent), state, target);
    if (!entry)
        entry = &addEntry(stage, agent, state, target, rank, stage.actor);
    if (!entry->asked || rank.priority > entry->asked->priority)
        entry->asked = rank;
    if (rank.priority > entry->rank.priority) {
        entry->rank = rank;
        entry->queued = stage.actor;
    }
    return resort(stage, agent, entry->serial);
}

void promote(Stage& stage, AgentId agent, std::int32_t serial) {
    Mind& mind = stage.editMind(agent);
    Entry& entry = withSerial(mind, serial);
    entry.serial = -mind.nextSerial++;
    entry.retryAt = 0;
    resort(stage, agent, entry.serial);
}

void dequeue(Stage& stage, AgentId agent, std::int32_t serial) {
    Mind& mind = stage.editMind(agent);
    const auto entry = std::ranges::find(mind.queue, serial, &Entry::serial);
    const Event event{.kind = EventKind::Dequeued, .agent = agent, .state = entry->state, .subject = entry->target};
    mind.queue.erase(entry);
    mind.queue.shrink_to_fit();
    stage.awaited[agent.index] = awaitedNews(stage, agent);
    stage.announce(event);
}

void followNeed(Stage& stage, AgentId agent, StateId state, NeedId need, std::optional<Rank> rank) {
    Mind& mind = stage.editMind(agent);
    Entry* entry = findEntry(mind, state, {});
    if (!entry && !rank)
        return;
    const bool isNew = !entry;
    if (isNew)
        entry = &addEntry(stage, agent, state, {}, *rank, {stage.now(), agent.index, Stamp::By::Agent});
    const bool runs = entry->serial == mind.running;
    if (rank || !runs)
        entry->need = rank ? need : NeedId();
    if (entry->asked && (!rank || entry->asked->priority >= rank->priority))
        rank = entry->asked;
    if (!rank && !runs)
        return dequeue(stage, agent, entry->serial);
    if (isNew || (rank && *rank != entry->rank && (!runs || rank->priority > entry->rank.priority))) {
        entry->rank = *rank;
        resort(stage, agent, entry->serial);
    }
}

bool shouldYield(Stage& stage, AgentId agent) {
    Mind& mind = stage.editMind(agent);
    const Entry& running = *mind.runningEntry();
    if (!mind.allows(running.rank.category))
        return true;
    for (Entry& entry : mind.queue) {
        if (&entry == &running)
            break;
        if (!outranks(entry, running) || !isReady(mind, entry, stage.now()))
            continue;
        // Nobody gets out of bed for a try that is bound to fail as the last one did.
        const auto remains = [&](const Failure& failure) { return causeRemains(stage, agent, failure); };
        if (!entry.onlySearched || entry.failures.empty() || !std::ranges::all_of(entry.failures, remains))
            return true;
        block(stage, agent, entry);
    }
    return false;
}

void block(Stage& stage, AgentId agent, Entry& entry) {
    constexpr int mostDoublings = 20;
    const Settings& settings = stage.rules.settings;
    if (entry.tries == 0)
        entry.failingSince = stage.now();
    const std::int64_t wait = std::int64_t{settings.firstRetry} << entry.tries;
    entry.tries = static_cast<std::uint8_t>(std::min(entry.tries + 1, mostDoublings));
    entry.retryAt = stage.now() + static_cast<Tick>(std::min<std::int64_t>(wait, settings.longestRetry));
    // News that came between a search and the end of its state found no blocked entry to wake.
    if (const Failure& last = entry.failures.back();
        last.search && last.tick < stage.world().newsHeardAt && !causeRemains(stage, agent, last))
        entry.retryAt = stage.now() + 1;
    stage.awaited[agent.index] = awaitedNews(stage, agent);
    announceEntry(stage, agent, entry);
}

void recheckBlocked(Stage& stage) {
    const std::uint64_t news = std::exchange(stage.editWorld().news, 0) | news::anything;
    const std::vector<Pos> openings = std::exchange(stage.editWorld().openings, {});
    if (news != news::anything)
        stage.editWorld().newsHeardAt = stage.now();
    // A tile that opened can help only those who can walk to it.
    std::vector<std::uint32_t> regions;
    const auto hearsOfOpenings = [&](AgentId agent) {
        if (openings.size() == news::mostOpenings)
            return true;
        if (regions.empty()) {
            for (const Pos at : openings)
                regions.push_back(stage.navigator().region(at, Passage::Any));
            std::ranges::sort(regions);
        }
        return std::ranges::binary_search(regions, stage.navigator().region(stage.body(agent).at, Passage::Any));
    };
    for (std::size_t i = 0; i < stage.awaited.size(); ++i) {
        std::uint64_t heard = stage.awaited[i] & news;
        if ((heard & news::opened) != 0 && !hearsOfOpenings(AgentId(i)))
            heard &= ~news::opened;
        if (heard != 0)
            recheck(stage, AgentId(i), heard);
    }
}

std::uint64_t awaitedNews(const Stage& stage, AgentId agent) {
    std::uint64_t bits = 0;
    for (const Entry& entry : stage.mind(agent).queue)
        for (const Failure& failure : entry.failures)
            bits |= failure.search ? newsFor(stage, failure) : 0;
    return bits;
}

} // namespace reeve
