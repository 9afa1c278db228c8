//! What only a port to SkSL needs: loops that count between constants, and ways round Skia's faults.

use crate::meaning::{checked_port, is_green};
use crate::{port, source};
use shaderscope::internal::PortLanguage::Sksl;
use shaderscope::internal::Source;

/// Draws green if `body` leaves `expected` in `sum`.
fn summing(body: &str, expected: f32) -> Source {
    let text = format!(
        "#define ZERO min(iFrame, 0)
        float upTo(int n) {{ float sum = 0.0; for (int i = 0; i < n; i++) sum += float(i); return sum; }}
        void mainImage(out vec4 color, vec2 pixel) {{
            float sum = 0.0;
            {body}
            color = sum == {expected:?} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
        }}"
    );
    source("a.glsl", &text)
}

#[test]
fn a_loop_with_a_known_limit_takes_the_same_turns() {
    let cases = [
        ("sum = upTo(3) + upTo(5);", 13.0),
        (
            "for (int i = ZERO; i < 4 + ZERO; i++) sum += float(i);",
            6.0,
        ),
        ("for (int i = 0; sum < 5.0 && i < 9; i++) sum += 2.0;", 6.0),
        ("for (int i = 0; i < 3 && sum++ < 9.0; i++) {}", 3.0),
        ("for (int i = 0; sum++ < 9.0 && i < 3; i++) {}", 4.0),
        ("int i; for (i = 1; i < 4; i++) sum += float(i);", 6.0),
        (
            "int i; for (i = 1; i < 4; i++) sum++; sum *= float(i);",
            12.0,
        ),
        ("for (int i = 0; i++ < 4;) sum += float(i);", 10.0),
        ("for (float i; ++i < 4.0; sum *= i) sum += i;", 27.0),
        ("float i = 0.0; while (i++ < 3.0) sum += i; sum += i;", 10.0),
        ("for (float s = 1.0; s < 9.0; s += s) sum += s;", 15.0),
        ("for (int n = 81; n > 1; n /= 3) sum++;", 4.0),
        (
            "float s = 8.0; while (s > 1.0) { s *= 0.5; sum += s; }",
            7.0,
        ),
        ("int n = 5; do { sum++; n++; } while (n < 3);", 1.0),
        ("int n = 0; do { sum++; n++; } while (n < 3);", 3.0),
        (
            "for (int i = 0; i < 4; i++, sum += float(i)) { if (i == 1) continue; }",
            10.0,
        ),
        (
            "for (int i = 0, j = 9; i < 3; j--, i++) { if (i == 1) continue; sum += float(j); }",
            16.0,
        ),
        (
            "for (int i = 0; i < 4; i++) for (int j = i; j < 3; j++) sum++;",
            6.0,
        ),
        (
            "for (float i = 0.0; i < clamp(iTime, 0.0, 7.5); i++) sum++;",
            3.0,
        ),
    ];
    for (body, expected) in cases {
        let shader = summing(body, expected);
        is_green(&shader).unwrap_or_else(|fault| panic!("the source of {body}: {fault}"));
        checked_port(&shader, Sksl).unwrap_or_else(|fault| panic!("{body}: {fault}"));
    }
}

#[test]
fn no_limit_is_guessed() {
    for body in [
        "sum = upTo(3) + upTo(int(iTime));",
        "for (int i = 0; i < iFrame; i++) sum++;",
        "for (int i = 0; i < 4; i++) { if (sum++ < 2.0) i--; }",
        "int i = 0; while (i < 4) { if (sum++ < 2.0) continue; i++; }",
        "int i = 0; if (pixel.x > 0.0) i = -9; for (; i < 4; i++) sum++;",
        "int n = 4; for (int i = 0; i < n; i++) { if (i == 1) n = 6; }",
    ] {
        let fault = checked_port(&summing(body, 0.0), Sksl).err();
        assert!(
            fault.is_some_and(|fault| fault.starts_with("refused")),
            "{body}"
        );
    }
}

#[test]
fn the_authors_counter_stays_in_the_head() {
    let shader = summing("for (int k = 0; k++ < 4;) sum += upTo(3) + upTo(8);", 124.0);
    let text = port(&shader, None, Sksl).text;
    for line in [
        "for (int k = 1; k <= 4; k++)",
        "for (int i = 0; i < 8; i++) {\n        if (i >= n) { break; }",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn no_later_argument_calls_the_function_that_it_is_for() {
    let glsl = "float less(float a, float b) { return a - b; }
        float halved(float x) { return less(x, 0.5 * x); }
        void mainImage(out vec4 c, vec2 p) { c.x = less(p.x, halved(p.y)); c.y = less(less(p.x, 1.0), p.y); }";
    let text = port(&source("a.glsl", glsl), None, Sksl).text;
    for line in [
        "float inner = halved(p.y);\n    c.x = less(p.x, inner);",
        "c.y = less(less(p.x, 1.0), p.y);",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn powers_have_the_values_that_gpus_give_them() {
    let glsl = "void mainImage(out vec4 c, vec2 p) {
        c = vec4(pow(p.x - 1.0, 1.5), pow(length(p), 1.5), pow(p.y, 2.0), pow(2.0, floor(p.y)));
    }";
    let text = port(&source("a.glsl", glsl), None, Sksl).text;
    let powers =
        "pow(abs(p.x - 1.0), 1.5), pow(length(p), 1.5), square(p.y), powerOfTwo(floor(p.y))";
    assert!(text.contains(powers), "{text}");
}

#[test]
fn no_comment_ends_in_two_stars() {
    let glsl = "/***/\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1); /** White **/ }";
    let text = port(&source("a.glsl", glsl), None, Sksl).text;
    assert!(
        text.contains("/** White * */") && !text.contains("**/"),
        "{text}"
    );
}
