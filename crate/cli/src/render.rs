//! `shaderscope render`: draws a shader on the CPU, and writes a PNG.

use crate::arguments::Render;
use crate::input::{self, Tabs};
use crate::{Failure, output, report};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use shaderscope::internal::ir::{Diagnostic, Span};
use shaderscope::internal::{Goal, Scene};
use std::time::Duration;

/// A quicker picture shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn render(arguments: &Render) -> Result<(), Failure> {
    let options = arguments.optimize.options(&arguments.input);
    let request =
        input::requests(&arguments.file, &arguments.input, options, Tabs::Image)?.remove(0);
    let compilation = input::compile(request, Goal::Optimized, &arguments.input);
    report(&compilation)?;
    output::refuse_to_overwrite(Some(&arguments.output), &arguments.file, &compilation)?;

    let scene = Scene {
        size: arguments.size.into(),
        time: arguments.time,
        uniforms: arguments.set.clone(),
    };
    let bar =
        ProgressBar::with_draw_target(Some(scene.size[1].into()), ProgressDrawTarget::hidden());
    if let Ok(style) = ProgressStyle::with_template("drawing {wide_bar} {percent}%, {eta} left") {
        bar.set_style(style);
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let picture = compilation.render(&scene, threads, |rows| {
        if bar.is_hidden() && bar.elapsed() > PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(rows.into());
    });
    bar.finish_and_clear();

    let picture = picture.map_err(|failure| {
        report::diagnostics(&[*failure], compilation.sources());
        Failure::Reported
    })?;
    for name in &picture.unused {
        let warning = Diagnostic::warning(
            Span::NOWHERE,
            format!("`{name}` is set, but the shader uses no such uniform"),
        );
        report::diagnostics(&[warning], compilation.sources());
    }
    let png = opaque_png(scene.size, &picture.pixels).map_err(|error| error.to_string())?;
    Ok(output::write(Some(&arguments.output), &png)?)
}

/// As on a screen, alpha plays no part: many shaders leave whatever they like in it.
fn opaque_png(
    [width, height]: [u32; 2],
    pixels: &[[u8; 4]],
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(
        &pixels
            .iter()
            .flat_map(|&[red, green, blue, _]| [red, green, blue])
            .collect::<Vec<u8>>(),
    )?;
    writer.finish()?;
    Ok(bytes)
}
