//! Builds glTF files.

use airlight_io::model::{Model, ModelError};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use std::io;

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node that draws `TRIANGLE`, from accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats("VEC3", &TRIANGLE);
        file
    }

    /// Adds to a top-level list, and gives the index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = self.json[list].as_array().cloned().unwrap_or_default();
        entries.push(entry);
        let index = entries.len() - 1;
        self.json[list] = entries.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, shape: &str, component: u32, bytes: &[u8]) -> usize {
        let width = if shape == "MAT4" { 16 } else { shape[3..].parse().unwrap_or(1) };
        let count = bytes.len() / width / [1, 1, 2, 2, 4, 4, 4][component as usize - 5120];
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": shape, "componentType": component, "count": count }))
    }

    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        self.accessor(shape, 5126, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    /// Sets the value at a path such as `nodes.0.mesh`, making objects on the way.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        let slot = path.split('.').fold(&mut self.json, |json, step| match step.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[step],
        });
        *slot = value.into();
        self
    }

    /// The same, within the first primitive.
    pub fn primitive(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        self.set(&format!("meshes.0.primitives.0.{path}"), value)
    }

    /// Adds an animation of one channel.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, times_s: &[f32], values: &[f32]) {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", times_s), self.floats(shape, values));
        let samplers = json!([{ "input": input, "output": output, "interpolation": interpolation }]);
        let channels = json!([{ "sampler": 0, "target": { "node": node, "path": path } }]);
        self.push("animations", json!({ "name": path, "samplers": samplers, "channels": channels }));
    }

    /// Gives the triangle UVs, and a material whose base colour is this image.
    pub fn paint(&mut self, image: &[u8]) {
        let (view, uvs) = (self.view(image), self.floats("VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]));
        self.set("images", json!([{ "bufferView": view }])).set("textures", json!([{ "source": 0 }]));
        self.set("materials", json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]));
        self.primitive("material", 0).primitive("attributes.TEXCOORD_0", uvs);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.binary.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    /// As text, with its buffer at `uri` or else embedded.
    pub fn text(&self, uri: Option<&str>) -> String {
        let embedded = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.binary));
        format!("{:#}", self.clone().set("buffers.0.uri", uri.unwrap_or(&embedded)).json)
    }

    pub fn read(&self) -> Result<Model, ModelError> {
        read(&self.glb())
    }
}

/// With no files beside it.
pub fn read(bytes: &[u8]) -> Result<Model, ModelError> {
    Model::read_gltf(bytes, &|_| Err(io::ErrorKind::NotFound.into()))
}

/// The least corner and then the greatest.
pub fn bounds(model: &Model, playing: &[(usize, f32)]) -> [f32; 6] {
    let bounds = model.pose(playing).bounds(model).unwrap();
    [bounds.min, bounds.max].as_flattened().try_into().unwrap()
}

/// The positions of the first primitive's triangles, corner by corner.
pub fn corners(model: &Model) -> Vec<f32> {
    let primitive = &model.meshes[0].primitives[0];
    primitive.indices.iter().flat_map(|&index| primitive.positions[index as usize]).collect()
}
