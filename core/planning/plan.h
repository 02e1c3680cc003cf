#pragma once

#include "core/planning/brain.h"
#include "core/planning/colony.h"

#include <map>

namespace reeve {

/// The workers that the plan has a use for, at the buildings of one type.
struct Want {
    struct Opening {
        ObjectId building;
        /// No more are sent once it has so many.
        int most = 1;
    };

    TypeId type;
    /// The subgoals that it serves, the most important first.
    std::vector<std::int32_t> steps;
    int priority = 0;
    /// The best first. Whoever works at one of them already may stay.
    std::vector<Opening> openings;
    /// So many are taken from less important work if need be: first to get going at all, then to be in time.
    int least = 0;
    int toBeInTime = 0;
    /// Ticks of work, by which spare workers are shared out.
    std::int64_t work = 0;
};

struct Placement {
    TypeId site;
    TypeId becomes;
    Pos at;
    std::int32_t step = 0;
};

/// One round's breakdown of the goals. Steps that are not met or impossible are left `Waiting`, for staffing to settle.
struct Plan {
    std::vector<PlanStep> steps;
    /// In the order of priority.
    std::vector<Want> wants;
    /// One a round, since each changes where the next can stand.
    std::optional<Placement> placement;
};

/// Who works where, and which of them the brain may move.
struct Crew {
    /// Forgets the posts that ended, or that the user has replaced.
    Crew(const Colony& colony, BrainState& brain);

    const std::vector<AgentId>& at(ObjectId building) const;

    /// The workers with no job but the brain's.
    std::vector<AgentId> own;
    /// The user's workers too.
    std::map<ObjectId, std::vector<AgentId>> byBuilding;
};

/// Whether someone other than the brain has given the agent a job.
bool assignedByUser(const SimView& sim, AgentId agent);

/// Gives an order for the sake of a step, and notes it. False if it was rejected.
using Command = FunctionRef<bool(const Value& written, std::string text, std::int32_t step, Ref subject)>;

/// Moves as few workers as will fill the wants, and writes into the steps who works on each. Returns whether a move is
/// waiting for a load to be delivered.
bool staff(const Colony& colony, const Crew& crew, BrainState& brain, Plan& plan, Command command);

/// Adds a step for each threat, and sends soldiers.
void defend(const Colony& colony, BrainState& brain, Plan& plan, Command command);

} // namespace reeve
