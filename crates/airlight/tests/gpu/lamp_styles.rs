//! Art direction of lights.

use airlight::{BeamStop, Cookie, Error, Light, LightShader, RampStop, Spot};
use glam::{DVec3, Vec3};

use crate::harness::{Picture, Shot, assert_at_most, assert_close, evaluate, lamp_in_mist, perspective};
use crate::lamps::{cone, quadrature};

/// A beam that points north, seen from the east.
fn beam(style: impl FnOnce(&mut Light, &mut Spot)) -> Shot {
    let (mut environment, mut spot) = (lamp_in_mist(0.01, [-15.0, 0.3, 6.0]), Spot::new([0.0, 0.0, -1.0], 29.0, 30.0));
    style(&mut environment.lights[0], &mut spot);
    environment.lights[0].spot = Some(spot);
    Shot::new(&environment, perspective(0.0, 270.0, 0.0, 50.0), [72, 72]).with_depth(|_, _| 60.0)
}

/// The tint on surfaces at offsets from the beam's light.
fn tints(shot: &Shot, offsets: &[Vec3]) -> Vec<Vec3> {
    let light = DVec3::from(shot.environment.lights[0].position).as_vec3();
    let inputs: Vec<_> = offsets.iter().map(|offset| [light + offset, -offset.normalize()]).collect();
    let bindings = airlight::HostBindings::new(0, 2).with_reflection(false).with_transport(false);
    let found = evaluate(shot, &bindings, "lamplight(a, b)", &inputs);
    found.into_iter().zip(offsets).map(|(irradiance, offset)| irradiance * offset.length_squared()).collect()
}

#[track_caller]
fn assert_glows_as(shot: &Shot, tint: impl Fn(DVec3) -> DVec3, limit: f32, what: &str) {
    let plain = cone(DVec3::NEG_Z, 29.0, 30.0);
    assert_at_most(shot.render().summed_error(&quadrature(shot, |away| plain(away) * tint(away))), limit, what);
}

#[test]
fn neutral_controls_change_nothing_and_gain_scales_only_the_glow() {
    let plain = beam(|_, _| ()).render();
    let neutral = beam(|light, spot| {
        light.ramp = vec![RampStop::new(1.0, [1.0; 3]), RampStop::new(9.0, [1.0; 3])];
        (spot.ramp, spot.cookie) = (vec![BeamStop::new(5.0, [1.0; 3])], Cookie::new([1, 1], &[[1.0; 3]]).ok());
    });
    assert_at_most(neutral.render().summed_error(&plain), 0.01, "neutral controls");
    let gained = beam(|light, _| light.fog_gain = 3.0);
    let tripled = Picture::from_fn(plain.size, |x, y| 3.0 * plain.at(x, y));
    assert_at_most(gained.render().summed_error(&tripled), 0.01, "gain in fog");
    assert_close(tints(&gained, &[Vec3::NEG_Z * 4.0])[0], Vec3::ONE, 0.001, "gain on a surface");
}

#[test]
fn ramps_are_hit_along_and_across_the_beam() {
    let (warm, cold) = (Vec3::new(1.0, 0.5, 0.1), Vec3::new(0.1, 0.4, 2.0));
    let along = beam(|light, _| light.ramp = vec![RampStop::new(2.0, warm.into()), RampStop::new(10.0, cold.into())]);
    let across = beam(|_, spot| spot.ramp = vec![BeamStop::new(5.0, warm.into()), BeamStop::new(25.0, cold.into())]);
    let aside = |degrees: f32| Vec3::new(0.0, degrees.to_radians().sin(), -degrees.to_radians().cos()) * 5.0;
    for (shot, offsets) in
        [(&along, [2.0, 6.0, 10.0].map(|m| Vec3::NEG_Z * m)), (&across, [5.0, 15.0, 25.0].map(aside))]
    {
        for (found, expected) in tints(shot, &offsets).into_iter().zip([warm, warm.midpoint(cold), cold]) {
            assert_close(found, expected, 0.01, "a ramp's stop");
        }
    }
    let between = |share: f64| warm.as_dvec3().lerp(cold.as_dvec3(), share.clamp(0.0, 1.0));
    assert_glows_as(&along, |away| between((away.length() - 2.0) / 8.0), 0.08, "a ramp along");
    assert_glows_as(
        &across,
        |away| between((away.angle_between(DVec3::NEG_Z).to_degrees() - 5.0) / 20.0),
        0.08,
        "a ramp across",
    );
}

#[test]
fn a_cookie_is_projected_upright_and_rolls_clockwise() {
    let quarters = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.25)];
    let cookie = Cookie::new([2, 2], &quarters.map(Into::into)).ok();
    let offsets = [[-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|[x, y]| Vec3::new(x, y, -6.0));
    for (roll, order) in [(0.0, [0, 1, 2, 3]), (90.0, [2, 0, 3, 1])] {
        let shot = beam(|_, spot| (spot.cookie, spot.roll) = (cookie.clone(), roll));
        for (found, quarter) in tints(&shot, &offsets).into_iter().zip(order) {
            assert_close(found, quarters[quarter], 0.01, "a cookie's quarter");
        }
    }
    let quarter = |away: DVec3| quarters[usize::from(away.x > 0.0) + 2 * usize::from(away.y < 0.0)].as_dvec3();
    assert_glows_as(&beam(|_, spot| spot.cookie = cookie.clone()), quarter, 0.15, "a cookie with hard edges");
}

#[test]
fn a_strip_glows_as_many_points_along_its_curve() {
    let mut strip = Shot::new(&lamp_in_mist(0.01, [0.0, 0.0, -15.0]), perspective(0.0, 0.0, 0.0, 50.0), [44, 44]);
    strip = strip.with_depth(|_, _| 60.0);
    let (mut points, arc) =
        (strip.clone(), |share: f64| DVec3::new((3.0 * share).cos(), (3.0 * share).sin(), 0.0) * 4.0);
    strip.environment.lights[0].path = (0..=12).map(|index| arc(f64::from(index) / 12.0).into()).collect();
    let point = |index| Light::new((arc((f64::from(index) + 0.5) / 50.0) - DVec3::Z * 15.0).into(), [0.02; 3]);
    points.environment.lights = (0..50).map(point).collect();
    assert_at_most(strip.render().summed_error(&quadrature(&points, |_| DVec3::ONE)), 0.08, "a strip");
}

#[test]
fn a_users_function_tints_the_glow_whatever_names_it_uses() {
    let source = "const PI = 0.25; struct Sight { up: f32 }
        fn luminance(sight: Sight) -> f32 { return saturate(0.5 + PI * sight.up); }
        fn tint(position: vec3f, time: f32) -> vec3f { return vec3f(luminance(Sight(position.y)), 0.1 * position.z, time); }";
    let shot = Shot { time_s: 0.5, ..beam(|light, _| light.shader = Some(LightShader::new(source).unwrap())) };
    let picture = shot.render();
    let plain = cone(DVec3::NEG_Z, 29.0, 30.0);
    let tint = |away: DVec3| plain(away) * DVec3::new((0.5 + 0.25 * away.y).clamp(0.0, 1.0), -0.1 * away.z, 0.5);
    assert_at_most(picture.summed_error(&quadrature(&shot, tint)), 0.12, "a user's function");
}

#[test]
fn mistakes_in_a_users_function_come_back_with_their_line() {
    let head = "fn tint(position: vec3f, time: f32) -> vec3f {";
    let cases = [
        (format!("{head}\r\n let a = 1.0;\r\n return vec3f(b);\r\n}}"), 3, "`b`"),
        (format!("\u{feff}{head}\n return position\n}}"), 3, "expected"),
        (format!("\n{head}\n\n return vec2f(time);\n}}"), 4, "return"),
        (format!("\nvar<private> state: f32;\n{head} return position; }}"), 2, "global"),
        ("\n\nfn tint(position: vec3f) -> vec3f { return position; }".to_owned(), 3, "fn tint(position: vec3f, time"),
        (format!("\n{head} return dpdx(position); }}"), 2, "stage"),
    ];
    for (source, expected, word) in cases {
        let error = LightShader::new(&source).unwrap_err();
        assert!(
            matches!(error, Error::Shader { line, .. } if line == expected) && error.to_string().contains(word),
            "{error}"
        );
    }
}
