// The workers: when they appear, where they are, what they carry, and when they die.

// Turns between two lines about one worker, while it stays in one node.
const MOVE_EVERY = 5;
const CARRY_EVERY = 25;
const PROGRESS_EVERY = 25;

const WORKER_CLASSES = [["FemaleCitizen", "woman"], ["Infantry", "infantry"], ["Cavalry", "cavalry"], ["Ship", "boat"],
    ["Trader", "trader"]];

// By entity.
const living = new Map();
const former = new Map();

function isWorker(entity) {
    const ai = Engine.QueryInterface(entity, IID_UnitAI);
    return ai && !ai.IsFormationController() && Reeve.ownerOf(entity) > 0 &&
        [IID_ResourceGatherer, IID_Builder, IID_Trader].some(iid => Engine.QueryInterface(entity, iid));
}

// Gives the agent this entity and the id that goes with it.
function introduce(agent, entity) {
    const identity = Engine.QueryInterface(entity, IID_Identity);
    const match = WORKER_CLASSES.find(([name]) => identity.HasClass(name));
    const type = match ? match[1] : "worker";
    const was = agent.id;
    const owner = Reeve.ownerOf(entity);
    Object.assign(agent, { entity, owner, id: `${type}_${entity}`, ai: Engine.QueryInterface(entity, IID_UnitAI) });
    living.set(entity, agent);
    const at = Reeve.placeOf(entity);
    agent.written.move = JSON.stringify(at);
    Reeve.write("agent", { agent: agent.id, type, team: Reeve.teamOf(owner), at, was });
    return agent;
}

function retire(agent) {
    living.delete(agent.entity);
    former.set(agent.entity, { id: agent.id });
}

function writeChange(agent, event, key, value, more) {
    const text = JSON.stringify(value);
    if (value !== undefined && text !== agent.written[event]) {
        agent.written[event] = text;
        Reeve.write(event, { agent: agent.id, [key]: value, ...more });
    }
}

function writeTurn(agent, tick) {
    Reeve.states.endTurn(agent);
    if (agent.changed || tick % MOVE_EVERY === 0)
        writeChange(agent, "move", "at", Reeve.placeOf(agent.entity));
    if (agent.changed || tick % CARRY_EVERY === 0)
        Reeve.agents.writeLoad(agent);
    if (agent.changed || agent.queueLength !== agent.ai.GetOrders().length) {
        const entries = Reeve.states.queueOf(agent);
        writeChange(agent, "queue", "entries", entries, entries.length ? { current: 0 } : {});
        agent.queueLength = entries.length;
    }
    if (agent.worked && tick >= agent.nextProgress) {
        Reeve.write("progress", { agent: agent.id });
        agent.nextProgress = tick + PROGRESS_EVERY;
    }
    agent.changed = agent.worked = false;
}

Reeve.agents = {
    // The living agent that an entity is, if it is one. A new one is written first.
    at(entity) {
        if (living.has(entity) || former.has(entity) || !Reeve.objects.isReal(entity) || !isWorker(entity))
            return living.get(entity);
        return introduce({ written: { carry: "{}", queue: "[]" }, nextProgress: 0, changed: true }, entity);
    },

    // As `at`, but also knows the ids of the dead.
    of(entity) {
        return Reeve.agents.at(entity) || former.get(entity);
    },

    // A promoted agent answers to its old ids too.
    withId(id) {
        return [...living.values()].find(agent => agent.id === id || (agent.oldIds || []).includes(id));
    },

    writeLoad(agent) {
        const gatherer = Engine.QueryInterface(agent.entity, IID_ResourceGatherer);
        const load = gatherer ? gatherer.GetCarryingStatus().filter(good => good.amount > 0) : [];
        writeChange(agent, "carry", "goods", Object.fromEntries(load.map(good => [good.type, good.amount])));
    },

    begin(tick) {
        living.clear();
        former.clear();
        for (const agent of Engine.GetEntitiesWithInterface(IID_UnitAI).map(Reeve.agents.at).filter(Boolean))
            writeTurn(agent, tick);
    },

    endTurn(tick) {
        Engine.GetEntitiesWithInterface(IID_UnitAI).forEach(Reeve.agents.at);
        for (const agent of living.values()) {
            const owner = Reeve.ownerOf(agent.entity);
            if (owner === INVALID_PLAYER) {
                retire(agent);
                Reeve.write("death", { agent: agent.id, reason: "destroyed", ...agent.death });
            } else if (owner === 0) {
                retire(agent);
                Reeve.write("remove", { agent: agent.id, text: "its player is out of the game" });
            } else {
                if (owner !== agent.owner)
                    Reeve.write("agent", { agent: agent.id, team: Reeve.teamOf(owner) });
                agent.owner = owner;
                writeTurn(agent, tick);
            }
        }
    },
};

// A promotion, like an animal's death, swaps one entity for another. Every unit hears of it; the first to do so counts.
Reeve.watch(UnitAI.prototype, "OnGlobalEntityRenamed", {
    before({ entity, newentity }) {
        Reeve.objects.renamed(entity, newentity);
        const agent = living.get(entity);
        if (!agent || living.has(newentity))
            return;
        retire(agent);
        agent.oldIds = [...agent.oldIds || [], agent.id];
        if (isWorker(newentity))
            introduce(agent, newentity);
        else
            Reeve.write("remove", { agent: agent.id, text: "it became a unit that does no work" });
    },
});

Reeve.watch(Health.prototype, "KilledBy", {
    before(attacker) {
        const agent = living.get(this.entity);
        if (!agent)
            return;
        const killer = Reeve.agents.of(attacker);
        const kind = Reeve.objects.speciesOf(attacker);
        agent.death = { reason: "killed", by: killer && killer.id, group: "killed",
            text: !killer && kind ? `killed by ${kind}` : undefined };
    },
});

// Work that changes no stock. A field's supply is endless.
function worked() {
    const agent = living.get(this.entity);
    if (agent)
        agent.worked = true;
}

Reeve.watch(Builder.prototype, "PerformBuilding", { after() { if (this.target) worked.call(this); } });
Reeve.watch(Attack.prototype, "PerformAttack", { after: worked });
Reeve.watch(Trader.prototype, "PerformTrade", { after: worked });
Reeve.watch(ResourceGatherer.prototype, "PerformGather", {
    before() {
        const supply = Engine.QueryInterface(this.target, IID_ResourceSupply);
        if (supply && supply.IsInfinite())
            worked.call(this);
    },
});
