/* tslint:disable */
/* eslint-disable */

export class Ground {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    add(stage: Stage, ground: Ground): boolean;
    advance(stage: Stage): boolean;
    bounds(stage: Stage): boolean;
    cast(stage: Stage): boolean;
    checksum(stage: Stage): boolean;
    /**
     * The stage is not borrowed while `edit` runs, so that it may query other grounds. Returns any refusal.
     */
    editHeights(corners: Float32Array | number[], mask: number | null | undefined, edit: any): string | undefined;
    static grid(stage: Stage): Ground | undefined;
    hasRoom(stage: Stage): boolean;
    heightAt(stage: Stage): boolean;
    height(stage: Stage): boolean;
    /**
     * The objects' vertices and triangles lie one after another, in the order of `names`.
     */
    static mesh(stage: Stage, names: string[], floors: string[]): Ground | undefined;
    objectName(layer: number, object: number): string | undefined;
    pose(stage: Stage): boolean;
    remove(stage: Stage): boolean;
    sample(stage: Stage): boolean;
    setEnabled(stage: Stage): boolean;
    setHeights(stage: Stage): boolean;
    setMask(stage: Stage): boolean;
    setPlacement(stage: Stage): boolean;
    static terrain(): Ground;
    triangles(stage: Stage): Triangles | undefined;
    walk(stage: Stage): boolean;
}

export class Separation {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    static create(stage: Stage): Separation | undefined;
    pushApart(stage: Stage): boolean;
}

export class Stage {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * The address of the table of lengths.
     */
    lengths(): number;
    constructor();
    /**
     * Why the last call failed.
     */
    refusal(): string;
    /**
     * Gives a slot a new buffer, and returns its address; null if there is too little memory.
     */
    resize(slot: number, words: number): number;
}

/**
 * A grid's surface. Each part can be taken once, so that it is not copied twice.
 */
export class Triangles {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    indices(): Uint32Array;
    positions(): Float32Array;
}

export function surfaceNames(): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput { readonly memory: WebAssembly.Memory }

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
