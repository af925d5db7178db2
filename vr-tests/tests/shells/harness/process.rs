//! A program that a test has started, with all that it prints.

use super::until;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use tempfile::NamedTempFile;

/// It and its children are killed when it is dropped.
pub(crate) struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let output = || File::options().append(true).open(log.path()).unwrap();
        command
            .stdin(Stdio::piped())
            .stdout(output())
            .stderr(output())
            .process_group(0);
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        Self { child, log }
    }

    pub(crate) fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned()
    }

    #[track_caller]
    pub(crate) fn until_printed(&self, text: &str) -> String {
        until(
            &format!("{text:?} is printed"),
            || self.output(),
            |output| output.contains(text),
        )
    }

    pub(crate) fn type_line(&self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub(crate) fn signal(&self, name: &str) {
        let line = format!("kill -s {name} -- -{}", self.child.id());
        Command::new("sh").args(["-c", &line]).output().unwrap();
    }

    #[track_caller]
    pub(crate) fn finish(&mut self) -> ExitStatus {
        until(
            "the program ends",
            || self.child.try_wait().unwrap(),
            Option::is_some,
        )
        .unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let (status, output) = (self.child.try_wait(), self.output());
            let tail = &output[output.floor_char_boundary(output.len().saturating_sub(2000))..];
            eprintln!("a program of this test, whose end is {status:?}, last printed:\n{tail}");
        }
        self.signal("KILL");
        let _ = self.child.wait();
    }
}
