//! Finds the SPIR-V instructions behind each line of the WGSL.
//!
//! naga's writer keeps no such map. But it gives each kind of statement a fixed number of lines, so
//! a walk over its module in the writer's order can count along. The spans of a statement, and of
//! the expressions that are spelled out in it, lead to their instructions. Branches, loops and
//! returns have no span, and are paired with their instructions by order.

use super::instructions::{Instructions, all_with_opcode, opcode};
use super::temporaries::{expression_operands, has_let, statement_operands};
use super::{Refusal, for_statements, wgsl};
use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, Handle, ImageQuery, SampleLevel, Span, Statement};
use rustc_hash::FxHashMap;
use shaderscope_wgsl::Interface;
use spirv::Op;
use std::ops::Range;

type Value = Handle<Expression>;

/// The way back from the text that [`to_wgsl`](crate::to_wgsl) gives. Lines count from 0.
pub struct WgslOrigins {
    pub functions: Vec<WgslFunction>,
    /// For each line, the first word of each instruction in it. The line's own comes before those
    /// of its operands.
    pub words: Vec<Vec<usize>>,
}

pub struct WgslFunction {
    pub name: String,
    pub lines: Range<usize>,
    /// Its position among the SPIR-V's functions. The wrapper that naga adds for an entry point has none.
    pub position: Option<usize>,
}

/// Translates the module once more, so a compile pays nothing for this.
pub fn wgsl_origins(words: &[u32], source: Option<&Interface>) -> Result<WgslOrigins, Refusal> {
    let wgsl::Written {
        text,
        module,
        info,
        instructions,
    } = wgsl::write(words, source)?;
    let lines: Vec<&str> = text.lines().collect();
    let moved = for_statements::moved_lines(&text);
    let starts: Vec<usize> = all_with_opcode(words, Op::Function).collect();
    let handles = possible_handles(words);

    let mut written = Vec::new();
    for (handle, function) in module.functions.iter() {
        let start = instructions.word(module.functions.get_span(handle));
        written.push((function, &info[handle], start));
    }
    for (index, entry_point) in module.entry_points.iter().enumerate() {
        written.push((&entry_point.function, info.get_entry_point(index), None));
    }

    let mut origins = WgslOrigins {
        functions: Vec::new(),
        words: vec![Vec::new(); lines.len()],
    };
    let heads = (0..lines.len()).filter(|&at| lines[at].starts_with("fn "));
    for ((function, info, start), head) in written.into_iter().zip(heads) {
        let last = (head..lines.len())
            .find(|&at| lines[at] == "}")
            .unwrap_or(head);
        let name = lines[head]["fn ".len()..]
            .split('(')
            .next()
            .unwrap_or_default();
        origins.functions.push(WgslFunction {
            name: name.into(),
            lines: moved[head]..moved[last] + 1,
            position: starts.iter().position(|&other| Some(other) == start),
        });
        let Some(start) = start else { continue };
        let body = Walk::lines_of(function, info, &instructions, start);
        debug_assert_eq!(
            head + 1 + body.len(),
            last,
            "miscounted the lines of `{name}`"
        );
        for (at, mut line) in (head + 1..last).zip(body) {
            add_handles(&mut line, words, &handles);
            origins.words[moved[at]].extend(line);
        }
    }
    Ok(origins)
}

/// The first word of each instruction that may give a texture or a sampler, by its result's id.
fn possible_handles(words: &[u32]) -> FxHashMap<u32, usize> {
    let mut handles = FxHashMap::default();
    for opcode in [Op::Load, Op::SampledImage, Op::Image] {
        for word in all_with_opcode(words, opcode) {
            handles.insert(words[word + 2], word);
        }
    }
    handles
}

/// naga has no expression for loading a texture or a sampler, or for joining the two. Those
/// instructions belong to the line of the image operation that they lead to.
fn add_handles(line: &mut Vec<usize>, words: &[u32], handles: &FxHashMap<u32, usize>) {
    let image_operations = Op::ImageSampleImplicitLod as u32..=Op::ImageQuerySamples as u32;
    let mut next = 0;
    while let Some(&word) = line.get(next) {
        next += 1;
        let operands = match opcode(words[word]) {
            Some(Op::ImageWrite) => &words[word + 1..word + 2],
            Some(Op::SampledImage) => &words[word + 3..word + 5],
            Some(other) if image_operations.contains(&(other as u32)) => &words[word + 3..word + 4],
            _ => continue,
        };
        line.extend(operands.iter().filter_map(|id| handles.get(id)));
    }
}

struct Walk<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    instructions: &'a Instructions<'a>,
    /// The instruction of the latest statement. The search for one that has no span starts after it.
    latest: usize,
    /// Whether an expression has a `let`, so that its uses only name it.
    is_named: Vec<bool>,
    /// The instructions of each line so far.
    lines: Vec<Vec<usize>>,
}

impl<'a> Walk<'a> {
    /// The instructions of each line between the function's braces. It starts at the word `start`.
    fn lines_of(
        function: &'a Function,
        info: &'a FunctionInfo,
        instructions: &'a Instructions,
        start: usize,
    ) -> Vec<Vec<usize>> {
        let mut walk = Self {
            function,
            info,
            instructions,
            latest: start,
            is_named: vec![false; function.expressions.len()],
            lines: Vec::new(),
        };
        for (local, _) in function.local_variables.iter() {
            let word = instructions.word(function.local_variables.get_span(local));
            walk.line(word, &[]);
        }
        if !function.local_variables.is_empty() {
            walk.plain_line();
        }
        walk.block(&function.body);
        walk.lines
    }

    /// A line that stands for no instruction, such as a closing brace.
    fn plain_line(&mut self) {
        self.lines.push(Vec::new());
    }

    /// A line for the instruction at `own`, in which `operands` are spelled out or named.
    fn line(&mut self, own: Option<usize>, operands: &[Value]) {
        let expressions = &self.function.expressions;
        let mut words = Vec::from_iter(own);
        let mut pending = operands.to_vec();
        while let Some(value) = pending.pop() {
            // Constants and variables have the spans of their declarations.
            if !self.is_named[value.index()] && !expressions[value].needs_pre_emit() {
                words.extend(self.instructions.word(expressions.get_span(value)));
                pending.extend(all_operands(&expressions[value]));
            }
        }
        self.lines.push(words);
    }

    /// The instruction of a statement that has a span.
    fn at(&mut self, span: Span) -> Option<usize> {
        let word = self.instructions.word(span)?;
        self.latest = self.latest.max(word);
        Some(word)
    }

    /// The function's next instruction that has one of these opcodes.
    fn next(&mut self, wanted: &[Op]) -> Option<usize> {
        let later = self.instructions.from(self.latest).skip(1);
        let mut in_function = later.take_while(|&(_, opcode)| opcode != Op::FunctionEnd);
        let (word, _) = in_function.find(|(_, opcode)| wanted.contains(opcode))?;
        self.latest = word;
        Some(word)
    }

    fn block(&mut self, block: &Block) {
        let mut has_discarded = false;
        for (statement, &span) in block.span_iter() {
            if has_discarded {
                // The `return` after a `discard` is not in the SPIR-V.
                self.plain_line();
            } else {
                self.statement(statement, span);
            }
            has_discarded = matches!(statement, Statement::Kill);
        }
    }

    /// A block, and the line that closes it.
    fn closed_block(&mut self, block: &Block) {
        self.block(block);
        self.plain_line();
    }

    fn statement(&mut self, statement: &Statement, span: Span) {
        match statement {
            Statement::Emit(range) => {
                for value in range.clone() {
                    if has_let(self.function, self.info, value) {
                        self.line(None, &[value]);
                        self.is_named[value.index()] = true;
                    }
                }
            }
            Statement::Block(block) => {
                self.plain_line();
                self.closed_block(block);
            }
            Statement::If {
                condition,
                accept,
                reject,
            } => {
                let word = self.next(&[Op::BranchConditional]);
                self.line(word, &[*condition]);
                self.closed_block(accept);
                if !reject.is_empty() {
                    self.closed_block(reject);
                }
            }
            Statement::Switch { selector, cases } => {
                let word = self.next(&[Op::Switch]);
                self.line(word, &[*selector]);
                for case in cases.iter().filter(|case| !case.fall_through) {
                    self.plain_line();
                    self.closed_block(&case.body);
                }
                self.plain_line();
            }
            Statement::Loop {
                body,
                continuing,
                break_if,
            } => {
                let word = self.next(&[Op::LoopMerge]);
                self.line(word, &[]);
                self.block(body);
                if !continuing.is_empty() || break_if.is_some() {
                    self.plain_line();
                    self.block(continuing);
                    if let Some(condition) = *break_if {
                        let word = self.next(&[Op::BranchConditional]);
                        self.line(word, &[condition]);
                    }
                    self.plain_line();
                }
                self.plain_line();
            }
            Statement::Return { value } => {
                let word = self.next(&[Op::Return, Op::ReturnValue]);
                self.line(word, value.as_slice());
            }
            Statement::Kill => {
                let word = self.next(&[Op::Kill, Op::TerminateInvocation]);
                self.line(word, &[]);
            }
            Statement::ControlBarrier(kinds) | Statement::MemoryBarrier(kinds) => {
                let word = self.at(span);
                for _ in kinds.iter() {
                    self.line(word, &[]);
                }
            }
            _ => {
                let word = self.at(span);
                let (operands, result) = operands_and_result(statement);
                self.line(word, &operands);
                if let Some(result) = result {
                    self.is_named[result.index()] = true;
                }
            }
        }
    }
}

/// Of a statement that takes one line.
fn operands_and_result(statement: &Statement) -> (Vec<Value>, Option<Value>) {
    match *statement {
        Statement::Call {
            ref arguments,
            result,
            ..
        } => (arguments.clone(), result),
        Statement::Atomic {
            pointer,
            fun,
            value,
            result,
        } => {
            let mut operands = vec![pointer, value];
            if let naga::AtomicFunction::Exchange { compare } = fun {
                operands.extend(compare);
            }
            (operands, result)
        }
        Statement::WorkGroupUniformLoad { pointer, result } => {
            (vec![pointer, result], Some(result))
        }
        Statement::ImageStore {
            coordinate, value, ..
        }
        | Statement::ImageAtomic {
            coordinate, value, ..
        } => (vec![coordinate, value], None),
        _ => (statement_operands(statement).to_vec(), None),
    }
}

fn all_operands(expression: &Expression) -> Vec<Value> {
    let mut operands = expression_operands(expression).to_vec();
    match *expression {
        Expression::ImageSample {
            array_index,
            level,
            depth_ref,
            ..
        } => {
            operands.extend(array_index);
            operands.extend(depth_ref);
            match level {
                SampleLevel::Exact(value) | SampleLevel::Bias(value) => operands.push(value),
                SampleLevel::Gradient { x, y } => operands.extend([x, y]),
                SampleLevel::Auto | SampleLevel::Zero => {}
            }
        }
        Expression::ImageLoad {
            array_index,
            sample,
            level,
            ..
        } => {
            operands.extend([array_index, sample, level].into_iter().flatten());
        }
        Expression::ImageQuery {
            query: ImageQuery::Size { level },
            ..
        } => operands.extend(level),
        _ => {}
    }
    operands
}
