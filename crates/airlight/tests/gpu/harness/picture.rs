//! Pictures on the CPU, and how they are compared.

use glam::{Vec3, Vec4};

/// Row by row from the top.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<Vec4>,
}

impl Picture {
    pub fn from_fn(size: [u32; 2], pixel: impl Fn(u32, u32) -> Vec4) -> Self {
        Self { size, pixels: (0..size[0] * size[1]).map(|index| pixel(index % size[0], index / size[0])).collect() }
    }

    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    pub fn rgb(&self, x: u32, y: u32) -> Vec3 {
        self.at(x, y).truncate()
    }

    /// Each pixel's place and colour.
    pub fn colors(&self) -> impl Iterator<Item = (u32, u32, Vec3)> {
        (0..).zip(&self.pixels).map(|(index, pixel)| (index % self.size[0], index / self.size[0], pixel.truncate()))
    }

    pub fn mean(&self) -> Vec3 {
        self.pixels.iter().sum::<Vec4>().truncate() / self.pixels.len() as f32
    }

    pub fn crop(&self, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self::from_fn(size, |x, y| self.at(origin[0] + x, origin[1] + y))
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::from_fn(self.size, |x, y| self.at(x, y) - other.at(x, y))
    }

    /// The means of squares of `side` pixels.
    pub fn shrunk(&self, side: u32) -> Self {
        let size = self.size.map(|pixels| pixels / side);
        Self::from_fn(size, |x, y| self.crop([x * side, y * side], [side; 2]).mean().extend(1.0))
    }

    /// The root of the mean squared error, as a share of the mean expected light.
    pub fn relative_rmse(&self, expected: &Self) -> f32 {
        let squares = self.minus(expected).colors().map(|(.., error)| error.length_squared()).sum::<f32>();
        (squares / self.pixels.len() as f32).sqrt() / expected.mean().length()
    }

    /// The greatest difference in any colour of any pixel.
    pub fn worst_difference(&self, other: &Self) -> f32 {
        self.minus(other).colors().map(|(.., error)| error.abs().max_element()).max_by(f32::total_cmp).unwrap()
    }

    pub fn is_finite(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.is_finite())
    }

    /// The absolute error of all pixels, as a share of all the expected light.
    pub fn summed_error(&self, expected: &Self) -> f32 {
        let errors = self.minus(expected).colors().map(|(.., error)| error.abs().element_sum()).sum::<f32>();
        errors / (expected.mean().element_sum() * self.pixels.len() as f32)
    }

    /// The median error of the pixels that have at least a tenth of the mean light, each as a share of its own.
    pub fn median_error(&self, expected: &Self) -> f32 {
        let lit = expected.colors().filter(|(.., color)| color.element_sum() > 0.1 * expected.mean().element_sum());
        let mut errors: Vec<_> =
            lit.map(|(x, y, color)| (self.rgb(x, y) - color).abs().element_sum() / color.element_sum()).collect();
        errors.sort_by(f32::total_cmp);
        errors[errors.len() / 2]
    }

    /// Every pixel's colour is within `tolerance`, as a share of the expected one. Pixels below a hundredth of the
    /// mean are judged as if they were that bright.
    #[track_caller]
    pub fn assert_matches(&self, expected: &Self, tolerance: f32, what: &str) {
        assert_eq!(self.size, expected.size, "{what}");
        let floor = (0.01 * expected.mean().element_sum()).max(f32::MIN_POSITIVE);
        let errors = self.colors().map(|(x, y, found)| {
            ((found - expected.rgb(x, y)).abs().element_sum() / expected.rgb(x, y).element_sum().max(floor), x, y)
        });
        let (error, x, y) = errors.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())).unwrap();
        assert!(
            error <= tolerance,
            "{what}: pixel {x}, {y} is {} for {}, off by {error} (limit {tolerance})",
            self.rgb(x, y),
            expected.rgb(x, y)
        );
    }
}

/// Prints the figure too, so that `--nocapture` shows how much room is left.
#[track_caller]
pub fn assert_at_most(figure: f32, limit: f32, what: &str) {
    println!("{what}: {figure:.4} (limit {limit})");
    assert!(figure <= limit, "{what}: {figure} (limit {limit})");
}

/// The error summed over the colours is within `tolerance`, as a share of the expected sum.
#[track_caller]
pub fn assert_close(found: Vec3, expected: Vec3, tolerance: f32, what: &str) {
    let (error, scale) = ((found - expected).abs().element_sum(), expected.abs().element_sum());
    assert!(error <= tolerance * scale, "{what}: {found} for {expected}, off by {} (limit {tolerance})", error / scale);
}
