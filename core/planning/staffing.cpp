#include "core/planning/plan.h"

#include <fmt/format.h>

#include <numeric>
#include <ranges>

namespace reeve {
namespace {

using GivenJob = BrainState::GivenJob;

const Entry* jobAt(const SimView& sim, AgentId agent, ObjectId building) {
    for (const Entry& entry : sim.intent(agent).queue)
        if (entry.isJob && entry.target == Ref(building))
            return &entry;
    return nullptr;
}

/// A load that another job cannot use would be dropped on the ground.
bool mustDeliverFirst(const SimView& sim, GivenJob& given) {
    const Entry* running = sim.mind(given.agent).runningEntry();
    if (sim.body(given.agent).load.count == 0 || !running || !running->isJob)
        return false;
    given.leavingSince = std::min(given.leavingSince, sim.now());
    return sim.now() - given.leavingSince < sim.rules.plans->patience;
}

bool takeOff(const SimView& sim, const GivenJob& given, const std::vector<PlanStep>& steps, Command command) {
    const std::string name = sim.nameOf(given.agent);
    const auto goal = std::ranges::find(steps, given.goal, &PlanStep::goal);
    return command(Value::object({{"do", "stop"}, {"agent", name}}),
                   fmt::format("Took {} off {}", name, sim.nameOf(given.building)),
                   static_cast<std::int32_t>(goal - steps.begin()), given.agent);
}

/// A worker that the brain may move, and what this round makes of it.
struct MovableWorker {
    AgentId agent;
    std::optional<GivenJob> given;
    /// The building and vacancy chosen for it. Nothing if it is free.
    ObjectId building;
    Vacancy* vacancy = nullptr;
};

struct Candidate {
    int loss = 0;
    bool settled = false;
    Cost walk = 0;
    MovableWorker* worker = nullptr;
    Pos at;

    auto rank() const { return std::tuple(loss, settled, walk, worker); }
};

class Staffer {
public:
    Staffer(const ColonyView& colony, const Crew& crew, BrainState& brain, Plan& plan)
        : colony_(colony), sim_(colony.sim()), plans_(colony.plans()), crew_(crew), brain_(brain), plan_(plan),
          counts_(plan.vacancies.size()), quotas_(plan.vacancies.size()), crews_(sim_.objectCount()) {
        std::vector<Vacancy*> vacancyOf(crews_.size());
        for (Vacancy& vacancy : plan.vacancies) {
            for (const Vacancy::Opening& opening : vacancy.openings) {
                vacancyOf[opening.building.index] = &vacancy;
                count(vacancy, opening.building, crew.assignedAt(opening.building));
            }
        }
        workers_.reserve(crew.own.size());
        auto given = brain.givenJobs.begin();
        for (const AgentId agent : crew.own) {
            MovableWorker& worker = workers_.emplace_back(MovableWorker{agent});
            if (given == brain.givenJobs.end() || given->agent != agent)
                continue;
            worker.given = *given++;
            if (Vacancy* vacancy = vacancyOf[worker.given->building.index]; vacancy && !cutOff(*worker.given))
                put(worker, *vacancy, worker.given->building);
        }
    }

    void decide() {
        // Within one priority, every vacancy gets its minimum before any gets more to meet a deadline.
        std::vector<std::tuple<int, bool, std::size_t>> claims;
        for (std::size_t at = 0; at < plan_.vacancies.size(); ++at)
            for (const bool hurries : {false, true})
                claims.emplace_back(-plan_.vacancies[at].priority, hurries, at);
        std::ranges::sort(claims);
        for (const auto& [rank, hurries, at] : claims) {
            Vacancy& vacancy = plan_.vacancies[at];
            quotas_[at] = std::max(vacancy.least, hurries ? vacancy.toBeInTime : 0);
            fill(vacancy, quotas_[at] - counts_[at], true);
        }
        if (crew_.crowd() > 0)
            giveFairShares();
        shareOutTheRest();
    }

    bool giveOrders(Command command) {
        bool waiting = false;
        brain_.givenJobs.clear();
        for (MovableWorker& worker : workers_) {
            if (worker.given && worker.given->building == worker.building) {
                worker.given->goal = plan_.steps[worker.vacancy->steps[0]].goal;
                worker.given->leavingSince = never;
            } else if (worker.given && mustDeliverFirst(sim_, *worker.given)) {
                waiting = true;
            } else if (worker.building) {
                assign(worker, command);
            } else if (worker.given && takeOff(sim_, *worker.given, plan_.steps, command)) {
                worker.given.reset();
            }
            if (worker.given)
                brain_.givenJobs.push_back(*worker.given);
        }
        return waiting;
    }

    void describe() {
        for (const Vacancy& vacancy : plan_.vacancies) {
            std::vector<AgentId> agents;
            std::string trouble = crew_.own.empty() ? "" : "waiting for a worker";
            bool works = false;
            const auto note = [&](AgentId agent, ObjectId building) {
                agents.push_back(agent);
                if (works)
                    return;
                const Entry* job = jobAt(sim_, agent, building);
                if (job && !job->failures.empty() && job->retryAt > sim_.now())
                    trouble = fmt::format("{} is held up: {}", sim_.nameOf(agent),
                                          sim_.rules.reasons[job->failures.back().reason].phrase);
                else
                    works = true;
            };
            for (const MovableWorker& worker : workers_)
                if (worker.vacancy == &vacancy)
                    note(worker.agent, worker.building);
            for (const Vacancy::Opening& opening : vacancy.openings)
                for (const AgentId agent : crew_.at(opening.building))
                    if (!crew_.owns(agent))
                        note(agent, opening.building);
            for (const std::int32_t index : vacancy.steps) {
                PlanStep& step = plan_.steps[index];
                step.agents = agents;
                if (works) {
                    step.status = GoalStatus::Working;
                } else if (trouble.empty()) {
                    step.status = GoalStatus::Impossible;
                    step.detail =
                        colony_.workers().empty() ? "there is no worker" : "every worker has a job that you gave it";
                } else if (step.status != GoalStatus::Working) {
                    step.detail = trouble;
                }
            }
        }
    }

private:
    std::size_t indexOf(const Vacancy& vacancy) const {
        return static_cast<std::size_t>(&vacancy - plan_.vacancies.data());
    }

    void count(const Vacancy& vacancy, ObjectId building, int change) {
        counts_[indexOf(vacancy)] += change;
        crews_[building.index] += change;
    }

    void put(MovableWorker& worker, Vacancy& vacancy, ObjectId building) {
        if (worker.vacancy)
            count(*worker.vacancy, worker.building, -1);
        worker.vacancy = &vacancy;
        worker.building = building;
        count(vacancy, building, 1);
    }

    bool canWalk(AgentId agent, ObjectId building, Passage passage) const {
        return sim_.navigator().connected(sim_.body(agent).at, sim_.placeOf(building),
                                          sim_.typeOf(agent).fearless ? Passage::Any : passage);
    }

    /// Whether the job has kept failing for longer than the brain's `patience`.
    bool stalled(const GivenJob& given) const {
        const Entry& job = *jobAt(sim_, given.agent, given.building);
        return !job.failures.empty() && sim_.now() - job.failingSince >= plans_.patience;
    }

    bool cutOff(const GivenJob& given) const {
        return !canWalk(given.agent, given.building, stalled(given) ? Passage::Safe : Passage::Any);
    }

    /// A worker stays where a more important claim needs it, or where it has only just been sent and has work.
    bool movable(const MovableWorker& worker, const Vacancy& to) const {
        if (worker.vacancy == &to || !worker.given || worker.given->building != worker.building)
            return false;
        const bool settledIn = sim_.now() - worker.given->since >= plans_.leastStay;
        if (counts_[indexOf(*worker.vacancy)] <= quotas_[indexOf(*worker.vacancy)])
            return settledIn && stalled(*worker.given);
        return settledIn || worker.vacancy->least == 0;
    }

    /// What it costs to take a worker from where it is.
    int lossOf(const MovableWorker& worker) const {
        if (!worker.vacancy)
            return -2;
        const Vacancy& from = *worker.vacancy;
        return counts_[indexOf(from)] <= std::max(from.least, from.toBeInTime) ? from.priority : -1;
    }

    /// Sends up to `wanted` workers: the free, then those that others can best spare, the nearest first.
    bool fill(Vacancy& vacancy, int wanted, bool takesOthers) {
        const auto hasRoom = [&](const Vacancy::Opening& opening) {
            return crews_[opening.building.index] < opening.most;
        };
        if (wanted <= 0 || std::ranges::none_of(vacancy.openings, hasRoom))
            return false;
        const auto available = [&](const MovableWorker& worker) {
            return !worker.vacancy || (takesOthers && movable(worker, vacancy));
        };
        std::vector<Candidate> candidates;
        for (MovableWorker& worker : workers_)
            if (available(worker))
                candidates.push_back({.settled = !worker.given || worker.given->leavingSince == never,
                                      .worker = &worker,
                                      .at = sim_.body(worker.agent).at});
        const int before = wanted;
        for (const Vacancy::Opening& opening : vacancy.openings) {
            if (wanted == 0 || !hasRoom(opening))
                continue;
            std::erase_if(candidates, [&](const Candidate& each) { return each.worker->vacancy == &vacancy; });
            const Place place = sim_.placeOf(opening.building);
            for (Candidate& each : candidates) {
                each.loss = lossOf(*each.worker);
                each.walk = leastCost(Place::tile(each.at), place);
            }
            // Most openings take one worker, so the rest are put in order only if it comes to them.
            for (auto next = candidates.begin(); next != candidates.end() && wanted > 0 && hasRoom(opening); ++next) {
                if (next == candidates.begin())
                    std::iter_swap(next, std::ranges::min_element(candidates, {}, &Candidate::rank));
                else if (next == candidates.begin() + 1)
                    std::ranges::sort(next, candidates.end(), {}, &Candidate::rank);
                if (available(*next->worker) && canWalk(next->worker->agent, opening.building, Passage::Safe)) {
                    put(*next->worker, vacancy, opening.building);
                    --wanted;
                }
            }
        }
        return wanted < before;
    }

    /// Half of a crowd is divided by priority alone. Otherwise a small piece of work, or one that comes up when
    /// everybody has a job, would be left with one worker beside hundreds.
    void giveFairShares() {
        std::int64_t weights = 0;
        for (const Vacancy& vacancy : plan_.vacancies)
            weights += vacancy.priority + 1;
        for (const Vacancy& vacancy : plan_.vacancies) {
            std::int64_t places = 0;
            std::int64_t assigned = 0;
            for (const Vacancy::Opening& opening : vacancy.openings) {
                places += opening.most;
                assigned += crew_.assignedAt(opening.building);
            }
            const std::int64_t share = std::int64_t{crew_.crowd()} * (vacancy.priority + 1) / (2 * weights);
            int& quota = quotas_[indexOf(vacancy)];
            quota = std::max(quota, static_cast<int>(std::min({assigned + share, places, vacancy.pieces})));
        }
        for (Vacancy& vacancy : plan_.vacancies)
            fill(vacancy, quotas_[indexOf(vacancy)] - counts_[indexOf(vacancy)], true);
    }

    /// Shares out free workers in proportion to work and priority. Workers who have a use already are not shared out
    /// anew.
    void shareOutTheRest() {
        std::vector<Vacancy*> open;
        open.reserve(plan_.vacancies.size());
        for (Vacancy& vacancy : plan_.vacancies)
            open.push_back(&vacancy);
        auto free = std::ranges::count(workers_, nullptr, &MovableWorker::vacancy);
        while (free > 0 && !open.empty()) {
            const auto most = std::ranges::max_element(open, {}, [&](const Vacancy* vacancy) {
                return vacancy->work / (counts_[indexOf(*vacancy)] + 1) * (vacancy->priority + 1);
            });
            // A crowd goes in large groups, so that the time stays near linear.
            const int before = counts_[indexOf(**most)];
            if (fill(**most, static_cast<int>(1 + free / 16), false))
                free -= counts_[indexOf(**most)] - before;
            else
                open.erase(most);
        }
    }

    void assign(MovableWorker& worker, Command command) {
        const std::string name = sim_.nameOf(worker.agent);
        const std::string to = sim_.nameOf(worker.building);
        const std::int32_t step = worker.vacancy->steps[0];
        const Recipe* recipe = sim_.typeOf(worker.building).firstRecipe();
        const std::string task = recipe && recipe->becomes ? "build " + to : to;
        if (command(Value::object({{"do", "assign"}, {"agent", name}, {"to", to}}),
                    worker.given
                        ? fmt::format("Moved {} from {} to {}", name, sim_.nameOf(worker.given->building), task)
                        : fmt::format("Assigned {} to {}", name, task),
                    step, worker.agent))
            worker.given = GivenJob{worker.agent, worker.building, plan_.steps[step].goal, sim_.now()};
    }

    const ColonyView& colony_;
    const SimView& sim_;
    const PlanRules& plans_;
    const Crew& crew_;
    BrainState& brain_;
    Plan& plan_;
    std::vector<MovableWorker> workers_;
    /// The number of workers that each vacancy has, and how many of them have been promised to it so far.
    std::vector<int> counts_;
    std::vector<int> quotas_;
    /// The number of workers at each object.
    std::vector<int> crews_;
};

} // namespace

bool assignedByUser(const SimView& sim, AgentId agent) {
    return std::ranges::any_of(sim.intent(agent).queue,
                               [](const Entry& entry) { return entry.isJob && entry.queued.by != Stamp::By::Planner; });
}

Crew::Crew(const ColonyView& colony, BrainState& brain)
    : owned_(colony.sim().agentCount()), starts_(colony.sim().objectCount() + 1) {
    const SimView& sim = colony.sim();
    std::vector<std::pair<ObjectId, AgentId>> jobs;
    jobs.reserve(colony.workers().size());
    for (const AgentId agent : colony.workers()) {
        if (!assignedByUser(sim, agent)) {
            own.push_back(agent);
            owned_[agent.index] = true;
        }
        for (const Entry& entry : sim.intent(agent).queue) {
            if (const ObjectId building = entry.target.object(); entry.isJob && building) {
                jobs.emplace_back(building, agent);
                ++starts_[building.index];
            }
        }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    byBuilding_.resize(jobs.size());
    for (const auto& [building, agent] : jobs | std::views::reverse)
        byBuilding_[--starts_[building.index]] = agent;
    std::erase_if(brain.givenJobs, [&](const GivenJob& given) {
        return !owns(given.agent) || !jobAt(sim, given.agent, given.building);
    });
}

bool releaseLeavers(const SimView& sim, BrainState& brain, Command command) {
    bool waiting = false;
    std::vector<GivenJob> kept;
    for (GivenJob given : brain.givenJobs) {
        if (given.leavingSince != never && jobAt(sim, given.agent, given.building) &&
            !assignedByUser(sim, given.agent)) {
            if (mustDeliverFirst(sim, given))
                waiting = true;
            else if (takeOff(sim, given, brain.plan, command))
                continue;
        }
        kept.push_back(given);
    }
    brain.givenJobs = std::move(kept);
    return waiting;
}

bool staff(const ColonyView& colony, const Crew& crew, BrainState& brain, Plan& plan, Command command) {
    Staffer staffer(colony, crew, brain, plan);
    staffer.decide();
    const bool waiting = staffer.giveOrders(command);
    staffer.describe();
    return waiting;
}

} // namespace reeve
