//! The questions of the panes about cost, and the reducer.

use crate::{Compilation, to_js};
use shaderscope::internal::{self, Goal, Host, Request};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str =
    "import type { AnalysisName, AnalysisView, Language, Remark, Stats } from '../types';";

#[wasm_bindgen]
impl Compilation {
    #[wasm_bindgen(unchecked_return_type = "Stats")]
    pub fn stats(&self, step: usize) -> Result<JsValue, JsValue> {
        to_js(&self.0.stats_after(step))
    }

    #[wasm_bindgen(js_name = analysisView, unchecked_return_type = "AnalysisView")]
    pub fn analysis_view(
        &self,
        step: usize,
        #[wasm_bindgen(unchecked_param_type = "AnalysisName")] analysis: JsValue,
    ) -> Result<JsValue, JsValue> {
        let analysis = serde_wasm_bindgen::from_value(analysis)?;
        to_js(&self.0.analysis_view(step, analysis))
    }

    #[wasm_bindgen(unchecked_return_type = "Remark[]")]
    pub fn explain(
        &self,
        step: usize,
        #[wasm_bindgen(unchecked_param_type = "AnalysisName")] analysis: JsValue,
        line: usize,
    ) -> Result<JsValue, JsValue> {
        let analysis = serde_wasm_bindgen::from_value(analysis)?;
        to_js(&self.0.explain(step, analysis, line))
    }

    #[wasm_bindgen(js_name = blockGraph, unchecked_return_type = "Graph")]
    pub fn block_graph(
        &self,
        step: usize,
        function: &str,
        as_tree: bool,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.block_graph(step, function, as_tree))
    }
}

/// Offers smaller and smaller versions of a source. It compiles nothing, so it cannot crash as the
/// compiler may.
#[wasm_bindgen]
pub struct Reducer(internal::Reducer);

#[wasm_bindgen]
impl Reducer {
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "Language")] lang: JsValue,
    ) -> Result<Reducer, JsValue> {
        let lang = serde_wasm_bindgen::from_value(lang)?;
        Ok(Self(internal::reducer_for(text, lang)))
    }

    pub fn candidate(&mut self) -> Option<String> {
        self.0.candidate().map(String::from)
    }

    pub fn accept(&mut self) {
        self.0.accept();
    }
}

/// What is wrong with the request, without places. With `is_run`, the interpreter tries it too.
#[wasm_bindgen]
pub fn complaints(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    #[wasm_bindgen(unchecked_param_type = "FindInclude")] find: &js_sys::Function,
    is_run: bool,
) -> Result<Vec<String>, JsValue> {
    let request: Request = serde_wasm_bindgen::from_value(request)?;
    let host = Host {
        include: Some(&|path, from| crate::included(find, path, from)),
        clock: None,
    };
    let complaints = if is_run {
        internal::Compilation::new(request, Goal::Optimized, host).complaints_when_run()
    } else {
        internal::Compilation::new(request, Goal::Checked, host).complaints()
    };
    Ok(Vec::from_iter(complaints))
}
