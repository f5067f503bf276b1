//! glTF's metallic-roughness materials, and their textures.

use crate::plate::srgb;
use airlight_surface::Map;

/// How a surface takes light. Each factor multiplies its texture, and a missing texture is white.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// Linear RGB, and alpha.
    pub base_color: [f32; 4],
    /// sRGB, with linear alpha that is not premultiplied.
    pub base_color_texture: Option<Texture>,
    /// From 0 to 1.
    pub metallic: f32,
    /// Perceptual, from 0 to 1.
    pub roughness: f32,
    /// Linear: roughness in green, metallic in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Linear, in tangent space, with green pointing up the image.
    pub normal_texture: Option<Texture>,
    /// Multiplies the normal map's red and green.
    pub normal_scale: f32,
    /// Linear: the share of ambient light in red.
    pub occlusion_texture: Option<Texture>,
    /// From 0, which ignores the occlusion map, to 1.
    pub occlusion_strength: f32,
    /// Linear RGB in candela per square metre.
    pub emissive: [f32; 3],
    /// sRGB.
    pub emissive_texture: Option<Texture>,
    /// What the base colour's alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn too, with their normals reversed.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, with no lighting.
    pub unlit: bool,
    /// The share of diffuse light that leaves by the far side, from 0 to 1, as through a leaf or a lampshade.
    pub translucency: f32,
    /// Whether normals describe a whole crown of leaves, not each face, and so are not reversed on back faces.
    pub keeps_normals: bool,
    /// Whether the normal map's alpha is a height, from 0 in the joints to 1 on the tops, with a mean of 0.5.
    pub has_relief: bool,
    /// Whether its colour is in [`Model::face_atlas`](super::Model::face_atlas). The first UV set is then the place in a
    /// quad, and the second starts with that quad's number.
    pub per_face: bool,
}

/// What a material's alpha means.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface is there where alpha is at least this.
    Mask(f32),
    /// The share of the pixel that the surface covers.
    Blend,
}

/// A material's use of an image.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Its place in [`Model::images`](super::Model::images).
    pub image: usize,
    /// How it is filtered and repeated.
    pub sampler: Sampler,
    /// 0 or 1.
    pub uv_set: usize,
    /// Three columns: the image is sampled at `u * first + v * second + third`.
    pub image_from_uv: [[f32; 2]; 3],
}

/// How a texture is filtered and repeated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels stay square.
    pub nearest: bool,
}

/// What lies beyond an image's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its last texel.
    Clamp,
}

/// Eight-bit RGBA, from the top row. Whether it is sRGB depends on the use that a material makes of it.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// Texels across.
    pub width: usize,
    /// Texels down.
    pub height: usize,
    /// `width * height` of them.
    pub texels: Vec<[u8; 4]>,
}

impl Default for Material {
    /// White, rough and not metallic.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: [1.0; 4],
            base_color_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            translucency: 0.0,
            keeps_normals: false,
            has_relief: false,
            per_face: false,
        }
    }
}

impl Texture {
    /// Repeats `image` smoothly over the first UV set.
    pub fn new(image: usize) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, image_from_uv: [[1.0, 0.0], [0.0, 1.0], [0.0; 2]] }
    }
}

impl Image {
    /// # Panics
    /// If there are not `width * height` texels.
    pub fn new(width: usize, height: usize, texels: Vec<[u8; 4]>) -> Self {
        assert_eq!(texels.len(), width * height, "an image needs width * height texels");
        Self { width, height, texels }
    }

    /// From linear RGB, as sRGB.
    pub fn from_colors(colors: &Map<[f32; 3]>) -> Self {
        let ([width, height], code) = (colors.size(), |value: f32| (255.0 * srgb::encode(value)).round() as u8);
        Self::new(width, height, colors.texels().iter().map(|&[r, g, b]| [code(r), code(g), code(b), 255]).collect())
    }

    /// From a normal map's codes. With `heights`, which are stretched over it, it suits [`Material::has_relief`].
    pub fn from_normals(codes: &Map<[f32; 3]>, heights: Option<&Map<f32>>) -> Self {
        let ([width, height], code) = (codes.size(), |share: f32| (255.0 * share).round() as u8);
        let all = || heights.iter().flat_map(|heights| heights.texels()).copied();
        let mean = (all().map(f64::from).sum::<f64>() / all().count() as f64) as f32;
        let reach = all().map(|height| (height - mean).abs()).fold(1e-20, f32::max);
        let relief = |at: usize, heights: &Map<f32>| {
            let [across, down] = heights.size();
            let own = heights.texels()[at / width * down / height * across + at % width * across / width];
            0.5 + 0.5 * (own - mean) / reach
        };
        let texel = |(at, &[x, y, z]): (usize, &[f32; 3])| {
            [x, y, z, heights.map_or(1.0, |heights| relief(at, heights))].map(code)
        };
        Self::new(width, height, codes.texels().iter().enumerate().map(texel).collect())
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({}x{})", self.width, self.height)
    }
}
