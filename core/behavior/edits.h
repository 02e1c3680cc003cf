#pragma once

#include "core/behavior/sim_editor.h"

/// Every change to the physical world. These keep the caches, the stamps, the ledger and the news in step.
namespace reeve {

/// Adds to the journal, stamped with `SimEditor::actor`.
void record(SimEditor& sim, Change change);

/// Marks an agent to have its status worked out again at the end of the current order or step.
void touch(SimEditor& sim, AgentId agent);
/// The same, and runs its action early, because something that the action relies on has changed.
void wake(SimEditor& sim, AgentId agent);
/// Wakes every agent that has the thing in a slot or as its job.
void wakeUsersOf(SimEditor& sim, Ref thing);

// Goods. Code that makes or uses them up, rather than moving them, must also call `book`.

// `age` is that of goods which are added, and counts only if they spoil.
void addStock(SimEditor& sim, ObjectId id, GoodId good, int amount, StockCause cause, Tick age = 0);
void addLoad(SimEditor& sim, AgentId agent, GoodId good, int amount, Tick age = 0);
/// With no good, it has none.
void setTool(SimEditor& sim, AgentId agent, GoodId good, Tick age = 0);
/// Enters goods in the ledger: made if positive, used if negative.
void book(SimEditor& sim, GoodId good, int amount, Ref where);
/// Leaves the agent's load where it stands.
void dropLoad(SimEditor& sim, AgentId agent);
void dropTool(SimEditor& sim, AgentId agent);
/// Removes an object of a type that vanishes, if it is empty.
void vanishIfEmpty(SimEditor& sim, ObjectId id);

// Objects.

/// Why an object of this type cannot stand there, or nothing. It may overlap `itself`, and replaces stumps.
std::string placingObstacle(const SimView& sim, TypeId type, Pos at, ObjectId itself = {});
/// With an empty id it is named by its glyph.
ObjectId addObject(SimEditor& sim, const ObjectSpec& spec);
ObjectId addGlyphObject(SimEditor& sim, TypeId type, Pos at);
/// Removes an object, and books its goods as used.
void removeObject(SimEditor& sim, ObjectId id);
void moveObject(SimEditor& sim, ObjectId id, Pos to);
/// Changes an object's type. It keeps its id and goods, and takes the new type's goods, radius and capacity.
void transformObject(SimEditor& sim, ObjectId id, TypeId into);
/// Replaces an object by ground. Its goods, and what lay on it, are left on the nearest open tile.
void turnIntoTile(SimEditor& sim, ObjectId id, Terrain terrain);
/// With no agent, it is nobody's.
void setOwner(SimEditor& sim, ObjectId id, AgentId owner);
void setLocked(SimEditor& sim, ObjectId id, bool locked);
/// An id that nothing has or had, such as `crate#12`.
std::string unusedId(const SimView& sim, const std::string& stem);

// Tiles.

void setTerrain(SimEditor& sim, Pos at, Terrain terrain);
/// Puts an agent on a tile at once, in the middle of a step or not.
void putAgent(SimEditor& sim, AgentId agent, Pos at);
/// Puts each agent whose tile has become blocked, or locked against it, on the nearest walkable one.
void displaceAgents(SimEditor& sim);

} // namespace reeve
