// These types infer each command's arguments and flags from its definition. They add nothing to the bundle.
declare module "commander" {
  export * from "@commander-js/extra-typings";
}
