//! No command destroys a file that it did not write.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;

use super::*;
use crate::harness::{Ran, command_in, run_command};

const GAME: &str = "[White \"Ben\"]\n[Black \"Anna\"]\n\n1. e4 d5 2. Qg4 Bxg4 0-1\n\n";
const REVIEW: &str = "review --nodes 1000 --hash 1 --threads 1";

fn run_in(folder: &Folder, line: &str, input: &str) -> Ran {
    run_command(command_in(folder.path("")).args(line.split(' ')), input)
}

fn names(folder: &Folder, below: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(below)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_output_replaces_only_its_own_unedited_file_unless_forced() {
    for (command, name) in [
        (format!("{REVIEW} in.pgn --out out"), "out"),
        (format!("{REVIEW} in.pgn --html out"), "out"),
        (format!("{REVIEW} in.pgn --exercises out"), "out"),
        (format!("{REVIEW} in.pgn --out-dir ."), "index.html"),
        (format!("{REVIEW} in.pgn --out-dir ."), "reviewed.pgn"),
        (format!("{REVIEW} in.pgn --out-dir ."), "0001-ben-anna.html"),
        ("diagram in.pgn --out out".into(), "out"),
        ("diagram --print --out out".into(), "out"),
        ("book build in.pgn --out out".into(), "out"),
    ] {
        let folder = Folder::new();
        let (_, path) = (folder.write("in.pgn", GAME), folder.path(name));
        let assert_kept = |bytes: &[u8], cause: &str| {
            let ran = run_in(&folder, &command, "");
            assert!(
                ran.status == 1 && ran.stderr.contains(cause) && ran.stdout.is_empty(),
                "{command}: {}",
                ran.stderr
            );
            assert!(fs::read(&path).unwrap() == bytes, "{command}");
        };
        let foreign = fs::read("book/passant.bin").unwrap();
        folder.write(name, &foreign);
        assert_kept(&foreign, "give --force");
        for line in [&format!("{command} --force"), &command] {
            let ran = run_in(&folder, line, "");
            assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
        }
        let own = fs::read(&path).unwrap();
        let edited = [&own[..10], &[own[10] ^ 1], &own[11..]].concat();
        folder.write(name, &edited);
        assert_kept(&edited, "edited");

        let mut permissions = fs::metadata(folder.write(name, &own)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_kept(&own, "read-only");
        assert!(!names(&folder, "").iter().any(|name| name.ends_with(".part")), "{command}");
    }
}

#[test]
fn one_kind_of_output_does_not_replace_another_nor_does_force_replace_an_input() {
    let folder = Folder::new();
    let download = folder.write("out.pgn.part", "a browser's");
    assert_eq!(run_in(&folder, &format!("{REVIEW} - --out out.pgn"), GAME).status, 0);
    let before = folder.read("out.pgn");
    for command in
        [&format!("{REVIEW} e4 --exercises out.pgn"), "diagram --out out.pgn", "book build out.pgn -o out.pgn --force"]
    {
        assert!(run_in(&folder, command, "").stderr.contains("will not"), "{command}");
    }
    assert!(folder.read("out.pgn") == before && fs::read(download).unwrap() == b"a browser's");
}

#[test]
fn a_file_that_is_being_written_is_refused_to_a_second_run_and_an_edit_meanwhile_is_kept() {
    let folder = Folder::new();
    let mut command = command_in(folder.path(""));
    command.args(format!("{REVIEW} - --json --out a.pgn --html page.html").split(' '));
    let mut first = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    first.stdin.as_mut().unwrap().write_all(b"startpos\n").unwrap();
    first.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let second = run_in(&folder, &format!("{REVIEW} e4 --out b.pgn --html page.html --force"), "");
    assert!(second.status == 1 && second.stderr.contains("another run is writing"), "{}", second.stderr);

    folder.write("page.html", "mine");
    let said = String::from_utf8(first.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("will not replace page.html") && folder.read("page.html") == "mine", "{said}");
}

#[test]
fn pages_are_named_in_any_script_and_stale_ones_go_unless_they_are_the_users() {
    let folder = Folder::new();
    let review = |games: &str| assert_eq!(run_in(&folder, &format!("{REVIEW} - --out-dir pages"), games).status, 0);
    review(&GAME.repeat(3));
    folder.write("pages/2024-notes.html", "mine");
    folder.write("pages/0003-ben-anna.html", folder.read("pages/0003-ben-anna.html").replace("Ben", "Benjamin"));
    let long = format!("[White \"{}\"]\n\n1. e4 *\n", "\u{20000}".repeat(99));
    review(&format!("[White \"Иванов, П.\"]\n[Black \"../丁立人\u{202e}?\"]\n\n1. e4 *\n\n{long}"));
    let long = format!("0002-{}.html", "\u{20000}".repeat(50));
    let pages = ["0001-иванов-п-丁立人.html", &long, "0003-ben-anna.html", "2024-notes.html", "index.html"];
    assert_eq!(names(&folder, "pages")[..5], pages);
    assert!(folder.read("pages/index.html").contains("href=\"0001-иванов-п-丁立人.html\""));
}

#[test]
fn an_unknown_player_is_refused_before_any_search_even_if_a_game_has_a_fault() {
    let (folder, games) = (Folder::new(), format!("1. e4 e4 *\n\n{GAME}"));
    folder.write("in.pgn", &games);
    for input in ["in.pgn", "-"] {
        let ran = run_in(&folder, &format!("review {input} --depth 99 --player Carla --out-dir pages"), &games);
        assert!(ran.status == 1 && ran.stderr.contains("name \"Carla\"") && ran.stdout.is_empty(), "{}", ran.stderr);
    }
    assert_eq!(names(&folder, ""), ["in.pgn"]);
    assert_eq!(reports(&run_in(&folder, &format!("{REVIEW} - --json --player anna"), &games).stdout).len(), 3);
}

#[cfg(unix)]
#[test]
fn a_finished_review_stays_until_a_whole_new_one_is_ready() {
    let folder = Folder::new();
    // In the first game nobody can mate, so it is finished at any depth.
    let input = folder.write("in.pgn", format!("[FEN \"8/8/8/8/8/2k5/8/4K3 b - -\"]\n\nKc2 *\n\n{GAME}"));
    let [out, html, pages] = ["out.pgn", "page.html", "pages"].map(|name| folder.path(name));
    let review = ["review", &input, "--json", "--out", &out, "--html", &html, "--out-dir", &pages];
    succeed(&[&review[..], &["--depth", "1"]].concat(), "");
    let files = ["out.pgn", "page.html", "pages/index.html", "pages/reviewed.pgn", "pages/0002-ben-anna.html"];
    let before = files.map(|name| folder.read(name));

    let ran = interrupt(&[&review[..], &["--depth", "99"]].concat(), false);
    assert!(ran.stderr.contains("interrupted after 1 game") && ran.stderr.contains("Kept"), "{}", ran.stderr);
    assert_refused(&["review", "e4", "mistyped.pgn", "--depth", "1", "--out", &out], 1, "Kept the earlier");
    assert!(files.map(|name| folder.read(name)) == before);
}
