//! The store of worlds in IndexedDB, for the page and for a local room's worker alike.
//!
//! Each value is bytes, under the key `[world, key]`.

use crate::browser::{Error, Result, call, field, listen};
use js_sys::{Array, Date, Function, Promise, Reflect, Uint8Array};
use parlor_play::{Batch, Parts};
use parlor_worlds::{Expected, REVISION, Store};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

const NAME: &str = "parlor.worlds";
/// IndexedDB's own version of the database. A browser refuses to open a newer one.
const FORMAT: u32 = 1;
const KEYS: &str = "keys";

/// It connects when it is first used, and again after a failure.
#[derive(Default)]
pub(crate) struct Database(RefCell<Option<JsValue>>);

fn invoke(object: &JsValue, method: &str, arguments: &[JsValue]) -> Result<JsValue> {
    let function = field(object, method).dyn_into::<Function>();
    let function = function.map_err(|_| "this browser gives the page no storage")?;
    function
        .apply(object, &arguments.iter().collect())
        .map_err(explain)
}

fn explain(error: JsValue) -> Error {
    match field(&error, "name").as_string().as_deref() {
        Some("QuotaExceededError") => "the browser's storage is full".into(),
        Some("SecurityError") => "this browser gives the page no storage".into(),
        Some("VersionError") => "a newer Parlor has stored the worlds; reload the page".into(),
        Some(_) => error.into(),
        None => "the browser's storage failed".into(),
    }
}

/// Listens from now on for one of two handlers of a request or a transaction: its success or its end.
fn outcome(target: JsValue, [good, bad]: [&str; 2]) -> impl Future<Output = Result<JsValue>> {
    let settled = Promise::new(&mut |resolve, _| {
        for handler in [good, bad] {
            let _ = Reflect::set(&target, &handler.into(), &resolve);
        }
    });
    async move {
        match field(&settled.await?, "type").as_string().as_deref() == good.strip_prefix("on") {
            true => Ok(field(&target, "result")),
            false => Err(explain(field(&target, "error"))),
        }
    }
}

/// Makes a request now. Its transaction is still open to whoever has awaited it.
fn ask(
    object: &JsValue,
    method: &str,
    arguments: &[JsValue],
) -> Result<impl Future<Output = Result<JsValue>> + use<>> {
    Ok(outcome(
        invoke(object, method, arguments)?,
        ["onsuccess", "onerror"],
    ))
}

fn key(world: u64, name: &str) -> JsValue {
    Array::of2(&(world as f64).into(), &name.into()).into()
}

fn between(first: JsValue, last: JsValue) -> Result<JsValue> {
    invoke(
        &field(&js_sys::global(), "IDBKeyRange"),
        "bound",
        &[first, last],
    )
}

/// The least key of a world.
fn start(world: u64) -> JsValue {
    key(world, "")
}

impl Database {
    async fn connect(&self) -> Result<JsValue> {
        if let Some(connection) = self.0.borrow().clone() {
            return Ok(connection);
        }
        let factory = field(&js_sys::global(), "indexedDB");
        let opening = invoke(&factory, "open", &[NAME.into(), FORMAT.into()])?;
        listen(
            opening.unchecked_ref(),
            "upgradeneeded",
            |event: JsValue| {
                call(
                    &field(&field(&event, "target"), "result"),
                    "createObjectStore",
                    &[KEYS.into()],
                );
            },
        );
        let connection = outcome(opening, ["onsuccess", "onerror"]).await?;
        Ok(self.0.borrow_mut().insert(connection).clone())
    }

    /// Does some work in one transaction, and waits until all of it or none is stored.
    async fn transact<T>(
        &self,
        mode: &str,
        work: impl AsyncFnOnce(&JsValue) -> Result<T>,
    ) -> Result<T, String> {
        let attempt = async {
            let transaction = invoke(
                &self.connect().await?,
                "transaction",
                &[KEYS.into(), mode.into()],
            )?;
            let ended = outcome(transaction.clone(), ["oncomplete", "onabort"]);
            let done = work(&invoke(&transaction, "objectStore", &[KEYS.into()])?).await;
            // A commit that has been asked for goes ahead even if the page is closed.
            call(
                &transaction,
                if done.is_ok() { "commit" } else { "abort" },
                &[],
            );
            let ended = ended.await;
            done.and_then(|value| ended.map(|_| value))
        };
        attempt.await.map_err(|Error(cause)| {
            self.close();
            cause
        })
    }

    fn close(&self) {
        self.0
            .take()
            .map(|connection| call(&connection, "close", &[]));
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}

impl Store for Database {
    fn now(&self) -> u64 {
        Date::now() as u64
    }

    async fn worlds(&self) -> Result<Vec<u64>, String> {
        let list = async |keys: &JsValue| {
            let mut worlds = Vec::new();
            // From each world's first key to the next one's, however many lie between.
            loop {
                let next = worlds.last().map_or(0, |last| last + 1);
                let found = ask(keys, "getKey", &[between(start(next), start(u64::MAX))?])?.await?;
                match field(&found, "0").as_f64() {
                    Some(world) => worlds.push(world as u64),
                    None => return Ok(worlds),
                }
            }
        };
        self.transact("readonly", list).await
    }

    async fn read(&self, world: u64, [first, last]: [&str; 2]) -> Result<Parts, String> {
        let select = async |keys: &JsValue| {
            let range = [between(key(world, first), key(world, last))?];
            let (names, values) = (
                ask(keys, "getAllKeys", &range)?,
                ask(keys, "getAll", &range)?,
            );
            let (names, values) = (Array::from(&names.await?), Array::from(&values.await?));
            let part = |(key, value): (JsValue, JsValue)| {
                Some((
                    field(&key, "1").as_string()?,
                    Uint8Array::new(&value).to_vec(),
                ))
            };
            Ok(names.iter().zip(values.iter()).filter_map(part).collect())
        };
        self.transact("readonly", select).await
    }

    async fn write(&self, world: u64, expected: Expected, batch: Batch) -> Result<bool, String> {
        let change = async |keys: &JsValue| {
            let found = ask(keys, "get", &[key(world, REVISION)])?.await?;
            let found = found.is_object().then(|| Uint8Array::new(&found).to_vec());
            if !expected.holds(found.as_deref()) {
                return Ok(false);
            }
            for (name, bytes) in batch {
                match bytes {
                    Some(bytes) => invoke(
                        keys,
                        "put",
                        &[Uint8Array::from(&bytes[..]).into(), key(world, &name)],
                    )?,
                    None => invoke(keys, "delete", &[key(world, &name)])?,
                };
            }
            Ok(true)
        };
        self.transact("readwrite", change).await
    }

    async fn remove(&self, world: u64) -> Result<(), String> {
        let delete = async |keys: &JsValue| {
            invoke(keys, "delete", &[between(start(world), start(world + 1))?]).map(drop)
        };
        self.transact("readwrite", delete).await
    }
}
