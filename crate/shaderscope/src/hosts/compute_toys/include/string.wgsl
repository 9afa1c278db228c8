struct String {
    len: u32,
    chars: array<u32, STRING_MAX_LEN>,
}

fn strrev(text: String) -> String {
    var reversed = text;
    for (var at = 0u; at < text.len; at++) {
        reversed.chars[at] = text.chars[text.len - 1u - at];
    }
    return reversed;
}

fn itoa(number: i32) -> String {
    var backwards: String;
    for (var rest = u32(abs(number)); rest > 0u || backwards.len == 0u; rest /= 10u) {
        backwards.chars[backwards.len] = 48u + rest % 10u;
        backwards.len++;
    }
    if number < 0 {
        backwards.chars[backwards.len] = 45u;
        backwards.len++;
    }
    return strrev(backwards);
}
