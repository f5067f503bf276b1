//! Sorts commands into *batches*, whose members neither write what another uses nor use what another writes.
//!
//! Most passes are too small to fill a GPU, or end in a long tail of a few slow rays. Those of a batch have no barrier
//! between them, so they overlap.

use super::{Binding, Buffer, Command, Pass, Texture};
use rustc_hash::FxHashMap;

/// The host's images count as one, since any two roles may be played by the same texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Buffer(&'static str),
    Texture(&'static str),
    Host,
}

/// A resource, and whether it is written.
type Use = (Resource, bool);

fn buffer(buffer: &Buffer, writes: bool) -> Use {
    (Resource::Buffer(buffer.name), writes)
}

fn texture(texture: &Texture, writes: bool) -> Use {
    (Resource::Texture(texture.id), writes)
}

fn uses_of_pass(pass: &Pass) -> impl Iterator<Item = Use> {
    pass.bindings.iter().filter_map(|binding| match binding {
        Binding::Uniform(read) | Binding::ReadBuffer(read) => Some(buffer(read, false)),
        Binding::WriteBuffer(written) => Some(buffer(written, true)),
        Binding::Read(read) => Some(texture(read, false)),
        Binding::Write(written) | Binding::WriteLevel(written, _) => Some(texture(written, true)),
        Binding::ReadHost { .. } | Binding::ShadowMaps(_) => Some((Resource::Host, false)),
        Binding::WriteHost { .. } => Some((Resource::Host, true)),
        Binding::Sampler | Binding::TilingSampler | Binding::SlantingSampler => None,
    })
}

fn list_uses(command: &Command, uses: &mut Vec<Use>) {
    uses.clear();
    uses.extend(command.passes().flat_map(uses_of_pass));
    uses.extend(match command {
        Command::Create(written)
        | Command::UploadGrid { texture: written, .. }
        | Command::UploadTexels { texture: written, .. }
        | Command::DrawQuads { layer: Some(written), .. } => Some(texture(written, true)),
        Command::Upload { buffer: written, .. }
        | Command::UploadPart { buffer: written, .. }
        | Command::Clear { buffer: written, .. } => Some(buffer(written, true)),
        Command::ReadBack { buffer: read, .. } => Some(buffer(read, false)),
        Command::Draw { .. } | Command::DrawQuads { .. } => Some((Resource::Host, true)),
        Command::Dispatch { .. } => None,
    });
}

/// Each command with the number of its batch, in the order to run them. Dispatches have the odd batches to themselves. All
/// else runs one by one anyway, so it may share an even batch with what it has to follow.
pub fn batched(commands: &[Command]) -> Vec<(u32, &Command)> {
    // For each resource, the first batch that may read it and the first that may write it.
    let (mut earliest, mut uses) = (FxHashMap::<Resource, [u32; 2]>::default(), Vec::new());
    let mut place = |command| {
        list_uses(command, &mut uses);
        let waits = uses.iter().filter_map(|(resource, writes)| Some(earliest.get(resource)?[usize::from(*writes)]));
        let (first, is_dispatch) = (waits.max().unwrap_or(0_u32), matches!(command, Command::Dispatch { .. }));
        let batch = if is_dispatch { first | 1 } else { first.next_multiple_of(2) };
        let next = batch + u32::from(is_dispatch);
        for (resource, writes) in &uses {
            let [read, write] = earliest.entry(*resource).or_default();
            (*read, *write) = (if *writes { next } else { *read }, next.max(*write));
        }
        (batch, command)
    };
    let mut placed: Vec<_> = commands.iter().map(&mut place).collect();
    placed.sort_by_key(|(batch, _)| *batch);
    placed
}

/// Splits `placed` into single commands or, if it `joins` them, the dispatches of each compute pass.
///
/// wgpu puts the barriers for all that a pass uses for the first time before that pass, and others before each dispatch.
/// So a batch overlaps only if it starts a pass. That costs 5 microseconds, which a lone dispatch is spared.
pub fn runs<T>(placed: &[(u32, T)], joins: bool) -> impl Iterator<Item = &[(u32, T)]> {
    let mut rest = placed;
    std::iter::from_fn(move || {
        let batch = |at: usize| rest.get(at).map(|(batch, _)| *batch).filter(|batch| joins && batch % 2 == 1);
        let goes_on = |at: usize| batch(at).is_some() && (batch(at) == batch(at - 1) || batch(at) != batch(at + 1));
        let length = (1..).find(|at| batch(0).is_none() || !goes_on(*at))?;
        let run;
        (run, rest) = rest.split_at_checked(length)?;
        Some(run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{Owner, shader};
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// A dispatch, or with one use a transfer if `is_transfer`.
    fn command(uses: &[(usize, bool)], is_transfer: bool) -> Command {
        let buffer = |index: usize| Buffer::of::<f32>(["a", "b", "c", "d", "e"][index], Owner::View);
        if let ([(index, true)], true) = (uses, is_transfer) {
            return Command::Clear { buffer: buffer(*index), bytes: 4 };
        }
        let bind = |&(index, writes): &(usize, bool)| match writes {
            true => Binding::WriteBuffer(buffer(index)),
            false => Binding::ReadBuffer(buffer(index)),
        };
        let bindings: Vec<_> = uses.iter().map(bind).collect();
        Command::Dispatch { pass: Pass::new("", &shader::MATH, "main", &bindings), groups: [1; 3] }
    }

    #[test]
    fn independent_chains_share_their_batches_and_uploads_come_first() {
        let first = [command(&[(0, true)], false), command(&[(0, false), (1, true)], false)];
        let second = [command(&[(2, true)], true), command(&[(2, false), (3, true)], false)];
        let commands = [first, second].concat();
        assert_eq!(batched(&commands).iter().map(|(batch, _)| *batch).collect::<Vec<_>>(), [0, 1, 1, 3]);
    }

    #[test]
    fn only_a_batch_of_several_starts_a_new_compute_pass() {
        let placed = [0, 0, 1, 3, 5, 5, 7, 8, 9].map(|batch| (batch, ()));
        assert_eq!(runs(&placed, true).map(<[_]>::len).collect::<Vec<_>>(), [1, 1, 2, 3, 1, 1]);
        assert_eq!(runs(&placed, false).count(), placed.len());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn commands_that_conflict_keep_their_order(plan in vec((vec((0..5usize, any::<bool>()), 1..4), any::<bool>()), 0..16)) {
            let commands: Vec<_> = plan.iter().map(|(uses, is_transfer)| command(uses, *is_transfer)).collect();
            let placed = batched(&commands);
            let place = |index: usize| placed.iter().position(|(_, command)| std::ptr::eq(*command, &commands[index])).unwrap();
            for (later, earlier) in (0..plan.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier))) {
                let conflict = plan[later].0.iter().any(|a| plan[earlier].0.iter().any(|b| a.0 == b.0 && (a.1 || b.1)));
                let batches = [earlier, later].map(|index| placed[place(index)].0);
                prop_assert!(!conflict || (place(earlier) < place(later) && (batches[0] < batches[1] || batches[0] % 2 == 0)));
            }
        }
    }
}
