#pragma once

#include "core/base/function_ref.h"
#include "core/base/reasons.h"
#include "core/base/ref.h"
#include "core/nav/navigator.h"
#include "core/scenario/rules.h"

#include <array>
#include <memory>
#include <vector>

namespace reeve {

class SimView;

/// A variable of a running state.
struct Slot {
    Ref ref;
    std::int32_t number = 0;
    /// The tile at which `find` found it, and the goods that it was found for. If it moves or runs out of them, it is
    /// lost.
    std::optional<Pos> foundAt;
    GoodsChoice wanted;
    bool offered = false;
    /// Whether this slot holds a `Claim` on it.
    bool claimed = false;
    /// Whether a job's `if` or `rank` chose it, so that it is chosen afresh for each load.
    bool wasWeighed = false;
};

/// A query for a target: its candidates, and the filters that they must pass. Finding, walking, taking, putting and
/// working all use it, so one piece of code decides, rechecks and explains.
struct Search {
    /// The candidates are this one thing, or all of these types, or every safe tile.
    Ref only;
    TypeSetId types;
    bool safeTile = false;

    /// `out_of_radius`: further from `centre` than `radius`, or than the centre's own radius if that is negative.
    Ref centre;
    std::int32_t radius = -1;
    /// `out_of_sight`, from the agent.
    bool inSight = false;
    /// `depleted`: it holds none of these. `reserved`: only what others have reserved.
    GoodsChoice holding;
    /// Only goods that its type offers count.
    bool offered = false;
    /// Only goods that can join the agent's load count.
    bool toCarry = false;
    /// `destination_full`: it can take no more goods.
    bool needsRoom = false;
    /// `destination_full`: it has its recipe's inputs, but no room for the outputs.
    bool needsRoomToWork = false;
    /// `missing_inputs`.
    bool needsInputs = false;
    /// `unreachable` and `unsafe` apply unless this is false.
    bool walks = true;
    Passage passage = Passage::Safe;
    /// `occupied`: others hold all of its seats.
    bool needsSeat = false;
    /// The job's building. It gives `$job` and `$missing` their meaning, and is no candidate for its own goods.
    ObjectId job;
    /// Stands for `$missing` in a search that is recalled after the recipe has come to lack something else.
    GoodId lacking;

    /// `kept_back`: the rules of its store, or of the job's, keep a job from all those goods. It applies unless this is
    /// set.
    bool ignoresStores = false;
    /// `order_met`: there is enough of all that it makes.
    bool needsOrder = false;
    /// `not_accepted`: it takes no more of this good, or of any that its own job brings.
    GoodId toPut;
    bool takesDeliveries = false;
    /// `owned`: it belongs to another.
    bool mindsOwner = false;
    /// `task_taken`: its job has all the crew that its kind of work allows.
    bool joinsCrew = false;
    /// `ruled_out`: this guard does not hold of it. The search may be asked again after its state has ended, so it
    /// keeps the variables that the guard reads.
    const Guard* condition = nullptr;
    std::shared_ptr<const std::vector<Slot>> variables;
};

/// How many candidates each filter refused, by the reason's index.
using Refusals = std::array<std::int32_t, reason::filterCount>;

struct Survey {
    Refusals refused{};
    int passed = 0;
    /// Nothing if a candidate passed; otherwise the filter that removed the last one, or `nothing_needed`.
    ReasonId reason;
};

/// Why an action failed, recorded by the code that decided.
struct Failure {
    ReasonId reason;
    Tick tick = 0;
    NodeId node;
    /// The agent, object or tile that it concerned, if there was just one.
    Ref subject;
    /// The search that found nothing, if there was one. Running it again tells whether the cause is gone.
    std::optional<Search> search;
    Refusals refused{};
    /// For a search for `$missing`, the first good that the recipe lacked.
    GoodId lacking;
};

/// Passes every candidate through the filters. `each` hears the filter that refused it, or nothing if it passed.
/// This only reads, as do the functions below.
Survey survey(const SimView& sim, AgentId agent, const Search& search, FunctionRef<void(Ref, ReasonId)> each);
Survey survey(const SimView& sim, AgentId agent, const Search& search);

/// The filter that refuses one candidate, or nothing.
ReasonId refusalOf(const SimView& sim, AgentId agent, const Search& search, Ref candidate);

/// The reason of `survey`, found with less work.
ReasonId obstacleOf(const SimView& sim, AgentId agent, const Search& search);

/// The passing candidate that is nearest by walking from `origin`; a tie goes to the lower y, then the lower x.
Ref nearest(const SimView& sim, AgentId agent, const Search& search, Ref origin);

/// The passing candidates for which the expression is highest, or with none all that pass, in a fixed order.
std::vector<Ref> bestRanked(const SimView& sim, AgentId agent, const Search& search, const Guard* rank);
/// Which of these is nearest by walking, with ties as for `nearest`.
Ref nearestOf(const SimView& sim, AgentId agent, const Search& search, Ref origin, const std::vector<Ref>& candidates);

/// The search without the filter that gives this reason. Nothing if it is no filter's, or cannot be lifted.
std::optional<Search> without(Search search, ReasonId filter);
/// The kinds of change (news.h) after which a failed search may give another result.
std::uint64_t newsFor(const SimView& sim, AgentId agent, const Failure& failure);

/// The goods that the search would accept from an object of this type.
GoodSet wantedGoods(const SimView& sim, AgentId agent, const Search& search, TypeId from);
/// Whether one good is among them, found with less work.
bool wantsGood(const SimView& sim, AgentId agent, const Search& search, TypeId from, GoodId good);

} // namespace reeve
