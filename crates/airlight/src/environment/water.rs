use super::range::{ANY_ANGLE, COORDINATE, all_within, at_most, item_key, within};
use super::{Bed, Swell};
use crate::Error;

settings! {
    /// A body of water. It is an ocean, unless it has an `outline`, which makes it a lake, or a `course`, which makes it
    /// a river. Its index of refraction is 1.333.
    Water {
        /// Pairs it with its like in a blend.
        name: String = String::new(),
        /// Supplies `absorption`, `scattering` and `g` where they are left out.
        kind: WaterKind = WaterKind::ClearOcean,
        /// The mean surface's height in metres, -1e5 to 1e5. An ocean follows a round planet, and a lake lies flat in
        /// the host's axes. A river takes its heights from its course.
        level: f64 = 0.0,
        /// Per metre, 0 to 100.
        absorption: Option<[f32; 3]> = None,
        /// Per metre, 0 to 100.
        scattering: Option<[f32; 3]> = None,
        /// The mean cosine of scattering, 0 to 0.95.
        g: Option<f32> = None,
        /// In metres a second, 10 m above the water: 0 to 40. At 0, with no swell or flow, the surface is flat.
        wind_speed: f32 = 5.0,
        /// The azimuth that the wind blows from.
        wind_direction: f32 = 270.0,
        /// The metres of open water that the wind has crossed, 1 to 1e7. Without it, 100 km for an ocean, a lake's own
        /// breadth, or ten times a river's.
        fetch: Option<f32> = None,
        /// How far water gathers toward the crests, 0 to 1.5. At 1 it moves in true circles.
        choppiness: f32 = 1.0,
        /// Not physical: times the foam, 0 to 4.
        foam: f32 = 1.0,
        /// Chooses the waves.
        seed: u32 = 0,
        /// Long waves from weather far away.
        swell: Option<Swell> = None,
        /// The ground under it, on which waves shoal and break. One water may have one, and no river.
        bed: Option<Bed> = None,
        /// A lake's corners, in metres east and north of the origin: 3 to [`Water::MAX_POINTS`]. Draw it wide, and let
        /// the host's ground make the shore.
        outline: Vec<[f64; 2]> = Vec::new(),
        /// A smooth curve through 2 to [`Water::MAX_POINTS`] points, from upstream down.
        course: Vec<RiverPoint> = Vec::new(),
        /// How many metres below its surface a lake or river ends, 0.01 to 1e4. A cave under that is dry.
        depth: f32 = 50.0,
    }
}

settings! {
    /// A point on the middle of a river's surface.
    RiverPoint {
        /// In the host's axes and units.
        position: [f64; 3] = [0.0; 3],
        /// In metres, 0.1 to 1e4. Make it wide enough to reach into the banks.
        width: f32 = 10.0,
        /// Of the flow, in metres a second: 0.05 to 20. From about 2 it runs white.
        speed: f32 = 1.0,
    }
}

choice! {
    /// What is in the water.
    WaterKind {
        /// Deep blue, and clear for 40 m.
        ClearOcean,
        /// Blue-green, and clear for 10 m.
        Coastal,
        /// Dark green, and clear for 4 m.
        Lake,
        /// Brown, and opaque within half a metre.
        MuddyRiver,
    }
}

impl WaterKind {
    /// Absorption, scattering and g. Pure water's absorption is Pope and Fry's (1997), averaged over each colour.
    fn optics(self) -> ([f32; 3], [f32; 3], f32) {
        match self {
            Self::ClearOcean => ([0.34, 0.054, 0.025], [0.018, 0.03, 0.04], 0.8),
            Self::Coastal => ([0.36, 0.075, 0.075], [0.1, 0.11, 0.12], 0.85),
            Self::Lake => ([0.45, 0.25, 0.5], [0.25, 0.27, 0.3], 0.85),
            Self::MuddyRiver => ([1.0, 1.3, 2.7], [5.5, 5.5, 5.5], 0.8),
        }
    }
}

impl Water {
    /// The most waters that an environment may have.
    pub const MAX: usize = 16;
    /// The most points of one outline or course.
    pub const MAX_POINTS: usize = 64;

    /// An ocean of this kind at `level` metres.
    pub fn new(kind: WaterKind, level: f64) -> Self {
        Self { kind, level, ..Self::default() }
    }

    /// The same with what follows its kind and its size written out, for an editor to show.
    #[must_use]
    pub fn explicit(&self) -> Self {
        let (absorption, scattering, g) = self.optics();
        let (absorption, scattering) = (Some(absorption), Some(scattering));
        Self { absorption, scattering, g: Some(g), fetch: Some(self.fetch_m()), ..self.clone() }
    }

    /// Absorption, scattering and g.
    pub(crate) fn optics(&self) -> ([f32; 3], [f32; 3], f32) {
        let (absorption, scattering, g) = self.kind.optics();
        (self.absorption.unwrap_or(absorption), self.scattering.unwrap_or(scattering), self.g.unwrap_or(g))
    }

    pub(crate) fn fetch_m(&self) -> f32 {
        let corners = || self.outline.iter().map(|corner| glam::DVec2::from(*corner));
        let breadth_m = corners().reduce(glam::DVec2::max).zip(corners().reduce(glam::DVec2::min));
        let of_lake = breadth_m.map(|(high, low)| (high - low).element_sum() as f32 / 2.0);
        let of_river = self.course.iter().map(|point| 10.0 * point.width).reduce(f32::max);
        self.fetch.or(of_lake).or(of_river).unwrap_or(100e3).clamp(1.0, 1e7)
    }

    pub(super) fn validate_all(waters: &[Self]) -> Result<(), Error> {
        at_most("water", waters.len(), Self::MAX)?;
        if let Some((index, _)) = waters.iter().enumerate().filter(|(_, water)| water.bed.is_some()).nth(1) {
            let key = item_key("water", index)("bed").to_string();
            return Err(Error::invalid(key, "given", "left out, since only one water may have a bed"));
        }
        waters.iter().enumerate().try_for_each(|(index, water)| water.validate(index))
    }

    fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("water", index);
        let (absorption, scattering, g) = self.optics();
        within(key("level"), self.level, -1e5..=1e5)?;
        all_within(key("absorption"), &absorption, 0.0..=100.0)?;
        all_within(key("scattering"), &scattering, 0.0..=100.0)?;
        within(key("g"), g, 0.0..=0.95)?;
        within(key("wind_speed"), self.wind_speed, 0.0..=40.0)?;
        within(key("wind_direction"), self.wind_direction, ANY_ANGLE)?;
        within(key("fetch"), self.fetch.unwrap_or(1.0), 1.0..=1e7)?;
        within(key("choppiness"), self.choppiness, 0.0..=1.5)?;
        within(key("foam"), self.foam, 0.0..=4.0)?;
        within(key("depth"), self.depth, 0.01..=1e4)?;
        self.swell.as_ref().map_or(Ok(()), |swell| swell.validate(index))?;
        self.bed.as_ref().map_or(Ok(()), |bed| bed.validate(index))?;
        for (field, count, least) in [("outline", self.outline.len(), 3), ("course", self.course.len(), 2)] {
            at_most(key(field), count, Self::MAX_POINTS)?;
            if (1..least).contains(&count) {
                let expected = format!("a list of at least {least}");
                return Err(Error::invalid(key(field).to_string(), format!("a list of {count}"), expected));
            }
        }
        all_within(key("outline"), self.outline.as_flattened(), -1e7..=1e7)?;
        for (at, point) in self.course.iter().enumerate() {
            all_within(format_args!("{}[{at}].position", key("course")), &point.position, COORDINATE)?;
            within(format_args!("{}[{at}].width", key("course")), point.width, 0.1..=1e4)?;
            within(format_args!("{}[{at}].speed", key("course")), point.speed, 0.05..=20.0)?;
        }
        let of_still_water =
            [("outline", !self.outline.is_empty()), ("bed", self.bed.is_some()), ("swell", self.swell.is_some())];
        match of_still_water.into_iter().find(|(_, is_given)| *is_given && !self.course.is_empty()) {
            Some((field, _)) => {
                Err(Error::invalid(key(field).to_string(), "given", "left out where there is a course"))
            }
            None => Ok(()),
        }
    }
}

impl RiverPoint {
    /// A point where the river is `width` metres wide and flows at `speed` metres a second.
    pub fn new(position: [f64; 3], width: f32, speed: f32) -> Self {
        Self { position, width, speed }
    }
}
