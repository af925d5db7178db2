//! Programs under measurement: starting them, their CPU time and memory, and their cores.

use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;
use tempfile::NamedTempFile;

/// A program that is killed when this is dropped.
pub(crate) struct Process {
    name: String,
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    log: NamedTempFile,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let name = command.get_program().display().to_string();
        let log = NamedTempFile::new()?;
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&log)?)
            .spawn()
            .with_context(|| format!("cannot start {name}"))?;
        let output = child.stdout.take().context("its output is a pipe")?;
        Ok(Self {
            name,
            child,
            output: BufReader::new(output).lines(),
            log,
        })
    }

    /// Waits for a line of its output that `pick` takes.
    pub(crate) fn read<T>(&mut self, pick: impl Fn(&str) -> Option<T>) -> Result<T> {
        for line in &mut self.output {
            if let Some(picked) = pick(&line?) {
                return Ok(picked);
            }
        }
        let log = fs::read_to_string(&self.log)?;
        bail!("{} ended early:\n{}", self.name, log.trim_end())
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has resident now, in millions of bytes.
    pub(crate) fn resident_megabytes(&self) -> Result<f64> {
        let kibibytes: f64 = status(self.id(), "VmRSS")?.replace(" kB", "").parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }

    /// The most that it has had resident, in MiB.
    pub(crate) fn peak_memory(&self) -> Result<f64> {
        let kibibytes: f64 = status(self.id(), "VmHWM")?.replace(" kB", "").parse()?;
        Ok(kibibytes / 1024.0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn status(process: u32, field: &str) -> Result<String> {
    let text = fs::read_to_string(format!("/proc/{process}/status"))?;
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    let found = pairs.find(|(name, _)| *name == field);
    let (_, value) = found.with_context(|| format!("process {process} has no {field}"))?;
    Ok(value.trim().to_owned())
}

/// Measures a process's CPU time, in the kernel too, from when it is started.
pub(crate) struct Stopwatch {
    process: u32,
    started: Instant,
    nanoseconds: u64,
}

impl Stopwatch {
    pub(crate) fn start(process: u32) -> Result<Self> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{process}/task"))? {
            // A thread may end between the listing and the reading.
            let text = fs::read_to_string(thread?.path().join("schedstat")).unwrap_or_default();
            let running = text.split_whitespace().next();
            nanoseconds += running.map_or(Ok(0), str::parse::<u64>)?;
        }
        ensure!(nanoseconds > 0, "this kernel keeps no schedstat in /proc");
        Ok(Self {
            process,
            started: Instant::now(),
            nanoseconds,
        })
    }

    /// The share of a core that it has used since.
    pub(crate) fn cores(&self) -> Result<f64> {
        let now = Self::start(self.process)?;
        let seconds = now.nanoseconds.saturating_sub(self.nanoseconds) as f64 / 1e9;
        Ok(seconds / (now.started - self.started).as_secs_f64())
    }
}

/// Keeps this program off one core for as long as it lives, to leave that core to a server.
pub(crate) struct SpareCore {
    pub(crate) number: u32,
    allowed: String,
}

impl SpareCore {
    pub(crate) fn take() -> Result<Self> {
        let allowed = status(std::process::id(), "Cpus_allowed_list")?;
        let mut cores = Vec::new();
        for range in allowed.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            cores.extend(first.parse::<u32>()?..=last.parse()?);
        }
        let number = cores.pop().filter(|_| !cores.is_empty());
        let number = number.context("it takes two cores: one for the server, one for its load")?;
        let others: Vec<_> = cores.iter().map(u32::to_string).collect();
        confine(&others.join(","))?;
        Ok(Self { number, allowed })
    }
}

impl Drop for SpareCore {
    fn drop(&mut self) {
        let _ = confine(&self.allowed);
    }
}

fn confine(cores: &str) -> Result<()> {
    let output = Command::new("taskset")
        .args(["--all-tasks", "--pid", "--cpu-list", cores])
        .arg(std::process::id().to_string())
        .output()
        .context("cannot start taskset, which is part of util-linux")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "taskset failed: {complaint}");
    Ok(())
}
