//! HLSL. Each resource is in the register of its binding's number, and in the space of its group.

use super::{Place, Prepared, Refusal, Usage};
use naga::back::hlsl::{Options, Writer};
use shaderscope_ir::limits;

pub fn write(prepared: &Prepared) -> Result<String, Refusal> {
    for resource in &prepared.resources {
        prepared.as_byte(resource, resource.binding.group)?;
    }
    let our_fault = |error: &dyn std::error::Error| Refusal::our_fault(Place::Unknown, error);
    let options = Options {
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut text = String::new();
    let written = Writer::new(&mut text, &options, &Default::default()).write(
        &prepared.module,
        &prepared.info,
        None,
    );
    // naga leaves out an entry point that it cannot write, and says so only here.
    for name in written
        .map_err(|error| our_fault(&error))?
        .entry_point_names
    {
        name.map_err(|error| our_fault(&error))?;
    }
    with_plain_globals(&with_long_lists(&text), prepared)
}

/// naga builds an array by a function with a parameter for each element. SPIR-V, which HLSL is often
/// compiled to, allows only [`limits::PARAMETERS`], so a longer array is declared with a list instead:
///
/// ```text
/// float table[300] = Constructarray300_float_(…);    =>    float table[300] = { … };
/// ```
fn with_long_lists(text: &str) -> String {
    let mut listed = String::with_capacity(text.len());
    let mut constructors = Vec::new();
    for line in text.lines() {
        let Some((left, constructor, elements)) = long_array_statement(line) else {
            listed.extend([line, "\n"]);
            continue;
        };
        let before_index = left.trim_start().split('[').next().unwrap_or_default();
        if before_index.contains(' ') {
            listed += &format!("{left} = {{ {elements} }};\n");
        } else {
            // An assignment can take no list, so it goes through a variable of naga's type for the result.
            let (indent, place) = left.split_at(left.len() - left.trim_start().len());
            let list = format!("ret_{constructor} _long_list = {{ {elements} }};");
            listed += &format!("{indent}{{ {list} {place} = _long_list; }}\n");
        }
        constructors.push(constructor);
    }
    for constructor in constructors {
        remove_if_unused(&mut listed, constructor);
    }
    listed
}

/// Splits such a line into what it declares or assigns, the constructor's name and its arguments.
fn long_array_statement(line: &str) -> Option<(&str, &str, &str)> {
    let (left, call) = line.strip_suffix(");")?.split_once(" = ")?;
    let (constructor, elements) = call.split_once('(')?;
    let (length, _) = constructor
        .strip_prefix("Constructarray")?
        .split_once('_')?;
    if length.parse::<usize>().ok()? <= limits::PARAMETERS {
        return None;
    }
    Some((left, constructor, elements))
}

fn remove_if_unused(text: &mut String, constructor: &str) {
    const END: &str = "\n}\n";
    let is_unused = text.matches(&format!("{constructor}(")).count() == 1;
    if is_unused
        && let Some(start) = text.find(&format!("\nret_{constructor} "))
        && let Some(length) = text[start..].find(END)
    {
        text.replace_range(start..start + length + END.len(), "");
    }
}

/// naga reaches every sampler through a heap and a buffer of indices, as wgpu binds them, and has no other way:
///
/// ```text
/// static const SamplerState linear = nagaSamplerHeap[nagaGroup0SamplerIndexArray[2]];
/// ```
///
/// That becomes `SamplerState linear : register(s2);`, and the heaps and buffers go.
///
/// Tables lose their `const` too, since naga builds them by a call, which Slang does not count as constant.
fn with_plain_globals(text: &str, prepared: &Prepared) -> Result<String, Refusal> {
    let mut samplers: Vec<_> = prepared
        .resources
        .iter()
        .filter(|resource| resource.usage == Usage::Sampler)
        .collect();
    // They are written in the order of their variables.
    samplers.sort_by_key(|sampler| sampler.variable);
    let mut samplers = samplers.into_iter();
    let mut plain = String::with_capacity(text.len());
    for line in text.lines() {
        let declaration = line
            .strip_prefix("static const ")
            .and_then(|rest| rest.split_once(" = naga"));
        if let Some((declaration, _)) =
            declaration.filter(|(_, rest)| rest.contains("SamplerHeap["))
        {
            let Some(sampler) = samplers.next() else {
                return Err(Refusal::new(
                    Place::Unknown,
                    "internal error: the HLSL has a sampler with no binding",
                ));
            };
            let space = match sampler.binding.group {
                0 => String::new(),
                group => format!(", space{group}"),
            };
            plain += &format!("{declaration} : register({}{space});\n", sampler.slots.hlsl);
        } else if let Some(constant) = line.strip_prefix("static const ") {
            plain.extend(["static ", constant, "\n"]);
        } else if !is_for_sampler_heap(line) {
            plain.extend([line, "\n"]);
        }
    }
    Ok(plain)
}

fn is_for_sampler_heap(line: &str) -> bool {
    [
        "SamplerState nagaSamplerHeap[",
        "SamplerComparisonState nagaComparisonSamplerHeap[",
        "StructuredBuffer<uint> naga",
    ]
    .iter()
    .any(|start| line.starts_with(start))
}
