//! The page's link: WebTransport raced against WebSocket, or a local room in a worker.

mod socket;
mod webtransport;
pub(crate) mod worker;

use crate::browser::{Error, Result, sleep, window};
use crate::shell::Shell;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender};
use futures_util::StreamExt;
use futures_util::future::{AbortHandle, Either, FutureExt, LocalBoxFuture, abortable, select};
use js_sys::Uint8Array;
use parlor_client::{LinkEvent, Request};
use parlor_protocol::framing::{HEAD_START_MILLISECONDS, PLAY_PATH, SocketReader};
use parlor_protocol::{Exchange, Lane, Packet, Referral, Transport, Turn};
use std::pin::pin;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, EventTarget, MessageEvent, Url};

/// Enough for a handshake that loses several packets. A browser by itself waits for half a minute.
const PATIENCE_SECONDS: f64 = 8.0;

/// The sending end of a link. Dropping it closes the link, once what was sent has gone.
trait Outlet {
    fn send(&self, packet: &Packet);

    /// Has a local room save what has changed.
    fn save_now(&self) {}
}

/// Where a link puts what comes. Its first error is its end.
type Arrivals = UnboundedSender<Result<Packet>>;

struct Link {
    transport: Transport,
    outlet: Box<dyn Outlet>,
    inbox: UnboundedReceiver<Result<Packet>>,
}

/// The one link that there is at a time.
pub(crate) struct Links {
    only: Option<Transport>,
    worker: String,
    outlet: Option<Box<dyn Outlet>>,
    task: Option<AbortHandle>,
    enquiry: Option<AbortHandle>,
}

impl Links {
    pub(crate) fn new(only: Option<Transport>, worker: String) -> Self {
        Self {
            only,
            worker,
            outlet: None,
            task: None,
            enquiry: None,
        }
    }

    pub(crate) fn save_now(&self) {
        self.outlet.iter().for_each(|outlet| outlet.save_now());
    }

    /// Asks the server something for the menus, on a link of its own.
    pub(crate) fn enquire(
        &mut self,
        mut exchange: Exchange,
        server: Option<Referral>,
        shell: &Shell,
    ) {
        let (only, shell) = (self.only, shell.clone());
        let ask = async move {
            let mut link = dial(only, server).await?;
            let mut turn = Turn::Send(exchange.question.clone());
            loop {
                match turn {
                    Turn::Send(packet) => link.outlet.send(&packet),
                    Turn::Answer(answer) => return Result::Ok(answer),
                }
                let heard = within(exchange.patience_seconds() as f64, async {
                    let closed = Err("the server closed the connection".into());
                    link.inbox.next().await.unwrap_or(closed)
                });
                turn = exchange.hear(heard.await?)?;
            }
        };
        let (task, handle) = abortable(ask.map(move |answer| {
            shell.with(|game, _| game.app.handle_answer(answer.map_err(|Error(cause)| cause)));
        }));
        self.enquiry
            .replace(handle)
            .iter()
            .for_each(AbortHandle::abort);
        spawn_local(task.map(drop));
    }

    pub(crate) fn carry_out(&mut self, request: Request, shell: &Shell) {
        let opening = match request {
            Request::Send(packet) => {
                return self.outlet.iter().for_each(|outlet| outlet.send(&packet));
            }
            Request::Dial(referral) => Some(dial(self.only, referral).boxed_local()),
            Request::OpenLocal => {
                Some(std::future::ready(worker::open(&self.worker)).boxed_local())
            }
            Request::HangUp => None,
        };
        self.outlet = None;
        self.task.take().iter().for_each(AbortHandle::abort);
        if let Some(opening) = opening {
            let (task, handle) = abortable(attend(opening, shell.clone()));
            self.task = Some(handle);
            spawn_local(task.map(drop));
        }
    }
}

async fn attend(opening: LocalBoxFuture<'static, Result<Link>>, shell: Shell) {
    let report = |event: LinkEvent| shell.with(|game, now| game.app.handle_link(now, event));
    let mut link = match opening.await {
        Ok(link) => link,
        Err(Error(reason)) => return report(LinkEvent::Lost(reason)),
    };
    shell.with(|game, _| game.links.outlet = Some(link.outlet));
    // The server may have been upgraded meanwhile, which the page's own script looks into.
    if let (false, Ok(news)) = (
        link.transport == Transport::Local,
        Event::new("parlor-server"),
    ) {
        let _ = window().dispatch_event(&news);
    }
    report(LinkEvent::Opened(link.transport));
    while let Some(arrival) = link.inbox.next().await {
        match arrival {
            Ok(packet) => report(LinkEvent::Packet(packet)),
            Err(Error(reason)) => return report(LinkEvent::Lost(reason)),
        }
    }
}

async fn dial(only: Option<Transport>, referral: Option<Referral>) -> Result<Link> {
    let (referral, url) = (referral.as_ref(), play_url(referral.as_ref())?);
    let attempt = async {
        match only {
            None => race(&url, referral).await,
            Some(Transport::WebSocket) => socket::open(&url, referral).await,
            Some(Transport::WebTransport) => webtransport::open(&url, referral).await,
            Some(_) => Err("a browser has only webtransport and websocket".into()),
        }
    };
    let host = url.host();
    let outcome = within(PATIENCE_SECONDS, attempt).await;
    outcome.map_err(|Error(reason)| Error(format!("cannot reach {host}: {reason}")))
}

/// The route for play: on the page's own server, or on another of its service.
fn play_url(referral: Option<&Referral>) -> Result<Url> {
    let url = route(PLAY_PATH)?;
    if let Some(Referral { to, .. }) = referral {
        if to.secure {
            url.set_protocol("https:");
        }
        to.host.iter().for_each(|host| url.set_hostname(host));
        url.set_port(&to.port.to_string());
        url.set_pathname(&format!("{}{PLAY_PATH}", to.prefix));
    }
    Ok(url)
}

async fn race(url: &Url, referral: Option<&Referral>) -> Result<Link> {
    let better = pin!(webtransport::open(url, referral));
    match select(better, pin!(socket::open(url, referral))).await {
        Either::Left((Ok(link), _)) => Ok(link),
        Either::Left((Err(_), socket)) => socket.await,
        // WebTransport is the better link, so it gets a moment more.
        Either::Right((Ok(fallback), better)) => {
            within(f64::from(HEAD_START_MILLISECONDS) / 1000.0, better)
                .await
                .or(Ok(fallback))
        }
        Either::Right((refused, better)) => better.await.or(refused),
    }
}

async fn within<T>(seconds: f64, attempt: impl Future<Output = Result<T>>) -> Result<T> {
    match select(pin!(attempt), pin!(sleep(seconds))).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right(_) => Err("it did not answer".into()),
    }
}

/// One of the server's routes. A proxy may have put them all under a prefix.
pub(crate) fn route(path: &str) -> Result<Url> {
    Ok(Url::new_with_base(
        &format!("..{path}"),
        &window().location().href()?,
    )?)
}

/// Passes on the packets of a socket or a worker, whose messages are each led by their lane.
fn receive_frames(source: &EventTarget, arrivals: Arrivals) {
    let mut reader = SocketReader::new(Lane::Bulk.limit());
    crate::browser::listen(source, "message", move |event: MessageEvent| {
        if !event.data().is_string()
            && let Some(arrival) = reader
                .read(&Uint8Array::new(&event.data()).to_vec())
                .transpose()
        {
            let _ = arrivals.unbounded_send(arrival.map_err(Error::from));
        }
    });
}
