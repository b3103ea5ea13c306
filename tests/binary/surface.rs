//! The UCI options, command-line flags and JSON keys in `tests/surface`, which every release must keep.
//!
//! With `PASSANT_RECORD_SURFACE` set, these tests add whatever is new to those files. They never take a line out.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{command_in, folder_of_formats, run, run_command};
use crate::judge::reports;

/// Objects whose keys are data.
const MAPS: [&str; 3] = ["tags", "kinds", "claim_moves"];

fn assert_kept(name: &str, present: &BTreeSet<String>) {
    let path = format!("tests/surface/{name}.txt");
    let mut recorded: BTreeSet<String> = std::fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    if std::env::var_os("PASSANT_RECORD_SURFACE").is_some() {
        recorded.extend(present.iter().cloned());
        std::fs::write(&path, recorded.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    }
    let lost: Vec<&String> = recorded.difference(present).collect();
    assert!(!recorded.is_empty() && lost.is_empty(), "{path} promises {lost:#?}");
}

/// Adds `command`, its flags, and the same for each of its subcommands.
fn gather_flags(command: &str, found: &mut BTreeSet<String>) {
    let help = run(&command.split(' ').skip(1).chain(["-h"]).collect::<Vec<_>>(), "").stdout;
    found.insert(command.to_owned());
    let subcommands = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in subcommands.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help") {
        gather_flags(&format!("{command} {name}"), found);
    }
    for line in help.lines().filter(|line| line.starts_with("  ")) {
        let flags = line.split_whitespace().take_while(|word| word.starts_with('-'));
        found.extend(flags.map(|flag| format!("{command} {}", flag.trim_end_matches([',', '.']))));
    }
}

fn gather_keys(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather_keys(&format!("{path}[]"), item, found)),
        Value::Object(fields) if !MAPS.iter().any(|map| path.ends_with(map)) => {
            for (key, value) in fields {
                let path = format!("{path}.{key}");
                gather_keys(&path, value, found);
                found.insert(path);
            }
        }
        _ => {}
    }
}

#[test]
fn every_option_is_kept_with_its_default_and_range() {
    let greeting = run(&[], "uci\n").stdout;
    assert_kept("options", &greeting.lines().filter(|line| line.starts_with("option")).map(str::to_owned).collect());
}

#[test]
fn every_command_and_flag_is_kept() {
    let mut found = BTreeSet::new();
    gather_flags("passant", &mut found);
    assert_kept("flags", &found);
    for alias in ["analyze", "diagram --arrows e2e4", "play --color black", "play --fen e4"] {
        assert_eq!(run(&alias.split(' ').chain(["--help"]).collect::<Vec<_>>(), "").status, 0, "{alias}");
    }
}

#[test]
fn every_json_key_is_kept() {
    let (folder, mut found) = (folder_of_formats(), BTreeSet::new());
    let game = "[White \"Ada\"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
    for (command, flags, input) in [
        ("analyse", "--depth 3 --threads 1", "startpos\n7k/8/6K1/8/8/8/8/R7 w - - bm Ra8;"),
        ("review", "--nodes 500 --threads 1 --player Ada", game),
        ("judge", "--effort 1", game),
        ("book show", "--book book.bin", "startpos"),
    ] {
        let arguments = format!("{command} - --json {flags}");
        let ran = run_command(command_in(&folder).args(arguments.split(' ')), input);
        reports(&ran.stdout).iter().for_each(|report| gather_keys(&format!("{command} "), report, &mut found));
    }
    assert_kept("json-keys", &found);
}
