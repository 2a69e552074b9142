// The words of generated worlds.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Their number shares no factor with the number of sites of a kind, so stepping through both meets every pair. */
export const MOODS = words(`
  Amber Ancient Bright Broken Copper Crooked Drowsy Dusty Echoing Far Foggy Frosty Gilded Green Hidden High Hollow
  Lonely Lost Low Merry Misty Moonlit Mossy Narrow Old Quiet Rainy Red Silver Windy
`);

/** For each kind of place, names and descriptions. Each list has the same length. */
export const SITES: Record<'town' | 'forest' | 'mine', readonly [string, string][]> = {
  town: [
    ['Market', 'Awnings flap over stalls of onions, rope and rumours.'],
    ['Harbour', 'Boats nudge the quay, and gulls inspect every crate.'],
    ['Bridge', 'Houses lean together over the slow brown river.'],
    ['Inn', 'A fire mutters in the grate, and somebody is losing at cards.'],
    ['Tower', 'A stair winds up to a bell that has lost its clapper.'],
    ['Mill', 'The wheel turns, and flour lies on everything like frost.'],
    ['Square', 'Pigeons hold a meeting around a dry fountain.'],
  ],
  forest: [
    ['Grove', 'Birches stand in a ring, as if you had interrupted them.'],
    ['Thicket', 'Brambles take a small toll from every sleeve.'],
    ['Glade', 'The trees step back to let in a patch of sky.'],
    ['Pinewood', 'Needles soften every step, and the air smells of resin.'],
    ['Copse', 'Hazel rods grow straight and close from old stumps.'],
    ['Orchard', 'The apple trees have run wild, and seem happier for it.'],
    ['Wood', 'A woodpecker knocks, waits, and tries the next tree.'],
  ],
  mine: [
    ['Quarry', 'Half-cut blocks wait for masons who left long ago.'],
    ['Shaft', 'A ladder goes down further than the light does.'],
    ['Cavern', 'Water drips somewhere, keeping its own time.'],
    ['Tunnel', 'Rails run into the dark between sagging props.'],
    ['Pit', 'Rust-red streaks show where the ore is.'],
    ['Gallery', 'Pick marks cover the walls like handwriting.'],
    ['Seam', 'The roof is low, and the rock glitters at knee height.'],
  ],
};

/** A treasure is worth its thing's value times its material's factor. */
export const MATERIALS = Object.entries({ tin: 1, brass: 2, amber: 3, silver: 4, jade: 6, gold: 9 });
export const TREASURES = Object.entries({
  button: 3,
  thimble: 5,
  spoon: 7,
  whistle: 8,
  ring: 11,
  locket: 13,
  compass: 16,
  goblet: 19,
  mask: 23,
  crown: 30,
});

/** Names of tools and raw materials, with their kinds. */
export const WARES = Object.entries({ hatchet: 'weapon', helmet: 'armor', ingot: 'iron', plank: 'wood' });

export const SHOPKEEPERS = words('Chandler Cooper Cutler Draper Fletcher Glover Grocer Mercer Potter Saddler Tinker');
