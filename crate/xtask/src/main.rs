//! `xtask OUT MODULE.wasm...` writes each module's JavaScript bindings and types into `OUT`.
//!
//! This is the part of `wasm-bindgen-cli` that the build needs, so that nobody has to install it.

mod last_words;

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

const FIRST_MODULE: &str = "shaderscope_wasm.wasm";

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let out = arguments.next().ok_or("usage: xtask OUT MODULE.wasm...")?;
    for module in arguments {
        let mut output = Bindgen::new()
            .input_path(&module)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .reset_state_function(true)
            .remove_producers_section(true)
            .generate_output()?;
        if std::path::Path::new(&module).ends_with(FIRST_MODULE) {
            last_words::remove(output.wasm_mut());
        }
        output.emit(&out)?;
    }
    Ok(())
}
