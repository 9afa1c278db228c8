use crate::code::Code;
use crate::edits::{self, kinds};
use crate::{Reducer, Syntax};

/// What each edit of one kind makes of the text, with single spaces.
fn outcomes(activity: &str, syntax: Syntax, text: &str) -> Vec<String> {
    let kind = kinds(syntax).iter().find(|kind| kind.activity == activity);
    let edits = (kind.unwrap().edits)(&Code::new(text.into(), syntax));
    let outcome = |edit| {
        let edited = edits::apply(text, std::slice::from_ref(edit));
        Vec::from_iter(edited.split_whitespace()).join(" ")
    };
    edits.iter().map(outcome).collect()
}

#[test]
fn each_kind_of_edit_offers_what_it_is_for() {
    use Syntax::{Glsl, Wgsl};
    for (activity, syntax, text, expected) in [
        (
            "deciding conditionals",
            Glsl,
            "#if A\na;\n#else\nb;\n#endif\nc;",
            "b; c;",
        ),
        (
            "expanding macros",
            Glsl,
            "#define F(x) x*x\na = F(b+1);",
            "a = b+1*b+1;",
        ),
        (
            "removing unused declarations",
            Glsl,
            "float f() { return f(); } float g; void main() { g; }",
            "float g; void main() { g; }",
        ),
        (
            "emptying functions",
            Glsl,
            "vec2 f() { a; }",
            "vec2 f() { return vec2(1); }",
        ),
        (
            "emptying functions",
            Wgsl,
            "@fragment fn f() -> @location(0) vec4<f32> { a; }",
            "@fragment fn f() -> @location(0) vec4<f32> { return vec4<f32>(); }",
        ),
        (
            "taking statements out of others",
            Glsl,
            "void f() { for (int i = 0; i < 2; i++) { a += i; } }",
            "void f() { int i = 0; a += i; }",
        ),
        (
            "taking statements out of others",
            Wgsl,
            "fn f() { if a < b { c(); } else { d(); } }",
            "fn f() { d(); }",
        ),
        (
            "inlining functions",
            Glsl,
            "float f(in float x) { float y = x; return y; } void main() { y = f(2.); }",
            "void main() { float x1 = 2.; float y1 = x1; y = (y1); }",
        ),
        (
            "inlining variables",
            Glsl,
            "void f() { float a = b + 1.; c = a * p.a; }",
            "void f() { c = (b + 1.) * p.a; }",
        ),
        (
            "merging assignments",
            Glsl,
            "void f() { float a = b; c; a += a * 2.; }",
            "void f() { c; float a = (b) + ((b) * 2.); }",
        ),
        (
            "forwarding stores",
            Glsl,
            "void f() { p.a = b * 2.; c = p.a + p.b; }",
            "void f() { c = (b * 2.) + p.b; }",
        ),
        (
            "unwrapping structs",
            Glsl,
            "struct S { vec2 a; }; S f(S s) { return S(s.a + s.a.x); }",
            "vec2 f(vec2 s) { return (s + s.x); }",
        ),
        (
            "unwrapping structs",
            Wgsl,
            "struct S { a: vec2<f32>, } fn f(s: S) -> S { return S(s.a); }",
            "fn f(s: vec2<f32>) -> vec2<f32> { return (s); }",
        ),
        (
            "simplifying expressions",
            Glsl,
            "void f() { float a, b = 1.; }",
            "void f() { float b = 1.; }",
        ),
        (
            "simplifying expressions",
            Glsl,
            "void f() { (p).a = b; }",
            "void f() { p.a = b; }",
        ),
        (
            "replacing initializers",
            Glsl,
            "const vec2 a = b * c + d;",
            "const vec2 a = vec2(1);",
        ),
        (
            "removing variables",
            Glsl,
            "void f() { float a; g(a); b; if (b) a = 1.; }",
            "void f() { b; if (b) ; }",
        ),
        (
            "removing parameters and members",
            Glsl,
            "struct S { int a; int b; }; S s = S(1, 2);",
            "struct S { int b; }; S s = S(2);",
        ),
        (
            "removing parameters and members",
            Glsl,
            "void f(int a, int b) {} void main() { f(1, g(2, 3)); }",
            "void f(int a) {} void main() { f(1); }",
        ),
        (
            "simplifying expressions",
            Glsl,
            "void f() { c = a + max(b, d) * 2.; }",
            "void f() { c = a + d * 2.; }",
        ),
    ] {
        let found = outcomes(activity, syntax, text);
        assert!(
            found.iter().any(|text| text == expected),
            "{activity}: {found:#?}"
        );
    }
}

#[test]
fn any_text_comes_to_an_end_without_a_panic() {
    let whole = "#define A(x) x\nstruct S { int a; } s; /* é */ float f(in float p) { if (p < 1.) return A(p); \
                 else for (;;) { do p -= 1.; while (true); } switch (1) { case 1: break; } return -p; }\n\
                 #if 1\nvoid main() { float b[2] = { 1., f(2.) }; }\n#endif";
    let cuts = whole.char_indices().map(|(at, _)| at).step_by(3);
    for text in cuts.flat_map(|cut| [&whole[..cut], &whole[cut..]]) {
        for syntax in [Syntax::Glsl, Syntax::Wgsl, Syntax::Lines] {
            let mut reducer = Reducer::new(text, syntax);
            let mut tries = 0;
            while reducer.candidate().is_some() {
                tries += 1;
                if tries % 23 == 0 {
                    reducer.accept();
                }
            }
            assert!(tries < 5000, "{text}");
        }
    }
}
