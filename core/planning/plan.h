#pragma once

#include "core/planning/brain.h"
#include "core/planning/colony_view.h"

#include <span>

namespace reeve {

/// The workers that the plan has a use for, at the buildings of one type.
struct Vacancy {
    struct Opening {
        ObjectId building;
        /// The most workers to send there.
        int most = 1;
    };

    TypeId type;
    /// The subgoals that it serves, the most important first.
    std::vector<std::int32_t> steps;
    int priority = 0;
    /// The buildings, the best first. Whoever works at one of them already may stay.
    std::vector<Opening> openings;
    /// The workers needed to start at all, and to meet the deadline. These may be taken from less important work.
    int least = 0;
    int toBeInTime = 0;
    /// Ticks of work, by which spare workers are shared out.
    std::int64_t work = 0;
    /// The loads or rounds in that work. More workers than this would have nothing to do.
    std::int64_t pieces = 0;
};

struct Placement {
    TypeId site;
    TypeId becomes;
    std::vector<Pos> spots;
    std::int32_t step = 0;
};

/// One round's breakdown of the goals. Steps that are not met or impossible are left `Waiting`, for staffing to settle.
struct Plan {
    std::vector<PlanStep> steps;
    /// The work that needs workers, in the order of priority.
    std::vector<Vacancy> vacancies;
    /// The buildings to begin. They are of one type, since each type's search changes where the next can stand.
    std::optional<Placement> placement;
};

/// Who works where, and which of them the brain may move.
class Crew {
public:
    /// Forgets the brain's jobs that ended, or that the user has replaced.
    Crew(const ColonyView& colony, BrainState& brain);

    /// The workers at a building, including those that the user assigned.
    std::span<const AgentId> at(ObjectId building) const {
        return std::span(byBuilding_)
            .subspan(starts_[building.index], starts_[building.index + 1] - starts_[building.index]);
    }
    /// How many of the workers at a building the user assigned.
    int assignedAt(ObjectId building) const {
        return static_cast<int>(std::ranges::count_if(at(building), [&](AgentId agent) { return !owns(agent); }));
    }
    /// The number of `own` workers, or 0 if they are so few that they do best to take one thing at a time.
    int crowd() const { return own.size() < leastCrowd ? 0 : static_cast<int>(own.size()); }
    bool owns(AgentId agent) const { return owned_[agent.index]; }

    /// The workers with no job but the brain's.
    std::vector<AgentId> own;

private:
    static constexpr std::size_t leastCrowd = 10;

    std::vector<bool> owned_;
    std::vector<AgentId> byBuilding_;
    /// Where each object's workers begin in `byBuilding_`.
    std::vector<std::uint32_t> starts_;
};

/// Whether someone other than the brain has given the agent a job.
bool assignedByUser(const SimView& sim, AgentId agent);

/// Gives an order for the sake of a step, and notes it. False if it was rejected.
using Command = FunctionRef<bool(const Value& written, std::string text, std::int32_t step, Ref subject)>;

/// Moves as few workers as will fill the vacancies, and writes into the steps who works on each. Returns whether a move
/// is waiting for a load to be delivered.
bool staff(const ColonyView& colony, const Crew& crew, BrainState& brain, Plan& plan, Command command);

/// Between rounds, frees those who have now delivered their loads. Returns whether any are still on their way.
bool releaseLeavers(const SimView& sim, BrainState& brain, Command command);

/// Adds a step for each threat, and sends soldiers.
void defend(const ColonyView& colony, BrainState& brain, Plan& plan, Command command);

} // namespace reeve
