/** What `hide` in the config file asks for. A `path` is written as in HCL. */
export interface Hide {
  readonly entries: readonly {
    readonly attributes?: readonly string[] | undefined;
    readonly patterns?: readonly string[] | undefined;
  }[];
  attributesOf(type: string): string[];
  covers(type: string, path: string): boolean;
  /** Whether a hidden attribute lies inside the path. */
  liesIn(type: string, path: string): boolean;
  matches(text: string): boolean;
  replaceIn(text: string, replace: (secret: string) => string): string;
}

export const HIDE_NOTHING: Hide = {
  entries: [],
  attributesOf: () => [],
  covers: () => false,
  liesIn: () => false,
  matches: () => false,
  replaceIn: (text) => text,
};
