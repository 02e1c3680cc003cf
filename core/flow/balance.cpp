#include "core/flow/balance.h"

#include "core/base/to_front.h"
#include "core/flow/agent_day.h"
#include "core/flow/bounds.h"

#include <cmath>

namespace reeve {
namespace {

using flow::Bounds;
using flow::Census;
using flow::RecipeAt;
using LineKind = BalanceLine::Kind;

void addNeedLines(const Bounds& bounds, GoodId good, GoodBalance& sheet) {
    const Rules& rules = bounds.census.rules;
    const bool exists = bounds.available(GoodSet().set(good.index)) > 0;
    for (const auto& [need, demands] : bounds.demands) {
        BalanceLine line{LineKind::Need, rules.nameOf(need)};
        GoodSet alike;
        for (const Bounds::Demand& demand : demands) {
            // A need that nothing can meet is listed under the good that it names.
            const GoodSet& goods = demand.step->goods;
            if (goods[good.index] &&
                (exists || (bounds.available(goods) == 0 && rules.goods.find(demand.step->goodName) == good))) {
                line.most += demand.most;
                alike |= goods;
            }
        }
        if (alike.none())
            continue;
        const std::map<TypeId, int>& consumers = bounds.consumers.at(need);
        for (const auto& [type, count] : consumers)
            line.count += count;
        line.agentType = consumers.size() == 1 ? rules.types[consumers.begin()->first].name : "";
        sheet.wanted += std::isfinite(line.most) ? line.most : 0;
        sheet.toBeHad = std::max(sheet.toBeHad, bounds.available(alike));
        sheet.lines.push_back(line);
    }
}

GoodBalance sheetOf(const Bounds& bounds, GoodId good) {
    const Census& census = bounds.census;
    const Rules& rules = census.rules;
    GoodBalance sheet{rules.goods[good].name, bounds.made(good), bounds.used(good)};
    addNeedLines(bounds, good, sheet);
    const auto lineOf = [&](LineKind kind, TypeId type, double most) -> BalanceLine& {
        return sheet.lines.emplace_back(
            BalanceLine{kind, rules.types[type].name, census.objects.at(type).count, {}, {}, most});
    };
    const bool exists = bounds.available(GoodSet().set(good.index)) > 0;
    // A type has one line for a good, however many of its recipes have to do with it.
    std::map<TypeId, double> uses;
    std::map<TypeId, double> makes;
    for (const auto& [at, rounds] : bounds.roundsInTime) {
        if (rules.types[at.type].isResource())
            continue;
        for (const Recipe::Input& input : at.recipe->inputs)
            if (input.goods[good.index] && (exists || rules.goods.find(input.name) == good))
                uses[at.type] += rounds * input.count;
        if (at.recipe->outputs.count(good) > 0)
            makes[at.type] += rounds * bounds.output(at, good);
    }
    for (const auto& [type, most] : uses)
        lineOf(LineKind::Uses, type, most);
    for (const auto& [type, most] : makes) {
        lineOf(LineKind::Makes, type, most);
        for (const Recipe& recipe : rules.types[type].recipes) {
            if (recipe.outputs.count(good) == 0)
                continue;
            for (const Recipe::Input& input : recipe.inputs)
                lineOf(LineKind::Supply, type,
                       std::floor(bounds.available(input.goods) / input.count) * bounds.output({type, &recipe}, good))
                    .input = input.name;
            if (recipe.until > 0 && recipe.counted == good)
                lineOf(LineKind::Order, type, recipe.until);
        }
    }
    if (const double left = bounds.leftBySpoiling(good); left > 0)
        sheet.lines.push_back({.kind = LineKind::Spoilage, .most = left});
    if (const Tick keeps = rules.goods[good].spoilsAfter; keeps > 0 && keeps <= bounds.span && exists)
        sheet.lines.push_back(
            {.kind = LineKind::Spoils, .input = census.scenario.clock.duration(keeps), .most = sheet.mostUsed});
    for (const auto& [key, most] : bounds.gathered)
        if (key.second == good && most > 0)
            lineOf(LineKind::Gathers, key.first, most);
    BalanceLine stock{LineKind::Stock};
    for (const auto& [type, objects] : census.objects)
        stock.most += !rules.types[type].isResource() && objects.stock.contains(good) ? objects.stock.at(good) : 0;
    if (stock.most > 0)
        sheet.lines.push_back(stock);
    return sheet;
}

/// The rounds of a recipe that needs and other recipes ask for. One whose outputs nobody uses is an end in itself.
double roundsWanted(const Bounds& bounds, RecipeAt at, std::map<RecipeAt, double>& known) {
    if (const auto [found, isNew] = known.try_emplace(at, 0); !isNew)
        return found->second;
    std::optional<double> rounds;
    for (const GoodCount& output : at.recipe->outputs) {
        std::optional<double> units;
        if (at.recipe->until > 0 && at.recipe->counted == output.good)
            units = at.recipe->until;
        for (const auto& [need, demands] : bounds.demands)
            for (const Bounds::Demand& demand : demands)
                if (demand.step->goods[output.good.index] && std::isfinite(demand.most))
                    units = units.value_or(0) +
                            (demand.step->retains && bounds.returned(output.good) > 0 ? 0 : demand.most);
        double allMake = 0;
        for (const auto& [other, most] : bounds.roundsInTime) {
            allMake += most * other.recipe->outputs.count(output.good);
            for (const Recipe::Input& input : other.recipe->inputs)
                if (input.goods[output.good.index] && other != at)
                    units = units.value_or(0) + std::min(most, roundsWanted(bounds, other, known)) * input.count;
        }
        // Several makers of a good share the work by what each can make.
        const double share = allMake > 0 ? bounds.roundsInTime.at(at) * output.count / allMake : 1;
        if (units)
            rounds = std::max(rounds.value_or(0), *units * share / output.count);
    }
    return known[at] =
               rounds.value_or(at.recipe->isFinal() ? bounds.census.objects.at(at.type).count : bounds.rounds.at(at));
}

void addWorkshopHours(const Bounds& bounds, Balance& balance) {
    std::map<RecipeAt, double> wanted;
    for (const auto& [type, ticks] : bounds.ticksAvailable) {
        const TypeDef& definition = bounds.census.rules.types[type];
        double all = 0;
        for (const Recipe& recipe : definition.recipes) {
            const double round = (recipe.ticks.least + recipe.ticks.most) / 2.0;
            const double rounds = roundsWanted(bounds, {type, &recipe}, wanted);
            // One that only does what it can never wants more than it has, though its last round may run over.
            all += rounds <= bounds.roundsInTime.at({type, &recipe}) ? std::min(rounds * round, ticks) : rounds * round;
        }
        balance.hours.push_back({definition.name, bounds.census.objects.at(type).count, all, ticks});
    }
}

/// The visits to the seats that one need's state can choose among.
struct SeatDemand {
    double ticks = 0;
    /// Changes in the number of agents on long visits.
    std::map<Tick, int> arrivals;
};

void addSeatHours(const Census& census, const std::map<std::set<TypeId>, SeatDemand>& demands, Tick span,
                  Balance& balance) {
    std::map<TypeId, HoursBalance> rows;
    for (const auto& [types, demand] : demands) {
        const auto seatsOf = [&](TypeId type) {
            return census.objects.contains(type) ? 1.0 * census.objects.at(type).count * census.rules.types[type].users
                                                 : 0;
        };
        double seats = 0;
        for (const TypeId type : types)
            seats += seatsOf(type);
        int present = 0;
        int atOnce = 0;
        for (const auto& [tick, change] : demand.arrivals)
            atOnce = std::max(atOnce, present += change);
        for (const TypeId type : types) {
            const double share = seats > 0 ? seatsOf(type) / seats : type == *types.begin() ? 1 : 0;
            if (share == 0)
                continue;
            HoursBalance& row = rows[type];
            row.type = census.rules.types[type].name;
            row.isSeat = true;
            row.count = seats > 0 ? census.objects.at(type).count : 0;
            row.seats = static_cast<int>(std::min(seatsOf(type), 1e9));
            row.available = seatsOf(type) * span;
            row.wanted += demand.ticks * share;
            row.atOnce = std::max(row.atOnce, static_cast<int>(std::lround(atOnce * share)));
        }
    }
    for (const auto& [type, row] : rows)
        balance.hours.push_back(row);
}

void addCrews(const Census& census, Tick span, Balance& balance) {
    const Rules& rules = census.rules;
    std::map<std::pair<TypeId, ScheduleId>, CrewBalance> rows;
    std::map<std::set<TypeId>, SeatDemand> seats;
    for (const auto& [whole, count] : census.crews) {
        if (whole.needs.empty())
            continue;
        flow::Crew crew = whole;
        crew.schedules.resize(1);
        const flow::Hours work(census.scenario, crew, category::work);
        CrewBalance& row = rows[{crew.type, crew.schedules[0]}];
        row.type = rules.types[crew.type].name;
        row.schedule = rules.schedules.nameOf(crew.schedules[0]);
        row.count += count;
        row.work += count * work.ticksWithin(0, span);
        for (const auto& [id, level] : crew.needs) {
            const NeedDef& need = rules.needs[id];
            if (!need.queues)
                continue;
            SeatDemand& seat = seats[census.stepsOf({need.queues}).seats];
            forEachVisit(census, crew, id, span, [&, heads = count](Tick from, Tick to) {
                row.needs[need.name] += 1.0 * heads * (to - from);
                row.takenFromWork += heads * work.ticksWithin(from, to);
                seat.ticks += 1.0 * heads * (to - from);
                if (to - from >= census.scenario.clock.hour()) {
                    seat.arrivals[from] += heads;
                    seat.arrivals[to] -= heads;
                }
            });
        }
    }
    addSeatHours(census, seats, span, balance);
    for (const auto& [key, row] : rows)
        balance.crews.push_back(row);
}

} // namespace

Balance balanceOf(const Scenario& scenario, Tick span) {
    const Census census(scenario);
    const Bounds bounds(census, span);
    Balance balance{.graph = graphOf(bounds), .mayGrow = scenario.goals != nullptr};
    for (const auto& [type, objects] : census.objects)
        balance.mayGrow = balance.mayGrow || flow::turnsInARing(scenario.rules, type);
    for (const GoodId good : scenario.rules.goods.ids())
        if (GoodBalance sheet = sheetOf(bounds, good); !sheet.lines.empty() || sheet.mostUsed > 0)
            balance.goods.push_back(std::move(sheet));
    // What keeps the colony alive comes first.
    moveToFront(balance.goods, [](const GoodBalance& good) { return good.wanted != 0; });
    addCrews(census, span, balance);
    addWorkshopHours(bounds, balance);
    for (HoursBalance& hours : balance.hours)
        hours.hasTwoUses = std::ranges::count(balance.hours, hours.type, &HoursBalance::type) > 1;
    return balance;
}

std::optional<double> measuredFor(const BalanceLine& line, const std::string& good, const Flow& flow) {
    if (line.kind == LineKind::Supply || line.kind >= LineKind::Stock)
        return std::nullopt;
    const FlowNode* node = flow.graph.find(line.subject, line.kind == LineKind::Need);
    return !node ? 0
                 : unitsOf(line.kind == LineKind::Need || line.kind == LineKind::Uses ? node->used : node->made, good);
}

double measuredFor(const HoursBalance& hours, const Flow& flow) {
    double ticks = 0;
    for (const ObjectUse& object : flow.objects)
        ticks += object.type == hours.type ? object.used : 0;
    return ticks;
}

double measuredFor(const CrewBalance& crew, const Flow& flow) {
    const auto found = flow.needsInWorkHours.find({crew.type, crew.schedule});
    return found == flow.needsInWorkHours.end() ? 0 : found->second;
}

} // namespace reeve
