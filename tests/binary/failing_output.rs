//! A full disk, a folder that may not be written, and a closed pipe.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::harness::{PASSANT, Ran, command_in, folder_of_formats, limited, run_command};

/// The user that a test becomes if it runs as root, whom no permission stops.
const NOBODY: u32 = 65534;

/// Each way to write a file: the arguments, the input, and the name that the complaint must have.
const WRITERS: [(&str, &str, &str); 8] = [
    ("diagram e4 --out old.svg --force", "", "old.svg"),
    ("book build - --out book.bin --force", "1. c4 1-0", "book.bin"),
    ("book build --positions 1 --nodes 1000 --out new.bin", "", "new.bin"),
    ("analyse --depth 1 --hash 1 --hash-file analysis.hash", "", "analysis.hash"),
    ("review e4 --nodes 100 --threads 1 --html old.html --force", "", "cannot"),
    ("review e4 --nodes 100 --threads 1 --out-dir season", "", "season"),
    ("play --resume game.pgn", "Nf6\n", "game.pgn"),
    ("match --engine ./passant --engine ./passant --nodes 1 --games 1 --pgn new.pgn", "", "new.pgn"),
];
const UCI_WRITERS: &str = "setoption name Hash value 1\nsetoption name Debug Log File value new.log\n\
                           setoption name HashFile value analysis.hash\nsetoption name Save Hash\ngo depth 2\n";

/// Each command that prints, and its input.
const PRINTERS: [(&str, &str); 11] = [
    ("perft 2", ""),
    ("bench --depth 1", ""),
    ("judge e4", ""),
    ("analyse --depth 1", ""),
    ("review e4 --nodes 100 --threads 1", ""),
    ("diagram", ""),
    ("book show", ""),
    ("book build - --out new.bin", "1. c4 1-0"),
    ("genfens 1", ""),
    ("play --resume game.pgn", ""),
    ("match --engine passant --engine passant --nodes 1 --games 1", ""),
];

/// A folder with a file for each writer to spoil, and a copy of the binary that any user can reach.
fn furnished() -> tempfile::TempDir {
    let folder = folder_of_formats();
    for name in ["old.svg", "old.html"] {
        fs::write(folder.path().join(name), "yesterday's work").unwrap();
    }
    // Copied by another process: a thread of ours that forked while it was open for writing would keep it from running.
    assert!(Command::new("cp").arg(PASSANT).arg(folder.path()).status().unwrap().success());
    folder
}

/// What each file that is not empty holds.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files =
        paths.filter(|path| !path.ends_with("passant")).filter_map(|path| Some((path.clone(), fs::read(path).ok()?)));
    files.filter(|(_, bytes)| !bytes.is_empty()).collect()
}

fn assert_each_writer_complains(folder: &Path, command: impl Fn() -> Command, cause: &str) {
    let before = contents(folder);
    for (arguments, input, name) in WRITERS {
        let Ran { status, stderr, .. } = run_command(command().current_dir(folder).args(arguments.split(' ')), input);
        assert!(status == 1 && stderr.contains(name) && stderr.contains(cause), "{arguments}: {stderr}");
    }
    let Ran { status, stdout, .. } = run_command(command().current_dir(folder), UCI_WRITERS);
    for complaint in ["cannot write the log new.log", "cannot save the hash to analysis.hash"] {
        assert!(stdout.lines().any(|line| line.contains(complaint) && line.contains(cause)), "{stdout}");
    }
    assert!(status == 0 && stdout.contains("bestmove") && contents(folder) == before);
}

#[test]
fn a_full_disk_is_named_and_spoils_no_file() {
    assert_each_writer_complains(furnished().path(), || limited(&["-f 0"]), "File too large");
}

#[test]
fn a_disk_that_fills_in_mid_write_leaves_the_old_file_and_no_other() {
    let folder = folder_of_formats();
    let before = contents(folder.path());
    let said = run_command(limited(&["-f 100"]).current_dir(&folder), &UCI_WRITERS.replace("new.log", "")).stdout;
    assert!(said.contains("cannot save the hash") && contents(folder.path()) == before, "{said}");
}

#[test]
fn a_folder_that_may_not_be_written_is_named_and_spoils_no_file() {
    let folder = furnished();
    let command = || {
        let mut command = Command::new(folder.path().join("passant"));
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.stdout(Stdio::piped());
        command
    };
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    assert_each_writer_complains(folder.path(), command, "Permission denied");
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_closed_pipe_ends_each_command_quietly_and_a_full_output_is_an_error() {
    for (arguments, input) in PRINTERS {
        let folder = folder_of_formats();
        let print_to =
            |output: Stdio| run_command(command_in(&folder).args(arguments.split(' ')).stdout(output), input);
        let (_, closed) = std::io::pipe().unwrap();
        let ran = print_to(closed.into());
        assert!(ran.status == 0 && !ran.stderr.contains("error"), "{arguments}: {}", ran.stderr);
        let ran = print_to(File::options().write(true).open("/dev/full").unwrap().into());
        assert!(ran.status == 1 && ran.stderr.contains("No space left"), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn replacing_a_file_keeps_its_link_and_permissions_and_a_pipe_is_never_replaced() {
    let folder = folder_of_formats();
    let [book, link, pipe] = ["book.bin", "link.bin", "pipe.bin"].map(|name| folder.path().join(name));
    let build = |out: &Path| {
        run_command(command_in(&folder).args(["book", "build", "-", "--force", "--out"]).arg(out), "1. c4 1-0")
    };
    fs::set_permissions(&book, Permissions::from_mode(0o600)).unwrap();
    symlink("book.bin", &link).unwrap();
    assert_eq!(build(&link).status, 0);
    let written = book.metadata().unwrap();
    assert_eq!((link.is_symlink(), written.len(), written.permissions().mode() & 0o777), (true, 16, 0o600));

    fs::remove_file(&book).unwrap();
    assert!(build(&link).status == 0 && link.is_symlink() && book.is_file());

    fs::set_permissions(&book, Permissions::from_mode(0o600)).unwrap();
    let review = ["review", "e4", "--nodes", "100", "--threads", "1", "--out", "link.bin", "--force"];
    assert_eq!(run_command(command_in(&folder).args(review), "").status, 0);
    assert!(link.is_symlink() && fs::read_to_string(&book).unwrap().contains("1. e4"));
    assert_eq!(book.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert!(build(&pipe).stderr.contains("it is not a file") && pipe.metadata().unwrap().file_type().is_fifo());
}
