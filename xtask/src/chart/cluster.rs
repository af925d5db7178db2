//! A Kubernetes control plane on loopback. It has no kubelet: pods are made and placed, but not run.

use crate::command::cache;
use crate::conda;
use anyhow::{Context, Result, bail, ensure};
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

const KUBERNETES: &str = "1.34";
const PATIENCE: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(200);
/// Those that make pods and count them. None has anything to reach but the API server.
const CONTROLLERS: &str = "deployment,replicaset,statefulset,serviceaccount,disruption";

pub(super) struct Cluster {
    programs: PathBuf,
    /// Holds the data, the logs and the kubeconfig, and goes with the cluster.
    pub(super) folder: PathBuf,
    servers: Vec<(&'static str, Child)>,
}

impl Cluster {
    pub(super) fn start() -> Result<Self> {
        let programs = provide()?;
        let folder = std::env::temp_dir().join(format!("parlor-chart-{}", random()));
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(false).create(&folder)?;
        let mut cluster = Self {
            programs,
            folder,
            servers: Vec::new(),
        };
        let [store, peer, api] = free_ports()?;
        cluster.admit_self(api)?;
        let [store, peer] = [store, peer].map(|port| format!("http://127.0.0.1:{port}"));
        cluster.spawn(
            "etcd",
            &format!(
                "--data-dir=etcd --listen-client-urls={store} --advertise-client-urls={store} \
                 --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} \
                 --initial-cluster=default={peer}"
            ),
        )?;
        cluster.wait("etcd", |cluster| {
            let health = ["--endpoints", &store, "endpoint", "health"];
            output(cluster.command("etcdctl").args(health))
        })?;
        // It makes the key for its certificate before it reads one for service accounts.
        cluster.spawn(
            "kube-apiserver",
            &format!(
                "--etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
                 --secure-port={api} --endpoint-reconciler-type=none --cert-dir=. \
                 --token-auth-file=tokens.csv --authorization-mode=RBAC \
                 --service-cluster-ip-range=192.0.2.0/24 --service-account-issuer=parlor \
                 --service-account-key-file=apiserver.key \
                 --service-account-signing-key-file=apiserver.key \
                 --disable-admission-plugins=TaintNodesByCondition"
            ),
        )?;
        cluster.wait("the API server", |cluster| {
            output(&mut cluster.kubectl("get --raw /readyz"))
        })?;
        let alone = "--kubeconfig=kubeconfig --secure-port=0 --leader-elect=false";
        cluster.spawn(
            "kube-controller-manager",
            &format!("{alone} --controllers={CONTROLLERS}"),
        )?;
        cluster.spawn("kube-scheduler", alone)?;
        Ok(cluster)
    }

    fn admit_self(&self, port: u16) -> Result<()> {
        let token = random() + &random();
        let user = format!("{token},xtask,xtask,system:masters\n");
        fs::write(self.folder.join("tokens.csv"), user)?;
        let kubeconfig = format!(
            "apiVersion: v1\n\
             kind: Config\n\
             current-context: own\n\
             contexts: [{{name: own, context: {{cluster: own, user: own}}}}]\n\
             users: [{{name: own, user: {{token: '{token}'}}}}]\n\
             clusters: [{{name: own, cluster: {{server: 'https://127.0.0.1:{port}', \
             certificate-authority: apiserver.crt}}}}]\n"
        );
        Ok(fs::write(self.folder.join("kubeconfig"), kubeconfig)?)
    }

    /// With none of the user's variables, so that nothing can lead it to a cluster of theirs.
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.env_clear().env("HOME", &self.folder);
        command.current_dir(&self.folder);
        command
    }

    fn client(&self, name: &str, words: &str) -> Command {
        let mut kubeconfig = OsString::from("--kubeconfig=");
        kubeconfig.push(self.folder.join("kubeconfig"));
        let mut command = self.command(name);
        command.arg(kubeconfig).args(words.split_whitespace());
        command
    }

    pub(super) fn kubectl(&self, words: &str) -> Command {
        self.client("kubectl", &format!("--request-timeout=60s {words}"))
    }

    pub(super) fn helm(&self, words: &str) -> Command {
        self.client("helm", words)
    }

    fn log(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.log"))
    }

    fn spawn(&mut self, name: &'static str, flags: &str) -> Result<()> {
        let log = File::create(self.log(name))?;
        let mut command = self.command(name);
        command.args(flags.split_whitespace());
        let server = command.stdout(log.try_clone()?).stderr(log).spawn();
        let server = server.with_context(|| format!("cannot start {name}"))?;
        self.servers.push((name, server));
        Ok(())
    }

    /// Tries until it succeeds, a server ends, or patience runs out.
    pub(super) fn wait<T>(
        &mut self,
        what: &str,
        attempt: impl Fn(&Self) -> Result<T>,
    ) -> Result<T> {
        let start = Instant::now();
        loop {
            let error = match attempt(self) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let ended = |(name, server): &mut (&'static str, Child)| {
                Some((*name, server.try_wait().ok()??))
            };
            if let Some((name, status)) = self.servers.iter_mut().find_map(ended) {
                let log = fs::read_to_string(self.log(name))?;
                let lines: Vec<_> = log.lines().collect();
                let last = lines[lines.len().saturating_sub(20)..].join("\n");
                bail!("{name} ended ({status}):\n{last}");
            }
            if start.elapsed() > PATIENCE {
                return Err(error.context(format!("waited {PATIENCE:?} for {what}")));
            }
            std::thread::sleep(POLL);
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for (_, server) in self.servers.iter_mut().rev() {
            let _ = server.kill();
            let _ = server.wait();
        }
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// What it prints. If it fails, the error has its complaint.
pub(super) fn output(command: &mut Command) -> Result<String> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    let [printed, complaint] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let words: Vec<_> = command.get_args().collect();
    ensure!(
        output.status.success(),
        "{:?} failed with {words:?}:\n{printed}{complaint}",
        command.get_program()
    );
    Ok(printed.trim().to_owned())
}

/// Fails unless the command fails, and says this.
pub(super) fn refuses(command: &mut Command, message: &str) -> Result<()> {
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let words: Vec<_> = command.get_args().collect();
    ensure!(
        !output.status.success() && complaint.contains(message),
        "{words:?} should fail with {message:?}, but ended ({}) with {complaint:?}",
        output.status
    );
    Ok(())
}

/// Returns the programs' folder. They must match each other, so the system's are not used.
fn provide() -> Result<PathBuf> {
    let folder = cache().join(format!("kubernetes-{KUBERNETES}"));
    let programs = folder.join("bin");
    let names = ["etcd", "helm", "kube-apiserver", "kubectl"];
    if !names.iter().all(|name| programs.join(name).exists()) {
        let packages = [
            format!("kubernetes-server={KUBERNETES}"),
            format!("kubernetes-client={KUBERNETES}"),
            "kubernetes-helm=4".to_owned(),
            "etcd".to_owned(),
        ];
        let need = "The chart is checked with Helm and a control plane, and the cache has neither";
        conda::install(need, &packages, &folder)?;
    }
    Ok(programs)
}

/// All are held at once, so that they differ.
fn free_ports() -> Result<[u16; 3]> {
    let [a, b, c] = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0"));
    let port = |listener: &TcpListener| listener.local_addr().map(|address| address.port());
    let held = [a?, b?, c?];
    Ok([port(&held[0])?, port(&held[1])?, port(&held[2])?])
}

fn random() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}
