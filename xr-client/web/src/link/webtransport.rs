//! The link over WebTransport, to a certificate that the page's own server vouches for.

use super::{Arrivals, Link, Outlet, route};
use crate::browser::{Error, Result, call, disregard, field, sleep, window};
use futures_channel::mpsc;
use futures_util::future::select;
use js_sys::Uint8Array;
use parlor_protocol::framing::{PLAY_PATH, StreamReader, stream_frame};
use parlor_protocol::{Fault, Lane, Packet, Pass, Referral, Transport};
use std::pin::pin;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    ReadableStream, ReadableStreamDefaultReader, Response, Url, WebTransport, WebTransportHash,
    WebTransportOptions, WritableStreamDefaultWriter as Writer,
};

/// How long the last ordered messages get to reach the server.
const GOODBYE_SECONDS: f64 = 1.0;

/// Datagrams that may wait in either direction. Chromium's default is one, with which a page sends
/// and gets only one for each frame that it draws.
const BUFFERED_DATAGRAMS: u32 = 32;
/// The standard has renamed these.
const BUFFER_SIZES: [&str; 4] = [
    "incomingHighWaterMark",
    "outgoingHighWaterMark",
    "incomingMaxBufferedDatagrams",
    "outgoingMaxBufferedDatagrams",
];

/// Closes when it is dropped, also if it loses the race half-way through its handshake.
struct Session(WebTransport);

impl Drop for Session {
    fn drop(&mut self) {
        self.0.close();
    }
}

struct Lanes {
    session: Option<Session>,
    latest: Writer,
    ordered: Writer,
}

impl Outlet for Lanes {
    fn send(&self, packet: &Packet) {
        let write = |writer: &Writer, bytes: &[u8]| {
            disregard(writer.write_with_chunk(&Uint8Array::from(bytes)))
        };
        match packet.lane {
            // The stream would queue without end, and each datagram would come later than the last.
            Lane::Latest
                if self
                    .latest
                    .desired_size()
                    .is_ok_and(|room| room <= Some(-f64::from(BUFFERED_DATAGRAMS))) => {}
            Lane::Latest => write(&self.latest, &packet.bytes),
            Lane::Ordered => write(&self.ordered, &stream_frame(&packet.bytes)),
            Lane::Bulk => {
                let opening = self
                    .session
                    .as_ref()
                    .map(|it| it.0.create_unidirectional_stream());
                let bytes = packet.bytes.clone();
                spawn_local(async move {
                    if let Some(opening) = opening
                        && let Ok(writer) = opening.await.and_then(|stream| Writer::new(&stream))
                    {
                        write(&writer, &bytes);
                        disregard(writer.close());
                    }
                });
            }
        }
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        let (session, flushed) = (self.session.take(), self.ordered.close());
        spawn_local(async move {
            select(flushed.into_future(), pin!(sleep(GOODBYE_SECONDS))).await;
            drop(session);
        });
    }
}

pub(super) async fn open(url: &Url, referral: Option<&Referral>) -> Result<Link> {
    if field(&window(), "WebTransport").is_undefined() {
        return Err("this page has no WebTransport; it needs HTTPS and a recent browser".into());
    }
    let (session, pass) = connect(url, referral).await?;
    let datagrams = session.0.datagrams();
    for name in BUFFER_SIZES {
        js_sys::Reflect::set(&datagrams, &name.into(), &BUFFERED_DATAGRAMS.into())?;
    }
    // Safari has the method, and Chromium the property.
    let writable =
        call(&datagrams, "createWritable", &[]).unwrap_or_else(|| field(&datagrams, "writable"));
    let stream = session.0.create_bidirectional_stream().await?;

    let (arrivals, inbox) = mpsc::unbounded();
    spawn_local(read_ordered(stream.readable().into(), arrivals.clone()));
    spawn_local(read_latest(datagrams.readable(), arrivals.clone()));
    spawn_local(read_bulk(
        session.0.incoming_unidirectional_streams(),
        arrivals,
    ));
    let lanes = Lanes {
        latest: Writer::new(writable.unchecked_ref())?,
        ordered: Writer::new(&stream.writable())?,
        session: Some(session),
    };
    pass.iter().for_each(|pass| lanes.send(&pass.into()));
    Ok(Link {
        transport: Transport::WebTransport,
        outlet: Box::new(lanes),
        inbox,
    })
}

/// What it takes to open a session. No cookie goes with one, so a player who has signed in needs a pass.
struct Pin {
    port: u16,
    hash: Uint8Array,
    pass: Option<String>,
}

/// The page's own server is asked every time, since it renews its certificate.
async fn ask_for_pin() -> Result<Pin> {
    let response: Response = window()
        .fetch_with_str(&route("/api/webtransport")?.href())
        .await?
        .unchecked_into();
    let pin = response.json()?.await?;
    let port = field(&pin, "port").as_f64();
    Ok(Pin {
        port: port.ok_or("the server named no port")? as u16,
        hash: Uint8Array::new(&field(&pin, "hash")),
        pass: field(&pin, "pass").as_string(),
    })
}

async fn connect(url: &Url, referral: Option<&Referral>) -> Result<(Session, Option<Pass>)> {
    let pin = match referral {
        None => ask_for_pin().await?,
        Some(Referral { to, pass }) => Pin {
            port: to.udp_port,
            hash: to.hash[..].into(),
            pass: pass.clone(),
        },
    };
    let hash = WebTransportHash::new();
    hash.set_algorithm("sha-256");
    hash.set_value_u8_array(&pin.hash);
    let options = WebTransportOptions::new();
    options.set_server_certificate_hashes(&[hash]);
    let url = format!("https://{}:{}{PLAY_PATH}", url.hostname(), pin.port);
    let session = Session(WebTransport::new_with_options(&url, &options)?);
    disregard(session.0.closed());
    session.0.ready().await?;
    Ok((session, pin.pass.map(Pass)))
}

/// Gives each chunk of a stream to `take`, until the stream ends.
async fn read(stream: &ReadableStream, mut take: impl FnMut(JsValue) -> Result<()>) -> Result<()> {
    let reader = ReadableStreamDefaultReader::new(stream)?;
    loop {
        let chunk = reader.read().await?;
        if field(&chunk, "done").is_truthy() {
            return Ok(());
        }
        take(field(&chunk, "value"))?;
    }
}

fn bytes(chunk: JsValue) -> Vec<u8> {
    chunk.unchecked_into::<Uint8Array>().to_vec()
}

fn deliver(arrivals: &Arrivals, packet: Packet) -> Result<()> {
    arrivals
        .unbounded_send(Ok(packet))
        .map_err(|_| "the link is closed".into())
}

/// Only this lane reports the end, so that a farewell on it is read first.
async fn read_ordered(stream: ReadableStream, arrivals: Arrivals) {
    let mut reader = StreamReader::default();
    let outcome = read(&stream, |chunk| {
        reader.push(&bytes(chunk));
        while let Some(packet) = reader.pop()? {
            deliver(&arrivals, packet)?;
        }
        Ok(())
    });
    let ending = outcome
        .await
        .err()
        .unwrap_or(Error::from("the connection was closed"));
    let _ = arrivals.unbounded_send(Err(ending));
}

async fn read_latest(datagrams: ReadableStream, arrivals: Arrivals) {
    let _ = read(&datagrams, |chunk| {
        deliver(&arrivals, Packet::new(Lane::Latest, bytes(chunk)))
    })
    .await;
}

async fn read_bulk(streams: ReadableStream, arrivals: Arrivals) {
    let read_whole = async |stream: ReadableStream, arrivals: Arrivals| {
        let mut whole = Vec::new();
        let outcome = read(&stream, |chunk| {
            whole.extend(bytes(chunk));
            Ok(Fault::check_size(whole.len(), Lane::Bulk.limit())?)
        });
        let outcome = outcome.await;
        let _ = arrivals.unbounded_send(outcome.map(|()| Packet::new(Lane::Bulk, whole)));
    };
    let accept = |stream: JsValue| {
        spawn_local(read_whole(stream.unchecked_into(), arrivals.clone()));
        Ok(())
    };
    let _ = read(&streams, accept).await;
}
