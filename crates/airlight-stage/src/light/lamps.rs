//! Adds the point and spot lights of models and props to the environment's, so that one set lights fog and surfaces.

use std::borrow::Cow;

use airlight::{Environment, Light, Space, Spot};
use airlight_io::model::LightKind;
use glam::{DVec3, Vec3};

use crate::scenery::cast::Lamp;
use crate::viewpoint::{Viewpoint, host_position};

/// glTF's lights have no size, but must not be infinitely bright.
const RADIUS_M: f32 = 0.01;
/// What is this near a light is taken for its housing, and casts no shadow from it.
const HOUSING_M: f32 = 0.3;
/// Where the library ends a light that has no range.
const LEAST_LUX: f32 = 0.02;

/// The lights of one frame.
pub(crate) struct Lamps<'a> {
    /// With the scenery's lights after its own.
    pub environment: Cow<'a, Environment>,
    /// One for each of its lights.
    pub sources: Vec<Source>,
}

/// Where a light is and how much it matters, in terrain space.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub position_m: DVec3,
    pub range_m: f32,
    pub housing_m: f32,
    candela: f32,
}

impl<'a> Lamps<'a> {
    pub fn gather<'b>(environment: &'a Environment, view: &Viewpoint, scenery: impl Iterator<Item = &'b Lamp>) -> Self {
        let (own, space) = (&environment.lights, &environment.space);
        let taken: usize = own.iter().map(|light| if light.path.is_empty() { 1 } else { Light::STRIP_COUNT }).sum();
        let is_placed = |lamp: &&Lamp| {
            let is_in_the_world = host_position(space, lamp.position_m).iter().all(|at| at.abs() <= 1e12);
            lamp.light.kind != LightKind::Directional && is_in_the_world
        };
        let chosen = choose(scenery.filter(is_placed).collect(), Light::MAX.saturating_sub(taken), view);

        let sources = own.iter().map(|light| Source::of_light(light, view, space));
        let sources = sources.chain(chosen.iter().map(|(lamp, _)| Source::of_lamp(lamp))).collect();
        let mut environment = Cow::Borrowed(environment);
        if !chosen.is_empty() {
            environment.to_mut().lights.extend(chosen.iter().map(|&(lamp, share)| light(lamp, share, view, space)));
        }
        Self { environment, sources }
    }
}

/// As many as there is `room` for, in their own order, each with the share of its light that is left.
fn choose<'a>(mut lamps: Vec<&'a Lamp>, room: usize, view: &Viewpoint) -> Vec<(&'a Lamp, f32)> {
    if lamps.len() > room {
        lamps.retain(|lamp| Source::of_lamp(lamp).may_show(view));
    }
    if lamps.len() <= room {
        return lamps.into_iter().map(|lamp| (lamp, 1.0)).collect();
    }
    let mut weights: Vec<_> = lamps.iter().map(|lamp| Source::of_lamp(lamp).weight(view)).enumerate().collect();
    let left_out = weights.select_nth_unstable_by(room, |a, b| b.1.total_cmp(&a.1)).1.1;
    weights.truncate(room);
    weights.sort_unstable_by_key(|&(index, _)| index);
    // Lamps fade before they are dropped.
    weights.into_iter().map(|(index, weight)| (lamps[index], (2.0 - 2.0 * left_out / weight).clamp(0.0, 1.0))).collect()
}

/// `lamp` within the library's ranges, which are a little narrower than glTF's.
fn light(lamp: &Lamp, share: f32, view: &Viewpoint, space: &Space) -> Light {
    let color = lamp.light.color.map(|channel| (share * channel).clamp(0.0, 1e9));
    let mut light = Light::new(host_position(space, lamp.position_m), color);
    (light.candela, light.radius, light.shadows) = (Some(lamp.light.intensity.min(1e12)), RADIUS_M, lamp.has_shadows);
    light.range = lamp.light.range_m.map(|range_m| range_m.clamp(0.01, 1e6));
    if let LightKind::Spot { inner_rad, outer_rad } = lamp.light.kind {
        let (way, outer) =
            (view.terrain_from_host.transpose() * lamp.direction, outer_rad.to_degrees().clamp(0.1, 89.0));
        light.spot = Some(Spot::new(way.into(), inner_rad.to_degrees().clamp(0.0, outer), outer));
    }
    light
}

impl Source {
    fn new(position_m: DVec3, candela: f32, range_m: Option<f32>, housing_m: f32) -> Self {
        let candela = candela.min(1e30);
        let range_m = range_m.unwrap_or((candela / LEAST_LUX).sqrt()).min(1e6);
        Self { position_m, range_m, housing_m, candela }
    }

    fn of_lamp(Lamp { position_m, light, scale, .. }: &Lamp) -> Self {
        let candela = Vec3::from(light.color).max_element() * light.intensity;
        Self::new(*position_m, candela, light.range_m, HOUSING_M * scale.clamp(1e-3, 1e3))
    }

    /// A strip counts as a point at its middle.
    fn of_light(light: &Light, view: &Viewpoint, space: &Space) -> Self {
        let path_m = light.path.iter().map(|&point| DVec3::from(point));
        let middle_m = path_m.clone().sum::<DVec3>() / light.path.len().max(1) as f64;
        let from_origin_m = (DVec3::from(light.position) - DVec3::from(space.origin)) * space.metres_per_unit;
        let position_m = view.terrain_from_host.as_dmat3() * (from_origin_m + middle_m);
        let candela = Vec3::from(light.intensity).max_element() * light.candela.unwrap_or(space.lux_per_unit);
        let mut source = Self::new(position_m, candela, light.range, light.radius.max(HOUSING_M));
        source.range_m += path_m.map(|point| point.distance(middle_m)).fold(0.0, f64::max) as f32;
        source
    }

    /// About the light that it sheds on the camera.
    pub fn weight(&self, view: &Viewpoint) -> f32 {
        (self.candela / (1.0 + self.position_m.distance_squared(view.position_m) as f32)).max(f32::MIN_POSITIVE)
    }

    pub fn may_show(&self, view: &Viewpoint) -> bool {
        let offset = (self.position_m - view.position_m).as_vec3();
        self.candela > 0.0 && view.faces.iter().any(|face| face.may_see(offset - self.range_m, offset + self.range_m))
    }
}
