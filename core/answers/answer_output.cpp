#include "core/answers/answer.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/wording/obstacles.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace reeve {
namespace {

Value toValue(const Fact& fact, const Voice& voice) {
    return sentence(fact, voice);
}

Value toValue(const QueueVerdict& entry, const Voice& voice) {
    Value record = Value::object({{"state", entry.state}});
    setIfAny(record, "target", entry.target);
    record.set("priority", entry.priority);
    record.set("category", entry.category);
    record.set("verdict", entry.verdict);
    setIfAny(record, "until", entry.until);
    setIfAny(record, "text", clause(entry.why, voice));
    return record;
}

Value toValue(const Blocker& blocker, const Voice& voice) {
    Value record = Value::object({{"reason", blocker.reason}});
    setIfAny(record, "state", blocker.state);
    record.set("text", sentence(blocker.what, voice));
    return record;
}

Value toValue(const Candidate& candidate, const Voice& /*voice*/) {
    Value record = Value::object({{"id", candidate.id}, {"at", candidate.area.min}});
    if (candidate.area.max != candidate.area.min)
        record.set("to", candidate.area.max);
    setIfAny(record, "refusal", candidate.refusal);
    return record;
}

Value toValue(const Usage& usage, const Voice& voice) {
    Value record = Value::object({{"agent", usage.agent}, {"verdict", usage.verdict}});
    setIfAny(record, "state", usage.state);
    record.set("text", clause(usage.why, voice));
    return record;
}

Value toValue(const Fix& fix, const Voice& voice) {
    Value record = Value::object({{"kind", fix.kind},
                                  {"text", sentence(fix.change, voice)},
                                  {"verified", true},
                                  {"state", fix.state},
                                  {"resumes_at", fix.resumesAt},
                                  {"works_for", fix.worksFor}});
    setIfAny(record, "then", fix.then);
    if (fix.isGift)
        record.set("gift", true);
    setIfAny(record, "undoes", fix.undoes);
    record.set("proof", sentence(fix.proof, voice));
    record.set("orders", fix.orders);
    return record;
}

template <class T>
Value recordsOf(const std::vector<T>& items, const Voice& voice) {
    Value array = Value::array();
    for (const T& item : items)
        array.push(toValue(item, voice));
    return array;
}

/// A recording may know neither part.
std::string rankText(const QueueVerdict& entry) {
    std::vector<std::string> parts{spoken(entry.priority), spoken(entry.category)};
    std::erase(parts, "");
    return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

} // namespace

Fact Cause::whole() const {
    return say::sentences({link, what, note});
}

std::string_view nameOf(Cause::Kind kind) {
    constexpr std::array names{"took_last", "filled", "claimed", "threshold", "schedule", "order", "setup",
                               "planner",   "recipe", "threat",  "death",     "rule",     "rate",  "failure",
                               "status",    "search", "removed", "finished",  "appeared"};
    return names[static_cast<std::size_t>(kind)];
}

std::vector<std::pair<Fact, std::vector<std::string>>> Answer::usageGroups() const {
    std::vector<std::pair<Fact, std::vector<std::string>>> groups;
    for (const Usage& usage : agents) {
        const auto group = std::ranges::find_if(groups, [&](const auto& each) { return each.first == usage.why; });
        (group == groups.end() ? groups.emplace_back(usage.why, std::vector<std::string>()) : *group)
            .second.push_back(usage.agent);
    }
    return groups;
}

Value toValue(const Cause& cause, const Voice& voice) {
    Value record = Value::object({{"tick", cause.tick}, {"kind", nameOf(cause.kind)}});
    setIfAny(record, "order", cause.order);
    setIfAny(record, "agent", cause.agent);
    setIfAny(record, "object", cause.object);
    setIfAny(record, "need", cause.need);
    setIfAny(record, "at", cause.at);
    record.set("depth", cause.depth);
    setIfAny(record, "where", cause.where);
    record.set("text", sentence(cause.whole(), voice));
    return record;
}

std::string toText(const Cause& cause, const Voice& voice) {
    const std::string place = cause.order ? fmt::format("order {}", *cause.order) : cause.where;
    return std::string(2 * static_cast<std::size_t>(cause.depth), ' ') + sentence(cause.whole(), voice) +
           (place.empty() ? "" : " (" + place + ')');
}

Value toValue(const Answer& answer) {
    const Voice voice = answer.voice();
    Value record = Value::object();
    setIfAny(record, "agent", answer.agent);
    setIfAny(record, "object", answer.object);
    record.set("tick", answer.tick);
    if (answer.clock.kind != Clock::Kind::Ticks)
        record.set("time", answer.clock.format(answer.tick));
    if (!answer.agent.empty()) {
        record.set("status", answer.status);
        record.set("since", answer.since);
    }
    setIfAny(record, "reason", answer.reason);
    setIfAny(record, "state", answer.state);
    setIfAny(record, "verdict", answer.verdict);
    setIfAny(record, "until", answer.until);
    record.set("text", answer.text(answer.headline));
    if (answer.agent.empty())
        record.set("agents", recordsOf(answer.agents, voice));
    else
        record.set("queue", recordsOf(answer.queue, voice));
    if (answer.hasCauses) {
        record.set("also", recordsOf(answer.also, voice));
        record.set("nearly", recordsOf(answer.nearly, voice));
        record.set("candidates", recordsOf(answer.candidates, voice));
        record.set("causes", recordsOf(answer.causes, voice));
    }
    if (answer.hasFixes) {
        record.set("fixes", recordsOf(answer.fixes, voice));
        setIfAny(record, "no_fix", answer.text(answer.noFix));
    }
    if (!answer.cycle.empty())
        record.set("cycle", Value::object({{"state", answer.cycleState},
                                           {"nodes", Value::Array(answer.cycle.begin(), answer.cycle.end())}}));
    return record;
}

std::string toText(const Answer& answer) {
    std::string text = answer.text(answer.headline) + '\n';
    for (const Fact& remark : answer.nearly)
        text += answer.text(remark) + '\n';
    // The headline is already that of a lone agent.
    if (answer.agents.size() > 1 || !answer.headline.is(say::unusedBecause))
        for (const auto& [why, agents] : answer.usageGroups())
            text += fmt::format("  {}: {}\n", listedBriefly(agents, 6), clause(why, answer.voice()));

    if (!answer.causes.empty())
        text += "\nBecause\n";
    for (const Cause& cause : answer.causes)
        text += fmt::format("  {}\n", toText(cause, answer.voice()));
    if (!answer.also.empty())
        text += "\nAlso in the way\n";
    for (const Blocker& blocker : answer.also)
        text += fmt::format("  {}\n", answer.text(blocker.what));
    if (!answer.fixes.empty())
        text += "\nFixes, each tried on a copy of the run\n";
    int number = 0;
    for (const Fix& fix : answer.fixes) {
        text += fmt::format("  {}. {}\n     {}\n", ++number, answer.text(fix.change), answer.text(fix.proof));
        for (const Value& order : fix.orders)
            text += fmt::format("       {}\n", toJson(order));
    }
    if (answer.noFix)
        text += '\n' + answer.text(answer.noFix) + '\n';
    if (!answer.queue.empty())
        text += "\nQueue\n";
    const auto verdictOf = [&](const QueueVerdict& entry) {
        return rankText(entry) + ": " + clause(entry.why, answer.voice());
    };
    for (auto entry = answer.queue.begin(); entry != answer.queue.end();) {
        // A kind of work can have dozens of tasks that all wait alike.
        const auto other = std::find_if(entry, answer.queue.end(), [&](const QueueVerdict& each) {
            return each.state != entry->state || verdictOf(each) != verdictOf(*entry);
        });
        const std::ptrdiff_t alike = other - entry > 4 ? other - entry - 1 : 0;
        text += fmt::format("  {}{}{}{}\n", spoken(entry->state), entry->target.empty() ? "" : " at " + entry->target,
                            alike > 0 ? fmt::format(" and {} others", alike) : "", verdictOf(*entry));
        entry += alike + 1;
    }
    return text;
}

} // namespace reeve
