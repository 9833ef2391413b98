// The tarball that $TARBALL names, as a user gets it: installed in an empty folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { build, createServer } from "vite";

import { launch, serve } from "../browser.js";

/** It guards against growth. */
const MOST_GZIPPED_BYTES = 500_000;
const GAME = `
  import { HeightGrid, TriangleMesh } from "groundline";

  const geometry = {
    attributes: { position: { array: new Float32Array([0, 0, 0, 0, 0, 4, 4, 4, 0]) } },
    index: { array: new Uint16Array([0, 1, 2]) },
  };
  const points = new Float32Array([1, 1, 9, 9]);
  const ground = new TriangleMesh(geometry.attributes.position.array, geometry.index.array);
  const heights = ground.height(points);
  console.log("heights " + heights + "," + new HeightGrid([2, 2, 2, 2], { columns: 2 }).height(points));
`;
const EDITOR = `
  import { TriangleMesh } from "groundline";
  import { load } from "groundline/readers";

  const { ground } = await load(new File(["v 0 2 0\\nv 0 2 9\\nv 9 2 0\\nf 1 2 3"], "floor.obj"));
  console.log("heights " + ground.heightAt(1, 1) + "," + (ground instanceof TriangleMesh));
`;
const PROGRAMS = { game: [GAME, "heights 1,NaN,2,NaN"], editor: [EDITOR, "heights 2,true"] };

const folder = mkdtempSync(join(tmpdir(), "groundline-"));
const run = (command, ...parameters) => execFileSync(command, parameters, { cwd: folder, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(folder, name), text);
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", resolve(process.env.TARBALL));
const imports = {
  groundline: "./node_modules/groundline/dist/index.js",
  "groundline/readers": "./node_modules/groundline/dist/readers/index.js",
};
for (const [name, [program]] of Object.entries(PROGRAMS)) {
  const script = `<script type="module" src="${name}.js"></script>`;
  write(`${name}.js`, program);
  write(`${name}.html`, script);
  write(`plain-${name}.html`, `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`);
}

/** Opens each program's page, and gives the paths that the game fetched. */
async function runPages(prefix) {
  const fetched = [];
  for (const [name, [, expected]] of Object.entries(PROGRAMS)) {
    const page = await browser.newPage();
    if (name === "game") page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
    page.on("pageerror", (error) => console.error(error));
    const [message] = await Promise.all([
      page.waitForEvent("console", (message) => message.text().startsWith("heights")),
      page.goto(`${prefix}${name}.html`),
    ]);
    assert.equal(message.text(), expected);
    await page.close();
  }
  assert.deepEqual(
    fetched.filter((path) => /readers|scalar/.test(path)),
    [],
  );
  return fetched;
}

test("it runs in Node", () => {
  for (const [name, [, expected]] of Object.entries(PROGRAMS))
    assert.equal(run(process.execPath, `${name}.js`).trim(), expected);
});

test("it runs in a page with no bundler, and the download is within its bound", async (context) => {
  const server = await serve(folder);
  context.after(server.close);
  const files = (await runPages(`${server.url}plain-`)).filter((path) => path.includes("node_modules"));
  const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(join(folder, path)), { level: 9 }).length, 0);
  context.diagnostic(`${bytes} bytes gzipped, in ${files.length} files`);
  assert.ok(files.some((path) => path.endsWith(".wasm")) && bytes <= MOST_GZIPPED_BYTES);
});

test("it runs under Vite's server", async (context) => {
  const server = await (
    await createServer({ root: folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } })
  ).listen();
  context.after(() => server.close());
  await runPages(server.resolvedUrls.local[0]);
});

test("it runs in Vite's build", async (context) => {
  const input = Object.keys(PROGRAMS).map((name) => join(folder, `${name}.html`));
  await build({ root: folder, logLevel: "warn", build: { rolldownOptions: { input } } });
  assert.equal(readdirSync(join(folder, "dist/assets")).filter((name) => name.endsWith(".wasm")).length, 2);
  const server = await serve(join(folder, "dist"));
  context.after(server.close);
  await runPages(server.url);
});

test("its types take three.js's objects, and refuse a wrong one", () => {
  const three = resolve(import.meta.dirname, "../../node_modules/@types/three/index.d.ts");
  const manual = readFileSync(resolve(import.meta.dirname, "../../../docs/javascript.md"), "utf8").match(
    /^```js\n(.*?)^```/ms,
  )[1];
  const more = "\nnew TriangleMesh(new THREE.Scene());\n// @ts-expect-error\nworld.height([1, 2], [0]);\n";
  write("typed.ts", manual.replace("geometry.index.", "geometry.index!.").replace("hit.layer", "hit?.layer") + more);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2022",
    types: [],
    paths: { three: [three] },
  };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["typed.ts"] }));
  execFileSync(process.execPath, [resolve(import.meta.dirname, "../../node_modules/typescript/bin/tsc")], {
    cwd: folder,
    stdio: "inherit",
  });
});
