#pragma once

#include "core/behavior/alarms.h"
#include "core/behavior/event.h"
#include "core/behavior/survey_memo.h"
#include "core/scenario/scenario.h"
#include "core/world/index.h"

#include <set>

namespace reeve {

/// A world and its minds, with the caches and listeners that lie outside them. Reading it never changes a run. The
/// functions that change it are in edits.h, queue.h, vitals.h and runner.h.
class Stage {
public:
    Stage(const Scenario& scenario, World& world, std::vector<Mind>& minds);
    /// For a copy of `other`'s world and minds. It has no listeners.
    Stage(const Stage& other, World& world, std::vector<Mind>& minds);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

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

    // For the engine.

    World& editWorld() { return world_; }
    Body& editBody(AgentId id) { return world_.bodies[id.index]; }
    Mind& editMind(AgentId id) { return minds_[id.index]; }
    Object& editObject(ObjectId id) {
        Object& edited = world_.objects.edit(id.index);
        memo_.objectChanged(edited.type);
        return edited;
    }
    std::vector<Mind>& editMinds() { return minds_; }
    Index& editIndex() { return index_; }
    /// Tells the navigator about a tile as it now is.
    void mapTile(Pos at);
    /// Brings the caches in line after the world and minds were replaced. `old` is the world that they knew.
    void resync(const World& old);
    void dropCaches();

    void addListener(Listener& listener);
    void removeListener(Listener& listener);
    bool wants(EventKind kind) const { return (wanted_ & eventKinds(kind)) != 0; }
    void announce(Event event) const {
        if (!wants(event.kind))
            return;
        event.tick = now();
        send(event);
    }

    /// Who is changing the world at this moment. Facts are stamped with it.
    Stamp actor;
    AgentId actingAgent() const { return actor.by == Stamp::By::Agent ? AgentId(actor.index) : AgentId(); }
    Alarms alarms;
    /// Unattended recipes, by the tick at which they finish.
    std::set<std::pair<Tick, ObjectId>> recipeTimers;
    /// For each agent, the news that could unblock one of its entries.
    std::vector<std::uint64_t> awaited;
    /// Left for the end of the current order or step: areas whose danger may have changed, agents to look over, and
    /// objects that were removed or became something else.
    std::vector<Rect> staleDanger;
    std::vector<AgentId> touched;
    std::vector<ObjectId> transformed;
    std::vector<AgentId> departed;
    bool tilesClosed = false;

private:
    void send(const Event& event) const;
    void rebuildTimers();

    World& world_;
    std::vector<Mind>& minds_;
    Index index_;
    mutable Navigator navigator_;
    mutable SurveyMemo memo_;
    std::vector<std::pair<Listener*, EventKinds>> listeners_;
    EventKinds wanted_ = 0;
};

inline Place Stage::placeOf(Ref ref) const {
    if (const ObjectId id = ref.object()) {
        const Object& thing = object(id);
        const TypeDef& type = rules.types[thing.type];
        return {thing.area, type.blocks ? Place::Reach::Beside : Place::Reach::OnOrBeside};
    }
    return {world_.areaOf(ref), ref.agent() ? Place::Reach::OnOrBeside : Place::Reach::On};
}

inline int Stage::available(ObjectId id, GoodId good, AgentId agent) const {
    const Object& thing = object(id);
    int count = thing.stock.count(good);
    for (const Claim& claim : thing.claims)
        if (claim.agent != agent && claim.reserved.good == good)
            count -= claim.reserved.count;
    return std::max(count, 0);
}

} // namespace reeve
