//! Finds the JSON of a `.gltf` or a `.glb`, and parses it.

use super::{
    error::{Budget, ModelError, Result, broken},
    json::{Header, Root},
};
use serde::de::DeserializeOwned;

const EXTENSIONS: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) struct Container<'a> {
    pub root: Root,
    pub binary: Option<&'a [u8]>,
    /// Extensions that the file uses, and can do without.
    pub ignored: Vec<String>,
}

/// Whether `bytes` start as either form of glTF.
pub(crate) fn is_gltf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF") || without_mark(bytes).trim_ascii_start().starts_with(b"{")
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if !is_gltf(bytes) {
            return Err(ModelError::NotGltf);
        }
        let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
        let objects = json.iter().filter(|&&byte| byte == b'{').count();
        Budget::new(1 << 23, "8 million JSON objects").spend(objects, 1, "JSON")?;
        // Some exporters write names in a local code page, or pad with zeros.
        let text = String::from_utf8_lossy(without_mark(json));
        let text = text.trim_end_matches(['\0', ' ']);

        // Apart, since another version or an extension may give the rest another form.
        let header: Header = parse(text)?;
        if header.asset.version.split('.').next() != Some("2") {
            return Err(ModelError::Version(header.asset.version));
        }
        let lacked = |names: Vec<String>| names.into_iter().filter(|name| !EXTENSIONS.contains(&&**name)).collect();
        let missing: Vec<String> = lacked(header.extensions_required);
        if !missing.is_empty() {
            return Err(ModelError::Extensions(missing));
        }
        Ok(Self { root: parse(text)?, binary, ignored: lacked(header.extensions_used) })
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let (path, error) = (error.path().to_string(), error.inner());
        let hint = if error.is_eof() { "; is the file cut short?" } else { "" };
        let part = path.trim_end_matches(['.', '?']);
        broken(if part.is_empty() { "JSON" } else { part }, format!("{error}{hint}"))
    })
}

/// The JSON and the binary chunk of a GLB.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or_else(|| broken("GLB header", "the file is cut short"))?;
    if version != 2 {
        return Err(ModelError::Version(version.to_string()));
    }
    if length > bytes.len() {
        return Err(broken("GLB header", format!("the file is cut short, at {} of {length} bytes", bytes.len())));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while let Some(size) = word(at).filter(|_| at + 8 <= length) {
        let past_end = || broken(format!("GLB chunk at byte {at}"), format!("its {size} bytes run past the end"));
        let data = bytes[at + 8..].get(..size).ok_or_else(past_end)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        at += 8 + size;
    }
    Ok((json.ok_or_else(|| broken("GLB", "it has no JSON chunk"))?, binary))
}
