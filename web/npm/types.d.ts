// Packing adds the rest of the command's options to Options, from their table.

/** `languages` lists them, and says which can be read and written. */
export type LanguageName = 'wgsl' | 'spirv' | 'ir' | 'dxbc' | 'asm' | 'rdna' | 'wsl' | 'msl' | 'hlsl' | 'glsl';

/** Where the WebAssembly is, or its bytes, or the compiled module. */
export type Wasm = URL | string | BufferSource | WebAssembly.Module;

/** Compiles the WebAssembly, which is in this package unless `wasm` says otherwise. */
export function load(wasm?: Wasm): Promise<Weft>;

export type Source = string | ArrayBuffer | ArrayBufferView;

/** The command's options, in camel case. A list repeats one, and an object gives each of its KEY=VALUE pairs. */
export interface Options {
  /** The target. */
  format?: LanguageName;
  /** The source language, whatever the content and the name's extension. */
  from?: LanguageName;
  /** Translate only this entry point. */
  entryPoint?: string;
  /** Values for overrides, by name or id. */
  overrides?: Record<string, number | boolean>;
  /** The source's file name, for messages and for its extension. */
  name?: string;
  /** For raw RDNA code, as JSON or as its object. docs/rdna-info.md defines it. */
  shaderInfo?: string | object;
  /** A fragment shader, whose interpolation a vertex shader's outputs are given. */
  link?: Source;
  /** Whether a translation also gives its reflection. */
  reflect?: boolean;
}

export interface Weft {
  readonly version: string;
  readonly languages: Language[];
  readonly options: OptionInfo[];
  /** Throws a WeftError on failure. The default target is SPIR-V, or WGSL in `weft/spirv-to-wgsl`. */
  translate(source: Source, options: Options & { format: 'spirv' }): Translation<Uint8Array<ArrayBuffer>>;
  translate(source: Source, options: Options & { format: Exclude<LanguageName, 'spirv'> }): Translation<string>;
  translate(source: Source, options?: Options): Translation<string | Uint8Array<ArrayBuffer>>;
  /** What a pipeline must bind, as `weft reflect` prints it. Throws a WeftError on failure. */
  reflect(source: Source, options?: Options): Reflection;
  /** The shader's errors and warnings. It needs no entry point. */
  check(source: Source, options?: Options): Diagnostic[];
}

export interface Translation<Output> {
  output: Output;
  /** Warnings. */
  diagnostics: Diagnostic[];
  reflection?: Reflection;
}

export type ErrorKind = 'invalid' | 'unsupported' | 'limit' | 'out of memory' | 'internal' | 'bad option';

export class WeftError extends Error {
  kind: ErrorKind;
  diagnostics: Diagnostic[];
}

export interface Diagnostic {
  file?: string;
  /** From 1. Left out where there is no place to point at. */
  line?: number;
  /** From 1, in code points. */
  column?: number;
  severity: 'error' | 'warning' | 'note';
  kind?: ErrorKind;
  message: string;
}

export interface Language {
  name: LanguageName;
  extension: string;
  readable: boolean;
  writable: boolean;
  binary: boolean;
}

export interface OptionInfo {
  name: string;
  /** The form of its value, or '' if it is true or false. */
  value: string;
  help: string;
}

/** docs/reflection.md explains each key. */
export interface Reflection {
  entry_points: EntryPoint[];
  bindings: { source: Descriptor; targets: Descriptor[]; type?: string; register?: string }[];
  overrides: Override[];
  types: Record<string, Type>;
  target_version?: string;
}

export type Stage = 'vertex' | 'tess-control' | 'tess-evaluation' | 'geometry' | 'fragment' | 'compute';

export interface EntryPoint {
  name: string;
  target_name: string;
  stage: Stage;
  workgroup_size?: [number, number, number];
  workgroup_size_overridable?: boolean;
  push_constant_size: number;
  user_registers?: number[];
  inputs: Varying[];
  outputs: Varying[];
}

export interface Varying {
  name: string;
  type: string;
  builtin?: string;
  semantic?: string;
  location?: number;
  component?: number;
  interpolation?: 'perspective' | 'linear' | 'flat';
  sampling?: 'center' | 'centroid' | 'sample' | 'first' | 'either';
  blend_source?: number;
  per_patch?: boolean;
}

export interface Descriptor {
  name: string;
  kind: string;
  group?: number;
  binding?: number;
  count?: number;
  element?: number;
  register?: string;
  attribute?: string;
  size_buffer?: number;
  size_index?: number;
  access: 'read' | 'write' | 'read-write';
  min_size?: number;
  dimension?: '1d' | '1d-array' | '2d' | '2d-array' | '3d' | 'cube' | 'cube-array';
  multisampled?: boolean;
  sample_type?: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint';
  format?: string;
  sampler_type?: 'filtering' | 'non-filtering' | 'comparison';
  attachment_index?: number;
  sampler?: { name: string; group: number; binding: number; element: number };
  stages: Stage[];
  entry_points: number[];
}

export interface Override {
  name: string;
  type: string;
  id: number;
  explicit_id: boolean;
  required: boolean;
  default?: number;
  target_key?: string;
  entry_points: number[];
}

export interface Type {
  kind: 'scalar' | 'vector' | 'matrix' | 'array' | 'struct';
  size: number;
  element?: string;
  count?: number;
  stride?: number;
  name?: string;
  members?: { name: string; type: string; offset: number; matrix_stride?: number; row_major?: boolean }[];
}
