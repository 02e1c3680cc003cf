#pragma once

#include "core/obstacles/obstacle.h"
#include "core/wording/fact.h"

namespace reeve::explain {

/// Which goods could ever come into objects of each type, by recipes and by the work that agents are given. It goes by
/// types, and takes no account of walls or radii, so what it rules out happens only by a dropped load.
class Supply {
public:
    explicit Supply(const SimView& sim);

    /// Call these as the orders are applied, and then `settle`.
    void noteChanges();
    void noteTask(AgentId agent, StateId state, Ref target);
    void settle();

    /// Whether the search's candidates could come to hold one of these goods.
    bool refills(const Search& search, const GoodSet& goods) const;
    /// The inputs of its recipe that no object of the type can come to hold.
    GoodSet neverGets(TypeId type) const { return isKnown() ? lacking(type) : GoodSet(); }

    struct Gap {
        /// A sentence, and the rule concerned. Nothing if nothing makes the goods.
        Fact why;
        std::string where;
        /// The types of a ring of recipes, each of which needs what the next makes.
        std::set<TypeId> ring;
    };
    /// Why objects of these types could not come to hold them.
    Gap gapFor(TypeSetId sources, const GoodSet& goods) const;
    /// Why a type with a job never gets some of its inputs.
    Gap gapAt(TypeId workshop) const;

private:
    struct Kind {
        /// One of its objects, if it has any.
        ObjectId example;
        bool isInPlay = false;
        bool isStaffed = false;
        bool isWorked = false;
        /// What its objects could hold, and the part of that which comes after the start.
        GoodSet holds;
        GoodSet gains;
    };
    /// What one state does for one type of building.
    struct Errand {
        std::vector<std::pair<Search, GoodSet>> fetches;
        bool takesAnything = false;
        bool drops = false;
        std::vector<TypeId> putsInto;
    };

    bool isKnown() const;
    bool gain(TypeId type, const GoodSet& goods);
    bool spoil(TypeId type);
    bool runRecipe(TypeId type, const Recipe& recipe);
    bool run(const Errand& errand);
    GoodSet lacking(TypeId type, const Recipe& recipe) const;
    GoodSet lacking(TypeId type) const;
    /// A type in play, among these, whose recipe or job would bring one of the goods.
    TypeId makerOf(const std::vector<TypeId>& types, const GoodSet& goods) const;

    const SimView& sim_;
    const Rules& rules_;
    std::vector<Kind> kinds_;
    GoodSet carried_;
    std::map<std::pair<StateId, TypeId>, Errand> errands_;
    std::size_t changesSeen_ = 0;
};

} // namespace reeve::explain
