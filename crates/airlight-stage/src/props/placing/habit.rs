//! How each kind of prop stands on the ground and among its neighbours.

use airlight_io::PropKind;

use crate::props::{GroundAt, Placement};

const ANY_DEPTH_M: [f32; 2] = [f32::MIN, f32::MAX];

#[derive(Clone, Copy)]
pub(in crate::props) struct Habit {
    /// How many different ones a scatter has.
    pub shapes: u32,
    /// Whether other scatters keep off it, and it faces the route that it lines.
    pub is_built: bool,
    pub is_solid: bool,
    pub steepest_deg: f64,
    /// The share of its radius that it keeps clear of its own kind, and of what is built.
    pub room: [f64; 2],
    /// From 0, upright, to 1, square to the ground.
    pub lean: f32,
    /// The most that it tips at random, in radians.
    pub tilt: f32,
    /// How far sizes, and colours, stray by themselves.
    pub variety: [f32; 2],
    /// The least and greatest depth of water that it stands in. The least grows with its size.
    water_m: [f32; 2],
}

impl Habit {
    pub fn of(kind: PropKind) -> Self {
        let tree = Self {
            shapes: 5,
            is_built: false,
            is_solid: false,
            steepest_deg: 42.0,
            room: [0.45, 0.7],
            lean: 0.05,
            tilt: 0.03,
            variety: [0.25, 0.2],
            water_m: [f32::MIN, -0.35],
        };
        let afloat = Self { room: [1.0; 2], lean: 0.0, tilt: 0.0, variety: [0.0; 2], water_m: ANY_DEPTH_M, ..tree };
        let submerged = |least_m| Self { water_m: [least_m, f32::MAX], ..tree };
        let built =
            Self { is_built: true, is_solid: true, room: [1.0; 2], lean: 0.0, tilt: 0.0, variety: [0.0; 2], ..tree };
        match kind {
            PropKind::Broadleaf => Self { steepest_deg: 32.0, room: [0.55, 0.6], ..tree },
            PropKind::Bush => Self { shapes: 4, lean: 0.5, room: [0.4, 0.4], variety: [0.4, 0.2], ..tree },
            PropKind::Grass => Self { shapes: 6, lean: 1.0, room: [0.0, 0.2], variety: [0.3, 0.2], ..tree },
            PropKind::Rock => Self {
                shapes: 6,
                is_solid: true,
                steepest_deg: 50.0,
                room: [0.8; 2],
                lean: 1.0,
                tilt: 0.3,
                variety: [0.7, 0.1],
                water_m: ANY_DEPTH_M,
                ..tree
            },
            PropKind::Building => Self { shapes: 12, steepest_deg: 14.0, variety: [0.0, 0.06], ..built },
            PropKind::Lamp => Self { shapes: 1, is_solid: false, steepest_deg: 25.0, ..built },
            PropKind::Ruin => Self { shapes: 3, steepest_deg: 18.0, ..built },
            PropKind::Road | PropKind::Street => built,
            PropKind::Pine => Self { room: [0.4, 0.4], variety: [0.2, 0.2], ..tree },
            PropKind::Beech => Self { steepest_deg: 32.0, room: [0.5, 0.3], variety: [0.2, 0.2], ..tree },
            PropKind::BareTree => Self { room: [0.5, 0.15], tilt: 0.08, ..tree },
            PropKind::Fern => Self { shapes: 4, lean: 0.6, room: [0.3, 0.3], tilt: 0.1, variety: [0.35, 0.25], ..tree },
            PropKind::Grave => {
                Self { shapes: 14, is_solid: false, steepest_deg: 25.0, tilt: 0.11, variety: [0.18, 0.15], ..built }
            }
            PropKind::Figure => Self {
                shapes: 4,
                is_solid: false,
                steepest_deg: 35.0,
                variety: [0.05; 2],
                water_m: [f32::MIN, 1.0],
                ..built
            },
            PropKind::Car => Self { shapes: 3, steepest_deg: 20.0, lean: 1.0, ..built },
            PropKind::Streetlight => Self { shapes: 1, is_solid: false, steepest_deg: 25.0, ..built },
            PropKind::Railing => Self { shapes: 1, is_solid: false, ..built },
            PropKind::Terrace => Self { shapes: 12, ..built },
            PropKind::Boat | PropKind::Buoy => Self { shapes: 3, steepest_deg: 90.0, ..afloat },
            PropKind::Driftwood => Self { steepest_deg: 90.0, variety: [0.3, 0.1], ..afloat },
            PropKind::Kelp => Self { shapes: 4, room: [0.3, 0.3], ..submerged(3.6) },
            PropKind::SeaGrass => Self { shapes: 4, lean: 0.6, room: [0.0, 0.2], ..submerged(0.6) },
            PropKind::Coral => Self { shapes: 9, lean: 0.5, tilt: 0.15, variety: [0.45, 0.15], ..submerged(1.0) },
            PropKind::Fish => Self { shapes: 2, steepest_deg: 90.0, variety: [0.1, 0.05], ..submerged(3.0) },
            _ => tree,
        }
    }

    /// Whether it is as wet or as dry there as it needs.
    pub fn suits(&self, placement: &Placement, ground: GroundAt) -> bool {
        let water_m = ground(placement.position[0], placement.position[2]).and_then(|ground| ground.water_m);
        water_m.is_none_or(|water_m| (self.water_m[0] * placement.scale[1]..=self.water_m[1]).contains(&water_m))
    }
}
