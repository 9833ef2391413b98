// Fetches and compiles a module that lies beside the package's scripts.

interface Node {
  process: { getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<BufferSource> } };
}

export async function compile(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol === "file:" && "process" in globalThis) {
    // Node's `fetch` opens no files, and an `import` of its modules would trouble bundlers.
    const { process } = globalThis as unknown as Node;
    return WebAssembly.compile(await process.getBuiltinModule("node:fs/promises").readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`groundline could not fetch ${url.href}: status ${response.status}`);
  // `compileStreaming` would refuse a server that does not know the type of `.wasm`.
  return WebAssembly.compile(await response.arrayBuffer());
}
