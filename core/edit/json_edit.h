#pragma once

#include "core/base/value.h"

#include <concepts>
#include <string>
#include <vector>

namespace reeve {

/// A key of an object, or an index into an array.
struct JsonStep {
    JsonStep(std::string name) : key(std::move(name)) {}
    JsonStep(std::string_view name) : key(name) {}
    JsonStep(const char* name) : key(name) {}
    template <std::integral Number>
    JsonStep(Number at) : index(static_cast<int>(at)) {}

    bool isIndex() const { return index >= 0; }
    bool operator==(const JsonStep& other) const {
        return isIndex() && other.isIndex() ? index == other.index
                                            : key == other.key && (!key.empty() || index == other.index);
    }

    std::string key;
    int index = -1;
};

/// The way from a scenario's root to one value: `{"agents", 3, "at"}`.
using JsonPath = std::vector<JsonStep>;

JsonPath operator/(JsonPath path, JsonStep step);
/// From a JSON Pointer. A number is both an index and a key, as it could be either.
JsonPath pathOf(std::string_view pointer);
std::string pointerTo(const JsonPath& path);
bool startsWith(const JsonPath& path, const JsonPath& prefix);

/// Null when nothing is there.
const Value* findAt(const Value& root, const JsonPath& path);
/// A null value when nothing is there.
const Value& valueAt(const Value& root, const JsonPath& path);
/// The innermost value of a parsed text that holds `offset`, or whose key does.
JsonPath pathAtOffset(const Value& root, Offset offset);

// These keep the offsets by which `JsonText` knows what a value was before.

/// Makes what is missing on the way. A new key goes to its place in the fixed order; an index past the end appends.
void setAt(Value& root, const JsonPath& path, Value value);
/// Inserts before item `index`, or by default at the end. The array is made if it is missing.
void insertAt(Value& root, const JsonPath& list, Value item, int index = -1);
void removeAt(Value& root, const JsonPath& path);
/// False, with nothing changed, if the key is missing or the new one is taken.
bool renameAt(Value& root, const JsonPath& path, const std::string& key);

/// A value to put into another text. Its own offsets would be taken for places in that one.
Value rootless(const Value& value);

/// Sorts the keys of a scenario, object, agent or order as a new file has them. `path` is where the value will stand.
Value inFixedOrder(Value value, const JsonPath& path = {});

} // namespace reeve
