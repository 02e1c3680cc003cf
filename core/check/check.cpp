#include "core/check/check.h"

#include "core/behavior/tasks.h"
#include "core/causes/near_misses.h"
#include "core/check/rule_flaws.h"
#include "core/check/skipped_orders.h"
#include "core/check/supply.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/where.h"
#include "core/sim/simulation.h"
#include "core/wording/colony.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using namespace explain;

/// A state, with its target, that an agent is going to try.
struct Task {
    AgentId agent;
    StateId state;
    Ref target;

    auto operator<=>(const Task&) const = default;
};

/// Whether that has been possible at any point so far.
struct TaskCheck {
    /// The categories in which an order queues it.
    CategorySet categories = 0;
    bool allowed = false;
    bool served = false;
    /// Its first failure for good. If it is served, one that only goods yet to come would mend.
    Obstacle obstacle;
    GoodSet sought;
    /// The failure in words, and what is nearly right, as things stood then.
    Fact clause;
    Cause nearMiss;
};

class Checker {
public:
    explicit Checker(const Scenario& scenario)
        : scenario_(scenario), frozen_(withoutOrders(scenario)), sim_(frozen_.sim()), rules_(sim_.rules),
          supply_(sim_) {}

    std::vector<Problem> problems(Progress* progress) {
        std::multimap<Tick, std::size_t> agenda;
        for (std::size_t index = 0; index < scenario_.orders.size(); ++index)
            agenda.emplace(scenario_.orders[index].tick, index);
        RefusedOrders refused;
        for (std::size_t index = 0; index < sim_.agentCount(); ++index)
            noteWants(AgentId(index));
        Tick tick = 0;
        for (const auto& [due, index] : agenda) {
            if (progress && progress->cancelled())
                return {};
            if (std::exchange(tick, due) != due)
                judge();
            Order order = scenario_.orders[index];
            order.tick = 0;
            if (const Applied applied = frozen_.give(order); !applied)
                refused[index] = applied.error();
            supply_.noteChanges();
            const Value& agent = order.written["agent"];
            if (const AgentId id = sim_.find((agent.isObject() ? agent["id"] : agent).text()).agent())
                noteWants(id);
            worldChanged_ = worldChanged_ || !agent.isString() || order.written.has("schedule");
        }
        judge();
        supply_.settle();
        for (const auto& [want, outlook] : outlooks_)
            if (!isExcused(want, outlook))
                conclude(want, outlook);
        for (Problem& problem : found_) {
            Things agents;
            for (const std::string& id : problem.agents)
                agents.push_back({id});
            problem.what = say::agentsDo(agents, problem.what);
        }
        checkKindsOfWork();
        std::ranges::move(flawsOfGuards(rules_), std::back_inserter(found_));
        std::ranges::move(flawsOfNeeds(sim_, allowed_), std::back_inserter(found_));
        for (const StateDef& state : rules_.states)
            std::ranges::move(flawsOfState(rules_, rules_.states.idOf(state), busyUsers(rules_.states.idOf(state))),
                              std::back_inserter(found_));
        std::vector<Problem> all = skippedOrders(scenario_, refused, progress);
        std::ranges::move(found_, std::back_inserter(all));
        return all;
    }

private:
    static std::shared_ptr<const Scenario> withoutOrders(const Scenario& scenario) {
        auto copy = std::make_shared<Scenario>(scenario);
        copy->orders.clear();
        return copy;
    }

    void noteWants(AgentId agent) {
        const auto note = [&](StateId state, Ref target, CategorySet categories) {
            const auto [outlook, isNew] = outlooks_.try_emplace({agent, state, target});
            outlook->second.categories |= categories;
            if (isNew)
                fresh_.push_back(outlook->first);
            supply_.noteTask(agent, state, target);
        };
        for (const NeedId id : sim_.typeOf(agent).needs)
            if (const NeedDef& need = rules_.needs[id]; need.queues && (need.rate < 0 || !need.during.empty()))
                note(need.queues, {}, 0);
        for (const Entry& entry : sim_.mind(agent).queue)
            if (entry.asked && !isClosedToIt(agent, entry))
                note(entry.state, entry.target, setOf(entry.asked->category));
        for (const Trigger& trigger : sim_.typeOf(agent).triggers)
            supply_.noteTask(agent, trigger.state, {});
        itemFor(allowed_, agent) |= everAllowed(agent);
    }

    /// Whether a task belongs to another, or asks for what the agent does not start with.
    bool isClosedToIt(AgentId agent, const Entry& entry) {
        if (!entry.work)
            return false;
        shared_.insert({agent, entry.state, entry.target});
        doneKinds_.insert(entry.work);
        return reeve::obstacleOf(sim_, agent, taskSearch(sim_, entry)) == reason::owned;
    }

    /// A task is no flaw if it is merely closed, or if another can do it.
    bool isExcused(const Task& want, const TaskCheck& outlook) const {
        // What the dead have owned is free for all.
        const auto isGone = [&](const Body& body) { return !body.alive(); };
        if (outlook.obstacle.reason == reason::owned && std::ranges::any_of(sim_.world().bodies, isGone))
            return true;
        return shared_.contains(want) && outlook.obstacle &&
               (sim_.accepts(want.state, want.target, outlook.obstacle.reason) ||
                std::ranges::any_of(outlooks_, [&](const auto& other) {
                    return other.first.state == want.state && other.first.target == want.target &&
                           other.second.served && !other.second.obstacle;
                }));
    }

    /// Buildings whose kind of work nobody ever does.
    void checkKindsOfWork() {
        for (ObjectId id(0); id.index < sim_.objectCount(); ++id.index) {
            const WorkId kind = sim_.object(id).removed ? WorkId() : sim_.typeOf(id).work;
            const auto doesIt = [&](const auto& each) {
                return each.first.target.object() && sim_.typeOf(each.first.target.object()).work == kind;
            };
            const auto isHere = [&](const auto& each) { return each.first.target == Ref(id); };
            if (!kind || scenario_.goals)
                continue;
            if (const AgentId owner = sim_.ownerOf(id); owner && std::ranges::none_of(outlooks_, isHere))
                found_.push_back(
                    {.kind = "no_worker",
                     .label = "nobody does it",
                     .what = say::ownerDoesNot(thing(sim_, id), thing(sim_, owner), rules_.works[kind].name),
                     .objects = {sim_.nameOf(id)},
                     .where = where::objectKey(scenario_, sim_.nameOf(id), sim_.object(id).type, "owner",
                                               [](const ObjectSpec&) { return true; })});
            else if (!doneKinds_.contains(kind) && std::ranges::none_of(outlooks_, doesIt) &&
                     byKey_.try_emplace("work " + rules_.works[kind].name, found_.size()).second)
                found_.push_back({.kind = "no_worker",
                                  .label = "nobody does it",
                                  .what = say::nobodyDoes(rules_.works[kind].name, thing(sim_, id)),
                                  .objects = {sim_.nameOf(id)},
                                  .where = where::work(rules_, kind)});
        }
    }

    /// Those who run the state, and have needs, hours or another task as well.
    std::vector<std::string> busyUsers(StateId state) const {
        std::vector<std::string> users;
        for (auto each = outlooks_.begin(); each != outlooks_.end(); ++each) {
            const AgentId agent = each->first.agent;
            const bool hasMore = (each != outlooks_.begin() && std::prev(each)->first.agent == agent) ||
                                 (std::next(each) != outlooks_.end() && std::next(each)->first.agent == agent);
            if (each->first.state == state && (hasMore || sim_.mind(agent).schedule) &&
                (users.empty() || users.back() != sim_.nameOf(agent)))
                users.push_back(sim_.nameOf(agent));
        }
        return users;
    }

    CategorySet everAllowed(AgentId agent) const {
        const ScheduleId schedule = sim_.mind(agent).schedule;
        CategorySet ever = schedule ? setOf(category::any) | setOf(category::scared) : ~CategorySet{0};
        if (schedule)
            for (const Schedule::Span& span : rules_.schedules[schedule].spans)
                ever |= span.allowed;
        for (const NeedId need : sim_.typeOf(agent).needs)
            if (const auto& low = rules_.needs[need].low; low && (ever & setOf(low->replaces)) != 0)
                ever |= setOf(low->with);
        return ever;
    }

    /// Checks the new tasks, and after a change to the world all those not yet known to work.
    void judge() {
        std::vector<Task> wants = std::exchange(fresh_, {});
        if (std::exchange(worldChanged_, false))
            wants.insert(wants.end(), unsettled_.begin(), unsettled_.end());
        // Agents who can walk to each other get the same answer.
        std::map<std::tuple<StateId, Ref, TypeId>, std::pair<Pos, const TaskCheck*>> last;
        for (const Task& want : wants) {
            TaskCheck& outlook = outlooks_[want];
            if (!sim_.body(want.agent).alive() || (want.target && !sim_.world().exists(want.target)))
                continue;
            outlook.allowed =
                outlook.allowed || outlook.categories == 0 || (everAllowed(want.agent) & outlook.categories) != 0;
            const Pos at = sim_.body(want.agent).at;
            auto& [lastAt, lastOutlook] = last[{want.state, want.target, sim_.body(want.agent).type}];
            // Owners and guards tell agents apart.
            const bool areAlike = sim_.world().belongings.empty() && rules_.skills.size() == 0;
            if (!outlook.served && lastOutlook && areAlike &&
                sim_.navigator().connected(at, Place::tile(lastAt), Passage::Safe)) {
                outlook = {outlook.categories,  outlook.allowed,     lastOutlook->served,  lastOutlook->obstacle,
                           lastOutlook->sought, lastOutlook->clause, lastOutlook->nearMiss};
            } else if (!outlook.served) {
                tryOut(want, outlook);
                lastAt = at;
                lastOutlook = &outlook;
            }
            if (outlook.allowed && outlook.served)
                unsettled_.erase(want);
            else
                unsettled_.insert(want);
        }
    }

    void tryOut(const Task& want, TaskCheck& outlook) const {
        outlook = {outlook.categories, outlook.allowed, true};
        for (const Failure& failure : forecast(sim_, want.agent, want.state, want.target)) {
            const bool forGood = isForGood(want.agent, failure);
            if (!outlook.served || !(forGood || (failure.reason == reason::depleted && failure.search->types)))
                continue;
            outlook.served = !forGood;
            outlook.obstacle = failingWith({want.agent, want.state, want.target}, failure);
            outlook.sought = soughtGoods(sim_, want.agent, *failure.search);
            outlook.clause = clauseOf(sim_, outlook.obstacle);
            for (const NearMiss& miss : nearMisses(sim_, outlook.obstacle))
                outlook.nearMiss = miss.cause;
        }
    }

    bool isInPlay(const TypeDef& type) const {
        const TypeId id = rules_.types.idOf(type);
        return sim_.index().objectCount(id) > 0 || std::ranges::any_of(rules_.types, [&](const TypeDef& site) {
                   return site.firstRecipe() && site.firstRecipe()->becomes == id &&
                          sim_.index().objectCount(rules_.types.idOf(site)) > 0;
               });
    }

    /// Whether the failure is permanent: nothing that happens in a run could mend it.
    bool isForGood(AgentId agent, const Failure& failure) const {
        const Search& search = *failure.search;
        const ReasonId why = failure.reason;
        if (why == reason::destinationFull)
            return search.only.object() && sim_.object(search.only.object()).capacity == 0;
        // A lock on a site goes when that is finished.
        if (why == reason::locked)
            return std::ranges::all_of(sim_.world().locks,
                                       [&](ObjectId lock) { return sim_.typeOf(lock).recipes.empty(); }) &&
                   !hasDiggingSites();
        if (why == reason::notAccepted && search.only.object())
            return std::ranges::all_of(sim_.storeRules(search.only.object()),
                                       [](const StoreRule& rule) { return rule.upTo == 0; });
        if (why != reason::owned && why != reason::noneExist && why != reason::outOfRadius && why != reason::depleted &&
            why != reason::unreachable && why != reason::unsafe)
            return false;
        if (search.centre.agent() || (why == reason::unsafe && hasWalkingThreats()) ||
            (why == reason::unreachable && opensByFelling(agent, search)))
            return false;
        if (!search.types || why == reason::unreachable || why == reason::unsafe)
            return true;
        // Whether goods will come is known only once all the jobs have been given.
        if (why == reason::depleted)
            return false;
        const GoodSet sought = soughtGoods(sim_, agent, search);
        const bool canDrop = std::ranges::any_of(rules_.types, [&](const TypeDef& type) {
            const bool leavesGoods = type.firstRecipe() && type.firstRecipe()->becomesTile;
            return (leavesGoods ||
                    (type.job && type.job->from != search.types && (rules_[type.job->goods] & sought).any())) &&
                   isInPlay(type);
        });
        return std::ranges::none_of(rules_[search.types].types, [&](TypeId id) {
            const TypeDef& type = rules_.types[id];
            const auto becomesIt = [&](const TypeDef& site) {
                return site.firstRecipe() && site.firstRecipe()->becomes == id && isInPlay(site);
            };
            const bool isBuiltLater = why == reason::owned ? std::ranges::any_of(rules_.types, becomesIt)
                                                           : isInPlay(type) && sim_.index().objectCount(id) == 0;
            return type.isAgent || (id == rules_.settings.dropped && canDrop && !search.offered) || isBuiltLater;
        });
    }

    /// Whether finishing it leaves its tiles open.
    bool opensGround(const TypeDef& site) const {
        const Recipe* recipe = site.firstRecipe();
        return recipe &&
               (recipe->becomesTile ? !blocksWalking(*recipe->becomesTile)
                                    : recipe->becomes && site.blocks && !rules_.types[recipe->becomes].blocks);
    }

    bool hasDiggingSites() const {
        return std::ranges::any_of(rules_.types,
                                   [&](const TypeDef& type) { return opensGround(type) && isInPlay(type); });
    }

    bool hasWalkingThreats() const {
        return std::ranges::any_of(rules_.types, [&](const TypeDef& type) {
            return type.danger && !sim_.index().agents(rules_.types.idOf(type)).empty();
        });
    }

    /// Whether there is a way once the resources that some job works on have become stumps.
    bool opensByFelling(AgentId agent, const Search& search) const {
        if (!felled_ || felledAt_ != sim_.world().journal.size()) {
            felled_ = sim_.navigator();
            felledAt_ = sim_.world().journal.size();
            for (ObjectId id(0); id.index < sim_.objectCount(); ++id.index)
                if (!sim_.object(id).removed && opensGround(sim_.typeOf(id)))
                    sim_.object(id).area.forEach([&](Pos at) { felled_->setTile(at, Ground::Floor, false); });
            // Only a worker who gets to the building fells anything, and that may open the way to another.
            std::set<Ref> done;
            for (std::size_t before = noIndex; std::exchange(before, done.size()) != done.size();)
                for (const auto& [want, outlook] : outlooks_)
                    if (want.target.object() && sim_.world().exists(want.target) && !done.contains(want.target) &&
                        felled_->connected(sim_.body(want.agent).at, sim_.placeOf(want.target), Passage::Any)) {
                        done.insert(want.target);
                        fellAround(want);
                    }
        }
        return std::ranges::any_of(candidatesOf(sim_, agent, search), [&](const Refused& each) {
            return each.reason == reason::unreachable &&
                   felled_->connected(sim_.body(agent).at, sim_.placeOf(each.ref), Passage::Any);
        });
    }

    void fellAround(const Task& job) const {
        for (const Search& search : searchesOf(sim_, job.agent, job.state, job.target))
            if (search.types && search.holding)
                survey(sim_, job.agent, search, [&](Ref each, ReasonId refusal) {
                    if (refusal != reason::outOfRadius && each.object() &&
                        sim_.typeOf(each.object()).whenEmpty == TypeDef::WhenEmpty::Stump)
                        sim_.world().areaOf(each).forEach([&](Pos at) { felled_->setTile(at, Ground::Floor, false); });
                });
    }

    /// For a job that gets some of its recipe's inputs, or fetches none: whether the others ever come.
    void checkInputs(const Task& want) {
        const TypeId type = sim_.world().typeOf(want.target);
        const GoodSet lacking =
            rules_.types[type].job && rules_.types[type].job->state == want.state ? supply_.neverGets(type) : GoodSet();
        if (lacking.none())
            return;
        const Fact goods = goodsFact(rules_, lacking);
        const Supply::Gap gap = supply_.gapAt(type);
        add(fmt::format("inputs {}", type.index),
            {.kind = rules_.reasons[reason::missingInputs].name,
             .label = labelOf(rules_, reason::missingInputs),
             .title = say::titleNone(goods, say::forThing(thing(sim_, want.target))),
             .what =
                 say::canNever(rules_.states[want.state].name, {}, say::neverGetsInput(thing(sim_, want.target), goods),
                               {gap.ring.empty() ? gap.why : Fact()}),
             .where = gap.why && gap.ring.empty() ? gap.where : where::recipe(rules_, type, "inputs")},
            want);
    }

    void conclude(const Task& want, const TaskCheck& outlook) {
        const std::string& state = rules_.states[want.state].name;
        const Obstacle& obstacle = outlook.obstacle;
        if (obstacle && (!outlook.served || !supply_.refills(*obstacle.search(), outlook.sought))) {
            const Supply::Gap gap =
                outlook.served ? supply_.gapFor(obstacle.search()->types, outlook.sought) : Supply::Gap();
            const Fact why = gap.why ? gap.why : outlook.nearMiss.what;
            if (!gap.ring.empty())
                add(fmt::format("ring {}", gap.ring.begin()->index),
                    {.kind = "recipe_ring", .label = "ring of recipes", .what = gap.why, .where = gap.where}, want);
            else
                add(fmt::format("{} {} {}", obstacle.reason.index, want.state.index, want.target.bits()),
                    {.kind = rules_.reasons[obstacle.reason].name,
                     .label = labelOf(rules_, obstacle.reason),
                     .title = titleOf(sim_, obstacle),
                     .what = say::canNever(state, thing(sim_, want.target), outlook.clause, {why}),
                     .where = gap.why ? gap.where : outlook.nearMiss.where},
                    want);
        } else if (want.target.object())
            checkInputs(want);
        const ScheduleId schedule = sim_.mind(want.agent).schedule;
        if (outlook.allowed || !schedule || !unsettled_.contains(want))
            return;
        RuleNames names;
        for (std::size_t index = 0; index < rules_.categories.size(); ++index)
            if ((outlook.categories & setOf(CategoryId(index))) != 0)
                names.emplace_back(rules_.categories[CategoryId(index)].name);
        add(fmt::format("never {} {}", schedule.index, want.state.index),
            {.kind = "never_allowed",
             .label = "never allowed",
             .what = say::mayNever(state, rules_.schedules[schedule].name, names),
             .where = where::schedule(scenario_, schedule)},
            want);
    }

    void add(const std::string& key, Problem problem, const Task& want) {
        const auto [known, isNew] = byKey_.try_emplace(key, found_.size());
        if (isNew)
            found_.emplace_back(std::move(problem)).state = rules_.states[want.state].name;
        Problem& entry = found_[known->second];
        if (entry.agents.empty() || entry.agents.back() != sim_.nameOf(want.agent))
            entry.agents.push_back(sim_.nameOf(want.agent));
        if (want.target.object() && std::ranges::count(entry.objects, sim_.nameOf(want.target)) == 0)
            entry.objects.push_back(sim_.nameOf(want.target));
    }

    const Scenario& scenario_;
    Simulation frozen_;
    const SimView& sim_;
    const Rules& rules_;
    Supply supply_;
    /// By agent, what it has been allowed at any point.
    std::vector<CategorySet> allowed_;
    std::map<Task, TaskCheck> outlooks_;
    std::vector<Task> fresh_;
    std::set<Task> unsettled_;
    /// Those that come from kinds of work.
    std::set<Task> shared_;
    std::set<WorkId> doneKinds_;
    bool worldChanged_ = false;
    mutable std::optional<Navigator> felled_;
    mutable std::size_t felledAt_ = 0;
    std::vector<Problem> found_;
    std::map<std::string, std::size_t> byKey_;
};

} // namespace

std::vector<Problem> check(const Scenario& scenario, Progress* progress) {
    return Checker(scenario).problems(progress);
}

} // namespace reeve
