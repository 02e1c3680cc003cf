#pragma once

#include "core/base/json.h"
#include "core/planning/brain.h"
#include "core/scenario/reader.h"
#include "tests/support/colony.h"

#include <algorithm>
#include <stdexcept>

namespace reeve::test {

inline Value colony(const std::vector<std::string>& rows, const std::string& keys) {
    Value root = json("{'reeve': 1, " + keys + "}");
    root.set("map", Value::object({{"rows", Value::Array(rows.begin(), rows.end())}}));
    return root;
}

/// A run, with the questions that the planners' tests ask.
class ColonyRun : public Simulation {
public:
    ColonyRun(const std::vector<std::string>& rows, const std::string& rest) : Simulation(loaded(colony(rows, rest))) {}
    explicit ColonyRun(const std::string& path) : Simulation(must(loadScenarioFile(path))) {}

    void runFor(Tick ticks) { runTo(now() + ticks); }
    bool order(const std::string& text) { return give(must(readOrder(json(text), scenario(), now()))).has_value(); }

    TypeId type(const std::string& name) const { return scenario().rules.types.find(name); }
    int count(const std::string& name) const { return sim().index().objectCount(type(name)); }
    const BrainState& brainState() const { return *brain(); }

    /// By its index in the file.
    const PlanStep& goal(int index) const { return *std::ranges::find(brainState().plan, index, &PlanStep::goal); }
    std::string verdict(int index) const { return std::string(nameOf(goal(index).status)) + ": " + goal(index).detail; }
    bool met(int index) const { return goal(index).status == GoalStatus::Met; }

    /// The building at which the agent has its first job.
    std::string jobOf(const std::string& agent) const {
        for (const Entry& entry : sim().mind(sim().find(agent).agent()).queue)
            if (entry.isJob)
                return sim().nameOf(entry.target);
        return {};
    }
    std::string account(const std::string& agent) const {
        return accountFor(sim(), &brainState(), sim().find(agent).agent()).value().text;
    }
    /// How many of the brain's orders contain the words.
    int ordersWith(const std::string& words) const {
        int found = 0;
        for (std::size_t at = 0; at < brainState().orders.size(); ++at)
            found += brainState().orders[at].text.find(words) != std::string::npos ? 1 : 0;
        return found;
    }

private:
    template <class T>
    static T must(Result<T> result) {
        if (!result)
            throw std::runtime_error(describe(result.error()));
        return std::move(*result);
    }
};

} // namespace reeve::test
