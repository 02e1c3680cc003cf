#include "core/edit/json_patch.h"

namespace reeve {
namespace {

void addStep(Value& patch, const char* op, const JsonPath& path, const Value* value = nullptr) {
    Value step = Value::object({{"op", op}, {"path", pointerTo(path)}});
    if (value)
        step.set("value", rootless(*value));
    patch.push(std::move(step));
}

void addDifferences(Value& patch, const JsonPath& path, const Value& before, const Value& after);

void addDifferentItems(Value& patch, const JsonPath& path, const Value::Array& before, const Value::Array& after) {
    std::size_t from = 0;
    for (std::size_t to = 0; from < before.size() || to < after.size();) {
        // While the rests differ in length, an item that the other does not have next was taken out or put in.
        const std::ptrdiff_t surplus = std::ssize(before) - std::ssize(after) + static_cast<std::ptrdiff_t>(to - from);
        const bool isSame = from < before.size() && to < after.size() && before[from] == after[to];
        if (!isSame && surplus > 0) {
            addStep(patch, "remove", path / to);
            ++from;
        } else if (!isSame && surplus < 0) {
            addStep(patch, "add", path / to, &after[to]);
            ++to;
        } else {
            addDifferences(patch, path / to, before[from++], after[to]);
            ++to;
        }
    }
}

void addDifferences(Value& patch, const JsonPath& path, const Value& before, const Value& after) {
    if (before == after)
        return;
    if (before.isArray() && after.isArray())
        return addDifferentItems(patch, path, before.items(), after.items());
    if (!before.isObject() || !after.isObject())
        return addStep(patch, "replace", path, &after);
    for (const Member& member : before.members())
        if (!after.has(member.key))
            addStep(patch, "remove", path / member.key);
    for (const Member& member : after.members()) {
        if (const Value* old = before.find(member.key))
            addDifferences(patch, path / member.key, *old, member.value);
        else
            addStep(patch, "add", path / member.key, &member.value);
    }
}

} // namespace

Value patchBetween(const Value& before, const Value& after) {
    Value patch = Value::array();
    addDifferences(patch, {}, before, after);
    return patch;
}

void applyPatch(Value& root, const Value& patch) {
    for (const Value& step : patch.items()) {
        const JsonPath path = pathOf(step["path"].text());
        const JsonPath parent(path.begin(), path.end() - 1);
        if (step["op"].text() == "remove")
            removeAt(root, path);
        else if (step["op"].text() == "add" && valueAt(root, parent).isArray())
            insertAt(root, parent, step["value"], path.back().index);
        else
            setAt(root, path, step["value"]);
    }
}

} // namespace reeve
