#include "core/explain/answer.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace reeve {
namespace {

Value toValue(const std::string& text) {
    return text;
}

Value toValue(const QueueVerdict& entry) {
    Value record = Value::object({{"state", entry.state}});
    setIfAny(record, "target", entry.target);
    record.set("priority", entry.priority);
    record.set("category", entry.category);
    record.set("verdict", entry.verdict);
    setIfAny(record, "until", entry.until);
    setIfAny(record, "text", entry.text);
    return record;
}

Value toValue(const Blocker& blocker) {
    Value record = Value::object({{"reason", blocker.reason}});
    setIfAny(record, "state", blocker.state);
    record.set("text", blocker.text);
    return record;
}

Value toValue(const Candidate& candidate) {
    Value record = Value::object({{"id", candidate.id}, {"at", candidate.area.min}});
    if (candidate.area.max != candidate.area.min)
        record.set("to", candidate.area.max);
    setIfAny(record, "refusal", candidate.refusal);
    return record;
}

Value toValue(const Usage& usage) {
    Value record = Value::object({{"agent", usage.agent}, {"verdict", usage.verdict}});
    setIfAny(record, "state", usage.state);
    record.set("text", usage.text);
    return record;
}

Value toValue(const Fix& fix) {
    Value record = Value::object({{"kind", fix.kind},
                                  {"text", fix.text},
                                  {"verified", true},
                                  {"state", fix.state},
                                  {"resumes_at", fix.resumesAt},
                                  {"works_for", fix.worksFor}});
    setIfAny(record, "then", fix.then);
    record.set("proof", fix.proof);
    record.set("orders", fix.orders);
    return record;
}

template <class T>
Value recordsOf(const std::vector<T>& items) {
    Value array = Value::array();
    for (const T& item : items)
        array.push(toValue(item));
    return array;
}

/// A recording may know neither part.
std::string rankText(const QueueVerdict& entry) {
    std::vector<std::string> parts{spoken(entry.priority), spoken(entry.category)};
    std::erase(parts, "");
    return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

std::string usageLines(const std::vector<Usage>& usages) {
    std::vector<std::string> texts;
    std::map<std::string, std::vector<std::string>> agents;
    for (const Usage& usage : usages) {
        if (!agents.contains(usage.text))
            texts.push_back(usage.text);
        agents[usage.text].push_back(usage.agent);
    }
    std::string lines;
    for (const std::string& text : texts)
        lines += fmt::format("  {}: {}\n", listedBriefly(agents[text], 6), text);
    return lines;
}

} // namespace

std::string listedBriefly(std::vector<std::string> names, std::size_t most) {
    if (names.size() > most) {
        const std::size_t others = names.size() - (most - 1);
        names.resize(most - 1);
        names.push_back(fmt::format("{} others", others));
    }
    return listed(names);
}

Value toValue(const Cause& cause) {
    Value record = Value::object({{"tick", cause.tick}, {"kind", cause.kind}});
    setIfAny(record, "order", cause.order);
    setIfAny(record, "agent", cause.agent);
    setIfAny(record, "object", cause.object);
    setIfAny(record, "need", cause.need);
    setIfAny(record, "at", cause.at);
    record.set("depth", cause.depth);
    record.set("text", cause.text);
    return record;
}

Value toValue(const Answer& answer, const Clock& clock) {
    Value record = Value::object();
    setIfAny(record, "agent", answer.agent);
    setIfAny(record, "object", answer.object);
    record.set("tick", answer.tick);
    record.set("time", clock.format(answer.tick));
    if (!answer.agent.empty()) {
        record.set("status", answer.status);
        record.set("since", answer.since);
    }
    setIfAny(record, "reason", answer.reason);
    setIfAny(record, "state", answer.state);
    setIfAny(record, "verdict", answer.verdict);
    setIfAny(record, "until", answer.until);
    record.set("text", answer.text);
    if (answer.agent.empty())
        record.set("agents", recordsOf(answer.agents));
    else
        record.set("queue", recordsOf(answer.queue));
    if (answer.hasCauses) {
        record.set("also", recordsOf(answer.also));
        record.set("nearly", recordsOf(answer.nearly));
        record.set("candidates", recordsOf(answer.candidates));
        record.set("causes", recordsOf(answer.causes));
    }
    if (answer.hasFixes) {
        record.set("fixes", recordsOf(answer.fixes));
        setIfAny(record, "no_fix", answer.noFix);
    }
    return record;
}

std::string toText(const Answer& answer) {
    std::string text = answer.text + '\n';
    for (const std::string& line : answer.nearly)
        text += line + '\n';
    // The sentence is already that of a lone agent.
    if (answer.agents.size() > 1 ||
        answer.text.find(answer.agents.empty() ? "" : answer.agents[0].text) == std::string::npos)
        text += usageLines(answer.agents);
    if (!answer.causes.empty())
        text += "\nBecause\n";
    for (const Cause& cause : answer.causes)
        text += fmt::format("  {}{}{}\n", std::string(2 * cause.depth, ' '), cause.text,
                            cause.order ? fmt::format(" (order {})", *cause.order) : "");
    if (!answer.also.empty())
        text += "\nAlso in the way\n";
    for (const Blocker& blocker : answer.also)
        text += fmt::format("  {}\n", blocker.text);
    if (!answer.fixes.empty())
        text += "\nFixes, each tried on a copy of the run\n";
    int number = 0;
    for (const Fix& fix : answer.fixes) {
        text += fmt::format("  {}. {}\n     {}\n", ++number, fix.text, fix.proof);
        for (const Value& order : fix.orders)
            text += fmt::format("       {}\n", toJson(order));
    }
    if (!answer.noFix.empty())
        text += '\n' + answer.noFix + '\n';
    if (!answer.queue.empty())
        text += "\nQueue\n";
    for (const QueueVerdict& entry : answer.queue)
        text += fmt::format("  {}{}{}: {}\n", spoken(entry.state), entry.target.empty() ? "" : " at " + entry.target,
                            rankText(entry), entry.text);
    return text;
}

} // namespace reeve
