#pragma once

#include "core/behavior/sim_editor.h"

/// What the rules of stores allow, and how goods age in them.

namespace reeve {

/// Whether any object may have rules for its goods.
inline bool hasStoreRules(const SimView& sim) {
    return sim.rules.hasStores || sim.world().stores.size() > 0;
}

/// Which rule keeps a search's job from a good that an object holds, if any does.
enum class Withheld : std::uint8_t { No, Reserve, Priority, NotTaken };
Withheld withheld(const SimView& sim, const Search& search, ObjectId from, GoodId good);
/// How many of the `units` of a good that are in an object the search may have.
int spareOf(const SimView& sim, const Search& search, ObjectId from, GoodId good, int units);
/// The goods that the search would put into the object, if that takes none of them.
GoodSet refusedGoods(const SimView& sim, const Search& search, ObjectId into);
void setStoreRules(SimEditor& sim, ObjectId id, const StoreRules& rules);

/// The mean age of an object's stock of a good. 0 for one that does not spoil.
Tick ageOf(const SimView& sim, ObjectId id, GoodId good);
/// Call this after `added` units of some age have joined a stock, or after the stock or its rules changed otherwise.
void noteAge(SimEditor& sim, ObjectId id, GoodId good, int added = 0, Tick age = 0);
void spoilDueGoods(SimEditor& sim);

} // namespace reeve
