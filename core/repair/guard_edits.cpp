#include "core/base/json.h"
#include "core/base/text.h"
#include "core/repair/names.h"

namespace reeve::repair {
namespace {

class GuardEditor {
public:
    GuardEditor(Edits& edits, const JsonPath& path, const Guard& guard, double weight)
        : edits_(edits), guard_(guard), weight_(guard.foregone() ? 4 * weight : weight),
          rewrite_([&design = edits.design, path, old = guard.text](std::size_t from, std::size_t length,
                                                                    const std::string& with) {
              const std::string text = std::string(old).replace(from, length, with);
              return Edit{
                  0, {{path, text}}, within(design, path, say::changeGuard(nameOfKey(design, path), old, text))};
          }) {}

    void offer(double share, std::size_t from, std::size_t length, const std::string& with) {
        if (weight_ * share >= edits_.lightest)
            edits_.all.emplace_back(rewrite_(from, length, with)).weight = weight_ * share;
    }

    void editParts() {
        for (const Guard::Part& part : guard_.parts) {
            const auto index = static_cast<int>(&part - guard_.parts.data());
            const bool isNegated = std::ranges::any_of(guard_.parts, [&](const Guard::Part& other) {
                return other.op == Guard::Op::Not && other.left == index;
            });
            if (part.op == Guard::Op::Not)
                offer(0.5, part.begin, part.text.size(), operandOf(part, part.left));
            else if (part.op == Guard::Op::And || part.op == Guard::Op::Or)
                editJoint(part);
            else if (part.compares())
                editComparison(part);
            else if (part.isTest && !isNegated)
                offer(0.4, part.begin, 0, "not ");
        }
    }

private:
    /// One side of a part, in brackets if it would otherwise bind differently.
    std::string operandOf(const Guard::Part& part, int side) const {
        const Guard::Part& operand = guard_.parts[side];
        const bool isLoose = operand.op == Guard::Op::Or || (operand.op == Guard::Op::And && part.op == Guard::Op::Not);
        return isLoose && &part != &guard_.parts.back() ? '(' + operand.text + ')' : operand.text;
    }

    /// Where the word or sign between the two sides stands, and its length.
    std::pair<std::size_t, std::size_t> signOf(const Guard::Part& part) const {
        constexpr const char* around = " \t\r\n()";
        const Guard::Part& left = guard_.parts[part.left];
        const std::size_t from = guard_.text.find_first_not_of(around, left.begin + left.text.size());
        return {from, std::min(guard_.text.find_first_of(around, from), guard_.parts[part.right].begin) - from};
    }

    void editJoint(const Guard::Part& part) {
        const auto [from, length] = signOf(part);
        offer(part.op == Guard::Op::Or ? 1.5 : 0.7, from, length, part.op == Guard::Op::Or ? "and" : "or");
        for (const int side : {part.left, part.right})
            offer(0.1, part.begin, part.text.size(), operandOf(part, side));
    }

    void editComparison(const Guard::Part& part) {
        // By `Guard::Op`, from `Less`: the three other signs that may have been meant.
        static constexpr std::array<std::array<const char*, 3>, 6> signs{{{">", ">=", "<="},
                                                                          {">=", ">", "<"},
                                                                          {"<", "<=", ">="},
                                                                          {"<=", "<", ">"},
                                                                          {">=", "<=", "!="},
                                                                          {"<", ">", "=="}}};
        const auto [from, length] = signOf(part);
        const auto& others = signs.at(static_cast<std::size_t>(part.op) - static_cast<std::size_t>(Guard::Op::Less));
        for (std::size_t at = 0; at < 3; ++at)
            offer(at == 1 ? 0.3 : 0.6, from, length, others.at(at));
        for (const int side : {part.left, part.right})
            if (guard_.parts[side].isConstant)
                editConstant(guard_.parts[side]);
    }

    void editConstant(const Guard::Part& part) {
        if (const std::optional<Tick> time = parseTimeOfDay(part.text)) {
            for (const int hours : {1, -1, 3, -3, 12})
                offer(0.15, part.begin, part.text.size(),
                      formatTimeOfDay((*time + ticksPerDay + hours * ticksPerHour) % ticksPerDay));
            // A window that is meant to be brief ends just after it begins.
            for (const Guard::Part& other : guard_.parts)
                if (const std::optional<Tick> begins = parseTimeOfDay(other.text); begins && other.begin < part.begin)
                    for (const Tick ticks : {ticksPerMinute, ticksPerHour / 2})
                        offer(0.3, part.begin, part.text.size(), formatTimeOfDay((*begins + ticks) % ticksPerDay));
            return;
        }
        const double number = static_cast<double>(part.constant) / termUnit;
        const auto dial = std::make_shared<const Dial>(
            Dial{number, part.constant % termUnit == 0 ? Dial::Steps::Whole : Dial::Steps::Round, true,
                 [rewrite = rewrite_, from = part.begin, length = part.text.size()](double setting) {
                     return rewrite(from, length, toJson(setting));
                 }});
        for (const int step : {-1, 1})
            if (number + step >= 0)
                offer(std::abs(number) <= 20 ? 0.5 : 0.05, part.begin, part.text.size(), toJson(number + step));
        for (const auto& [factor, share] : {std::pair(10.0, 0.4), {0.1, 0.5}, {2.0, 0.2}, {0.5, 0.25}, {0.01, 0.05}})
            edits_.add(weight_ * share, dial, dial->rounded(number == 0 ? 5 * factor : number * factor));
    }

    Edits& edits_;
    const Guard& guard_;
    double weight_;
    std::function<Edit(std::size_t, std::size_t, const std::string&)> rewrite_;
};

} // namespace

void addGuardEdits(Edits& edits, const NameFinder& names, const JsonPath& path, const Guard& guard, double weight) {
    GuardEditor editor(edits, path, guard, weight);
    editor.editParts();
    const Param unnamed({}, ParamKind::Text, {});
    for (const Guard::Mention& mention : guard.mentions) {
        const std::string name = guard.text.substr(mention.begin, mention.length);
        for (const Alternative& other : names.alternatives(unnamed, mention.kind, path, name))
            editor.offer(other.fit * 0.4 * names.doubtOf(mention.kind, name), mention.begin, mention.length,
                         other.name);
        if (const std::optional<double> number = toNumber<double>(name))
            for (const double factor : {10.0, 0.1, 3.0, 0.3})
                editor.offer(
                    0.3, mention.begin, mention.length,
                    toJson(
                        Dial{0, mention.kind == ParamKind::Integer ? Dial::Steps::Whole : Dial::Steps::Round}.rounded(
                            *number * factor)));
    }
}

} // namespace reeve::repair
