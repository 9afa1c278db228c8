//! The arithmetic of `#if`, `#calcdefine` and the counts in directives, by precedence climbing.

/// Brackets and signs may nest this deep.
const DEEPEST: usize = 64;

/// Each with its precedence. The longer ones come first, so that the first match is the longest.
const OPERATORS: [(&str, u8); 13] = [
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<=", 4),
    (">=", 4),
    ("<", 4),
    (">", 4),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

/// Gives nothing unless all of `text` is an expression with a finite value.
pub fn evaluate(text: &str) -> Option<f64> {
    let mut parser = Parser { rest: text };
    let value = parser.expression(0, 0)?;
    Some(value).filter(|value| value.is_finite() && parser.rest.trim().is_empty())
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, mark: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(mark) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Takes the operators whose precedence is above `floor`.
    fn expression(&mut self, floor: u8, depth: usize) -> Option<f64> {
        let mut left = self.operand(depth)?;
        while let Some(&(mark, precedence)) = OPERATORS
            .iter()
            .find(|(mark, _)| self.rest.trim_start().starts_with(mark))
            && precedence > floor
        {
            self.eat(mark);
            left = apply(mark, left, self.expression(precedence, depth + 1)?);
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<f64> {
        if depth > DEEPEST {
            return None;
        }
        if self.eat("-") {
            return Some(-self.operand(depth + 1)?);
        }
        if self.eat("!") {
            return Some(f64::from(self.operand(depth + 1)? == 0.0));
        }
        let text = self.rest.trim_start();
        let length = text
            .find(|next: char| !next.is_ascii_alphanumeric() && next != '.')
            .unwrap_or(text.len());
        let (word, rest) = text.split_at(length);
        self.rest = rest;
        if !self.eat("(") {
            return number(word);
        }
        let mut arguments = vec![self.expression(0, depth + 1)?];
        while self.eat(",") {
            arguments.push(self.expression(0, depth + 1)?);
        }
        if !self.eat(")") {
            return None;
        }
        call(word, &arguments)
    }
}

fn number(word: &str) -> Option<f64> {
    match word {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => match word.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits.trim_end_matches(['u', 'i']), 16)
                .ok()
                .map(f64::from),
            None => word.trim_end_matches(['u', 'i', 'f']).parse().ok(),
        },
    }
}

/// Plain brackets are a call of the function with no name.
fn call(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("", &[x]) => x,
        ("abs", &[x]) => x.abs(),
        ("ceil", &[x]) => x.ceil(),
        ("floor", &[x]) => x.floor(),
        ("round", &[x]) => x.round(),
        ("sqrt", &[x]) => x.sqrt(),
        ("log2", &[x]) => x.log2(),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("pow", &[x, y]) => x.powf(y),
        _ => return None,
    })
}

fn apply(mark: &str, x: f64, y: f64) -> f64 {
    match mark {
        "||" => f64::from(x != 0.0 || y != 0.0),
        "&&" => f64::from(x != 0.0 && y != 0.0),
        "==" => f64::from(x == y),
        "!=" => f64::from(x != y),
        "<=" => f64::from(x <= y),
        ">=" => f64::from(x >= y),
        "<" => f64::from(x < y),
        ">" => f64::from(x > y),
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "/" => x / y,
        _ => x % y,
    }
}
