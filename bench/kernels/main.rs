//! Runs HLSL compute shaders on the interpreter, and compares their buffers with known values.
//!
//! ```sh
//! cargo run -p shaderscope-kernels -- FILE.jsonl [0|1|2]
//! ```
//!
//! Each line of the file is a [`Case`]. The number is the level of optimization.

mod layout;

use layout::{Place, places};
use serde::Deserialize;
use shaderscope::internal::interp::{self, Memory, Program, Settings};
use shaderscope::internal::ir::spirv::Decoration::{Binding, DescriptorSet};
use shaderscope::internal::ir::{Decorations, Module, Scalar, Value};
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{HlslVersion, OptLevel, Options, Reflection};
use std::error::Error;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Case {
    name: String,
    source: String,
    flags: Vec<String>,
    groups: [u32; 3],
    buffers: Vec<Buffer>,
}

/// Its bytes are in hex, in Direct3D's layout.
#[derive(Deserialize)]
struct Buffer {
    name: String,
    kind: String,
    register: u32,
    space: u32,
    format: String,
    data: String,
    expected: Option<String>,
    tolerance: Option<Tolerance>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tolerance {
    ulp: f64,
    absolute: f64,
    relative: f64,
    near_zero: f64,
}

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("name a file of cases")?;
    let level = OptLevel::try_from(
        arguments
            .next()
            .map_or(Ok(2), |level| level.parse::<u8>())?,
    )?;
    let text = std::fs::read_to_string(file)?;
    let mut passed = 0;
    for line in text.lines() {
        let case: Case = serde_json::from_str(line)?;
        match run(&case, level) {
            Ok(()) => passed += 1,
            Err(error) => println!("FAIL {}: {error}", case.name),
        }
    }
    println!("interpreter: {passed} of {}", text.lines().count());
    Ok(())
}

fn compile(case: &Case, level: OptLevel) -> Outcome<Compilation> {
    let mut options = Options::default();
    options.opt = level;
    let mut flags = case.flags.iter();
    while let Some(flag) = flags.next() {
        match &**flag {
            "--native-16bit" => options.native_16bit = true,
            "--entry" => options.entry = flags.next().cloned(),
            "--stage" => _ = flags.next(),
            "--hlsl-version" => {
                options.hlsl_version =
                    HlslVersion::try_from(flags.next().ok_or("no version")?.parse::<u32>()?)?
            }
            _ => return Err(format!("unknown flag {flag}").into()),
        }
    }
    let source = Source {
        name: "case.comp.hlsl".into(),
        text: case.source.clone(),
    };
    let request = Request {
        sources: vec![source],
        options,
        ..Request::default()
    };
    let compilation = Compilation::new(request, Goal::Optimized, Host::default());
    if compilation.failed() {
        let last = compilation.diagnostics().pop();
        return Err(last.map_or(String::new(), |error| error.message).into());
    }
    Ok(compilation)
}

fn run(case: &Case, level: OptLevel) -> Outcome<()> {
    let compilation = compile(case, level)?;
    let module = compilation.module().ok_or("there is no module")?;
    let reflection = compilation.reflection().ok_or("there is no reflection")?;
    let program = Program::new(module, &module.entry_points[0], Settings::default())
        .map_err(|error| error.message)?;
    let mut memory = Memory::new(&program);
    let mut bound = Vec::new();
    for buffer in &case.buffers {
        let bytes = from_hex(&buffer.data)?;
        let mut variable_and_places = None;
        if let Some(variable) = variable_of(module, reflection, buffer) {
            let places = places(module, variable, bytes.len());
            let contents = memory
                .contents(&program, variable)
                .ok_or("a buffer has no memory")?;
            *contents = places.iter().map(|place| place.read(&bytes)).collect();
            variable_and_places = Some((variable, places));
        }
        bound.push((buffer, bytes, variable_and_places));
    }
    interp::dispatch(&program, &mut memory, case.groups, &mut ()).map_err(|error| error.message)?;
    for (buffer, mut bytes, variable_and_places) in bound {
        if let Some((variable, places)) = variable_and_places {
            let contents = memory
                .contents(&program, variable)
                .ok_or("a buffer has no memory")?;
            for (place, &bits) in places.iter().zip(contents.iter()) {
                place.write(&mut bytes, bits);
            }
        }
        compare(buffer, &bytes)?;
    }
    Ok(())
}

/// `None` for a buffer that the shader does not use.
fn variable_of(module: &Module, reflection: &Reflection, buffer: &Buffer) -> Option<Value> {
    let class = match &*buffer.kind {
        "ConstantBuffer" => 'b',
        kind if kind.starts_with("RW") => 'u',
        _ => 't',
    };
    let register = Some(format!("{class}{}", buffer.register));
    let mut bindings = reflection.bindings.iter();
    let found = bindings
        .find(|binding| binding.register == register && binding.space == Some(buffer.space))?;
    module.global_variables().find(|&variable| {
        let decorations = module.decorations(variable);
        decorations.number(DescriptorSet) == Some(found.group)
            && decorations.number(Binding) == Some(found.binding)
    })
}

fn compare(buffer: &Buffer, actual: &[u8]) -> Outcome<()> {
    let expected = from_hex(buffer.expected.as_deref().unwrap_or_default())?;
    let (scalar, fraction_bits, lowest_exponent) = match &*buffer.format {
        "Float16" => (Scalar::Half, 10, -14),
        "Float64" => (Scalar::Double, 52, -1022),
        _ => (Scalar::Float, 23, -126),
    };
    let size = scalar.width() as usize / 8;
    for offset in (0..expected.len()).step_by(size) {
        let place = Place {
            offset,
            size: size.min(expected.len() - offset),
        };
        let bits = [place.read(actual), place.read(&expected)];
        let [got, wanted] = bits.map(|bits| scalar.decode(bits));
        let is_close = buffer.tolerance.as_ref().is_some_and(|tolerance| {
            let spacing = (wanted.abs().log2().floor() - f64::from(fraction_bits)).exp2();
            // A number below the smallest normal one may become zero.
            let bounds = [
                tolerance.ulp * spacing,
                tolerance.absolute,
                tolerance.relative * wanted.abs(),
                tolerance.near_zero,
                f64::from(lowest_exponent).exp2(),
            ];
            let is_near =
                wanted.is_finite() && bounds.iter().any(|&bound| (got - wanted).abs() <= bound);
            is_near || (got.is_nan() && wanted.is_nan())
        });
        if bits[0] != bits[1] && !is_close {
            return Err(format!(
                "{} has {:#x} at byte {offset}, and not {:#x}",
                buffer.name, bits[0], bits[1]
            )
            .into());
        }
    }
    Ok(())
}

fn from_hex(text: &str) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    for pair in text.as_bytes().chunks(2) {
        bytes.push(u8::from_str_radix(str::from_utf8(pair)?, 16)?);
    }
    Ok(bytes)
}
