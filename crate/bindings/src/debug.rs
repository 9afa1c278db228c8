//! The questions of the page's debugger.

use crate::refusal;
use crate::{Compilation, to_js};
use js_sys::{Float64Array, Reflect, Uint32Array};
use serde_wasm_bindgen::from_value;
use shaderscope::internal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
import type { Invocation, Trace, WatchAnswer, WatchQuestion } from '../types';
export type Recording = Trace & { stops: Uint32Array; frames: Uint32Array; writes: Uint32Array; numbers: Float64Array };
";

#[wasm_bindgen]
pub struct Run(internal::Run);

#[wasm_bindgen]
impl Run {
    /// The trace's long tables come as typed arrays, row after row.
    #[wasm_bindgen(unchecked_return_type = "Recording")]
    pub fn trace(&self) -> Result<JsValue, JsValue> {
        let trace = &self.0.trace;
        let object = to_js(trace)?;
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
}

#[wasm_bindgen]
impl Compilation {
    pub fn record(
        &self,
        step: Option<usize>,
        #[wasm_bindgen(unchecked_param_type = "Invocation")] invocation: JsValue,
        texels: Vec<f32>,
    ) -> Result<Run, JsValue> {
        let run = self.0.record(step, from_value(invocation)?, texels);
        Ok(Run(run.map_err(refusal)?))
    }

    #[wasm_bindgen(unchecked_return_type = "WatchAnswer")]
    pub fn watch(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        step: Option<usize>,
        run: &Run,
        #[wasm_bindgen(unchecked_param_type = "WatchQuestion")] question: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(
            &self
                .0
                .watch(&from_value(request)?, step, &run.0, &from_value(question)?),
        )
    }
}
