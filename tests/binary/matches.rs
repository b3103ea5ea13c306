//! `passant match`, against small scripted engines that misbehave.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Folder, PASSANT, PATIENCE, Ran, run};
use crate::judge::reports;

struct Arena(Folder);

impl std::ops::Deref for Arena {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "never {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Arena {
    fn new() -> Self {
        Self(Folder::new())
    }

    /// A file that an engine has not yet begun is empty.
    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// An engine that runs the shell command `on_go`, and notes its process and all that it is told.
    fn script(&self, on_go: &str) -> String {
        let (pids, heard) = (self.path("pids"), self.path("heard"));
        let cases = format!(
            "uci) echo id name Script; echo uciok;; isready) echo readyok;; stop) echo $late;; quit) exit;; go*) {on_go};;"
        );
        let text = format!(
            "pids={pids}; echo $$ >> $pids\nwhile read -r line; do echo \"$line\" >> {heard}; case $line in {cases} esac; done"
        );
        format!("sh {}", self.write("engine.sh", &text))
    }

    fn arguments(&self, second: &str, flags: &str) -> Vec<String> {
        let fixed = [
            "match",
            "--engine",
            PASSANT,
            "--engine",
            second,
            "--first-option",
            "Hash=1",
            "--pgn",
            &self.path("games.pgn"),
        ];
        fixed.into_iter().chain(flags.split(' ')).map(str::to_owned).collect()
    }

    fn play(&self, second: &str, flags: &str) -> Ran {
        run(&self.arguments(second, flags).iter().map(String::as_str).collect::<Vec<_>>(), "")
    }

    fn tags(&self, name: &str) -> Vec<String> {
        let prefix = format!("[{name} \"");
        self.read("games.pgn")
            .lines()
            .filter_map(|line| Some(line.strip_prefix(&prefix)?.strip_suffix("\"]")?.to_owned()))
            .collect()
    }

    fn assert_no_script_is_left(&self) {
        let is_gone = |pid: &str| {
            let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            state.is_empty() || state.trim_ascii().starts_with(b"Z")
        };
        assert!(!self.read("pids").is_empty());
        wait_until("rid of the engines", || self.read("pids").lines().all(is_gone));
    }
}

#[test]
fn each_misbehaviour_loses_its_game_by_name_and_the_match_goes_on() {
    for (on_go, control, reason, termination) in [
        ("exit 3", "--nodes 50", "crashed", "abandoned"),
        ("sleep 999 & echo $! >> $pids; wait", "--nodes 50 --timeout 3", "hangs", "abandoned"),
        ("exec sleep 999", "--tc 0.01 --margin 2", "hangs", "abandoned"),
        ("yes info string spam", "--nodes 50", "floods its output", "abandoned"),
        ("cat /dev/zero", "--nodes 50", "floods its output", "abandoned"),
        ("echo bestmove a1a8", "--nodes 50", "played the illegal move a1a8 (", "rules infraction"),
        ("echo bestmove 0000", "--nodes 50", "played the illegal move 0000", "rules infraction"),
        ("echo bestmove", "--nodes 50", "played the illegal move (none)", "rules infraction"),
        ("late='bestmove e2e4'", "--time 1ms --margin 2", "flag fall", "time forfeit"),
    ] {
        let arena = Arena::new();
        let ran = arena.play(&arena.script(on_go), &format!("--games 2 --concurrency 2 --opening-plies 0 {control}"));
        assert!(
            ran.status == 0 && ran.stdout.contains("+2 =0 -0") && ran.stdout.contains("Script 2"),
            "{on_go}: {}{}",
            ran.stdout,
            ran.stderr
        );
        assert!(arena.tags("Reason").iter().all(|found| found.contains(reason)), "{on_go}: {:?}", arena.tags("Reason"));
        assert_eq!(arena.tags("Termination"), [termination; 2]);
        arena.assert_no_script_is_left();
    }
}

#[test]
fn a_crashed_engine_is_started_again_for_the_next_game() {
    let arena = Arena::new();
    assert!(arena.play(&arena.script("exit"), "--games 4 --depth 1").stdout.contains("+4 =0 -0"));
    assert_eq!(arena.read("heard").matches("go depth 1").count(), 4);
}

#[test]
fn a_flag_against_a_bare_king_is_a_draw_and_the_clocks_are_sent_as_uci_has_them() {
    let arena = Arena::new();
    let openings = arena.write("openings.epd", "4k3/4r3/8/8/8/8/8/K7 b - -");
    arena.play(&arena.script("late='bestmove e7e6'"), &format!("--games 1 --tc 40/0.05+1:60 --openings {openings}"));
    assert_eq!(arena.tags("Reason"), ["Draw despite Black's flag fall, as White cannot mate (Article 6.9)"]);
    assert!(arena.read("heard").contains("go wtime 50 btime 50 winc 1000 binc 1000 movestogo 40\n"));
}

#[test]
fn the_runner_claims_threefold_and_fifty_moves() {
    let arena = Arena::new();
    let openings = arena
        .write("openings.pgn", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 *\n[FEN \"1n2k1n1/8/8/8/8/8/8/R3K3 b - - 99 80\"] Nf6 *\n");
    let flags = format!("--games 1 --depth 1 --seed 0 --openings {openings}");
    assert!(arena.play(PASSANT, &flags).stderr.contains("opening 2 is a finished game"));
    for (opening, reason) in
        [("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "threefold"), ("4k3/8/5n2/8/8/8/8/R3K3 b - - 99 80", "fifty moves")]
    {
        arena.write("openings.pgn", opening);
        arena.write("games.pgn", "");
        arena.play(&arena.script("echo bestmove f6g8"), &flags);
        assert!(arena.tags("Reason")[0].starts_with(&format!("Draw by {reason}")));
    }
}

#[test]
fn an_engines_words_cannot_steer_the_terminal() {
    let arena = Arena::new();
    let ran = arena.play(&arena.script(r"printf 'bestmove \033[2J\n'"), "--games 1 --depth 1");
    assert!(ran.stderr.contains("illegal move  [2J") && !ran.stderr.contains('\x1b'), "{}", ran.stderr);
}

#[test]
fn an_unknown_option_stops_the_match_before_it_starts() {
    let ran = Arena::new().play(PASSANT, "--depth 1 --second-option Hsah=1");
    assert!(ran.status == 1 && ran.stderr.contains("has no option named \"Hsah\""), "{}", ran.stderr);
}

#[test]
fn chess960_games_replay_to_their_results_and_the_sprt_stops_the_match() {
    let arena = Arena::new();
    let ran = arena.play(PASSANT, "--chess960 --games 2 --nodes 300 --name A --name B");
    assert_eq!((ran.status, arena.tags("White"), arena.tags("Variant").len()), (0, vec!["A".into(), "B".into()], 2));
    assert!(arena.tags("FEN")[0] == arena.tags("FEN")[1] && arena.read("games.pgn").contains("[%eval "));
    for report in reports(&run(&["judge", "--json", &arena.path("games.pgn")], "").stdout) {
        assert!(
            report["result"] == report["recorded_result"]
                || report["claims"][0].is_string() && report["recorded_result"] == "1/2-1/2"
        );
    }
    arena.write("games.pgn", "");
    let ran = arena.play(&arena.script("echo bestmove a1a1"), "--games 1000 --depth 1 --sprt -10,90");
    assert!(ran.stdout.contains("H1 accepted") && arena.tags("Round").len() < 40, "{}", ran.stdout);
}

#[test]
fn a_killed_match_resumes_to_the_totals_of_an_unbroken_one() {
    let (whole, broken) = (Arena::new(), Arena::new());
    let flags = "--chess960 --games 24 --nodes 200 --concurrency 2 --win-score 300";
    let expected = whole.play(PASSANT, flags).stdout;
    let mut runner = Command::new(PASSANT)
        .args(broken.arguments(PASSANT, flags))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("five games", || broken.tags("Round").len() >= 5);
    runner.kill().unwrap();
    runner.wait().unwrap();
    let sorted_rounds = |arena: &Arena| {
        let mut rounds = arena.tags("Round");
        rounds.sort();
        rounds
    };
    // As it was left, and then as if the last write had been cut in its moves, in its tags, and in its first tag.
    let cuts: [fn(&str) -> usize; 4] = [
        str::len,
        |text| text.len() - 30,
        |text| text.rfind("[Round").unwrap() + 9,
        |text| text.rfind("[Event").unwrap() + 3,
    ];
    for cut in cuts {
        let text = broken.read("games.pgn");
        broken.write("games.pgn", &text[..cut(&text)]);
        assert_eq!(broken.play(PASSANT, flags).stdout, expected);
        assert_eq!(sorted_rounds(&broken), sorted_rounds(&whole));
    }
    for note in ["{A fine game.}\n\n", "; And a note.\n\n"] {
        let text = broken.read("games.pgn") + note;
        broken.write("games.pgn", &text);
        assert!(broken.play(PASSANT, flags).stdout == expected && broken.read("games.pgn") == text);
    }
}

#[test]
fn a_file_from_another_match_or_program_is_refused_and_left_alone() {
    let arena = Arena::new();
    arena.play(&arena.script("exit"), "--games 1 --depth 1");
    for (text, cause) in [
        (arena.read("games.pgn"), "other engines"),
        ("[Event \"Mine\"]\n1. e4".into(), "not from a Passant match"),
        ("notes".into(), "line 1"),
        ("# notes\n".into(), "not from a Passant match"),
    ] {
        arena.write("games.pgn", &text);
        let ran = arena.play(&arena.script("exit"), "--games 1 --depth 2");
        assert!(ran.status == 1 && ran.stderr.contains(cause) && arena.read("games.pgn") == text, "{}", ran.stderr);
    }
}

#[test]
fn a_hung_engine_does_not_outlive_a_runner_that_is_stopped() {
    for signal in ["-INT", "-TERM", "-QUIT"].into_iter().chain(cfg!(target_os = "linux").then_some("-KILL")) {
        let arena = Arena::new();
        let arguments = arena.arguments(&arena.script("exec sleep 999"), "--depth 1 --timeout 999");
        let mut runner =
            Command::new(PASSANT).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("asked to move", || arena.read("heard").contains("go depth"));
        Command::new("kill").args([signal, &runner.id().to_string()]).status().unwrap();
        assert!(!runner.wait().unwrap().success() && arena.tags("Round").is_empty());
        arena.assert_no_script_is_left();
    }
}

#[test]
fn a_match_under_nohup_outlasts_a_hang_up() {
    let arena = Arena::new();
    let engine = arena.script(&format!("until [ -e {} ]; do sleep 0.05; done; exit", arena.path("released")));
    let mut command = Command::new("nohup");
    command.arg(PASSANT).args(arena.arguments(&engine, "--games 4 --depth 1 --timeout 999"));
    let mut runner = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("asked to move", || arena.read("heard").contains("go depth"));
    assert!(Command::new("kill").args(["-HUP", &runner.id().to_string()]).status().unwrap().success());
    arena.write("released", "");
    assert!(runner.wait().unwrap().success() && arena.tags("Round").len() == 4);
}

#[test]
fn an_engine_that_vanishes_stops_the_match_and_forfeits_nothing_more() {
    let arena = Arena::new();
    arena.script("rm $0; exit");
    let program = arena.path("engine.sh");
    // Written by a child, since a file that this process held open while another test forks could not be run.
    let install = format!("(echo '#!/bin/sh'; cat {program}) > {program}.new && chmod +x {program}.new");
    assert!(Command::new("sh").args(["-c", &install]).status().unwrap().success());
    let ran = arena.play(&format!("{program}.new"), "--games 6 --depth 1");
    assert!(
        ran.status == 1 && ran.stderr.contains("cannot be started") && arena.tags("Round").len() == 1,
        "{}",
        ran.stderr
    );
}

#[test]
fn openings_vary_by_default_and_repeated_games_decide_nothing() {
    let flags = "--depth 1 --max-moves 3 --games 60 --sprt 0,300 --concurrency 2";
    let varied = Arena::new().play(PASSANT, flags).stdout;
    assert!(varied.contains("H0 accepted") && !varied.contains("Repeats"), "{varied}");
    let arena = Arena::new();
    // The second run resumes the first.
    for _ in 0..2 {
        let said = arena.play(PASSANT, &format!("{flags} --opening-plies 0")).stdout;
        assert!(said.contains("Repeats: 58 of") && said.contains("[0, 0, 1, 0, 0]"), "{said}");
        assert!(said.contains("undecided") && !said.contains(", Elo"), "{said}");
    }
    assert_eq!(arena.tags("PlyCount"), ["6"; 60]);
    assert_eq!(arena.tags("Reason")[0], "Draw by length adjudication");
}

#[test]
fn each_side_has_its_own_limit_and_the_log_has_both_sides_of_the_conversation() {
    let arena = Arena::new();
    let flags = format!("--games 2 --max-moves 2 --opening-plies 0 --log {}", arena.path("log"));
    let ran = arena.play(PASSANT, &format!("{flags} --tc 2+1 --second-tc 1+2 --margin 60"));
    assert!(ran.stdout.contains("at 2+1 in seconds (Blitz) against 1+2"), "{}{}", ran.stdout, ran.stderr);
    assert_eq!([arena.tags("WhiteTimeControl"), arena.tags("BlackTimeControl")], [["2+1", "1+2"], ["1+2", "2+1"]]);
    assert!(arena.play(PASSANT, &format!("{flags} --tc 2+1")).stderr.contains("other engines"));
    arena.write("games.pgn", "");
    arena.play(PASSANT, &format!("{flags} --nodes 70 --second-nodes 30"));
    let log = arena.read("log");
    for (engine, words) in [
        ("first", ">> go wtime 2000 btime 1000 winc 1000 binc 2000"),
        ("second", ">> go wtime 1000 btime 2000 winc 2000 binc 1000"),
        ("first", ">> go nodes 70"),
        ("second", ">> go nodes 30"),
        ("second", "<< info depth 1"),
    ] {
        let speakers: Vec<_> =
            log.lines().filter(|line| line.contains(words)).map(|line| line.split(' ').nth(1)).collect();
        assert!(speakers.contains(&Some(engine)), "{engine} {words}");
    }
    assert_eq!(log.matches("go nodes 30").count(), 4);

    let notes = arena.write("notes", "mine\n");
    let ran = arena.play(PASSANT, &format!("--depth 1 --log {notes}"));
    assert!(ran.stderr.contains("not the log of a match") && arena.read("notes") == "mine\n");
}

#[test]
fn an_engine_runs_in_its_own_folder_with_quoted_arguments() {
    let (arena, flags) = (Arena::new(), "--games 1 --depth 1 --max-moves 1 --second-dir");
    std::fs::create_dir(arena.path("home")).unwrap();
    arena.write("home/my engine.sh", format!("echo \"$1\" > here; exec {PASSANT}"));
    let ran = arena.play("sh 'my engine.sh' \"two words\"", &format!("{flags} {}", arena.path("home")));
    assert!(ran.status == 0 && arena.read("home/here") == "two words\n", "{}", ran.stderr);
    // A program's path starts from that folder.
    std::os::unix::fs::symlink(PASSANT, arena.path("home/my engine")).unwrap();
    arena.write("games.pgn", "");
    assert_eq!(arena.play("'./my engine'", &format!("{flags} {}", arena.path("home"))).status, 0);
    assert!(arena.play(PASSANT, &format!("{flags} nowhere")).stderr.contains("no folder nowhere"));
    assert!(arena.play("sh 'open", "--depth 1").stderr.contains("missing closing quote"));
}

#[test]
fn an_engine_that_dies_of_the_matchs_own_interrupt_has_not_crashed() {
    let arena = Arena::new();
    let ran = arena.play(&arena.script("exec >&-; kill -INT $PPID"), "--games 2 --depth 1");
    assert!(ran.stderr.contains("interrupted") && arena.tags("Round").is_empty(), "{}", ran.stderr);
}
