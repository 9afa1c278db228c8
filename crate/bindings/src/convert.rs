//! Conversions that need no compilation: other languages, the text of SPIR-V, and Shadertoy's JSON.

use crate::to_js;
use shaderscope::internal::{self, spirv};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "import type { ShadertoyProject } from '../types';";

/// Translates the SPIR-V that was made for WebGPU. `stage` picks GLSL's one entry point.
#[wasm_bindgen]
pub fn translate(
    words: &[u32],
    #[wasm_bindgen(unchecked_param_type = "'glsl' | 'msl' | 'hlsl'")] to: JsValue,
    #[wasm_bindgen(unchecked_param_type = "'vertex' | 'fragment' | 'compute' | undefined")]
    stage: JsValue,
) -> Result<String, JsValue> {
    let stage = serde_wasm_bindgen::from_value(stage)?;
    let text = internal::to_language(words, serde_wasm_bindgen::from_value(to)?, stage);
    text.map_err(|refusal| JsError::new(&refusal.message).into())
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
