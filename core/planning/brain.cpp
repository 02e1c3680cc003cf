#include "core/planning/brain.h"

#include "core/base/hash.h"
#include "core/planning/planner.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// The wait for the next round while a worker is about to deliver its load, or a new site has no workers yet.
constexpr Tick soon = 10;

/// Whether the map was changed from outside since the last round, so that there may be a site after all.
bool mapWasEdited(const SimView& sim) {
    const auto& journal = sim.world().journal;
    const Tick since = sim.now() - sim.rules.plans->thinksEvery;
    for (std::size_t at = journal.size(); at > 0 && journal[at - 1].stamp.tick >= since; --at)
        if (journal[at - 1].stamp.by == Stamp::By::Order)
            return true;
    return false;
}

void place(const SimView& sim, Plan& plan, Command command) {
    const Placement& placement = *plan.placement;
    const std::string& type = sim.rules.types[placement.becomes].name;
    int number = sim.index().objectCount(placement.becomes);
    for (const Pos at : placement.spots) {
        // A name is never used twice, so that the orders read without doubt.
        std::string id;
        while (id.empty() || sim.find(id))
            id = fmt::format("{}#{}", type, ++number);
        const Value object = Value::object({{"id", id}, {"type", sim.rules.types[placement.site].name}, {"at", at}});
        // The step words the best spot.
        const std::string where =
            at == placement.spots[0] ? plan.steps[placement.step].detail : fmt::format("({}, {})", at.x, at.y);
        command(Value::object({{"do", "place"}, {"object", object}}), fmt::format("Began {} at {}", id, where),
                placement.step, Ref(at));
    }
    if (placement.spots.size() > 1)
        plan.steps[placement.step].detail += ", and " + counted(std::ssize(placement.spots) - 1, "other");
}

/// Marks a waiting step as working if any child is, and as impossible if every child that is not met is.
void propagateStatus(std::vector<PlanStep>& steps) {
    std::vector<bool> anyChildWaits(steps.size());
    std::vector<const PlanStep*> impossibleChild(steps.size());
    for (std::size_t at = steps.size(); at-- > 0;) {
        PlanStep& step = steps[at];
        if (step.status == GoalStatus::Waiting && step.agents.empty() && !step.subject.object() &&
            impossibleChild[at] && !anyChildWaits[at]) {
            step.status = GoalStatus::Impossible;
            step.detail = (step.parent < 0 ? step.detail + ": " : "") + impossibleChild[at]->detail;
        }
        if (step.parent < 0)
            continue;
        PlanStep& parent = steps[step.parent];
        if (step.status == GoalStatus::Working && parent.status == GoalStatus::Waiting)
            parent.status = GoalStatus::Working;
        if (step.status == GoalStatus::Waiting)
            anyChildWaits[step.parent] = true;
        if (step.status == GoalStatus::Impossible)
            impossibleChild[step.parent] = &step;
    }
}

std::vector<std::string> purposeOf(const std::vector<PlanStep>& steps, std::int32_t step) {
    std::vector<std::string> titles;
    for (; step >= 0; step = steps[step].parent)
        titles.push_back(steps[step].title);
    return titles;
}

std::string lowered(std::string title) {
    title[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(title[0])));
    return title;
}

/// "to get 20 wood, to build a bed, for the goal “Have 4 beds”".
std::string phraseOf(const std::vector<std::string>& purpose) {
    std::string text;
    for (std::size_t at = 0; at + 1 < purpose.size(); ++at)
        text += "to " + lowered(purpose[at]) + ", ";
    return text + fmt::format("for the goal “{}”", purpose.back());
}

Value ordersJson(const BrainState& brain, std::int32_t goal) {
    Value orders = Value::array();
    for (std::size_t at = 0; at < brain.orders.size(); ++at)
        if (const BrainOrder& order = brain.orders[at]; order.goal == goal)
            orders.push(Value::object({{"tick", order.tick}, {"text", order.text}, {"order", order.written}}));
    return orders;
}

std::string whyNoWork(const SimView& sim, const BrainState& brain, AgentId agent) {
    const std::string name = sim.nameOf(agent);
    if (!sim.rules[sim.typeOf(agent).enemies].types.empty())
        return fmt::format("The brain keeps {} for threats, and sees none to send it to.", name);
    for (const PlanStep& step : brain.plan)
        if (step.parent < 0 && step.goal != defenceGoal && step.status == GoalStatus::Impossible)
            return fmt::format("The brain has no work for {}: the goal “{}” is impossible ({}).", name, step.title,
                               step.detail);
    for (const PlanStep& step : brain.plan) {
        if (step.parent >= 0 || step.goal == defenceGoal || step.status == GoalStatus::Met)
            continue;
        const auto busy = std::ranges::find_if(brain.plan, [&](const PlanStep& each) {
            return each.goal == step.goal && each.subject && each.status != GoalStatus::Impossible;
        });
        if (busy == brain.plan.end())
            return fmt::format("The brain has no work for {} yet, for the goal “{}”.", name, step.title);
        if (!sim.navigator().connected(sim.body(agent).at, sim.placeOf(busy->subject), Passage::Safe))
            return fmt::format("The brain has no work for {0}: the goal “{1}” needs {2}, to which {0} has no safe way.",
                               name, step.title, sim.nameOf(busy->subject));
        return fmt::format("The brain has no work for {}: the goal “{}” has all the workers that it can use, to {}.",
                           name, step.title, lowered(busy->title));
    }
    return fmt::format("The brain has no work for {}: every goal is met.", name);
}

} // namespace

std::string_view nameOf(GoalStatus status) {
    constexpr std::array<std::string_view, 4> names = {"met", "working", "waiting", "impossible"};
    return names[static_cast<std::size_t>(status)];
}

void BrainState::hash(Hasher& hasher) const {
    hasher.add(thinksAt, goals.size(), givenJobs.size(), sorties.size(), unsafeBuildings.size(), noSites.size());
    if (plansAt != thinksAt)
        hasher.add(plansAt);
    for (const GoalMemory& goal : goals)
        hasher.add(goal.metAt, goal.refilling);
    for (const GivenJob& given : givenJobs)
        hasher.add(given.agent, given.building, given.goal, given.since, given.leavingSince);
    for (const Sortie& sortie : sorties)
        hasher.add(sortie.soldier, sortie.enemy);
    for (const UnsafeBuilding& unsafe : unsafeBuildings)
        hasher.add(unsafe.building, unsafe.since);
    for (const NoSite& noSite : noSites)
        hasher.add(noSite.type, noSite.until);
}

std::size_t BrainState::bytesBeyond(const BrainState* other) const {
    if (other == this)
        return 0;
    std::size_t bytes = sizeof(BrainState) + givenJobs.size() * sizeof(GivenJob) +
                        orders.bytesBeyond(other ? other->orders : decltype(orders)());
    for (const PlanStep& step : plan)
        bytes += sizeof step + step.title.size() + step.detail.size() + step.agents.size() * sizeof(AgentId);
    return bytes;
}

void think(const SimView& sim, BrainState& brain, GiveOrder give) {
    const std::vector<PlanStep>* steps = &brain.plan;
    const auto command = [&](const Value& written, std::string text, std::int32_t step, Ref subject) {
        const std::size_t index = brain.orders.size();
        brain.orders.push({sim.now(), (*steps)[step].goal, written, std::move(text), purposeOf(*steps, step), subject});
        const Applied applied = give(written, static_cast<std::uint32_t>(index));
        if (!applied)
            brain.orders.edit(index).text += ", which was refused: " + applied.error();
        return applied.has_value();
    };
    bool waiting = false;
    if (sim.now() < brain.plansAt) {
        waiting = releaseLeavers(sim, brain, command);
    } else {
        const bool edited = !brain.noSites.empty() && mapWasEdited(sim);
        std::erase_if(brain.noSites, [&](const BrainState::NoSite& each) { return edited || each.until <= sim.now(); });
        const ColonyView colony(sim);
        const Crew crew(colony, brain);
        Plan plan = planning::Planner(colony, crew, brain).plan();
        steps = &plan.steps;
        waiting = staff(colony, crew, brain, plan, command);
        defend(colony, brain, plan, command);
        if (plan.placement)
            place(sim, plan, command);
        propagateStatus(plan.steps);
        brain.plan = std::move(plan.steps);
        // In a crowd somebody is always about to deliver, which is not worth a whole round.
        const bool hurries = plan.placement || (waiting && crew.crowd() == 0);
        const Tick every = sim.rules.plans->thinksEvery;
        brain.plansAt = sim.now() + (hurries ? std::min(soon, every) : every);
    }
    brain.thinksAt = waiting ? std::min(sim.now() + soon, brain.plansAt) : brain.plansAt;
}

const BrainOrder* orderBehind(const BrainState* brain, const Stamp& stamp) {
    return brain && stamp.by == Stamp::By::Planner && stamp.index < brain->orders.size() ? &brain->orders[stamp.index]
                                                                                         : nullptr;
}

std::optional<BrainAccount> accountFor(const SimView& sim, const BrainState* brain, AgentId agent) {
    if (!brain || !sim.body(agent).alive() || !(*sim.rules.plans)[sim.body(agent).type].commanded)
        return std::nullopt;
    const std::string name = sim.nameOf(agent);
    if (brain->plan.empty())
        return BrainAccount{"The brain gives its first orders at the next tick."};
    if (assignedByUser(sim, agent))
        return BrainAccount{fmt::format("The brain leaves {} alone, as an order gave it its job.", name)};
    for (const Entry& entry : sim.mind(agent).queue) {
        const BrainOrder* order = orderBehind(brain, entry.queued);
        if (!order || order->subject != Ref(agent) || !entry.target)
            continue;
        // The same job may have come to serve another goal since.
        const auto step = std::ranges::find_if(
            brain->plan, [&](const PlanStep& each) { return std::ranges::count(each.agents, agent) > 0; });
        const auto given = std::ranges::find(brain->givenJobs, agent, &BrainState::GivenJob::agent);
        const bool leaving = given != brain->givenJobs.end() && given->leavingSince != never;
        std::string text = fmt::format("The brain sent {} to {} at {}, {}.", name, sim.nameOf(entry.target),
                                       sim.scenario.clock.phrase(order->tick, sim.now()), phraseOf(order->purpose));
        if (leaving)
            text += " It will be taken off that job once it has delivered its load.";
        else if (step != brain->plan.end() && step->goal != order->goal)
            text +=
                fmt::format(" It keeps the job {}.",
                            phraseOf(purposeOf(brain->plan, static_cast<std::int32_t>(step - brain->plan.begin()))));
        return BrainAccount{text, order};
    }
    return BrainAccount{whyNoWork(sim, *brain, agent), orderBehind(brain, sim.mind(agent).jobEnded)};
}

std::string planText(const SimView& sim, const BrainState& brain) {
    std::string text;
    std::vector<std::size_t> depths;
    for (const PlanStep& step : brain.plan) {
        depths.push_back(step.parent < 0 ? 0 : depths[step.parent] + 1);
        text += fmt::format("{:<11}{}{}", nameOf(step.status), std::string(2 * depths.back(), ' '), step.title);
        if (!step.detail.empty())
            text += ": " + step.detail;
        if (!step.agents.empty())
            text += fmt::format(" ({})", crewOf(sim, step));
        text += '\n';
    }
    return text;
}

std::string crewOf(const SimView& sim, const PlanStep& step) {
    constexpr std::size_t mostNamed = 6;
    std::vector<std::string> names;
    for (std::size_t at = 0; at < std::min(step.agents.size(), mostNamed); ++at)
        names.push_back(sim.nameOf(step.agents[at]));
    if (step.agents.size() > mostNamed)
        names.push_back(counted(static_cast<std::int64_t>(step.agents.size() - mostNamed), "other"));
    return listed(names);
}

Value planJson(const SimView& sim, const BrainState& brain) {
    std::vector<Value::Array> under(brain.plan.size() + 1);
    for (std::size_t at = brain.plan.size(); at-- > 0;) {
        const PlanStep& step = brain.plan[at];
        Value json = Value::object({{"text", step.title}, {"status", nameOf(step.status)}, {"detail", step.detail}});
        Value agents = Value::array();
        for (const AgentId agent : step.agents)
            agents.push(sim.nameOf(agent));
        if (!step.agents.empty())
            json.set("agents", agents);
        if (step.parent < 0)
            json.set("orders", ordersJson(brain, step.goal));
        if (!under[at + 1].empty())
            json.set("subgoals", std::move(under[at + 1]));
        Value::Array& siblings = under[step.parent + 1];
        siblings.insert(siblings.begin(), std::move(json));
    }
    return std::move(under[0]);
}

} // namespace reeve
