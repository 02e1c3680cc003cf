#pragma once

#include "core/answers/answer.h"
#include "core/answers/loop.h"
#include "core/base/progress.h"
#include "core/base/reasons.h"
#include "core/run/run_view.h"

namespace reeve {

/// The agent or object, as a fact names it.
Thing thing(const RunView& view, Ref ref);

/// One agent's being held up in one state, or with no state its death.
struct HoldUp {
    AgentId agent;
    StateId state;
    /// If it is known: the failure that held the agent up, or none if it was something else.
    std::optional<ReasonId> failure;

    bool operator==(const HoldUp& other) const { return agent == other.agent && state == other.state; }
};

/// What keeps an agent from a state, or keeps it idle.
struct Blockage {
    /// Equal for agents that are held up by the same thing.
    std::string key;
    /// The objects that it concerns.
    std::vector<ObjectId> objects;
    /// The rest is filled only when asked for, as finding it is costly. A heading: "No wheat for kitchen".
    Fact title;
    Fact why;
    std::vector<Cause> causes;
    /// The hold-ups that the causes lead through, the nearest first.
    std::vector<HoldUp> through;
};

struct Death {
    /// Equal for deaths of the same kind.
    std::string key;
    /// What follows "died", and the game's own words for it.
    Fact manner;
    Fact words;
    /// The agent that killed it, which takes the place of `manner` where several deaths are told together.
    AgentId killer;
    /// Whether the rest of the run counts as work lost, which that of a threat or of a soldier does not.
    bool losesWork = false;
    /// Whether it was a threat to the colony, whose death is no problem.
    bool wasThreat = false;
};

/// What a run knows of causes, at its present tick. This is the one part of the debugger that each kind of run has to
/// itself: a simulation has stamps and can ask a search again, and a recording has its lines.
class Evidence {
public:
    /// Adds the headline, the causes and what else was asked for to an answer that has the agent's status and queue.
    /// `state` is the question's, if the run knows it.
    virtual void explainAgent(AgentId agent, StateId state, const Question& question, Answer& answer,
                              Progress* progress) const = 0;
    virtual void explainObject(ObjectId object, Answer& answer) const = 0;
    /// Why nothing has this id now, if something had or will have it.
    virtual std::string whyAbsent(const std::string& id) const = 0;

    /// Of the queue entry with that state and target, or with no state of the agent's own status.
    virtual Blockage blockage(AgentId agent, StateId state, Ref target, bool withCauses) const = 0;
    /// Whether two agents could be held up by the same thing, as far as their places tell.
    virtual bool connected(Pos /*a*/, Pos /*b*/) const { return true; }
    /// Whether a failure for this reason may mean that another agent holds the target.
    virtual bool meansTaken(ReasonId why) const { return why == reason::occupied || why == reason::reserved; }
    /// Of an agent that is dead.
    virtual Death death(AgentId agent) const = 0;

    // What lies behind a loop, a need that has run out, and a death. A recording does not show it.
    virtual Blockage behindLoop(AgentId /*agent*/, const Loop& /*loop*/) const { return {}; }
    virtual Blockage behindNeed(AgentId /*agent*/, NeedId /*need*/) const { return {}; }
    virtual Blockage behindDeath(AgentId /*agent*/) const { return {}; }

protected:
    ~Evidence() = default;
};

} // namespace reeve
