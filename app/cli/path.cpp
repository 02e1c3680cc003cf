#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/import/moving_ai_routes.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> solve(const Arguments& arguments) {
    const Result<MovingAiMap> map = readMovingAiMap(arguments.path("map"));
    if (!map)
        return tl::unexpected(map.error());
    const Result<std::vector<MovingAiQuery>> queries = readMovingAiQueries(arguments.path("--scen"), *map);
    if (!queries)
        return tl::unexpected(queries.error());

    std::map<bool, Navigator> navigators;
    Value lengths = Value::array();
    for (const MovingAiQuery& query : *queries) {
        const bool onWater = map->isWater(query.start);
        if (!navigators.contains(onWater))
            navigators.emplace(onWater, navigatorFor(*map, onWater));
        const std::optional<Route> route =
            navigators.at(onWater).route(query.start, Place::tile(query.goal), Passage::Any);
        if (arguments.has("--json"))
            lengths.push(route ? Value(lengthOf(query.start, *route)) : Value());
        else
            std::cout << (route ? fmt::format("{:.8f}\n", lengthOf(query.start, *route)) : "none\n");
    }
    if (arguments.has("--json"))
        std::cout << toJson(Value::object({{"lengths", lengths}})) << '\n';
    return Exit::Done;
}

} // namespace

Command pathCommand() {
    return {"path",
            "Solve a Moving AI benchmark: one line a query, the route's length or \"none\"",
            {{"map", "MAP", "The .map file", true},
             {"--scen", "SCEN", "The .scen file with the queries", true},
             {"--json", "", "Print one JSON object"}},
            solve};
}

} // namespace reeve::cli
