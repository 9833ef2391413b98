// The built page, in Chromium. It asks for reduced motion, so the units start paused and few frames are drawn.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";

import { launch, serve } from "../../js/test/browser.js";

const [server, browser] = [await serve(`${import.meta.dirname}/../dist`), await launch()];
const troubles = [];
after(() => browser.close().then(server.close));
afterEach(() => assert.deepEqual(troubles.splice(0), []));

async function visit(options) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || troubles.push(request.url()));
  await page.goto(server.url);
  await page.locator("#name", { hasText: "The island" }).waitFor();
  return page;
}

const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

/** An Esri grid with cells of 10. */
function grid(name, side, height) {
  const rows = Array.from({ length: side }, (_, row) =>
    Array.from({ length: side }, (_, column) => height(column, row)).join(" "),
  );
  return file(
    name,
    `ncols ${side}\nnrows ${side}\nxllcorner 465000\nyllcorner 5012000\ncellsize 10\n${rows.join("\n")}`,
  );
}

async function open(page, ...files) {
  await page.setInputFiles("#files", files);
  await page.locator("#loading").waitFor({ state: "hidden" });
}

/** The canvas, once two pictures in a row are the same. */
async function picture(page) {
  const shoot = () => page.locator("#view").screenshot({ style: "#toolbar, #toasts, #reading { display: none }" });
  for (let last = await shoot(), tries = 0; tries < 100; tries++) {
    await page.waitForTimeout(300);
    const next = await shoot();
    if (next.equals(last)) return next;
    last = next;
  }
  assert.fail("the picture never settled");
}

const heightBecomes = (page, low, high) =>
  page.waitForFunction(
    ([low, high]) => {
      const height = parseFloat(
        document.querySelector("#reading:not([hidden]) #height")?.textContent.slice("Height ".length),
      );
      return height >= low && height <= high;
    },
    [low, high],
  );

const page = await visit({ viewport: { width: 900, height: 500 } });
const MIDDLE = [610, 250];

test("it opens on a furnished island, whose units move", async () => {
  assert.match(await page.textContent("#facts"), /with [\d,]{5} props/);
  const before = await picture(page);
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator("#simd-time", { hasText: /\d ms/ }).waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  assert.ok(!before.equals(await picture(page)));
});

test("a dropped file shows what was assumed, and its height and slope under the pointer", async () => {
  const { name, buffer } = grid("ramp.asc", 33, (column) => 100 + 2 * column);
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, String(buffer)],
  );
  await page.dispatchEvent("#view", "drop", { dataTransfer });
  await page.locator("#name", { hasText: "ramp.asc" }).waitFor();
  assert.match(await page.textContent("#notes"), /Assumed: .*465005/);
  await page.mouse.move(...MIDDLE);
  await page.locator("#slope", { hasText: "Slope 11.3°" }).waitFor();
  await heightBecomes(page, 120, 145);
});

test("a picture is read with its sidecar", async () => {
  await open(page, file("hills.pgm", "P2 2 2 255 1 2 3 4\n"), file("hills.wld", "30\n0\n0\n-30\n465000\n5012000"));
  assert.match(await page.textContent("#facts"), /2 × 2 samples, 30 apart/);
  assert.match(await page.textContent("#notes"), /placed by hills.wld/);
});

test("a dropped folder is read as a mosaic", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "tiles-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const tile = String(grid("", 4, () => 7).buffer);
  for (const east of ["465000", "465040"]) writeFileSync(join(folder, `${east}.asc`), tile.replace("465000", east));
  const [chromium, data] = [
    await page.context().newCDPSession(page),
    { items: [], files: [folder], dragOperationsMask: 1 },
  ];
  for (const type of ["dragEnter", "dragOver", "drop"])
    await chromium.send("Input.dispatchDragEvent", { type, x: 600, y: 200, data });
  await page.locator("#facts", { hasText: "8 × 4 samples" }).waitFor();
});

test("both kernels are timed on 100,000 units", async () => {
  await page.getByLabel("Units", { exact: true }).press("End");
  assert.equal(await page.textContent("#count-text"), "100,000");
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator("#simd-time", { hasText: /\d ms/ }).waitFor();
  assert.equal(await page.textContent("#scalar-time"), "–");
  await page.getByLabel("Scalar").check();
  await page.locator("#scalar-time", { hasText: /\d ms/ }).waitFor();
  await page.getByLabel("Units", { exact: true }).press("Home");
  await page.getByRole("button", { name: "Pause" }).click();
});

test("a crater is dug in the ground of both kernels", async () => {
  await open(
    page,
    grid("plain.asc", 33, () => 50),
  );
  await page.getByLabel("Dig").check();
  await page.mouse.move(...MIDDLE);
  await heightBecomes(page, 50, 50);
  const before = await picture(page);
  await page.mouse.click(...MIDDLE);
  await heightBecomes(page, 40, 48);
  await page.getByLabel("SIMD").check();
  await page.mouse.move(...MIDDLE);
  await heightBecomes(page, 40, 48);
  assert.ok(!before.equals(await picture(page)));
});

test("the character walks uphill by the keys, and down again by a click", async () => {
  await open(
    page,
    grid("slope.asc", 33, (column, row) => 100 - 2 * row),
  );
  await page.getByLabel("Walk").check();
  await page.mouse.move(610, 265);
  await heightBecomes(page, 65, 69.5);
  await page.keyboard.down("a");
  await heightBecomes(page, 70, 100);
  await page.keyboard.up("a");
  await picture(page);
  const top = parseFloat((await page.textContent("#height")).slice("Height ".length));
  await page.mouse.click(880, 265);
  await page.mouse.move(610, 265);
  await picture(page);
  await heightBecomes(page, 0, top - 1);
  await page.getByLabel("Look").check();
});

test("a bad file gets a message and leaves the scene as it was", async () => {
  await page.mouse.move(0, 0);
  const before = await picture(page);
  await open(page, file("cut.obj", "v 0 0 0\nf 1 2 3\n"));
  assert.match(await page.getByRole("alert").textContent(), /cut.obj, line 2: /);
  await open(page, file("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
  assert.match(await page.getByRole("alert").textContent(), /wall.obj: it has no ground/);
  assert.equal(await page.textContent("#name"), "slope.asc");
  assert.ok(before.equals(await picture(page)));
});

test("an error offers the option that mends it", async () => {
  await page.locator("#mend").getByLabel("Up axis").selectOption("z");
  await page.locator("#mend").getByRole("button").click();
  await page.locator("#name", { hasText: "wall.obj" }).waitFor();
  assert.ok(await page.locator("#error").isHidden());
});

test("names from a file stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await open(page, file(`${markup}.obj`, `o ${markup}\nv 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n`));
  assert.equal(await page.textContent("#name"), `${markup}.obj`);
  await page.mouse.move(...MIDDLE);
  await page.locator("#object", { hasText: markup }).waitFor();
  await open(page, file(`${markup}.png`, "no picture"));
  assert.ok((await page.textContent("#error-text")).includes(markup));
  assert.equal(await page.locator("img").count(), 1);
});

test("during a long load the page shows progress, draws frames, and can cancel", async () => {
  const lines = [];
  for (let at = 0; at < 700 * 700; at++) lines.push(`v ${at % 700} ${at % 3} ${Math.floor(at / 700)}`);
  for (let at = 1; at < 699 * 700; at++) if (at % 700) lines.push(`f ${at} ${at + 700} ${at + 701} ${at + 1}`);
  const before = await page.textContent("#name");
  await page.setInputFiles("#files", file("large.obj", lines.join("\n")));
  await page.getByRole("status").getByText("large.obj: building the ground").waitFor();
  const stage = await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const stage = document.querySelector("#loading:not([hidden])")?.textContent;
    document.querySelector("#cancel").click();
    return stage;
  });
  assert.match(stage, /building the ground/);
  assert.deepEqual([await page.locator("#loading").isHidden(), await page.textContent("#name")], [true, before]);
  await page.close();
});

test("on a phone every control is within the screen's width, and a tap reads the ground", async () => {
  const phone = await visit({ viewport: { width: 320, height: 600 }, hasTouch: true, isMobile: true });
  await open(
    phone,
    grid("plain.asc", 9, () => 50),
  );
  await phone.touchscreen.tap(160, 160);
  await heightBecomes(phone, 50, 50);
  await phone.getByLabel("Walk").check();
  assert.match(await phone.textContent("#hint"), /^Tap where to walk/);
  const outside = await phone.$$eval("button, input, select, output", (controls) =>
    controls
      .filter((control) => control.getBoundingClientRect().left < 0 || control.getBoundingClientRect().right > 320)
      .map((control) => control.outerHTML),
  );
  assert.deepEqual(outside, []);
});
