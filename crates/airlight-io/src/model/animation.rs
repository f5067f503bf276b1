//! Keyframes for the nodes of a model, interpolated as appendix C of the glTF 2.0 specification says.

use glam::{Quat, Vec4};

/// Channels that play together.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// May be empty.
    pub name: String,
    /// One for each property that moves.
    pub channels: Vec<Channel>,
}

/// The keyframes of one property of one node.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Channel {
    /// Its place in [`Model::nodes`](super::Model::nodes).
    pub node: usize,
    /// What moves.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// At least one, and never falling.
    pub times_s: Vec<f32>,
    /// The property's components, key after key. A cubic key has its in-tangent, its value and its out-tangent.
    pub values: Vec<f32>,
}

/// What a channel moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three components.
    Translation,
    /// Four components.
    Rotation,
    /// Three components.
    Scale,
    /// One component for each morph target.
    Weights,
}

/// What happens between a channel's keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each holds until the next.
    Step,
    /// A straight line or, for rotations, the shorter arc.
    Linear,
    /// A Hermite spline.
    Cubic,
}

impl Animation {
    /// An animation of `channels`.
    pub fn new(name: &str, channels: Vec<Channel>) -> Self {
        Self { name: name.into(), channels }
    }

    /// The time of its last key.
    pub fn duration_s(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times_s.last().copied()).fold(0.0, f32::max)
    }
}

impl Channel {
    /// See the fields.
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times_s: Vec<f32>,
        values: Vec<f32>,
    ) -> Self {
        Self { node, property, interpolation, times_s, values }
    }

    /// Writes the value at `time_s` to `value`, which has the property's components. The first and last keys hold.
    pub(super) fn sample(&self, time_s: f32, value: &mut [f32]) {
        let width = value.len();
        let row = |row: usize| &self.values[row * width..][..width];
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let key = |key: usize| row(if is_cubic { 3 * key + 1 } else { key });

        let next = self.times_s.partition_point(|&key_s| key_s <= time_s);
        if next == 0 || next == self.times_s.len() || self.interpolation == Interpolation::Step {
            value.copy_from_slice(key(next.saturating_sub(1)));
        } else {
            let span_s = self.times_s[next] - self.times_s[next - 1];
            let t = (time_s - self.times_s[next - 1]) / span_s;
            let (from, to) = (key(next - 1), key(next));
            if is_cubic {
                let (leaving, arriving) = (row(3 * next - 1), row(3 * next));
                for (at, value) in value.iter_mut().enumerate() {
                    let bend = span_s * t * (1.0 - t) * ((1.0 - t) * leaving[at] - t * arriving[at]);
                    *value = from[at] + (to[at] - from[at]) * t * t * (3.0 - 2.0 * t) + bend;
                }
            } else if self.property == Property::Rotation {
                unit_quaternion(from).slerp(unit_quaternion(to), t).write_to_slice(value);
            } else {
                value.iter_mut().enumerate().for_each(|(at, value)| *value = from[at] + (to[at] - from[at]) * t);
            }
        }
        if self.property == Property::Rotation {
            unit_quaternion(value).write_to_slice(value);
        }
    }
}

/// Quantised and interpolated rotations are a little off unit length, and some exporters write zero.
pub(super) fn unit_quaternion(components: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(components).normalize_or(Vec4::W))
}
