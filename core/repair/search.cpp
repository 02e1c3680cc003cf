#include "core/base/json.h"
#include "core/base/parallel.h"
#include "core/files/files.h"
#include "core/repair/diagnosis.h"
#include "core/repair/ranking.h"
#include "core/repair/repair_output.h"

#include <cmath>
#include <queue>
#include <unordered_set>

// The scenario is run once, to learn what ran and what the causes are. From that, every edit that a designer might make
// gets a weight, and the edits are tried, the heaviest first. One that meets the goal is proven; one that only comes
// nearer may become a base, which is diagnosed and edited in the same way. The search ends when no edit that is left
// could beat the best repair. A fixed number of tasks is under way at a time, and their results are taken in the order
// in which they were begun, so the threads never change what is tried.

namespace reeve {
namespace repair {
namespace {

/// Enough trials to keep the other cores busy while the oldest task, which may be a long proof, ends.
constexpr std::size_t tasksAtOnce = 32;
constexpr std::size_t mostRepairs = 3;
constexpr std::size_t mostSteps = 3;
/// An edit that comes less of the way nearer is taken to have changed nothing.
constexpr double leastGain = 0.02;

class Searcher {
public:
    Searcher(const RepairRequest& request, Surroundings surroundings, Progress& progress)
        : request_(request), surroundings_(std::move(surroundings)), progress_(progress),
          tasks_(std::min<unsigned>(request.threads, tasksAtOnce)) {}

    RepairReport search(const ScenarioPtr& scenario) {
        goal_ = goalOf(request_, scenario, progress_);
        diagnose(bases_.emplace_back(), request_.root, scenario, judge_, request_.threads);
        report_ = {.clock = scenario->clock,
                   .before = original().figures,
                   .isWrong = original().miss.has_value(),
                   .runs = request_.isNarrow() ? 3 : 2};
        report_.wasStopped = progress_.cancelled();
        report_.goal = report_.wasStopped ? Fact() : describeGoal(goal_, report_, request_.isNarrow());
        if (report_.wasStopped || !report_.isWrong)
            return report_;
        if (goal_.isAboutProblems)
            keepTheWork(goal_, original());
        offer(bases_.front(), editsOf(bases_.front(), likelyEdit, request_.threads, progress_));
        while (fillQueue()) {
            const TaskQueue::Reply reply = tasks_.takeOldest();
            // A run that was cut short proves nothing.
            if (progress_.cancelled())
                break;
            reply();
            progress_.report(std::min(1.0, static_cast<double>(report_.runs) / request_.runs));
            if (request_.onNews)
                request_.onNews(report_);
        }
        report_.wasStopped = progress_.cancelled();
        if (report_.repairs.empty()) {
            report_.tried = describeTried(triedIn_);
            report_.nearest = nearest_ ? describeNearest(*nearest_, *original().miss) : Fact();
        }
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

    const TrialResult& original() const { return bases_.front().result; }

    /// Runs `work` on some thread, and later `review` with its result on this one.
    template <class Work, class Review>
    void begin(Work work, const Review& review) {
        tasks_.add([work = std::move(work), review]() mutable -> TaskQueue::Reply {
            return [result = work(), review]() mutable { review(std::move(result)); };
        });
    }

    /// Returns whether any task is under way.
    bool fillQueue() {
        while (tasks_.size() < tasksAtOnce && (beginProof() || beginUnlikelyEdits() || beginBase() || beginTrial())) {
        }
        return tasks_.size() > 0;
    }

    void offer(const Base& base, std::vector<std::vector<Edit>> lists) {
        for (std::vector<Edit>& list : lists) {
            for (const Edit& edit : edits_.emplace_back(std::move(list))) {
                // A second edit of the same key would be one edit, which the first base has.
                const auto isSameKey = [&](const Edit& step) {
                    return step.changes[0].path.size() > 2 && step.place() == edit.place();
                };
                if (std::ranges::none_of(base.steps, isSameKey))
                    open_.push({base.weight * edit.weight, numbered_++, &base, &edit});
            }
        }
    }

    /// The best that has met the goal on its own seed, or null.
    const Proof* leader() const {
        return !proofs_.empty() ? &proofs_.front() : awaitingSeeds_.empty() ? nullptr : &awaitingSeeds_.front();
    }

    bool hasRunsLeft() const { return report_.runs + static_cast<int>(tasks_.size()) < request_.runs; }

    bool isWorthGoingOn() const { return !open_.empty() && couldBeBest(open_.top().weight); }

    /// Whether an edit of this weight, if it met the goal and left nothing wrong, could still be the best.
    bool couldBeBest(double weight) const {
        const Proof* best = leader();
        if (!best)
            return true;
        const bool isPoor = onlyPutsOff(*best, original());
        const double flaws = flawsOf(*best, original());
        const double hope = std::min(flaws, isPoor ? 5.0 : 2.0) + 0.7;
        const double doubt = flaws + std::max(0.0, best->attempt.edit.bluntness - Dial::bluntness);
        const double patience = isPoor ? 300 : 48 + 30 * std::min(doubt, 6.0);
        return tried_ < firstCureAt_ + patience && std::log(weight) + hope > best->attempt.odds();
    }

    /// Making thousands of edits takes as long as several runs, so it waits until the likely ones run low.
    bool beginUnlikelyEdits() {
        const bool runsLow = open_.empty() ? tasks_.size() == 0 : open_.top().weight < 1.3 * likelyEdit;
        if (hasAllEdits_ || !runsLow || !hasRunsLeft() || !couldBeBest(likelyEdit))
            return false;
        hasAllEdits_ = true;
        begin([this, &base = bases_.front()] { return editsOf(base, lightestEdit, 1, progress_); },
              [this](std::vector<std::vector<Edit>> lists) { offer(bases_.front(), std::move(lists)); });
        return true;
    }

    bool beginTrial() {
        while (hasRunsLeft() && isWorthGoingOn()) {
            const Candidate next = open_.top();
            open_.pop();
            std::string key;
            for (const Change& change : next.edit->changes)
                key += pointerTo(change.path) + (change.value ? toJson(*change.value) : "");
            if (!seen_[next.base].insert(std::move(key)).second)
                continue;
            begin([this, next] { return trial(next); }, [this](Attempt attempt) { reviewTrial(std::move(attempt)); });
            return true;
        }
        return false;
    }

    Attempt trial(const Candidate& candidate) const {
        Attempt attempt = judge_.attempt(*candidate.base, *candidate.edit);
        // Freeing it on another thread than made it would hold both of them up.
        if (attempt.result.miss && gainOf(attempt, goal_.span) <= leastGain)
            attempt.scenario = nullptr;
        return attempt;
    }

    void reviewTrial(Attempt attempt) {
        if (!attempt.scenario && !attempt.result.miss)
            return;
        ++report_.runs;
        ++tried_;
        const JsonPath& path = attempt.edit.changes[0].path;
        const bool isRule = path[0].key == "rules" || path[0].key == "schedules";
        ++triedIn_[isRule ? path[definitionDepth(path) - 1].key : "the " + path[0].key];
        if (!attempt.result.miss) {
            // An edit that is enough alone needs no other beside it.
            if (attempt.base->steps.empty())
                enoughAlone_.push_back(attempt.edit.words);
            else if (std::ranges::count(enoughAlone_, attempt.edit.words) > 0)
                return;
            firstCureAt_ = leader() ? firstCureAt_ : tried_;
            return cures_.push_back(std::move(attempt));
        }
        const double gain = gainOf(attempt, goal_.span);
        if (gain > leastGain && attempt.edit.dial)
            turnFurther(attempt);
        // Only the last edit of a repair is turned back, so a number that was moved wildly is no step towards one.
        const double ratio =
            attempt.edit.dial && attempt.edit.dial->from != 0 ? attempt.edit.setting / attempt.edit.dial->from : 1;
        if ((ratio > 15 || ratio < 1.0 / 15) && attempt.edit.weight < 0.3)
            return;
        const auto reachOf = [](const Attempt& each) {
            return std::pair(each.result.miss->tick, -each.result.miss->size);
        };
        if (gain > leastGain && !attempt.result.miss->isForeseen && attempt.edit.weight > likelyEdit &&
            (!nearest_ || reachOf(attempt) > reachOf(*nearest_)))
            nearest_ = attempt;
        if (gain > 0.1 && attempt.base->steps.size() + 1 < mostSteps)
            nearMisses_.push_back({std::move(attempt), gain});
    }

    /// A number that helped, but not enough, is tried four times as far out.
    void turnFurther(const Attempt& attempt) {
        const Edit& edit = attempt.edit;
        const Dial& dial = *edit.dial;
        const double further = dial.rounded(edit.setting * (std::abs(edit.setting) > std::abs(dial.from) ? 4 : 0.25));
        if (further != edit.setting && (dial.steps == Dial::Steps::Round || dial.steps == Dial::Steps::Whole))
            open_.push({attempt.weight() * 0.7, numbered_++, attempt.base,
                        &edits_.emplace_back(1, turned(edit, further)).front()});
    }

    /// Of the best that met the goal, if it could be among the best repairs.
    bool beginProof() {
        const auto score = [&](const auto& each) { return scoreOf(each, original()); };
        std::erase_if(cures_, [&](const Attempt& cure) {
            const auto beats = [&](const Proof& proof) {
                const bool isTwin = proof.attempt.edit.place() == cure.edit.place();
                const bool leadsFullList = proofs_.size() >= mostRepairs && &proof == &proofs_.front();
                return score(proof) >= score(cure) + (isTwin || leadsFullList ? 0 : 2.5);
            };
            return std::ranges::any_of(proofs_, beats) || std::ranges::any_of(awaitingSeeds_, beats);
        });
        auto best = cures_.end();
        for (auto cure = cures_.begin(); cure != cures_.end() && proving_.size() < 2; ++cure)
            if (!proving_.contains(cure->edit.place()) && (best == cures_.end() || score(*cure) > score(*best)))
                best = cure;
        if (best == cures_.end())
            return false;
        proving_.insert(best->edit.place());
        begin([this, cure = *best] { return prove(cure, judge_); },
              [this, place = best->edit.place()](Proof proof) {
                  proving_.erase(place);
                  reviewProof(std::move(proof));
              });
        cures_.erase(best);
        return true;
    }

    void reviewProof(Proof proof) {
        report_.runs += proof.runs;
        const bool isBeaten =
            proofs_.size() >= mostRepairs && scoreOf(proof, original()) <= scoreOf(proofs_.back(), original());
        if (!proof.meets(goal_) || isBeaten)
            return;
        if (!proof.hasChance)
            return accept(std::move(proof));
        const ScenarioPtr scenario = awaitingSeeds_.emplace_back(std::move(proof)).attempt.scenario;
        for (const std::uint64_t seed : {scenario->seed + 1, scenario->seed + 2})
            begin([this, scenario, seed] { return missOnSeed(*scenario, seed, judge_); },
                  [this, seed](std::optional<Miss> miss) {
                      ++report_.runs;
                      // Results come in order, so this one is of the proof that has waited longest.
                      awaitingSeeds_.front().seeds.emplace_back(seed, std::move(miss));
                      if (awaitingSeeds_.front().seeds.size() < 2)
                          return;
                      accept(std::move(awaitingSeeds_.front()));
                      awaitingSeeds_.pop_front();
                  });
    }

    /// Keeps the best few, and one for each place.
    void accept(Proof proof) {
        if (isLuck(proof))
            return;
        const auto score = [&](const Proof& each) { return scoreOf(each, original()); };
        const auto rank = std::ranges::upper_bound(proofs_, score(proof), std::greater(), score);
        proofs_.insert(rank, std::move(proof));
        for (Proof& each : std::exchange(proofs_, {})) {
            const auto isTwin = [&](const Proof& better) {
                return better.attempt.edit.place() == each.attempt.edit.place() ||
                       better.attempt.root == each.attempt.root;
            };
            const auto deathsOf = [](const Proof& one) { return one.attempt.result.figures.deaths; };
            const bool killsNeedlessly =
                !proofs_.empty() && deathsOf(each) > std::max(deathsOf(proofs_.front()), original().figures.deaths);
            if (proofs_.size() < mostRepairs && !killsNeedlessly && std::ranges::none_of(proofs_, isTwin))
                proofs_.push_back(std::move(each));
        }
        report_.repairs.clear();
        for (const Proof& each : proofs_)
            report_.repairs.push_back(describe(each, bases_.front()));
    }

    /// Once the likeliest single edits have failed, the most promising of them gets edits of its own, and then, ever
    /// less often, the next.
    bool beginBase() {
        const auto built = static_cast<int>(bases_.size()) - 1;
        const bool isDue = tried_ >= 80 + 16 * built * (built + 3) || (tasks_.size() == 0 && !isWorthGoingOn());
        const bool isNeeded = !leader() || (onlyPutsOff(*leader(), original()) && built < 3);
        if (!isDue || !isNeeded || nearMisses_.empty() || !hasRunsLeft() || !proving_.empty())
            return false;
        const NearMiss best = *std::ranges::max_element(nearMisses_, {}, &NearMiss::promise);
        const Attempt& attempt = best.attempt;
        std::erase_if(nearMisses_, [&](const NearMiss& each) {
            return each.attempt.base == attempt.base && (each.attempt.edit.place() == attempt.edit.place() ||
                                                         each.attempt.result.hash == attempt.result.hash);
        });
        Base& base = bases_.emplace_back();
        base.steps = attempt.base->steps;
        base.steps.push_back(attempt.edit);
        base.weight = std::min(0.15, 0.3 * best.gain * std::sqrt(attempt.weight()));
        begin(
            [this, &base, attempt] {
                diagnose(base, attempt.root, attempt.scenario, judge_, 1);
                return base.result.miss && !progress_.cancelled() ? editsOf(base, lightestEdit, 1, progress_)
                                                                  : std::vector<std::vector<Edit>>();
            },
            [this, &base](std::vector<std::vector<Edit>> lists) {
                report_.runs += 2;
                offer(base, std::move(lists));
            });
        return true;
    }

    const RepairRequest& request_;
    Surroundings surroundings_;
    Progress& progress_;
    Goal goal_;
    const Judge judge_{surroundings_, goal_, progress_};
    RepairReport report_;
    /// Candidates and attempts point into these two.
    std::deque<Base> bases_;
    std::deque<std::vector<Edit>> edits_;
    std::priority_queue<Candidate> open_;
    std::size_t numbered_ = 0;
    std::map<const Base*, std::unordered_set<std::string>> seen_;
    bool hasAllEdits_ = false;
    int tried_ = 0;
    int firstCureAt_ = 0;
    std::map<std::string, int> triedIn_;
    Facts enoughAlone_;
    std::vector<NearMiss> nearMisses_;
    std::optional<Attempt> nearest_;
    /// An attempt that meets the goal goes through these in turn. The last has the best first.
    std::vector<Attempt> cures_;
    std::set<std::string> proving_;
    std::deque<Proof> awaitingSeeds_;
    std::vector<Proof> proofs_;
    /// Last, so that its tasks have ended before what they use goes.
    TaskQueue tasks_;
};

} // namespace
} // namespace repair

Result<RepairReport> findRepairs(const RepairRequest& request, Progress& progress) {
    repair::Surroundings surroundings{request.path, {.files = std::make_shared<FileCache>()}, request.given};
    const ScenarioPtr scenario = surroundings.load(request.root);
    if (!scenario)
        return errorIn(pathText(request.path), "the scenario has mistakes, and cannot be run");
    return repair::Searcher(request, std::move(surroundings), progress).search(scenario);
}

} // namespace reeve
