//! A tree's coarsest level: pictures of its finest, from the side and from above, on a few crossed cards.

use std::f32::consts::TAU;

use airlight_io::model::{Bounds, Model, Texture, Wrap};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::kit::{Kit, Vertex};
use super::random::heading;
use super::surface::Surface;
use super::textures::{canvas::Canvas, decode};

/// Texels along the side of each picture, which is drawn at twice that.
const SIDE: usize = 96;
const SAMPLES: usize = 2 * SIDE;

/// Adds the cards to a kit whose first mesh is done. The level card lies at `waist` of the tree's height.
pub(super) fn add(kit: &mut Kit, waist: f32) {
    let points = kit.model.meshes[0].primitives.iter().flat_map(|primitive| primitive.positions.iter().copied());
    let Some(Bounds { min, max }) = Bounds::around(points) else { return };
    let (radius_m, height_m) = (Vec3::from(max).max(-Vec3::from(min)).xz().max_element(), max[1]);
    let mut canvas = Canvas::new(2 * SIDE, SIDE);
    let across = |metres: f32| 0.5 + 0.5 * metres / radius_m;
    let views: [&dyn Fn(Vec3) -> Vec3; 2] =
        [&|at| vec3(across(at.x), 1.0 - at.y / height_m, at.z), &|at| vec3(across(at.x), across(at.z), at.y)];
    for (half, view) in views.into_iter().enumerate() {
        for (at, (_, color)) in photograph(&kit.model, view).into_iter().enumerate() {
            canvas.texels[at / SAMPLES / 2 * 2 * SIDE + half * SIDE + at % SAMPLES / 2] += 0.25 * color;
        }
    }
    let (material, mut texture) = (kit.material(Surface::Impostor), Texture::new(kit.model.images.len()));
    texture.sampler.wrap = [Wrap::Clamp; 2];
    kit.model.images.push(canvas.image());
    kit.model.materials[material].base_color_texture = Some(texture);

    // Each side of a card is its own face, with the normals of a round crown, so that a tree has a lit and a dark side.
    for card in 0..6 {
        let front = heading(TAU * card as f32 / 6.0);
        let right = Vec3::Y.cross(front);
        kit.sheet(Surface::Impostor, [1, 1], |at| Vertex {
            position: right * radius_m * (2.0 * at.x - 1.0) + Vec3::Y * height_m * at.y,
            normal: 0.7 * front + right * (2.0 * at.x - 1.0) + Vec3::Y * (0.2 + 0.8 * at.y),
            uv: vec2(0.5 * at.x, 1.0 - at.y),
            color: Vec3::ONE,
        });
    }
    kit.sheet(Surface::Impostor, [1, 1], |at| {
        let out = vec3(2.0 * at.x - 1.0, 0.0, 1.0 - 2.0 * at.y);
        let position = out * radius_m + Vec3::Y * waist * height_m;
        Vertex { position, normal: out + 0.5 * Vec3::Y, uv: vec2(0.5 + 0.5 * at.x, 1.0 - at.y), color: Vec3::ONE }
    });
}

/// The nearness and the albedo of the first mesh at each sample. `view` gives a place in the picture, and nearness.
fn photograph(model: &Model, view: &dyn Fn(Vec3) -> Vec3) -> Vec<(f32, Vec4)> {
    let mut samples = vec![(f32::MIN, Vec4::ZERO); SAMPLES * SAMPLES];
    for primitive in &model.meshes[0].primitives {
        let Some(texture) = model.materials[primitive.material].base_color_texture else { continue };
        let image = &model.images[texture.image];
        for corners in primitive.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| at as usize)) {
            let seen = corners.map(|at| view(primitive.positions[at].into()));
            let [a, b, c] = seen.map(|point| point.xy() * SAMPLES as f32);
            let (least, most) =
                (a.min(b).min(c).as_usizevec2(), a.max(b).max(c).as_usizevec2().min([SAMPLES - 1; 2].into()));
            for (x, y) in (least.y..=most.y).flat_map(|y| (least.x..=most.x).map(move |x| (x, y))) {
                let [a, b, c] = [a, b, c].map(|corner| corner - vec2(x as f32, y as f32) - 0.5);
                let shares = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / (b - a).perp_dot(c - a);
                let (nearness, sample) = (shares.dot(seen.map(|point| point.z).into()), &mut samples[y * SAMPLES + x]);
                if shares.cmpge(Vec3::ZERO).all() && nearness > sample.0 {
                    let uv: Vec2 = (0..3).map(|at| Vec2::from(primitive.uvs[0][corners[at]]) * shares[at]).sum();
                    let tint: Vec4 = (0..3).map(|at| Vec4::from(primitive.colors[corners[at]]) * shares[at]).sum();
                    let place = (uv.fract_gl() * vec2(image.width as f32, image.height as f32) - 0.01).as_usizevec2();
                    let texel = image.texels[place.y * image.width + place.x];
                    if texel[3] >= 128 {
                        *sample = (nearness, (decode(texel) * tint.truncate()).extend(1.0));
                    }
                }
            }
        }
    }
    samples
}
