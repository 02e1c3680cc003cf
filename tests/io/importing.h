#pragma once

#include "core/base/json.h"
#include "core/edit/json_text.h"
#include "core/import/import.h"
#include "core/load/load.h"

#include <fmt/format.h>

namespace reeve::test {

/// Tiles 1 to 6: plain, a wall by class, a tree by property, colliding, a class that we lack, a bed.
inline std::string tmx(const std::string& content, const std::string& size = "width='6' height='3'") {
    return "<map tilewidth='10' tileheight='10' " + size +
           "><tileset firstgid='1' name='art' tilewidth='10' tileheight='10'><tile id='1' class='Wall'/>"
           "<tile id='2' class='Wall'><properties><property name='reeve' value='tree'/></properties></tile>"
           "<tile id='3'><properties><property name='collides' type='bool' value='true'/></properties></tile>"
           "<tile id='4' type='Lava'/><tile id='5' type='bed'/></tileset>" +
           content + "</map>";
}

inline std::string layer(const std::string& name, const std::string& csv) {
    return "<layer name='" + name + "'><data encoding='csv'>" + csv + "</data></layer>";
}

inline std::string objects(const std::string& content) {
    return "<objectgroup name='Things'>" + content + "</objectgroup>";
}

struct Imported {
    Value scenario;
    std::string rows;
    std::string leftOut;
    std::string guesses;
    std::string notes;
    std::string mistakes;

    /// `camp[1, 2] ada[0, 0]`.
    std::string places() const {
        std::vector<std::string> all;
        for (const char* list : {"objects", "agents"})
            for (const Value& thing : scenario[list].items())
                all.push_back(thing["id"].text() + toJson(thing["at"]));
        return fmt::format("{}", fmt::join(all, " "));
    }
};

inline Imported imported(const std::string& text, const std::vector<std::pair<std::string, std::string>>& choices = {},
                         const Value& into = scenarioForMap("m")) {
    const ForeignMap map = parseForeignMap(text, "m", {}).value();
    Mapping mapping(importTargets(builtinRules()));
    recallMapping(into, map, mapping);
    for (const auto& [key, target] : choices)
        if (const auto chosen = mapping.choose(key, target); !chosen)
            return {.mistakes = chosen.error()};
    const Conversion conversion = convert(map, mapping);
    Imported result{into, fmt::format("{}", fmt::join(conversion.rows, "|"))};
    result.notes =
        fmt::format("{}", fmt::join(importInto(result.scenario, builtinRules(), map, mapping, conversion).notes, " "));
    for (const LeftOut& each : conversion.leftOut)
        result.leftOut += fmt::format("{} ({}, {}) ", each.what, each.amount(), each.why);
    for (const Guess& each : conversion.guesses)
        result.guesses += fmt::format("{} is {} ({}) ", each.key, each.target->name, each.amount());
    result.mistakes = describe(loadDraft(scenarioText(result.scenario), "s").mistakes);
    return result;
}

} // namespace reeve::test
