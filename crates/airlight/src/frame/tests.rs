use super::*;
use crate::gpu::{Command, Encoding, HostImage};
use crate::light::diffuse::{Shell, Solver};
use crate::light::{host_shadows, layer_cache, shadow, shelter};
use crate::media::detailed;
use crate::media::phase::SplitPhase;
use crate::post::{PostJob, PostUniform, blur};
use crate::stereo::reproject::{ReprojectJob, ShiftUniform};
use crate::transport::billboards;
use crate::{Background, Depth, Fog, HostBindings, Output, PostSettings, Projection, QualityLevel, Signal};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Mat4};
use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

/// Validates by one version of naga, and gives its module.
macro_rules! validated_by {
    ($naga:ident, $wgsl:expr) => {{
        use $naga::valid::{Capabilities, ValidationFlags, Validator};
        let module =
            $naga::front::wgsl::parse_str($wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string($wgsl)));
        // Both are core WebGPU, and naga 31 takes the second for granted.
        let names = ["MULTISAMPLED_SHADING", "SHADER_FLOAT16_IN_FLOAT32"];
        let capabilities = names.into_iter().filter_map(Capabilities::from_name).collect();
        let outcome = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
        outcome.unwrap_or_else(|error| panic!("{}", error.emit_to_string($wgsl)));
        module
    }};
}

/// By the naga of each wgpu version. With `AIRLIGHT_SHADER_DUMP` set to a folder, it is also written there.
fn validated(wgsl: &str) -> naga::Module {
    if let Some(folder) = std::env::var_os("AIRLIGHT_SHADER_DUMP") {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(wgsl);
        std::fs::write(Path::new(&folder).join(format!("{name:016x}.wgsl")), wgsl).unwrap();
    }
    validated_by!(naga29, wgsl);
    validated_by!(naga31, wgsl);
    validated_by!(naga, wgsl)
}

/// The WGSL of every pass of a frame, on each way of writing the target.
fn all_shaders() -> BTreeSet<String> {
    let environment = Environment {
        fog: Some(Fog::default()),
        emitters: vec![Default::default()],
        precipitation: Some(Default::default()),
        lightning: vec![Default::default()],
        ..Environment::default()
    };
    let cloudy =
        Environment { cloud_layers: vec![Default::default()], clouds: vec![Default::default()], ..environment.clone() };
    let shader = crate::LightShader::new("fn tint(position: vec3f, time: f32) -> vec3f { return position; }").ok();
    let lights = vec![crate::Light { shader, ..Default::default() }];
    let (volumes, exclusions) = (vec![Default::default()], vec![Default::default()]);
    let local = Environment { volumes, lights, exclusions, waters: vec![Default::default()], ..cloudy.clone() };
    let local = Environment { splashes: vec![crate::Splash { time: -0.2, ..Default::default() }], ..local };
    let cases = [(&environment, QualityLevel::High), (&local, QualityLevel::High), (&cloudy, QualityLevel::Low)];
    // Only a perspective view draws billboards.
    let lenses = [Mat4::IDENTITY, directx::perspective_infinite_reverse(1.0, 1.0, 0.1)];
    lenses.into_iter().flat_map(|lens| cases.map(|case| shaders_for(case, lens))).flatten().collect()
}

fn shaders_for((environment, level): (&Environment, QualityLevel), clip_from_view: Mat4) -> Vec<String> {
    let (mut world, mut view) = (WorldState::default(), ViewState::default());
    let mut recordings = vec![world.update(environment, 0.0).unwrap()];
    let projection = Projection::Matrix(clip_from_view.to_cols_array_2d());
    let camera = Camera::new([0.0, 2.0, 0.0], Mat3::IDENTITY.to_cols_array_2d(), projection);
    recordings.push(view.prepare(&world, &camera, [8, 8], true, &Quality::new(level), Default::default()).unwrap());
    recordings.push(view.query(&world, &[]).unwrap().0);
    let plain = HostImage {
        origin: [0; 2],
        size: [8; 2],
        samples: 1,
        storage: None,
        encoding: Encoding::Float { largest: 1.0 },
    };
    let job = |color, target| {
        let (depth_kind, background, output) = (Depth::Linear, Background::Sky, Output::Color);
        CompositeJob { color, resolved: None, depth: color, target, depth_kind, background, coverage: false, output }
    };
    if level == QualityLevel::High {
        let maps = &[crate::ShadowMap::new(Mat4::IDENTITY.to_cols_array_2d(), Depth::Standard)];
        let shadows = Some(host_shadows::HostShadows { maps, distance: 10.0, texels: [1; 2] });
        let boxes = [crate::Occluder::cuboid([0.0; 3], Mat3::IDENTITY.to_cols_array_2d())];
        let lamp_maps = vec![(0, maps[0].clone()); environment.lights.len()];
        let lamp_shadows = Some(lamps::shadows::LampShadows { maps: &lamp_maps, texels: [1; 2] });
        let geometry = Geometry { shadows, lamp_shadows, occluders: Some(&crate::Occluders::new(&boxes)) };
        let from_screen = Quality { screen_shafts: Some(10.0), ..Default::default() };
        for (quality, geometry) in [(Quality::default(), geometry), (from_screen, Geometry::default())] {
            let mut view = ViewState::default();
            recordings.push(view.prepare(&world, &camera, [8, 8], false, &quality, geometry).unwrap());
            recordings.push(view.composite(&job(plain, None)).unwrap());
        }
    }
    for color in [plain, HostImage { samples: 4, ..plain }] {
        for target in [None, Some(color), Some(HostImage { storage: Some("rgba16float"), ..plain })] {
            let job = job(color, target);
            recordings.push(view.composite(&job).unwrap());
            recordings.push(view.guide(&job, Guide::Motion, &plain).unwrap());
            let (blendable, depth, color) = (target.is_none(), color, target.unwrap_or(color));
            let (depth_kind, output) = (Depth::Linear, Output::Color);
            let job = ParticlesJob { color, blendable, depth, depth_kind, coverage: false, output };
            recordings.push(view.particles(&world, &job).unwrap());
            let target = target.unwrap_or(plain);
            let (motion_blur, bloom, flare) =
                (Some(Default::default()), Some(Default::default()), Some(Default::default()));
            let (settings, signal) = (&PostSettings::default(), Signal::Sdr);
            let job = PostJob { source: depth, target, settings, signal, coverage: false, depth: None, motion: None };
            recordings.push(view.post(&job, None).unwrap());
            let settings = &PostSettings { motion_blur, bloom, flare, ..Default::default() };
            for signal in [Signal::Pq, Signal::Motion].into_iter().filter(|_| level == QualityLevel::Low) {
                let job = PostJob { settings, signal, depth: Some((depth, depth_kind)), motion: Some(depth), ..job };
                recordings.push(view.post(&job, None).unwrap());
            }
            let job = ReprojectJob {
                camera: &camera,
                color: depth,
                depth,
                depth_kind,
                color_target: target,
                depth_target: plain,
            };
            recordings.extend(view.reproject(&job).into_iter().flatten());
        }
    }
    let shaders = |recording: &Recording| -> Vec<_> {
        recording.commands.iter().flat_map(Command::passes).map(|pass| pass.wgsl(recording.usual)).collect()
    };
    recordings.iter().flat_map(shaders).collect()
}

#[test]
fn every_shader_validates_and_agrees_with_rust_on_layouts() {
    let modules: Vec<_> = all_shaders().iter().map(|wgsl| validated(wgsl)).collect();
    let (name, size, offsets) = FrameUniform::layout();
    let layouts = [
        MediumUniform::layout(),
        Axes::layout(),
        LightUniform::layout(),
        NightUniform::layout(),
        Eye::layout(),
        Gameplay::layout(),
        (name, VIEW_FRAME.bytes as usize, [offsets, vec![size]].concat()),
        SplitPhase::layout(),
        Shell::layout(),
        Solver::layout(),
        CompositeUniform::layout(),
        PostUniform::layout(),
        blur::BlurUniform::layout(),
        ShiftUniform::layout(),
        Shadows::layout(),
        shadow::renewal::RenewalUniform::layout(),
        layer_cache::TurnUniform::layout(),
        Lens::layout(),
        Near::layout(),
        Local::layout(),
        Waters::layout(),
        crate::frost::FrostUniform::layout(),
        water::optics::WaterOptics::layout(),
        water::uniforms::WaterUniform::layout(),
        water::uniforms::WaveCascade::layout(),
        water::view::WaterNode::layout(),
        water::waves::WaveTile::layout(),
        water::waves::spectrum::WaveMode::layout(),
        lamps::LampUniform::layout(),
        crate::media::shape::Shaping::layout(),
        crate::media::local::volumes::VolumeUniform::layout(),
        crate::media::local::exclusions::ExclusionUniform::layout(),
        Shelter::layout(),
        shelter::Build::layout(),
        shelter::Instance::layout(),
        shelter::lines::Line::layout(),
        host_shadows::MapUniform::layout(),
        host_shadows::MapsUniform::layout(),
        detail::DetailUniform::layout(),
        billboards::SpritesUniform::layout(),
        billboards::RingUniform::layout(),
        billboards::Lattice::layout(),
        query::QueryUniform::layout(),
        particles::Batch::layout(),
        particles::puffs::Puff::layout(),
        particles::fall::FallShell::layout(),
        particles::fall::Shower::layout(),
        particles::lightning::Segment::layout(),
        particles::spray::Burst::layout(),
        particles::merge::Band::layout(),
        particles::Quad::layout(),
        detailed::Optics::layout(),
        detailed::MediaUniform::layout(),
        detailed::layers::LayerUniform::layout(),
        detailed::bodies::BodyUniform::layout(),
        detailed::bodies::PartUniform::layout(),
        detailed::bodies::ClusterUniform::layout(),
    ];
    for (name, size, offsets) in layouts.into_iter().chain(water::disturbance::layouts()) {
        let mut types = modules.iter().flat_map(|module| module.types.iter());
        let (_, twin) = types.find(|(_, kind)| kind.name.as_deref() == Some(name)).expect(name);
        let naga::TypeInner::Struct { members, span } = &twin.inner else { panic!("{name} is no struct") };
        assert_eq!(members.iter().map(|member| member.offset as usize).collect::<Vec<_>>(), offsets, "{name}");
        assert_eq!(*span as usize, size, "{name}");
    }
}

#[test]
fn exported_wgsl_validates_and_declares_only_prefixed_names() {
    for parts in 1..16 {
        let bindings = HostBindings::new(2, 10).with_light(parts & 1 != 0).with_reflection(parts & 2 != 0);
        let module = validated(&bindings.with_transport(parts & 4 != 0).with_frost(parts & 8 != 0).wgsl());
        let functions = module.functions.iter().map(|(_, item)| &item.name);
        let constants = module.constants.iter().map(|(_, item)| &item.name);
        let globals = module.global_variables.iter().map(|(_, item)| &item.name);
        for name in functions.chain(constants).chain(globals).flatten() {
            assert!(name.starts_with("airlight_"), "{name}");
        }
    }
}
