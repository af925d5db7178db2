//! A room's hold on one server of a service.

use crate::service::{Service, Term};
use crate::storage::Storage;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub(crate) struct Tenancy {
    pub(crate) service: Arc<Service>,
    /// Fenced, so that it cannot write over a later tenant's state.
    pub(crate) storage: Storage,
    pub(crate) term: Arc<Term>,
    /// When the server stops, its term lapses, or a write is refused.
    pub(crate) lost: CancellationToken,
}

impl Tenancy {
    pub(crate) fn holds(&self) -> bool {
        self.term.holds() && !self.lost.is_cancelled()
    }
}
