// Resources, animals and buildings: when they appear, what they hold, and when they go.

// An animal's place is written when it has strayed this many metres.
const STRAY = 4;

const BUILDING_CLASSES = [["Colony", "military_colony"], ["CivCentre", "civil_centre"], ["Storehouse", "storehouse"],
    ["Farmstead", "farmstead"], ["Dock", "dock"], ["House", "house"], ["Barracks", "barracks"], ["Stable", "stable"],
    ["Corral", "corral"], ["Forge", "forge"], ["Market", "market"], ["Fortress", "fortress"], ["Wall", "wall"],
    ["Palisade", "wall"], ["Tower", "tower"]];

// By entity. One that is gone stays, as orders may still name it.
const known = new Map();
const animals = new Set();
// The entities that were made, captured or destroyed in this turn.
const touched = new Set();

function typeOf(entity) {
    if (Engine.QueryInterface(entity, IID_Mirage))
        return undefined;
    if (Engine.QueryInterface(entity, IID_Foundation))
        return "site";
    const supply = Engine.QueryInterface(entity, IID_ResourceSupply);
    if (supply) {
        if (Engine.QueryInterface(entity, IID_UnitAI))
            return "animal";
        const kind = supply.GetType().specific;
        return { meat: "carcass", grain: "field" }[kind] || kind;
    }
    const identity = Engine.QueryInterface(entity, IID_Identity);
    if (!identity || !identity.HasClass("Structure"))
        return undefined;
    const match = BUILDING_CLASSES.find(([name]) => identity.HasClass(name));
    return match ? match[1] : "building";
}

// Reeve's objects are not rotated, so a building becomes a square of the same area.
function sideOf(entity) {
    const footprint = Engine.QueryInterface(entity, IID_Footprint);
    const identity = Engine.QueryInterface(entity, IID_Identity);
    if (!footprint || !identity || !identity.HasClass("Structure"))
        return undefined;
    const shape = footprint.GetShape();
    const side = shape.type === "circle" ? 2 * shape.radius : Math.sqrt(shape.width * shape.depth);
    return Math.max(1, Math.round(side / 4)) * 4;
}

function describe(object) {
    const supply = Engine.QueryInterface(object.entity, IID_ResourceSupply);
    const side = sideOf(object.entity);
    object.place = Reeve.placeOf(object.entity) || object.place;
    object.owner = Reeve.ownerOf(object.entity);
    Reeve.write("object", {
        object: object.id,
        type: object.type,
        at: side ? object.place.map(metres => Math.max(0, Math.round((metres - side / 2) / 4) * 4)) : object.place,
        size: side && [side, side],
        team: Reeve.teamOf(object.owner),
        stock: supply && !supply.IsInfinite() ? { [supply.GetType().generic]: supply.GetCurrentAmount() } : undefined,
    });
}

Reeve.objects = {
    // The object that an entity is, if it is one. A new one is written first.
    of(entity) {
        if (known.has(entity))
            return known.get(entity);
        const type = typeOf(entity);
        // What nobody owns is a preview under the player's cursor.
        if (!type || Reeve.ownerOf(entity) === INVALID_PLAYER || !Reeve.placeOf(entity))
            return undefined;
        const name = type === "animal" || type === "carcass" ? Reeve.objects.speciesOf(entity) : type;
        const object = { entity, type, id: `${name}_${entity}` };
        known.set(entity, object);
        if (type === "animal")
            animals.add(object);
        describe(object);
        return object;
    },

    withId(id) {
        return [...known.values()].find(object => object.id === id && !object.gone);
    },

    speciesOf(entity) {
        return Reeve.objects.species(Reeve.templateOf(entity));
    },

    species(template) {
        return template.split("/").pop().replace(/^fauna_/, "");
    },

    // The game swaps a dead animal for a carcass. To the hunter they are one thing, so the id stays.
    renamed(from, to) {
        const object = known.get(from);
        if (!object || object.type !== "animal" || known.has(to) || typeOf(to) !== "carcass")
            return;
        animals.delete(object);
        known.set(to, Object.assign(object, { entity: to, type: "carcass" }));
        describe(object);
    },

    begin() {
        known.clear();
        animals.clear();
        touched.clear();
        Engine.GetEntitiesWithInterface(IID_AIProxy).filter(Reeve.objects.isReal).forEach(Reeve.objects.of);
    },

    // Ids from 2^29 are of entities that only this machine draws, such as previews and corpses.
    isReal(entity) {
        return entity < 1 << 29;
    },

    endTurn(tick) {
        for (const entity of touched) {
            const object = Reeve.objects.of(entity);
            if (!object || object.entity !== entity || object.gone)
                continue;
            const owner = Reeve.ownerOf(entity);
            if (owner === INVALID_PLAYER) {
                object.gone = true;
                animals.delete(object);
                Reeve.write("remove", { object: object.id });
            } else if (owner !== object.owner) {
                describe(object);
            }
        }
        touched.clear();
        if (tick % 5 !== 0)
            return;
        for (const animal of animals) {
            const place = Reeve.placeOf(animal.entity);
            if (place && Reeve.distance(place, animal.place) >= STRAY)
                describe(animal);
        }
    },
};

// An entity gets an owner when it is made, and loses it when it is destroyed.
Reeve.watch(AIProxy.prototype, "OnOwnershipChanged", {
    before() {
        if (Reeve.objects.isReal(this.entity))
            touched.add(this.entity);
    },
});

// The worker whose stroke is under way. Without one, a supply rots or grows by itself.
let gatherer;

Reeve.watch(ResourceGatherer.prototype, "PerformGather", {
    before() {
        gatherer = this.entity;
    },
    after() {
        gatherer = undefined;
    },
});

Reeve.watch(ResourceSupply.prototype, "Change", {
    after(change) {
        const object = change && !this.IsInfinite() && Reeve.objects.of(this.entity);
        if (object) {
            Reeve.write("stock", { object: object.id, good: this.GetType().generic, count: this.GetCurrentAmount(),
                agent: Reeve.idOf(gatherer) });
        }
    },
});

Reeve.watch(ResourceDropsite.prototype, "ReceiveResources", {
    after(taken, offered, bringer) {
        for (const [good, count] of Object.entries(taken)) {
            if (count > 0)
                Reeve.write("output", { good, count, agent: Reeve.idOf(bringer), object: Reeve.idOf(this.entity) });
        }
    },
});
