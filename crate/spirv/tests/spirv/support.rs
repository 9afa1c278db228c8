//! Ways into and out of the IR, and the oracles.

use shaderscope_interp::{Fragment, Memory, Program, draw};
use shaderscope_ir::{Module, Sources, text, validate};
use shaderscope_opt::{Level, Pass, Runner, Settings, Target, find_pass, legalizing, optimizing};
use shaderscope_spirv::{EmitOptions, Flavor, disassemble, emit, import_text, import_words};
use std::io::Write;
use std::process::{Command, Stdio};

/// A module with the text that its spans are in.
#[derive(Clone)]
pub struct Shader {
    pub module: Module,
    pub sources: Sources,
}

impl Shader {
    pub fn from_assembly(assembly: &str) -> Self {
        let mut sources = Sources::default();
        let file = sources.add("test.spvasm", assembly);
        let module = import_text(file, &mut sources).unwrap_or_else(|error| {
            panic!("{}, in `{}`", error.message, &assembly[error.span.bytes()])
        });
        Self { module, sources }
    }

    pub fn from_words(words: &[u32]) -> Self {
        let mut sources = Sources::default();
        let module = import_words(words, &mut sources)
            .unwrap_or_else(|error| panic!("{}\n{}", error.message, listing(words)));
        Self { module, sources }
    }

    pub fn from_ir(ir: &str) -> Self {
        let mut sources = Sources::default();
        let file = sources.add("test.ir", ir);
        let module = text::parse(&sources, file).unwrap_or_else(|error| panic!("{error:?}\n{ir}"));
        validate(&module).unwrap();
        Self { module, sources }
    }

    /// Gives the remarks.
    pub fn run(&mut self, passes: &[&'static Pass], target: Target) -> Vec<String> {
        let mut runner = Runner::new(Settings {
            target,
            remarks: true,
            ..Settings::default()
        });
        let mut remarks = Vec::new();
        for pass in passes {
            runner.run(pass, &mut self.module);
            remarks.extend(
                runner
                    .context
                    .remarks
                    .iter()
                    .map(|remark| remark.message.clone()),
            );
        }
        assert_eq!(runner.context.diagnostics, []);
        remarks
    }

    pub fn inlined(mut self) -> Self {
        self.run(&[find_pass("inline").unwrap()], Target::Vulkan);
        self
    }

    pub fn optimized(mut self) -> Self {
        self.run(&optimizing(Level::O2, false), Target::Vulkan);
        self
    }

    pub fn words(mut self) -> Vec<u32> {
        self.run(&legalizing(Target::Vulkan), Target::Vulkan);
        emit(
            &self.module,
            EmitOptions {
                flavor: Flavor::Vulkan,
                sources: Some(&self.sources),
            },
        )
        .unwrap()
        .words
    }

    /// The first output of a fragment shader along a row of pixels, with -1 where it discards.
    pub fn row(&self, width: usize) -> Vec<f32> {
        let settings = shaderscope_interp::Settings {
            step_limit: 100_000,
            undefined: 77.0,
            ..Default::default()
        };
        let program = Program::new(&self.module, &self.module.entry_points[0], settings).unwrap();
        let first = |fragment: Fragment| fragment.color.map_or(-1.0, |color| color[0]);
        draw(
            &program,
            &mut Memory::new(&program),
            [width as u32, 1],
            1,
            first,
            |_| {},
        )
        .unwrap()
    }
}

pub fn listing(words: &[u32]) -> String {
    disassemble(words).unwrap().text
}

/// The listing's instructions, without their indent.
pub fn lines(words: &[u32]) -> Vec<String> {
    listing(words)
        .lines()
        .map(|line| line.trim().to_owned())
        .collect()
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs one of SPIRV-Tools from standard input to standard output.
pub fn tool(program: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let pipe = Stdio::piped;
    let child = Command::new(program)
        .args(arguments)
        .arg("-")
        .stdin(pipe())
        .stdout(pipe())
        .stderr(pipe())
        .spawn();
    let mut child = child.unwrap_or_else(|_| {
        panic!("these tests need `{program}`: install SPIRV-Tools 2026 or later")
    });
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

#[track_caller]
pub fn assert_valid(words: &[u32], arguments: &[&str]) {
    if let Err(complaint) = tool("spirv-val", arguments, &bytes(words)) {
        panic!("{complaint}\n{}", listing(words));
    }
}

pub const VULKAN: &[&str] = &["--target-env", "vulkan1.3"];

/// The xorshift generator, so that a seed always gives the same test.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}

/// `SHADERSCOPE_SEEDS=N` makes a random test longer than its usual run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SHADERSCOPE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
