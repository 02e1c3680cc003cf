#pragma once

#include "core/base/ref.h"
#include "core/scenario/rules.h"

namespace reeve {

/// Only a recording can leave a status or an ending unknown.
enum class Status : std::uint8_t { Busy, Idle, Stuck, Dead, Unknown };
enum class Ending : std::uint8_t { Success, Fail, Yield, Interrupt, Unknown };

std::string_view nameOf(Status status);
std::string_view nameOf(Ending ending);

/// Why an object's stock changed. A recording does not say.
enum class StockCause : std::uint8_t {
    Unknown,
    /// The agent took the goods into its load, or put them down.
    Carried,
    Recipe,
    /// The agent used them for a need, or gave back what it had retained.
    Need,
    /// An order or a host's action, or a new building's first stock.
    Given,
    /// They went bad, or are what is left of those that did.
    Spoiled
};

/// What happens in a run of any kind. Each comment lists the fields of `Event` that are set, besides `tick`.
enum class EventKind : std::uint8_t {
    /// agent, state, subject (its target), detail (its priority): a state begins.
    Start,
    /// agent, node, subject (its target), amount (its depth, from 1). The agent's stack ends with the node.
    Enter,
    /// agent, node, ending, reason on failure, amount (the edge's place among the node's edges for that ending). In a
    /// simulation the edge has set no variable yet, so its guards can be explained.
    Leave,
    /// agent, node, amount (1 if it chose among candidates, 0 if it checked one), in a recording subject (what it
    /// chose).
    /// `RunView::lastSearch` has the rest.
    Search,
    /// agent, node, reason, subject, in a recording state: an action failed.
    Failed,
    /// agent, state, subject, ending, reason on failure, amount (1 if a recording only implies it).
    End,
    /// agent, reason: it becomes idle, or its reason changes. `Stuck` is the same.
    Idle,
    Stuck,
    /// agent.
    Busy,
    /// agent: it moved goods, restored a need or struck a blow.
    Progress,
    /// agent: its queue or a verdict has changed. A simulation adds the entry's state and subject.
    Queued,
    /// agent, state, subject.
    Dequeued,
    /// agent: the categories that it may do have changed.
    Allowed,
    /// agent, need (or `healthGauge`): the level jumped or its rate changed.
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
    /// subject (an object), good, units (the change), amount (a `StockCause`), agent if one did it.
    Stock,
    /// agent: its load or its tool has changed. If it used a unit for a need: good, units, amount (a `StockCause`).
    Load,
    /// good, units (made if positive, used if negative), subject and agent where there is one.
    Ledger,
    /// good, units, subject and agent where known: goods were gathered or made.
    Output,
    /// agent, good, units, subject: goods were put into the building of its job.
    Delivery,
    /// agent, subject, amount (1 for claimed, 0 for released).
    Claim,
    /// agent or subject: it appeared, left, or was changed in some way that has no event of its own.
    Change,
    /// subject: the last of a simulation's `World::journal` is new.
    Journal,
    /// subject (a tile): it became dangerous or safe, or in a recording changed in any way.
    Tile,
    /// amount (its index, or -1), agent, subject, detail (the order in words).
    Order,
    /// The same, with text (why it was refused).
    Rejected,
    /// agent, subject, detail (what the line is), amount (1 if it was skipped): a line that fits none of the above.
    Note
};

struct Event {
    EventKind kind = EventKind::Start;
    AgentId agent;
    StateId state;
    NodeId node;
    Ref subject;
    Ending ending = Ending::Success;
    ReasonId reason;
    NeedId need;
    GoodId good;
    std::int32_t amount = 0;
    double units = 0;
    Tick tick = 0;
    // These are valid only during the call.
    std::string_view detail;
    /// The game's own words.
    std::string_view text;
    /// The keys of a recording's line that the format does not have.
    std::string_view extras;
};

using EventKinds = std::uint32_t;
inline constexpr EventKinds allEvents = ~EventKinds{0};
static_assert(static_cast<int>(EventKind::Note) < 32);

template <class... Kinds>
constexpr EventKinds eventKinds(Kinds... kinds) {
    return (EventKinds{0} | ... | (EventKinds{1} << static_cast<int>(kinds)));
}

/// The events after which an agent's status, reason or state may differ.
inline constexpr EventKinds statusEvents = eventKinds(EventKind::Start, EventKind::Busy, EventKind::Idle,
                                                      EventKind::Stuck, EventKind::Death, EventKind::Change);
/// The same for its queue.
inline constexpr EventKinds queueEvents =
    statusEvents | eventKinds(EventKind::End, EventKind::Queued, EventKind::Dequeued, EventKind::Allowed);

} // namespace reeve
