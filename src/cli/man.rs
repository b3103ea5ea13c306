//! `passant man`: one page for every command, where clap_mangen would make a page for each.

use std::io::{self, Write, stdout};

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

const SUMMARY: &str = "a UCI chess engine that also reviews, plays and judges games";
const DESCRIPTION: &str = "With no arguments, passant speaks UCI on standard input and output, for Cute Chess, Arena \
    and other chess programs. Type uci there for its options, or help for its commands. Each command below does one \
    job and exits. Results go to standard output, and progress and complaints to standard error.";
const EXIT_STATUS: &str = "0 for success, 1 for bad input, and 2 for bad usage.";

fn section(title: &str, text: &str) -> String {
    Roff::new().control("SH", [title]).text([roman(text)]).render()
}

/// The section for `command`, or one for each of its own subcommands. Its groups of flags are subsections.
fn write_command(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    if command.has_subcommands() {
        return command.get_subcommands().try_for_each(|command| write_command(command, page));
    }
    let (man, mut parts) = (Man::new(command.clone()), Vec::new());
    man.render_synopsis_section(&mut parts)?;
    man.render_options_section(&mut parts)?;

    let title = command.get_bin_name().unwrap_or_default().to_uppercase();
    let about = [command.get_about(), command.get_after_help()].into_iter().flatten();
    let about = about.map(ToString::to_string).collect::<Vec<_>>().join(". ");
    write!(page, "{}{}", section(&title, &about), String::from_utf8_lossy(&parts).replace("\n.SH ", "\n.SS "))
}

pub fn run() -> Result<()> {
    let mut program = super::Cli::command().about(SUMMARY).disable_help_subcommand(true);
    program.build();
    // An empty date would be left out, and shift the fields of the title that follow it.
    let (man, mut page) = (Man::new(program.clone()).title("PASSANT").date(" "), Vec::new());
    man.render_title(&mut page)?;
    // No hyphenation, which would split flags.
    page.extend(Roff::new().control("nh", []).render().bytes());
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    page.extend(section("DESCRIPTION", DESCRIPTION).bytes());
    man.render_options_section(&mut page)?;
    write_command(&program, &mut page)?;
    page.extend(section("EXIT STATUS", EXIT_STATUS).bytes());
    Ok(stdout().write_all(&page)?)
}
