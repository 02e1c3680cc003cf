#include "core/base/text.h"
#include "core/edit/schedule_edits.h"
#include "core/repair/edits.h"
#include "core/scenario/where.h"

#include <bit>
#include <cmath>

namespace reeve::repair {
namespace {

/// The categories of the entries that anything in use can queue.
CategorySet categoriesInUse(const Edits& edits) {
    const Rules& rules = edits.design.rules();
    CategorySet used = setOf(category::work);
    for (const TypeId id : edits.diagnosis.coverage.types) {
        for (const NeedId need : rules.types[id].needs)
            for (const NeedDef::Threshold& threshold : rules.needs[need].thresholds)
                used |= setOf(threshold.rank.category);
        for (const Trigger& trigger : rules.types[id].triggers)
            used |= setOf(trigger.rank.category);
    }
    for (const Order& order : edits.design.scenario()->orders)
        if (const CategoryId category = rules.categories.find(order.written["category"].text()))
            used |= setOf(category);
    return used & ~(setOf(category::any) | setOf(category::scared));
}

class ShiftEditor {
public:
    ShiftEditor(Edits& edits, ScheduleId id)
        : edits_(edits), rules_(edits.design.rules()), schedule_(rules_.schedules[id]),
          path_(pathOf(where::schedule(*edits.design.scenario(), id))), blocks_(valueAt(edits.design.view(), path_)),
          used_(categoriesInUse(edits)) {}

    void editAll() {
        if (const Value* builtIn = findAt(builtInView(), {"rules", "schedules", schedule_.name});
            builtIn && *builtIn != blocks_)
            edits_.add(1.5 * edits_.suspects.of(path_), say::backToBuiltIn(say::words("schedule " + schedule_.name)),
                       {{path_, *builtIn}});
        for (std::size_t index = 0; index < schedule_.blocks.size(); ++index) {
            editBlock(index);
            swapTimes(index);
        }
        std::vector<Schedule::Span> spans = schedule_.spans;
        if (spans.size() > 1 && spans.front().allowed == spans.back().allowed)
            spans.erase(spans.begin());
        for (std::size_t at = 0; at < spans.size(); ++at)
            editSpan(spans[(at + spans.size() - 1) % spans.size()], spans[at], spans[(at + 1) % spans.size()]);
        for (const int hours : {12, 4, -4})
            edits_.add(0.02 * edits_.suspects.of(path_),
                       within(edits_.design, path_,
                              (hours > 0 ? say::shiftLater : say::shiftEarlier)(
                                  std::abs(hours) * edits_.design.scenario()->clock.hour())),
                       {{path_, shiftedSchedule(blocks_, hours * ticksPerHour)}});
    }

private:
    std::vector<std::string> namesOf(CategorySet set) const {
        std::vector<std::string> names;
        for (const CategoryId id : rules_.categories.ids())
            if ((set & setOf(id)) != 0 && id != category::any)
                names.push_back(rules_.categories[id].name);
        return names;
    }

    static CategorySet listedIn(const Schedule::Span& span) { return span.allowed & ~setOf(category::any); }

    static double hoursFor(const Schedule& schedule, CategoryId category) {
        int halves = 0;
        for (Tick time = 0; time < ticksPerDay; time += ticksPerHour / 2)
            halves += (schedule.allowedAt(time) & setOf(category)) != 0 ? 1 : 0;
        return halves / 2.0;
    }

    /// Above 1 if this schedule has less time for the category than the others do, and below 1 if it has more.
    double lackOf(CategoryId category) const {
        double others = 0;
        for (const Schedule& other : rules_.schedules)
            others = std::max(others, &other == &schedule_ ? 0 : hoursFor(other, category));
        const double own = hoursFor(schedule_, category);
        return own == 0 ? 10 : others == 0 ? 1 : std::clamp(std::pow(others / own, 2), 0.2, 8.0);
    }

    /// How likely it is that a time which allows `old` should allow `wanted`.
    double appeal(CategorySet old, CategorySet wanted) const {
        double gain = 0.3;
        double loss = 1;
        for (const CategoryId id : rules_.categories.ids()) {
            if ((used_ & setOf(id) & wanted & ~old) != 0)
                gain = std::max(gain, lackOf(id));
            if ((used_ & setOf(id) & old & ~wanted) != 0)
                loss = std::max(loss, 1.5 * lackOf(id));
        }
        return gain / loss;
    }

    /// One category more, fewer or instead, or what a block of any schedule allows.
    std::set<CategorySet> choicesFor(CategorySet old) const {
        std::set<CategorySet> choices;
        for (const CategoryId id : rules_.categories.ids())
            if ((used_ & setOf(id)) != 0)
                choices.insert({old ^ setOf(id), setOf(id)});
        for (const Schedule& other : rules_.schedules)
            for (const Schedule::Block& block : other.blocks)
                choices.insert(block.allow & used_);
        choices.erase(old);
        choices.erase(0);
        return choices;
    }

    bool isUsual(CategorySet allow) const {
        return std::ranges::any_of(rules_.schedules, [&](const Schedule& other) {
            return std::ranges::count(other.blocks, allow, &Schedule::Block::allow) > 0;
        });
    }

    Fact allowing(Tick from, Tick to, CategorySet wanted, CategorySet old) const {
        const std::vector<std::string> before = namesOf(old);
        return within(edits_.design, path_,
                      say::allowDuring(spoken(listed(namesOf(wanted))), formatTimeOfDay(from), formatTimeOfDay(to),
                                       before.empty() ? "nothing" : spoken(listed(before))));
    }

    void editBlock(std::size_t index) {
        const Schedule::Block& block = schedule_.blocks[index];
        const std::set<CategorySet> choices = choicesFor(block.allow);
        for (const CategorySet wanted : choices) {
            const std::vector<std::string> names = namesOf(wanted);
            edits_.add(edits_.suspects.of(path_ / index) * appeal(block.allow, wanted) * (isUsual(wanted) ? 0.6 : 0.2) /
                           static_cast<double>(choices.size()),
                       allowing(block.from, block.to, wanted, block.allow),
                       {{path_ / index / "allow", Value::Array(names.begin(), names.end())}});
        }
    }

    /// A block whose ends are the wrong way round covers all the rest of the day.
    void swapTimes(std::size_t index) {
        const Value& block = blocks_.items()[index];
        const Schedule::Block& own = schedule_.blocks[index];
        const bool leavesGap = std::popcount(schedule_.allowedAt(own.to)) == 1;
        edits_.add(edits_.suspects.of(path_ / index) * (leavesGap ? 0.5 : 0.005),
                   within(edits_.design, path_, say::swapKeys(say::words(block["from"].text()), block["to"].text())),
                   {{path_ / index / "from", block["to"]}, {path_ / index / "to", block["from"]}});
    }

    void paint(double share, Tick from, Tick length, CategorySet wanted, CategorySet old) {
        from %= ticksPerDay;
        edits_.add(edits_.suspects.of(path_) * share * appeal(old, wanted),
                   allowing(from, (from + length) % ticksPerDay, wanted, old),
                   {{path_, paintedSchedule(blocks_, from, from + length, namesOf(wanted))}});
    }

    /// Fills a gap, lets a neighbour grow into the span, or puts a break in its middle.
    void editSpan(const Schedule::Span& before, const Schedule::Span& span, const Schedule::Span& after) {
        const Tick length = (after.from - span.from + ticksPerDay - 1) % ticksPerDay + 1;
        const CategorySet old = listedIn(span);
        for (const CategorySet wanted : choicesFor(old)) {
            if ((old & used_) == 0)
                paint(isUsual(wanted) ? 0.6 : 0.15, span.from, length, wanted, old);
            else if (length >= 6 * ticksPerHour && isUsual(wanted))
                paint(0.03, span.from + length / ticksPerHour / 2 * ticksPerHour, ticksPerHour, wanted, old);
        }
        for (const int hours : {1, 2, 4, 7}) {
            const Tick taken = hours * ticksPerHour;
            if (taken >= length)
                break;
            if (listedIn(before) != 0 && before.allowed != span.allowed)
                paint(0.03, span.from, taken, listedIn(before), old);
            if (listedIn(after) != 0 && after.allowed != span.allowed)
                paint(0.03, span.from + length - taken, taken, listedIn(after), old);
        }
    }

    Edits& edits_;
    const Rules& rules_;
    const Schedule& schedule_;
    JsonPath path_;
    const Value& blocks_;
    CategorySet used_;
};

} // namespace

void addScheduleEdits(Edits& edits) {
    for (const ScheduleId schedule : edits.diagnosis.coverage.schedules)
        ShiftEditor(edits, schedule).editAll();
}

} // namespace reeve::repair
