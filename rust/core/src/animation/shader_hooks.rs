//! Adds code to a Godot shader that somebody else wrote.

pub struct ShaderHooks<'a> {
    pub declarations: &'a str,
    pub before_vertex: &'a str,
    pub after_fragment: &'a str,
}

fn without_comments(code: &str) -> String {
    let (mut bare, mut from) = (code.to_string(), 0);
    while let Some((start, closer)) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .filter_map(|(opener, closer)| {
            // The slashes of "res://" start no comment.
            let mut starts = bare[from..].match_indices(opener).map(|found| from + found.0);
            let is_quoted = |start: &usize| {
                bare[..*start].rsplit('\n').next().is_some_and(|line| line.matches('"').count() % 2 == 1)
            };
            Some((starts.find(|start| !is_quoted(start))?, closer))
        })
        .min()
    {
        let length = bare[start + 2..].find(closer).map(|length| length + closer.trim().len());
        bare.replace_range(start..length.map_or(bare.len(), |length| start + 2 + length), " ");
        from = start;
    }
    bare
}

/// Where the body of each function of this name starts and ends. A shader may have one in each `#if`.
fn bodies(bare: &str, name: &str) -> Vec<[usize; 2]> {
    let is_header = |start: &usize| {
        let rest = bare[start + "void".len()..].trim_start().strip_prefix(name);
        rest.is_some_and(|rest| rest.trim_start().starts_with('('))
    };
    let body = |start: usize| {
        let (opening, mut depth) = (start + bare[start..].find('{')?, 0);
        let length = bare[opening..].bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })?;
        Some([opening + 1, opening + length])
    };
    bare.match_indices("void").map(|found| found.0).filter(is_header).filter_map(body).collect()
}

pub fn has_render_mode(code: &str, mode: &str) -> bool {
    without_comments(code)
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .any(|word| word == mode)
}

/// Takes the path of a file and one that is written in it. It gives the full path and the code.
type Load<'a> = &'a dyn Fn(&str, &str) -> Option<(String, String)>;

/// Puts each included file in the place of its `#include`. A copy of a shader has no path to find them from, and
/// the functions to hook may be in them.
pub fn inline_includes(path: &str, code: &str, load: Load) -> String {
    inline(&[path], code, load, &mut Vec::new())
}

fn inline(open: &[&str], code: &str, load: Load, known: &mut Vec<String>) -> String {
    let expand = |line: &str| {
        let rest =
            line.trim_start().strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("include"));
        match rest.and_then(|rest| load(open[open.len() - 1], rest.split('"').nth(1)?)) {
            None => format!("{line}\n"),
            Some((path, _)) if open.contains(&path.as_str()) => String::new(),
            // The engine includes a file once.
            Some((path, code)) => {
                let index = known.iter().position(|other| *other == path).unwrap_or(known.len());
                known.extend((index == known.len()).then(|| path.clone()));
                let inner = inline(&[open, &[&path]].concat(), &code, load, known);
                format!("#ifndef INCLUDED_{index}\n#define INCLUDED_{index}\n{inner}#endif\n")
            }
        }
    };
    without_comments(code).lines().map(expand).collect()
}

/// A function that is missing is added.
pub fn add_shader_hooks(code: &str, hooks: &ShaderHooks) -> String {
    let mut code = without_comments(code);
    for name in ["vertex", "fragment"] {
        if bodies(&code, name).is_empty() {
            code += &format!("\nvoid {name}() {{}}\n");
        }
    }
    let after_type = code.find("shader_type").and_then(|start| Some(start + code[start..].find(';')? + 1));
    let mut additions = vec![(after_type.unwrap_or(0), hooks.declarations)];
    additions.extend(bodies(&code, "vertex").iter().map(|body| (body[0], hooks.before_vertex)));
    additions.extend(bodies(&code, "fragment").iter().map(|body| (body[1], hooks.after_fragment)));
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
        assert_eq!(hooked(code), "Dvoidfragment(){if(a){b;}F}voidvertex_wave(){}voidvertex(){V}");
        assert_eq!(hooked("void vertex() { a; }"), "Dvoidvertex(){Va;}voidfragment(){F}");
    }

    #[test]
    fn each_version_of_a_function_is_hooked() {
        let code = "shader_type spatial;\n#ifdef A\nvoid vertex() {a}\n#else\nvoid vertex() {b}\n#endif";
        assert_eq!(
            hooked(code),
            "shader_typespatial;D#ifdefAvoidvertex(){Va}#elsevoidvertex(){Vb}#endifvoidfragment(){F}"
        );
    }

    #[test]
    fn includes_are_found_from_the_file_that_names_them_and_a_cycle_ends() {
        let load = |from: &str, path: &str| match (from, path) {
            ("main", "res://a") => Some(("a".into(), "A\n#include \"b\"".into())),
            ("a", "b") => Some(("b".into(), "B\n# include \"a\"".into())),
            ("b", "a") => Some(("a".into(), String::new())),
            _ => None,
        };
        let code = inline_includes("main", "// #include \"res://a\"\n#include \"res://a\" // why\nM", &load);
        let kept: Vec<_> = code.lines().filter(|line| !line.starts_with('#') && line.trim() != "").collect();
        assert_eq!(kept, ["A", "B", "M"]);
    }
}
