//! One cascade at one time, on the CPU. It follows `waves/transform.wgsl` and `waves/resolve.wgsl` texel for texel.

use crate::water::waves::spectrum::{Cascade, MODES, MOST_CYCLES, SIDE, mode_cycles, tile_turn, wave_vector};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use rustfft::{Fft, FftPlanner, num_complex::Complex32};
use std::sync::{Arc, LazyLock, OnceLock};

/// Three lines, each of which carries two real fields.
type Lines = [[Complex32; SIDE]; 3];

static INVERSE: LazyLock<Arc<dyn Fft<f32>>> = LazyLock::new(|| FftPlanner::new().plan_fft_inverse(SIDE));

/// A parcel's height and shift east and north, and how fast each changes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Parcel {
    pub shape_m: Vec3,
    pub velocity: Vec3,
}

#[derive(Debug)]
pub struct Tile {
    turn: DVec2,
    rows: Vec<Lines>,
    /// A query reads few of them, so each is transformed when it is first needed.
    columns: Vec<OnceLock<Box<Lines>>>,
}

fn wrapped(at: i32) -> usize {
    at.rem_euclid(SIDE as i32) as usize
}

/// `place` counts texels.
fn interpolate(place: Vec2, texel: impl Fn(IVec2) -> Parcel) -> Parcel {
    let (corner, share) = (place.floor().as_ivec2(), place.fract_gl());
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter().fold(Parcel::default(), |sum, offset| {
        let (weight, parcel) = ((1.0 - (share - offset.as_vec2()).abs()).element_product(), texel(corner + offset));
        Parcel { shape_m: sum.shape_m + parcel.shape_m * weight, velocity: sum.velocity + parcel.velocity * weight }
    })
}

impl Tile {
    pub fn new(cascade: &Cascade, choppiness: f32, clock: u32) -> Self {
        let mut rows: Vec<Lines> = vec![[[Complex32::ZERO; SIDE]; 3]; MODES];
        for (index, mode) in cascade.modes().iter().enumerate().filter(|(_, mode)| mode.cycles_per_loop > 0) {
            let cycles = mode_cycles(index);
            let shift = wave_vector(cascade.rank, cycles.as_dvec2()).as_vec2().normalize() * choppiness;
            let height = mode.amplitude_at(clock);
            let height = 0.5 * Complex32::new(height.x, height.y);
            for (line, shape) in
                [height, height * Complex32::I * shift.x, height * Complex32::I * shift.y].into_iter().enumerate()
            {
                // A real field has each wave's mirror image too. Its rate rides in the imaginary part.
                let rate = shape * -Complex32::I * mode.frequency();
                rows[index / MODES][line][wrapped(cycles.x)] += shape + Complex32::I * rate;
                rows[MODES - 1 - index / MODES][line][wrapped(-cycles.x)] += shape.conj() + Complex32::I * rate.conj();
            }
        }
        INVERSE.process(rows.as_flattened_mut().as_flattened_mut());
        Self { turn: tile_turn(cascade.rank), rows, columns: vec![OnceLock::new(); SIDE] }
    }

    fn parcel(&self, texel: IVec2) -> Parcel {
        let x = wrapped(texel.x);
        let column = self.columns[x].get_or_init(|| {
            let mut lines = Box::new([[Complex32::ZERO; SIDE]; 3]);
            for (row, cycles) in self.rows.iter().zip(-MOST_CYCLES..) {
                lines.iter_mut().zip(row).for_each(|(line, row)| line[wrapped(cycles)] = row[x]);
            }
            INVERSE.process(lines.as_flattened_mut());
            lines
        });
        let fields = column.each_ref().map(|line| line[wrapped(texel.y)]);
        Parcel { shape_m: fields.map(|field| field.re).into(), velocity: fields.map(|field| field.im).into() }
    }

    fn parcel_over(&self, texel: IVec2) -> Parcel {
        let texels_per_metre = (self.turn * SIDE as f64).as_vec2();
        let home = |parcel: Parcel| texel.as_vec2() - texels_per_metre.rotate(parcel.shape_m.yz());
        (0..3).fold(self.parcel(texel), |parcel, _| interpolate(home(parcel), |texel| self.parcel(texel)))
    }

    /// The parcel that lies over a place.
    pub fn at(&self, place_m: DVec2) -> Parcel {
        let place = self.turn.rotate(place_m).fract_gl() * SIDE as f64 - 0.5;
        interpolate(place.as_vec2(), |texel| self.parcel_over(texel))
    }
}
