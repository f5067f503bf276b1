//! Joins WGSL files, and declares the bindings that they use.

use super::{Binding, Dimension, Pass, Role, Texture, Usual, traffic};
use std::fmt::Write;

/// A WGSL file and what it needs.
#[derive(Debug)]
pub struct Source {
    pub text: &'static str,
    pub imports: &'static [&'static Source],
    /// Declarations that Rust is the authority on: uniform structs and sizes.
    pub generated: &'static [fn() -> String],
}

/// `source!(NAME = "file.wgsl", [imports], [generated])` declares a [`Source`] beside its file.
macro_rules! source {
    ($name:ident = $file:literal, [$($import:path),* $(,)?] $(, [$($generated:expr),* $(,)?])? $(,)?) => {
        pub static $name: $crate::gpu::Source = $crate::gpu::Source {
            text: include_str!($file),
            imports: &[$(&$import),*],
            generated: &[$($($generated),*)?],
        };
    };
}

pub(crate) use source;

source!(MATH = "math.wgsl", []);
source!(RANDOM = "random.wgsl", []);
source!(FULL_SCREEN = "full_screen.wgsl", []);

/// The text of `roots` and all that they import, each file once.
pub fn join(roots: &[&'static Source]) -> String {
    fn visit(source: &'static Source, seen: &mut Vec<&'static Source>, text: &mut String) {
        if seen.iter().any(|other| std::ptr::eq(*other, source)) {
            return;
        }
        seen.push(source);
        source.imports.iter().for_each(|import| visit(import, seen, text));
        text.extend(source.generated.iter().map(|generate| generate()));
        text.push_str(source.text);
    }
    let (mut seen, mut text) = (Vec::new(), String::new());
    roots.iter().for_each(|root| visit(root, &mut seen, &mut text));
    text
}

pub fn constants(values: &[(&str, u32)]) -> String {
    values.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

impl Pass {
    pub fn wgsl(&self, usual: Usual) -> String {
        let declared = self.bindings.iter().chain(&self.unused);
        let wgsl = constants(&self.constants)
            + &declared.zip(0..).map(|(binding, index)| binding.declare(0, index)).collect::<String>()
            + &join(&[self.variant.as_slice(), &self.parts, &[self.source]].concat());
        let wgsl = usual.written_into(wgsl) + self.authored.as_deref().unwrap_or_default();
        if self.counts { traffic::instrumented(&wgsl, &self.bindings) } else { wgsl }
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Color | Self::Resolved => "color",
            Self::Depth => "depth",
            Self::Motion => "motion",
            Self::Target => "target",
            Self::KeyMaps => "shadow_maps",
            Self::LampMaps => "lamp_maps",
        }
    }
}

impl Binding {
    pub fn declare(&self, group: u32, index: u32) -> String {
        let dimension = |dimension| match dimension {
            Dimension::D2 => "2d",
            Dimension::D3 => "3d",
            Dimension::Layers => "2d_array",
        };
        let written = |texture: Texture, suffix: &str| {
            let (dimension, format) = (dimension(texture.dimension), texture.format.wgsl_name());
            format!("var {}_out{suffix}: texture_storage_{dimension}<{format}, write>", texture.name)
        };
        let variable = match *self {
            Self::Uniform(buffer) => format!("var<uniform> {}: {}", buffer.name, buffer.wgsl_type),
            Self::ReadBuffer(buffer) => format!("var<storage, read> {}: {}", buffer.name, buffer.wgsl_type),
            Self::WriteBuffer(buffer) => format!("var<storage, read_write> {}: {}", buffer.name, buffer.wgsl_type),
            Self::Sampler => "var clamped: sampler".to_owned(),
            Self::TilingSampler => "var tiling: sampler".to_owned(),
            Self::SlantingSampler => "var slanting: sampler".to_owned(),
            Self::Read(texture) => format!("var {}: texture_{}<f32>", texture.name, dimension(texture.dimension)),
            Self::Write(texture) => written(texture, ""),
            Self::WriteLevel(texture, level) => written(texture, &level.to_string()),
            Self::ReadHost { role, multisampled } => {
                format!("var host_{}: texture_{}2d<f32>", role.name(), if multisampled { "multisampled_" } else { "" })
            }
            Self::ShadowMaps(role) => format!("var {}: texture_2d_array<f32>", role.name()),
            Self::WriteHost { format } => format!("var target_out: texture_storage_2d<{format}, write>"),
        };
        let mut text = format!("@group({group}) @binding({index}) {variable};\n");
        if let Self::ReadHost { role, multisampled } = *self {
            // A texture with one sample gives that for any index.
            let (name, sample) = (role.name(), if multisampled { "i32(index)" } else { "0" });
            let _ = writeln!(
                text,
                "fn load_{name}(texel: vec2u, index: u32) -> vec4f {{ return textureLoad(host_{name}, texel, {sample}); }}"
            );
        }
        text
    }
}
