#pragma once

#include "core/behavior/sim_view.h"

namespace reeve {

struct Subject;

/// The world as a guard or an action sees it: through one agent's eyes and its innermost running state, or with no
/// agent at all. An expectation about a recording has one too, but may use only the first group of members.
class Viewpoint {
public:
    explicit Viewpoint(const SimView& sim, AgentId agent = {}) : run_(sim), sim_(&sim), agent_(agent) {}
    explicit Viewpoint(const RunView& run, AgentId agent = {}) : run_(run), sim_(run.sim()), agent_(agent) {}

    /// For a formula about `it`. The search stands in for the running state, with its job and its variables.
    Viewpoint(const SimView& sim, AgentId agent, const Search& search, Ref it)
        : run_(sim), sim_(&sim), agent_(agent), search_(&search), it_(it) {}

    const RunView& run() const { return run_; }
    const Rules& rules() const { return run_.rules; }
    AgentId agent() const { return agent_; }
    Ref resolve(const Subject& subject) const;
    /// How many units of these goods, or with no choice of any, an object holds or an agent carries.
    double units(Ref holder, GoodsChoice goods) const;

    const SimView& sim() const { return *sim_; }
    const World& world() const { return sim_->world(); }
    Tick now() const { return sim_->now(); }
    const Body& body() const { return sim_->body(agent_); }
    const Mind& mind() const { return sim_->mind(agent_); }
    const TypeDef& type() const { return sim_->typeOf(agent_); }

    Slot slot(SlotId id) const;
    /// The running entry's target, if that is an object.
    ObjectId job() const;
    Passage passage() const;
    /// Whether what the slot held is gone, or has moved since it was found.
    bool lost(const Slot& slot) const;
    /// The search that checks whether the slot's object still has the goods that it was found for.
    Search stockSearch(const Slot& slot) const;
    /// A copy of the running state's variables, for a search whose formulas read them.
    std::shared_ptr<const std::vector<Slot>> variables() const;
    /// A quick test that is true only if that search is sure to pass. Walkers ask it at every step.
    bool plainlyStocked(const Slot& slot) const {
        const Object* object = slot.ref.object() ? &world()[slot.ref.object()] : nullptr;
        return object && !slot.offered && object->claims.empty() && !object->stock.empty() &&
               sim_->includes(slot.wanted, job(), object->stock.begin()->good) &&
               sim_->storeRules(slot.ref.object()).empty() && (!job() || sim_->storeRules(job()).empty());
    }
    /// A number from 0 to `count` - 1, the same however often it is asked in one tick.
    std::uint32_t roll(std::uint32_t purpose, std::uint32_t count) const;

private:
    const RunView& run_;
    const SimView* sim_;
    AgentId agent_;
    const Search* search_ = nullptr;
    Ref it_;
};

inline Slot Viewpoint::slot(SlotId id) const {
    if (id == slot::self)
        return {.ref = agent_};
    if (search_ && id.index < limits::variables)
        return search_->variables ? (*search_->variables)[id.index] : Slot();
    if (search_)
        return {.ref = id == slot::candidate ? it_ : id == slot::job ? Ref(search_->job) : Ref()};
    const Mind& own = mind();
    if (!id || !own.isRunning())
        return {};
    return id == slot::job ? Slot{.ref = own.runningEntry()->target}
                           : own.variables[own.stack.back().firstSlot + id.index];
}

inline ObjectId Viewpoint::job() const {
    if (search_)
        return search_->job;
    const Entry* running = agent_ ? mind().runningEntry() : nullptr;
    return running ? running->target.object() : ObjectId();
}

inline Passage Viewpoint::passage() const {
    if (search_)
        return search_->passage;
    return type().fearless || (mind().isRunning() && mind().stack.back().crossesDanger) ? Passage::Any : Passage::Safe;
}

inline bool Viewpoint::lost(const Slot& slot) const {
    if (const ObjectId id = slot.ref.object()) {
        const Object& object = world()[id];
        return object.removed || (slot.foundAt && *slot.foundAt != object.area.min);
    }
    return !world().exists(slot.ref);
}

inline Search Viewpoint::stockSearch(const Slot& slot) const {
    return {.only = slot.ref, .holding = slot.wanted, .offered = slot.offered, .walks = false, .job = job()};
}

} // namespace reeve
