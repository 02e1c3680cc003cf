#include "core/recording/recording_check.h"

#include "core/base/reasons.h"

namespace reeve::recording {
namespace {

struct Advice {
    const char* event;
    const char* text;
    /// The lower comes first: a missing reason, then a missing cause, then busy time that cannot be judged.
    int rank = 0;
};

constexpr Advice noStatus{
    "enter",
    R"(Nothing says what the agent is doing. Write "enter" when it begins something, and "end" when that is over.)"};
constexpr Advice noExplicitStatus{"idle",
                                  R"(The header's "status" is explicit, so write "busy" and "idle" for every agent.)"};
constexpr Advice failureWithoutReason{"end", R"(A state fails with no reason. Add "reason" to its "end" or "fail".)"};
constexpr Advice endWithoutResult{
    "end", R"(A state ends with no word on how. Write "end" with a "result": success, fail, yield or interrupt.)"};
constexpr Advice interruptWithoutOrder{
    "order",
    R"(A state is broken off, and nothing says by what. Write "order" when the agent gets one, or add "reason" to "end".)"};
constexpr Advice orderWithoutEffect{
    "rejected", R"(An order starts nothing. Write "rejected" with a "text", or "idle" with a "reason".)"};
constexpr Advice queueWithoutVerdict{
    "queue",
    R"(The agent is idle with work in its queue. Give each entry a "verdict", and "failed" if it is blocked.)"};
constexpr Advice statusWithoutReason{
    "idle", R"(The agent is idle or stuck with no reason. Add "reason" to "idle" and "stuck".)"};
constexpr Advice failureWithoutRoot{
    "search",
    R"(A failure has a reason, but nothing to follow it back by. Write "search" with its "candidates" before it, or give it a "target".)",
    1};
constexpr Advice reasonWithoutRoot{
    "search",
    R"(The agent is idle, and nothing says what it looked for. Write "search" when it looks for work, also if it finds none.)",
    1};
constexpr Advice searchWithoutCandidates{
    "search", R"(A search refuses things without naming them. Add "candidates", each with an "id" and "refused".)", 1};
constexpr Advice depletedWithoutStock{
    "stock", R"(Something is depleted, and nothing says by whom. Write "stock" with its "agent" when goods are taken.)",
    1};
constexpr Advice noProgress{
    "progress",
    R"(No line shows that work gets anywhere, so a livelock cannot be found. Write "output", "stock" or "progress" with its "agent".)",
    2};

/// What would lead further back, for an agent that has a reason.
const Advice* adviceForCause(const Player& player, const AgentRecord& agent, const FailureNote* failure) {
    if (!failure)
        return agent.setback || player.recording().has(LineKind::Search) ? nullptr : &reasonWithoutRoot;
    if (!failure->losses.empty())
        return nullptr;
    if (failure->reason == reason::depleted && !player.recording().has(LineKind::Stock))
        return &depletedWithoutStock;
    if (std::ranges::any_of(failure->searches,
                            [](const SearchRecord& each) { return !each.refused.empty() && each.candidates.empty(); }))
        return &searchWithoutCandidates;
    return failure->searches.empty() && !failure->target ? &failureWithoutRoot : nullptr;
}

/// What is most lacking about an agent at the moment, if anything.
const Advice* adviceFor(const Player& player, AgentId id) {
    const AgentRecord& agent = player.record(id);
    const AgentState& state = agent.state;
    const FailureNote* failure = state.status == Status::Stuck ? agent.failure.get()
                                 : agent.setback               ? agent.setback->failure.get()
                                                               : nullptr;
    if (!state.alive())
        return nullptr;
    if (state.status == Status::Unknown)
        return player.catalog().header.explicitStatus ? &noExplicitStatus : &noStatus;
    if (state.status == Status::Busy)
        return player.rules.settings.showsProgress ? nullptr : &noProgress;
    if (state.reason && player.rules.weightOf(state.reason) != ReasonDef::Weight::Problem)
        return nullptr;
    if (state.reason)
        return adviceForCause(player, agent, failure ? failure : agent.idleSearch.get());
    if (failure)
        return &failureWithoutReason;
    if (agent.declared)
        return &statusWithoutReason;
    if (agent.last)
        return agent.last->ending == Ending::Unknown ? &endWithoutResult : &interruptWithoutOrder;
    return agent.order ? &orderWithoutEffect : &queueWithoutVerdict;
}

class GapFinder : public AgentListener {
public:
    explicit GapFinder(const Player& player) : player_(player) {}

    EventKinds wanted() const override { return queueEvents | eventKinds(EventKind::Order); }

    Tick look(AgentId id, const RunView& view) override {
        auto& [advice, since] = itemFor(agents_, id);
        // An order has a second in which to begin a state.
        if (advice && view.now() - since > (advice == &orderWithoutEffect ? view.clock.tickRate : 0))
            gaps.try_emplace(advice, Gap{advice->event, advice->text, 0, view.nameOf(id), since}).first->second.ticks +=
                view.now() - since;
        advice = adviceFor(player_, id);
        since = view.now();
        return never;
    }

    std::map<const Advice*, Gap> gaps;

private:
    const Player& player_;
    std::vector<std::pair<const Advice*, Tick>> agents_;
};

} // namespace

std::vector<Gap> gapsIn(const std::shared_ptr<Recording>& recording, Progress& progress) {
    Player player(recording);
    GapFinder finder(player);
    player.play(never, finder, progress);
    for (AgentId id(0); id.index < player.agentCount(); ++id.index)
        finder.look(id, player);
    std::vector<std::pair<const Advice*, Gap>> found(finder.gaps.begin(), finder.gaps.end());
    std::ranges::sort(found, {}, [](const auto& each) {
        return std::tuple(each.first->rank, -each.second.ticks, std::string_view(each.first->text));
    });
    std::vector<Gap> gaps;
    gaps.reserve(found.size());
    for (const auto& [advice, gap] : found)
        gaps.push_back(gap);
    return gaps;
}

} // namespace reeve::recording
