#include "app/reference/reference.h"

#include "app/reference/record_catalog.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace reeve {
namespace {

using K = ParamKind;

constexpr std::string_view introduction = R"(# Reference

Every key, action, guard term, order, reason and built-in name. [Rules](rules.md) explains how they fit together.
`reeve reference` prints this page from the descriptions that the loader checks files against, so change those and not
this file.

[Records](#records) · [Actions](#actions) · [Guard terms](#guard-terms) · [Orders](#orders) · [Reasons](#reasons) ·
[Built-in rules](#built-in-rules)

Every record also takes `note` and `meta`, which Reeve keeps and does not check. A list of one name, tile or edge may be
written as that item alone. `reeve schema` prints the same as a JSON Schema, for a text editor's completion and checks.

| Value | Is |
|---|---|
| length of time | `"90 min"`, `"12 h"`, `"1 h 30 min"` or `"2 days"` on the clock, or a number of ticks. An hour is 600 ticks. |
| duration | A length of time, or `[least, most]` for a random one. |
| time, moment | `"14:30"`. A moment may also name the day: `"2 14:30"`. |
| tile | `[x, y]`, from the top left. |
| types | A type with all that extend it, or a tag. In a state also `$job`, the job's sources, or `$enemies`. |
| goods | A good, a tag or `$anything`. In a state also `$job`, the job's goods, or `$missing`, what its recipe lacks. |
| variable | `target`, `job` (the running entry's own target), `self`, or a variable of the state. |
| guard | A condition made of [guard terms](#guard-terms). |
)";

std::string code(std::string_view text) {
    return fmt::format("`{}`", text);
}

std::string codes(std::vector<std::string> names, std::string_view conjunction) {
    for (std::string& name : names)
        name = code(name);
    return listed(names, conjunction);
}

std::string cell(std::string_view text) {
    std::string escaped;
    for (const char letter : text)
        escaped += letter == '|' ? std::string("\\|") : std::string(1, letter);
    return escaped;
}

std::string nounOf(K kind) {
    static const std::map<K, std::string> nouns{
        {K::Flag, "true or false"},
        {K::Integer, "whole number"},
        {K::Number, "number"},
        {K::Text, "text"},
        {K::Duration, "duration"},
        {K::TimeOfDay, "time"},
        {K::When, "moment"},
        {K::Position, "tile"},
        {K::Pair, "two numbers"},
        {K::Glyph, "glyph"},
        {K::Guard, "guard"},
        {K::Expression, "formula"},
        {K::Skill, "skill"},
        {K::Work, "kind of work"},
        {K::Zone, "zone"},
        {K::Priority, "priority"},
        {K::Type, "type"},
        {K::ObjectType, "type of object"},
        {K::AgentType, "type of agent"},
        {K::Types, "types"},
        {K::Good, "good"},
        {K::Goods, "goods"},
        {K::Need, "need"},
        {K::Gauge, "need or `health`"},
        {K::Activity, "activity"},
        {K::State, "state"},
        {K::Category, "category"},
        {K::Schedule, "schedule"},
        {K::Agent, "agent's id"},
        {K::Object, "object's id"},
        {K::Entity, "id"},
        {K::Doing, "action or state"},
        {K::Node, "node"},
        {K::Slot, "variable"},
        {K::NewSlot, "variable"},
        {K::SlotValue, "whole number or variable"},
        {K::Anything, "anything"},
    };
    const auto found = nouns.find(kind);
    return found == nouns.end() ? "name" : found->second;
}

class ReferenceWriter {
public:
    explicit ReferenceWriter(const Rules& rules) : rules_(rules), catalog_(*rules.registry), text_(introduction) {}

    std::string write() {
        text_ += fmt::format("| priority | From low to high: {}. |\n", codes(priorityNames(), "and"));
        heading("## Records");
        for (const CatalogedRecord& each : catalog_.records())
            record(each);
        heading("## Actions", "A node names one in `do`, and gives these keys beside it.");
        kinds(rules_.registry->actions);
        heading("### A nested state", "A node whose `do` names a state runs it to its end, and has its result.");
        table(format::nestedState());
        terms();
        heading("## Orders", "An order names one in `do`, and gives these keys beside it.");
        kinds(rules_.registry->orders);
        heading("## Reasons", "Why an action failed, or an agent is not busy. A need with `low` adds `low_NAME`.");
        text_ += "\n| Reason | Means that |\n|---|---|\n";
        for (const ReasonDef& reason : rules_.reasons)
            text_ += fmt::format("| `{}` | {} |\n", reason.name, cell(reason.phrase));
        builtIns();
        return text_;
    }

private:
    void heading(std::string_view line, std::string_view paragraph = {}) {
        text_ += fmt::format("\n{}\n", line);
        if (!paragraph.empty())
            text_ += fmt::format("\n{}\n", paragraph);
    }

    void record(const CatalogedRecord& record) {
        if (record.params == &format::edge()) {
            heading("### `edge`", "An item of a state's `start`, or of a node's `success` or `fail`.");
            return table(*record.params);
        }
        heading(record.holder ? "### " + code(record.path) : "### The scenario",
                record.holder ? record.holder->help : "");
        if (record.params != &format::type())
            return table(*record.params);
        table(format::anyType());
        heading("For types of object only:");
        table(format::objectType());
        heading("For types of agent only:");
        table(format::agentType());
    }

    template <class Kinds>
    void kinds(const Kinds& all) {
        for (const auto& kind : all) {
            heading("### " + code(kind.name), kind.help);
            table(kind.params);
        }
    }

    void terms() {
        heading("## Guard terms",
                "Compare numbers with `<`, `<=`, `>`, `>=`, `==` or `!=`, and join tests with `and`, `or`, `not` and\n"
                "brackets. Arguments are given in this order; those with `?` may be left out.");
        text_ += "\n| Term | Is a | Meaning | Arguments |\n|---|---|---|---|\n";
        for (const TermKind& term : rules_.registry->terms) {
            std::vector<std::string> names;
            std::vector<std::string> arguments;
            for (const Param& param : term.params) {
                names.push_back(param.name + (param.isRequired ? "" : "?"));
                arguments.push_back(fmt::format("`{}`: {}{}{}", param.name, valueOf(param),
                                                param.fallback.isNull() ? "" : ", by default ",
                                                param.fallback.isNull() ? "" : defaultOf(param)));
            }
            text_ += fmt::format("| `{}{}` | {} | {} | {} |\n", term.name,
                                 names.empty() ? "" : fmt::format("({})", fmt::join(names, ", ")),
                                 term.isTest ? "test" : "number", cell(term.help), fmt::join(arguments, "; "));
        }
    }

    void builtIns() {
        heading("## Built-in rules", "What every scenario starts with. Its own rules can change all of it.");
        text_ += fmt::format("\nGoods: {}.\n\nCategories: {}.\n\nActivities: {}.\n", codes(rules_.goods.names(), "and"),
                             codes(rules_.categories.names(), "and"), codes(rules_.activities.names(), "and"));
        definitions("### Built-in types", "Type", rules_.written["types"]);
        definitions("### Built-in needs", "Need", rules_.written["needs"]);
        heading("### Built-in schedules");
        text_ += "\n| Schedule | From | To | Allows |\n|---|---|---|---|\n";
        for (const Member& schedule : rules_.written["schedules"].members())
            for (const Value& block : schedule.value.items())
                text_ += fmt::format("| `{}` | {} | {} | `{}` |\n", schedule.key, block["from"].text(),
                                     block["to"].text(), toJson(block["allow"]));
        heading("### Built-in states",
                "A node can do any of these. Those that need a target get it from a job, an order or the node.");
        text_ += "\n| State | Needs a target | What it does | Nodes |\n|---|---|---|---|\n";
        for (const StateDef& state : rules_.states) {
            std::vector<std::string> nodes;
            nodes.reserve(state.nodes.size());
            for (const NodeId node : state.nodes)
                nodes.push_back(code(rules_[node].name));
            text_ += fmt::format("| `{}` | {} | {} | {} |\n", state.name, state.needsTarget ? "yes" : "",
                                 cell(rules_.written["states"][state.name]["note"].text()), fmt::join(nodes, ", "));
        }
    }

    void definitions(std::string_view title, std::string_view noun, const Value& written) {
        heading(title);
        text_ += fmt::format("\n| {} | Keys |\n|---|---|\n", noun);
        for (const Member& definition : written.members()) {
            std::vector<std::string> keys;
            for (const auto& each : definition.value.members())
                keys.push_back(code(fmt::format("{}: {}", toJson(each.key), toJson(each.value))));
            text_ += fmt::format("| `{}` | {} |\n", definition.key, cell(fmt::to_string(fmt::join(keys, ", "))));
        }
    }

    void table(const Params& params) {
        if (params.empty())
            return;
        text_ += "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
        for (Param param : params) {
            // The built-in rules give what a setting's description leaves open.
            if (&params == &format::settings() && param.fallback.isNull())
                param.fallback = rules_.written["settings"][param.name];
            text_ += fmt::format("| `{}` | {} | {} | {} |\n", param.name, valueOf(param), defaultOf(param),
                                 cell(param.help));
        }
    }

    static std::string defaultOf(const Param& param) {
        if (param.fallback.isNull())
            return param.isRequired ? "required" : "";
        return code(param.fallback.isString() ? param.fallback.text() : toJson(param.fallback));
    }

    std::string valueOf(const Param& param) const {
        std::string value = oneValueOf(param) + (param.isNullable ? ", or null" : "");
        if (param.shape == Param::Shape::Table)
            return fmt::format("by {}: {}", nounOf(param.key), value);
        return param.shape == Param::Shape::List ? "list: " + value : value;
    }

    std::string oneValueOf(const Param& param) const {
        if (param.kind == K::Choice)
            return codes(param.choices, "or");
        if (param.fields) {
            std::string anchor = catalog_.pathOf(param);
            std::erase(anchor, '.');
            const char* noun = param.kind == K::Records ? "list of records" : "record";
            return fmt::format("{}[{}](#{})", param.kind == K::Edge ? "node or " : "", noun, anchor);
        }
        if (param.isTicks)
            return "length of time";
        if (param.kind != K::Integer && param.kind != K::Number)
            return nounOf(param.kind);
        if (param.least == param.most)
            return fmt::format("`{}`", param.least);
        // A bound that only guards the arithmetic is of no use to a reader.
        constexpr double vast = 1e6;
        const std::string from = fmt::format("{} from {}", nounOf(param.kind), param.least);
        return param.least <= -vast ? nounOf(param.kind)
               : param.most >= vast ? from
                                    : fmt::format("{} to {}", from, param.most);
    }

    const Rules& rules_;
    RecordCatalog catalog_;
    std::string text_;
};

} // namespace

std::string referenceText(const Rules& rules) {
    return ReferenceWriter(rules).write();
}

} // namespace reeve
