//! An engine as the user named it, and the command that starts it.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Control, Transcript};

#[derive(Clone, Default)]
pub struct Entrant {
    /// A program's path, or else a program and its arguments, quoted as in a shell. No shell sees it.
    pub command: String,
    /// `None` takes the name that the engine gives.
    pub name: Option<String>,
    pub options: Vec<(String, String)>,
    /// Its working folder, if that is not the runner's.
    pub folder: Option<PathBuf>,
    /// Its own limit, in place of the match's.
    pub odds: Option<Control>,
    pub transcript: Option<Transcript>,
}

/// Where a backslash parts the folders of a path, it escapes nothing.
fn split(command: &str, has_backslash_paths: bool) -> io::Result<Vec<String>> {
    let mut in_single_quotes = false;
    let escape = |c: char| {
        in_single_quotes ^= c == '\'';
        std::iter::repeat_n(c, if c == '\\' && has_backslash_paths && !in_single_quotes { 2 } else { 1 })
    };
    shell_words::split(&command.chars().flat_map(escape).collect::<String>()).map_err(io::Error::other)
}

impl Entrant {
    /// The file called `name` in the engine's folder, or else in the runner's. Systems differ on where a relative path
    /// starts once the folder has changed, so it is made absolute.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let folders = self.folder.as_deref().into_iter().chain([Path::new(".")]);
        let paths = folders
            .flat_map(|folder| ["", std::env::consts::EXE_SUFFIX].map(|end| folder.join(format!("{name}{end}"))));
        paths.filter(|path| path.is_file()).find_map(|path| std::path::absolute(path).ok())
    }

    pub(super) fn to_command(&self) -> io::Result<Command> {
        let mut command = match self.find(&self.command) {
            Some(program) => Command::new(program),
            None => {
                let words = split(&self.command, cfg!(windows))?;
                let (program, arguments) =
                    words.split_first().ok_or_else(|| io::Error::other("it names no program"))?;
                // As in a shell, a bare name before arguments is looked for in PATH alone.
                let file = self.find(program).filter(|_| program.contains(std::path::is_separator));
                let mut command = Command::new(file.unwrap_or_else(|| program.into()));
                command.args(arguments);
                command
            }
        };
        if let Some(folder) = &self.folder {
            if !folder.is_dir() {
                return Err(io::Error::other(format!("there is no folder {}", folder.display())));
            }
            command.current_dir(folder);
        }
        Ok(command)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_keeps_its_backslashes_quoted_or_not() {
        let words = super::split(r#""C:\My Engines\sf.exe" nets\a.nnue 'D:\a b'"#, true).unwrap();
        assert_eq!(words, [r"C:\My Engines\sf.exe", r"nets\a.nnue", r"D:\a b"]);
    }
}
