/** The package's version, set by the build. */
declare const WAVEWORK_VERSION: string;
