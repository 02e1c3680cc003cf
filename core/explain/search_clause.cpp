#include "core/explain/search_clause.h"

#include "core/behavior/recipes.h"
#include "core/explain/answer.h"
#include "core/explain/obstacle.h"
#include "core/explain/words.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

class SearchClause {
public:
    SearchClause(const SimView& sim, AgentId agent, const Failure& failure)
        : sim_(sim), agent_(agent), failure_(failure), search_(*failure.search), noun_(candidateNoun(sim, search_)),
          count_(std::max(1, failure.refused[failure.reason.index])), nearest_(search_.only) {
        if (nearest_ || search_.safeTile || failure.reason == reason::noneExist)
            return;
        const Rect origin = sim.world().areaOf(search_.centre ? search_.centre : Ref(agent));
        std::pair least(std::numeric_limits<int>::max(), Ref());
        survey(sim, agent, search_, [&](Ref ref, ReasonId refusal) {
            if (refusal == failure.reason)
                least = std::min(least, std::pair(distanceSquared(origin, sim.world().areaOf(ref)), ref));
        });
        nearest_ = least.second;
    }

    std::string text() const {
        const ReasonId why = failure_.reason;
        if (search_.safeTile)
            return "there is no way out to a safe tile";
        if (why == reason::noneExist)
            return noneExist();
        if (why == reason::outOfRadius)
            return outOfRadius();
        if (why == reason::outOfSight)
            return fmt::format("{} {} out of sight", subject(), be());
        // Many a source never had any, so counting them would mislead.
        if (why == reason::depleted && isSource())
            return fmt::format("there is no {} to fetch{}{}", goods(), range().empty() ? "" : " ", range());
        if (why == reason::depleted)
            return fmt::format("{} {} {}", subject(), be(), isResource() ? "used up" : "out of " + goods());
        if (why == reason::destinationFull)
            return fmt::format("{} {} full{}", subject(), be(), holdings());
        if (why == reason::missingInputs)
            return fmt::format("{} {} short of {}", subject(), be(),
                               nearest_.object() ? goodsText(sim_.rules, missingInputs(sim_, nearest_.object()))
                                                 : "inputs");
        if (why == reason::unreachable)
            return fmt::format("there is no way to {}", subject(true));
        if (why == reason::unsafe)
            return fmt::format("every way to {} leads through danger", subject(false, true));
        if (why == reason::occupied)
            return fmt::format("{} {} taken{}", subject(), be(), holders());
        return fmt::format("the {} in {} is all reserved{}", goods(), subject(false, true), holders());
    }

private:
    std::string_view be() const { return count_ == 1 ? "is" : "are"; }
    std::string goods() const { return goodsText(sim_.rules, soughtGoods(sim_, agent_, search_)); }
    bool dropped(ReasonId filter) const { return filter < failure_.reason && failure_.refused[filter.index] > 0; }

    /// Whether the candidates are known only by what they hold.
    bool isSource() const { return !search_.only && search_.holding && sim_.rules[search_.types].names.size() != 1; }

    bool isResource() const {
        return nearest_.object() && sim_.typeOf(nearest_.object()).whenEmpty == TypeDef::WhenEmpty::Stump &&
               sim_.object(nearest_.object()).stock.empty();
    }

    std::string range() const {
        const int radius = radiusOf(sim_, search_);
        return radius < 0 ? "" : fmt::format("within {} of {}", counted(radius, "tile"), called(sim_, search_.centre));
    }

    /// The candidates that got as far as the last filter: "both trees within 8 tiles of camp".
    std::string subject(bool negative = false, bool inside = false) const {
        if (search_.only)
            return called(sim_, search_.only);
        std::string qualifier = isSource() ? " of " + goods() : "";
        qualifier += dropped(reason::depleted) ? fmt::format(" with {} left", isSource() ? "any" : goods()) : "";
        qualifier += dropped(reason::destinationFull) ? " with room" : "";
        qualifier += range().empty() ? "" : " " + range();
        qualifier += dropped(reason::unreachable) || dropped(reason::unsafe) ? " in reach" : "";
        // A name that only repeats the type, or gives a place, adds nothing here.
        if (count_ == 1 && nearest_ && spoken(sim_.nameOf(nearest_)) != noun_ &&
            called(sim_, nearest_) == sim_.nameOf(nearest_))
            return fmt::format("{}, the only {}{}{}", called(sim_, nearest_), noun_, qualifier, negative ? "" : ",");
        if (count_ == 1)
            return fmt::format("the only {}{}", noun_, qualifier);
        if (negative || inside)
            return fmt::format("{}the {}{}",
                               !negative     ? ""
                               : count_ == 2 ? "either of "
                                             : "any of ",
                               counted(count_, noun_), qualifier);
        return (count_ == 2 ? "both " + plural(noun_) : "all " + counted(count_, noun_)) + qualifier;
    }

    std::string noneExist() const {
        if (search_.only)
            return called(sim_, search_.only) + " is gone";
        if (search_.types == offeringTypes)
            return fmt::format("nothing on the map offers {}", goods());
        std::vector<std::string> names;
        if (search_.types)
            std::ranges::transform(sim_.rules[search_.types].names, std::back_inserter(names), spoken);
        return fmt::format("there is no {} on the map", names.empty() ? noun_ : listed(names, "or"));
    }

    std::string outOfRadius() const {
        if (search_.only)
            return fmt::format("{} is not {}", subject(), range());
        std::string text = fmt::format("there is no {} {}", noun_, range());
        if (nearest_)
            text += fmt::format(
                "; the nearest is {} away",
                counted(tilesBetween(sim_.world().areaOf(search_.centre), sim_.world().areaOf(nearest_)), "tile"));
        return text;
    }

    std::string holdings() const {
        if (count_ > 1 || !nearest_.object() || sim_.object(nearest_.object()).stock.empty())
            return {};
        return ", with " + stockText(sim_.rules, sim_.object(nearest_.object()).stock);
    }

    std::string holders() const {
        std::vector<std::string> names;
        if (count_ == 1 && nearest_.object())
            for (const Claim& claim : sim_.object(nearest_.object()).claims)
                if (claim.agent != agent_)
                    names.push_back(called(sim_, claim.agent));
        return names.empty() ? "" : " by " + listedBriefly(names);
    }

    const SimView& sim_;
    AgentId agent_;
    const Failure& failure_;
    const Search& search_;
    std::string noun_;
    int count_;
    Ref nearest_;
};

} // namespace

std::string searchClause(const SimView& sim, AgentId agent, const Failure& failure) {
    return SearchClause(sim, agent, failure).text();
}

} // namespace reeve::explain
