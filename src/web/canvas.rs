//! Paints a scene on a canvas: paths and text through the canvas, and dense marks as pixels made in Rust.

use crate::paint::raster::Raster;
use crate::paint::{BASELINE, DASH, MONO};
use crate::scene::{Align, Font, Scene, Shape};
use std::cell::RefCell;
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d as Context, HtmlCanvasElement, ImageData, Path2d};

/// Pixels replace what is under them, so they go through spare canvases, which all figures share. Each batch in a frame
/// has its own: the browser draws lazily, and would copy a spare that was written to again.
#[derive(Default)]
struct Spares {
    raster: Raster,
    canvases: Vec<HtmlCanvasElement>,
    used: usize,
}

const MOST_SPARES: usize = 12;

thread_local! {
    static SPARES: RefCell<Spares> = RefCell::default();
}

pub fn begin_frame() {
    SPARES.with_borrow_mut(|spares| spares.used = 0);
}

fn context(canvas: &HtmlCanvasElement) -> Option<Context> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

pub fn paint(canvas: &HtmlCanvasElement, scene: &Scene, family: &str, magnification: f32) -> Option<()> {
    paint_at(canvas, scene, family, web_sys::window()?.device_pixel_ratio().min(3.0) * f64::from(magnification))
}

/// A scene on a canvas of its own, at twice its size.
pub fn detached(scene: &Scene, family: &str) -> Option<HtmlCanvasElement> {
    blank().filter(|canvas| paint_at(canvas, scene, family, 2.0).is_some())
}

fn blank() -> Option<HtmlCanvasElement> {
    Some(web_sys::window()?.document()?.create_element("canvas").ok()?.unchecked_into())
}

fn paint_at(canvas: &HtmlCanvasElement, scene: &Scene, family: &str, scale: f64) -> Option<()> {
    let [width, height] = [scene.width, scene.height].map(|length| (f64::from(length) * scale).round() as u32);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context = context(canvas)?;
    context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0).ok()?;
    context.clear_rect(0.0, 0.0, f64::from(scene.width) + 1.0, f64::from(scene.height) + 1.0);
    let mut pen = Pen { context, family, font: None, align: None, dashed: None };
    for batch in scene.shapes.chunk_by(|a, b| Raster::takes(a) && Raster::takes(b)) {
        match Raster::takes(&batch[0]) {
            true => pen.pixels(batch, (width, height), scale),
            false => pen.shape(&batch[0]),
        };
    }
    Some(())
}

/// Remembers the settings that are slow to set.
struct Pen<'a> {
    context: Context,
    family: &'a str,
    font: Option<Font>,
    align: Option<Align>,
    dashed: Option<bool>,
}

impl Pen<'_> {
    fn shape(&mut self, shape: &Shape) -> Option<()> {
        let context = &self.context;
        match shape {
            Shape::Path { path, fill, stroke } => {
                let path = Path2d::new_with_path_string(&path.0).ok()?;
                if fill.is_visible() {
                    context.set_fill_style_str(&fill.to_string());
                    context.fill_with_path_2d(&path);
                }
                if stroke.color.is_visible() {
                    if self.dashed.replace(stroke.dashed) != Some(stroke.dashed) {
                        let dashes: js_sys::Array =
                            DASH.iter().filter(|_| stroke.dashed).map(|&length| JsValue::from(length)).collect();
                        context.set_line_dash(&dashes).ok()?;
                    }
                    context.set_stroke_style_str(&stroke.color.to_string());
                    context.set_line_width(stroke.width.into());
                    context.stroke_with_path(&path);
                }
            }
            Shape::Text { at, text, font } => {
                let face = Font { color: Default::default(), align: Align::Left, ..*font };
                if self.font.replace(face) != Some(face) {
                    let (weight, family) =
                        (if font.bold { 600 } else { 400 }, if font.mono { MONO } else { self.family });
                    context.set_font(&format!("{weight} {}px {family}", font.size as u32));
                }
                if self.align.replace(font.align) != Some(font.align) {
                    context.set_text_align(["left", "center", "right"][font.align as usize]);
                }
                context.set_fill_style_str(&font.color.to_string());
                context.fill_text(text, at.x.into(), (at.y + font.size * BASELINE).into()).ok()?;
            }
            _ => {}
        }
        Some(())
    }

    fn pixels(&self, batch: &[Shape], (width, height): (u32, u32), scale: f64) -> Option<()> {
        SPARES.with_borrow_mut(|Spares { raster, canvases, used }| {
            raster.begin(width as usize, height as usize, scale as f32);
            batch.iter().for_each(|shape| raster.draw(shape));
            let (top, bytes) = raster.drawn()?;
            let image = ImageData::new_with_u8_clamped_array(Clamped(bytes), width).ok()?;
            if *used == canvases.len() {
                canvases.push(blank()?);
            }
            let spare = &canvases[std::mem::replace(used, (*used + 1) % MOST_SPARES)];
            if spare.width() < width || spare.height() < image.height() {
                spare.set_width(spare.width().max(width));
                spare.set_height(spare.height().max(height));
            }
            context(spare)?.put_image_data(&image, 0.0, 0.0).ok()?;
            let (wide, high) = (f64::from(width), f64::from(image.height()));
            self.context
                .draw_image_with_html_canvas_element_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                    spare,
                    0.0,
                    0.0,
                    wide,
                    high,
                    0.0,
                    top as f64 / scale,
                    wide / scale,
                    high / scale,
                )
                .ok()
        })
    }
}
