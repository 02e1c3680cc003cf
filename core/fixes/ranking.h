#pragma once

#include "core/answers/answer.h"
#include "core/fixes/remedies.h"
#include "core/fixes/tally.h"

namespace reeve::explain {

/// How long a fix is tried: a day, or less in a crowd so that the answer stays quick.
Tick trialLength(const SimView& sim);
/// The orders of the steps, stamped with a tick.
Fix fixOf(const std::vector<Remedy>& steps, Tick tick);

/// The fixes that worked, judged by how the whole colony fared with each and with no change.
class Ranking {
public:
    /// Whether it is worth trying: there is room for it, and no fix here does the same or part of it.
    bool wants(const Fix& fix) const;
    /// Leaves it out, and returns false, if more died, or the others lost hours, and half of what the agent gained. A
    /// smaller cost to them is added to its proof.
    bool add(Fix fix, AgentId agent, const Tally& with, const Tally& without, Tick end);
    /// Gifts come last. Otherwise the fewest deaths come first, then undoing an order, the most output, and the least
    /// time lost.
    std::vector<Fix> best() const;

    /// How many were left out.
    int harmful = 0;

private:
    using Merit = std::tuple<bool, int, bool, std::int64_t, std::int64_t, std::size_t>;
    std::map<Merit, Fix> fixes_;
};

} // namespace reeve::explain
