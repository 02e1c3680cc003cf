#pragma once

#include "tests/audit/witness.h"

namespace reeve::test {

/// One fact of an answer, with what it is said of. A check may change the latter for the facts inside its own.
struct Assertion {
    enum class Tense : std::uint8_t {
        /// So at the end of `tick`.
        Now,
        /// Came about in `tick`.
        Event,
        /// A failure between `from` and `tick`.
        Recorded,
        /// So from the start up to `tick`.
        Always
    };

    const Witness& run;
    Fact fact;
    Tick tick = 0;
    Tick from = 0;
    Tense tense = Tense::Now;
    /// With none, any agent will do.
    AgentId agent;
    /// The queue entry, and the rule, that it is about.
    StateId state;
    Ref target;
    std::string where;
    /// Set by a check that has dealt with the facts inside.
    bool isLeaf = false;

    template <class T>
    const T& get(std::size_t index) const {
        return std::get<T>(fact.details->at(index).value);
    }
    Assertion about(const Fact& inner) const;
    Ref ref(std::size_t index) const;
    ObjectId object(std::size_t index) const { return ref(index).object(); }
    AgentId who(std::size_t index) const { return ref(index).agent(); }
    const std::string& name(std::size_t index) const { return get<RuleName>(index).name; }
    double number(std::size_t index) const { return get<double>(index); }
    Tick when(std::size_t index) const { return get<When>(index).tick.value_or(-1); }
    Tick span(std::size_t index) const { return static_cast<Tick>(get<TimeSpan>(index).ticks); }
    /// From a name, or from a `say::task`.
    StateId stateAt(std::size_t index) const;
    /// From a node's name and that of its state, or with no state of any.
    std::vector<NodeId> nodes(std::size_t index, StateId owner = {}) const;
    GoodSet goods(std::size_t index) const;

    const Rules& rules() const { return run.rules(); }
    const World& world() const { return run.at(tick).world; }
    const Mind& mind(AgentId id) const { return run.at(tick).minds.at(id.index); }
    const Clock& clock() const { return run.scenario().clock; }
    const Entry* entry(AgentId id, StateId wanted, Ref at = {}) const;
    bool anyAgent(FunctionRef<bool(AgentId)> holds) const;
    /// At the end of every tick from `first` to `tick`.
    bool throughout(Tick first, FunctionRef<bool(const State&)> holds) const;
    /// Whether the goods that a fact lists are those of the stock.
    bool isStock(std::size_t index, const Goods& stock) const;

    // The rules of docs/work.md, worked out afresh in colony_checks.cpp.
    StoreRule storeRule(ObjectId id, GoodId good) const;
    bool takesMore(ObjectId id, GoodId good) const;
    std::int64_t stored(GoodId good) const;
    /// Nobody if the owner is dead or gone.
    AgentId owner(ObjectId id) const;
    bool isLockedAgainst(ObjectId id, AgentId walker) const;
    bool canReach(AgentId walker, Ref goal, bool mindsLocks) const;
    bool worksAt(AgentId worker, Ref building) const;
    int placesAt(ObjectId building) const;
    /// Whether some `if` of the rules fails for the candidate, and `test` takes it with what it read.
    bool isRuledOut(AgentId seeker, Ref candidate, FunctionRef<bool(const Guard&, const std::string&)> test) const;
};

/// Returns whether the fact is true.
using Check = bool (*)(Assertion&);
using Checks = std::map<const Pattern*, Check>;

Checks statusChecks();
Checks deathAndUsageChecks();
Checks searchChecks();
Checks failureChecks();
Checks ruleRefusalChecks();
Checks taskChecks();
Checks trafficChecks();
Checks colonyCauseChecks();
Checks changeChecks();
Checks deedChecks();
Checks setupChecks();
Checks supplyChecks();
Checks graphChecks();
Checks needChecks();

} // namespace reeve::test
