const js = require("@eslint/js");
const globals = require("globals");
const typescript = require("typescript-eslint");

module.exports = [
  { ignores: ["**/target/", "**/build/", "**/dist/", "js/src/wasm/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    files: ["**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  // Some of these tests' functions run in the page.
  { files: ["playground/test/**"], languageOptions: { globals: globals.browser } },
];
