#include "core/edit/jobs.h"

#include "core/base/text.h"
#include "core/edit/json_edit.h"
#include "core/scenario/rules.h"

namespace reeve {
namespace {

bool setsFirstJob(const Value& order, const Clock& clock) {
    const std::string kind = foldedName(order["do"].text());
    return (kind == "assign" || kind == "stop") && tickOf(order, clock) == 0;
}

Priority priorityOf(const Value& order) {
    return priorityNamed(order["priority"].text()).value_or(Priority::JobNormal);
}

/// The orders that still count once all of tick 0 have applied, in the order of choice.
std::map<std::string, Value::Array> standingOrders(const Value& root, const Clock& clock) {
    std::map<std::string, Value::Array> standing;
    for (const Value& order : root["orders"].items()) {
        if (!setsFirstJob(order, clock))
            continue;
        Value::Array& own = standing[order["agent"].text()];
        const bool assigns = foldedName(order["do"].text()) == "assign";
        const bool endsAll = assigns ? !order["add"].flag() : !order.has("to");
        std::erase_if(own, [&](const Value& old) { return endsAll || old["to"] == order["to"]; });
        if (assigns)
            own.insert(std::ranges::upper_bound(own, priorityOf(order), std::greater(), priorityOf), order);
    }
    return standing;
}

Value::Array ordersFor(const std::string& agent, const std::vector<std::string>& buildings, const Value::Array& old) {
    Value::Array orders;
    for (const std::string& building : buildings) {
        const auto kept = std::ranges::find_if(old, [&](const Value& order) { return order["to"].text() == building; });
        Value order = kept != old.end() ? *kept : Value::object({{"do", "assign"}, {"agent", agent}, {"to", building}});
        if (orders.empty())
            order.erase("add");
        else
            order.set("add", true);
        orders.push_back(std::move(order));
    }
    // Priorities that contradict the ranking would overrule it.
    if (!std::ranges::is_sorted(orders, std::greater(), priorityOf))
        for (Value& order : orders)
            order.erase("priority");
    return orders;
}

} // namespace

std::optional<Tick> tickOf(const Value& order, const Clock& clock) {
    return order.has("time") ? clock.parse(order["time"].text()) : std::optional(order["tick"].integer());
}

Jobs jobsAtStart(const Value& root, const Clock& clock) {
    Jobs jobs;
    for (const auto& [agent, orders] : standingOrders(root, clock))
        for (const Value& order : orders)
            jobs[agent].push_back(order["to"].text());
    return jobs;
}

void setJobs(Value& root, const Clock& clock, const Jobs& jobs) {
    std::map<std::string, Value::Array> standing = standingOrders(root, clock);
    const Value::Array& old = root["orders"].items();
    const auto replaced = [&](const Value& order) {
        return jobs.contains(order["agent"].text()) && setsFirstJob(order, clock);
    };
    // An agent's new orders take the place of its last old one. Those of the others follow the last order of tick 0.
    std::map<std::string, std::size_t> lastOf;
    std::size_t startEnds = 0;
    for (std::size_t at = 0; at < old.size(); ++at) {
        if (replaced(old[at]))
            lastOf[old[at]["agent"].text()] = at;
        if (tickOf(old[at], clock) == 0)
            startEnds = at + 1;
    }
    Value::Array orders;
    const auto add = [&](const std::string& agent) {
        std::ranges::move(ordersFor(agent, jobs.at(agent), standing[agent]), std::back_inserter(orders));
    };
    for (std::size_t at = 0; at <= old.size(); ++at) {
        if (at == startEnds)
            for (const auto& entry : jobs)
                if (!lastOf.contains(entry.first))
                    add(entry.first);
        if (at < old.size() && !replaced(old[at]))
            orders.push_back(old[at]);
        else if (at < old.size() && lastOf[old[at]["agent"].text()] == at)
            add(old[at]["agent"].text());
    }
    if (!orders.empty() || root.has("orders"))
        setAt(root, {"orders"}, std::move(orders));
}

} // namespace reeve
