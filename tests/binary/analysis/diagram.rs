//! `passant diagram`. `tests/browser` measures the printed sheets.

use super::*;

#[test]
fn pieces_and_arrows_stand_where_they_should_from_either_side() {
    let arguments = ["diagram", "8/8/8/8/8/8/n7/7Q", "--arrow", "h1h8:red,a2"];
    let svg = succeed(&arguments, "");
    for part in [
        "#white-queen\" x=\"700\" y=\"700\"",
        "#black-knight\" x=\"0\" y=\"600\"",
        " 750.0,50.0 ",
        "cx=\"50\" cy=\"650\"",
        ">h</text>",
    ] {
        assert!(svg.contains(part), "{part} in {svg}");
    }
    let flipped = succeed(&[&arguments[..], &["--flip", "--no-coordinates"]].concat(), "");
    assert!(flipped.contains("#white-queen\" x=\"0\" y=\"0\"") && !flipped.contains("<text"), "{flipped}");
    // a1 is dark and h1 is light.
    assert!(svg.contains("<rect x=\"0\" y=\"700\"") && !svg.contains("<rect x=\"700\" y=\"700\""));
}

#[test]
fn any_game_of_a_file_can_be_drawn() {
    assert!(succeed(&["diagram", "-", "--game", "2"], "1. e4 * 1. d4 *").contains("#white-pawn\" x=\"300\" y=\"400\""));
    assert_refused(&["diagram", "e4", "--game", "2"], 1, "no position or game number 2");
}

#[test]
fn the_sheets_have_the_set_that_was_asked_for() {
    let parts = |set| {
        let sheets = succeed(&["diagram", "--print", "--set", set], "");
        ["class=\"tile\"", "class=\"checker\"", "How to play", "Print at 100%"].map(|part| sheets.matches(part).count())
    };
    assert_eq!(["chess", "checkers", "both"].map(parts), [[34, 0, 1, 2], [0, 24, 1, 2], [34, 24, 2, 3]]);
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let folder = Folder::new();
    let input = folder.write("game.txt", "1. e4");
    assert_refused(&["diagram", &input, "--out", &input], 1, "will not be overwritten");
    assert_refused(&["diagram", "--print", "--out", &folder.path("sheets.pdf")], 1, "name it .html");
    for moves in ["moves e4 e5", "e4 e5", "w e4"] {
        assert_eq!(run(&["diagram", &format!("8/8/8/8/8/8/4P3/8 {moves}")], "").status, 1, "{moves}");
    }
    assert_refused(&["diagram", "e4 e4"], 1, "1... e4 is illegal");
    assert_refused(&["diagram", "--arrow", "e2e4:\"><script>"], 2, "the colours are");
    assert_refused(&["diagram", "--arrow", "\u{20ac}4"], 2, "two squares");
}
