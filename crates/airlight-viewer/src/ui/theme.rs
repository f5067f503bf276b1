//! Colours and spacing. The greys are dark and nearly neutral, so that they do not sway the eye's judgement of a sky.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, style::HandleShape, vec2};

pub const PANEL: Color32 = Color32::from_rgb(30, 32, 36);
pub const BAR: Color32 = Color32::from_rgb(23, 24, 28);
pub const FIELD: Color32 = Color32::from_rgb(45, 48, 54);
pub const LINE: Color32 = Color32::from_rgb(48, 51, 58);
pub const TEXT: Color32 = Color32::from_rgb(226, 229, 234);
pub const MUTED: Color32 = Color32::from_rgb(156, 162, 172);
pub const ACCENT: Color32 = Color32::from_rgb(58, 112, 168);
pub const KEYED: Color32 = Color32::from_rgb(240, 190, 96);
pub const TROUBLE: Color32 = Color32::from_rgb(255, 148, 132);

pub const ROW_HEIGHT: f32 = 20.0;

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        for (text, size) in [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size = vec2(28.0, ROW_HEIGHT);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.tooltip_width = 300.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BAR);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.weak_text_color = Some(MUTED);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, Color32::WHITE));
        // Blinking would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.4 };
        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, FIELD),
            (&mut widgets.open, FIELD),
            (&mut widgets.hovered, Color32::from_rgb(62, 66, 75)),
            (&mut widgets.active, Color32::from_rgb(76, 82, 93)),
        ];
        for (state, fill) in states {
            (state.bg_fill, state.weak_bg_fill, state.expansion) = (fill, fill, 0.0);
            (state.fg_stroke, state.bg_stroke) = (Stroke::new(1.0, TEXT), Stroke::NONE);
            state.corner_radius = CornerRadius::same(4);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}

pub fn bar() -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(10, 7))
}

/// For what floats over the picture.
pub fn card() -> Frame {
    Frame::new().fill(BAR.gamma_multiply(0.95)).corner_radius(6).inner_margin(Margin::symmetric(10, 7))
}
