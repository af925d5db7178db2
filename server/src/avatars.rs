//! Uploaded avatars: each is checked, made into what clients draw, and kept by its file's hash.

use crate::Host;
use crate::transfers::{Line, aside, refusal};
use parlor_models::Avatar;
use parlor_protocol::{Cause, Farewell, ModelId};

pub(crate) async fn upload(host: &Host, line: Line<'_>, size: u64) -> Result<ModelId, Farewell> {
    let refuse = |reason: String| refusal(format!("that cannot be an avatar: {reason}"));
    parlor_models::check_size(size).map_err(refuse)?;
    let transfer = async {
        let file = line.receive(size).await?;
        let prepare = move || Ok((ModelId::of(&file), Avatar::read(&file)?.figure.pack()));
        let (model, bytes) = aside(prepare).await.map_err(refuse)?;
        match host.storage.keep_avatar(model, bytes).await {
            Ok(()) => Ok(model),
            Err(failure) => Err(Farewell::new(Cause::Storage, failure.to_string())),
        }
    };
    host.transfers.run(host, transfer).await
}
