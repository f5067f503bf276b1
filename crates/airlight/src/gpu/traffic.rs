//! Counts what passes read and write, by running copies of their shaders that keep a tally.

use super::{Binding, Blend, Buffer, Command, Delivery, Owner, Pass, Recording, Role, Texture};
use std::sync::{Arc, Mutex, PoisonError};

/// One for each binding. The tally's own takes the textures that reach a function as arguments.
const SLOTS: u64 = 48;
const TALLY: &str = "
fn tally(slot: u32) { atomicAdd(&tallies[slot], 1u); }
fn tallied(slot: u32, texel: vec4f) -> vec4f { tally(slot); return texel; }
";

/// What one pass did with textures. Buffers are not counted, and nor are drawn particles.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PassTraffic {
    /// The call that recorded it.
    pub call: &'static str,
    /// What it does. Names may change between releases, and one name may come up several times.
    pub name: &'static str,
    /// Samples and loads.
    pub samples: u64,
    /// What must cross the memory bus if a texel is fetched once in each pass: for each texture, a texel for each
    /// sample or store, but no more than its size.
    pub bytes: u64,
}

/// Counts on their way back from the GPU.
#[derive(Debug, Clone, Default)]
pub struct Traffic(Arc<Mutex<Vec<PassTraffic>>>);

/// The bytes of one texel, and of all.
pub type Footprint = [u64; 2];

impl Traffic {
    /// The passes whose counts have arrived. All have once the encoder has run and the device has been polled.
    pub fn passes(&self) -> Vec<PassTraffic> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// `recording` with passes that count, for a store that belongs to `owner`.
    pub(crate) fn counting(
        &self,
        recording: &Recording,
        (call, owner): (&'static str, Owner),
        host: impl Fn(Role) -> Footprint,
    ) -> Recording {
        let buffer = Buffer { name: "tallies", owner, wgsl_type: "array<atomic<u32>>", bytes: 4 * SLOTS };
        let mut commands = Vec::new();
        let count = |pass: &Pass, drawn_bytes: u64, command: &dyn Fn(Pass) -> Command| {
            let pass = Pass { counts: true, ..pass.extended(pass.name, pass.source, &[Binding::WriteBuffer(buffer)]) };
            let slots: Vec<_> = pass.bindings.iter().map(|binding| slot_of(binding, &host)).collect();
            let (list, name) = (self.0.clone(), pass.name);
            let delivery = Delivery(Arc::new(move |tallies| {
                let mut traffic = PassTraffic { call, name, samples: 0, bytes: drawn_bytes };
                for (tally, (is_read, [texel, whole])) in tallies.chunks_exact(4).zip(&slots) {
                    let tally = u64::from(bytemuck::pod_read_unaligned::<u32>(tally));
                    traffic.samples += tally * u64::from(*is_read);
                    traffic.bytes += (tally * texel).min(*whole);
                }
                list.lock().unwrap_or_else(PoisonError::into_inner).push(traffic);
            }));
            [Command::Clear { buffer, bytes: buffer.bytes }, command(pass), Command::ReadBack { buffer, delivery }]
        };
        for command in &recording.commands {
            match command {
                Command::Dispatch { pass, groups } => {
                    commands.extend(count(pass, 0, &|pass| Command::Dispatch { pass, groups: *groups }));
                }
                Command::Draw { draws } => {
                    for (pass, blend) in draws {
                        let bytes = host(Role::Target)[1] * if *blend == Blend::Replace { 1 } else { 2 };
                        commands.extend(count(pass, bytes, &|pass| Command::Draw { draws: vec![(pass, *blend)] }));
                    }
                }
                other => commands.push(other.clone()),
            }
        }
        Recording { commands, usual: recording.usual }
    }
}

/// Whether a binding's tally is of reads, and its size.
fn slot_of(binding: &Binding, host: impl Fn(Role) -> Footprint) -> (bool, Footprint) {
    let own = |texture: &Texture| [texture.format.texel_bytes(), texture.bytes()];
    match binding {
        Binding::Read(texture) => (true, own(texture)),
        Binding::Write(texture) | Binding::WriteLevel(texture, _) => (false, own(texture)),
        Binding::ReadHost { role, .. } | Binding::ShadowMaps(role) => (true, host(*role)),
        Binding::WriteHost { .. } => (false, host(Role::Target)),
        _ => (true, [0; 2]),
    }
}

/// `wgsl` with a tally at each sample, load and store. The last of `bindings` takes the tallies.
pub fn instrumented(wgsl: &str, bindings: &[Binding]) -> String {
    let declarations: Vec<_> = bindings.iter().map(|binding| binding.declare(0, 0)).collect();
    let mut text = wgsl.to_owned();
    for function in ["textureSampleLevel(", "textureSampleGrad(", "textureLoad(", "textureStore("] {
        // From the end, so that earlier places stay where they are.
        for start in text.rmatch_indices(function).map(|(start, _)| start).collect::<Vec<_>>() {
            let arguments = start + function.len();
            let declared = format!("var {}:", text[arguments..].split(',').next().unwrap_or_default());
            let slot = declarations.iter().position(|text| text.contains(&declared)).unwrap_or(bindings.len() - 1);
            if function == "textureStore(" {
                text.insert_str(start, &format!("tally({slot}u); "));
                continue;
            }
            let mut depth = 1;
            let length = text[arguments..].find(|letter| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                depth == 0
            });
            text.insert(arguments + length.unwrap_or(0), ')');
            text.insert_str(start, &format!("tallied({slot}u, "));
        }
    }
    text + TALLY
}
