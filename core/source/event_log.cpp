#include "core/source/event_log.h"

#include "core/replay/history.h"

#include <fmt/format.h>

#include <deque>
#include <set>

namespace reeve {
namespace {

constexpr double logLookBackSeconds = 0.25;

std::string after(std::string_view lead, std::string_view text) {
    return text.empty() ? std::string() : std::string(lead).append(text);
}

std::string searchText(const SearchRecord& search, const RunView& view) {
    std::vector<std::string> counts;
    counts.reserve(search.refused.size());
    for (const auto& [reason, count] : search.refused)
        counts.push_back(fmt::format("{:.10g} {}", count, spoken(view.rules.reasons[reason].name)));
    return "searches" + after(" for ", spoken(search.type)) + after(" and chooses ", view.nameOf(search.chosen)) +
           after("; refused: ", listed(counts));
}

std::string goodsText(const RunView& view, Ref holder) {
    std::vector<std::string> parts;
    for (const auto& [good, units] : view.goods(holder))
        parts.push_back(fmt::format("{:.10g} {}", units, spoken(view.rules.goods[good].name)));
    std::ranges::sort(parts);
    return parts.empty() ? "nothing" : listed(parts);
}

std::string agentText(const RunView& view, AgentId id) {
    const AgentState agent = view.agentState(id);
    return !agent.present ? "is removed"
                          : "is there" + after(" as ", spoken(view.rules.types[agent.type].name)) +
                                after(", of team ", view.rules.teams.nameOf(agent.team));
}

std::string objectText(const RunView& view, ObjectId id) {
    const ObjectState object = view.objectState(id);
    return !object.present ? "is removed"
                           : "is there" + after(" as ", spoken(view.rules.types[object.type].name)) +
                                 (object.area ? " at " + view.nameOf(Ref(object.area->min)) : "") +
                                 after(", of team ", view.rules.teams.nameOf(object.team)) +
                                 (object.radius < 0 ? "" : fmt::format(", with radius {}", object.radius)) +
                                 (object.capacity < 0 ? "" : fmt::format(", with room for {}", object.capacity)) +
                                 ", holding " + goodsText(view, id);
}

std::string textOf(const Event& event, const RunView& view, const std::string& object) {
    using enum EventKind;
    const Rules& rules = view.rules;
    const std::string state = after(" ", spoken(rules.states.nameOf(event.state)));
    const std::string at = after(" at ", object);
    const std::string words = after(": ", event.text);
    const std::string phrase = event.reason ? rules.reasons[event.reason].phrase : "";
    const std::string why =
        words.empty() ? after(": ", phrase.empty() ? spoken(rules.reasons.nameOf(event.reason)) : phrase) : words;
    const std::string need = spoken(rules.nameOf(event.need));
    const std::string goods = fmt::format("{:.10g} {}", std::abs(event.units), spoken(rules.goods.nameOf(event.good)));
    switch (event.kind) {
    case Start:
        return "starts" + state + at + (event.detail.empty() ? "" : " (" + spoken(event.detail) + ")") + words;
    case Enter:
        return "enters " + view.pathOf(event.agent) + at;
    case Search:
        return searchText(*view.lastSearch(event.agent), view);
    case Failed:
        return "fails" + (event.node ? after(view.sim() ? " to " : " in ", spoken(rules[event.node].name)) : "") + why;
    case End:
        return std::array{"finishes", "gives up", "breaks off", state.empty() ? "is interrupted" : "is interrupted in",
                          "ends"}[static_cast<int>(event.ending)] +
               state + why;
    case Busy:
        return "gets going" + after(" with ", spoken(rules.states.nameOf(view.agentState(event.agent).state)));
    case Idle:
    case Stuck:
        return (event.kind == Idle ? "is idle" : "is stuck") + why;
    case Low:
        return (event.amount != 0 ? "is low on " : "has recovered ") + need;
    case Gauge:
        return fmt::format("has {} at {:.10g}", need, view.need(event.agent, event.need)->at(event.tick));
    case Accident:
        return "has an accident" + after(": ", need) + words;
    case Death:
        return "dies" + (rules.reasons.nameOf(event.reason) == "dead" ? words : why);
    case Hit:
        return "hits " + object;
    case Arrive:
        return "is at " + view.nameOf(event.subject);
    case Load:
        return "carries " + goodsText(view, event.agent);
    case Stock:
        return (event.units < 0 ? "takes " : "adds ") + goods + at;
    case Output:
        return "produces " + goods + at;
    case Claim:
        return (event.amount != 0 ? "claims " : "releases ") + object;
    case Queued: {
        std::vector<std::string> entries;
        for (const QueueEntry& entry : view.queue(event.agent))
            entries.push_back(spoken(rules.states[entry.state].name) + after(" at ", view.nameOf(entry.target)) +
                              after(": ", nameOf(entry.verdict, rules)));
        return "has queued " + (entries.empty() ? "nothing" : listed(entries));
    }
    case Change:
        return event.agent ? agentText(view, event.agent) : object + ' ' + objectText(view, event.subject.object());
    case Tile: {
        const TileState tile = view.tile(event.subject.tile());
        return fmt::format("{} becomes “{}”{}", view.nameOf(event.subject), glyphOf(tile.terrain),
                           tile.dangerous ? ", dangerous" : "");
    }
    case Order:
        return "Order" + after(": ", event.detail) + words;
    case Rejected:
        return "Order refused" + words;
    default:
        return event.detail.empty() ? std::string(event.text) : spoken(event.detail) + after(" ", object) + words;
    }
}

LogEntry entryOf(const Event& event, const RunView& view) {
    using enum EventKind;
    LogEntry entry{event.tick, event.kind, view.nameOf(event.agent),
                   event.subject.isTile() ? "" : view.nameOf(event.subject)};
    entry.at = event.subject.isTile() ? event.subject.tile()
               : event.agent          ? view.agentState(event.agent).at
                                      : std::nullopt;
    entry.text = textOf(event, view, entry.object) + (event.extras.empty() ? "" : fmt::format(" ({})", event.extras));
    entry.trouble = (eventKinds(event.kind) & eventKinds(Stuck, Accident, Death, Rejected)) != 0 ||
                    (event.kind == End && event.ending == Ending::Fail) ||
                    (event.kind == Idle && losesWork(view.rules, event.reason)) ||
                    ((event.kind == Low || event.kind == Note) && event.amount != 0);
    return entry;
}

class LogListener : public Listener {
public:
    LogListener(const RunView& view, const LogQuery& query, std::size_t room)
        : query_(query), subject_(view.find(query.subject)), room_(room), recorded_(!view.sim()) {}

    std::deque<LogEntry> entries;

    EventKinds wanted() const override {
        using enum EventKind;
        // A simulation's searches are too many, and its failures tell of them.
        return eventKinds(Start, Failed, End, Busy, Idle, Stuck, Low, Accident, Death, Hit, Order, Rejected, Note) |
               (recorded_ ? eventKinds(Search) : 0) | (query_.nodes ? eventKinds(Enter) : 0) |
               (subject_.object() ? eventKinds(Stock, Claim) : 0);
    }

    void on(const Event& event, const RunView& view) override {
        const bool concerns =
            query_.subject.empty() || (subject_ && (Ref(event.agent) == subject_ || event.subject == subject_));
        if (!concerns || (event.kind == EventKind::End && event.amount != 0) ||
            (!query_.nodes && isRoutine(event, view)))
            return;
        LogEntry entry = entryOf(event, view);
        if (query_.keep && !query_.keep(entry))
            return;
        entries.push_back(std::move(entry));
        if (entries.size() > room_)
            entries.pop_front();
    }

private:
    /// A search that finds something is no news, nor is an idle agent's try until it gets busy or fails in another way.
    static bool isRoutine(const Event& event, const RunView& view) {
        if (event.kind == EventKind::Search)
            return static_cast<bool>(event.subject);
        const AgentState agent = event.agent ? view.agentState(event.agent) : AgentState();
        const bool fails =
            event.kind == EventKind::Failed || (event.kind == EventKind::End && event.ending == Ending::Fail);
        return agent.status == Status::Idle && event.text.empty() && event.extras.empty() &&
               (event.kind == EventKind::Start || (fails && event.reason == agent.reason));
    }

    const LogQuery& query_;
    Ref subject_;
    std::size_t room_;
    bool recorded_;
};

/// Every event in words, in an order that does not depend on that of a tick's lines.
struct Transcript : Listener {
    std::multiset<std::pair<Tick, std::string>> lines;

    EventKinds wanted() const override {
        using enum EventKind;
        // The rest follow from these, or are remarks.
        return eventKinds(Start, Enter, Search, Failed, End, Idle, Stuck, Queued, Gauge, Accident, Death, Arrive, Stock,
                          Load, Output, Claim, Change, Tile, Order, Rejected);
    }
    void on(const Event& event, const RunView& view) override {
        const LogEntry entry = entryOf(event, view);
        lines.emplace(event.tick, entry.agent + (entry.agent.empty() ? "" : " ") + entry.text);
    }
};

} // namespace

std::vector<LogEntry> logOf(History& history, const LogQuery& query) {
    std::vector<LogEntry> entries;
    const Tick last = std::min(query.to, history.reached());
    Tick earliest = last + 1;
    history.lookBack(query.from, last, logLookBackSeconds, [&](Tick from, Tick to) {
        LogListener listener(history.view(), query, query.limit - entries.size());
        history.replay(from, to, listener);
        entries.insert(entries.begin(), std::make_move_iterator(listener.entries.begin()),
                       std::make_move_iterator(listener.entries.end()));
        earliest = from;
        return entries.size() < query.limit;
    });
    if (earliest > std::max(query.from, history.first()) && earliest <= last && entries.size() < query.limit)
        entries.insert(entries.begin(),
                       {.tick = earliest, .text = "Go back to here for earlier events.", .isCut = true});
    return entries;
}

void findParting(Run& a, Run& b, Tick to, Comparison& comparison, Progress& progress) {
    constexpr std::int64_t stretch = 100;
    std::array<Transcript, 2> heard;
    const Listening hearA(a.listeners(), heard[0]);
    const Listening hearB(b.listeners(), heard[1]);
    for (std::int64_t end = std::min(a.now(), b.now()); !progress.cancelled(); end += stretch) {
        end = std::min<std::int64_t>(end, to);
        for (Run* run : {&a, &b})
            if (run->now() <= end)
                run->runTo(static_cast<Tick>(end));
        std::array<std::vector<std::pair<Tick, std::string>>, 2> only;
        for (const int side : {0, 1}) {
            std::ranges::set_difference(heard[side].lines, heard[1 - side].lines, std::back_inserter(only[side]));
            if (!only[side].empty())
                comparison.partsAt = std::min(comparison.partsAt.value_or(never), only[side].front().first);
        }
        for (const int side : {0, 1}) {
            heard[side].lines.clear();
            for (const auto& [tick, text] : only[side])
                if (tick == comparison.partsAt)
                    comparison.onlyIn[side].push_back(text);
        }
        if (comparison.partsAt || end == to)
            return;
    }
}

} // namespace reeve
