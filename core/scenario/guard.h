#pragma once

#include "core/scenario/registry.h"
#include "core/scenario/validate.h"

namespace reeve {

/// A condition such as `load > 0 and not full(job)`: tests and comparisons, joined by `and`, `or`, `not` and brackets.
/// An expression, such as `stock(it) - 2 * distance(it)`, is the same thing with a number at its root.
class Guard {
public:
    enum class Op : std::uint8_t {
        Leaf,
        Not,
        And,
        Or,
        Less,
        AtMost,
        Greater,
        AtLeast,
        Equal,
        Unequal,
        Add,
        Subtract,
        Multiply,
        Divide,
        Min,
        Max
    };
    struct Part {
        Op op = Op::Leaf;
        /// Indices of earlier parts.
        int left = 0;
        int right = 0;
        Term term;
        /// The word of a leaf that is no number: `supplied`.
        std::string word;
        /// Its first argument, if it has one.
        std::string argument;
        /// As written, and where that begins in the guard's text.
        std::string text;
        std::size_t begin = 0;
        bool isTest = false;
        bool isConstant = false;
        TermValue constant = 0;
        /// Whether it reads only the stores and the clock, and so is the same for every agent and quick to ask.
        bool isShared = false;

        bool compares() const { return op >= Op::Less && op <= Op::Unequal; }
        bool isArithmetic() const { return op >= Op::Add; }
    };
    /// A name in the text, so that renaming can find it. A need or variable used as a term is one too.
    struct Mention {
        ParamKind kind = ParamKind::Text;
        std::size_t begin = 0;
        std::size_t length = 0;
    };

    /// The value of each part.
    using Readings = std::vector<TermValue>;

    bool holds(const Viewpoint& view) const { return value(parts.back(), view) != 0; }
    TermValue value(const Viewpoint& view) const { return value(parts.back(), view); }
    void read(const Viewpoint& view, Readings& readings) const;
    /// The tests that decided it, with their values: "load > 0 is false (load is 0)".
    std::string explain(const Readings& readings) const { return explain(parts.size() - 1, readings); }
    std::string explain(const Viewpoint& view) const;
    TermValue value(const Part& part, const Viewpoint& view) const;
    /// Whether its shared parts alone can make it false, and whether they do now.
    bool canBeFalseForAll() const { return isFalseForAll(parts.back(), nullptr); }
    bool isFalseForAll(const Viewpoint& view) const { return isFalseForAll(parts.back(), &view); }
    /// Its value, if that is the same whatever its terms read, as for `clock > 17:00 and clock < 09:00`.
    std::optional<bool> foregone() const;

    std::string text;
    /// The parsed expression. Its root is the last part.
    std::vector<Part> parts;
    std::vector<Mention> mentions;
    /// When its value can change, taken from the term that changes most freely.
    TermKind::Changes changes = TermKind::Changes::Announced;
    bool needsAgent = false;
    /// Whether it reads a variable of its state, and so can be asked only while that runs.
    bool readsVariables = false;

private:
    bool isFalseForAll(const Part& part, const Viewpoint* view) const;
    std::string explain(std::size_t index, const Readings& readings) const;
    void listTerms(std::size_t index, const Readings& readings, std::vector<std::string>& details) const;
};

/// One step of arithmetic. It is rounded to thousandths, and so is the same on every machine. Dividing by 0 gives 0.
TermValue calculated(Guard::Op op, TermValue left, TermValue right);

/// Null after reporting a mistake. With `scope.ids`, a term may name an agent or object where it takes a slot.
/// `rules` is `scope.rules`, which gains the sets of goods and types that the guard names.
std::shared_ptr<const Guard> readGuard(const Value& text, Rules& rules, const Scope& scope);
std::shared_ptr<const Guard> readExpression(const Value& text, Rules& rules, const Scope& scope);

} // namespace reeve
