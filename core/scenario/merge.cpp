#include "core/scenario/merge.h"

#include "core/scenario/reader.h"

#include <ranges>
#include <set>

namespace reeve {
namespace {

/// Lays `over`'s members over `base`'s, matching names folded. `combine` gives the value where both have one.
template <class Combine>
Value overlay(Value base, const Value& over, const Combine& combine) {
    if (!base.isObject() || !over.isObject())
        return over;
    Value::Members& members = base.editMembers();
    std::unordered_map<std::string, std::size_t> places;
    for (std::size_t at = 0; at < members.size(); ++at)
        places.emplace(foldedName(members[at].key), at);
    for (const Member& each : over.members()) {
        // A name that `over` itself repeats is kept twice, for validation to report.
        const auto place = places.extract(foldedName(each.key));
        if (place.empty()) {
            members.push_back(each);
        } else {
            Member& old = members[place.mapped()];
            old.value = combine(old.key, old.value, each.value);
            old.begin = each.begin;
        }
    }
    base.begin = over.begin;
    base.end = over.end;
    return base;
}

Value replace(const std::string& /*key*/, const Value& /*base*/, const Value& over) {
    return over;
}

Value mergeRecord(const std::string& /*name*/, const Value& base, const Value& over) {
    return overlay(base, over, [](const std::string& key, const Value& old, const Value& changed) {
        const bool isTable = key == "triggers" || key == "nodes" || key == "during" || key == "variables";
        return isTable ? overlay(old, changed, replace) : changed;
    });
}

Value mergeState(const std::string& name, const Value& base, const Value& over) {
    return over.has("start") || over.has("extends") ? over : mergeRecord(name, base, over);
}

} // namespace

Value mergeRules(Value base, const Value& over) {
    if (over.isNull())
        return base;
    return overlay(std::move(base), over, [](const std::string& key, const Value& old, const Value& changed) {
        if (key == "categories" && !changed.isNull()) {
            Value::Array all = itemsOf(old);
            std::ranges::copy(itemsOf(changed), std::back_inserter(all));
            return Value(std::move(all));
        }
        if (key == "states")
            return overlay(old, changed, mergeState);
        const bool holdsRecords =
            key == "types" || key == "needs" || key == "goods" || key == "skills" || key == "work";
        return holdsRecords ? overlay(old, changed, mergeRecord) : overlay(old, changed, replace);
    });
}

Inheritance::Inheritance(const Value& table) {
    for (const Member& each : table.members())
        records_.emplace(foldedName(each.key), &each.value);
}

std::vector<const Value*> Inheritance::lineOf(std::string_view name) const {
    std::vector<const Value*> line;
    for (auto found = records_.find(foldedName(name)); found != records_.end() && std::ssize(line) <= deepest + 1;
         found = records_.find(foldedName((*found->second)["extends"].text())))
        line.push_back(found->second);
    return line;
}

bool Inheritance::isEndless(std::string_view name) const {
    return std::ssize(lineOf(name)) > deepest + 1;
}

Value Inheritance::recordOf(std::string_view name) const {
    std::vector<const Value*> line = lineOf(name);
    if (std::ssize(line) > deepest + 1)
        line.resize(1);
    Value record;
    for (const Value* each : std::views::reverse(line)) {
        record.erase("glyph");
        record.erase("note");
        record = mergeRecord({}, record, *each);
    }
    return record;
}

} // namespace reeve
