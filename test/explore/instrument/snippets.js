// Function bodies for `run-snippets.js`, each with what the observer must be told.

/** Each line is `code  =>  log`. A `⏎` is a line break in the code. */
const table = ([text]) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').split(/ {2}=>(?: {2}|$)/));

export const SYNTAX = table`
return v[1]  =>  r1
return [v['1'], v[1n], v[[1]], v[-0]]  =>  r1 r1 r1 r0
return [v[4], v[-1], v[1.5], v['-0'], v['01'], v[''], v['length'], v[Symbol.toStringTag]]  =>
v[4] = 1; v[-1] = 1; v['x' + 1] = 2; return v.x1  =>
const u = new Int32Array(2); u[0]++; return [u[0], 'ab'[1], [5][0]]  =>
return v[0] = '7'  =>  w0
v[0] = 1n  =>
const g = new BigInt64Array(v.buffer); g[0] = '5'; g[1]++; return g[0]  =>  w0 r1 w1 r0
new BigInt64Array(v.buffer)[0] = 1  =>
return [v[0]++, --v[1], v[2] += v[3], v[3] **= 2]  =>  r0 w0 r1 w1 r2 r3 w2 r3 w3
v[0] ||= 1; v[1] &&= 2; v[2] ??= 3  =>  r0 r1 w1 r2
(v[0]) = 1; (v)[1]++; return(0, v)[2]  =>  w0 r1 w1 r2
v[v[0] - 9] = v[2]  =>  r0 r2 w1
const seen = []; const f = (x) => (seen.push(typeof x), x); f(v)[f(0)] = { valueOf: () => f('3') }; return seen  =>  w0
return[v][0][1]+typeof"a"[0]  =>  r1
return [v?.[0], null?.[v[1]], ({ v })?.v[2], undefined?.v[v[3]].x]  =>  r0 r2
return ({})?.v[0]  =>
const o = { a: [[v]] }, n = null; return [o?.a[0][0][1], n?.a[0][0][1], o.z?.a[0], o?.a?.[0][0][2]]  =>  r1 r2
const o = { a: [] }; return o?.a[0][0]  =>
const o = { v, f() { return this.v } }, n = null; return [o.f?.()[0], o.g?.()[0], o?.f()[1], n?.f?.()[0], o?.f?.()[2]]  =>  r0 r1 r2
const p = { o: { v, f() { return this.v } } }, n = null; return [p?.o.f?.()[0], n?.o.f?.()[0], p?.['o']['f']?.()[1]]  =>  r0 r1
return ({})?.o.f?.()[0]  =>
return ({ f() {} }).f?.()[0]  =>
const f = () => v, g = null; return [f?.()[0], g?.()[0]]  =>  r0
const o = { f: (x) => v }, n = null; return o?.f(n?.a[0])[1]  =>  r1
const o = { a: [{ f() { return this === o.a[0] } }] }; return [o?.a[0].f(), (o?.a[0].f)(), delete o?.a[0], o]  =>
return (null?.a)[0]  =>
const o = { v, f() { return this.v } }; return [(o?.f)?.()[0], (o.f)?.()[1], (null?.f)?.()[2]]  =>  r0 r1
class A { f() { return v } } class B extends A { #g = () => v; h() { return [super.f?.()[0], this.#g?.()[1], super['f']()[2]] } } return new B().h()  =>  r0 r1 r2
class A extends Int32Array { f(i) { super[i] = 5; return [super[i], this[i]] } } return new A(v.buffer).f(1)  =>  w1 r1
const { 0: a, length, ['1']: c, 9: d = v[2] } = v; return [a, length, c, d]  =>  r0 r1 r2
let a; return [({ 1: a } = v) === v, a]  =>  r1
const { x: { 1: a, [1 + 1]: c } } = { x: v }; return [a, c]  =>  r1 r2
return (({ 3: a }, { 0: c } = v) => a + c)(v)  =>  r3 r0
for (const { 2: a } of [v, [1, 2, 3]]) v[0] += a  =>  r2 r0 w0 r0 w0
try { throw v } catch ({ 1: a }) { return a }  =>  r1
const { 0: a, ...rest } = v; return rest  =>  r0 r1 r2 r3
return (({ ...rest }) => rest)(v)  =>  destructuring:r0+16
const [a, , c] = v; return a + c  =>  r0 r1 r2
[v[0], v[1]] = [v[1], v[0]]; ({ a: v[2], c: v[3] = 4 } = { a: 1 })  =>  r1 r0 w0 w1 w2 w3
for (v[0] of [1, 2]); for (v[1] in { 7: 0 });  =>  w0 w0 w1
return { ...v, ...null }  =>  r0 r1 r2 r3
return Math.max(...v)  =>  r0 r1 r2 r3
for (const x of v) { v[1] = 0; if (x === 0) break }  =>  r0 w1 r1 w1
const k = 'subarray'; return [v[k](1).length, (v[k])(2).length, v[k]?.(3).length]  =>
const o = [function () { return this === o }]; return [o[0](), o[0]\`\`, \`\${v[0]}\`]  =>  r0
const c = [Map, { Set }]; return [new c[0], new c[1].Set([v[0]]), new (c[0])(), new c[1]['Set']]  =>  r0
v[await 0] = await v[1]; return (await v)[0]  =>  r1 w0 r0
function* g() { v[yield] += yield v[1] } const i = g(); return [i.next(), i.next(2), i.next(3)]  =>  r2 r1 w2
Object.freeze([1])[0] = 2; 'a'[0] = 1; return delete v[0]  =>
'use strict'; Object.freeze([1])[0] = 2  =>
'use strict'; undeclared = 1  =>
madeGlobal = 1; return delete globalThis.madeGlobal  =>
let reads = 0; with ({ get x() { return reads++ }, set x(_) {} }) x = 1; return reads  =>
let f, g; f = () => {}; g ||= class {}; for (const _ of [0]) var h = function () {}; return [f.name, g.name, h.name]  =>
let x = 0⏎x++⏎[1].length⏎v[0]++⏎(x)⏎return x  =>  r0 w0
let f; f = () => {}⏎[v[0]].length⏎return typeof f  =>  r0
let x = 0; class A { a = x++⏎['b'] = v[0]⏎static { v[1]++ } } return new A  =>  r1 w1 r0
let x = 3, n = 0; while (x-->0) if (n) n++⏎else n = 1⏎do n++⏎while (0) return n  =>
let n = 0; a: for (const i of [1, 2]) for (const j in [1, 2]) if (++n) continue a; return n  =>
const a = []; a.push(1,); a.push(...[2], (3)); a.pop(/* ) */); a?.push?.(4); return a  =>
const seen = [], f = () => {}, o = { find: (g) => g === f }; return [o.find(f), ({ o }).o.find(f), [1].map(String)]  =>
const o = { apply: (_, x) => x === v, call: (x) => x === v }; return [o.apply(0, v), o.call(v)]  =>
return [String((a) => a[0]++), String(function f(a) { for (const x of a) f(a?.b[x]) }), String(v.fill), String(Int32Array)]  =>
const i = 1; return [eval('v[i]'), eval(5), (0, eval)('typeof i'), globalThis.eval('(v) => v[2]')(v)]  =>  r1 r2
eval('var made = 1'); return made  =>
eval('(')  =>
const f = new Function('a', 'return a[0]'); return [f(v), f.name, String(f), f instanceof Function, f.constructor === Function]  =>  r0
return (function* () {}).constructor('a', 'yield a[1]')(v).next()  =>  r1
const vm = require('node:vm'); return [vm.runInThisContext('(a) => a[0]')(v), vm.compileFunction('return a[1]', ['a'])(v)]  =>  r0 r1
`;

export const BUILT_INS = table`
return [v.at(-1), v.indexOf(20), v.includes(30, 2), v.lastIndexOf(30)]  =>  r3 r0 r1 r2 r3 r2
return [v.some((x, i, all) => all === v), v.findLast((x) => x < 40), v.reduce((a, x) => a + x)]  =>  r0 r3 r2 r0 r1 r2 r3
return v.subarray(2).map((x) => x + v[0])  =>  r0 r0 r1 r0
return v.filter((x) => x > 20)  =>  r0 r1 r2 r3
return [v.entries().next(), [...v.keys()], v.values === v[Symbol.iterator]]  =>  r0
return v.fill(1, 1, -1) === v  =>  fill:w4+8
v.fill(1, 2, 2); v.set([]); v.subarray(1, 1).join()  =>
return v.subarray(1).slice(1, 2)  =>  slice:r8+4
v.set([1, 2], 1); v.set(v.subarray(0, 1), 3); new Int32Array(4).set(v)  =>  set:w4+8 set:r0+4 set:w12+4 set:r0+16
v.set([1, 2], 3)  =>
v.copyWithin(3, 0)  =>  copyWithin:r0+4 copyWithin:w12+4
v.reverse(); v.subarray(1).reverse()  =>  reverse:w0+16 reverse:w4+4 reverse:w12+4
return v.sort((x, y) => y - x) === v  =>  sort:r0+16 sort:w0+16
return [v.toSorted(), v.with(0, 1), String(v)]  =>  toSorted:r0+16 with:r4+12 join:r0+16
return [new Float64Array(v), new Int32Array(v.buffer).constructor === Int32Array, v instanceof Int32Array]  =>  new Float64Array:r0+16
return [Int8Array.from(v.subarray(3)), Array.from(v.subarray(2))]  =>  r0 r0 r1
const d = new DataView(v.buffer, 4); d.setInt16(1, 7); return d.getFloat64(4)  =>  setInt16:w5+2 getFloat64:r8+8
new DataView(v.buffer).getInt32(13)  =>
return v.buffer.slice(4, -4)  =>  slice:r4+8
b.writeUInt16BE(1, 2); return [b.readDoubleLE(), b.readIntBE(1, 3)]  =>  writeUInt16BE:w2+2 readDoubleLE:r0+8 readIntBE:r1+3
b.readInt32LE(6)  =>
return [b.write('é', 1), b.write('ffff', 'hex'), b.write('long text', 6)]  =>  write:w1+2 write:w0+2 write:w6+2
return [b.toString('utf8', 2, 4), b.toString(), b.latin1Slice(1, 2), JSON.stringify(b)]  =>  toString:r2+2 toString:r0+8 latin1Slice:r1+1 toJSON:r0+8
b.fill('xy', 2, 5); b.fill('00', 'hex')  =>  fill:w2+3 fill:w0+8
return [b.copy(b, 6, 1), Buffer.from('xyz').copy(b, 1)]  =>  copy:r1+2 copy:w6+2 copy:w1+3
const c = Buffer.from('abc'); return [c.equals(b), c.equals(b.subarray(0, 3)), c.compare(b), Buffer.compare(b, c)]  =>  equals:r0+3 compare:r0+3 compare:r0+3
return [b.indexOf('cd'), b.includes(0, 5), b.lastIndexOf('g')]  =>  indexOf:r0+4 includes:r5+3 lastIndexOf:r6+2
return [Buffer.concat([b, b], 10), Buffer.from(b), Buffer.from(b.buffer).length, Buffer.copyBytesFrom(v, 1, 1)]  =>  concat:r0+8 concat:r0+2 from:r0+8 copyBytesFrom:r4+4
b.swap16()  =>  swap16:r0+8 swap16:w0+8
return [new TextEncoder().encodeInto('hé', b), new TextDecoder().decode(b.subarray(1, 3))]  =>  encodeInto:w0+3 decode:r1+2
return new (require('node:string_decoder').StringDecoder)().write(b)  =>  write:r0+8
return [[].slice.call(v, 3), Array.prototype.fill.apply(v, [0, 3]) === v, [].at.bind(v)(1), Reflect.apply([].at, v, [2])]  =>  r3 w3 r1 r2
return String.fromCharCode.apply(null, b.subarray(6))  =>  r0 r1
return [Reflect.get(v, 1), Reflect.set(v, '2', 5), Reflect.get(v, 'length'), Object.getOwnPropertyDescriptor(v, 3)]  =>  r1 w2 r3
const s = v.subarray(3); return [Object.values(s), Object.entries(s), Object.assign({}, s), Object.assign(v, [1]) === v]  =>  r0 r0 r0 w0
const p = new Proxy(v, {}); p[0] = p[1]; return new Proxy(v, { get: (a, k) => a[k] })[2]  =>  r1 w0 r2
return JSON.stringify({ a: [v] }, null, 1)  =>  stringify:r0+16
require('node:assert').deepStrictEqual({ v }, { v: Int32Array.of(10, 20, 30, 40) })  =>  deepStrictEqual:r0+16
require('node:assert/strict').deepEqual(v, [])  =>  deepEqual:r0+16
return require('util').isDeepStrictEqual(new Map([[1, b]]), 1)  =>  isDeepStrictEqual:r0+8
return require('node:crypto').createHash('sha1').update(b).digest('hex')  =>  update:r0+8
require('node:crypto').randomFillSync(v, 1, 2); v.fill(0)  =>  randomFillSync:w4+8 fill:w0+16
return require('node:zlib').deflateSync(b)  =>  deflateSync:r0+8
`;

/** Version 1 replay strings count these steps. */
export const TRACKED = table`
t.fill(1, 1, 3)  =>  w1 w2
t.set(t.subarray(2), 1)  =>  r0 r1 w1 w2
return t.slice(1, 3).length  =>  r1 r2
t.reverse()  =>  r0 r3 w0 w3 r1 r2 w1 w2
t.copyWithin(1, 0, 2)  =>  r1 w2 r0 w1
t.sort()  =>  r0 r1 r2 r3 w0 w1 w2 w3
return t.map(() => v[0])  =>  r0 r1 r2 r3 r0 r0 r0 r0
return [t.join(), t.toReversed()]  =>  r0 r1 r2 r3 r0 r1 r2 r3
return [Atomics.load(t, 0), structuredClone(t), new Int32Array(t)]  =>  r0 r1 r2 r3
`;

const WASM = `const memory = new WebAssembly.Memory({ initial: 1, maximum: 2, shared: true });`;
const EMPTY_MODULE = 'new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])';

export const REFUSED = [
  [`await import('node:os')`, 'called import()'],
  ['new SharedArrayBuffer(4, { maxByteLength: 8 }).grow(8)', 'grew shared memory'],
  [`${WASM} memory.grow(1)`, 'grew shared memory'],
  [`${WASM} new WebAssembly.Instance(new WebAssembly.Module(${EMPTY_MODULE}), { a: { memory } })`, 'WebAssembly'],
  [`${WASM} await WebAssembly.instantiate(${EMPTY_MODULE}, { a: { memory } })`, 'WebAssembly'],
  [`require('node:vm').runInNewContext('v[0]', { v })`, 'node:vm'],
];

export const PURE = [
  'while (Atomics.load(v, 0) === 0);',
  'let seen = 10; while ((seen = Atomics.load(v, 0)) === 0);',
  'for (;;) { const s = Atomics.load(v, 0); if (s) break }',
  'while (v[0] === 0);',
  'v[0] = 1; v.fill(0); Atomics.add(v, 0, 1); Atomics.compareExchange(v, 0, 1, 2)',
  'const inner = { tryLock: () => true }, outer = { tryLock() { return inner.tryLock() } }; while (!outer.tryLock());',
  'var s = 10; do { var s = v[0] } while (!s)',
];

export const CHANGING = [
  'let n = 0; n++',
  'let n = 0; n += 0',
  'let n = 0; n = n + 1',
  'let n; n ??= 1',
  'let n; [n] = [1]',
  'const o = {}; o.n = 1',
  'const a = []; a[0] = v[0] = 1',
  'const o = {}; Reflect.set(v, 0, 1); o.n = 1',
  'const o = {}; delete o.n',
  'do { var n = (n | 0) + 1 } while (!n)',
  'do { var [n] = [1] } while (!n)',
  'for (const _ of [0]);',
  'for (const _ in [0]);',
  '[...(function* () { yield })()]',
  '(function again(n) { if (n) again(n - 1) })(1)',
  'const a = (n) => n && c(n - 1), c = (n) => a(n); a(1)',
  '({ go(n) { if (n) this.go(n - 1) } }).go(1)',
  '[].push(1)',
  'Array.prototype.push.call([], 1)',
  'new Set().add(1)',
  '[1].values().next()',
  'const u = new Int32Array(1); u.fill(1)',
  'Atomics.add(new Int32Array(1), 0, 1)',
  '[0].forEach(() => v[0])',
  'const f = () => v[0]; [0].some(f)',
  'Array.from({ length: 1 }, () => v[0])',
];
