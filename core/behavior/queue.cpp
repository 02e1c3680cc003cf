#include "core/behavior/queue.h"

#include "core/behavior/tasks.h"
#include "core/world/news.h"

#include <numeric>

namespace reeve {
namespace {

bool isReady(const Mind& mind, const Entry& entry, Tick now) {
    return mind.allows(entry.rank.category) && entry.retryAt <= now;
}

bool outranks(const SimView& sim, const Mind& mind, const Entry& entry, const Entry& running) {
    if (entry.rank.priority != running.rank.priority)
        return entry.rank.priority > running.rank.priority;
    // A job that an order gave goes before any task.
    if (entry.work || running.work)
        return running.work && (entry.work ? displaces(sim, mind, entry, running) : entry.isJob);
    return entry.isJob && running.isJob && entry.serial < running.serial;
}

Entry& withSerial(Mind& mind, std::int32_t serial) {
    return *std::ranges::find(mind.queue, serial, &Entry::serial);
}

void announceEntry(SimEditor& sim, AgentId agent, const Entry& entry) {
    sim.announce({.kind = EventKind::Queued, .agent = agent, .state = entry.state, .subject = entry.target});
}

Entry& resort(SimEditor& sim, AgentId agent, std::int32_t serial) {
    Mind& mind = sim.editMind(agent);
    std::sort(mind.queue.begin(), mind.queue.end(), [](const Entry& a, const Entry& b) {
        return std::tie(b.rank.priority, a.level, a.work, a.serial) <
               std::tie(a.rank.priority, b.level, b.work, b.serial);
    });
    Entry& entry = withSerial(mind, serial);
    announceEntry(sim, agent, entry);
    return entry;
}

Entry* findEntry(Mind& mind, StateId state, Ref target) {
    for (Entry& entry : mind.queue)
        if (entry.state == state && entry.target == target)
            return &entry;
    return nullptr;
}

Entry& addEntry(SimEditor& sim, AgentId agent, StateId state, Ref target, Rank rank, Stamp by) {
    Mind& mind = sim.editMind(agent);
    // Most queues are short, and there may be very many.
    mind.queue.reserve(mind.queue.size() + 1);
    mind.queue.push_back({.state = state, .rank = rank, .target = target, .serial = mind.nextSerial++, .queued = by});
    return mind.queue.back();
}

bool causeRemains(const SimView& sim, AgentId agent, const Failure& failure) {
    return failure.search && obstacleOf(sim, agent, *failure.search) == failure.reason;
}

void recheck(SimEditor& sim, AgentId agent, std::uint64_t news) {
    for (const Entry& entry : sim.intent(agent).queue) {
        if (entry.retryAt <= sim.now())
            continue;
        const bool mayWork = std::ranges::any_of(entry.failures, [&](const Failure& failure) {
            return failure.search && (newsFor(sim, agent, failure) & news) != 0 && !causeRemains(sim, agent, failure);
        });
        if (mayWork) {
            withSerial(sim.editMind(agent), entry.serial).retryAt = sim.now();
            sim.alarms.set(agent, sim.now());
            announceEntry(sim, agent, entry);
        }
    }
}

} // namespace

bool givesWay(const SimView& sim, const Mind& mind, const Entry& running, const Entry& entry) {
    return outranks(sim, mind, entry, running) || !mind.allows(running.rank.category);
}

const CompactVector<Failure>& failuresOf(const Mind& mind, const Entry& entry) {
    return entry.failures.empty() && entry.serial == mind.running ? mind.failures : entry.failures;
}

Verdict permissionOf(const SimView& sim, AgentId agent, CategoryId category) {
    const Mind& mind = sim.mind(agent);
    Verdict verdict{Verdict::Kind::NotAllowed};
    if (mind.allows(category))
        return verdict;
    if (mind.scaredUntil > sim.now()) {
        verdict.reason = reason::scared;
        verdict.until = mind.scaredUntil == never ? std::nullopt : std::optional(mind.scaredUntil);
        return verdict;
    }
    verdict.reason = reason::offSchedule;
    std::optional<Tick> wait = category == category::scared ? std::nullopt : std::optional(0);
    if (mind.schedule)
        wait = sim.rules.schedules[mind.schedule].untilAllowed(category, sim.clock, sim.now());
    if (wait > 0)
        verdict.until = sim.now() + *wait;
    if (wait == 0)
        for (const NeedId need : sim.typeOf(agent).needs)
            if ((mind.lowNeeds >> need.index & 1) != 0 && sim.rules.needs[need].low->replaces == category)
                return {Verdict::Kind::NotAllowed, sim.rules.needs[need].low->reason};
    return verdict;
}

Verdict verdictOf(const SimView& sim, AgentId agent, const Entry& entry) {
    return verdictOf(sim, agent, entry, nextEntry(sim, agent));
}

Verdict verdictOf(const SimView& sim, AgentId agent, const Entry& entry, const Entry* next) {
    const Mind& mind = sim.mind(agent);
    // A try that only searches leaves the agent idle, and its entry failed.
    const CompactVector<Failure>& failures = failuresOf(mind, entry);
    const bool retries = mind.status == Status::Idle && !failures.empty();
    if (entry.serial == mind.running && !retries)
        return {Verdict::Kind::Running};
    if (!mind.allows(entry.rank.category))
        return permissionOf(sim, agent, entry.rank.category);
    const Entry* running = mind.runningEntry();
    // An entry whose retry is due still counts as failed, unless the cause has gone.
    if (!failures.empty() &&
        (entry.retryAt > sim.now() || entry.serial == mind.running || causeRemains(sim, agent, failures.back())))
        return {Verdict::Kind::Failed, failures.back().reason};
    const bool isNext = next == &entry;
    // A job never ends, so an entry that cannot make it yield would wait for ever.
    const bool waitsForEver = running && running->isJob && !givesWay(sim, mind, *running, entry);
    return {isNext && !waitsForEver ? Verdict::Kind::WaitingForCurrent : Verdict::Kind::Outranked};
}

const Entry* blockedEntryOf(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    if (mind.status != Status::Idle)
        return nullptr;
    // An entry that has not failed is about to be tried, and gives no reason yet.
    const Entry* closed = nullptr;
    for (const Entry& entry : mind.queue) {
        if (!mind.allows(entry.rank.category) || failuresOf(mind, entry).empty())
            continue;
        if (!isClosedTask(sim, mind, entry))
            return &entry;
        closed = closed ? closed : &entry;
    }
    return closed;
}

bool isClosedTask(const SimView& sim, const Mind& mind, const Entry& entry) {
    return entry.work && !failuresOf(mind, entry).empty() &&
           sim.accepts(entry.state, entry.target, failuresOf(mind, entry).back().reason);
}

const Failure* failureOf(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Entry* blocked = blockedEntryOf(sim, agent);
    if (blocked)
        return &failuresOf(mind, *blocked).back();
    return mind.status == Status::Stuck && !mind.walk.wait ? failureSinceProgress(mind) : nullptr;
}

const Failure* failureSinceProgress(const Mind& mind) {
    return mind.failures.empty() || mind.failures.back().tick < mind.progressAt ? nullptr : &mind.failures.back();
}

const Entry* firstJob(const Mind& mind) {
    const auto found = std::ranges::find_if(mind.queue, &Entry::isJob);
    return found == mind.queue.end() ? nullptr : &*found;
}

const Entry* nextEntry(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Entry* task = nullptr;
    for (const Entry& entry : mind.queue) {
        if (entry.serial == mind.running || !isReady(mind, entry, sim.now()))
            continue;
        if (!entry.work)
            return task ? task : &entry;
        if (!task || leadOf(sim, agent, entry, *task) != Lead::None)
            task = &entry;
    }
    return task;
}

StateId currentState(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Entry* entry = blockedEntryOf(sim, agent);
    if (!entry)
        entry = mind.isRunning() ? mind.runningEntry() : nextEntry(sim, agent);
    return entry ? entry->state : StateId();
}

Entry& enqueue(SimEditor& sim, AgentId agent, StateId state, Ref target, Rank rank) {
    Entry* entry = findEntry(sim.editMind(agent), state, target);
    if (!entry)
        entry = &addEntry(sim, agent, state, target, rank, sim.actor);
    if (!entry->asked || rank.priority > entry->asked->priority)
        entry->asked = rank;
    // Whoever asks for a task takes it out of the order of its kind of work.
    entry->level = 0;
    if (std::exchange(entry->work, {}) || rank.priority > entry->rank.priority) {
        entry->rank = rank.priority < entry->rank.priority ? entry->rank : rank;
        entry->queued = sim.actor;
    }
    return resort(sim, agent, entry->serial);
}

void enqueueTask(SimEditor& sim, AgentId agent, StateId state, ObjectId building, WorkId work, int level) {
    const Rank rank{Priority::JobNormal, category::work};
    Entry* entry = findEntry(sim.editMind(agent), state, building);
    if (!entry)
        entry = &addEntry(sim, agent, state, building, rank, sim.actor);
    entry->asked = rank;
    entry->isJob = true;
    entry->work = work;
    entry->level = static_cast<std::uint8_t>(level);
    resort(sim, agent, entry->serial);
}

void promote(SimEditor& sim, AgentId agent, std::int32_t serial) {
    Mind& mind = sim.editMind(agent);
    Entry& entry = withSerial(mind, serial);
    entry.serial = -mind.nextSerial++;
    entry.retryAt = 0;
    resort(sim, agent, entry.serial);
}

void dequeue(SimEditor& sim, AgentId agent, std::int32_t serial) {
    Mind& mind = sim.editMind(agent);
    const auto entry = std::ranges::find(mind.queue, serial, &Entry::serial);
    const Event event{.kind = EventKind::Dequeued, .agent = agent, .state = entry->state, .subject = entry->target};
    mind.queue.erase(entry);
    mind.queue.shrink_to_fit();
    sim.awaited[agent.index] = awaitedNews(sim, agent);
    sim.announce(event);
}

void followNeed(SimEditor& sim, AgentId agent, StateId state, NeedId need, std::optional<Rank> rank) {
    Mind& mind = sim.editMind(agent);
    Entry* entry = findEntry(mind, state, {});
    if (!entry && !rank)
        return;
    const bool isNew = !entry;
    if (isNew)
        entry = &addEntry(sim, agent, state, {}, *rank, {sim.now(), agent.index, Stamp::By::Agent});
    const bool runs = entry->serial == mind.running;
    if (rank || !runs)
        entry->need = rank ? need : NeedId();
    if (entry->asked && (!rank || entry->asked->priority >= rank->priority))
        rank = entry->asked;
    if (!rank && !runs)
        return dequeue(sim, agent, entry->serial);
    if (isNew || (rank && *rank != entry->rank && (!runs || rank->priority > entry->rank.priority))) {
        entry->rank = *rank;
        resort(sim, agent, entry->serial);
    }
}

bool shouldYield(SimEditor& sim, AgentId agent) {
    Mind& mind = sim.editMind(agent);
    const Entry& running = *mind.runningEntry();
    if (!mind.allows(running.rank.category) || (running.work && isWithdrawn(sim, agent, running)))
        return true;
    for (Entry& entry : mind.queue) {
        // A task that has risen may stand after the running one.
        if (&entry == &running && !running.work)
            break;
        if (&entry == &running || !outranks(sim, mind, entry, running) || !isReady(mind, entry, sim.now()))
            continue;
        // Do not interrupt the running state for a try that is bound to fail as the last one did.
        const auto remains = [&](const Failure& failure) { return causeRemains(sim, agent, failure); };
        if (!entry.onlySearched || entry.failures.empty() || !std::ranges::all_of(entry.failures, remains))
            return true;
        block(sim, agent, entry);
    }
    return false;
}

void block(SimEditor& sim, AgentId agent, Entry& entry) {
    constexpr int mostDoublings = 20;
    const Settings& settings = sim.rules.settings;
    if (entry.tries == 0)
        entry.failingSince = sim.now();
    const std::int64_t wait = std::int64_t{settings.firstRetry} << entry.tries;
    entry.tries = static_cast<std::uint8_t>(std::min(entry.tries + 1, mostDoublings));
    entry.retryAt = sim.now() + static_cast<Tick>(std::min<std::int64_t>(wait, settings.longestRetry));
    // The world may have changed between the failed search and now, while the entry was not yet blocked.
    if (const Failure& last = entry.failures.back();
        last.search && last.tick < sim.world().newsHeardAt && !causeRemains(sim, agent, last))
        entry.retryAt = sim.now() + 1;
    sim.awaited[agent.index] = awaitedNews(sim, agent);
    announceEntry(sim, agent, entry);
}

void recheckBlocked(SimEditor& sim) {
    sim.coasting.bringNews(std::reduce(sim.awaited.begin(), sim.awaited.end(), std::uint64_t{0}, std::bit_or()));
    const std::uint64_t news = std::exchange(sim.editWorld().news, 0) | news::anything;
    const std::vector<Pos> openings = std::exchange(sim.editWorld().openings, {});
    if (news != news::anything)
        sim.editWorld().newsHeardAt = sim.now();
    // A tile that opened can help only those who can walk to it.
    std::vector<std::uint32_t> regions;
    const auto hearsOfOpenings = [&](AgentId agent) {
        if (openings.size() == news::mostOpenings)
            return true;
        if (regions.empty()) {
            for (const Pos at : openings)
                regions.push_back(sim.navigator().region(at, Passage::Any));
            std::ranges::sort(regions);
        }
        return std::ranges::binary_search(regions, sim.navigator().region(sim.body(agent).at, Passage::Any));
    };
    for (std::size_t i = 0; i < sim.awaited.size(); ++i) {
        std::uint64_t heard = sim.awaited[i] & news;
        const auto isBlocked = [&](const Entry& entry) { return entry.retryAt > sim.now(); };
        if (heard == 0 || std::ranges::none_of(sim.intent(AgentId(i)).queue, isBlocked))
            continue;
        if ((heard & news::opened) != 0 && !hearsOfOpenings(AgentId(i)))
            heard &= ~news::opened;
        if (heard != 0)
            recheck(sim, AgentId(i), heard);
    }
}

std::uint64_t awaitedNews(const SimView& sim, AgentId agent) {
    std::uint64_t bits = 0;
    for (const Entry& entry : sim.mind(agent).queue)
        for (const Failure& failure : entry.failures)
            bits |= failure.search ? newsFor(sim, agent, failure) : 0;
    return bits;
}

} // namespace reeve
