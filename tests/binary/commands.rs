//! `bench`, `perft`, `genfens`, `completions`, `man`, and the command line as a whole.

use std::process::{Command, Stdio};

use crate::harness::{PASSANT, run};

const SHELLS: [&str; 5] = ["bash", "elvish", "fish", "powershell", "zsh"];

#[test]
fn bench_gives_one_node_count_on_every_instruction_set() {
    let nodes = |text: &str| {
        let words: Vec<&str> = text.lines().last().unwrap().split(' ').collect();
        assert!(matches!(words[..], [_, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok()), "{text}");
        words[0].parse::<u64>().unwrap()
    };
    let default = run(&["bench", "--depth", "7"], "").stdout;
    for set in default.lines().next().unwrap().split_once("of: ").unwrap().1.split(' ') {
        let text = run(&["bench", "--depth", "7", "--simd", set], "").stdout;
        assert!(text.starts_with(&format!("Using {set},")) && nodes(&text) == nodes(&default), "{text}");
    }
}

#[test]
fn perft_divides_by_first_move() {
    let text = run(&["perft", "4"], "").stdout;
    assert!(text.contains("e2e4: 13160\n") && text.ends_with("Nodes searched: 197281\n"));
    assert!(run(&["perft", "1", "--fen", "4k3/8/8/8/8/8/8/4K2R w K -"], "").stdout.contains("e1g1: 1\n"));
}

#[test]
fn the_exit_status_tells_bad_input_from_bad_usage() {
    for (arguments, status, text) in [
        (&["--version"][..], 0, env!("CARGO_PKG_VERSION")),
        (&["--help"], 0, "judge"),
        (&["perft", "1", "--fen", "8/8/8/8/8/8/8/8 w - -"], 1, "0 kings"),
        (&["bench", "--simd", "mmx"], 1, "--simd must be"),
        (&["judge", "missing.pgn"], 1, "cannot read missing.pgn"),
        (&["judge", "-"], 1, "no position or game"),
        (
            &["match", "--engine", "./missing", "--engine", "./missing", "--nodes", "1"],
            1,
            "./missing cannot be started",
        ),
        (&["match", "--engine", "a", "--nodes", "1"], 2, "twice"),
        (&["match", "--engine", "a", "--engine", "b", "--tc", "x"], 2, "not a time"),
        (&["perft"], 2, "DEPTH"),
        (&["completions", "csh"], 2, "zsh"),
        (&["genfens", "1", "book", "missing.epd"], 1, "cannot use missing.epd"),
        (&["nonsense"], 2, "nonsense"),
    ] {
        let ran = run(arguments, "");
        assert!(
            ran.status == status && (if status == 0 { &ran.stdout } else { &ran.stderr }).contains(text),
            "{arguments:?}: {}",
            ran.stderr
        );
    }
}

#[test]
fn genfens_gives_playable_openings_that_follow_its_seed() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| run(&[&format!("genfens 3 seed {seed} book None"), "quit"], "").stdout);
    assert!(first == again && first != other && first.lines().count() == 3);
    for line in first.lines() {
        assert_eq!(passant::Game::from_fen(line.strip_prefix("info string genfens ").unwrap()).unwrap().ending(), None);
    }
}

#[test]
fn genfens_starts_from_its_book_and_names_a_bad_line() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book.epd");
    let genfens = |text: &str| {
        std::fs::write(&book, text).unwrap();
        run(&["genfens", "1", "book", book.to_str().unwrap()], "")
    };
    let wall = "4k3/8/8/pppppppp/8/8/8/4K3";
    let ran = genfens("4k3/p6p/8/8/8/8/P6P/4K3 w - - 0 70\n");
    assert!(ran.stdout.ends_with(" 71\n"), "{}{}", ran.stdout, ran.stderr);
    assert!(genfens(&format!("{wall} w - -\n{wall} x - -\n")).stderr.contains("line 2"));
    assert!(genfens("").stderr.contains("no opening"));
}

/// Each command that `--help` leads to from `command`, as its words, with its long flags.
fn commands_under(command: &str) -> Vec<(String, Vec<String>)> {
    let help = run(&command.split_whitespace().chain(["-h"]).collect::<Vec<_>>(), "").stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    if names.is_empty() {
        let flags = help.lines().filter_map(|line| line.split_whitespace().take(2).find_map(|w| w.strip_prefix("--")));
        return vec![(command.trim().to_owned(), flags.map(str::to_owned).collect())];
    }
    names
        .into_iter()
        .filter(|&name| name != "help")
        .flat_map(|name| commands_under(&format!("{command} {name}")))
        .collect()
}

#[test]
fn the_manual_is_one_page_with_a_section_for_every_command_and_its_flags() {
    let page = run(&["man"], "").stdout.replace("\\-", "-").replace('"', "");
    assert_eq!(page.matches("\n.TH PASSANT 1").count(), 1);
    assert!(page.contains("With no arguments, passant speaks UCI"));
    let commands = commands_under("");
    assert!(commands.iter().any(|(command, flags)| command == "book build" && flags.contains(&"plies".into())));
    for (command, flags) in commands {
        let title = format!("PASSANT {}\n", command.to_uppercase());
        let section = page.split("\n.SH ").find(|section| section.starts_with(&title)).expect(&title);
        for flag in flags {
            let is_explained = section.split("\n.TP\n").skip(1).any(|entry| entry.contains(&format!("--{flag}\\fR")));
            assert!(is_explained, "--{flag} in {section}");
        }
    }
}

#[test]
fn every_shells_completions_know_every_command_and_flag() {
    let commands = commands_under("");
    for shell in SHELLS {
        let script = run(&["completions", shell], "").stdout;
        for (command, flags) in &commands {
            for word in command.split(' ').chain(flags.iter().map(String::as_str)) {
                assert!(script.contains(word), "{shell} lacks {word}");
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_commands_own_flags() {
    let ask = r#"source <("$0" completions bash); COMP_WORDS=(passant match --draw-s); COMP_CWORD=2
        _passant passant --draw-s match; echo "${COMPREPLY[@]}""#;
    let output = Command::new("bash").args(["-c", ask, PASSANT]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "--draw-score\n");
}

#[test]
fn the_manual_and_the_completions_end_quietly_on_a_closed_pipe() {
    for arguments in SHELLS.map(|shell| vec!["completions", shell]).into_iter().chain([vec!["man"]]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(PASSANT).args(&arguments).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?}: {output:?}");
    }
}
