//! Finds, from depth alone, which surfaces may show in each pixel and roughly how much of it each covers.

use crate::plate::Plate;
use glam::{IVec2, Vec4};
use std::collections::VecDeque;

pub const MAX_LAYERS: usize = 4;
/// Depths within this ratio are fogged as one. Transmittance then errs by at most 0.011.
const SAME_DEPTH: f32 = 0.03;
/// The background's logarithm of depth, which is further from every surface's than they are from each other.
const BACKGROUND_LOG: f32 = 100.0;
/// Along each axis, the mean share of a pixel beside an edge that its neighbour's surface covers.
const SPILL: f32 = 0.125;
/// The variance of a coverage that is judged from one sample.
const DOUBT: f32 = 0.06;
/// The deviation of a pixel filter, for each pixel of its width.
const FILTER_DEVIATION: f32 = 0.28;

/// A pixel with several layers.
pub struct Mixed {
    pub at: usize,
    pub count: usize,
    /// Nearest first.
    pub depth_m: [f32; MAX_LAYERS],
    pub coverage: Vec4,
}

pub struct Layers {
    pub size: IVec2,
    /// Of each pixel with one layer, and of a mixed one's nearest.
    pub plain_depth_m: Vec<f32>,
    pub mixed: Vec<Mixed>,
    /// Each pixel's index in `mixed`, or one past any.
    slots: Vec<u32>,
    /// The variance of a mixed pixel's coverages.
    pub doubt: f32,
}

#[derive(Clone, Copy)]
struct Sample {
    depth_m: f32,
    weight: f32,
}

/// A picture's depth, at whatever size it has.
struct Samples<'a> {
    depth_m: &'a [f32],
    size: IVec2,
    /// Samples along a pixel's side.
    fineness: i32,
    /// Whether the renderer drew a pixel at all. Outside a crop it did not, and nothing from there is in the colour.
    is_drawn: &'a dyn Fn(IVec2) -> bool,
}

impl Layers {
    /// `None` if all of the depth is background.
    pub fn find(plate: &Plate, filter_width: f32) -> Option<Self> {
        let depth = plate.fine_depth.as_ref().unwrap_or(&plate.depth);
        depth.values.iter().find(|depth_m| depth_m.is_finite())?;
        let [size, depth_size] =
            [plate.size.as_usize(), depth.size].map(|size| IVec2::from(size.map(|side| side as i32)));
        let (fineness, is_transparent) = (depth_size.x / size.x, plate.has_transparent_film());
        let is_drawn =
            |pixel: IVec2| is_transparent || plate.picture.pixels[(pixel.y * size.x + pixel.x) as usize][3] > 0.0;
        let samples = Samples { depth_m: &depth.values, size: depth_size, fineness, is_drawn: &is_drawn };
        let filter = filter(fineness, filter_width);

        let (mut plain_depth_m, mut mixed, mut slots, mut found) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for at in 0..plate.picture.pixels.len() {
            let pixel = IVec2::new(at as i32 % size.x, at as i32 / size.x);
            found.clear();
            match fineness {
                1 => samples.around(pixel, &mut found),
                _ => samples.within(pixel, &filter, &mut found),
            }
            // Alpha says how much of the background shows, so what is left is all surfaces.
            found.retain(|sample| !is_transparent || sample.depth_m.is_finite());
            let layers = grouped(at, &mut found);
            plain_depth_m.push(layers.depth_m[0]);
            slots.push(if layers.count > 1 { mixed.len() as u32 } else { u32::MAX });
            mixed.extend((layers.count > 1).then_some(layers));
        }
        if is_transparent {
            spread_surfaces(&mut plain_depth_m, size.x as usize);
        }
        Some(Self { size, plain_depth_m, mixed, slots, doubt: DOUBT / fineness.pow(2) as f32 })
    }

    pub fn mixed_at(&self, at: usize) -> Option<&Mixed> {
        self.mixed.get(self.slots[at] as usize)
    }
}

pub fn log_depth(depth_m: f32) -> f32 {
    if depth_m.is_finite() { depth_m.clamp(1e-6, 1e12).ln() } else { BACKGROUND_LOG }
}

impl Samples<'_> {
    fn get(&self, place: IVec2) -> Option<f32> {
        let is_inside =
            place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all() && (self.is_drawn)(place / self.fineness);
        is_inside.then(|| self.depth_m[(place.y * self.size.x + place.x) as usize])
    }

    /// With one sample in a pixel, its neighbours' surfaces may reach into it.
    fn around(&self, pixel: IVec2, found: &mut Vec<Sample>) {
        let Some(own_m) = self.get(pixel) else { return };
        let share = |step: i32| if step == 0 { 1.0 - 2.0 * SPILL } else { SPILL };
        for step in (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1) {
            let other_m = self.get(pixel + step).filter(|&other_m| !self.continues(pixel, step, [own_m, other_m]));
            found.push(Sample { depth_m: other_m.unwrap_or(own_m), weight: share(step.x) * share(step.y) });
        }
    }

    /// Whether a neighbour lies on the pixel's own surface, however steeply that recedes. The reciprocal of a plane's
    /// depth changes evenly across the picture.
    fn continues(&self, pixel: IVec2, step: IVec2, [own_m, other_m]: [f32; 2]) -> bool {
        if !(own_m.is_finite() && other_m.is_finite()) {
            return own_m == other_m;
        }
        let (own, other) = (own_m.recip(), other_m.recip());
        let nearness =
            |steps: i32| self.get(pixel + step * steps).filter(|depth_m| depth_m.is_finite()).map(f32::recip);
        let slopes = [nearness(-1).map(|before| own - before), nearness(2).map(|beyond| beyond - other)];
        let change = other - own;
        change.abs() <= SAME_DEPTH * own
            || slopes.into_iter().flatten().any(|slope| (slope - change).abs() < 0.25 * change.abs())
    }

    /// The finer samples under a pixel's filter.
    fn within(&self, pixel: IVec2, filter: &[(i32, f32)], found: &mut Vec<Sample>) {
        for (y, down) in filter {
            for (x, across) in filter {
                let depth_m = self.get(pixel * self.fineness + IVec2::new(*x, *y));
                found.extend(depth_m.map(|depth_m| Sample { depth_m, weight: down * across }));
            }
        }
    }
}

/// Weights along one axis, by offsets from a pixel's first sample. One more sample on each side has no weight: its surface
/// may still reach in.
fn filter(fineness: i32, width: f32) -> Vec<(i32, f32)> {
    let deviation = FILTER_DEVIATION * width;
    let reach = if width > 1.0 { 2.5 * deviation } else { 0.5 };
    let margin = ((reach - 0.5) * fineness as f32).round() as i32 + 1;
    let weight = |offset: i32| match (offset as f32 + 0.5) / fineness as f32 - 0.5 {
        from_centre if from_centre.abs() > reach => 0.0,
        _ if width <= 1.0 => 1.0,
        from_centre => (-0.5 * (from_centre / deviation).powi(2)).exp(),
    };
    (-margin..fineness + margin).map(|offset| (offset, weight(offset))).collect()
}

/// Sorts samples into layers, by splitting the deepest group at its clearest gap.
fn grouped(at: usize, samples: &mut [Sample]) -> Mixed {
    let mut mixed = Mixed { at, count: 1, depth_m: [f32::INFINITY; MAX_LAYERS], coverage: Vec4::ZERO };
    let depths_m = || samples.iter().map(|sample| sample.depth_m);
    let Some((nearest_m, furthest_m)) = depths_m().reduce(f32::min).zip(depths_m().reduce(f32::max)) else {
        return mixed;
    };
    if furthest_m <= nearest_m * (1.0 + SAME_DEPTH) {
        mixed.depth_m[0] = if furthest_m == nearest_m { nearest_m } else { mean_depth_m(samples) };
        return mixed;
    }
    samples.sort_unstable_by(|a, b| a.depth_m.total_cmp(&b.depth_m));
    let logs: Vec<f32> = samples.iter().map(|sample| log_depth(sample.depth_m)).collect();
    let mut bounds = vec![0, samples.len()];
    while bounds.len() <= MAX_LAYERS {
        let span = |group: &usize| logs[bounds[group + 1] - 1] - logs[bounds[*group]];
        let deepest = (0..bounds.len() - 1).max_by(|a, b| span(a).total_cmp(&span(b)));
        let Some(group) = deepest.filter(|group| span(group) > SAME_DEPTH) else { break };
        let (first, end) = (bounds[group], bounds[group + 1]);
        // On an even slope, the middle is best.
        let clarity = |cut: &usize| {
            let middle = 0.5 * (logs[*cut] + logs[cut - 1]);
            (logs[*cut] - logs[cut - 1]) * ((middle - logs[first]) * (logs[end - 1] - middle)).sqrt()
        };
        bounds
            .insert(group + 1, (first + 1..end).max_by(|a, b| clarity(a).total_cmp(&clarity(b))).unwrap_or(first + 1));
    }
    mixed.count = bounds.len() - 1;
    for (layer, group) in bounds.windows(2).map(|bounds| &samples[bounds[0]..bounds[1]]).enumerate() {
        mixed.depth_m[layer] = mean_depth_m(group);
        mixed.coverage[layer] = group.iter().map(Sample::some_weight).sum();
    }
    mixed.coverage /= mixed.coverage.element_sum();
    mixed
}

impl Sample {
    /// Never 0, so that samples outside the filter count where there are no others.
    fn some_weight(&self) -> f32 {
        self.weight + 1e-6
    }
}

fn mean_depth_m(samples: &[Sample]) -> f32 {
    let total: f32 = samples.iter().map(Sample::some_weight).sum();
    samples.iter().map(|sample| sample.depth_m * (sample.some_weight() / total)).sum()
}

/// Gives every background pixel the depth of the surface nearest to it in the picture, for hair and wires that have alpha
/// but missed the depth's samples.
fn spread_surfaces(depth_m: &mut [f32], width: usize) {
    let mut front: VecDeque<usize> = (0..depth_m.len()).filter(|&at| depth_m[at].is_finite()).collect();
    while let Some(at) = front.pop_front() {
        let sideways = [(at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1)];
        for next in sideways.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten() {
            if depth_m.get(next).is_some_and(|depth_m| depth_m.is_infinite()) {
                depth_m[next] = depth_m[at];
                front.push_back(next);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    #[test]
    fn layers_are_ordered_fill_the_pixel_and_keep_the_background_apart() {
        let mut rng = Rng::with_seed(7);
        for _ in 0..500 {
            let sample = |_| {
                let depth_m = if rng.u8(..5) == 0 { f32::INFINITY } else { 10_f32.powf(16.0 * rng.f32() - 7.0) };
                Sample { depth_m, weight: 0.1 + rng.f32() }
            };
            let mut samples: Vec<_> = (0..20).map(sample).collect();
            let mixed = grouped(0, &mut samples);
            assert!(mixed.depth_m[..mixed.count].is_sorted() && (mixed.coverage.element_sum() - 1.0).abs() < 1e-5);

            let weight = |all: bool| {
                samples.iter().filter(|at| all || at.depth_m.is_infinite()).map(|at| at.weight).sum::<f32>()
            };
            let last = mixed.count - 1;
            let background = if mixed.depth_m[last].is_infinite() { mixed.coverage[last] } else { 0.0 };
            assert!((background - weight(false) / weight(true)).abs() < 1e-4);
        }
    }

    #[test]
    fn receding_ground_is_one_surface_and_a_post_on_it_is_another() {
        let depths_m = [400.0, 133.3, 80.0, 57.1, 20.0, 36.4];
        let samples = Samples { depth_m: &depths_m, size: IVec2::new(1, 6), fineness: 1, is_drawn: &|_| true };
        let counts = [0, 1, 2, 3].map(|row| {
            let mut found = Vec::new();
            samples.around(IVec2::new(0, row), &mut found);
            grouped(0, &mut found).count
        });
        assert_eq!(counts, [1, 1, 1, 2]);
    }
}
