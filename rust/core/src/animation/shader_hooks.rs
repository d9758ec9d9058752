//! Adds code to a Godot shader that somebody else wrote.

pub struct ShaderHooks<'a> {
    pub declarations: &'a str,
    pub before_vertex: &'a str,
    pub after_fragment: &'a str,
}

/// Spaces take the place of its comments, so that every position stays the same.
fn without_comments(code: &str) -> String {
    let (mut bare, mut from) = (code.to_string(), 0);
    while let Some((start, closer)) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .filter_map(|(opener, closer)| Some((from + bare[from..].find(opener)?, closer)))
        .min()
    {
        from = bare[start + 2..].find(closer).map_or(bare.len(), |length| start + 2 + length + closer.len());
        bare.replace_range(start..from, &" ".repeat(from - start));
    }
    bare
}

/// Where a function starts, where its body starts, and where that ends.
fn find_function(bare: &str, name: &str) -> Option<[usize; 3]> {
    let is_header = |start: &usize| {
        let rest = bare[start + "void".len()..].trim_start().strip_prefix(name);
        rest.is_some_and(|rest| rest.trim_start().starts_with('('))
    };
    let start = bare.match_indices("void").map(|found| found.0).find(is_header)?;
    let (opening, mut depth) = (start + bare[start..].find('{')?, 0);
    let length = bare[opening..].bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some([start, opening + 1, opening + length])
}

/// A function that is missing is added.
pub fn add_shader_hooks(code: &str, hooks: &ShaderHooks) -> String {
    let mut code = code.to_string();
    let [vertex, fragment] = ["vertex", "fragment"].map(|name| {
        find_function(&without_comments(&code), name).unwrap_or_else(|| {
            code += &format!("\nvoid {name}() {{}}\n");
            find_function(&without_comments(&code), name).unwrap_or([code.len(); 3])
        })
    });
    let mut additions = [
        (vertex[0].min(fragment[0]), hooks.declarations),
        (vertex[1], hooks.before_vertex),
        (fragment[2], hooks.after_fragment),
    ];
    additions.sort_by_key(|addition| addition.0);
    additions.iter().rev().for_each(|(place, text)| code.insert_str(*place, &format!("\n{text}\n")));
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hooked(code: &str) -> String {
        let hooks = ShaderHooks { declarations: "D", before_vertex: "V", after_fragment: "F" };
        add_shader_hooks(code, &hooks).split_whitespace().collect()
    }

    #[test]
    fn the_hooks_go_into_the_real_functions_whatever_the_comments_say() {
        let code = "// void vertex() {é\nvoid  fragment () { if (a) { b; } /* } */ }\nvoid vertex_wave() {}";
        assert_eq!(
            hooked(code),
            "//voidvertex(){éDvoidfragment(){if(a){b;}/*}*/F}voidvertex_wave(){}voidvertex(){V}"
        );
        assert_eq!(hooked("void vertex() { a; }"), "Dvoidvertex(){Va;}voidfragment(){F}");
    }
}
