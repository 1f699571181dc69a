// @ts-check
// The built-in `alpine`, as three.js's generators make it. Both Node.js and the page import this.
import { ForestGenerator } from 'three/addons/generators/ForestGenerator.js';
import { TerrainGenerator } from 'three/addons/generators/TerrainGenerator.js';

/**
 * Each view's eye and target.
 * @type {Record<string, [number, number, number][]>}
 */
export const VIEWS = {
  overview: [[0, 220, 430], [0, 30, 0]],
  low: [[-60, 85, 230], [-160, 45, 60]],
  ground: [[60, 61.42, 120], [200, 45, 220]],
};

/** @type {() => { generator: TerrainGenerator, object: import('three').Object3D }} */
export function growTerrain() {
  const generator = new TerrainGenerator({ seed: 1, size: 900, segments: 512, frequency: 0.0065, heightScale: 150 });
  return { generator, object: generator.build() };
}

/** @type {(terrain: TerrainGenerator) => { generator: ForestGenerator, object: import('three').Object3D }} */
export function growForest(terrain) {
  const generator = new ForestGenerator({ count: 500_000 });
  return { generator, object: generator.build(terrain) };
}

/** @type {(runs: number, work: () => unknown) => Promise<number>} */
export async function median(runs, work) {
  /** @type {number[]} */
  const milliseconds = [];
  while (milliseconds.length < runs) {
    const began = performance.now();
    await work();
    milliseconds.push(performance.now() - began);
  }
  return milliseconds.toSorted((a, b) => a - b)[(runs - 1) >> 1];
}
