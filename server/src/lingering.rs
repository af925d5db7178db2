//! A TCP connection that is never reset under a client that is still sending.
//!
//! Closing a socket with unread bytes resets it, and the client then loses the very answer that
//! says why it was refused.

use crate::PATIENCE;
use crate::access::Hold;
use parlor_link::Mover;
use std::io::{ErrorKind, IoSlice, Result};
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit;

/// A place under the limits on connections: the server's, and the address's.
type Slot = (OwnedSemaphorePermit, Option<Hold>);

pub(crate) struct Lingering {
    held: Option<(TcpStream, Slot)>,
    /// Until the stream has followed its tasks to their core.
    mover: Option<Mover>,
}

impl Lingering {
    pub(crate) fn new(stream: TcpStream, slot: Slot, mover: Mover) -> Self {
        let (held, mover) = (Some((stream, slot)), Some(mover));
        Self { held, mover }
    }

    fn stream(self: Pin<&mut Self>) -> Result<Pin<&mut TcpStream>> {
        let this = self.get_mut();
        // This forgets who waits for the stream, but each of them is polled again as it moves.
        if let Some(core) = this.mover.as_ref().and_then(Mover::destination)
            && let Some((stream, slot)) = this.held.take()
        {
            let _on_core = core.enter();
            this.held = Some((TcpStream::from_std(stream.into_std()?)?, slot));
            this.mover = None;
        }
        let (stream, _) = this.held.as_mut().ok_or(ErrorKind::NotConnected)?;
        Ok(Pin::new(stream))
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        if let (Some((mut stream, slot)), Ok(runtime)) = (self.held.take(), Handle::try_current()) {
            runtime.spawn(tokio::time::timeout(PATIENCE, async move {
                let _ = stream.shutdown().await;
                let _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await;
                drop(slot);
            }));
        }
    }
}

impl AsyncRead for Lingering {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<Result<()>> {
        self.stream()?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Lingering {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<Result<usize>> {
        self.stream()?.poll_write(context, bytes)
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<Result<usize>> {
        self.stream()?.poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        self.stream()?.poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        self.stream()?.poll_shutdown(context)
    }
}
