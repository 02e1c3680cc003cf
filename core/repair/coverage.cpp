#include "core/repair/coverage.h"

#include "core/base/reasons.h"
#include "core/causes/barriers.h"
#include "core/causes/colony_causes.h"

namespace reeve::repair {

EventKinds Coverage::wanted() const {
    return eventKinds(EventKind::Start, EventKind::End, EventKind::Enter, EventKind::Leave, EventKind::Failed,
                      EventKind::Stuck, EventKind::Change);
}

void Coverage::on(const Event& event, const RunView& view) {
    nodes.resize(view.rules.nodes.size());
    switch (event.kind) {
    case EventKind::Start:
        running_[event.agent] = event;
        break;
    case EventKind::End:
        if (const auto began = running_.extract(event.agent))
            timeIn[view.nameOf(event.agent)][began.mapped().state] += event.tick - began.mapped().tick;
        break;
    case EventKind::Enter:
        if (nodes[event.node.index].entered++ == 0)
            firstRun.try_emplace(view.rules[event.node].owner, event.tick);
        break;
    case EventKind::Leave:
        if (event.ending == Ending::Success || event.ending == Ending::Fail) {
            NodeUse& use = nodes[event.node.index];
            Exits& exits = event.ending == Ending::Success ? use.success : use.failure;
            ++exits.count;
            exits.taken.insert(event.amount);
            use.failedFor |= event.ending == Ending::Fail ? setOf(event.reason) : 0;
        }
        break;
    case EventKind::Failed:
        noteFailure(event, view);
        break;
    case EventKind::Stuck:
        if (const std::optional<WaitForTurn>& wait = view.sim()->mind(event.agent).walk.wait;
            wait && jams_.insert(wait->at).second)
            if (const std::vector<Pos> tiles = explain::wideningOf(*view.sim(), wait->at); !tiles.empty())
                barriers.insert(tiles);
        break;
    default:
        if (event.agent) {
            types.insert(things[view.nameOf(event.agent)] = view.agentState(event.agent).type);
            schedules.insert(view.sim()->mind(event.agent).schedule);
        } else if (const ObjectId object = event.subject.object()) {
            const TypeId type = *types.insert(view.objectState(object).type).first;
            if (const std::string id = view.nameOf(object); id.find_first_of("@#") == std::string::npos)
                things.try_emplace(id, type);
        }
    }
}

void Coverage::noteFailure(const Event& event, const RunView& view) {
    constexpr std::size_t mostLooks = 64;
    constexpr std::size_t mostGoals = 32;
    const bool lacksSeat = event.reason == reason::occupied || event.reason == reason::noneExist;
    if ((!lacksSeat && event.reason != reason::unreachable) || lookedInto_.size() >= mostLooks ||
        !lookedInto_.emplace(event.node, event.reason, event.agent).second)
        return;
    const SimView& sim = *view.sim();
    std::vector<Ref> goals;
    for (const SearchRecord::Candidate& candidate : view.lastSearch(event.agent).value_or(SearchRecord()).candidates)
        if (candidate.refusal == event.reason && goals.size() < mostGoals)
            goals.push_back(candidate.ref);
    if (!lacksSeat) {
        if (goals.empty() && event.subject)
            goals.push_back(event.subject);
        noteBarriers(sim, sim.body(event.agent).at, goals);
        return;
    }
    const Value::Array wanted = itemsOf(view.rules[event.node].written["type"]);
    const TypeId type = !goals.empty() && goals.front().object() ? sim.object(goals.front().object()).type
                        : wanted.empty()                         ? TypeId()
                                                                 : view.rules.types.find(wanted.front().text());
    if (!type || view.rules.types[type].isAgent)
        return;
    const auto known = std::ranges::find(seats, type, &Shortage::type);
    ++(known == seats.end() ? seats.emplace_back(Shortage{event.agent, type}) : *known).times;
}

void Coverage::noteBarriers(const SimView& sim, Pos from, const std::vector<Ref>& goals) {
    // The least opening may be a hatch behind one thing, where a designer would make a door into its room.
    std::vector<Ref> floors;
    for (const Ref goal : goals) {
        const Place place = sim.placeOf(goal);
        place.area.grown(1).clipped(sim.world().bounds()).forEach([&](Pos at) {
            if (place.contains(at) && !sim.world()[at].blocked)
                floors.emplace_back(at);
        });
    }
    for (const std::vector<Ref>& ends : {floors, goals})
        if (const auto way =
                ends.empty() ? std::nullopt : explain::cheapestOpening(sim, from, ends, {.fearless = true});
            way && !way->blocked.empty())
            barriers.insert(way->blocked);
}

void Coverage::finish(const RunView& view) {
    nodes.resize(view.rules.nodes.size());
    for (const auto& [agent, began] : std::exchange(running_, {}))
        timeIn[view.nameOf(agent)][began.state] += view.now() - began.tick;
    schedules.erase(ScheduleId());
}

} // namespace reeve::repair
