#include "core/load/built_in_mistakes.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve {
namespace {

/// A member of one of the rules' tables.
struct Definition {
    std::string table;
    const Member* member = nullptr;
};

std::vector<Definition> definitionsIn(const Value& rules) {
    std::vector<Definition> all;
    for (const Member& table : rules.members())
        for (const Member& each : table.value.members())
            all.push_back({table.key, &each});
    return all;
}

Offset offsetOf(const Diagnostic& mistake, const Sources::Text& text) {
    std::size_t at = 0;
    for (int line = 1; line < mistake.line; ++line)
        at = text.content.find('\n', at) + 1;
    return text.base + static_cast<Offset>(at + mistake.column - 1);
}

/// The first name that a message quotes, with its quotes.
std::string firstQuoted(const std::string& message) {
    const std::size_t open = message.find('"');
    const std::size_t close = open == std::string::npos ? open : message.find('"', open + 1);
    return close == std::string::npos ? "" : message.substr(open, close - open + 1);
}

/// How likely the user's definition is to have caused the message about `broken`.
int suspicion(const Definition& own, const Definition& broken, const Value& builtin, const std::string& message) {
    const std::string name = foldedName(own.member->key);
    const std::string quoted = firstQuoted(message);
    const Value* overridden = builtin[own.table].find(name);
    if (overridden && quoted == inQuotes(name))
        return 5;
    if (own.table == broken.table && name == broken.member->key)
        return 4;
    if (own.table == broken.table && foldedName(own.member->value["extends"].text()) == broken.member->key)
        return 3;
    if (!overridden)
        return 0;
    return !quoted.empty() && toJson(*overridden).find(quoted) != std::string::npos ? 2 : 1;
}

} // namespace

Diagnostics blamingTheUsersRules(Sources& sources, const Sources::Text& builtinText, const Value& builtin,
                                 const std::vector<Value>& layers) {
    const auto isBuiltIn = [&](const Diagnostic& each) { return each.file == builtinText.name && each.line > 0; };
    Diagnostics mistakes = sources.diagnostics();
    if (std::ranges::none_of(mistakes, isBuiltIn) || sources.full())
        return mistakes;
    std::vector<Definition> own;
    for (const Value& layer : layers)
        std::ranges::copy(definitionsIn(layer), std::back_inserter(own));
    // Of equal suspects the last is taken, as it is the one that counts.
    std::ranges::reverse(own);
    const std::vector<Definition> builtIn = definitionsIn(builtin);

    std::vector<std::string> moved;
    for (const Diagnostic& mistake : mistakes) {
        if (!isBuiltIn(mistake) || own.empty())
            continue;
        const Offset at = offsetOf(mistake, builtinText);
        const auto broken = std::ranges::find_if(
            builtIn, [&](const Definition& each) { return each.member->begin <= at && at < each.member->value.end; });
        if (broken == builtIn.end())
            continue;
        const auto culprit = std::ranges::max_element(
            own, {}, [&](const Definition& each) { return suspicion(each, *broken, builtin, mistake.message); });
        const std::string_view kind = std::string_view(broken->table).substr(0, broken->table.rfind('s'));
        sources.error(culprit->member->begin,
                      fmt::format("this breaks the built-in {} {}: {}", kind, inQuotes(broken->member->key),
                                  mistake.message.substr(0, mistake.message.find("; did you mean"))));
        moved.push_back(mistake.text());
    }
    mistakes = sources.diagnostics();
    std::erase_if(mistakes, [&](const Diagnostic& each) { return std::ranges::count(moved, each.text()) > 0; });
    return mistakes;
}

} // namespace reeve
