//! Ports to other languages.

use crate::{included, refusal, to_js};
use js_sys::Function;
use serde_wasm_bindgen::from_value;
use shaderscope::internal::{self, Host};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "import type { PortAnswer, PortQuestion } from '../types';";

#[wasm_bindgen(unchecked_return_type = "PortAnswer")]
pub fn port(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    #[wasm_bindgen(unchecked_param_type = "FindInclude")] find: &Function,
    #[wasm_bindgen(unchecked_param_type = "PortQuestion")] question: JsValue,
) -> Result<JsValue, JsValue> {
    let host = Host {
        include: Some(&|path, from| included(find, path, from)),
        clock: None,
    };
    let answer = internal::answer_port(from_value(request)?, host, from_value(question)?);
    to_js(&answer.map_err(refusal)?)
}
