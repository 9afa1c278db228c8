//! naga's other readers and writers as JavaScript sees them. Nothing here reaches the compiler, so none of it ships.

use js_sys::{Object, Reflect, Uint8Array};
use shaderscope::internal::{self, Locator, ir::Sources};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "import type { Diagnostic } from '../types';";

/// Translates the SPIR-V that was made for WebGPU. `webgl` is GLSL that stands in for WebGPU on WebGL2.
#[wasm_bindgen]
pub fn translate(
    words: &[u32],
    #[wasm_bindgen(unchecked_param_type = "'glsl' | 'msl' | 'hlsl' | 'webgl'")] to: JsValue,
) -> Result<String, JsValue> {
    let text = if to == "webgl" {
        internal::to_webgl(words)
    } else {
        shaderscope::translate(words, serde_wasm_bindgen::from_value(to)?)
    };
    text.map_err(|error| JsError::new(&error.message).into())
}

#[wasm_bindgen(js_name = wgslToSpirv, unchecked_return_type = "{ spirv?: Uint8Array; diagnostics: Diagnostic[] }")]
pub fn wgsl_to_spirv(name: &str, text: &str) -> Result<JsValue, JsValue> {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    let (result, mut diagnostics) = (Object::new(), Vec::new());
    match internal::wgsl_to_spirv(text, file) {
        Ok(bytes) => drop(Reflect::set(&result, &"spirv".into(), &Uint8Array::from(&bytes[..]))?),
        Err(error) => diagnostics.push(Locator::new(&sources).diagnostic(&error)),
    }
    Reflect::set(&result, &"diagnostics".into(), &serde_wasm_bindgen::to_value(&diagnostics)?)?;
    Ok(result.into())
}
