//! Packs the web client for the server to embed: bindings, licences, hashed names and compression.

mod icon;
mod licences;
mod likeness;
mod shrink;

use anyhow::{Context, Result, bail};
use brotli::enc::BrotliEncoderParams;
use brotli::enc::backward_references::BrotliEncoderMode;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

/// The files of the pages' folder that are served, and in which names are replaced.
const TEXT_ENDINGS: [&str; 5] = [".html", ".js", ".css", ".svg", ".webmanifest"];
/// A browser looks for a newer service worker under the same name, so it has no hash.
const WORKER: &str = "offline.js";
/// What the worker's source has in the place of its build.
const BLANK_BUILD: &str = r#"JSON.parse("{}")"#;
/// What the play page has in the place of the module's size, for its progress bar.
const BLANK_SIZE: &str = "MODULE_BYTES";
const LICENCES: &str = "licences.txt";
const MODULE: &str = "parlor_web_bg.wasm";
const SCRIPT: &str = "parlor_web.js";

type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [wasm, pages, out, effort] => pack(wasm, pages, Path::new(out), effort == "small"),
        [verb, out] if verb == "licences" => {
            Ok(fs::write(out, licences::notices(&licences::ALL)?)?)
        }
        _ => {
            bail!("usage: parlor-bundle WASM PAGES OUT quick|small, or parlor-bundle licences OUT")
        }
    }
}

fn pack(wasm: &str, pages: &str, out: &Path, small: bool) -> Result<()> {
    let mut files = read_text_files(Path::new(pages))?;
    let module = fs::read(wasm).with_context(|| format!("cannot read {wasm}"))?;
    for side in [192, 512] {
        files.insert(format!("icon-{side}.png"), icon::png(side)?);
    }
    files.insert(
        LICENCES.to_owned(),
        licences::notices(&[licences::WEB])?.into(),
    );
    let worker = Path::new(pages).join("worker").join(WORKER);
    let worker = fs::read(&worker).with_context(|| format!("cannot read {}", worker.display()))?;
    let hash = digest(files.values().chain([&module, &worker]));
    // Left as it is, the folder does not make the server build again.
    let stamp = out.join(format!("{hash}.done"));
    if stamp.exists() {
        return Ok(());
    }
    if out.exists() {
        fs::remove_dir_all(out)?;
    }
    files.extend(bind(module, &out.join("bindings"), small)?);
    tell_size(&mut files)?;
    let mut files = rename(files, &hash)?;
    files.insert(WORKER.to_owned(), fill_in(worker, &files, &hash)?);
    for (name, bytes) in files {
        write_compressed(out, &name, &bytes, small)?;
    }
    Ok(fs::write(stamp, "")?)
}

fn is_text(name: &str) -> bool {
    TEXT_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn read_text_files(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_text(&name) {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(files)
}

fn digest<'a>(parts: impl Iterator<Item = &'a Vec<u8>>) -> String {
    let hash = parts.fold(Sha256::new(), Digest::chain_update).finalize();
    hash[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn bind(module: Vec<u8>, scratch: &Path, small: bool) -> Result<Files> {
    wasm_bindgen_cli_support::Bindgen::new()
        .input_bytes("parlor_web", module)
        .web(true)?
        .omit_default_module_path(false)
        .typescript(false)
        .remove_name_section(small)
        .remove_producers_section(true)
        .generate(scratch)?;
    let mut files = read_text_files(scratch)?;
    let mut module = fs::read(scratch.join(MODULE))?;
    if small {
        let (shrunk, script) = shrink::shrink(&module, str::from_utf8(&files[SCRIPT])?)?;
        files.insert(SCRIPT.to_owned(), script.into_bytes());
        module = shrunk;
    }
    files.insert(MODULE.to_owned(), module);
    fs::remove_dir_all(scratch)?;
    Ok(files)
}

/// A response tells only its compressed size, and the page sees the bytes once they are unpacked.
fn tell_size(files: &mut Files) -> Result<()> {
    let size = files[MODULE].len().to_string();
    let page = files
        .get_mut("play.html")
        .context("there is no play.html")?;
    *page = str::from_utf8(page)?
        .replace(BLANK_SIZE, &size)
        .into_bytes();
    Ok(())
}

/// One hash names every file but the pages, so a script can never meet another build's wasm.
fn rename(files: Files, hash: &str) -> Result<Files> {
    let hashed = |name: &String| match name.rsplit_once('.') {
        Some((stem, ending)) if ending != "html" => format!("{stem}.{hash}.{ending}"),
        _ => name.clone(),
    };
    let names: Vec<_> = files.keys().cloned().collect();
    let renamed = files.into_iter().map(|(name, mut bytes)| {
        if is_text(&name) {
            let replace = |text: String, name: &String| text.replace(name, &hashed(name));
            bytes = names
                .iter()
                .fold(String::from_utf8(bytes)?, replace)
                .into_bytes();
        }
        Ok((hashed(&name), bytes))
    });
    renamed.collect()
}

/// Tells the service worker which files to keep, and gives it the page that uses them.
fn fill_in(worker: Vec<u8>, files: &Files, hash: &str) -> Result<Vec<u8>> {
    let worker = String::from_utf8(worker)?;
    let page = files.get("play.html").context("there is no play.html")?;
    if !worker.contains(BLANK_BUILD) {
        bail!("{WORKER} has no {BLANK_BUILD} to fill in");
    }
    let is_needed = |name: &&String| !name.ends_with(".html") && !name.ends_with(".txt");
    let build = serde_json::json!({
        "hash": hash,
        "files": Vec::from_iter(files.keys().filter(is_needed)),
        "page": str::from_utf8(page)?,
    });
    Ok(worker.replace(BLANK_BUILD, &build.to_string()).into_bytes())
}

fn write_compressed(folder: &Path, name: &str, bytes: &[u8], small: bool) -> Result<()> {
    let (gzip_level, brotli_quality) = if small { (9, 11) } else { (1, 1) };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(gzip_level));
    gzip.write_all(bytes)?;
    let mut settings = BrotliEncoderParams {
        quality: brotli_quality,
        lgwin: 24,
        ..Default::default()
    };
    if name.ends_with(".wasm") {
        // The high bits of a byte tell an opcode's kind, and whether a number goes on.
        settings.mode = BrotliEncoderMode::BROTLI_FORCE_MSB_PRIOR;
    }
    let mut brotli = brotli::CompressorWriter::with_params(Vec::new(), 4096, &settings);
    brotli.write_all(bytes)?;
    for (ending, bytes) in [
        ("", bytes),
        (".gz", &gzip.finish()?),
        (".br", &brotli.into_inner()),
    ] {
        fs::write(folder.join(format!("{name}{ending}")), bytes)?;
    }
    Ok(())
}
