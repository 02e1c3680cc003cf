// The recording's header: the map, and the words and icons for everything else.

const TILE = 4;
// Where a unit on land can walk, as in the game's pathfinder.xml.
const DEEPEST_FORD = 2;
const STEEPEST_SLOPE = 1;
const EDGE_TILES = 3;

const WORKERS = { woman: "villager", infantry: "soldier", cavalry: "raider", boat: "boat", trader: "person",
    worker: "builder" };
const RESOURCES = { tree: "tree", fruit: "bush", field: "field", fish: "fish", animal: "meat", carcass: "meat",
    rock: "stone", ore: "gold", ruins: "stone_spent" };
const DROPSITES = { civil_centre: "flag", military_colony: "flag", storehouse: "lumber_camp", farmstead: "barn",
    dock: "stockpile" };
const BUILDINGS = { house: "house", barracks: "tent", stable: "tent", corral: "pantry", forge: "workshop",
    market: "shelf", tower: "tower", fortress: "tower", wall: "gate", building: "house" };

const REASONS = {
    no_prey: { label: "no prey",
        text: "no more of the hunted species is in sight within 64 m, and hunters look for no other" },
    none_nearby: { label: "none nearby", text: "no more of that resource is in sight within 64 m" },
    no_dropsite: { label: "no dropsite", text: "the player has no building that takes the load" },
    no_path: { label: "no path", text: "no way there was found" },
    occupied: { label: "occupied", text: "there is no room for another gatherer" },
    other_species: { label: "other species", text: "it is not the species that was hunted" },
    out_of_sight: { label: "out of sight", text: "its player cannot see it" },
    too_far: { label: "too far", text: "it is over 64 m away" },
    depleted: { label: "depleted", text: "nothing is left of it" },
    cannot_gather: { label: "cannot gather", text: "this unit cannot gather it" },
    given_up: { label: "given up", text: "it is the one that the unit has just given up" },
    garrisoned: { label: "garrisoned", text: "sheltering in a garrison", harmless: true },
    left_garrison: { label: "left a garrison", text: "no order has come since leaving a garrison" },
    killed: { label: "killed", text: "killed in a fight" },
    destroyed: { label: "destroyed", text: "deleted, or lost with a ship or a building" },
};

// Only a computer player's scripts see the pathfinder's grid, so the terrain is worked out from heights and water.
function terrainRows() {
    const terrain = Reeve.system(IID_Terrain);
    const water = Reeve.system(IID_WaterManager);
    const circular = Reeve.system(IID_RangeManager).GetLosCircular();
    const size = terrain.GetTilesPerSide();
    const heightsAt = y => Array.from({ length: size + 1 }, (_, x) => terrain.GetGroundLevel(x * TILE, y * TILE));
    const rows = [];
    let south = heightsAt(0);
    for (let y = 0; y < size; ++y) {
        const north = heightsAt(y + 1);
        let row = "";
        for (let x = 0; x < size; ++x) {
            const corners = [south[x], south[x + 1], north[x], north[x + 1]];
            const ground = corners.reduce((sum, height) => sum + height) / 4;
            const dx = Math.abs(x + 0.5 - size / 2);
            const dy = Math.abs(y + 0.5 - size / 2);
            if ((circular ? Math.sqrt(dx * dx + dy * dy) : Math.max(dx, dy)) >= size / 2 - EDGE_TILES)
                row += "#";
            else if (water.GetWaterLevel((x + 0.5) * TILE, (y + 0.5) * TILE) - ground > DEEPEST_FORD)
                row += "~";
            else
                row += (Math.max(...corners) - Math.min(...corners)) / TILE > STEEPEST_SLOPE ? "#" : ".";
        }
        rows.push(row);
        south = north;
    }
    return rows.reverse();
}

Reeve.header = {
    resources: Object.keys(RESOURCES),
    dropsites: Object.keys(DROPSITES),
    buildings: [...Object.keys(DROPSITES), ...Object.keys(BUILDINGS)],

    make() {
        const types = { site: { icon: "site" } };
        for (const [type, icon] of Object.entries({ ...WORKERS, ...DROPSITES, ...BUILDINGS }))
            types[type] = { icon };
        for (const [type, icon] of Object.entries(RESOURCES))
            types[type] = { icon, resource: true };
        return {
            event: "header",
            version: 1,
            tick_rate: 5,
            teams: Reeve.system(IID_PlayerManager).GetNonGaiaPlayers().map(Reeve.teamOf),
            types,
            goods: { food: { icon: "food" }, wood: { icon: "wood" }, stone: { icon: "stone" },
                metal: { icon: "ingot" } },
            reasons: REASONS,
            map: { rows: terrainRows(), tile_size: TILE, y_up: true },
        };
    },
};
