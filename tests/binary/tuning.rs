//! `passant-lab tune`, on a scripted engine with one parameter.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::harness::{Folder, Ran, run_command};

/// It claims a lead while `wit` is above 50, and gives up otherwise. Each search is noted in `searches`.
const ENGINE: &str = r#"#!/bin/sh
[ "$1" = spsa ] && echo "wit, int, 50, 0, 100, 20, 0.02" && exit
while read -r line; do
    set -- $line
    case $1 in
        uci) echo option name wit type spin default 50 min 0 max 100; echo uciok;;
        isready) echo readyok;;
        setoption) [ $5 -gt 50 ] && score=300 || score=-300;;
        position) words=$#;;
        go) echo >> searches
            case $words in 2) move=e2e4;; 4) move=e7e5;; 5) move=d2d4;; *) move=LAST;; esac
            echo info depth 1 score cp $score pv $move; echo bestmove $move;;
        quit) exit;;
    esac
done
"#;

fn folder(last_move: &str) -> Folder {
    let folder = Folder::new();
    let engine = folder.write("engine", ENGINE.replace("LAST", last_move));
    std::fs::set_permissions(engine, PermissionsExt::from_mode(0o755)).unwrap();
    folder.write("openings.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n");
    folder.write("params.rs", "    wit = 50 in 0..=100;\n");
    folder
}

fn tune(folder: &Folder, pairs: &str) -> Ran {
    let flags = "tune wit --engine ./engine --state state.json --openings openings.epd --write params.rs --nodes 1";
    let mut command = Command::new(env!("CARGO_BIN_EXE_passant-lab"));
    command.current_dir(folder.path("")).args(flags.split(' ')).args(["--threads", "3", "--pairs", pairs]);
    run_command(command.stdout(Stdio::piped()), "")
}

#[test]
fn every_pair_is_played_once_and_moves_the_value_towards_the_winner() {
    let folder = folder("d7d5");
    let ran = tune(&folder, "7");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let value: f64 = ran.stdout.trim().strip_prefix("wit = ").unwrap().parse().unwrap();
    // Seven pairs, each won twice by the higher value, with the steps of `Spsa::trial`.
    assert!((59.0..61.0).contains(&value), "{value}");
    assert_eq!(folder.read("params.rs"), format!("    wit = {} in 0..=100;\n", value.round()));

    assert_eq!(tune(&folder, "7").stdout, ran.stdout);
    assert!(tune(&folder, "8").stderr.contains("other parameters or pairs"));
    assert_eq!(folder.read("searches").len(), 7 * 2 * 4);
}

#[test]
fn an_illegal_move_ends_the_run_and_nothing_is_written() {
    let folder = folder("d7d4");
    let ran = tune(&folder, "7");
    assert!(ran.status != 0 && ran.stderr.contains("d7d4"), "{}", ran.stderr);
    assert!(folder.read("params.rs").contains("wit = 50 "));
}
