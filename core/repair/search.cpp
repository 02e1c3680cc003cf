#include "core/base/json.h"
#include "core/base/parallel.h"
#include "core/check/check.h"
#include "core/explain/why.h"
#include "core/files/files.h"
#include "core/repair/proof.h"

#include <cmath>
#include <deque>
#include <unordered_set>

// The scenario is run once, to learn what ran and what the causes are. From that, every edit that a designer might make
// gets a weight, and the edits are tried, the heaviest first. One that meets the goal is proven; one that only comes
// nearer becomes a base, which is diagnosed and edited in the same way. The search ends when no edit that is left could
// beat the best repair. Trials go in waves of a fixed size, and what a wave holds depends only on the waves before it,
// so the threads never change the result.

namespace reeve {
namespace repair {
namespace {

constexpr std::size_t waveSize = 16;
constexpr std::size_t mostRepairs = 3;
constexpr std::size_t mostSteps = 3;

bool isSameTrouble(const Miss& one, const Miss& other) {
    return one.kind == other.kind &&
           (one.kind == Miss::Kind::Problem
                ? std::ranges::find_first_of(one.problems, other.problems) != one.problems.end()
                : one.what == other.what);
}

/// How much nearer to the goal a run came than that of its base, from 0 to 1.
double gainOf(const Attempt& attempt, Tick span) {
    const Miss& was = *attempt.base->result.miss;
    const Miss& is = *attempt.result.miss;
    if (is.kind == Miss::Kind::LessOutput || is.tick < was.tick)
        return is.kind == Miss::Kind::LessOutput ? 0.05 : 0;
    const bool isSame = isSameTrouble(is, was);
    // Twice as much of a very little is also a step on the way.
    const double growth =
        is.kind == Miss::Kind::Expectation && is.size < was.size ? 0.2 * (was.size - is.size) / (1 - is.size) : 0;
    if (is.tick == was.tick)
        return isSame                           ? std::max(growth, 1 - is.size / was.size) * (is.isForeseen ? 0.8 : 1)
               : is.kind == Miss::Kind::Problem ? 0.4
                                                : 0;
    const double later = static_cast<double>(is.tick - was.tick) / std::max(span - was.tick, ticksPerHour);
    return std::min(1.0, later) * 0.7 + (isSame ? 0 : 0.3);
}

class Searcher {
public:
    Searcher(const RepairRequest& request, Surroundings surroundings, Progress& progress)
        : request_(request), surroundings_(std::move(surroundings)), progress_(progress) {}

    RepairReport search(const ScenarioPtr& scenario) {
        report_.clock = scenario->clock;
        setGoal(*scenario);
        Base& original = bases_.emplace_back();
        if (isNarrow())
            narrowGoal(scenario);
        diagnose(original, request_.root, scenario);
        report_.before = original.result.figures;
        report_.isWrong = original.result.miss.has_value();
        report_.goal = goalInWords();
        if (progress_.cancelled() || !report_.isWrong)
            return report_;
        if (goal_.isAboutProblems)
            keepOutput(original.result);
        publish();
        addEditsOf(original);
        while (!progress_.cancelled() && playWave()) {
            progress_.report(std::min(1.0, static_cast<double>(report_.runs) / request_.runs));
            publish();
        }
        if (report_.repairs.empty())
            sayWhatWasTried();
        return report_;
    }

private:
    struct Candidate {
        double weight = 0;
        /// Breaks ties.
        std::size_t number = 0;
        const Base* base = nullptr;
        const Edit* edit = nullptr;

        bool operator<(const Candidate& other) const {
            return std::pair(weight, other.number) < std::pair(other.weight, number);
        }
    };
    struct NearMiss {
        Attempt attempt;
        double gain = 0;

        double promise() const { return gain * std::pow(attempt.weight(), 0.3); }
    };

    bool isNarrow() const { return request_.problem || !request_.agent.empty(); }

    void setGoal(const Scenario& scenario) {
        goal_.span = request_.until.value_or(0);
        for (const Expectation& each : scenario.expectations) {
            goal_.expectations.push_back(goal_.expectations.size());
            goal_.span = std::max(goal_.span, each.until);
        }
        goal_.isAboutProblems = scenario.expectations.empty() || isNarrow();
        // A job that is never done is a problem only after a day.
        if (goal_.isAboutProblems && !request_.until)
            goal_.span = std::max(goal_.span, ticksPerDay + 2 * scenario.rules.settings.problemAfter);
        goal_.span = std::clamp(std::max(goal_.span, request_.reach), 1, limits::ticks / 2);
    }

    /// Lets all stay wrong that is wrong now, but for the problem or the agent that was asked about.
    void narrowGoal(const ScenarioPtr& scenario) {
        const TrialResult now = play(scenario, goal_, {.findsProblems = true, .playsOn = true}, progress_);
        ++report_.runs;
        std::erase_if(goal_.expectations, [&](std::size_t index) { return !now.held[index]; });
        for (const Problem& problem : now.figures.problems) {
            goal_.tolerated.emplace(problem.kind, problem.state);
            if (!request_.problem && std::ranges::count(problem.agents, request_.agent) > 0) {
                goal_.targets.push_back(problem);
                goal_.targets.back().agents = {request_.agent};
                goal_.targets.back().objects.clear();
            }
        }
        if (request_.problem)
            goal_.targets.push_back(*request_.problem);
    }

    void keepOutput(const TrialResult& before) {
        goal_.output = before.tally;
        // Those who never stop to eat or sleep make more, for a while, than any healthy colony can.
        const auto isNeglect = [&](const Problem& problem) {
            return goal_.rulesOut(problem) && (problem.kind == "starved_entry" || problem.kind == "empty_need" ||
                                               problem.kind == "accident" || problem.kind == "death");
        };
        goal_.outputShare = std::ranges::any_of(before.figures.problems, isNeglect) ? 0.5 : 1;
    }

    void diagnose(Base& base, const Value& root, const ScenarioPtr& scenario) {
        constexpr std::size_t mostAsked = 2;
        Diagnosis& found = base.diagnosis;
        const auto explainMiss = [&](const Run& run, const Miss& miss) {
            found.coverage.finish(run.view());
            for (const std::string& agent : std::span(miss.agents).first(std::min(miss.agents.size(), mostAsked)))
                if (const auto answer = why(run.view(), run.evidence(), {.agent = agent, .fixes = false}))
                    found.causes.insert(found.causes.end(), answer->causes.begin(), answer->causes.end());
        };
        // Finding causes is slow, so the report has a run of its own, which another core can play.
        inParallel(2, request_.threads, progress_, [&](std::size_t part) {
            if (part == 0) {
                const Goal none{.span = goal_.span};
                found.problems = play(scenario, none, {.findsProblems = true}, progress_).figures.problems;
                return;
            }
            base.result = play(
                scenario, goal_,
                {.playsOn = true, .listener = &found.coverage, .atMiss = explainMiss, .keyframes = &base.keyframes},
                progress_);
            base.design.emplace(root, scenario, surroundings_);
            found.flaws = check(*scenario, &progress_);
        });
        base.result.figures.problems = found.problems;
        found.miss = base.result.miss.value_or(Miss());
        report_.runs += 2;
    }

    void addEditsOf(const Base& base) {
        const Suspects suspects(*base.design, base.diagnosis);
        constexpr std::size_t parts = 4;
        const std::array others{addGraphEdits, addOrderEdits, addMapEdits, addScheduleEdits};
        std::vector<Edits> all(parts + others.size(), Edits(*base.design, base.diagnosis, suspects));
        inParallel(all.size(), request_.threads, progress_, [&](std::size_t at) {
            at < parts ? addValueEdits(all[at], at, parts) : others.at(at - parts)(all[at]);
        });
        for (Edits& family : all)
            for (const Edit& edit : edits_.emplace_back(std::move(family.all)))
                if (!undoesAStep(base, edit))
                    open_.push_back({base.weight * edit.weight, numbered_++, &base, &edit});
        std::ranges::make_heap(open_, std::less());
    }

    /// A second edit of the same key would be one edit, which the first base has.
    static bool undoesAStep(const Base& base, const Edit& edit) {
        const auto placeOf = [](const Edit& each) {
            return each.where.empty() ? pointerTo(each.changes[0].path) : each.where;
        };
        return std::ranges::any_of(base.steps, [&](const Edit& step) {
            return step.changes[0].path.size() > 2 && placeOf(step) == placeOf(edit);
        });
    }

    /// The logarithm of the odds that it is the right repair: those of its edit, less what is still wrong after it.
    double scoreOf(const Attempt& attempt) const {
        const Figures& figures = attempt.result.figures;
        const TrialResult& original = bases_.front().result;
        const auto agentTicks =
            static_cast<double>(std::max<std::int64_t>(1, std::ssize(attempt.scenario->agents))) * goal_.span;
        const auto goods =
            static_cast<double>(std::max<std::size_t>({figures.output.size(), original.figures.output.size(), 1}));
        return attempt.odds() - 1.5 * std::min(figures.deaths, 2) - 3 * static_cast<double>(figures.lost) / agentTicks +
               2 * attempt.result.tally.outputBeyond(original.tally) / goods;
    }

    bool onlyPutsOff(const Proof& proof) const {
        const std::optional<Miss>& late = proof.attempt.result.miss;
        return late && isSameTrouble(*late, *bases_.front().result.miss);
    }

    /// What a proof has shown to be wrong with a repair, in the same measure.
    double flawsOf(const Proof& proof) const {
        const std::optional<Miss>& late = proof.attempt.result.miss;
        double problems = 0;
        for (const Problem& problem : proof.attempt.result.figures.problems)
            problems += (problem.causedBy ? 0.3 : 1) * (isNew(problem, report_.before.problems) ? 1 : 0.6);
        const auto missed = std::ranges::count_if(
            proof.seeds, [&](const auto& each) { return each.second && (!late || each.second->tick <= goal_.span); });
        return 1.3 * std::log2(1 + problems) +
               (!late                ? 0
                : onlyPutsOff(proof) ? 2.5
                                     : 1) +
               0.7 * static_cast<double>(missed) + 3 * static_cast<double>(proof.unused.size());
    }

    double scoreOf(const Proof& proof) const { return scoreOf(proof.attempt) - flawsOf(proof); }

    /// Whether an edit that is left, if it met the goal and left nothing wrong, could still be the best.
    bool isWorthGoingOn() const {
        if (open_.empty() || report_.runs >= request_.runs)
            return false;
        if (proofs_.empty())
            return true;
        const Proof& best = proofs_.front();
        const double hope = std::min(flawsOf(best), onlyPutsOff(best) ? 5.0 : 2.0) + 0.7;
        const auto patience = static_cast<int>(onlyPutsOff(best) ? 300 : 64 + 30 * std::min(flawsOf(best), 3.0));
        return tried_ < firstCureAt_ + patience && std::log(open_.front().weight) + hope > best.attempt.odds();
    }

    /// The best of those that met the goal, if they could be among the best repairs.
    std::vector<Attempt> takeCures() {
        std::ranges::stable_sort(cures_, std::greater(), [&](const Attempt& each) { return scoreOf(each); });
        std::vector<Attempt> taken;
        for (Attempt& cure : std::exchange(cures_, {})) {
            const auto isTwin = [&](const Attempt& other) {
                return placeOf(other) == placeOf(cure) && other.base == cure.base;
            };
            const double score = scoreOf(cure);
            const bool isBeaten = std::ranges::any_of(proofs_, [&](const Proof& proof) {
                const bool isFull = proofs_.size() >= mostRepairs && &proof == &proofs_.front();
                return (isTwin(proof.attempt) || isFull) && scoreOf(proof) >= score;
            });
            if (isBeaten || (!proofs_.empty() && score < scoreOf(proofs_.front()) - 2.5))
                continue;
            (taken.size() < 2 && std::ranges::none_of(taken, isTwin) ? taken : cures_).push_back(std::move(cure));
        }
        return taken;
    }

    static std::string placeOf(const Attempt& attempt) {
        return attempt.edit.where.empty() ? pointerTo(attempt.edit.changes[0].path) : attempt.edit.where;
    }

    std::vector<Candidate> takeCandidates() {
        std::vector<Candidate> taken;
        const auto room = static_cast<std::size_t>(std::max(request_.runs - report_.runs, 0));
        for (const bool goesOn = isWorthGoingOn();
             goesOn && !open_.empty() && taken.size() < std::min(waveSize, room);) {
            std::ranges::pop_heap(open_, std::less());
            const Candidate next = open_.back();
            open_.pop_back();
            std::string key = std::to_string(next.base->steps.size()) + ' ' + std::to_string(next.base->result.hash);
            for (const Change& change : next.edit->changes)
                key += pointerTo(change.path) + (change.value ? toJson(*change.value) : "");
            if (seen_.insert(std::move(key)).second)
                taken.push_back(next);
        }
        return taken;
    }

    /// Returns false if there was nothing left to do.
    bool playWave() {
        if ((proofs_.empty() || onlyPutsOff(proofs_.front())) && cures_.empty() && awaitingSeeds_.empty() &&
            report_.runs < request_.runs)
            buildOnANearMiss();
        const Judge judge{surroundings_, goal_, progress_};
        std::vector<std::function<void()>> tasks;
        std::vector<Attempt> cures = takeCures();
        std::vector<Proof> proofs(cures.size());
        for (std::size_t at = 0; at < cures.size(); ++at)
            tasks.emplace_back([&, at] { proofs[at] = prove(std::move(cures[at]), judge); });
        std::vector<Proof> reseeded = std::exchange(awaitingSeeds_, {});
        for (Proof& proof : reseeded)
            for (auto& each : proof.seeds)
                tasks.emplace_back([&] { each.second = missOnSeed(proof.attempt, each.first, judge); });
        // A proof that is under way will most likely end the search, so the trials wait for it unless a core would
        // idle.
        const bool waits = proofs_.empty() && !reseeded.empty();
        const std::vector<Candidate> candidates = waits ? std::vector<Candidate>() : takeCandidates();
        std::vector<Attempt> attempts(candidates.size());
        for (std::size_t at = 0; at < candidates.size(); ++at)
            tasks.emplace_back([&, at] { attempts[at] = judge.attempt(*candidates[at].base, *candidates[at].edit); });
        inParallel(tasks.size(), request_.threads, progress_, [&](std::size_t at) { tasks[at](); });
        if (progress_.cancelled())
            return false;
        for (Proof& proof : reseeded) {
            report_.runs += static_cast<int>(proof.seeds.size());
            accept(std::move(proof));
        }
        std::ranges::for_each(proofs, [&](Proof& proof) { review(std::move(proof)); });
        std::ranges::for_each(attempts, [&](Attempt& attempt) { review(std::move(attempt)); });
        return !tasks.empty();
    }

    void review(Attempt attempt) {
        if (!attempt.scenario)
            return;
        ++report_.runs;
        ++tried_;
        ++triedIn_[placeInWords(attempt)];
        if (getenv("RDBG"))
            fprintf(stderr, "%4d %.4f %s => %s\n", tried_, attempt.weight(),
                    clause(attempt.words(), report_.voice()).c_str(),
                    attempt.result.miss
                        ? (attempt.result.miss->what.substr(0, 20) + " " + std::to_string(attempt.result.miss->tick) +
                           " g" + std::to_string(gainOf(attempt, goal_.span)))
                              .c_str()
                        : ("CURE " + std::to_string(scoreOf(attempt))).c_str());
        if (!attempt.result.miss) {
            firstCureAt_ = proofs_.empty() ? tried_ : firstCureAt_;
            return cures_.push_back(std::move(attempt));
        }
        const double gain = gainOf(attempt, goal_.span);
        if (gain > 0.01 && attempt.edit.dial)
            turnFurther(attempt);
        const auto progressOf = [&](const Attempt& each) {
            return std::pair(each.result.miss->tick, -each.result.miss->size);
        };
        if (gain > 0.02 && !attempt.result.miss->isForeseen &&
            (!nearest_ || progressOf(attempt) > progressOf(*nearest_)))
            nearest_ = attempt;
        if (gain > 0.1 && attempt.base->steps.size() + 1 < mostSteps)
            nearMisses_.push_back({std::move(attempt), gain});
    }

    /// A number that helped, but not enough, is tried four times as far out.
    void turnFurther(const Attempt& attempt) {
        const Edit& edit = attempt.edit;
        const Dial& dial = *edit.dial;
        const double further = dial.rounded(edit.setting * (std::abs(edit.setting) > std::abs(dial.from) ? 4 : 0.25));
        if (further == edit.setting || dial.steps == Dial::Steps::Level || dial.steps == Dial::Steps::Count)
            return;
        const Edit& next = edits_.emplace_back(1, turned(edit, further)).front();
        open_.push_back({attempt.weight() * 0.7, numbered_++, attempt.base, &next});
        std::ranges::push_heap(open_, std::less());
    }

    void review(Proof proof) {
        report_.runs += proof.runs;
        if (getenv("RDBG"))
            fprintf(stderr, "PROOF %d %.2f flaws %.2f %s\n", proof.meets(goal_), scoreOf(proof), flawsOf(proof),
                    clause(proof.attempt.words(), report_.voice()).c_str());
        if (!proof.meets(goal_))
            return;
        if (!proof.hasChance)
            return accept(std::move(proof));
        if (proofs_.size() >= mostRepairs && scoreOf(proof) <= scoreOf(proofs_.back()))
            return;
        for (const std::uint64_t step : {1, 2})
            proof.seeds.emplace_back(proof.attempt.scenario->seed + step, std::nullopt);
        awaitingSeeds_.push_back(std::move(proof));
    }

    /// Keeps the best few, and one for each place.
    void accept(Proof proof) {
        proofs_.push_back(std::move(proof));
        std::ranges::stable_sort(proofs_, std::greater(), [&](const Proof& each) { return scoreOf(each); });
        std::set<std::string> places;
        std::erase_if(proofs_, [&](const Proof& each) {
            return !places.insert(placeOf(each.attempt)).second || places.size() > mostRepairs;
        });
    }

    /// Once the likeliest single edits have failed, every few waves the most promising of them gets edits of its own.
    void buildOnANearMiss() {
        constexpr int firstAfter = 80;
        const int due = firstAfter + 64 * static_cast<int>((bases_.size() - 1) * (bases_.size() + 2) / 4);
        if (nearMisses_.empty() || (!proofs_.empty() && bases_.size() > 3) || (tried_ < due && isWorthGoingOn()))
            return;
        const NearMiss best = *std::ranges::max_element(nearMisses_, {}, &NearMiss::promise);
        std::erase_if(nearMisses_, [&](const NearMiss& each) {
            return each.attempt.base == best.attempt.base && (placeOf(each.attempt) == placeOf(best.attempt) ||
                                                              each.attempt.result.hash == best.attempt.result.hash);
        });
        Base& base = bases_.emplace_back();
        base.steps = best.attempt.base->steps;
        base.steps.push_back(best.attempt.edit);
        base.weight = std::min(0.15, best.gain * std::sqrt(best.attempt.weight()) * 0.3);
        diagnose(base, best.attempt.root, best.attempt.scenario);
        if (base.result.miss && !progress_.cancelled())
            addEditsOf(base);
    }

    void publish() {
        report_.repairs.clear();
        for (const Proof& proof : proofs_)
            report_.repairs.push_back(describe(proof, bases_.front()));
        if (request_.onNews)
            request_.onNews(report_);
    }

    Fact goalInWords() const {
        constexpr std::size_t mostNamed = 3;
        if (!report_.isWrong)
            return !goal_.isAboutProblems ? say::allExpectationsHold()
                   : isNarrow()           ? say::noSuchProblemIn(goal_.span)
                                          : say::noProblemIn(goal_.span);
        Facts wrong;
        for (const std::string& name : report_.before.failed)
            if (!goal_.isAboutProblems)
                wrong.push_back(say::expectationFails(name));
        for (const Problem& problem : report_.before.problems)
            if (goal_.isAboutProblems && goal_.rulesOut(problem))
                wrong.push_back(say::quotedWords(problem.heading(report_.voice())));
        if (const std::int64_t more = std::ssize(wrong) - static_cast<std::int64_t>(mostNamed); more > 1) {
            wrong.resize(mostNamed);
            wrong.push_back(say::moreToMend(static_cast<double>(more)));
        }
        return say::toMend(wrong);
    }

    static std::string placeInWords(const Attempt& attempt) {
        const JsonPath& path = attempt.edit.changes[0].path;
        return path[0].key == "rules" || path[0].key == "schedules" ? path[definitionDepth(path) - 1].key
                                                                    : "the " + path[0].key;
    }

    void sayWhatWasTried() {
        std::vector<std::pair<std::string, int>> places(triedIn_.begin(), triedIn_.end());
        std::ranges::sort(places, {}, [](const auto& each) { return std::pair(-each.second, each.first); });
        Facts most;
        for (const auto& [place, count] : std::span(places).first(std::min<std::size_t>(places.size(), 4)))
            most.push_back(say::editsIn(count, place));
        report_.tried = say::noRepairFound({tried_, "edit"}, most);
        report_.nearest = say::nothingCameNear();
        if (!nearest_)
            return;
        const Miss& was = *bases_.front().result.miss;
        const Miss& is = *nearest_->result.miss;
        const bool isSame = is.tick == was.tick && is.kind == was.kind;
        const auto percent = [](const Miss& miss) { return std::floor(100 * (1 - miss.size)); };
        const Fact how = !isSame ? say::missesLater(describe(is), describe(was))
                         : is.kind == Miss::Kind::Expectation
                             ? say::getsPartWay(is.what, percent(is), percent(was))
                             : say::costsLess(std::floor(100 * (1 - is.size / was.size)));
        report_.nearest = say::cameNearest(nearest_->words(), how);
    }

    const RepairRequest& request_;
    Surroundings surroundings_;
    Progress& progress_;
    Goal goal_;
    RepairReport report_;
    /// Candidates and attempts point into these two.
    std::deque<Base> bases_;
    std::deque<std::vector<Edit>> edits_;
    /// A heap.
    std::vector<Candidate> open_;
    std::size_t numbered_ = 0;
    std::unordered_set<std::string> seen_;
    int tried_ = 0;
    int firstCureAt_ = 0;
    std::map<std::string, int> triedIn_;
    std::vector<NearMiss> nearMisses_;
    std::optional<Attempt> nearest_;
    /// Those that met the goal go from the first list to the last, which has the best first.
    std::vector<Attempt> cures_;
    std::vector<Proof> awaitingSeeds_;
    std::vector<Proof> proofs_;
};

} // namespace
} // namespace repair

Result<RepairReport> findRepairs(const RepairRequest& request, Progress& progress) {
    repair::Surroundings surroundings{request.path, {.files = std::make_shared<FileCache>()}, request.given};
    const ScenarioPtr scenario = surroundings.load(request.root);
    if (!scenario)
        return errorIn(request.path.string(), "the scenario has mistakes, and cannot be run");
    return repair::Searcher(request, std::move(surroundings), progress).search(scenario);
}

} // namespace reeve
