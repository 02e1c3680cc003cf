#include "core/scenario/param.h"

#include <algorithm>

#include "core/base/json.h"

namespace reeve {

Param::Param(std::string name, ParamKind kind, std::string help)
    : name(std::move(name)), kind(kind), help(std::move(help)) {}

Param Param::required() && {
    isRequired = true;
    return std::move(*this);
}

Param Param::nullable() && {
    isNullable = true;
    return std::move(*this);
}

Param Param::inTicks() && {
    isTicks = true;
    return std::move(*this);
}

Param Param::aboutIt() && {
    hasIt = true;
    return std::move(*this);
}

Param Param::optIn() && {
    isOptIn = true;
    return std::move(*this);
}

Param Param::list() && {
    shape = Shape::List;
    return std::move(*this);
}

Param Param::table(ParamKind keyKind) && {
    shape = Shape::Table;
    key = keyKind;
    return std::move(*this);
}

Param Param::orElse(Value value) && {
    fallback = std::move(value);
    return std::move(*this);
}

Param Param::range(double from, double to) && {
    least = from;
    most = to;
    return std::move(*this);
}

Param Param::oneOf(std::vector<std::string> names) && {
    choices = std::move(names);
    return std::move(*this);
}

Param Param::with(const Params& recordFields) && {
    fields = &recordFields;
    return std::move(*this);
}

Param Param::kept() && {
    repair = Repair::KeepIt;
    return std::move(*this);
}

Param Param::eases() && {
    repair = Repair::Reluctantly;
    return std::move(*this);
}

Param Param::neverRepaired() && {
    repair = Repair::Never;
    return std::move(*this);
}

const Param* findParam(const Params& params, std::string_view name) {
    const auto found = std::ranges::find(params, name, &Param::name);
    return found == params.end() ? nullptr : &*found;
}

std::optional<Tick> ticksIn(const Value& value, Tick perMinute) {
    if (value.isString())
        return parseDuration(value.text(), perMinute);
    return value.number(-1) == value.integer() && value.integer() >= 0 ? std::optional(value.integer()) : std::nullopt;
}

std::string durationInWords(const Value& value, Tick perMinute) {
    if (value.items().size() == 2)
        return durationInWords(value.items()[0], perMinute) + " to " + durationInWords(value.items()[1], perMinute);
    const std::optional<Tick> ticks = ticksIn(value, perMinute);
    return value.isString() ? value.text()
           : ticks          ? spellDuration(*ticks, perMinute)
           : value.isNull() ? ""
                            : toJson(value);
}

Value::Array itemsOf(const Value& value, ParamKind kind) {
    if (value.isNull())
        return {};
    const bool onePosition = kind == ParamKind::Position && !value.items().empty() && value.items()[0].isNumber();
    return value.isArray() && !onePosition ? value.items() : Value::Array(1, value);
}

} // namespace reeve
