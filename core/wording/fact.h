#pragma once

#include "core/base/geometry.h"
#include "core/base/time.h"

#include <memory>
#include <variant>
#include <vector>

// An answer is a tree of facts. Code that reasons builds and compares facts, and never reads a sentence; sentence.h
// turns a fact into words once the tense and the present time are known.

namespace reeve {

/// An agent, an object or a tile, as it was when the fact was found. One with no id is absent.
struct Thing {
    std::string id;
    std::optional<Pos> at;
    /// The type of an object that has no id of its own, and is called "the tree at (7, 1)".
    std::string unnamedType;

    bool operator==(const Thing&) const = default;
};

/// A name from the rules: `lumber_camp` reads "lumber camp".
struct RuleName {
    RuleName(std::string name = {}) : name(std::move(name)) {}
    std::string name;
    bool operator==(const RuleName&) const = default;
};

/// Words that someone else wrote, which are never changed: a game's own text, a guard, a reason's phrase.
struct Verbatim {
    Verbatim(std::string text = {}) : text(std::move(text)) {}
    std::string text;
    bool operator==(const Verbatim&) const = default;
};

/// A moment of the run, or none.
struct When {
    When(std::optional<Tick> tick = {}) : tick(tick) {}
    When(Tick tick) : tick(tick) {}
    std::optional<Tick> tick;
    bool operator==(const When&) const = default;
};

struct TimeSpan {
    TimeSpan(std::int64_t ticks) : ticks(ticks) {}
    std::int64_t ticks;
    bool operator==(const TimeSpan&) const = default;
};

/// "1 tile", "8 tiles".
struct Counted {
    std::int64_t count = 0;
    std::string noun;
    bool operator==(const Counted&) const = default;
};

/// How one kind of fact reads. In `text`:
///
/// - `{name}` is a detail. The details are given in the order in which their names first appear.
/// - `{a name}` adds an article, `{q name}` quotes, `{s name}` makes a plural, and `{lower name}` takes off a capital.
/// - A list is joined by "and", or with `{or list}`, `{few list}`, `{semi list}`, `{then list}`, `{arrow list}` or
///   `{all list}` in another way.
/// - `{past name}` and `{always name}` set the tense of a fact.
/// - `<is>` is a verb in that tense, which agrees with the detail before it.
/// - `[…]` is left out if a detail in it is absent.
struct Pattern {
    enum class Number : std::uint8_t { Singular, Plural };
    std::string_view text;
    Number number = Number::Singular;
};

struct Detail;

struct Fact {
    /// Null for no fact.
    const Pattern* kind = nullptr;
    /// They never change, so copies share them.
    std::shared_ptr<const std::vector<Detail>> details;

    explicit operator bool() const { return kind != nullptr; }
    bool is(const Pattern& other) const { return kind == &other; }
    bool operator==(const Fact& other) const;
};
using Facts = std::vector<Fact>;
using Things = std::vector<Thing>;
using RuleNames = std::vector<RuleName>;

/// Its members are defined in fact.cpp, since compiling a variant's in each file that makes facts slows the build.
struct Detail {
    template <class T>
    Detail(std::in_place_type_t<T> type, T&& given) : value(type, std::forward<T>(given)) {}
    Detail(const Detail& other);
    Detail& operator=(const Detail& other) = delete;
    ~Detail();
    bool operator==(const Detail& other) const;

    std::variant<Thing, RuleName, Verbatim, When, TimeSpan, Counted, double, Pos, Fact, Facts, Things, RuleNames> value;
};

Fact makeFact(const Pattern& kind, std::initializer_list<Detail> details);

/// A kind of fact, with the types of its details. Calling it makes a fact.
template <class... Details>
struct FactKind : Pattern {
    constexpr FactKind(std::string_view pattern, Number agreement = Number::Singular) : Pattern{pattern, agreement} {}
    Fact operator()(Details... details) const {
        return makeFact(*this, {Detail(std::in_place_type<Details>, std::move(details))...});
    }
};

} // namespace reeve
