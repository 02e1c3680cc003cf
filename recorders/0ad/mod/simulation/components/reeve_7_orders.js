// Writes the players' commands, and turns Reeve's orders into commands.

// The commands that set a unit a task, and their names in the recording. Others, such as a stance, end no work.
const COMMANDS = { "gather": "gather", "gather-near-position": "gather", "returnresource": "deliver",
    "repair": "build", "stop": "stop", "walk": "walk", "walk-custom": "walk", "walk-to-range": "walk",
    "attack": "attack", "attack-walk": "advance", "attack-walk-custom": "advance", "patrol": "patrol",
    "guard": "guard", "garrison": "garrison", "occupy-turret": "garrison", "back-to-work": "back_to_work",
    "call-to-arms": "call_to_arms", "collect-treasure": "collect", "collect-treasure-near-position": "collect",
    "setup-trade-route": "trade" };

function giver(player, command) {
    if (command.reeve === "order")
        return "Reeve";
    return `${QueryPlayerIDInterface(player).IsAI() ? "computer player" : "player"} ${player}`;
}

function agentsIn(data) {
    return (data.entities || []).map(Reeve.agents.at).filter(Boolean);
}

for (const [type, name] of Object.entries(COMMANDS)) {
    Reeve.watch(g_Commands, type, {
        before(player, command, data) {
            for (const agent of agentsIn(data)) {
                agent.ordered = !command.queued;
                Reeve.write("order", { agent: agent.id, command: name, by: giver(player, command),
                    target: Reeve.idOf(command.target), text: command.queued ? `${name}, queued` : undefined });
            }
        },
        after(result, player, command, data) {
            for (const agent of agentsIn(data))
                agent.ordered = false;
        },
    });
}

class Refusal extends Error {}

function check(condition, words) {
    if (!condition)
        throw new Refusal(words);
}

function targetOf(order) {
    const object = Reeve.objects.withId(String(order.target));
    check(object, order.target === undefined ? "the order needs a target" : `there is no object ${order.target}`);
    return object;
}

// Each order gives the game's command, or is refused. The game itself would walk to a wrong target and say nothing.
const ORDERS = {
    gather: {
        label: "Gather or hunt",
        takes: ["agent", "target"],
        targets: Reeve.header.resources,
        command(agent, order) {
            const { entity, id } = targetOf(order);
            check(agent.ai.CanGather(entity), `${agent.id} cannot gather from ${id}`);
            check(Reeve.orders.canKill(agent, entity), `${agent.id} cannot kill ${id}`);
            return { type: "gather", target: entity };
        },
    },
    deliver: {
        label: "Take its load to",
        takes: ["agent", "target"],
        targets: Reeve.header.dropsites,
        command(agent, order) {
            const { entity, id } = targetOf(order);
            check(agent.ai.CanReturnResource(entity, false), `${id} is no dropsite of ${agent.id}'s player`);
            check(agent.ai.CanReturnResource(entity, true), `${agent.id} carries nothing that ${id} takes`);
            return { type: "returnresource", target: entity };
        },
    },
    build: {
        label: "Build or repair",
        takes: ["agent", "target"],
        targets: ["site", "field", ...Reeve.header.buildings],
        command(agent, order) {
            const { entity, id, type } = targetOf(order);
            check(agent.ai.CanRepair(entity), `${agent.id} cannot build or repair ${id}`);
            check(type === "site" || Engine.QueryInterface(entity, IID_Health).IsInjured(), `${id} needs no repair`);
            return { type: "repair", target: entity, autocontinue: true };
        },
    },
    walk: {
        label: "Walk to",
        takes: ["agent", "at"],
        command(agent, { at }) {
            const size = Reeve.system(IID_Terrain).GetMapSize();
            check(Array.isArray(at) && at.length === 2 && at.every(n => Number.isFinite(n) && n >= 0 && n <= size),
                "the order needs a point on the map");
            return { type: "walk", x: at[0], z: at[1] };
        },
    },
    stop: {
        label: "Stop",
        takes: ["agent"],
        command: () => ({ type: "stop" }),
    },
};

Reeve.orders = {
    // For the header. JSON leaves the functions out.
    offered: ORDERS,

    canKill(agent, entity) {
        const attack = Engine.QueryInterface(agent.entity, IID_Attack);
        return !agent.ai.MustKillGatherTarget(entity) || Boolean(attack && attack.GetBestAttackAgainst(entity, false));
    },

    // Gives {player, command} for the launcher to send with the next turn, or {error}.
    translate(order) {
        try {
            check(Object.keys(ORDERS).includes(order.do), `there is no order ${order.do}`);
            const agent = Reeve.agents.withId(String(order.agent));
            check(agent, `there is no worker ${order.agent}`);
            check(!agent.ai.isGarrisoned && !agent.ai.IsTurret(), `${agent.id} is in a garrison`);
            const command = ORDERS[order.do].command(agent, order);
            return { player: agent.owner, command: { ...command, entities: [agent.entity], queued: false } };
        } catch (fault) {
            if (fault instanceof Refusal)
                return { error: fault.message };
            throw fault;
        }
    },
};
