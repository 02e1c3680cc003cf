#pragma once

#include "core/edit/edited_scenario.h"
#include "core/flow/flow_graph.h"

// Edits that build a chain of goods a link at a time, with the goods, jobs and offers that each link needs.

namespace reeve {

/// One new link.
struct ChainStep {
    enum class Kind : std::uint8_t {
        /// It makes its output by itself, as a planter does.
        Source,
        /// Its workers take the input a unit at a time from objects within its radius.
        Gatherer,
        Workshop,
        /// Its workers bring the input a load at a time.
        Store
    };

    Kind kind = Kind::Workshop;
    /// The type. One that exists is changed.
    std::string name;
    std::string icon;
    /// The type that the input comes from, if it is known.
    std::string from;
    /// Goods that do not exist are added.
    std::string input;
    int inputCount = 1;
    std::string output;
    int outputCount = 1;
    Value ticks;
    /// The need that the output is to meet, if any.
    std::string need;
};

void addChainStep(EditedScenario& scenario, const ChainStep& step);

/// Makes a good go from objects of one type to those of another, or to a need. Says why not if it cannot.
[[nodiscard]] tl::expected<void, std::string> linkChain(EditedScenario& scenario, const std::string& from,
                                                        const FlowNode& to, const std::string& good);

/// The needs that use up a good.
std::vector<std::string> needsThatUseGoods(const Rules& rules);

} // namespace reeve
