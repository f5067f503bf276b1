//! Notices when files change. It polls, which also works on network drives and when an editor replaces the file.

use crate::{Host, host::preset_at};
use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, SystemTime},
};

const INTERVAL: Duration = Duration::from_millis(150);

/// When a file was written, and its length; `None` if it is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
struct State {
    /// Each file's stamp as last reported, and as last seen.
    stamps: HashMap<PathBuf, [Stamp; 2]>,
    changed: Vec<PathBuf>,
}

/// Its thread ends with its last clone.
#[derive(Clone)]
pub struct Watcher(Arc<Mutex<State>>);

/// Reads files and presets, and watches what it has read or failed to.
#[derive(Clone)]
pub struct Reader {
    pub host: Host,
    pub watcher: Watcher,
}

impl Reader {
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // First, so that no change falls between the two.
        self.watcher.watch(path);
        preset_at(path).map_or_else(|| (self.host.read)(path), |preset| Ok(preset.toml.into()))
    }
}

impl Watcher {
    pub fn start(wake: impl Fn() + Send + 'static) -> Self {
        let state = Arc::new(Mutex::default());
        let weak = Arc::downgrade(&state);
        thread::spawn(move || {
            while let Some(watcher) = weak.upgrade().map(Self) {
                if watcher.poll() {
                    wake();
                }
                drop(watcher);
                thread::sleep(INTERVAL);
            }
        });
        Self(state)
    }

    pub fn watch(&self, path: &Path) {
        let stamp = stamp(path);
        self.state().stamps.entry(path.into()).or_insert([stamp; 2]);
    }

    pub fn forget_all_but(&self, kept: &Path) {
        self.state().stamps.retain(|path, _| path == kept);
    }

    pub fn take_changed(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.state().changed)
    }

    /// A change counts once it has held for one interval: a file that is half written may well be a valid scene.
    fn poll(&self) -> bool {
        let paths: Vec<_> = self.state().stamps.keys().cloned().collect();
        let mut has_news = false;
        for path in paths {
            let now = stamp(&path);
            let state = &mut *self.state();
            let Some([reported, seen]) = state.stamps.get_mut(&path) else { continue };
            if std::mem::replace(seen, now) == now && std::mem::replace(reported, now) != now {
                state.changed.push(path);
                has_news = true;
            }
        }
        has_news
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|facts| (facts.modified().ok(), facts.len()))
}
