#pragma once

#include "core/repair/coverage.h"
#include "core/repair/design.h"
#include "core/repair/trial.h"

namespace reeve::repair {

/// All that is known of a run that misses the goal.
struct Diagnosis {
    Miss miss;
    Coverage coverage;
    /// Those of the run, and those that `check` finds.
    std::vector<Problem> problems;
    std::vector<Problem> flaws;
    /// What `why` says of the agents that the miss is about.
    std::vector<Cause> causes;
};

/// How likely each place in a scenario is to hold the mistake. The figures only order the trials, and prove nothing.
class Suspects {
public:
    Suspects(const Design& design, const Diagnosis& diagnosis);

    /// About 1 for what a cause points at, and 0 for what the run makes no use of.
    double of(const JsonPath& path) const;
    /// Whether a cause or a finding of `check` names exactly this place.
    bool isPointedAt(const JsonPath& path) const;
    /// Whether the definition plays a part in the scenario. A type does only if there is one.
    bool isInUse(const std::string& definition) const { return inUse_.contains(definition); }
    /// False for the less suspect of a crowd of objects, agents or orders.
    bool isWorthEditing(const std::string& definition) const { return !passedOver_.contains(definition); }
    /// How many of the rules and orders in use name it.
    int mentionsOf(const std::string& definition) const;
    /// 1 if one definition names the other, less if they are linked through a third, and otherwise 0.
    double closeness(const std::string& one, const std::string& other) const;
    /// What the node at this pointer did, in all the states that inherit it. Null if it never ran.
    const Coverage::NodeUse* useOf(const std::string& node) const;

private:
    struct Lead {
        JsonPath path;
        double strength = 0;
    };

    void link();
    void findWhatIsInUse();
    void followCauses();
    bool followHours(const Problem& flaw);
    void followCause(const Cause& cause, double strength);
    void followGoal();
    void followSupply(GoodSet goods, double strength);
    void compareAgents();
    void spread();
    void thinOutCrowds();
    void point(const std::string& pointer, double strength);
    void suspect(ParamKind kind, const std::string& name, double strength);

    const Design& design_;
    const Diagnosis& diagnosis_;
    std::map<std::string, std::set<std::string>> names_;
    std::map<std::string, std::set<std::string>> namedBy_;
    std::set<std::string> inUse_;
    std::set<std::string> passedOver_;
    std::map<std::string, Coverage::NodeUse> nodeUses_;
    /// By definition: the places in it that something points at, and the suspicion of all of it.
    std::map<std::string, std::vector<Lead>> leads_;
    std::map<std::string, double> general_;
};

} // namespace reeve::repair
