//! `airlight schema`

use crate::report::Report;

pub fn run() -> Report {
    let text = airlight_io::scene_schema() + "\n";
    Report { json: serde_json::from_str(&text).expect("the schema is JSON"), text }
}
