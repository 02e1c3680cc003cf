#pragma once

#include "core/behavior/mind.h"
#include "core/behavior/survey_memo.h"
#include "core/scenario/scenario.h"
#include "core/world/index.h"

namespace reeve {

/// Read-only access to a simulation's world and minds. Nothing reached through it can change a run, so it is all that
/// guards, planners and explanations get. `SimEditor` is the type that changes one.
class SimView {
public:
    SimView(const SimView&) = delete;
    SimView& operator=(const SimView&) = delete;

    const Scenario& scenario;
    const Rules& rules;

    Tick now() const { return world_.now; }
    const World& world() const { return world_; }
    const Body& body(AgentId id) const { return world_[id]; }
    const Object& object(ObjectId id) const { return world_[id]; }
    const Mind& mind(AgentId id) const { return minds_[id.index]; }
    /// The removed too.
    std::size_t agentCount() const { return minds_.size(); }
    const TypeDef& typeOf(AgentId id) const { return rules.types[body(id).type]; }
    const TypeDef& typeOf(ObjectId id) const { return rules.types[object(id).type]; }
    std::string nameOf(Ref ref) const { return world_.nameOf(ref, rules); }
    /// What has this id now, if anything.
    Ref find(const std::string& id) const { return index_.find(id, world_, rules); }
    const Index& index() const { return index_; }
    Navigator& navigator() const { return navigator_; }
    SurveyMemo& memo() const { return memo_; }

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
    /// The tiles that an object or agent makes dangerous lie in here.
    Rect threatenedArea(Ref source) const;
    /// The objects and agents whose danger covers a tile.
    std::vector<Ref> threatsAt(Pos at) const;

protected:
    SimView(const Scenario& scenario, World& world, std::vector<Mind>& minds, Index index, Navigator navigator)
        : scenario(scenario), rules(scenario.rules), world_(world), minds_(minds), index_(std::move(index)),
          navigator_(std::move(navigator)) {}
    ~SimView() = default;

    World& world_;
    std::vector<Mind>& minds_;
    Index index_;
    mutable Navigator navigator_;
    mutable SurveyMemo memo_;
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
