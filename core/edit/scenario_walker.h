#pragma once

#include "core/base/function_ref.h"
#include "core/edit/json_edit.h"
#include "core/scenario/param.h"

#include <functional>

namespace reeve {

struct Rules;

/// The kind of thing that a parameter's names may be of: `Type` for `ObjectType`, `AgentType` and `Types`.
ParamKind familyOf(ParamKind kind);

/// Goes through a scenario's JSON along the descriptions of the format, the actions and the orders.
class ScenarioWalker {
public:
    /// One plain value or key, with the kind that its `Param` gives it.
    struct Leaf {
        ParamKind kind;
        const JsonPath& path;
        const Value& value;
        bool inKey;
        const std::string& state;
        /// How much of the path leads to the nearest thing that the scenario can do without. 0 if there is none.
        std::size_t optional;
    };
    /// One JSON object, with the keys that it can have.
    struct Record {
        const JsonPath& path;
        const Value& value;
        const Params& fields;
        /// Those of its action or its kind of order. May be null.
        const Params* more;
        /// The strictest of those of the keys that lead to it.
        Param::Repair repair;
    };

    ScenarioWalker(const Rules& rules, std::function<void(const Leaf&)> onLeaf,
                   std::function<void(const Record&)> onRecord = {})
        : rules_(rules), onLeaf_(std::move(onLeaf)), onRecord_(std::move(onRecord)) {}

    /// `placedToo` includes the lists of objects and agents, which may be long.
    void walk(const Value& root, bool placedToo);

private:
    void walkMember(const Member& member, const Param* param, std::size_t optional);
    void walkItems(const Value& list, FunctionRef<void(const Value&)> walkItem);
    void walkValue(const Value& value, const Param& param, std::size_t optional);
    void walkRecord(const Value& record, const Param& param, std::size_t optional);

    const Rules& rules_;
    std::function<void(const Leaf&)> onLeaf_;
    std::function<void(const Record&)> onRecord_;
    JsonPath path_;
    std::string state_;
    Param::Repair repair_ = Param::Repair::Freely;
};

} // namespace reeve
