//! The `passant` program.

fn main() -> std::process::ExitCode {
    passant::run_command_line()
}
