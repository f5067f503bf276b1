//! The picture in the window, and the mouse and keys that move its camera.

use crate::{
    canvas::{Canvas, View},
    rig::{Gesture, Mode, Pose},
    simulation::Moment,
    window::Screen,
};
use airlight::QualityLevel;
use airlight_stage::Output;
use egui::{Key, PointerButton, Sense, Ui, Vec2};
use glam::{DVec2, DVec3};

/// What Shift multiplies the speed by.
const HURRY: f64 = 5.0;
const ZOOM_PER_POINT: f64 = 0.003;

pub struct Viewport {
    pub mode: Mode,
    /// Where the user has moved to, if away from the scene's camera.
    pub free: Option<Pose>,
    pub output: Output,
    pub quality: Option<QualityLevel>,
    /// The width of a drawn pixel in the screen's.
    pub divisor: u32,
    /// How far the present drag has gone.
    dragged: Vec2,
}

impl Viewport {
    pub fn new(quality: Option<QualityLevel>, divisor: u32) -> Self {
        Self { mode: Mode::default(), free: None, output: Output::Color, quality, divisor, dragged: Vec2::ZERO }
    }

    /// Fills `ui` with the picture. `is_final` draws it as a screenshot has it: every pixel, and without HDR.
    pub fn show(&mut self, ui: &mut Ui, screen: &mut Screen, canvas: &mut Canvas, moment: &Moment, is_final: bool) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
        // In a slow frame, `drag_delta` would also count the way to where the button went down.
        let (total, before) = (response.total_drag_delta(), self.dragged);
        self.dragged = total.unwrap_or_default();
        let gesture = gesture(ui, &response, total.map_or(Vec2::ZERO, |total| total - before));
        if gesture != Gesture::default() {
            let pose = self.free.get_or_insert_with(|| Pose::of(moment));
            pose.follow(&gesture, self.mode, moment);
            ui.ctx().request_repaint();
        }

        let pixels = rect.size() * ui.pixels_per_point();
        let longest = screen.device.limits().max_texture_dimension_2d;
        let mut view = View {
            camera: self.free.map_or_else(|| moment.scene.camera.clone(), |pose| pose.camera(moment)),
            size: [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, longest)),
            output: self.output,
            quality: self.quality,
            headroom: screen.headroom().filter(|_| !is_final && self.output.is_light()),
        };
        if !is_final && !canvas.shows(moment, &view) {
            view.size = view.size.map(|side| side.div_ceil(self.divisor));
        }
        // The first picture compiles shaders, and the window should not wait for that to appear.
        if ui.ctx().cumulative_frame_nr() >= 3 {
            canvas.draw(moment, &view);
        }
        screen.show(ui, rect, &canvas.texture);
    }
}

fn gesture(ui: &Ui, response: &egui::Response, drag: Vec2) -> Gesture {
    let drag = drag / response.rect.height();
    let drag = DVec2::new(drag.x.into(), drag.y.into());
    let (is_typing, is_panning) = (ui.ctx().egui_wants_keyboard_input(), response.dragged_by(PointerButton::Middle));
    ui.input(|input| {
        let axis = |plus, minus| f64::from(input.key_down(plus)) - f64::from(input.key_down(minus));
        let heading = DVec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::W, Key::S));
        let heading = if is_typing || input.modifiers.command { DVec3::ZERO } else { heading.normalize_or_zero() };
        let is_panning = is_panning || (input.modifiers.shift && heading == DVec3::ZERO);
        let scroll = f64::from(input.smooth_scroll_delta().y) * ZOOM_PER_POINT + f64::from(input.zoom_delta()).ln();
        Gesture {
            turn: if is_panning { DVec2::ZERO } else { drag },
            pan: if is_panning { drag } else { DVec2::ZERO },
            travel_s: heading * f64::from(input.stable_dt.min(0.25)) * if input.modifiers.shift { HURRY } else { 1.0 },
            zoom: if response.hovered() { scroll } else { 0.0 },
        }
    })
}
