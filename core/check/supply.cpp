#include "core/check/supply.h"

#include "core/actions/kinds.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/where.h"

namespace reeve::explain {

Supply::Supply(const SimView& sim) : sim_(sim), rules_(sim.rules), kinds_(rules_.types.size()) {
    for (ObjectId id(0); id.index < sim.objectCount(); ++id.index) {
        Kind& kind = kinds_[sim.object(id).type.index];
        kind.example = kind.example ? kind.example : id;
        kind.isInPlay = true;
        kind.holds |= sim.object(id).stock.kinds();
    }
    for (AgentId id(0); id.index < sim.agentCount(); ++id.index)
        if (const GoodCount load = sim.body(id).load; load.count > 0)
            carried_.set(load.good.index);
}

void Supply::noteChanges() {
    const World& world = sim_.world();
    for (; changesSeen_ < world.journal.size(); ++changesSeen_) {
        const Ref subject = world.journal[changesSeen_].subject;
        if (const GoodCount load = subject.agent() ? world[subject.agent()].load : GoodCount(); load.count > 0)
            carried_.set(load.good.index);
        if (!subject.object())
            continue;
        const Object& object = world[subject.object()];
        Kind& kind = kinds_[object.type.index];
        kind.example = kind.example ? kind.example : subject.object();
        kind.isInPlay = true;
        gain(object.type, object.stock.kinds());
    }
}

void Supply::noteTask(AgentId agent, StateId state, Ref target) {
    const TypeId building = sim_.world().typeOf(target.object());
    if (building)
        kinds_[building.index].isStaffed = true;
    const auto [known, isNew] = errands_.try_emplace({state, building});
    if (!isNew)
        return;
    Errand errand;
    std::vector<TypeId> places = building ? std::vector{building} : std::vector<TypeId>();
    for (const Search& search : searchesOf(sim_, agent, state, target)) {
        if (!search.types)
            continue;
        const bool forRecipe = search.holding.source == GoodsChoice::Source::Missing && building;
        errand.fetches.emplace_back(search, forRecipe        ? rules_.types[building].inputs()
                                            : search.holding ? sim_.goodsOf(search.holding, search.job)
                                                             : rules_[allGoods]);
        // What is sought for its goods is a source, and anything else may be where they are put.
        if (!search.holding)
            std::ranges::copy(rules_[search.types].types, std::back_inserter(places));
    }
    errand.takesAnything = anyNodeWithin(rules_, state, [](const Node& node) {
        return isAction(node, "take") && (node.written.has("from") || node.written.has("goods"));
    });
    errand.drops = anyNodeWithin(rules_, state,
                                 [](const Node& node) { return isAction(node, "put") && node.argument == slot::self; });
    if (hasAction(rules_, state, "put"))
        errand.putsInto = places;
    for (const TypeId place : places)
        kinds_[place.index].isWorked = kinds_[place.index].isWorked || hasAction(rules_, state, "work");
    known->second = std::move(errand);
    anyNodeWithin(rules_, state, [&](const Node& node) {
        if (const StateId queued = node.action ? node.action->queues() : StateId())
            noteTask(agent, queued, target);
        return false;
    });
}

bool Supply::gain(TypeId type, const GoodSet& goods) {
    Kind& kind = kinds_[type.index];
    kind.holds |= goods;
    return std::exchange(kind.gains, kind.gains | goods) != kind.gains;
}

GoodSet Supply::lacking(TypeId type, const Recipe& recipe) const {
    GoodSet goods;
    for (const Recipe::Input& input : recipe.inputs)
        goods |= (input.goods & kinds_[type.index].holds).none() ? input.goods : GoodSet();
    return goods;
}

GoodSet Supply::lacking(TypeId type) const {
    GoodSet goods;
    for (const Recipe& recipe : rules_.types[type].recipes)
        goods |= lacking(type, recipe);
    return goods;
}

bool Supply::spoil(TypeId type) {
    GoodSet left;
    for (const GoodDef& good : rules_.goods)
        if (good.spoilsInto && kinds_[type.index].holds[rules_.goods.idOf(good).index])
            left.set(good.spoilsInto.index);
    return gain(type, left);
}

bool Supply::runRecipe(TypeId type, const Recipe& recipe) {
    const Kind& kind = kinds_[type.index];
    if (!kind.isInPlay || (recipe.worked && !kind.isWorked) || lacking(type, recipe).any())
        return false;
    bool changed = gain(type, recipe.outputs.kinds());
    if (recipe.becomesTile)
        changed = gain(rules_.settings.dropped, kind.holds) || changed;
    if (const TypeId next = recipe.becomes) {
        // Its builders may stay on, and orders may give it work once it is there.
        Kind& built = kinds_[next.index];
        const TypeDef& definition = rules_.types[next];
        changed = !std::exchange(built.isInPlay, true) || changed;
        built.isWorked = built.isStaffed = true;
        changed = gain(next, kind.holds | definition.stock.kinds() |
                                 (definition.job ? rules_[definition.job->goods] : GoodSet())) ||
                  changed;
    }
    return changed;
}

bool Supply::run(const Errand& errand) {
    GoodSet goods = carried_;
    for (std::size_t type = 0; errand.takesAnything && type < kinds_.size(); ++type)
        goods |= kinds_[type].holds;
    for (const auto& [search, wanted] : errand.fetches)
        for (const TypeId type : rules_[search.types].types)
            goods |= wanted & kinds_[type.index].holds & (search.offered ? rules_.types[type].offers : wanted);
    // A load that is dropped by accident is no supply.
    bool changed = rules_.settings.dropped && errand.drops && gain(rules_.settings.dropped, goods);
    for (const TypeId type : errand.putsInto)
        changed = gain(type, goods) || changed;
    return changed;
}

void Supply::settle() {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const TypeId type : rules_.types.ids()) {
            changed = spoil(type) || changed;
            for (const Recipe& recipe : rules_.types[type].recipes)
                changed = runRecipe(type, recipe) || changed;
        }
        for (const auto& [task, errand] : errands_)
            changed = run(errand) || changed;
    }
}

/// There is no telling what the brain, or a host's own actions, will do.
bool Supply::isKnown() const {
    static const std::size_t builtIn = builtinActions().size();
    return !sim_.scenario.goals && rules_.registry->actions.size() <= builtIn;
}

bool Supply::refills(const Search& search, const GoodSet& goods) const {
    return !isKnown() || std::ranges::any_of(rules_[search.types].types, [&](TypeId type) {
        return (goods & kinds_[type.index].gains & (search.offered ? rules_.types[type].offers : goods)).any();
    });
}

TypeId Supply::makerOf(const std::vector<TypeId>& types, const GoodSet& goods) const {
    const auto found = std::ranges::find_if(types, [&](TypeId id) {
        const TypeDef& type = rules_.types[id];
        GoodSet brings = type.firstRecipe() ? type.outputs() : type.job ? rules_[type.job->goods] : GoodSet();
        // A job that takes anything brings only what its sources can have.
        if (type.job && !type.firstRecipe() && brings.count() >= rules_.goods.size()) {
            brings = {};
            for (const TypeId source : rules_[type.job->from ? type.job->from : offeringTypes].types)
                brings |= source == id ? GoodSet() : kinds_[source.index].holds;
        }
        return kinds_[id.index].example && (brings & goods).any();
    });
    return found == types.end() ? TypeId() : *found;
}

Supply::Gap Supply::gapAt(TypeId workshop) const {
    const GoodSet goods = lacking(workshop);
    const TypeSetId own = rules_.types[workshop].job->from;
    const TypeSetId from = own ? own : offeringTypes;
    if (Gap gap = gapFor(from, goods); gap.why)
        return gap;
    Gap gap;
    for (const TypeDef& type : rules_.types) {
        const TypeId id = rules_.types.idOf(type);
        const GoodSet held = kinds_[id.index].holds & goods;
        const ObjectId example = kinds_[id.index].example;
        if (!example || held.none())
            continue;
        // If the job could fetch them from here, what lacks is a step that does so.
        if (from == offeringTypes ? (held & type.offers).any() : std::ranges::count(rules_[from].types, id) > 0)
            return {};
        if (gap.why || type.isResource())
            continue;
        const std::vector<std::string>& names = rules_[from].names;
        gap =
            from == offeringTypes
                ? Gap{say::keepsToItself(thing(sim_, example), goodsFact(rules_, held), type.name),
                      where::type(rules_, id, "offers")}
                : Gap{say::fetchesOnlyFrom(thing(sim_, example), goodsFact(rules_, held), {names.begin(), names.end()}),
                      where::type(rules_, workshop, "job") + "/from"};
    }
    return gap;
}

Supply::Gap Supply::gapFor(TypeSetId sources, const GoodSet& goods) const {
    const TypeId first = makerOf(rules_[sources].types, goods);
    if (!first)
        return {};
    const TypeDef& maker = rules_.types[first];
    const GoodSet made = goods & (maker.firstRecipe() ? maker.outputs() : rules_[maker.job->goods]);
    const Fact role = say::comesFromThere(goodsFact(rules_, made), thing(sim_, kinds_[first.index].example));
    if (!kinds_[first.index].isStaffed && rules_.types[first].job)
        return {say::nobodyHoldsJob(role),
                maker.work ? where::work(rules_, maker.work) : where::type(rules_, first, "job")};

    if (!rules_.types[first].firstRecipe() && (goods & kinds_[first.index].gains).none())
        return {say::neverGetsAny(role, {}), where::type(rules_, first, "job")};
    if (lacking(first).none())
        return {};

    std::vector<TypeId> all;
    for (const TypeDef& type : rules_.types)
        if (type.firstRecipe())
            all.push_back(rules_.types.idOf(type));
    std::vector<TypeId> chain;
    TypeId next = first;
    for (; next && std::ranges::count(chain, next) == 0; next = makerOf(all, lacking(next)))
        chain.push_back(next);
    if (!next)
        return {say::neverGetsAny(role, goodsFact(rules_, lacking(first))),
                where::type(rules_, first, maker.recipes[0].name.empty() ? "recipe" : "recipes")};
    Gap gap{.ring = {std::ranges::find(chain, next), chain.end()}};
    Facts links;
    for (const TypeId type : gap.ring)
        links.push_back(say::needsFrom(thing(sim_, kinds_[type.index].example), goodsFact(rules_, lacking(type)),
                                       thing(sim_, kinds_[makerOf(all, lacking(type)).index].example)));
    gap.why = say::ringOfRecipes(links);
    gap.where = where::recipe(rules_, *gap.ring.begin());
    return gap;
}

} // namespace reeve::explain
