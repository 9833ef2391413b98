// Starts the compiled kernel. The `await` holds back whoever imports the package, so there is nothing to initialise.

import { compile } from "./compile.js";
import start from "./wasm/kernel.js";

export * as native from "./wasm/kernel.js";

export const { memory } = await start({
  module_or_path: await compile(new URL("./wasm/kernel_bg.wasm", import.meta.url)),
});
