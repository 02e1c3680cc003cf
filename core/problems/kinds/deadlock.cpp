#include "core/problems/detector.h"

namespace reeve {
namespace {

constexpr FactKind<Facts> waitedForEachOther{"waited for each other: {semi waits}."};
constexpr FactKind<Thing, Thing, Thing> wantedWhatWasHeld{"{agent} wanted {object}, which {holder} had"};

/// Finds rings of agents in which each has long held something, and keeps failing on what the next one holds.
class DeadlockDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return eventKinds(EventKind::Failed, EventKind::End); }

    void on(const Event& event, const RunView& view) override {
        wants_.erase(event.agent);
        const auto isOld = [&](const Hold& hold) {
            return event.tick - hold.since >= view.rules.settings.problemAfter;
        };
        if (event.kind == EventKind::End || std::ranges::none_of(view.holds(event.agent), isOld) ||
            !evidence.meansTaken(event.reason))
            return;
        Want& want = wants_[event.agent] = {event.tick, {event.subject.object()}};
        if (const std::optional<SearchRecord> search = view.lastSearch(event.agent);
            search && search->tick == event.tick)
            for (const auto& [ref, refusal] : search->candidates)
                if (evidence.meansTaken(refusal))
                    want.objects.insert(ref.object());
    }

    Tick endTick(const RunView& view) override {
        if (!wants_.empty() && view.now() >= nextCheck_ &&
            std::ranges::any_of(wants_, [&](const auto& each) { return each.second.tick == view.now(); })) {
            nextCheck_ = view.now() + std::max(1, view.rules.settings.problemAfter / 4);
            check(found, counted_, view);
        }
        return never;
    }

    void finish(ProblemList& list, const RunView& view) const override {
        std::map<AgentId, Tick> counted = counted_;
        check(list, counted, view);
    }

private:
    struct Want {
        Tick tick = 0;
        std::set<ObjectId> objects;
    };
    struct Wait {
        AgentId agent;
        ObjectId wanted;
        AgentId holder;
    };

    /// The waits of the agents that can never be served.
    std::map<AgentId, std::vector<Wait>> hopelessWaits(const RunView& view) const {
        std::multimap<ObjectId, AgentId> holders;
        for (AgentId agent(0); !wants_.empty() && agent.index < view.agentCount(); ++agent.index)
            for (const Hold& hold : view.holds(agent))
                holders.emplace(hold.object, agent);
        std::map<AgentId, std::vector<Wait>> waiting;
        for (const auto& [agent, want] : wants_)
            for (const ObjectId object : want.objects)
                for (auto [held, end] = holders.equal_range(object); held != end; ++held)
                    if (held->second != agent && view.now() - want.tick <= view.rules.settings.problemAfter)
                        waiting[agent].push_back({agent, object, held->second});
        // Whoever waits for an agent that can still move on may yet be served.
        const auto canBeServed = [&](const auto& each) {
            return std::ranges::any_of(each.second, [&](const Wait& wait) { return !waiting.contains(wait.holder); });
        };
        while (std::erase_if(waiting, canBeServed) > 0) {
        }
        return waiting;
    }

    void check(ProblemList& list, std::map<AgentId, Tick>& counted, const RunView& view) const {
        const std::map<AgentId, std::vector<Wait>> waiting = hopelessWaits(view);
        const Tick now = view.now();
        std::set<AgentId> seen;
        for (const auto& [first, waits] : waiting) {
            std::vector<Wait> ring;
            AgentId next = first;
            for (; seen.insert(next).second; next = ring.back().holder)
                ring.push_back(waiting.at(next).front());
            ring.erase(ring.begin(), std::ranges::find(ring, next, &Wait::agent));
            std::ranges::sort(ring, {}, &Wait::agent);
            std::string key;
            Facts links;
            for (const Wait& wait : ring) {
                key += std::to_string(wait.agent.index) + ' ';
                links.push_back(
                    wantedWhatWasHeld(thing(view, wait.agent), thing(view, wait.wanted), thing(view, wait.holder)));
            }
            for (const Wait& wait : ring) {
                const Tick from = std::max(std::max(0, now - view.rules.settings.problemAfter),
                                           std::exchange(counted[wait.agent], now));
                const StateId state = view.agentState(wait.agent).state;
                Blockage behind =
                    list.find(key)
                        ? Blockage()
                        : evidence.behindLoop(
                              wait.agent, {.from = from, .state = state, .target = view.plan(wait.agent).workplace});
                // It is the root of whatever else these agents suffer.
                behind.through.clear();
                list.charge(list.open(key,
                                      {.kind = "deadlock",
                                       .label = "deadlock",
                                       .what = waitedForEachOther(links),
                                       .state = view.rules.states.nameOf(state)},
                                      std::move(behind), now),
                            {wait.agent, from, now, {from, now}}, std::array{wait.wanted});
            }
        }
    }

    /// What each agent that has long held something last failed to get.
    std::map<AgentId, Want> wants_;
    /// The tick up to which each agent's loss has been charged.
    std::map<AgentId, Tick> counted_;
    Tick nextCheck_ = 0;
};

} // namespace

ProblemKind deadlockProblem() {
    return {{"deadlock"}, makeProblemDetector<DeadlockDetector>, true};
}

} // namespace reeve
