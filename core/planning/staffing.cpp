#include "core/planning/plan.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using Post = BrainState::Post;

const Entry* jobAt(const SimView& sim, AgentId agent, ObjectId building) {
    for (const Entry& entry : sim.mind(agent).queue)
        if (entry.isJob && entry.target == Ref(building))
            return &entry;
    return nullptr;
}

/// A worker that the brain may move, and what this round makes of it.
struct Hand {
    AgentId agent;
    std::optional<Post> post;
    /// Where it is to be, and for which want. Nothing if it is free.
    ObjectId building;
    Want* want = nullptr;
};

class Staffer {
public:
    Staffer(const Colony& colony, const Crew& crew, BrainState& brain, Plan& plan)
        : colony_(colony), sim_(colony.sim()), plans_(colony.plans()), crew_(crew), brain_(brain), plan_(plan),
          counts_(plan.wants.size()), quotas_(plan.wants.size()) {
        std::map<ObjectId, Want*> wantAt;
        for (Want& want : plan.wants) {
            for (const Want::Opening& opening : want.openings) {
                wantAt[opening.building] = &want;
                for (const AgentId agent : crew.at(opening.building))
                    if (assignedByUser(sim_, agent))
                        count(want, opening.building, 1);
            }
        }
        auto post = brain.posts.begin();
        for (const AgentId agent : crew.own) {
            Hand& hand = hands_.emplace_back(Hand{agent});
            if (post == brain.posts.end() || post->agent != agent)
                continue;
            hand.post = *post++;
            if (const auto want = wantAt.find(hand.post->building); want != wantAt.end() && !cutOff(*hand.post))
                put(hand, *want->second, want->first);
        }
    }

    void decide() {
        // Within one priority, everything gets going before anything is hurried.
        std::vector<std::tuple<int, bool, std::size_t>> claims;
        for (std::size_t at = 0; at < plan_.wants.size(); ++at)
            for (const bool hurries : {false, true})
                claims.emplace_back(-plan_.wants[at].priority, hurries, at);
        std::ranges::sort(claims);
        for (const auto& [rank, hurries, at] : claims) {
            Want& want = plan_.wants[at];
            quotas_[at] = std::max(want.least, hurries ? want.toBeInTime : 0);
            fill(want, quotas_[at] - counts_[at], true);
        }
        shareOutTheRest();
    }

    bool giveOrders(Command command) {
        bool waiting = false;
        brain_.posts.clear();
        for (Hand& hand : hands_) {
            if (hand.post && hand.post->building == hand.building) {
                hand.post->goal = plan_.steps[hand.want->steps[0]].goal;
                hand.post->leavingSince = never;
            } else if (hand.post && mustDeliverFirst(*hand.post)) {
                waiting = true;
            } else if (hand.building) {
                assign(hand, command);
            } else if (hand.post) {
                const std::string name = sim_.nameOf(hand.agent);
                const auto goal = std::ranges::find(plan_.steps, hand.post->goal, &PlanStep::goal);
                if (command(Value::object({{"do", "stop"}, {"agent", name}}),
                            fmt::format("Took {} off {}", name, sim_.nameOf(hand.post->building)),
                            static_cast<std::int32_t>(goal - plan_.steps.begin()), hand.agent))
                    hand.post.reset();
            }
            if (hand.post)
                brain_.posts.push_back(*hand.post);
        }
        return waiting;
    }

    void describe() {
        for (const Want& want : plan_.wants) {
            std::vector<AgentId> agents;
            std::string trouble = crew_.own.empty() ? "" : "waiting for a worker";
            bool works = false;
            const auto note = [&](AgentId agent, ObjectId building) {
                agents.push_back(agent);
                const Entry* job = jobAt(sim_, agent, building);
                if (job && !job->failures.empty() && job->retryAt > sim_.now())
                    trouble = fmt::format("{} is held up: {}", sim_.nameOf(agent),
                                          sim_.rules.reasons[job->failures.back().reason].phrase);
                else
                    works = true;
            };
            for (const Hand& hand : hands_)
                if (hand.want == &want)
                    note(hand.agent, hand.building);
            for (const Want::Opening& opening : want.openings)
                for (const AgentId agent : crew_.at(opening.building))
                    if (assignedByUser(sim_, agent))
                        note(agent, opening.building);
            for (const std::int32_t index : want.steps) {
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
    std::size_t indexOf(const Want& want) const { return static_cast<std::size_t>(&want - plan_.wants.data()); }

    void count(const Want& want, ObjectId building, int change) {
        counts_[indexOf(want)] += change;
        crews_[building] += change;
    }

    void put(Hand& hand, Want& want, ObjectId building) {
        if (hand.want)
            count(*hand.want, hand.building, -1);
        hand.want = &want;
        hand.building = building;
        count(want, building, 1);
    }

    bool canWalk(AgentId agent, ObjectId building, Passage passage) const {
        return sim_.navigator().connected(sim_.body(agent).at, sim_.placeOf(building),
                                          sim_.typeOf(agent).fearless ? Passage::Any : passage);
    }

    /// Whatever the plan expected, the job has kept failing.
    bool stalled(const Post& post) const {
        const Entry& job = *jobAt(sim_, post.agent, post.building);
        return !job.failures.empty() && sim_.now() - job.failingSince >= plans_.patience;
    }

    bool cutOff(const Post& post) const {
        return !canWalk(post.agent, post.building, stalled(post) ? Passage::Safe : Passage::Any);
    }

    /// A worker stays where a more important claim needs it, or where it has only just been sent and has work.
    bool movable(const Hand& hand, const Want& to) const {
        if (hand.want == &to || !hand.post || hand.post->building != hand.building)
            return false;
        const bool settledIn = sim_.now() - hand.post->since >= plans_.leastStay;
        if (counts_[indexOf(*hand.want)] <= quotas_[indexOf(*hand.want)])
            return settledIn && stalled(*hand.post);
        return settledIn || hand.want->least == 0;
    }

    /// Sends up to `wanted` workers: the free, then those that others can best spare, the nearest first.
    bool fill(Want& want, int wanted, bool takesOthers) {
        const int before = wanted;
        for (const Want::Opening& opening : want.openings) {
            if (wanted <= 0 || crews_[opening.building] >= opening.most)
                continue;
            std::vector<std::tuple<int, bool, Cost, Hand*>> candidates;
            for (Hand& hand : hands_) {
                if ((hand.want && !(takesOthers && movable(hand, want))) ||
                    !canWalk(hand.agent, opening.building, Passage::Safe))
                    continue;
                const bool needed =
                    hand.want && counts_[indexOf(*hand.want)] <= std::max(hand.want->least, hand.want->toBeInTime);
                candidates.emplace_back(
                    !hand.want ? -2
                    : needed   ? hand.want->priority
                               : -1,
                    !hand.post || hand.post->leavingSince == never,
                    leastCost(Place::tile(sim_.body(hand.agent).at), sim_.placeOf(opening.building)), &hand);
            }
            std::ranges::sort(candidates);
            for (const auto& [loss, settled, walk, hand] : candidates) {
                if (wanted > 0 && crews_[opening.building] < opening.most && (!hand->want || movable(*hand, want))) {
                    put(*hand, want, opening.building);
                    --wanted;
                }
            }
        }
        return wanted < before;
    }

    /// In proportion to the work and its priority. Workers who have a use already are not shared out anew.
    void shareOutTheRest() {
        std::vector<Want*> open;
        open.reserve(plan_.wants.size());
        for (Want& want : plan_.wants)
            open.push_back(&want);
        auto free = std::ranges::count(hands_, nullptr, &Hand::want);
        while (free > 0 && !open.empty()) {
            const auto most = std::ranges::max_element(open, {}, [&](const Want* want) {
                return want->work / (counts_[indexOf(*want)] + 1) * (want->priority + 1);
            });
            // A crowd goes in large groups, so that the time stays near linear.
            const int before = counts_[indexOf(**most)];
            if (fill(**most, static_cast<int>(1 + free / 16), false))
                free -= counts_[indexOf(**most)] - before;
            else
                open.erase(most);
        }
    }

    /// A load that another job cannot use would be dropped on the ground.
    bool mustDeliverFirst(Post& post) const {
        const Entry* running = sim_.mind(post.agent).runningEntry();
        if (sim_.body(post.agent).load.count == 0 || !running || !running->isJob)
            return false;
        post.leavingSince = std::min(post.leavingSince, sim_.now());
        return sim_.now() - post.leavingSince < plans_.patience;
    }

    void assign(Hand& hand, Command command) {
        const std::string name = sim_.nameOf(hand.agent);
        const std::string to = sim_.nameOf(hand.building);
        const std::int32_t step = hand.want->steps[0];
        const std::optional<Recipe>& recipe = sim_.typeOf(hand.building).recipe;
        const std::string task = recipe && recipe->becomes ? "build " + to : to;
        if (command(Value::object({{"do", "assign"}, {"agent", name}, {"to", to}}),
                    hand.post ? fmt::format("Moved {} from {} to {}", name, sim_.nameOf(hand.post->building), task)
                              : fmt::format("Assigned {} to {}", name, task),
                    step, hand.agent))
            hand.post = Post{hand.agent, hand.building, plan_.steps[step].goal, sim_.now()};
    }

    const Colony& colony_;
    const SimView& sim_;
    const PlanRules& plans_;
    const Crew& crew_;
    BrainState& brain_;
    Plan& plan_;
    std::vector<Hand> hands_;
    /// By want: the workers that it has, and how many of them have been promised to it so far.
    std::vector<int> counts_;
    std::vector<int> quotas_;
    std::map<ObjectId, int> crews_;
};

} // namespace

bool assignedByUser(const SimView& sim, AgentId agent) {
    return std::ranges::any_of(sim.mind(agent).queue,
                               [](const Entry& entry) { return entry.isJob && entry.queued.by != Stamp::By::Planner; });
}

Crew::Crew(const Colony& colony, BrainState& brain) {
    const SimView& sim = colony.sim();
    for (const AgentId agent : colony.workers()) {
        if (!assignedByUser(sim, agent))
            own.push_back(agent);
        for (const Entry& entry : sim.mind(agent).queue)
            if (entry.isJob)
                byBuilding[entry.target.object()].push_back(agent);
    }
    std::erase_if(brain.posts, [&](const Post& post) {
        return !std::ranges::binary_search(own, post.agent) || !jobAt(sim, post.agent, post.building);
    });
}

const std::vector<AgentId>& Crew::at(ObjectId building) const {
    static const std::vector<AgentId> nobody;
    const auto found = byBuilding.find(building);
    return found == byBuilding.end() ? nobody : found->second;
}

bool staff(const Colony& colony, const Crew& crew, BrainState& brain, Plan& plan, Command command) {
    Staffer staffer(colony, crew, brain, plan);
    staffer.decide();
    const bool waiting = staffer.giveOrders(command);
    staffer.describe();
    return waiting;
}

} // namespace reeve
