//! Dates with times, as seconds since 1970 in UTC.

use chrono::{DateTime, NaiveDate, NaiveTime, SecondsFormat};
use toml::{
    Value,
    value::{Datetime, Offset},
};

/// A text is not an RFC 3339 date and time.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error(
    "{0} is not a date and time with an offset from UTC, such as 2026-06-21T12:00:00Z or 2026-06-21T14:00:00+02:00"
)]
pub struct TimeError(String);

/// The Unix time of an RFC 3339 date and time. The offset is required: a guessed time zone would misplace the sun.
pub fn unix_seconds(text: &str) -> Result<f64, TimeError> {
    text.trim().parse().ok().and_then(from_datetime).ok_or_else(|| TimeError(text.into()))
}

fn from_datetime(datetime: Datetime) -> Option<f64> {
    let (date, time) = (datetime.date?, datetime.time?);
    let offset_min = match datetime.offset? {
        Offset::Z => 0,
        Offset::Custom { minutes } => minutes,
    };
    let midnight =
        NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into())?.and_time(NaiveTime::MIN);
    let minutes = 60.0 * f64::from(time.hour) + f64::from(time.minute) - f64::from(offset_min);
    let seconds = f64::from(time.second.unwrap_or(0)) + 1e-9 * f64::from(time.nanosecond.unwrap_or(0));
    Some(midnight.and_utc().timestamp() as f64 + 60.0 * minutes + seconds)
}

pub(super) fn from_value(value: &Value) -> Result<f64, TimeError> {
    match value {
        Value::String(text) => unix_seconds(text),
        Value::Datetime(datetime) => unix_seconds(&datetime.to_string()),
        other => Err(TimeError(other.to_string())),
    }
}

pub(super) fn to_value(unix_s: f64) -> Value {
    let instant = DateTime::from_timestamp_micros((unix_s * 1e6).round() as i64).unwrap_or_default();
    Value::String(instant.to_rfc3339_opts(SecondsFormat::Micros, true))
}
