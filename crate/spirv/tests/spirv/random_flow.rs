//! Random nests of constructs, with jumps from anywhere to anywhere around them. Each must give the
//! same values after its exits are made legal and it has been through SPIR-V, and through naga's
//! WGSL.

use crate::support::{Random, Shader, VULKAN, assert_valid, listing, seeds};
use shaderscope::{Language, OptLevel, Options, Target};

const COLUMNS: usize = 16;

/// A construct around the code being written.
#[derive(Clone)]
struct Around {
    label: String,
    results: usize,
    /// For a loop, its counter's next value.
    next_turn: Option<String>,
}

struct Writer {
    random: Random,
    text: String,
    names: usize,
    visible: Vec<String>,
    around: Vec<Around>,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn value(&mut self) -> String {
        if self.random.below(6) == 0 {
            self.random.below(9).to_string()
        } else {
            self.random.pick(&self.visible).clone()
        }
    }

    fn values(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| self.value())
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn define(&mut self, operation: &str) -> String {
        let name = format!("%{}", self.name());
        self.text += &format!("{name} = {operation}\n");
        name
    }

    /// Mixes a value into the trail, so that the result tells which path ran.
    fn step(&mut self) -> String {
        let value = self.value();
        let salt = self.names;
        let old = self.define("load %trail");
        let scaled = self.define(&format!("mul {old}, 31"));
        let salted = self.define(&format!("add {scaled}, {salt}"));
        let mixed = self.define(&format!("add {salted}, {value}"));
        let new = self.define(&format!("rem {mixed}, 1009"));
        self.text += &format!("store %trail, {new}\n");
        self.visible.push(new.clone());
        new
    }

    fn choice(&mut self) -> String {
        let value = if self.random.below(2) == 0 {
            self.step()
        } else {
            self.random.pick(&self.visible).clone()
        };
        self.define(&format!("rem {value}, 3"))
    }

    fn jump(&mut self, index: usize, repeats: bool) {
        let Around {
            label,
            results,
            next_turn,
        } = self.around[index].clone();
        let jump = match next_turn.filter(|_| repeats) {
            Some(next) => format!("repeat @{label} {next}, {}\n", self.value()),
            None => format!("exit @{label} {}\n", self.values(results)),
        };
        self.text += &jump;
    }

    fn region(&mut self, strays: usize) {
        let visible = self.visible.len();
        for _ in 0..self.random.below(4) {
            if self.around.len() < 5 && self.random.below(3) > 0 {
                self.construct()
            } else {
                drop(self.step())
            }
        }
        match (
            self.random.below(10) < strays,
            self.random.below(self.around.len() + 1).checked_sub(1),
        ) {
            (false, _) => self.jump(self.around.len() - 1, true),
            (true, None) => self.text = format!("{}return {}\n", self.text.clone(), self.value()),
            (true, Some(index)) => {
                let repeats = self.random.below(2) == 0;
                self.jump(index, repeats);
            }
        }
        self.visible.truncate(visible);
        self.text += "}";
    }

    fn construct(&mut self) {
        let label = self.name();
        let kind = self.random.below(8);
        let results: Vec<String> = (0..self.random.below(3))
            .map(|_| format!("%{}", self.name()))
            .collect();
        let head = results
            .iter()
            .map(|result| format!("{result}: int"))
            .collect::<Vec<_>>()
            .join(", ");
        let head = if results.is_empty() {
            head
        } else {
            head + " = "
        };
        let choice = self.choice();
        let condition = self.define(&format!("eq {choice}, 0"));
        self.around.push(Around {
            label: label.clone(),
            results: results.len(),
            next_turn: None,
        });
        match kind {
            0..4 => {
                self.text += &format!("{head}if @{label} {condition} {{\n");
                self.region(6);
                self.text += " else {\n";
                self.region(1);
            }
            4 => {
                self.text += &format!("{head}switch @{label} {choice} {{");
                for case in ["case 0, 5", "case 1", "default"] {
                    self.text += &format!("\n{case} {{\n");
                    self.region(3);
                }
                self.text += "\n}";
            }
            5 => {
                self.text += &format!("{head}block @{label} {{\n");
                self.region(1);
            }
            _ => self.counted_loop(&head, &label),
        }
        self.text += "\n";
        self.around.pop();
        self.visible.extend(results);
    }

    /// A `while`, a `for` whose body is a block, or a do-while of that shape.
    fn counted_loop(&mut self, head: &str, label: &str) {
        let turn = self.name();
        let carried = self.name();
        let initial = self.value();
        let shape = self.random.below(3);
        self.text +=
            &format!("{head}loop @{label} (%{turn}: int = 0, %{carried}: int = {initial}) {{\n");
        let visible = self.visible.len();
        let index = self.around.len() - 1;
        self.visible
            .extend([format!("%{turn}"), format!("%{carried}")]);
        let next = self.define(&format!("add %{turn}, 1"));
        let test = |writer: &mut Self| {
            let done = writer.define(&format!("ge %{turn}, 2"));
            writer.text += &format!("if {done} {{\n");
            writer.jump(index, false);
            writer.text += "}\n";
        };
        if shape < 2 {
            test(self);
        }
        if shape == 0 {
            self.around[index].next_turn = Some(next);
            self.region(1);
        } else {
            let body = self.name();
            let result = self.name();
            self.text += &format!("%{result}: int = block @{body} {{\n");
            self.around.push(Around {
                label: body,
                results: 1,
                next_turn: None,
            });
            self.region(1);
            self.around.pop();
            self.text += "\n";
            self.step();
            if shape == 2 {
                test(self);
            }
            self.text += &format!("repeat @{label} {next}, %{result}\n}}");
        }
        self.visible.truncate(visible);
    }
}

fn program(seed: u64) -> String {
    let whole = Around {
        label: "whole".into(),
        results: 1,
        next_turn: None,
    };
    let mut writer = Writer {
        random: Random::new(seed),
        text: String::new(),
        names: 0,
        visible: vec!["%column".into()],
        around: vec![whole],
    };
    writer.construct();
    writer.region(0);
    format!(
        "entry Fragment main
        %place: ptr<Input, vec4> [BuiltIn(FragCoord)] = var
        %color: ptr<Output, float> [Location(0)] = var
        %trail: ptr<Private, int> = var 0
        fn nest(%column: int) -> int {{
          store %trail, %column
          %result: int = block @whole {{\n{}
          %twice = add %result, %result
          return %twice
        }}
        fn main() {{
          %xy = load %place\n %x = extract %xy.x\n %column: int = convert %x
          %given = call nest %column\n %left = load %trail\n %high = mul %given, 1009\n %both = add %high, %left
          %shade: float = convert %both\n store %color, %shade\n return
        }}",
        writer.text
    )
}

#[test]
fn values_survive_the_way_through_spirv() {
    for seed in seeds(150) {
        let ir = program(seed);
        let checks_validity = seed % 3 == 0;
        let shader = Shader::from_ir(&ir);
        let expected = shader.row(COLUMNS);
        for shader in [shader.clone(), shader.optimized()] {
            let words = shader.words();
            if checks_validity {
                assert_valid(&words, VULKAN);
            }
            assert_eq!(
                Shader::from_words(&words).row(COLUMNS),
                expected,
                "seed {seed}\n{ir}\n{}",
                listing(&words)
            );
        }
    }
}

#[test]
fn values_survive_the_way_through_wgsl() {
    for seed in seeds(60) {
        let ir = program(seed);
        let mut options = Options::default();
        options.lang = Some(Language::Ir);
        options.target = Target::WebGpu;
        options.opt = if seed % 2 == 0 {
            OptLevel::O0
        } else {
            OptLevel::O2
        };
        let output = shaderscope::compile(&ir, &options);
        let wgsl = output
            .wgsl
            .unwrap_or_else(|| panic!("seed {seed}: {:?}\n{ir}", output.diagnostics));
        assert_valid(&output.spirv.unwrap(), VULKAN);
        options.lang = Some(Language::Wgsl);
        options.target = Target::Vulkan;
        options.opt = OptLevel::O0;
        let output = shaderscope::compile(&wgsl, &options);
        let words = output
            .spirv
            .unwrap_or_else(|| panic!("seed {seed}: {:?}\n{wgsl}", output.diagnostics));
        assert_eq!(
            Shader::from_words(&words).row(COLUMNS),
            Shader::from_ir(&ir).row(COLUMNS),
            "seed {seed}\n{ir}\n{wgsl}"
        );
    }
}
