//! Writes the TypeScript types of all that crosses into the page, and checks that the page's copy is current.

use crate::internal::*;
use crate::*;
use ts_rs::{Config, TS};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/compiler/types.ts");

macro_rules! declarations {
    ($($name:ty),* $(,)?) => {
        [$(format!("{}export {}\n", <$name>::docs().unwrap_or_default(), <$name>::decl(&Config::default()))),*]
    };
}

/// The page lists the hosts before it has loaded the module that knows them.
fn host_table() -> String {
    let mut rows = String::new();
    for (name, label) in host_labels() {
        rows += &format!("  {}: {label:?},\n", serde_json::json!(name));
    }
    format!("export const HOST_LABELS = {{\n{rows}}} as const;\n")
}

#[test]
fn typescript_types_are_current() {
    let declarations = declarations![
        Options,
        Language,
        HostName,
        Stage,
        Target,
        Request,
        Source,
        LiveNumber,
        PassKind,
        ChannelType,
        Diagnostic,
        Severity,
        Label,
        Fix,
        Location,
        Position,
        Reflection,
        EntryPoint,
        Varying,
        Override,
        Section,
        Binding,
        BindingKind,
        Slots,
        Member,
        Summary,
        LiveFeed,
        LiveUniform,
        IncludeUse,
        Phase,
        EntryChoice,
        EntryHint,
        Hosting,
        HostControl,
        HostPass,
        Term,
        HostDispatch,
        Step,
        Remark,
        PassInfo,
        Listing,
        PortQuestion,
        PortFunction,
        PortAnswer,
        PortResource,
        FunctionLines,
        Definition,
        Link,
        SourceLine,
        Graph,
        GraphNode,
        GraphEdge,
        Meaning,
        LineCost,
        CallSite,
        OperationInfo,
        Stats,
        WorkCounts,
        DivergentBranch,
        IndexedArray,
        UniformWork,
        AnalysisName,
        AnalysisView,
        ListingNote,
        SourceMark,
        Probe,
        Invocation,
        TextureInput,
        Trace,
        Site,
        TracedVariable,
        TracedType,
        BreakpointLine,
        NonFinite,
        View,
        WatchQuestion,
        Watched,
        WatchAnswer,
        ShadertoyProject,
        ShadertoyPass,
        ShadertoyInput,
    ];
    let command = "UPDATE_TYPES=1 cargo test -p shaderscope typescript";
    let text = format!(
        "// Generated from the Rust types. To update: {command}\n\n{}\n{}",
        declarations.join("\n"),
        host_table()
    );
    let text: String = text
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect();
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap() == text,
        "the page's types are out of date: run `{command}`"
    );
}
