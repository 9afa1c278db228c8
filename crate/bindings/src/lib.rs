//! The compiler as JavaScript sees it. This crate only carries data across; all logic is in `shaderscope`.
//!
//! Every visit downloads what this file exports, so it has only what the first screen needs. The rest is behind the
//! feature `full`.

#[cfg(feature = "full")]
pub mod analyses;
#[cfg(feature = "full")]
pub mod convert;
#[cfg(feature = "full")]
pub mod debug;
#[cfg(feature = "full")]
pub mod explore;
#[cfg(feature = "full")]
pub mod port;

use js_sys::{Function, Object, Reflect, Uint32Array};
use serde::Serialize;
use shaderscope::internal::{self, Goal, Host, Request, Source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
import type { CallSite, Diagnostic, LineCost, Listing, PassInfo, Reflection, Request, Source, Summary } from '../types';
/** Gives the file that a path means in the source called `from`, or the reason why there is none. */
export type FindInclude = (path: string, from: string) => Source | string;
export type Output = { diagnostics: Diagnostic[]; spirv?: Uint32Array; wgsl?: string; reflection?: Reflection };
";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[cfg(feature = "full")]
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic only traps, so its message would be lost. After one in the first module, the full one
/// does the same work, and panics in its turn.
#[cfg(feature = "full")]
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

fn refusal(message: String) -> JsError {
    JsError::new(&message)
}

/// Asks JavaScript for the file that an `#include` means.
fn included(find: &Function, path: &str, from: &str) -> Result<Source, String> {
    let answer = find
        .call2(&JsValue::NULL, &path.into(), &from.into())
        .unwrap_throw();
    match answer.as_string() {
        Some(reason) => Err(reason),
        None => Ok(serde_wasm_bindgen::from_value(answer).ok().unwrap_throw()),
    }
}

/// One compile, kept for the questions that the page asks later.
#[wasm_bindgen]
pub struct Compilation(internal::Compilation);

#[wasm_bindgen]
impl Compilation {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        #[wasm_bindgen(unchecked_param_type = "FindInclude")] find: &Function,
    ) -> Result<Compilation, JsValue> {
        let request: Request = serde_wasm_bindgen::from_value(request)?;
        Ok(Self(internal::Compilation::new(
            request,
            Goal::Wgsl,
            Host {
                include: Some(&|path, from| included(find, path, from)),
                clock: Some(now),
            },
        )))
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

    #[wasm_bindgen(js_name = linkedWgsl, unchecked_return_type = "Listing")]
    pub fn linked_wgsl(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.linked_wgsl().map_err(refusal)?)
    }

    #[wasm_bindgen(unchecked_return_type = "LineCost[]")]
    pub fn costs(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.costs())
    }

    #[wasm_bindgen(unchecked_return_type = "CallSite[]")]
    pub fn calls(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.calls())
    }
}

/// Compiles, and keeps no history of the passes.
#[wasm_bindgen(unchecked_return_type = "Output")]
pub fn compile(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    #[wasm_bindgen(unchecked_param_type = "FindInclude")] find: &Function,
    binary: Option<Vec<u8>>,
) -> Result<JsValue, JsValue> {
    let mut request: Request = serde_wasm_bindgen::from_value(request)?;
    request.binary = binary;
    let host = Host {
        include: Some(&|path, from| included(find, path, from)),
        clock: None,
    };
    let done = internal::Compilation::new(request, Goal::Wgsl, host);
    let object = Object::new();
    for (key, value) in [
        ("diagnostics", to_js(&done.diagnostics())?),
        ("spirv", done.spirv().map(Uint32Array::from).into()),
        ("wgsl", done.wgsl().into()),
        ("reflection", to_js(&done.reflection())?),
    ] {
        if !value.is_undefined() {
            Reflect::set(&object, &key.into(), &value)?;
        }
    }
    Ok(object.into())
}

#[wasm_bindgen(unchecked_return_type = "PassInfo[]")]
pub fn passes() -> Result<JsValue, JsValue> {
    to_js(&internal::passes())
}

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}
