//! Answers under the public URL's path too, so that it does not matter whether a proxy strips it.

use axum::Router;
use axum::extract::Request;
use axum::response::{IntoResponse, Redirect};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use url::Url;

/// The server's own paths come first, so a prefix such as `/play` hides none of them.
pub(crate) fn accept(routes: Router, public_url: Option<&Url>) -> Router {
    let prefix = public_url.map_or("", |url| url.path().trim_end_matches('/'));
    if prefix.is_empty() {
        return routes;
    }
    let (prefix, inner) = (prefix.to_owned(), TowerToHyperService::new(routes.clone()));
    routes.fallback(async move |mut request: Request| {
        let target = request.uri().path_and_query().map(|target| target.as_str());
        match target.and_then(|target| target.strip_prefix(&prefix)) {
            // The pages' links are relative, and need the slash.
            Some(rest) if rest.is_empty() || rest.starts_with('?') => {
                return Redirect::to(&format!("{prefix}/{rest}")).into_response();
            }
            Some(rest) if rest.starts_with('/') => {
                *request.uri_mut() = rest.parse().unwrap_or_default();
            }
            _ => {}
        }
        inner.call(request).await.into_response()
    })
}
