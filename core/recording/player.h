#pragma once

#include "core/recording/moment.h"
#include "core/recording/recorded_evidence.h"

namespace reeve::recording {

/// Plays a recording: applies its lines to a `Moment`, and sends the events that a simulation would have sent. What a
/// game does not say outright, such as an agent's status, is worked out at the end of each tick.
class Player final : public Run, public RunView {
public:
    /// Not started. With a team, the other teams' agents are absent.
    explicit Player(std::shared_ptr<Recording> recording, TeamId team = {});

    Recording& recording() const { return *recording_; }
    Catalog& catalog() const { return recording_->catalog(); }
    const Moment& moment() const { return moment_; }
    const AgentRecord& record(AgentId id) const { return moment_.agents[id.index]; }
    const ObjectRecord& record(ObjectId id) const { return moment_.objects[id.index]; }

    /// When the agent or object that had this id was removed.
    Tick removedAt(const std::string& id) const;

    // As a run, in player.cpp.
    const RunView& view() const override { return *this; }
    const Evidence& evidence() const override { return evidence_; }
    Listeners& listeners() override { return listeners_; }
    Tick lastTick() const override { return recording_->lastTick(); }
    std::string whyNever(EventKinds kinds) const override;
    void runTo(Tick tick) override;
    std::shared_ptr<const Snapshot> save() const override { return std::make_shared<Moment>(moment_); }
    void restore(const Snapshot& snapshot) override;
    std::unique_ptr<Run> copy() const override;
    RunFactory factory(TeamId team) const override;

    // As a view, in player_view.cpp.
    Tick now() const override { return moment_.now; }
    std::size_t agentCount() const override { return moment_.agents.size(); }
    std::size_t objectCount() const override { return moment_.objects.size(); }
    std::string nameOf(Ref ref) const override;
    Ref find(const std::string& id) const override;
    void forEachOfType(TypeId type, FunctionRef<void(Ref)> visit) const override;
    AgentState agentState(AgentId agent) const override;
    AgentPlan plan(AgentId agent) const override;
    SmallVector<NodeId, 4> stack(AgentId agent) const override;
    std::vector<QueueEntry> queue(AgentId agent) const override;
    SmallVector<NeedId, 8> needsOf(AgentId agent) const override;
    std::optional<NeedLevel> need(AgentId agent, NeedId need) const override;
    std::vector<Hold> holds(AgentId agent) const override { return record(agent).holds; }
    std::optional<SearchRecord> lastSearch(AgentId agent) const override;
    void forEachFailure(AgentId agent, FunctionRef<void(NodeId, ReasonId)> visit) const override;
    ObjectState objectState(ObjectId object) const override { return record(object).state; }
    GoodAmounts goods(Ref holder) const override;
    Pos mapSize() const override { return catalog().extent; }
    TileState tile(Pos at) const override;
    std::vector<AgentId> agentsIn(Rect area) const override;
    std::vector<ObjectId> objectsIn(Rect area, int step) const override;

private:
    friend class AgentLines;

    void playTick();
    void apply(const Line& line);
    void applyToObject(const Line& line);
    void applyOrder(const Line& line);
    void paint(const Line& line);
    /// The agent with this id, who appears if need be.
    AgentId appear(Name name);
    /// The agent with this id, or else an object, which is only mentioned if no line has declared it.
    Ref mention(Name name);
    ObjectId mentionObject(Name name);
    /// For `agent` and `object` keys that only refer to something.
    AgentId agentNamed(Name name) const {
        return name.index < moment_.agentNamed.size() ? moment_.agentNamed[name.index] : AgentId();
    }
    void send(Event event);
    /// Sends the event as the one that stands for the line, with the line's text and unknown keys.
    void sendFor(const Line& line, Event event);

    std::shared_ptr<Recording> recording_;
    TeamId team_;
    RecordedEvidence evidence_{*this};
    Listeners listeners_;
    Moment moment_;
    bool started_ = false;

    /// The line after the bookmark, once it has been read: itself, what is wrong with it, and the bookmark after it.
    Line next_;
    std::optional<std::string> nextMistake_;
    Bookmark afterNext_;
    bool lineIsTold_ = false;
    /// The agents whose status may have changed in this tick.
    std::vector<AgentId> touched_;
};

} // namespace reeve::recording
