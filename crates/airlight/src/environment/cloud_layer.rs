use super::Grid;
use super::range::{ANY_ANGLE, ASYMMETRY, COORDINATE, FRACTION, all_within, within};
use crate::Error;

settings! {
    /// A layer of cloud all round the planet. Heights, extinction and size that are left out follow from its kind.
    CloudLayer {
        /// Pairs it with a layer of another environment when blending, and keeps its drift when the list changes.
        name: String = String::new(),
        /// What sort of cloud it is.
        kind: CloudKind = CloudKind::Cumulus,
        /// Roughly the share of the ground that it covers, 0 to 1.
        coverage: f32 = 0.35,
        /// Height of the cloud base in metres, -1e4 to 1e5.
        base: Option<f32> = None,
        /// Height of the highest tops in metres, at least 10 above the base.
        top: Option<f32> = None,
        /// Per metre, in the cloud's core: 0 to 1.
        extinction: Option<f32> = None,
        /// The distance in metres from one large cloud to the next, 50 to 1e5.
        size: Option<f32> = None,
        /// Times the usual depth of billows and wisps, 0 to 2.
        erosion: f32 = 1.0,
        /// How much coverage differs from region to region, 0 to 1.
        variation: f32 = 0.5,
        /// Chooses among skies of the same sort.
        seed: u32 = 0,
        /// In metres a second, 0 to 1000. The drift is integrated, so the wind may change without a jump.
        wind_speed: f32 = 0.0,
        /// The azimuth that the wind blows from.
        wind_direction: f32 = 270.0,
        /// Metres east and north, added to the drift.
        offset: [f64; 2] = [0.0; 2],
        /// How fast shapes change, as the speed of their updraughts in metres a second: 0 to 1000.
        evolution: f32 = 1.0,
        /// Asymmetry of the main Henyey-Greenstein lobe, -0.95 to 0.98.
        g: f32 = 0.85,
        /// Asymmetry of the second lobe.
        back_g: f32 = -0.3,
        /// The second lobe's share, 0 to 1.
        back_weight: f32 = 0.0,
        /// Coverage from an image, in place of the procedural regions.
        weather_map: Option<WeatherMap> = None,
    }
}

choice! {
    /// The sort of cloud in a [`CloudLayer`].
    CloudKind {
        /// Heaps with flat bases and cauliflower tops: 1,200 to 3,200 m.
        Cumulus,
        /// An even sheet: 500 to 900 m.
        Stratus,
        /// A deck of rounded cells: 1,100 to 1,800 m.
        Stratocumulus,
        /// Storm towers with anvils: 900 to 9,500 m.
        Cumulonimbus,
        /// Thin streaks of ice, drawn out along the wind: 8,500 to 8,800 m.
        Cirrus,
    }
}

settings! {
    /// An image that says where a layer has cloud. It drifts with the wind, and its edges go on for ever.
    WeatherMap {
        /// One value deep, with x to the east and row 0 to the north. Its values multiply the layer's coverage.
        #[cfg_attr(feature = "serde", serde(skip))]
        #[cfg_attr(feature = "bevy_reflect019", reflect(ignore, clone))]
        image: Option<Grid> = None,
        /// Metres east and north of the origin.
        center: [f64; 2] = [0.0; 2],
        /// Metres from west to east and from south to north, 1 to 1e8.
        size: [f64; 2] = [50e3; 2],
    }
}

settings! {
    /// Artistic controls on the light in clouds and volumes. They are not physical, and 0 leaves the physics alone.
    CloudLook {
        /// Darkens edges that face the light (Schneider's powder term), 0 to 1.
        powder: f32 = 0.0,
        /// Replaces this share of the multiple scattering by Wrenninge's octaves, 0 to 1.
        octaves: f32 = 0.0,
    }
}

impl CloudLayer {
    /// The most layers that an environment may have.
    pub const MAX: usize = 8;

    /// A layer of the usual heights and density for its kind.
    pub fn new(kind: CloudKind, coverage: f32) -> Self {
        Self { kind, coverage, ..Self::default() }
    }

    /// The same layer with its kind's base, top, extinction and size written out, for an editor to show.
    #[must_use]
    pub fn explicit(&self) -> Self {
        let [base, top, extinction, size] = self.dimensions().map(Some);
        Self { base, top, extinction, size, ..self.clone() }
    }

    /// Base, top, extinction and size, with the kind's own where they are left out.
    pub(crate) fn dimensions(&self) -> [f32; 4] {
        let [base, thickness, extinction, size] = match self.kind {
            CloudKind::Cumulus => [1200.0, 2000.0, 0.1, 3200.0],
            CloudKind::Stratus => [500.0, 400.0, 0.04, 3000.0],
            CloudKind::Stratocumulus => [1100.0, 700.0, 0.05, 1600.0],
            CloudKind::Cumulonimbus => [900.0, 8600.0, 0.05, 14_000.0],
            CloudKind::Cirrus => [8500.0, 300.0, 0.0015, 9000.0],
        };
        let base = self.base.unwrap_or(base);
        [base, self.top.unwrap_or(base + thickness), self.extinction.unwrap_or(extinction), self.size.unwrap_or(size)]
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        let key = |field: &str| format!("cloud_layer[{index}].{field}");
        let [base, top, extinction, size] = self.dimensions();
        within(key("coverage"), self.coverage, FRACTION)?;
        within(key("base"), base, -1e4..=1e5)?;
        within(key("top"), top, base + 10.0..=2e5)?;
        within(key("extinction"), extinction, FRACTION)?;
        within(key("size"), size, 50.0..=1e5)?;
        within(key("erosion"), self.erosion, 0.0..=2.0)?;
        within(key("variation"), self.variation, FRACTION)?;
        within(key("wind_speed"), self.wind_speed, 0.0..=1000.0)?;
        within(key("wind_direction"), self.wind_direction, ANY_ANGLE)?;
        all_within(key("offset"), &self.offset, COORDINATE)?;
        within(key("evolution"), self.evolution, 0.0..=1000.0)?;
        validate_lobes(key, [self.g, self.back_g, self.back_weight])?;
        let Some(map) = &self.weather_map else { return Ok(()) };
        all_within(key("weather_map.center"), &map.center, COORDINATE)?;
        all_within(key("weather_map.size"), &map.size, 1.0..=1e8)?;
        match map.image.as_ref().map(Grid::size) {
            Some(size) if size[2] > 1 => {
                Err(Error::invalid(key("weather_map.image"), format!("{size:?}"), "one value deep"))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn validate_lobes<K: std::fmt::Display>(
    key: impl Fn(&'static str) -> K,
    [g, back_g, back_weight]: [f32; 3],
) -> Result<(), Error> {
    within(key("g"), g, ASYMMETRY)?;
    within(key("back_g"), back_g, ASYMMETRY)?;
    within(key("back_weight"), back_weight, FRACTION)
}

impl CloudLook {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("cloud_look.powder", self.powder, FRACTION)?;
        within("cloud_look.octaves", self.octaves, FRACTION)
    }
}
