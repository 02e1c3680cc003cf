#pragma once

#include "core/answers/evidence.h"

namespace reeve::recording {

class Player;

/// A recording's causes come from the lines that its `Player` has kept at hand. It says only what they say.
class RecordedEvidence final : public Evidence {
public:
    explicit RecordedEvidence(const Player& player) : player_(player) {}

    void explainAgent(AgentId agent, StateId state, const Question& question, Answer& answer,
                      Progress* progress) const override;
    void explainObject(ObjectId object, Answer& answer) const override;
    std::string whyAbsent(const std::string& id) const override;
    Blockage blockage(AgentId agent, StateId state, Ref target, bool withCauses) const override;
    bool meansTaken(ReasonId why) const override;
    Death death(AgentId agent) const override;

private:
    const Player& player_;
};

} // namespace reeve::recording
