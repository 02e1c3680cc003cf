// What the mod's files share. The game loads them by name, after its own components.
//
// The game hashes and saves whatever a component holds. So the mod keeps its notes here, and only reads components.

const Reeve = {
    // Nothing is recorded until the launcher asks for it.
    recording: false,
    // The events of the turn that is being played.
    events: [],

    write(event, keys) {
        Reeve.events.push(Object.assign({ tick: 0, event }, keys));
    },

    // A fault of the mod's must not break off the game's own code.
    safely(action, self, args) {
        try {
            action.apply(self, args);
        } catch (fault) {
            error(`Reeve's mod: ${fault}\n${fault.stack}`);
            Reeve.write("note", { text: `the mod failed, so lines may be missing: ${fault}` });
        }
    },

    // Watches a method of the game. `before` gets its arguments; `after` gets its result, and then its arguments.
    watch(holder, method, { before, after }) {
        const original = holder[method];
        if (!original)
            throw new Error(`Reeve's mod: this version of the game has no ${method}`);
        holder[method] = function(...args) {
            if (!Reeve.recording)
                return original.apply(this, args);
            if (before)
                Reeve.safely(before, this, args);
            const result = original.apply(this, args);
            if (after)
                Reeve.safely(after, this, [result, ...args]);
            return result;
        };
    },

    system(iid) {
        return Engine.QueryInterface(SYSTEM_ENTITY, iid);
    },

    // The player's number: 0 for nature, and -1 for nobody.
    ownerOf(entity) {
        const ownership = Engine.QueryInterface(entity, IID_Ownership);
        return ownership ? ownership.GetOwner() : INVALID_PLAYER;
    },

    teamOf(player) {
        return player > 0 ? `player${player}` : undefined;
    },

    // In metres. A unit in a garrison is nowhere.
    placeOf(entity) {
        const position = Engine.QueryInterface(entity, IID_Position);
        if (!position || !position.IsInWorld())
            return undefined;
        const { x, y } = position.GetPosition2D();
        return [Reeve.round(x), Reeve.round(y)];
    },

    round(metres) {
        return Math.round(metres * 10) / 10;
    },

    distance(a, b) {
        return Math.euclidDistance2D(a[0], a[1], b[0], b[1]);
    },

    // The entities with a component within `range` metres of a place, the nearest first.
    around(place, range, iid) {
        const players = Reeve.system(IID_PlayerManager).GetAllPlayers();
        const centre = new Vector2D(place[0], place[1]);
        return Reeve.system(IID_RangeManager).ExecuteQueryAroundPos(centre, 0, range, players, iid, false);
    },

    templateOf(entity) {
        return Reeve.system(IID_TemplateManager).GetCurrentTemplateName(entity) || "";
    },

    // The id in the recording of an agent or an object, if the entity is one.
    idOf(entity) {
        if (!entity)
            return undefined;
        // In the fog a player sees a mirage, which stands in for the real thing.
        const mirage = Engine.QueryInterface(entity, IID_Mirage);
        const real = mirage ? mirage.GetParent() : entity;
        const known = Reeve.agents.of(real) || Reeve.objects.of(real);
        return known ? known.id : undefined;
    },
};

Engine.RegisterGlobal("Reeve", Reeve);
