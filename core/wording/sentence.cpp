#include "core/wording/sentence.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace reeve {
namespace {

enum class Tense : std::uint8_t { Present, Past, AllAlong };

/// Each row has the present, which names it, the past, and "all along". `'s` and `'ve` are as in "has moved".
constexpr std::array<std::array<std::string_view, 3>, 15> verbs{{{"is", "was", "has been"},
                                                                 {"are", "were", "have been"},
                                                                 {"has", "had", "has had"},
                                                                 {"'s", "had", "has"},
                                                                 {"'ve", "had", "have"},
                                                                 {"leads", "led", "has led"},
                                                                 {"allows", "allowed", "has allowed"},
                                                                 {"offers", "offered", "has offered"},
                                                                 {"goes", "went", "has gone"},
                                                                 {"keeps", "kept", "has kept"},
                                                                 {"leaves", "left", "has left"},
                                                                 {"leave", "left", "have left"},
                                                                 {"can", "could", "can"},
                                                                 {"cannot", "could not", "cannot"},
                                                                 {"needs", "needed", "needs"}}};

/// Some words, and whether their first letter may become a capital, which that of an id may not.
struct Words {
    std::string text;
    bool fixed = false;
    bool plural = false;
};

std::string placeText(Pos at) {
    return fmt::format("({}, {})", at.x, at.y);
}

class Speaker {
public:
    Speaker(const Voice& voice, Tense tense) : voice_(voice), tense_(tense) {}

    Words operator()(const Thing& thing) const {
        if (thing.unnamedType.empty())
            return {thing.id, true};
        return {fmt::format("the {} at {}", spoken(thing.unnamedType), placeText(thing.at.value_or(Pos())))};
    }
    Words operator()(const RuleName& name) const { return {spoken(name.name)}; }
    Words operator()(const Verbatim& words) const { return {words.text, true}; }
    Words operator()(When when) const { return {when.tick ? voice_.clock.phrase(*when.tick, voice_.now) : ""}; }
    Words operator()(TimeSpan span) const { return {voice_.clock.duration(span.ticks)}; }
    Words operator()(const Counted& some) const {
        return {counted(some.count, spoken(some.noun)), false, some.count != 1};
    }
    Words operator()(double number) const { return {fmt::format("{:.10g}", number)}; }
    Words operator()(Pos at) const { return {placeText(at)}; }

    Words operator()(const Fact& fact) const {
        if (!fact)
            return {};
        std::vector<std::string_view> names;
        std::string_view rest = fact.kind->text;
        Words words = fill(rest, fact, names).first;
        words.plural = fact.kind->number == Pattern::Number::Plural;
        return words;
    }

    template <class Item>
    Words operator()(const std::vector<Item>& items) const {
        std::vector<std::string> texts;
        Words list;
        for (const Item& item : items) {
            Words words = (*this)(item);
            list.fixed = texts.empty() ? words.fixed : list.fixed;
            if (!words.text.empty())
                texts.push_back(how_ == "all" && !words.fixed ? capitalised(words.text) : std::move(words.text));
        }
        const std::string_view between = how_ == "semi"    ? "; "
                                         : how_ == "then"  ? ", then "
                                         : how_ == "arrow" ? " → "
                                                           : " ";
        list.plural = texts.size() > 1;
        list.text = how_ == "few"                  ? listedBriefly(texts)
                    : how_.empty() || how_ == "or" ? listed(texts, how_.empty() ? "and" : "or")
                                                   : fmt::format("{}", fmt::join(texts, between));
        return list;
    }

private:
    Words detail(const Detail& detail, std::string_view how) const {
        Speaker inner(voice_, how == "past" ? Tense::Past : how == "always" ? Tense::AllAlong : tense_);
        inner.how_ = how == "a" ? "or" : how;
        Words words = std::visit(inner, detail.value);
        if (words.text.empty())
            return words;
        if (how == "a")
            words.text.insert(0, words.text.find_first_of("aeiou") == 0 ? "an " : "a ");
        else if (how == "q")
            words.text = inQuotes(words.text);
        else if (how == "lower" && words.text[0] >= 'A' && words.text[0] <= 'Z')
            words.text[0] = static_cast<char>(words.text[0] - 'A' + 'a');
        else if (how == "s")
            words.text = plural(words.text);
        return words;
    }

    Words verb(std::string_view name, bool plural) const {
        const auto* row =
            std::ranges::find(verbs, name == "is" && plural ? "are" : name, [](auto each) { return each[0]; });
        return {std::string(
            row->at(static_cast<std::size_t>(name[0] == '\'' && tense_ == Tense::Present ? Tense::AllAlong : tense_)))};
    }

    /// Takes the pattern up to its end or a closing bracket. Also says whether every detail in that part was present.
    std::pair<Words, bool> fill(std::string_view& rest, const Fact& fact, std::vector<std::string_view>& names) const {
        Words all;
        bool complete = true;
        bool plural = false;
        const auto take = [&rest](char close) {
            const std::string_view inside = rest.substr(0, rest.find(close));
            rest.remove_prefix(inside.size() + 1);
            return inside;
        };
        while (!rest.empty()) {
            const char sign = rest.front();
            rest.remove_prefix(1);
            if (sign == ']')
                break;
            Words next{std::string(1, sign)};
            if (sign == '[') {
                const auto [words, present] = fill(rest, fact, names);
                next = present ? words : Words();
            } else if (sign == '<') {
                next = verb(take('>'), plural);
            } else if (sign == '{') {
                const std::string_view inside = take('}');
                const std::size_t space = inside.find(' ');
                const std::string_view name = inside.substr(space + 1);
                const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
                if (index == names.size())
                    names.push_back(name);
                next = detail(fact.details->at(index), inside.substr(0, space == std::string_view::npos ? 0 : space));
                complete = complete && !next.text.empty();
                plural = next.plural;
            } else if (sign == '.' && all.text.find_last_of(".!?") + 1 == all.text.size() && !all.text.empty()) {
                // A game's own words may bring their full stop with them.
                continue;
            }
            all.fixed = all.text.empty() ? next.fixed : all.fixed;
            all.text += next.text;
        }
        return {all, complete};
    }

    const Voice& voice_;
    Tense tense_;
    std::string_view how_;
};

} // namespace

std::string sentence(const Fact& fact, const Voice& voice) {
    Words words = Speaker(voice, Tense::Present)(fact);
    return words.fixed ? std::move(words.text) : capitalised(std::move(words.text));
}

std::string clause(const Fact& fact, const Voice& voice) {
    return Speaker(voice, Tense::Present)(fact).text;
}

std::string listedBriefly(std::vector<std::string> names, std::size_t most) {
    if (names.size() > most) {
        const std::size_t others = names.size() - (most - 1);
        names.resize(most - 1);
        names.push_back(fmt::format("{} others", others));
    }
    return listed(names);
}

} // namespace reeve
