#include "core/scenario/fields.h"
#include "core/scenario/guard.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace reeve {
namespace {

using Op = Guard::Op;

constexpr std::size_t longestGuard = 2000;
constexpr int deepestNesting = 32;

using Mistake = InputError;

struct Token {
    std::string text;
    std::size_t begin = 0;
    std::size_t end = 0;
    bool quoted = false;
};

std::vector<Token> tokensOf(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    std::vector<Token> tokens;
    for (std::size_t at = text.find_first_not_of(spaces); at < text.size(); at = text.find_first_not_of(spaces, at)) {
        const std::size_t begin = at;
        if (text[at] == '\'' || text[at] == '"') {
            at = text.find(text[at], at + 1);
            if (at == std::string_view::npos)
                throw Mistake{"a quote is not closed"};
            tokens.push_back({std::string(text.substr(begin + 1, at - begin - 1)), begin, at + 1, true});
            ++at;
            continue;
        }
        if (std::string_view("(),").find(text[at]) != std::string_view::npos)
            ++at;
        else if (std::string_view("<>=!&|").find(text[at]) != std::string_view::npos)
            at = std::min(text.find_first_not_of("<>=!&|", at), text.size());
        else
            at = std::min(text.find_first_of(" \t\r\n(),<>=!&|", at), text.size());
        tokens.push_back({std::string(text.substr(begin, at - begin)), begin, at});
    }
    tokens.push_back({"", text.size(), text.size()});
    return tokens;
}

std::optional<double> numberIn(const Token& token) {
    double number = 0;
    const char* end = token.text.data() + token.text.size();
    const auto read = std::from_chars(token.text.data(), end, number, std::chars_format::fixed);
    if (token.quoted || read.ec != std::errc() || read.ptr != end || !(std::abs(number) <= 1e12))
        return std::nullopt;
    return number;
}

/// Recursive descent: `or` binds loosest, then `and`, `not`, comparisons, sums and products.
class Parser {
public:
    Parser(const Value& text, Rules& rules, const Scope& scope)
        : place_(text), rules_(rules), scope_(scope), tokens_(tokensOf(text.text())) {
        guard_.text = text.text();
    }

    Guard parse(bool isExpression) {
        if (const int root = either(); !isExpression)
            requireTest(root);
        if (at_ + 1 < tokens_.size())
            throw Mistake{fmt::format("expected \"and\", \"or\" or a comparison before {}", inQuotes(peek().text))};
        return std::move(guard_);
    }

private:
    const Token& peek() const { return tokens_[at_]; }

    bool accept(std::string_view word) {
        const bool matches = !peek().quoted && foldedName(peek().text) == word;
        at_ += matches ? 1 : 0;
        return matches;
    }

    const Token& word() {
        const Token& token = peek();
        if (!token.quoted && (token.text.empty() || token.text.find_first_of("(),<>=!&|") == 0))
            throw Mistake{token.text.empty() ? "it ends too soon"
                                             : "expected a name or a number before " + inQuotes(token.text)};
        ++at_;
        return token;
    }

    /// A name may hold signs, as `free-time` does, so a token is cut at one only once it is known not to be a name.
    void cutToken(std::size_t length) {
        Token& token = tokens_[at_];
        if (length >= token.text.size())
            return;
        const Token rest{token.text.substr(length), token.begin + length, token.end};
        token = {token.text.substr(0, length), token.begin, rest.begin};
        tokens_.insert(tokens_.begin() + static_cast<std::ptrdiff_t>(at_) + 1, rest);
    }

    bool acceptSign(char sign) {
        if (peek().quoted || !peek().text.starts_with(sign))
            return false;
        cutToken(1);
        ++at_;
        return true;
    }

    bool isVariable(const std::string& name) const {
        return scope_.state && findSlot(rules_, scope_.state, name).index < limits::variables;
    }

    bool isKnown(const std::string& name) const {
        return numberIn({name}) || parseTimeOfDay(name) || isVariable(name) || rules_.needs.find(name) ||
               rules_.skills.find(name) || rules_.registry->findTerm(name);
    }

    /// Cuts the next token after the longest name or number that it begins with.
    void cutAtSign() {
        constexpr const char* signs = "+-*/";
        const std::string text = peek().text;
        if (peek().quoted || isKnown(text))
            return;
        std::size_t at = text.find_last_of(signs);
        while (at != std::string::npos && at > 0 && !isKnown(text.substr(0, at)))
            at = text.find_last_of(signs, at - 1);
        if (at != std::string::npos)
            cutToken(std::max<std::size_t>(at, 1));
    }

    void close() {
        if (!accept(")"))
            throw Mistake{"a bracket is not closed"};
    }

    int add(Guard::Part part, std::size_t firstToken) {
        part.isShared = part.op == Op::Leaf ? part.isShared || part.isConstant
                                            : guard_.parts[part.left].isShared &&
                                                  (part.op == Op::Not || guard_.parts[part.right].isShared);
        part.begin = tokens_[firstToken].begin;
        part.text = guard_.text.substr(part.begin, tokens_[at_ - 1].end - part.begin);
        guard_.parts.push_back(std::move(part));
        return static_cast<int>(guard_.parts.size()) - 1;
    }

    int requireTest(int part) const {
        if (!guard_.parts[part].isTest)
            throw Mistake{fmt::format("{0} is a number; compare it, as in {0} > 0", guard_.parts[part].text)};
        return part;
    }

    int chain(std::string_view joint, Op op, int (Parser::*operand)()) {
        const std::size_t first = at_;
        int left = (this->*operand)();
        while (accept(joint))
            left = add({.op = op, .left = requireTest(left), .right = requireTest((this->*operand)()), .isTest = true},
                       first);
        return left;
    }

    int either() { return chain("or", Op::Or, &Parser::both); }
    int both() { return chain("and", Op::And, &Parser::negation); }

    int negation() {
        if (depth_++ > deepestNesting)
            throw Mistake{fmt::format("it is nested deeper than the limit of {}", deepestNesting)};
        const std::size_t first = at_;
        const int part =
            accept("not") ? add({.op = Op::Not, .left = requireTest(negation()), .isTest = true}, first) : comparison();
        --depth_;
        return part;
    }

    int comparison() {
        static constexpr std::pair<std::string_view, Op> signs[] = {
            {"<", Op::Less},   {"<=", Op::AtMost}, {">", Op::Greater}, {">=", Op::AtLeast},
            {"==", Op::Equal}, {"=", Op::Equal},   {"!=", Op::Unequal}};
        const std::size_t first = at_;
        const int left = sum();
        for (const auto& [sign, op] : signs) {
            if (!accept(sign))
                continue;
            const int right = sum();
            for (const int side : {left, right})
                if (guard_.parts[side].isTest)
                    throw Mistake{fmt::format("{} is true or false, and cannot be compared", guard_.parts[side].text)};
            return add({.op = op, .left = left, .right = right, .isTest = true}, first);
        }
        return left;
    }

    int arithmetic(char first, Op ifFirst, char second, Op ifSecond, int (Parser::*side)()) {
        const std::size_t begin = at_;
        int left = (this->*side)();
        for (bool isFirst = acceptSign(first); isFirst || acceptSign(second); isFirst = acceptSign(first)) {
            const int right = (this->*side)();
            left = add({.op = isFirst ? ifFirst : ifSecond, .left = left, .right = right}, begin);
        }
        return left;
    }

    int sum() { return arithmetic('+', Op::Add, '-', Op::Subtract, &Parser::product); }
    int product() { return arithmetic('*', Op::Multiply, '/', Op::Divide, &Parser::signedOperand); }

    int signedOperand() {
        const std::size_t first = at_;
        cutAtSign();
        if (peek().text != "-" || !acceptSign('-'))
            return operand();
        const int zero = add({.term = [](const Viewpoint&) { return TermValue{0}; }, .isConstant = true}, first);
        cutAtSign();
        const int right = operand();
        return add({.op = Op::Subtract, .left = zero, .right = right}, first);
    }

    /// After `min(` or `max(`.
    int extreme(Op op, std::size_t first) {
        const int left = either();
        if (!accept(","))
            throw Mistake{"min and max take two numbers"};
        const int right = either();
        close();
        return add({.op = op, .left = left, .right = right}, first);
    }

    int operand() {
        if (accept("(")) {
            const int inner = either();
            close();
            return inner;
        }
        const std::size_t first = at_;
        const Token name = word();
        std::optional<double> number = numberIn(name);
        if (const auto time = parseTimeOfDay(name.text))
            number = name.text.starts_with("24") ? 24 : static_cast<double>(*time) / ticksPerHour;
        if (number) {
            const auto value = static_cast<TermValue>(std::floor(*number * termUnit + 1e-6));
            return add({.term = [value](const Viewpoint&) { return value; }, .isConstant = true, .constant = value},
                       first);
        }

        if (const std::string folded = foldedName(name.text); (folded == "min" || folded == "max") && accept("("))
            return extreme(folded == "min" ? Op::Min : Op::Max, first);
        // A bare need, skill or variable is short for the term that reads it.
        const Registry& registry = *rules_.registry;
        if (peek().text != "(" && isVariable(name.text))
            return term(*registry.findTerm("variable"), {name}, first);
        if (peek().text != "(" && rules_.needs.find(name.text))
            return term(*registry.findTerm("need"), {name}, first);
        if (peek().text != "(" && rules_.skills.find(name.text))
            return term(*registry.findTerm("skill"), {name}, first);
        if (scope_.hasIt && foldedName(name.text) == "it")
            throw Mistake{"it is a thing, and no number; ask about it, as in stock(it) or same(it, target)"};
        const TermKind* kind = registry.findTerm(name.text);
        if (!kind) {
            std::vector<std::string> known = rules_.needs.names();
            std::ranges::copy(rules_.skills.names(), std::back_inserter(known));
            std::ranges::transform(registry.terms, std::back_inserter(known), &TermKind::name);
            std::ranges::copy(namesFor(ParamKind::NewSlot, scope_), std::back_inserter(known));
            throw unknownNameError("word", name.text, known);
        }
        std::vector<Token> arguments;
        if (accept("(") && !accept(")")) {
            do
                arguments.push_back(word());
            while (accept(","));
            close();
        }
        return term(*kind, arguments, first);
    }

    int term(const TermKind& kind, const std::vector<Token>& arguments, std::size_t firstToken) {
        if (arguments.size() > kind.params.size())
            throw Mistake{fmt::format("{} takes {} at most", kind.name, counted(std::ssize(kind.params), "argument"))};
        if (!kind.make)
            throw Mistake{fmt::format("{} can be asked only of a scenario: a recording does not say", kind.name)};
        Value record = Value::object();
        record.begin = place_.begin;
        for (std::size_t i = 0; i < kind.params.size(); ++i) {
            Param param = kind.params[i];
            if (i >= arguments.size()) {
                if (param.isRequired)
                    throw Mistake{fmt::format("{} needs the argument {}", kind.name, param.name)};
                guard_.needsAgent = guard_.needsAgent || param.kind == ParamKind::Slot;
                continue;
            }
            const Token& token = arguments[i];
            const bool numeric = param.kind == ParamKind::Number || param.kind == ParamKind::Integer;
            Value value = numeric && numberIn(token) ? Value(*numberIn(token)) : Value(token.text);
            value.begin = place_.begin;
            if (param.kind == ParamKind::Slot && scope_.ids && !findSlot(rules_, scope_.state, token.text))
                param.kind = ParamKind::Entity;
            guard_.needsAgent = guard_.needsAgent || param.kind == ParamKind::Slot || token.text == "$enemies";
            guard_.readsVariables = guard_.readsVariables || (param.kind == ParamKind::Slot && isVariable(token.text));
            checkValue(value, param, scope_);
            guard_.mentions.push_back({param.kind, token.begin + (token.quoted ? 1 : 0), token.text.size()});
            record.set(param.name, value);
        }
        guard_.changes = std::min(guard_.changes, kind.changes);
        guard_.needsAgent = guard_.needsAgent || kind.needsAgent;
        const auto speaksOfJob = [](const Token& each) {
            return each.text.starts_with('$') && each.text != "$anything";
        };
        Args args(record, kind.params, rules_, scope_.state, scope_.sources, scope_.hasIt);
        return add({.term = kind.make(args),
                    .word = kind.name,
                    .argument = arguments.empty() ? "" : arguments[0].text,
                    .isTest = kind.isTest,
                    .isShared = kind.isShared && std::ranges::none_of(arguments, speaksOfJob)},
                   firstToken);
    }

    const Value& place_;
    Rules& rules_;
    const Scope& scope_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
    Guard guard_;
};

std::shared_ptr<const Guard> readFormula(const Value& text, Rules& rules, const Scope& scope, bool isExpression) {
    const std::size_t before = scope.sources.errorCount();
    try {
        if (text.text().size() > longestGuard)
            throw Mistake{fmt::format("it is longer than the limit of {} bytes", longestGuard)};
        auto guard = std::make_shared<const Guard>(Parser(text, rules, scope).parse(isExpression));
        return scope.sources.errorCount() == before ? guard : nullptr;
    } catch (Mistake& mistake) {
        mistake.statement.insert(
            0, fmt::format("in the {} {}: ", isExpression ? "formula" : "guard", inQuotes(text.text())));
        scope.sources.error(text, std::move(mistake));
        return nullptr;
    }
}

} // namespace

std::shared_ptr<const Guard> readGuard(const Value& text, Rules& rules, const Scope& scope) {
    return readFormula(text, rules, scope, false);
}

std::shared_ptr<const Guard> readExpression(const Value& text, Rules& rules, const Scope& scope) {
    return readFormula(text, rules, scope, true);
}

} // namespace reeve
