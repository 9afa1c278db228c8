//! `shaderscope port`: writes one shader in another language, for people to read and edit.

use crate::arguments::Port;
use crate::input::{self, Tabs};
use crate::{Failure, output, report};
use shaderscope::internal::{Goal, PortOptions};

pub fn port(arguments: &Port) -> Result<(), Failure> {
    let options = arguments.input.options();
    let request =
        input::requests(&arguments.file, &arguments.input, options, Tabs::Image)?.remove(0);
    let wanted = PortOptions::new(arguments.to, &request);
    let mut compilation = input::compile(request, Goal::Checked, &arguments.input);
    let ported = compilation.port(&wanted);
    report(&compilation)?;
    output::refuse_to_overwrite(arguments.output.as_deref(), &arguments.file, &compilation)?;
    let text = ported.ok_or(Failure::Reported)?.text;
    Ok(output::write(arguments.output.as_deref(), text.as_bytes())?)
}
