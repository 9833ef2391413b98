// @ts-check
// Runs a test binary built for wasm32-unknown-unknown. A failed test traps, which ends node with an error.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
console.log(process.exitCode === 0 ? "wasm tests passed" : "wasm tests failed");
