#include "editor/document/place_words.h"

#include "core/load/load.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace reeve::editor {
namespace {

void collectKeys(const Params& params, std::set<std::string>& keys, std::set<const Params*>& seen) {
    for (const Param& param : params) {
        keys.insert(param.name);
        if (param.fields && seen.insert(param.fields).second)
            collectKeys(*param.fields, keys, seen);
    }
}

const std::set<std::string>& allKeys() {
    static const std::set<std::string> all = [] {
        std::set<std::string> keys;
        std::set<const Params*> seen;
        collectKeys(format::scenario(), keys, seen);
        for (const ActionKind& action : builtinRules().registry->actions)
            collectKeys(action.params, keys, seen);
        for (const OrderKind& order : builtinRules().registry->orders)
            collectKeys(order.params, keys, seen);
        return keys;
    }();
    return all;
}

} // namespace

QString labelOfKey(std::string_view key) {
    return QString::fromStdString(key == "ticks"            ? "Time"
                                  : key == "ticks_per_unit" ? "Time per unit"
                                                            : capitalised(spoken(key)));
}

QString messageInForms(const Diagnostic& mistake) {
    static const QRegularExpression quoted(R"re((the key )?"((?:[^"\\]|\\.)*)")re");
    const QString message = QString::fromStdString(mistake.message);
    QString text;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : quoted.globalMatch(message)) {
        const std::string word = match.captured(2).toStdString();
        const bool isKey = allKeys().contains(word) && word != mistake.subject;
        text += message.mid(done, match.capturedStart() - done) +
                (isKey ? labelOfKey(word) : match.captured(1) + "“" + match.captured(2) + "”");
        done = match.capturedEnd();
    }
    return text + message.mid(done);
}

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
    if (top == "map" && path.size() > 2 && path[2].isIndex())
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
