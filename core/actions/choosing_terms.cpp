#include "core/actions/kinds.h"

#include <algorithm>
#include <cmath>

// The words for telling candidates and agents apart: who they are, what they have, and where.

namespace reeve {
namespace {

using K = ParamKind;

Param aThing(std::string name = "thing") {
    return Param(std::move(name), K::Slot, "An object, an agent or a tile.").required();
}

Param orSelf(std::string name, std::string help) {
    return Param(std::move(name), K::Slot, std::move(help)).orElse("self");
}

TermKind testOf(std::string name, std::string help, Params params, std::function<Term(Args&)> make) {
    return {std::move(name), std::move(help), std::move(params), true, false, TermKind::Changes::AnyTime,
            std::move(make)};
}

TermKind numberOf(std::string name, std::string help, Params params, std::function<Term(Args&)> make) {
    return {std::move(name), std::move(help), std::move(params), false, false, TermKind::Changes::AnyTime,
            std::move(make)};
}

/// A term about what one argument names. It is 0 if that is nothing.
template <class Read>
Term about(const Args& args, const char* key, const Read& read) {
    return [subject = args.subject(key), read](const Viewpoint& view) -> TermValue {
        const Ref ref = view.resolve(subject);
        if constexpr (std::is_same_v<decltype(read(view, ref)), bool>)
            return ref && read(view, ref) ? termUnit : 0;
        else
            return ref ? read(view, ref) : 0;
    };
}

/// A door is in the rooms on both of its sides.
SmallVector<std::uint32_t, 4> roomsOf(const SimView& sim, Ref thing) {
    const Pos at = sim.world().areaOf(thing).min;
    if (const std::uint32_t room = sim.roomAt(at); room != 0)
        return {room};
    SmallVector<std::uint32_t, 4> rooms;
    for (const Pos side : {Pos(0, -1), Pos(-1, 0), Pos(1, 0), Pos(0, 1)})
        if (sim.world().bounds().contains(at + side) && sim.roomAt(at + side) != 0)
            rooms.push_back(sim.roomAt(at + side));
    return rooms;
}

TermValue walkTo(const Viewpoint& view, Ref to, Ref from) {
    constexpr TermValue noWay = 1'000'000 * termUnit;
    const SimView& sim = view.sim();
    const Place start = from.object() ? sim.placeOf(from) : Place::tile(sim.world().areaOf(from).min);
    const std::optional<Cost> cost = view.agent()
                                         ? sim.navigator(view.agent()).distance(start, sim.placeOf(to), view.passage())
                                         : sim.navigator().distance(start, sim.placeOf(to), Passage::Any);
    return cost ? *cost * termUnit / straightCost : noWay;
}

std::vector<TermKind> thingTerms() {
    return {
        numberOf("skill", "An agent's skill. For the agent's own, the skill's name alone will do.",
                 {Param("skill", K::Skill, "The skill.").required(), orSelf("who", "The agent.")},
                 [](Args& args) {
                     return about(args, "who",
                                  [id = args.rules().skills.find(args["skill"].text())](const Viewpoint& view,
                                                                                        Ref who) -> TermValue {
                                      return who.agent() ? view.world()[who.agent()].skills[id.index] : 0;
                                  });
                 }),
        {"has_tool",
         "The agent has a tool, of these goods if they are given.",
         {Param("goods", K::Goods, "A good or a tag.").orElse("$anything")},
         true,
         true,
         TermKind::Changes::WithSearches,
         [](Args& args) -> Term {
             return [goods = args.goods("goods")](const Viewpoint& view) {
                 return view.body().tool && view.sim().includes(goods, view.job(), view.body().tool) ? termUnit : 0;
             };
         }},
        testOf("same", "Two names stand for one thing.", {aThing(), aThing("other")},
               [](Args& args) {
                   return about(args, "thing", [other = args.subject("other")](const Viewpoint& view, Ref thing) {
                       return thing == view.resolve(other);
                   });
               }),
        testOf("is", "Something is of this type.", {aThing(), Param("type", K::Types, "A type or a tag.").required()},
               [](Args& args) {
                   return about(args, "thing", [types = args.types("type")](const Viewpoint& view, Ref thing) {
                       return std::ranges::count(
                                  view.rules()[view.sim().typesOf(types, view.job(), view.agent())].types,
                                  view.world().typeOf(thing)) > 0;
                   });
               }),
        testOf("owns", "An agent is the owner of an object.", {aThing("object"), orSelf("who", "The agent.")},
               [](Args& args) {
                   return about(args, "who", [object = args.subject("object")](const Viewpoint& view, Ref who) {
                       const ObjectId id = view.resolve(object).object();
                       return id && Ref(view.world()[id].owner) == who;
                   });
               }),
        numberOf("space", "How many more units an object can hold.", {aThing("object")},
                 [](Args& args) {
                     return about(args, "object", [](const Viewpoint& view, Ref thing) -> TermValue {
                         return thing.object() ? view.world()[thing.object()].room() * termUnit : 0;
                     });
                 }),
        numberOf("stored_like", "How much is stored of the good that an object holds; of several, the scarcest.",
                 {aThing("object")},
                 [](Args& args) {
                     return about(args, "object", [](const Viewpoint& view, Ref thing) -> TermValue {
                         if (!thing.object() || view.world()[thing.object()].stock.empty())
                             return 0;
                         std::int64_t least = limits::stock;
                         for (const GoodCount& each : view.world()[thing.object()].stock)
                             least = std::min(least, view.sim().index().stored(each.good));
                         return least * termUnit;
                     });
                 }),
    };
}

std::vector<TermKind> placeTerms() {
    return {
        numberOf("walk", "The length of the walk to something, in tiles; a million if there is no way.",
                 {aThing("to"), orSelf("from", "Where it begins.")},
                 [](Args& args) {
                     return about(args, "to", [from = args.subject("from")](const Viewpoint& view, Ref to) {
                         const Ref start = view.resolve(from);
                         return start ? walkTo(view, to, start) : 0;
                     });
                 }),
        testOf("same_room", "No wall or door parts two things. A door is in the rooms on both sides.",
               {aThing(), orSelf("other", "Another.")},
               [](Args& args) {
                   return about(args, "thing", [subject = args.subject("other")](const Viewpoint& view, Ref thing) {
                       const Ref other = view.resolve(subject);
                       const auto rooms = roomsOf(view.sim(), thing);
                       return other && std::ranges::any_of(roomsOf(view.sim(), other), [&](std::uint32_t room) {
                                  return std::ranges::count(rooms, room) > 0;
                              });
                   });
               }),
        testOf("on_ground", "Something stands on this kind of ground.",
               {Param("ground", K::Choice, "The ground.").oneOf(terrainKeys()).required(),
                orSelf("thing", "An object, an agent or a tile.")},
               [](Args& args) {
                   return about(args, "thing",
                                [ground = terrainNamed(args["ground"].text())](const Viewpoint& view, Ref thing) {
                                    return view.world()[view.world().areaOf(thing).min].terrain == ground;
                                });
               }),
        testOf("in_zone", "Something is in this zone.",
               {Param("zone", K::Zone, "The zone.").required(), orSelf("thing", "An object, an agent or a tile.")},
               [](Args& args) {
                   return about(
                       args, "thing",
                       [zone = args.rules().zones.find(args["zone"].text())](const Viewpoint& view, Ref thing) {
                           return std::ranges::any_of(view.rules().zones[zone].areas, [&](Rect area) {
                               return overlap(area, view.world().areaOf(thing));
                           });
                       });
               }),
    };
}

} // namespace

std::vector<TermKind> choosingTerms() {
    std::vector<TermKind> all = thingTerms();
    std::ranges::move(placeTerms(), std::back_inserter(all));
    return all;
}

} // namespace reeve
