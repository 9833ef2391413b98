import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the manual's programs print what their comments say", () => {
  const page = readFileSync(`${import.meta.dirname}/../../docs/javascript.md`, "utf8");
  const run = ([, input]) =>
    execFileSync(process.execPath, ["--input-type=module"], { input, cwd: import.meta.dirname, encoding: "utf8" });
  assert.deepEqual([...page.matchAll(/^```js\n(.*?)^```/gms)].map(run), [
    "Float32Array(2) [ 0, NaN ]\ntrue 1\n",
    "3\n",
  ]);
});
