#include "core/sim/order_text.h"

#include "core/base/json.h"
#include "core/base/text.h"

namespace reeve {

Value stampedOrder(const Value& order, Tick tick) {
    Value stamped = Value::object({{"tick", tick}});
    for (const Member& member : order.members())
        if (member.key != "tick" && member.key != "time")
            stamped.set(member.key, member.value);
    return stamped;
}

std::string describeOrder(const Value& order) {
    const auto words = [](const Value& value) {
        if (const std::optional<Pos> at = value.pos())
            return "(" + std::to_string(at->x) + ", " + std::to_string(at->y) + ")";
        if (value.has("id"))
            return value["id"].text();
        std::vector<std::string> parts;
        for (const Member& member : value.members())
            parts.push_back(spoken(member.key) + " " + toJson(member.value));
        return value.isString() ? value.text() : value.isObject() ? listed(parts) : toJson(value);
    };
    std::string subject;
    std::string rest;
    for (const Member& member : order.members()) {
        const std::string& key = member.key;
        if (key == "agent" || key == "object" || key == "id")
            subject += " " + words(member.value);
        else if (key == "state")
            rest.insert(0, " to " + spoken(member.value.text()));
        else if (member.value.isBool())
            rest += key == "locked"       ? (member.value.flag() ? " locked" : " unlocked")
                    : key == "on"         ? (member.value.flag() ? " on" : " off")
                    : member.value.flag() ? " (" + key + ")"
                                          : "";
        else if (key == "needs" || key == "stock" || key == "skills")
            rest += " to " + words(member.value);
        else if (key != "do" && key != "tick" && key != "time" && key != "note" && key != "meta" && key != "category")
            rest += " " + key + " " + (key == "priority" ? spoken(member.value.text()) : words(member.value));
    }
    return spoken(order["do"].text()) + subject + rest;
}

} // namespace reeve
