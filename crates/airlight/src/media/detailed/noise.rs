//! The tiling 3D noise that shapes and erodes clouds.

use crate::Space;
use crate::gpu::{
    Binding, Buffer, Command, Dimension, Format, Owner, Pass, Pending, Recording, Texture, shader, source,
};
use glam::{DMat3, DVec3, EulerRot, Vec3};
use std::sync::LazyLock;

source!(FIELDS = "noise.wgsl", [shader::RANDOM], [|| shader::constants(&[("NOISE_SIZE", SIZE)])]);
source!(FILL = "noise_fill.wgsl", [FIELDS]);
source!(BAKE = "noise_bake.wgsl", [FIELDS]);

const SIZE: u32 = 128;
pub const NOISE: Texture =
    Texture { format: Format::Bytes, ..Texture::new("noise", Owner::World, Dimension::D3, [SIZE; 3]) };

/// The noise that clouds are made of. It tiles along all three axes.
///
/// Red is Perlin-Worley, green and blue are Worley fBm from 4 and from 8 cells across, and alpha is Perlin fBm. Each
/// has a mean of about one half, and a standard deviation of about one sixth.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// Texels along x, y and z.
    pub size: [usize; 3],
    /// With x changing fastest.
    pub texels: Vec<[u8; 4]>,
}

/// Fills the texture or, if nothing will read it, makes a single texel to bind in its place.
pub fn record(recording: &mut Recording, needed: bool) {
    if needed {
        recording.dispatch(Pass::new("cloud noise", &FILL, "main", &[Binding::Write(NOISE)]), [SIZE / 4; 3]);
    } else {
        recording.commands.push(Command::Create(Texture { size: [1; 3], ..NOISE }));
    }
}

pub fn bake(recording: &mut Recording) -> Pending<Noise> {
    let buffer =
        Buffer { name: "baked", owner: Owner::World, wgsl_type: "array<u32>", bytes: 4 * u64::from(SIZE).pow(3) };
    recording.dispatch(Pass::new("cloud noise", &BAKE, "main", &[Binding::WriteBuffer(buffer)]), [SIZE / 4; 3]);
    recording.read_back(buffer, |bytes| Noise { size: [SIZE as usize; 3], texels: bytemuck::pod_collect_to_vec(bytes) })
}

/// From the host's axes to the noise's. Level planes cut the tiles at no rational angle, so no sky repeats.
pub fn axes(space: &Space) -> DMat3 {
    static TURN: LazyLock<DMat3> = LazyLock::new(|| DMat3::from_euler(EulerRot::XYZ, 0.61, 0.43, 0.27));
    *TURN * DMat3::from_cols(DVec3::X, space.zenith(), -space.north()).transpose()
}

/// The noise coordinates of a point, wrapped in double precision, and in alpha the tiles per metre.
pub fn anchor(space: &Space, point_m: DVec3, tile_m: f64, seed: u32) -> [f32; 4] {
    // Roberts' R3 sequence spreads seeds evenly through the tile.
    let shift = DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478) * f64::from(seed);
    let place: Vec3 = (axes(space) * point_m / tile_m + shift).fract_gl().as_vec3();
    place.extend(tile_m.recip() as f32).into()
}
