//! Hosts: when each is recognised, what it declares and feeds, and where its errors point.

mod compute_toys;
mod isf;
mod pictures;
mod recognition;

use serde_json::Value;
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};

/// As the page asks for a source.
fn request(text: &str) -> Request {
    Request {
        sources: vec![Source {
            name: "Image".into(),
            text: text.into(),
        }],
        prefers_host: true,
        ..Request::default()
    }
}

fn compiled(request: Request) -> Compilation {
    let host = Host {
        clock: Some(|| 0.0),
        ..Host::default()
    };
    Compilation::new(request, Goal::Wgsl, host)
}

fn summary(request: Request) -> Value {
    serde_json::to_value(compiled(request).summary()).unwrap()
}

/// The first error, after its line and its column, and with its notes and its help.
fn first_error(request: Request) -> String {
    let compilation = compiled(request);
    assert!(compilation.failed());
    let error = compilation.diagnostics().remove(0);
    let location = error.location.unwrap();
    assert_eq!(location.file, "Image");
    format!(
        "{}:{}: {} | {} | {}",
        location.start.line,
        location.start.column,
        error.message,
        error.notes.join(" | "),
        error.help.unwrap_or_default()
    )
}

/// Each uniform and resource that the host fills, as `name: feed`.
fn feeds(request: Request) -> Vec<String> {
    let compilation = compiled(request);
    assert_eq!(compilation.diagnostics(), []);
    let mut found = Vec::new();
    for binding in &compilation.reflection().unwrap().bindings {
        found.extend(
            binding
                .feed
                .iter()
                .map(|feed| format!("{}: {feed}", binding.name)),
        );
        for member in binding.members.iter().flatten() {
            found.extend(
                member
                    .feed
                    .iter()
                    .map(|feed| format!("{}: {feed}", member.name)),
            );
        }
    }
    found
}
