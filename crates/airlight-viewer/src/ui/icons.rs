//! The few icons, drawn from lines so that they need no font.

use super::theme;
use egui::{Button, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, emath::Rot2, vec2};
use std::f32::consts::{FRAC_PI_2, TAU};

/// It points right when closed and down when open.
pub fn chevron(painter: &Painter, centre: Pos2, openness: f32) {
    let turn = Rot2::from_angle(openness * FRAC_PI_2);
    let points = [vec2(-2.0, -4.0), vec2(2.0, 0.0), vec2(-2.0, 4.0)].map(|point| centre + turn * point);
    painter.line(points.into(), Stroke::new(1.4, theme::MUTED));
}

pub fn reset(ui: &mut Ui, size: Vec2) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let color = if response.hovered() { theme::TEXT } else { theme::MUTED.gamma_multiply(0.6) };
    let arc = (0..=12).map(|step| rect.center() + 4.2 * Vec2::angled(TAU * (0.6 + step as f32 / 15.0)));
    let (arc, stroke): (Vec<_>, _) = (arc.collect(), Stroke::new(1.2, color));
    ui.painter().line(vec![arc[0] + vec2(-0.6, -3.2), arc[0] + vec2(-0.6, 0.6), arc[0] + vec2(3.0, 0.6)], stroke);
    ui.painter().line(arc, stroke);
    response.on_hover_text("Back to the default")
}

pub fn play_or_pause(ui: &mut Ui, is_playing: bool) -> Response {
    let response = ui.add(Button::new("").min_size(vec2(32.0, theme::ROW_HEIGHT)));
    let centre = response.rect.center();
    if is_playing {
        for side in [-2.5, 2.5] {
            ui.painter().rect_filled(
                Rect::from_center_size(centre + vec2(side, 0.0), vec2(3.0, 10.0)),
                0.5,
                theme::TEXT,
            );
        }
    } else {
        let corners = [vec2(-3.5, -5.5), vec2(5.5, 0.0), vec2(-3.5, 5.5)].map(|corner| centre + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), theme::TEXT, Stroke::NONE));
    }
    response
}
