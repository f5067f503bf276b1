//! Mip levels that keep an image's brightness, and a cut-out's coverage (after Castaño 2010).

use std::sync::LazyLock;

use airlight_io::model::Image;
use glam::Vec4;

/// What a material uses an image for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Data,
    /// sRGB, like the rest.
    Color,
    /// Blended by its alpha.
    Veil,
    /// There where alpha reaches this code.
    Cutout(u8),
}

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let decode = |code: f32| if code < 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) };
    std::array::from_fn(|code| decode(code as f32 / 255.0))
});

/// Every level after `image` itself.
pub(super) fn below(image: &Image, role: Role) -> Vec<Image> {
    let halved = |image: &Image| (image.texels.len() > 1).then(|| halve(image, role));
    let mut levels: Vec<_> = std::iter::successors(halved(image), halved).collect();
    if let Role::Cutout(cutoff @ 1..) = role {
        let covered = image.texels.iter().filter(|texel| texel[3] >= cutoff).count();
        levels.iter_mut().for_each(|level| cover(level, cutoff, covered as f64 / image.texels.len() as f64));
    }
    levels
}

fn halve(image: &Image, role: Role) -> Image {
    let (width, height, linear) = ((image.width / 2).max(1), (image.height / 2).max(1), &*LINEAR);
    // Where a side is odd, some texels take three.
    let span = |at: usize, coarse: usize, fine: usize| at * fine / coarse..((at + 1) * fine).div_ceil(coarse);
    let decode = |code: u8| if role == Role::Data { f32::from(code) } else { linear[usize::from(code)] };
    let encode = |value: f32| {
        if role == Role::Data {
            return value.round() as u8;
        }
        let above = linear.partition_point(|&known| known < value).clamp(1, 255);
        (above - usize::from(value - linear[above - 1] < linear[above] - value)) as u8
    };
    let texel = |at: usize| {
        let (mut sum, mut alpha, mut count) = (Vec4::ZERO, 0, 0);
        for y in span(at / width, height, image.height) {
            for &[r, g, b, a] in &image.texels[y * image.width..][span(at % width, width, image.width)] {
                let weight = if matches!(role, Role::Veil | Role::Cutout(_)) { f32::from(a) + 0.01 } else { 1.0 };
                sum += weight * Vec4::new(decode(r), decode(g), decode(b), 1.0);
                (alpha, count) = (alpha + u32::from(a), count + 1);
            }
        }
        [encode(sum.x / sum.w), encode(sum.y / sum.w), encode(sum.z / sum.w), ((alpha + count / 2) / count) as u8]
    };
    Image::new(width, height, (0..width * height).map(texel).collect())
}

/// Scales alpha so that about `share` of the texels reach `cutoff`, and at least one if any did.
fn cover(level: &mut Image, cutoff: u8, share: f64) {
    let mut alphas: Vec<_> = level.texels.iter().map(|texel| texel[3]).collect();
    let Some(last) = ((share * alphas.len() as f64).ceil() as usize).checked_sub(1) else { return };
    let least = u32::from(*alphas.select_nth_unstable_by(last, |a, b| b.cmp(a)).1).max(1);
    // Alpha that is high enough already is left to round the corners.
    if least < cutoff.into() {
        let scaled = |alpha: u8| (u32::from(alpha) * (u32::from(cutoff) + 1) / least).min(255) as u8;
        level.texels.iter_mut().for_each(|texel| texel[3] = scaled(texel[3]));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn levels_have_the_sizes_of_a_texture_and_keep_an_even_colour(width in 1usize..40, height in 1usize..40, texel: [u8; 4]) {
            for role in [Role::Data, Role::Color, Role::Veil] {
                let levels = below(&Image::new(width, height, vec![texel; width * height]), role);
                assert_eq!(levels.len(), width.max(height).ilog2() as usize);
                for (mip, level) in (1..).zip(levels) {
                    assert_eq!([level.width, level.height], [width, height].map(|side| (side >> mip).max(1)));
                    assert!(level.texels.iter().all(|found| *found == texel));
                }
            }
        }
    }

    #[test]
    fn black_and_white_average_in_linear_light() {
        let image = Image::new(2, 1, vec![[0, 0, 0, 255], [255; 4]]);
        assert_eq!(below(&image, Role::Color)[0].texels, [[188, 188, 188, 255]]);
    }

    #[test]
    fn thin_leaves_keep_their_coverage_and_their_colour() {
        let is_leaf = |at: u32| (at * at).wrapping_mul(2_654_435_761) >> 24 < 51;
        let texels = (0..4096).map(|at| if is_leaf(at) { [0, 200, 0, 255] } else { [255, 0, 0, 0] });
        for level in &below(&Image::new(64, 64, texels.collect()), Role::Cutout(128))[1..3] {
            let leaves: Vec<_> = level.texels.iter().filter(|texel| texel[3] >= 128).collect();
            assert!((0.17..0.4).contains(&(leaves.len() as f32 / level.texels.len() as f32)));
            assert!(leaves.iter().all(|texel| texel[0] < 5 && texel[1] == 200));
        }
    }
}
