//! Takes one program through the passes, and compares its picture after each with the picture before any.

use crate::program::UNIFORMS;
use crate::random::Random;
use shaderscope::internal::{Compilation, Goal, Host, PortLanguage, PortOptions, Request, Source};
use shaderscope::{OptLevel, Options, ShadingLanguage};
use shaderscope_interp::{Fragment, Memory, Program, Settings, draw};
use shaderscope_ir::{Detail, InstData, Module, Op, Origin, Sources, Type, text, validate};
use shaderscope_opt::{self as opt, Level, Pass, Target};
use shaderscope_spirv::{EmitOptions, Flavor, emit, import_words};

pub const SIZE: [u32; 2] = [4, 4];
pub const FRONT_END: &str = "the front end";

pub struct Fault {
    /// A pass's name, or another part of the compiler.
    pub culprit: &'static str,
    pub problem: String,
    /// The IR before and after, where there is any.
    pub evidence: String,
}

/// Each pixel's bits, or `None` where it is discarded.
type Picture = Vec<Option<[u32; 4]>>;

pub fn settings() -> Settings {
    // A zero that a pass has wrongly dropped then shows.
    Settings {
        undefined: 77.0,
        step_limit: 1_000_000,
        ..Settings::default()
    }
}

pub fn memory_for(program: &Program) -> Memory {
    let mut memory = Memory::new(program);
    for (name, numbers) in UNIFORMS
        .into_iter()
        .chain([("targetResolution", &SIZE.map(f64::from)[..])])
    {
        // Padding for WGSL may split a matrix into its columns, and makes each of the weights a `vec4`.
        let mut numbers = numbers.iter().copied().cycle();
        for slot in program
            .slots
            .iter()
            .filter(|slot| plain_name(&slot.name).starts_with(name) && !slot.name.contains("pad"))
        {
            if name == "weights" && slot.element == Type::VEC4 {
                memory.set(
                    slot,
                    numbers.by_ref().flat_map(|weight| [weight, 0.0, 0.0, 0.0]),
                );
            } else if name == "turn" && slot.scalars.len() == 8 {
                // A port of HLSL's `cbuffer` keeps each column in 16 bytes.
                let mut column = || [numbers.next().unwrap(), numbers.next().unwrap(), 0.0, 0.0];
                memory.set(slot, [column(), column()].into_iter().flatten());
            } else {
                memory.set(slot, &mut numbers);
            }
        }
    }
    memory
}

pub fn picture(module: &Module) -> Result<Picture, String> {
    validate(module).map_err(|invalid| invalid.to_string())?;
    let program = Program::new(module, &module.entry_points[0], settings())
        .map_err(|failure| failure.message)?;
    let mut memory = memory_for(&program);
    let fragments = draw(
        &program,
        &mut memory,
        SIZE,
        1,
        |fragment: Fragment| fragment,
        |_| {},
    )
    .map_err(|failure| failure.message)?;
    if fragments.iter().any(|fragment| fragment.strayed) {
        return Err("an index is out of range".into());
    }
    Ok(fragments
        .iter()
        .map(|fragment| fragment.color.map(|color| color.map(f32::to_bits)))
        .collect())
}

/// In naga's GLSL a uniform's name starts with its binding, as in `_group_0_binding_0_fs.tint`. In a port of a
/// port it can be `uniforms.tint`.
fn plain_name(name: &str) -> &str {
    let name = name.trim_start_matches("uniforms.");
    name.split_once("_fs.").map_or(name, |(_, member)| member)
}

fn same_picture(module: &Module, expected: &Picture) -> Result<(), String> {
    if picture(module)? == *expected {
        Ok(())
    } else {
        Err("the picture has changed".into())
    }
}

fn blame<T>(
    culprit: &'static str,
    outcome: Result<T, String>,
    evidence: impl Fn() -> String,
) -> Result<T, Fault> {
    outcome.map_err(|problem| Fault {
        culprit,
        problem,
        evidence: evidence(),
    })
}

pub fn lower(name: &str, source: &str, tracks_variables: bool) -> Result<Module, String> {
    let mut options = Options::default();
    (options.opt, options.debug_info) = (OptLevel::O0, tracks_variables);
    let sources = vec![Source {
        name: name.into(),
        text: source.into(),
    }];
    let compilation = Compilation::new(
        Request {
            sources,
            options,
            ..Request::default()
        },
        Goal::Optimized,
        Host::default(),
    );
    let error = || {
        format!(
            "{:?}",
            compilation
                .problems()
                .iter()
                .find(|problem| problem.is_error())
        )
    };
    compilation
        .module()
        .filter(|_| !compilation.failed())
        .cloned()
        .ok_or_else(error)
}

fn through_text(module: &Module, expected: &Picture) -> Result<(), String> {
    let options = text::Options {
        variables: true,
        ..Default::default()
    };
    let (printed, mut sources) = (text::listing(module, options).text, Sources::default());
    let file = sources.add("random.ir", &*printed);
    let parsed = text::parse(&sources, file).map_err(|error| error.message)?;
    if text::listing(&parsed, options).text != printed {
        return Err("the text has changed".into());
    }
    same_picture(&parsed, expected)
}

fn through_spirv(module: &Module, expected: &Picture) -> Result<(), String> {
    let emitted = emit(
        module,
        EmitOptions {
            flavor: Flavor::Vulkan,
            sources: None,
        },
    )
    .map_err(|error| error.message)?;
    let mut imported =
        import_words(&emitted.words, &mut Sources::default()).map_err(|error| error.message)?;
    imported.origin = module.origin;
    same_picture(&imported, expected)
}

/// Out as WGSL and as GLSL, after `passes`, and back in through their front ends.
fn through_other_languages(
    source: &str,
    passes: &[&Pass],
    expected: &Picture,
) -> Result<(), Fault> {
    let mut options = Options::default();
    options.passes = Some(passes.iter().map(|pass| pass.name.into()).collect());
    let output = shaderscope::compile(source, &options);
    let wgsl = blame(
        "the WGSL",
        output
            .wgsl
            .ok_or_else(|| format!("{:?}", output.diagnostics)),
        String::new,
    )?;
    let outcome =
        lower("random.wgsl", &wgsl, false).and_then(|module| same_picture(&module, expected));
    blame("the WGSL", outcome, || wgsl.clone())?;

    let glsl = shaderscope::translate(&output.spirv.unwrap(), ShadingLanguage::Glsl);
    let glsl = blame("the GLSL", glsl.map_err(|error| error.message), String::new)?;
    let outcome = lower("random.frag", &glsl, false).and_then(|mut module| {
        // The text has WebGPU's conventions.
        module.origin = Origin::UpperLeft;
        same_picture(&module, expected)
    });
    blame("the GLSL", outcome, || glsl.clone())
}

/// Ported to a language that has its `uint`s and that we can read, and from there to another.
fn through_ports(source: &str, seed: u64, expected: &Picture) -> Result<(), Fault> {
    use PortLanguage::{Glsl, Hlsl, Wgsl};
    let (mut name, mut text) = ("random.frag".to_string(), source.to_string());
    for to in [[Wgsl, Glsl], [Hlsl, Wgsl], [Glsl, Hlsl]][seed as usize % 3] {
        let culprit = ["the port to WGSL", "the port to HLSL", "the port to GLSL"][to as usize];
        let request = Request {
            sources: vec![Source {
                name,
                text: text.clone(),
            }],
            ..Request::default()
        };
        let mut compilation = Compilation::new(request, Goal::Checked, Host::default());
        let ported = compilation.port(&PortOptions::new(to, &Request::default()));
        let refusal = || {
            format!(
                "{:?}",
                compilation.problems().iter().find(|each| each.is_error())
            )
        };
        text = blame(culprit, ported.ok_or_else(refusal), || text.clone())?.text;
        name = format!("random.{}", if to == Glsl { "frag" } else { to.word() });
        let outcome = lower(&name, &text, false).and_then(|module| same_picture(&module, expected));
        blame(culprit, outcome, || text.clone())?;
    }
    Ok(())
}

fn through_passes(
    mut module: Module,
    passes: Vec<&'static Pass>,
    target: Target,
    expected: &Picture,
) -> Result<(), Fault> {
    let mut context = opt::Context {
        settings: opt::Settings {
            target,
            remarks: true,
            ..Default::default()
        },
        ..Default::default()
    };
    let mut before = text::print(&module);
    for pass in passes.into_iter().chain(opt::legalizing(target)) {
        let has_changed = (pass.run)(&mut module, &mut context);
        let after = text::print(&module);
        let outcome = match context
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
        {
            Some(error) => Err(error.message.clone()),
            None if has_changed => same_picture(&module, expected),
            None if after != before => {
                Err("it changed the module, and said that it had not".into())
            }
            None => Ok(()),
        };
        blame(pass.name, outcome, || {
            format!("{before}\n; becomes\n\n{after}")
        })?;
        before = after;
    }
    blame("the text form", through_text(&module, expected), || {
        before.clone()
    })?;
    match target {
        Target::Vulkan => blame(
            "the emitter or the importer",
            through_spirv(&module, expected),
            || before.clone(),
        ),
        Target::WebGpu => Ok(()),
    }
}

/// `seed` chooses the level, the random order of passes and the targets.
pub fn check(source: &str, seed: u64) -> Result<(), Fault> {
    let mut random = Random(!seed);
    let module = blame(
        FRONT_END,
        lower("random.frag", source, random.one_in(3)),
        String::new,
    )?;
    let expected = blame(FRONT_END, picture(&module), || text::print(&module))?;
    blame("the text form", through_text(&module, &expected), || {
        text::print(&module)
    })?;

    through_ports(source, seed, &expected)?;

    let exact = opt::optimizing(Level::O2, false);
    let shuffled = (0..random.below(40)).map(|_| random.pick(&exact)).collect();
    let standard = opt::optimizing(random.pick(&[Level::O1, Level::O2, Level::O2]), false);
    for passes in [standard, shuffled] {
        through_passes(
            module.clone(),
            passes.clone(),
            random.pick(&[Target::Vulkan, Target::WebGpu]),
            &expected,
        )?;
        through_other_languages(source, &passes, &expected)?;
    }
    Ok(())
}

/// The quick run would prove little if it let these through.
#[test]
fn faulty_passes_are_caught() {
    fn spoil(module: &mut Module, change: fn(&mut InstData)) -> bool {
        module
            .insts
            .ids()
            .for_each(|inst| change(&mut module[inst]));
        true
    }
    static OFF_BY_ONE: Pass = Pass {
        name: "off-by-one",
        help: "",
        run: |module, _| {
            spoil(module, |inst| {
                inst.op = if inst.op == Op::Lt { Op::Le } else { inst.op }
            })
        },
    };
    static NO_ZEROS: Pass = Pass {
        name: "no-zeros",
        help: "",
        run: |module, _| {
            spoil(module, |inst| {
                if let Detail::Variable { zeroed, .. } = &mut inst.detail {
                    *zeroed = false;
                }
            })
        },
    };
    for pass in [&OFF_BY_ONE, &NO_ZEROS] {
        let is_caught = |seed: u64| {
            let module = lower("random.frag", &crate::program::generate(seed), false).unwrap();
            let expected = picture(&module).unwrap();
            through_passes(module, vec![pass], Target::Vulkan, &expected)
                .is_err_and(|fault| fault.culprit == pass.name)
        };
        assert!(
            crate::QUICK_SEEDS.into_iter().any(is_caught),
            "{} slipped through",
            pass.name
        );
    }
}
