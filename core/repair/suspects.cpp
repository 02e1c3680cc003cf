#include "core/repair/suspects.h"

#include "core/edit/scenario_walker.h"
#include "core/obstacles/state_graph.h"
#include "core/scenario/where.h"

#include <cmath>
#include <queue>

namespace reeve::repair {
namespace {

using Links = std::map<std::string, std::set<std::string>>;

const std::set<std::string>& linksOf(const Links& links, const std::string& definition) {
    static const std::set<std::string> none;
    const auto found = links.find(definition);
    return found == links.end() ? none : found->second;
}

bool isStaged(const Order& order) {
    return order.kind->name == "set" && (order.written.has("health") || order.written.has("needs"));
}

void addUse(Coverage::Exits& sum, const Coverage::Exits& more) {
    sum.count += more.count;
    sum.taken.insert(more.taken.begin(), more.taken.end());
}

} // namespace

Suspects::Suspects(const Design& design, const Diagnosis& diagnosis) : design_(design), diagnosis_(diagnosis) {
    for (NodeId node(0); const Coverage::NodeUse& use : diagnosis.coverage.nodes) {
        if (use.entered > 0) {
            Coverage::NodeUse& sum = nodeUses_[where::node(design.rules(), node)];
            sum.entered += use.entered;
            sum.failedFor |= use.failedFor;
            addUse(sum.success, use.success);
            addUse(sum.failure, use.failure);
        }
        ++node.index;
    }
    link();
    findWhatIsInUse();
    followCauses();
    followGoal();
    compareAgents();
    spread();
    thinOutCrowds();
}

void Suspects::link() {
    ScenarioWalker(design_.rules(), [&](const ScenarioWalker::Leaf& leaf) {
        if (!leaf.value.isString() || leaf.path[0].key == "expect")
            return;
        for (const std::string& named : design_.named(leaf.kind, leaf.value.text())) {
            if (const std::string user = definitionOf(leaf.path); user != named) {
                names_[user].insert(named);
                namedBy_[named].insert(user);
            }
        }
    }).walk(design_.view(), true);
}

void Suspects::findWhatIsInUse() {
    const Rules& rules = design_.rules();
    std::vector<std::string> open{"/map"};
    for (const char* list : {"objects", "agents", "orders", "goals"})
        for (std::size_t index = 0; index < design_.view()[list].items().size(); ++index)
            open.push_back(pointerTo({list, index}));
    for (const Member& setting : rules.written["settings"].members())
        open.push_back(pointerTo({"rules", "settings", setting.key}));
    for (const auto& [state, tick] : diagnosis_.coverage.firstRun)
        open.push_back(where::state(rules, state));
    std::set<TypeId> types = diagnosis_.coverage.types;
    for (const TypeId type : diagnosis_.coverage.types)
        if (rules.types[type].firstRecipe() && rules.types[type].firstRecipe()->becomes)
            types.insert(rules.types[type].firstRecipe()->becomes);
    // The brain may have left one of the author's buildings unbuilt for a mistake in it.
    for (const TypeDef& type : rules.types)
        if (design_.scenario()->goals && design_.scenario()->ownRules["types"][type.name].has("build"))
            types.insert(rules.types.idOf(type));
    for (const TypeId first : types)
        for (TypeId type = first; type; type = rules.types[type].parent)
            open.push_back("/rules/types" + where::step(rules.types[type].name));
    while (!open.empty()) {
        const std::string next = std::move(open.back());
        open.pop_back();
        if (inUse_.insert(next).second)
            std::ranges::copy_if(linksOf(names_, next), std::back_inserter(open),
                                 [](const std::string& named) { return !named.starts_with("/rules/types/"); });
    }
}

void Suspects::point(const std::string& pointer, double strength) {
    if (pointer.empty())
        return;
    const JsonPath path = pathOf(pointer);
    const std::string definition = definitionOf(path);
    std::vector<Lead>& leads = leads_[definition];
    const auto known = std::ranges::find(leads, path, &Lead::path);
    Lead& lead = known == leads.end() ? leads.emplace_back(Lead{path}) : *known;
    lead.strength = std::max(lead.strength, strength);
    general_[definition] = std::max(general_[definition], 0.3 * strength);
}

void Suspects::suspect(ParamKind kind, const std::string& name, double strength) {
    for (const std::string& definition : design_.named(kind, name))
        general_[definition] = std::max(general_[definition], strength);
    if (const auto thing = diagnosis_.coverage.things.find(name);
        kind == ParamKind::Entity && thing != diagnosis_.coverage.things.end())
        suspect(ParamKind::Type, design_.rules().types[thing->second].name, strength);
}

void Suspects::followCause(const Cause& cause, double strength) {
    point(cause.where, cause.kind == Cause::Kind::Rate ? 0.6 * strength : strength);
    if (cause.order)
        point(where::order(*cause.order), strength);
    suspect(ParamKind::Entity, cause.object, 0.25 * strength);
    suspect(ParamKind::Entity, cause.agent, 0.12 * strength);
    suspect(ParamKind::Need, cause.need, 0.25 * strength);
}

void Suspects::followCauses() {
    const Rules& rules = design_.rules();
    std::int64_t costliest = 1;
    for (const Problem& problem : diagnosis_.problems)
        costliest = std::max(costliest, problem.lostInAll);
    const auto follow = [&](const Problem& problem, double strength) {
        point(problem.where, strength);
        if (problem.order)
            point(where::order(*problem.order), strength);
        for (const Cause& cause : problem.causes)
            followCause(cause, strength);
        suspect(ParamKind::State, problem.state, 0.25 * strength);
        for (const std::string& object : problem.objects)
            suspect(ParamKind::Entity, object, 0.25 * strength);
        for (const std::string& agent : problem.agents)
            suspect(ParamKind::Entity, agent, 0.2 * strength / std::sqrt(problem.agents.size()));
        if (const StateId state = rules.states.find(problem.state))
            for (const std::string& name : problem.nodes)
                if (const NodeId node = rules.findNode(state, name))
                    point(where::node(rules, node, problem.kind == "no_pause" ? "pause" : ""), 0.4 * strength);
    };
    for (const Problem& problem : diagnosis_.problems) {
        const double share = static_cast<double>(problem.lostInAll) / static_cast<double>(costliest);
        const bool isOfOthers =
            std::ranges::find_first_of(problem.agents, diagnosis_.miss.agents) == problem.agents.end();
        const bool isLate = problem.tick.value_or(0) > diagnosis_.miss.tick;
        follow(problem,
               (0.5 + 0.5 * share) * (isLate ? 0.4 : 1) * (problem.causedBy ? 0.7 : 1) * (isOfOthers ? 0.6 : 1));
    }
    for (const Problem& flaw : diagnosis_.flaws)
        follow(flaw, flaw.kind == "never_allowed" && followHours(flaw) ? 0.6 : 1.5);
    for (const Cause& cause : diagnosis_.causes)
        followCause(cause, 0.6);
}

/// If only a few never get to do something, their schedule may be wrong, or they may be on the wrong one. Returns
/// whether others of their type are on a schedule that does allow it.
bool Suspects::followHours(const Problem& flaw) {
    const Scenario& scenario = *design_.scenario();
    const auto isBarred = [&](const AgentSpec& agent) { return std::ranges::count(flaw.agents, agent.id) > 0; };
    bool othersMay = false;
    for (std::size_t index = 0; index < scenario.agents.size(); ++index) {
        const AgentSpec& agent = scenario.agents[index];
        if (!isBarred(agent))
            continue;
        point(pointerTo({"agents", index, "schedule"}), 1.5 / static_cast<double>(flaw.agents.size()));
        const auto mayDoIt = [&](const AgentSpec& other) { return other.type == agent.type && !isBarred(other); };
        if (agent.schedule && std::ranges::any_of(scenario.agents, mayDoIt)) {
            point(where::schedule(scenario, agent.schedule), 1.5);
            othersMay = true;
        }
    }
    return othersMay;
}

/// Suspects all that makes or brings these goods, and what that needs in turn.
void Suspects::followSupply(GoodSet goods, double strength) {
    const Rules& rules = design_.rules();
    for (GoodSet done; goods != done; strength *= 0.9) {
        done = goods;
        for (const GoodDef& good : rules.goods)
            if (done[rules.goods.idOf(good).index])
                suspect(ParamKind::Good, good.name, strength);
        for (const TypeId id : diagnosis_.coverage.types) {
            const TypeDef& type = rules.types[id];
            const bool makes = (type.outputs() & done).any();
            const bool brings = type.job && !type.firstRecipe() && (rules[type.job->goods] & done).any();
            if (makes || brings || type.stock.count(done) > 0)
                suspect(ParamKind::Type, type.name, strength);
            goods |= makes ? type.inputs() : GoodSet();
        }
    }
}

void Suspects::followGoal() {
    const Rules& rules = design_.rules();
    const std::vector<Expectation>& all = design_.scenario()->expectations;
    const auto missed = std::ranges::find(all, diagnosis_.miss.what, &Expectation::name);
    if (missed == all.end() || !missed->guard)
        return;
    for (const Guard::Mention& mention : missed->guard->mentions) {
        const std::string name = missed->guard->text.substr(mention.begin, mention.length);
        suspect(mention.kind, name, 0.2);
        if (familyOf(mention.kind) == ParamKind::Good)
            followSupply(rules.goodsNamed(name), 0.15);
        const NeedId need = familyOf(mention.kind) == ParamKind::Need ? rules.needs.find(name) : NeedId();
        if (need && rules.needs[need].queues)
            suspect(ParamKind::State, rules.states[rules.needs[need].queues].name, 0.15);
    }
}

/// Suspects the states that the failing agents ran and the others did not, by the Ochiai measure, and those that took
/// most of their time.
void Suspects::compareAgents() {
    const std::set<std::string> failing(diagnosis_.miss.agents.begin(), diagnosis_.miss.agents.end());
    struct Runners {
        double failing = 0;
        double all = 0;
        double ticks = 0;
    };
    std::map<StateId, Runners> byState;
    for (const auto& [agent, states] : diagnosis_.coverage.timeIn) {
        for (const auto& [state, ticks] : states) {
            byState[state].all += 1;
            byState[state].failing += failing.contains(agent) ? 1 : 0;
            byState[state].ticks += failing.contains(agent) ? ticks : 0;
        }
    }
    const auto count = static_cast<double>(std::max<std::size_t>(failing.size(), 1));
    for (const auto& [state, runners] : byState) {
        const double ochiai = runners.failing / std::sqrt(count * runners.all);
        const double share = runners.ticks / count / std::max(diagnosis_.miss.tick, 1);
        suspect(ParamKind::State, design_.rules().states[state].name, ochiai * (0.05 + 0.2 * share));
    }
    for (const std::string& agent : failing)
        for (const std::string& definition : design_.named(ParamKind::Agent, agent))
            general_[definition] = std::max(general_[definition], 0.1 + 0.4 / count);
}

/// What a suspect names, or is named by, is a lesser suspect.
void Suspects::spread() {
    std::priority_queue<std::pair<double, std::string>> open;
    for (const auto& [definition, strength] : general_)
        open.emplace(strength, definition);
    while (!open.empty()) {
        const auto [strength, definition] = open.top();
        open.pop();
        if (strength < general_[definition] || strength < 0.01 || !isInUse(definition))
            continue;
        for (const Links* links : {&names_, &namedBy_}) {
            const std::set<std::string>& linked = linksOf(*links, definition);
            const auto used = std::ranges::count_if(linked, [&](const std::string& each) { return isInUse(each); });
            const double passed = 0.6 * strength / std::pow(std::max<double>(1, static_cast<double>(used)), 0.3);
            for (const std::string& other : linked)
                if (passed > general_[other])
                    open.emplace(general_[other] = passed, other);
        }
    }
}

void Suspects::thinOutCrowds() {
    constexpr std::size_t mostKept = 100;
    for (const char* list : {"objects", "agents", "orders"}) {
        std::vector<std::pair<double, std::size_t>> all(design_.view()[list].items().size());
        for (std::size_t index = 0; index < all.size(); ++index)
            all[index] = {-of({list, index}), index};
        std::ranges::sort(all);
        for (std::size_t at = mostKept; at < all.size(); ++at)
            passedOver_.insert(pointerTo({list, all[at].second}));
    }
}

double Suspects::of(const JsonPath& path) const {
    const std::string definition = definitionOf(path);
    if (!isInUse(definition))
        return 0;
    const std::size_t depth = definitionDepth(path);
    // An order that changes a colony once it runs is more often a mistake than one that sets it up.
    const bool isTimed = path[0].key == "orders" && design_.scenario()->orders[path[1].index].tick > 0;
    double suspicion = (isTimed ? 0.12 : 0.04) + (general_.contains(definition) ? general_.at(definition) : 0);
    double pointedAt = 0;
    if (const auto leads = leads_.find(definition); leads != leads_.end()) {
        for (const Lead& lead : leads->second) {
            const auto shared = static_cast<std::size_t>(std::ranges::mismatch(path, lead.path).in1 - path.begin());
            const double overlap = lead.path.size() == depth                           ? 0.4
                                   : shared == std::min(path.size(), lead.path.size()) ? 1
                                   : shared >= depth + 2                               ? 0.3
                                                                                       : 0;
            pointedAt = std::max(pointedAt, lead.strength * overlap);
        }
    }
    suspicion += pointedAt;
    // A wound or a sudden hunger is staged to see how the rules cope.
    if (isTimed && isStaged(design_.scenario()->orders[path[1].index]))
        suspicion *= 0.05;
    // An enemy that is kept from attacking mends nearly any raid.
    if (path.size() > 3 && path[1].key == "types" && path[3].key == "triggers" &&
        design_.rules().types[design_.rules().types.find(path[2].key)].danger)
        suspicion *= 0.15;
    // The built-in rules work in other colonies, so what the author left as it was is seldom the mistake.
    const JsonPath whole = firstSteps(path, depth);
    if (const Value* builtIn = findAt(builtInView(), whole)) {
        if (*builtIn == valueAt(design_.view(), whole))
            return suspicion * 0.08;
        if (valueAt(builtInView(), path) == valueAt(design_.view(), path))
            return suspicion * 0.3;
    }
    return suspicion;
}

bool Suspects::isPointedAt(const JsonPath& path) const {
    const auto leads = leads_.find(definitionOf(path));
    return leads != leads_.end() && std::ranges::count(leads->second, path, &Lead::path) > 0;
}

int Suspects::mentionsOf(const std::string& definition) const {
    return static_cast<int>(std::ranges::count_if(linksOf(namedBy_, definition), [&](const std::string& user) {
        return isInUse(user) && !(definition.starts_with("/rules/types/") && !user.starts_with("/rules/"));
    }));
}

double Suspects::closeness(const std::string& one, const std::string& other) const {
    const auto areLinked = [&](const std::string& a, const std::string& b) {
        return linksOf(names_, a).contains(b) || linksOf(namedBy_, a).contains(b);
    };
    if (areLinked(one, other))
        return 1;
    // What a whole crowd names tells nothing of one of them.
    constexpr std::size_t crowd = 64;
    for (const Links* links : {&names_, &namedBy_})
        if (const std::set<std::string>& linked = linksOf(*links, one); linked.size() < crowd)
            for (const std::string& between : linked)
                if (isInUse(between) && areLinked(between, other))
                    return 0.3;
    return 0;
}

const Coverage::NodeUse* Suspects::useOf(const std::string& node) const {
    const auto found = nodeUses_.find(node);
    return found == nodeUses_.end() ? nullptr : &found->second;
}

} // namespace reeve::repair
