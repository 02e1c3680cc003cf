#pragma once

#include "core/behavior/sim_editor.h"

namespace reeve {

Verdict verdictOf(const SimView& sim, AgentId agent, const Entry& entry);
/// For many entries of one queue, with its `nextEntry`.
Verdict verdictOf(const SimView& sim, AgentId agent, const Entry& entry, const Entry* next);
/// Why the agent may not do a category now. `reason` is nothing if it may.
Verdict permissionOf(const SimView& sim, AgentId agent, CategoryId category);

/// The entry whose failure is an idle agent's reason, and the failure behind an idle or stuck agent's reason. Null if
/// the reason is no failure.
const Entry* blockedEntryOf(const SimView& sim, AgentId agent);
const Failure* failureOf(const SimView& sim, AgentId agent);

/// The running state's last failure, unless the agent has got somewhere since.
const Failure* failureSinceProgress(const Mind& mind);
/// The failures of its last try, or of the try under way if that is the first.
const CompactVector<Failure>& failuresOf(const Mind& mind, const Entry& entry);
/// Whether the running entry gives way to this one at a pause point.
bool givesWay(const SimView& sim, const Mind& mind, const Entry& running, const Entry& entry);

/// Whether the entry is a task that is closed for an everyday reason, such as there being nothing to haul.
bool isClosedTask(const SimView& sim, const Mind& mind, const Entry& entry);
/// Null if it has no job.
const Entry* firstJob(const Mind& mind);
/// The entry that a free agent would start now.
const Entry* nextEntry(const SimView& sim, AgentId agent);

/// The state that runs, or whose failure is the reason, or that starts at the next tick.
StateId currentState(const SimView& sim, AgentId agent);

// For the engine.

/// Queues a state once: an entry that is already there keeps the higher priority. The reference lasts until the queue
/// next changes.
Entry& enqueue(SimEditor& sim, AgentId agent, StateId state, Ref target, Rank rank);
/// Queues the task of a kind of work, or changes its priority.
void enqueueTask(SimEditor& sim, AgentId agent, StateId state, ObjectId building, WorkId work, int level);
/// Puts an entry that is not running before all others of its priority, and unblocks it.
void promote(SimEditor& sim, AgentId agent, std::int32_t serial);
/// Removes an entry that is not running.
void dequeue(SimEditor& sim, AgentId agent, std::int32_t serial);
/// Makes the entry of a state follow what a need calls for: `rank`, or nothing.
void followNeed(SimEditor& sim, AgentId agent, StateId state, NeedId need, std::optional<Rank> rank);
/// Whether the running state should yield at a pause point.
bool shouldYield(SimEditor& sim, AgentId agent);
/// Blocks an entry after a failed try, for longer each time.
void block(SimEditor& sim, AgentId agent, Entry& entry);
/// Unblocks the entries whose search now passes. Only those that wait for a change in `World::news` are checked.
void recheckBlocked(SimEditor& sim);
/// The kinds of change (news.h) that could unblock one of the agent's entries.
std::uint64_t awaitedNews(const SimView& sim, AgentId agent);

} // namespace reeve
