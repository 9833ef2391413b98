import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { HeightGrid, TriangleMesh } from "groundline";
import { FileError, load, read } from "groundline/readers";

const SITE = "ncols 2\nnrows 2\nxllcorner 465000\nyllcorner 5012000\ncellsize 10\n1 2\n3 4";
const FLOOR = "o floor\nv 0 2 0\nv 0 2 9\nv 9 2 0\nf 1 2 3";

test("a heightmap keeps its place on the map", async () => {
  const { ground, map, layout } = await load({ name: "site.asc.gz", bytes: gzipSync(SITE) });
  assert.ok(ground instanceof HeightGrid);
  assert.deepEqual([ground.heightAt(5, 0), layout.spacing], [1.5, [10, 10]]);
  assert.deepEqual(map, { isGeographic: false, origin: [465005, 5012015], x: [1, 0], z: [0, -1] });
});

test("a heightmap takes a surface and an outside, and a mesh neither", async () => {
  const { ground, layout } = await load(new File([SITE], "site.asc"), { surface: "anti", outside: "clamp" });
  assert.deepEqual([ground.heightAt(-5, 0), layout.surface], [1, "anti"]);
  await assert.rejects(load(new File([FLOOR], "floor.obj"), { outside: "clamp" }), { option: "outside" });
  await assert.rejects(load(Buffer.from(SITE)), /the source is a Buffer, but must be a File, or have a name/);
});

test("a mesh keeps its names, and what is read can be posted", async () => {
  const file = await read(new File([FLOOR], "floor.obj"), { scale: 2, offset: [0, 1, 0] });
  assert.deepEqual(structuredClone(file), file);
  const ground = new TriangleMesh(file.objects);
  assert.deepEqual([ground.heightAt(1, 1), ground.objectName(0)], [5, "floor"]);
});

test("an error and a note name the option that mends them", async () => {
  const dunes = new File([Uint16Array.of(1, 2, 3, 4, 5, 6)], "dunes.r16");
  await assert.rejects(
    read(dunes),
    (error) => error instanceof FileError && error.option === "size" && /^dunes.r16: /.test(error.message),
  );
  const { warnings, assumptions } = await read(dunes, { size: [3, 2] });
  assert.ok([...warnings, ...assumptions].some((note) => note.option === "byteOrder"));
  const { heights } = await read(dunes, {
    size: [3, 2],
    byteOrder: "little",
    heightScale: 2,
    flipRows: true,
    nodata: 6,
  });
  assert.deepEqual([...heights], [8, 10, NaN, 2, 4, 6]);
});

test("bad files and options are refused, and spoil no later read", async () => {
  const floor = new File([FLOOR], "floor.obj");
  await assert.rejects(read(new File([`${FLOOR}\nf 1 2 9`], "bad.obj")), /bad.obj, line 6: /);
  await assert.rejects(read(floor, { maxBytes: 9 }), /beyond the limit of 9 \(option: maxBytes\)/);
  await assert.rejects(read(floor, { heightScale: 2 }), /option: heightScale/);
  await assert.rejects(read(floor, { up: "x" }), /up is "x": it must be one of y, z/);
  await assert.rejects(read(floor, { upp: "z" }), /upp .* no such option/);
  await assert.rejects(read("floor.obj"), /must be a File/);
  assert.equal((await load(floor)).ground.heightAt(1, 1), 2);
});

test("sidecars place a picture, and state its system", async () => {
  const sidecars = [new File(["0.001\n0\n0\n-0.001\n8\n60"], "hills.wld"), new File(["EPSG:4326"], "hills.prj")];
  const { name, map, layout } = await read([...sidecars, new File(["P2 2 2 255 1 2 3 4\n"], "hills.pgm")]);
  assert.deepEqual([name, map.isGeographic, layout.spacing.map(Math.round)], ["hills.pgm", true, [56, 111]]);
});

test("a glTF finds its buffer, or says that it is missing", async () => {
  const scene = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "./my%20floor.bin", byteLength: 36 }],
  };
  const gltf = new File([JSON.stringify(scene)], "floor.gltf");
  const others = [new File([Float32Array.of(0, 2, 0, 0, 2, 9, 9, 2, 0)], "my floor.bin"), new File([], "bark.png")];
  assert.equal((await load([gltf, ...others])).ground.heightAt(1, 1), 2);
  await assert.rejects(read(gltf), /my%20floor.bin.* not among the files/);
});

test("heightmaps make a mosaic, and other sets of files are refused", async () => {
  const tiles = [new File([SITE], "west.asc"), new File([SITE.replace("465000", "465020")], "east.asc")];
  assert.deepEqual([...(await read(tiles)).heights], [1, 2, 1, 2, 3, 4, 3, 4]);
  await assert.rejects(read([tiles[0], tiles[0]]), /the same name/);
  await assert.rejects(read([new File([FLOOR], "a.obj"), new File([FLOOR], "b.obj")]), /give one at a time/);
  await assert.rejects(read([new File([], "a.prj"), new File([], "a.tfw")]), /the extension of a terrain/);
  await assert.rejects(read([]), /no file/);
});
