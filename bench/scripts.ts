// How long `runScript` takes over long scripts.
import { runScript } from '../lib/index.js';

/** A script's opening, and the lines of each round after it. Every line is legal, so none is cheaply refused. */
interface Workload {
  readonly opening: readonly string[];
  round(number: number): readonly string[];
}

const PLACES = ['create location town Port', 'create location forest Wood', 'create location mine Pit'];
const CARAVANS = 50;

function equip(name: string): string[] {
  return [
    `create traveller ${name} Port`,
    `create item weapon ${name}Axe Port`,
    `create item armor ${name}Helmet Port`,
    `${name} pickup`,
  ];
}

/** Fifty travellers take turns at every command there is. */
const mixed: Workload = {
  opening: [
    ...PLACES,
    ...Array.from({ length: CARAVANS }, (_, index) => [
      `create location town Camp${index}`,
      `create shopkeeper Shop${index} Port`,
      ...equip(`Trader${index}`),
    ]).flat(),
  ],
  round(number) {
    const [trader, shop, camp] = ['Trader', 'Shop', 'Camp'].map((word) => `${word}${number % CARAVANS}`);
    const commands = [
      ...['travel Wood', `gather log${number}`, 'travel Pit', `gather ore${number}`, `craft sword${number}`],
      ...[`travel ${camp}`, 'drop', 'pickup', 'inventory', 'travel Port', `sell log${number} ${shop}`],
      ...[`buy log${number} ${shop}`, ...['log', 'ore', 'sword', 'bar'].map((item) => `sell ${item}${number} ${shop}`)],
      'money',
    ];
    return [`create item iron bar${number} ${camp}`, ...commands.map((command) => `${trader} ${command}`)];
  },
};

/** One person's inventory grows without end, and they sell from its old end, which is the worst for a search. */
const hoarding: Workload = {
  opening: [...PLACES, ...equip('Smith'), 'create shopkeeper Shop Pit'],
  round: (number) =>
    [
      ...['travel Wood', `gather log${number}`, `gather plank${number}`, 'travel Pit', `gather ore${number}`],
      ...['gather slag', `craft weapon sword${number}`, `craft armor mail${number}`, `craft dagger${number}`],
      number % 2 === 0 ? `sell log${number / 2} Shop` : 'money',
    ].map((command) => `Smith ${command}`),
};

function writeScript({ opening, round }: Workload, length: number): string {
  const lines = [...opening];
  for (let number = 0; lines.length < length; number++) lines.push(...round(number));
  return lines.slice(0, length).join('\n');
}

/** Times one run of each workload's script, of `lines` lines: from its text to its result, counting included. */
export async function measureScripts({
  lines,
}: {
  lines: number;
}): Promise<{ workload: string; lines: number; ms: number }[]> {
  const results = [];
  for (const [workload, plan] of Object.entries({ mixed, hoarding })) {
    const script = writeScript(plan, lines);
    const startMs = performance.now();
    const { skipped } = await runScript(script);
    const ms = performance.now() - startMs;
    if (skipped[0] !== undefined) throw new Error(`${workload} skipped line ${skipped[0].line}: ${skipped[0].reason}`);
    results.push({ workload, lines, ms });
  }
  return results;
}
