//! The `[[scatter]]` tables of a scene.

use super::{
    ModelHandle,
    error::{Fault, all_within, require},
    key::Key,
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Props of one kind, strewn over the ground by a seed. Places are metres east and north of the origin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScatterSettings {
    /// For overrides, as in `scatter.NAME.count=500`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What is strewn. With a `path`, only how it stands and what room it needs.
    pub kind: PropKind,
    /// A glTF file to strew instead, relative to the scene file.
    pub path: Option<PathBuf>,
    /// How many are wanted. There are fewer if the area has no room for them.
    pub count: u32,
    /// Chooses their shapes and places.
    pub seed: u32,
    /// The middle of the area.
    pub center: [f64; 2],
    /// The area's extents. A scene may give one number for both.
    #[serde(deserialize_with = "super::decode::one_or_each")]
    #[cfg_attr(feature = "schema", schemars(transform = super::schema::or_one_number))]
    pub size: [f64; 2],
    /// The area's outline.
    pub shape: AreaShape,
    /// Metres around `center` that stay empty.
    pub clearing: f64,
    /// A route to line, in place of the area: a smooth curve through these places.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub along: Vec<[f64; 2]>,
    /// The least and greatest distance from the route, on either side. A road reaches as far as the greatest.
    #[serde(deserialize_with = "super::decode::one_or_each")]
    #[cfg_attr(feature = "schema", schemars(transform = super::schema::or_one_number))]
    pub offset: [f64; 2],
    /// The azimuth that their fronts face. By default the route, for what is built beside one, and otherwise any.
    pub facing: Option<f64>,
    /// From 0, for an even spread, to 1, for groves with gaps between them.
    pub clumping: f64,
    /// The least and greatest slope of the ground, in degrees. By default what suits the kind.
    pub slope: Option<[f64; 2]>,
    /// The least and greatest height of the ground, in metres.
    pub height: Option<[f64; 2]>,
    /// The least and greatest multiple of the usual size.
    #[serde(deserialize_with = "super::decode::one_or_each")]
    #[cfg_attr(feature = "schema", schemars(transform = super::schema::or_one_number))]
    pub scale: [f64; 2],
    /// Multiplies their colour.
    pub tint: [f32; 3],
    /// Multiplies the light of lamps and windows.
    pub lights: f32,
    /// In metres, where their light ends. Its cost grows with this.
    pub light_range: Option<f64>,
    /// Whether their point and spot lights cast shadows.
    pub light_shadows: bool,
    /// Whether they cast their shadows, on surfaces and in fog, without being drawn.
    pub shadow_only: bool,
    /// Whether they ride the water. By default boats, buoys and driftwood do.
    pub float: Option<bool>,
    /// Whether, as they float, the water carries them away.
    pub drift: bool,
    /// What `path` holds.
    #[serde(skip)]
    pub model: ModelHandle,
}

/// A procedural prop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PropKind {
    /// Spruce and fir.
    Conifer,
    /// Trees with round crowns.
    Broadleaf,
    /// Shrubs.
    Bush,
    /// Patches of meadow grass.
    Grass,
    /// Boulders.
    Rock,
    /// Houses and barns.
    Building,
    /// Street lamps, each with a light.
    Lamp,
    /// Roofless stone walls and towers.
    Ruin,
    /// One gravel road, along the route.
    Road,
    /// Tall conifers of a closed forest, with bare trunks.
    Pine,
    /// Tall broadleaf trees of a closed forest.
    Beech,
    /// Crooked trees without leaves.
    BareTree,
    /// Ferns.
    Fern,
    /// Headstones, crosses and tombs.
    Grave,
    /// People in hooded cloaks. One in four carries a lantern.
    Figure,
    /// Old vans, each with two headlights.
    Car,
    /// Tall lamps, each with a spot light that shines down.
    Streetlight,
    /// One street of wet cobbles between pavements, along the route.
    Street,
    /// Iron railings, end to end along the route.
    Railing,
    /// Town houses, wall to wall on both sides of the route.
    Terrace,
    /// Open wooden boats.
    Boat,
    /// Channel marks.
    Buoy,
    /// Bleached limbs of trees.
    Driftwood,
    /// Tall brown weed, under water.
    Kelp,
    /// Tufts of green ribbons, under water.
    SeaGrass,
    /// Branching, domed and tiered coral, under water.
    Coral,
    /// Schools of small fish, under water.
    Fish,
}

impl PropKind {
    /// Whether it is laid along a route, and so cannot do without one.
    pub fn needs_route(self) -> bool {
        matches!(self, Self::Road | Self::Street | Self::Railing | Self::Terrace)
    }
}

/// The outline of a scatter's area.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AreaShape {
    /// It touches the middle of each of the extents' sides.
    Ellipse,
    /// It fills the extents.
    Rectangle,
}

impl Default for ScatterSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            kind: PropKind::Conifer,
            path: None,
            count: 100,
            seed: 0,
            center: [0.0; 2],
            size: [400.0; 2],
            shape: AreaShape::Ellipse,
            clearing: 0.0,
            along: Vec::new(),
            offset: [3.0; 2],
            facing: None,
            clumping: 0.0,
            slope: None,
            height: None,
            scale: [1.0; 2],
            tint: [1.0; 3],
            lights: 1.0,
            light_range: None,
            light_shadows: false,
            shadow_only: false,
            float: None,
            drift: false,
            model: ModelHandle::default(),
        }
    }
}

impl ScatterSettings {
    /// The most that a scene may have.
    pub const MAX: usize = 64;
    /// The most props in all of a scene's scatters.
    pub const MAX_COUNT: u32 = 2_000_000;
    /// The most of them that may float.
    pub const MAX_FLOATING: u32 = 1024;
    const MAX_ROUTE_POINTS: usize = 1024;
    const MAX_ROUTE_M: f64 = 1e5;

    /// `float`, or what suits the kind.
    pub fn floats(&self) -> bool {
        self.float.unwrap_or(matches!(self.kind, PropKind::Boat | PropKind::Buoy | PropKind::Driftwood))
    }

    pub(super) fn validate_all(scatters: &[Self]) -> Result<(), Fault> {
        let (mut total, mut floating) = (0, 0);
        for (index, scatter) in scatters.iter().enumerate() {
            let (table, left) = (format!("scatter.{index}."), Self::MAX_COUNT - total);
            let most = format!("at most {left}: all scatters together may have {}", Self::MAX_COUNT);
            require(scatter.count <= left, &format!("{table}count"), scatter.count, &most)?;
            total += scatter.count;
            floating += if scatter.floats() { scatter.count } else { 0 };
            let most = format!("fewer: all scatters together may have {} that float", Self::MAX_FLOATING);
            require(floating <= Self::MAX_FLOATING, &format!("{table}count"), scatter.count, &most)?;
            scatter.validate(&table)?;
        }
        Ok(())
    }

    fn validate(&self, table: &str) -> Result<(), Fault> {
        let (slope, height) = (self.slope.unwrap_or_default(), self.height.unwrap_or_default());
        all_within(
            table,
            &[
                ("center", &self.center, -1e7..=1e7),
                ("size", &self.size, 0.01..=1e6),
                ("clearing", &[self.clearing], 0.0..=1e6),
                ("along", self.along.as_flattened(), -1e7..=1e7),
                ("offset", &self.offset, 0.0..=1e3),
                ("facing", self.facing.as_slice(), -1e6..=1e6),
                ("clumping", &[self.clumping], 0.0..=1.0),
                ("slope", &slope, 0.0..=90.0),
                ("height", &height, -1e6..=1e6),
                ("scale", &self.scale, 1e-3..=1e3),
                ("tint", &self.tint.map(f64::from), 0.0..=4.0),
                ("lights", &[self.lights.into()], 0.0..=1e6),
                ("light_range", self.light_range.as_slice(), 0.01..=1e6),
            ],
        )?;
        for (name, pair) in [("offset", self.offset), ("slope", slope), ("height", height), ("scale", self.scale)] {
            require(pair[0] <= pair[1], &format!("{table}{name}"), pair, "the least and then the greatest")?;
        }
        if matches!(self.kind, PropKind::Road | PropKind::Street) && self.path.is_some() {
            return Err(Fault::bad_value(Key::new(&format!("{table}path")), "cannot be used for a road"));
        }
        let length_m: f64 = self.along.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1])).sum();
        let is_route = self.along.len() <= Self::MAX_ROUTE_POINTS && (1.0..=Self::MAX_ROUTE_M).contains(&length_m);
        if is_route || (self.along.is_empty() && !self.kind.needs_route()) {
            return Ok(());
        }
        let (points, metres) = (Self::MAX_ROUTE_POINTS, Self::MAX_ROUTE_M);
        let reason = format!("must be a route of 2 to {points} places, each [east, north], and 1 to {metres} m long");
        Err(Fault::bad_value(Key::new(&format!("{table}along")), reason))
    }
}
