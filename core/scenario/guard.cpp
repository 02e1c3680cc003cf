#include "core/scenario/guard.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// `right` is asked only if the result depends on it.
template <class Right>
TermValue combined(Guard::Op op, TermValue left, const Right& right) {
    using Op = Guard::Op;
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

TermValue Guard::value(const Part& part, const Viewpoint& view) const {
    if (part.op == Op::Leaf)
        return part.term(view);
    return combined(part.op, value(parts[part.left], view), [&] { return value(parts[part.right], view); });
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
            if (!parts[side].isConstant)
                details.push_back(
                    fmt::format("{} is {}", parts[side].text, static_cast<double>(readings[side]) / termUnit));
    return fmt::format("{} is {}", part.text, holds) + (details.empty() ? "" : " (" + listed(details) + ')');
}

} // namespace reeve
