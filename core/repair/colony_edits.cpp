#include "core/edit/json_edit.h"
#include "core/repair/edits.h"
#include "core/scenario/where.h"
#include "core/wording/repairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

// A formula cannot be found by changing a value, so these are the ones that colony games commonly use.

namespace reeve::repair {
namespace {

void addKey(Edits& edits, double weight, const JsonPath& path, const Value& value) {
    const Design& design = edits.design;
    if (weight < edits.lightest || findAt(design.view(), path))
        return;
    const Fact key = nameOfKey(design, path);
    const Fact words =
        value.isBool() ? (value.flag() ? say::turnOn : say::turnOff)(key) : say::setKey(key, plainText(value), {});
    edits.add(weight, within(design, path, words), {{path, value}});
}

/// How much a cause that names this very place counts. Other suspicion is too vague for a new rule.
double blameOn(const Edits& edits, const JsonPath& path) {
    return edits.suspects.isPointedAt(path) ? edits.suspects.of(path) : 0;
}

void editChoices(Edits& edits) {
    const Rules& rules = edits.design.rules();
    for (NodeId id(0); id.index < rules.nodes.size(); ++id.index) {
        const Node& node = rules[id];
        const JsonPath path = pathOf(where::node(rules, id));
        if (!node.isFind() || node.written["for_job"].flag() || !edits.suspects.useOf(pointerTo(path)))
            continue;
        const std::vector<TypeId> types = rules.typesNamed(node.written["type"].text());
        if (std::ranges::any_of(types, [&](TypeId type) { return rules.types[type].inputs().any(); }) &&
            !node.written.has("holding"))
            addKey(edits, 0.3 * edits.suspects.of(path), path / "if", "supplied(it)");
        addKey(edits, 0.5 * blameOn(edits, path), path / "rank", "stock(it)");
    }
}

void editHauling(Edits& edits, TypeId id) {
    const Rules& rules = edits.design.rules();
    const TypeDef& type = rules.types[id];
    const JsonPath job = pathOf(where::type(rules, id, "job"));
    for (const NodeId node : rules.states[type.job->state].nodes)
        if (rules[node].written["for_job"].flag())
            addKey(edits, 0.5 * blameOn(edits, pathOf(where::node(rules, node))), job / "rank", "stock(it)");
    // Two loads apart, so that one delivery does not turn the difference round.
    int load = 0;
    for (const AgentSpec& agent : edits.design.scenario()->agents)
        load = std::max(load, rules.types[agent.type].load);
    if (std::ranges::count(rules[type.job->from].types, id) > 0)
        addKey(edits, 0.5 * blameOn(edits, job), job / "if", fmt::format("stock(it) > stock(job) + {}", 2 * load));
}

void editWorkshop(Edits& edits, TypeId id) {
    const Rules& rules = edits.design.rules();
    const TypeDef& type = rules.types[id];
    const Recipe& recipe = *type.firstRecipe();
    const JsonPath own{"rules", "types", type.name};
    if (const JsonPath path = pathOf(where::recipe(rules, id)); recipe.isFinal() && path.back().key != "build")
        addKey(edits, blameOn(edits, path), path / "steps_out", true);
    for (const Recipe::Input& input : recipe.inputs)
        if ((input.goods & type.offers).any() && type.store.empty())
            addKey(edits, 0.3 * edits.suspects.of(own), own / "store",
                   Value::object({{input.name, Value::object({{"keep", input.count * recipe.batch}})}}));
}

void editPriorities(Edits& edits) {
    constexpr int mostTried = 3;
    const Scenario& scenario = *edits.design.scenario();
    for (const WorkId id : scenario.rules.works.ids()) {
        const JsonPath kind = pathOf(where::work(scenario.rules, id));
        // A kind that no agent names counts as unused, which is the very mistake.
        const double weight = edits.suspects.isPointedAt(kind) ? std::max(edits.suspects.of(kind), 0.5) : 0;
        addKey(edits, 0.5 * weight, kind / "rises_after", "2 h");
        // A few of those who do other kinds of work, and a few of those who do none.
        std::array<int, 2> tried{};
        for (std::size_t index = 0; index < scenario.agents.size(); ++index) {
            const WorkPriorities& own = scenario.agents[index].priorities;
            if (int& count = tried.at(std::ranges::any_of(own, std::identity()) ? 1 : 0);
                own[id.index] != 1 && count < mostTried)
                addKey(edits, weight / ++count, {"agents", index, "work", scenario.rules.works[id].name}, 1);
        }
    }
}

} // namespace

void addColonyEdits(Edits& edits) {
    const Rules& rules = edits.design.rules();
    editChoices(edits);
    editPriorities(edits);
    for (const TypeId id : edits.diagnosis.coverage.types) {
        if (const TypeDef& type = rules.types[id]; !type.recipes.empty())
            editWorkshop(edits, id);
        else if (type.job && type.job->fetches)
            editHauling(edits, id);
    }
}

} // namespace reeve::repair
