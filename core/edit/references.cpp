#include "core/edit/references.h"

#include "core/base/text.h"
#include "core/edit/scenario_walker.h"
#include "core/scenario/guard.h"
#include "core/scenario/scenario.h"

#include <ranges>

namespace reeve {
namespace {

using K = ParamKind;
using Leaf = ScenarioWalker::Leaf;

class Finder {
public:
    Finder(const Rules& rules, const Names& named) : rules_(rules), named_(named) {
        for (const std::string& name : named.names)
            names_.insert(named.kind == K::Entity ? name : foldedName(name));
    }

    void visit(const Leaf& leaf) {
        if (!leaf.value.isString() || !inScope(leaf.state))
            return;
        const std::string& text = leaf.value.text();
        if (leaf.kind == K::Guard || leaf.kind == K::Expression) {
            for (const Guard::Mention& mention : mentionsIn(leaf))
                if (matches(mention.kind, text.substr(mention.begin, mention.length)))
                    add(leaf, mention.begin, mention.length, false);
        } else if (matches(leaf.kind, text)) {
            add(leaf, 0, text.size(), leaf.kind != K::Doing);
        } else if (const std::size_t sign = text.find('@'); familyOf(leaf.kind) == K::Entity &&
                                                            sign != std::string::npos &&
                                                            matches(K::Type, text.substr(0, sign))) {
            add(leaf, 0, sign, true);
        }
    }

    std::vector<Use> uses;

private:
    bool matches(K kind, const std::string& name) const {
        return familyOf(kind) == named_.kind && names_.contains(named_.kind == K::Entity ? name : foldedName(name));
    }

    /// A state's nodes and variables are also those of the states that extend it.
    bool inScope(std::string state) const {
        for (int depth = 0; !named_.state.empty() && foldedName(state) != foldedName(named_.state); ++depth) {
            state = rules_.written["states"][foldedName(state)]["extends"].text();
            if (state.empty() || depth > 32)
                return false;
        }
        return true;
    }

    std::vector<Guard::Mention> mentionsIn(const Leaf& leaf) {
        if (!scratch_)
            scratch_ = rules_;
        static const KnownIds anyId{[](K, const std::string&) { return true; },
                                    [](K) { return std::vector<std::string>(); }};
        Sources ignored;
        const bool outsideAgents = leaf.path[0].key != "rules";
        const auto guard = readExpression(
            leaf.value, *scratch_,
            {*scratch_, ignored, rules_.states.find(leaf.state), outsideAgents ? &anyId : nullptr, !outsideAgents});
        return guard ? guard->mentions : std::vector<Guard::Mention>();
    }

    void add(const Leaf& leaf, std::size_t begin, std::size_t length, bool removable) {
        // An order, a goal or an expectation that lost a part would mean something else.
        const bool whole = leaf.path[0].key == "orders" || leaf.path[0].key == "expect" || leaf.path[0].key == "goals";
        const std::size_t keep = whole ? std::min<std::size_t>(2, leaf.path.size()) : removable ? leaf.optional : 0;
        uses.push_back({leaf.path,
                        leaf.inKey,
                        begin,
                        length,
                        {leaf.path.begin(), leaf.path.begin() + static_cast<std::ptrdiff_t>(keep)}});
    }

    const Rules& rules_;
    const Names& named_;
    std::set<std::string> names_;
    std::optional<Rules> scratch_;
};

} // namespace

std::vector<Use> usesOf(const Value& root, const Rules& rules, const Names& named) {
    Finder finder(rules, named);
    const bool placedToo = named.kind != K::Entity && named.kind != K::State && named.state.empty();
    ScenarioWalker(rules, [&](const Leaf& leaf) { finder.visit(leaf); }).walk(root, placedToo);
    return std::move(finder.uses);
}

void renameUses(Value& root, const Rules& rules, const Names& named, const std::string& to) {
    std::vector<Use> uses = usesOf(root, rules, named);
    // From the back, so that the paths and offsets still to come hold.
    std::ranges::reverse(uses);
    for (auto use = uses.begin(); use != uses.end();) {
        const auto others = std::find_if(
            use, uses.end(), [&](const Use& next) { return next.path != use->path || next.inKey != use->inKey; });
        std::sort(use, others, [](const Use& a, const Use& b) { return a.begin > b.begin; });
        for (; use != others; ++use) {
            if (use->inKey)
                renameAt(root, use->path, to);
            else
                setAt(root, use->path,
                      std::string(valueAt(root, use->path).text()).replace(use->begin, use->length, to));
        }
    }
}

void removeUses(Value& root, const Rules& rules, const Names& named) {
    const std::vector<Use> uses = usesOf(root, rules, named);
    Names gone;
    JsonPath last;
    for (const Use& use : std::views::reverse(uses)) {
        if (use.dependant.empty() || (!last.empty() && startsWith(use.dependant, last)))
            continue;
        last = use.dependant;
        const Value& record = valueAt(root, last);
        const bool listed = last[0].key == "objects" || last[0].key == "agents";
        for (const Value* id : {listed ? &record["id"] : nullptr, &record["object"]["id"], &record["agent"]["id"]})
            if (id && id->isString())
                gone.names.insert(id->text());
        removeAt(root, last);
    }
    if (!gone.names.empty())
        removeUses(root, rules, gone);
}

void shiftPositions(Value& root, const Rules& rules, Pos by) {
    const Value before = root;
    ScenarioWalker(rules, [&](const Leaf& leaf) {
        if (const std::optional<Pos> at = leaf.value.pos(); at && leaf.kind == K::Position)
            setAt(root, leaf.path, *at + by);
        else if (familyOf(leaf.kind) == K::Entity && !leaf.inKey)
            if (const auto resource = parseGlyphObjectName(rules, leaf.value.text()))
                setAt(root, leaf.path, glyphObjectName(rules.types[resource->first], resource->second + by));
    }).walk(before, true);
}

void Relabelling::apply(Value& root, const Rules& rules) const {
    if (named.names.empty())
        shiftPositions(root, rules, shift);
    else
        renameUses(root, rules, named, to);
}

Relabelling Relabelling::inverse() const {
    if (named.names.empty())
        return {.shift = {-shift.x, -shift.y}};
    return {.named = {named.kind, {to}, named.state}, .to = *named.names.begin()};
}

} // namespace reeve
