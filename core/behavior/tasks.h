#pragma once

#include "core/behavior/sim_editor.h"

/// Kinds of work. An agent has a job in its queue for every building of each kind that it has a priority for. Such a
/// job is called a task, and fails, waits and is explained like any other. What differs is the order, and who may start
/// one.

namespace reeve {

/// Gives the agent the tasks that its priorities call for, and takes away those that they do not.
void updateTasks(SimEditor& sim, AgentId agent);
/// Gives the task of a new building to all who do its kind of work.
void offerTask(SimEditor& sim, ObjectId building);

/// A task's priority now: 1 is the first, and one that has waited long enough rises to 0.
int priorityOf(const SimView& sim, const Mind& mind, const Entry& task);
/// When nobody was last at it, or it was last known to be closed.
Tick waitingSince(const SimView& sim, const Entry& task);
/// When the order of the agent's tasks, or its right to the running one, may next change unannounced.
Tick nextRise(const SimView& sim, const Mind& mind);

/// What puts one task before another.
enum class Lead : std::uint8_t { None, Priority, Waited, Kind, Rank, Nearer, Older };
/// `None` unless `one` goes before `other`.
Lead leadOf(const SimView& sim, AgentId agent, const Entry& one, const Entry& other);
/// Whether the lead is enough for the running task to yield. Rank and distance only choose among equals.
bool displaces(const SimView& sim, const Mind& mind, const Entry& task, const Entry& running);

/// How many may take a building's task at once. 0 for any number.
int crewSizeOf(const SimView& sim, ObjectId building);
/// Whether there is no place left for this agent.
bool hasFullCrew(const SimView& sim, ObjectId building, AgentId agent);
/// The search that fails if the agent may not take the task.
Search taskSearch(const SimView& sim, const Entry& task);
/// Whether the agent may not do a task: the guard does not hold, or it is another's.
bool isWithdrawn(const SimView& sim, AgentId agent, const Entry& task);
/// Whether one of the crew has only just set about the task, and may yet find that it cannot be done.
bool isBeingTried(const SimView& sim, ObjectId building);

/// Call these as a job starts and ends.
void joinCrew(SimEditor& sim, AgentId agent, const Entry& job);
void leaveCrew(SimEditor& sim, AgentId agent, const Entry& job);

} // namespace reeve
