// The buffer `locals` holds the view's volumes, lamps and exclusions. `store.rs` generates its struct.

const EVERY_EXCLUSION = 0xffffffffu;
