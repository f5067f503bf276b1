//! A frame as plain commands. Effects record these and never name wgpu; `mounted` runs them.

mod pending;
pub mod schedule;
pub mod shader;
pub mod traffic;
pub mod uniform;
mod usual;

pub use pending::{Delivery, Pending};
pub use shader::Source;
pub(crate) use shader::source;
pub(crate) use uniform::uniform;
pub use uniform::{Array, Uniform};
pub use usual::Usual;

/// Who keeps a resource from frame to frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    World,
    View,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dimension {
    D2,
    D3,
    Layers,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    Bytes,
    /// Only for uploads: compute cannot write it.
    HalfRed,
    /// As `Half`, but drawn into.
    Drawn,
    /// Single precision, which cannot be filtered.
    Full,
}

/// One of the library's textures. Shaders read it as `name` and write it as `name_out`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Tells it from others that take turns under the same name.
    pub id: &'static str,
    pub name: &'static str,
    pub owner: Owner,
    pub dimension: Dimension,
    pub format: Format,
    pub size: [u32; 3],
    pub levels: u32,
}

impl Texture {
    pub const fn new(name: &'static str, owner: Owner, dimension: Dimension, size: [u32; 3]) -> Self {
        Self { id: name, name, owner, dimension, format: Format::Half, size, levels: 1 }
    }

    pub fn bytes(&self) -> u64 {
        let finest = self.size.map(u64::from).iter().product::<u64>();
        (0..self.levels).map(|level| finest >> (2 * level)).sum::<u64>() * self.format.texel_bytes()
    }
}

impl Format {
    pub fn texel_bytes(self) -> u64 {
        match self {
            Self::HalfRed => 2,
            Self::Bytes => 4,
            Self::Half | Self::Drawn => 8,
            Self::Full => 16,
        }
    }

    pub fn wgsl_name(self) -> &'static str {
        match self {
            Self::Bytes => "rgba8unorm",
            Self::Full => "rgba32float",
            _ => "rgba16float",
        }
    }
}

/// One of the library's buffers, which shaders see as `name: wgsl_type`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub name: &'static str,
    pub owner: Owner,
    pub wgsl_type: &'static str,
    pub bytes: u64,
}

impl Buffer {
    pub const fn of<T: Uniform>(name: &'static str, owner: Owner) -> Self {
        Self { name, owner, wgsl_type: T::WGSL_NAME, bytes: size_of::<T>() as u64 }
    }

    /// An empty list still gets room for one item, since an empty buffer cannot be bound.
    pub fn list<T: Uniform>(name: &'static str, wgsl_type: &'static str, owner: Owner, items: &[T]) -> Self {
        Self { name, owner, wgsl_type, bytes: size_of_val(items).max(size_of::<T>()) as u64 }
    }
}

/// The part that one of the host's textures plays in a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Color,
    /// The colour after its samples are resolved. Shaders read it as the colour.
    Resolved,
    Depth,
    Motion,
    Target,
    /// Shadow maps of the key light, and of lamps.
    KeyMaps,
    LampMaps,
}

/// What a shader can reach. Its WGSL declaration and its layout entry are both made from this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binding {
    Uniform(Buffer),
    ReadBuffer(Buffer),
    WriteBuffer(Buffer),
    /// `clamped`: linear, and clamped to the edge.
    Sampler,
    /// `tiling`: linear, and repeating.
    TilingSampler,
    /// `slanting`: repeating and anisotropic, across mip levels.
    SlantingSampler,
    Read(Texture),
    Write(Texture),
    /// One mip level, whose number follows `name_out`.
    WriteLevel(Texture, u32),
    /// Read through `load_color` or `load_depth`.
    ReadHost {
        role: Role,
        multisampled: bool,
    },
    /// All layers of one of the host's textures, under its role's name.
    ShadowMaps(Role),
    /// `target_out`, in this WGSL storage format.
    WriteHost {
        format: &'static str,
    },
}

/// An entry point with everything that it is compiled and run with.
#[derive(Debug, Clone)]
pub struct Pass {
    /// As profilers and timings show it.
    pub name: &'static str,
    pub source: &'static Source,
    /// Supplies the functions that `source` leaves to its user.
    pub variant: Option<&'static Source>,
    /// More such sources, chosen apart from `variant`, and a user's own WGSL.
    pub parts: Vec<&'static Source>,
    pub authored: Option<std::sync::Arc<str>>,
    pub entry: &'static str,
    /// Compile-time switches, declared to the shader as `u32` constants.
    pub constants: Vec<(&'static str, u32)>,
    pub bindings: Vec<Binding>,
    /// What its files name only in functions that it does not call. Binding those would make it wait for other passes.
    pub unused: Vec<Binding>,
    /// Whether it counts its samples.
    pub counts: bool,
}

impl Pass {
    pub fn new(name: &'static str, source: &'static Source, entry: &'static str, bindings: &[Binding]) -> Self {
        let (variant, parts, authored, constants, unused, counts) = Default::default();
        Self { name, source, variant, parts, authored, entry, constants, bindings: bindings.to_vec(), unused, counts }
    }

    /// Another pass with this one's parts, constants and bindings, and more of the last.
    pub fn extended(&self, name: &'static str, source: &'static Source, bindings: &[Binding]) -> Self {
        Self { name, source, bindings: [&self.bindings, bindings].concat(), ..self.clone() }
    }

    pub fn with(mut self, constant: &'static str, value: impl Into<u32>) -> Self {
        self.constants.push((constant, value.into()));
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blend {
    /// These three leave the target's alpha alone.
    ReplaceColor,
    Multiply,
    Add,
    Replace,
    /// Premultiplied. The first leaves the target's alpha alone.
    Over,
    Cover,
}

#[derive(Debug, Clone)]
pub enum Command {
    /// Makes a texture that no pass writes.
    Create(Texture),
    UploadGrid {
        texture: Texture,
        slice: u32,
        grid: crate::Grid,
    },
    UploadTexels {
        texture: Texture,
        texels: std::sync::Arc<[[half::f16; 4]]>,
    },
    ReadBack {
        buffer: Buffer,
        delivery: Delivery,
    },
    Upload {
        buffer: Buffer,
        offset: u64,
        bytes: Vec<u8>,
    },
    /// For large data, which should not swell the staging memory for good.
    UploadPart {
        buffer: Buffer,
        offset: u64,
        bytes: Vec<u8>,
    },
    /// Zeroes the start of a buffer.
    Clear {
        buffer: Buffer,
        bytes: u64,
    },
    Dispatch {
        pass: Pass,
        groups: [u32; 3],
    },
    /// Full-viewport triangles into the host's target, in one render pass.
    Draw {
        draws: Vec<(Pass, Blend)>,
    },
    /// Six vertices of the entry point `corner` for each quad. They go into the host's target, or into a cleared layer.
    DrawQuads {
        pass: Pass,
        blend: Blend,
        count: u32,
        layer: Option<Texture>,
    },
}

impl Command {
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        let (only, several) = match self {
            Self::Dispatch { pass, .. } | Self::DrawQuads { pass, .. } => (Some(pass), &[][..]),
            Self::Draw { draws } => (None, &draws[..]),
            _ => (None, &[][..]),
        };
        only.into_iter().chain(several.iter().map(|(pass, _)| pass))
    }
}

/// What planning needs to know of one of the host's textures.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HostImage {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    pub samples: u32,
    /// Its WGSL storage format, if compute can write it.
    pub storage: Option<&'static str>,
    pub encoding: Encoding,
}

/// How a format stores its values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Encoding {
    Float {
        largest: f32,
    },
    /// With `srgb` the hardware encodes what is written.
    Normalized {
        steps: f32,
        srgb: bool,
    },
}

impl HostImage {
    pub fn read_as(&self, role: Role) -> Binding {
        Binding::ReadHost { role, multisampled: self.samples > 1 }
    }
}

#[derive(Debug, Default)]
pub struct Recording {
    pub commands: Vec<Command>,
    /// What holds for all its passes.
    pub usual: Usual,
}

impl Recording {
    pub fn upload<T: Uniform>(&mut self, buffer: Buffer, value: &T) {
        self.upload_list(buffer, std::slice::from_ref(value));
    }

    pub fn upload_list<T: Uniform>(&mut self, buffer: Buffer, items: &[T]) {
        self.commands.push(Command::Upload { buffer, offset: 0, bytes: bytemuck::cast_slice(items).to_vec() });
    }

    pub fn dispatch(&mut self, pass: Pass, groups: [u32; 3]) {
        self.commands.push(Command::Dispatch { pass, groups });
    }

    /// Runs a per-pixel pass into the host's target: as the compute entry point of `store` where the target allows
    /// it, and otherwise as a draw.
    pub fn fill(&mut self, target: &HostImage, store: &'static Source, mut pass: Pass) {
        if let Some(format) = target.storage {
            pass.bindings.push(Binding::WriteHost { format });
            let [width, height] = target.size;
            self.dispatch(Pass { source: store, entry: "store", ..pass }, [width.div_ceil(16), height.div_ceil(8), 1]);
        } else {
            self.commands.push(Command::Draw { draws: vec![(pass, Blend::Replace)] });
        }
    }
}
