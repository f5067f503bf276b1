//! Normal maps, and the slopes that they stand for.

use crate::{Error, Map};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

/// Which way a normal map's green points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Green {
    /// Up the image, as in glTF, OpenGL and Blender.
    Up,
    /// Down the image, as in DirectX and Unreal.
    Down,
}

/// A normal that lies flatter than this is taken to be this steep.
const STEEPEST: f32 = 20.0;

/// The codes, from 0 to 1 and with green up, of the normals of `heights` in texel widths.
pub fn normal_map(heights: &Map<f32>, tiling: bool) -> Map<[f32; 3]> {
    let span = |at: isize, count: usize| if tiling || (1..count as isize - 1).contains(&at) { 2.0 } else { 1.0 };
    Map::from_fn(heights.size, |x, y| {
        let fall = |dx, dy| heights.at(x - dx, y - dy, tiling) - heights.at(x + dx, y + dy, tiling);
        let normal = Vec3::new(fall(1, 0) / span(x, heights.size[0]), fall(0, -1) / span(y, heights.size[1]), 1.0);
        (0.5 + 0.5 * normal.normalize_or(Vec3::Z)).into()
    })
}

/// Says why codes from 0 to 1 are not those of a tangent-space normal map, if they are not.
pub fn check_normal_map(codes: &Map<[f32; 3]>) -> Result<(), Error> {
    slopes(codes).map(drop)
}

/// The rise for each texel to the right and downward, if green is up.
pub(crate) fn slopes(codes: &Map<[f32; 3]>) -> Result<Map<Vec2>, Error> {
    let refuse = |reason: &str| Err(Error::NotANormalMap(reason.into()));
    let all = || codes.texels.iter().map(|&code| Vec3::from(code));
    if !all().all(Vec3::is_finite) {
        return refuse("it holds NaN or infinity");
    }
    if all().all(|code| code.max_element() - code.min_element() < 0.02) {
        return refuse("it is grey, like a height map or a bump map");
    }
    let is_signed = all().any(|code| code.min_element() < -0.02);
    let lacks_blue = all().all(|code| code.z.abs() < 0.02);
    // Eight bits have no code for 0, and the half step by which they miss it would add up to a ramp.
    let decode = |code: f32| if ((code - 0.5).abs() - 0.5 / 255.0).abs() < 1e-6 { 0.0 } else { 2.0 * code - 1.0 };
    let normal = |code: Vec3| {
        let normal = if is_signed { code } else { code.map(decode) };
        if lacks_blue { normal.with_z((1.0 - normal.xy().length_squared()).max(0.0).sqrt()) } else { normal }
    };
    // Black is what a baker leaves between the islands of a UV layout.
    let (mut count, mut lean, mut faults) = (0.0, DVec2::ZERO, DVec3::ZERO);
    for normal in all().filter(|code| *code != Vec3::ZERO).map(normal) {
        let is_unit = (normal.length() - 1.0).abs() < 0.18;
        // Some tools leave blue at 1, or let it span its whole range.
        let is_usual =
            is_unit || (normal.z > 0.99 || (normal.with_z(0.5 + 0.5 * normal.z).length() - 1.0).abs() < 0.02);
        faults += DVec3::from([!is_usual, normal.z < -0.05 && is_unit, !is_unit].map(f64::from));
        (count, lean) = (count + 1.0, lean + normal.xy().as_dvec2());
    }
    let (faults, lean) = (faults / count, lean / count);
    if faults.x > 0.25 {
        return refuse(&format!(
            "{:.0}% of its texels are not unit vectors; is it a colour picture?",
            100.0 * faults.x
        ));
    }
    if faults.y > 0.1 {
        return refuse(
            "many of its normals point into the surface, so it is a colour picture, or baked in object space",
        );
    }
    if lean.length() > 0.3 && (faults.z > 0.25 || lacks_blue || lean.min_element() > 0.35) {
        return refuse("its texels all lean one way; is it a colour picture, or was it saved with a gamma?");
    }
    Ok(codes.map(|&code| {
        let normal = if code == [0.0; 3] { Vec3::Z } else { normal(code.into()) };
        (Vec2::new(-normal.x, normal.y) / normal.z.max(1e-6)).clamp_length_max(STEEPEST)
    }))
}

/// A surface's two mixed second derivatives are equal, and with the wrong green they are opposite. Where they say
/// nothing, green is up.
pub(crate) fn likely_green(slopes: &Map<Vec2>) -> Green {
    let [width, height] = slopes.size.map(|side| side as isize);
    // Over a texel for fine detail, and over more for shapes so smooth that rounding hides their curve.
    let agreement = |step: isize| {
        let mut sums = DVec2::ZERO;
        for y in step..height - step {
            for x in step..width - step {
                let change = |dx, dy| slopes.at(x + dx, y + dy, false) - slopes.at(x - dx, y - dy, false);
                let twists = Vec2::new(change(0, step).x, change(step, 0).y).as_dvec2();
                sums += DVec2::new(2.0 * twists.x * twists.y, twists.length_squared());
            }
        }
        sums.x / (sums.y + 1e-9)
    };
    let clearest =
        [1, 1 + width.min(height) / 64].map(agreement).into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs()));
    if clearest < Some(-0.25) { Green::Down } else { Green::Up }
}
