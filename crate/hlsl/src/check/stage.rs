//! What each stage does round the call of its entry point, and the attributes that set it up.

use super::function::Parameter;
use super::reach::stage_name;
use super::statement::run;
use super::varying::Side;
use super::{Checker, Value, attribute};
use crate::syntax::Attribute;
use crate::types::{Class, Object, Port, Ty};
use shaderscope_ir::spirv::{
    BuiltIn, ExecutionMode as Mode, ExecutionModel, MemorySemantics, Scope,
};
use shaderscope_ir::{ExecutionMode, Op, Operand, Span};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::{
    BinaryOperator, Block, Direction, ExpressionKind, FunctionId, Statement, Storage,
};

/// Each kind of primitive that a geometry shader can take, with its count of vertices.
const PRIMITIVES: [(&str, Mode, u32); 5] = [
    ("point", Mode::InputPoints, 1),
    ("line", Mode::InputLines, 2),
    ("triangle", Mode::Triangles, 3),
    ("lineadj", Mode::InputLinesAdjacency, 4),
    ("triangleadj", Mode::InputTrianglesAdjacency, 6),
];
const DOMAINS: &[(&str, Option<Mode>)] = &[
    ("tri", Some(Mode::Triangles)),
    ("quad", Some(Mode::Quads)),
    ("isoline", Some(Mode::Isolines)),
];
const PARTITIONINGS: &[(&str, Option<Mode>)] = &[
    ("integer", Some(Mode::SpacingEqual)),
    ("fractional_even", Some(Mode::SpacingFractionalEven)),
    ("fractional_odd", Some(Mode::SpacingFractionalOdd)),
];
const TOPOLOGIES: &[(&str, Option<Mode>)] = &[
    ("point", Some(Mode::PointMode)),
    ("line", None),
    ("triangle_cw", Some(Mode::VertexOrderCw)),
    ("triangle_ccw", Some(Mode::VertexOrderCcw)),
];

pub fn primitive(parameter: &Parameter) -> Option<(&'static str, Mode, u32)> {
    PRIMITIVES
        .into_iter()
        .find(|row| parameter.port.modifiers.has(row.0))
}

impl<'a> Checker<'a> {
    pub(super) fn add_mode(&mut self, mode: Mode, numbers: &[u32]) {
        let modes = &mut self.tree.stage.modes;
        if modes.iter().all(|known| known.mode != mode) {
            modes.push(ExecutionMode {
                mode,
                operands: numbers
                    .iter()
                    .map(|&number| Operand::Literal(number))
                    .collect(),
            });
        }
    }

    /// Groups the threads in fours for derivatives, or says why they cannot be.
    pub(super) fn form_quads(&mut self) -> Result<(), &'static str> {
        match self.tree.stage.model {
            ExecutionModel::Fragment => return Ok(()),
            _ if self.options.is_for_webgpu => {
                return Err("needs derivatives, which WebGPU has only in a pixel shader");
            }
            ExecutionModel::GLCompute => {}
            _ => return Err("needs derivatives, which only pixel and compute shaders have"),
        }
        match self.interface.group_size {
            [width, 1, 1] if width % 4 == 0 => self.add_mode(Mode::DerivativeGroupLinearKHR, &[]),
            [width, height, _] if width % 2 == 0 && height % 2 == 0 => {
                self.add_mode(Mode::DerivativeGroupQuadsKHR, &[])
            }
            _ => {
                return Err(
                    "needs threads in fours: `numthreads` must be even in x and y, or one row of a multiple of 4",
                );
            }
        }
        Ok(())
    }

    fn required(&mut self, entry: FunctionId, name: &str) -> Option<&'a Attribute> {
        let found = attribute::find(&self.signatures[&entry].written.attributes, name);
        if found.is_none() {
            let message = format!(
                "a {} shader needs `[{name}(…)]`",
                stage_name(self.tree.stage.model)
            );
            self.report.error(self.tree[entry].span, message);
        }
        found
    }

    fn required_number(
        &mut self,
        entry: FunctionId,
        name: &str,
        position: usize,
        most: u32,
    ) -> u32 {
        let Some(attribute) = self.required(entry, name) else {
            return 1;
        };
        let number = self
            .in_space(self.signatures[&entry].space, |checker| {
                checker.attribute_number(attribute, position)
            })
            .unwrap_or(1);
        if !(1..=most).contains(&number) {
            self.report.error(
                attribute.span,
                format!("this must be from 1 to {most}, and is {number}"),
            );
        }
        number.clamp(1, most)
    }

    fn required_choice(&mut self, entry: FunctionId, name: &str, choices: &[(&str, Option<Mode>)]) {
        let Some(attribute) = self.required(entry, name) else {
            return;
        };
        let text = self
            .text_in(std::slice::from_ref(attribute), name)
            .map_or("", |text| self.text(text));
        match choices.iter().find(|choice| choice.0 == text) {
            Some(&(_, Some(mode))) => self.add_mode(mode, &[]),
            Some(_) => {}
            None => {
                let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
                self.report.error(
                    attribute.span,
                    format!("Shaderscope takes one of these here: {}", names.join(", ")),
                );
            }
        }
    }

    /// The statements of `main`.
    pub(super) fn run_stage(&mut self, entry: FunctionId) -> Vec<Statement> {
        let attributes = &self.signatures[&entry].written.attributes;
        match self.tree.stage.model {
            ExecutionModel::GLCompute => {
                let sides = [(0, 1024), (1, 1024), (2, 64)]
                    .map(|(axis, most)| self.required_number(entry, "numthreads", axis, most));
                if sides.iter().product::<u32>() > 1024 {
                    self.report.error(
                        self.tree[entry].span,
                        "a group can have at most 1024 threads",
                    );
                }
                self.add_mode(Mode::LocalSize, &sides);
                self.interface.group_size = sides;
                if let Some(size) = attribute::find(attributes, "wavesize") {
                    self.unsupported(size.span, "`[WaveSize]`");
                }
            }
            ExecutionModel::Fragment
                if attribute::find(attributes, "earlydepthstencil").is_some() =>
            {
                self.add_mode(Mode::EarlyFragmentTests, &[])
            }
            ExecutionModel::Geometry => self.geometry(entry),
            ExecutionModel::TessellationControl => return self.hull(entry),
            ExecutionModel::TessellationEvaluation => {
                self.required_choice(entry, "domain", DOMAINS)
            }
            _ => {}
        }
        self.call_with_ports(entry, Side::of(Storage::Output))
    }

    /// Each invocation makes one control point. Then the first makes the constants of the patch.
    fn hull(&mut self, entry: FunctionId) -> Vec<Statement> {
        let span = self.tree[entry].span;
        self.required_choice(entry, "domain", DOMAINS);
        self.required_choice(entry, "partitioning", PARTITIONINGS);
        self.required_choice(entry, "outputtopology", TOPOLOGIES);
        let count = self.required_number(entry, "outputcontrolpoints", 0, 32);
        self.add_mode(Mode::OutputVertices, &[count]);
        let own = self.built_in_input(
            BuiltIn::InvocationId,
            Ty::UINT,
            "SV_OutputControlPointID",
            span,
        );
        let mut statements = self.call_with_ports(
            entry,
            Side {
                vertex: Some((own, count)),
                ..Side::of(Storage::Output)
            },
        );
        let Some(attribute) = self.required(entry, "patchconstantfunc") else {
            return statements;
        };
        let name = self.text_in(std::slice::from_ref(attribute), "patchconstantfunc");
        let Some(function) = self
            .free_functions()
            .rfind(|&id| Some(self.tree[id].name) == name)
        else {
            self.report
                .error(attribute.span, "there is no function of this name");
            return statements;
        };
        let wait = Intrinsic::Barrier(
            Some(Scope::Workgroup),
            Scope::Invocation,
            MemorySemantics::empty(),
        );
        statements.push(run(self.built_in("barrier", wait, &[], Ty::Void, span)));
        let constants = self.call_with_ports(
            function,
            Side {
                is_per_patch: true,
                ..Side::of(Storage::Output)
            },
        );
        let is_first = self.with_number(BinaryOperator::Equal, own, 0);
        statements.push(self.only_if(is_first, constants));
        statements
    }

    fn geometry(&mut self, entry: FunctionId) {
        let signature = self.signatures[&entry].clone();
        let span = self.tree[entry].span;
        let most = self.required_number(entry, "maxvertexcount", 0, 1024);
        self.add_mode(Mode::OutputVertices, &[most]);
        let instances = self
            .number_in(&signature.written.attributes, "instance")
            .unwrap_or(1);
        self.add_mode(Mode::Invocations, &[instances]);
        match signature
            .parameters
            .iter()
            .find_map(|parameter| Some((parameter, primitive(parameter)?)))
        {
            Some((parameter, (_, mode, count)))
                if self
                    .types
                    .as_array(parameter.ty)
                    .is_some_and(|array| array.1 == Some(count)) =>
            {
                self.add_mode(mode, &[])
            }
            Some((parameter, (name, _, count))) => self.report.error(
                parameter.word.span,
                format!("a `{name}` must be an array of {count}"),
            ),
            None if signature.parameters.iter().any(|parameter| self.types.as_array(parameter.ty).is_some()) => self.report.error(span, "a geometry shader's vertices need a primitive, as in `triangle Vertex corners[3]`"),
None => self.add_mode(Mode::InputPoints, &[]),
        }
        let objects = signature
            .parameters
            .iter()
            .filter_map(|parameter| self.types.as_object(parameter.ty));
        let streams: Vec<Object> = objects
            .filter(|object| matches!(object.class, Class::Stream(_)))
            .collect();
        let [
            Object {
                class: Class::Stream(mode),
                element,
                ..
            },
        ] = streams[..]
        else {
            self.unsupported(span, "a geometry shader with other than one stream");
            return;
        };
        self.add_mode(mode, &[]);
        let append = self.appender(element, span);
        let space = self.add_scope(span);
        self.in_space(space, |checker| {
            let word = checker.made_up_word("vertex", span);
            let parameter = checker.add_variable(word, element, Storage::Parameter(Direction::In));
            let vertex = checker.variable(parameter, element, span);
            let leaves = checker.split(vertex, word, Port::default());
            checker.check_distinct(&leaves);
            let mut steps = checker.copy(&leaves, Side::of(Storage::Output), false);
            steps.push(checker.built_in(
                "Append",
                Intrinsic::Plain(Op::EmitVertex),
                &[],
                Ty::Void,
                span,
            ));
            let function = &mut checker.tree.functions[append];
            function.parameters = vec![parameter];
            function.body = Some(Block {
                scope: checker.spaces[space].scope,
                statements: steps.into_iter().map(run).collect(),
            });
        });
    }

    /// The function that appends a vertex. It gets its body once the entry point is known.
    fn appender(&mut self, element: Ty, span: Span) -> FunctionId {
        if let Some(&(_, function)) = self.interface.appenders.iter().find(|row| row.0 == element) {
            return function;
        }
        let word = self.made_up_word("Append", span);
        let function = self.add_empty_function(word, Ty::Void);
        self.interface.appenders.push((element, function));
        function
    }

    pub(super) fn stream_method(
        &mut self,
        stream: Object,
        name: &str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        self.require_stage(ExecutionModel::Geometry, name, span);
        match (name, arguments) {
            ("Append", &[vertex]) => {
                let vertex = self.convert(vertex, stream.element);
                let function = self.appender(stream.element, span);
                self.note_call(function, span);
                Some(self.add(
                    ExpressionKind::Call(function, [vertex.id].into_iter().collect()),
                    Ty::Void,
                    span,
                ))
            }
            ("RestartStrip", []) => Some(self.built_in(
                "RestartStrip",
                Intrinsic::Plain(Op::EndPrimitive),
                &[],
                Ty::Void,
                span,
            )),
            _ => None,
        }
    }
}
