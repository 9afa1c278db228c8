//! The questions of the page's explorer and editor.

use crate::{Compilation, refusal, to_js};
use shaderscope::internal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "import type { Graph, Meaning, OperationInfo } from '../types';";

#[wasm_bindgen]
impl Compilation {
    #[wasm_bindgen(unchecked_return_type = "Meaning[]")]
    pub fn meanings(
        &mut self,
        file: &str,
        offset: usize,
        only: Option<String>,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.meanings(file, offset, only.as_deref()))
    }

    #[wasm_bindgen(unchecked_return_type = "Listing")]
    pub fn outline(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        as_tree: bool,
    ) -> Result<JsValue, JsValue> {
        to_js(
            &self
                .0
                .outline(&serde_wasm_bindgen::from_value(request)?, as_tree),
        )
    }

    #[wasm_bindgen(unchecked_return_type = "Listing")]
    pub fn disassembly(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.disassembly().map_err(refusal)?)
    }

    #[wasm_bindgen(js_name = callGraph, unchecked_return_type = "Graph")]
    pub fn call_graph(&self, step: usize) -> Result<JsValue, JsValue> {
        to_js(&self.0.call_graph(step))
    }

    #[wasm_bindgen(js_name = flowGraph, unchecked_return_type = "Graph")]
    pub fn flow_graph(&self, function: &str) -> Result<JsValue, JsValue> {
        to_js(&self.0.flow_graph(function).map_err(refusal)?)
    }
}

#[wasm_bindgen(unchecked_return_type = "OperationInfo[]")]
pub fn operations() -> Result<JsValue, JsValue> {
    to_js(&internal::operations())
}
