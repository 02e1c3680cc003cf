// The orders that might put a worker to work. Only a replay can tell if one does, so this merely ranks them.

const MOST = 4;
// Options are ranked by their distance in metres, plus these.
const PENALTY = { otherTrade: 30, unseen: 60, soonGone: 80, notWork: 1000 };
// Once a target is used up, the game looks this far for the next of its kind.
const NEXT_RANGE = 64;
// Supplies that last for fewer seconds than this are soon gone.
const LASTING = 30;

const VERBS = { animal: "hunt", carcass: "take the meat of", fruit: "gather fruit at", field: "farm", fish: "fish at",
    tree: "chop", rock: "quarry", ore: "mine", ruins: "salvage" };

function option(agent, order, object, verb, penalty, remark) {
    const metres = Math.round(Reeve.distance(Reeve.placeOf(agent.entity), Reeve.placeOf(object.entity)));
    return {
        rank: metres + penalty,
        order: { do: order, agent: agent.id, target: object.id,
            text: `${verb} ${object.id}, ${metres} m away${remark || ""}` },
    };
}

// All that the worker could gather in peace, by kind, the nearest first.
function suppliesByKind(agent) {
    const kinds = new Map();
    for (const entity of Reeve.around(Reeve.placeOf(agent.entity), -1, IID_ResourceSupply)) {
        const supply = Engine.QueryInterface(entity, IID_ResourceSupply);
        const animal = Engine.QueryInterface(entity, IID_UnitAI);
        if (![0, agent.owner].includes(Reeve.ownerOf(entity)) || !agent.ai.CanGather(entity) ||
            !supply.IsAvailableTo(agent.entity) || animal && animal.IsDangerousAnimal() ||
            !Reeve.orders.canKill(agent, entity))
            continue;
        const specific = supply.GetType().specific;
        const kind = specific === "meat" ? Reeve.objects.speciesOf(entity) : specific;
        if (!kinds.has(kind))
            kinds.set(kind, []);
        kinds.get(kind).push({ entity, supply, place: Reeve.placeOf(entity) });
    }
    return [...kinds.values()];
}

function gatherOptions(agent) {
    const gatherer = Engine.QueryInterface(agent.entity, IID_ResourceGatherer);
    return suppliesByKind(agent).map(supplies => {
        const seen = supplies.find(({ entity }) => agent.ai.CheckTargetVisible(entity));
        const { entity, supply, place } = seen || supplies[0];
        const amount = supplies.filter(other => Reeve.distance(other.place, place) <= NEXT_RANGE)
            .reduce((sum, other) => sum + other.supply.GetCurrentAmount(), 0);
        const penalty = (agent.wants && agent.wants.kind !== supply.GetType().specific ? PENALTY.otherTrade : 0) +
            (seen ? 0 : PENALTY.unseen) +
            (amount < LASTING * gatherer.GetTargetGatherRate(entity) ? PENALTY.soonGone : 0);
        const object = Reeve.objects.of(entity);
        return option(agent, "gather", object, VERBS[object.type] || "gather", penalty, seen ? "" : ", out of sight");
    });
}

// The nearest thing with a component for which the order would be taken.
function nearestOption(agent, order, iid, verb, penalty) {
    const object = Reeve.around(Reeve.placeOf(agent.entity), -1, iid).map(Reeve.objects.of).find(
        each => each && !Reeve.orders.translate({ do: order, agent: agent.id, target: each.id }).error);
    return object ? [option(agent, order, object, verb, penalty)] : [];
}

Reeve.optionsFor = function(id) {
    const agent = Reeve.agents.withId(id);
    if (!agent)
        return { error: `there is no worker ${id}` };
    if (!Reeve.placeOf(agent.entity) || agent.ai.IsTurret())
        return { orders: [] };
    const options = [
        ...gatherOptions(agent),
        ...nearestOption(agent, "build", IID_Foundation, "build", 0),
        ...nearestOption(agent, "deliver", IID_ResourceDropsite, "take its load to", PENALTY.notWork),
    ];
    return { orders: options.sort((a, b) => a.rank - b.rank).slice(0, MOST).map(each => each.order) };
};
