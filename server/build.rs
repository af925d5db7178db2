//! Lists the web client's files for `main` to embed, from the folder that `PARLOR_WEB` names.

use std::{env, fmt::Write, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=PARLOR_WEB");
    let mut table = String::new();
    if let Some(folder) = env::var_os("PARLOR_WEB").map(PathBuf::from) {
        println!("cargo::rerun-if-changed={}", folder.display());
        let mut names = Vec::new();
        for entry in fs::read_dir(&folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            names.extend(name.strip_suffix(".br").map(str::to_owned));
        }
        names.sort();
        for name in names {
            let [plain, gzip, brotli] =
                ["", ".gz", ".br"].map(|ending| folder.join(format!("{name}{ending}")));
            writeln!(
                table,
                "WebFile {{ name: {name:?}, plain: include_bytes!({plain:?}), \
                 gzip: include_bytes!({gzip:?}), brotli: include_bytes!({brotli:?}) }},"
            )?;
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(fs::write(out.join("web_files.rs"), format!("&[{table}]"))?)
}
