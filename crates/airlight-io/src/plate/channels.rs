//! Decides which of an EXR's channels are the picture and which is its depth.
//!
//! Names are dotted paths, such as `ViewLayer.Depth.Z`. Colour and depth belong together when they are of the same
//! view and their paths agree but for the words that name the pass.

use super::{Selection, exr_file::ExrFile, is_background};
use crate::ReadError;

/// What renderers call the finished picture.
const BEAUTY_WORDS: [&str; 5] = ["combined", "rgba", "rgb", "beauty", "image"];
/// What they call depth.
const DEPTH_WORDS: [&str; 5] = ["depth", "z", "zdepth", "vrayzdepth", "pz"];
/// The name of the layer whose channels have no prefix.
const BARE_LAYER: &str = "RGB";

/// Where a channel is in the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub part: usize,
    pub index: usize,
}

pub(super) struct Channel {
    pub place: Place,
    /// Unique in the file: in a multipart file it starts with the part's name.
    pub name: String,
    /// The stored name up to its last dot, in lower case and split at the dots.
    path: Vec<String>,
    /// The stored name after its last dot, in lower case.
    leaf: String,
    view: Option<String>,
}

pub(super) struct ColorLayer {
    pub name: String,
    pub rgb: [Place; 3],
    pub alpha: Option<Place>,
    path: Vec<String>,
    view: Option<String>,
}

impl Channel {
    fn is_sibling(&self, other: &Self) -> bool {
        self.place.part == other.place.part && self.path == other.path
    }

    fn has_word(&self, words: &[&str]) -> bool {
        self.name.to_lowercase().split('.').any(|word| words.contains(&word))
    }

    fn is_alpha(&self) -> bool {
        matches!(self.leaf.as_str(), "a" | "alpha")
    }
}

impl ColorLayer {
    pub fn is_bare(&self) -> bool {
        self.path.is_empty()
    }

    fn is_beauty(&self) -> bool {
        self.is_bare() || self.path.iter().any(|word| BEAUTY_WORDS.contains(&word.as_str()))
    }

    fn pairs_with(&self, depth: &Channel) -> bool {
        fn stem(path: &[String]) -> impl Iterator<Item = &String> {
            path.iter().filter(|word| !BEAUTY_WORDS.contains(&word.as_str()) && !DEPTH_WORDS.contains(&word.as_str()))
        }
        self.view == depth.view && stem(&self.path).eq(stem(&depth.path))
    }
}

/// A file's channels, and the colour layers that they form.
pub(super) struct Catalogue {
    channels: Vec<Channel>,
    layers: Vec<ColorLayer>,
}

impl Catalogue {
    pub fn of(file: &ExrFile) -> Self {
        let mut channels = Vec::new();
        for (part, contents) in file.parts().iter().enumerate() {
            let part_name = contents.attributes.layer_name.as_ref().filter(|_| file.parts().len() > 1);
            let prefix = part_name.map_or(String::new(), |name| format!("{name}."));
            for (index, channel) in contents.channel_data.list.iter().enumerate() {
                let stored = channel.name.to_string();
                let mut path: Vec<String> = stored.to_lowercase().split('.').map(String::from).collect();
                let leaf = path.pop().unwrap_or_default();
                let name = if stored.starts_with(&prefix) { stored } else { format!("{prefix}{stored}") };
                let view = contents.attributes.view_name.as_ref().map(ToString::to_string);
                channels.push(Channel { place: Place { part, index }, name, path, leaf, view });
            }
        }
        let layers = channels.iter().filter_map(|channel| layer_led_by(channel, &channels)).collect();
        Self { channels, layers }
    }

    pub fn channel_names(&self) -> Vec<String> {
        names(&self.channels)
    }

    pub fn layer_named(&self, name: &str) -> Option<&ColorLayer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    pub fn color_and_depth(&self, selection: &Selection) -> Result<(&ColorLayer, &Channel), ReadError> {
        let (layers, depths) = (self.color_candidates(selection)?, self.depth_candidates(selection)?);
        if depths.is_empty() {
            return Err(ReadError::NoDepth { channels: self.channel_names() });
        }
        let layer = best_layer(layers, &depths).map_err(|error| match depths.len() {
            1 => error,
            _ => ReadError::AmbiguousDepth { candidates: names(depths.iter().copied()) },
        })?;
        Ok((layer, only_depth(preferring(depths, |depth| layer.pairs_with(depth)))?))
    }

    pub fn color(&self, selection: &Selection) -> Result<&ColorLayer, ReadError> {
        best_layer(self.color_candidates(selection)?, &self.depth_candidates(&Selection::default())?)
    }

    /// The only channel, or else the picture's red.
    pub fn grey(&self) -> Result<Place, ReadError> {
        match &self.channels[..] {
            [only] => Ok(only.place),
            _ => Ok(self.color(&Selection::default())?.rgb[0]),
        }
    }

    /// The depth in a file that was saved to hold it.
    pub fn depth(&self, selection: &Selection, file: &ExrFile) -> Result<&Channel, ReadError> {
        let named = self.depth_candidates(selection)?;
        if !named.is_empty() {
            return only_depth(named);
        }
        let repeats_red = |channel: &Channel| {
            self.layers.iter().any(|layer| {
                let is_copy = layer.rgb[0] != channel.place && layer.rgb.contains(&channel.place);
                is_copy && nearly_equal(file, layer.rgb[0], channel.place)
            })
        };
        only_depth(self.channels.iter().filter(|channel| !channel.is_alpha() && !repeats_red(channel)).collect())
    }

    fn color_candidates(&self, selection: &Selection) -> Result<Vec<&ColorLayer>, ReadError> {
        let wanted = selection.layer.as_deref();
        if let Some(layer) = wanted.and_then(|name| self.layer_named(name)) {
            return Ok(vec![layer]);
        }
        let prefix = wanted.map_or(String::new(), |name| format!("{name}."));
        let within: Vec<_> = self.layers.iter().filter(|layer| layer.name.starts_with(&prefix)).collect();
        if within.is_empty() {
            let layers = self.layers.iter().map(|layer| layer.name.clone());
            let available = if self.layers.is_empty() { self.channel_names() } else { layers.collect() };
            return Err(ReadError::NotFound {
                kind: "colour layer",
                name: wanted.unwrap_or(BARE_LAYER).into(),
                available,
            });
        }
        Ok(preferring(within, |layer| layer.is_beauty()))
    }

    fn depth_candidates(&self, selection: &Selection) -> Result<Vec<&Channel>, ReadError> {
        if let Some(name) = &selection.depth_channel {
            let missing =
                || ReadError::NotFound { kind: "channel", name: name.clone(), available: self.channel_names() };
            return Ok(vec![self.channels.iter().find(|channel| &channel.name == name).ok_or_else(missing)?]);
        }
        let is_vector = |channel: &Channel| self.channels.iter().any(|x| x.leaf == "x" && x.is_sibling(channel));
        // A depth pass saved as a colour repeats itself, so its first component stands for it.
        let is_repeat = |channel: &Channel| matches!(channel.leaf.as_str(), "g" | "b" | "green" | "blue");
        let is_depth = |channel: &&Channel| {
            channel.has_word(&DEPTH_WORDS)
                && !(channel.has_word(&["mist", "normal"]) || channel.is_alpha())
                && !(is_vector(channel) || is_repeat(channel))
        };
        let found = self.channels.iter().filter(is_depth).collect();
        Ok(preferring(found, |channel| {
            channel.leaf == "z" && (channel.path.is_empty() || channel.has_word(&["depth"]))
        }))
    }
}

/// The layer whose first channel is `first`: R, G and B, or a lone luminance.
fn layer_led_by(first: &Channel, channels: &[Channel]) -> Option<ColorLayer> {
    let sibling = |leaves: &[&str]| {
        let found = channels.iter().find(|other| other.is_sibling(first) && leaves.contains(&other.leaf.as_str()));
        found.map(|channel| channel.place)
    };
    let rgb = match first.leaf.as_str() {
        "r" | "red" => [first.place, sibling(&["g", "green"])?, sibling(&["b", "blue"])?],
        "y" if first.path.is_empty() && sibling(&["r", "x", "ry"]).is_none() => [first.place; 3],
        _ => return None,
    };
    let name = first.name.rsplit_once('.').map_or(BARE_LAYER, |(layer, _)| layer).into();
    Some(ColorLayer { name, rgb, alpha: sibling(&["a", "alpha"]), path: first.path.clone(), view: first.view.clone() })
}

/// Prefers a layer that has depth, and then the first bare one, which is a file's main picture.
fn best_layer<'a>(layers: Vec<&'a ColorLayer>, depths: &[&Channel]) -> Result<&'a ColorLayer, ReadError> {
    let layers = preferring(layers, |layer| depths.iter().any(|depth| layer.pairs_with(depth)));
    match (&layers[..], layers.iter().find(|layer| layer.is_bare())) {
        ([layer], _) | (_, Some(layer)) => Ok(layer),
        _ => Err(ReadError::AmbiguousColor { candidates: layers.iter().map(|layer| layer.name.clone()).collect() }),
    }
}

fn only_depth(candidates: Vec<&Channel>) -> Result<&Channel, ReadError> {
    match candidates[..] {
        [channel] => Ok(channel),
        [] => Err(ReadError::NoDepth { channels: vec!["A".into()] }),
        _ => Err(ReadError::AmbiguousDepth { candidates: names(candidates) }),
    }
}

/// Those that pass the test, or all of them if none does.
fn preferring<T>(mut all: Vec<T>, test: impl Fn(&T) -> bool) -> Vec<T> {
    if all.iter().any(&test) {
        all.retain(test);
    }
    all
}

fn names<'a>(channels: impl IntoIterator<Item = &'a Channel>) -> Vec<String> {
    channels.into_iter().map(|channel| channel.name.clone()).collect()
}

/// Lossy compression leaves copies of a channel slightly apart.
fn nearly_equal(file: &ExrFile, first: Place, second: Place) -> bool {
    let mut pairs = file.samples(first).values_as_f32().zip(file.samples(second).values_as_f32());
    pairs.all(|(a, b)| (a - b).abs() <= 0.02 * a.abs() || (is_background(a) && is_background(b)))
}
