use super::cloud_layer::validate_lobes;
use super::pose::{EXTENT, rotation, validate_pose};
use super::range::{FRACTION, LIGHT, all_within, direction, item_key, within};
use super::{Appearance, Grid, Space};
use crate::Error;
use glam::{DMat3, DVec3};
use std::borrow::Cow;

settings! {
    /// A box or ellipsoid of fog, smoke or cloud. Media add where they overlap.
    Volume {
        /// Pairs it with a volume of another environment when blending, and lets an exclusion remove it.
        name: String = String::new(),
        /// Its outline.
        shape: VolumeShape = VolumeShape::Box,
        /// In the host's axes and units.
        center: [f64; 3] = [0.0; 3],
        /// Full extents in metres along the host's axes before it is turned, 1e-3 to 1e7.
        size: [f64; 3] = [100.0; 3],
        /// Turns it clockwise seen from above, after `roll` and `pitch`.
        yaw: f32 = 0.0,
        /// Raises its north end.
        pitch: f32 = 0.0,
        /// Lowers its east side.
        roll: f32 = 0.0,
        /// Its three edges as vectors in metres, in place of `size`. This allows any affine transform.
        edges: Option<[[f64; 3]; 3]> = None,
        /// Per metre, times the grid's value where there is one: 0 to 1000.
        extinction: f32 = 0.02,
        /// The share of extinction that is scattering.
        albedo: [f32; 3] = [1.0; 3],
        /// Asymmetry of the main Henyey-Greenstein lobe, -0.95 to 0.98.
        g: f32 = 0.85,
        /// Asymmetry of the second lobe.
        back_g: f32 = -0.3,
        /// The second lobe's share, 0 to 1.
        back_weight: f32 = 0.0,
        /// The width in metres, inward from its outline, over which it fades in: 0 to 1e7.
        edge: f32 = 0.0,
        /// Per metre along `falloff_direction`, 0 to 100. It has its full extinction at its furthest point back.
        falloff: f32 = 0.0,
        /// The way in which it thins, in the host's axes. It does not turn with the volume. Without one, up.
        falloff_direction: Option<[f32; 3]> = None,
        /// How uneven it is, 0 to 1. Its mean density stays the same.
        noise: f32 = 0.0,
        /// The width in metres of the largest wisps, 0.01 to 1e5.
        noise_size: f32 = 10.0,
        /// How the wisps drift, in metres a second along the host's axes: -1000 to 1000.
        wind: [f32; 3] = [0.0; 3],
        /// The radiance that it glows with where it is opaque, 0 to 1e9. The glow lights nothing else.
        emission: [f32; 3] = [0.0; 3],
        /// Times the extinction, for each colour: 0 to 1. What a colour lacks passes through, as in stained glass.
        /// A volume with a grid has no tint.
        tint: [f32; 3] = [1.0; 3],
        /// Solves `extinction`, `tint`, `emission` and `albedo` from two colours, in place of those keys.
        appearance: Option<Appearance> = None,
        /// Densities that fill its box: cell-centred, trilinear, and clamped at the edges.
        #[cfg_attr(feature = "serde", serde(skip))]
        #[cfg_attr(feature = "bevy_reflect019", reflect(ignore, clone))]
        grid: Option<Grid> = None,
    }
}

choice! {
    /// The outline of a [`Volume`].
    VolumeShape {
        /// All of its extents.
        Box,
        /// The ellipsoid inside them.
        Ellipsoid,
    }
}

impl Volume {
    /// The most volumes that an environment may have.
    pub const MAX: usize = 4096;
    /// The most of them that may have a grid.
    pub const MAX_WITH_GRIDS: usize = 64;

    /// The centre and half edges of its box, in metres from the origin.
    pub(crate) fn cube(&self, space: &Space) -> (DVec3, DMat3) {
        let edges =
            self.edges.map_or(DMat3::from_diagonal(self.size.into()), |edges| DMat3::from_cols_array_2d(&edges));
        (space.metres_from_origin(self.center), rotation(space, [self.yaw, self.pitch, self.roll]) * edges * 0.5)
    }

    /// With its `appearance` turned into coefficients.
    pub(crate) fn solved(&self) -> Cow<'_, Self> {
        let Some(solution) = self.appearance.as_ref().and_then(|wanted| wanted.solve().ok()) else {
            return Cow::Borrowed(self);
        };
        let extinction = solution.extinction.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        let tint = solution.extinction.map(|channel| channel / extinction);
        let emission = solution.emission;
        Cow::Owned(Self { extinction, tint, emission, albedo: [0.0; 3], appearance: None, ..self.clone() })
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("volume", index);
        validate_pose(key, self.center, self.size, [self.yaw, self.pitch, self.roll])?;
        if let Some(edges) = &self.edges {
            let matrix = DMat3::from_cols_array_2d(edges);
            let lengths = [0, 1, 2].map(|axis| matrix.col(axis).length());
            let squareness = matrix.determinant().abs() / lengths.iter().product::<f64>();
            if !(lengths.iter().all(|length| EXTENT.contains(length)) && squareness > 1e-4) {
                let expected = "three vectors of 1e-3 to 1e7 metres that are not in one plane";
                return Err(Error::invalid(key("edges").to_string(), format!("{edges:?}"), expected));
            }
        }
        within(key("extinction"), self.extinction, 0.0..=1000.0)?;
        all_within(key("albedo"), &self.albedo, FRACTION)?;
        within(key("edge"), self.edge, 0.0..=1e7)?;
        within(key("falloff"), self.falloff, 0.0..=100.0)?;
        self.falloff_direction.map_or(Ok(()), |way| direction(key("falloff_direction"), way))?;
        within(key("noise"), self.noise, FRACTION)?;
        within(key("noise_size"), self.noise_size, 0.01..=1e5)?;
        all_within(key("wind"), &self.wind, -1000.0..=1000.0)?;
        all_within(key("emission"), &self.emission, LIGHT)?;
        all_within(key("tint"), &self.tint, FRACTION)?;
        if self.grid.is_some() && (self.tint != [1.0; 3] || self.appearance.is_some()) {
            let field = if self.appearance.is_some() { "appearance" } else { "tint" };
            return Err(Error::invalid(key(field).to_string(), "set", "left out of a volume with a grid"));
        }
        self.appearance.as_ref().map_or(Ok(()), |wanted| wanted.validate(index))?;
        validate_lobes(key, [self.g, self.back_g, self.back_weight])
    }
}
