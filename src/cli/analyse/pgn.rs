//! An analysis as PGN: the game so far, its best line, and the others as variations.

use super::answer::{Answer, AnswerLine};
use crate::chess::notation::{Record, write_pgn};
use crate::chess::rules::Game;
use crate::tools::review::{eval_command, full_tags};

/// The tags that say which game it was. The others, such as its result, are not true of the lines.
const COPIED_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

impl AnswerLine {
    /// Adds the line to `record`, with its verdict on its first move.
    fn extend(&self, record: &mut Record) {
        let first = record.game.plies();
        self.moves.iter().for_each(|&mv| record.push(Some(mv)));
        if let Some(comment) = record.comments.get_mut(first) {
            let by_search = || format!("{} depth {}", eval_command(self.score.0).unwrap_or_default(), self.depth);
            *comment = self.tablebase_words().unwrap_or_else(by_search);
        }
    }
}

impl Answer {
    /// `source` is what was analysed.
    pub fn pgn(&self, source: &Record) -> String {
        let mut record = Record { game: Game::starting_at(source.game.positions()[0].clone()), ..Record::default() };
        let known = |name| source.tag(name).or(self.id.as_deref().filter(|_| name == "Event"));
        record.tags.extend(COPIED_TAGS.into_iter().filter_map(|name| Some((name.into(), known(name)?.into()))));
        record.tags.push(("Annotator".into(), "Passant".into()));
        if let Some(opening) = self.opening {
            record.tags.extend([("ECO".into(), opening.eco.into()), ("Opening".into(), opening.name.into())]);
        }
        record.tags = full_tags(&record);
        source.game.moves().iter().for_each(|&mv| record.push(mv));

        self.lines.iter().take(1).for_each(|best| best.extend(&mut record));
        for line in self.lines.iter().skip(1) {
            let mut variation = Record { game: Game::starting_at(source.game.position().clone()), ..Record::default() };
            line.extend(&mut variation);
            record.annotations[source.game.plies()].variations.push(variation);
        }
        write_pgn(&record)
    }
}
