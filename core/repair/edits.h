#pragma once

#include "core/repair/suspects.h"
#include "core/wording/repairs.h"

// The edits that a designer might make. Each is only a guess until a trial has played it.

namespace reeve::repair {

struct Dial;

struct Edit {
    /// How likely it is to be the right one. Only the ratios matter.
    double weight = 0;
    std::vector<Change> changes;
    Fact words;
    /// What it changes, as a pointer. By default the path of the first change.
    std::string where;
    std::vector<Pos> tiles;
    /// For a number that was moved far, to see whether it matters.
    std::shared_ptr<const Dial> dial;
    double setting = 0;
    /// How readily it would help even if the mistake lay elsewhere, as a faster oven or a higher priority does. That it
    /// meets the goal then says less for it.
    double bluntness = 0;

    std::string place() const { return where.empty() ? pointerTo(changes[0].path) : where; }
};

/// A number that can be turned back until the change is only just enough.
struct Dial {
    enum class Steps : std::uint8_t { Round, Whole, Level, Count };

    static constexpr double bluntness = 1.2;

    double from = 0;
    Steps steps = Steps::Round;
    /// Whether to go a little further than what is enough.
    bool wantsMargin = true;
    std::function<Edit(double)> set;

    /// The round numbers after `from`, up to and including `to`.
    std::vector<double> rungsTo(double to) const;
    double rounded(double number) const;
};

/// The same edit with its number at another setting.
Edit turned(const Edit& edit, double setting);

/// Collects the edits of one design.
class Edits {
public:
    Edits(const Design& of, const Diagnosis& known, const Suspects& suspected, double leastWeight)
        : design(of), diagnosis(known), suspects(suspected), lightest(leastWeight) {}

    void add(double weight, Fact words, std::vector<Change> changes, std::string where = {});
    void add(double weight, const std::shared_ptr<const Dial>& dial, double setting);

    const Design& design;
    const Diagnosis& diagnosis;
    const Suspects& suspects;
    /// Any that weigh less are left out.
    const double lightest;
    std::vector<Edit> all;
};

/// Of each key that a `Param` describes: numbers, names, flags, lists and guards.
/// It is the most work, so threads can share it: this call does one of `parts`.
void addValueEdits(Edits& edits, std::size_t part = 0, std::size_t parts = 1);
/// Of the edges and nodes of states.
void addGraphEdits(Edits& edits);
/// Of when orders apply and whether, and of who has which job.
void addOrderEdits(Edits& edits);
void addScheduleEdits(Edits& edits);
/// More seats, and doors.
void addMapEdits(Edits& edits);

/// Keys that the scenario may not use yet: a guard or a rank for a choice, a reserve, a kind of work for an agent.
void addColonyEdits(Edits& edits);

/// "In dig, …", "In the order of 09:00 (stop ada), …".
Fact within(const Design& design, const JsonPath& path, Fact change);
/// "tip's pause", "the recipe's time".
Fact nameOfKey(const Design& design, const JsonPath& path);
Fact nameOfOrder(const Design& design, std::size_t index);
/// Without quotes and brackets.
std::string plainText(const Value& value);

/// Whether the edited scenario meets a goal by making the game pointless: a need that no longer falls, work that is
/// cut out of a graph, a worker left without a job, or goods from nowhere.
bool cheats(const Scenario& before, const Scenario& after);

} // namespace reeve::repair
