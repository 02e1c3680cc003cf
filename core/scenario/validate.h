#pragma once

#include "core/base/diagnostics.h"
#include "core/scenario/param.h"
#include "core/scenario/rules.h"

#include <functional>

namespace reeve {

/// The ids that exist at some time in a scenario.
struct KnownIds {
    /// Whether the id names something of the kind `Agent`, `Object` or `Entity`.
    std::function<bool(ParamKind, const std::string&)> has;
    std::function<std::vector<std::string>(ParamKind)> all;
};

/// What names mean at some place in a file.
struct Scope {
    const Rules& rules;
    Sources& sources;
    /// The state that the record is part of.
    StateId state;
    /// The ids that may be named. If null, any id passes.
    const KnownIds* ids = nullptr;
    /// Whether `it` names something here.
    bool hasIt = false;
};

/// Reports unknown and missing keys, wrong kinds of value, numbers out of range and unknown names. It does not look
/// inside guards, nodes and orders, whose readers do. `what` names the record in messages.
bool checkRecord(const Value& record, const Params& params, const Scope& scope, std::string_view what,
                 const Params& moreParams = {});

/// The same for the value of one key.
bool checkValue(const Value& value, const Param& param, const Scope& scope);

/// The names that a parameter of this kind may have here, for suggestions and for the editor's lists.
std::vector<std::string> namesFor(ParamKind kind, const Scope& scope);

} // namespace reeve
