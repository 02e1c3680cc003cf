#pragma once

#include "core/answers/report.h"
#include "core/run/listener.h"

namespace reeve {

/// Keeps the longest spells in which agents were idle or stuck, other than in their time off or in an accepted wait.
class SpellFinder : public AgentListener {
public:
    /// With `agent`, only the spells of the one that has or had this id.
    explicit SpellFinder(std::size_t most = 200, std::string agent = {}) : most_(most), only_(std::move(agent)) {}

    EventKinds wanted() const override { return queueEvents; }
    /// The one that was asked for, once it has appeared.
    AgentId agent() const { return found_; }
    /// Up to now, the longest first.
    std::vector<IdleSpell> longest(const RunView& view) const;

private:
    struct Spell {
        AgentId agent;
        Status status = Status::Busy;
        ReasonId reason;
        Tick from = 0;
        Tick to = 0;
    };

    Tick look(AgentId id, const RunView& view) override;
    void keepLongest(std::vector<Spell>& spells) const;

    std::size_t most_;
    std::string only_;
    AgentId found_;
    /// By agent; `Busy` stands for none.
    std::vector<Spell> current_;
    std::vector<Spell> ended_;
};

} // namespace reeve
