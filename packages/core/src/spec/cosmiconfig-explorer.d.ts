import type { Options, PublicExplorer } from "cosmiconfig";

// cosmiconfig ships this class without its types.
declare module "cosmiconfig/dist/Explorer.js" {
  export const Explorer: new (options: Options) => PublicExplorer;
}
