use super::*;
use crate::{
    canvas::{Canvas, View, tests::device},
    session::tests::host,
    watcher::{Reader, Watcher},
};
use airlight_stage::Output as Shown;

/// The sun rises and the camera turns by a degree in each tick.
const SUNRISE: &str = "sun.elevation = { keys = [[0, 0], [1, 60]] }\ncamera.azimuth = { keys = [[0, 0], [1, 60]] }";

fn source(text: &str) -> Source {
    Source { path: "scene.toml".into(), text: text.into() }
}

pub fn world(text: &str) -> World {
    World::new(source(text), Reader { host: host(), watcher: Watcher::start(|| ()) }).unwrap()
}

#[test]
fn no_snapshot_is_torn_in_a_million_handovers() {
    const HANDOVERS: u64 = 1_000_000;
    let mut world = world("");
    world.obey([Order::Play(true)]);
    let (mut input, mut output) = triple_buffer(&world.snapshot(Instant::now()));
    let start = output.read().ticked_at;
    let writer = thread::spawn(move || {
        for tick in 1..=HANDOVERS {
            world.tick();
            input.write(world.snapshot(start + TICK * tick as u32));
        }
    });
    let mut newest = 0;
    while newest < HANDOVERS {
        let Snapshot { from, to, ticked_at, .. } = output.read();
        let [from, to] = [from, to].map(|moment| (moment.time_s / TICK.as_secs_f64()).round() as u64);
        assert!(to >= newest && from == to.saturating_sub(1) && *ticked_at == start + TICK * to as u32);
        newest = to;
    }
    writer.join().unwrap();
}

#[test]
fn the_writer_passes_a_stalled_reader_which_then_gets_the_newest() {
    let (wake, wakes) = mpsc::channel();
    let mut simulation = Simulation::start(world(SUNRISE), move || _ = wake.send(()));
    let orders = simulation.orders.clone();
    let held = simulation.snapshot();
    // Far more than the buffer's three places, each published before the next is asked for.
    for step in 1..=50 {
        orders.send(Order::Seek { time_s: f64::from(step) / 60.0 }).unwrap();
        wakes.recv_timeout(Duration::from_secs(120)).unwrap();
    }
    assert_eq!((held.orders_done, held.to.scene.environment.sun.elevation), (0, 0.0));
    simulation.update();
    let newest = simulation.snapshot();
    assert_eq!((newest.orders_done, newest.to.scene.environment.sun.elevation), (50, 50.0));
}

#[test]
fn the_renderer_interpolates_and_holds_when_the_writer_stalls() {
    let mut world = world(SUNRISE);
    world.obey([Order::Play(true)]);
    (0..10).for_each(|_| world.tick());
    let snapshot = world.snapshot(Instant::now());
    for (ticks_later, degrees) in [(0.0, 9.0), (0.25, 9.25), (1.0, 10.0), (500.0, 10.0)] {
        let Moment { scene, time_s, .. } = snapshot.at(snapshot.ticked_at + TICK.mul_f64(ticks_later));
        for found in [scene.environment.sun.elevation.into(), scene.camera.azimuth, time_s * 60.0] {
            assert!((found - degrees).abs() < 1e-3, "{found} at {ticks_later}");
        }
    }
}

#[test]
fn a_fade_is_gradual_even_while_paused_and_ends_exactly() {
    let mut world = world("sun.elevation = 10");
    world.obey([Order::Fade, Order::Edit(source("sun.elevation = 40"))]);
    let elevation = |world: &World| world.snapshot(Instant::now()).to.scene.environment.sun.elevation;
    let mut last = 10.0;
    while world.is_busy() {
        world.tick();
        assert!((0.0..0.5).contains(&(elevation(&world) - last)));
        last = elevation(&world);
    }
    assert_eq!(last, 40.0);
}

#[test]
fn replaying_the_snapshots_gives_the_same_frames() {
    let (device, queue) = device();
    let mut world = world(SUNRISE);
    world.obey([Order::Play(true), Order::Speed(8.0)]);
    let snapshots: Vec<_> = (0..4).map(|_| (world.tick(), world.snapshot(Instant::now())).1).collect();

    let play = || {
        let mut canvas = Canvas::new(&device, &queue).unwrap();
        let frame = |snapshot: &Snapshot| {
            let moment = snapshot.at(snapshot.ticked_at + TICK / 3);
            canvas.draw(
                &moment,
                &View {
                    camera: moment.scene.camera.clone(),
                    size: [24, 16],
                    output: Shown::Color,
                    quality: None,
                    headroom: None,
                },
            );
            assert_eq!(canvas.problem, None);
            canvas.codes().unwrap()
        };
        snapshots.iter().map(frame).collect::<Vec<_>>()
    };
    let frames = play();
    // Nothing that the simulation does later reaches into them.
    world.obey([Order::Edit(source("[fog]"))]);
    assert!(frames == play() && frames.windows(2).all(|pair| pair[0] != pair[1]));
}
