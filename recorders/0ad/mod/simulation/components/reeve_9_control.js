// What the launcher calls through the game's control port.

const TURN_MS = 200;

function turnsPlayed() {
    return Math.round(Reeve.system(IID_Timer).GetTime() / TURN_MS);
}

// The tick of the last lines that were handed over.
let lastTick;

// An event's tick is the number of turns played once its turn is over.
function handOver(tick) {
    const lines = Reeve.events.map(event => `${JSON.stringify(Object.assign(event, { tick }))}\n`).join("");
    Reeve.events = [];
    lastTick = tick;
    return { tick, lines, over: Reeve.system(IID_PlayerManager).GetActivePlayers().length === 0 };
}

function endTurn() {
    const tick = turnsPlayed();
    // A game that is paused from its own menu plays no turn.
    if (tick !== lastTick) {
        Reeve.safely(Reeve.objects.endTurn, undefined, [tick]);
        Reeve.safely(Reeve.agents.endTurn, undefined, [tick]);
        if (!Reeve.events.length)
            Reeve.write("tick");
    }
    return handOver(tick);
}

// Starts a recording, at the start of a match or in its middle.
Reeve.begin = function() {
    const tick = turnsPlayed();
    Reeve.events = [];
    Reeve.objects.begin();
    Reeve.agents.begin(tick);
    Reeve.recording = true;
    return { header: Reeve.header.make(), orders: Reeve.orders.offered, ...handOver(tick) };
};

Reeve.end = function() {
    Reeve.recording = false;
    return {};
};

// After each step the control port answers with this method's result. The game's own describes every entity, which is
// slow, and takes the events that computer players are waiting for, so that they play otherwise than in a replay.
// The turn's lines are sent in its place. Computer players call it too, but only as a match is loaded.
const describeEverything = AIInterface.prototype.GetFullRepresentation;
AIInterface.prototype.GetFullRepresentation = function(flushEvents) {
    return Reeve.recording && flushEvents ? endTurn() : describeEverything.call(this, flushEvents);
};
