#pragma once

#include "core/wording/fact.h"

namespace reeve {

/// When words are spoken. A time goes without its day only if that is the day of `now`.
struct Voice {
    Clock clock;
    Tick now = 0;
};

/// With a capital first, unless it begins with an id or with someone else's words. Empty for no fact.
std::string sentence(const Fact& fact, const Voice& voice);
/// To go inside a sentence, or after a colon.
std::string clause(const Fact& fact, const Voice& voice);

/// "a, b and 12 others": at most `most` items.
std::string listedBriefly(std::vector<std::string> names, std::size_t most = 4);

} // namespace reeve
