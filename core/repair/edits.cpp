#include "core/repair/edits.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/sim/order_text.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve::repair {
namespace {

/// The round sizes from a thousandth up, or for a level every fifth point.
std::vector<double> roundSizes(Dial::Steps steps) {
    std::vector<double> sizes;
    if (steps == Dial::Steps::Level || steps == Dial::Steps::Count) {
        for (int step = 0; step <= 100; step += steps == Dial::Steps::Level ? 5 : 1)
            sizes.push_back(step);
        return sizes;
    }
    for (int size = 1; steps == Dial::Steps::Whole && size < 10; ++size)
        sizes.push_back(size);
    // In hundred-thousandths, so that each is the nearest double to a short decimal.
    for (std::int64_t power = steps == Dial::Steps::Whole ? 100'000 : 10; power <= 10'000'000'000'000; power *= 10)
        for (const int digits : {10, 12, 15, 20, 25, 30, 40, 50, 60, 80})
            sizes.push_back(static_cast<double>(digits * power) / 1e5);
    return sizes;
}

/// Such a key is quoted, or it would read "set to to quarry".
bool isPreposition(const std::string& key) {
    static const std::set<std::string> words{"to", "at", "into", "from", "by", "around", "until", "do", "on", "with"};
    return words.contains(key);
}

} // namespace

std::vector<double> Dial::rungsTo(double to) const {
    std::vector<double> rungs{to};
    for (const double size : roundSizes(steps))
        for (const double rung : {size, -size})
            if (std::min(from, to) < rung && rung < std::max(from, to) && (rung * from > 0 || rung * to > 0))
                rungs.push_back(rung);
    std::ranges::sort(rungs, {}, [&](double rung) { return std::abs(rung - from); });
    return rungs;
}

double Dial::rounded(double number) const {
    return std::copysign(
        std::ranges::min(roundSizes(steps), {}, [&](double size) { return std::abs(size - std::abs(number)); }),
        number);
}

void Edits::add(double weight, Fact words, std::vector<Change> changes, std::string where) {
    if (weight >= lightest)
        all.push_back({weight, std::move(changes), std::move(words), std::move(where)});
}

void Edits::add(double weight, const std::shared_ptr<const Dial>& dial, double setting) {
    if (weight < lightest || setting == dial->from)
        return;
    all.push_back(turned({.weight = weight, .dial = dial}, setting));
}

Edit turned(const Edit& edit, double setting) {
    Edit result = edit.dial->set(setting);
    result.weight = edit.weight;
    result.dial = edit.dial;
    result.setting = setting;
    result.bluntness += Dial::bluntness;
    return result;
}

Fact nameOfOrder(const Design& design, std::size_t index) {
    const Order& order = design.scenario()->orders[index];
    return say::theOrder(describeOrder(order.written), order.tick > 0 ? When(order.tick) : When());
}

Fact within(const Design& design, const JsonPath& path, Fact change) {
    const JsonPath definition = firstSteps(path, definitionDepth(path));
    const std::string& list = path[0].key;
    if (list == "orders")
        return say::inPlace(nameOfOrder(design, path[1].index), std::move(change));
    if (list == "objects" || list == "agents")
        return say::forOne(valueAt(design.view(), definition)["id"].text(), std::move(change));
    if (path[1].key == "settings")
        return change;
    const bool isSchedule = list == "schedules" || path[1].key == "schedules";
    return say::inPlace((isSchedule ? say::theSchedule : say::words)(definition.back().key), std::move(change));
}

Fact nameOfKey(const Design& design, const JsonPath& path) {
    const JsonPath steps(path.begin() + static_cast<std::ptrdiff_t>(definitionDepth(path)), path.end());
    if (steps.empty())
        return say::words(path.back().key);
    Fact name;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const std::string& key = steps[at].key;
        const JsonStep* next = at + 1 < steps.size() ? &steps[at + 1] : nullptr;
        const Value& value = valueAt(design.view(), firstSteps(path, path.size() - steps.size() + at + 1));
        const Value& item = next && next->isIndex() && value.isArray() ? value.items().at(next->index) : value;
        if (next && (key == "nodes" || key == "triggers")) {
            name = (key == "nodes" ? say::words : say::triggerNamed)(steps[++at].key);
        } else if (next && at + 2 == steps.size() && key == "work") {
            name = say::priorityForWork(steps[++at].key, name);
        } else if (next && key == "store" && at + 2 < steps.size()) {
            name = say::storeKey(steps[at + 2].key, steps[at + 1].key, name);
            at += 2;
        } else if (next && key == "spoils" && next->key == "after") {
            name = say::timeToSpoil(name);
            ++at;
        } else if (next && key == "thresholds") {
            name = say::theThreshold(item["at"].number());
            ++at;
        } else if (next && (key == "success" || key == "fail" || key == "start")) {
            name = say::theEdge(key, name, item.has("to") ? item["to"].text() : "the end");
            at += next->isIndex() ? 1 : 0;
        } else {
            const bool isOwner = name.is(say::words) && at == 2;
            const std::string word = key == "if" || key == "when"                ? "guard"
                                     : key == "ticks"                            ? "time"
                                     : key == "at" && name.is(say::theThreshold) ? "level"
                                     : isPreposition(key) && !next               ? inQuotes(key)
                                                                                 : key;
            if (next && key == "during") {
                name = say::rateDuring(steps[++at].key);
                continue;
            }
            name = !name                             ? (next ? say::theKey : say::words)(word)
                   : isOwner || name.is(say::theKey) ? say::keyOfOwner(name, word)
                                                     : say::keyOfPart(word, name);
        }
    }
    return name;
}

std::string plainText(const Value& value) {
    if (value.isString())
        return value.text();
    std::vector<std::string> parts;
    std::ranges::transform(value.items(), std::back_inserter(parts), plainText);
    for (const Member& member : value.members())
        parts.push_back(fmt::format("{} {}", member.key, plainText(member.value)));
    if (parts.size() == 2 && value.isArray() && value.items()[0].isNumber())
        return fmt::format("{} to {}", parts[0], parts[1]);
    return value.isNull() || (value.isArray() && parts.empty()) ? "none"
           : parts.empty()                                      ? toJson(value)
                                                                : listed(parts);
}

} // namespace reeve::repair
