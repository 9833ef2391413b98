declare namespace wasm_bindgen {
    /* tslint:disable */
    /* eslint-disable */

    /**
     * A terrain file and those that go with it.
     */
    export class Files {
        free(): void;
        [Symbol.dispose](): void;
        add(name: string, bytes: Uint8Array | number[]): void;
        constructor();
        /**
         * `options` is JSON, and so is what it throws.
         */
        read(options: string): Found;
    }

    /**
     * A file that has been read.
     */
    export class Found {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        /**
         * JSON of all but the large arrays.
         */
        description(): string;
        indices(object: number): Uint32Array | undefined;
        /**
         * The last use of a heightmap, so that its samples are not copied twice.
         */
        intoHeights(): Float32Array;
        positions(object: number): Float32Array | undefined;
    }

    export class Point {
        free(): void;
        [Symbol.dispose](): void;
        constructor(x: number, y: number, z: number);
        x: number;
        y: number;
        z: number;
    }

    export class Projection {
        free(): void;
        [Symbol.dispose](): void;
        constructor(defn: string);
        readonly axis: string;
        readonly isGeocentric: boolean;
        readonly isLatlon: boolean;
        readonly isNormalizedAxis: boolean;
        readonly projName: string;
        readonly to_meter: number;
        readonly units: string;
    }

    export function add_nadgrid(key: string, array: Uint8Array): void;

    export function main(): void;

    export function toProjstring(src: string): string;

    export function transform(src: Projection, dst: Projection, point: Point): void;

}
declare type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

declare interface InitOutput { readonly memory: WebAssembly.Memory }

declare type SyncInitInput = BufferSource | WebAssembly.Module;

declare namespace wasm_bindgen {
    /**
     * Instantiates the given `module`, which can either be bytes or
     * a precompiled `WebAssembly.Module`.
     *
     * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
     *
     * @returns {InitOutput}
     */
    export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;
}

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
declare function wasm_bindgen (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;

export default function createGlue(): typeof wasm_bindgen;
