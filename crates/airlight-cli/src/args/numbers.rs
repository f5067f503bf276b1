//! Parsers for numbers that have a range.

pub fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "it must be a number".into())
}

pub fn positive(text: &str) -> Result<f64, String> {
    finite(text).ok().filter(|&value| value > 0.0).ok_or_else(|| "it must be a number above 0".into())
}

pub fn non_zero(text: &str) -> Result<f64, String> {
    finite(text).ok().filter(|&value| value != 0.0).ok_or_else(|| "it must be a number other than 0".into())
}

pub fn from_to(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}
