#include "core/repair/repair_output.h"

#include "core/edit/json_patch.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve {
namespace repair {
namespace {

/// A smaller change of a figure is not worth a word.
constexpr double noticeable = 0.1;

double roundedUnits(double units) {
    return units >= 10 ? std::round(units) : std::round(units * 10) / 10;
}

/// A run of less than a day is told by its totals, as a day of it might not come to as much.
Tick periodOf(const Figures& figures) {
    return std::clamp(figures.ticks, 1, figures.day);
}

Fact periodInWords(const Figures& figures) {
    return periodOf(figures) == figures.day ? say::eachDay() : say::inAllOf(figures.ticks);
}

Fact lostADay(const Figures& figures) {
    const std::int64_t ticks = figures.lost * periodOf(figures) / std::max(figures.ticks, 1);
    // It is the sum of all the agents', and "5 days a day" would puzzle.
    const std::int64_t minute = figures.day / minutesPerDay;
    if (ticks >= 600 * minute)
        return say::someHours(std::round(static_cast<double>(ticks) / static_cast<double>(60 * minute)));
    return ticks < minute ? say::noTime() : say::someTime((ticks + minute / 2) / minute * minute);
}

/// The goods of which noticeably more is made (`sign` 1) or less (-1), the largest change first.
Facts changesOfOutput(const Figures& before, const Figures& after, int sign, std::size_t most) {
    std::map<std::string, std::array<double, 2>> both;
    for (const auto& [good, units] : before.output)
        both[good][0] = roundedUnits(units * periodOf(before) / before.day);
    for (const auto& [good, units] : after.output)
        both[good][1] = roundedUnits(units * periodOf(after) / after.day);
    std::multimap<double, Fact, std::greater<>> changes;
    for (const auto& [good, units] : both)
        if (const double change = sign * (units[1] - units[0]) / std::max({units[0], units[1], 1.0});
            change > noticeable)
            changes.emplace(change, say::goodsMade(good, units[1], periodInWords(after), units[0]));
    Facts facts;
    for (const auto& [change, fact] : changes)
        if (facts.size() < most)
            facts.push_back(fact);
    return facts;
}

bool losesMore(const Figures& one, const Figures& other) {
    return static_cast<double>(one.lost) > static_cast<double>(other.lost) * (1 + noticeable) + one.ticks / 24.0;
}

Fact gainsOf(const Figures& before, const Figures& after) {
    Facts gains;
    if (after.deaths < before.deaths)
        gains.push_back(after.deaths == 0 ? say::nobodyDies(before.deaths)
                                          : say::someDie({after.deaths, "death"}, before.deaths));
    std::ranges::copy(changesOfOutput(before, after, 1, 2), std::back_inserter(gains));
    if (losesMore(before, after) && gains.size() < 2)
        gains.push_back(say::timeLost(lostADay(after), periodInWords(after), lostADay(before)));
    // As in a report, an effect is not counted beside its root.
    const auto rootsOf = [](const Figures& figures) {
        return std::ranges::count_if(figures.problems, [](const Problem& each) { return !each.causedBy; });
    };
    if (const auto were = static_cast<double>(rootsOf(before)); rootsOf(after) < rootsOf(before))
        gains.push_back(after.problems.empty() ? say::noProblemLeft(were)
                                               : say::problemsLeft({rootsOf(after), "problem"}, were));
    if (after.failed.empty() && !before.failed.empty())
        gains.push_back(say::allNowHold());
    return gains.empty() ? Fact() : say::clauses(gains);
}

Fact drawbacksOf(const Figures& before, const Proof& proof) {
    const Figures& after = proof.attempt.result.figures;
    const Voice voice{proof.attempt.scenario->clock, limits::ticks};
    Facts worse = changesOfOutput(before, after, -1, after.output.size() + before.output.size());
    if (after.deaths > before.deaths)
        worse.insert(worse.begin(), say::someDie({after.deaths, "death"}, before.deaths));
    if (losesMore(after, before))
        worse.push_back(say::timeLost(lostADay(after), periodInWords(after), lostADay(before)));
    worse.insert(worse.end(), proof.unused.begin(), proof.unused.end());
    Facts headings;
    for (const Problem& problem : after.problems)
        if (const Fact heading = say::words(problem.heading(voice));
            isNew(problem, before.problems) && std::ranges::count(headings, heading) == 0)
            headings.push_back(heading);
    if (!headings.empty())
        worse.push_back(say::newProblems(headings));
    return worse.empty() ? Fact() : say::getsWorse(worse);
}

Fact missInWords(const Miss& miss) {
    switch (miss.kind) {
    case Miss::Kind::Expectation:
        return say::failsAt(miss.what, miss.tick);
    case Miss::Kind::Problem:
        return say::problemBy(miss.tick, miss.what);
    case Miss::Kind::LessOutput:
        return say::lessIsMade();
    default:
        return say::somebodyDiesBy(miss.tick);
    }
}

Fact extentOf(const Proof& proof) {
    const Tick span = proof.attempt.result.figures.ticks;
    Facts misses;
    Facts seeds;
    if (const std::optional<Miss>& miss = proof.attempt.result.miss)
        misses.push_back(say::inALongerRun(missInWords(*miss)));
    if (!proof.seeds.empty())
        seeds.push_back(say::seedNumber(static_cast<double>(proof.attempt.scenario->seed)));
    for (const auto& [seed, miss] : proof.seeds) {
        seeds.push_back(say::seedNumber(static_cast<double>(seed)));
        if (miss && (!proof.attempt.result.miss || miss->tick <= span))
            misses.push_back(say::onSeed(static_cast<double>(seed), missInWords(*miss)));
    }
    const auto lasting = [day = proof.attempt.scenario->clock.dayLength()](Tick ticks) {
        return ticks % day == 0 ? say::someDays({ticks / day, "day"}) : say::someTime(ticks);
    };
    return misses.empty() ? say::provenFor(lasting(2 * span), seeds)
                          : say::provenInPart(lasting(proof.attempt.result.miss ? span : 2 * span), misses);
}

} // namespace

Repair describe(const Proof& proof, const Base& original) {
    const Attempt& attempt = proof.attempt;
    const Figures& before = original.result.figures;
    const Figures& after = attempt.result.figures;
    Repair repair{.change = say::asSentence(attempt.words()),
                  .gains = gainsOf(before, after),
                  .drawbacks = drawbacksOf(before, proof),
                  .proof = extentOf(proof),
                  .patch = patchBetween(original.design->root(), attempt.root),
                  .after = after};
    repair.isFragile = repair.proof.is(say::provenInPart);
    std::vector<Edit> edits = attempt.base->steps;
    edits.push_back(attempt.edit);
    for (const Edit& edit : edits) {
        const std::string where = edit.place();
        if (std::ranges::count(repair.where, where) == 0)
            repair.where.push_back(where);
        repair.tiles.insert(repair.tiles.end(), edit.tiles.begin(), edit.tiles.end());
        repair.overridesInclude = repair.overridesInclude || original.design->isIncluded(pathOf(where));
    }
    return repair;
}

Fact describeGoal(const Goal& goal, const RepairReport& report, bool isNarrow) {
    constexpr std::size_t mostNamed = 3;
    if (!report.isWrong)
        return goal.isAboutProblems ? (isNarrow ? say::noSuchProblemIn : say::noProblemIn)(goal.span)
                                    : say::allExpectationsHold();
    Facts wrong;
    for (const std::string& name : report.before.failed)
        if (!goal.isAboutProblems)
            wrong.push_back(say::expectationFails(name));
    for (const Problem& problem : report.before.problems)
        if (goal.isAboutProblems && goal.rulesOut(problem))
            wrong.push_back(say::words(problem.heading(report.voice())));
    if (const std::size_t count = wrong.size(); count > mostNamed + 1) {
        wrong.resize(mostNamed);
        wrong.push_back(say::moreToMend(static_cast<double>(count - mostNamed)));
    }
    return say::toMend(wrong);
}

Fact describeTried(const std::map<std::string, int>& triedIn) {
    constexpr std::size_t mostNamed = 4;
    std::multimap<int, std::string, std::greater<>> byCount;
    std::int64_t all = 0;
    for (const auto& [place, count] : triedIn)
        all += byCount.emplace(count, place)->first;
    Facts most;
    for (const auto& [count, place] : byCount)
        if (most.size() < mostNamed)
            most.push_back(say::editsIn(count, place));
    return say::noRepairFound({all, "edit"}, most);
}

Fact describeNearest(const Attempt& nearest, const Miss& original) {
    const Miss& miss = *nearest.result.miss;
    const auto percent = [](double share) { return std::floor(100 * share); };
    Fact result = say::missesLater(missInWords(miss), missInWords(original));
    if (miss.kind == Miss::Kind::LessOutput)
        result = missInWords(miss);
    else if (miss.kind == Miss::Kind::Problem && miss.tick == original.tick && miss.size < original.size)
        result = say::costsLess(miss.tick, percent(1 - miss.size / original.size));
    else if (miss.kind == Miss::Kind::Expectation && miss.what == original.what)
        result = miss.tick == original.tick
                     ? say::getsPartWay(miss.what, percent(1 - miss.size), percent(1 - original.size))
                     : say::failsLater(miss.what, miss.tick, original.tick);
    return say::cameNearest(nearest.words(), result);
}

} // namespace repair

namespace {

Value figuresValue(const Figures& figures) {
    Value output = Value::object();
    for (const auto& [good, units] : figures.output)
        output.set(good, std::round(units * 100) / 100);
    return Value::object({{"failed", figures.failed.size()},
                          {"problems", figures.problems.size()},
                          {"deaths", figures.deaths},
                          {"lost", figures.lost},
                          {"output", output}});
}

} // namespace

Fact Repair::whole() const {
    return say::sentences({change, gains, drawbacks, proof});
}

Value toValue(const RepairReport& report) {
    const Voice voice = report.voice();
    Value repairs = Value::array();
    for (const Repair& repair : report.repairs)
        repairs.push(Value::object({{"text", sentence(repair.whole(), voice)},
                                    {"patch", repair.patch},
                                    {"where", Value::Array(repair.where.begin(), repair.where.end())},
                                    {"before", figuresValue(report.before)},
                                    {"after", figuresValue(repair.after)}}));
    return Value::object({{"wrong", report.isWrong},
                          {"text", sentence(say::sentences({report.goal, report.tried, report.nearest,
                                                            report.wasStopped ? say::stoppedEarly() : Fact()}),
                                            voice)},
                          {"ticks", report.before.ticks},
                          {"runs", report.runs},
                          {"stopped", report.wasStopped},
                          {"repairs", repairs}});
}

std::string toText(const RepairReport& report) {
    const Voice voice = report.voice();
    std::string text = report.goal ? sentence(report.goal, voice) + '\n' : "";
    if (!report.repairs.empty())
        text += "\nRepairs, the best first\n";
    for (int number = 0; const Repair& repair : report.repairs) {
        text += fmt::format("  {}. {} ({})\n", ++number, sentence(repair.change, voice), fmt::join(repair.where, ", "));
        for (const Fact& line :
             {repair.gains, repair.drawbacks, repair.proof, repair.overridesInclude ? say::overridesInclude() : Fact()})
            if (line)
                text += "     " + sentence(line, voice) + '\n';
    }
    for (const Fact& line : {report.tried, report.nearest, report.wasStopped ? say::stoppedEarly() : Fact()})
        if (line)
            text += '\n' + sentence(line, voice) + '\n';
    return text;
}

} // namespace reeve
