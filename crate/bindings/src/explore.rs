//! The questions of the page's explorer and debugger.

use crate::{Compilation, to_js};
use js_sys::{Float64Array, Reflect, Uint32Array};
use shaderscope::internal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
import type { Graph, Invocation, OperationInfo, Trace } from '../types';
export type Recording = Trace & { stops: Uint32Array; frames: Uint32Array; writes: Uint32Array; numbers: Float64Array };
";

#[wasm_bindgen]
impl Compilation {
    /// The trace's long tables come as typed arrays, row after row.
    #[wasm_bindgen(unchecked_return_type = "Recording")]
    pub fn trace(
        &self,
        step: Option<usize>,
        #[wasm_bindgen(unchecked_param_type = "Invocation")] invocation: JsValue,
        texels: &[f32],
    ) -> Result<JsValue, JsValue> {
        let trace = self
            .0
            .trace(step, &serde_wasm_bindgen::from_value(invocation)?, texels);
        let trace = trace.map_err(refusal)?;
        let object = to_js(&trace)?;
        for (key, table) in [
            (
                "stops",
                Uint32Array::from(trace.stops.as_flattened()).into(),
            ),
            (
                "frames",
                Uint32Array::from(trace.frames.as_flattened()).into(),
            ),
            (
                "writes",
                Uint32Array::from(trace.writes.as_flattened()).into(),
            ),
            ("numbers", Float64Array::from(&trace.numbers[..]).into()),
        ] {
            Reflect::set(&object, &key.into(), &table)?;
        }
        Ok(object)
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

    #[wasm_bindgen(js_name = linkedWgsl, unchecked_return_type = "Listing")]
    pub fn linked_wgsl(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.linked_wgsl().map_err(refusal)?)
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

fn refusal(message: String) -> JsError {
    JsError::new(&message)
}
