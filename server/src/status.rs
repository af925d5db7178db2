//! What the server says of itself: which build it is, and whether it is fit to take players.

use crate::api::Shared;
use crate::pages;
use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;
use std::time::Duration;

/// A core that takes this long to get to a task has missed sixty ticks.
const STUCK: Duration = Duration::from_secs(2);

pub(crate) async fn build(State(host): Shared) -> impl IntoResponse {
    let build = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": parlor_protocol::VERSION,
        "web": pages::build(host.settings.web),
    });
    ([(header::CACHE_CONTROL, "no-store")], Json(build))
}

pub(crate) async fn readiness(State(host): Shared) -> (StatusCode, String) {
    let answering = tokio::time::timeout(STUCK, host.cores.answer()).await;
    let trouble = if host.stopping.is_cancelled() {
        "the server is shutting down".to_owned()
    } else if (host.service.as_ref()).is_some_and(|service| !service.term().holds()) {
        "the server cannot reach its database".to_owned()
    } else if answering != Ok(true) {
        "a core has stopped ticking its rooms".to_owned()
    } else {
        return (StatusCode::OK, "ready\n".to_owned());
    };
    (StatusCode::SERVICE_UNAVAILABLE, trouble + "\n")
}
