//! A temporary folder to run the command in.

use exr::prelude::*;
use serde_json::{Value, json};
use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

/// Width and height of every test picture. They are odd, so that the middle pixel looks along the view axis.
pub const SIZE: [usize; 2] = [9, 5];
pub const PIXELS: usize = SIZE[0] * SIZE[1];
pub const MIDDLE: usize = PIXELS / 2;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// A folder that holds `scene.toml`.
    pub fn with_scene(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_airlight"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "`{arguments}` failed: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.run(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// The message of a run that must fail.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "`{arguments}` ended with {}", output.status);
        String::from_utf8(output.stderr).unwrap()
    }

    /// The standard output of another program, which finds the command in `$AIRLIGHT`.
    #[track_caller]
    pub fn program(&self, name: &str, arguments: &[&str]) -> Vec<u8> {
        let mut command = Command::new(name);
        command.args(arguments).env("AIRLIGHT", env!("CARGO_BIN_EXE_airlight")).current_dir(self.0.path());
        // Blender trusts this over the real folder.
        let output = command
            .env("PWD", self.0.path())
            .output()
            .unwrap_or_else(|error| panic!("`cargo xtask test` installs {name}: {error}"));
        assert!(
            output.status.success(),
            "{name} failed: {}",
            String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat())
        );
        output.stdout
    }

    /// A glTF model that is one matt triangle with two sides.
    pub fn write_triangle(&self, name: &str, corners: [[f32; 3]; 3]) {
        let bound = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| pick(pick(corners[0][axis], corners[1][axis]), corners[2][axis]))
        };
        let model = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
            "materials": [{ "doubleSided": true, "pbrMetallicRoughness": { "metallicFactor": 0 } }],
            "accessors": [{
                "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": bound(f32::min), "max": bound(f32::max)
            }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "buffers": [{ "byteLength": 36, "uri": "corners.bin" }],
        });
        self.write(name, model.to_string());
        self.write("corners.bin", bytemuck::bytes_of(&corners));
    }

    /// An EXR in which each channel has one value.
    pub fn write_exr(&self, name: &str, channels: &[(&str, f32)]) {
        self.write_planes(name, SIZE, channels.iter().map(|&(name, value)| (name, vec![value; PIXELS])));
    }

    pub fn write_planes<'a>(
        &self,
        name: &str,
        size: [usize; 2],
        planes: impl IntoIterator<Item = (&'a str, Vec<f32>)>,
    ) {
        let channels = planes.into_iter().map(|(name, values)| AnyChannel::new(name, FlatSamples::F32(values)));
        let image = Image::from_channels((size[0], size[1]), AnyChannels::sort(channels.collect()));
        image.write().to_file(self.path(name)).unwrap();
    }

    pub fn channel(&self, file: &str, name: &str) -> Vec<f32> {
        let channels = read_first_flat_layer_from_file(self.path(file)).unwrap().layer_data.channel_data.list;
        let channel = channels.iter().find(|channel| channel.name.eq(name));
        channel.unwrap_or_else(|| panic!("{file} has no {name}")).sample_data.values_as_f32().collect()
    }

    pub fn write_png(&self, name: &str, color: png::ColorType, depth: png::BitDepth, data: &[u8]) {
        let mut encoder = png::Encoder::new(fs::File::create(self.path(name)).unwrap(), SIZE[0] as u32, SIZE[1] as u32);
        encoder.set_color(color);
        encoder.set_depth(depth);
        encoder.write_header().unwrap().write_image_data(data).unwrap();
    }

    /// A 16-bit grey PNG with one value.
    pub fn write_level_png(&self, name: &str, value: u16) {
        self.write_png(name, png::ColorType::Grayscale, png::BitDepth::Sixteen, &value.to_be_bytes().repeat(PIXELS));
    }

    pub fn png_data(&self, name: &str) -> Vec<u8> {
        let mut reader = png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut data).unwrap();
        data
    }
}

/// In what `bench` reports, for the passes whose names hold `part`.
pub fn assert_total_is_its_passes(report: &serde_json::Value, total: &str, part: &str) {
    let mean_ms = |times: &serde_json::Value| times["mean_ms"].as_f64().unwrap();
    let passes = report["passes"].as_object().unwrap().iter().filter(|(name, _)| name.contains(part));
    let sum_ms: f64 = passes.map(|(_, times)| mean_ms(times)).sum();
    assert!((mean_ms(&report["totals"][total]) - sum_ms).abs() < 1e-6, "{report}");
}
