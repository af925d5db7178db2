//! The promised crates export the names that `docs/api.md` lists, and no others.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    parts.filter(|word| !word.is_empty())
}

/// What a module exports. A public module gives its own names, each after `prefix`.
fn exports(file: &Path, prefix: &str) -> Vec<String> {
    let text = read(file).replace("#[doc(hidden)]\npub ", "");
    let mut names = Vec::new();
    for item in text.split("\npub ").skip(1) {
        let item = item.split(';').next().unwrap();
        let name = |word: &str| format!("{prefix}{word}");
        match Vec::from_iter(words(item))[..] {
            ["use", ..] => {
                assert!(!item.contains('*'), "a glob hides its names: {item}");
                let paths = item.split(',').filter_map(|path| words(path).last());
                names.extend(paths.map(name));
            }
            ["mod", module, ..] => {
                let file = file.with_file_name(format!("{module}.rs"));
                names.extend(exports(&file, &name(&format!("{module}::"))));
            }
            ["const" | "async", "fn", word, ..] | [_, word, ..] => names.push(name(word)),
            _ => panic!("no name in {item}"),
        }
    }
    names
}

/// The exported macros in a folder, which are at the crate's root wherever they are written.
fn macros(folder: &Path) -> Vec<String> {
    let of = |path: PathBuf| match path.is_dir() {
        true => macros(&path),
        false => (read(&path).split("#[macro_export]").skip(1))
            .map(|rest| format!("{}!", words(rest).nth(1).unwrap()))
            .collect(),
    };
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths.flat_map(of).collect()
}

/// The names in a section's table. A row's first cell may quote the module that they are in.
fn listed(section: &str) -> BTreeSet<String> {
    let rows = section.lines().filter_map(|line| line.strip_prefix('|'));
    let names = rows.flat_map(|row| {
        let (group, names) = row.split_once('|').unwrap();
        let prefix = String::from_iter(quoted(group).map(|module| format!("{module}::")));
        quoted(names).map(move |name| format!("{prefix}{name}"))
    });
    names.collect()
}

#[test]
fn the_page_lists_all_that_is_promised_and_nothing_else() {
    let page = read(&in_repository("docs/api.md"));
    let sections = Vec::from_iter(page.split("\n### ").skip(1));
    assert_eq!(sections.len(), 6, "a promised crate has come or gone");
    let mut faults = Vec::new();
    for section in sections {
        let folder = quoted(section).nth(1).expect("a heading names its folder");
        let source = in_repository(folder).join("src");
        let mut exported = BTreeSet::from_iter(exports(&source.join("lib.rs"), ""));
        exported.extend(macros(&source));
        let listed = listed(section);
        for name in exported.difference(&listed) {
            faults.push(format!("{folder} exports {name}, which is not listed"));
        }
        for name in listed.difference(&exported) {
            faults.push(format!("{folder} no longer exports {name}"));
        }
    }
    assert!(faults.is_empty(), "docs/api.md:\n{}", faults.join("\n"));
}
