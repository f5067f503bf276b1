//! The WGSL that hosts include in their own shaders.

use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Source, shader, source};
use crate::light::{self, lamps, probe, shelter};
use crate::media::local::volumes::VOLUMES;
use crate::transport::{self, grid, local, shade};
use crate::{frost, water};
use std::collections::HashSet;

source!(LIGHT = "light.wgsl", [light::OVERCAST, SHELTER, LAMPS, VOLUMES, water::below::LIGHT]);
source!(LAMPS = "lamps.wgsl", [lamps::PROFILE, transport::eye::SIGHT, transport::detail::PLACE]);
source!(SHELTER = "shelter.wgsl", [shelter::LOOKUP]);
source!(REFLECTION = "reflection.wgsl", [probe::LOOKUP]);
source!(
    TRANSPORT = "transport.wgsl",
    [transport::HAZE, local::LOOKUP, lamps::UNAUTHORED, lamps::shadows::WITHOUT_MAPS, water::view::TRANSPARENT]
);
source!(FROST = "frost.wgsl", [frost::SNOW, frost::ICE, frost::WET, frost::GLITTER]);
source!(SOFT = "soft.wgsl", []);

/// WGSL for `fn airlight_pack_depth(depth: f32, far: f32) -> vec4f`, which packs linear depth for
/// [`Depth::Packed`](crate::Depth::Packed). It needs no bindings.
pub const PACK_DEPTH_WGSL: &str = include_str!("pack_depth.wgsl");

/// WGSL for a host's own soft particles. It needs no bindings.
///
/// - `airlight_soft_fade(scene, particle, near, thickness)`: what to multiply alpha by, from linear depths.
/// - `airlight_linear_depth(depth, clip_from_view)`: linear depth from the depth buffer's.
/// - `airlight_unpack_depth(texel, far)`: linear depth from [`Depth::Packed`](crate::Depth::Packed).
pub const SOFT_PARTICLE_WGSL: &str = include_str!("soft.wgsl");

/// Where the library's data sits among a host's bindings, and which functions the host wants.
///
/// The library claims no group. It takes up to [`HostBindings::COUNT`] binding numbers from `first_binding` on: one
/// uniform buffer, one sampler, six textures and one read-only storage buffer. Positions are relative to the camera, in the host's axes and
/// units. Light comes back pre-exposed. All functions work in any shader stage.
///
/// | part | functions | textures |
/// |---|---|---|
/// | light | `airlight_sun_direction()`, `airlight_sunlight(position)`, `airlight_sun_transmittance(position)`, `airlight_moon_direction()`, `airlight_moonlight(position)`, `airlight_sky_irradiance(position, normal)`, `airlight_sky_visibility(position, normal)`, `airlight_ambient_occlusion(position, normal)`, `airlight_next_light(position, start)`, `airlight_light_direction(light, position)`, `airlight_light_irradiance(light, position)`, `airlight_light_id(light)`, `airlight_water_depth(position)` | 2 |
/// | reflection | `airlight_reflection(direction, roughness)` | 1 |
/// | transport | `airlight_transport(position)`, whose result goes to `airlight_apply(transport, color)`, `airlight_inscatter(transport)` or `airlight_transmittance(transport)` | 3, and one of light's |
/// | frost | `airlight_surface(position, geometric_normal, normal, color, roughness, metallic)`, changed by `airlight_with_height`, `airlight_with_object` or `airlight_with_exposure`, goes to `airlight_weather`. Its result goes to `airlight_color`, `airlight_normal`, `airlight_roughness`, `airlight_metallic`, `airlight_cover` and `airlight_glitter(weather, toward_light)` | one of light's |
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct HostBindings {
    /// The bind group's index.
    pub group: u32,
    /// The lowest binding number to use.
    pub first_binding: u32,
    /// Light from sun, moon, sky and lamps on surfaces.
    pub light: bool,
    /// The sky probe.
    pub reflection: bool,
    /// All media in front of a point, for transparents. Clouds, volumes, water and lamplight are there after
    /// `composite`.
    pub transport: bool,
    /// Snow, frost and water on the host's materials, as the environment's [`Frost`](crate::Frost) has them. Off by
    /// default.
    pub frost: bool,
    /// The WGSL name of one of the host's samplers, to use in place of the library's. It must be linear and clamp
    /// to the edge.
    pub sampler: Option<String>,
}

impl HostBindings {
    /// How many binding numbers the library may use. This will not grow.
    pub const COUNT: u32 = 9;

    /// Light, reflection and transport, with the library's own sampler.
    pub fn new(group: u32, first_binding: u32) -> Self {
        Self { group, first_binding, light: true, reflection: true, transport: true, frost: false, sampler: None }
    }

    /// Sets [`HostBindings::light`].
    #[must_use]
    pub fn with_light(self, light: bool) -> Self {
        Self { light, ..self }
    }

    /// Sets [`HostBindings::reflection`].
    #[must_use]
    pub fn with_reflection(self, reflection: bool) -> Self {
        Self { reflection, ..self }
    }

    /// Sets [`HostBindings::transport`].
    #[must_use]
    pub fn with_transport(self, transport: bool) -> Self {
        Self { transport, ..self }
    }

    /// Sets [`HostBindings::frost`].
    #[must_use]
    pub fn with_frost(self, frost: bool) -> Self {
        Self { frost, ..self }
    }

    /// Sets [`HostBindings::sampler`].
    #[must_use]
    pub fn with_sampler(self, name: impl Into<String>) -> Self {
        Self { sampler: Some(name.into()), ..self }
    }

    /// The declarations and functions, to be joined to the host's shader. Every name in it starts with `airlight_`
    /// or `Airlight`; those that start with `airlight_private_` may change in any release.
    pub fn wgsl(&self) -> String {
        let parts =
            [(self.light, &LIGHT), (self.reflection, &REFLECTION), (self.transport, &TRANSPORT), (self.frost, &FROST)];
        let sources: Vec<&Source> = parts.into_iter().filter_map(|(wanted, source)| wanted.then_some(source)).collect();
        if sources.is_empty() {
            return String::new();
        }
        let bindings: String = self.bindings().iter().map(|(at, binding)| binding.declare(self.group, *at)).collect();
        hide_private_names(&(bindings + &shader::join(&sources)), self.sampler.as_deref())
    }

    pub(crate) fn bindings(&self) -> Vec<(u32, Binding)> {
        let slots: [_; Self::COUNT as usize] = [
            (true, Binding::Uniform(VIEW_FRAME)),
            (self.sampler.is_none(), Binding::Sampler),
            (self.light, Binding::Read(light::TABLES)),
            (self.light || self.transport || self.frost, Binding::Read(light::shadow::FIELD)),
            (self.reflection, Binding::Read(probe::PROBE)),
            (self.transport, Binding::Read(grid::GRID)),
            (self.transport, Binding::Read(shade::SHADE)),
            (self.transport, Binding::Read(local::LOCAL_GRID)),
            (self.light || self.transport || self.frost, Binding::ReadBuffer(crate::local::LOCALS)),
        ];
        let numbered = slots.into_iter().zip(0..);
        numbered.filter(|(slot, _)| slot.0).map(|(slot, at)| (self.first_binding.saturating_add(at), slot.1)).collect()
    }
}

/// Drops comments, and prefixes the library's own module-scope names so that they cannot collide with the host's.
fn hide_private_names(wgsl: &str, lent_sampler: Option<&str>) -> String {
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let lines = || wgsl.lines().filter_map(|line| line.split("//").next()).filter(|code| !code.trim().is_empty());
    let declared_name = |line| {
        let mut words = str::split(line, |letter| !in_name(letter)).filter(|word| !word.is_empty());
        words.find(|word| ["fn", "const", "struct", "var"].contains(word))?;
        words.find(|word| !["uniform", "storage", "read"].contains(word))
    };
    let private: HashSet<&str> = lines()
        .filter(|line| !line.starts_with(' '))
        .filter_map(declared_name)
        .filter(|name| !name.starts_with("airlight_") && !name.starts_with("Airlight"))
        .collect();

    let mut hidden = String::with_capacity(2 * wgsl.len());
    for line in lines() {
        for piece in line.split_inclusive(|letter| !in_name(letter)) {
            let (word, rest) = piece.split_at(piece.trim_end_matches(|letter| !in_name(letter)).len());
            match lent_sampler {
                Some(sampler) if word == "clamped" => hidden.extend([sampler, rest]),
                _ if private.contains(word) => hidden.extend(["airlight_private_", piece]),
                _ => hidden.push_str(piece),
            }
        }
        hidden.push('\n');
    }
    hidden
}
