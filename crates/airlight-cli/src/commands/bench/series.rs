//! Times over many frames, and their percentiles.

use serde_json::{Value, json};

/// Milliseconds of one named thing in each frame. They are 0 where it did not run.
pub struct Series {
    pub name: String,
    frames_ms: Vec<f64>,
}

/// Series in the order in which they first came up.
pub struct SeriesSet {
    frames: usize,
    pub all: Vec<Series>,
}

impl SeriesSet {
    pub fn new(frames: usize) -> Self {
        Self { frames, all: Vec::new() }
    }

    pub fn add(&mut self, name: &str, frame: usize, duration_ms: f64) {
        let index = self.all.iter().position(|series| series.name == name).unwrap_or_else(|| {
            self.all.push(Series { name: name.into(), frames_ms: vec![0.0; self.frames] });
            self.all.len() - 1
        });
        self.all[index].frames_ms[frame] += duration_ms;
    }

    /// 0 if it never came up.
    pub fn median_ms(&self, name: &str) -> f64 {
        self.all.iter().find(|series| series.name == name).map_or(0.0, |series| series.percentile_ms(50))
    }

    pub fn to_json(&self) -> Value {
        let entry = |series: &Series| {
            let [median, mean, worst] = series.summary_ms();
            (series.name.clone(), json!({ "median_ms": median, "mean_ms": mean, "p99_ms": worst }))
        };
        Value::Object(self.all.iter().map(entry).collect())
    }

    pub fn to_table(&self, heading: &str) -> String {
        let row = |series: &Series| {
            let [median, mean, worst] = series.summary_ms();
            format!("{:<36} {median:>10.4} {mean:>10.4} {worst:>10.4}\n", series.name)
        };
        let rows: String = self.all.iter().map(row).collect();
        format!("{heading:<36} {:>10} {:>10} {:>10}\n{rows}", "median ms", "mean ms", "99% ms")
    }
}

impl Series {
    /// The median, the mean and the 99th percentile. Only the mean counts work that is done every few frames.
    fn summary_ms(&self) -> [f64; 3] {
        let mean_ms = self.frames_ms.iter().sum::<f64>() / self.frames_ms.len() as f64;
        [self.percentile_ms(50), mean_ms, self.percentile_ms(99)]
    }

    /// By nearest rank.
    fn percentile_ms(&self, percent: usize) -> f64 {
        let mut sorted = self.frames_ms.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * percent).div_ceil(100) - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_add_up_and_absence_counts_as_zero() {
        let mut set = SeriesSet::new(200);
        for frame in 0..200 {
            set.add("twice", frame, 200.0 - frame as f64);
            set.add("twice", frame, 0.5);
        }
        (0..10).for_each(|frame| set.add("seldom", frame, 3.0));
        let expected = json!({
            "twice": { "median_ms": 100.5, "mean_ms": 101.0, "p99_ms": 198.5 },
            "seldom": { "median_ms": 0.0, "mean_ms": 0.15, "p99_ms": 3.0 },
        });
        assert_eq!(set.to_json(), expected);
    }
}
