use crate::ptex_writer::{Face, ptex};
use crate::{gpu::evaluate, painted, seeded};
use airlight_surface::Error;
use airlight_surface::ptex::{FACE_SAMPLE_WGSL, FaceAtlas, FaceTextures, Polygons};
use glam::{Vec2, Vec3, Vec4};
use proptest::prelude::*;

const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
/// Three quads meet at each corner, and each starts at another of its own.
pub const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 4 3 2 1\nf 6 7 8 5\nf 1 2 6 5\nf 7 6 2 3\nf 3 4 8 7\nf 8 4 1 5\n";
/// Five quads about one corner, with an open rim.
const FAN: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 2 0\nv -1 3 0\nv -2 1 0\nv -3 0 0\nv -2 -1 0\nv -1 -3 0\nv 1 -2 0\nv 2 -2 0\n\
    f 1 2 3 4\nf 4 5 6 1\nf 7 8 1 6\nf 1 8 9 10\nf 2 1 10 11\n";
/// A quad beside a triangle, which has three faces.
const GABLE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 1 4 0\nf 1 2 3 4\nf 4 3 5\n";

fn face(size: [usize; 2], value: impl Fn(Vec2) -> f32) -> Face {
    let extent = Vec2::from(size.map(|side| side as f32));
    Face { size, neighbours: [-1; 4], values: painted(size, |at| value(at / extent)).texels().into() }
}

pub fn speckled(sizes: impl IntoIterator<Item = [usize; 2]>, seed: u64) -> Vec<Face> {
    let value =
        |index: u64, at: Vec2| fastrand::Rng::with_seed(seed ^ index << 40 ^ (1e3 * at.x + 1e6 * at.y) as u64).f32();
    (0..).zip(sizes).map(|(index, size)| face(size, |at| value(index, at))).collect()
}

fn atlas(are_triangles: bool, faces: &[Face], obj: &str) -> Result<FaceAtlas, Error> {
    FaceAtlas::new(&FaceTextures::read(&ptex(are_triangles, faces))?, &Polygons::read_obj(obj.as_bytes())?, 2048)
}

/// Each input is a place in a quad, that quad and a level.
fn sample(atlas: &FaceAtlas, inputs: &[Vec4]) -> Vec<f32> {
    let found = evaluate(
        FACE_SAMPLE_WGSL,
        "airlight_face_sample_level(atlas, filtering, u32(a.z), a.xy, a.w)",
        &atlas.texels,
        inputs,
    );
    found.iter().map(|color| color.x).collect()
}

fn point(quad: &[[f32; 3]; 4], uv: Vec2) -> Vec3 {
    let [a, b, c, d] = quad.map(Vec3::from);
    a.lerp(b, uv.x).lerp(d.lerp(c, uv.x), uv.y)
}

/// The greatest difference between two quads' values at one place, along all edges and at their ends.
fn greatest_jump(atlas: &FaceAtlas, levels: &[f32]) -> f32 {
    let rim =
        || (0..4 * 64).map(|step| CORNERS[step / 64].lerp(CORNERS[(step / 64 + 1) % 4], (step % 64) as f32 / 64.0));
    let places = || (0..atlas.quads.len()).flat_map(|quad| rim().map(move |uv| uv.extend(quad as f32)));
    let inputs: Vec<_> = levels.iter().flat_map(|&level| places().map(move |place| place.extend(level))).collect();
    let mut ranges = std::collections::HashMap::new();
    for (input, value) in inputs.iter().zip(sample(atlas, &inputs)) {
        let place = (point(&atlas.quads[input.z as usize], Vec2::new(input.x, input.y)) * 1e3).round().as_ivec3();
        let range = ranges.entry((place, input.w.to_bits())).or_insert([value; 2]);
        *range = [range[0].min(value), range[1].max(value)];
    }
    assert!(ranges.len() < inputs.len());
    ranges.values().map(|[least, most]| most - least).fold(0.0, f32::max)
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn no_edge_or_corner_jumps_at_any_level(sides in prop::array::uniform3(0u32..6), seed: u64) {
        let ([x, y, z], levels) = (sides.map(|side| 1 << side), [0.0, 0.4, 1.0, 2.0, 2.7, 4.0, 5.0, 9.0]);
        let cube = atlas(false, &speckled([[x, y], [y, x], [x, z], [y, z], [x, z], [z, y]], seed), CUBE).unwrap();
        let fan = atlas(false, &speckled([[x; 2]; 5], seed), FAN).unwrap();
        let pair = atlas(true, &speckled([[y; 2]; 2], seed), "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 6 6 0\nf 1 2 3\nf 4 3 2").unwrap();
        for atlas in [cube, fan, pair] {
            let jump = greatest_jump(&atlas, &levels);
            prop_assert!(jump <= 1.0 / 255.0, "{jump}");
        }
    }
}

#[test]
fn texels_lie_where_they_were_painted_and_levels_end_at_the_mean() {
    let ramp = |at: Vec2| 0.2 + 0.5 * at.x + 0.25 * at.y;
    let atlas = atlas(false, &[face([16, 4], ramp)], "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4").unwrap();
    let found =
        sample(&atlas, &[Vec4::new(0.3, 0.8, 0.0, 0.0), Vec4::new(0.7, 0.4, 0.0, 0.5), Vec4::new(0.1, 0.9, 0.0, 4.0)]);
    for (found, at) in found.iter().zip([Vec2::new(0.3, 0.8), Vec2::new(0.7, 0.4), Vec2::splat(0.5)]) {
        assert!((found - ramp(at)).abs() < 2e-3, "{found} at {at}");
    }
    let wide = "airlight_face_sample(atlas, filtering, 0u, a.xy, vec2f(a.z, 0.0), vec2f(0.0, a.w))";
    let found = evaluate(
        FACE_SAMPLE_WGSL,
        wide,
        &atlas.texels,
        &[Vec4::new(0.3, 0.8, 0.01, 0.01), Vec4::new(0.3, 0.8, 4.0, 4.0)],
    );
    assert!(
        (found[0].x - ramp(Vec2::new(0.3, 0.8))).abs() < 2e-3 && (found[1].x - ramp(Vec2::splat(0.5))).abs() < 2e-3,
        "{found:?}"
    );
}

#[test]
fn a_quad_filters_into_both_faces_of_a_triangle_beside_it() {
    let faces = [0.0, 1.0, 0.5, 0.0].map(|value| face([16; 2], |_| value));
    let atlas = atlas(false, &faces, GABLE).unwrap();
    let found = sample(
        &atlas,
        &[Vec4::new(0.25, 1.0, 0.0, 0.0), Vec4::new(0.75, 1.0, 0.0, 0.0), Vec4::new(0.5, 0.0, 1.0, 0.0)],
    );
    assert!(Vec3::from_slice(&found).abs_diff_eq(Vec3::new(0.5, 0.25, 0.5), 2e-3), "{found:?}");
}

#[test]
fn small_faces_do_not_pay_for_a_large_one_and_a_small_texture_drops_levels() {
    let faces = speckled([[512; 2], [4, 4], [8, 2], [4, 4], [2, 2], [16, 4]], 1);
    let (textures, polygons) =
        (FaceTextures::read(&ptex(false, &faces)).unwrap(), Polygons::read_obj(CUBE.as_bytes()).unwrap());
    let [whole, cramped] = [2048, 256].map(|side| FaceAtlas::new(&textures, &polygons, side).unwrap());
    assert!(whole.dropped_levels == 0 && whole.texels.texels().len() < 2 * textures.texel_count(), "{whole:?}");
    assert!(cramped.dropped_levels == 2 && cramped.texels.size().iter().all(|side| *side <= 256), "{cramped:?}");
}

#[test]
fn a_mesh_that_does_not_fit_is_refused_with_the_reason() {
    let refusal = |are_triangles, faces: &[Face], obj| atlas(are_triangles, faces, obj).unwrap_err().to_string();
    let mut joined = speckled([[2; 2]; 6], 1);
    joined[0].neighbours[0] = 1;
    for (found, reason) in [
        (refusal(false, &joined[2..], CUBE), "4 faces, but the mesh's 6 polygons need 6"),
        (refusal(false, &joined[4..5], "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"), "without cutting it into triangles"),
        (refusal(true, &joined, CUBE), "polygon 0 has 4 corners"),
        (refusal(false, &joined, CUBE), "joins faces 0 and 1"),
    ] {
        assert!(found.contains("does not fit its mesh") && found.contains(reason), "{found}");
    }
}
