#include "core/scenario/expectation.h"

#include "core/base/reasons.h"
#include "core/base/text.h"
#include "core/scenario/guard.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve {
namespace {

using K = ParamKind;
using Kind = Expectation::Kind;

class ExpectationReader {
public:
    ExpectationReader(const Value& record, const Clock& clock, Rules& rules, const Scope& scope,
                      std::optional<Tick> end)
        : record_(record), clock_(clock), rules_(rules), scope_(scope), end_(end) {}

    std::optional<Expectation> read() {
        const std::size_t before = scope_.sources.errorCount();
        const std::string claim = onlyOne({"that", "always", "never", "no_problem"}, "an expectation");
        if (claim.empty())
            return std::nullopt;
        if (claim == "that")
            readMoment();
        else
            readSpan(claim);
        if (claim == "no_problem")
            readProblem();
        else if (record_[claim].isString())
            result_.guard = readGuard(record_[claim], rules_, scope_);
        readWhom();
        if (scope_.sources.errorCount() != before || (claim != "no_problem" && !result_.guard))
            return std::nullopt;
        result_.name = trimmed(record_["name"].text()).empty() ? madeName() : record_["name"].text();
        return result_;
    }

private:
    std::string onlyOne(const std::vector<std::string>& keys, std::string_view what) const {
        std::vector<std::string> quoted;
        std::vector<std::string> given;
        for (const std::string& key : keys) {
            quoted.push_back(inQuotes(key));
            if (record_.has(key))
                given.push_back(key);
        }
        if (given.size() == 1)
            return given.front();
        scope_.sources.error(given.empty() ? record_ : record_[given.back()],
                             fmt::format("{} needs exactly one of {}", what, listed(quoted, "or")));
        return {};
    }

    void forbid(std::initializer_list<const char*> keys, std::string_view beside) const {
        for (const char* key : keys)
            if (record_.has(key))
                scope_.sources.error(record_[key], fmt::format(R"("{}" does not go with "{}")", key, beside));
    }

    Tick when(std::string_view key, Tick fallback) const {
        const Value& value = record_[key];
        if (!record_.has(key))
            return fallback;
        const bool whole = value.isNumber() && value.number() == value.integer(-1);
        const std::optional<Tick> tick = clock_.parse(whole ? std::to_string(value.integer()) : value.text());
        if (!tick)
            scope_.sources.error(
                value, fmt::format(R"("{}" must be a tick, or a time in the run such as "14:30" or "2 14:30")", key));
        return tick.value_or(fallback);
    }

    void readMoment() {
        const std::string key = onlyOne({"at", "by"}, inQuotes("that"));
        forbid({"from", "until", "over_minutes"}, "that");
        result_.kind = key == "at" ? Kind::At : Kind::By;
        result_.until = when(key, 0);
        result_.from = key == "at" ? result_.until : 0;
    }

    void readSpan(const std::string& claim) {
        forbid({"at", "by"}, claim);
        result_.kind = claim == "always" ? Kind::Always : Kind::Never;
        result_.from = when("from", 0);
        result_.until = when("until", end_.value_or(std::min(result_.from + clock_.dayLength(), limits::ticks)));
        result_.grace =
            static_cast<Tick>(std::lround(std::clamp(record_["over_minutes"].number() * clock_.minute(), 0.0, 1e9)));
        if (result_.until < result_.from)
            scope_.sources.error(record_.has("until") ? record_["until"] : record_,
                                 fmt::format("this is {}, before the span begins at {}", clock_.format(result_.until),
                                             clock_.format(result_.from)));
        else if (result_.grace > result_.until - result_.from)
            scope_.sources.error(
                record_["over_minutes"],
                "this is longer than the time that is looked at, so it could never fail; set a later \"until\"");
    }

    void readProblem() {
        forbid({"over_minutes"}, "no_problem");
        result_.kind = Kind::NoProblem;
        const std::string kind = foldedName(record_["no_problem"].text());
        const std::vector<std::string> known = problemKinds(rules_);
        if (std::ranges::count(known, kind, foldedName) == 0)
            scope_.sources.error(record_["no_problem"],
                                 unknownNameError("kind of problem", record_["no_problem"].text(), known));
        result_.problem = kind == "any" ? "" : kind;
    }

    void readWhom() {
        for (const Value& id : itemsOf(record_["agents"])) {
            result_.agents.push_back(id.text());
            checkValue(id, Param("agents", K::Agent, {}), scope_);
        }
        for (const Value& name : itemsOf(record_["types"])) {
            const std::size_t before = result_.types.size();
            std::ranges::copy_if(rules_.typesNamed(name.text()), std::back_inserter(result_.types),
                                 [&](TypeId type) { return rules_.types[type].isAgent; });
            if (result_.types.size() == before)
                scope_.sources.error(name, fmt::format("{} names no type of agent", inQuotes(name.text())));
        }
        for (const char* key : {"agents", "types"})
            if (record_.has(key) && result_.guard && !result_.guard->needsAgent)
                scope_.sources.error(
                    record_[key],
                    fmt::format("\"{}\" has no use here, because the guard says nothing of an agent", key));
    }

    std::string madeName() const {
        std::vector<std::string> whom = result_.agents;
        for (const Value& name : itemsOf(record_["types"]))
            whom.push_back("every " + spoken(name.text()));
        const std::string subject = whom.empty() ? "" : listed(whom) + ": ";
        const std::string until = clock_.phrase(result_.until, 0);
        if (result_.kind == Kind::At || result_.kind == Kind::By)
            return fmt::format("{}{} {} {}", subject, result_.guard->text, result_.kind == Kind::At ? "at" : "by",
                               until);
        const std::string span = (record_.has("from") ? " from " + clock_.phrase(result_.from, 0) : "") +
                                 (record_.has("until") ? " until " + until : "");
        if (result_.kind == Kind::NoProblem)
            return fmt::format("{}no problem{}{}", subject,
                               result_.problem.empty() ? "" : " of the kind " + inQuotes(result_.problem), span);
        const char* grace = result_.kind == Kind::Never ? " for over " : ", but for gaps of ";
        return fmt::format("{}{} {}{}{}", subject, result_.kind == Kind::Never ? "never" : "always",
                           result_.guard->text, result_.grace > 0 ? grace + clock_.duration(result_.grace) : "", span);
    }

    const Value& record_;
    const Clock& clock_;
    Rules& rules_;
    const Scope& scope_;
    std::optional<Tick> end_;
    Expectation result_;
};

} // namespace

std::vector<std::string> problemKinds(const Rules& rules) {
    std::vector<std::string> kinds = rules.registry->problems;
    kinds.insert(kinds.begin(), "any");
    // A low need's reason is never a problem's kind, but stored scenarios may name it.
    for (const ReasonDef& each : rules.reasons)
        if (const ReasonId id = rules.reasons.idOf(each);
            id > reason::dead || (each.weight == ReasonDef::Weight::Problem && id < reason::looping))
            kinds.push_back(each.name);
    return kinds;
}

const Params& format::expectation() {
    static const Params params{
        Param("name", K::Text, "What to call it in results."),
        Param("that", K::Guard, "Must be true at a moment, or by one."),
        Param("at", K::Anything, "That moment: a tick, a time, or a day and a time."),
        Param("by", K::Anything, "The last moment for it to have come true."),
        Param("always", K::Guard, "Must be true at every tick."),
        Param("never", K::Guard, "Must be false at every tick."),
        Param("no_problem", K::Text, "A kind of problem that the run must not have, or any."),
        Param("over_minutes", K::Number, "A breach counts only once it has lasted longer than this.").range(0, 1e8),
        Param("from", K::Anything, "When to begin looking; by default, at the start."),
        Param("until", K::Anything, "When to stop; by default, a day later."),
        Param("agents", K::Agent, "The agents that it is about; by default, all.").list(),
        Param("types", K::Types, "The types of agent that it is about.").list(),
    };
    return params;
}

std::optional<Expectation> readExpectation(const Value& record, const Clock& clock, Rules& rules, const Scope& scope,
                                           std::optional<Tick> end) {
    return record.isObject() ? ExpectationReader(record, clock, rules, scope, end).read() : std::nullopt;
}

} // namespace reeve
