//! Uniforms that nearly every frame leaves at their usual values. A shader that has those written into it loses
//! branches and registers, and compiles in half the time.
//!
//! Each new set compiles the shaders again, so these follow the host's settings alone, and never the time of day or the
//! camera's place.

/// Which settings are as usual.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Usual {
    /// A perspective whose media start at the eye.
    pub lens: bool,
    pub planet: bool,
    /// No haze, and no ramp on the fog.
    pub physical: bool,
    pub moonless: bool,
    /// The composite makes the picture, with the sky behind it and no coverage.
    pub picture: bool,
}

impl Usual {
    pub fn written_into(self, wgsl: String) -> String {
        let values = [
            (self.lens, "frame.eye.projection", "PERSPECTIVE"),
            (self.lens, "frame.eye.media_start_m", "0f"),
            (self.planet, "frame.medium.planet", "1u"),
            (self.planet, "frame.medium.lit", "1u"),
            (self.physical, "frame.gameplay.haze_opacity", "0f"),
            (self.physical, "frame.gameplay.fog_stops", "0u"),
            (self.moonless, "frame.eye.light_count", "1u"),
            (self.moonless, "frame.shadows.key", "0u"),
            (self.picture, "inputs.output", "0u"),
            (self.picture, "inputs.background", "0u"),
            (self.picture, "inputs.coverage", "0u"),
        ];
        values.iter().filter(|(holds, ..)| *holds).fold(wgsl, |wgsl, (_, field, value)| wgsl.replace(field, value))
    }
}
