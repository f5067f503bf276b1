//! What menus, buttons, keys and dropped files ask for. It is done after the frame's widgets have made their edits.

use super::{App, dialogs::Dialog, overlays::Notice, settings::Settings};
use crate::{
    Error,
    host::preset_at,
    rig::{Mode, Pose},
    session::FileKind,
    simulation::{Moment, Order},
};
use airlight_stage::host_position;
use egui::{Context, ViewportCommand};
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
pub enum Action {
    AskOpen,
    AskSaveAs,
    /// Opens a scene, or adds any other file to this one.
    Take(PathBuf),
    TakeWeather(&'static airlight_io::Preset),
    Save,
    SaveAs(PathBuf),
    /// Does something that would lose unsaved changes, once they are saved or without them.
    SaveThen(Box<Action>),
    Discard(Box<Action>),
    Quit,
    Undo,
    Redo,
    Find,
    Screenshot,
    Play(bool),
    Frame,
    KeepView,
    SceneView,
    ToggleTimings,
    TogglePanels,
}

impl App {
    /// With `may_discard`, unsaved changes are not asked about.
    pub(super) fn act(
        &mut self,
        action: Action,
        may_discard: bool,
        context: &Context,
        moment: &Moment,
    ) -> Result<(), Error> {
        let session = &mut self.session;
        let kind_of = |path: &Path| FileKind::of(path).or(preset_at(path).map(|_| FileKind::Scene));
        let leaves = matches!(&action, Action::Take(path) if kind_of(path) == Some(FileKind::Scene));
        if (leaves || action == Action::Quit) && session.is_modified() && !may_discard {
            self.dialog = Some(Dialog::Unsaved(action));
            return Ok(());
        }
        let whole = |path: PathBuf| std::path::absolute(Path::new(".").join(&path)).unwrap_or(path);
        match action {
            Action::AskOpen => self.dialog = Some(Dialog::file(&whole(session.folder().into()).join(""), false)),
            Action::Save if session.has_file() => {
                session.save()?;
                self.has_saved();
            }
            Action::Save | Action::AskSaveAs => {
                self.dialog = Some(Dialog::file(&whole(session.path().with_extension("toml")), true));
            }
            Action::SaveAs(path) => {
                session.save_as(&path)?;
                self.has_saved();
            }
            Action::SaveThen(next) => {
                self.after_saving = Some(*next);
                self.act(Action::Save, false, context, moment)?;
            }
            Action::Discard(next) => self.act(*next, true, context, moment)?,
            Action::Take(path) => match kind_of(&path).ok_or_else(|| Error::UnknownFile(path.clone()))? {
                FileKind::Scene => {
                    session.open(&path)?;
                    self.viewport.free = None;
                    self.notice = Some(Notice::new(format!("Opened {}", path.display()), false));
                }
                kind => {
                    // On terrain, the origin may be miles away or inside a mountain.
                    let pivot_m = self.viewport.free.unwrap_or_else(|| Pose::of(moment)).pivot_m().with_y(0.0);
                    let spot = host_position(&moment.scene.environment.space, pivot_m);
                    session.add(&path, kind, moment.scene.terrain.is_some().then_some(spot))?;
                    self.notice = Some(Notice::new(format!("Added {}", path.display()), false));
                }
            },
            Action::TakeWeather(preset) => session.take_weather(preset)?,
            Action::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
            Action::Undo => session.document.undo(),
            Action::Redo => session.document.redo(),
            Action::Find => {
                self.shows_panels = true;
                context.memory_mut(|memory| memory.request_focus(Settings::search_id()));
            }
            Action::Screenshot => self.wants_screenshot = true,
            Action::Play(is_playing) => session.simulation.send(Order::Play(is_playing)),
            Action::Frame => {
                let mut pose = self.viewport.free.unwrap_or_else(|| Pose::of(moment));
                if pose.frame(moment) {
                    (self.viewport.free, self.viewport.mode) = (Some(pose), Mode::Orbit);
                }
            }
            Action::KeepView => {
                self.viewport.free.inspect(|pose| pose.keep(&mut session.document, moment));
                self.leaves_free_view = true;
            }
            Action::SceneView => self.viewport.free = None,
            Action::ToggleTimings => {
                self.canvas.profile.is_on ^= true;
                self.canvas.refresh();
            }
            Action::TogglePanels => {
                self.shows_panels ^= true;
                self.notice = (!self.shows_panels).then(|| Notice::new("Press H for the panels".into(), false));
            }
        }
        Ok(())
    }

    fn has_saved(&mut self) {
        let hint = self.viewport.free.map_or("", |_| ", without this view: K keeps it");
        self.notice = Some(Notice::new(format!("Saved {}{hint}", self.session.path().display()), false));
        self.actions.extend(self.after_saving.take());
    }
}
