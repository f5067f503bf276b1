//! Gameplay questions about clouds and fog, answered on the GPU and read back without waiting.

use crate::environment::range::{COORDINATE, all_within, at_most};
use crate::gpu::{Binding, Buffer, Owner, Pass, Pending, Recording, source, uniform};
use crate::light;
use crate::media::detailed::{self, Seen};
use crate::{Environment, Error};
use glam::{DVec3, Vec3};

source!(
    QUERY = "query.wgsl",
    [crate::media::local::volumes::VOLUMES, detailed::LAYERS, detailed::BODIES, light::DIRECT],
    [QueryUniform::wgsl]
);

/// A question about fog, clouds and volumes, which leaves the clear air out. Positions are in the host's axes and
/// units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Query {
    /// Extinction per metre at a point.
    Density([f64; 3]),
    /// The share of light that gets from one point to another, from 0 to 1.
    Transmittance([f64; 3], [f64; 3]),
    /// The share of the sun that is seen from a point, from 0 to 1. It is 0 at night.
    SunVisibility([f64; 3]),
}

uniform! {
    QueryUniform {
        origin_m: Vec3,
        kind: u32,
        direction: Vec3,
        length_m: f32,
    }
}

impl Query {
    /// The most queries in one call.
    pub const MAX: usize = 65_535;

    fn uniform(&self, environment: &Environment, eye: [f64; 3]) -> Result<QueryUniform, Error> {
        let space = &environment.space;
        let offset = |position: &[f64; 3]| {
            all_within("query position", position, COORDINATE)?;
            Ok::<_, Error>(space.metres_from_origin(*position) - space.metres_from_origin(eye))
        };
        // `query.wgsl` names these numbers.
        let (kind, origin_m, reach_m) = match self {
            Self::Density(position) => (0, offset(position)?, DVec3::ZERO),
            Self::Transmittance(from, to) => (1, offset(from)?, offset(to)? - offset(from)?),
            Self::SunVisibility(position) => {
                (2, offset(position)?, Vec3::from(environment.sun_direction()).as_dvec3() * 1e9)
            }
        };
        let direction = reach_m.normalize_or(DVec3::Y).as_vec3();
        Ok(QueryUniform { origin_m: origin_m.as_vec3(), kind, direction, length_m: reach_m.length() as f32 })
    }
}

pub fn record(
    queries: &[Query],
    environment: &Environment,
    eye: [f64; 3],
    seen: &Seen,
) -> Result<(Recording, Pending<Vec<f32>>), Error> {
    at_most("queries", queries.len(), Query::MAX)?;
    let mut list = queries.iter().map(|query| query.uniform(environment, eye)).collect::<Result<Vec<_>, _>>()?;
    let count = list.len();
    // Buffers grow in steps, so that a varying number of queries seldom makes new ones.
    list.resize(count.next_power_of_two(), bytemuck::Zeroable::zeroed());
    let asked = Buffer::list("queries", "array<QueryUniform>", Owner::View, &list);
    let answers = Buffer { name: "answers", owner: Owner::View, wgsl_type: "array<f32>", bytes: 4 * list.len() as u64 };
    let mut recording = Recording::default();
    recording.upload_list(asked, &list);
    let bindings = seen.bindings(&[
        Binding::ReadBuffer(asked),
        Binding::WriteBuffer(answers),
        Binding::Read(light::TABLES),
        Binding::ReadBuffer(crate::local::LOCALS),
    ]);
    recording.dispatch(Pass::new("queries", &QUERY, "main", &bindings), [count as u32, 1, 1]);
    let pending = recording.read_back(answers, move |bytes| bytemuck::pod_collect_to_vec(&bytes[..4 * count]));
    Ok((recording, pending))
}
