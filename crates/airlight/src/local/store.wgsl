// The buffer `locals` holds the view's volumes, lamps, exclusions and waters. `store.rs` generates its struct.

const EVERY_EXCLUSION = 0xffffffffu;
