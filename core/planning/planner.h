#pragma once

#include "core/planning/plan.h"

namespace reeve::planning {

/// By good.
using Amounts = std::vector<std::int64_t>;

constexpr std::int64_t ceilingOf(std::int64_t amount, std::int64_t unit) {
    return (amount + unit - 1) / unit;
}

constexpr int bounded(std::int64_t amount) {
    return static_cast<int>(std::clamp<std::int64_t>(amount, 0, limits::stock));
}

std::int64_t sumOf(const Amounts& amounts, const GoodSet& goods);

/// Goods that a step lacks.
struct Demand {
    GoodSet goods;
    std::string name;
    std::int64_t missing = 0;
    /// They are used as they come, so a full building need only wait.
    bool flows = false;
};

/// Breaks the goals down, for one round of the brain. Each function that takes a step adds that step's subgoals, and
/// returns false if the step is impossible.
class Planner {
public:
    Planner(const Colony& colony, const Crew& crew, BrainState& brain);
    Plan plan() &&;

private:
    using Step = std::int32_t;

    /// All that a branch of the plan lays claim to, and gives back if it turns out impossible.
    struct Taken {
        std::vector<Want> wants;
        std::optional<Placement> placement;
        /// What is on offer, less all that earlier steps will use, and less only what earlier buildings will.
        Amounts unspoken;
        Amounts unpledged;
    };

    /// How far the inputs of some buildings go.
    struct Inputs {
        bool possible = true;
        bool moreToCome = true;
    };

    void countStores();
    Step add(Step parent, std::string title);
    bool impossible(Step step, std::string why);
    void met(Step step, std::string detail);
    /// Why a building cannot be used, or nothing. Danger counts only once it has lasted.
    std::string hindrance(ObjectId building, bool sourcesSafe);
    void pursue(BrainState::GoalMemory& memory);
    /// Takes the first way that is possible. If none is, they all stay in the plan, to say why.
    bool firstOf(Step step, std::vector<TypeId> ways, FunctionRef<bool(TypeId)> attempt);
    void dropSteps(Step from, Step to);
    Want& wantFor(TypeId type, Step step);
    static void offer(Want& want, ObjectId building, int most);
    static std::string explained(const std::string& hindered, const std::string& why);

    // In plan_goods.cpp.
    bool produce(Step step, const Demand& demand);
    bool gather(Step parent, TypeId type, const Demand& demand);
    /// What these sources hold on the whole map. It stops counting at `enough`.
    std::int64_t unitsLeft(const std::vector<TypeId>& sources, const GoodSet& goods, std::int64_t enough) const;
    /// The same for all that could still be brought in, with the loads on their way. `enough` if a recipe makes more.
    std::int64_t obtainable(const GoodSet& goods, std::int64_t enough) const;
    bool make(Step parent, TypeId type, const Demand& demand);

    // In plan_buildings.cpp.
    bool hasRoom(ObjectId building) const;
    /// Those that are manned or supplied come first, and only `most` are kept.
    std::vector<ObjectId> usable(TypeId type, std::int64_t most, bool mayBeFull, std::string& hindered);
    /// What the building has of an input, with what its workers are bringing.
    std::int64_t heldBy(ObjectId building, const Recipe::Input& input) const;
    /// Whether the building, or with none a new one, could do so many rounds with what there is.
    bool covered(const Recipe& recipe, ObjectId building, std::int64_t rounds, const Amounts& stock) const;
    /// Adds a subgoal for each input: for `rounds` shared among the buildings, and `later` in buildings yet to stand.
    Inputs supply(Step step, const Recipe& recipe, const std::vector<ObjectId>& buildings, std::int64_t rounds,
                  std::int64_t later);
    bool buildAny(Step step, const std::vector<TypeId>& types, int count);
    bool build(Step parent, TypeId type, int count);
    /// Asks the Building Agent, once the building can be paid for.
    bool findSite(Step parent, TypeId type, bool wantedNow);

    const Colony& colony_;
    const SimView& sim_;
    const Rules& rules_;
    const PlanRules& plans_;
    const Crew& crew_;
    BrainState& brain_;
    /// Those of the last round.
    std::vector<BrainState::Trouble> troubles_;
    /// By good: in all the stores, and in those that a worker can fetch from.
    Amounts stocked_;
    Amounts offered_;
    int load_;

    std::vector<PlanStep> steps_;
    Taken taken_;
    const Goal* goal_ = nullptr;
    std::int32_t goalIndex_ = 0;
    std::size_t firstStep_ = 0;
    /// The goal's deadline, while that matters.
    Tick late_ = never;
    /// The types being built, or worked at, further up the tree.
    std::vector<TypeId> building_;
    std::vector<TypeId> making_;
};

} // namespace reeve::planning
