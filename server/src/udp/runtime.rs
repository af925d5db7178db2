//! Lets quinn's task and timer for a connection move to its room's core, with the rest of it.

use parlor_link::Mover;
use quinn::{AsyncTimer, AsyncUdpSocket, Connecting, ConnectionError, Incoming, TokioRuntime};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;
use tokio::runtime::{Handle, Id};
use tokio::time::{Sleep, sleep_until};

tokio::task_local! {
    /// That of the connection which is being accepted.
    static MOVER: Mover;
}

/// Starts the handshake. quinn starts the connection's task within this call.
pub(super) fn accept(incoming: Incoming, mover: &Mover) -> Result<Connecting, ConnectionError> {
    MOVER.sync_scope(mover.clone(), || incoming.accept())
}

#[derive(Debug)]
pub(super) struct Moving;

impl quinn::Runtime for Moving {
    fn new_timer(&self, deadline: Instant) -> Pin<Box<dyn AsyncTimer>> {
        Box::pin(Timer::new(deadline))
    }

    fn spawn(&self, task: Pin<Box<dyn Future<Output = ()> + Send>>) {
        match MOVER.try_get() {
            Ok(mover) => drop(mover.spawn(task)),
            Err(_) => TokioRuntime.spawn(task),
        }
    }

    fn wrap_udp_socket(
        &self,
        socket: std::net::UdpSocket,
    ) -> std::io::Result<Arc<dyn AsyncUdpSocket>> {
        TokioRuntime.wrap_udp_socket(socket)
    }
}

/// A tokio timer stays with the runtime that made it, and would wake that one whenever it is set.
#[derive(Debug)]
struct Timer {
    sleep: Pin<Box<Sleep>>,
    runtime: Id,
}

impl Timer {
    fn new(deadline: Instant) -> Self {
        Self {
            sleep: Box::pin(sleep_until(deadline.into())),
            runtime: Handle::current().id(),
        }
    }
}

impl AsyncTimer for Timer {
    fn reset(mut self: Pin<&mut Self>, deadline: Instant) {
        match self.runtime == Handle::current().id() {
            true => self.sleep.as_mut().reset(deadline.into()),
            false => *self = Self::new(deadline),
        }
    }

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        Future::poll(self.sleep.as_mut(), context)
    }
}
