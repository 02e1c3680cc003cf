#include "core/expect/guard_watch.h"

#include "core/behavior/viewpoint.h"
#include "core/wording/sentence.h"

#include <fmt/format.h>

#include <map>

namespace reeve {
namespace {

using Kind = Expectation::Kind;

/// The events by which a word of a guard can change its value. Needs and the clock also drift, and the stores are
/// polled.
std::optional<EventKinds> eventsChanging(const std::string& word) {
    constexpr EventKinds goods = eventKinds(EventKind::Stock, EventKind::Death);
    constexpr EventKinds levels = eventKinds(EventKind::Gauge, EventKind::Accident, EventKind::Death);
    static const std::map<std::string, EventKinds> known{{"busy", statusEvents},
                                                         {"idle", statusEvents},
                                                         {"stuck", statusEvents},
                                                         {"dead", eventKinds(EventKind::Death)},
                                                         {"allowed", eventKinds(EventKind::Allowed, EventKind::Death)},
                                                         {"stock", goods},
                                                         {"stored", 0},
                                                         {"count", goods},
                                                         {"need", levels},
                                                         {"health", levels},
                                                         {"clock", 0},
                                                         {"day", 0}};
    const auto found = known.find(word);
    return found == known.end() ? std::nullopt : std::optional(found->second);
}

bool namesAnId(const Guard::Mention& mention) {
    return mention.kind == ParamKind::Entity || mention.kind == ParamKind::Agent || mention.kind == ParamKind::Object;
}

/// How near a part of a guard is to being true, from 0 to 1.
double nearnessOf(const Guard& guard, std::size_t index, const Guard::Readings& readings) {
    const Guard::Part& part = guard.parts[index];
    if (readings[index] != 0 || part.op == Guard::Op::Leaf || part.op == Guard::Op::Not)
        return readings[index] != 0 ? 1 : 0;
    if (part.op == Guard::Op::And || part.op == Guard::Op::Or) {
        const double left = nearnessOf(guard, part.left, readings);
        const double right = nearnessOf(guard, part.right, readings);
        return part.op == Guard::Op::And ? (left + right) / 2 : std::max(left, right);
    }
    const auto left = static_cast<double>(readings[part.left]);
    const auto right = static_cast<double>(readings[part.right]);
    return std::max(0.0, 1 - (std::abs(left - right) + 1) / (std::max(std::abs(left), std::abs(right)) + termUnit));
}

/// The agents whose `why` may explain a guard about the colony. Those that are not at work come first.
std::vector<std::string> concernedBy(const Guard& guard, const RunView& view) {
    std::vector<Ref> named;
    for (const Guard::Mention& mention : guard.mentions)
        if (namesAnId(mention))
            if (const Ref found = view.find(guard.text.substr(mention.begin, mention.length)))
                named.push_back(found);
    std::vector<std::string> workers;
    std::vector<std::string> busyWorkers;
    std::vector<std::string> others;
    for (std::size_t index = 0; index < view.agentCount(); ++index) {
        const AgentId agent(index);
        const AgentState state = view.agentState(agent);
        const bool involved = std::ranges::any_of(named, [&](Ref ref) {
            return ref == Ref(agent) || (!view.sim() && view.plan(agent).target == ref) ||
                   std::ranges::count(view.queue(agent), ref, &QueueEntry::target) > 0;
        });
        if (state.present && (involved || state.status != Status::Busy))
            (!involved ? others : state.status == Status::Busy ? busyWorkers : workers).push_back(view.nameOf(agent));
    }
    workers.insert(workers.end(), busyWorkers.begin(), busyWorkers.end());
    return workers.empty() ? others : workers;
}

} // namespace

GuardWatch::GuardWatch(const Expectation& watched) : Watch(watched), wakesOn_(eventKinds(EventKind::Change)) {
    const Guard& guard = *expectation.guard;
    for (const Guard::Part& part : guard.parts) {
        // How fast a sum drifts is not worked out.
        asksEveryTick_ = asksEveryTick_ || part.isArithmetic();
        if (part.word.empty())
            continue;
        const std::optional<EventKinds> events = eventsChanging(part.word);
        wakesOn_ |= events.value_or(0);
        // Another agent's need drifts at a rate that `steadyFor` does not know, and `job` is whichever one runs.
        const bool readsOther = std::ranges::any_of(guard.mentions, [&](const Guard::Mention& mention) {
            const bool isInPart = mention.begin > part.begin && mention.begin < part.begin + part.text.size();
            return isInPart && (mention.kind == ParamKind::Slot || guard.text[mention.begin] == '$' ||
                                (namesAnId(mention) && part.word != "stock"));
        });
        asksEveryTick_ = asksEveryTick_ || !events || readsOther;
    }
    isPersonal_ = guard.needsAgent && (wakesOn_ & eventKinds(EventKind::Stock)) == 0;
    for (const Guard::Part& part : guard.parts) {
        if (part.word != "stored" || !part.isShared)
            continue;
        // Against a fixed number, all agents are asked again only if the test turns. For the colony every unit tells
        // how near it has come.
        const auto isAround = [&](const Guard::Part& test) {
            const Guard::Part& left = guard.parts[test.left];
            const Guard::Part& right = guard.parts[test.right];
            return test.compares() && ((&left == &part && right.isConstant) || (&right == &part && left.isConstant));
        };
        const auto test = std::ranges::find_if(guard.parts, isAround);
        stores_.emplace_back(guard.needsAgent && test != guard.parts.end() ? &*test : &part, std::nullopt);
    }
}

void GuardWatch::wakeAll() {
    isWoken_ = true;
    due = 0;
    for (Subject& subject : subjects_)
        subject.due = 0;
}

Tick GuardWatch::endTick(const RunView& view) {
    if (isSettled() || view.now() < expectation.from)
        return never;
    for (auto& [part, last] : stores_)
        if (const TermValue value = expectation.guard->value(*part, Viewpoint(view));
            std::exchange(last, value) != value)
            wakeAll();
    return never;
}

void GuardWatch::on(const Event& event, const RunView& /*view*/) {
    if (isSettled() || event.tick < expectation.from || (isPersonal_ && !event.agent))
        return;
    if (!isPersonal_)
        return wakeAll();
    isWoken_ = true;
    due = 0;
    if (event.agent.index < subjects_.size())
        subjects_[event.agent.index].due = 0;
}

Tick GuardWatch::look(const RunView& view, Progress& /*progress*/) {
    const Tick now = view.now();
    isWoken_ = false;
    if (now < expectation.from)
        return expectation.from;
    subjects_.resize(expectation.guard->needsAgent ? view.agentCount() : 1);
    std::vector<AgentId> breaking;
    int counted = 0;
    double nearnessOfAll = 0;
    Tick next = view.sim() ? expectation.until : now + 1;
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
        const AgentId agent = expectation.guard->needsAgent ? AgentId(index) : AgentId();
        Subject& subject = subjects_[index];
        if (subject.due <= now && agent && !view.agentState(agent).present)
            continue;
        // A recording may name an agent's type later than the agent.
        if (!subject.counts || (!view.sim() && !*subject.counts))
            subject.counts = !agent || isAbout(agent, view);
        if (!*subject.counts)
            continue;
        if (subject.due <= now)
            ask(subject, agent, view);
        ++counted;
        nearnessOfAll += subject.nearness;
        next = std::min(next, subject.due);
        if (breaks(subject, now))
            breaking.push_back(agent);
    }
    nearness = nearnessOfAll / std::max(counted, 1);
    seenAnyone_ = seenAnyone_ || counted > 0;
    const bool isLast = now >= expectation.until;
    const auto exists = [&](const std::string& id) { return static_cast<bool>(view.find(id)); };
    if (!breaking.empty() && (isLast || expectation.kind != Kind::By))
        return fail(breaking, view);
    if (isLast && !seenAnyone_)
        return failForWantOfAgents(view);
    if (isLast || (expectation.kind == Kind::By && counted > 0 && breaking.empty() &&
                   std::ranges::all_of(expectation.agents, exists)))
        return settle(view, true);
    return next;
}

void GuardWatch::ask(Subject& subject, AgentId agent, const RunView& view) {
    const Tick now = view.now();
    const Guard& guard = *expectation.guard;
    if (expectation.kind == Kind::By && subject.since != never)
        return void(subject.due = view.sim() ? never : now + 1);
    guard.read(Viewpoint(view, agent), readings_);
    const bool holds = readings_.back() != 0;
    subject.due = now + (view.sim() && !asksEveryTick_ ? steadyFor(agent, view) : 1);
    if (expectation.kind == Kind::By) {
        subject.since = holds ? now : never;
        subject.nearness = std::max(subject.nearness, nearnessOf(guard, guard.parts.size() - 1, readings_));
        return;
    }
    const bool wrong = holds == (expectation.kind == Kind::Never);
    subject.since = wrong ? std::min(subject.since, now) : never;
    subject.nearness = !wrong                         ? 1
                       : expectation.kind == Kind::At ? nearnessOf(guard, guard.parts.size() - 1, readings_)
                                                      : 0;
    if (wrong)
        subject.due = std::min(subject.due, std::max(subject.since + expectation.grace, now + 1));
}

Tick GuardWatch::steadyFor(AgentId agent, const RunView& view) const {
    const Guard& guard = *expectation.guard;
    // In thousandths a tick.
    const auto driftOf = [&](const Guard::Part& leaf) {
        double fastest = leaf.word == "clock" ? 1.0 / std::min(ticksPerHour, view.clock.hour()) : 0;
        if (leaf.word == "need" || leaf.word == "health")
            for (const NeedId need : view.needsOf(agent))
                fastest = std::max(fastest, std::abs(view.need(agent, need)->rate));
        return fastest * termUnit;
    };
    // The clock and the day jump at midnight.
    double ticks = view.clock.ticksUntil(view.now(), ticksPerDay - view.clock.timeOfDay(view.now()));
    for (const Guard::Part& part : guard.parts) {
        const double drift = part.compares() ? driftOf(guard.parts[part.left]) + driftOf(guard.parts[part.right]) : 0;
        // Readings are rounded, so the gap may be two thousandths less than it seems.
        if (drift > 0)
            ticks = std::min(ticks, (std::abs(readings_[part.left] - readings_[part.right]) - 2) / drift);
    }
    return static_cast<Tick>(std::max(ticks, 1.0));
}

bool GuardWatch::breaks(const Subject& subject, Tick now) const {
    return expectation.kind == Kind::By ? subject.since == never
                                        : subject.since != never && now - subject.since >= expectation.grace;
}

Tick GuardWatch::fail(const std::vector<AgentId>& breaking, const RunView& view) {
    const AgentId first = breaking.front();
    std::string text = expectation.guard->explain(Viewpoint(view, first));
    if (expectation.grace > 0)
        text += ", and has been since " + view.clock.phrase(subjects_[first ? first.index : 0].since, view.now());
    if (!first) {
        result.agents = concernedBy(*expectation.guard, view);
        return settle(view, false, text);
    }
    for (const AgentId agent : breaking)
        result.agents.push_back(view.nameOf(agent));
    if (breaking.size() > 1)
        text += "; it also fails for " + listedBriefly({result.agents.begin() + 1, result.agents.end()});
    return settle(view, false, fmt::format("for {}, {}", result.agents.front(), text));
}

} // namespace reeve
