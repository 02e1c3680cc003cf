#pragma once

#include "core/answers/evidence.h"
#include "core/sim/simulation.h"

namespace reeve {

/// A simulation's causes come from its stamps and journal, and from asking failed searches again. Its fixes are tried
/// on copies.
class SimEvidence final : public Evidence {
public:
    explicit SimEvidence(const Simulation& run) : run_(run), sim_(run.sim()) {}

    void explainAgent(AgentId agent, StateId state, const Question& question, Answer& answer,
                      Progress* progress) const override;
    void explainObject(ObjectId object, Answer& answer) const override;
    std::string whyAbsent(const std::string& id) const override;
    Blockage blockage(AgentId agent, StateId state, Ref target, bool withCauses) const override;
    bool connected(Pos a, Pos b) const override;
    Death death(AgentId agent) const override;

private:
    const Simulation& run_;
    const SimView& sim_;
};

} // namespace reeve
