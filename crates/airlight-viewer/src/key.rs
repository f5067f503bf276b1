//! Addresses of values in a scene, such as `cloud_layer.0.coverage`.

/// `step` within `key`. The empty key is the whole scene.
pub fn join(key: &str, step: impl std::fmt::Display) -> String {
    if key.is_empty() { step.to_string() } else { format!("{key}.{step}") }
}

pub fn steps(key: &str) -> impl Iterator<Item = &str> {
    key.split('.').filter(|step| !step.is_empty())
}

/// The key of the table or list around it, and its last step.
pub fn split(key: &str) -> (&str, &str) {
    key.rsplit_once('.').unwrap_or(("", key))
}

pub fn find<'a>(tree: &'a toml::Value, key: &str) -> Option<&'a toml::Value> {
    steps(key).try_fold(tree, |value, step| match step.parse::<usize>() {
        Ok(index) => value.get(index),
        Err(_) => value.get(step),
    })
}

pub fn number(value: &toml::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}
