#pragma once

#include "core/edit/edited_scenario.h"
#include "core/edit/references.h"

namespace reeve {

/// A table of named definitions in the rules.
struct RuleTable {
    /// Its key under `rules`.
    const char* key;
    const char* noun;
    ParamKind kind;
};

namespace tables {
inline constexpr RuleTable types{"types", "type", ParamKind::Type};
inline constexpr RuleTable goods{"goods", "good", ParamKind::Good};
inline constexpr RuleTable needs{"needs", "need", ParamKind::Need};
inline constexpr RuleTable states{"states", "state", ParamKind::State};
inline constexpr RuleTable schedules{"schedules", "schedule", ParamKind::Schedule};
inline constexpr RuleTable categories{"categories", "category", ParamKind::Category};
inline constexpr RuleTable work{"work", "kind of work", ParamKind::Work};
inline constexpr RuleTable skills{"skills", "skill", ParamKind::Skill};
inline constexpr RuleTable zones{"zones", "zone", ParamKind::Zone};
} // namespace tables

/// The member of a table of names, however its name is spelt.
const Member* findNamed(const Value& table, std::string_view name);

/// One type, good, need or other entry of a `RuleTable`. It is inherited (built in or included), the scenario's own, or
/// an inherited one that the scenario changes. It reads `scenario` as that is at each call.
class Definition {
public:
    Definition(const EditedScenario& scenario, const RuleTable& table, std::string name)
        : scenario_(scenario), table_(table), name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    ParamKind kind() const { return table_.kind; }
    /// Where the scenario has it, or would.
    JsonPath path() const;
    bool isOwn() const;
    /// Whether it is built in or included, so that it can be changed here but not renamed or deleted.
    bool isInherited() const;

    /// What the scenario itself says.
    Value own() const;
    /// What holds wherever the scenario says nothing.
    Value inherited() const;
    Value effective() const;
    std::vector<Use> uses() const;
    /// A type's character on the map, or 0.
    char glyph() const;

    // These change a copy of the scenario's root.

    /// An empty record that would change nothing is taken out.
    void setOwn(Value& root, Value record) const;
    /// For a state: writes as little as makes `effective` this.
    void setEffective(Value& root, const Value& wanted) const;
    void rename(Value& root, const std::string& to) const;
    /// Resets an inherited one. Deletes any other, with its tiles on the map and whatever cannot do without it.
    void remove(Value& root) const;
    /// What a copy under another name would be.
    Value copy() const;

private:
    bool standsAlone() const;

    const EditedScenario& scenario_;
    RuleTable table_;
    std::string name_;
};

/// Why a name cannot be given to a new one. Empty if it can.
std::string nameMistake(const Rules& rules, const RuleTable& table, const std::string& name);
/// The stem, with a number if it is taken.
std::string freeName(const Rules& rules, const RuleTable& table, const std::string& stem);

} // namespace reeve
