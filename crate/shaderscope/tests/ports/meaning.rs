//! A port of a self-checking shader draws green too, and so does a port of that port.

use crate::{compile, port, self_checking, source, try_port, whole};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderscope::internal::PortLanguage::{self, Glsl, Hlsl, Sksl, Wgsl};
use shaderscope::internal::{Goal, Scene, Source};

/// The shaders that a target must refuse, with a word from the reason.
pub const REFUSED: &[(&str, &str)] = &[
    ("assertions.glsl", "st_assert"),
    ("frexp-and-signed-products.frag", "mulExtended"),
    ("carry-and-high-product.frag", "mulExtended"),
];

pub fn is_green(source: &Source) -> Result<(), String> {
    let compilation = compile(source, None, Goal::Optimized);
    let scene = Scene {
        size: [8, 8],
        time: 2.5,
        ..Scene::default()
    };
    let picture = compilation
        .render(&scene, 1, |_| {})
        .map_err(|_| format!("{:?}", compilation.diagnostics()))?;
    match picture
        .pixels
        .iter()
        .find(|pixel| pixel[..3] != [0, 255, 0])
    {
        Some(pixel) => Err(format!("it draws {pixel:?}")),
        None => Ok(()),
    }
}

/// Ports a shader, and gives the port if it draws green.
pub fn checked_port(given: &Source, to: PortLanguage) -> Result<Source, String> {
    let (ported, diagnostics) = try_port(given, None, &whole(to));
    let errors = diagnostics
        .iter()
        .filter(|each| each.severity == shaderscope::Severity::Error);
    let said: Vec<_> = errors
        .map(|error| format!("{} {:?}", error.message, error.notes))
        .collect();
    let port = source(
        &format!("port.{}", to.word()),
        &ported.ok_or(format!("refused: {said:?}"))?.text,
    );
    is_green(&port).map(|()| port)
}

#[test]
fn each_stays_green_from_language_to_language() {
    let mut faults = Vec::new();
    for shader in self_checking() {
        let reason = REFUSED.iter().find(|(name, _)| *name == shader.name);
        for (first, second) in [(Wgsl, Hlsl), (Hlsl, Glsl), (Glsl, Wgsl)] {
            let outcome = checked_port(&shader, first).and_then(|port| {
                checked_port(&port, second).map_err(|fault| format!("then to {second:?}: {fault}"))
            });
            match (outcome, reason) {
                (Ok(_), None) => {}
                (Err(fault), Some((_, word))) if fault.contains(word) => {}
                (outcome, _) => {
                    faults.push(format!("{} to {first:?}: {:?}", shader.name, outcome.err()))
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// naga reads WGSL for Firefox and wgpu, and refuses some that the specification allows.
#[test]
fn naga_accepts_each_port_to_wgsl() {
    let mut faults = Vec::new();
    for shader in self_checking() {
        let is_refused = REFUSED.iter().any(|(name, _)| *name == shader.name);
        if is_refused || shader.name.ends_with(".wgsl") {
            continue;
        }
        let text = port(&shader, None, Wgsl).text;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let fault = match naga::front::wgsl::parse_str(&text) {
            Ok(module) => validator
                .validate(&module)
                .err()
                .map(|error| error.emit_to_string(&text)),
            Err(error) => Some(error.emit_to_string(&text)),
        };
        faults.extend(fault.map(|fault| format!("{}: {fault}", shader.name)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_that_skia_can_run_stays_green() {
    let (mut green, mut faults) = (0, Vec::new());
    for shader in self_checking() {
        match checked_port(&shader, Sksl) {
            Ok(_) => green += 1,
            Err(fault) if fault.starts_with("refused") => {}
            Err(fault) => faults.push(format!("{}: {fault}", shader.name)),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(green >= 20, "only {green} were ported");
}

#[test]
fn constants_keep_the_values_that_they_have_in_32_bits() {
    let text = "void mainImage(out vec4 color, vec2 pixel) {
        bool ok = 0.1 + 0.2 == 0.3 && step(0.1 * 3.0, 0.3) == 1.0;
        ok = ok && 1.0 / (1.0 - 0.99999) < 99900.0;
        ok = ok && normalize(vec2(1e20, 1.0)).y < 1e-10;
        ok = ok && ((1 << 31) >> 28) == -8 && 65537 * 65537 / 65536 == 2;
        color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
    }";
    let shader = source("a.glsl", text);
    is_green(&shader).unwrap();
    for to in [Wgsl, Hlsl] {
        checked_port(&shader, to).unwrap();
    }
}

#[test]
fn constants_keep_the_values_that_they_have_in_64_bits() {
    let text = "@fragment fn main() -> @location(0) vec4f {
        let remainder = 1e10 % 3.0;
        let difference = 16777217.0 - 16777216.0;
        return vec4f(1.0 - remainder, difference, 0, 1);
    }";
    let shader = source("a.wgsl", text);
    is_green(&shader).unwrap();
    checked_port(&shader, Glsl).unwrap();
}
