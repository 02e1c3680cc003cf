#pragma once

#include "core/behavior/mind.h"
#include "core/behavior/resource_lists.h"
#include "core/behavior/survey_memo.h"
#include "core/run/run_view.h"
#include "core/scenario/scenario.h"
#include "core/world/index.h"
#include "core/world/rooms.h"

#include <map>

namespace reeve {

/// Read-only access to a simulation's world and minds. Nothing reached through it can change a run, so it is all that
/// guards, planners and explanations get. `SimEditor` is the type that changes one.
class SimView : public RunView {
public:
    SimView(const SimView&) = delete;
    SimView& operator=(const SimView&) = delete;

    const Scenario& scenario;

    Tick now() const final { return world_.now; }
    const World& world() const { return world_; }
    const Body& body(AgentId id) const { return world_[id]; }
    const Object& object(ObjectId id) const { return world_[id]; }
    const Mind& mind(AgentId id) const {
        const Mind& own = minds_[id.index];
        if (own.actionAt <= now())
            static_cast<void>(body(id)); // That catches up one who coasts.
        return own;
    }
    /// The same without catching up: only for its queue, stack and variables.
    const Mind& intent(AgentId id) const { return minds_[id.index]; }
    std::size_t agentCount() const final { return minds_.size(); }
    const TypeDef& typeOf(AgentId id) const { return rules.types[body(id).type]; }
    const TypeDef& typeOf(ObjectId id) const { return rules.types[object(id).type]; }
    std::string nameOf(Ref ref) const final { return ref ? world_.nameOf(ref, rules) : std::string(); }
    Ref find(const std::string& id) const final { return index_.find(id, world_, rules); }
    const Index& index() const { return index_; }
    /// It takes no notice of locks.
    Navigator& navigator() const { return navigator_; }
    /// For one agent, to which the tiles of a lock that it cannot open are blocked.
    Navigator& navigator(AgentId agent) const { return world_.locks.empty() ? navigator_ : navigatorWithLocks(agent); }
    bool canUnlock(AgentId agent, ObjectId lock) const;
    /// A number that the tiles of one room share. 0 for a wall or a door.
    std::uint32_t roomAt(Pos at) const { return rooms_.of(at, world_); }
    SurveyMemo& memo() const { return memo_; }
    ResourceLists& resourceLists() const { return resourceLists_; }

    /// The tiles from which something is used.
    Place placeOf(Ref ref) const;
    /// `job` is the building that `$job` and `$missing` speak of.
    GoodSet goodsOf(GoodsChoice choice, ObjectId job) const;
    /// Whether one good is among those.
    bool includes(GoodsChoice choice, ObjectId job, GoodId good) const {
        if (choice.source == GoodsChoice::Source::Job && job && typeOf(job).job)
            return rules[typeOf(job).job->goods][good.index];
        return goodsOf(choice, job)[good.index];
    }
    TypeSetId typesOf(TypesChoice choice, ObjectId job, AgentId agent) const;
    /// Its stock of a good, less what agents other than `agent` have reserved.
    int available(ObjectId id, GoodId good, AgentId agent) const;
    /// Empty if it has none.
    const StoreRules& storeRules(ObjectId id) const {
        const Object& thing = object(id);
        return thing.store == noIndex ? rules.types[thing.type].store : world_.stores[thing.store];
    }
    StoreRule storeRule(ObjectId id, GoodId good) const {
        const StoreRules& all = storeRules(id);
        return all.empty() ? StoreRule() : all[good.index];
    }
    /// How much more of a good its rules let it take in, whatever its capacity.
    int stillTakes(ObjectId id, GoodId good) const {
        return std::max(0, storeRule(id, good).upTo - object(id).stock.count(good));
    }
    /// Whether a building's job has any use for a load of this good.
    bool handles(ObjectId job, GoodId good) const {
        return includes({GoodsChoice::Source::Job}, job, good) && stillTakes(job, good) > 0;
    }
    /// Its owner, unless that is dead or gone.
    AgentId ownerOf(ObjectId id) const {
        const AgentId owner = object(id).owner;
        return owner && body(owner).alive() ? owner : AgentId();
    }

    /// The tiles that an object or agent makes dangerous lie in here.
    Rect threatenedArea(Ref source) const;
    /// The objects and agents whose danger covers a tile.
    std::vector<Ref> threatsAt(Pos at) const;

    // The rest of `RunView`, in sim_run_view.cpp.
    const SimView* sim() const final { return this; }
    std::size_t objectCount() const final { return world_.objects.size(); }
    void forEachOfType(TypeId type, FunctionRef<void(Ref)> visit) const final;
    AgentState agentState(AgentId agent) const final;
    AgentPlan plan(AgentId agent) const final;
    SmallVector<NodeId, 4> stack(AgentId agent) const final;
    std::vector<QueueEntry> queue(AgentId agent) const final;
    SmallVector<NeedId, 8> needsOf(AgentId agent) const final;
    std::optional<NeedLevel> need(AgentId agent, NeedId need) const final;
    std::vector<Hold> holds(AgentId agent) const final;
    std::optional<SearchRecord> lastSearch(AgentId agent) const final;
    void forEachFailure(AgentId agent, FunctionRef<void(NodeId, ReasonId)> visit) const final;
    ObjectState objectState(ObjectId id) const final;
    GoodAmounts goods(Ref holder) const final;
    Pos mapSize() const final { return {world_.width, world_.height}; }
    TileState tile(Pos at) const final { return {world_[at].terrain, world_[at].dangerous()}; }
    std::vector<AgentId> agentsIn(Rect area) const final;
    std::vector<ObjectId> objectsIn(Rect area, int step) const final;

protected:
    SimView(const Scenario& scenario, World& world, std::vector<Mind>& minds, Index index, Navigator navigator)
        : RunView(scenario.rules, scenario.clock), scenario(scenario), world_(world), minds_(minds),
          index_(std::move(index)), navigator_(std::move(navigator)) {}
    ~SimView() = default;

    World& world_;
    std::vector<Mind>& minds_;
    Index index_;
    mutable Navigator navigator_;
    mutable SurveyMemo memo_;
    mutable ResourceLists resourceLists_;
    mutable Rooms rooms_;
    /// Agents that the same locks keep out share a navigator. Each is made when it is first needed.
    mutable std::map<std::vector<ObjectId>, Navigator> barredBy_;
    mutable std::vector<Navigator*> navigatorOf_;

private:
    Navigator& navigatorWithLocks(AgentId agent) const;
};

inline Place SimView::placeOf(Ref ref) const {
    if (const ObjectId id = ref.object()) {
        const Object& thing = object(id);
        const TypeDef& type = rules.types[thing.type];
        return {thing.area, type.blocks ? Place::Reach::Beside : Place::Reach::OnOrBeside};
    }
    return {world_.areaOf(ref), ref.agent() ? Place::Reach::OnOrBeside : Place::Reach::On};
}

inline int SimView::available(ObjectId id, GoodId good, AgentId agent) const {
    const Object& thing = object(id);
    int count = thing.stock.count(good);
    for (const Claim& claim : thing.claims)
        if (claim.agent != agent && claim.reserved.good == good)
            count -= claim.reserved.count;
    return std::max(count, 0);
}

} // namespace reeve
