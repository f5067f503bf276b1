// Every pass that knows the atmosphere sees it through one uniform, `frame`. Its fields are documented in Rust.

// Indices of `frame.lights`.
const SUN = 0u;
const MOON = 1u;
