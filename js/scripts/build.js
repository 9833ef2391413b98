// Builds dist/: the kernel with SIMD, the same without in dist/scalar/, and the readers.

import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

const TARGET = "wasm32-unknown-unknown";
const MANIFEST = ["--locked", "--manifest-path", "wasm/Cargo.toml"];
/** The kernels are vectorised and inlined by hand, so most of the compiler's own attempts only add to the download. */
const SMALL = [
  "--cfg=groundline_small",
  "-Cno-vectorize-loops",
  ...["-inline-threshold=50", "-unroll-runtime=false", "-unroll-allow-partial=false"].map((flag) => `-Cllvm-args=${flag}`),
];
/** A panic's message holds the path of its source file, which must not tell of the machine that built it. */
const ANONYMOUS = [resolve(".."), process.env.CARGO_HOME ?? join(homedir(), ".cargo")].map(
  (root) => `--remap-path-prefix=${root}=`,
);

function run(command, parameters, env = {}) {
  // `npm pack` prints the tarball's name on the standard output, so all else goes to the error output.
  execFileSync(command, parameters, { env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] });
}

/** Compiles a crate, and writes it and its glue to `folder`. */
function compile(crate, { profile, flags, style, folder }) {
  const { target_directory: built } = JSON.parse(
    execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1", ...MANIFEST]),
  );
  const env = { CARGO_ENCODED_RUSTFLAGS: [...flags, ...ANONYMOUS].join("\x1f") };
  run(
    "cargo",
    ["build", ...MANIFEST, "--package", `groundline-${crate}`, "--profile", profile, "--target", TARGET],
    env,
  );
  const module = join(built, TARGET, profile, `groundline_${crate}.wasm`);
  run("cargo", ["run", ...MANIFEST, "--package", "groundline-bindgen", "--", style, module, folder, crate]);
}

function rewrite(path, change) {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

rmSync("src/wasm", { recursive: true, force: true });
rmSync("dist", { recursive: true, force: true });
compile("kernel", {
  profile: "release",
  flags: [...SMALL, "-Ctarget-feature=+simd128"],
  style: "web",
  folder: "src/wasm",
});
compile("readers", { profile: "readers", flags: [], style: "no-modules", folder: "src/wasm" });

// wasm-bindgen's glue serves one instance. As the body of a function, it serves a new one for each file.
rewrite("src/wasm/readers.js", (glue) => `export default function createGlue() {\n${glue}\nreturn wasm_bindgen;\n}\n`);
rewrite("src/wasm/readers.d.ts", (types) => `${types}\nexport default function createGlue(): typeof wasm_bindgen;\n`);

// These types are kept in git. The list of raw exports would change with every build's order of them.
for (const path of ["src/wasm/kernel.d.ts", "src/wasm/readers.d.ts"]) {
  rewrite(path, (types) => types.replace(/(?<=interface InitOutput \{)[^}]*/, " readonly memory: WebAssembly.Memory "));
}

// Editors read the comments in the types, so the scripts that a page downloads need none.
run(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly"]);
run(process.execPath, ["node_modules/typescript/bin/tsc", "--declaration", "false", "--removeComments"]);
cpSync("src/wasm", "dist/wasm", { recursive: true, filter: (path) => !path.endsWith(".wasm.d.ts") });

// The scripts hold their kernel in module state, so the scalar one needs copies of its own.
compile("kernel", { profile: "scalar", flags: SMALL, style: "web", folder: "dist/scalar/wasm" });
for (const script of readdirSync("dist").filter((name) => name.endsWith(".js"))) {
  copyFileSync(join("dist", script), join("dist/scalar", script));
}
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join("..", licence), join("dist", licence));
