use crate::{gpu::evaluate, painted};
use airlight_surface::COHERENT_NOISE_WGSL;
use glam::{Vec2, Vec3};
use rustdct::DctPlanner;

const SIDE: usize = 384;
const GRAIN_PIXELS: f32 = 4.0;

/// What a camera sees of a wall at `distance`, which has moved by `shift` in its own plane. A pixel is a milliradian.
fn pictures(distance: f32, shift: Vec2) -> [Vec<f32>; 3] {
    let pixel = 1e-3 * distance;
    let places = painted([SIDE; 2], |at| {
        Vec3::from(((at - 0.5 * SIDE as f32) * pixel - shift, 0.3)).extend(GRAIN_PIXELS * pixel)
    });
    let found = evaluate(
        COHERENT_NOISE_WGSL,
        "vec4f(airlight_coherent_noise(a.xyz, a.w), 0.0)",
        &painted([1; 2], |_| [0; 4]),
        places.texels(),
    );
    [0, 1, 2].map(|field| found.iter().map(|value| value[field]).collect())
}

/// The variance in each octave, from waves of 128 pixels down to 2.
fn spectrum(mut picture: Vec<f32>) -> [f32; 6] {
    let transform = DctPlanner::new().plan_dct2(SIDE);
    for _ in 0..2 {
        picture.chunks_mut(SIDE).for_each(|row| transform.process_dct2(row));
        picture = (0..SIDE * SIDE).map(|at| picture[at % SIDE * SIDE + at / SIDE]).collect();
    }
    let mut bands = [0.0; 6];
    for (at, mode) in picture.iter().enumerate() {
        let band = (((at % SIDE) as f32).hypot((at / SIDE) as f32) * 64.0 / SIDE as f32).log2();
        if (0.0..6.0).contains(&band) {
            bands[band as usize] += 4.0 * mode * mode / (SIDE as f32).powi(4);
        }
    }
    bands
}

/// The widest waves are few in one picture, so this takes several parts of the wall.
fn mean_spectrum(distance: f32) -> [f32; 6] {
    let all: Vec<_> =
        (0..4).flat_map(|part| pictures(distance, Vec2::X * distance * part as f32)).map(spectrum).collect();
    std::array::from_fn(|band| all.iter().map(|bands| bands[band]).sum::<f32>() / all.len() as f32)
}

fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let sums: Vec3 = pairs.map(|(a, b)| Vec3::new(a * b, a * a, b * b)).sum();
    sums.x / (sums.y * sums.z).sqrt()
}

#[test]
fn near_and_far_objects_have_one_spectrum_and_a_deviation_of_one() {
    let near = mean_spectrum(1.0);
    for distance in [1.19, 2.83, 53.0, 700.0] {
        let far = mean_spectrum(distance);
        assert!((far.iter().sum::<f32>().sqrt() - 1.0).abs() < 0.1, "{far:?}");
        assert!(
            near.iter().zip(far).all(|(near, far)| (far / near - 1.0).abs() < 0.2),
            "{near:?} and {far:?} at {distance}"
        );
    }
}

#[test]
fn it_moves_with_an_object_that_slides_and_comes_closer() {
    let ([before, ..], [after, ..]) = (pictures(5.0, Vec2::ZERO), pictures(4.85, Vec2::new(0.15, 0.0)));
    let middle = Vec2::splat(0.5 * SIDE as f32);
    let moved = painted([SIDE; 2], |at| ((at - middle) * 5e-3 + Vec2::new(0.15, 0.0)) / 4.85e-3 + middle);
    let in_view = |to: &Vec2| to.min_element() > 0.0 && to.max_element() < SIDE as f32;
    let followed = before
        .iter()
        .zip(moved.texels())
        .filter(|(_, to)| in_view(to))
        .map(|(&was, to)| (was, after[to.y as usize * SIDE + to.x as usize]));
    let (along, fixed) = (correlation(followed), correlation(before.iter().copied().zip(after.iter().copied())));
    assert!(along > 0.9 && fixed.abs() < 0.1, "{along} along the motion and {fixed} on the screen");
}
