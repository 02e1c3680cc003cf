#pragma once

#include "core/planning/plan.h"

namespace reeve::planning {

/// An amount of each good, indexed by `GoodId`.
using Amounts = std::vector<std::int64_t>;

constexpr std::int64_t ceilingOf(std::int64_t amount, std::int64_t unit) {
    return (amount + unit - 1) / unit;
}

constexpr int bounded(std::int64_t amount) {
    return static_cast<int>(std::clamp<std::int64_t>(amount, 0, limits::stock));
}

std::int64_t sumOf(const Amounts& amounts, const GoodSet& goods);
/// Takes up to `amount`, and returns what it could not.
std::int64_t draw(Amounts& amounts, const GoodSet& goods, std::int64_t amount);

/// Goods that a step lacks.
struct Demand {
    GoodSet goods;
    std::string name;
    std::int64_t missing = 0;
    /// Whether they are used up as they come, so that a full building will soon have room again.
    bool flows = false;
};

/// Breaks the goals down, for one round of the brain. Each function that takes a step adds that step's subgoals, and
/// returns false if the step is impossible.
class Planner {
public:
    Planner(const ColonyView& colony, const Crew& crew, BrainState& brain);
    Plan plan() &&;

private:
    using Step = std::int32_t;

    /// What the plan has reserved so far. It is rolled back when a branch turns out impossible.
    struct Reservations {
        std::vector<Vacancy> vacancies;
        std::optional<Placement> placement;
        /// The goods in store that no earlier step will use.
        Amounts freeForSteps;
        /// The goods in store that no earlier construction will use.
        Amounts freeForBuildings;
    };

    /// Whether some buildings can get the inputs for one round, and whether all that they lack can be produced.
    struct Inputs {
        bool possible = true;
        bool moreToCome = true;
    };

    void countStores();
    Step add(Step parent, std::string title);
    bool impossible(Step step, std::string why);
    void met(Step step, std::string detail);
    /// Why a building cannot be used, or nothing. Danger counts only once it has lasted.
    std::string whyUnusable(ObjectId building, bool sourcesSafe);
    void pursue(BrainState::GoalMemory& memory);
    /// Takes the first way that is possible. If none is, they all stay in the plan, to say why.
    bool firstOf(Step step, std::vector<TypeId> ways, FunctionRef<bool(TypeId)> attempt);
    void dropSteps(Step from, Step to);
    Vacancy& vacancyFor(TypeId type, Step step);
    /// The workers that so many ticks of work take by the goal's deadline. 0 without one.
    int workersToBeInTime(std::int64_t work) const;
    static void offer(Vacancy& vacancy, const std::vector<Vacancy::Opening>& openings);
    static std::string explained(const std::string& unusable, const std::string& why);

    // In plan_goods.cpp.
    bool produce(Step step, const Demand& demand);
    bool gather(Step parent, TypeId type, const Demand& demand);
    /// How many new camps to work on, to bring so many more units within reach.
    int campsFor(TypeId type, const GoodSet& goods, std::int64_t units) const;
    /// What the sources of these goods hold, plus the loads on their way. `enough` if a recipe makes more.
    std::int64_t obtainable(const GoodSet& goods, std::int64_t enough) const;
    /// How many new workshops a crowd can use for so many rounds, beside these.
    std::int64_t workshopsToAdd(TypeId type, const Recipe& recipe, const std::vector<ObjectId>& buildings,
                                std::int64_t rounds) const;
    bool make(Step parent, TypeId type, const Demand& demand);

    // In plan_buildings.cpp.
    bool hasRoom(ObjectId building) const;
    /// Up to `most` buildings that can be worked, those with workers or inputs first. `unusable` says why one cannot.
    std::vector<ObjectId> usable(TypeId type, std::int64_t most, bool mayBeFull, std::string& unusable);
    /// What the building has of an input, with what its workers are bringing.
    std::int64_t heldBy(ObjectId building, const Recipe::Input& input) const;
    /// Whether the building, or with none a new one, could do so many rounds with what there is.
    bool covered(const Recipe& recipe, ObjectId building, std::int64_t rounds, const Amounts& stock) const;
    /// Adds a subgoal for each input: for `rounds` shared among the buildings, and `later` in buildings yet to stand.
    Inputs supply(Step step, const Recipe& recipe, const std::vector<ObjectId>& buildings, std::int64_t rounds,
                  std::int64_t later);
    bool buildAny(Step step, const std::vector<TypeId>& types, int count);
    bool build(Step parent, TypeId type, int count);
    /// Builds more of a type that is in use already. If that is impossible, the plan goes on without them.
    void buildMore(Step parent, TypeId type, std::int64_t count);
    /// Asks the Building Agent for up to `wanted` sites, as far as they can be paid for, beside those `begun`.
    bool findSites(Step parent, TypeId type, std::int64_t wanted, std::int64_t begun);

    const ColonyView& colony_;
    const SimView& sim_;
    const Rules& rules_;
    const PlanRules& plans_;
    const Crew& crew_;
    BrainState& brain_;
    /// The last round's unsafe buildings.
    std::vector<BrainState::UnsafeBuilding> unsafeBefore_;
    /// The goods in all the stores, and in those that a worker can fetch from.
    Amounts stocked_;
    Amounts offered_;
    int load_;

    std::vector<PlanStep> steps_;
    Reservations reserved_;
    const Goal* goal_ = nullptr;
    std::int32_t goalIndex_ = 0;
    std::size_t firstStep_ = 0;
    /// The goal's deadline, while that matters.
    Tick deadline_ = never;
    /// The types being built, or worked at, further up the tree.
    std::vector<TypeId> building_;
    std::vector<TypeId> making_;
};

} // namespace reeve::planning
