// Turns the states of the game's UnitAI into Reeve's states and nodes, and says how each ended.

// The game has one state for all gathering. Reeve groups problems by state, so each trade gets its own.
const TRADES = { meat: "hunt", fruit: "forage", grain: "farm", fish: "fish", tree: "chop", rock: "quarry",
    ore: "mine", ruins: "salvage" };

// For the game's states and orders, in lower case. The others keep the game's name.
const STATES = { combat: "fight", attack: "fight", repair: "build", returnresource: "deliver",
    dropatnearestdropsite: "deliver", walking: "walk", walktotarget: "walk", walktotargetrange: "walk",
    walktopointrange: "walk", walkingtopoint: "walk", formationwalk: "walk", leavefoundation: "walk",
    walkingandfighting: "advance", walkandfight: "advance", fleeing: "flee", cheering: "fight",
    collecttreasure: "collect", collecttreasurenearposition: "collect" };
const NODES = { "approaching": "approach", "gathering": "gather", "findingnewtarget": "find_next", "walking": "walk",
    "returningresource": "find_dropsite", "returningresource.approaching": "carry_back",
    "returningresource.droppingresources": "unload", "droppingresources": "unload", "repairing": "hammer",
    "attacking": "attack", "chasing": "chase", "chasing.movingtopoint": "chase", "approachingmarket": "approach",
    "cheering": "cheer" };
const HUNTING_NODES = { approach: "chase", attack: "kill" };
const SORTIES = ["WalkAndFight", "Patrol"];
// A worker passes through these on its way out of a failure, so they do not clear it.
const AFTERMATH = ["find_next", "unload"];

function stateFor(name, order) {
    const data = order && order.data || {};
    if (data.hunting && (name === "combat" || name === "attack"))
        return "hunt";
    if (name === "gather" || name === "gathernearposition")
        return data.type && TRADES[data.type.specific] || "gather";
    return STATES[name] || name;
}

function outcome(agent) {
    if (agent.ordered)
        return { result: "interrupt" };
    if (agent.failure)
        return { result: "fail", ...agent.failure };
    return { result: agent.finished ? "success" : "interrupt" };
}

function end(agent) {
    if (agent.state) {
        Reeve.agents.writeLoad(agent);
        Reeve.write("end", { agent: agent.id, state: agent.state, ...agent.ending || outcome(agent) });
    }
    agent.state = agent.ending = agent.failure = undefined;
    agent.changed = true;
}

// A formation that stands about dresses its ranks every two seconds, which is no work.
function isDressingRanks(agent) {
    const { order } = agent.ai;
    const formation = order && order.type === "FormationWalk" && Engine.QueryInterface(order.data.target, IID_UnitAI);
    return formation && (!formation.order || formation.order.type === "Stop");
}

// `name` is such as INDIVIDUAL.GATHER.APPROACHING.
function switchTo(agent, name) {
    const [, outer, ...inner] = name.toLowerCase().split(".");
    if (!outer || outer === "gather" && !inner.length)
        return;
    if (outer === "idle" || isDressingRanks(agent)) {
        // The game calls a unit idle only once it has looked round for enemies, so `endTurn` writes the end.
        agent.ending = agent.state && (agent.ending || outcome(agent));
        return;
    }
    const order = agent.ai.order;
    // The fights on the way are part of an advance or a patrol.
    const sortie = outer === "combat" && agent.ai.GetOrders().find(each => SORTIES.includes(each.type));
    const state = stateFor(sortie ? sortie.type.toLowerCase() : outer, order);
    let node = inner.length ? NODES[inner.join(".")] || inner.join("_") : NODES[outer] || state;
    if (outer === "combat" && state === "hunt")
        node = HUNTING_NODES[node] || node;
    // On the way into this node the order still names the resource, not the dropsite.
    const target = node !== "find_dropsite" && order && order.data ? Reeve.idOf(order.data.target) : undefined;
    // A computer player often repeats an order, which begins nothing new.
    if (state !== agent.state || agent.ending || agent.ordered && target !== agent.target)
        end(agent);
    if (!AFTERMATH.includes(node))
        agent.failure = undefined;
    Object.assign(agent, { state, node, target, order, changed: true });
    agent.finished = agent.ordered = agent.sheltered = false;
    agent.lastSearch = undefined;
    if (outer === "gather" && order && order.data.type)
        agent.wants = { kind: order.data.type.specific, template: order.data.template };
    Reeve.agents.writeLoad(agent);
    Reeve.write("enter", { agent: agent.id, path: `${state}/${node}`, target });
}

Reeve.states = {
    endTurn(agent) {
        const sheltered = Boolean(agent.ai.isGarrisoned || agent.ai.IsTurret());
        const resting = agent.ai.IsIdle() || sheltered && !agent.ai.order || isDressingRanks(agent);
        if (resting && agent.state)
            end(agent);
        // It was at work before the recording began, or its formation has set off.
        if (!resting && (!agent.state || agent.ending))
            switchTo(agent, agent.ai.GetCurrentState());
        if (agent.state || sheltered === Boolean(agent.sheltered))
            return;
        agent.sheltered = sheltered;
        agent.changed = true;
        Reeve.write("idle", { agent: agent.id, reason: sheltered ? "garrisoned" : "left_garrison" });
    },

    queueOf(agent) {
        return isDressingRanks(agent) ? [] : agent.ai.GetOrders().map(order => ({
            state: stateFor(order.type.toLowerCase(), order),
            target: order.data ? Reeve.idOf(order.data.target) : undefined,
        }));
    },
};

Reeve.watch(UnitAI.prototype.UnitFsm, "SwitchToNextState", {
    before(ai, name) {
        const agent = Reeve.agents.at(ai.entity);
        if (agent)
            switchTo(agent, name);
    },
});

// A state that is left while its order is unfinished was interrupted.
Reeve.watch(UnitAI.prototype, "FinishOrder", {
    before() {
        const agent = Reeve.agents.at(this.entity);
        if (agent && agent.order === this.order)
            agent.finished = true;
    },
});

Reeve.watch(UnitAI.prototype, "OnMotionUpdate", {
    before(message) {
        const agent = message.likelyFailure && Reeve.agents.at(this.entity);
        if (!agent || !agent.state || agent.ending)
            return;
        // The game reports a target that has gone in the same way, but that is no fault of the path.
        const target = this.order && this.order.data && this.order.data.target;
        if (target && !Reeve.placeOf(target))
            return;
        agent.failure = { reason: "no_path", target: Reeve.idOf(target) };
        Reeve.write("fail", { agent: agent.id, ...agent.failure });
    },
});
