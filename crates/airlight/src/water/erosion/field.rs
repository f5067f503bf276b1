//! Heights on a grid, and the ways of moving sand over it that neither make nor lose any.

const SLUMP_ROUNDS: u32 = 16;

/// Heights in metres, in rows.
#[derive(Clone)]
pub(super) struct Field {
    pub size: [usize; 2],
    pub spacing_m: [f64; 2],
    pub heights: Vec<f64>,
}

/// What lies between two neighbouring cells.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub axis: usize,
    /// The second is the further along the axis.
    pub cells: [usize; 2],
}

/// How sand crosses a face in one step.
pub(super) struct Flow {
    /// The diffusivity times the step.
    pub spread_m2: f64,
    /// The slope along the axis at which none crosses.
    pub rest_slope: f64,
}

impl Field {
    fn strides(&self) -> [usize; 2] {
        [1, self.size[0]]
    }

    /// The faces along an axis, in the order of memory.
    fn faces(&self, axis: usize) -> impl DoubleEndedIterator<Item = Face> + use<> {
        let ([columns, rows], stride) = (self.size, self.strides()[axis]);
        let firsts = (0..rows - axis).flat_map(move |row| row * columns..(row + 1) * columns + axis - 1);
        firsts.map(move |first| Face { axis, cells: [first, first + stride] })
    }

    pub fn slope(&self, face: Face) -> f64 {
        (self.heights[face.cells[1]] - self.heights[face.cells[0]]) / self.spacing_m[face.axis]
    }

    /// The size of the whole gradient at a face.
    pub fn steepness(&self, face: Face) -> f64 {
        let (across, [first, second]) = (1 - face.axis, face.cells);
        let stride = self.strides()[across];
        let [back, on] = self.has_neighbours(first, across).map(usize::from);
        let rise = |cell: usize| self.heights[cell + on * stride] - self.heights[cell - back * stride];
        let slope_across = (rise(first) + rise(second)) / (2.0 * (back + on) as f64 * self.spacing_m[across]);
        (self.slope(face).powi(2) + slope_across.powi(2)).sqrt()
    }

    /// One backward Euler step along each axis in turn, by Thomas's algorithm. A step of any length is stable. The
    /// unknowns are what crosses each face, so a cell whose faces are closed keeps its height to the last bit.
    pub fn diffuse(&mut self, flow: impl Fn(Face) -> Flow) {
        for axis in 0..2 {
            let spacing_m = self.spacing_m[axis];
            // Each face's terms are kept at its second cell, so the first cell of a line has zeros.
            let mut eliminated = vec![(0.0, 0.0); self.heights.len()];
            self.faces(axis).for_each(|face| {
                let Flow { spread_m2, rest_slope } = flow(face);
                if spread_m2 > 0.0 {
                    let (coupling, moved_m) = eliminated[face.cells[0]];
                    let coupling = spread_m2 / (spacing_m * spacing_m + spread_m2 * (2.0 - coupling));
                    let excess_m = (self.slope(face) - rest_slope) * spacing_m;
                    eliminated[face.cells[1]] = (coupling, coupling * (excess_m + moved_m));
                }
            });
            self.faces(axis).rev().for_each(|face| {
                let moved_m = eliminated[face.cells[1]].1;
                let before = &mut eliminated[face.cells[0]];
                before.1 += before.0 * moved_m;
                self.carry_back(face, moved_m);
            });
        }
    }

    /// Lets sand slide over every face that is steeper than its limit, for a bounded number of rounds.
    pub fn slump(&mut self, limit: impl Fn(Face) -> f64) {
        let is_steep = |face: &Face| self.slope(*face).abs() > limit(*face);
        let mut sliding: Vec<Face> = (0..2).flat_map(|axis| self.faces(axis)).filter(is_steep).collect();
        for _ in 0..SLUMP_ROUNDS {
            let mut moved = Vec::new();
            for face in sliding {
                let (slope, limit) = (self.slope(face), limit(face));
                if slope.abs() > 1.02 * limit {
                    self.carry_back(face, 0.5 * (slope - limit.copysign(slope)) * self.spacing_m[face.axis]);
                    moved.extend(face.cells);
                }
            }
            moved.sort_unstable();
            moved.dedup();
            sliding = moved.into_iter().flat_map(|cell| self.faces_of(cell)).collect();
        }
    }

    fn faces_of(&self, cell: usize) -> impl Iterator<Item = Face> + use<> {
        let sides = [0, 1].map(|axis| {
            let stride = self.strides()[axis];
            self.has_neighbours(cell, axis)
                .into_iter()
                .zip([cell.wrapping_sub(stride), cell])
                .filter(|(has, _)| *has)
                .map(move |(_, first)| Face { axis, cells: [first, first + stride] })
        });
        sides.into_iter().flatten()
    }

    /// Whether there is a cell before this one along an axis, and one after it.
    fn has_neighbours(&self, cell: usize, axis: usize) -> [bool; 2] {
        let place = cell / self.strides()[axis] % self.size[axis];
        [place > 0, place + 1 < self.size[axis]]
    }

    fn carry_back(&mut self, face: Face, height_m: f64) {
        self.heights[face.cells[0]] += height_m;
        self.heights[face.cells[1]] -= height_m;
    }
}

/// The samples of a grid of `size` at those of another with the same corners, in rows.
pub(super) fn resampled(
    size: [usize; 2],
    sample: impl Fn(usize) -> f64,
    new_size: [usize; 2],
) -> impl Iterator<Item = f64> {
    let place = move |axis: usize, at: usize| {
        let place = (at * (size[axis] - 1)) as f64 / (new_size[axis] - 1) as f64;
        let before = (place as usize).min(size[axis] - 2);
        (before, place - before as f64)
    };
    (0..new_size[1]).flat_map(move |row| (0..new_size[0]).map(move |column| (place(0, column), place(1, row)))).map(
        move |((column, east), (row, south))| {
            let first = row * size[0] + column;
            let along = |cell: usize| (1.0 - east) * sample(cell) + east * sample(cell + 1);
            (1.0 - south) * along(first) + south * along(first + size[0])
        },
    )
}
