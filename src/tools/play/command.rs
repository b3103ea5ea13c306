//! What a player can say.

use shakmaty::Square;

/// Each command as it is typed, and what it does.
pub const HELP: [(&str, &str); 14] = [
    ("e4, Nf3, O-O, e8=Q, g1f3", "make a move"),
    ("hint, undo", "suggest a move, or take yours back (casual games)"),
    ("coach", "turn warnings of blunders on or off (casual games)"),
    ("draw", "offer a draw"),
    ("accept, decline", "answer an offer"),
    ("claim, claim Nf3", "claim a repetition or fifty moves, now or by a move"),
    ("resign", "give up the game"),
    ("touch e2", "pick up a piece, as a click does"),
    ("adjust", "\"I adjust\": the next piece touched need not move"),
    ("board, pieces", "show the position, as a diagram or in words"),
    ("moves, clock", "show the moves so far, or the time left"),
    ("flip", "turn the board round"),
    ("review", "go through a finished game"),
    ("quit", "save the game and leave"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Whatever is no other command. It may turn out to name no move.
    Move(String),
    Touch(Square),
    Adjust(Option<Square>),
    Draw,
    Accept,
    Decline,
    /// With the move announced, if any.
    Claim(Option<String>),
    Resign,
    Hint,
    Undo,
    Coach,
    Board,
    Pieces,
    Moves,
    Clock,
    Flip,
    Help,
    Review,
    Quit,
}

impl Command {
    /// `None` for an empty line.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.replace(|c: char| c.is_control() || c == '\u{feff}', " ");
        let words: Vec<&str> = line.split_whitespace().collect();
        let (first, rest) = (words.first()?.to_lowercase(), words[1..].concat());
        let square = rest.to_lowercase().parse::<Square>().ok();
        Some(match (first.as_str(), rest.as_str(), square) {
            ("touch", _, Some(square)) => Self::Touch(square),
            ("adjust" | "j'adoube", "", _) | ("adjust" | "j'adoube", _, Some(_)) => Self::Adjust(square),
            ("draw" | "offer", "" | "draw", _) => Self::Draw,
            ("accept" | "yes" | "y", "" | "draw", _) => Self::Accept,
            ("decline" | "no" | "n", "" | "draw", _) => Self::Decline,
            ("claim", "" | "draw", _) => Self::Claim(None),
            ("claim", ..) => Self::Claim(Some(rest)),
            ("resign", "", _) => Self::Resign,
            ("hint", "", _) => Self::Hint,
            ("undo" | "u" | "takeback" | "back", "", _) | ("take", "back", _) => Self::Undo,
            ("coach", "", _) => Self::Coach,
            ("board", "", _) => Self::Board,
            ("pieces", "", _) => Self::Pieces,
            ("moves", "", _) => Self::Moves,
            ("clock" | "time", "", _) => Self::Clock,
            ("flip", "", _) => Self::Flip,
            ("help" | "?", "", _) => Self::Help,
            ("review" | "r", "", _) => Self::Review,
            ("quit" | "exit" | "q", "", _) => Self::Quit,
            _ => Self::Move(words.join(" ")),
        })
    }
}
