#include "core/actions/kinds.h"
#include "core/behavior/recipes.h"

#include <cmath>

namespace reeve {
namespace {

using K = ParamKind;
using Changes = TermKind::Changes;

constexpr TermValue truth(bool holds) {
    return holds ? termUnit : 0;
}

/// Rounds down, but not where only floating point has left it just short.
TermValue thousandths(double value) {
    return static_cast<TermValue>(std::floor(std::clamp(value, -1e15, 1e15) * termUnit + 1e-5));
}

Param subjectParam(std::string name, std::string help) {
    return Param(std::move(name), K::Slot, std::move(help)).required();
}

Param whoParam() {
    return Param("who", K::Slot, "The agent.").orElse("self");
}

/// A term about the object in its first argument. It is 0 for anything else.
template <class Read>
Term ofObject(const Args& args, const Read& read) {
    return [subject = args.subject("object"), read](const Viewpoint& view) -> TermValue {
        const ObjectId id = view.resolve(subject).object();
        return id && !view.world()[id].removed ? read(view, id) : 0;
    };
}

Term levelTerm(const Args& args, NeedId need) {
    return [need, who = args.subject("who")](const Viewpoint& view) -> TermValue {
        const AgentId agent = view.resolve(who).agent();
        if (!agent)
            return 0;
        const std::optional<NeedLevel> level = view.run().need(agent, need);
        return thousandths(level ? level->at(view.run().now()) : 100);
    };
}

std::vector<TermKind> agentTerms() {
    return {
        {"load",
         "How many units the agent carries, of these goods if they are given.",
         {Param("goods", K::Goods, "A good or a tag.")},
         false,
         true,
         Changes::WithSearches,
         [](Args& args) -> Term {
             return [goods = args.goods("goods")](const Viewpoint& view) -> TermValue {
                 const GoodId tool = view.run().sim() ? view.body().tool : GoodId();
                 const bool countsTool = tool && (!goods || view.sim().includes(goods, view.job(), tool));
                 return thousandths(view.units(view.agent(), goods) - (countsTool ? 1 : 0));
             };
         },
         true},
        {"load_full",
         "The agent can carry no more.",
         {},
         true,
         true,
         Changes::WithSearches,
         [](Args&) -> Term {
             return [](const Viewpoint& view) { return truth(view.body().load.count >= view.type().load); };
         }},
        {"need",
         "A need's level; 100 for an agent without it. For the agent's own, the need's name alone will do.",
         {Param("need", K::Need, "The need.").required(), whoParam()},
         false,
         false,
         Changes::AnyTime,
         [](Args& args) { return levelTerm(args, args.need("need")); },
         true},
        {"health",
         "An agent's health.",
         {whoParam()},
         false,
         false,
         Changes::AnyTime,
         [](Args& args) { return levelTerm(args, healthGauge); },
         true},
        {"variable",
         "The number in a variable of the state. Its name alone will do.",
         {subjectParam("name", "The variable.")},
         false,
         true,
         Changes::WithSearches,
         [](Args& args) -> Term {
             return [id = args.slot("name")](const Viewpoint& view) { return view.slot(id).number * termUnit; };
         }},
        {"in_danger",
         "The agent stands on a dangerous tile.",
         {},
         true,
         true,
         Changes::Announced,
         [](Args&) -> Term { return [](const Viewpoint& view) { return truth(view.mind().endangered); }; }},
        {"scared",
         "The agent is in danger, or was a moment ago.",
         {},
         true,
         true,
         Changes::AnyTime,
         [](Args&) -> Term {
             return [](const Viewpoint& view) { return truth(view.mind().scaredUntil > view.now()); };
         }},
        {"allowed",
         "The agent may do this category now.",
         {Param("category", K::Category, "The category.").required()},
         true,
         true,
         Changes::AnyTime,
         [](Args& args) -> Term {
             return [id = args.category("category")](const Viewpoint& view) { return truth(view.mind().allows(id)); };
         }},
        {"sees",
         "One of these is within the agent's sight, or this radius, with no wall or door between.",
         {Param("type", K::Types, "A type or a tag.").required(),
          Param("radius", K::Integer, "In tiles.").range(0, limits::sight)},
         true,
         true,
         Changes::AnyTime,
         [](Args& args) -> Term {
             return [types = args.types("type"), radius = args["radius"].integer(-1)](const Viewpoint& view) {
                 const Search search{.types = view.sim().typesOf(types, view.job(), view.agent()),
                                     .centre = view.agent(),
                                     .radius = radius < 0 ? view.type().sight : radius,
                                     .inSight = true,
                                     .walks = false};
                 return truth(!obstacleOf(view.sim(), view.agent(), search));
             };
         }},
        {"usable",
         "What the variable holds is still there, with the goods that it was found for. It is always false if a job's "
         "`if` or `rank` chose the object, so that the job searches again.",
         {subjectParam("variable", "The variable.")},
         true,
         true,
         Changes::WithSearches,
         [](Args& args) -> Term {
             return [id = args.slot("variable")](const Viewpoint& view) {
                 const Slot slot = view.slot(id);
                 return truth(
                     !slot.wasWeighed && !view.lost(slot) &&
                     (view.plainlyStocked(slot) || !obstacleOf(view.sim(), view.agent(), view.stockSearch(slot))));
             };
         }},
    };
}

std::vector<TermKind> worldTerms() {
    return {
        {"stock",
         "How many units an object holds, of these goods if they are given.",
         {subjectParam("object", "The object."), Param("goods", K::Goods, "A good or a tag.").orElse("$anything")},
         false,
         false,
         Changes::AnyTime,
         [](Args& args) -> Term {
             return [subject = args.subject("object"), goods = args.goods("goods")](const Viewpoint& view) {
                 const ObjectId id = view.resolve(subject).object();
                 return id && view.run().objectState(id).present ? thousandths(view.units(id, goods)) : 0;
             };
         },
         true},
        {"full",
         "An object can take no more goods. For a workshop that has its inputs: there is no room for its outputs.",
         {subjectParam("object", "The object.")},
         true,
         false,
         Changes::WithSearches,
         [](Args& args) {
             return ofObject(args, [](const Viewpoint& view, ObjectId id) {
                 return truth(isFull(view.sim(), id, roomSearch(view.sim(), id)));
             });
         }},
        {"supplied",
         "An object holds the inputs for a round of a recipe that is wanted.",
         {subjectParam("object", "The object.")},
         true,
         false,
         Changes::WithSearches,
         [](Args& args) {
             return ofObject(args, [](const Viewpoint& view, ObjectId id) { return truth(hasInputs(view.sim(), id)); });
         }},
        {"in_radius",
         "Something is within an object's radius, or the object has none.",
         {subjectParam("thing", "An object, an agent or a tile."), subjectParam("object", "The object.")},
         true,
         false,
         Changes::WithSearches,
         [](Args& args) {
             return ofObject(args, [thing = args.subject("thing")](const Viewpoint& view, ObjectId id) {
                 const Object& centre = view.world()[id];
                 const Ref ref = view.resolve(thing);
                 return truth(
                     ref && (centre.radius < 0 || withinRadius(centre.area, view.world().areaOf(ref), centre.radius)));
             });
         }},
        {"distance",
         "The straight line between two things, in tiles; 0 if either is missing.",
         {subjectParam("to", "An object, an agent or a tile."), Param("from", K::Slot, "Another.").orElse("self")},
         false,
         false,
         Changes::AnyTime,
         [](Args& args) -> Term {
             return [to = args.subject("to"), from = args.subject("from")](const Viewpoint& view) -> TermValue {
                 const Ref a = view.resolve(to);
                 const Ref b = view.resolve(from);
                 // A square root is correctly rounded on every machine, so runs stay the same.
                 return a && b ? std::llround(
                                     std::sqrt(1e6 * distanceSquared(view.world().areaOf(a), view.world().areaOf(b))))
                               : 0;
             };
         }},
        {"clock",
         "The time of day in hours. Compare it with a time: `clock < 18:00`.",
         {},
         false,
         false,
         Changes::AnyTime,
         [](Args&) -> Term {
             return [](const Viewpoint& view) {
                 return view.run().clock.timeOfDay(view.run().now()) * termUnit / ticksPerHour;
             };
         },
         true,
         true},
        {"day",
         "The day, from 1.",
         {},
         false,
         false,
         Changes::AnyTime,
         [](Args&) -> Term {
             return [](const Viewpoint& view) { return view.run().clock.day(view.run().now()) * termUnit; };
         },
         true,
         true},
        {"chance",
         "True with this probability, each time it is asked.",
         {Param("probability", K::Number, "From 0 to 1.").range(0, 1).required()},
         true,
         false,
         Changes::AnyTime,
         [](Args& args) -> Term {
             constexpr std::uint32_t sides = 1'000'000'000;
             return [wins = std::llround(args["probability"].number() * sides), purpose = args.purpose()](
                        const Viewpoint& view) { return truth(view.roll(purpose, sides) < wins); };
         }},
        {"always",
         "True.",
         {},
         true,
         false,
         Changes::AnyTime,
         [](Args&) -> Term { return [](const Viewpoint&) { return termUnit; }; },
         true},
    };
}

} // namespace

std::vector<TermKind> builtinTerms() {
    std::vector<TermKind> all = agentTerms();
    std::ranges::move(worldTerms(), std::back_inserter(all));
    std::ranges::move(choosingTerms(), std::back_inserter(all));
    std::ranges::move(statusTerms(), std::back_inserter(all));
    return all;
}

} // namespace reeve
