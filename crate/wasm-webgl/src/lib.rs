//! The one step that a first picture on WebGL2 needs beyond the first wasm module.

use wasm_bindgen::prelude::*;

/// GLSL that stands in for WebGPU, from the SPIR-V that was made for WebGL2. `stage` picks its one
/// entry point.
#[wasm_bindgen(js_name = toWebgl)]
pub fn to_webgl(
    words: &[u32],
    #[wasm_bindgen(unchecked_param_type = "'vertex' | 'fragment' | 'compute' | undefined")]
    stage: JsValue,
) -> Result<String, JsValue> {
    let text = shaderscope::internal::to_webgl(words, serde_wasm_bindgen::from_value(stage)?);
    text.map_err(|refusal| JsError::new(&refusal.message).into())
}
