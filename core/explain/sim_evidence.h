#pragma once

#include "core/answers/evidence.h"
#include "core/causes/replays.h"

namespace reeve {

/// A simulation's causes come from its stamps and journal, from asking failed searches again, and from playing its
/// last day again. Its fixes are tried on copies.
class SimEvidence final : public Evidence {
public:
    explicit SimEvidence(const Simulation& run) : run_(run), sim_(run.sim()), replays_(run) {}

    explain::Replays& replays() const { return replays_; }

    void explainAgent(AgentId agent, StateId state, const Question& question, Answer& answer,
                      Progress* progress) const override;
    void explainObject(ObjectId object, Answer& answer) const override;
    std::string whyAbsent(const std::string& id) const override;
    Blockage blockage(AgentId agent, StateId state, Ref target, bool withCauses) const override;
    bool connected(Pos a, Pos b) const override;
    Death death(AgentId agent) const override;
    Blockage behindLoop(AgentId agent, const Loop& loop) const override;
    Blockage behindNeed(AgentId agent, NeedId need) const override;
    Blockage behindDeath(AgentId agent) const override;

private:
    void explainDeath(AgentId agent, const Question& question, Answer& answer, Progress* progress) const;

    const Simulation& run_;
    const SimView& sim_;
    mutable explain::Replays replays_;
};

} // namespace reeve
