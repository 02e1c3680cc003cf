#pragma once

#include "core/behavior/mind.h"

namespace reeve {

class SimView;

/// Each comment lists the fields of `Event` that are set, besides `tick`.
enum class EventKind : std::uint8_t {
    /// agent, state, rank, subject (its target): an entry starts.
    Start,
    /// agent, node, subject (its target), amount (its depth, from 1). The agent's stack ends with the node.
    Enter,
    /// agent, node, ending (success or fail), amount (the index of the edge taken, or -1). The node is still on top
    /// of the stack and the edge has set no variable yet, so its guards can be explained.
    Leave,
    /// agent, node, reason, subject: an action failed. The details are the last of `Mind::failures`.
    Failed,
    /// agent, state, subject, ending, reason on failure.
    End,
    /// agent, reason: a spell begins, or its reason changes. So does `Stuck`.
    Idle,
    Stuck,
    /// agent.
    Busy,
    /// agent: it walked, moved goods or restored a need, in this state's eyes. Not sent for steps.
    Progress,
    /// agent, state, subject, rank: an entry is queued, or changes its rank or whether it is blocked.
    Queued,
    /// agent, state, subject.
    Dequeued,
    /// agent: the categories that it may do have changed.
    Allowed,
    /// agent, need (or `healthGauge`), amount (the level): the level jumped or its rate changed.
    Gauge,
    /// agent, need, amount (1 or 0): the need became low, or recovered.
    Low,
    /// agent, need.
    Accident,
    /// agent.
    Death,
    /// agent, subject (the victim), amount (levels of health).
    Hit,
    /// agent, subject (the tile): a step begins.
    Step,
    /// agent, subject (the tile): it stands there now.
    Arrive,
    /// subject (an object), good, amount (the change), agent if one did it.
    Stock,
    /// agent, good, amount (the change of its load).
    Load,
    /// good, amount (made if positive, used if negative), subject and agent where there is one.
    Ledger,
    /// good, amount, subject, agent: units taken from a resource or made by a recipe.
    Output,
    /// agent, good, amount, subject: units put into the building of its job.
    Delivery,
    /// agent, subject, amount (1 for claimed, 0 for released).
    Claim,
    /// subject: the last of `World::journal` is new.
    Change,
    /// subject (a tile): it became dangerous or safe.
    Danger,
    /// amount (its index): an order is about to be applied.
    Order,
    /// amount (its index), text.
    Rejected
};

struct Event {
    EventKind kind = EventKind::Start;
    AgentId agent;
    StateId state;
    NodeId node;
    Ref subject;
    Rank rank;
    Ending ending = Ending::Success;
    ReasonId reason;
    NeedId need;
    GoodId good;
    std::int32_t amount = 0;
    Tick tick = 0;
    /// Valid only during the call.
    std::string_view text;
};

using EventKinds = std::uint32_t;
inline constexpr EventKinds allEvents = ~EventKinds{0};

template <class... Kinds>
constexpr EventKinds eventKinds(Kinds... kinds) {
    return (EventKinds{0} | ... | (EventKinds{1} << static_cast<int>(kinds)));
}

/// Hears events as they happen. It can only read, so watching never changes a run.
class Listener {
public:
    virtual ~Listener() = default;
    /// Asked once, when it starts to listen. Events that nobody wants cost almost nothing.
    virtual EventKinds wanted() const = 0;
    virtual void on(const Event& event, const SimView& sim) = 0;
};

} // namespace reeve
