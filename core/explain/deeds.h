#pragma once

#include "core/behavior/sim_view.h"
#include "core/explain/answer.h"

/// Recorded events, found and put into words.
namespace reeve::explain {

/// The journal's last entry of this kind about a subject that `accept` takes.
const Change* lastChange(const World& world, Change::What what, Ref subject, FunctionRef<bool(const Change&)> accept);
const Change* lastChange(const World& world, Change::What what, Ref subject);
/// The tile in `before` or `after` of a `Moved` entry.
Pos movedTile(std::int32_t bits);

/// What was done, without its time: "a wall was built at (4, 1)". `tiles` is how many the same event changed.
std::string deedText(const SimView& sim, const Change& change, std::size_t tiles = 1);
/// "wall", "water", or the name of what stands there.
std::string blockerText(const SimView& sim, Pos at);

/// A cause with the stamp's tick and author. `kindForAgent` is its kind if an agent or a recipe was the author. The
/// text is "At 09:12 `happened`.", or for what was so from the start "From the start, `happened`.".
Cause causeAt(const SimView& sim, Stamp stamp, std::string_view kindForAgent, Ref subject, const std::string& happened);

/// The cause that a journal entry is. `effect` ends its sentence.
Cause causeOf(const SimView& sim, const Change& change, const std::string& effect = {}, std::size_t tiles = 1);
/// Who did it: a name, "an order" or "the brain".
std::string authorText(const SimView& sim, Stamp stamp);
/// False for what was so from the start.
bool isEvent(const Cause& cause);

} // namespace reeve::explain
