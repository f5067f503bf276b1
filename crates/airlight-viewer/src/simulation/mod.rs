//! State mirroring, as in Halo: Reach. The scene advances on its own thread, which ends each tick by putting an
//! immutable [`Snapshot`] in a triple buffer. The renderer reads only that, so neither ever waits for the other.

mod builder;
mod snapshot;
#[cfg(test)]
pub mod tests;
mod world;

pub use snapshot::{Moment, Snapshot};
pub use world::{Order, Source, World};

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};
use triple_buffer::{Input, Output, triple_buffer};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// The renderer's end. The thread stops when this is dropped.
pub struct Simulation {
    orders: Sender<Order>,
    orders_sent: u64,
    mirror: Output<Snapshot>,
}

impl Simulation {
    /// `wake` is called after each new snapshot.
    pub fn start(world: World, wake: impl Fn() + Send + 'static) -> Self {
        let (input, mirror) = triple_buffer(&world.snapshot(Instant::now()));
        let (orders, inbox) = mpsc::channel();
        thread::spawn(move || run(world, &inbox, input, wake));
        Self { orders, orders_sent: 0, mirror }
    }

    pub fn send(&mut self, order: Order) {
        self.orders_sent += u64::from(self.orders.send(order).is_ok());
    }

    /// Takes the newest complete snapshot, and holds it until the next call.
    pub fn update(&mut self) {
        self.mirror.update();
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.mirror.output_buffer()
    }

    /// Whether the snapshot shows the outcome of every order so far.
    pub fn is_caught_up(&self) -> bool {
        self.snapshot().orders_done == self.orders_sent && !self.snapshot().is_building
    }
}

fn run(mut world: World, inbox: &Receiver<Order>, mut mirror: Input<Snapshot>, wake: impl Fn()) {
    let mut ticked_at = Instant::now();
    loop {
        let wait = if world.is_busy() { TICK.saturating_sub(ticked_at.elapsed()) } else { Duration::MAX };
        match inbox.recv_timeout(wait) {
            // An order shows at once, between ticks.
            Ok(order) => world.obey([order].into_iter().chain(inbox.try_iter())),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if ticked_at.elapsed() >= TICK {
            world.tick();
            // Ticks that were missed are dropped, not made up for.
            ticked_at = if ticked_at.elapsed() < 4 * TICK { ticked_at + TICK } else { Instant::now() };
        }
        mirror.write(world.snapshot(ticked_at));
        wake();
    }
}
