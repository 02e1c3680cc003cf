#pragma once

#include "core/base/diagnostics.h"
#include "core/scenario/param.h"
#include "core/scenario/rules.h"

namespace reeve {

/// Reads a record that `checkRecord` has seen: fills in fallbacks and resolves names. What is absent or was wrong
/// reads as nothing.
class Fields {
public:
    Fields(const Value& record, const Params& params, const Rules& rules)
        : record_(record), params_(params), rules_(rules) {}

    const Value& record() const { return record_; }
    const Rules& rules() const { return rules_; }
    const Params& params() const { return params_; }
    /// Whether it is written, and not null.
    bool has(std::string_view key) const { return !record_[key].isNull(); }
    const Value& operator[](std::string_view key) const;
    /// A field of the kind `Record`.
    Fields nested(std::string_view key) const;

    bool is(std::string_view key, std::string_view choice) const;
    Tick ticks(std::string_view key, Tick otherwise = 0) const {
        return ticksIn((*this)[key], rules_.settings.perMinute).value_or(otherwise);
    }
    Duration duration(std::string_view key) const;
    Level level(std::string_view key) const { return levelOf((*this)[key].number()); }
    TypeId type(std::string_view key) const { return rules_.types.find((*this)[key].text()); }
    StateId state(std::string_view key) const { return rules_.states.find((*this)[key].text()); }
    ScheduleId schedule(std::string_view key) const { return rules_.schedules.find((*this)[key].text()); }
    CategoryId category(std::string_view key) const { return rules_.categories.find((*this)[key].text()); }
    /// Also reads `health`.
    NeedId need(std::string_view key) const;
    /// From the keys `priority` and `category`.
    Rank rank() const;
    /// A table of goods, in the order written and with its zeros.
    std::vector<GoodCount> goodCounts(std::string_view key) const;
    Goods stock(std::string_view key) const;
    std::vector<std::pair<NeedId, Level>> needLevels(std::string_view key) const;
    /// A list of goods and tags, or `$anything`.
    GoodSet goodSet(std::string_view key) const;
    // Each of these lays the table of its own name over `base`.
    Skills skills(Skills base) const;
    WorkPriorities priorities(WorkPriorities base) const;
    StoreRules store(StoreRules base) const;

private:
    const Value& record_;
    const Params& params_;
    const Rules& rules_;
};

/// What a guard's term speaks of: a slot, or outside any agent an id.
struct Subject {
    SlotId slot;
    std::string id;
};

/// The parameters of an action or a term while the rules are being built.
class Args : public Fields {
public:
    /// `state` is the one that the record is part of, if any.
    Args(const Value& record, const Params& params, Rules& rules, StateId state, Sources& sources, bool hasIt = false)
        : Fields(record, params, rules), building_(rules), state_(state), sources_(sources), hasIt_(hasIt) {}

    SlotId slot(std::string_view key) const;
    Subject subject(std::string_view key) const;
    GoodsChoice goods(std::string_view key);
    TypesChoice types(std::string_view key);
    /// A guard or an expression about `it`. Null if there is none.
    std::shared_ptr<const Guard> formula(std::string_view key);
    ReasonId reason(std::string_view name) const { return rules().reasons.find(name); }
    /// A number that differs for every caller, so that two random rolls in one tick are independent.
    std::uint32_t purpose();

    /// Notes that the state cannot run without a job's building.
    void needJob();
    /// Reports a mistake at the key, or at the record if the key is not written.
    void error(std::string_view key, InputError mistake);
    void error(std::string_view key, std::string message) { error(key, InputError{std::move(message)}); }

private:
    Rules& building_;
    StateId state_;
    Sources& sources_;
    bool hasIt_;
};

/// In thousandths.
std::int32_t skillLevelOf(const Value& number);

/// `target`, `job`, `self` or a variable of the state. Nothing if there is no such slot.
SlotId findSlot(const Rules& rules, StateId state, std::string_view name);

} // namespace reeve
