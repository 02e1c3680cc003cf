#include "core/source/event_log.h"

#include "core/behavior/queue.h"
#include "core/replay/history.h"
#include "core/source/live_stepper.h"

#include <fmt/format.h>

#include <deque>

namespace reeve {
namespace {

constexpr double logLookBackSeconds = 0.25;

class LogListener : public Listener {
public:
    LogListener(const Simulation& run, const LogQuery& query, std::size_t room)
        : run_(run), query_(query), subject_(run.sim().find(query.subject)), room_(room) {}

    std::deque<LogEntry> entries;

    EventKinds wanted() const override {
        using enum EventKind;
        return eventKinds(Start, Failed, End, Busy, Idle, Stuck, Low, Accident, Death, Hit, Order, Rejected) |
               (query_.nodes ? eventKinds(Enter) : 0) | (subject_.object() ? eventKinds(Stock, Claim) : 0);
    }

    void on(const Event& event, const SimView& sim) override {
        const bool order = event.kind == EventKind::Order || event.kind == EventKind::Rejected;
        if (!query_.subject.empty() && !(order ? mentionsSubject(event) : concernsSubject(event)))
            return;
        if (!query_.nodes && isMereTry(event, sim))
            return;
        LogEntry entry{event.tick};
        if (event.agent) {
            entry.agent = sim.nameOf(event.agent);
            entry.at = sim.body(event.agent).at;
        }
        if (event.subject.object() || event.subject.agent())
            entry.object = sim.nameOf(event.subject);
        word(event, sim, entry);
        if (query_.keep && !query_.keep(entry))
            return;
        entries.push_back(std::move(entry));
        if (entries.size() > room_)
            entries.pop_front();
    }

private:
    /// An idle agent tries again and again. That is news only when it gets busy, or fails in another way.
    static bool isMereTry(const Event& event, const SimView& sim) {
        if (!event.agent || sim.mind(event.agent).status != Status::Idle)
            return false;
        const bool fails =
            event.kind == EventKind::Failed || (event.kind == EventKind::End && event.ending == Ending::Fail);
        return event.kind == EventKind::Start || (fails && event.reason == sim.mind(event.agent).reason);
    }

    bool concernsSubject(const Event& event) const {
        return subject_ && (Ref(event.agent) == subject_ || event.subject == subject_);
    }

    const Value& orderOf(const Event& event) const {
        return run_.order(static_cast<std::size_t>(event.amount)).written;
    }

    bool mentionsSubject(const Event& event) const {
        return std::ranges::any_of(orderOf(event).members(),
                                   [this](const Member& member) { return member.value.text() == query_.subject; });
    }

    void word(const Event& event, const SimView& sim, LogEntry& entry) const {
        const Rules& rules = sim.rules;
        const std::string state = event.state ? spoken(rules.states[event.state].name) : "";
        const std::string at = entry.object.empty() ? "" : " at " + entry.object;
        const std::string reason = event.reason ? rules.reasons[event.reason].phrase : "";
        const auto set = [&entry](const char* kind, std::string text, bool trouble = false) {
            entry.kind = kind;
            entry.text = std::move(text);
            entry.trouble = trouble;
        };
        switch (event.kind) {
        case EventKind::Start:
            return set("start", fmt::format("starts {}{} ({})", state, at, spoken(nameOf(event.rank.priority))));
        case EventKind::Enter:
            return set("enter", "enters " + pathOf(sim.mind(event.agent), rules, event.amount) + at);
        case EventKind::Failed:
            return set("failed", fmt::format("fails to {}: {}", spoken(rules[event.node].name), reason));
        case EventKind::End:
            if (event.ending == Ending::Fail)
                return set("end", fmt::format("gives up {}: {}", state, reason), true);
            return set("end", (event.ending == Ending::Success ? "finishes "
                               : event.ending == Ending::Yield ? "breaks off "
                                                               : "is interrupted in ") +
                                  state);
        case EventKind::Busy: {
            const StateId current = currentState(sim, event.agent);
            return set("busy", current ? "gets going with " + spoken(rules.states[current].name) : "gets going");
        }
        case EventKind::Idle:
            return set("idle", "is idle: " + reason, isProblem(badgeFor("idle", rules.reasons[event.reason].name)));
        case EventKind::Stuck:
            return set("stuck", "is stuck: " + reason, true);
        case EventKind::Low:
            return set("low", (event.amount ? "is low on " : "has recovered ") + spoken(rules.needs[event.need].name),
                       event.amount != 0);
        case EventKind::Accident:
            return set("accident", "has an accident: " + spoken(rules.needs[event.need].name), true);
        case EventKind::Death:
            return set("death", "dies", true);
        case EventKind::Hit:
            return set("hit", "hits " + entry.object);
        case EventKind::Stock:
            return set("stock", fmt::format("{} {} {}{}", event.amount < 0 ? "takes" : "adds", std::abs(event.amount),
                                            spoken(rules.goods[event.good].name), at));
        case EventKind::Claim:
            return set("claim", (event.amount ? "claims " : "releases ") + entry.object);
        case EventKind::Order:
            entry.at = orderOf(event)["at"].pos();
            entry.object = orderOf(event)[orderOf(event).has("agent") ? "agent" : "object"].text();
            return set("order", "Order: " + describeOrder(orderOf(event)));
        default:
            return set("rejected", "Order refused: " + std::string(event.text), true);
        }
    }

    const Simulation& run_;
    const LogQuery& query_;
    Ref subject_;
    std::size_t room_;
};

} // namespace

std::vector<LogEntry> logOf(History& history, const LogQuery& query) {
    std::vector<LogEntry> entries;
    const Tick last = std::min(query.to, history.reached());
    Tick earliest = last + 1;
    history.lookBack(query.from, last, logLookBackSeconds, [&](Tick from, Tick to) {
        LogListener listener(history.simulation(), query, query.limit - entries.size());
        history.replay(from, to, listener);
        entries.insert(entries.begin(), std::make_move_iterator(listener.entries.begin()),
                       std::make_move_iterator(listener.entries.end()));
        earliest = from;
        return entries.size() < query.limit;
    });
    if (earliest > query.from && earliest <= last && entries.size() < query.limit)
        entries.insert(entries.begin(),
                       {.tick = earliest, .kind = "more", .text = "Go back to here for earlier events."});
    return entries;
}

} // namespace reeve
