#pragma once

#include "core/flow/flow_output.h"
#include "tests/support/colony.h"

namespace reeve::test {

Flow flowOf(const ScenarioPtr& scenario, Tick to, Tick from = 0);
/// All zeros for a good or an object that is not listed.
GoodFlow goodOf(const Flow& flow, const std::string& name);
ObjectUse useOf(const Flow& flow, const std::string& id);
/// Such as `kitchen: nobody works here; farm: does not offer its wheat`.
std::string deadEndsOf(const FlowGraph& graph);

/// A source, some workshops in a row, and a stall that sells the last good for `coin`. Each workshop has one worker,
/// and all have time to spare but the stage `slow`. The source is stage 0, and the stall the last.
struct Chain {
    Value scenario;
    int stages = 0;
    int slow = 0;
};
Chain randomChain(std::uint64_t seed);

/// The examples, the colonies that repairs are tried on, and `count` each of random colonies, rules and chains.
std::vector<std::pair<std::string, ScenarioPtr>> assortedScenarios(int count, Tick ticks);

} // namespace reeve::test
