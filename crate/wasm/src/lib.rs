//! The compiler as JavaScript sees it. This crate only carries data across; all logic is in `shaderscope`.

mod explore;

use js_sys::{Object, Reflect, Uint32Array};
use serde::Serialize;
use shaderscope::internal::{self, Goal, Host, Request, spirv};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
import type { Diagnostic, Listing, Meaning, Options, PassInfo, Reflection, Request, ShadertoyProject, Summary } from '../types';
export type Output = { diagnostics: Diagnostic[]; spirv?: Uint32Array; wgsl?: string; reflection?: Reflection };
";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic only traps, so its message would be lost.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

/// One compile, kept for the questions that the page asks later.
#[wasm_bindgen]
pub struct Compilation(internal::Compilation);

#[wasm_bindgen]
impl Compilation {
    /// `binary` is a SPIR-V module that stands in for the last source's text.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        binary: Option<Vec<u8>>,
    ) -> Result<Compilation, JsValue> {
        let request = Request { binary, ..serde_wasm_bindgen::from_value(request)? };
        Ok(Self(internal::Compilation::new(request, Goal::Wgsl, Host { include: None, clock: Some(now) })))
    }

    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.summary())
    }

    pub fn spirv(&self) -> Option<Uint32Array> {
        self.0.spirv().map(Uint32Array::from)
    }

    /// The IR after one of the summary's steps.
    #[wasm_bindgen(unchecked_return_type = "Listing")]
    pub fn ir(&self, step: usize) -> Result<JsValue, JsValue> {
        to_js(&self.0.ir(step))
    }

    #[wasm_bindgen(unchecked_return_type = "Meaning[]")]
    pub fn meanings(&mut self, file: &str, offset: usize, only: Option<String>) -> Result<JsValue, JsValue> {
        to_js(&self.0.meanings(file, offset, only.as_deref()))
    }

    #[wasm_bindgen(unchecked_return_type = "Listing")]
    pub fn disassembly(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.disassembly())
    }
}

/// Compiles one source, and keeps no history of its passes.
#[wasm_bindgen(unchecked_return_type = "Output")]
pub fn compile(
    source: &str,
    #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsValue> {
    let output = shaderscope::compile(source, &serde_wasm_bindgen::from_value(options)?);
    let object = Object::new();
    for (key, value) in [
        ("diagnostics", to_js(&output.diagnostics)?),
        ("spirv", output.spirv.as_deref().map(Uint32Array::from).into()),
        ("wgsl", output.wgsl.into()),
        ("reflection", to_js(&output.reflection)?),
    ] {
        if !value.is_undefined() {
            Reflect::set(&object, &key.into(), &value)?;
        }
    }
    Ok(object.into())
}

/// The text of a `.spv` file.
#[wasm_bindgen]
pub fn disassemble(bytes: &[u8]) -> Result<String, JsError> {
    let listing = spirv::words_of(bytes).and_then(|words| spirv::disassemble(&words));
    listing
        .map(|listing| listing.text)
        .map_err(|error| JsError::new(&format!("at word {}: {}", error.word, error.message)))
}

#[wasm_bindgen(js_name = readShadertoy, unchecked_return_type = "ShadertoyProject[]")]
pub fn read_shadertoy(json: &str) -> Result<JsValue, JsValue> {
    to_js(&internal::read_shadertoy(json).map_err(|message| JsError::new(&message))?)
}

#[wasm_bindgen(unchecked_return_type = "PassInfo[]")]
pub fn passes() -> Result<JsValue, JsValue> {
    to_js(&internal::passes())
}

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}
