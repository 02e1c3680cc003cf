#include "core/scenario/guard.h"

#include <fmt/format.h>

namespace reeve {

TermValue Guard::value(const Part& part, const Viewpoint& view) const {
    if (part.op == Op::Leaf)
        return part.term(view);
    const TermValue left = value(parts[part.left], view);
    const auto right = [&] { return value(parts[part.right], view); };
    const auto holds = [&] {
        switch (part.op) {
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

std::string Guard::explain(const Viewpoint& view) const {
    return explain(parts.back(), view);
}

std::string Guard::explain(const Part& part, const Viewpoint& view) const {
    const bool holds = value(part, view) != 0;
    if (part.op == Op::Not)
        return explain(parts[part.left], view);
    std::vector<std::string> details;
    if (part.op == Op::And || part.op == Op::Or) {
        for (const int side : {part.left, part.right})
            if ((value(parts[side], view) != 0) == holds)
                details.push_back(explain(parts[side], view));
        return listed(details);
    }
    if (part.op != Op::Leaf)
        for (const int side : {part.left, part.right})
            if (!parts[side].isConstant)
                details.push_back(fmt::format("{} is {}", parts[side].text,
                                              static_cast<double>(value(parts[side], view)) / termUnit));
    return fmt::format("{} is {}", part.text, holds) + (details.empty() ? "" : " (" + listed(details) + ')');
}

} // namespace reeve
