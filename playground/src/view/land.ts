// The land's mesh, coloured by its height and slope.

import { BufferAttribute, BufferGeometry, Color, DoubleSide, Mesh, MeshLambertMaterial, Sphere, Vector3 } from "three";

import type { Dug, Scenery } from "../messages.ts";

export const DEEP_WATER = 0x1d6f96;

function glsl(colour: number): string {
  return `vec3(${new Color(colour).toArray().map((part) => part.toFixed(4))})`;
}

/** `place` is in the units' metres, and `share` goes from the lowest land to the highest. */
const PAINT = `
  vec3 facing = normalize(cross(dFdx(place), dFdy(place)));
  float steep = 1.0 - abs(facing.y);
  facing = normalize(facing * vec3(STEEPENING, 1.0, STEEPENING));
  float patches = sin(0.11 * place.x + 2.0 * sin(0.07 * place.z)) * sin(0.09 * place.z + 2.0 * sin(0.05 * place.x));
  float level = share + 0.03 * patches;
  vec3 paint = mix(${glsl(0x8fbf5c)}, ${glsl(0x679f4f)}, smoothstep(0.02, 0.3, level + 0.06 * patches));
  paint = mix(paint, ${glsl(0xb0a873)}, smoothstep(0.35, 0.65, level));
  paint = mix(paint, ${glsl(0x9a9088)}, max(smoothstep(0.16, 0.32, steep), smoothstep(0.62, 0.8, level)));
  #ifndef MESH
    paint = mix(paint, ${glsl(0xf7f9fc)}, smoothstep(SNOW, SNOW + 0.06, level) * (1.0 - smoothstep(0.5, 0.75, steep)));
  #endif
  #ifdef ISLAND
    paint = mix(${glsl(0xeadaa6)}, paint, smoothstep(0.8, 1.3, place.y + 0.3 * patches));
  #endif
  paint = mix(paint, mix(${glsl(0x9c7850)}, ${glsl(0x54402f)}, smoothstep(0.3, 2.5, dug)), smoothstep(0.02, 0.4, dug));
  #ifdef ISLAND
    paint = mix(paint, mix(${glsl(0x63cdc4)}, ${glsl(DEEP_WATER)}, smoothstep(0.5, 7.0, -place.y)), smoothstep(-0.1, 1.2, -place.y));
    paint = mix(paint, vec3(1.0), 0.7 - 0.7 * smoothstep(0.04, 0.16, abs(place.y + 0.08)));
  #endif
  diffuseColor.rgb = paint;
`;

function material({ kind, bounds: { min, max }, metre }: Scenery): MeshLambertMaterial {
  const low = kind === "island" ? 0 : min.y;
  // A level's floor must not get rock on its kerbs.
  const range = Math.max(max.y - low, (kind === "mesh" ? 60 : 0.01) * metre);
  // A wide map is nearly flat, so it is shaded as if it were steeper, as relief maps are.
  const steepening = kind === "grid" ? Math.max(1, (22 * metre) / range) : 1;
  const varyings = "varying vec3 place; varying float share, dug;\n";
  const lambert = new MeshLambertMaterial({ flatShading: true, side: DoubleSide });
  lambert.defines = {
    [kind.toUpperCase()]: "",
    SNOW: kind === "island" ? 0.62 : 0.82,
    STEEPENING: steepening.toFixed(2),
  };
  lambert.onBeforeCompile = (shader) => {
    shader.uniforms.measures = { value: new Vector3(low, range, metre) };
    shader.vertexShader =
      `${varyings}uniform vec3 measures; attribute float disturbed;\n${shader.vertexShader}`.replace(
        "#include <begin_vertex>",
        "$&\nplace = position / measures.z; share = (position.y - measures.x) / measures.y; dug = disturbed / measures.z;",
      );
    shader.fragmentShader =
      varyings +
      shader.fragmentShader
        .replace("#include <color_fragment>", PAINT)
        .replace("#include <normal_fragment_maps>", "normal = mat3(viewMatrix) * facing;");
  };
  return lambert;
}

export class Land extends Mesh<BufferGeometry, MeshLambertMaterial> {
  readonly #positions: BufferAttribute;
  /** How far craters have moved each vertex. */
  readonly #disturbed: BufferAttribute;

  constructor(scenery: Scenery) {
    super(new BufferGeometry(), material(scenery));
    this.#positions = new BufferAttribute(scenery.surface.positions, 3);
    this.#disturbed = new BufferAttribute(new Float32Array(this.#positions.count), 1);
    this.geometry.setAttribute("position", this.#positions).setAttribute("disturbed", this.#disturbed);
    this.geometry.setIndex(new BufferAttribute(scenery.surface.indices, 1));
    // Else three.js would go through every vertex on the page's thread.
    this.geometry.boundingSphere = new Sphere(new Vector3(), Infinity);
    this.castShadow = this.receiveShadow = true;
  }

  dig({ first, heights }: Dug): void {
    heights.forEach((height, at) => {
      if (Number.isNaN(height)) return;
      this.#disturbed.array[first + at] += Math.abs(height - this.#positions.getY(first + at));
      this.#positions.setY(first + at, height);
    });
    for (const attribute of [this.#positions, this.#disturbed]) {
      attribute.addUpdateRange(attribute.itemSize * first, attribute.itemSize * heights.length);
      attribute.needsUpdate = true;
    }
  }
}
