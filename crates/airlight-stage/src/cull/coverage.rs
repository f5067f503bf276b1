//! Tests boxes against the depth of an earlier frame, after Kasyan, Schulz and Sousa's coverage buffer.
//!
//! Scattering old depth into the new view leaves holes, and patching them hides things that show. So the sight lines
//! from the present camera to a box are taken into the old view instead. The box is hidden if all of them start in
//! front of what was drawn there, end behind it, and pass no step in depth wide enough to slip through.

use std::sync::Arc;

use glam::{DVec3, Mat3A, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4Swizzles};

use super::pyramid::{Cell, Pyramid};
use crate::viewpoint::Viewpoint;

/// The most cells along a side.
const MOST_CELLS: u32 = 256;
/// A gap narrower than this many pixels counts as closed.
const CLOSED_PIXELS: f32 = 0.1;
/// Surfaces closer than this to a camera may be clipped by its near plane.
const CLEARANCE_M: f32 = 0.25;
/// So that a box's own front does not hide it.
const DEPTH_SLACK: f32 = 1.001;
/// Each look at a wider rectangle may find nearer surfaces, which widen it again.
const MOST_LOOKS: usize = 4;

/// The camera that drew a depth buffer.
#[derive(Debug)]
pub(super) struct Lens {
    position_m: DVec3,
    /// To a pixel's column and row times depth, and depth.
    picture_from_offset: Mat3A,
    pixel_radians: f32,
    pixels: Vec2,
    pub cell_pixels: u32,
    pub cells: UVec2,
}

/// The least and greatest pixel coordinates.
type Rectangle = [Vec2; 2];

impl Lens {
    pub fn new(viewpoint: &Viewpoint, pixels: UVec2) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| viewpoint.faces[0].clip_from_offset.row(row).xyz());
        let (half, cell_pixels) = (0.5 * pixels.as_vec2(), pixels.max_element().div_ceil(MOST_CELLS).max(2));
        let rows = [(w + x) * half.x, (w - y) * half.y, w].map(Vec3A::from);
        Self {
            position_m: viewpoint.position_m,
            picture_from_offset: Mat3A::from_cols(rows[0], rows[1], rows[2]).transpose(),
            pixel_radians: viewpoint.pixel_radians,
            pixels: pixels.as_vec2(),
            cell_pixels,
            cells: pixels.map(|side| side.div_ceil(cell_pixels)),
        }
    }

    /// The middle of a box, and the least depth in it.
    fn middle(&self, low: Vec3, high: Vec3) -> (Vec3A, f32) {
        let middle = self.picture_from_offset * Vec3A::from(low.midpoint(high));
        (middle, middle.z - 0.5 * self.picture_from_offset.row(2).abs().dot((high - low).into()))
    }

    /// Of a box that is wholly ahead.
    fn outline(&self, low: Vec3, high: Vec3) -> Rectangle {
        let (first, size) = (self.picture_from_offset * Vec3A::from(low), high - low);
        let [x, y, z] = [0, 1, 2].map(|axis| self.picture_from_offset.col(axis) * size[axis]);
        let corners = [Vec3A::ZERO, x, y, x + y, z, x + z, y + z, x + y + z].map(|step| first + step);
        let grow = |[least, most]: Rectangle, pixel: Vec2| [least.min(pixel), most.max(pixel)];
        corners.iter().map(|corner| corner.xy() / corner.z).fold([Vec2::INFINITY, Vec2::NEG_INFINITY], grow)
    }

    /// The first and last cell under a rectangle, with a pixel to spare: depth is known only at pixels' centres.
    fn cells_under(&self, [least, most]: Rectangle) -> [UVec2; 2] {
        [least - 1.0, most + 1.0].map(|pixel| (pixel / self.cell_pixels as f32).as_uvec2().min(self.cells - 1))
    }

    /// The first and last cell that a box may have been drawn in, if any.
    pub fn footprint(&self, [low, high]: [Vec3; 2]) -> Option<[UVec2; 2]> {
        let (middle, least_m) = self.middle(low, high);
        let [least, most] = if least_m > 0.0 { self.outline(low, high) } else { [Vec2::ZERO, self.pixels] };
        let shows = 2.0 * middle.z > least_m && most.cmpge(Vec2::ZERO).all() && least.cmple(self.pixels).all();
        shows.then(|| self.cells_under([least, most]))
    }
}

/// One frame's depth, on the CPU.
#[derive(Debug)]
pub(super) struct Coverage {
    lens: Lens,
    pyramid: Pyramid,
}

impl Coverage {
    /// Nothing is taken to be in the `footprints`.
    pub fn new(lens: Lens, mut cells: Vec<Cell>, footprints: &[[UVec2; 2]]) -> Self {
        for (y, [first, last]) in footprints.iter().flat_map(|ends| (ends[0].y..=ends[1].y).map(move |y| (y, ends))) {
            let row = &mut cells[(y * lens.cells.x) as usize..];
            row[first.x as usize..=last.x as usize].iter_mut().for_each(|cell| cell.farthest = 0.0);
        }
        Self { pyramid: Pyramid::new(lens.cells, cells), lens }
    }

    /// `None` for a rectangle that reaches outside the picture.
    fn over(&self, rectangle @ [least, most]: Rectangle) -> Option<Cell> {
        (least.cmpge(Vec2::ZERO).all() && most.cmple(self.lens.pixels).all()).then(|| {
            let [first, last] = self.lens.cells_under(rectangle);
            self.pyramid.over(first, last)
        })
    }
}

/// A coverage buffer, and where the camera has gone since.
#[derive(Debug)]
pub(super) struct Reprojection {
    coverage: Arc<Coverage>,
    /// The present camera in the old picture's space.
    eye: Vec3A,
    /// Present pixels in an old one.
    zoom: f32,
}

impl Reprojection {
    pub fn new(coverage: Arc<Coverage>, viewpoint: &Viewpoint) -> Self {
        let lens = &coverage.lens;
        let eye = lens.picture_from_offset * (viewpoint.position_m - lens.position_m).as_vec3a();
        Self { eye, zoom: lens.pixel_radians / viewpoint.pixel_radians, coverage }
    }

    /// For a box of offsets from the present camera.
    pub fn hides(&self, low: Vec3, high: Vec3) -> bool {
        self.blocker(low, high).is_some()
    }

    /// What stops every sight line to a box.
    fn blocker(&self, low: Vec3, high: Vec3) -> Option<Cell> {
        let (Coverage { lens, .. }, eye) = (&*self.coverage, self.eye);
        let (middle, ahead_m) = lens.middle(low, high);
        let is_before_box = |cell: &Cell| cell.farthest * (ahead_m + eye.z) > DEPTH_SLACK;
        if ahead_m <= 0.0 {
            return None;
        }
        // Most boxes that show leave here, after one look.
        let mut met = self.coverage.over([(middle + eye).xy() / (middle + eye).z; 2]).filter(is_before_box)?;

        // A sight line that ends at a pixel, far away, is this far from it in the old picture for each unit of nearness.
        let ends = lens.outline(low, high);
        let drifts = ends.map(|pixel| eye.xy() - pixel * eye.z);
        for _ in 0..MOST_LOOKS {
            let nearest_m = met.nearest.recip();
            if nearest_m < eye.z + CLEARANCE_M {
                return None;
            }
            let [near, far] =
                [met.nearest, met.farthest].map(|nearness| [0, 1].map(|at| ends[at] + drifts[at] * nearness));
            let found = self.coverage.over([near[0].min(far[0]), near[1].max(far[1])]).filter(is_before_box)?;
            if found.nearest <= met.nearest && found.farthest >= met.farthest {
                let enlarged = self.zoom * (nearest_m / (nearest_m - eye.z)).max(1.0);
                let gap_pixels = found.crack * drifts[0].abs().max(drifts[1].abs()).length() * enlarged;
                return (gap_pixels <= CLOSED_PIXELS).then_some(found);
            }
            met = Cell { nearest: met.nearest.max(found.nearest), farthest: met.farthest.min(found.farthest), ..found };
        }
        None
    }
}
