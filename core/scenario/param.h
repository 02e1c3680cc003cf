#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <string>
#include <vector>

namespace reeve {

enum class ParamKind {
    Flag,
    Integer,
    Number,
    Text,
    /// One of `Param::choices`.
    Choice,
    /// A length of time, as ticks or as `"12 h"`, or `[least, most]` for a random one.
    Duration,
    /// `"08:00"`.
    TimeOfDay,
    /// `"14:30"` or `"2 14:30"`.
    When,
    /// `[x, y]` on the map.
    Position,
    /// Two numbers: a size, or a node's place in a drawing.
    Pair,
    /// One character of the map.
    Glyph,
    Guard,
    /// Like a guard, but it gives a number.
    Expression,
    Priority,
    /// Declares a name: an id, a tag, an activity, a table's key.
    NewName,

    // These refer to something by name.
    Type,
    ObjectType,
    AgentType,
    /// A type with all that extend it, a tag of types, `$job` or `$enemies`.
    Types,
    Good,
    /// A good, a tag of goods, `$anything`, `$job` or `$missing`.
    Goods,
    Need,
    /// A need, or `health`.
    Gauge,
    Activity,
    State,
    Category,
    Schedule,
    Skill,
    /// A kind of work.
    Work,
    Zone,
    Agent,
    Object,
    /// An agent or an object.
    Entity,

    // These only mean something inside a state.
    /// An action or a state.
    Doing,
    Node,
    /// `target`, `job`, `self`, or one of the state's variables.
    Slot,
    /// The same, but declares the variable if it is new.
    NewSlot,
    /// A number, or a slot to copy.
    SlotValue,
    /// A node's name, or a record of `Param::fields`.
    Edge,

    /// A JSON object with `Param::fields`.
    Record,
    /// A list of records with `Param::fields`.
    Records,
    /// A record with `Param::fields` and the parameters of whatever its `do` names.
    NodeRecord,
    OrderRecord,
    Anything
};

struct Param;
using Params = std::vector<Param>;

/// Describes one key of a record. Validation, the JSON Schema, the editor's forms and the reference come from these.
struct Param {
    /// A list may be written as its only item. A table's keys are names of the kind `key`.
    enum class Shape { One, List, Table };
    /// What a repair may do with it, and with all that is inside it.
    enum class Repair {
        Freely,
        /// It may get another value, but is never taken away.
        KeepIt,
        /// Changing it makes the game easier rather than right, so that comes late unless the value is odd.
        Reluctantly,
        /// It hands out goods, switches off a need, hides a problem, or has no effect on a run.
        Never
    };

    std::string name;
    ParamKind kind = ParamKind::Anything;
    std::string help;
    Shape shape = Shape::One;
    ParamKind key = ParamKind::NewName;
    bool isRequired = false;
    /// Whether `null` may stand for it (in a table: for an item), to take away what would be inherited.
    bool isNullable = false;
    /// Whether an `Integer` counts ticks, and so may also be written as `"12 h"`.
    bool isTicks = false;
    /// Whether a guard or an expression speaks of some thing as `it`.
    bool hasIt = false;
    Value fallback;
    double least = 0;
    double most = 1e9;
    std::vector<std::string> choices;
    const Params* fields = nullptr;
    Repair repair = Repair::Freely;
    /// Whether a repair leaves it alone in a record that does not give it.
    bool isOptIn = false;

    Param(std::string name, ParamKind kind, std::string help);

    Param required() &&;
    Param nullable() &&;
    Param list() &&;
    Param table(ParamKind keyKind = ParamKind::NewName) &&;
    Param orElse(Value value) &&;
    Param range(double from, double to) &&;
    Param oneOf(std::vector<std::string> names) &&;
    Param with(const Params& recordFields) &&;
    Param inTicks() &&;
    Param aboutIt() &&;
    Param optIn() &&;
    Param kept() &&;
    Param eases() &&;
    Param neverRepaired() &&;

    bool isFormula() const { return kind == ParamKind::Guard || kind == ParamKind::Expression; }
    bool isLengthOfTime() const { return isTicks || kind == ParamKind::Duration; }
};

const Param* findParam(const Params& params, std::string_view name);

/// A length of time that is written as a whole number of ticks, or as `"12 h"`.
std::optional<Tick> ticksIn(const Value& value, Tick perMinute = ticksPerMinute);
/// "12 h", or for a range "20 min to 1 h". Text stays as it is written.
std::string durationInWords(const Value& value, Tick perMinute);

/// The items of a value whose shape is `List`. None for null.
Value::Array itemsOf(const Value& value, ParamKind kind = ParamKind::Text);

} // namespace reeve
