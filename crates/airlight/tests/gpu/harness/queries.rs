//! Gameplay queries, waited for.

use airlight::Query;
use airlight::wgpu30::{Prepare, View};

use super::{GPU, Shot, with_world};

/// Any number of answers, about the shot's world as its camera sees it.
pub fn ask(shot: &Shot, queries: impl IntoIterator<Item = Query>) -> Vec<f32> {
    let (mut queries, mut view, mut answers) = (queries.into_iter().peekable(), View::new(&GPU.renderer), Vec::new());
    with_world(&shot.environment, |world| {
        let prepare = Prepare::new(&shot.camera, shot.size).with_probe(false);
        GPU.submit(|encoder| GPU.renderer.prepare(encoder, world, &mut view, &prepare)).unwrap();
        while queries.peek().is_some() {
            let batch: Vec<_> = queries.by_ref().take(Query::MAX).collect();
            let pending = GPU.submit(|encoder| GPU.renderer.query(encoder, world, &mut view, &batch)).unwrap();
            GPU.wait_until(|| pending.get().is_some());
            answers.extend(pending.get().unwrap());
        }
    });
    answers
}
