// Runs long enough to be compiled, optimised and collected.
const counts = new Map();
let sum = 0;
for (let i = 0; i < 100000; i++) {
  const point = {x: i % 97, name: `p${i % 1000}`};
  counts.set(point.name, (counts.get(point.name) ?? 0) + point.x);
  sum += Math.sqrt(point.x) | 0;
}
console.log(sum, JSON.stringify([...counts].filter(([name]) => /^p9.9$/.test(name))));
