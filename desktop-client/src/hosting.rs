//! "Host a room": the same server as `parlor-server`, on threads of this program.

use crate::player::Route;
use anyhow::{Context, Result, anyhow};
use parlor_link::KnownServers;
use parlor_server::{Server, Settings, WebFile};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use tokio::sync::{Notify, OnceCell, oneshot};

const WEB_FILES: &[WebFile] = parlor_server::web_files!();

/// A server that starts when it is first wanted. Dropping this tells its players, and stops it.
#[derive(Default)]
pub(crate) struct Hosting {
    running: OnceCell<Running>,
    route: OnceLock<Route>,
}

struct Running {
    stop: Arc<Notify>,
    thread: Option<JoinHandle<()>>,
}

impl Hosting {
    /// The way to the server, once it runs.
    pub(crate) fn route(&self) -> Option<&Route> {
        self.route.get()
    }

    pub(crate) async fn start(&self) -> Result<&Route, String> {
        let started = self.running.get_or_try_init(|| self.launch()).await;
        let route = started.and_then(|_| self.route().context("it has no address"));
        route.map_err(|error| format!("cannot host: {error:#}"))
    }

    async fn launch(&self) -> Result<Running> {
        let (stop, (tell, told)) = (Arc::new(Notify::new()), oneshot::channel());
        let stopped = Arc::clone(&stop);
        let thread = std::thread::Builder::new()
            .name("server".to_owned())
            .spawn(move || {
                let mut builder = tokio::runtime::Builder::new_current_thread();
                match builder.enable_all().build() {
                    Ok(runtime) => runtime.block_on(serve(tell, &stopped)),
                    Err(error) => drop(tell.send(Err(error.into()))),
                }
            })?;
        let thread = Some(thread);
        let running = Running { stop, thread };
        let address = format!("http://localhost:{}", told.await??).parse();
        let _ = self.route.set(Route {
            address: address.map_err(|reason: String| anyhow!(reason))?,
            only: None,
            // Another server may have had this port, and be remembered under it.
            known: KnownServers::default(),
        });
        Ok(running)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

async fn serve(tell: oneshot::Sender<Result<u16>>, stop: &Notify) {
    match open() {
        Ok(server) => {
            let _ = tell.send(Ok(server.address().port()));
            stop.notified().await;
            server.stop().await;
        }
        Err(error) => drop(tell.send(Err(error))),
    }
}

/// On the usual port, which a router may forward already, or else on any.
fn open() -> Result<Server> {
    let folders = directories::ProjectDirs::from("", "", "parlor");
    let settings = Settings {
        // Apart from `parlor-server`'s, which may be running too.
        data: (folders.context("this user has no data folder")?.data_dir()).join("hosting"),
        web: WEB_FILES,
        ..Settings::default()
    };
    let start = |settings| Server::start(settings, parlor_catalogue::catalogue());
    start(settings.clone()).or_else(|_| {
        start(Settings {
            port: 0,
            ..settings
        })
    })
}
