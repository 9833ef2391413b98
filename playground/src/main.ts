import { showError } from "./panel/terrain.ts";
import { Playground } from "./playground.ts";

try {
  new Playground().open({ files: [], options: {} });
} catch (error) {
  showError(`The playground needs WebGL 2, and could not start: ${(error as Error).message}`);
}
