//! Runs the shaders in `kernels` on the interpreter. The first line of each says what it leaves in its first buffer.
//! Those numbers are worked out by hand from the rules of its language.

use shaderscope::internal::interp::{self, Memory, Program, Settings};
use shaderscope::internal::ir::Decorations;
use shaderscope::internal::ir::spirv::Decoration::Binding;
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{OptLevel, Options, Target};

const WORDS: u64 = 16;

fn results(name: &str, text: &str, level: OptLevel) -> Vec<u64> {
    let mut options = Options::default();
    (options.opt, options.target, options.native_16bit) = (level, Target::Vulkan, true);
    let source = Source {
        name: name.into(),
        text: text.into(),
    };
    let request = Request {
        sources: vec![source],
        options,
        ..Request::default()
    };
    let compilation = Compilation::new(request, Goal::Spirv, Host::default());
    assert!(!compilation.failed(), "{:?}", compilation.diagnostics());
    let module = compilation.module().unwrap();
    let program = Program::new(module, &module.entry_points[0], Settings::default()).unwrap();
    let mut memory = Memory::new(&program);
    let mut output = None;
    for variable in module.global_variables() {
        let binding = module.decorations(variable).number(Binding);
        let is_counter = module
            .name(variable)
            .is_some_and(|name| name.ends_with("_counter"));
        if let (Some(binding), false) = (binding, is_counter) {
            // The other buffers count up from 100 times their register.
            let start = 100 * u64::from(binding);
            let words = (start..start + WORDS).map(|word| if binding == 0 { 0 } else { word });
            *memory.contents(&program, variable).unwrap() = words.collect();
        }
        if binding == Some(0) {
            output = Some(variable);
        }
    }
    interp::dispatch(&program, &mut memory, [1; 3], &mut ()).unwrap();
    memory.contents(&program, output.unwrap()).unwrap().clone()
}

#[test]
fn each_leaves_the_numbers_that_it_names() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kernels")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let numbers = text
            .lines()
            .next()
            .unwrap()
            .strip_prefix("// Leaves: ")
            .unwrap();
        let expected: Vec<u64> = numbers
            .split(' ')
            .map(|number| number.parse().unwrap())
            .collect();
        for level in [OptLevel::O0, OptLevel::O2] {
            assert_eq!(
                results(&path.to_string_lossy(), &text, level)[..expected.len()],
                expected,
                "{} at {level:?}",
                path.display()
            );
        }
    }
}
