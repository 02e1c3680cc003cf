#include "core/repair/ranking.h"

#include <cmath>

namespace reeve::repair {
namespace {

bool isSameTrouble(const Miss& one, const Miss& other) {
    return one.kind == other.kind &&
           (one.kind == Miss::Kind::Problem
                ? std::ranges::find_first_of(one.problems, other.problems) != one.problems.end()
                : one.what == other.what);
}

} // namespace

double scoreOf(const Attempt& cure, const TrialResult& original) {
    const Figures& figures = cure.result.figures;
    const double agentTicks = std::max(1.0, static_cast<double>(cure.scenario->agents.size()) * figures.ticks);
    const auto goods = std::max<std::size_t>({figures.output.size(), original.figures.output.size(), 1});
    return cure.odds() - 1.5 * std::min(figures.deaths, 2) - 3 * static_cast<double>(figures.lost) / agentTicks +
           2 * cure.result.tally.outputBeyond(original.tally) / static_cast<double>(goods);
}

double scoreOf(const Proof& proof, const TrialResult& original) {
    return scoreOf(proof.attempt, original) - flawsOf(proof, original);
}

bool isLuck(const Proof& proof) {
    return !proof.attempt.base->steps.empty() && !proof.seeds.empty() &&
           std::ranges::all_of(proof.seeds, [&](const auto& each) {
               return each.second && each.second->tick <= proof.attempt.result.figures.ticks;
           });
}

double flawsOf(const Proof& proof, const TrialResult& original) {
    const TrialResult& result = proof.attempt.result;
    double problems = 0;
    for (const Problem& problem : result.figures.problems)
        problems += (problem.causedBy ? 0.3 : 1) * (isNew(problem, original.figures.problems) ? 1 : 0.6);
    const auto seedsMissed = std::ranges::count_if(proof.seeds, [&](const auto& each) {
        return each.second && (!result.miss || each.second->tick <= result.figures.ticks);
    });
    const double late = !result.miss ? 0 : onlyPutsOff(proof, original) ? 2.5 : 1;
    return 1.3 * std::log2(1 + problems) + late + 0.7 * static_cast<double>(seedsMissed) +
           3 * static_cast<double>(proof.unused.size());
}

bool onlyPutsOff(const Proof& proof, const TrialResult& original) {
    return proof.attempt.result.miss && isSameTrouble(*proof.attempt.result.miss, *original.miss);
}

double gainOf(const Attempt& attempt, Tick span) {
    const Miss& was = *attempt.base->result.miss;
    const Miss& is = *attempt.result.miss;
    const bool isSame = isSameTrouble(is, was);
    if (is.kind == Miss::Kind::LessOutput)
        return 0.05;
    if (is.tick < was.tick)
        return 0;
    if (is.tick > was.tick) {
        const double later = static_cast<double>(is.tick - was.tick) / std::max(span - was.tick, ticksPerHour);
        return std::min(1.0, later) * 0.7 + (isSame ? 0 : 0.3);
    }
    // One problem in place of another may be the second of two mistakes.
    if (!isSame)
        return is.kind == Miss::Kind::Problem ? 0.4 : 0;
    // Twice as much of a very little is also a step on the way.
    const bool grows = is.kind == Miss::Kind::Expectation && is.size < was.size;
    const double growth = grows ? 0.2 * (was.size - is.size) / (1 - is.size) : 0;
    return std::max(growth, 1 - is.size / was.size) * (is.isForeseen ? 0.8 : 1);
}

} // namespace reeve::repair
