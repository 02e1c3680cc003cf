#include "core/scenario/fields.h"
#include "core/scenario/format.h"
#include "core/scenario/guard.h"
#include "core/scenario/merge.h"
#include "core/scenario/rule_parts.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve {
namespace {

/// A type's lists belong to no job, so `$job` and `$missing` have no meaning there.
void refuseJobWords(Args& args, std::string_view key) {
    for (const Value& name : itemsOf(args[key]))
        if (name.text().starts_with('$') && foldedName(name.text()) != "$anything")
            args.error(key, fmt::format("{} only means something inside a state", name.text()));
}

Recipe readRecipe(const std::string& name, const Fields& fields, Sources& sources) {
    Recipe recipe{.name = name,
                  .outputs = fields.stock("outputs"),
                  .ticks = fields.duration("ticks"),
                  .worked = fields["worked"].flag(),
                  .batch = fields["batch"].integer(),
                  .until = fields["until"].integer(),
                  .becomes = fields.type("becomes"),
                  .becomesTile = terrainNamed(fields["becomes_tile"].text()),
                  .stepsOut = fields["steps_out"].flag()};
    if (const std::vector<GoodCount> outputs = fields.goodCounts("outputs"); !outputs.empty())
        recipe.counted = outputs.front().good;
    else if (fields.has("until"))
        sources.error(fields["until"], R"("until" counts the first of the "outputs", and there are none)");
    if (fields.has("becomes") && fields.has("becomes_tile"))
        sources.error(fields["becomes_tile"], R"(give either "becomes" or "becomes_tile")");
    GoodSet taken;
    for (const Member& each : fields["inputs"].members()) {
        const GoodSet goods = fields.rules().goodsNamed(each.key);
        if (each.key.starts_with('$'))
            sources.error(each.begin, "a recipe's input must be a good or a tag");
        if ((goods & taken).any())
            sources.error(each.begin, fmt::format("{} overlaps another input", inQuotes(each.key)));
        taken |= goods;
        recipe.inputs.push_back({each.key, goods, each.value.integer()});
    }
    if (fields["inputs"].members().empty() && fields["outputs"].members().empty() && !fields.has("becomes") &&
        !fields.has("becomes_tile"))
        sources.error(fields.record(), "a recipe needs \"inputs\", \"outputs\" or \"becomes\"");
    return recipe;
}

void readRecipes(TypeDef& type, Args& args, Sources& sources) {
    constexpr int mostRecipes = 100;
    if (args.has("recipe"))
        type.recipes.push_back(readRecipe({}, args.nested("recipe"), sources));
    if (withinLimit(args["recipes"].members().size(), mostRecipes, "recipes", args["recipes"], sources))
        for (const Member& each : args["recipes"].members())
            if (each.value.isObject())
                type.recipes.push_back(readRecipe(each.key, {each.value, format::recipe(), args.rules()}, sources));
    if (type.recipes.size() < 2)
        return;
    if (std::ranges::any_of(type.recipes, &Recipe::isFinal))
        args.error("recipes", "a type with several recipes cannot become another, or a tile");
    if (std::ranges::count(type.recipes, !type.recipes.front().worked, &Recipe::worked) > 0)
        args.error("recipes", R"(the recipes of one type must all be "worked", or all run by themselves)");
}

JobDef readJob(const Value& written, const TypeDef& type, Rules& rules, Sources& sources) {
    Args args(written, format::job(), rules, {}, sources);
    refuseJobWords(args, "from");
    refuseJobWords(args, "goods");
    GoodSet goods = args.goodSet("goods");
    if (!args.has("goods"))
        goods = type.firstRecipe() ? type.inputs() : rules[allGoods];
    rules.goodSets.push_back(goods);
    const TypesChoice from = args.types("from");
    return {args.state("state"),
            from.listed ? from.listed : offeringTypes,
            GoodSetId(rules.goodSets.size() - 1),
            args["reserve"].flag(),
            false,
            args.formula("if"),
            args.formula("rank")};
}

/// What a state, with those nested in it, asks of the recipe of its job's building.
struct RecipeUse {
    bool works = false;
    bool fetches = false;
};

RecipeUse recipeUseOf(StateId state, const Rules& rules) {
    RecipeUse use;
    std::vector<StateId> states{state};
    for (std::size_t next = 0; next < states.size(); ++next) {
        for (const NodeId id : rules.states[states[next]].nodes) {
            const Node& node = rules[id];
            if (node.nested && std::ranges::count(states, node.nested) == 0)
                states.push_back(node.nested);
            if (!node.kind)
                continue;
            use.works = use.works || (node.kind->name == "work" && node.argument == slot::job);
            for (const Param& param : node.kind->params)
                for (const Value& name : itemsOf(param.kind == ParamKind::Goods ? node.written[param.name] : Value()))
                    use.fetches = use.fetches || foldedName(name.text()) == "$missing";
        }
    }
    return use;
}

void checkJobFitsRecipe(const TypeDef& type, const Value& stateName, const Rules& rules, Sources& sources) {
    // A type that others extend may leave the recipe to them.
    if (!type.job->state ||
        (!type.firstRecipe() && std::ranges::count(rules.types, rules.types.idOf(type), &TypeDef::parent) > 0))
        return;
    const RecipeUse use = recipeUseOf(type.job->state, rules);
    const std::string state = inQuotes(stateName.text());
    if ((use.works || use.fetches) && !type.firstRecipe())
        sources.error(stateName,
                      fmt::format(R"(the state {} needs a recipe; give {} a "recipe")", state, inQuotes(type.name)));
    else if (use.works && !type.firstRecipe()->worked)
        sources.error(stateName, fmt::format(R"(the state {} works the recipe of {}, which runs by itself; turn on )"
                                             R"("worked", or choose a state that only fetches)",
                                             state, inQuotes(type.name)));
    else if (use.fetches && !use.works && type.inputs().none())
        sources.error(stateName, fmt::format(R"(the state {} fetches inputs; give the recipe of {} some "inputs")",
                                             state, inQuotes(type.name)));
}

void readObjectType(TypeDef& type, Args& args, Rules& rules, Sources& sources) {
    const std::optional<Pos> size = args["size"].pos();
    if (!size)
        args.error("size", "a size is two whole numbers");
    type.size = size && size->x > 0 && size->y > 0 && size->x <= 64 && size->y <= 64 ? *size : Pos(1, 1);
    type.blocks = args["blocks"].flag();
    type.users = args["users"].integer();
    type.capacity = args["capacity"].integer(-1);
    type.stock = args.stock("stock");
    type.whenEmpty = args.is("when_empty", "stump")    ? TypeDef::WhenEmpty::Stump
                     : args.is("when_empty", "vanish") ? TypeDef::WhenEmpty::Vanish
                                                       : TypeDef::WhenEmpty::Stay;
    type.ticksPerUnit = args.ticks("ticks_per_unit");
    if (type.glyph != 0 && (type.size != Pos(1, 1) || !type.blocks))
        args.error("glyph", "only a type of one tile that blocks can have a glyph");
    if (type.capacity >= 0 && type.stock.total() > type.capacity)
        args.error("stock", fmt::format("this stock is more than the capacity of {}", type.capacity));

    readRecipes(type, args, sources);
    if (type.capacity >= 0 && type.capacity < roomNeeded(type))
        args.error("capacity", tooSmallForRecipe(type.name, type));
    type.store = args.store({});
    rules.hasStores = rules.hasStores || !type.store.empty();
    for (const Member& each : args["store"].members())
        if (each.key.starts_with('$') && foldedName(each.key) != "$anything")
            sources.error(each.begin, fmt::format("{} only means something inside a state", each.key));
    type.locked = args["locked"].flag();
    refuseJobWords(args, "open_to");
    if (const TypeSetId keys = args.types("open_to").listed)
        type.openTo = keys;
    if (type.locked && type.blocks)
        args.error("locked", R"(nobody can pass what blocks; give it "blocks": false)");
    type.accepts = rules.accept(args["accept"]);
    refuseJobWords(args, "offers");
    type.offers = args.goodSet("offers");
    if (!args.has("offers"))
        type.offers = type.outputs();
    if (type.offers.any())
        rules.typeSets[offeringTypes.index].types.push_back(rules.types.idOf(type));
    if (args.has("job")) {
        type.job = readJob(args["job"], type, rules, sources);
        checkJobFitsRecipe(type, args["job"]["state"], rules, sources);
    }
}

Trigger readTrigger(const Member& written, Rules& rules, Sources& sources) {
    const Fields fields(written.value, format::trigger(), rules);
    const bool interrupts = fields.has("start");
    const char* stateKey = interrupts ? "start" : "queue";
    if (interrupts == fields.has("queue"))
        sources.error(written.value, "a trigger needs either \"start\" or \"queue\"");
    requireNoTarget(rules, fields[stateKey], sources);
    Trigger trigger{
        .name = written.key, .state = fields.state(stateKey), .rank = fields.rank(), .interrupts = interrupts};
    if (fields["when"].isString())
        trigger.when = readGuard(fields["when"], rules, {rules, sources});
    const bool announced = trigger.when && trigger.when->changes == TermKind::Changes::Announced;
    trigger.every = fields.ticks("every", announced ? 0 : rules.settings.perMinute);
    trigger.isShared = trigger.every > 0 && trigger.when && trigger.when->canBeFalseForAll();
    return trigger;
}

void readAgentType(TypeDef& type, Args& args, Rules& rules, Sources& sources) {
    const double speed = std::clamp(args["speed"].number(), 0.01, 100.0);
    const auto stepTicks = [&](Tick usual) {
        return static_cast<Tick>(std::clamp(std::round(usual / speed), 1.0, 1e8));
    };
    type.stepTicks = {stepTicks(rules.settings.straightStep), stepTicks(rules.settings.diagonalStep)};
    type.load = args["load"].integer();
    type.health = args.level("health");
    type.recovery = rateOf(args["recovery"].number(), rules.settings.hour());
    for (const Value& name : itemsOf(args["needs"]))
        if (const NeedId need = rules.needs.find(name.text()); need && std::ranges::count(type.needs, need) == 0)
            type.needs.push_back(need);
    type.jitter = args.level("jitter");
    type.schedule = args.schedule("schedule");
    if (withinLimit(args["triggers"].members().size(), limits::triggers, "triggers", args["triggers"], sources))
        for (const Member& each : args["triggers"].members())
            if (each.value.isObject())
                type.triggers.push_back(readTrigger(each, rules, sources));
    type.skills = args.skills({});
    type.priorities = args.priorities({});
    type.fearless = args["fearless"].flag();
    refuseJobWords(args, "enemies");
    if (const TypeSetId enemies = args.types("enemies").listed)
        type.enemies = enemies;
    for (const Member& each : args["triggers"].members())
        if (!args.has("enemies") && foldedName(each.value["when"].text()).find("$enemies") != std::string::npos)
            sources.error(each.value["when"],
                          fmt::format(R"($enemies means nothing to {}; list its "enemies")", inQuotes(type.name)));
    type.sight = args["sight"].integer();
    type.range = args["range"].integer();
    type.damage = args.level("damage");
}

void declareGlyph(TypeDef& type, const Value& written, const Rules& rules, Sources& sources) {
    const std::string& glyph = written.text();
    if (glyph.size() != 1 || glyph[0] <= ' ' || glyph[0] > '~')
        sources.error(written, "a glyph is one printable ASCII character");
    else if (terrainOfGlyph(glyph[0]) || rules.typeOfGlyph(glyph[0]))
        sources.error(written, fmt::format("the glyph {} already stands for something else", inQuotes(glyph)));
    else
        type.glyph = glyph[0];
}

} // namespace

std::int64_t roomNeeded(const TypeDef& type) {
    std::int64_t all = 0;
    for (const Recipe& recipe : type.recipes) {
        std::int64_t inputs = 0;
        for (const Recipe::Input& input : recipe.inputs)
            inputs += input.count;
        // A batch of one input must leave room for the others.
        const bool shares = recipe.inputs.size() > 1 || type.recipes.size() > 1;
        all += std::max<std::int64_t>(inputs * (shares ? recipe.batch : 1), recipe.outputs.total());
    }
    return all;
}

std::string tooSmallForRecipe(std::string_view name, const TypeDef& type) {
    return fmt::format("{} has no room for its recipe's inputs or outputs; give it a capacity of at least {}",
                       inQuotes(name), roomNeeded(type));
}

void declareTypes(Rules& rules, Sources& sources) {
    const Value& table = rules.written["types"];
    if (!withinLimit(table.members().size(), limits::types, "types", table, sources))
        return;
    for (const Member& each : table.members())
        rules.types.declare(each.key);
    const Inheritance inheritance(table);
    for (const Member& each : table.members()) {
        TypeDef& type = rules.types[rules.types.find(each.key)];
        const Value record = inheritance.recordOf(each.key);
        if (inheritance.isEndless(each.key))
            sources.error(each.value["extends"], fmt::format("the type {} extends itself, or more than {} others",
                                                             inQuotes(each.key), Inheritance::deepest));
        else if (&each.value == table.find(type.name))
            type.parent = rules.types.find(record["extends"].text());
        type.isAgent = foldedName(record["kind"].text()) == "agent";
        std::ranges::transform(itemsOf(each.value["tags"]), std::back_inserter(type.tags), &Value::text);
        if (record["glyph"].isString() && !type.isAgent)
            declareGlyph(type, record["glyph"], rules, sources);
    }
}

void readTypes(Rules& rules, Sources& sources) {
    const Value& table = rules.written["types"];
    const Inheritance inheritance(table);
    for (const Member& each : table.members()) {
        const TypeId id = rules.types.find(each.key);
        if (!id)
            continue;
        TypeDef& type = rules.types[id];
        const Value record = inheritance.recordOf(each.key);
        Args args(record, format::type(), rules, {}, sources);
        for (const Member& key : record.members())
            if (findParam(type.isAgent ? format::objectType() : format::agentType(), key.key))
                sources.error(key.begin, type.isAgent
                                             ? fmt::format("\"{}\" is only for types of object", key.key)
                                             : fmt::format("\"{}\" is only for types of agent; let {} extend one",
                                                           key.key, inQuotes(type.name)));
        TypeId root = id;
        while (rules.types[root].parent)
            root = rules.types[root].parent;
        type.icon = args.has("icon") ? args["icon"].text() : rules.types[root].name;
        type.radius = args["radius"].integer(-1);
        if (args.has("danger")) {
            type.danger = {args["danger"]["harm"].integer()};
            if (type.radius < 0 || type.radius > limits::sight)
                args.error("danger", fmt::format("danger needs a \"radius\" from 0 to {} beside it", limits::sight));
        }
        if (type.isAgent)
            readAgentType(type, args, rules, sources);
        else
            readObjectType(type, args, rules, sources);
        if (type.job && type.job->state)
            type.job->fetches = std::ranges::any_of(rules.states[type.job->state].nodes,
                                                    [&](NodeId node) { return rules[node].written["for_job"].flag(); });
    }
    for (const TypeDef& type : rules.types) {
        const TypeId becomes = type.firstRecipe() ? type.firstRecipe()->becomes : TypeId();
        if (becomes && rules.types[becomes].size != type.size)
            sources.error((type.recipes[0].name.empty()
                               ? inheritance.recordOf(type.name)["recipe"]
                               : inheritance.recordOf(type.name)["recipes"][type.recipes[0].name])["becomes"],
                          fmt::format("{} can only become a type with the same \"size\"", inQuotes(type.name)));
    }
}

} // namespace reeve
