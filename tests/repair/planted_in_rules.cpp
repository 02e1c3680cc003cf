#include "core/base/json.h"
#include "tests/repair/planting.h"

namespace reeve::test::planting {
namespace {

/// Adds the mistake of another value at `path` in a definition. An override replaces the first key as a whole.
void addValue(const Colony& colony, Mistakes& out, const std::string& table, const std::string& name,
              const JsonPath& path, const Value& value) {
    Value rule = colony.rule(table, name);
    const Value before = valueAt(rule, path);
    if (before == value)
        return;
    setAt(rule, path, value);
    std::string place = name;
    for (const JsonStep& step : path)
        place += "." + (step.isIndex() ? std::to_string(step.index) : step.key);
    const std::string& key = path.front().key;
    Fault(colony)
        .set(table, name, key, rule[key])
        .addTo(out, "Changed {} from {} to {}.", place, before.isNull() ? "its default" : toJson(before),
               toJson(value));
}

/// Gives each threshold's `key` the values that `change` makes of it.
template <class Change>
void changeThresholds(const Colony& colony, Mistakes& out, const char* key, Change change) {
    for (const std::string& need : colony.needs) {
        const Value::Array& thresholds = colony.rule("needs", need)["thresholds"].items();
        for (std::size_t i = 0; i < thresholds.size(); ++i)
            for (const Value& value : change(thresholds[i][key]))
                addValue(colony, out, "needs", need, {"thresholds", i, key}, value);
    }
}

void thresholdLevel(const Colony& colony, Mistakes& out) {
    changeThresholds(colony, out, "at", [](const Value& level) {
        return level.number() < 50 ? Value::Array{tenth(level), 99} : Value::Array(1, tenth(level));
    });
}

void thresholdPriority(const Colony& colony, Mistakes& out) {
    changeThresholds(colony, out, "priority", [](const Value& priority) {
        return priority.text().starts_with("want") ? Value::Array(1, "highest") : Value::Array{"want_normal", "lowest"};
    });
}

void thresholdCategory(const Colony& colony, Mistakes& out) {
    changeThresholds(colony, out, "category", [](const Value&) { return Value::Array{"sleep", "free_time", "work"}; });
}

void rateFarOut(const Colony& colony, Mistakes& out) {
    for (const std::string& name : colony.needs) {
        const Value& need = colony.rule("needs", name);
        addValue(colony, out, "needs", name, {"rate"}, timesTen(need["rate"]));
        for (const Member& rate : need["during"].members())
            addValue(colony, out, "needs", name, {"during", rate.key},
                     rate.value.number() < 0 ? timesTen(rate.value) : Value(rate.value.number() / 10));
    }
    for (const char* key : {"speed", "damage"})
        for (const Member& type : colony.given(key))
            addValue(colony, out, "types", type.key, {key}, type.value.number() / 10);
    for (const Member& type : colony.given("damage"))
        addValue(colony, out, "types", type.key, {"damage"}, timesTen(type.value));
}

void rateSignLost(const Colony& colony, Mistakes& out) {
    for (const std::string& name : colony.needs) {
        const Value& need = colony.rule("needs", name);
        addValue(colony, out, "needs", name, {"rate"}, -need["rate"].number());
        for (const Member& rate : need["during"].members())
            if (rate.value.number() < 0)
                addValue(colony, out, "needs", name, {"during", rate.key}, -rate.value.number());
    }
}

void needWrongState(const Colony& colony, Mistakes& out) {
    for (const std::string& need : colony.needs)
        for (const std::string& other : colony.needs)
            if (const Value& state = colony.rule("needs", other)["queues"]; state.isString())
                addValue(colony, out, "needs", need, {"queues"}, state);
}

void timeFarOut(const Colony& colony, Mistakes& out) {
    for (const Member& recipe : colony.given("recipe"))
        addValue(colony, out, "types", recipe.key, {"recipe", "ticks"}, timesTen(recipe.value["ticks"]));
    for (const Member& pace : colony.given("ticks_per_unit"))
        addValue(colony, out, "types", pace.key, {"ticks_per_unit"}, timesTen(pace.value));
}

void capacityFarOut(const Colony& colony, Mistakes& out) {
    for (const char* key : {"capacity", "load"})
        for (const Member& type : colony.given(key))
            addValue(colony, out, "types", type.key, {key}, tenth(type.value));
    // The loader refuses many of those, as too small for a stock or a recipe, so also limit stores that had none.
    for (const Member& job : colony.given("job"))
        if (job.value.has("goods") && colony.inherited(job.key, "capacity").isNull())
            addValue(colony, out, "types", job.key, {"capacity"}, 12);
}

void radiusFarOut(const Colony& colony, Mistakes& out) {
    for (const char* key : {"radius", "sight"})
        for (const Member& type : colony.given(key)) {
            const bool isThreat = !colony.inherited(type.key, "danger").isNull();
            addValue(colony, out, "types", type.key, {key}, isThreat ? timesTen(type.value) : tenth(type.value));
        }
}

void countFarOut(const Colony& colony, Mistakes& out) {
    for (const Member& recipe : colony.given("recipe")) {
        for (const Member& good : recipe.value["inputs"].members())
            addValue(colony, out, "types", recipe.key, {"recipe", "inputs", good.key}, timesTen(good.value));
        for (const Member& good : recipe.value["outputs"].members())
            addValue(colony, out, "types", recipe.key, {"recipe", "outputs", good.key}, timesTen(good.value));
    }
    for (const Member& stock : colony.given("stock"))
        for (const Member& good : stock.value.members())
            addValue(colony, out, "types", stock.key, {"stock", good.key}, tenth(good.value));
    const Value::Array& objects = colony.root["objects"].items();
    for (std::size_t i = 0; i < objects.size(); ++i)
        for (const Member& good : objects[i]["stock"].members())
            if (const std::string& id = objects[i]["id"].text(); good.value.integer() >= 30)
                Fault(colony)
                    .put({"objects", i, "stock", good.key}, tenth(good.value), "/objects/" + id)
                    .addTo(out, "Left {} a tenth of its {}.", id, good.key);
}

/// As when a wrong line is copied.
void sameNumberTwice(const Colony& colony, Mistakes& out) {
    for (const std::string& first : colony.needs)
        for (const std::string& second : colony.needs)
            if (const Value rate = timesTen(colony.rule("needs", first)["rate"]); first < second)
                Fault(colony)
                    .set("needs", first, "rate", rate)
                    .set("needs", second, "rate", rate)
                    .addTo(out, "Both {} and {} have the rate {}.", first, second, toJson(rate));
    const Value::Members recipes = colony.given("recipe");
    for (const Member& first : recipes)
        for (const Member& second : recipes)
            if (const Value ticks = timesTen(first.value["ticks"]); first.key < second.key)
                Fault(colony)
                    .set("types", first.key, "recipe", with(first.value, "ticks", ticks))
                    .set("types", second.key, "recipe", with(second.value, "ticks", ticks))
                    .addTo(out, "Both {} and {} take {} ticks.", first.key, second.key, toJson(ticks));
    const Value::Members radii = colony.given("radius");
    for (const Member& first : radii)
        for (const Member& second : radii)
            if (first.key < second.key)
                Fault(colony)
                    .set("types", first.key, "radius", 1)
                    .set("types", second.key, "radius", 1)
                    .addTo(out, "Both {} and {} have the radius 1.", first.key, second.key);
}

void offersLost(const Colony& colony, Mistakes& out) {
    for (const Member& offers : colony.given("offers"))
        if (!listOf(offers.value).empty())
            Fault(colony)
                .drop("types", offers.key, "offers", Value::array())
                .addTo(out, "A {} no longer offers {}.", offers.key, toJson(offers.value));
}

void offersWrong(const Colony& colony, Mistakes& out) {
    for (const Member& offers : colony.given("offers"))
        for (const std::string& good : colony.goods)
            if (!listOf(offers.value).empty() && !mentions(offers.value, good))
                addValue(colony, out, "types", offers.key, {"offers"}, good);
    for (const Member& recipe : colony.given("recipe"))
        for (const Member& input : recipe.value["inputs"].members())
            if (recipe.value.has("outputs"))
                addValue(colony, out, "types", recipe.key, {"offers"}, input.key);
}

void tagLost(const Colony& colony, Mistakes& out) {
    const auto add = [&](const std::string& table, const std::string& name) {
        const Value::Array tags = listOf(colony.rule(table, name)["tags"]);
        for (std::size_t i = 0; i < tags.size(); ++i) {
            Fault fault(colony);
            if (tags.size() == 1)
                fault.drop(table, name, "tags", Value::array());
            else
                fault.set(table, name, "tags", withoutItem(tags, i));
            fault.addTo(out, "Took the tag {} from {}.", tags[i].text(), name);
        }
    };
    for (const std::string& good : colony.goods)
        add("goods", good);
    // The built-in rules do not load without the villager's tag.
    for (const Member& type : colony.given("tags"))
        if (type.key != "villager")
            add("types", type.key);
}

void jobWrongGood(const Colony& colony, Mistakes& out) {
    for (const Member& job : colony.given("job"))
        for (const std::string& good : colony.goods)
            if (job.value.has("goods") && !mentions(job.value["goods"], good))
                addValue(colony, out, "types", job.key, {"job", "goods"}, good);
}

void jobWrongSource(const Colony& colony, Mistakes& out) {
    for (const Member& job : colony.given("job"))
        for (const std::string& type : colony.objectTypes) {
            const bool holdsGoods = !colony.giver(type, "stock").empty() || !colony.giver(type, "offers").empty() ||
                                    !colony.giver(type, "recipe").empty();
            if (holdsGoods && type != job.key && job.value.has("from") && !mentions(job.value["from"], type))
                addValue(colony, out, "types", job.key, {"job", "from"}, type);
        }
}

void recipeWrongGood(const Colony& colony, Mistakes& out) {
    for (const Member& recipe : colony.given("recipe"))
        for (const char* side : {"inputs", "outputs"})
            for (const Member& good : recipe.value[side].members())
                for (const std::string& other : colony.goods)
                    if (Value goods = recipe.value[side]; renameAt(goods, {good.key}, other))
                        addValue(colony, out, "types", recipe.key, {"recipe", side}, goods);
}

void recipeReversed(const Colony& colony, Mistakes& out) {
    for (const auto& recipe : colony.given("recipe"))
        if (const Value& before = recipe.value; before.has("inputs") && before.has("outputs"))
            Fault(colony)
                .set("types", recipe.key, "recipe",
                     with(with(before, "inputs", before["outputs"]), "outputs", before["inputs"]))
                .addTo(out, "Swapped the inputs and outputs of {}.", recipe.key);
}

} // namespace

std::vector<Kind> ruleKinds() {
    return {{"threshold_level", thresholdLevel},
            {"threshold_priority", thresholdPriority},
            {"threshold_category", thresholdCategory},
            {"rate_far_out", rateFarOut},
            {"rate_sign_lost", rateSignLost},
            {"need_wrong_state", needWrongState},
            {"time_far_out", timeFarOut},
            {"capacity_far_out", capacityFarOut},
            {"radius_far_out", radiusFarOut},
            {"count_far_out", countFarOut},
            {"same_number_twice", sameNumberTwice},
            {"offers_lost", offersLost},
            {"offers_wrong", offersWrong},
            {"tag_lost", tagLost},
            {"job_wrong_good", jobWrongGood},
            {"job_wrong_source", jobWrongSource},
            {"recipe_wrong_good", recipeWrongGood},
            {"recipe_reversed", recipeReversed}};
}

} // namespace reeve::test::planting
