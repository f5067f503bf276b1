//! One module for each subcommand.

pub mod apply;
pub mod bake;
pub mod bench;
pub mod completions;
pub mod inspect;
pub mod presets;
pub mod render;
pub mod schema;
pub mod sun;
pub mod view;
