//! Holds the source to the table of imports in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// They import no other module, and any may import them.
const UTILITIES: [&str; 3] = ["interrupt", "memory", "storage"];
/// These stand outside the library, or are its root.
const NOT_MODULES: [&str; 3] = ["bin", "main", "lib"];

/// What each module may import. In the table, "the above" is every earlier module, "X and below" is X and every module
/// before it, and "but not" takes some away.
fn allowed_imports(page: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |")).take_while(|line| line.starts_with('|'));
    let (mut earlier, mut allowed) = (Vec::new(), BTreeMap::new());
    for row in rows.skip(2) {
        let cells: Vec<&str> = row.split('|').collect();
        let (granted, denied) = cells[3].split_once("but not").unwrap_or((cells[3], ""));
        for module in cells[1].split('`').skip(1).step_by(2) {
            let named = |text| names(text).filter(|name| earlier.contains(name)).collect::<Vec<_>>();
            let mut imports = BTreeSet::from_iter(named(granted));
            if granted.contains("the above") {
                imports.extend(&earlier);
            } else if granted.contains("and below") {
                imports.extend(earlier.iter().take_while(|&name| Some(name) != named(granted).last()));
            }
            imports.retain(|name| !named(denied).contains(name));
            imports.extend(UTILITIES.iter().filter(|_| !UTILITIES.contains(&module)));
            imports.insert(module);
            allowed.insert(module, imports);
            earlier.push(module);
        }
    }
    allowed
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// The first name of each path that starts at the crate's root, in a file that is `depth` modules below it.
fn imported(code: &str, depth: usize) -> BTreeSet<&str> {
    let (climb, mut found) = ("super::".repeat(depth), BTreeSet::new());
    for path in ["crate::", &climb].into_iter().flat_map(|root| code.split(root).skip(1)) {
        let mut nesting = 0;
        // A group, as in `crate::{a::B, c}`, has a path after each of its own commas.
        let mut starts_path = true;
        for piece in path.split_inclusive(['{', '}', ',']) {
            found.extend(names(piece).next().filter(|_| starts_path));
            nesting += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            starts_path = nesting == 1 && !piece.ends_with('}');
            if nesting == 0 || !path.starts_with('{') {
                break;
            }
        }
    }
    found
}

/// A file's code without its comments and tests, which may use anything.
fn product_code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn source_files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| source_files(entry.unwrap().path())).collect();
    }
    let is_test = path.ends_with("tests.rs") || path.ends_with("testing.rs");
    Vec::from_iter((path.extension().is_some_and(|extension| extension == "rs") && !is_test).then_some(path))
}

#[test]
fn modules_import_only_what_the_architecture_allows() {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let (allowed, mut faults) = (allowed_imports(&page), Vec::new());
    for file in source_files("src".into()) {
        let stem = file.with_extension("");
        let modules: Vec<&str> =
            stem.iter().skip(1).map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
        if NOT_MODULES.contains(&modules[0]) {
            continue;
        }
        let (code, place) = (product_code(&file), file.display());
        let allowed = allowed.get(modules[0]).unwrap_or_else(|| panic!("the table has no row for {place}"));
        faults.extend(imported(&code, modules.len()).difference(allowed).map(|name| format!("{place} imports {name}")));
        if code.contains("vampirc_uci") && !modules.starts_with(&["uci", "protocol"]) {
            faults.push(format!("{place} goes round the adapter for vampirc-uci"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_table_and_every_form_of_import_are_understood() {
    let page = "| Module | Job | Imports |\n|-|-|-|\n| `a` | | |\n| `b` | | a |\n| `c` | | the above, but not a |\n\
                | `d` | | c, b and below |\n| `e`, `f` | | d |";
    let allowed = allowed_imports(page);
    let letters = |module| allowed[module].iter().filter(|name| !UTILITIES.contains(name)).copied().collect::<String>();
    assert_eq!(["a", "b", "c", "d", "f"].map(letters), ["a", "ab", "bc", "abcd", "df"]);

    let code = "use crate::{a::{X, Y}, b}; use super::super::c::Z; use super::own; fn f() { crate::d::g(h, i) }";
    assert_eq!(imported(code, 2), ["a", "b", "c", "d"].into());
}
