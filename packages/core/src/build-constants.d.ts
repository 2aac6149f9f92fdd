/** The package's version, set by the build. */
declare const WAVEWORK_VERSION: string;

/** A hash of the bundle. Only the loader is built with it. */
declare const WAVEWORK_BUILD: string;
