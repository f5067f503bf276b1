//! The meshes, materials and textures of every model in use.

use std::collections::HashMap;
use std::sync::Arc;

use airlight_io::model::{self, AlphaMode, Image, Sampler, Wrap};
use glam::{Vec3, Vec4};
use wgpu::util::DeviceExt;
use wgpu::{AddressMode, FilterMode, TextureFormat as Format};

use super::geometry::Geometry;
use crate::Error;
use crate::gpu::group::{Bound, FILTERED, Group};
use crate::gpu::{self, twin::twin};
use crate::scenery::asset::{self, Asset};
use crate::scenery::mips::Role;

/// A blended surface casts a shadow where it covers this much.
const BLENDED_SHADOW_CUTOFF: f32 = 0.5;
const ANISOTROPY: u16 = 8;

twin! {
    struct Material in [super::MESH_WGSL, &super::MATERIAL_WGSL.concat()].concat(), material_matches_its_shader {
        base_color: Vec4,
        emissive_nits: Vec3,
        alpha_cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        translucency: f32,
        maps: u32,
        is_unlit: u32,
        keeps_normals: u32,
        uv_rows: [[Vec4; 2]; 5],
    }
}

#[derive(Debug, Default)]
pub(super) struct Shelf {
    /// By the address of the asset, which each keeps alive.
    stock: HashMap<usize, Stock>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

#[derive(Debug)]
pub(super) struct Stock {
    pub asset: Arc<Asset>,
    /// By mesh and primitive.
    pub geometry: Vec<Vec<Option<Geometry>>>,
    pub materials: Vec<Bound>,
    textures: Vec<wgpu::Texture>,
}

impl Shelf {
    /// Uploads those of `assets` that it lacks, and drops all others. If it fails, nothing has changed.
    pub fn hold(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, assets: &[&Arc<Asset>]) -> Result<(), Error> {
        let address = |asset: &Arc<Asset>| Arc::as_ptr(asset).addr();
        let wanted: HashMap<_, _> = assets.iter().map(|&asset| (address(asset), asset)).collect();
        let new: Vec<_> = wanted.values().filter(|asset| !self.stock.contains_key(&address(asset))).collect();
        let primitives = new.iter().flat_map(|asset| &asset.model.meshes).flat_map(|mesh| &mesh.primitives);
        let (bytes, max) = (primitives.map(Geometry::bytes).max().unwrap_or(0), device.limits().max_buffer_size);
        if bytes > max {
            return Err(Error::MeshTooLarge { bytes, max });
        }
        self.stock.retain(|address, _| wanted.contains_key(address));
        for asset in new {
            let stock = self.upload(device, queue, asset);
            self.stock.insert(address(asset), stock);
        }
        Ok(())
    }

    pub fn get(&self, asset: &Arc<Asset>) -> &Stock {
        &self.stock[&Arc::as_ptr(asset).addr()]
    }

    pub fn gpu_bytes(&self) -> u64 {
        let buffers = self.stock.values().flat_map(|stock| stock.geometry.iter().flatten().flatten());
        buffers.map(|geometry| geometry.buffer.size()).sum::<u64>()
            + gpu::bytes(self.stock.values().flat_map(|stock| &stock.textures))
    }

    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, asset: &Arc<Asset>) -> Stock {
        let model = &asset.model;
        let textures =
            asset.mips.iter().map(|(&key, mips)| (key, texture(device, queue, &model.images[key.0], mips, key.1)));
        let textures: HashMap<_, _> = textures.collect();
        let blank = texture(device, queue, &Image::new(1, 1, vec![[255; 4]]), &[], Role::Data);
        let atlas = model.face_atlas.as_ref().map(|atlas| {
            let [width, height] = atlas.size().map(|side| side as u32);
            let texture = gpu::texture(
                device,
                "faces",
                [width, height, 1],
                1,
                Format::Rgba16Float,
                wgpu::TextureUsages::COPY_DST,
            );
            gpu::upload(queue, &texture, 0, bytemuck::cast_slice(atlas.texels()));
            texture
        });
        let bind = |material: &model::Material| {
            let mut maps = asset::textures(material).map(|map| match map {
                Some((texture, role)) => (&textures[&(texture.image, role)], texture.sampler),
                None => (&blank, Sampler::default()),
            });
            if let Some(atlas) = atlas.as_ref().filter(|_| material.per_face) {
                maps[0] = (atlas, Sampler::default());
            }
            for (_, wanted) in maps {
                self.samplers.entry(wanted).or_insert_with(|| sampler(device, wanted));
            }
            let (uniform, usage) = (Material::new(material), wgpu::BufferUsages::UNIFORM);
            let contents = bytemuck::bytes_of(&uniform);
            let uniform = device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
            let mut group = Group::new(wgpu::ShaderStages::FRAGMENT).uniform(&uniform);
            for (map, wanted) in maps {
                group =
                    group.texture(FILTERED, map).sampler(wgpu::SamplerBindingType::Filtering, &self.samplers[&wanted]);
            }
            group.bind(device)
        };
        let materials = model.materials.iter().map(bind).collect();
        let upload =
            |mesh: &model::Mesh| mesh.primitives.iter().map(|primitive| Geometry::new(device, primitive)).collect();
        let textures = textures.into_values().chain(atlas).collect();
        Stock { asset: asset.clone(), geometry: model.meshes.iter().map(upload).collect(), materials, textures }
    }
}

impl Material {
    fn new(material: &model::Material) -> Self {
        let maps = asset::textures(material);
        let has = maps.iter().map(Option::is_some).chain([material.has_relief, material.per_face]);
        let rows = |texture: model::Texture| {
            let [u, v, shift] = texture.image_from_uv;
            [0, 1].map(|row| Vec4::new(u[row], v[row], shift[row], texture.uv_set as f32))
        };
        Self {
            base_color: material.base_color.into(),
            emissive_nits: material.emissive.into(),
            alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode {
                cutoff
            } else {
                BLENDED_SHADOW_CUTOFF
            },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            translucency: material.translucency,
            maps: (0..).zip(has).map(|(slot, has)| u32::from(has) << slot).sum(),
            is_unlit: material.unlit.into(),
            keeps_normals: material.keeps_normals.into(),
            uv_rows: maps.map(|map| map.map(|(texture, _)| rows(texture)).unwrap_or_default()),
        }
    }
}

/// It starts at the first level that the device can hold.
fn texture(device: &wgpu::Device, queue: &wgpu::Queue, image: &Image, mips: &[Image], role: Role) -> wgpu::Texture {
    let longest = device.limits().max_texture_dimension_2d as usize;
    let levels: Vec<_> =
        [image].into_iter().chain(mips).filter(|level| level.width.max(level.height) <= longest).collect();
    let format = if role == Role::Data { Format::Rgba8Unorm } else { Format::Rgba8UnormSrgb };
    let size = [levels[0].width as u32, levels[0].height as u32, 1];
    let texture = gpu::texture(device, "material", size, levels.len() as u32, format, wgpu::TextureUsages::COPY_DST);
    for (mip, level) in (0..).zip(levels) {
        gpu::upload(queue, &texture, mip, level.texels.as_flattened());
    }
    texture
}

fn sampler(device: &wgpu::Device, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
        _ => AddressMode::Repeat,
    });
    // Anisotropic filtering takes most of a software driver's frame.
    let is_anisotropic = !sampler.nearest && device.adapter_info().device_type != wgpu::DeviceType::Cpu;
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if sampler.nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if is_anisotropic { ANISOTROPY } else { 1 },
        ..Default::default()
    })
}
