#include "core/scenario/guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace reeve {
namespace {

/// `right` is asked only if the result depends on it.
template <class Right>
TermValue combined(Guard::Op op, TermValue left, const Right& right) {
    using Op = Guard::Op;
    if (op >= Op::Add)
        return calculated(op, left, right());
    const auto holds = [&] {
        switch (op) {
        case Op::Not:
            return left == 0;
        case Op::And:
            return left != 0 && right() != 0;
        case Op::Or:
            return left != 0 || right() != 0;
        case Op::Less:
            return left < right();
        case Op::AtMost:
            return left <= right();
        case Op::Greater:
            return left > right();
        case Op::AtLeast:
            return left >= right();
        case Op::Equal:
            return left == right();
        default:
            return left != right();
        }
    };
    return holds() ? termUnit : 0;
}

} // namespace

TermValue calculated(Guard::Op op, TermValue left, TermValue right) {
    using Op = Guard::Op;
    constexpr double largest = 1e15;
    const auto a = static_cast<double>(left);
    const auto b = static_cast<double>(right);
    const double result = op == Op::Add        ? a + b
                          : op == Op::Subtract ? a - b
                          : op == Op::Multiply ? a * b / termUnit
                          : op == Op::Divide   ? (right == 0 ? 0 : a * termUnit / b)
                          : op == Op::Min      ? std::min(a, b)
                                               : std::max(a, b);
    return std::llround(std::clamp(result, -largest, largest));
}

TermValue Guard::value(const Part& part, const Viewpoint& view) const {
    if (part.op == Op::Leaf)
        return part.term(view);
    return combined(part.op, value(parts[part.left], view), [&] { return value(parts[part.right], view); });
}

/// With no view, whether it could be.
bool Guard::isFalseForAll(const Part& part, const Viewpoint* view) const {
    if (part.isShared)
        return !view || value(part, *view) == 0;
    if (part.op == Op::And)
        return isFalseForAll(parts[part.left], view) || isFalseForAll(parts[part.right], view);
    return part.op == Op::Or && isFalseForAll(parts[part.left], view) && isFalseForAll(parts[part.right], view);
}

void Guard::read(const Viewpoint& view, Readings& readings) const {
    readings.clear();
    for (const Part& part : parts)
        readings.push_back(part.op == Op::Leaf ? part.term(view) : combined(part.op, readings[part.left], [&] {
            return readings[part.right];
        }));
}

std::string Guard::explain(const Viewpoint& view) const {
    Readings readings;
    read(view, readings);
    return explain(readings);
}

std::optional<bool> Guard::foregone() const {
    constexpr std::size_t mostTries = 50'000;
    if (std::ranges::any_of(parts, &Part::isArithmetic))
        return std::nullopt;
    // Only the order of the numbers matters, so values on and just beside each constant stand for all.
    std::set<TermValue> samples{0, 1};
    for (const Part& part : parts)
        for (TermValue step = -2; part.isConstant && step <= 2; ++step)
            samples.insert(part.constant + step);
    const std::vector<TermValue> numbers(samples.begin(), samples.end());
    // A term reads the same wherever it stands, unless it is a roll of its own. Each is one digit of a try's number.
    std::map<std::string, std::size_t> places;
    std::vector<std::size_t> placeOf(parts.size());
    std::size_t tries = 1;
    for (std::size_t index = 0; index < parts.size() && tries <= mostTries; ++index) {
        const Part& part = parts[index];
        if (part.op != Op::Leaf || part.isConstant)
            continue;
        const auto [place, isNew] =
            places.try_emplace(part.word == "chance" ? std::to_string(index) : part.text, tries);
        placeOf[index] = place->second;
        tries *= !isNew ? 1 : part.isTest ? 2 : numbers.size();
    }
    std::set<bool> results;
    Readings readings(parts.size());
    for (std::size_t attempt = 0; attempt < tries && tries <= mostTries && results.size() < 2; ++attempt) {
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const Part& part = parts[index];
            readings[index] = part.op != Op::Leaf
                                  ? combined(part.op, readings[part.left], [&] { return readings[part.right]; })
                              : part.isConstant ? part.constant
                              : part.isTest     ? static_cast<TermValue>(attempt / placeOf[index] % 2)
                                                : numbers[attempt / placeOf[index] % numbers.size()];
        }
        results.insert(readings.back() != 0);
    }
    return results.size() == 1 && !places.empty() ? std::optional(*results.begin()) : std::nullopt;
}

void Guard::listTerms(std::size_t index, const Readings& readings, std::vector<std::string>& details) const {
    const Part& part = parts[index];
    if (part.isArithmetic()) {
        listTerms(part.left, readings, details);
        listTerms(part.right, readings, details);
    } else if (part.isTest) {
        details.push_back(fmt::format("{} is {}", part.text, readings[index] != 0));
    } else if (!part.isConstant) {
        details.push_back(fmt::format("{} is {}", part.text, static_cast<double>(readings[index]) / termUnit));
    }
}

std::string Guard::explain(std::size_t index, const Readings& readings) const {
    const Part& part = parts[index];
    const bool holds = readings[index] != 0;
    if (part.op == Op::Not)
        return explain(part.left, readings);
    std::vector<std::string> details;
    if (part.op == Op::And || part.op == Op::Or) {
        for (const int side : {part.left, part.right})
            if ((readings[side] != 0) == holds)
                details.push_back(explain(side, readings));
        return listed(details);
    }
    if (part.op != Op::Leaf)
        for (const int side : {part.left, part.right})
            listTerms(side, readings, details);
    return fmt::format("{} is {}", part.text, holds) + (details.empty() ? "" : " (" + listed(details) + ')');
}

} // namespace reeve
