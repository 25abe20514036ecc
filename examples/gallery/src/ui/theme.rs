//! Colours and type.

use egui::{Color32, Context, CornerRadius, FontId, RichText, Stroke, TextStyle, Ui, vec2};
use feel_kit::feel::Category;

pub const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1d, 0x28);
pub const WELL: Color32 = Color32::from_rgb(0x12, 0x13, 0x1b);
pub const CONTROL: Color32 = Color32::from_rgb(0x2b, 0x2e, 0x3e);
pub const LINE: Color32 = Color32::from_rgb(0x2f, 0x32, 0x44);
pub const SELECTED: Color32 = Color32::from_rgb(0x35, 0x46, 0x80);
pub const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe8, 0xf2);
pub const DIM: Color32 = Color32::from_rgb(0x9a, 0xa0, 0xb8);
pub const FAINT: Color32 = Color32::from_rgb(0x62, 0x68, 0x80);
pub const ACCENT: Color32 = Color32::from_rgb(0x86, 0xa8, 0xff);
pub const WARM: Color32 = Color32::from_rgb(0xff, 0xc8, 0x5c);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x85, 0x85);

pub fn apply(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(7.0, 2.0));
        (spacing.interact_size, spacing.slider_rail_height) = (vec2(44.0, 20.0), 4.0);
        (spacing.tooltip_width, spacing.combo_height) = (320.0, 420.0);
        spacing.scroll.dormant_handle_opacity = 0.3;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.error_fg_color, visuals.warn_fg_color) = (ERROR, WARM);
        visuals.window_stroke = Stroke::new(1.0_f32, FAINT.gamma_multiply(0.6));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (SELECTED, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        let hovered = Color32::from_rgb(0x3c, 0x41, 0x58);
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.open, CONTROL),
            (&mut widgets.hovered, hovered),
            (&mut widgets.active, SELECTED),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
        }
        widgets.hovered.bg_stroke = Stroke::NONE;
    });
}

pub fn of_category(category: Option<Category>) -> Color32 {
    let [_, red, green, blue] = u32::to_be_bytes(match category {
        Some(Category::Motion) => 0x6fd69a,
        Some(Category::Shake) => 0xff8f6b,
        Some(Category::Flash) => 0xffd966,
        Some(Category::Distortion) => 0xc59bff,
        Some(Category::Particles) => 0x62c4ff,
        Some(Category::Text) => 0xff9ecb,
        Some(Category::Time) => 0xff6f7d,
        Some(Category::Sound) => 0x5fe0d4,
        Some(Category::Rumble) => 0xc8b08a,
        None => 0x8c93b0,
    });
    Color32::from_rgb(red, green, blue)
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(DIM)
}

/// The title of a part of a panel.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(ACCENT).extra_letter_spacing(0.8));
}

/// Documentation, in which backticks mark code.
pub fn prose(ui: &mut Ui, text: &str, color: Color32) -> egui::Response {
    let mut job = egui::text::LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let style = if index % 2 == 0 { TextStyle::Body } else { TextStyle::Monospace };
        let mut format = egui::TextFormat::simple(style.resolve(ui.style()), color);
        format.valign = egui::Align::Center;
        job.append(part, 0.0, format);
    }
    ui.add(egui::Label::new(job).wrap())
}

/// One line of text at the left of `rect`, cut short if it does not fit. Gives where it ends.
pub fn line(ui: &Ui, rect: egui::Rect, text: &str, style: TextStyle, color: Color32) -> f32 {
    let font = style.resolve(ui.style());
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.fonts(|fonts| fonts.layout_job(job));
    let size = galley.size();
    if rect.width() > 16.0 {
        ui.painter().galley(rect.left_center() - vec2(0.0, size.y / 2.0), galley, color);
    }
    rect.left() + size.x
}
