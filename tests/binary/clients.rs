//! Each client's way of talking, simulated.

mod checks;
mod transcript;

use self::checks::Declared;
use self::transcript::Client;
use crate::harness::{Answer, played, run};

#[test]
fn cute_chess() {
    Client::play(
        "uci
        isready
        ucinewgame
        setoption name Ponder value true
        setoption name UCI_Opponent value none none computer Ren\u{e9} 2.1
        position startpos
        position startpos moves e2e4
        isready
        go wtime 1000 btime 1000 binc 10
        < move
        position startpos moves e2e4 e7e5 g1f3
        go ponder wtime 900 btime 900 winc 10 depth 3 nodes 5000
        < searching
        < nothing
        ponderhit
        < move
        position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5
        go ponder wtime 800 btime 800
        < nothing
        stop
        < move
        position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4
        isready
        go wtime 700 btime -35 movestogo 1
        < move
        setoption name UCI_Chess960 value true
        ucinewgame
        position fen 1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1 moves e1g1 e8b8
        isready
        go wtime 300 btime 300
        < move",
    );
}

#[test]
fn fastchess() {
    let game = "setoption name Threads value 2
        setoption name Hash value 4
        setoption name UCI_Chess960 value false
        ucinewgame
        isready
        isready
        position fen 7k/P7/6K1/8/8/8/8/8 w - - 0 1
        isready
        go nodes 3000 depth 5 wtime 90000 btime 90000 winc 100 binc 100
        < move a7a8q a7a8r
        isready
        position fen 7k/P7/6K1/8/8/8/8/8 w - - 0 1 moves a7a8n h8g8
        go wtime 0 btime 1000
        < move";
    Client::play(&format!("uci\n{game}\n{game}\nstop"));
}

#[test]
fn fastchess_compliance() {
    Client::play(
        "uci
        isready
        ucinewgame
        position startpos
        go wtime 100
        < move
        position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1
        go btime 100
        < move
        go wtime 100 winc 100 btime 100 binc 100
        < move
        go btime 100 binc 100 wtime 100 winc 100
        < move
        ucinewgame
        position startpos
        go wtime 100 btime 100
        < move
        position startpos moves e2e4 e7e5
        go wtime 100 btime 100
        < move",
    );
}

#[test]
fn python_chess() {
    Client::play(
        "uci
        setoption name threads value 2
        setoption name hash value 4
        setoption name SyzygyPath value \n\
        setoption name Ponder value true
        setoption name UCI_AnalyseMode value true
        setoption name MultiPV value 3
        ucinewgame
        setoption name UCI_Opponent value GM 2600 human Ada Example
        isready
        position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1
        go wtime 1 btime 1 depth 4 nodes 9000 mate 5 movetime 50 searchmoves c7c5 e7e6
        < move c7c5 e7e6
        go
        < searching
        < nothing
        stop
        < move
        position startpos moves f2f3 e7e5 g2g4 d8h4
        go depth 3
        < move 0000
        go ponder wtime 1000 btime 1000
        < nothing
        ponderhit
        < move 0000",
    );
}

#[test]
fn lichess_bot() {
    let answers = Client::play(
        "uci
        setoption name Move Overhead value 100
        setoption name Threads value 4
        setoption name Hash value 64
        setoption name SyzygyPath value ./syzygy/
        < remark ./syzygy/
        setoption name UCI_ShowWDL value true
        isready
        position startpos
        go movetime 10000 depth 5
        < move
        position startpos moves e2e4 e7e5
        go wtime 1 btime 58000 winc 2000 binc 2000
        < move
        go wtime 9000 btime 9000 nodes 2000 movetime 500 searchmoves g1f3 f1c4
        < move g1f3 f1c4",
    );
    assert!(answers.iter().flat_map(Answer::scored).all(|line| line.contains(" wdl ")));
}

#[test]
fn en_croissant() {
    let answers = Client::play(
        "uci
        setoption name UCI_Chess960 value false
        position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 moves e2e4 e7e5
        go infinite
        < searching
        stop
        setoption name MultiPV value 2
        position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 moves e2e4
        go infinite
        stop
        go depth 5
        < move
        < move
        < move
        position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/QQQQKQQQ b kq - 0 1
        go depth 3
        < move",
    );
    assert_eq!(answers.iter().map(|answer| answer.last("multipv")[0]).collect::<Vec<_>>(), ["1", "2", "2", "2"]);
}

#[test]
fn nibbler() {
    Client::play(
        "setoption name UCI_Chess960 value true
        uci
        setoption name Move Overhead value 0
        setoption name Contempt value 0
        setoption name UCI_ShowWDL value true
        position fen r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w AHah - 0 1 moves e1h1
        go infinite searchmoves e8h8 e8a8
        < searching
        stop
        < move e8h8 e8a8
        go nodes 1
        < move",
    );
}

#[test]
fn scid() {
    Client::play(
        "uci
        position startpos moves
        go infinite
        < searching
        stop
        < move
        position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2 moves
        go movetime 30
        < move",
    );
}

#[test]
fn droidfish() {
    Client::play(
        "uci
        setoption name SyzygyPath value <empty>
        position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 moves d2d4
        setoption name UCI_AnalyseMode value false
        go wtime 400 btime 400 ponder searchmoves d7d5 g8f6
        < searching
        < nothing
        ponderhit
        < move d7d5 g8f6",
    );
}

/// PolyGlot takes some remarks for a resignation or a draw offer, so a lost game must bring none.
#[test]
fn xboard_with_polyglot() {
    Client::play(
        "uci
        setoption name UCI_Opponent value none none human someone
        setoption name UCI_AnalyseMode value false
        ucinewgame
        position fen 4k3/8/8/8/8/8/8/QR2K3 b - - 0 1
        go wtime 500 btime 500 movestogo 40 depth 4 ponder
        < searching
        < nothing
        ponderhit
        < move",
    );
}

#[test]
fn banksia() {
    Client::play(
        "uci
        setoption name Hash value 4
        ucinewgame
        position startpos
        go wtime 300 btime 300 winc 0 binc 0
        < move
        Unknown option Ponderless
        < remark unknown
        go movetime 1.000000
        < move",
    );
}

#[test]
fn arena() {
    let set_to_default = |option: &Declared| match option.default {
        Some(default) => format!("setoption name {} value {default}\n", option.name),
        None => String::new(),
    };
    let (greeting, tables) = (run(&[], "uci\n").stdout, tempfile::tempdir().unwrap());
    let options: String = Declared::all(&greeting).iter().map(set_to_default).collect();
    let (folder, separator) = (tables.path().display(), if cfg!(windows) { ';' } else { ':' });
    Client::play(&format!(
        "xboard
        uci
        {options}setoption name SyzygyPath value {folder}{separator}
        < remark found
        ucinewgame
        position fen r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1
        go wtime 300 btime 300 winc 0 binc 0 searchmoves e1g1
        < move e1g1
        position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1
        go mate 2
        < move a1a6
        go infinite
        stop
        stop
        < move
        stop"
    ));
}

#[test]
fn fritz() {
    Client::play(
        "uci
        stop
        position startpos moves e2e4
        go btime 300 wtime 9000000 binc 0 winc 0
        < move
        stop
        < nothing",
    );
}

#[test]
fn shredder() {
    Client::play(
        "uci
        position fen 8/5pk1/8/8/8/2r5/5PK1/R7 b - - moves
        go infinite
        stop
        < move
        ucinewgame
        position fen 8/5pk1/8/8/8/2r5/5PK1/R7 w - - moves
        go depth 4
        < move",
    );
}

/// The first `go` comes after the GUI's book, and the control repeats.
#[test]
fn rating_lists() {
    Client::play(
        "uci
        setoption name Hash value 128
        setoption name OwnBook value false
        setoption name Ponder value false
        ucinewgame
        position startpos moves d2d4 g8f6 c2c4 e7e6 b1c3 f8b4 e2e3 e8g8
        go wtime 400 btime 400 movestogo 2
        < move
        go wtime -1400 btime 200 movestogo 1
        < move
        go wtime 900 btime 900 movestogo 40
        < move",
    );
}

#[test]
fn a_script_with_a_byte_order_mark_crlf_and_pasted_epd() {
    let fen = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
    let ran = run(&[], &format!("\u{feff}position fen {fen} bm Ra6; id \"Morphy\";\r\n\r\ngo mate 2\r\n"));
    let answer = Answer(ran.stdout.lines().map(str::to_owned).collect()).strictly_verified(Some(&played(fen, "")));
    assert_eq!((ran.status, answer.best()), (0, "a1a6"));
}
