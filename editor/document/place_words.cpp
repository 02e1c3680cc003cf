#include "editor/document/place_words.h"

#include <fmt/format.h>

namespace reeve::editor {

std::string placeInWords(const Value& root, const JsonPath& path) {
    if (path.size() < 2)
        return path.empty() ? "the scenario" : "the scenario's " + path[0].key;
    const std::string& top = path[0].key;
    const Value& record = valueAt(root, {path[0], path[1]});
    const auto singular = [](const std::string& table) { return table.substr(0, table.size() - 1); };
    if (top == "objects" || top == "agents")
        return singular(top) + ' ' +
               (record["id"].isString() ? record["id"].text() : std::to_string(path[1].index + 1));
    if (top == "orders")
        return fmt::format("order {} ({})", path[1].index + 1, record["do"].text());
    if (top == "goals")
        return fmt::format("goal {}", path[1].index + 1);
    if (top == "expect")
        return fmt::format("expectation {}", path[1].index + 1);
    if (top == "schedules")
        return "schedule " + path[1].key;
    if (top == "map" && path.size() > 2)
        return fmt::format("row {} of the map", path[2].index);
    if (top != "rules")
        return "the " + top;
    if (path.size() == 2 || path[2].isIndex() || !path[1].key.ends_with('s') || path[1].key == "settings")
        return "the rules' " + path[1].key;
    const std::string definition = singular(path[1].key) + ' ' + path[2].key;
    return path.size() > 4 && path[3].key == "nodes" ? definition + ", node " + path[4].key : definition;
}

std::vector<std::string> usersInWords(const Value& root, const std::vector<Use>& uses) {
    std::vector<std::string> users;
    for (const Use& use : uses)
        if (std::string words = placeInWords(root, use.path); users.empty() || users.back() != words)
            users.push_back(std::move(words));
    return users;
}

} // namespace reeve::editor
