#include "core/actions/kinds.h"
#include "core/behavior/recipes.h"
#include "core/scenario/guard.h"

namespace reeve {
namespace {

class Find : public Action {
public:
    explicit Find(Args& args)
        : types_(args.types("type")), holding_(args.goods("holding")), into_(args.slot("into")),
          origin_(args.slot("nearest_to")), centre_(args.slot("around")), radius_(args["radius"].integer(-1)),
          forJob_(args["for_job"].flag()), inRange_(args["in_range"].flag()),
          inSight_(inRange_ || args["in_sight"].flag()), withRoom_(args["with_room"].flag()),
          claims_(args["claim"].flag()), reserves_(args["reserve"].flag()), random_(args.is("pick", "random")),
          purpose_(args.purpose()), condition_(args.formula("if")), rank_(args.formula("rank")) {
        if (forJob_) {
            args.needJob();
            types_ = types_ ? types_ : TypesChoice{TypesChoice::Source::Job};
            holding_ = holding_ ? holding_ : GoodsChoice{GoodsChoice::Source::Job};
        } else if (!types_ && holding_) {
            types_ = {TypesChoice::Source::Listed, offeringTypes};
        }
        if (!types_)
            args.error("type", R"(find needs "type", "holding" or "for_job")");
        if (inRange_ && (forJob_ || centre_ || radius_ >= 0))
            args.error("in_range", R"("in_range" cannot stand beside "for_job", "around" or "radius")");
        if (reserves_ && !holding_)
            args.error("reserve", R"("reserve" needs "holding" or "for_job" beside it)");
    }

    Outcome run(Context& context) const override {
        const SimView& sim = context.sim();
        const AgentId agent = context.agent();
        const ObjectId job = context.job();
        if (forJob_ && !job)
            return context.fail(reason::targetLost);
        if (forJob_)
            if (const auto failed = context.require(buildingSearch(sim, job, context.passage())))
                return *failed;

        Search search = searchFor(sim, agent, job, context.slot(centre_).ref, context.passage());
        const JobDef* jobs = jobRules(sim, job);
        const Guard* rank = rank_ || !jobs ? rank_.get() : jobs->rank.get();
        search.condition = condition_ ? condition_.get() : search.condition;
        if ((condition_ && condition_->readsVariables) || (rank_ && rank_->readsVariables))
            search.variables = context.variables();
        const Ref found = chooseForRecipes(context, search, rank);
        if (!found)
            return context.fail(search);
        context.setSlot(into_, {.ref = found,
                                .foundAt = context.world().areaOf(found).min,
                                .wanted = search.holding,
                                .offered = search.offered,
                                .wasWeighed = jobs && (jobs->condition || jobs->rank)});
        if (const ObjectId object = found.object()) {
            const bool seat = claims_ && sim.typeOf(object).users > 0;
            const bool reserves = reserves_ || (forJob_ && sim.typeOf(job).job && sim.typeOf(job).job->reserves);
            if (seat || reserves)
                context.claim(into_, seat, reserves ? reservation(context, search, object) : GoodCount());
        }
        return context.succeed();
    }

    std::vector<Search> searches(const SimView& sim, AgentId agent, ObjectId job) const override {
        const Passage passage = sim.typeOf(agent).fearless ? Passage::Any : Passage::Safe;
        const Search search = searchFor(sim, agent, job, centre_ == slot::job ? Ref(job) : Ref(), passage);
        if (forJob_ && job)
            return {buildingSearch(sim, job, passage), search};
        return {search};
    }

    const Guard* condition() const override { return condition_.get(); }

private:
    static Search buildingSearch(const SimView& sim, ObjectId job, Passage passage) {
        Search search = roomSearch(sim, job);
        search.passage = passage;
        return search;
    }

    Search searchFor(const SimView& sim, AgentId agent, ObjectId job, Ref centre, Passage passage) const {
        const TypeSetId types = sim.typesOf(types_, job, agent);
        Search search{.types = types,
                      .centre = centre,
                      .radius = radius_,
                      .inSight = inSight_,
                      .holding = holding_,
                      .offered = holding_ && types == offeringTypes,
                      .toCarry = forJob_,
                      .needsRoom = withRoom_,
                      .passage = passage,
                      .needsSeat = claims_,
                      .job = job};
        if (!centre && (forJob_ || inSight_ || radius_ >= 0))
            search.centre = forJob_ ? Ref(job) : Ref(agent);
        if (inSight_ && radius_ < 0 && search.centre == agent)
            search.radius = inRange_ ? sim.typeOf(agent).range : sim.typeOf(agent).sight;
        search.walks = !inRange_;
        search.toPut = withRoom_ ? sim.body(agent).load.good : GoodId();
        // What is sought for its goods, or to put goods into, is everybody's.
        search.mindsOwner = claims_ && !holding_ && !withRoom_;
        // A guard that reads variables means nothing until the state runs.
        if (const JobDef* jobs = jobRules(sim, job); condition_ || jobs)
            search.condition = !condition_                  ? jobs->condition.get()
                               : condition_->readsVariables ? nullptr
                                                            : condition_.get();
        return search;
    }

    const JobDef* jobRules(const SimView& sim, ObjectId job) const {
        return forJob_ && job && sim.typeOf(job).job ? &*sim.typeOf(job).job : nullptr;
    }

    /// Inputs are sought for one recipe after another, in their order. If any are found, the search says for which.
    Ref chooseForRecipes(const Context& context, Search& search, const Guard* rank) const {
        const SimView& sim = context.sim();
        if (holding_.source != GoodsChoice::Source::Missing || !search.job || sim.typeOf(search.job).recipes.size() < 2)
            return choose(context, search, rank);
        const std::vector<Recipe>& recipes = sim.typeOf(search.job).recipes;
        const Recipe* ready = readyRecipe(sim, search.job);
        for (std::int8_t index = 0; index < std::ssize(recipes) && &recipes[index] != ready; ++index) {
            search.holding.recipe = index;
            if (const Ref found = isWanted(sim, recipes[index]) ? choose(context, search, rank) : Ref())
                return found;
        }
        search.holding = holding_;
        return {};
    }

    Ref choose(const Context& context, const Search& search, const Guard* rank) const {
        const SimView& sim = context.sim();
        const AgentId agent = context.agent();
        const Ref origin = context.slot(origin_).ref ? context.slot(origin_).ref : agent;
        if (const std::vector<Ref> own = ownCandidates(sim, agent, search); !own.empty() && !rank && !random_)
            return nearestOf(sim, agent, search, origin, own);
        if (!rank && !random_)
            return nearest(sim, agent, search, origin);
        const std::vector<Ref> best = bestRanked(sim, agent, search, rank);
        if (best.empty())
            return {};
        return random_ ? best[context.roll(purpose_, best.size())] : nearestOf(sim, agent, search, origin, best);
    }

    /// Those that the agent owns, and that pass.
    static std::vector<Ref> ownCandidates(const SimView& sim, AgentId agent, const Search& search) {
        std::vector<Ref> own;
        for (const auto& [owner, id] :
             std::ranges::equal_range(sim.world().belongings, agent, {}, &std::pair<AgentId, ObjectId>::first))
            if (search.mindsOwner && std::ranges::count(sim.rules[search.types].types, sim.object(id).type) > 0 &&
                !refusalOf(sim, agent, search, id))
                own.emplace_back(id);
        return own;
    }

    /// A job reserves a load; anything else, the one unit that it is going to use.
    GoodCount reservation(const Context& context, const Search& search, ObjectId object) const {
        GoodCount portion = portionOf(context, search, object);
        portion.count = forJob_ ? portion.count : 1;
        return portion;
    }

    TypesChoice types_;
    GoodsChoice holding_;
    SlotId into_;
    SlotId origin_;
    SlotId centre_;
    int radius_;
    bool forJob_;
    bool inRange_;
    bool inSight_;
    bool withRoom_;
    bool claims_;
    bool reserves_;
    bool random_;
    std::uint32_t purpose_;
    std::shared_ptr<const Guard> condition_;
    std::shared_ptr<const Guard> rank_;
};

} // namespace

ActionKind findAction() {
    using K = ParamKind;
    return {"find",
            "Finds the nearest usable object or agent by walking distance, and puts it in a variable. It fails with "
            "the filter that removed the last candidate.",
            {Param("type", K::Types, "What to look for. With only `holding`: whatever offers those goods.").list(),
             Param("holding", K::Goods, "It must hold one of these.").list(),
             Param("for_job", K::Flag,
                   "Looks for the job's goods at the job's sources, within the building's radius. Fails first if the "
                   "building is full or cannot be reached."),
             Param("if", K::Guard, "A candidate, `it`, counts only if this holds. It replaces the job's.").aboutIt(),
             Param("rank", K::Expression,
                   "The candidate, `it`, for which this is highest goes before nearer ones. It replaces the job's.")
                 .aboutIt(),
             Param("into", K::NewSlot, "The variable to put it in.").orElse("target"),
             Param("pick", K::Choice, "Which of those that pass.").oneOf({"nearest", "random"}).orElse("nearest"),
             Param("nearest_to", K::Slot, "Where the walk is measured from.").orElse("self"),
             Param("around", K::Slot, "The centre of the radius. By default the job's building, or the agent."),
             Param("radius", K::Integer, "By default the centre's own, if it has one.").range(0, limits::radius),
             Param("in_sight", K::Flag, "The agent must see it, within its `sight`."),
             Param("in_range", K::Flag, "The agent must see it within its `range`, but needs no way to walk there."),
             Param("with_room", K::Flag, "It must have room for more goods, and take those that the agent carries."),
             Param("claim", K::Flag,
                   "Takes a seat, if its type limits its users. Unless it looks for goods or room, it also prefers an "
                   "object that the agent owns, and skips those that others own.")
                 .orElse(true),
             Param("reserve", K::Flag, "Keeps others from taking the goods first.")},
            makeAction<Find>};
}

} // namespace reeve
