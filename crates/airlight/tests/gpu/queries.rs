//! Gameplay queries.

use airlight::wgpu30::{Prepare, View};
use airlight::{CloudKind, Environment, Error, Query, VolumeShape};
use airlight_reference::Ray;
use glam::DVec3;

use crate::harness::{
    GPU, Shot, ask, assert_at_most, clear_day, ellipsoid, fog, perspective, puff, tracer, vacuum, with_layer,
    with_world,
};

fn seen(environment: &Environment) -> Shot {
    Shot::new(environment, perspective(2.0, 0.0, 0.0, 60.0), [1, 1])
}

/// Points spread evenly through a box about the origin, by Roberts' R3 sequence.
fn scattered(count: u32, size_m: DVec3) -> Vec<DVec3> {
    let step = DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478);
    (1..=count).map(|index| ((step * f64::from(index)).fract() - 0.5) * size_m).collect()
}

fn worst(found: &[f32], expected: impl IntoIterator<Item = f64>) -> f32 {
    found.iter().zip(expected).map(|(found, expected)| (found - expected as f32).abs()).max_by(f32::total_cmp).unwrap()
}

fn volume_in_mist() -> Environment {
    let mut environment = vacuum(30.0);
    environment.fog = Some(fog(0.002, 0.01));
    environment.volumes.push(ellipsoid([0.0, 20.0, 0.0], [200.0, 100.0, 160.0], 0.01));
    environment
}

#[test]
fn density_is_the_sum_of_fog_and_volumes() {
    let points = scattered(300, DVec3::new(240.0, 160.0, 200.0));
    let found = ask(&seen(&volume_in_mist()), points.iter().map(|point| Query::Density((*point).into())));
    let expected = points.iter().map(|point| {
        let inside = ((point - DVec3::Y * 20.0) / DVec3::new(100.0, 50.0, 80.0)).length() < 1.0;
        0.002 * (-0.01 * point.y).exp() + 0.01 * f64::from(inside)
    });
    assert_at_most(worst(&found, expected), 2e-5, "density");
}

#[test]
fn a_grids_density_is_cell_centred_and_trilinear() {
    let (size, (grid, copy)) = (DVec3::new(300.0, 200.0, 100.0), puff());
    let (mut environment, mut volume) = (vacuum(30.0), ellipsoid([0.0; 3], size.into(), 1.0));
    (volume.shape, volume.grid) = (VolumeShape::Box, Some(grid));
    environment.volumes.push(volume);
    let points = scattered(500, size);
    let found = ask(&seen(&environment), points.iter().map(|point| Query::Density((*point).into())));
    assert_at_most(worst(&found, points.iter().map(|point| copy.density(point / size + 0.5))), 0.01, "grid density");
}

#[test]
fn transmittance_and_sun_visibility_match_quadrature() {
    let (environment, points) = (volume_in_mist(), scattered(200, DVec3::new(400.0, 160.0, 400.0)));
    let (shot, tracer) = (seen(&environment), tracer(&environment));
    let found = ask(&shot, points.windows(2).map(|ends| Query::Transmittance(ends[0].into(), ends[1].into())));
    let between =
        |ends: &[DVec3]| tracer.transmittance(Ray::new(ends[0], ends[1] - ends[0]), ends[0].distance(ends[1]));
    assert_at_most(worst(&found, points.windows(2).map(|ends| between(ends).x)), 0.005, "transmittance");

    let found = ask(&shot, points.iter().map(|point| Query::SunVisibility((*point).into())));
    assert_at_most(worst(&found, points.iter().map(|point| tracer.sunlight(*point).x)), 0.005, "sun visibility");
}

#[test]
fn the_sun_is_seen_above_an_overcast_but_not_below_it_or_at_night() {
    let heights = [2.0, 2000.0].map(|height| Query::SunVisibility([0.0, height, 0.0]));
    let day = ask(&seen(&with_layer(clear_day(40.0), CloudKind::Stratus, 1.0)), heights);
    assert!(day[0] < 0.01 && day[1] > 0.999, "{day:?}");
    assert_eq!(ask(&seen(&clear_day(-10.0)), heights), [0.0; 2]);
}

#[test]
fn a_ray_of_no_length_lets_all_through_and_no_queries_get_no_answers() {
    let shot = seen(&volume_in_mist());
    assert_eq!(ask(&shot, [Query::Transmittance([1.0; 3], [1.0; 3])]), [1.0]);
    assert!(submit(&shot, &[]).unwrap().is_empty());
}

#[test]
fn too_many_queries_and_bad_positions_are_refused_by_name() {
    let (shot, too_many) = (seen(&volume_in_mist()), vec![Query::Density([0.0; 3]); Query::MAX + 1]);
    for (queries, expected) in [(too_many, "queries"), (vec![Query::SunVisibility([f64::NAN; 3])], "query position")] {
        let outcome = submit(&shot, &queries);
        assert!(matches!(&outcome, Err(Error::Invalid { key, .. }) if key.starts_with(expected)), "{outcome:?}");
    }
}

/// One call, which must return before its answers exist.
fn submit(shot: &Shot, queries: &[Query]) -> Result<Vec<f32>, Error> {
    let mut view = View::new(&GPU.renderer);
    let pending = with_world(&shot.environment, |world| {
        GPU.submit(|encoder| {
            GPU.renderer.prepare(
                encoder,
                world,
                &mut view,
                &Prepare::new(&shot.camera, shot.size).with_probe(false),
            )?;
            GPU.renderer.query(encoder, world, &mut view, queries).inspect(|pending| assert!(pending.get().is_none()))
        })
    })?;
    GPU.wait_until(|| pending.get().is_some());
    Ok(pending.get().unwrap().clone())
}
