use super::mix::Mix;
use super::parts::Part;
use crate::Frost;

impl Part for Frost {
    fn unseen(&self) -> Self {
        Self { snow: 0.0, hoarfrost: 0.0, droplets: 0.0, wet: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let given = |from: Option<f32>, to: Option<f32>, blend: fn(Mix, f32, f32) -> f32| {
            from.zip(to).map(|(from, to)| blend(mix, from, to)).or(from).or(to)
        };
        Self {
            snow: mix.linear(self.snow, other.snow),
            hoarfrost: mix.linear(self.hoarfrost, other.hoarfrost),
            droplets: mix.linear(self.droplets, other.droplets),
            wet: mix.linear(self.wet, other.wet),
            glitter: mix.linear(self.glitter, other.glitter),
            wind_speed: given(self.wind_speed, other.wind_speed, Mix::linear),
            wind_direction: given(self.wind_direction, other.wind_direction, Mix::angle),
            temperature: given(self.temperature, other.temperature, Mix::linear),
            pace: mix.linear(self.pace, other.pace),
        }
    }
}
