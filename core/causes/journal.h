#pragma once

#include "core/answers/answer.h"
#include "core/behavior/sim_view.h"
#include "core/wording/causes.h"

#include <span>

/// Finds events in the world's journal, and makes causes of them.
namespace reeve::explain {

/// The journal without the entries of resources that are used up and grow back, which are most of a long run's. It
/// serves any moment of one run, as the journal only grows.
class ShortJournal {
public:
    /// Indices into the world's journal, in order of time. They last until the next call.
    std::span<const std::uint32_t> of(const World& world);
    /// As `lastChange`, for any kind but `Blocks`.
    const Change* last(const World& world, Change::What what, Ref subject, FunctionRef<bool(const Change&)> accept);
    const Change* last(const World& world, Change::What what, Ref subject) {
        return last(world, what, subject, [](const Change&) { return true; });
    }

private:
    std::vector<std::uint32_t> indices_;
    std::uint32_t read_ = 0;
};

/// The tile in `before` or `after` of a `Moved` entry.
Pos movedTile(std::int32_t bits);

/// What happened, without its time: "a wall was built at (4, 1)". `tiles` is how many the same event changed.
Fact changeFact(const SimView& sim, const Change& change, std::size_t tiles = 1);

/// A cause with the stamp's tick and author. `kindForAgent` is its kind if an agent or a recipe was the author.
Cause causeAt(const SimView& sim, Stamp stamp, Cause::Kind kindForAgent, Ref subject, const Fact& what,
              const Fact& effect = {});
/// For what was so from the start.
Cause setupCause(const SimView& sim, Ref subject, const Fact& what);
/// For a rule, which is so from the start. `what` is a whole sentence.
Cause ruleCause(const SimView& sim, Ref subject, const Fact& what, std::string where);
/// A journal entry as a cause.
Cause causeOf(const SimView& sim, const Change& change, const Fact& effect = {}, std::size_t tiles = 1);
/// Who did it: a name, "an order" or "the brain".
Fact authorOf(const SimView& sim, Stamp stamp);
/// False for a cause that was so from the start.
bool isEvent(const Cause& cause);

} // namespace reeve::explain
