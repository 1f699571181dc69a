// @ts-check
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readFile } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { VIEWS, growForest, growTerrain, median } from './alpine.mjs';

/** @type {(words: string, environment?: Record<string, string>) => Record<string, number>} */
function bench(words, environment = {}) {
  const options = { env: { ...process.env, ...environment }, encoding: /** @type {const} */ ('utf8') };
  return JSON.parse(execFileSync(process.env.RIDGELINE ?? 'ridgeline', ['bench', ...words.split(' ')], options));
}

/** @type {(work: string, theirs: number, ours: number, remark?: string) => void} */
function row(work, theirs, ours, remark = '') {
  console.log(`| ${work} | ${theirs.toFixed(0)} ms | ${ours.toFixed(1)} ms | ${(theirs / ours).toFixed(1)}× | ${remark} |`);
}

/** @type {() => Promise<void>} */
async function bake() {
  const terrain = growTerrain().generator;
  const [terrainMs, forestMs] = [await median(7, growTerrain), await median(7, () => growForest(terrain))];
  const [ours, alone] = [bench('bake alpine'), bench('bake alpine --threads 1')];
  row('Terrain bake', terrainMs, ours.terrainMs, `${alone.terrainMs} ms on one thread`);
  row('Placing trees', forestMs, ours.forestMs, `${ours.trees} trees; ${alone.forestMs} ms on one thread`);
  const alps = bench('erosion alps --samples 8');
  row('Both, against a preview of `alps`', terrainMs + forestMs, alps.previewMs);
  row('Both, against its skeleton and routes', terrainMs + forestMs, alps.skeletonMs);
}

/**
 * three.js's milliseconds for each view, measured by page.html, which posts them back.
 * @type {() => Promise<Record<string, number>>}
 */
function browserFrames() {
  return new Promise((resolve, reject) => {
    /** @type {import('node:child_process').ChildProcess | undefined} */
    let browser;
    const server = createServer(async (request, response) => {
      const { pathname } = new URL(request.url ?? '/', 'http://localhost');
      if (request.method === 'GET') {
        const type = pathname.endsWith('.html') ? 'text/html' : 'text/javascript';
        return readFile(join(import.meta.dirname, pathname), (error, body) => response.writeHead(error ? 404 : 200, { 'content-type': type }).end(body));
      }
      const report = await text(request);
      response.end();
      browser?.kill();
      server.close();
      pathname === '/times' ? resolve(JSON.parse(report)) : reject(new Error(report));
    });
    server.listen(0, '127.0.0.1', () => {
      const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
      const flags = 'headless enable-unsafe-webgpu use-webgpu-adapter=swiftshader disable-gpu-watchdog no-first-run disable-quic disable-background-networking disable-component-update disable-sync';
      const extra = [`user-data-dir=${mkdtempSync(join(tmpdir(), 'compare-'))}`, ...(process.getuid?.() === 0 ? ['no-sandbox'] : [])];
      const switches = [...flags.split(' '), ...extra].map((flag) => `--${flag}`);
      browser = spawn('chromium', [...switches, `http://127.0.0.1:${port}/page.html`], { stdio: 'ignore' }).on('error', reject);
    });
  });
}

/** @type {() => Promise<void>} */
async function frames() {
  const theirs = await browserFrames();
  const driver = execFileSync('dpkg', ['-L', 'chromium-common'], { encoding: 'utf8' }).split('\n').find((file) => file.includes('swiftshader_icd'));
  for (const [name, [camera, target]] of Object.entries(VIEWS)) {
    const words = `frame alpine --quality medium --runs 15 --camera ${camera} --look-at ${target}`;
    const [ours, usual] = [bench(words, { VK_ICD_FILENAMES: driver ?? '' }), bench(words)];
    row(`Frame: ${name}`, theirs[name], ours.frameMs, `${ours.triangles} triangles; ${usual.frameMs.toFixed(0)} ms on ${usual.adapter}`);
  }
}

const job = { bake, frames }[process.argv[2]];
if (!job) throw new Error('say what to compare: bake or frames');
console.log('| Work | three.js | Ridgeline | Ratio | |\n|---|---|---|---|---|');
await job();
