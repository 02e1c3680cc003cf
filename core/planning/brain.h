#pragma once

#include "core/base/function_ref.h"
#include "core/base/ref.h"
#include "core/base/tables.h"
#include "core/scenario/registry.h"

namespace reeve {

class Hasher;
class SimView;
struct Stamp;

enum class GoalStatus : std::uint8_t {
    Met,
    Working,
    /// It needs a worker, or a subgoal that is under way.
    Waiting,
    /// It cannot be done now. The brain looks again each round.
    Impossible
};
std::string_view nameOf(GoalStatus status);

/// A goal or subgoal, as the brain last saw it.
struct PlanStep {
    /// The parent's index in the plan. Negative for a goal.
    std::int32_t parent = -1;
    /// An index into the scenario's goals, or `defenceGoal`.
    std::int32_t goal = 0;
    GoalStatus status = GoalStatus::Waiting;
    /// "Build a lumber camp".
    std::string title;
    /// How far it has got, or why it gets no further.
    std::string detail;
    /// The building or enemy concerned, and the agents who were sent to it.
    Ref subject;
    std::vector<AgentId> agents;
};

/// Stands for the goal that every brain has without being told: to drive off enemies.
inline constexpr std::int32_t defenceGoal = -1;

struct BrainOrder {
    Tick tick = 0;
    std::int32_t goal = 0;
    /// The order as a scenario would have it, without a time.
    Value written;
    /// "Assigned ada to lumber_camp#1".
    std::string text;
    /// The titles from the subgoal that called for it up to the goal.
    std::vector<std::string> purpose;
    Ref subject;
};

/// All that the brain remembers. It is part of a run's `State`, and copies share it until the brain next thinks.
struct BrainState {
    struct GoalMemory {
        Tick metAt = never;
        /// Whether it is being worked on. For a `keep` goal that lasts until there is some to spare.
        bool refilling = false;
    };
    /// A job that the brain gave.
    struct GivenJob {
        AgentId agent;
        ObjectId building;
        std::int32_t goal = 0;
        Tick since = 0;
        /// The tick at which the brain decided to move the worker, who must first deliver its load.
        Tick leavingSince = never;
    };
    /// A soldier that was sent against an enemy.
    struct Sortie {
        AgentId soldier;
        AgentId enemy;
    };
    /// A building that can only be worked through danger.
    struct UnsafeBuilding {
        ObjectId building;
        Tick since = 0;
    };
    /// A type for which no site was found. The search is slow, so it is not repeated before `until`.
    struct NoSite {
        TypeId type;
        Tick until = 0;
        std::string why;
    };

    Tick thinksAt = 1;
    /// The next whole round. Until then, thinking only lets go of workers who are leaving their jobs.
    Tick plansAt = 1;
    std::vector<GoalMemory> goals;
    /// The jobs given, sorted by agent.
    std::vector<GivenJob> givenJobs;
    std::vector<Sortie> sorties;
    std::vector<UnsafeBuilding> unsafeBuildings;
    std::vector<NoSite> noSites;

    // These two are only for display, and the hash leaves them out.
    /// The last round's steps: a parent before its children, and goals in the order of priority.
    std::vector<PlanStep> plan;
    /// Every order given. The `Stamp::index` of a change that the brain made is an index into it.
    ChunkedTable<BrainOrder, 4> orders;

    void hash(Hasher& hasher) const;
    std::size_t bytesBeyond(const BrainState* other) const;
};

/// Applies an order that the brain gives, stamped with `index`.
using GiveOrder = FunctionRef<Applied(const Value& written, std::uint32_t index)>;

/// One round of the brain, at `BrainState::thinksAt`. It changes the world only through `give`.
void think(const SimView& sim, BrainState& brain, GiveOrder give);

/// The order behind a fact or a job, or null if that was not the brain's.
const BrainOrder* orderBehind(const BrainState* brain, const Stamp& stamp);

/// What the brain has to do with an agent's job, or with its having none.
struct BrainAccount {
    /// One or two whole sentences.
    std::string text;
    /// The order that gave or ended the job, if there is one.
    const BrainOrder* order = nullptr;
};
/// Nothing if there is no brain, or the agent is not the brain's to command.
std::optional<BrainAccount> accountFor(const SimView& sim, const BrainState* brain, AgentId agent);

/// The plan as JSON: a list of goals, each with `text`, `status`, `detail`, `orders` and `subgoals`.
Value planJson(const SimView& sim, const BrainState& brain);
/// The same tree, indented, one line a step.
std::string planText(const SimView& sim, const BrainState& brain);
/// "ada, bo and 12 others".
std::string crewOf(const SimView& sim, const PlanStep& step);

} // namespace reeve
