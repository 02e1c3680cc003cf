#pragma once

#include "core/base/progress.h"
#include "core/run/run_view.h"
#include "core/scenario/expectation.h"

namespace reeve {

/// How one expectation came out.
struct ExpectationResult {
    std::string name;
    bool held = false;
    /// When that was settled.
    Tick tick = 0;
    /// What was seen then: "stock(camp, wood) >= 200 is false (stock(camp, wood) is 100)".
    std::string text;
    /// Those that broke it or, for a guard about the colony, that work at what it names or else are not busy.
    std::vector<std::string> agents;
};

/// Follows one expectation through a run.
class Watch {
public:
    explicit Watch(const Expectation& watched) : expectation(watched) {}
    virtual ~Watch() = default;

    /// Returns when to look again, or `never` once it is settled.
    virtual Tick look(const RunView& view, Progress& progress) = 0;
    bool isSettled() const { return due == never; }
    bool hasFailed() const { return isSettled() && !result.held; }

    const Expectation& expectation;
    ExpectationResult result;
    Tick due = 0;
    /// How near it has come to holding, from 0 to 1: a half for 100 of the 200 wood that it asks for.
    double nearness = 0;

protected:
    bool isAboutEverybody() const { return expectation.agents.empty() && expectation.types.empty(); }
    bool isAbout(AgentId agent, const RunView& view) const {
        const auto names = [&](const std::string& id) { return view.find(id) == agent || view.nameOf(agent) == id; };
        return isAboutEverybody() || std::ranges::count(expectation.types, view.agentState(agent).type) > 0 ||
               std::ranges::any_of(expectation.agents, names);
    }
    Tick settle(const RunView& view, bool held, std::string text = {}) {
        result.held = held;
        result.tick = view.now();
        result.text = std::move(text);
        return never;
    }
    Tick failForWantOfAgents(const RunView& view) {
        return settle(view, false, "there was no agent for it to be about");
    }
};

} // namespace reeve
