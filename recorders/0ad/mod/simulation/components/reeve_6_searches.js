// What a worker looked for. The game keeps only what it found, so after a vain search the mod asks why not the others.

// How far the game looks, in metres.
const RANGE = 64;
// How many of the right kind are named from further off, and from how far.
const BEYOND = { count: 3, range: 3 * RANGE };

function refusal(ai, entity, wanted, accepts) {
    const supply = Engine.QueryInterface(entity, IID_ResourceSupply);
    if (supply.GetCurrentAmount() <= 0)
        return "depleted";
    if (!ai.CanGather(entity))
        return "cannot_gather";
    if (!accepts(entity))
        return wanted.kind === "meat" && templateOf(entity) !== wanted.template ? "other_species" : "given_up";
    return ai.CheckTargetVisible(entity) ? "occupied" : "out_of_sight";
}

// A carcass counts as its animal.
function templateOf(entity) {
    return Reeve.templateOf(entity).split("|").pop();
}

// Things of another kind, such as trees for a hunter, were never in question and are left out.
function candidatesFor(agent, place, filter) {
    const typeOf = entity => Engine.QueryInterface(entity, IID_ResourceSupply).GetType();
    const accepts = entity => filter(entity, typeOf(entity), templateOf(entity));
    const near = Reeve.around(place, RANGE, IID_ResourceSupply);
    const far = Reeve.around(place, BEYOND.range, IID_ResourceSupply).slice(near.length);
    return [
        ...near.filter(entity => typeOf(entity).specific === agent.wants.kind)
            .map(entity => ({ id: Reeve.idOf(entity), refused: refusal(agent.ai, entity, agent.wants, accepts) })),
        ...far.filter(accepts).slice(0, BEYOND.count).map(entity => ({ id: Reeve.idOf(entity), refused: "too_far" })),
    ].filter(candidate => candidate.id);
}

function reasonFor(agent, candidates) {
    if (candidates.some(candidate => candidate.refused === "occupied"))
        return "occupied";
    return agent.wants.kind === "meat" ? "no_prey" : "none_nearby";
}

Reeve.watch(UnitAI.prototype, "FindNearbyResource", {
    after(found, position, filter) {
        const agent = position && Reeve.agents.at(this.entity);
        if (!agent)
            return;
        // A builder who has finished a dropsite takes any resource, and has not failed if there is none.
        if (agent.node !== "find_next" || !agent.wants) {
            Reeve.write("search", { agent: agent.id, type: "resource", target: Reeve.idOf(found) });
            return;
        }
        const { kind, template } = agent.wants;
        const type = kind === "meat" && template ? Reeve.objects.species(template) : kind === "grain" ? "field" : kind;
        if (found) {
            agent.failure = undefined;
            Reeve.write("search", { agent: agent.id, type, target: Reeve.idOf(found) });
            return;
        }
        const candidates = candidatesFor(agent, [position.x, position.y], filter);
        const refused = {};
        for (const candidate of candidates)
            refused[candidate.refused] = (refused[candidate.refused] || 0) + 1;
        // The game looks round the worker, and again round where it began, which is mostly the same.
        const search = JSON.stringify(candidates);
        if (search !== agent.lastSearch)
            Reeve.write("search", { agent: agent.id, type, refused, candidates });
        agent.lastSearch = search;
        // If it could not reach its last target, that is why it had to search.
        agent.failure = agent.failure || { reason: reasonFor(agent, candidates) };
    },
});

Reeve.watch(UnitAI.prototype, "FindNearestDropsite", {
    after(found, good) {
        // The game also searches for a unit that carries nothing.
        const agent = good && Reeve.agents.at(this.entity);
        if (!agent)
            return;
        Reeve.write("search", { agent: agent.id, type: "dropsite", target: Reeve.idOf(found) });
        if (!found)
            agent.failure = agent.failure || { reason: "no_dropsite" };
    },
});

Reeve.watch(UnitAI.prototype, "FindNearbyFoundation", {
    after(found) {
        const agent = Reeve.agents.at(this.entity);
        if (agent)
            Reeve.write("search", { agent: agent.id, type: "site", target: Reeve.idOf(found) });
    },
});
