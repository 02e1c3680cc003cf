#pragma once

#include "core/behavior/stage.h"

/// Every change to the physical world. These keep the caches, the stamps, the ledger and the news in step.
namespace reeve {

/// Adds to the journal, stamped with the stage's actor.
void record(Stage& stage, Change change);

/// Has an agent looked over at the end of the current order or step.
void touch(Stage& stage, AgentId agent);
/// Also calls its action early, as something that it relies on has changed.
void nudge(Stage& stage, AgentId agent);
/// Nudges every agent that has the thing in a slot or as its job.
void nudgeUsersOf(Stage& stage, Ref thing);

// Goods. Whoever makes or uses them, rather than moving them, also books them.

void addStock(Stage& stage, ObjectId id, GoodId good, int amount);
void addLoad(Stage& stage, AgentId agent, GoodId good, int amount);
/// Made if positive, used if negative.
void book(Stage& stage, GoodId good, int amount, Ref where);
/// Leaves the agent's load where it stands.
void dropLoad(Stage& stage, AgentId agent);
/// Removes an object of a type that vanishes, if it is empty.
void vanishIfEmpty(Stage& stage, ObjectId id);

// Objects.

/// Why an object of this type cannot stand there, or nothing. It may overlap `itself`, and replaces stumps.
std::string placingObstacle(const Stage& stage, TypeId type, Pos at, ObjectId itself = {});
/// With an empty id it is named by its glyph.
ObjectId addObject(Stage& stage, const ObjectSpec& spec);
ObjectId addGlyphObject(Stage& stage, TypeId type, Pos at);
/// Its goods count as used.
void removeObject(Stage& stage, ObjectId id);
void moveObject(Stage& stage, ObjectId id, Pos to);
/// It keeps its id and its goods, gains the new type's, and takes its radius and capacity.
void transformObject(Stage& stage, ObjectId id, TypeId into);
/// An id that nothing has or had, such as `crate#12`.
std::string unusedId(const Stage& stage, const std::string& stem);

// Tiles.

void setTerrain(Stage& stage, Pos at, Terrain terrain);
/// Puts an agent on a tile at once, in the middle of a step or not.
void putAgent(Stage& stage, AgentId agent, Pos at);
/// Puts each agent whose tile has become blocked on the nearest walkable one.
void displaceAgents(Stage& stage);

} // namespace reeve
