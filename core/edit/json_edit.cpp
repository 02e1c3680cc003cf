#include "core/edit/json_edit.h"

#include "core/base/text.h"
#include "core/scenario/where.h"

#include <algorithm>
#include <array>
#include <span>

namespace reeve {
namespace {

using namespace std::string_view_literals;
using KeyOrder = std::span<const std::string_view>;

/// "*" stands for every key that is not listed. Tables of names have no order.
KeyOrder keyOrder(const JsonPath& path) {
    static constexpr std::array scenario{"$schema"sv, "reeve"sv,  "name"sv,   "note"sv,    "seed"sv,      "clock"sv,
                                         "include"sv, "rules"sv,  "map"sv,    "objects"sv, "schedules"sv, "agents"sv,
                                         "goals"sv,   "orders"sv, "expect"sv, "*"sv,       "meta"sv};
    static constexpr std::array placed{"id"sv,    "type"sv,     "at"sv,     "radius"sv, "capacity"sv,
                                       "stock"sv, "schedule"sv, "health"sv, "needs"sv,  "carrying"sv,
                                       "*"sv,     "note"sv,     "meta"sv};
    static constexpr std::array order{"tick"sv, "time"sv, "do"sv,    "agent"sv, "object"sv, "id"sv,
                                      "at"sv,   "to"sv,   "state"sv, "*"sv,     "note"sv,   "meta"sv};
    if (path.empty())
        return scenario;
    const std::string& list = path[0].key;
    if (path.size() == 2 && (list == "objects" || list == "agents"))
        return placed;
    if (path.size() == 2 && list == "orders")
        return order;
    if (path.size() == 3 && list == "orders" && (path[2].key == "object" || path[2].key == "agent"))
        return placed;
    return {};
}

std::ptrdiff_t rank(KeyOrder order, std::string_view key) {
    const auto found = std::ranges::find(order, key);
    return (found == order.end() ? std::ranges::find(order, "*") : found) - order.begin();
}

Value& reach(Value& root, const JsonPath& path) {
    Value* at = &root;
    JsonPath walked;
    for (const JsonStep& step : path) {
        if (step.isIndex() && (step.key.empty() || !at->isObject())) {
            Value::Array& items = at->editItems();
            at = step.index < std::ssize(items) ? &items[step.index] : &items.emplace_back();
        } else {
            Value::Members& members = at->editMembers();
            auto found = std::ranges::find(members, step.key, &Member::key);
            if (found == members.end()) {
                const KeyOrder order = keyOrder(walked);
                // After the last key that belongs before it, which also suits a file in some other order.
                while (found != members.begin() && rank(order, (found - 1)->key) > rank(order, step.key))
                    --found;
                found = members.insert(found, {step.key, {}});
            }
            at = &found->value;
        }
        walked.push_back(step);
    }
    return *at;
}

Value& reachParent(Value& root, const JsonPath& path) {
    return reach(root, JsonPath(path.begin(), path.end() - 1));
}

} // namespace

JsonPath operator/(JsonPath path, JsonStep step) {
    path.push_back(std::move(step));
    return path;
}

JsonPath pathOf(std::string_view pointer) {
    JsonPath path;
    for (std::size_t at = 0; at < pointer.size(); ++at) {
        if (pointer[at] == '/' || path.empty())
            path.emplace_back("");
        else
            path.back().key += pointer[at] != '~' ? pointer[at] : pointer.substr(++at).starts_with('1') ? '/' : '~';
    }
    for (JsonStep& step : path)
        step.index = toNumber<int>(step.key).value_or(-1);
    return path;
}

std::string pointerTo(const JsonPath& path) {
    std::string pointer;
    for (const JsonStep& step : path)
        pointer += step.isIndex() && step.key.empty() ? where::step(step.index) : where::step(step.key);
    return pointer;
}

bool startsWith(const JsonPath& path, const JsonPath& prefix) {
    return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

const Value* findAt(const Value& root, const JsonPath& path) {
    const Value* at = &root;
    for (const JsonStep& step : path) {
        if (step.isIndex() && !at->isObject())
            at = step.index < std::ssize(at->items()) ? &at->items()[step.index] : nullptr;
        else
            at = at->find(step.key);
        if (!at)
            break;
    }
    return at;
}

const Value& valueAt(const Value& root, const JsonPath& path) {
    static const Value null;
    const Value* found = findAt(root, path);
    return found ? *found : null;
}

JsonPath pathAtOffset(const Value& root, Offset offset) {
    JsonPath path;
    for (const Value* at = &root;;) {
        const Value::Array& items = at->items();
        const Value::Members& members = at->members();
        const auto item = std::ranges::upper_bound(items, offset, {}, &Value::end);
        const auto member = std::ranges::find_if(members, [&](const Member& each) { return each.value.end > offset; });
        if (item != items.end() && item->begin <= offset) {
            path.emplace_back(item - items.begin());
            at = &*item;
        } else if (member != members.end() && member->begin <= offset) {
            path.emplace_back(member->key);
            at = &member->value;
        } else {
            return path;
        }
    }
}

void setAt(Value& root, const JsonPath& path, Value value) {
    Value& place = reach(root, path);
    value.begin = place.begin;
    value.end = place.end;
    place = std::move(value);
}

void insertAt(Value& root, const JsonPath& list, Value item, int index) {
    Value::Array& items = reach(root, list).editItems();
    item.begin = item.end = 0;
    items.insert(index < 0 || index > std::ssize(items) ? items.end() : items.begin() + index, std::move(item));
}

void removeAt(Value& root, const JsonPath& path) {
    if (path.empty() || !findAt(root, path))
        return;
    Value& parent = reachParent(root, path);
    if (parent.isArray()) {
        Value::Array& items = parent.editItems();
        items.erase(items.begin() + path.back().index);
    } else {
        parent.erase(path.back().key);
    }
}

bool renameAt(Value& root, const JsonPath& path, const std::string& key) {
    if (path.empty() || path.back().isIndex() || !findAt(root, path))
        return false;
    Value& parent = reachParent(root, path);
    if (parent.has(key))
        return false;
    std::ranges::find(parent.editMembers(), path.back().key, &Member::key)->key = key;
    return true;
}

Value rootless(const Value& value) {
    Value copy = value;
    copy.begin = copy.end = 0;
    if (copy.isArray())
        for (Value& item : copy.editItems())
            item = rootless(item);
    if (copy.isObject())
        for (Member& member : copy.editMembers())
            member = {member.key, rootless(member.value)};
    return copy;
}

Value inFixedOrder(Value value, const JsonPath& path) {
    const KeyOrder order = keyOrder(path);
    if (value.isObject() && !order.empty()) {
        Value::Members& members = value.editMembers();
        const auto rankOf = [&](const Member& member) { return rank(order, member.key); };
        for (auto next = members.begin(); next != members.end(); ++next)
            std::rotate(std::ranges::upper_bound(members.begin(), next, rankOf(*next), {}, rankOf), next, next + 1);
        for (Member& member : members)
            member.value = inFixedOrder(std::move(member.value), path / member.key);
    } else if (value.isArray() && path.size() == 1) {
        for (Value& item : value.editItems())
            item = inFixedOrder(std::move(item), path / 0);
    }
    return value;
}

} // namespace reeve
