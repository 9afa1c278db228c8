//! Reads the JSON at the top of an ISF shader, in version 1 or 2 of the format.

use super::formula;
use crate::hosts::code::is_name;
use crate::hosts::{HostControl, HostPass, MOST_INPUTS, Term};
use serde_json::Value;
use std::ops::Range;

/// Each pass has textures of its own, so their number bounds the memory that a shader can ask for.
const MOST_PASSES: usize = 32;
/// The width of a sound's texture, where the header gives none, and the most that it can give.
const COLUMNS: f64 = 512.0;
const MOST_COLUMNS: f64 = 1024.0;

#[derive(Default)]
pub struct Header {
    /// All that gets a uniform: the inputs, the imported images and the targets.
    pub inputs: Vec<Input>,
    pub passes: Vec<HostPass>,
}

pub struct Input {
    pub name: String,
    pub kind: Kind,
}

pub enum Kind {
    /// With GLSL's name for its type.
    Value(&'static str, HostControl),
    Image,
    /// With the path of its file.
    Imported(String),
    Target,
    Sound {
        form: &'static str,
        columns: u32,
    },
}

pub struct Fault {
    /// In the shader's text.
    pub offset: usize,
    pub message: String,
}

/// The inside of the first block comment that starts with a brace.
pub fn find(text: &str) -> Option<Range<usize>> {
    let mut from = 0;
    loop {
        let start = from + text[from..].find("/*")? + 2;
        let end = start + text[start..].find("*/")?;
        let inside = text[start..end].trim_start_matches('*').trim_start();
        if inside.starts_with('{') {
            return Some(end - inside.len()..end);
        }
        from = end + 2;
    }
}

/// A shader without a header has no inputs.
pub fn read(text: &str) -> Result<Header, Fault> {
    let Some(place) = find(text) else {
        return Ok(Header::default());
    };
    let json = tidied(text[place.clone()].trim_end_matches('*'));
    let top: Value = serde_json::from_slice(&json).map_err(|error| {
        let lines = json.split_inclusive(|&byte| byte == b'\n');
        let lines_before = lines.take(error.line().saturating_sub(1));
        let line_start: usize = lines_before.map(<[u8]>::len).sum();
        let message = error.to_string();
        Fault {
            offset: place.start + line_start + error.column().saturating_sub(1),
            message: message.split(" at line").next().unwrap_or_default().into(),
        }
    })?;
    let mut header = Header::default();
    header.fill(&top).map_err(|(culprit, message)| {
        let found = text[place.clone()].find(&format!("\"{culprit}\""));
        Fault {
            offset: place.start + found.unwrap_or(0),
            message,
        }
    })?;
    Ok(header)
}

/// Blanks what hosts let pass and JSON does not: a line break or a tab in a string, a comma before a
/// closing bracket, and a point with no digits after it.
fn tidied(json: &str) -> Vec<u8> {
    let mut bytes = json.as_bytes().to_vec();
    let mut is_in_string = false;
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at + 1..];
        match bytes[at] {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => at += 1,
            ..b' ' if is_in_string => bytes[at] = b' ',
            _ if is_in_string => {}
            b',' if matches!(rest.trim_ascii_start(), [b']' | b'}', ..]) => bytes[at] = b' ',
            b'.' if !rest.first().is_some_and(u8::is_ascii_digit) => bytes[at] = b' ',
            _ => {}
        }
        at += 1;
    }
    bytes
}

/// The string of the header that is at fault, and what is wrong.
type Mistake = (String, String);

impl Header {
    fn fill(&mut self, top: &Value) -> Result<(), Mistake> {
        for input in list(top, "INPUTS", MOST_INPUTS)? {
            let Some(name) = input["NAME"].as_str() else {
                return Err(("INPUTS".into(), "an input has no `NAME`".into()));
            };
            self.add(name, kind_of(name, input)?)?;
        }
        let imported = &top["IMPORTED"];
        for (index, name) in names_in(imported).into_iter().enumerate() {
            let path = imported.get(name).unwrap_or(&imported[index])["PATH"].as_str();
            self.add(name, Kind::Imported(path.unwrap_or_default().into()))?;
        }
        // Version 1 describes the persistent targets apart from the passes.
        let kept = &top["PERSISTENT_BUFFERS"];
        for pass in list(top, "PASSES", MOST_PASSES)? {
            let target = pass["TARGET"].as_str();
            let described = target.map_or(&Value::Null, |name| &kept[name]);
            let field = |key: &str| pass.get(key).unwrap_or(&described[key]);
            let is_kept = target.is_some_and(|name| names_in(kept).contains(&name));
            self.passes.push(HostPass {
                target: target.map(String::from),
                is_persistent: is_kept
                    || is_set(field("PERSISTENT"))
                    || is_set(field("persistent")),
                is_float: is_set(field("FLOAT")) || is_set(field("float")),
                width: self.size(field("WIDTH"))?,
                height: self.size(field("HEIGHT"))?,
            });
            if let Some(name) = target {
                self.add(name, Kind::Target)?;
            }
        }
        Ok(())
    }

    /// Several passes may draw into one target, so a name that is known already is passed over.
    fn add(&mut self, name: &str, kind: Kind) -> Result<(), Mistake> {
        if !is_name(name) {
            let message = format!("{name:?} cannot be a name in GLSL");
            return Err((name.into(), message));
        }
        if self.inputs.len() == MOST_INPUTS {
            return Err((
                name.into(),
                format!("the names are over the limit of {MOST_INPUTS}"),
            ));
        }
        if self.inputs.iter().all(|input| input.name != name) {
            let name = name.into();
            self.inputs.push(Input { name, kind });
        }
        Ok(())
    }

    fn size(&self, value: &Value) -> Result<Vec<Term>, Mistake> {
        let is_control = |name: &str| {
            let mut named = self.inputs.iter().filter(|input| input.name == name);
            named.any(|input| matches!(input.kind, Kind::Value(..)))
        };
        match value.as_str() {
            Some(text) => formula::read(text, &is_control)
                .map_err(|reason| (text.into(), format!("the size {text:?} {reason}"))),
            None => Ok(Vec::from_iter(number(value).map(Term::Number))),
        }
    }
}

fn list<'a>(top: &'a Value, key: &str, most: usize) -> Result<&'a [Value], Mistake> {
    let message = match &top[key] {
        Value::Null => return Ok(&[]),
        Value::Array(items) if items.len() <= most => return Ok(items),
        Value::Array(_) => format!("`{key}` is over the limit of {most}"),
        _ => format!("`{key}` must be a list in square brackets"),
    };
    Err((key.into(), message))
}

/// They may be the keys of a dictionary, or a list of names, or a list of dictionaries that each have a `NAME`.
fn names_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Object(fields) => fields.keys().map(String::as_str).collect(),
        Value::Array(items) => items
            .iter()
            .filter_map(|item| item.as_str().or(item["NAME"].as_str()))
            .collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(truth) => Some(f64::from(*truth)),
        Value::String(text) if text == "true" => Some(1.0),
        Value::String(text) => text.parse().ok().filter(|&read| f64::is_finite(read)),
        _ => value.as_f64(),
    }
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().filter_map(number).collect(),
        _ => Vec::from_iter(number(value)),
    }
}

fn is_set(value: &Value) -> bool {
    number(value).is_some_and(|read| read > 0.0)
}

fn kind_of(name: &str, input: &Value) -> Result<Kind, Mistake> {
    let sound = |form| Kind::Sound {
        form,
        columns: number(&input["MAX"]).map_or(COLUMNS, |most| most.clamp(1.0, MOST_COLUMNS)) as u32,
    };
    let mut control = control_of(input);
    let ty = match input["TYPE"].as_str().unwrap_or_default() {
        "image" => return Ok(Kind::Image),
        "audio" => return Ok(sound("wave")),
        "audioFFT" => return Ok(sound("levels")),
        "float" => "float",
        "point2D" => "vec2",
        "bool" => {
            control.initial = vec![f64::from(is_set(&input["DEFAULT"]))];
            "bool"
        }
        "event" => {
            control.kind = Some("event");
            control.initial = vec![0.0];
            "bool"
        }
        "color" => {
            control.kind = Some("color");
            control.range = None;
            if control.initial.len() == 3 {
                control.initial.push(1.0);
            }
            "vec4"
        }
        "long" => {
            add_choices(input, &mut control);
            "int"
        }
        other => {
            let message = format!(
                "`{name}` has the `TYPE` {other:?}, which is none of event, bool, long, float, \
                 point2D, color, image, audio and audioFFT"
            );
            return Err((name.into(), message));
        }
    };
    Ok(Kind::Value(ty, control))
}

/// An input with no default starts at zero, or as near to that as its range allows.
fn control_of(input: &Value) -> HostControl {
    let least = numbers(&input["MIN"]).into_iter().reduce(f64::min);
    let most = numbers(&input["MAX"]).into_iter().reduce(f64::max);
    let range = most.map(|most| {
        let least = least.unwrap_or(0.0);
        [least.min(most), least.max(most)]
    });
    let mut initial = numbers(&input["DEFAULT"]);
    if initial.is_empty() {
        initial.push(range.map_or(0.0, |[least, most]| 0.0_f64.clamp(least, most)));
    }
    HostControl {
        label: input["LABEL"].as_str().map(String::from),
        range,
        initial,
        ..HostControl::default()
    }
}

fn add_choices(input: &Value, control: &mut HostControl) {
    for (index, value) in numbers(&input["VALUES"]).into_iter().enumerate() {
        let label = match &input["LABELS"][index] {
            Value::String(label) => label.clone(),
            Value::Number(label) => label.to_string(),
            _ => (value as i64).to_string(),
        };
        control.choices.push((value, label));
    }
    if let Some(&(first, _)) = control.choices.first() {
        control.kind = Some("menu");
        if input["DEFAULT"].is_null() {
            control.initial = vec![first];
        }
    }
}
