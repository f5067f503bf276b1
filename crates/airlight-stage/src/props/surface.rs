//! What props are made of.

use airlight_io::model::{AlphaMode, Image, Material, Texture, Wrap};

use super::textures::{self, plants, tiles};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Surface {
    Bark,
    Needles,
    Leaves,
    Grass,
    /// A picture of the prop itself, for its coarsest level.
    Impostor,
    Rock,
    Masonry,
    Plaster,
    Boards,
    Beams,
    Shingles,
    Paint,
    Iron,
    Glass,
    LitGlass,
    Lantern,
    Gravel,
    Fronds,
    Cobbles,
    Flags,
    Cloth,
    /// The lens of an electric lamp.
    Bulb,
    /// A leaf or a fin that is its own outline.
    Blade,
    Coral,
}

impl Surface {
    /// The metres after which its texture repeats.
    pub fn period_m(self) -> f32 {
        match self {
            Self::Plaster => 4.0,
            Self::Masonry | Self::Shingles | Self::Cobbles | Self::Flags => 3.0,
            Self::Boards | Self::Beams | Self::Rock => 2.4,
            _ => 1.0,
        }
    }

    /// Adds its textures to `images`.
    pub fn material(self, images: &mut Vec<Image>) -> Material {
        let mut material = Material::default();
        material.name = format!("{self:?}").to_lowercase();
        let mut add = |image: &Image| {
            images.push(image.clone());
            Some(Texture::new(images.len() - 1))
        };
        if let Some((maps, roughness)) = self.tile() {
            (material.base_color_texture, material.normal_texture) = (add(&maps.color), add(&maps.normals));
            (material.roughness, material.has_relief) = (roughness, true);
        }
        if let Some((image, translucency)) = self.cutout() {
            (material.base_color_texture, material.translucency) = (add(image), translucency);
            material.base_color_texture.iter_mut().for_each(|texture| texture.sampler.wrap = [Wrap::Clamp; 2]);
            (material.alpha_mode, material.double_sided, material.keeps_normals) = (AlphaMode::Mask(0.5), true, true);
        }
        match self {
            Self::Impostor => (material.alpha_mode, material.translucency) = (AlphaMode::Mask(0.5), 0.15),
            Self::Gravel => material.alpha_mode = AlphaMode::Mask(0.5),
            Self::Paint => material.roughness = 0.7,
            Self::Blade => (material.double_sided, material.translucency) = (true, 0.45),
            Self::Coral => material.normal_texture = add(&tiles::GRAVEL.normals),
            // Like foliage, its fibres hide each other's gloss.
            Self::Cloth => material.translucency = 0.02,
            Self::Iron => (material.base_color, material.roughness) = ([0.02, 0.023, 0.022, 1.0], 0.45),
            Self::Glass | Self::LitGlass => (material.base_color, material.roughness) = ([0.02, 0.02, 0.02, 1.0], 0.1),
            Self::Lantern | Self::Bulb => (material.base_color, material.roughness) = ([0.5, 0.48, 0.42, 1.0], 0.3),
            _ => {}
        }
        match self {
            Self::LitGlass => material.emissive = [30.0, 13.0, 3.0],
            Self::Lantern => material.emissive = [120.0, 52.0, 11.0],
            Self::Bulb => material.emissive = [3000.0, 2500.0, 1700.0],
            _ => {}
        }
        material
    }

    /// With its roughness.
    fn tile(self) -> Option<(&'static textures::Maps, f32)> {
        Some(match self {
            Self::Bark => (&tiles::BARK, 0.95),
            Self::Rock => (&tiles::ROCK, 0.9),
            Self::Masonry => (&tiles::MASONRY, 0.9),
            Self::Plaster => (&tiles::PLASTER, 0.95),
            Self::Boards => (&tiles::BOARDS, 0.85),
            Self::Beams => (&tiles::BEAMS, 0.85),
            Self::Shingles => (&tiles::SHINGLES, 0.9),
            Self::Gravel => (&tiles::GRAVEL, 0.95),
            Self::Cobbles => (&tiles::COBBLES, 0.75),
            Self::Flags => (&tiles::FLAGS, 0.8),
            _ => return None,
        })
    }

    /// With its translucency.
    fn cutout(self) -> Option<(&'static Image, f32)> {
        Some(match self {
            Self::Needles => (&plants::BOUGH, 0.2),
            Self::Leaves => (&plants::SPRAY, 0.4),
            Self::Fronds => (&plants::FROND, 0.45),
            Self::Grass => (&plants::GRASS, 0.45),
            _ => return None,
        })
    }
}
