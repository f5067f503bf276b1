//! Finds places for one scatter's props, by throwing darts and keeping those that land well.

mod claims;
mod habit;
mod route;
mod row;

use std::f64::consts::TAU;
use std::sync::Arc;

use airlight_io::model::Model;
use airlight_io::{AreaShape, PropKind, ScatterSettings};
use glam::{DVec2, DVec3, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

pub(super) use self::{claims::Claims, habit::Habit, route::Route, row::end_to_end};
use super::random::Random;
use super::{GroundAt, Placement};
use crate::terrain::grid::{lerp, smoothstep};
use crate::terrain::noise::Noise;

/// Darts for each prop that is wanted, before the area counts as full.
const DARTS_PER_PROP: u64 = 24;
/// So that a few props find a small patch of suitable ground.
const SPARE_DARTS: u64 = 20_000;

struct Sower<'a> {
    settings: &'a ScatterSettings,
    habit: Habit,
    route: Option<&'a Route>,
    ground: GroundAt<'a>,
    noise: Noise,
    /// The width of a grove.
    grove_m: f64,
}

/// The placements of each of `models`, and the ground that they take.
pub(super) fn place(
    settings: &ScatterSettings,
    models: &[Arc<Model>],
    route: Option<&Route>,
    ground: GroundAt,
    built: &[Claims],
    mut random: Random,
) -> (Vec<Vec<Placement>>, Claims) {
    let habit = Habit::of(settings.kind);
    let radii_m: Vec<f64> = models.iter().map(|model| radius_m(model)).collect();
    let widest_m = radii_m.iter().copied().fold(0.0, f64::max) * settings.scale[1];
    let sower = Sower { settings, habit, route, ground, noise: random.noise(), grove_m: 16.0 * widest_m.max(0.1) };
    let mut claims = Claims::new(widest_m * habit.room[0] * f64::from(habit.variety[0].exp()), 0.4);
    let mut placements = vec![Vec::new(); models.len()];

    // Lamps along a route are evenly spaced, so each has just the one place.
    let is_row = route.is_some() && matches!(settings.kind, PropKind::Lamp | PropKind::Streetlight);
    let count = u64::from(settings.count);
    // People and cars belong on roads, and what stands on a pole may reach over one.
    let built =
        if matches!(settings.kind, PropKind::Figure | PropKind::Car | PropKind::Streetlight) { &[] } else { built };
    let mut placed = 0;
    for dart in 0..if is_row { count } else { DARTS_PER_PROP * count + SPARE_DARTS } {
        if placed == count {
            break;
        }
        let shape = placed as usize % models.len();
        let chosen = settings.scale[0] + (settings.scale[1] - settings.scale[0]) * random.share();
        // A file of the user's has just the sizes that were asked for.
        let stray = if settings.path.is_some() { 0.0 } else { random.within(habit.variety[0]) };
        let scale = chosen as f32 * stray.exp();
        let radius_m = radii_m[shape] * f64::from(scale);
        let Some((place, turn)) = sower.throw(is_row.then_some(dart), radius_m, &mut random) else { continue };
        let [own_m, built_m] = habit.room.map(|share| share * radius_m);
        let is_small = !habit.is_built && habit.room[1] < 0.5;
        if built.iter().any(|other| other.touches(place, built_m, if is_small { other.core } else { 1.0 }))
            || (own_m > 0.0 && claims.touches(place, own_m, 1.0))
        {
            continue;
        }
        let Some((y_m, normal)) = sower.footing(place, radius_m) else { continue };
        if own_m > 0.0 {
            claims.add(place, own_m);
        }
        let up = (Vec3::Y.lerp(normal, habit.lean) + random.direction() * habit.tilt).normalize();
        let rotation = (Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_y(turn)).into();
        let tint = sower.tint(place, &mut random).into();
        placements[shape].push(Placement { position: [place.x, y_m, place.y], rotation, scale: [scale; 3], tint });
        placed += 1;
    }
    (placements, claims)
}

/// How far a model reaches from its upright axis.
fn radius_m(model: &Model) -> f64 {
    let reach = match &model.nodes[..] {
        [node, rest @ ..] if node.transform == Default::default() && node.instances.is_empty() && rest.is_empty() => {
            let primitives = node.mesh.iter().flat_map(|&mesh| &model.meshes[mesh].primitives);
            primitives.flat_map(|primitive| primitive.positions.iter().copied()).collect()
        }
        _ => model.pose(&[]).bounds(model).map_or(Vec::new(), |bounds| bounds.corners().to_vec()),
    };
    reach.into_iter().map(|point| Vec3::from(point).xz().length()).fold(0.0, f32::max).into()
}

impl Sower<'_> {
    /// A place in the area or beside the route, and the turn about the up axis that a prop has there.
    fn throw(&self, in_row: Option<u64>, radius_m: f64, random: &mut Random) -> Option<(DVec2, f32)> {
        let settings = self.settings;
        let (center, mut turn) = (DVec2::new(settings.center[0], -settings.center[1]), random.angle());
        let place = match self.route {
            Some(route) => {
                let (share, is_left) = match in_row {
                    Some(index) => ((index as f64 + 0.5) / f64::from(settings.count), index % 2 == 0),
                    None => (random.share(), random.chance(0.5)),
                };
                let (middle, way) = route.at(share * route.length_m());
                let out = if is_left { -way.perp() } else { way.perp() };
                let offset_m = settings.offset[0] + (settings.offset[1] - settings.offset[0]) * random.share();
                if self.habit.is_built {
                    turn = f64::atan2(-out.x, -out.y) as f32 + random.within(0.1);
                }
                let stands_back = self.habit.is_built && settings.kind != PropKind::Streetlight;
                middle + out * (offset_m + if stands_back { radius_m } else { 0.0 })
            }
            None => {
                let within = match settings.shape {
                    AreaShape::Rectangle => DVec2::new(random.share(), random.share()) - 0.5,
                    _ => DVec2::from_angle(TAU * random.share()) * 0.5 * random.share().sqrt(),
                };
                center + within * DVec2::from(settings.size)
            }
        };
        if let Some(azimuth) = settings.facing {
            turn = (180.0 - azimuth).rem_euclid(360.0).to_radians() as f32;
        }
        let is_clear = place.distance(center) >= settings.clearing;
        let thrives = settings.clumping == 0.0 || {
            let grove = smoothstep(0.0, 0.35, self.patches(0, place, self.grove_m));
            random.chance(lerp(grove, 1.0, (1.0 - settings.clumping as f32).powi(2)))
        };
        (is_clear && thrives).then_some((place, turn))
    }

    /// The height to stand at and the ground's normal, if the ground suits.
    fn footing(&self, place: DVec2, radius_m: f64) -> Option<(f64, Vec3)> {
        let (settings, here) = (self.settings, (self.ground)(place.x, place.y)?);
        let is_within = |[least, most]: [f64; 2], value: f64| (least..=most).contains(&value);
        if settings.height.is_some_and(|range| !is_within(range, here.height_m.into())) {
            return None;
        }
        let step_m = (0.6 * radius_m).max(0.1);
        let around = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|way| place + way * step_m);
        let [east, west, south, north] = around.map(|place| Some((self.ground)(place.x, place.y)?.y_m));
        let [east, west, south, north] = [east?, west?, south?, north?];
        let normal = DVec3::new(west - east, 2.0 * step_m, north - south).normalize();
        // A house stands on footings that reach down from the high side.
        let y_m = if settings.kind == PropKind::Building { east.max(west).max(south).max(north) } else { here.y_m };
        let slopes_deg = settings.slope.unwrap_or([0.0, self.habit.steepest_deg]);
        is_within(slopes_deg, normal.y.min(1.0).acos().to_degrees()).then_some((y_m, normal.as_vec3()))
    }

    /// Plants are yellower or bluer in patches, as soil and water vary, and each has its own shade.
    fn tint(&self, place: DVec2, random: &mut Random) -> Vec3 {
        let variety = if self.settings.path.is_some() { 0.0 } else { self.habit.variety[1] };
        let dryness = self.patches(1, place, 0.5 * self.grove_m) + random.within(0.7);
        let shade = (vec3(0.9, 0.3, -0.3) * dryness + random.within(0.7)) * variety;
        Vec3::from(self.settings.tint) * shade.exp()
    }

    fn patches(&self, label: u32, place: DVec2, width_m: f64) -> f32 {
        const CELLS: i32 = 256;
        let tile: Vec2 = (place / width_m / f64::from(CELLS)).fract_gl().as_vec2();
        self.noise.fork(label).fractal(tile, CELLS, 2, 0.5)
    }
}
